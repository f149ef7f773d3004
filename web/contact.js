/**
 * Keeps a posed character on the floor and its arms out of its body, by the capsules that rigmap stored in it. It keeps
 * nothing from one frame to the next. `docs/contact.md` describes the data and the steps.
 */

/** @import { Object3D, Quaternion, Vector3 } from 'three' */

/**
 * @typedef {object} Collider `Root`'s `extras.collider`. Each place is in metres from its slot's joint.
 * @property {{slot: string, from: number[], to: number[], radius: number}[]} capsules
 * @property {{slot: string, at: number[]}[]} [points]
 *
 * @typedef {object} Joint A joint, and where it is in the space of `Root`'s parent.
 * @property {Object3D} node
 * @property {Joint | undefined} parent
 * @property {Vector3} place
 * @property {Quaternion} rotation
 *
 * @typedef {object} Capsule
 * @property {string} slot
 * @property {Joint} joint
 * @property {Vector3[]} own Its two ends, from the joint.
 * @property {Vector3[]} ends The same, posed.
 * @property {number} radius
 *
 * @typedef {{sign: number, shoulder: Joint, capsules: Capsule[]}} Arm
 * @typedef {{hip: Joint, knee: Joint, ankle: Joint, sole: Capsule[]}} Leg
 */

const OBSTACLES = /^(Hips|Spine|Chest|Neck|Head|(Left|Right)(Shoulder|UpperLeg))$/;
const ROUNDS = 8;

/** It keeps a push along the arm from becoming a wide turn. */
const DAMPING = 0.2;
const WIDEST_RADIANS = 0.17;
/** How far a push leans outwards, for each metre of its depth. */
const OUTWARDS = 2;
const MOST_BEND_RADIANS = (160 * Math.PI) / 180;
/** Where along an arm's capsule it is tested. */
const PROBES = [0, 0.5, 1];

export class Contact {
  /** Parents first. @type {Map<Object3D, Joint>} */
  #joints = new Map();
  /** @type {Capsule[]} */
  #capsules = [];
  /** @type {Arm[]} */
  #arms = [];
  /** Those that have a knee. @type {Leg[]} */
  #legs = [];
  #obstacles;
  /** The trunk, the head and the thighs, with their points. */
  #carrying;
  #hips;
  #chest;
  #scratch;
  /** With the scratch torque, it sums the pushes of one round. */
  #inertia = 0;

