/** The surface of a body that stands still: lighting the vertices that a bone moves, and what a ray meets. */

/** @import { Object3D, Ray } from 'three' */
/** @import { Actor } from '../stage/actor.js' */
/** @import { Bone } from '../stage/types.js' */

import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, MeshBasicMaterial, Raycaster, SkinnedMesh } from 'three';
import { Vector3 } from 'three';
import { heaviestJoint, meshesOf } from '../stage/hull.js';

/** How brightly a vertex is lit that the bone carries along through another. */
const CARRIED = 0.22;

export class Skin {
  /** @type {Bone | undefined} */
  #lit;
  /** Each mesh with its vertices where they are drawn, for rays. They are made on first use. @type {Mesh[] | undefined} */
  #solids;
  #meshes;
  #actor;

  /** @param {Actor} actor */
  constructor(actor) {
    this.#actor = actor;
    this.#meshes = meshesOf(actor.body);
    for (const mesh of this.#meshes) {
      // Parts that share a mesh may follow different bones.
      if (mesh.geometry.hasAttribute('lit')) mesh.geometry = mesh.geometry.clone();
      const { count } = mesh.geometry.attributes.position;
      mesh.geometry.setAttribute('lit', new BufferAttribute(new Float32Array(count), 1));
      for (const material of [mesh.material].flat()) material.onBeforeCompile = addLight;
    }
  }

  /** @param {Bone | undefined} bone */
  light(bone) {
    if (bone?.id === this.#lit?.id) return;
    this.#lit = bone;
    const [own, below] = [bone && this.#actor.nodes[bone.node], new Set()];
    own?.traverse((node) => below.add(node));
    const brightness = (/** @type {Object3D | undefined} */ node) =>
      own && node === own ? 1 : CARRIED * Number(below.has(node));
    for (const mesh of this.#meshes) {
      const { lit, skinIndex, skinWeight } = mesh.geometry.attributes;
      const joints = mesh instanceof SkinnedMesh ? mesh.skeleton.bones.map(brightness) : null;
      lit.array.fill(joints ? 0 : brightness(this.#holder(mesh)?.node));
      for (let i = 0; joints && i < 4 * lit.count; i++) {
        lit.array[i >> 2] += joints[skinIndex.getComponent(i >> 2, i & 3)] * skinWeight.getComponent(i >> 2, i & 3);
      }
      lit.needsUpdate = true;
    }
  }

  /** The bone that most moves the surface where a ray first meets it. @param {Ray} ray */
  boneOn(ray) {
    const [hit] = this.#hits(ray);
    const mesh = hit && this.#meshes[hit.object.userData.place];
    if (!hit?.face || !hit.barycoord || !(mesh instanceof SkinnedMesh)) return mesh && this.#holder(mesh)?.bone;
    const shares = hit.barycoord.toArray();
    const vertex = [hit.face.a, hit.face.b, hit.face.c][shares.indexOf(Math.max(...shares))];
    return this.#holder(mesh.skeleton.bones[heaviestJoint(mesh, vertex)])?.bone;
  }

  /**
   * A point on a ray, moved along it into the nearest stretch of the body, if it is in none.
   * @param {Ray} ray
   * @param {Vector3} point
   */
  inside(ray, point) {
    const own = ray.origin.distanceTo(point);
    /** @type {[number, number][]} */
    const stretches = [];
    let [layers, start] = [0, 0];
    for (const { distance, face } of this.#hits(ray)) {
      const isEntry = (face?.normal.dot(ray.direction) ?? 0) < 0;
      if (isEntry && layers++ === 0) start = distance;
      if (!isEntry && layers > 0 && --layers === 0) stretches.push([start, distance]);
    }
    const gap = (/** @type {number[]} */ [from, to]) => Math.max(from - own, own - to);
    const [nearest] = stretches.sort((a, b) => gap(a) - gap(b));
    return nearest && gap(nearest) > 0 && !layers ? ray.at((nearest[0] + nearest[1]) / 2, new Vector3()) : point;
  }

  /** The nearest bone at or above a node. @param {Object3D} from */
  #holder(from) {
    const { character, nodes } = this.#actor;
    for (let node = /** @type {Object3D | null} */ (from); node; node = node.parent) {
      const bone = character.bones.find((bone) => nodes[bone.node] === node);
      if (bone) return { bone, node };
    }
    return undefined;
  }

  /** @param {Ray} ray */
  #hits(ray) {
    this.#actor.body.updateMatrixWorld();
    this.#solids ??= this.#meshes.map(solidOf);
    return new Raycaster(ray.origin, ray.direction).intersectObjects(this.#solids, false);
  }
}

/**
 * @param {Mesh} mesh
 * @param {number} place
 */
function solidOf(mesh, place) {
  const [{ count }, point] = [mesh.geometry.attributes.position, new Vector3()];
  const positions = new BufferAttribute(new Float32Array(3 * count), 3);
  for (let i = 0; i < count; i++)
    mesh
      .getVertexPosition(i, point)
      .applyMatrix4(mesh.matrixWorld)
      .toArray(positions.array, 3 * i);
  const geometry = new BufferGeometry().setAttribute('position', positions).setIndex(mesh.geometry.index);
  return Object.assign(new Mesh(geometry, new MeshBasicMaterial({ side: DoubleSide })), { userData: { place } });
}

/** Faces that turn away stay darker, so that the lit shape can be read. @param {{vertexShader: string, fragmentShader: string}} shader */
function addLight(shader) {
  const declared = 'varying float vLit;\nvarying vec3 vSeen;\n';
  const passed = '$&\nvLit = lit;\nvSeen = mvPosition.xyz;';
  const facing = 'abs(normalize(cross(dFdx(vSeen), dFdy(vSeen))).z)';
  const mixed = `$&\ngl_FragColor.rgb = mix(gl_FragColor.rgb, vec3(1.0, 0.5, 0.1) * (0.6 + 0.4 * ${facing}), 0.9 * sqrt(max(vLit, 0.0)));`;
  shader.vertexShader = `attribute float lit;\n${declared}${shader.vertexShader.replace('#include <project_vertex>', passed)}`;
  shader.fragmentShader = declared + shader.fragmentShader.replace('#include <dithering_fragment>', mixed);
}
