// The handle, on three.js's own objects. What needs a renderer is in `scene.test.mjs`.

import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Group, Quaternion, Vector3 } from 'three';
import { Character, START } from '../player.js';
import { WEB, example, load, onDesk, rigmap, sample, writeChanged } from './desk.mjs';

rigmap(['pack', example('poses.yaml'), '-o', 'pack.glb']);
rigmap(['figure', '--face', '--height', '1.22', '--heads-tall', '3.2', '-o', 'figure.glb']);
rigmap(['figure', '-o', 'plain.glb']);
const [pack, figure, plain] = await Promise.all(['pack.glb', 'figure.glb', 'plain.glb'].map(load));

const DEGREES = 180 / Math.PI;
const near = (got, wanted, within) => assert.ok(Math.abs(got - wanted) <= within, `${got} is not ${wanted}`);
const joint = (character, name) => character.object.getObjectByName(name);
const maps = ({ object }) =>
  Object.fromEntries(
    object
      .getObjectsByProperty('isMesh', true)
      .filter(({ material }) => material.userData.face_patch)
      .map(({ material }) => [material.userData.face_patch, material.map]),
  );

/** The name of the cell that a patch shows. */
function cellOf(character, patch, all = maps(character)) {
  const cells = joint(character, 'Root').userData.face.cells[patch.endsWith('eye') ? 'eyes' : patch];
  const { x, y } = all[patch].offset;
  return Object.keys(cells).find((name) => Math.hypot(cells[name][0] - x, cells[name][1] - y) < 0.1);
}

/** Each change of a patch's cell, with its time. */
function changes(character, patch, seconds, fps) {
  const [found, all] = [[], maps(character)];
  for (let frame = 1, last = cellOf(character, patch); frame <= seconds * fps; frame++) {
    character.update(1 / fps);
    const cell = cellOf(character, patch, all);
    if (cell !== last) found.push({ time: frame / fps, cell: (last = cell) });
  }
  return found;
}

function run(character, seconds, fps = 60) {
  for (let frame = 0; frame < Math.round(seconds * fps); frame++) character.update(1 / fps);
}

/** Degrees to the left and up that a joint faces, on another. */
function facing(character, name, on = 'Chest') {
  const [own, base] = [name, on].map((it) => joint(character, it).getWorldQuaternion(new Quaternion()));
  const { x, y, z } = new Vector3(0, 0, 1).applyQuaternion(base.invert().multiply(own));
  return [Math.atan2(x, z) * DEGREES, Math.asin(y) * DEGREES];
}

/** What a promise has come to, or `open`. */
const stateOf = (promise) => Promise.race([promise, new Promise((resolve) => setTimeout(resolve, 0, 'open'))]);

test('it blinks every two to six seconds, and sometimes twice', () => {
  const blinks = changes(new Character(figure, null, { seed: 7 }), 'left_eye', 900, 30);
  const times = blinks.filter(({ cell }) => cell === 'closed').map(({ time }) => time);
  const gaps = times.map((time, i) => time - (times[i - 1] ?? 0));
  const [twice, others] = [gaps.filter((gap) => gap < 0.5), gaps.filter((gap) => gap >= 0.5)];
  assert.ok(twice.length > 0.08 * others.length && twice.length < 0.3 * others.length, `${twice.length} are double`);
  assert.ok(gaps.every((gap, i) => gap >= 0.5 || gaps[i + 1] >= 0.5 || i + 1 === gaps.length), 'never three times');
  near(Math.min(...others), 2.1, 0.14);
  near(Math.max(...others), 5.9, 0.14);
  assert.deepEqual(blinks.slice(0, 4).map(({ cell }) => cell), ['half', 'closed', 'half', 'open']);
});

test('talk changes the mouth eight times a second, and the expression comes back after it', () => {
  const character = new Character(figure, null, { seed: 3 });
  character.setExpression('surprised');
  character.update(0);
  character.setTalking(true);
  const said = changes(character, 'mouth', 60, 500);
  near(said.length / 60, 8, 0.2);
  assert.equal(said[0].time, 1 / 500, 'the first shape is not the one that the expression has');
  // A shape that came twice in a row would be held for twice as long.
  assert.ok(said.slice(1).every(({ time }, i) => time - said[i].time > 0.09 && time - said[i].time < 0.16));
  assert.deepEqual(new Set(said.map(({ cell }) => cell)), new Set(['rest', 'open', 'round', 'wide']));
  character.setTalking(false);
  character.update(0);
  assert.deepEqual([cellOf(character, 'mouth'), cellOf(character, 'brows')], ['round', 'raised']);
  assert.deepEqual(changes(character, 'mouth', 2, 60), []);
});

