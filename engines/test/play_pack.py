"""Runs recipe.py, and then plays each clip with it."""

import runpy

from stage import JOB, finish, places, use

recipe, played = runpy.run_path("recipe.py"), {}
for clip, times in JOB["clips"].items():
    use(recipe["hero"], None)
    recipe["play"](clip)
    played[clip] = places(recipe["hero"], times)
finish(played)
