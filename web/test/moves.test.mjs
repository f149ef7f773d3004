import assert from 'node:assert/strict';
import { test } from 'node:test';
import { START, moveSet, nextCue } from '../moves.js';

const clip = (name, duration, motion) => ({
  name,
  duration,
  motion,
  speed: motion.ground_speed ?? 0,
  loop: !!motion.loops,
  events: [],
});
const gait = (name, duration, speed, left, direction = 0) =>
  clip(name, duration, {
    ground_speed: speed,
    direction,
    loops: true,
    locomotion: true,
    footsteps: { left: [left], right: [(left + duration / 2) % duration] },
  });
const CLIPS = [
  clip('Wave', 2, { loops: true }),
  clip('Idle', 2.4, { loops: true }),
  gait('Run', 0.6, 3.5, 0.4),
  gait('Walk', 1, 1.4, 0.1),
  gait('Back', 1, 1, 0, 180),
  clip('Hop', 1.7, { jump: [0.6, 1.1] }),
  clip('Flip', 3, { jump: [1, 2] }),
  clip('Die', 2, { ground_speed: 0.4, slide: [1.2, 2] }),
  clip('Skid', 1.4, { ground_speed: 3.5, slide: [0.4, 0.9] }),
  clip('Topple', 1, {}),
];
const MOVES = moveSet(CLIPS);
const FRAME_RATES = [10, 30, 60, 144, 1000];
const RUNNING = { speed: 3.5, airborne: false, launches: 0, sliding: false, airTime: 0.8 };

const names = (clips) => clips.map(({ name }) => name);
const near = (got, wanted) => assert.ok(Math.abs(got - wanted) < 1e-6, `${got} is not ${wanted}`);

/** Runs the test at each frame rate. `hold(seconds, changes)` changes the state, steps and gives the last cue. */
function atAnyFrameRate(name, body, moves = MOVES) {
  test(name, () => {
    for (const fps of FRAME_RATES) {
      let [cue, state] = [START, RUNNING];
      const hold = (seconds, changes) => {
        state = Object.freeze({ ...state, ...changes });
        const steps = Math.max(1, Math.round(seconds * fps));
        for (let i = 0; i < steps; i++) cue = Object.freeze(nextCue(moves, cue, state, (seconds || 1 / fps) / steps));
        return cue;
      };
      body(hold, 1 / fps);
    }
  });
}

test('clips get their roles from their measurements', () => {
  assert.equal(MOVES.idle.name, 'Idle');
  assert.deepEqual(names(MOVES.gaits.map(({ clip }) => clip)), ['Walk', 'Run']);
  assert.deepEqual(names(MOVES.jumps), ['Hop', 'Flip']);
  assert.deepEqual(names(MOVES.slides), ['Skid']);
});

test('names tell a plain gait from a special one, and find a trick that has no window', () => {
  const special = [gait('Push_Loop', 2, 0.3, 0), gait('Run_Shoot', 0.6, 3.4, 0)];
  const tricks = ['jump', 'Jump_Start', 'Jumping Jacks', 'slide', 'Stroll'].map((name) => clip(name, 0.5, {}));
  const { gaits, jumps, slides } = moveSet([...CLIPS, ...special, ...tricks]);
  assert.deepEqual([gaits.map(({ clip }) => clip), jumps, slides].map(names), [
    ['Walk', 'Run'],
    ['Hop', 'Flip', 'jump'],
    ['slide'],
  ]);
  assert.equal(moveSet(special).gaits.length, 2);
});

test('a wrong choice is an error that says what is wrong', () => {
  assert.throws(() => moveSet(CLIPS, { jumps: ['Flop'] }), /no clip "Flop".*Flip/);
  assert.throws(() => moveSet(CLIPS, { gaits: ['Idle'] }), /"Idle" has no ground speed/);
  assert.throws(() => moveSet(CLIPS, { minRate: 2 }), /no range/);
});

atAnyFrameRate('walking off a ledge is no jump', (hold) => {
  hold(0.5, { airborne: true, launches: 1 });
  hold(0.5, { airborne: false });
  const cue = hold(0.5, { airborne: true });
  assert.deepEqual([cue.action, cue.clip, cue.jumps], ['gait', 'Run', 1]);
});