/** One script for any character. It gives the face's cells and some joints' rotations, six times a second. */
async function perform(model, fps, seed = 5) {
  const [character, shots, outcomes] = [new Character(model, pack, { seed }), [], []];
  const play = (...args) => character.play(...args).then((outcome) => outcomes.push(`${args[0]} ${outcome}`));
  const cues = {
    0: () => play('walk'),
    6: () => (character.setExpression('happy'), character.setTalking(true), character.lookAt(new Vector3(2, 1.5, 2))),
    18: () => play('wave', { speed: 1.3 }),
    30: () => (character.lookAt({ x: -3, y: 0.2, z: 2 }), character.setExpression('sad')),
    42: () => (character.setTalking(false), play('jump', { fade: 0.4 })),
    54: () => character.lookAt(null),
  };
  for (let shot = 0; shot < 120; shot++) {
    cues[shot]?.();
    run(character, 1 / 6, fps);
    await null;
    const cells = character.expressions.length ? ['left_eye', 'brows', 'mouth'].map((it) => cellOf(character, it)) : [];
    const turns = ['Neck', 'Head', 'RightLowerArm', 'LeftUpperLeg'].map((it) => joint(character, it).quaternion.clone());
    shots.push({ cells, turns, gaze: maps(character).left_eye?.offset.clone() });
  }
  await stateOf(new Promise(() => {}));
  character.dispose();
  return { shots, outcomes };
}

test('one seed gives the same at 30 and at 144 frames a second, and another seed does not', async () => {
  const [slow, fast, other] = [await perform(figure, 30), await perform(figure, 144), await perform(figure, 30, 6)];
  const cells = ({ shots }) => shots.map((shot) => shot.cells);
  assert.deepEqual(cells(slow), cells(fast));
  assert.notDeepEqual(cells(slow), cells(other));
  assert.ok(cells(slow).some(([eye]) => eye !== 'open'));
  for (const [i, { turns, gaze }] of slow.shots.entries()) {
    turns.forEach((turn, j) => near(turn.angleTo(fast.shots[i].turns[j]) * DEGREES, 0, 0.1));
    near(gaze.distanceTo(fast.shots[i].gaze), 0, 1e-4);
  }
});

const MESHY = join(WEB, '../../shared/corpus/meshy/csontarpad_merged.glb');
for (const file of [sample('toddler.glb'), MESHY]) {
  test(`a figure and ${file.split('/').at(-1)} can be swapped under one script`, { skip: !existsSync(file) }, async () => {
    assert.equal(rigmap(['check', file]).rig, 'meshy');
    rigmap(['convert', file, '--face', '-o', 'meshy.glb']);
    const [first, second] = [await perform(figure, 30), await perform(await load('meshy.glb'), 30)];
    assert.deepEqual(first.outcomes, ['wave ended', 'walk replaced', 'jump ended']);
    assert.deepEqual(second.outcomes, first.outcomes);
    for (const [i, { cells, turns }] of first.shots.entries()) {
      assert.deepEqual(second.shots[i].cells, cells);
      // Each aims from its own eyes. Legs are not compared, since contact bends each to its own floor.
      [12, 12, 0.1].forEach((within, j) => near(turns[j].angleTo(second.shots[i].turns[j]) * DEGREES, 0, within));
    }
  });
}

test('a character with no face ignores those calls, and still looks', async () => {
  const [bare, faced] = [await perform(plain, 30), await perform(figure, 30)];
  assert.deepEqual(bare.outcomes, faced.outcomes);
  assert.deepEqual(new Character(plain).expressions, []);
  assert.ok(bare.shots[15].turns[1].y > 0.15);
});

