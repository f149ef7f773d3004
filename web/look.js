/** Turns the neck, the head and the eyes towards a point, over whatever a clip does with them. */

/** @import { Object3D, Quaternion, Vector3 } from 'three' */

import { clamp } from './moves.js';
import { RADIANS } from './offsets.js';

/** How far the head turns on the chest, with the neck, and how far the eyes turn in it. */
const LIMITS = { aside: 70 * RADIANS, up: 35 * RADIANS, down: 40 * RADIANS };
const EYE_LIMITS = { aside: 30 * RADIANS, up: 20 * RADIANS };
/** A look is given up between these angles from the chest's front, so the head never flips from side to side. */
const BEHIND = { from: 100 * RADIANS, to: 170 * RADIANS };
/** The head's share of a look if the eyes can do the rest, and the neck's share of that. */
const SHARES = { head: 0.75, neck: 0.4 };
/** Of the springs, in radians a second. The eyes get there first. */
const STIFFNESS = { head: 12, eyes: 35 };

/** @param {Vector3} way */
const anglesOf = ({ x, y, z }) => [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))];

/** @param {Vector3} way */
const offAhead = ({ x, y, z }) => Math.atan2(Math.hypot(x, y), z);

/** A point that follows another, on critically damped springs. They are solved exactly, so a step may have any length. */
class Follower {
  /** Its angles to the left and up, 1 over its distance, and how much the character looks at it. */
  #values = [0, 0, 1, 0];
  #speeds = [0, 0, 0, 0];
  #stiffness;

  /** @param {number} stiffness */
  constructor(stiffness) {
    this.#stiffness = stiffness;
  }

