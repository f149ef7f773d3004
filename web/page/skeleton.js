/** A character's bones, drawn over it in their chips' colours, and found under the pointer. */

/** @import { Camera, Object3D } from 'three' */
/** @import { Bone, Character } from './data.js' */

import { Color, ConeGeometry, Group, InstancedMesh, Line3, Matrix4, MeshBasicMaterial } from 'three';
import { Quaternion, SphereGeometry, Vector3 } from 'three';

const COLOURS = { ok: '#4cd07d', unset: '#f0c445', missing: '#ff6b66', invalid: '#ff6b66' };
const PLAIN = '#f2f4f8';
const PICKED = '#2f9bff';
/** How near, in pixels, a click must be to a joint, and to a bone's shaft. */
const REACH = { joint: 7, shaft: 14 };
const UP = new Vector3(0, 1, 0);

/** @typedef {{bone: Bone, node: Object3D, at: Vector3, colour: Color, radius: number, parent?: Joint}} Joint */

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
      const colour = new Color(chip ? COLOURS[chip.status] : bone.slot ? COLOURS.ok : PLAIN);
      return { bone, node: nodes[bone.node], at: new Vector3(), colour, radius: height * (chip ? 0.011 : 0.006) };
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

  /** Follows the character's pose. @param {Bone} [picked] */
  update(picked) {
    const [matrix, turn, along, size] = [new Matrix4(), new Quaternion(), new Vector3(), new Vector3()];
    const highlight = new Color(PICKED);
    for (const { node, at } of this.#joints) node.getWorldPosition(at);
    for (const [i, { bone, at, colour, radius, parent }] of this.#joints.entries()) {
      this.#balls.setMatrixAt(i, matrix.compose(at, turn, size.setScalar(bone === picked ? radius * 1.8 : radius)));
      this.#balls.setColorAt(i, bone === picked ? highlight : colour);
      const length = along.subVectors(at, parent?.at ?? at).length();
      turn.setFromUnitVectors(UP, length > 0 ? along.normalize() : UP);
      const width = length > 0 ? Math.min(radius, parent?.radius ?? 0) : 0;
      this.#shafts.setMatrixAt(i, matrix.compose(parent?.at ?? at, turn, size.set(width, length, width)));
      this.#shafts.setColorAt(
        i,
        parent && parent.bone === picked ? highlight : bone.slot && parent ? parent.colour : colour,
      );
    }
    for (const { instanceMatrix, instanceColor } of [this.#balls, this.#shafts]) {
      instanceMatrix.needsUpdate = true;
      if (instanceColor) instanceColor.needsUpdate = true;
    }
  }

  /**
   * The bones under the pointer, as of the last `update`: those whose joint is there, and else whose shaft is.
   * @param {{clientX: number, clientY: number}} pointer
   * @param {Camera} camera
   * @param {DOMRect} frame Where the camera's picture is.
   * @returns {Bone[]}
   */
  under({ clientX, clientY }, camera, frame) {
    const aim = new Vector3(clientX - frame.left, frame.bottom - clientY, 0);
    const onScreen = (/** @type {Joint} */ { at }) =>
      at
        .clone()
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
