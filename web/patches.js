/** One instance's eyes, brows and mouth: materials of its own, whose textures are views of one shared atlas. */

/** @import { Mesh, MeshStandardMaterial, Object3D, Texture } from 'three' */

/** @typedef {Record<string, Record<string, number[]>>} Cells By feature and name, the offset that shows a cell. */

/** In UV: how far an eye slides for a look at its limit. A cell is 0.25 wide, and has a clear border. */
const SLIDE = 0.028;
/** Each patch's feature, and which way its U runs to the character's left. @type {Record<string, [string, number]>} */
const PATCHES = { left_eye: ['eyes', 1], right_eye: ['eyes', -1], brows: ['brows', 0], mouth: ['mouth', 0] };

/** Every file has its own copy of the atlas, and all use the first. @type {Map<string, {texture: Texture, users: number}>} */
const atlases = new Map();

export class Patches {
  /** @type {{material: MeshStandardMaterial, map: Texture, key: string, feature: string, side: number}[]} */
  #all = [];
  #cells;

  /**
   * @param {Object3D} top
   * @param {{atlas?: string, cells?: Cells}} face
   */
  constructor(top, { atlas, cells = {} }) {
    this.#cells = cells;
    top.traverse((node) => {
      const mesh = /** @type {Mesh<any, MeshStandardMaterial>} */ (node);
      const [patch, own] = [PATCHES[mesh.material?.userData?.face_patch], mesh.material?.map];
      if (!patch || !own) return;
      const key = `${atlas} ${/** @type {{width?: number} | null} */ (own.image)?.width}`;
      const shared = atlases.get(key) ?? { texture: own, users: 0 };
      atlases.set(key, { ...shared, users: shared.users + 1 });
      const map = shared.texture.clone();
      // The clear part of a patch must cast no shadow, and from afar the gap under it is finer than the depth buffer.
      const settings = { map, alphaTest: 0.01, polygonOffset: true, polygonOffsetUnits: -4 };
      mesh.material = Object.assign(mesh.material.clone(), settings);
      this.#all.push({ material: mesh.material, map, key, feature: patch[0], side: patch[1] });
    });
  }

  /**
   * @param {Record<string, string>} names A cell for each feature.
   * @param {{left: number, up: number}} gaze Each from -1 to 1.
   */
  show(names, { left, up }) {
    for (const { map, feature, side } of this.#all) {
      const [u, v] = this.#cells[feature]?.[names[feature]] ?? [0, 0];
      map.offset.set(u - side * left * SLIDE, v + Math.abs(side) * up * SLIDE);
    }
  }

  dispose() {
    for (const { material, map, key } of this.#all.splice(0)) {
      material.dispose();
      map.dispose();
      const shared = atlases.get(key);
      if (shared && --shared.users === 0) atlases.delete(key);
    }
  }
}
