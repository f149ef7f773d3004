#!/usr/bin/env python3
"""Runs `rigmap auto` on cut and corrupted copies of models, and fails on a panic, a hang or a partial output.

Copy N of a seed is always the same, so `--seed S --first N --count 1` repeats a failure.
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

MODELS = {".fbx", ".glb", ".gltf", ".vrm", ".vrma", ".bvh"}
MEMORY_BYTES = 2 << 30
ODD_WORDS = [
    *(struct.pack("<I", number) for number in (0, 1, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)),
    *(struct.pack("<f", number) for number in (float("nan"), float("inf"), 1e30, -1e15, 1e-30, 7000)),
    *(struct.pack("<d", number) for number in (float("nan"), 1e300, -1e15, 1e-300)),
]
ODD_NUMBERS = [b"0", b"1", b"-1", b"7", b"65536", b"4294967295", b"1e15", b"1e38", b"1e-30", b"1e300", b"NaN"]
NUMBER = re.compile(rb"(?<![\w.+/\"])-?\d[\d.eE+-]*")
GLB_JSON_START = 20
FBX_RECORDS_START = 27
FBX_SCALAR_BYTES = {"Y": 2, "C": 1, "B": 1, "I": 4, "F": 4, "D": 8, "L": 8}


def cut(data: bytes, dice: random.Random) -> bytes:
    return data[: dice.randrange(len(data))]


def flip_bits(data: bytes, dice: random.Random) -> bytes:
    copy = bytearray(data)
    for _ in range(dice.choice([1, 3, 10, 100])):
        copy[dice.randrange(len(copy))] ^= 1 << dice.randrange(8)
    return bytes(copy)


def plant_words(data: bytes, dice: random.Random) -> bytes:
    copy = bytearray(data)
    for _ in range(dice.choice([1, 3, 10, 100])):
        start, word = dice.randrange(len(copy) + 1) // 4 * 4, dice.choice(ODD_WORDS)
        copy[start : start + len(word)] = word
    return bytes(copy[: len(data)])


def spoil_a_stretch(data: bytes, dice: random.Random) -> bytes:
    start, length = dice.randrange(len(data)), dice.choice([1, 16, 512, 4096])
    filling = dice.choice([b"", bytes(length), dice.randbytes(length), data[start : start + length] * 2])
    return data[:start] + filling + data[start + length :]


def fbx_properties(data: bytes) -> Iterator[tuple[str, int, int]]:
    """The type, start and length of each number and each array in a binary FBX."""
    head = struct.Struct("<QQQB" if struct.unpack_from("<I", data, 23)[0] >= 7500 else "<IIIB")
    at = FBX_RECORDS_START
    while at + head.size <= len(data):
        end, properties, _, name_length = head.unpack_from(data, at)
        if end > len(data) or 0 < end < at:
            return
        at += head.size + name_length
        for _ in range(properties):
            kind, at = chr(data[at]), at + 1
            if kind in FBX_SCALAR_BYTES:
                length = FBX_SCALAR_BYTES[kind]
            else:
                at += 4 if kind in "SR" else 12
                length = struct.unpack_from("<I", data, at - 4)[0]
            if kind not in "SR" and length > 0:
                yield kind, at, length
            at += length


def change_fbx_numbers(data: bytes, dice: random.Random) -> bytes:
    copy, properties = bytearray(data), list(fbx_properties(data))
    for kind, start, length in dice.choices(properties, k=dice.choice([3, 30, 300])):
        old = data[start : start + length]
        if kind in FBX_SCALAR_BYTES:
            new = dice.choice(ODD_WORDS).ljust(length, b"\0")[:length]
        elif data[start - 8] == 1:
            new = zlib.compress(plant_words(zlib.decompress(old), dice), 9).ljust(length, b"\0")
        else:
            new = plant_words(old, dice)
        if len(new) == length:
            copy[start : start + length] = new
    return bytes(copy)


def change_numbers(data: bytes, dice: random.Random) -> bytes:
    """Keeps the file's syntax, so that the damage gets past the parser."""
    if data.startswith(b"Kaydara FBX Binary"):
        return change_fbx_numbers(data, dice)
    if data.startswith(b"glTF") and len(data) > GLB_JSON_START:
        end = GLB_JSON_START + struct.unpack_from("<I", data, 12)[0]
        text, rest = change_numbers(data[GLB_JSON_START:end], dice), data[end:]
        text += b" " * (-len(text) % 4)
        total = GLB_JSON_START + len(text) + len(rest)
        return struct.pack("<4sIII4s", b"glTF", 2, total, len(text), b"JSON") + text + rest
    if b"\0" in data:
        return plant_words(data, dice)
    for _ in range(dice.choice([1, 2, 5])):
        if found := NUMBER.search(data, dice.randrange(len(data))) or NUMBER.search(data):
            data = data[: found.start()] + dice.choice(ODD_NUMBERS) + data[found.end() :]
    return data


