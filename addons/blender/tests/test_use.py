"""The panel, the button and the command line."""

import math
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import bpy
import pytest
from level import ADDON, Export, box, collection, empty, plug

Exporter = Callable[[], Export]


def test_every_tag_reaches_the_bake(export: Exporter) -> None:
    tags = ["obstacle", "door", "window", "nofloor", "ignore", "sector", "bounds"]
    for tag in [*tags, "marker", "area"]:
        plug(f"My {tag}").navbake.tag = tag
    ours = export()
    found = ours.navbake("info", ours.path)["tags"]
    for tag in [*tags, "marker"]:
        assert f"My {tag}" in found[tag]
    assert found["navarea"] == ["My area"]


def test_the_panel_has_every_tag_that_navbake_has(export: Exporter) -> None:
    thing = plug("Odd")
    thing["nav"] = "nonsense"
    ours = export()
    (warning,) = ours.navbake("info", ours.path)["warnings"]
    choices = set(thing.navbake.bl_rna.properties["tag"].enum_items.keys())
    assert choices - {"none"} == set(warning.split("the tags are ")[1].split(", "))


def test_a_start_says_where_play_happens(export: Exporter) -> None:
    plug("Wall")
    start = empty("Here", (2, 0, 1))
    start.navbake.tag = "start"
    for y in [-1.5, 1.5]:
        start.location.y = y
        (agent,) = export().info()["agents"]
        assert agent["main"][2] * y < 0


def test_doors_swing_and_slide_along_blender_s_axes(export: Exporter) -> None:
    fields = plug("Front-door").navbake
    assert fields.tag == "door"
    fields.open_angle = math.radians(90)
    assert fields.id_data["open_angle"] == 90
    assert not export().is_free((1.4, 0.9, 1), "Front")
    fields.open_angle = 0
    fields.open_offset = (0, 1.5, 0)
    assert tuple(fields.open_offset) == (0, 1.5, 0)
    ours = export()
    assert not ours.is_free((2, 1.5, 1), "Front")
    assert ours.is_free((2, -1.5, 1), "Front")


def test_areas_and_traversals_take_their_properties(export: Exporter) -> None:
    bpy.data.objects["Floor"].navbake.area = "Road"
    ponds = collection("Ponds")
    box("Pond", (0, 1, 0), (1, 1, 1), ponds)
    ponds.navbake.tag = "area"
    ponds.navbake.area = "Water"
    start = empty("Lift", (1, -1, 1)).navbake
    start.tag = "from"
    start.kind = "teleport"
    start.both_ways = True
    start.cost = 3
    start.agents = "drone"
    empty("Lift", (1, 2.5, 1)).navbake.tag = "to"
    ours = export()
    assert ours.names("areas") == ["Road", "Water"]
    (lift,) = ours.info()["traversals"]
    keys = ["kind", "both_ways", "cost", "agents"]
    assert [lift[key] for key in keys] == ["teleport", True, 3, ["drone"]]


def test_the_panels_draw_only_fields_that_exist() -> None:
    """Without a window there is no layout, so a stand-in records what is drawn."""
    thing = plug("Thing")
    context = SimpleNamespace(
        object=thing, collection=collection("Things"), scene=bpy.context.scene
    )
    fields = thing.navbake.bl_rna.properties
    panel = MagicMock(warnings=["A warning"])
    for tag in fields["tag"].enum_items:
        thing.navbake.tag = tag.identifier
        for name in ["export", "object", "collection"]:
            getattr(bpy.types, f"NAVBAKE_PT_{name}").draw(panel, context)
    drawn = {call.args[1] for call in panel.layout.prop.call_args_list}
    assert drawn == set(fields.keys()) - {"name", "rna_type"}


def test_one_click_exports_beside_the_blend_or_as_last_time(tmp_path: Path) -> None:
    with pytest.raises(RuntimeError, match="Save the .blend"):
        bpy.ops.export_scene.navbake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "keep.blend"))
    bpy.ops.export_scene.navbake("INVOKE_DEFAULT")
    assert Export(tmp_path / "keep-nav.glb", []).passes()
    bpy.ops.export_scene.navbake(filepath=str(tmp_path / "maps/château"))
    plug("Wall")
    bpy.ops.export_scene.navbake("INVOKE_DEFAULT")
    assert not Export(tmp_path / "maps/château.glb", []).passes()


def test_other_exports_stay_as_they_were(export: Exporter, stock: Exporter) -> None:
    plug("Blockout").hide_set(True)
    assert export().passes()
    assert not stock().passes()


def test_the_command_line_exports_a_saved_file(tmp_path: Path) -> None:
    plug("Blockout").hide_set(True)
    blend = tmp_path / "level.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))

    def run(*args: str | Path) -> tuple[int, str]:
        command = [sys.executable, ADDON / "export_level.py", "--", blend, *args]
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, check=False
        )
        return done.returncode, done.stderr

    code, messages = run(tmp_path / "level.glb", "--strict")
    assert code == 1
    assert "warning: Hidden or disabled, so left out: Blockout" in messages
    assert Export(tmp_path / "level.glb", []).passes()
    code, messages = run(blend)
    assert code == 2
    assert "must end in .glb" in messages
