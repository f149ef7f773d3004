/**
 * From a game's state to a clip and a time. Nothing here touches three.js, a clock or a random number.
 * Lengths are metres and times are seconds, but in `Motion`, where lengths are hips heights.
 */

/**
 * @typedef {object} Motion What `rigmap pack` measured: a clip's `extras.motion`.
 * @property {number} [ground_speed]
 * @property {number} [direction] Degrees from forwards to the left.
 * @property {number} [stride]
 * @property {{left: number[], right: number[]}} [footsteps]
 * @property {number} [foot_slide]
 * @property {boolean} [loops]
 * @property {boolean} [locomotion]
 * @property {{foot: 'left' | 'right', times: [number, number], sweep: number}} [push]
 * @property {[number, number]} [jump]
 * @property {[number, number]} [slide]
 * @property {[number, number][]} [grounded] When the body is on the floor. A clip with no floor has no list.
 *
 * @typedef {object} Clip
 * @property {string} name
 * @property {number} duration
 * @property {boolean} loop
 * @property {boolean} [repeats] It is marked as a loop, or is a gait or an idle. A jump may close, and is meant once.
 * @property {number} speed Its ground speed on one character, at its own pace.
 * @property {Motion} motion
 * @property {{name: string, time: number}[]} events
 * @property {'upper' | 'lower'} [mask]
 *
 * @typedef {object} Gait
 * @property {Clip} clip
 * @property {number} speed At the clip's own pace.
 * @property {[number, number]} band The speeds that it covers at the allowed play rates.
 * @property {number} until The speed at which the next gait takes over.
 *
 * @typedef {object} Moves The clips that `nextCue` chooses from, for one character.
 * @property {Clip | null} idle
 * @property {Gait[]} gaits From the slowest to the fastest.
 * @property {Clip[]} jumps
 * @property {Clip[]} slides
 * @property {Clip | null} fall
 *
 * @typedef {object} Choices Clips by name, in place of those that their measurements suggest.
 * @property {string} [idle]
 * @property {string[]} [gaits]
 * @property {string[]} [jumps]
 * @property {string[]} [slides]
 * @property {string} [fall] For walking off a ledge. With none, the legs keep going.
 * @property {number} [minRate] 0.6 by default.
 * @property {number} [maxRate] 1.6 by default.
 *
 * @typedef {object} State The game, after the step that it has just taken.
 * @property {number} speed Along the ground.
 * @property {boolean} [airborne]
 * @property {number} [launches] Goes up by one in the step in which a jump leaves the ground.
 * @property {boolean} [sliding]
 * @property {number} [airTime] How long a jump lasts; by default, as long as its clip's window.
 * @property {number} [slideTime] The same for a slide.
 *
 * @typedef {'idle' | 'gait' | 'jump' | 'fall' | 'slide'} Action
 *
 * @typedef {object} Cue What to show, and all that the next call needs to remember.
 * @property {Action} action
 * @property {string | null} clip `null` if there is no clip for the action.
 * @property {number} time
 * @property {number} rate
 * @property {number} take Goes up whenever a clip starts, even the same clip again.
 * @property {number} progress Seconds into the action; in a gait, strides since a left footstep.
 * @property {number} launches
 * @property {number} jumps How many have started.
 * @property {number} slides How many have started.
 */

/** A gait is kept this far past its border, so that a speed that wavers there does not flicker between two. */
const STICKINESS = 1.05;
/** Below this share of the slowest band, standing still looks better than walking on the spot. */
const SLOWEST_SHARE = 0.25;
export const IDLE_NAMES = /idle|stand|breath/i;
const PARTS_OF_A_TRICK = /start|anticipat|land|exit|idle|loop/i;

/** The cue to start from, with a launch count of 0. @type {Readonly<Cue>} */
export const START = Object.freeze({
  action: 'idle',
  clip: null,
  time: 0,
  rate: 1,
  take: 0,
  progress: 0,
  launches: 0,
  jumps: 0,
  slides: 0,
});

/**
 * @param {Clip[]} clips
 * @param {string} name
 * @returns {Clip}
 */
export function clipNamed(clips, name) {
  const found = clips.find((clip) => clip.name === name);
  if (!found) throw new Error(`no clip "${name}" in the pack; it has ${clips.map((clip) => clip.name).join(', ')}`);
  return found;
}

/**
 * Sorts a pack's clips into roles, for one character.
 * @param {Clip[]} clips Its player's.
 * @param {Choices} [choices]
 * @returns {Moves}
 */
