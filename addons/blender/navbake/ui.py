"""The panels, the export button and the entry in File > Export."""

import textwrap
from pathlib import Path
from typing import ClassVar

import bpy

from .export import export_level
from .fields import NavbakeFields
from .tags import ENDS, OPENING


def target_of(scene: bpy.types.Scene) -> str:
    """By default beside the .blend, under a name that the game's own export does not have."""
    blend = Path(bpy.data.filepath)
    default = f"//{blend.stem}-nav.glb" if bpy.data.filepath else ""
    return str(scene.navbake_path or default)


class ExportLevel(bpy.types.Operator):  # type: ignore[misc]
    """Export the scene as a .glb for navbake"""

    bl_idname = "export_scene.navbake"
    bl_label = "Export for navbake"
    __annotations__ = {
        "filepath": bpy.props.StringProperty(
            subtype="FILE_PATH", options={"SKIP_SAVE"}
        ),
        "filter_glob": bpy.props.StringProperty(default="*.glb", options={"HIDDEN"}),
        "check_existing": bpy.props.BoolProperty(default=True, options={"HIDDEN"}),
        "ask": bpy.props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"}),
    }

    def invoke(self, context: bpy.types.Context, _: bpy.types.Event) -> set[str]:
        target = target_of(context.scene)
        if target and not self.ask:
            return self.execute(context)
        self.filepath = bpy.path.abspath(target or "level-nav.glb")
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        target = self.filepath or target_of(context.scene)
        if not target:
            self.report({"ERROR"}, "Save the .blend first, or give a file path")
            return {"CANCELLED"}
        path = Path(bpy.path.ensure_ext(bpy.path.abspath(target), ".glb"))
        try:
            warnings = export_level(path)
        except (OSError, RuntimeError) as error:
            self.report({"ERROR"}, f"Cannot export {path}: {error}")
            return {"CANCELLED"}
        if self.filepath:
            is_near = (
                bpy.data.filepath and Path(bpy.data.filepath).anchor == path.anchor
            )
            remembered = bpy.path.relpath(str(path)) if is_near else str(path)
            context.scene.navbake_path = remembered
        ExportPanel.warnings = warnings
        for warning in warnings:
            self.report({"WARNING"}, warning)
        if not warnings:
            self.report({"INFO"}, f"Exported {path}")
        return {"FINISHED"}


def draw_fields(layout: bpy.types.UILayout, fields: NavbakeFields) -> None:
    layout.use_property_split = True
    layout.use_property_decorate = False
    names = ["tag"]
    if fields.tag in OPENING:
        names += ["open_angle", "open_offset"]
    elif fields.tag in ENDS:
        names += ["kind", "both_ways", "cost", "agents"]
    elif fields.tag in {"none", "obstacle", "area"}:
        names += ["area"]
    for name in names:
        layout.prop(fields, name)


class SidebarPanel:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "navbake"


class ExportPanel(SidebarPanel, bpy.types.Panel):  # type: ignore[misc]
    bl_idname = "NAVBAKE_PT_export"
    bl_label = "Export"
    warnings: ClassVar[list[str]] = []

    def draw(self, context: bpy.types.Context) -> None:
        name = bpy.path.basename(target_of(context.scene))
        row = self.layout.row(align=True)
        row.operator(ExportLevel.bl_idname, text=f"Export {name}", icon="EXPORT")
        row.operator(ExportLevel.bl_idname, text="", icon="FILEBROWSER").ask = True
        for warning in self.warnings:
            column = self.layout.box().column(align=True)
            # A label does not wrap.
            for line in textwrap.wrap(warning, 40):
                column.label(text=line)


class ObjectPanel(SidebarPanel, bpy.types.Panel):  # type: ignore[misc]
    bl_idname = "NAVBAKE_PT_object"
    bl_label = "Object"

    def draw(self, context: bpy.types.Context) -> None:
        if context.object:
            self.layout.label(text=context.object.name, icon="OBJECT_DATA")
            draw_fields(self.layout, context.object.navbake)


class CollectionPanel(SidebarPanel, bpy.types.Panel):  # type: ignore[misc]
    bl_idname = "NAVBAKE_PT_collection"
    bl_label = "Collection"

    def draw(self, context: bpy.types.Context) -> None:
        if context.collection != context.scene.collection:
            self.layout.label(text=context.collection.name, icon="OUTLINER_COLLECTION")
            draw_fields(self.layout, context.collection.navbake)


def draw_menu_entry(menu: bpy.types.Menu, _: bpy.types.Context) -> None:
    menu.layout.operator(ExportLevel.bl_idname, text="navbake level (.glb)").ask = True


CLASSES = [NavbakeFields, ExportLevel, ExportPanel, ObjectPanel, CollectionPanel]


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Object.navbake = bpy.props.PointerProperty(type=NavbakeFields)
    bpy.types.Collection.navbake = bpy.props.PointerProperty(type=NavbakeFields)
    bpy.types.Scene.navbake_path = bpy.props.StringProperty(name="Last Export")
    bpy.types.TOPBAR_MT_file_export.append(draw_menu_entry)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(draw_menu_entry)
    del bpy.types.Scene.navbake_path
    del bpy.types.Object.navbake
    del bpy.types.Collection.navbake
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
