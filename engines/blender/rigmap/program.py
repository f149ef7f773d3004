"""Running the rigmap command. Every verdict and every conversion comes from it."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import bpy

Answer = dict[str, Any]


def chips(report: Answer) -> Answer:
    """By slot, the optional ones too."""
    every: Answer = report["slots"] | report["extras"]
    return every


def is_red(chip: Answer) -> bool:
    return chip["status"] not in ("ok", "unset")


class RigmapError(Exception):
    """A message for the user, with the cause and the next step."""


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    program: bpy.props.StringProperty(
        name="rigmap program",
        description="Leave it empty for the one that wrote this add-on, or else the one on the PATH",
        subtype="FILE_PATH",
    )

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


def _find() -> str:
    chosen = bpy.context.preferences.addons[__package__].preferences.program
    writer = Path(__file__).with_name("program.txt").read_text(encoding="utf-8")
    found = (
        shutil.which(bpy.path.abspath(chosen)) if chosen else shutil.which(writer) or shutil.which("rigmap")
    )
    if not found:
        raise RigmapError("The rigmap program was not found: give its path in this add-on's preferences")
    return found


def run(*arguments: str | Path) -> Answer:
    """The command's JSON. A rig that needs a person is an answer, and a failure is an exception."""
    try:
        done = subprocess.run(
            [_find(), "--json", *arguments],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
            # Windows would open a console for it.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise RigmapError(f"rigmap could not be run ({error}): check this add-on's preferences") from error
    try:
        answer: Answer = json.loads(done.stdout)
    except ValueError:
        raise RigmapError(
            done.stderr.strip() or "That program is not rigmap: check the preferences"
        ) from None
    if error_fields := answer.get("error"):
        words = (error_fields.get(key) for key in ("file", "message", "next_step"))
        raise RigmapError(": ".join(filter(None, words)))
    return answer
