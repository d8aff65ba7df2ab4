"""The panel's fields. They store nothing themselves, but edit the custom properties that navbake reads."""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import bpy
from bpy import props

from .tags import TAGS, is_angle_in_radians, tag_of

CHOICES = [("none", "None", "Static geometry, or a part of its tagged parent")] + [
    (tag, label, tooltip) for tag, _, label, tooltip in TAGS
]
_CHOICE_NAMES = [name for name, _, _ in CHOICES]

Fields: TypeAlias = bpy.types.PropertyGroup


def store(fields: Fields, key: str, value: object) -> None:
    """A blank value removes the property, so that navbake's default holds."""
    owner = fields.id_data
    # Assigning alone would keep the old property's type and subtype.
    owner.pop(key, None)
    if value:
        owner[key] = value


def plain(key: str, convert: Callable[[Any], object], blank: object) -> dict[str, Any]:
    """The getter and setter of a field that shows its property as it is."""

    def read(fields: Fields) -> object:
        try:
            return convert(fields.id_data.get(key, blank))
        except (TypeError, ValueError):
            return blank

    def write(fields: Fields, value: object) -> None:
        store(fields, key, value)

    return {"get": read, "set": write}


def read_tag(fields: Fields) -> int:
    return _CHOICE_NAMES.index(tag_of(fields.id_data) or "none")


def write_tag(fields: Fields, choice: int) -> None:
    store(fields, "nav", _CHOICE_NAMES[choice] if choice else None)


def read_angle(fields: Fields) -> float:
    angle = plain("open_angle", float, 0.0)["get"](fields)
    return float(angle if is_angle_in_radians(fields.id_data) else math.radians(angle))


def write_angle(fields: Fields, radians: float) -> None:
    store(fields, "open_angle", round(math.degrees(radians), 3))


def from_gltf_axes(offset: Sequence[float]) -> tuple[float, float, float]:
    x, y, z = map(float, offset)
    return (x, -z, y)


def write_offset(fields: Fields, offset: Sequence[float]) -> None:
    x, y, z = offset
    store(fields, "open_offset", [x, z, -y] if any(offset) else None)


def is_true(value: object) -> bool:
    return str(value).strip().lower() not in {"false", "0", "0.0", ""}


class NavbakeFields(bpy.types.PropertyGroup):  # type: ignore[misc]
    pass


# Blender takes properties from a class's annotations, where a type checker wants types.
NavbakeFields.__annotations__ = {
    "tag": props.EnumProperty(name="Tag", items=CHOICES, get=read_tag, set=write_tag),
    "open_angle": props.FloatProperty(
        name="Swing",
        description="How far it turns about its own Z axis when it opens",
        subtype="ANGLE",
        get=read_angle,
        set=write_angle,
    ),
    "open_offset": props.FloatVectorProperty(
        name="Slide",
        description="How many metres it moves along its own axes when it opens",
        subtype="XYZ",
        get=plain("open_offset", from_gltf_axes, (0.0, 0.0, 0.0))["get"],
        set=write_offset,
    ),
    "area": props.StringProperty(
        name="Area",
        description="The area of this volume, or of the ground on this mesh",
        **plain("area", str, ""),
    ),
    "kind": props.StringProperty(
        name="Kind",
        description="Requests allow traversals by kind. If blank, its name",
        **plain("kind", str, ""),
    ),
    "both_ways": props.BoolProperty(
        name="Both Ways",
        description="It also leads back",
        **plain("both_ways", is_true, False),
    ),
    "cost": props.FloatProperty(
        name="Cost",
        description="What taking it costs, in metres. If 0, its length",
        min=0,
        **plain("cost", float, 0.0),
    ),
    "agents": props.StringProperty(
        name="Agents",
        description="Who may use it, with commas between them. If blank, all",
        **plain("agents", str, ""),
    ),
}
