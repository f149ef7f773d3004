/** Playing a clip on the spot, with the floor moving under it, so that a foot that slides is seen to. */

/** @import { Clip } from '../moves.js' */
/** @import { Actor } from './actor.js' */

import { Vector3 } from 'three';
import { Extent } from './framing.js';

/** A clip is measured this often, and a long one this many times. */
const SAMPLES = { aSecond: 20, most: 240 };

/** @type {WeakMap<Actor, Map<Clip | null, Extent>>} */
const extents = new WeakMap();

/**
 * The time within a lap. The very end of the first lap is its end, so that the scrubber can reach the last frame.
 * @param {number} clock
 * @param {number} length
 */
export function lapTime(clock, length) {
  return clock <= length || length === 0 ? Math.min(clock, length) : clock % length;
}

/** The time of a show whose clips go round, each at its own length. A subclass gives `length`. */
export class Laps {
  /** Seconds since the start. */
  clock = 0;

  get length() {
    return 0;
  }

  get time() {
    return lapTime(this.clock, this.length);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.clock += seconds;
  }

  /** @param {number} time */
  seek(time) {
    this.clock = time;
  }
}

/**
 * A clip's ground speed on a character.
 * @param {Actor} actor
 * @param {Clip | null} clip
 */
export const speedOf = ({ player }, clip) => player?.clips.find(({ name }) => name === clip?.name)?.speed ?? 0;

/**
 * @param {Actor} actor
 * @param {Clip | null} clip `null` is the rest pose.
 * @param {number} clock Seconds since it began, which may be laps ago.
 */
export function playOnTheSpot(actor, clip, clock) {
  const { player, body } = actor;
  // A roll or a winding walk does not keep to one speed and line, so the floor follows its hips.
  const isSteady =
    !clip?.motion.ground_speed || (Boolean(clip.motion.locomotion) && clip.motion.direction !== undefined);
  actor.clear();
  player?.layer(null, { fade: 0 });
  player?.play(clip?.name ?? null, {
    time: lapTime(clock, clip?.duration ?? 0),
    fade: 0,
    loop: false,
    inPlace: isSteady,
  });
  player?.update(0);
  const [gone, heading] = [speedOf(actor, clip) * clock, ((clip?.motion.direction ?? 0) * Math.PI) / 180];
  if (isSteady) return actor.moveFloor(gone * Math.sin(heading), gone * Math.cos(heading));
  const { x, z } = (body.getObjectByName('Hips') ?? body).getWorldPosition(new Vector3());
  body.position.set(-x, 0, -z);
  actor.moveFloor(x, z);
}

/**
 * The room that all of a clip takes on a character. The first call leaves the character in another pose.
 * @param {Actor} actor
 * @param {Clip | null} clip
 */
export function extentOf(actor, clip) {
  const known = extents.get(actor) ?? new Map();
  extents.set(actor, known);
  if (!known.has(clip)) {
    const [extent, duration] = [new Extent(), clip?.duration ?? 0];
    const steps = Math.min(SAMPLES.most, Math.ceil(duration * SAMPLES.aSecond));
    for (let step = 0; step <= steps; step++) {
      playOnTheSpot(actor, clip, (step / (steps || 1)) * duration);
      extent.addPoints(actor.hull.points());
    }
    known.set(clip, extent);
  }
  return /** @type {Extent} */ (known.get(clip));
}
