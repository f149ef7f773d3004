import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Vector3 } from 'three';
import { Player, START, moveSet, nextCue } from '../player.js';
import { momentOf } from '../page/course.js';
import { load, rigmap, sample } from './desk.mjs';

rigmap(['pack', sample('moves.fbx'), '-o', 'pack.glb']);
rigmap(['convert', sample('toddler.glb'), '-o', 'toddler.glb']);
rigmap(['convert', sample('scout.fbx'), '-o', 'scout.glb']);

const pack = await load('pack.glb');

async function cast(name = 'toddler.glb', clips = pack) {
  const { scene } = await load(name);
  const joint = (slot) => scene.getObjectByName(slot);
  // These tests are about clips and time. Contact has its own.
  return { player: new Player(scene, clips, { contact: false }), joint, at: (slot) => joint(slot).getWorldPosition(new Vector3()) };
}

/** The joint's rotation in a clip that plays alone. */
async function turnIn(clip, time, slot) {
  const { player, joint } = await cast();
  player.play(clip);
  player.update(time);
  return joint(slot).quaternion;
}

const near = (got, wanted, within) => assert.ok(Math.abs(got - wanted) <= within, `${got} is not ${wanted}`);

test('the hips are scaled to each character, whose feet stand on the floor', async () => {
  const track = pack.animations.find(({ name }) => name === 'Jump').tracks.find(({ name }) => name === 'Hips.position');
  for (const name of ['toddler.glb', 'scout.glb']) {
    const { player, at } = await cast(name);
    const [hips, toes] = [at('Hips').y, at('LeftToes').y];
    player.play('Idle');
    player.update(0.3);
    near(at('LeftToes').y, toes, 0.003 * hips);
    player.play('Jump', { fade: 0 });
    player.update(0.85);
    near(at('Hips').y / hips, track.createInterpolant().evaluate(0.85)[1], 1e-6);
  }
});

test('a walk stays in place unless it is asked to travel', async () => {
  const { player, at } = await cast('scout.glb');
  player.play('Walk');
  player.update(0.9);
  near(at('Hips').z, 0, 0.02);
  player.play('Walk', { inPlace: false, fade: 0 });
  player.update(0.9);
  near(at('Hips').z, 0.9 * 1.3, 0.04);
});

test('a crossfade is halfway at half its time, and one that is interrupted does not pop', async () => {
  const { player, joint } = await cast();
  const arm = joint('RightUpperArm').quaternion;
  player.play('Idle');
  player.play('Wave', { time: 0.8, fade: 0.4 });
  player.update(0.2);
  const [from, to] = [await turnIn('Idle', 0.2, 'RightUpperArm'), await turnIn('Wave', 1, 'RightUpperArm')];
  assert.ok(from.angleTo(to) > 1);
  near(arm.angleTo(from.clone().slerp(to, 0.5)), 0, 1e-3);
  const before = arm.clone();
  player.play('Run');
  player.update(0.001);
  near(arm.angleTo(before), 0, 0.02);
});

test('a layer takes the upper body alone, and gives it back at its end', async () => {
  const { player, joint } = await cast();
  const shows = async (clip, time, slot) =>
    near(joint(slot).quaternion.angleTo(await turnIn(clip, time, slot)), 0, 1e-3);
  player.play('Run');
  player.layer('Wave', { loop: false });
  player.update(1);
  await shows('Wave', 1, 'RightUpperArm');
  await shows('Run', 1, 'LeftUpperLeg');
  player.update(1.1);
  player.update(0.3);
  await shows('Run', 2.4, 'RightUpperArm');
});

test('each footstep and event is reported once, at any frame rate', async () => {
  const marked = await load('pack.glb');
  marked.parser.json.animations.find(({ name }) => name === 'Wave').extras.events = [
    { name: 'hello', time: 0 },
    { name: 'bye', time: 2 },
  ];
  for (const fps of [7, 60, 500]) {
    const { player } = await cast('toddler.glb', marked);
    player.play('Walk', { time: 0.2 });
    player.layer('Wave', { loop: false });
    const names = Array.from({ length: 3 * fps }, () => player.update(1 / fps))
      .flat()
      .map(({ name }) => name);
    assert.deepEqual(
      names.filter((name) => name === 'left' || name === 'right'),
      Array(3).fill(['right', 'left']).flat(),
    );
    assert.deepEqual(
      names.filter((name) => name !== 'left' && name !== 'right'),
      ['hello', 'bye'],
    );
  }
});

