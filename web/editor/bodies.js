/** Loading the bodies that rigmap sends, and freeing those that it has replaced. */

/** @import { Texture } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Body } from './server.js' */

import { InstancedMesh, SkinnedMesh } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Actor } from '../stage/actor.js';
import { meshesOf } from '../stage/hull.js';

export class Bodies {
  /** Each file of images, with the textures that have been taken from it. @type {Map<string, {gltf: GLTF, taken: Set<Texture>}>} */
  #images = new Map();
  #pack;

  /** @param {GLTF} pack */
  constructor(pack) {
    this.#pack = pack;
  }

  /**
   * @param {Body} body
   * @param {Map<string, ArrayBuffer>} files
   */
  async load(body, files) {
    const bytes = (/** @type {string} */ name) => /** @type {ArrayBuffer} */ (files.get(name));
    const images = this.#images.get(body.textures) ?? {
      gltf: await new GLTFLoader().parseAsync(bytes(body.textures), ''),
      taken: new Set(),
    };
    this.#images.set(body.textures, images);
    // A format that the browser cannot decode leaves the material plain.
    const loadTexture = async (/** @type {number} */ index) => {
      const texture = await Promise.resolve()
        .then(() => images.gltf.parser.getDependency('texture', index))
        .catch(() => null);
      if (texture) images.taken.add(texture);
      return texture;
    };
    const loader = new GLTFLoader().register(() => ({ name: 'rigmap_images', loadTexture }));
    const gltf = await loader.parseAsync(bytes(body.glb), '');
    return new Actor(body, gltf, await gltf.parser.getDependencies('node'), this.#pack);
  }

  /**
   * @param {Actor[]} actors
   * @param {string[]} kept The files of images that are still in use.
   */
  free(actors, kept) {
    for (const actor of actors) {
      for (const mesh of meshesOf(actor.scene)) {
        [mesh.geometry, mesh.material].flat().forEach((owned) => owned.dispose());
        if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
        if (mesh instanceof InstancedMesh) mesh.dispose();
      }
      actor.sun.dispose();
    }
    for (const [name, { taken }] of [...this.#images].filter(([name]) => !kept.includes(name))) {
      taken.forEach((texture) => texture.dispose());
      this.#images.delete(name);
    }
  }
}
