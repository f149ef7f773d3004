/** Does for a pack's clips what `rigmap grip` bakes into a character's own. `docs/grip.md` describes the data. */

/** @import { Object3D, Quaternion } from 'three' */
/** @import { Share } from './voices.js' */

/**
 * @typedef {{rotation: number[], shift: number[], shown: boolean, upright: boolean, closed: boolean}} Hold
 * @typedef {{usual: Hold, clips: Record<string, Hold>, fist: Record<string, number[]>}} Grip
 */

/** As rigmap compares names: by their letters and digits, in any case. @param {string} name */
const fold = (name) => name.replace(/[^\p{Alphabetic}\p{N}]/gu, '').toLowerCase();

export class Prop {
  #mount;
  #usual;
  #holds;
  /** By each clip's own name. @type {Map<string | null, Hold>} */
  #found = new Map();
  #rest;
  #hipsHeight;
  #scratch;
  #uprightness = 0;
  /** Each joint of the hand, and its rotation round the handle. @type {[Object3D, Quaternion][]} */
  fist;

  /**
   * @param {Object3D} mount A node with a `grip`.
   * @param {Map<string, Object3D>} joints By their slots' names, or else their own.
   * @param {number} hipsHeight
   */
  constructor(mount, joints, hipsHeight) {
    /** @type {Grip} */
    const { usual, clips, fist } = mount.userData.grip;
    const { position, quaternion } = mount;
    this.#mount = mount;
    this.#usual = usual;
    this.#holds = new Map(Object.entries(clips).map(([name, hold]) => [fold(name), hold]));
    this.#rest = position.clone();
    this.#hipsHeight = hipsHeight;
    this.#scratch = {
      place: position.clone(),
      up: position.clone(),
      turn: quaternion.clone(),
      arc: quaternion.clone(),
    };
    this.fist = Object.entries(fist).flatMap(([name, bend]) => {
      const joint = joints.get(name);
      return joint ? [[joint, quaternion.clone().fromArray(bend)]] : [];
    });
  }

  /**
   * Places, shows or hides it, and closes the hand.
   * @param {Share[]} shares They sum to 1.
   */
  hold(shares) {
    const [{ position, quaternion, scale }, { place, turn }] = [this.#mount, this.#scratch];
    let [shown, closed, sum] = [0, 0, 0];
    for (const { clip, share } of shares.filter(({ share }) => share > 0)) {
      const [hold, weight] = [this.#holdIn(clip), share / (sum += share)];
      position.lerp(place.fromArray(hold.shift).multiplyScalar(this.#hipsHeight).add(this.#rest), weight);
      quaternion.slerp(turn.fromArray(hold.rotation).normalize(), weight);
      shown += (Number(hold.shown) - shown) * weight;
      closed += (Number(hold.closed) - closed) * weight;
      this.#uprightness += (Number(hold.upright) - this.#uprightness) * weight;
    }
    scale.setScalar(shown);
    for (const [joint, bend] of this.fist) joint.quaternion.slerp(bend, closed);
  }

  /**
   * Turns its axis up, if its hold says so. Call it when the body has its last pose.
   * @param {Object3D} root
   */
  level(root) {
    if (this.#uprightness < 1e-6) return;
    const { place: axis, up, turn, arc } = this.#scratch;
    turn.identity();
    for (let joint = this.#mount.parent; joint && joint !== root; joint = joint.parent)
      turn.premultiply(joint.quaternion);
    const { quaternion } = this.#mount;
    arc.setFromUnitVectors(
      axis.set(0, 1, 0).applyQuaternion(quaternion),
      up.set(0, 1, 0).applyQuaternion(turn.invert()),
    );
    quaternion.slerp(arc.multiply(quaternion), this.#uprightness);
  }

  /** @param {string | null} clip */
  #holdIn(clip) {
    const hold = this.#found.get(clip) ?? (clip === null ? undefined : this.#holds.get(fold(clip))) ?? this.#usual;
    this.#found.set(clip, hold);
    return hold;
  }
}
