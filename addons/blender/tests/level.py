"""A small level to build on, and the navbake command as the judge of its export.

Two rooms, with the markers A and B, meet in a doorway from x = 1.4 to 2.6 at y = 0.
Coordinates are Blender's, with Z up.
"""

import json
import math
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

ADDON = Path(__file__).parents[1]
NAVBAKE = os.environ.get("NAVBAKE", ADDON.parents[1] / "target/debug/navbake")

Point = tuple[float, float, float]


def link(
    thing: bpy.types.Object, into: bpy.types.Collection = None
) -> bpy.types.Object:
    (into or bpy.context.scene.collection).objects.link(thing)
    return thing


def empty(name: str, at: Point, into: bpy.types.Collection = None) -> bpy.types.Object:
    thing = link(bpy.data.objects.new(name, None), into)
    thing.location = at
    return thing


def box(
    name: str, at: Point, size: Point, into: bpy.types.Collection = None
) -> bpy.types.Object:
    """Its origin is its least corner."""
    bpy.ops.mesh.primitive_cube_add(size=1)
    thing = bpy.context.object
    thing.name = name
    for vertex in thing.data.vertices:
        vertex.co = [
            (co + 0.5) * side for co, side in zip(vertex.co, size, strict=True)
        ]
    thing.location = at
    thing.users_collection[0].objects.unlink(thing)
    return link(thing, into)


def plug(name: str, into: bpy.types.Collection = None) -> bpy.types.Object:
    """A box that fills the doorway, with its origin on the hinge."""
    return box(name, (1.4, 0, 0), (1.2, 0.06, 2.5), into)


def collection(name: str, is_in_scene: bool = True) -> bpy.types.Collection:
    made = bpy.data.collections.new(name)
    if is_in_scene:
        bpy.context.scene.collection.children.link(made)
    return made


def instance(name: str, of: bpy.types.Collection) -> bpy.types.Object:
    thing = empty(name, (0, 0, 0))
    thing.instance_type = "COLLECTION"
    thing.instance_collection = of
    return thing


def swing(door: bpy.types.Object, action: str, degrees: tuple[float, float]) -> None:
    for frame, angle in zip([1, 20], degrees, strict=True):
        door.rotation_euler.z = math.radians(angle)
        door.keyframe_insert("rotation_euler", frame=frame)
    door.animation_data.action.name = action


def build() -> None:
    box("Level-bounds", (0, -3, 0), (4, 6, 2.5))
    box("Floor", (0, -3, -0.2), (4, 6, 0.2))
    box("Left", (0, -0.1, 0), (1.4, 0.2, 2.5))
    box("Right", (2.6, -0.1, 0), (1.4, 0.2, 2.5))
    empty("A", (2, -2.5, 1.2))
    empty("B", (2, 2.5, 1.2))


@dataclass
class Export:
    path: Path
    warnings: list[str]

    def navbake(self, *args: str | Path) -> dict[str, Any]:
        done = subprocess.run(
            [NAVBAKE, *args, "--json"], capture_output=True, text=True, check=False
        )
        assert done.returncode in (0, 1), done.stderr
        answer: dict[str, Any] = json.loads(done.stdout)
        return answer

    def bake(self, *flags: str) -> Path:
        self.navbake("bake", self.path, "--voxel-size=0.1", "--flyer=drone:0.2", *flags)
        return self.path.with_suffix(".navmap")

    def info(self) -> dict[str, Any]:
        return self.navbake("info", self.bake())

    def names(self, key: str) -> list[str]:
        return sorted(each["name"] for each in self.info()[key])

    def passes(self, *flags: str) -> bool:
        """Whether a drone gets from A to B."""
        answer = self.navbake("path", self.bake(), "--from=A", "--to=B", *flags)
        assert answer["status"] in ("found", "unreachable")
        return bool(answer["status"] == "found")

    def is_free(self, at: Point, door: str) -> bool:
        """Whether a drone fits there while that door is open."""
        x, y, z = at
        script = [
            {"op": "door", "name": door, "open": True},
            {"op": "free", "at": [x, z, -y]},
        ]
        answers = subprocess.check_output(
            [NAVBAKE, "run", self.bake(), "-"],
            input="\n".join(map(json.dumps, script)),
            text=True,
        )
        return bool(json.loads(answers.splitlines()[-1])["free"])

    def warns(self, *phrases: str) -> bool:
        return any(all(each in line for each in phrases) for line in self.warnings)
