/** One character in a scene of its own, which is posed afresh for each cell that shows it. */

/** @import { Object3D } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Marks } from './skeleton.js' */
/** @import { Character } from './types.js' */

import { Color, Fog, Scene } from 'three';
import { Player } from '../player.js';
import { Hull } from './hull.js';
import { BACKDROP, Gate, SUNLIGHT, TILE, makeFloor, makeSun, sky } from './scenery.js';
import { Skeleton } from './skeleton.js';

/** The share of the light that is left on under a skeleton, so that bones stand out on any costume. */
const DIMMED = 0.4;
/** What rests more than this many of a humanoid's heights from its feet is scenery, and is not framed. */
const REACH = 1.8;

export class Actor {
  scene = new Scene();
  fog = new Fog(BACKDROP);
  hurdle = new Gate('#6cb6ff');
  barrier = new Gate('#c79bff');
  #floor = makeFloor();

  /**
   * @param {Character} character
   * @param {{scene: Object3D}} gltf
   * @param {Object3D[]} nodes The GLB's nodes, by index.
   * @param {GLTF | null} pack
   */
  constructor(character, gltf, nodes, pack) {
    this.character = character;
    this.nodes = nodes;
    this.pack = pack;
    this.body = gltf.scene;
    this.player = pack && character.converted ? new Player(this.body, pack) : null;
    this.sun = makeSun(character.height);
    // A file in centimetres that is no humanoid would stand on a speck of floor.
    if (!character.converted) this.#floor.scale.setScalar(Math.max(1, character.height / 3));
    this.skeleton = new Skeleton(character, nodes);
    const joints = character.bones.map(({ node }) => nodes[node]);
    this.hull = new Hull(this.body, joints, character.humanoid ? REACH * character.height : Infinity);
    // A skinned mesh's bounds are those of its first pose.
    this.body.traverse((node) => Object.assign(node, { castShadow: true, frustumCulled: false }));
    Object.assign(this.scene, { background: new Color(BACKDROP), environment: sky, fog: this.fog });
    this.scene.add(this.body, this.skeleton, this.#floor, this.sun, this.hurdle, this.barrier);
  }

  /**
   * Shows the character as having gone this far, by moving the floor the other way.
   * @param {number} x
   * @param {number} z
   */
  moveFloor(x, z) {
    this.#floor.position.set(-x % TILE, 0, -z % TILE);
  }

  /**
   * One with no mesh shows its skeleton whatever is wanted.
   * @param {boolean} isWanted
   * @param {Marks} marks
   */
  showSkeleton(isWanted, marks) {
    const light = isWanted ? DIMMED : 1;
    [this.scene.environmentIntensity, this.sun.intensity] = [light, light * SUNLIGHT];
    this.#floor.material.color.setScalar(1 / light);
    this.skeleton.visible = isWanted || !this.character.has_mesh;
    if (this.skeleton.visible) this.skeleton.update(marks);
  }

  /** Puts it back at the origin, with nothing in its way. */
  clear() {
    this.body.position.set(0, 0, 0);
    this.hurdle.visible = this.barrier.visible = false;
    this.moveFloor(0, 0);
  }
}