test('following cues, a planted foot keeps pace with the ground at any speed, on long legs and short', async () => {
  for (const [name, speed] of [
    ['scout.glb', 0.9],
    ['scout.glb', 2.5],
    ['scout.glb', 5],
    ['toddler.glb', 0.6],
    ['toddler.glb', 1.4],
  ]) {
    const { player, at } = await cast(name);
    const moves = moveSet(player.clips);
    const paces = [];
    for (let [cue, frame] = [START, 0]; frame < 240; frame++) {
      const before = at('LeftToes');
      cue = nextCue(moves, cue, { speed }, 1 / 120);
      player.follow(cue);
      player.update(1 / 120);
      // The ball of the samples' left foot is planted for this part of a stride; the ankle starts to lift in it.
      const [from, to] = cue.clip === 'Walk' ? [0.15, 0.33] : [0.05, 0.11];
      if (cue.time > from && cue.time < to) paces.push((before.z - at('LeftToes').z) * 120);
    }
    near(paces.reduce((sum, pace) => sum + pace) / paces.length, speed, 0.03 * speed);
  }
});

test('a clip has one speed on a character, whatever else is in its pack', async () => {
  rigmap(['pack', sample('moves.fbx'), sample('toddler.glb'), '-o', 'mixed.glb']);
  const speedOf = async (name, clip) =>
    (await cast(name, await load('mixed.glb'))).player.clips.find(({ name }) => name === clip).speed;
  near(await speedOf('scout.glb', 'Walk'), 1.3, 0.013);
  near(await speedOf('toddler.glb', 'walking_man'), 0.5, 0.005);
});

test('the example manifest gives a whole set of moves, though its jump has no rise', async () => {
  rigmap(['pack', sample('../moves.yaml'), '-o', 'game.glb']);
  const { idle, jumps, slides } = moveSet((await cast('scout.glb', await load('game.glb'))).player.clips);
  assert.deepEqual(
    [idle, ...jumps, ...slides].map(({ name }) => name),
    ['idle', 'jump', 'slide'],
  );
});

test('a pack with its travel on the root travels too', async () => {
  rigmap(['pack', sample('moves.fbx'), '--root-motion', '-o', 'rooted.glb']);
  const { player, at } = await cast('scout.glb', await load('rooted.glb'));
  for (const inPlace of [false, true]) {
    player.play('Walk', { inPlace, fade: 0 });
    player.update(0.9);
    near(at('Hips').z, inPlace ? 0 : 0.9 * 1.3, 0.04);
  }
});

test('a cued jump leaves the rise to the game', async () => {
  const { player, at } = await cast();
  const state = { speed: 0, airborne: true, launches: 1, airTime: 0.66 };
  const cue = nextCue(moveSet(player.clips), START, state, 0.33);
  player.follow(cue);
  player.update(0.33);
  near(cue.time, 0.85, 0.01);
  near(at('Hips').y, player.hipsHeight, 1e-6);
});

test('a cued jump reports its take-off, and a landing that it is cut short of', async () => {
  rigmap(['pack', sample('../poses.yaml'), '-o', 'posed.glb']);
  const { player } = await cast('scout.glb', await load('posed.glb'));
  const moves = moveSet(player.clips);
  const heard = [];
  for (let [cue, frame] = [START, 0]; frame < 90; frame++) {
    const state = { speed: 0, airborne: frame >= 30 && frame < 70, launches: Number(frame >= 30), airTime: 0.8 };
    cue = nextCue(moves, cue, state, 1 / 60);
    player.follow(cue);
    heard.push(...player.update(1 / 60).map(({ name }) => `${name} ${frame}`));
  }
  assert.deepEqual(heard, ['takeoff 30', 'land 70']);
});

test('the wrong file or clip is an error that says what to do', async () => {
  await assert.rejects(cast('toddler.glb', await load('scout.glb')), /rigmap pack/);
  const { player, joint } = await cast();
  assert.throws(() => new Player(joint('Head'), pack), /no joint "Hips"/);
  assert.throws(() => player.play('Wlak'), /it has Idle, Walk/);
});

test('the hurdle passes at the top of the jump, and the barrier in the middle of the slide', () => {
  const rules = { speed: 4, airTime: 0.66, jumpHeight: 0.9, slideTime: 0.8 };
  const moments = Array.from({ length: 4400 }, (_, i) => momentOf(rules, i / 1000));
  const [flight, slide] = [moments.filter((it) => it.airborne), moments.filter((it) => it.sliding)];
  near(flight.length, 660, 1);
  near(flight[330].height, 0.9, 0.001);
  near(flight[330].hurdle, 0, 0.01);
  near(slide[400].barrier, 0, 0.01);
  near(slide[0].barrier, 1.6, 0.01);
});
