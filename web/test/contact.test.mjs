// Plays a pack on a round figure with a big head, and measures its skinned vertices.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { AnimationMixer, LoopOnce, MathUtils, Triangle, Vector3 } from 'three';
import { load, onDesk, rigmap, sample } from './desk.mjs';

const TRUNK = /^(Hips|Spine|Chest|Neck|Head|(Left|Right)(Shoulder|UpperLeg))$/;
const FOREARMS = /(LowerArm|Hand)$/;

writeFileSync(
  onDesk('cast.yaml'),
  'version: 1\nfigures:\n  round: {height: 1, heads_tall: 2.4, tummy: 1, girth: 1.5, shoulders: 0.85}\n',
);
writeFileSync(onDesk('package.json'), '{"type": "module"}');
const clips = [sample('../tumbles.yaml'), sample('moves.fbx')];
rigmap(['figure', 'cast.yaml', '-o', '.']);
rigmap(['pack', ...clips, '-o', 'pack.glb']);
rigmap(['player', '-o', 'lib']);
const { Player, START, moveSet, nextCue } = await import(pathToFileURL(onDesk('lib/player.js')));

const pack = await load('pack.glb');

function show(player, clip, time) {
  player.play(clip, { time, fade: 0, loop: false, inPlace: false });
  player.update(0);
}

function moments(clip, count) {
  const { duration } = pack.animations.find(({ name }) => name === clip);
  return Array.from({ length: count + 1 }, (_, i) => Math.round((30 * duration * i) / count) / 30);
}

/** Every vertex as it is posed now, with the joint that moves it most, and the triangles of the trunk. */
function skinned(scene) {
  scene.updateMatrixWorld(true);
  const [vertices, trunk] = [[], []];
  scene.traverse((mesh) => {
    if (!mesh.isSkinnedMesh) return;
    const { skinIndex, position } = mesh.geometry.attributes;
    const own = Array.from({ length: position.count }, (_, i) => ({
      at: mesh.getVertexPosition(i, new Vector3()),
      joint: mesh.skeleton.bones[skinIndex.getX(i)].name,
    }));
    for (let i = 0, { array } = mesh.geometry.index; i < array.length; i += 3) {
      const corners = [0, 1, 2].map((corner) => own[array[i + corner]]);
      if (corners.every(({ joint }) => TRUNK.test(joint))) trunk.push(new Triangle(...corners.map(({ at }) => at)));
    }
    vertices.push(...own);
  });
  return { vertices, trunk };
}

