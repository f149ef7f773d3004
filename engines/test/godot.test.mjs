// GODOT is Godot 4's editor binary.

import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { HEROES, SNIPPETS, assertPlays, hipsHeight, playedIn, project, run } from '../../web/test/recipes.mjs';
import { writeMorphingHero } from '../../web/test/morphing.mjs';

/** Imports the folder as a new project with every default, and runs the page's script. */
function play(folder) {
  // Godot would import the sources too.
  writeFileSync(join(folder, 'characters/.gdignore'), '');
  renameSync(join(folder, 'hero.fbx'), join(folder, 'characters/hero.fbx'));
  writeFileSync(join(folder, 'project.godot'), 'config_version=5\n');
  writeFileSync(join(folder, 'recipe.gd'), SNIPPETS.Godot[1]);
  cpSync(join(import.meta.dirname, 'play.gd'), join(folder, 'play.gd'));
  for (const args of [['--import'], ['--script', 'play.gd']]) {
    assert.doesNotMatch(run(folder, process.env.GODOT, '--headless', ...args), /ERROR|WARNING/);
  }
  return playedIn(folder);
}

for (const hero of HEROES) {
  test(`Godot plays the pack on ${hero}, with its loops and events`, async (t) => {
    const { clips, looping, events } = play(project('Godot', hero));
    assertPlays(t, clips, await hipsHeight(hero));
    assert.ok(['idle', 'walk', 'run'].every((clip) => looping.includes(`moves/${clip}`)));
    assert.ok(!looping.includes('moves/jump'));
    assert.deepEqual(events, ['top']);
  });
}

test("a character's own clips keep their travel, and Godot's settings are kept", async (t) => {
  const folder = project('Godot', 'toddler.glb', 'own');
  const retarget = ['retarget', 'moves.yaml', '--to', 'characters/toddler.glb', '--mode', 'pose', '--for', 'godot'];
  assert.match(run(folder, 'rigmap', ...retarget, '-o', 'hero.glb'), /is kept as it is, and lacks an FPS of 120/);
  rmSync(join(folder, 'hero.glb.import'));
  run(folder, 'rigmap', ...retarget, '-o', 'hero.glb');
  assertPlays(t, play(folder).own, await hipsHeight('toddler.glb'));
  const settings = readFileSync(join(folder, 'hero.glb.import'), 'utf8');
  assert.doesNotMatch(run(folder, 'rigmap', ...retarget, '-o', 'hero.glb'), /is kept as it is/);
  assert.ok(settings.includes('uid://') && readFileSync(join(folder, 'hero.glb.import'), 'utf8') === settings);
});

test('sparse morph targets with no UVs import with no error, and a character with no clip gets a player', async (t) => {
  const folder = project('Godot', 'knight.glb', 'morphs');
  run(folder, 'rigmap', 'convert', writeMorphingHero(folder), '--skip', '*', '--for', 'godot', '-o', 'hero.glb');
  rmSync(join(folder, 'morphing.gltf'));
  const { clips, morphs } = play(folder);
  assertPlays(t, clips, await hipsHeight('knight.glb'));
  assert.equal(morphs, 2);
});