test("a clip's promise resolves when it ends or is replaced, and a loop goes on", async () => {
  const character = new Character(figure, pack);
  const jump = character.play('jump', { speed: 2 });
  run(character, 0.7);
  assert.equal(await stateOf(jump), 'open');
  run(character, 0.1);
  assert.equal(await stateOf(jump), 'ended');
  const walk = character.play('walk');
  run(character, 3.2);
  const [leg, again] = [joint(character, 'LeftUpperLeg').quaternion.clone(), character.play('walk', { speed: 0, fade: 0 })];
  const wave = character.play('wave', { loop: true });
  run(character, 3);
  assert.deepEqual(await Promise.all([walk, again, wave].map(stateOf)), ['open', 'open', 'open']);
  near(joint(character, 'LeftUpperLeg').quaternion.angleTo(leg), 0, 0.02);
  const backwards = character.play('stab', { speed: -1, loop: false });
  assert.deepEqual(await Promise.all([walk, again, wave].map(stateOf)), ['replaced', 'replaced', 'replaced']);
  run(character, 1.3);
  assert.equal(await stateOf(backwards), 'ended');
  await assert.rejects(character.play('swim'), /no clip "swim" in the pack/);
  const idle = character.play('idle');
  character.dispose();
  assert.equal(await stateOf(idle), 'disposed');
});

/** A figure that has eye bones and no face. */
async function withEyeBones() {
  writeChanged(onDesk('plain.glb'), 'eyes.glb', (gltf, node) => {
    const add = (name, x) => gltf.nodes.push({ name, translation: [x, 0.12, 0.12] }) - 1;
    node('Head').children = [add('LeftEye', 0.05), add('RightEye', -0.05)];
  });
  return load('eyes.glb');
}

test('the neck, the head and the eyes share a look, over any clip and wherever the character stands', async () => {
  const character = new Character(await withEyeBones(), pack);
  new Group().add(character.object).rotation.y = 1;
  character.object.position.set(3, 0, 1);
  character.object.scale.setScalar(2);
  const point = character.object.localToWorld(new Vector3(2, 1.2, 2.5));
  character.lookAt(point);
  for (const clip of ['idle', 'run', 'stab']) {
    character.play(clip, { loop: true });
    run(character, 1);
    for (let frame = 0; frame < 40; frame++) {
      character.update(1 / 30);
      const eye = joint(character, 'LeftEye');
      near(eye.getWorldDirection(new Vector3()).angleTo(point.clone().sub(eye.getWorldPosition(new Vector3()))) * DEGREES, 0, 1.5);
      const shares = [facing(character, 'Neck'), facing(character, 'Head', 'Neck'), facing(character, 'LeftEye', 'Head')];
      assert.ok(clip === 'stab' || shares.every(([left]) => left > 5), `${shares}`);
    }
  }
});

test('a look stays within human limits, never jumps, and leaves nothing behind', async () => {
  const model = await withEyeBones();
  for (const clips of [pack, null]) {
    const [character, twin] = [new Character(model, clips), new Character(model, clips)];
    if (clips) [character, twin].forEach((it) => it.play('walk'));
    let [widest, last] = [0, joint(character, 'Head').quaternion.clone()];
    for (let frame = 0; frame < 1440; frame++) {
      const angle = frame / DEGREES;
      character.lookAt({ x: Math.sin(angle), y: frame < 360 ? 1.6 : 1.6 + 3 * Math.sin((angle - 2 * Math.PI) / 3), z: Math.cos(angle) });
      [character, twin].forEach((it) => it.update(1 / 60));
      const [[left, up], eyes] = [facing(character, 'Head'), facing(character, 'LeftEye', 'Head')];
      assert.ok(Math.abs(left) < 70.1 && up < 35.1 && up > -40.1, `${left}, ${up}`);
      assert.ok(Math.abs(eyes[0]) < 30.1 && Math.abs(eyes[1]) < 20.1, `${eyes}`);
      assert.ok(frame === 0 || joint(character, 'Head').quaternion.angleTo(last) * DEGREES < 4, `frame ${frame}`);
      [widest, last] = [Math.max(widest, left), joint(character, 'Head').quaternion.clone()];
    }
    near(widest, 70, 1);
    character.lookAt(null);
    [character, twin].forEach((it) => run(it, 2));
    for (const name of ['Neck', 'Head', 'LeftEye']) assert.deepEqual(joint(character, name).quaternion.toArray(), joint(twin, name).quaternion.toArray());
  }
});

