#!/usr/bin/env python3
"""Measures how the time and memory of `rigmap auto` grow with triangles, bones and keys."""

import argparse
import json
import math
import multiprocessing
import os
import struct
import subprocess
import sys
import tempfile
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

Vector = tuple[float, float, float]
COMPONENT_TYPES = {"f": 5126, "I": 5125, "H": 5123}
SHAPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}
FRAMES_A_SECOND = 30
RUNS = 3


class Size(NamedTuple):
    triangles: int = 20_000
    bones: int = 70
    frames: int = 300


class Bone(NamedTuple):
    name: str
    parent: int | None
    offset: Vector


class Buffer:
    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, code: str, width: int, numbers: Iterable[float]) -> int:
        packed: array[Any] = array(code, numbers)
        length = packed.itemsize * len(packed)
        view, component, count = len(self.views), COMPONENT_TYPES[code], len(packed) // width
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": length})
        shape = SHAPES.get(width, "MAT4")
        self.accessors.append({"bufferView": view, "componentType": component, "count": count, "type": shape})
        self.data += packed.tobytes()
        return view


def skeleton(count: int) -> list[Bone]:
    """A body of 15 bones, and strands of hair for the rest."""
    bones = [Bone("Hips", None, (0, 0.95, 0)), Bone("Spine", 0, (0, 0.1, 0)), Bone("Head", 1, (0, 0.5, 0))]
    for side, x in (("Left", 1), ("Right", -1)):
        arm, leg = len(bones), len(bones) + 3
        bones += [
            Bone(f"{side}UpperArm", 1, (0.2 * x, 0.4, 0)),
            Bone(f"{side}LowerArm", arm, (0.28 * x, 0, 0)),
            Bone(f"{side}Hand", arm + 1, (0.25 * x, 0, 0)),
            Bone(f"{side}UpperLeg", 0, (0.09 * x, -0.05, 0)),
            Bone(f"{side}LowerLeg", leg, (0, -0.42, 0.01)),
            Bone(f"{side}Foot", leg + 1, (0, -0.42, -0.01)),
        ]
    for index in range(len(bones), count):
        parent = 2 if index % 5 == 0 else index - 1
        bones.append(Bone(f"hair_{index}", parent, (0.02 * math.cos(index), 0.02, 0.02 * math.sin(index))))
    return bones


def places_of(bones: list[Bone]) -> list[Vector]:
    places: list[Vector] = []
    for _, parent, (x, y, z) in bones:
        above = (0.0, 0.0, 0.0) if parent is None else places[parent]
        places.append((above[0] + x, above[1] + y, above[2] + z))
    return places


def mesh(buffer: Buffer, bones: list[Bone], triangles: int) -> dict[str, Any]:
    """A ball of vertices around each joint, weighted to it and to its parent."""
    places, vertices = places_of(bones), range(triangles // 2)
    owners = [vertex * len(bones) // len(vertices) for vertex in vertices]
    positions = (
        places[owners[v]][axis] + 0.05 * math.sin(v * (axis + 1)) for v in vertices for axis in range(3)
    )
    attributes = {
        "POSITION": buffer.add("f", 3, positions),
        "JOINTS_0": buffer.add(
            "H", 4, (j for owner in owners for j in (owner, bones[owner].parent or 0, 0, 0))
        ),
        "WEIGHTS_0": buffer.add("f", 4, [0.75, 0.25, 0, 0] * len(vertices)),
    }
    corners = ((face // 2 + step) % len(vertices) for face in range(triangles) for step in range(3))
    return {"primitives": [{"attributes": attributes, "indices": buffer.add("I", 1, corners)}]}


def clip(buffer: Buffer, bones: int, frames: int, rate: float) -> dict[str, Any]:
    """Every bone sways, with a key on every frame."""
    times, samplers = buffer.add("f", 1, (frame / rate for frame in range(frames))), []
    for bone in range(bones):
        halves = (0.05 * math.sin(bone + frame / 7) for frame in range(frames))
        keys = buffer.add(
            "f", 4, (part for half in halves for part in (math.sin(half), 0, 0, math.cos(half)))
        )
        samplers.append({"input": times, "output": keys})
    channels = [{"sampler": bone, "target": {"node": bone, "path": "rotation"}} for bone in range(bones)]
    return {"samplers": samplers, "channels": channels}


def write_model(path: Path, size: Size, rate: float = FRAMES_A_SECOND, image: str | None = None) -> None:
    bones, buffer = skeleton(size.bones), Buffer()
    nodes: list[dict[str, Any]] = [{"name": bone.name, "translation": bone.offset} for bone in bones]
    for index, bone in enumerate(bones[1:], 1):
        nodes[bone.parent or 0].setdefault("children", []).append(index)
    binds = (n for x, y, z in places_of(bones) for n in (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1))
    document = {
        "asset": {"version": "2.0"},
        "nodes": [*nodes, {"name": "Body", "mesh": 0, "skin": 0}],
        "skins": [{"joints": list(range(len(bones))), "inverseBindMatrices": buffer.add("f", 16, binds)}],
        "meshes": [mesh(buffer, bones, size.triangles)],
        "animations": [clip(buffer, len(bones), size.frames, rate)],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    if image:
        document["images"] = [{"uri": image}]
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(buffer.data), len(text), b"JSON")
    path.write_bytes(head + text + struct.pack("<I4s", len(buffer.data), b"BIN\0") + buffer.data)


def measure(command: list[str | Path], folder: Path) -> tuple[float, float]:
    """Processor seconds and peak megabytes."""
    quiet = subprocess.DEVNULL
    run = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, run.returncode, usage = os.wait4(run.pid, 0)
    if run.returncode != 0:
        sys.exit(f"rigmap {command[1]} failed on the generated files, with wait status {run.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigmap", type=Path, default=Path("target/dist/rigmap"))
    rigmap, usual = parser.parse_args().rigmap.resolve(), Size()
    larger = [Size(**{name: n * times}) for name, n in usual._asdict().items() for times in (10, 100)]
    print("| Triangles | Bones | Frames | Seconds | MB |\n|--:|--:|--:|--:|--:|")
    for size in [usual, *larger]:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.glb")
            # Linux counts a parent's peak memory as its child's, so this process must stay small.
            writer = multiprocessing.Process(target=write_model, args=(model, size))
            writer.start()
            writer.join()
            seconds, megabytes = min(
                measure([rigmap, "auto", model, "--remap"], model.parent) for _ in range(RUNS)
            )
        counts = " | ".join(f"{count:,}" for count in size)
        print(f"| {counts} | {seconds:.3f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
