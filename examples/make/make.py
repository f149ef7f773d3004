"""Build the sample characters and props.

    blender -b --factory-startup --python-exit-code 1 -P examples/make/make.py [-- NAME...]

With no name it builds them all. It is written for Blender 3.4 and the exporters that ship with it.
"""

import sys
from pathlib import Path

import bpy

HERE = Path(__file__).resolve().parent


def main() -> None:
    # Blender does not put a script's own folder on the path.
    sys.path.insert(0, str(HERE))
    sys.dont_write_bytecode = True
    import knight
    import props
    import scout
    import toddler
    from pose import FPS

    makers = {
        "characters/scout.fbx": scout.make,
        "characters/moves.fbx": scout.make_moves,
        "characters/toddler.glb": toddler.make,
        "characters/knight.glb": knight.make,
        "props/sword.glb": props.make_sword,
        "props/shield.glb": props.make_shield,
        "props/mug.glb": props.make_mug,
    }
    files = {Path(file).stem: file for file in makers}
    names = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if not set(names) <= set(files):
        sys.exit(f"error: the samples are {', '.join(files)}")
    for name in names or files:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = FPS
        path = HERE.parent / files[name]
        path.parent.mkdir(exist_ok=True)
        makers[files[name]](path)


if __name__ == "__main__":
    main()