test('a head does not snap as the point passes over the chest', () => {
  for (const x of [0, 0.02, 0.5]) {
    const character = new Character(plain);
    character.lookAt({ x, y: 1.2, z: 4 });
    run(character, 2);
    for (let degrees = 0; degrees < 720; degrees++) {
      const last = joint(character, 'Head').quaternion.clone();
      joint(character, 'Hips').rotation.x = degrees / DEGREES;
      character.update(1 / 60);
      near(joint(character, 'Head').quaternion.angleTo(last) * DEGREES, 0, 3);
    }
  }
});

test("eye bones turn no further than their VRM allows", async () => {
  await withEyeBones();
  writeChanged(onDesk('eyes.glb'), 'jointed.glb', ({ skins: [skin], nodes }) => {
    skin.joints.push(nodes.length - 2, nodes.length - 1);
    delete skin.inverseBindMatrices;
  });
  rigmap(['convert', 'jointed.glb', '--author', 'Ann', '-o', 'eyes.vrm']);
  const range = { inputMaxValue: 90, outputScale: 8 };
  writeChanged(onDesk('eyes.vrm'), 'toon.vrm', ({ extensions }) => {
    extensions.VRMC_vrm.lookAt = { type: 'bone', rangeMapHorizontalOuter: range, rangeMapVerticalUp: range };
  });
  rigmap(['convert', 'toon.vrm', '-o', 'toon.glb']);
  const character = new Character(await load('toon.glb'));
  character.lookAt({ x: 5, y: 1.6, z: -1.2 });
  run(character, 2);
  near(facing(character, 'LeftEye', 'Head')[0], 8, 0.3);
});

test("a gesture plays over a gait that the game asks for on every frame, or that it cues, and a jump is meant once", async () => {
  for (const drive of [(it) => it.play('walk'), (it) => it.player.follow({ ...START, clip: 'walk', action: 'gait' })]) {
    const character = new Character(figure, pack);
    drive(character);
    const wave = character.play('wave');
    for (let frame = 0; frame < 70; frame++) (drive(character), character.update(1 / 30));
    assert.equal(await stateOf(wave), 'ended');
  }
  const character = new Character(figure, pack);
  const endless = [character.play('idle'), character.play('wave', { loop: true }), character.play('idle')];
  assert.deepEqual(await Promise.all(endless.map(stateOf)), ['open', 'replaced', 'open']);
  rigmap(['pack', sample('moves.fbx'), '-o', 'moves.glb']);
  const [moves, outcomes] = [await load('moves.glb'), []];
  for (const name of ['Idle', 'Run', 'Jump', 'Wave']) {
    const other = new Character(figure, moves);
    const done = other.play(name);
    run(other, 5, 30);
    outcomes.push(await stateOf(done));
  }
  assert.deepEqual(outcomes, ['open', 'open', 'ended', 'ended']);
});

test('both eye patches slide the way of a look', () => {
  const character = new Character(figure, pack, { seed: 1 });
  character.lookAt({ x: 3, y: 3, z: 3 });
  run(character, 1);
  const { left_eye: left, right_eye: right } = maps(character);
  // The right eye's U is mirrored, and a picture moves against its offset.
  assert.ok(left.offset.x < -0.005 && right.offset.x === -left.offset.x && left.offset.y > 0.005);
});

test("morph targets under ARKit's names show the same expressions, blinks and talk", async () => {
  const names = ['eyeBlinkLeft', 'eyeBlinkRight', 'jawOpen', 'mouthSmile_L', 'mouthFunnel', 'Belly'];
  writeChanged(onDesk('plain.glb'), 'arkit.glb', ({ meshes: [mesh], nodes }) => {
    nodes.find((node) => 'mesh' in node).name = 'Body.001 a';
    mesh.extras = { targetNames: names };
    for (const it of mesh.primitives) it.targets = names.map(() => ({ POSITION: it.attributes.POSITION }));
  });
  rigmap(['convert', 'arkit.glb', '--face', '-o', 'morphs.glb']);
  const model = await load('morphs.glb');
  const [character, patched] = [model, figure].map((it) => new Character(it, pack, { seed: 2 }));
  const meshes = character.object.getObjectsByProperty('isMesh', true);
  const weight = (name) => meshes.at(-1).morphTargetInfluences[names.indexOf(name)];
  assert.deepEqual(maps(character), {});
  const seen = new Set();
  for (const it of [character, patched]) it.setTalking(true);
  for (let frame = 0; frame < 600; frame++) {
    [character, patched].forEach((it) => it.update(1 / 60));
    assert.equal(weight('eyeBlinkRight') > 0.8, cellOf(patched, 'left_eye') === 'closed');
    seen.add(weight('jawOpen').toFixed(2)).add(weight('eyeBlinkLeft'));
  }
  assert.ok(['0.00', '0.55', '0.30', '0.15', 1].every((it) => seen.has(it)));
  // Each of these targets moves every vertex, so a smile of 0.9 has done 45% of what the two lids do.
  character.setExpression('happy');
  const lids = Array.from({ length: 600 }, () => (character.update(1 / 60), weight('eyeBlinkLeft')));
  near(Math.max(...lids), 0.55, 1e-6);
  near(weight('mouthSmile_L'), 0.9, 1e-6);
  assert.equal(weight('Belly'), 0);
  assert.ok(model.scene.getObjectsByProperty('isMesh', true).every((it) => !it.morphTargetInfluences.some(Boolean)));
});

