/** Light, floor and obstacles. */

import { BoxGeometry, CanvasTexture, DirectionalLight, EquirectangularReflectionMapping, Group, Mesh } from 'three';
import { MeshLambertMaterial, PlaneGeometry, RepeatWrapping, SRGBColorSpace } from 'three';

export const BACKDROP = '#394150';
export const SUNLIGHT = 1.9;
/** The floor's pattern repeats after this many metres, which are two squares. */
export const TILE = 1;
const FLOOR_TILES = 200;

/**
 * @param {number} width
 * @param {number} height
 * @param {(pen: CanvasRenderingContext2D) => void} paint
 */
function painted(width, height, paint) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d');
  if (pen) paint(pen);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

/** Light from all round. Without it metal is black, and many generated models are all metal. */
export const sky = painted(128, 64, (pen) => {
  const fade = pen.createLinearGradient(0, 0, 0, 64);
  ['#ffffff', '#d5dae4', '#6b6f7a'].forEach((colour, i) => fade.addColorStop(i / 2, colour));
  pen.fillStyle = fade;
  pen.fillRect(0, 0, 128, 64);
});
sky.mapping = EquirectangularReflectionMapping;

const squares = painted(256, 256, (pen) => {
  pen.fillStyle = '#565f70';
  pen.fillRect(0, 0, 256, 256);
  pen.fillStyle = '#4b5363';
  pen.fillRect(0, 0, 128, 128);
  pen.fillRect(128, 128, 128, 128);
});
Object.assign(squares, { wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 4 });
squares.repeat.setScalar(FLOOR_TILES);

export function makeFloor() {
  const plane = new PlaneGeometry(FLOOR_TILES * TILE, FLOOR_TILES * TILE, 20, 20).rotateX(-Math.PI / 2);
  return Object.assign(new Mesh(plane, new MeshLambertMaterial({ map: squares })), { receiveShadow: true });
}

/** @param {number} height Of the body that casts the shadow. */
export function makeSun(height) {
  const sun = new DirectionalLight('#fff6ea', SUNLIGHT);
  const reach = 1.6 * height;
  sun.position.set(0.5, 4, 2.5).multiplyScalar(height);
  sun.castShadow = true;
  Object.assign(sun.shadow.camera, {
    left: -reach,
    right: reach,
    top: reach,
    bottom: -reach,
    near: 0,
    far: 8 * height,
  });
  sun.shadow.radius = 2;
  return sun;
}

/** A bar across the way, on two posts. */
export class Gate extends Group {
  /** @param {string} colour */
  constructor(colour) {
    super();
    const cube = new BoxGeometry().translate(0, 0.5, 0);
    for (const color of [colour, '#dfe3ea', '#dfe3ea']) {
      this.add(Object.assign(new Mesh(cube, new MeshLambertMaterial({ color })), { castShadow: true }));
    }
    this.visible = false;
  }

  /**
   * @param {number | null} ahead Metres in front of the character; `null` hides it.
   * @param {{bottom: number, top: number, width: number}} size Of the bar.
   */
  place(ahead, { bottom, top, width }) {
    const [bar, ...posts] = this.children;
    const thickness = width / 36;
    this.visible = ahead !== null;
    this.position.z = ahead ?? 0;
    bar.position.y = bottom;
    bar.scale.set(width, top - bottom, thickness * 1.5);
    for (const [i, post] of posts.entries()) {
      post.position.x = (i - 0.5) * (width + thickness);
      post.scale.set(thickness, top, thickness);
    }
  }
}
