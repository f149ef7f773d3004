// Running the snippets of docs/engines.md on the samples, and comparing what an engine played with the source clips.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { AnimationMixer, LoopOnce, MathUtils, Vector3 } from 'three';
import { RIGMAP, WEB, load, onDesk, rigmap, sample } from './desk.mjs';

export const HEROES = ['scout.fbx', 'toddler.glb', 'knight.glb'];
export const LIMBS = ['Left', 'Right'].flatMap((side) =>
  ['UpperArm LowerArm', 'LowerArm Hand', 'UpperLeg LowerLeg', 'LowerLeg Foot'].map((ends) =>
    ends.split(' ').map((part) => side + part),
  ),
);
export const JOINTS = [...new Set(['Hips', ...LIMBS.flat()])];

/** The code blocks of the page, by the heading that they stand under. */
export const SNIPPETS = {};
let heading;
const page = readFileSync(join(WEB, '../docs/engines.md'), 'utf8');
for (const [, title, code] of page.matchAll(/^#+ (.+)$|^```\w+\n([^]*?)^```$/gm)) {
  if (title) heading = title;
  else (SNIPPETS[heading] ??= []).push(code);
}

/** Runs a program in a folder, asserts that it succeeds, and gives all that it printed. */
export function run(folder, program, ...args) {
  const env = { ...process.env, PATH: dirname(RIGMAP) + delimiter + process.env.PATH, NO_COLOR: '1' };
  const done = spawnSync(program, args, { cwd: folder, encoding: 'utf8', env, timeout: 120_000, maxBuffer: 1 << 26 });
  assert.equal(done.status, 0, `${program}: ${done.error ?? (done.stdout + done.stderr).slice(-1500)}`);
  return done.stdout + done.stderr;
}

/** Where the joints of a loaded glTF are at these times of a clip. `names` gives other names for them. */
export function placesIn(scene, clip, times, names = {}) {
  const mixer = new AnimationMixer(scene);
  const action = mixer.clipAction(clip).setLoop(LoopOnce).play();
  const at = (joint) => scene.getObjectByName(names[joint] ?? joint).getWorldPosition(new Vector3()).toArray();
  const frames = times.map((time) => {
    action.reset();
    mixer.setTime(time);
    return Object.fromEntries(JOINTS.map((joint) => [joint, at(joint)]));
  });
  mixer.stopAllAction();
  return frames;
}

/** Where the vertices of a loaded glTF are at a time of a clip. */
export function verticesIn(scene, clip, time) {
  const [mixer, all] = [new AnimationMixer(scene), []];
  mixer.clipAction(clip).play();
  mixer.setTime(time);
  scene.updateMatrixWorld(true);
  scene.traverse((mesh) => {
    for (let index = 0; mesh.isMesh && index < mesh.geometry.attributes.position.count; index++) {
      all.push(mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())).toArray());
    }
  });
  mixer.stopAllAction();
  return all;
}

rigmap(['pack', sample('../moves.yaml'), '--tolerance', '0', '-o', 'exact.glb']);
const exact = await load('exact.glb');
/** For each clip, times on its keys and between them. */
export const TIMES = Object.fromEntries(
  exact.animations.map(({ name, duration }) => [name, Array.from({ length: 23 }, (_, i) => (duration * i) / 23)]),
);
/** The sample clips with all their keys, on hips 1 m high. */
export const SOURCE = Object.fromEntries(
  exact.animations.map((clip) => [clip.name, placesIn(exact.scene, clip, TIMES[clip.name])]),
);

/** A new folder with the sample as `hero.fbx`, the manifest and `job.json`, in which the section's commands have run. */
export function project(section, hero, purpose = '') {
  const folder = onDesk(`${section}-${hero}-${purpose}`.replace(/\W/g, '_'));
  mkdirSync(folder);
  cpSync(sample(''), join(folder, 'characters'), { recursive: true });
  cpSync(sample('../moves.yaml'), join(folder, 'moves.yaml'));
  cpSync(sample(hero), join(folder, 'hero.fbx'));
  writeFileSync(join(folder, 'job.json'), JSON.stringify({ clips: TIMES, joints: JOINTS }));
  run(folder, 'sh', '-ec', SNIPPETS[section][0]);
  return folder;
}

/** The manifest's clips retargeted to the folder's hero, as three.js plays them. The vertices are at the last time. */
export async function baked(folder, ...flags) {
  run(folder, 'rigmap', 'retarget', 'moves.yaml', '--to', 'hero.fbx', '--replace-clips', ...flags, '-o', 'baked.glb');
  const { scene, animations, parser } = await load(join(folder, 'baked.glb'));
  const each = (measure) => Object.fromEntries(animations.map((clip) => [clip.name, measure(clip, TIMES[clip.name])]));
  const vertices = each((clip, times) => verticesIn(scene, clip, times.at(-1)));
  return { places: each((clip, times) => placesIn(scene, clip, times)), vertices, json: parser.json };
}

export const playedIn = (folder) => JSON.parse(readFileSync(join(folder, 'played.json'), 'utf8'));

export async function hipsHeight(hero) {
  rigmap(['convert', sample(hero), '--skip', '*', '-o', 'measured.glb']);
  return (await load('measured.glb')).scene.getObjectByName('Root').userData.hips_height;
}

/** `played` and `expected` have, for each clip and each of its times, each joint's place in metres with +Y up. */
export function assertPlays(t, played, hipsScale, expected = SOURCE) {
  let [widest, furthest] = [0, 0];
  assert.ok(Object.keys(expected).length > 0);
  for (const [clip, frames] of Object.entries(expected)) {
    assert.equal(played[clip]?.length, frames.length, `the frames of ${clip}`);
    for (const [index, wanted] of frames.entries()) {
      const found = played[clip][index];
      const limb = (places, [start, end]) => new Vector3(...places[end]).sub(new Vector3(...places[start]));
      const degrees = Math.max(...LIMBS.map((it) => MathUtils.radToDeg(limb(found, it).angleTo(limb(wanted, it)))));
      const metres = new Vector3(...wanted.Hips).multiplyScalar(hipsScale).distanceTo(new Vector3(...found.Hips));
      assert.ok(degrees < 1, `a limb is ${degrees.toFixed(2)}° off in ${clip}, at ${index}`);
      assert.ok(metres < 0.003, `the hips are ${(1000 * metres).toFixed(1)} mm off in ${clip}, at ${index}`);
      [widest, furthest] = [Math.max(widest, degrees), Math.max(furthest, metres)];
    }
  }
  t.diagnostic(`limbs within ${widest.toFixed(2)}°, hips within ${(1000 * furthest).toFixed(1)} mm`);
}
