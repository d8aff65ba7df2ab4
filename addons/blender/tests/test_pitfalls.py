"""The ways in which Blender's own export loses or adds geometry."""

from collections.abc import Callable

import bpy
import pytest
from level import Export, box, collection, empty, instance, link, plug, swing

Exporter = Callable[..., Export]


def cut_doorway() -> tuple[bpy.types.Object, bpy.types.Object]:
    """A wall across the level, and the cutter that opens it."""
    wall = plug("Wall")
    cutter = box("Cutter", (1.5, -0.5, 0.1), (1, 1, 2))
    wall.modifiers.new("Doorway", "BOOLEAN").object = cutter
    cutter.display_type = "WIRE"
    return wall, cutter


def test_geometry_nodes_instances_are_solid(export: Exporter, stock: Exporter) -> None:
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    cube, to_instance, output = map(
        tree.nodes.new,
        ["GeometryNodeMeshCube", "GeometryNodeGeometryToInstance", "NodeGroupOutput"],
    )
    cube.inputs["Size"].default_value = (1.4, 0.2, 6)
    tree.links.new(cube.outputs[0], to_instance.inputs[0])
    tree.links.new(to_instance.outputs[0], output.inputs[0])
    rocks = box("Rocks", (2, 0, 0), (1, 1, 1))
    rocks.modifiers.new("Scatter", "NODES").node_group = tree
    assert stock().passes()
    assert not export().passes()
    assert export().names("markers") == ["A", "B"]
    rocks.hide_set(True)
    assert export().passes()


@pytest.mark.parametrize("how", ["eye", "monitor", "excluded", "collection"])
def test_hidden_objects_are_left_out(
    export: Exporter, stock: Exporter, how: str
) -> None:
    blockout = plug("Blockout", collection("Old"))
    bpy.context.view_layer.update()
    layer = bpy.context.view_layer.layer_collection.children["Old"]
    blockout.hide_set(how == "eye")
    blockout.hide_viewport = how == "monitor"
    layer.hide_viewport = how == "collection"
    layer.exclude = how == "excluded"
    assert not stock().passes()
    ours = export()
    assert ours.passes()
    assert ours.warns("Blockout", "left out") == (how != "excluded")


def test_hidden_volumes_colliders_and_hinges_stay(export: Exporter) -> None:
    box("Hall-sector", (0, -3, 0), (4, 2.9, 2.5)).hide_set(True)
    wall = plug("Wall-colonly", collection("Collision"))
    bpy.context.view_layer.layer_collection.children["Collision"].hide_viewport = True
    assert not export().passes()
    assert "Hall" in export().names("sectors")
    bpy.data.objects.remove(wall)
    hinge = empty("Hinge", (1.4, 0, 0))
    box("Front-door", (0, 0, 0), (1.2, 0.06, 2.5)).parent = hinge
    swing(hinge, "Swing", (0, 90))
    hinge.hide_set(True)
    assert not export().is_free((1.4, 0.8, 1), "Front")


def test_a_door_is_exported_as_it_stands(export: Exporter, stock: Exporter) -> None:
    swing(plug("Front-door"), "Slam", (90, 0))
    bpy.context.scene.frame_set(20)
    assert stock().passes()
    ours = export()
    assert not ours.passes()
    assert ours.warns("Front-door", "frame")


@pytest.mark.parametrize("frame", [1, 10, 20])
@pytest.mark.parametrize(("action", "degrees"), [("Close", (90, 0)), ("Open", (0, 90))])
def test_a_named_action_gives_both_poses_on_any_frame(
    export: Exporter, action: str, degrees: tuple[float, float], frame: int
) -> None:
    swing(plug("Front-door"), action, degrees)
    bpy.context.scene.frame_set(frame)
    ours = export()
    assert not ours.passes()
    assert ours.passes("--open=Front")
    assert not ours.is_free((1.4, 0.9, 1), "Front")
    assert ours.warnings == []


@pytest.mark.parametrize("name", ["Decals-ignore", "Decals"])
def test_a_collection_keeps_its_tag(
    export: Exporter, stock: Exporter, name: str
) -> None:
    decals = collection(name)
    if name == "Decals":
        decals["nav"] = "ignore"
    inner = collection("Posters", is_in_scene=False)
    decals.children.link(inner)
    poster = plug("Poster", inner)
    assert not stock().passes()
    assert export().passes()
    poster.parent = bpy.data.objects["Left"]
    assert export().passes()


def test_instances_of_a_collection_keep_its_objects_and_tag(export: Exporter) -> None:
    prefab = collection("Gate-door", is_in_scene=False)
    plug("Leaf", prefab)
    plug("Spare", prefab).hide_viewport = True
    instance("Front", prefab)
    instance("Back", prefab).location.y = -0.1
    ours = export()
    assert ours.names("doors") == ["Back", "Front"]
    assert not ours.passes("--open=Front")
    assert ours.passes("--open=*")
    assert ours.navbake("info", ours.path)["triangles"] == 6 * 12


