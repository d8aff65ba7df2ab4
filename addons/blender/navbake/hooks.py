"""Steers Blender's glTF exporter through the hooks that it offers to add-ons.

The exporter first builds a tree of *entries*, one for each object and each instance of one, and then
makes a glTF node of every entry that is kept. Its own options come close to what navbake needs, but
"Visible Objects" drops hidden volumes, and "Full Collection Hierarchy" empties collection instances.
"""

import math
from typing import Any

import bpy
from io_scene_gltf2.io.com.gltf2_io import Node

from . import checks
from .cutters import find_cutters, is_only_a_tool
from .tags import is_angle_in_radians, is_never_drawn, tag_of

# The exporter's own types, which have no annotations.
Tree = Any
Entry = Any
Settings = dict[str, Any]
# Collections, from the outermost to the one that holds an object.
Path = tuple[bpy.types.Collection, ...]

# The exporter only logs a hook's exception. So a finished export is one that left its warnings here.
finished: list[list[str]] = []


class glTF2ExportUserExtension:  # The exporter looks for this name.
    def __init__(self) -> None:
        self.cutters = find_cutters()
        self.shown: set[str] = set()
        self.hidden: set[bpy.types.Object] = set()
        self.entries: dict[int, Entry] = {}
        self.has_chosen = False

    def gather_tree_filter_tag_hook(self, tree: Tree, _: Settings) -> None:
        for root in tree.roots:
            self.choose(tree, tree.nodes[root], None)
        self.has_chosen = True

    def gather_scene_hook(
        self, exported: Any, scene: bpy.types.Scene, settings: Settings
    ) -> None:
        entries = settings["vtree"].nodes.values()
        self.entries = {id(entry.node): entry for entry in entries if entry.node}
        exported.nodes = self.tidy(exported.nodes, paths_under(scene.collection), ())
        objects = {entry.blender_object for entry in entries if self.is_shown(entry)}
        warnings = [*checks.of_scene(scene), *checks.of_hidden(self.hidden)]
        for thing in sorted(filter(None, objects), key=lambda thing: thing.name):
            warnings += checks.of_exported(thing, thing in self.cutters)
        if self.has_chosen:
            finished.append(warnings)

    def is_shown(self, entry: Entry) -> bool:
        return entry.uuid in self.shown

    def choose(self, tree: Tree, entry: Entry, is_instance_shown: bool | None) -> bool:
        """Decides whether an entry is kept. Within an instance, the instancer decides for it."""
        thing = entry.blender_object
        if is_instance_shown is None:
            is_shown = self.is_part_of_level(thing)
        else:
            is_disabled = thing and (thing.hide_viewport or self.is_tool(thing))
            is_shown = is_instance_shown and not is_disabled
        if is_shown:
            self.shown.add(entry.uuid)
        carries_something = False
        for child in (tree.nodes[uuid] for uuid in entry.children):
            if child.blender_object is None and thing.is_instancer:
                # The exporter lists these both as objects and as bare meshes.
                child.keep_tag = False
                continue
            is_instance = (
                entry.children_type.get(child.uuid) == entry.CHILDREN_IS_IN_COLLECTION
                or thing.is_instancer
                and thing.instance_type != "COLLECTION"
            )
            inherited = is_shown if is_instance else is_instance_shown
            carries_something |= self.choose(tree, child, inherited)
        # A hidden parent stays, without its mesh, since it may be a hinge or hold a tag.
        entry.keep_tag = is_shown or carries_something
        return bool(entry.keep_tag)

    def is_tool(self, thing: bpy.types.Object) -> bool:
        return thing in self.cutters and is_only_a_tool(thing) and not tag_of(thing)

    def is_part_of_level(self, thing: bpy.types.Object) -> bool:
        if self.is_tool(thing):
            return False
        # A rig is often hidden, and its bones still move what is shown.
        if thing.visible_get() or thing.type == "ARMATURE":
            return True
        # Blender does not place a disabled object, or apply its modifiers.
        is_evaluated = thing.evaluated_get(bpy.context.view_layer.depsgraph) != thing
        is_excluded = thing.name not in bpy.context.view_layer.objects
        if is_excluded:
            return False
        if is_evaluated and not thing.hide_viewport and is_never_drawn(thing):
            return True
        if thing not in self.cutters:
            self.hidden.add(thing)
        return False

    def tidy(
        self, nodes: list[Node], paths: dict[bpy.types.Object, Path], outer: Path
    ) -> list[Node]:
        """Drops the nodes that would be false markers, and puts the others in their collections."""
        placed = []
        for node in nodes:
            entry = self.entries.get(id(node))
            if entry is None or entry.blender_bone:
                placed.append((node, ()))
                continue
            thing = entry.blender_object
            path = paths.get(thing, outer)
            inner = paths
            if (
                thing
                and thing.instance_type == "COLLECTION"
                and thing.instance_collection
            ):
                prefab = thing.instance_collection
                within = paths_under(prefab).items()
                inner = paths | {member: path + rest for member, rest in within}
                own_tag = {"nav": tag_of(thing)} if tag_of(thing) else {}
                node.extras = properties_of(prefab) | own_tag | (node.extras or {})
            if thing and is_angle_in_radians(thing):
                node.extras["open_angle"] = round(math.degrees(thing["open_angle"]), 4)
            if not self.is_shown(entry):
                node.mesh = None
                node.skin = None
            node.children = self.tidy(node.children, inner, path)
            if node.mesh or node.children or node.extensions or is_point(thing):
                placed.append((node, tuple(each for each in path if each not in outer)))
        return in_collections(placed)


def is_point(thing: bpy.types.Object | None) -> bool:
    """Whether a node with no mesh and no children is meant as a marker."""
    if thing is None:
        return False
    is_plain_empty = (
        thing.type == "EMPTY"
        and thing.empty_display_type != "IMAGE"
        and thing.instance_type == "NONE"
        and (thing.field is None or thing.field.type == "NONE")
    )
    return bool(tag_of(thing) or (is_plain_empty and not thing.children))


def paths_under(collection: bpy.types.Collection) -> dict[bpy.types.Object, Path]:
    """An object that is in several collections counts for a tagged one, or else the first."""
    paths: dict[bpy.types.Object, Path] = {}
    for child in collection.children:
        for thing, rest in paths_under(child).items():
            path = (child, *rest)
            if thing not in paths or (
                any(map(tag_of, path)) and not any(map(tag_of, paths[thing]))
            ):
                paths[thing] = path
    return dict.fromkeys(collection.objects, ()) | paths


def properties_of(collection: bpy.types.Collection) -> dict[str, object]:
    properties: dict[str, object] = {}
    for key, value in collection.items():
        if isinstance(value, str | int | float):
            properties[key] = value
        elif hasattr(value, "to_list"):
            properties[key] = value.to_list()
    if is_angle_in_radians(collection):
        properties["open_angle"] = round(math.degrees(collection["open_angle"]), 4)
    if tag := tag_of(collection):
        properties["nav"] = tag
    return properties


def in_collections(placed: list[tuple[Node, Path]]) -> list[Node]:
    """Gives each collection a node, which has no transform and so moves nothing."""
    nodes = [node for node, path in placed if not path]
    members: dict[bpy.types.Collection, list[tuple[Node, Path]]] = {}
    for node, path in placed:
        if path:
            members.setdefault(path[0], []).append((node, path[1:]))
    for collection, inner in members.items():
        node = Node.from_dict({"name": collection.name})
        node.extras = properties_of(collection) or None
        node.children = in_collections(inner)
        nodes.append(node)
    return nodes
