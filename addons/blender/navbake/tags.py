"""navbake's tags, as objects and collections carry them."""

import re

import bpy

# The value of the property `nav`, the name suffix, a label and a tooltip.
TAGS = [
    ("obstacle", "obstacle", "Obstacle", "A prop that can move or vanish in play"),
    ("door", "door", "Door", "An obstacle with a closed and an open pose"),
    ("window", "window", "Window", "Like a door, but not opened with all doors"),
    ("nofloor", "nofloor", "No Floor", "Solid, but no walker stands on it"),
    ("ignore", "ignore", "Ignore", "Nothing collides with it"),
    ("sector", "sector", "Sector", "A volume that names a room"),
    ("bounds", "bounds", "Bounds", "The volume to bake"),
    ("area", "navarea", "Area", "A volume that paths can be told to avoid"),
    ("marker", "marker", "Marker", "A named point"),
    ("start", "navstart", "Start", "A marker where play starts"),
    ("from", "navfrom", "Traversal From", "Where a ladder, lift or teleport starts"),
    ("to", "navto", "Traversal To", "Where the traversal of this name ends"),
]
OPENING = {"door", "window"}
ENDS = {"from", "to"}
NOT_SOLID = {"sector", "bounds", "area", "marker", "start", *ENDS}

_BY_SUFFIX = {suffix: tag for tag, suffix, _, _ in TAGS}
_GODOT = "noimp|occ|occonly|navmesh|col|convcol|colonly|convcolonly|rigid|vehicle|wheel"
_SUFFIX = re.compile(rf"-([a-z]+)([-_$]({_GODOT}))?(\.\d+)?$")
_COLLIDER = re.compile(r"(?i:[-_$](conv)?colonly(?![a-z]))|^U(CX|BX|SP|CP)_")


def tag_of(thing: bpy.types.ID) -> str | None:
    """The tag in an object's or a collection's property, or else in its name."""
    written = str(thing.get("nav", "")).strip().lower()
    if written in _BY_SUFFIX.values():
        return written
    suffix = _SUFFIX.search(thing.name.lower())
    return _BY_SUFFIX.get(written) or (_BY_SUFFIX.get(suffix[1]) if suffix else None)


def inherited_tag(thing: bpy.types.Object) -> str | None:
    """The tag of an object, or of its nearest tagged parent, or of a collection of theirs."""
    lineage = [thing]
    while lineage[-1].parent:
        lineage.append(lineage[-1].parent)
    collections = [each for member in lineage for each in member.users_collection]
    return next(filter(None, map(tag_of, lineage + collections)), None)


def is_never_drawn(thing: bpy.types.Object) -> bool:
    """Whether it is a volume, a tagged point or a collider, which designers hide as a rule."""
    return bool(_COLLIDER.search(thing.name)) or inherited_tag(thing) in NOT_SOLID


def is_angle_in_radians(thing: bpy.types.ID) -> bool:
    """A property of the subtype Angle shows 90° and holds 1.57."""
    if not isinstance(thing.get("open_angle"), float):
        return False
    settings = thing.id_properties_ui("open_angle").as_dict()
    return bool(settings["subtype"] == "ANGLE")
