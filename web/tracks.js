/** Reading a loaded pack: its clips, their tracks on one character, and their travel. */

/** @import { AnimationClip, Interpolant, KeyframeTrack, Object3D, Vector3 } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Action, Clip } from './moves.js' */

import { IDLE_NAMES } from './moves.js';

/** @typedef {{turns: Map<Object3D, Interpolant>, hips?: Interpolant, travel?: Interpolant}} Tracks */

/** A clip that starts more hips heights than this from the origin was recorded elsewhere on the stage. */
const OFF_CENTRE = 0.5;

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

/**
 * The character's thigh, shin, foot and toes. They are found by the pack's, which may have any names and has no others.
 * @param {'left' | 'right'} side
 * @param {Object3D} packHips
 * @param {string} spine
 * @param {Map<string, Object3D>} byName
 */
export function legOf(side, packHips, spine, byName) {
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
export function sweepOf([hips, ...leg], { turns }, times) {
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
export function bind(clip, byName, hips) {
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
export function holdInPlace(place, keys, clip, time, action) {
  if (action === 'jump' || action === 'slide') {
    place.set(0, action === 'jump' ? Math.min(place.y, 1) : place.y, 0);
    return;
  }
  const share = clip.motion.ground_speed ? time / clip.duration : 0;
  const recentre = Number(Math.hypot(keys[0], keys[2]) > OFF_CENTRE);
  place.x -= recentre * keys[0] + share * (keys[keys.length - 3] - keys[0]);
  place.z -= recentre * keys[2] + share * (keys[keys.length - 1] - keys[2]);
}