atAnyFrameRate(
  'a ledge plays the fall clip if there is one',
  (hold) => {
    const cue = hold(0.5, { airborne: true });
    assert.deepEqual([cue.action, cue.clip], ['fall', 'Topple']);
    assert.equal(hold(0.8).time, 1);
  },
  moveSet(CLIPS, { fall: 'Topple' }),
);

atAnyFrameRate('a jump stretches its window over the air time, and holds its end', (hold) => {
  near(hold(0.4, { airborne: true, launches: 1 }).time, 0.85);
  near(hold(0.4).time, 1.1);
  near(hold(2).time, 1.1);
});

atAnyFrameRate('an early landing ends the trick', (hold) => {
  assert.equal(hold(0.2, { airborne: true, launches: 1 }).clip, 'Hop');
  assert.equal(hold(0, { airborne: false }).clip, 'Run');
});

atAnyFrameRate('a jump out of a slide starts a trick', (hold, step) => {
  const slide = hold(0.3, { sliding: true });
  assert.equal(slide.clip, 'Skid');
  near(slide.time, 0.7);
  const jump = hold(0, { airborne: true, launches: 1 });
  assert.equal(jump.clip, 'Hop');
  near(jump.time, 0.6 + (step * 0.5) / 0.8);
});

atAnyFrameRate(
  'landing and relaunching in one step starts a new trick',
  (hold, step) => {
    const first = hold(0.7, { airborne: true, launches: 1 });
    const second = hold(0, { launches: 2 });
    assert.equal(second.take, first.take + 1);
    near(second.time, 0.6 + (step * 0.5) / 0.8);
  },
  moveSet(CLIPS, { jumps: ['Hop'] }),
);

atAnyFrameRate('two tricks in a row differ, even if a launch was never seen in the air', (hold) => {
  const played = [1, 2, 4, 6, 7].map((launches) => {
    hold(0.1, { airborne: false });
    return hold(0.3, { airborne: true, launches }).clip;
  });
  assert.deepEqual(played, ['Hop', 'Flip', 'Hop', 'Flip', 'Hop']);
});

atAnyFrameRate('every speed plays inside its band, and matches the ground where a band covers it', (hold) => {
  const speeds = Array.from({ length: 350 }, (_, i) => 0.3 + i * 0.02);
  for (const speed of [...speeds, ...speeds.toReversed()]) {
    const { clip, rate, time } = hold(0, { speed });
    const gait = MOVES.gaits.find((gait) => gait.clip.name === clip);
    assert.ok(rate > 0.6 - 1e-9 && rate < 1.6 + 1e-9, `${clip} plays at ${rate} for ${speed} m/s`);
    assert.ok(time >= 0 && time < gait.clip.duration);
    if (speed >= 1.4 * 0.6 && speed <= 3.5 * 1.6) near(rate * gait.speed, speed);
  }
});

atAnyFrameRate(
  'a speed in a gap plays the nearer gait at the end of its band',
  (hold) => {
    const [slow, fast] = [1.8, 3].map((speed) => hold(0.1, { speed }));
    assert.deepEqual([slow.clip, fast.clip], ['Walk', 'Run']);
    near(slow.rate, 1.1);
    near(fast.rate, 0.9);
  },
  moveSet(CLIPS, { minRate: 0.9, maxRate: 1.1 }),
);

atAnyFrameRate('a walk hands over to a run on the same foot', (hold) => {
  near(hold(1.5, { speed: 1.4 }).time, 0.6);
  near(hold(0.3, { speed: 3.5 }).time, 0.4);
});

atAnyFrameRate('a speed that wavers at a border keeps its gait, and standing still is idle', (hold) => {
  const border = MOVES.gaits[0].until;
  hold(0.1, { speed: 1.4 });
  for (const share of [1.005, 0.995, 1.005]) assert.equal(hold(0, { speed: border * share }).clip, 'Walk');
  assert.equal(hold(0, { speed: 0 }).clip, 'Idle');
});

atAnyFrameRate(
  'with no clips at all there is nothing to play',
  (hold) => {
    assert.equal(hold(0.2, { airborne: true, launches: 1, sliding: true }).clip, null);
  },
  moveSet([]),
);