  get weight() {
    return clamp(this.#values[3], 0, 1);
  }

  /**
   * @param {Vector3 | null} way To the point, from where the eyes rest.
   * @param {number} seconds
   */
  advance(way, seconds) {
    const [values, speeds, stiffness] = [this.#values, this.#speeds, this.#stiffness];
    const goals = way ? [...anglesOf(way), 1 / Math.max(way.length(), 1e-6), 1] : [...values.slice(0, 3), 0];
    goals[0] += 2 * Math.PI * Math.round((values[0] - goals[0]) / (2 * Math.PI));
    const isFresh = this.weight < 1e-3;
    for (const [i, goal] of goals.entries()) {
      if (i < 3 && isFresh) values[i] = goal;
      if (i < 3 && (isFresh || !way)) speeds[i] = 0;
      const [gap, decay] = [values[i] - goal, Math.exp(-stiffness * seconds)];
      const drift = (speeds[i] + stiffness * gap) * seconds;
      [values[i], speeds[i]] = [goal + (gap + drift) * decay, (speeds[i] - stiffness * drift) * decay];
    }
  }

  /** @param {Vector3} way Takes the way to it. */
  read(way) {
    const [left, up, nearness] = this.#values;
    return way.setFromSphericalCoords(1 / Math.max(nearness, 1e-9), Math.PI / 2 - up, left);
  }
}

export class Look {
  /** Where the eyes look, each as a share of its limit. */
  gaze = { left: 0, up: 0 };
  #top;
  #joints;
  #eyeBones;
  #headShare;
  /** Between the eyes: from the head's joint, and at rest in the space of `top`. */
  #eyes;
  #origin;
  /** @type {Vector3 | null} */
  #point = null;
  #followers = [new Follower(STIFFNESS.head), new Follower(STIFFNESS.eyes)];
  /** What the clip had given each joint that is turned now. @type {Map<Object3D, Quaternion>} */
  #played = new Map();
  #scratch;

  /**
   * @param {Object3D} top The character, at rest.
   * @param {Map<string, Object3D>} slots
   * @param {number[] | undefined} eyes Between them, in metres from the head's joint, if a face says so.
   * @param {boolean} hasGaze Whether that face can show one.
   */
  constructor(top, slots, eyes, hasGaze) {
    const [chest, neck, head] = ['Chest', 'Neck', 'Head'].map((slot) => slots.get(slot) ?? top);
    this.#top = top;
    this.#joints = { chest, neck, head };
    this.#eyeBones = ['LeftEye', 'RightEye'].flatMap((slot) => slots.get(slot) ?? []);
    this.#headShare = hasGaze || this.#eyeBones.some((eye) => eye.userData.look_limits?.[0] !== 0) ? SHARES.head : 1;
    const { y, z } = this.#eyeBones[0]?.position ?? { y: 0, z: 0 };
    this.#eyes = head.position.clone().fromArray(eyes ?? [0, y, z]);
    this.#origin = top.worldToLocal(head.localToWorld(this.#eyes.clone()));
    const [way, at, turn, part] = [
      head.position.clone(),
      head.position.clone(),
      head.quaternion.clone(),
      head.quaternion.clone(),
    ];
    this.#scratch = { way, at, turn, part, angles: head.rotation.clone() };
  }

  /** @param {{x: number, y: number, z: number} | null} point In the world. It is copied. */
  aim(point) {
    if (point && !Number.isFinite(point.x + point.y + point.z))
      throw new TypeError('give lookAt a finite x, y and z, or null');
    this.#point = point ? (this.#point ?? this.#eyes.clone()).set(point.x, point.y, point.z) : null;
  }

  /** Gives the joints back what the clip had given them, since a clip may not key them. */
  undo() {
    for (const [joint, played] of this.#played) joint.quaternion.copy(played);
    this.#played.clear();
    this.gaze.left = this.gaze.up = 0;
  }

  /** @param {number} seconds */
  apply(seconds) {
    const [forHead, forEyes] = this.#followers;
    const way = this.#point && this.#top.worldToLocal(this.#scratch.way.copy(this.#point)).sub(this.#origin);
    // A game may hide a character by a scale of 0, which leaves no way to the point.
    for (const follower of this.#followers)
      follower.advance(way && Number.isFinite(way.length()) ? way : null, seconds);
    if (forHead.weight < 1e-4 || !this.#top.matrixWorld.determinant()) return;
    const { neck, head } = this.#joints;
    for (const joint of [neck, head, ...this.#eyeBones]) this.#played.set(joint, joint.quaternion.clone());
    this.#turnHead(forHead);
    this.#turnEyes(forEyes);
  }

  /** @param {Follower} follower */
  #turnHead(follower) {
    const [{ neck, head }, { at, turn, part }] = [this.#joints, this.#scratch];
    const [seen, weight] = this.#inChest(follower);
    const point = seen.sub(this.#pivot());
    // A point's bearing would flip as it passed overhead, and its swing from straight ahead does not.
    const [swing, bearing] = [this.#headShare * offAhead(point), Math.atan2(point.y, point.x)];
    const [x, y] = [swing * Math.cos(bearing), swing * Math.sin(bearing)];
    const [aside, high] = [clamp(x, -LIMITS.aside, LIMITS.aside), clamp(y, -LIMITS.down, LIMITS.up)];
    const limited = Math.hypot(aside, high);
    const [left, up] = anglesOf(at.set(aside, high, 0).setLength(Math.sin(limited)).setZ(Math.cos(limited)));
    this.#turnBy(clamp(left, -LIMITS.aside, LIMITS.aside), up);
    neck.quaternion.slerp(part.identity().slerp(turn, SHARES.neck), weight);
    head.quaternion.slerp(part.invert().multiply(turn), weight);
  }

  /** @param {Follower} follower */
  #turnEyes(follower) {
    const { chest, head } = this.#joints;
    const [point, weight] = this.#inChest(follower);
    const { x, y, z } = head.worldToLocal(chest.localToWorld(point)).sub(this.#eyes);
    // Beyond the eyes' limits only the side counts, so a point beside or behind the head is brought forward.
    const seen = anglesOf(point.set(x, y, Math.max(z, 0.5 * Math.hypot(x, y))));
    const [left, up] = [EYE_LIMITS.aside, EYE_LIMITS.up].map((limit, i) => clamp(seen[i] / limit, -1, 1));
    for (const eye of this.#eyeBones) {
      /** A VRM's own, in degrees. @type {number[]} */
      const own = eye.userData.look_limits ?? [Infinity, Infinity];
      const [aside, high] = [EYE_LIMITS.aside, EYE_LIMITS.up].map((limit, i) => Math.min(limit, own[i] * RADIANS));
      eye.quaternion.slerp(this.#turnBy(left * aside, up * high), weight);
    }
    [this.gaze.left, this.gaze.up] = [weight * left, weight * up];
  }

  /**
   * A follower's point in the chest's space, and its weight.
   * @param {Follower} follower
   * @returns {[Vector3, number]}
   */
  #inChest(follower) {
    const point = this.#joints.chest.worldToLocal(
      this.#top.localToWorld(follower.read(this.#scratch.way).add(this.#origin)),
    );
    const ahead = clamp((BEHIND.to - offAhead(this.#pivot().negate().add(point))) / (BEHIND.to - BEHIND.from), 0, 1);
    return [point, follower.weight * ahead * ahead * (3 - 2 * ahead)];
  }

  /** In the chest's space: level with the eyes and above the head's joint, where a turn hardly moves it. */
  #pivot() {
    const { neck, head } = this.#joints;
    return this.#scratch.at.set(0, this.#eyes.y, 0).add(neck.position).add(head.position);
  }

  /** @param {number} left @param {number} up */
  #turnBy(left, up) {
    return this.#scratch.turn.setFromEuler(this.#scratch.angles.set(-up, left, 0, 'YXZ'));
  }
}
