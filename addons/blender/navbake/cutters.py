"""The objects that Boolean modifiers cut with."""

import bpy


def find_cutters() -> set[bpy.types.Object]:
    cutters = set()
    for thing in bpy.data.objects:
        for modifier in thing.modifiers:
            if modifier.type != "BOOLEAN" or modifier.operation == "UNION":
                continue
            if modifier.operand_type == "OBJECT" and modifier.object:
                cutters.add(modifier.object)
            elif modifier.operand_type == "COLLECTION" and modifier.collection:
                cutters.update(modifier.collection.all_objects)
    return cutters


def is_only_a_tool(cutter: bpy.types.Object) -> bool:
    """A cutter that is drawn solid may be real, as a pipe that cuts its own hole is."""
    return bool(cutter.hide_render or cutter.display_type in {"WIRE", "BOUNDS"})
