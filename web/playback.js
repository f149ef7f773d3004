/** Plays and blends a pack's clips on one character. */

/** @import { Object3D, Quaternion, Vector3 } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Clip, Cue } from './moves.js' */
/** @import { Tracks } from './tracks.js' */
/** @import { Passed, Playing, Voice } from './voices.js' */

import { Contact } from './contact.js';
import { clipNamed } from './moves.js';
import { crouchOf, offsetsOf, slotsOf } from './offsets.js';
import { Prop } from './props.js';
import { bind, clipsOf, holdInPlace, legOf, sweepOf } from './tracks.js';
import { advance, eased, groundedness, sharesOf, start, unplayed } from './voices.js';

/**
 * @typedef {object} PlayOptions
 * @property {number} [fade] Seconds of crossfade; 0.2 by default.
 * @property {number} [rate] 1 by default.
 * @property {number} [time] Where to start; 0 by default.
 * @property {boolean} [loop] By default, whether the clip was made to loop. A clip that does not holds its end.
 * @property {boolean} [inPlace] Takes the clip's travel out; by default, for walks and runs.
 */

const FADE_SECONDS = 0.2;
/** A floor that is fading in or out is up to this many hips heights further down. */
const DEEPEST_FLOOR = 3;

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
    if (this.#props.length) {
      const { lower, upper } = sharesOf(this.#base, this.#upper);
      for (const { prop, isUpper } of this.#props) prop.hold(isUpper ? upper : lower);
    }
    if (this.contact) this.#makeContact();
    for (const { prop } of this.#props) prop.level(this.#hips.parent ?? this.#hips);
    return passed;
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
