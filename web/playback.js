/** Plays and blends a pack's clips on one character. */

/** @import { AnimationClip, Interpolant, KeyframeTrack, Object3D, Quaternion, Vector3 } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Action, Clip, Cue } from './moves.js' */

import { Contact } from './contact.js';
import { IDLE_NAMES, clipNamed } from './moves.js';
import { crouchOf, offsetsOf, slotsOf } from './offsets.js';
import { Prop } from './props.js';

/**
 * @typedef {object} PlayOptions
 * @property {number} [fade] Seconds of crossfade; 0.2 by default.
 * @property {number} [rate] 1 by default.
 * @property {number} [time] Where to start; 0 by default.
 * @property {boolean} [loop] By default, whether the clip was made to loop. A clip that does not holds its end.
 * @property {boolean} [inPlace] Takes the clip's travel out; by default, for walks and runs.
 *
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
 * @typedef {{turns: Map<Object3D, Interpolant>, hips?: Interpolant, travel?: Interpolant}} Tracks
 */

const FADE_SECONDS = 0.2;
/** A clip that starts more hips heights than this from the origin was recorded elsewhere on the stage. */
const OFF_CENTRE = 0.5;
/** A body comes down to the floor in this time after its clip's own has. */
const LANDING_SECONDS = 0.06;
/** A floor that is fading in or out is up to this many hips heights further down. */
const DEEPEST_FLOOR = 3;

/**
 * The clips of a loaded pack, with what rigmap stored about them.
 * @param {GLTF} pack
 * @param {number} [hipsHeight] Of the body that the speeds are for. A player's own clips have closer ones.
 * @returns {Clip[]}
 */
export function clipsOf(pack, hipsHeight = 1) {
  return pack.animations.map(({ name, duration }, i) => {
    const extras = pack.parser.json.animations[i].extras ?? {};
    // These keys are another tool's, which rigmap has only passed through.
    const own = Object.entries(extras).filter(([key]) => !extras.rigmap_ignores?.includes(key));
    const { motion = {}, events = [], mask, loop } = Object.fromEntries(own);
    const speed = (motion.ground_speed ?? 0) * hipsHeight;
    const repeats = loop ?? Boolean(motion.locomotion || (motion.loops && IDLE_NAMES.test(name)));
    return { name, duration, speed, motion, events, mask, loop: loop ?? motion.loops ?? false, repeats };
  });
}

export class Player {
  /** @type {Voice[]} */
  #base = [];
  /** @type {Voice[]} */
  #upper = [];
  /** @type {Map<Clip | null, Tracks>} */
  #tracks = new Map([[null, { turns: new Map() }]]);
  /** @type {Map<Object3D, {rest: Quaternion, isUpper: boolean}>} */
  #joints = new Map();
  /** Only if the pack moves it. @type {Object3D | null} */
  #root = null;
  /** Events that a trick did not play, for the next `update`. @type {Passed[]} */
  #skipped = [];
  #hips;
  #hipsAtRest;
  #scratch;
  #offsets;
  #crouch;
  /** Only if the character has capsules. */
  #contact;
  /** @type {{prop: Prop, isUpper: boolean}[]} */
  #props = [];
  /** Called by `update` when the clips have posed the joints, before contact. @type {((seconds: number) => void) | null} */
  afterClips = null;