export function moveSet(clips, choices = {}) {
  const { minRate = 0.6, maxRate = 1.6 } = choices;
  if (!(minRate > 0 && minRate <= maxRate)) throw new Error(`${minRate} to ${maxRate} is no range of play rates`);
  const named = (/** @type {string} */ name) => clipNamed(clips, name);
  const whole = clips.filter((clip) => clip.mask !== 'upper');
  const gaits = choices.gaits?.map(named) ?? likeliestGaits(whole);
  return {
    idle: choices.idle ? named(choices.idle) : likeliestIdle(whole),
    gaits: gaitTable(gaits, minRate, maxRate),
    jumps: choices.jumps?.map(named) ?? likeliestJumps(whole),
    slides: choices.slides?.map(named) ?? likeliestSlides(whole),
    fall: choices.fall ? named(choices.fall) : null,
  };
}

/** A library has many walks that do something else as well, and only their names say so. @param {Clip[]} clips */
function likeliestGaits(clips) {
  const forwards = clips.filter(({ motion }) => motion.locomotion && Math.abs(motion.direction ?? 0) < 45);
  return without(forwards, /crouch|sneak|crawl|push|pull|carry|attack|shoot|fire|aim|injur|limp/i);
}

/**
 * The clips whose names do not match, unless that leaves none.
 * @param {Clip[]} clips
 * @param {RegExp} names
 */
function without(clips, names) {
  const others = clips.filter(({ name }) => !names.test(name));
  return others.length ? others : clips;
}

/** Numbers cannot tell an idle from a wave, so the name comes first. @param {Clip[]} clips */
function likeliestIdle(clips) {
  const still = clips.filter(({ motion }) => !motion.ground_speed && !motion.jump && !motion.slide);
  const called = still.filter(({ name }) => IDLE_NAMES.test(name));
  called.sort((a, b) => a.name.length - b.name.length);
  return called[0] ?? still.find((clip) => clip.loop && !clip.motion.footsteps) ?? null;
}

/**
 * A blow may have a hop in it, half a jump never lands, and one whose rise was left to the game has no window.
 * @param {Clip[]} clips
 */
function likeliestJumps(clips) {
  const high = clips.filter(({ motion }) => motion.jump);
  const called = clips.filter(({ name, motion }) =>
    (motion.jump ? /jump|flip|leap|vault|hop(?<!chop)/i : /jump/i).test(name),
  );
  return without(without(called.length ? called : high, PARTS_OF_A_TRICK), /attack|jack/i);
}

/** A lunge and a landing drop the hips too, but stay where they are. @param {Clip[]} clips */
function likeliestSlides(clips) {
  const low = clips.filter(({ motion }) => motion.slide);
  const called = clips.filter(({ name, motion }) => (motion.slide ? /slid(e|ing)|roll|duck/i : /slide/i).test(name));
  const getsUp = (/** @type {Clip} */ clip) => windowOf(clip, 'slide')[1] < clip.duration - 0.01;
  return called.length
    ? without(called, PARTS_OF_A_TRICK)
    : low.filter((clip) => clip.motion.ground_speed && !clip.motion.jump && getsUp(clip));
}

/**
 * By the rule of `rigmap analyze`'s table. In a gap between two bands, the nearer gait plays at the end of its band.
 * @param {Clip[]} clips
 * @param {number} minRate
 * @param {number} maxRate
 * @returns {Gait[]}
 */
function gaitTable(clips, minRate, maxRate) {
  const paced = clips.map((clip) => ({ clip, speed: clip.speed }));
  paced.sort((a, b) => a.speed - b.speed);
  if (paced[0]?.speed === 0)
    throw new Error(`"${paced[0].clip.name}" has no ground speed; set its speed to make it a gait`);
  return paced.map(({ clip, speed }, i) => {
    const next = paced[i + 1]?.speed ?? Infinity;
    const [top, nextBottom] = [speed * maxRate, next * minRate];
    const until = top < nextBottom ? Math.sqrt(top * nextBottom) : clamp(Math.sqrt(speed * next), nextBottom, top);
    return { clip, speed, band: [speed * minRate, top], until };
  });
}

/**
 * The cue after a step of `seconds`. It changes none of its arguments.
 * @param {Moves} moves
 * @param {Readonly<Cue>} last The cue of the step before, or `START`.
 * @param {State} state
 * @param {number} seconds
 * @returns {Cue}
 */
