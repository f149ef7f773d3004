/** A character's bones, drawn over it in their chips' colours, and found under the pointer. */

/** @import { Camera, Object3D } from 'three' */
/** @import { Bone, Character } from './types.js' */

import { Color, ConeGeometry, Group, InstancedMesh, Line3, Matrix4, MeshBasicMaterial } from 'three';
import { Quaternion, SphereGeometry, Vector3 } from 'three';

const COLOURS = { ok: '#4cd07d', unset: '#f0c445', missing: '#ff6b66', invalid: '#ff6b66' };
const PLAIN = '#f2f4f8';
const MARKED = { picked: new Color('#2f9bff'), hovered: new Color('#ffe9a8'), barred: new Color('#7d8698') };
/** How near, in pixels, a click must be to a joint, and to a bone's shaft. */
const REACH = { joint: 7, shaft: 14 };
/** The chips of fingers, eyes and the jaw come after these. */
const CORE_SLOTS = 21;
const UP = new Vector3(0, 1, 0);

/** @typedef {{bone: Bone, node: Object3D, at: Vector3, colour: Color, radius: number, parent?: Joint}} Joint */

/**
 * @typedef {object} Marks Bones that stand out, by their `id`.
 * @property {number} [picked]
 * @property {number} [hovered]
 * @property {Record<number, string>} [barred] Those that would be red in the slot that is being filled.
 * @property {number} [zoom] Bones are drawn thinner when it is over 1, so that fingers can be told apart.
 */

export class Skeleton extends Group {
  /** @type {Joint[]} */
  #joints;
  #balls;
  #shafts;

  /**
   * @param {Character} character
   * @param {Object3D[]} nodes The GLB's nodes, by index.
   */
  constructor({ bones, chips, height }, nodes) {
    super();
    this.#joints = bones.map((bone) => {
      const chip = chips.find(({ slot }) => slot === bone.slot);
      const isMain = chips.slice(0, CORE_SLOTS).some((core) => core === chip);
      const colour = new Color(chip ? COLOURS[chip.weak ? 'unset' : chip.status] : bone.slot ? COLOURS.ok : PLAIN);
      return { bone, node: nodes[bone.node], at: new Vector3(), colour, radius: height * (isMain ? 0.011 : 0.006) };
    });
    // Slots are drawn last, over the bones that share their place.
    this.#joints.sort((a, b) => a.radius - b.radius);
    const byNode = new Map(this.#joints.map((joint) => [joint.node, joint]));
    for (const joint of this.#joints) {
      for (let above = joint.node.parent; above && !joint.parent; above = above.parent)
        joint.parent = byNode.get(above);
    }
    const material = new MeshBasicMaterial({ depthTest: false, transparent: true, toneMapped: false, fog: false });
    this.#shafts = new InstancedMesh(new ConeGeometry(0.7, 1, 4).translate(0, 0.5, 0), material, bones.length);
    this.#balls = new InstancedMesh(new SphereGeometry(1, 10, 6), material, bones.length);
    for (const [i, mesh] of [this.#shafts, this.#balls].entries()) {
      this.add(Object.assign(mesh, { renderOrder: 1000 + i, frustumCulled: false }));
    }
  }

  /** Follows the character's pose. A shaft is its parent's, as a click on it is. @param {Marks} marks */
  update({ picked, hovered, barred = {}, zoom = 1 }) {
    const [matrix, turn, along, size] = [new Matrix4(), new Quaternion(), new Vector3(), new Vector3()];
    const thinning = Math.max(1, zoom) ** -0.7;
    const colourOf = (/** @type {Joint} */ { bone: { id }, colour }) =>
      id === picked ? MARKED.picked : id === hovered ? MARKED.hovered : id in barred ? MARKED.barred : colour;
    for (const { node, at } of this.#joints) node.getWorldPosition(at);
    for (const [i, joint] of this.#joints.entries()) {
      const { bone, at, radius, parent = joint } = joint;
      const swelling = bone.id === picked || bone.id === hovered ? 1.8 : 1;
      this.#balls.setMatrixAt(i, matrix.compose(at, turn, size.setScalar(radius * swelling * thinning)));
      this.#balls.setColorAt(i, colourOf(joint));
      const length = along.subVectors(at, parent.at).length();
      turn.setFromUnitVectors(UP, length > 0 ? along.normalize() : UP);
      const width = length > 0 ? Math.min(radius, parent.radius) * thinning : 0;
      this.#shafts.setMatrixAt(i, matrix.compose(parent.at, turn, size.set(width, length, width)));
      this.#shafts.setColorAt(i, colourOf(parent));
    }
    for (const { instanceMatrix, instanceColor } of [this.#balls, this.#shafts]) {
      instanceMatrix.needsUpdate = true;
      if (instanceColor) instanceColor.needsUpdate = true;
    }
  }

  /**
   * The bones under the pointer: those whose joint is there, and else whose shaft is.
   * @param {{clientX: number, clientY: number}} pointer
   * @param {Camera} camera
   * @param {DOMRect} frame Where the camera's picture is.
   * @returns {Bone[]}
   */
  under({ clientX, clientY }, camera, frame) {
    const aim = new Vector3(clientX - frame.left, frame.bottom - clientY, 0);
    const onScreen = (/** @type {Joint} */ { node }) =>
      node
        .getWorldPosition(new Vector3())
        .project(camera)
        .addScalar(1)
        .multiply(new Vector3(frame.width / 2, frame.height / 2, 0));
    const joints = this.#joints.map((joint) => ({ bone: joint.bone, gap: onScreen(joint).distanceTo(aim) }));
    const shafts = this.#joints.map((joint) => {
      const shaft = new Line3(onScreen(joint.parent ?? joint), onScreen(joint));
      const nearest = shaft.distanceSq() > 0 ? shaft.closestPointToPoint(aim, true, new Vector3()) : shaft.start;
      return { bone: (joint.parent ?? joint).bone, gap: nearest.distanceTo(aim) };
    });
    const near = joints.filter(({ gap }) => gap < REACH.joint);
    const hits = near.length ? near : shafts.filter(({ gap }) => gap < REACH.shaft);
    return [
      ...new Set(
        hits
          .reverse()
          .sort((a, b) => a.gap - b.gap)
          .map(({ bone }) => bone),
      ),
    ];
  }
}
