/** The one point of view that every cell shares. */

/** @import { PerspectiveCamera } from 'three' */

import { box, input, press } from './dom.js';

const RADIANS = Math.PI / 180;
const DEGREES_A_PIXEL = 0.4;
/** A press that moves less than this many pixels is a click. */
const CLICK_PIXELS = 4;

export class Orbit {
  #yaw = 0;
  #pitch = 10;
  /** Shares of the framed height by which the view is raised. */
  #lift = 0;
  #onChange;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} onChange
   * @param {(event: PointerEvent) => void} onClick
   */
  constructor(surface, onChange, onClick) {
    this.#onChange = onChange;
    this.#followDrags(surface, onClick);
    surface.addEventListener(
      'wheel',
      (event) => {
        // The wheel scrolls a grid that overflows. A pinch comes as the wheel with Ctrl.
        if (surface.scrollHeight > surface.clientHeight + 1 && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        input('zoom').valueAsNumber -= Math.sign(event.deltaY) * Math.min(0.15, 0.01 + Math.abs(event.deltaY) / 200);
        onChange();
      },
      { passive: false },
    );
    for (const button of box('views').querySelectorAll('button')) {
      button.addEventListener('click', () => this.turnTo(Number(button.dataset.yaw)));
    }
    this.turnTo(-35);
  }

  /** @param {number} yaw Degrees from the front towards the character's left. */
  turnTo(yaw) {
    [this.#yaw, this.#pitch, this.#lift] = [yaw, 10, 0];
    press(box('views').children, box('views').querySelector(`[data-yaw="${yaw}"]`));
    this.#onChange();
  }

  /**
   * Frames a space that stands on the floor, and gives the camera's distance.
   * @param {PerspectiveCamera} camera
   * @param {number} height
   */
  aim(camera, height) {
    const span = (height * Math.max(1.22, 0.9 / camera.aspect)) / 2 ** input('zoom').valueAsNumber;
    const distance = span / 2 / Math.tan((camera.fov / 2) * RADIANS);
    const middle = height * (0.5 + this.#lift);
    camera.position.setFromSphericalCoords(distance, (90 - this.#pitch) * RADIANS, this.#yaw * RADIANS);
    camera.position.y += middle;
    camera.lookAt(0, middle, 0);
    Object.assign(camera, { near: distance / 20, far: distance + 30 * height });
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return distance;
  }

  /**
   * @param {HTMLElement} surface
   * @param {(event: PointerEvent) => void} onClick
   */
  #followDrags(surface, onClick) {
    /** @type {PointerEvent | null} */
    let last = null;
    let moved = 0;
    surface.addEventListener('pointerdown', (event) => {
      // A press on the surface itself is on its scroll bar.
      if (event.target === surface || event.button !== 0) return;
      [last, moved] = [event, 0];
      surface.setPointerCapture(event.pointerId);
    });
    surface.addEventListener('pointermove', (event) => {
      if (event.pointerId !== last?.pointerId) return;
      const [across, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      [last, moved] = [event, moved + Math.hypot(across, down)];
      if (moved >= CLICK_PIXELS) this.#drag(across, down, event.shiftKey);
    });
    surface.addEventListener('pointerup', (event) => {
      if (last && moved < CLICK_PIXELS) onClick(event);
    });
    surface.addEventListener('lostpointercapture', () => (last = null));
  }

  /**
   * @param {number} across
   * @param {number} down
   * @param {boolean} pans
   */
  #drag(across, down, pans) {
    if (pans) {
      this.#lift = Math.max(-0.5, Math.min(1, this.#lift + down / 500 / 2 ** input('zoom').valueAsNumber));
    } else {
      this.#yaw -= across * DEGREES_A_PIXEL;
      this.#pitch = Math.max(-5, Math.min(85, this.#pitch + down * DEGREES_A_PIXEL));
      press(box('views').children, null);
    }
    this.#onChange();
  }
}