def test_copies_on_vertices_count_once(export: Exporter) -> None:
    points = bpy.data.meshes.new("Points")
    points.from_pydata([(0, 0, 0), (0, 1, 0)], [], [])
    scatter = link(bpy.data.objects.new("Scatter", points))
    scatter.instance_type = "VERTS"
    plug("Fence").parent = scatter
    ours = export()
    assert not ours.passes()
    # Blender's viewport shows the original too.
    assert ours.navbake("info", ours.path)["triangles"] <= 7 * 12


def test_helpers_are_no_markers(export: Exporter, stock: Exporter) -> None:
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.ops.object.add(type="LATTICE")
    bpy.ops.object.lightprobe_add()
    bpy.ops.object.speaker_add()
    bpy.ops.object.effector_add(type="WIND")
    empty("Reference", (1, 1, 1)).empty_display_type = "IMAGE"
    assert len(stock().names("markers")) == 8
    bpy.ops.object.armature_add()
    bpy.ops.object.camera_add()
    bpy.ops.object.light_add()
    assert export().names("markers") == ["A", "B"]


def test_a_curve_with_a_surface_is_solid(export: Exporter) -> None:
    bpy.ops.curve.primitive_bezier_curve_add(location=(2, 0, 1.25))
    bpy.context.object.data.extrude = 2
    assert not export().passes()


def test_cutters_are_left_out(export: Exporter, stock: Exporter) -> None:
    _, cutter = cut_doorway()
    assert not stock().passes()
    ours = export()
    assert ours.passes()
    assert ours.warnings == []
    cutter.display_type = "TEXTURED"
    assert export().warns("Cutter", "fills that hole")


def test_a_boolean_that_is_not_applied_is_warned_of(export: Exporter) -> None:
    wall, _ = cut_doorway()
    wall.modifiers[0].show_viewport = False
    ours = export()
    assert not ours.passes()
    assert ours.warns("Wall", "Doorway", "only in renders")
    wall.modifiers[0].show_viewport = True
    wall.hide_viewport = True
    ours = export()
    assert "Wall" not in ours.navbake("info", ours.path)["tags"]["static"]
    assert ours.warns("Wall", "disabled")


def test_lost_shape_keys_are_warned_of(export: Exporter) -> None:
    door = plug("Roller-door")
    door.shape_key_add()
    rolled = door.shape_key_add()
    for point in rolled.data:
        point.co.x -= 0.9
    for frame, value in [(1, 0), (20, 1)]:
        rolled.value = value
        rolled.keyframe_insert("value", frame=frame)
    bpy.context.scene.frame_set(1)
    ours = export()
    assert not ours.is_free((1.6, 0, 1), "Roller")
    assert ours.warnings == []
    door.modifiers.new("Triangulate", "TRIANGULATE")
    ours = export()
    assert not ours.passes()
    assert ours.warns("Roller-door", "shape keys")


def test_a_door_on_a_bone_opens(export: Exporter) -> None:
    bpy.ops.object.armature_add(location=(1.4, 0, 0))
    rig = bpy.context.object
    door = plug("Front-door")
    door.location = (0, 0, 0)
    door.parent = rig
    door.vertex_groups.new(name="Bone").add(range(8), 1, "REPLACE")
    door.modifiers.new("Rig", "ARMATURE").object = rig
    bone = rig.pose.bones[0]
    bone.rotation_mode = "XYZ"
    for frame, angle in [(1, 0), (20, 1.57)]:
        bone.rotation_euler.y = angle
        bone.keyframe_insert("rotation_euler", frame=frame)
    bpy.context.scene.frame_set(1)
    rig.hide_set(True)
    ours = export()
    assert ours.names("markers") == ["A", "B"]
    assert not ours.passes()
    assert not ours.is_free((1.4, 0.9, 1), "Front")


def test_linked_copies_keep_their_names(export: Exporter, stock: Exporter) -> None:
    front = plug("Front-door")
    back = link(bpy.data.objects.new("Back-door", front.data))
    front.parent = back.parent = empty("Doors", (0, 0, 0))
    assert stock(export_gpu_instances=True).names("doors") == []
    assert export().names("doors") == ["Back", "Front"]


def test_an_angle_property_is_exported_in_degrees(export: Exporter) -> None:
    door = plug("Front-door")
    door["open_angle"] = 1.5
    door.id_properties_ui("open_angle").update(subtype="ANGLE")
    ours = export()
    assert ours.passes("--open=Front")
    assert ours.navbake("info", ours.path)["warnings"] == []


def test_a_unit_scale_and_a_metaball_are_warned_of(export: Exporter) -> None:
    bpy.context.scene.unit_settings.scale_length = 0.01
    bpy.ops.object.metaball_add()
    ours = export()
    assert ours.warns("--scale 0.01")
    assert ours.warns("metaball")