export function nextCue(moves, last, state, seconds) {
  const { airborne = false, sliding = false, launches = last.launches } = state;
  const cue = { ...last, launches };
  const launched = launches > last.launches;
  if (airborne && moves.jumps.length && (launched || last.action === 'jump')) {
    const jumps = last.jumps + Number(launched);
    const clip = moves.jumps[(jumps - 1) % moves.jumps.length];
    return { ...trick(cue, 'jump', clip, launched, state.airTime, seconds), jumps };
  }
  if (airborne && moves.fall) return steady(cue, 'fall', moves.fall, seconds);
  if (sliding && !airborne && moves.slides.length) {
    const starts = last.action !== 'slide';
    const slides = last.slides + Number(starts);
    const clip = moves.slides[(slides - 1) % moves.slides.length];
    return { ...trick(cue, 'slide', clip, starts, state.slideTime, seconds), slides };
  }
  const speed = Math.abs(state.speed);
  const gait = pickGait(moves, last, speed);
  return gait ? stride(cue, gait, speed, seconds) : steady(cue, 'idle', moves.idle, seconds);
}

/**
 * Stretches the clip's window over `length` seconds, and holds its end.
 * @param {Cue} cue
 * @param {'jump' | 'slide'} action
 * @param {Clip} clip
 * @param {boolean} starts
 * @param {number | undefined} length
 * @param {number} seconds
 * @returns {Cue}
 */
function trick(cue, action, clip, starts, length, seconds) {
  const [from, to] = windowOf(clip, action);
  const progress = (starts ? 0 : cue.progress) + seconds;
  const rate = length && length > 0 ? (to - from) / length : 1;
  const time = Math.min(from + progress * rate, to);
  return { ...cue, action, clip: clip.name, time, rate, progress, take: cue.take + Number(starts) };
}

/**
 * @param {Clip} clip
 * @param {'jump' | 'slide'} action
 */
function windowOf(clip, action) {
  return clip.motion[action] ?? [0, clip.duration];
}

/**
 * @param {Cue} cue
 * @param {Action} action
 * @param {Clip | null} clip
 * @param {number} seconds
 * @returns {Cue}
 */
function steady(cue, action, clip, seconds) {
  const name = clip?.name ?? null;
  const starts = cue.action !== action || cue.clip !== name;
  const progress = (starts ? 0 : cue.progress) + seconds;
  const holds = action === 'fall' && !clip?.loop;
  const time = clip?.duration ? (holds ? Math.min(progress, clip.duration) : progress % clip.duration) : 0;
  return { ...cue, action, clip: name, time, rate: 1, progress, take: cue.take + Number(starts) };
}

/**
 * @param {Moves} moves
 * @param {Readonly<Cue>} last
 * @param {number} speed
 * @returns {Gait | undefined}
 */
function pickGait({ gaits }, last, speed) {
  if (!gaits.length || !(speed >= gaits[0].band[0] * SLOWEST_SHARE)) return undefined;
  const near = (/** @type {Gait} */ gait, /** @type {number} */ i) =>
    speed >= Math.max(gait.band[0], (gaits[i - 1]?.until ?? 0) / STICKINESS) &&
    speed <= Math.min(gait.band[1], gait.until * STICKINESS);
  const kept = gaits.find((gait, i) => gait.clip.name === last.clip && near(gait, i));
  return kept ?? gaits.find((gait) => speed <= gait.until);
}

/**
 * Progress is counted in strides from a left footstep, so a walk hands over to a run on the same foot.
 * @param {Cue} cue
 * @param {Gait} gait
 * @param {number} speed
 * @param {number} seconds
 * @returns {Cue}
 */
function stride(cue, { clip, band, speed: ownSpeed }, speed, seconds) {
  const { left = [], right = [] } = clip.motion.footsteps ?? {};
  const strideSeconds = clip.duration / Math.max(1, Math.min(left.length, right.length));
  const rate = clamp(speed, ...band) / ownSpeed;
  const progress = (cue.action === 'gait' ? cue.progress : 0) + (seconds * rate) / strideSeconds;
  const time = ((left[0] ?? 0) + progress * strideSeconds) % clip.duration;
  const starts = cue.action !== 'gait' || cue.clip !== clip.name;
  return { ...cue, action: 'gait', clip: clip.name, time, rate, progress, take: cue.take + Number(starts) };
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
