#!/usr/bin/env python3
"""Times `rigmap retarget` on a capture, with contact and without, beside an older rigmap if one is given."""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmark import Command, Cost, run

SHORT_SECONDS, LONG_SECONDS = 60, 20 * 60


def repeated(capture: Path, seconds: int, output: Path) -> Path:
    """The capture played forwards and backwards in turn, less its first frame, which may be a T-pose."""
    skeleton, motion = capture.read_text().split("MOTION")
    _, frame_time, _, *rows = motion.strip().splitlines()
    count = round(seconds / float(frame_time.split(":")[1]))
    with output.open("w") as file:
        file.write(f"{skeleton}MOTION\nFrames: {count}\n{frame_time}\n")
        file.writelines(row + "\n" for row in islice(cycle(rows + rows[::-1]), count))
    return output


def best(commands: dict[str, Command], rounds: int) -> dict[str, Cost]:
    """The commands take turns, so that a busy moment slows them alike."""
    costs = [{name: run(command) for name, command in commands.items()} for _ in range(rounds)]
    if failed := [name for name, cost in costs[0].items() if not cost.ok]:
        raise SystemExit(f"this run failed: {' '.join(map(str, commands[failed[0]]))}")
    return {name: min(turn[name] for turn in costs) for name in commands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("capture", type=Path, help="a BVH file with one frame a line")
    parser.add_argument("body", type=Path, help="the character to play it on")
    parser.add_argument("--rigmap", type=Path, default=Path("target/dist/rigmap"))
    parser.add_argument("--older", type=Path, help="another rigmap, to compare the long capture with")
    parser.add_argument("--rounds", type=int, default=3, help="each result is the best of this many")
    args = parser.parse_args()
    for file in (args.capture, args.body, args.rigmap, args.older or args.rigmap):
        if not file.is_file():
            parser.error(f"{file} does not exist")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short = repeated(args.capture, SHORT_SECONDS, folder / "short.bvh")
        long = repeated(args.capture, LONG_SECONDS, folder / "long.bvh")
        onto = ["--to", args.body, "-o", folder / "out.glb"]
        commands: dict[str, Command] = {
            "1 minute": [args.rigmap.resolve(), "retarget", short, *onto],
            "20 minutes": [args.rigmap.resolve(), "retarget", long, *onto],
            "20 minutes, `--no-contact`": [args.rigmap.resolve(), "retarget", long, *onto, "--no-contact"],
        }
        if args.older:
            commands["20 minutes, the older rigmap"] = [args.older.resolve(), "retarget", long, *onto]
        costs = best(commands, max(args.rounds, 1))
    print("| Capture | Time | Times real time | Peak memory |\n|---|--:|--:|--:|")
    for label, cost in costs.items():
        seconds = SHORT_SECONDS if label == "1 minute" else LONG_SECONDS
        print(f"| {label} | {cost.seconds:.2f} s | {seconds / cost.seconds:.0f}x | {cost.megabytes:.0f} MB |")
    if args.older:
        new, old = list(costs.values())[-2:]
        time, memory = new.seconds / old.seconds, new.megabytes / old.megabytes
        print(f"\nWith no contact: {time:.2f} of the older one's time, and {memory:.2f} of its memory.")


if __name__ == "__main__":
    main()
