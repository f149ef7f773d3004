import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { sample } from '../../web/test/desk.mjs';
import { HEROES, SNIPPETS, assertPlays, baked, hipsHeight, project, run } from '../../web/test/recipes.mjs';
import { inBlender } from './blender.mjs';

for (const hero of HEROES) {
  test(`Blender plays the pack on ${hero} after a default import`, async (t) => {
    const folder = project('Blender', hero);
    writeFileSync(join(folder, 'recipe.py'), SNIPPETS.Blender[1]);
    assertPlays(t, inBlender(folder, 'play_pack.py'), await hipsHeight(hero));
  });

  test(`the add-on imports ${hero}, gives it clips and edits its slots`, async (t) => {
    const folder = project('The add-on', hero);
    run(folder, 'rigmap', 'retarget', 'moves.yaml', '--clip', 'run', '--replace-clips', '--to', 'hero.fbx', '-o', 'run.glb');
    run(folder, 'rigmap', 'grip', 'run.glb', '--grips', sample('../grips.yaml'), '--for', 'blender', '-o', 'armed.glb');
    const { places } = await baked(folder, '--for', 'blender');
    assertPlays(t, inBlender(folder, 'drive_addon.py'), 1, places);
  });
}
