#!/usr/bin/env python3
"""Measures how jobs on many files, long clips and large textures grow, at one size and at ten times it."""

import argparse
import multiprocessing
import shutil
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from growth import RUNS, Size, measure, write_model

SAMPLES = Path(__file__).parent.parent / "examples" / "characters"
TINY = Size(triangles=60, bones=15, frames=4)


class Job(NamedTuple):
    command: str
    unit: str
    smaller: int
    prepare: Callable[[Path, int], None]


def clip_files(folder: Path, count: int) -> None:
    (folder / "in").mkdir()
    write_model(folder / "one.glb", TINY)
    for index in range(count):
        shutil.copy(folder / "one.glb", folder / "in" / f"clip{index}.glb")


def missing_textures(folder: Path, count: int) -> None:
    (folder / "in").mkdir()
    for index in range(count):
        write_model(folder / "in" / f"model{index}.glb", TINY, image=f"textures/gone{index}.png")


def mocap_and_still_bones(folder: Path, minutes: int) -> None:
    write_model(folder / "mocap.glb", Size(triangles=60, bones=15, frames=minutes * 1800))
    write_model(folder / "hairy.glb", Size(bones=1015, frames=2))


def few_keys_over_an_hour(folder: Path, keys: int) -> None:
    write_model(folder / "slow.glb", Size(triangles=600, bones=30, frames=keys), rate=keys / 3600)


def large_texture(folder: Path, megatexels: int) -> None:
    """The sample FBX, whose embedded PNG is spoilt so that a TGA beside it is looked for."""
    model = (SAMPLES / "scout.fbx").read_bytes()
    (folder / "scout.fbx").write_bytes(
        model.replace(b"scout.png", b"scout.tga").replace(b"Content", b"Unknown")
    )
    head = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 8000, 125 * megatexels, 32, 8)
    (folder / "scout.tga").write_bytes(head + bytes(4_000_000 * megatexels))


JOBS = [
    Job("extract in/* -o out", "files", 200, clip_files),
    Job("pack in/* --vrma -o out", "files", 200, clip_files),
    Job("batch in -o out", "files with a missing texture", 200, missing_textures),
    Job(
        "retarget mocap.glb --to hairy.glb --keep-skeleton -o out/a.glb",
        "minutes, on 1,000 still bones",
        2,
        mocap_and_still_bones,
    ),
    Job("auto slow.glb -o out", "keys a bone, over an hour", 575, few_keys_over_an_hour),
    Job("check scout.fbx", "million texels", 6, large_texture),
    Job("inspect scout.fbx", "million texels", 6, large_texture),
    Job("analyze scout.fbx", "million texels", 6, large_texture),
]


def run(rigmap: Path, job: Job, folder: Path) -> tuple[float, float]:
    shutil.rmtree(folder / "out", ignore_errors=True)
    words: list[str | Path] = []
    for word in job.command.split():
        words += sorted(folder.glob(word)) if "*" in word else [word]
    return measure([rigmap, *words], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigmap", type=Path, default=Path("target/dist/rigmap"))
    parser.add_argument("--runs", type=int, default=RUNS, help="each result is the least of this many")
    args = parser.parse_args()
    print(
        "| Command | Size | Seconds | MB | Seconds at 10 times | MB at 10 times |\n|---|---|--:|--:|--:|--:|"
    )
    for job in JOBS:
        cells = [f"`{job.command}`", f"{job.smaller} {job.unit}"]
        for count in (job.smaller, 10 * job.smaller):
            with tempfile.TemporaryDirectory() as name:
                # As in growth.py, this process must stay small.
                writer = multiprocessing.Process(target=job.prepare, args=(Path(name), count))
                writer.start()
                writer.join()
                seconds, megabytes = min(
                    run(args.rigmap.resolve(), job, Path(name)) for _ in range(args.runs)
                )
            cells += [f"{seconds:.2f}", f"{megabytes:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
