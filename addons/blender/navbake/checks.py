"""Warnings of what an export cannot put right."""

import math
import re
from collections.abc import Iterable, Iterator

import bpy

from .tags import OPENING, inherited_tag


def of_scene(scene: bpy.types.Scene) -> Iterator[str]:
    scale = scene.unit_settings.scale_length
    if scene.unit_settings.system != "NONE" and not math.isclose(scale, 1):
        yield f"glTF does not keep the scene's unit scale; bake with --scale {scale:g}"


def of_hidden(objects: Iterable[bpy.types.Object]) -> Iterator[str]:
    """Something that renders, or has a tag, was more likely hidden for a moment than for good."""
    missed = sorted(
        thing.name
        for thing in objects
        if (tag := inherited_tag(thing)) != "ignore"
        and (tag or (thing.type == "MESH" and not thing.hide_render))
    )
    if missed:
        more = f" and {len(missed) - 5} more" if len(missed) > 5 else ""
        yield (
            f"Hidden or disabled, so left out: {', '.join(missed[:5])}{more}; "
            "show them, or tag them Ignore"
        )


def of_exported(thing: bpy.types.Object, is_cutter: bool) -> Iterator[str]:
    tag = inherited_tag(thing)
    if tag == "ignore":
        return
    name = f'"{thing.name}"'
    for modifier in thing.modifiers:
        if modifier.show_render and not modifier.show_viewport:
            yield (
                f'The modifier "{modifier.name}" of {name} shows only in renders, '
                "so it is not applied; show it in the viewport"
            )
    has_modifier = any(modifier.type != "ARMATURE" for modifier in thing.modifiers)
    if thing.type == "MESH" and thing.data.shape_keys and has_modifier:
        yield (
            f"{name} has a modifier, so its shape keys are exported as they stand "
            "and cannot open a door; apply the modifier"
        )
    if thing.type == "META":
        yield f"{name} is a metaball, which glTF leaves out; convert it to a mesh"
    if is_cutter and not tag:
        yield (
            f"{name} cuts a hole and is exported too, so it fills that hole; "
            "hide it, or display it as wire"
        )
    if tag in OPENING and _is_past_first_frame(thing):
        yield (
            f"{name} is exported as it stands on this frame, which may be open; "
            'go to the frame where it is closed, or name its action "Open"'
        )


def _is_past_first_frame(door: bpy.types.Object) -> bool:
    """navbake finds the closed pose itself in an action whose name says which way it goes."""
    for thing in filter(None, [door, door.parent]):
        action = thing.animation_data and thing.animation_data.action
        if action and not re.search("open|clos(e(?![td])|ing)", action.name.lower()):
            return bool(bpy.context.scene.frame_current > action.frame_range[0])
    return False