/** By the winding number, and by more than 1 cm. */
function isBuried(point, triangles) {
  let angle = 0;
  for (const triangle of triangles) {
    const [a, b, c] = [triangle.a, triangle.b, triangle.c].map((corner) => corner.clone().sub(point).normalize());
    angle += 2 * Math.atan2(a.dot(b.clone().cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
  }
  const isDeep = (triangle) => !(triangle.closestPointToPoint(point, new Vector3()).distanceTo(point) < 0.01);
  return Math.abs(angle) > 2 * Math.PI && triangles.every(isDeep);
}

const lowest = (scene) => skinned(scene).vertices.reduce((low, { at }) => Math.min(low, at.y), Infinity);

for (const clip of ['stand', 'akimbo', 'Walk']) {
  test(`the player at least halves what is buried of the arms in ${clip}`, async (t) => {
    const { scene } = await load('round.glb');
    const player = new Player(scene, pack);
    const [before, after] = [false, true].map((contact) => {
      player.contact = contact;
      const shares = moments(clip, 4).map((time) => {
        show(player, clip, time);
        const { vertices, trunk } = skinned(scene);
        const arms = vertices.filter(({ joint }, i) => FOREARMS.test(joint) && i % 7 === 0);
        return arms.filter(({ at }) => isBuried(at, trunk)).length / arms.length;
      });
      return (100 * shares.reduce((sum, share) => sum + share)) / shares.length;
    });
    t.diagnostic(`${before.toFixed(1)}% before, ${after.toFixed(1)}% after`);
    assert.ok(before > 2 && after < before / 2, `${before}% before, ${after}% after`);
  });
}

for (const clip of ['backflip', 'roll', 'handstand', 'Walk']) {
  test(`the player at least halves how far the body sinks in ${clip}`, async (t) => {
    const { scene } = await load('round.glb');
    const player = new Player(scene, pack);
    const [before, after] = [false, true].map((contact) => {
      player.contact = contact;
      return -100 * Math.min(0, ...moments(clip, 18).map((time) => (show(player, clip, time), lowest(scene))));
    });
    t.diagnostic(`${before.toFixed(1)} cm before, ${after.toFixed(1)} cm after`);
    assert.ok(before > 2 && after < before / 2, `${before} cm before, ${after} cm after`);
  });
}

test('long toes bend a knee in a walk, and do not lift the body', async () => {
  const { scene } = await load('round.glb');
  const [player, hips] = [new Player(scene, pack), scene.getObjectByName('Hips').position];
  for (const time of moments('Walk', 30)) {
    const [before, after] = [false, true].map((contact) => {
      player.contact = contact;
      show(player, 'Walk', time);
      return hips.y;
    });
    assert.ok(after - before < 0.005, `${after - before} m at ${time} s`);
  }
});

test('a body is brought down to the floor in a slide, and not in a jump', async () => {
  const { scene } = await load('round.glb');
  const player = new Player(scene, pack);
  show(player, 'Slide', 0.65);
  assert.ok(Math.abs(lowest(scene)) < 0.025);
  show(player, 'Jump', 0.85);
  assert.ok(lowest(scene) > 0.1);
});

test('a cued flip keeps its head above the ground, and is not lifted where the game has lifted it', async () => {
  const { scene } = await load('round.glb');
  const player = new Player(scene, pack);
  const moves = moveSet(player.clips, { jumps: ['backflip'] });
  const deepest = (altitude) => {
    let [cue, low] = [START, Infinity];
    for (let frame = 0; frame < 20; frame++) {
      cue = nextCue(moves, cue, { speed: 0, airborne: true, launches: 1, airTime: 0.66 }, 0.033);
      player.altitude = altitude;
      player.follow(cue, 0);
      player.update(0.033);
      low = Math.min(low, lowest(scene));
    }
    return low;
  };
  const high = deepest(2);
  assert.ok(high < -0.25, `${high} m`);
  for (const altitude of [0, 0.15]) assert.ok(Math.abs(deepest(altitude) + altitude) < 0.03, `${deepest(altitude)} m`);
});

test('the player shows what `--mode pack` bakes, with offsets, bent legs and other names', async () => {
  rigmap(['auto', sample('toddler.glb'), '-o', '.']);
  const avatar = onDesk('toddler.avatar.yaml');
  const more = 'offsets:\n  RightUpperArm: [10, 5, -20]\n  Head: [-10, 0, 0]\nlegs: bent\n';
  writeFileSync(avatar, readFileSync(avatar, 'utf8').replace(/^(offsets|legs):.*\n/gm, '') + more);
  rigmap(['pack', ...clips, '--names', 'unreal', '-o', 'renamed.glb']);
  for (const [body, moves, names, options] of [
    ['round.glb', pack, [], {}],
    [avatar, await load('renamed.glb'), ['--names', 'unreal'], { hips: 'pelvis', spine: 'spine_01' }],
  ]) {
    rigmap(['retarget', ...clips, '--to', body, '--mode', 'pack', '--replace-clips', ...names, '-o', 'baked.glb']);
    const [live, baked] = [await load('baked.glb'), await load('baked.glb')];
    const [player, mixer] = [new Player(live.scene, moves, options), new AnimationMixer(baked.scene)];
    for (const clip of baked.animations) {
      mixer.stopAllAction();
      const action = Object.assign(mixer.clipAction(clip), { loop: LoopOnce, clampWhenFinished: true });
      const keys = clip.tracks.reduce((most, { times }) => (times.length > most.length ? times : most), []);
      for (const time of keys.filter((_, i) => i % 5 === 0)) {
        action.reset().play();
        mixer.setTime(time);
        show(player, clip.name, time);
        live.scene.traverse((joint) => {
          const twin = baked.scene.getObjectByName(joint.name);
          const degrees = MathUtils.radToDeg(joint.quaternion.clone().normalize().angleTo(twin.quaternion.normalize()));
          const metres = joint.position.distanceTo(twin.position);
          assert.ok(degrees < 0.5 && metres < 0.002, `${joint.name} in ${clip.name} at ${time}: ${degrees}°, ${metres} m`);
        });
      }
    }
  }
});

test('a character with no capsules plays as the pack is, and contact leaves nothing behind', async () => {
  const [{ scene: old }, { scene }] = [await load('round.glb'), await load('round.glb')];
  delete old.getObjectByName('Root').userData.collider;
  const players = [new Player(old, pack), new Player(scene, pack)];
  show(players[1], 'roll', 0.7);
  players[1].contact = false;
  players.forEach((player) => show(player, 'roll', 0.7));
  assert.ok(lowest(old) < -0.1);
  assert.equal(lowest(old), lowest(scene));
});
