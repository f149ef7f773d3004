// BPY is a Python that has Blender as the module `bpy`.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { playedIn, run } from '../../web/test/recipes.mjs';

/** Runs a script of this folder in `folder`, with settings of its own, and gives what it played. */
export function inBlender(folder, script, ...args) {
  const settings = `BLENDER_USER_RESOURCES=${join(folder, 'blender')}`;
  const printed = run(folder, 'env', settings, process.env.BPY, '-B', join(import.meta.dirname, script), ...args);
  assert.doesNotMatch(printed, /Traceback/);
  return playedIn(folder);
}
