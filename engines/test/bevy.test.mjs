// BEVY_APP is the program that .bevy builds.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { WEB } from '../../web/test/desk.mjs';
import { HEROES, SNIPPETS, assertPlays, hipsHeight, playedIn, project, run } from '../../web/test/recipes.mjs';
import { writeMorphingHero } from '../../web/test/morphing.mjs';

function play(folder) {
  assert.doesNotMatch(run(folder, process.env.BEVY_APP), /WARN|ERROR/);
  return playedIn(folder);
}

test("the page's snippet is the app's recipe", () => {
  assert.equal(readFileSync(join(WEB, '../.bevy/src/recipe.rs'), 'utf8'), SNIPPETS.Bevy[1]);
});

for (const hero of HEROES) {
  test(`Bevy plays the pack on ${hero}`, async (t) => assertPlays(t, play(project('Bevy', hero)), await hipsHeight(hero)));
}

test('a character with WebP and no clip, and one with a morph clip, each have one player', async (t) => {
  const [folder, height] = [project('Bevy', 'scout.fbx', 'odd'), await hipsHeight('scout.fbx')];
  run(folder, 'rigmap', 'convert', 'hero.fbx', '--skip', '*', '--web', '-o', 'webp.glb');
  for (const source of ['webp.glb', writeMorphingHero(folder)]) {
    run(folder, 'rigmap', 'convert', source, '--for', 'bevy', '-o', 'assets/hero.glb');
    assertPlays(t, play(folder), height);
  }
});
