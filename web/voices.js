/** The clips that are playing: their time, their fades, and the events that they pass. */

/** @import { Action, Clip, Cue } from './moves.js' */

/**
 * @typedef {object} Passed An event that a step went past. Footsteps are called `left` and `right`.
 * @property {'event' | 'footstep'} kind
 * @property {string} name
 * @property {string} clip
 *
 * @typedef {object} Voice One clip that is playing, or fading out under a later one.
 * @property {Clip | null} clip With none, it fades to the rest pose, or as a layer to what is under it.
 * @property {number} time
 * @property {number} rate
 * @property {number} weight Rises to 1, which hides the voices before it.
 * @property {number} fade
 * @property {boolean} loop
 * @property {boolean} inPlace
 * @property {Cue} [cue] Sets its time, in place of the clock.
 * @property {boolean} hasEnded It does not loop, and has played to its end.
 * @property {boolean} isReplaced A later clip has started.
 *
 * @typedef {Readonly<Pick<Voice, 'clip' | 'time' | 'loop' | 'hasEnded' | 'isReplaced'>> & {rate: number}} Playing
 *
 * @typedef {{clip: string | null, share: number}} Share A clip, and how much of the pose is its own.
 */

/** A body comes down to the floor in this time after its clip's own has. */
const LANDING_SECONDS = 0.06;

/**
 * @param {Voice[]} voices
 * @param {Voice} voice
 */
export function start(voices, voice) {
  const last = voices.at(-1);
  if (last) last.isReplaced = true;
  voices.push(voice);
  return voice;
}

/**
 * Moves the voices on, and drops those that are hidden.
 * @param {Voice[]} voices
 * @param {number} seconds
 * @returns {Passed[]}
 */
export function advance(voices, seconds) {
  /** @type {Passed[]} */
  let passed = [];
  for (const voice of voices) {
    voice.weight = voice.fade > 0 ? Math.min(1, voice.weight + seconds / voice.fade) : 1;
    voice.hasEnded ||= voice.clip?.duration === 0 && !voice.loop;
    if (!voice.clip?.duration) continue;
    const { clip, time, loop } = voice;
    const isNewest = voice === voices.at(-1);
    const end = isNewest && voice.cue ? unwrapped(voice.cue, voice, seconds) : time + seconds * voice.rate;
    voice.time = loop
      ? end - Math.floor(end / clip.duration) * clip.duration
      : Math.max(0, Math.min(end, clip.duration));
    voice.hasEnded = !loop && (voice.rate < 0 ? end <= 0 : end >= clip.duration);
    if (isNewest) passed = between(clip, time, end, loop);
  }
  const lastWhole = voices.findLastIndex((voice) => voice.weight === 1);
  voices.splice(0, Math.max(0, lastWhole));
  return passed;
}

/**
 * A cue's time, counted on past the end of the clip if it has just gone round.
 * @param {Cue} cue
 * @param {Voice} voice
 * @param {number} seconds
 */
function unwrapped(cue, { clip, time, loop }, seconds) {
  if (!loop || !clip) return cue.time;
  return cue.time + Math.round((time + seconds * cue.rate - cue.time) / clip.duration) * clip.duration;
}

/**
 * What lies from `start` up to `end`, which may be laps later.
 * @param {Clip} clip
 * @param {number} start
 * @param {number} end
 * @param {boolean} loop
 * @returns {Passed[]}
 */
function between(clip, start, end, loop) {
  const { left = [], right = [] } = clip.motion.footsteps ?? {};
  const isPassed = (/** @type {number} */ time) => {
    if (loop) return Math.ceil((end - time) / clip.duration) > Math.ceil((start - time) / clip.duration);
    return start < clip.duration && start <= time && (time < end || end >= clip.duration);
  };
  /** @type {(kind: Passed['kind'], name: string) => Passed} */
  const named = (kind, name) => ({ kind, name, clip: clip.name });
  return [
    ...clip.events.filter(({ time }) => isPassed(time)).map(({ name }) => named('event', name)),
    ...left.filter(isPassed).map(() => named('footstep', 'left')),
    ...right.filter(isPassed).map(() => named('footstep', 'right')),
  ];
}

/**
 * A cued trick plays its window alone, or less if the game ends it early. Its take-off and its landing still happen.
 * @param {Voice} voice
 * @param {Action} action
 * @param {'before' | 'after'} side
 * @returns {Passed[]}
 */
export function unplayed({ clip, time: reached }, action, side) {
  const window = action === 'jump' || action === 'slide' ? clip?.motion[action] : undefined;
  if (!clip || !window) return [];
  const isUnplayed = (/** @type {number} */ time) =>
    side === 'before' ? time < window[0] : time >= reached && reached < clip.duration;
  return clip.events
    .filter(({ time }) => isUnplayed(time))
    .map(({ name }) => ({ kind: 'event', name, clip: clip.name }));
}

/**
 * 1 within a stretch, easing to 0 at those of its ends that are not the clip's.
 * @param {[number, number][]} stretches
 * @param {Voice} voice
 */
export function groundedness(stretches, { clip, time }) {
  let inside = 0;
  for (const [start, end] of stretches) {
    const until = end < (clip?.duration ?? 0) - 0.01 ? end - time : Infinity;
    inside = Math.max(inside, Math.min(start > 0 ? time - start : Infinity, until));
  }
  return eased({ weight: Math.min(1, inside / LANDING_SECONDS) });
}

/** @param {{weight: number}} voice */
export function eased({ weight }) {
  return weight * weight * (3 - 2 * weight);
}

/**
 * Each clip's share of the pose, below the spine and from there up. A layer with no clip gives its share back to the
 * body's clips.
 * @param {Voice[]} base
 * @param {Voice[]} layers
 */
export function sharesOf(base, layers) {
  /** @type {(under: Share[], over: Share[], weight: number) => Share[]} */
  const mix = (under, over, weight) => [
    ...under.map(({ clip, share }) => ({ clip, share: share * (1 - weight) })),
    ...over.map(({ clip, share }) => ({ clip, share: share * weight })),
  ];
  const alone = (/** @type {Clip | null} */ clip) => [{ clip: clip?.name ?? null, share: 1 }];
  const lower = base.reduce((under, voice) => mix(under, alone(voice.clip), eased(voice)), alone(null));
  const upper = layers.reduce(
    (under, voice) => mix(under, voice.clip ? alone(voice.clip) : lower, eased(voice)),
    lower,
  );
  return { lower, upper };
}
