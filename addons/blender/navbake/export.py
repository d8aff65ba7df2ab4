"""Writes the open scene as a .glb for navbake."""

import os
import tempfile
from pathlib import Path

import bpy

from . import hooks

OPTIONS = {
    "export_format": "GLB",
    "use_active_scene": True,
    # Tags, doorways that a modifier cuts, and what Geometry Nodes scatter.
    "export_extras": True,
    "export_apply": True,
    "export_gn_mesh": True,
    # Otherwise a door stands as on frame 0, which is open if its action closes it.
    "export_current_frame": True,
    # This would merge linked copies into one node, without their names and tags.
    "export_gpu_instances": False,
    # navbake reads none of these, and they take most of the time.
    "export_materials": "NONE",
    "export_normals": False,
    "export_texcoords": False,
}


def export_level(path: Path) -> list[str]:
    """Returns the warnings. If the export fails, the old file stays."""
    if path.suffix.lower() != ".glb":
        raise ValueError(f"{path} must end in .glb")
    path.parent.mkdir(parents=True, exist_ok=True)
    hooks.finished.clear()
    # The exporter takes hooks from the modules in this list. Ours is in it only for now,
    # so that the user's other exports stay as they are.
    addons = bpy.context.preferences.addons
    scene = bpy.context.scene
    frame = scene.frame_current
    entry = addons.new()
    entry.module = hooks.__name__
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "level.glb")
            bpy.ops.export_scene.gltf(filepath=str(draft), **OPTIONS)
            if not hooks.finished:
                raise RuntimeError("the glTF exporter failed; the console says why")
            os.replace(draft, path)
    finally:
        addons.remove(entry)
        # The exporter stays on the last frame that it sampled, where doors are open.
        if scene.frame_current != frame:
            scene.frame_set(frame)
    return hooks.finished.pop()
