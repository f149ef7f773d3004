// The FBX files of docs/engines.md, read back by Blender and by Autodesk's SDK. `cargo test` reads FBX with ufbx.

import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { WEB, load } from '../../web/test/desk.mjs';
import { HEROES, TIMES, assertPlays, baked, placesIn, project, run, verticesIn } from '../../web/test/recipes.mjs';
import { inBlender } from './blender.mjs';
import { writeMorphingHero } from '../../web/test/morphing.mjs';

const FBX2GLTF = join(WEB, 'node_modules/fbx2gltf/bin/Linux/FBX2glTF');
// The package does not mark it as a program.
chmodSync(FBX2GLTF, 0o755);
const UNREAL = { Hips: 'pelvis' };
for (const [part, name] of Object.entries({
  UpperArm: 'upperarm', LowerArm: 'lowerarm', Hand: 'hand', UpperLeg: 'thigh', LowerLeg: 'calf', Foot: 'foot',
})) {
  Object.assign(UNREAL, { [`Left${part}`]: `${name}_l`, [`Right${part}`]: `${name}_r` });
}

/** The file as the SDK plays it, sampled 60 times a second. */
async function throughSdk(folder, file, names) {
  const printed = run(folder, FBX2GLTF, '--binary', '--anim-framerate', 'bake60', '-i', file, '-o', 'sdk.glb');
  assert.doesNotMatch(printed, /warning|error/i);
  const gltf = await load(join(folder, 'sdk.glb'));
  const each = (measure) => Object.fromEntries(gltf.animations.filter((it) => TIMES[it.name]).map((it) => [it.name, measure(it)]));
  const clips = each((clip) => placesIn(gltf.scene, clip, TIMES[clip.name], names));
  return { json: gltf.parser.json, clips, vertices: each((clip) => verticesIn(gltf.scene, clip, TIMES[clip.name].at(-1))) };
}

/** Readers join and split vertices as they like, so each of a sample is compared with its nearest. */
function assertSameSurface(t, found, expected) {
  let furthest = 0;
  for (const [clip, wanted] of Object.entries(expected)) {
    for (const [x, y, z] of wanted.filter((_, index) => index % 23 === 0)) {
      const squares = found[clip].map((at) => (at[0] - x) ** 2 + (at[1] - y) ** 2 + (at[2] - z) ** 2);
      furthest = Math.max(furthest, 1000 * Math.sqrt(Math.min(...squares)));
    }
  }
  t.diagnostic(`vertices within ${furthest.toFixed(2)} mm`);
  assert.ok(furthest < 1, `a vertex is ${furthest} mm off`);
}

for (const hero of HEROES) {
  test(`Blender and the SDK play ${hero} as its GLB plays`, async (t) => {
    const folder = project('Unity and Unreal', hero);
    const { places, vertices, json } = await baked(folder);
    run(folder, 'rigmap', 'retarget', 'moves.yaml', '--to', 'hero.fbx', '--for', 'unity', '-o', 'baked.fbx');
    const inSdk = [await throughSdk(folder, 'baked.fbx'), await throughSdk(folder, 'unreal/hero.fbx', UNREAL)];
    const files = [['new', 'baked.fbx'], ['legacy', 'baked.fbx'], ['new', 'unreal/hero.fbx']];
    const blender = files.map((args) => inBlender(folder, 'play_fbx.py', ...args));
    for (const played of [...inSdk, ...blender]) {
      assertPlays(t, played.clips, 1, places);
      assertSameSurface(t, played.vertices, vertices);
    }
    assert.ok(blender[0].scale.every((factor) => Math.abs(factor - 1) < 1e-5));
    assert.equal(blender[0].images.filter(([width]) => width > 0).length, json.images?.length ?? 0);
    assert.equal((await throughSdk(folder, 'unity/hero.fbx')).json.materials.length, json.materials.length);
    assert.equal(inSdk[0].json.images?.length, json.images?.length);
  });
}

test('a pack and morph targets arrive in both', async (t) => {
  const folder = project('Unity and Unreal', 'scout.fbx', 'pack');
  // The slide's keys lie between FBX2glTF's samples.
  run(folder, 'rigmap', 'pack', 'moves.yaml', '--fps', '60', '-o', 'moves.glb');
  run(folder, 'rigmap', 'pack', 'moves.yaml', '--fps', '60', '-o', 'moves.fbx');
  const pack = await load(join(folder, 'moves.glb'));
  const expected = Object.fromEntries(pack.animations.map((clip) => [clip.name, placesIn(pack.scene, clip, TIMES[clip.name])]));
  assertPlays(t, (await throughSdk(folder, 'moves.fbx')).clips, 1, expected);
  assertPlays(t, inBlender(folder, 'play_fbx.py', 'new', 'unity/moves.fbx').clips, 1);
  run(folder, 'rigmap', 'convert', writeMorphingHero(folder), '-o', 'morphing.fbx');
  assert.deepEqual(inBlender(folder, 'play_fbx.py', 'new', 'morphing.fbx').morphs, ['frown', 'smile']);
  const { meshes, animations } = (await throughSdk(folder, 'morphing.fbx')).json;
  assert.ok(meshes.some((mesh) => mesh.primitives[0].targets?.length === 2));
  assert.ok(animations[0].name === 'Smile' && animations[0].channels.some(({ target }) => target.path === 'weights'));
});
