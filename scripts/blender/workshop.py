"""Builds fixtures/workshop.glb in Blender, with tags and without the add-on.

    blender --background --python scripts/blender/workshop.py -- fixtures/workshop.glb

Coordinates here are Blender's, with Z up.
"""

import sys

import bpy  # type: ignore[import-not-found,import-untyped,unused-ignore]

Point = tuple[float, float, float]


def box(
    name: str, low: Point, high: Point, origin: Point = (0, 0, 0)
) -> bpy.types.Object:
    corners = [
        (x - origin[0], y - origin[1], z - origin[2])
        for x in (low[0], high[0])
        for y in (low[1], high[1])
        for z in (low[2], high[2])
    ]
    faces = [
        (0, 1, 3, 2),
        (4, 6, 7, 5),
        (0, 4, 5, 1),
        (2, 3, 7, 6),
        (0, 2, 6, 4),
        (1, 5, 7, 3),
    ]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], faces)
    return place(bpy.data.objects.new(name, mesh), origin)


def place(thing: bpy.types.Object, at: Point) -> bpy.types.Object:
    thing.location = at
    bpy.context.scene.collection.objects.link(thing)
    return thing


def cut(wall: bpy.types.Object, low: Point, high: Point) -> None:
    """Cuts a doorway with a modifier, which an export leaves out unless it is told."""
    cutter = box(f"{wall.name}Cutter-ignore", low, high)
    wall.modifiers.new("Doorway", "BOOLEAN").object = cutter


def build_rooms() -> None:
    box("Ground", (-1, -3, -0.2), (9, 5, 0))
    box("Roof", (0, 0, 2.5), (8, 4, 2.7))
    box("BackWall", (0, 3.8, 0), (8, 4, 2.5))
    box("WestWall", (0, 0, 0), (0.2, 4, 2.5))
    box("EastWall", (7.8, 0, 0), (8, 4, 2.5))
    cut(box("FrontWall", (0, 0, 0), (8, 0.2, 2.5)), (1.5, -0.1, -0.1), (2.6, 0.3, 2.2))
    cut(box("Partition", (3.9, 0, 0), (4.1, 4, 2.5)), (3.8, 0.6, -0.1), (4.2, 1.7, 2.2))
    box("Shop", (0.2, 0.2, 0), (3.9, 3.8, 2.5))["nav"] = "sector"
    box("Store-sector", (4.1, 0.2, 0), (7.8, 3.8, 2.5))


def build_doors() -> None:
    hinged = box("Front", (1.5, 0.07, 0), (2.6, 0.13, 2.2), origin=(1.5, 0.1, 0))
    hinged["nav"] = "door"
    hinged["open_angle"] = 90.0

    sliding = box("Slider-door", (3.97, 0.6, 0), (4.03, 1.7, 2.2), origin=(4, 0.6, 0))
    sliding.keyframe_insert("location", frame=1)
    sliding.location.y += 1.2
    sliding.keyframe_insert("location", frame=12)
    bpy.context.scene.frame_set(1)


def build_contents() -> None:
    box("Crate-obstacle", (6.6, 2.6, 0), (7.4, 3.4, 0.8), origin=(7, 3, 0))
    for name, at in [
        ("Spawn", (2, -2, 1.2)),
        ("Bench", (2.8, 2.6, 1.2)),
        ("Shelf", (5.6, 1.6, 1.2)),
    ]:
        place(bpy.data.objects.new(name, None), at)


def main(path: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    build_rooms()
    build_doors()
    build_contents()
    bpy.ops.export_scene.gltf(filepath=path, export_extras=True, export_apply=True)


if __name__ == "__main__":
    main(sys.argv[-1])