  /**
   * @param {Collider} collider
   * @param {Map<string, Object3D>} slots The character's joints, by their slots' names.
   * @param {Object3D} hips
   */
  constructor({ capsules, points = [] }, slots, hips) {
    const vector = (at = [0, 0, 0]) => hips.position.clone().fromArray(at);
    const jointOf = (/** @type {string} */ slot) => this.#follow(slots.get(slot) ?? hips, hips);
    const unknown = [...capsules, ...points].find(({ slot }) => !slots.has(slot));
    if (unknown)
      throw new Error(
        `the collider names no slot "${unknown.slot}"; correct it, or run \`rigmap convert\` on the character`,
      );
    const dots = points.map(({ slot, at }) => ({ slot, from: at, to: at, radius: 0 }));
    for (const { slot, from, to, radius } of [...capsules, ...dots]) {
      const [own, ends] = [[from, to].map(vector), [vector(), vector()]];
      this.#capsules.push({ slot, joint: jointOf(slot), own, ends, radius });
    }
    for (const [side, sign] of Object.entries({ Left: 1, Right: -1 })) {
      const own = this.#capsules.filter(({ slot }) =>
        ['UpperArm', 'LowerArm', 'Hand'].some((it) => slot === side + it),
      );
      this.#arms.push({ sign, shoulder: jointOf(`${side}UpperArm`), capsules: own });
      const [hip, knee, ankle] = ['UpperLeg', 'LowerLeg', 'Foot'].map((part) => jointOf(side + part));
      const sole = this.#capsules.filter(({ slot }) => slot === `${side}Foot` || slot === `${side}Toes`);
      if (!knee.node.userData.filler) this.#legs.push({ hip, knee, ankle, sole });
    }
    this.#obstacles = this.#capsules.slice(0, capsules.length).filter(({ slot }) => OBSTACLES.test(slot));
    this.#carrying = this.#capsules.filter(({ slot }) => OBSTACLES.test(slot));
    this.#hips = jointOf('Hips');
    this.#chest = jointOf('Chest');
    const [outwards, lever, probe, way, axis, torque] = Array.from({ length: 6 }, () => vector());
    this.#scratch = {
      outwards,
      lever,
      probe,
      way,
      axis,
      torque,
      swing: hips.quaternion.clone(),
      turn: hips.quaternion.clone(),
    };
  }

  /**
   * Corrects the pose that the joints have now.
   * @param {number} floor The floor's level under the character's origin, in metres; -Infinity for none.
   * @param {number} grounded From 1 where the body is to be brought down to the floor, to 0 where it is in the air.
   */
  apply(floor, grounded) {
    this.#pose();
    const carried = lowest(this.#carrying) - floor;
    const gap = Math.max(0, lowest(this.#capsules));
    this.#raise(carried < 0 ? -carried : -gap * grounded);
    for (const leg of this.#legs) this.#raiseFoot(leg, floor);
    this.#pose();
    for (const arm of this.#arms) this.#clear(arm, floor);
    this.#pose();
    this.#raise(Math.max(0, floor - lowest(this.#capsules)));
  }

  /**
   * @param {Object3D} node
   * @param {Object3D} hips
   * @returns {Joint}
   */
  #follow(node, hips) {
    const parent = node.parent && node !== hips.parent ? this.#follow(node.parent, hips) : undefined;
    const joint = this.#joints.get(node) ?? {
      node,
      parent,
      place: node.position.clone(),
      rotation: node.quaternion.clone(),
    };
    this.#joints.set(node, joint);
    return joint;
  }

  #pose() {
    for (const { node, parent, place, rotation } of this.#joints.values()) {
      place.copy(node.position);
      rotation.copy(node.quaternion);
      if (!parent) continue;
      place.applyQuaternion(parent.rotation).add(parent.place);
      rotation.premultiply(parent.rotation);
    }
    for (const { joint, own, ends } of this.#capsules) {
      for (let end = 0; end < 2; end++) ends[end].copy(own[end]).applyQuaternion(joint.rotation).add(joint.place);
    }
  }

  /** @param {number} metres */
  #raise(metres) {
    if (!metres || !this.#hips.parent) return;
    const { way, turn } = this.#scratch;
    this.#hips.node.position.add(way.set(0, metres, 0).applyQuaternion(turn.copy(this.#hips.parent.rotation).invert()));
    this.#pose();
  }

  /**
   * Bends a knee so that the sole is out of the floor. The foot stays turned as it was.
   * @param {Leg} leg
   * @param {number} floor
   */
  #raiseFoot({ hip, knee, ankle, sole }, floor) {
    const rise = Math.min(floor - lowest(sole), hip.place.distanceTo(ankle.place) / 2);
    if (!(rise > 0)) return;
    const { lever: thigh, probe: shin, way: target, axis: hinge, torque: normal, swing, turn } = this.#scratch;
    thigh.subVectors(knee.place, hip.place);
    shin.subVectors(ankle.place, knee.place);
    target.addVectors(thigh, shin).y += rise;
    hinge.set(1, 0, 0).applyQuaternion(hip.rotation);
    // The law of cosines, in the plane that the knee bends in.
    const alongHinge = thigh.dot(hinge) * shin.dot(hinge);
    const [sine, cosine] = [normal.crossVectors(thigh, shin).dot(hinge), thigh.dot(shin) - alongHinge];
    const wanted =
      ((target.lengthSq() - thigh.lengthSq() - shin.lengthSq()) / 2 - alongHinge) / (Math.hypot(sine, cosine) || 1);
    const bend = Math.atan2(sine, cosine);
    turn.setFromAxisAngle(
      hinge,
      Math.min(Math.acos(Math.min(1, Math.max(-1, wanted))), Math.max(MOST_BEND_RADIANS, Math.abs(bend))) - bend,
    );
    swing.setFromUnitVectors(shin.applyQuaternion(turn).add(thigh).normalize(), target.normalize());
    hip.rotation.premultiply(swing);
    knee.rotation.premultiply(turn).premultiply(swing);
    this.#keep(hip);
    this.#keep(knee);
    this.#keep(ankle);
  }

  /** Gives a joint's node the rotation that the joint has now. @param {Joint} joint */
  #keep({ node, parent, rotation }) {
    if (parent) node.quaternion.copy(this.#scratch.turn.copy(parent.rotation).invert().multiply(rotation).normalize());
  }

  /**
   * Swings an arm about its shoulder. Each round takes the mean of the rotations that would each undo one overlap.
   * @param {Arm} arm
   * @param {number} floor
   */
  #clear({ sign, shoulder, capsules }, floor) {
    const { outwards, lever, torque, swing, turn } = this.#scratch;
    outwards.set(sign, 0, 0.5).applyQuaternion(this.#chest.rotation);
    swing.identity();
    for (let round = 0; round < ROUNDS; round++) {
      torque.setScalar(0);
      this.#inertia = 0;
      for (const { ends, radius } of capsules) {
        for (const share of PROBES) {
          lever.lerpVectors(ends[0], ends[1], share).sub(shoulder.place).applyQuaternion(swing);
          this.#clearProbe(shoulder.place, radius, floor);
        }
      }
      if (this.#inertia === 0) break;
      const radians = Math.min(torque.length() / (this.#inertia + 1e-12), WIDEST_RADIANS);
      swing.premultiply(turn.setFromAxisAngle(torque.normalize(), radians));
    }
    if (swing.w === 1) return;
    shoulder.rotation.premultiply(swing);
    this.#keep(shoulder);
  }

  /**
   * The probe is at the end of the scratch lever.
   * @param {Vector3} shoulder
   * @param {number} radius
   * @param {number} floor
   */
  #clearProbe(shoulder, radius, floor) {
    const { outwards, lever, probe, way, axis } = this.#scratch;
    for (const obstacle of this.#obstacles) {
      axis.subVectors(obstacle.ends[1], obstacle.ends[0]);
      probe.addVectors(shoulder, lever).sub(obstacle.ends[0]);
      const along = Math.min(1, Math.max(0, probe.dot(axis) / Math.max(axis.lengthSq(), 1e-12)));
      const depth = obstacle.radius + radius - way.copy(probe).addScaledVector(axis, -along).length();
      // The deeper it is, the more it leaves by its own side, so it does not flip as it passes the axis.
      if (depth > 0) this.#push(way.addScaledVector(outwards, depth * OUTWARDS), depth);
    }
    const depth = floor + radius - shoulder.y - lever.y;
    if (depth > 0) this.#push(way.set(outwards.x * depth, lever.length(), outwards.z * depth), depth);
  }

  /**
   * The end of the scratch lever is to move `depth` along `way`. A deeper overlap counts for more.
   * @param {Vector3} way
   * @param {number} depth
   */
  #push(way, depth) {
    const { lever, axis, torque } = this.#scratch;
    axis.crossVectors(lever, way.normalize());
    torque.addScaledVector(axis, depth * depth);
    this.#inertia += (axis.lengthSq() + DAMPING * lever.lengthSq()) * depth;
  }
}

/** @param {Capsule[]} capsules */
function lowest(capsules) {
  let low = Infinity;
  for (const { ends, radius } of capsules) low = Math.min(low, ends[0].y - radius, ends[1].y - radius);
  return low;
}
