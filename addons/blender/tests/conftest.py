"""Packs the add-on and installs it, as a user would, into a Blender with settings of its own."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

# Blender reads this when it is imported.
SETTINGS = tempfile.TemporaryDirectory()
os.environ["BLENDER_USER_RESOURCES"] = SETTINGS.name

import bpy
import level


@pytest.fixture(scope="session", autouse=True)
def installed() -> Iterator[None]:
    archive = Path(SETTINGS.name, "navbake.zip")
    # This is the program behind `blender --command extension build`.
    scripts = Path(bpy.utils.system_resource("SCRIPTS"))
    packer = scripts / "addons_core/bl_pkg/cli/blender_ext.py"
    source = ["--source-dir", level.ADDON / "navbake", "--output-filepath", archive]
    subprocess.run([sys.executable, packer, "build", *map(str, source)], check=True)
    bpy.ops.extensions.package_install_files(
        filepath=str(archive), repo="user_default", enable_on_install=True
    )
    yield
    bpy.ops.preferences.addon_disable(module="bl_ext.user_default.navbake")
    assert not hasattr(bpy.types.Object, "navbake")


@pytest.fixture(autouse=True)
def fresh_level(installed: None) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    level.build()


@pytest.fixture
def export(tmp_path: Path) -> Callable[[], level.Export]:
    """Exports with the add-on."""

    def run() -> level.Export:
        path = tmp_path / "ours.glb"
        assert bpy.ops.export_scene.navbake(filepath=str(path)) == {"FINISHED"}
        return level.Export(path, bpy.types.NAVBAKE_PT_export.warnings)

    return run


@pytest.fixture
def stock(tmp_path: Path) -> Callable[..., level.Export]:
    """Exports without it, to show that a test's scene does have the pitfall."""

    def run(**options: bool) -> level.Export:
        path = tmp_path / "stock.glb"
        bpy.ops.export_scene.gltf(
            filepath=str(path), export_extras=True, export_apply=True, **options
        )
        return level.Export(path, [])

    return run
