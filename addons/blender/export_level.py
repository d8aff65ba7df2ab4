"""Exports a .blend for navbake, without the add-on being installed.

blender --background --python-exit-code 1 --python export_level.py -- level.blend level.glb
"""

import argparse
import sys
from pathlib import Path

import bpy


def main() -> None:
    parser = argparse.ArgumentParser(prog="export_level.py", description=__doc__)
    parser.add_argument("blend", type=Path, help="the file to open")
    parser.add_argument("glb", type=Path, help="the file to write")
    parser.add_argument("--scene", help="the scene, if not the one that was open")
    parser.add_argument("--strict", action="store_true", help="exit 1 on a warning")
    # Blender keeps what comes before `--` for itself.
    start = sys.argv.index("--") + 1 if "--" in sys.argv else 1
    args = parser.parse_args(sys.argv[start:])

    sys.path.insert(0, str(Path(__file__).parent))
    from navbake.export import export_level

    try:
        bpy.ops.wm.open_mainfile(filepath=str(args.blend.resolve()))
        if args.scene:
            if args.scene not in bpy.data.scenes:
                choices = ", ".join(bpy.data.scenes.keys())
                raise ValueError(f'there is no scene "{args.scene}", only {choices}')
            bpy.context.window.scene = bpy.data.scenes[args.scene]
        warnings = export_level(args.glb.resolve())
    except (OSError, RuntimeError, ValueError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    for warning in warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if warnings and args.strict:
        sys.exit(1)


if __name__ == "__main__":
    main()
