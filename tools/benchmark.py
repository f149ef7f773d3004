#!/usr/bin/env python3
"""Times rigmap on a folder of FBX files, beside FBX2glTF, assimp and Blender where they are installed."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

BLENDER_SCRIPT = """
import sys, bpy, numpy
vars(numpy).setdefault("bool", bool)
source, output = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=source)
bpy.ops.export_scene.gltf(filepath=output)
"""
SMALL_SET, LARGE_SET = 100, 1000

Command = Sequence[str | Path]
Converter = Callable[[Path, Path], Command]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    ok: bool


def run(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
    kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
    return Cost(seconds, kilobytes * 1024 / 1e6, process.returncode == 0)


def converters(rigmap: Path, fbx2gltf: str | None, skipped: list[str]) -> dict[str, Converter]:
    found: dict[str, Converter] = {"rigmap": lambda source, out: [rigmap, "auto", source, "-o", out]}
    if program := fbx2gltf or shutil.which("FBX2glTF"):
        flags = ["--binary", "--anim-framerate", "bake30"]
        found["FBX2glTF"] = lambda source, out: [program, *flags, "-i", source, "-o", out / "out.glb"]
    if shutil.which("assimp"):
        found["assimp"] = lambda source, out: ["assimp", "export", source, out / "out.glb"]
    if blender := shutil.which("blender"):
        # A distribution's Blender takes the first Python on the PATH for its own.
        path = f"PATH={Path(blender).parent}{os.pathsep}{os.environ['PATH']}"
        start = ["env", path, blender, "-b", "--factory-startup", "--python-exit-code", "1", "--python-expr"]
        found["Blender"] = lambda source, out: [*start, BLENDER_SCRIPT, "--", source, out / "out.glb"]
    return {name: converter for name, converter in found.items() if name not in skipped}


def convert_a_copy(converter: Converter, source: Path) -> Cost:
    """FBX2glTF writes folders beside its input, so every converter gets a copy in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        return run(converter(Path(shutil.copy(source, folder)), Path(folder)))


def compare(found: dict[str, Converter], files: list[Path], rounds: int) -> None:
    """The converters take turns on each file, so that a busy moment slows them alike."""
    best: dict[str, dict[Path, Cost]] = {name: {} for name in found}
    for _ in range(rounds):
        for file in files:
            for name, converter in found.items():
                cost = convert_a_copy(converter, file)
                best[name][file] = min(cost, best[name].get(file, cost))
    largest = max(files, key=lambda file: file.stat().st_size)
    print(f"| Converter | {len(files)} files | Against rigmap | Exit 0 | Peak memory on {largest.name} |")
    print("|---|--:|--:|--:|--:|")
    totals = {name: sum(cost.seconds for cost in costs.values()) for name, costs in best.items()}
    for name, costs in best.items():
        ratio, done = totals[name] / totals["rigmap"], sum(cost.ok for cost in costs.values())
        print(
            f"| {name} | {totals[name]:.2f} s | {ratio:.1f}x | {done} | {costs[largest].megabytes:.0f} MB |"
        )


def batch(rigmap: Path, files: list[Path], count: int, jobs: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        models = Path(name) / "in"
        models.mkdir()
        for index in range(count):
            shutil.copy(files[index % len(files)], models / f"{index}.fbx")
        return run([rigmap, "batch", models, "-o", Path(name) / "out", "--jobs", str(jobs)])


def scale(rigmap: Path, files: list[Path], rounds: int) -> None:
    """Both sets hold the same mix of models: the 20 smallest, or as many as divide the set."""
    kinds = max(kinds for kinds in (1, 2, 4, 5, 10, 20) if kinds <= len(files))
    mix = sorted(files, key=lambda file: file.stat().st_size)[:kinds]
    runs = [(SMALL_SET, 1), (SMALL_SET, 2), (LARGE_SET, 2)]
    measured = [[batch(rigmap, mix, count, jobs) for count, jobs in runs] for _ in range(rounds)]
    one, two, many = (min(costs) for costs in zip(*measured, strict=True))
    notes = ["", f"{one.seconds / two.seconds:.2f}x as fast", f"{many.seconds / two.seconds:.1f}x as long"]
    print("\n| `batch` | Time | Against the row above | Peak memory |\n|---|--:|--:|--:|")
    for (count, jobs), cost, note in zip(runs, (one, two, many), notes, strict=True):
        print(
            f"| {count} models, `--jobs {jobs}` | {cost.seconds:.2f} s | {note} | {cost.megabytes:.0f} MB |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, help="FBX files, or folders to search for them")
    parser.add_argument("--rigmap", type=Path, default=Path("target/dist/rigmap"))
    parser.add_argument("--fbx2gltf", help="the FBX2glTF program, if it is not on the PATH")
    parser.add_argument("--skip", nargs="*", default=[], choices=["FBX2glTF", "assimp", "Blender", "batch"])
    parser.add_argument("--rounds", type=int, default=3, help="each result is the best of this many")
    args = parser.parse_args()
    listed = (file for path in args.inputs for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    files = [file for file in listed if file.suffix.lower() == ".fbx" and file.is_file()]
    if not files or args.rounds < 1:
        parser.error("give at least one FBX file and one round")
    if not args.rigmap.is_file():
        parser.error(f"{args.rigmap} does not exist: run cargo build --profile dist, or give --rigmap")
    compare(converters(args.rigmap.resolve(), args.fbx2gltf, args.skip), files, args.rounds)
    if "batch" not in args.skip:
        scale(args.rigmap.resolve(), files, args.rounds)


if __name__ == "__main__":
    main()
