/** What a character's avatar adds to every clip: its `offsets`, and its bent legs. */

/** @import { Object3D, Quaternion } from 'three' */

export const RADIANS = Math.PI / 180;
const LEG = ['UpperLeg', 'LowerLeg', 'Foot'];

/**
 * The joints under `root` by their slots' names. A joint that was given another name says which slot it is.
 * @param {Object3D} root
 */
export function slotsOf(root) {
  /** @type {Map<string, Object3D>} */
  const slots = new Map();
  root.traverse((joint) => {
    const slot = joint.userData.rigmap_slot;
    if (slot || !slots.has(joint.name)) slots.set(slot ?? joint.name, joint);
  });
  return slots;
}

/**
 * The rotation to put before each joint's keys, for the joints that have one.
 * @param {Object3D} root
 * @param {Map<string, Object3D>} slots
 */
export function offsetsOf(root, slots) {
  /** @type {{offsets?: Record<string, number[]>, bent_legs?: number[]}} */
  const { offsets = {}, bent_legs: bends = [] } = root.userData;
  const bent = bends.flatMap((x, i) => ['Left', 'Right'].map((side) => ({ slot: side + LEG[i], degrees: [x, 0, 0] })));
  const given = Object.entries(offsets).map(([slot, degrees]) => ({ slot, degrees }));
  /** @type {Map<Object3D, Quaternion>} */
  const all = new Map();
  for (const { slot, degrees } of [...bent, ...given]) {
    const [joint, [x, y, z]] = [slots.get(slot), degrees.map((angle) => angle * RADIANS)];
    const turn = root.quaternion.clone().setFromEuler(root.rotation.clone().set(x, y, z, 'XYZ'));
    if (joint) all.set(joint, all.get(joint)?.premultiply(turn) ?? turn);
  }
  return all;
}

/**
 * The share of the hips' height that bent legs take away.
 * @param {Object3D} root
 * @param {Map<string, Object3D>} slots
 */
export function crouchOf(root, slots) {
  /** @type {{bent_legs?: number[], hips_height?: number}} */
  const { bent_legs: [thigh, shin] = [0, 0], hips_height: height = 1 } = root.userData;
  const lost = (/** @type {string} */ end, /** @type {number} */ degrees) =>
    (slots.get(end)?.position.length() ?? 0) * (1 - Math.cos(degrees * RADIANS));
  return Math.min(0.9, (lost('LeftLowerLeg', thigh) + lost('LeftFoot', thigh + shin)) / height);
}