DAMAGES: list[Callable[[bytes, random.Random], bytes]] = [
    cut,
    flip_bits,
    plant_words,
    spoil_a_stretch,
    change_numbers,
    change_numbers,
]


def is_whole_glb(data: bytes) -> bool:
    """Its lengths agree, and its JSON has no `null` in a list, which is how a NaN would be written."""
    try:
        magic, _, total, length = struct.unpack_from("<4sIII", data)
        document = json.loads(data[GLB_JSON_START : GLB_JSON_START + length])
    except (struct.error, ValueError):
        return False
    keys = ("translation", "rotation", "scale", "min", "max")
    owners = document.get("nodes", []) + document.get("accessors", [])
    is_finite = all(None not in owner.get(key, []) for owner in owners for key in keys)
    return bool(magic == b"glTF" and total == len(data) and is_finite)


def find_fault(done: subprocess.CompletedProcess[str], output: Path) -> str | None:
    written = sorted(output.iterdir()) if output.exists() else []
    models = [path for path in written if path.name.endswith(".rig.glb")]
    avatars = [path for path in written if path.name.endswith(".avatar.yaml")]
    if done.returncode not in (0, 1, 2) or "panicked" in done.stderr:
        return f"exit {done.returncode}: {done.stderr.strip()[-300:]}"
    if done.returncode == 2 and "error:" not in done.stderr:
        return "exit 2 with no message"
    is_partial = len(written) > len(models) + len(avatars) or (done.returncode == 2 and written)
    if is_partial or len(models) != (done.returncode == 0):
        return f"exit {done.returncode} left {[path.name for path in written]}"
    if not all(is_whole_glb(path.read_bytes()) for path in models):
        return "the output is not a whole GLB"
    return None


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))


def attempt(rigmap: Path, copy: Path, assets: Path, seconds: float) -> tuple[str, str | None]:
    """How the run ended, and its fault if it has one."""
    output = copy.with_name("output")
    command: list[str | Path] = [rigmap, "auto", copy, "-o", output, "--assets", assets]
    try:
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds,
            preexec_fn=cap_memory,
            env=os.environ | {"RUST_BACKTRACE": "0"},
        )
    except subprocess.TimeoutExpired:
        return "hung", f"still running after {seconds} s"
    return f"exit {done.returncode}", find_fault(done, output)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the models, in and below this folder")
    parser.add_argument("--rigmap", type=Path, default=Path("target/release/rigmap"))
    parser.add_argument("--count", type=int, default=1000, help="how many copies to try")
    parser.add_argument("--first", type=int, default=0, help="the number of the first copy")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60, help="a longer run is a hang")
    parser.add_argument("--keep", type=Path, help="a folder for the copies that fail")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    found = (path for path in args.folder.rglob("*") if path.suffix.lower() in MODELS)
    sources = sorted(path for path in found if path.is_file() and path.stat().st_size > 0)
    if not sources:
        sys.exit(f"{args.folder} holds no model")
    if not args.rigmap.is_file():
        sys.exit(f"{args.rigmap} does not exist: build it, or name it with --rigmap")
    endings: Counter[str] = Counter()
    faults = 0
    for number in range(args.first, args.first + args.count):
        dice = random.Random(f"{args.seed} {number}")
        source, damage = sources[number % len(sources)], dice.choice(DAMAGES)
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"{number}-{source.name}")
            copy.write_bytes(damage(source.read_bytes(), dice))
            ending, fault = attempt(args.rigmap.resolve(), copy, source.parent.resolve(), args.seconds)
            endings[ending] += 1
            if fault:
                faults += 1
                print(f"copy {number} of {source} ({damage.__name__}): {fault}", flush=True)
                if args.keep:
                    args.keep.mkdir(parents=True, exist_ok=True)
                    shutil.copy(copy, args.keep)
    tally = ", ".join(f"{count} {ending}" for ending, count in sorted(endings.items()))
    print(f"{args.count} copies ({tally}): {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
