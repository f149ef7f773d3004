#!/usr/bin/env python3
"""Times `rigmap convert --web` beside `gltf-transform optimize`, on the same converted characters."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmark import Command, run

FLAGS = [
    "--compress",
    "meshopt",
    "--texture-compress",
    "webp",
    "--texture-size",
    "1024",
    "--simplify",
    "false",
]


def compare(source: Path, rigmap: Path, gltf_transform: str, rounds: int) -> list[tuple[float, int]]:
    """The best seconds and the output's bytes, for rigmap and then for glTF-Transform. They take turns."""
    with tempfile.TemporaryDirectory() as folder:
        plain, ours, theirs = (Path(folder) / f"{name}.glb" for name in ("plain", "ours", "theirs"))
        subprocess.run([rigmap, "convert", source, "-o", plain], check=True, capture_output=True)
        commands: list[Command] = [
            [rigmap, "convert", source, "--web", "-o", ours],
            [gltf_transform, "optimize", plain, theirs, *FLAGS],
        ]
        costs = [[run(command) for command in commands] for _ in range(rounds)]
        if not all(cost.ok for turn in costs for cost in turn):
            sys.exit(f"a program failed on {source}")
        best = (min(turns).seconds for turns in zip(*costs, strict=True))
        return [
            (seconds, output.stat().st_size) for seconds, output in zip(best, (ours, theirs), strict=True)
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("characters", nargs="+", type=Path)
    parser.add_argument("--rigmap", type=Path, default=Path("target/dist/rigmap"))
    parser.add_argument("--gltf-transform", default="gltf-transform", help="from @gltf-transform/cli")
    parser.add_argument("--rounds", type=int, default=3, help="each result is the best of this many")
    args = parser.parse_args()
    if not shutil.which(args.gltf_transform):
        sys.exit(f"{args.gltf_transform} was not found: install @gltf-transform/cli, and name its program")
    print("| Character | rigmap | glTF-Transform | Times as fast | rigmap | glTF-Transform |")
    print("|---|--:|--:|--:|--:|--:|")
    for source in args.characters:
        results = compare(source, args.rigmap.resolve(), args.gltf_transform, args.rounds)
        (ours, our_bytes), (theirs, their_bytes) = results
        times = f"{ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x"
        print(f"| {source.stem} | {times} | {our_bytes / 1000:.0f} KB | {their_bytes / 1000:.0f} KB |")


if __name__ == "__main__":
    main()