test("a user's own expression is data in the file, and a character that lacks it stays neutral", async () => {
  writeFileSync(onDesk('cast.yaml'), 'figures: {a: {height: 1, heads_tall: 3, face: {expressions: {Asleep: {eyes: closed}}}}}');
  rigmap(['figure', 'cast.yaml', '-o', 'own.glb']);
  const [own, usual] = [new Character(await load('own.glb')), new Character(figure)];
  for (const it of [own, usual]) (it.setExpression('asleep'), it.update(0));
  assert.deepEqual([cellOf(own, 'right_eye'), cellOf(usual, 'right_eye')], ['closed', 'open']);
  assert.deepEqual(changes(own, 'left_eye', 15, 30), []);
});

test("a pack's clips hold, hide and level props as baked clips do", async () => {
  const grips = example('grips.yaml');
  rigmap(['grip', 'figure.glb', '--grips', grips, '-o', 'armed.glb']);
  rigmap(['grip', sample('scout.fbx'), '--grips', grips, '--names', 'mixamo', '-o', 'scout.glb']);
  rigmap(['pack', example('poses.yaml'), '--names', 'mixamo', '-o', 'mixamo.glb']);
  const bodies = [['armed.glb', 'figure.glb', pack, 'RightHand_curl1'], ['scout.glb', sample('scout.fbx'), await load('mixamo.glb'), 'mixamorigRightHandIndex1']];
  for (const [armed, source, clips, finger] of bodies) {
    rigmap(['retarget', example('poses.yaml'), '--to', source, '--mode', 'pack', '-o', 'moving.glb']);
    rigmap(['grip', 'moving.glb', '--grips', grips, '-o', 'baked.glb']);
    const [model, { animations }] = [await load(armed), await load('baked.glb')];
    for (const [name, time] of [['walk', 0.3], ['block', 0.5], ['wave', 1], ['stab', 0.6]]) {
      const character = new Character(model, clips);
      character.play(name);
      character.update(time);
      for (const track of animations.find((clip) => clip.name === name).tracks.filter((it) => /_mount\./.test(it.name))) {
        const [node, property] = track.name.split('.');
        const [got, baked] = [joint(character, node)[property], track.createInterpolant().evaluate(time)];
        near(got.isQuaternion ? got.angleTo(new Quaternion(...baked).normalize()) : got.distanceTo(new Vector3(...baked)), 0, 0.02);
      }
      near(new Vector3(0, 1, 0).transformDirection((joint(character, 'mug_socket').updateWorldMatrix(true), joint(character, 'mug_socket').matrixWorld)).y, 1, 1e-6);
      assert.equal(joint(character, 'sword_mount').scale.x, name === 'wave' ? 0 : 1);
      assert.equal(joint(character, finger).quaternion.angleTo(new Quaternion()) > 0.5, name !== 'wave');
    }
  }
});

test('a prop that a layer puts away comes back when the layer ends', async () => {
  rigmap(['grip', 'figure.glb', '--grips', example('grips.yaml'), '-o', 'armed.glb']);
  const character = new Character(await load('armed.glb'), pack);
  character.play('walk');
  character.play('wave');
  const sizes = [1, 1.2, 0.1, 0.2].map((seconds) => (character.update(seconds), joint(character, 'sword_mount').scale.x));
  assert.deepEqual(sizes.map((size) => Math.round(size * 10)), [0, 0, 5, 10]);
});
