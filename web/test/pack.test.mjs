// Plays one pack on every sample character with nothing but three.js, as docs/engines.md says to.

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { AnimationMixer, MathUtils, Vector3 } from 'three';
import { load, rigmap, sample } from './desk.mjs';
import { LIMBS } from './recipes.mjs';

/** Runs a command that writes glTF, and loads that. */
function written(name, ...args) {
  rigmap([...args, '-o', `${name}.glb`]);
  return load(`${name}.glb`);
}

function fitted(clip, character) {
  const height = character.getObjectByName('Root').userData.hips_height;
  const copy = clip.clone();
  copy.tracks = copy.tracks.filter((track) => character.getObjectByName(track.name.split('.')[0]));
  for (const track of copy.tracks.filter((track) => track.name.endsWith('.position'))) {
    track.values = track.values.map((value) => value * height);
  }
  return copy;
}

/** Thirty times a second: where each limb points, and where the hips are in hips heights. */
function play(character, clip) {
  const height = character.getObjectByName('Root').userData.hips_height;
  const at = (name) => character.getObjectByName(name).getWorldPosition(new Vector3());
  const mixer = new AnimationMixer(character);
  mixer.clipAction(clip).play();
  const frames = [];
  for (let time = 0; time < clip.duration - 1e-3; time += 1 / 30) {
    mixer.setTime(time);
    frames.push({ hips: at('Hips').divideScalar(height), limbs: LIMBS.map(([start, end]) => at(end).sub(at(start))) });
  }
  mixer.stopAllAction();
  return frames;
}

const samples = readdirSync(sample('')).filter((file) => /(?<!\.rig)\.(glb|fbx)$/.test(file));
const characters = await Promise.all(samples.map((file) => written(file, 'convert', sample(file))));
const pack = await written('pack', 'pack', ...samples.map(sample));
const originals = characters.flatMap(({ scene, animations }) => animations.map((clip) => play(scene, clip)));
const hasMesh = characters.flatMap(({ parser, animations }) => animations.map(() => 'meshes' in parser.json));

test('the pack has every clip of every sample', () => {
  assert.ok(samples.length >= 4 && originals.length >= 9);
  assert.equal(pack.animations.length, originals.length);
});

for (const [index, { scene }] of characters.entries()) {
  test(`the pack plays on ${samples[index]} as each clip plays on its own rig`, (t) => {
    let widest = 0;
    for (const [number, clip] of pack.animations.entries()) {
      const frames = play(scene, fitted(clip, scene));
      assert.equal(frames.length, originals[number].length);
      // A clip from a rig with no mesh is lowered by the thickness of its soles.
      const lowered = hasMesh[number] ? 0 : originals[number][0].hips.y - frames[0].hips.y;
      assert.ok(Math.abs(lowered) < 0.03, `${clip.name} is lowered by ${lowered}`);
      for (const [frame, { hips, limbs }] of frames.entries()) {
        const original = originals[number][frame];
        const miss = hips.clone().sub(original.hips).add(new Vector3(0, lowered, 0));
        assert.ok(miss.length() < 0.002, `the hips in ${clip.name}, frame ${frame}`);
        widest = Math.max(widest, ...limbs.map((limb, i) => MathUtils.radToDeg(limb.angleTo(original.limbs[i]))));
      }
    }
    t.diagnostic(`limbs within ${widest.toFixed(2)}°`);
    assert.ok(widest < 1, `a limb is ${widest.toFixed(2)}° off`);
  });
}