  /**
   * @param {Object3D} character A converted character in its rest pose, such as `gltf.scene`.
   * @param {GLTF} pack What GLTFLoader gives for the output of `rigmap pack`. Many players may share it.
   * @param {{hips?: string, spine?: string, contact?: boolean}} [options] The joints' names, if both were written with
   *   `--names`, and what `contact` starts as.
   */
  constructor(character, pack, { hips = 'Hips', spine = 'Spine', contact = true } = {}) {
    this.#hips = hipsOf(character, hips, 'character');
    this.#hipsAtRest = this.#hips.position.clone();
    const { quaternion, position } = this.#hips;
    this.#scratch = { turn: quaternion.clone(), under: quaternion.clone(), place: position.clone() };
    /** How high the hips rest, in metres. @type {number} */
    this.hipsHeight = this.#hipsAtRest.y;
    /** @type {Clip[]} */
    this.clips = clipsOf(pack, this.hipsHeight);
    /** Whether `update` keeps the body on the floor and its arms out of it. @type {boolean} */
    this.contact = contact;
    /** How high the game has lifted the character above the ground, in the character's metres. @type {number} */
    this.altitude = 0;
    const root = this.#hips.parent ?? character;
    const slots = slotsOf(root);
    this.#offsets = offsetsOf(root, slots);
    this.#crouch = crouchOf(root, slots);
    this.#contact = root.userData.collider?.capsules?.length
      ? new Contact(root.userData.collider, slots, this.#hips)
      : null;
    const packHips = hipsOf(pack.scene, hips, 'pack');
    if (Math.abs(packHips.position.y - 1) > 1e-3) {
      throw new Error('this is no pack, whose hips rest 1 m high; make one with `rigmap pack`');
    }
    /** @type {Map<string, Object3D>} */
    const byName = new Map();
    this.#hips.parent?.traverse((joint) => byName.set(joint.name, joint));
    const upper = new Set();
    byName.get(spine)?.traverse((joint) => upper.add(joint));
    for (const [i, clip] of this.clips.entries()) {
      const tracks = bind(pack.animations[i], byName, this.#hips);
      this.#tracks.set(clip, tracks);
      const { push, ground_speed = 0 } = clip.motion;
      if (!push) continue;
      // No one length of a body gives its stride: thighs, shins and feet each have a say, and another in each clip.
      const leg = legOf(push.foot, packHips, spine, byName);
      clip.speed = (ground_speed * sweepOf([this.#hips, ...leg], tracks, push.times)) / push.sweep;
    }
    if ([...this.#tracks.values()].some(({ travel }) => travel)) this.#root = this.#hips.parent;
    root.traverse((node) => {
      if (!node.userData.prop_mount || !node.userData.grip) return;
      this.#props.push({ prop: new Prop(node, slots, this.hipsHeight), isUpper: upper.has(node) });
    });
    // Contact turns the upper arms and a prop the fingers, so they are reset on each frame even if no clip keys them.
    const arms = ['LeftUpperArm', 'RightUpperArm'].flatMap((slot) => slots.get(slot) ?? []);
    const fingers = this.#props.flatMap(({ prop }) => prop.fist.map(([joint]) => joint));
    for (const joint of [
      ...arms,
      ...fingers,
      ...[...this.#tracks.values()].flatMap(({ turns }) => [...turns.keys()]),
    ]) {
      this.#joints.set(joint, { rest: joint.quaternion.clone(), isUpper: upper.has(joint) });
    }
  }

  /** The whole body's newest clip. @type {Playing | undefined} */
  get playing() {
    return this.#base.at(-1);
  }

  /**
   * Crossfades the whole body to a clip, or with `null` to the rest pose.
   * @param {string | null} name
   * @param {PlayOptions} [options]
   * @returns {Playing}
   */
  play(name, options = {}) {
    return start(this.#base, this.#voice(name, this.#base.length ? options : { ...options, fade: 0 }));
  }

  /**
   * Plays a clip on the spine, head and arms, over whatever the body does. `null` fades it out, as does the end of a
   * clip that does not loop.
   * @param {string | null} name
   * @param {PlayOptions} [options]
   * @returns {Playing}
   */
  layer(name, options = {}) {
    return start(this.#upper, this.#voice(name, options));
  }

  /**
   * Shows a cue of `nextCue` at the next `update`. The game moves the character, so the clip's travel is taken out,
   * and so is a jump's rise.
   * @param {Cue} cue
   * @param {number} [fade] Seconds of crossfade when the clip changes.
   */
  follow(cue, fade = 0.12) {
    const last = this.#base.at(-1);
    if (last?.cue?.take !== cue.take) {
      const loop = { idle: true, gait: true, jump: false, slide: false, fall: undefined }[cue.action];
      this.play(cue.clip, { fade, loop, inPlace: true, time: cue.time });
      if (last?.cue) this.#skipped.push(...unplayed(last, last.cue.action, 'after'));
      this.#skipped.push(...unplayed(this.#base[this.#base.length - 1], cue.action, 'before'));
    }
    Object.assign(this.#base[this.#base.length - 1], { cue, rate: cue.rate });
  }

  /**
   * Moves time on and poses the character.
   * @param {number} seconds
   * @returns {Passed[]} The events and footsteps of the newest clip and layer in that time.
   */
  update(seconds) {
    const top = this.#upper.at(-1);
    const left = top?.clip ? (top.rate < 0 ? top.time : top.clip.duration - top.time) / Math.abs(top.rate) : 0;
    const passed = [...this.#skipped.splice(0), ...advance(this.#base, seconds), ...advance(this.#upper, seconds)];
    if (top?.hasEnded) {
      // It has been fading since its end, which may be some way back in this step.
      this.layer(null, { fade: top.fade });
      advance(this.#upper.slice(-1), Math.max(0, seconds - left) || 0);
    }
    this.#hips.position.copy(this.#hipsAtRest);
    for (const voice of this.#base) this.#hips.position.lerp(this.#hipsPlace(voice), eased(voice));
    this.#root?.position.setScalar(0);
    for (const voice of this.#base) this.#root?.position.lerp(this.#rootPlace(voice), eased(voice));
    for (const [joint, { rest, isUpper }] of this.#joints) {
      joint.quaternion.copy(rest);
      this.#blend(joint, this.#base, rest, rest);
      if (isUpper) this.#blend(joint, this.#upper, rest, this.#scratch.under.copy(joint.quaternion));
    }
    this.afterClips?.(seconds);
    for (const { prop, isUpper } of this.#props) prop.hold(this.#shares(isUpper));
    if (this.contact) this.#makeContact();
    for (const { prop } of this.#props) prop.level(this.#hips.parent ?? this.#hips);
    return passed;
  }

  /**
   * Each clip's share of the pose. A layer with no clip gives its share back to the body's clips.
   * @param {boolean} isUpper
   */
  #shares(isUpper) {
    /** @typedef {import('./props.js').Share} Share */
    /** @type {(under: Share[], over: Share[], weight: number) => Share[]} */
    const mix = (under, over, weight) => [
      ...under.map(({ clip, share }) => ({ clip, share: share * (1 - weight) })),
      ...over.map(({ clip, share }) => ({ clip, share: share * weight })),
    ];
    const alone = (/** @type {Clip | null} */ clip) => [{ clip: clip?.name ?? null, share: 1 }];
    const body = this.#base.reduce((under, voice) => mix(under, alone(voice.clip), eased(voice)), alone(null));
    if (!isUpper) return body;
    return this.#upper.reduce((under, voice) => mix(under, voice.clip ? alone(voice.clip) : body, eased(voice)), body);
  }

  /** A cued jump is never brought down to the floor, since the game says when it lands. */
  #makeContact() {
    let [floor, grounded] = [0, 0];
    for (const voice of this.#base) {
      const stretches = voice.clip?.motion.grounded;
      floor += (Number(Boolean(stretches)) - floor) * eased(voice);
      const own = voice.cue?.action === 'jump' ? 0 : groundedness(stretches ?? [], voice);
      grounded += (own - grounded) * eased(voice);
    }
    const level = (floor - 1) * DEEPEST_FLOOR * this.hipsHeight - this.altitude;
    this.#contact?.apply(floor > 0 ? level : -Infinity, grounded);
  }

  /**
   * @param {string | null} name
   * @param {PlayOptions} options
   * @returns {Voice}
   */
  #voice(name, { fade = FADE_SECONDS, rate = 1, time = 0, loop, inPlace }) {
    const clip = name === null ? null : clipNamed(this.clips, name);
    loop ??= clip?.loop ?? false;
    inPlace ??= clip?.motion.locomotion ?? false;
    return { clip, time, rate, weight: fade > 0 ? 0 : 1, fade, loop, inPlace, hasEnded: false, isReplaced: false };
  }

  /**
   * @param {Object3D} joint
   * @param {Voice[]} voices
   * @param {Quaternion} rest What a clip with no track for the joint shows.
   * @param {Quaternion} under What a voice with no clip shows.
   */
  #blend(joint, voices, rest, under) {
    for (const voice of voices) {
      const keys = this.#tracks.get(voice.clip)?.turns.get(joint);
      const keyed = keys && this.#scratch.turn.fromArray(keys.evaluate(voice.time)).normalize();
      const offset = this.#offsets.get(joint);
      if (offset) keyed?.premultiply(offset);
      joint.quaternion.slerp(keyed ?? (voice.clip ? rest : under), eased(voice));
    }
  }

  /**
   * @param {Voice} voice
   * @returns {Vector3}
   */
  #hipsPlace({ clip, time, inPlace, cue }) {
    const keys = this.#tracks.get(clip)?.hips;
    if (!clip || !keys) return this.#hipsAtRest;
    const place = this.#scratch.place.fromArray(keys.evaluate(time));
    if (inPlace) holdInPlace(place, keys.sampleValues, clip, time, cue?.action);
    place.y -= Math.min(1, Math.max(0, place.y)) * this.#crouch;
    return place.multiplyScalar(this.hipsHeight);
  }

  /**
   * A pack made with `--root-motion` has its travel here.
   * @param {Voice} voice
   * @returns {Vector3}
   */
  #rootPlace({ clip, time, inPlace }) {
    const [keys, { place }] = [this.#tracks.get(clip)?.travel, this.#scratch];
    return keys && !inPlace ? place.fromArray(keys.evaluate(time)).multiplyScalar(this.hipsHeight) : place.setScalar(0);
  }
}

/**
 * @param {Object3D} top
 * @param {string} name
 * @param {string} what
 */
function hipsOf(top, name, what) {
  const hips = top.getObjectByName(name);
  if (!hips?.parent?.userData.hips_height) {
    throw new Error(`the ${what} has no joint "${name}" under rigmap's root; load a file that rigmap wrote`);
  }
  return hips;
}

/**
 * The character's thigh, shin, foot and toes. They are found by the pack's, which may have any names and has no others.
 * @param {'left' | 'right'} side
 * @param {Object3D} packHips
 * @param {string} spine
 * @param {Map<string, Object3D>} byName
 */
function legOf(side, packHips, spine, byName) {
  const thighs = packHips.children.filter(({ name }) => name !== spine).sort((a, b) => a.position.x - b.position.x);
  /** @type {Object3D[]} */
  const leg = [];
  thighs.at(side === 'left' ? -1 : 0)?.traverse((joint) => leg.push(joint));
  return leg.flatMap(({ name }) => byName.get(name) ?? []);
}

/**
 * How far a clip's rotations carry the end of a leg under the hips, along the ground, between two times.
 * @param {Object3D[]} chain The hips, and then the leg.
 * @param {Tracks} tracks
 * @param {[number, number]} times
 */
function sweepOf([hips, ...leg], { turns }, times) {
  const [from, to] = times.map((time) => {
    const place = hips.position.clone().setScalar(0);
    for (const joint of [...leg].reverse()) {
      const keys = turns.get(joint.parent ?? hips);
      place.add(joint.position);
      if (keys) place.applyQuaternion(hips.quaternion.clone().fromArray(keys.evaluate(time)).normalize());
    }
    return place.setY(0);
  });
  return from.distanceTo(to);
}

/**
 * A track for a joint that the character lacks, such as a finger, is passed over.
 * @param {AnimationClip} clip
 * @param {Map<string, Object3D>} byName
 * @param {Object3D} hips
 * @returns {Tracks}
 */
function bind(clip, byName, hips) {
  /** @type {Tracks} */
  const tracks = { turns: new Map() };
  // three.js's types leave this method out.
  for (const track of /** @type {(KeyframeTrack & {createInterpolant(): Interpolant})[]} */ (clip.tracks)) {
    const [name, property] = track.name.split('.');
    const joint = byName.get(name);
    if (joint && property === 'quaternion') tracks.turns.set(joint, track.createInterpolant());
    if (joint === hips && property === 'position') tracks.hips = track.createInterpolant();
    if (joint === hips.parent && property === 'position') tracks.travel = track.createInterpolant();
  }
  return tracks;
}

/**
 * A steady clip loses its mean travel and keeps its sway. A trick's travel is uneven, so it loses all of it.
 * @param {Vector3} place
 * @param {ArrayLike<number>} keys The hips track: X, Y and Z of each key.
 * @param {Clip} clip
 * @param {number} time
 * @param {Action} [action]
 */
function holdInPlace(place, keys, clip, time, action) {
  if (action === 'jump' || action === 'slide') {
    place.set(0, action === 'jump' ? Math.min(place.y, 1) : place.y, 0);
    return;
  }
  const share = clip.motion.ground_speed ? time / clip.duration : 0;
  const recentre = Number(Math.hypot(keys[0], keys[2]) > OFF_CENTRE);
  place.x -= recentre * keys[0] + share * (keys[keys.length - 3] - keys[0]);
  place.z -= recentre * keys[2] + share * (keys[keys.length - 1] - keys[2]);
}

/**
 * @param {Voice[]} voices
 * @param {Voice} voice
 */
function start(voices, voice) {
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
function advance(voices, seconds) {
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
function unplayed({ clip, time: reached }, action, side) {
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
function groundedness(stretches, { clip, time }) {
  let inside = 0;
  for (const [start, end] of stretches) {
    const until = end < (clip?.duration ?? 0) - 0.01 ? end - time : Infinity;
    inside = Math.max(inside, Math.min(start > 0 ? time - start : Infinity, until));
  }
  return eased({ weight: Math.min(1, inside / LANDING_SECONDS) });
}

/** @param {{weight: number}} voice */
function eased({ weight }) {
  return weight * weight * (3 - 2 * weight);
}
