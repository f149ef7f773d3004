/** A body's outermost vertices, each fixed to the bone that moves it most: a cheap outline of any pose. */

/** @import { Object3D } from 'three' */

import { Mesh, SkinnedMesh, Vector3 } from 'three';

/** To the faces, edges and corners of a cube. */
const DIRECTIONS = [-1, 0, 1]
  .flatMap((x) => [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((z) => new Vector3(x, y, z))))
  .filter((direction) => direction.lengthSq() > 0);

/**
 * The place in its skeleton of the bone that moves a vertex most. rigmap writes that one first.
 * @param {SkinnedMesh} mesh
 * @param {number} vertex
 */
export const heaviestJoint = (mesh, vertex) => mesh.geometry.attributes.skinIndex.getX(vertex);

/** @param {Object3D} body */
export function meshesOf(body) {
  /** @type {Mesh[]} */
  const meshes = [];
  body.traverse((node) => node instanceof Mesh && meshes.push(node));
  return meshes;
}

export class Hull {
  /** @type {{node: Object3D, local: Vector3, at: Vector3}[]} */
  #points;
  #body;

  /**
   * @param {Object3D} body At rest.
   * @param {Object3D[]} joints They count if there is no mesh.
   * @param {number} reach What rests further from the origin than this is scenery.
   */
  constructor(body, joints, reach) {
    const outermost = meshesOf(body).flatMap(outermostOf);
    const all = outermost.length ? outermost : joints.map((node) => ({ node, local: new Vector3() }));
    this.#body = body;
    this.#points = all.map((point) => ({ ...point, at: new Vector3() }));
    this.points();
    this.#points = this.#points.filter(({ at }) => at.length() <= reach);
  }

  /** Where they are now. The next call moves the same vectors. */
  points() {
    this.#body.updateMatrixWorld();
    return this.#points.map(({ node, local, at }) => at.copy(local).applyMatrix4(node.matrixWorld));
  }
}

/** @param {Mesh} mesh */
function outermostOf(mesh) {
  const [{ position }, skin, point] = [mesh.geometry.attributes, mesh instanceof SkinnedMesh && mesh, new Vector3()];
  /** @type {Map<number, {reach: number, vertex: number}[]>} */
  const byJoint = new Map();
  for (let vertex = 0; vertex < position.count; vertex++) {
    const joint = skin ? heaviestJoint(skin, vertex) : 0;
    const best = byJoint.get(joint) ?? DIRECTIONS.map(() => ({ reach: -Infinity, vertex }));
    byJoint.set(joint, best);
    point.fromBufferAttribute(position, vertex);
    for (let i = 0; i < DIRECTIONS.length; i++) {
      const reach = point.dot(DIRECTIONS[i]);
      if (reach > best[i].reach) best[i] = { reach, vertex };
    }
  }
  return [...byJoint].flatMap(([joint, best]) =>
    [...new Set(best.map(({ vertex }) => vertex))].map((vertex) => {
      const local = new Vector3().fromBufferAttribute(position, vertex);
      if (!skin) return { node: /** @type {Object3D} */ (mesh), local };
      return { node: skin.skeleton.bones[joint], local: local.applyMatrix4(skin.skeleton.boneInverses[joint]) };
    }),
  );
}
