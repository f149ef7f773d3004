/** The one point of view that every cell shares. */

/** @import { PerspectiveCamera } from 'three' */
/** @import { Extent } from './framing.js' */

import { Euler, Vector3 } from 'three';
import { box, input, press } from './dom.js';

const RADIANS = Math.PI / 180;
const DEGREES_A_PIXEL = 0.4;
/** A press that moves less than this many pixels is a click. A finger is less steady. */
const CLICK_PIXELS = { mouse: 4, touch: 10 };
/** The pixels that a body leaves clear. The caption is at the top. */
const MARGIN = { top: 44, bottom: 14, side: 10 };

export class Orbit {
  #yaw = 0;
  #pitch = 10;
  /** How far the view is moved, in the heights of a picture that is not zoomed. */
  #pan = new Vector3();
  #surface;
  #onChange;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} onChange
   * @param {(event: PointerEvent) => void} onClick
   */
  constructor(surface, onChange, onClick) {
    this.#surface = surface;
    this.#onChange = onChange;
    this.#followDrags(onClick);
    surface.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
    for (const button of box('views').querySelectorAll('button')) {
      button.addEventListener('click', () => this.turnTo(Number(button.dataset.yaw)));
    }
  }

  /** @param {number} yaw Degrees from the front towards the character's left. */
  turnTo(yaw) {
    [this.#yaw, this.#pitch] = [yaw, 10];
    press(box('views').children, box('views').querySelector(`[data-yaw="${yaw}"]`));
    this.zoomTo(input('zoom').valueAsNumber);
  }

  /** Centres the view. @param {number} doublings */
  zoomTo(doublings) {
    input('zoom').valueAsNumber = doublings;
    this.#pan.setScalar(0);
    this.#onChange();
  }

  get zoom() {
    return 2 ** input('zoom').valueAsNumber;
  }

  get #turn() {
    return new Euler(-this.#pitch * RADIANS, this.#yaw * RADIANS, 0, 'YXZ');
  }

  /**
   * Frames an extent, and gives the camera's distance.
   * @param {PerspectiveCamera} camera
   * @param {{width: number, height: number}} picture In pixels.
   * @param {Extent} extent
   * @param {Vector3} [focus] A point to look at, in place of its middle. What is well in front of it is cut away.
   */
  aim(camera, { width, height }, extent, focus) {
    const tangent = Math.tan((camera.fov / 2) * RADIANS);
    const [across, upwards] = [width - 2 * MARGIN.side, height - MARGIN.top - MARGIN.bottom];
    const distance = extent.distance(this.#pitch * RADIANS, (tangent * across) / height, (tangent * upwards) / height);
    camera.rotation.copy(this.#turn);
    camera.position
      .set(0, 0, distance)
      .applyEuler(camera.rotation)
      .add(focus ?? new Vector3(0, extent.middle, 0));
    camera.position.addScaledVector(this.#pan, 2 * tangent * distance);
    const near = focus ? distance * (1 - tangent / Math.max(1, this.zoom)) : distance / 20;
    Object.assign(camera, { zoom: this.zoom, near, far: 10 * distance });
    camera.setViewOffset(width, height, 0, (MARGIN.bottom - MARGIN.top) / 2, width, height);
    camera.updateMatrixWorld();
    return distance;
  }

  /** What is under the pointer stays there. @param {WheelEvent} event */
  #onWheel(event) {
    // The wheel scrolls a grid that overflows. A pinch comes as the wheel with Ctrl.
    if (this.#surface.scrollHeight > this.#surface.clientHeight + 1 && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const before = this.zoom;
    const cell = (event.target instanceof Element && event.target.closest('.cell')) || this.#surface;
    const { x, y, width, height } = cell.getBoundingClientRect();
    input('zoom').valueAsNumber -= Math.sign(event.deltaY) * Math.min(0.25, 0.01 + Math.abs(event.deltaY) / 200);
    const middle = y + (height + MARGIN.top - MARGIN.bottom) / 2;
    if (this.zoom < before) this.#pan.multiplyScalar(this.zoom > 1 ? (1 - 1 / this.zoom) / (1 - 1 / before) : 0);
    else this.#move(event.clientX - x - width / 2, event.clientY - middle, (1 / before - 1 / this.zoom) / height);
    this.#onChange();
  }

  /**
   * @param {number} across
   * @param {number} down
   * @param {number} scale
   */
  #move(across, down, scale) {
    this.#pan.addScaledVector(new Vector3(across, -down, 0).applyEuler(this.#turn), scale).clampLength(0, 1);
  }

  /** @param {(event: PointerEvent) => void} onClick */
  #followDrags(onClick) {
    const surface = this.#surface;
    /** @type {{first: PointerEvent, last: PointerEvent, isDrag: boolean, height: number} | null} */
    let held = null;
    surface.addEventListener('pointerdown', (event) => {
      // A press on the surface itself is on its scroll bar.
      if (event.target === surface || !(event.target instanceof Element)) return;
      held = { first: event, last: event, isDrag: false, height: event.target.closest('.cell')?.clientHeight ?? 1 };
      surface.setPointerCapture(event.pointerId);
    });
    surface.addEventListener('pointermove', (event) => {
      if (!held || event.pointerId !== held.first.pointerId) return;
      const [{ first, last, height }, isTouch] = [held, event.pointerType === 'touch'];
      const [aside, below] = [event.clientX - first.clientX, event.clientY - first.clientY].map(Math.abs);
      if (!held.isDrag && Math.hypot(aside, below) < CLICK_PIXELS[isTouch ? 'touch' : 'mouse']) return;
      // A finger that goes up or down is scrolling the page.
      if (isTouch && !held.isDrag && below > aside) return void (held = null);
      Object.assign(held, { last: event, isDrag: true });
      const [across, down] = [event.clientX - last.clientX, isTouch ? 0 : event.clientY - last.clientY];
      if (event.shiftKey || first.button !== 0) this.#move(across, down, -1 / height / this.zoom);
      else this.#rotate(across, down);
      this.#onChange();
    });
    surface.addEventListener('pointerup', (event) => held && !held.isDrag && event.button === 0 && onClick(event));
    surface.addEventListener('lostpointercapture', ({ target }) => target === surface && (held = null));
    surface.addEventListener('contextmenu', (event) => event.preventDefault());
  }

  /**
   * @param {number} across
   * @param {number} down
   */
  #rotate(across, down) {
    this.#yaw -= across * DEGREES_A_PIXEL;
    this.#pitch = Math.max(-5, Math.min(85, this.#pitch + down * DEGREES_A_PIXEL));
    press(box('views').children, null);
  }
}
