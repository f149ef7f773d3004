/** A button over each joint in the picture of the source, which a pointer drags and the arrow keys nudge. */

/** @import { Look } from '../stage/stage.js' */
/** @import { Editor } from './editor.js' */
/** @import { Skin } from './skin.js' */

import { MathUtils, Matrix4, Plane, Raycaster, Vector2, Vector3 } from 'three';
import { make } from '../stage/dom.js';
import { jointOf, rounded } from './joints.js';

/** Below this zoom, the fingers' handles would hide the hand. */
const FINGER_ZOOM = 3;
/** An arrow key moves a joint this share of the body's height, or with Shift five times that. */
const NUDGE = 0.002;
const DRAG_PIXELS = 3;
const EDGE_PIXELS = 10;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * The ray through a pixel.
 * @param {Look} look
 * @param {{clientX: number, clientY: number}} pointer
 */
export function rayThrough({ camera, place }, { clientX, clientY }) {
  const [caster, across, down] = [
    new Raycaster(),
    (clientX - place.x) / place.width,
    (clientY - place.y) / place.height,
  ];
  caster.setFromCamera(new Vector2(2 * across - 1, 1 - 2 * down), camera);
  return caster.ray;
}

export class Handles {
  element = make('div', 'handles');
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** @type {{slot: string, from: PointerEvent, grip: number[], at?: Vector3} | undefined} */
  #drag;
  #editor;
  #source;

  /**
   * @param {Editor} editor
   * @param {() => {look: Look, skin: Skin} | undefined} source
   */
  constructor(editor, source) {
    this.#editor = editor;
    this.#source = source;
  }

  get #worldFromBind() {
    return new Matrix4().fromArray(this.#editor.session.view?.world_from_bind ?? new Matrix4().elements);
  }

  /** Where a joint is in the picture's world, but for a drag that is going on. @param {string} slot */
  placeOf(slot) {
    const joint = jointOf(this.#editor.session, slot);
    return joint && new Vector3().fromArray(joint).applyMatrix4(this.#worldFromBind);
  }

  /**
   * @param {Look} look
   * @param {number} zoom
   */
  draw({ camera }, zoom) {
    const { chips, session } = this.#editor;
    for (const { slot, status, weak } of chips) {
      const at = ((this.#drag?.slot === slot && this.#drag.at) || this.placeOf(slot))?.clone().project(camera);
      const handle = this.#buttons.get(slot) ?? this.#add(slot);
      const isSelected = slot === session.slot;
      handle.hidden = !at || (this.#editor.isExtra(slot) && zoom < FINGER_ZOOM && !isSelected);
      handle.className = `${weak ? 'weak' : status}${session.draft.value(`joints.${slot}`) ? ' placed' : ''}`;
      Object.assign(handle, { ariaPressed: String(isSelected), tabIndex: isSelected ? 0 : -1 });
      if (at) Object.assign(handle.style, { left: `${50 + 50 * at.x}%`, top: `${50 - 50 * at.y}%` });
    }
  }

  /** @param {string} slot */
  #add(slot) {
    const handle = Object.assign(make('button', ''), { title: slot, ariaLabel: `${slot} joint` });
    handle.addEventListener('pointerdown', (event) => {
      const { x, y, width, height } = handle.getBoundingClientRect();
      // The stage would turn the view.
      event.stopPropagation();
      handle.setPointerCapture(event.pointerId);
      this.#drag = { slot, from: event, grip: [event.clientX - x - width / 2, event.clientY - y - height / 2] };
    });
    handle.addEventListener('pointermove', (event) => this.#follow(event, false));
    handle.addEventListener('pointerup', (event) => this.#follow(event, true));
    handle.addEventListener('lostpointercapture', () => (this.#drag = undefined));
    handle.addEventListener('click', () => this.#editor.select(slot));
    handle.addEventListener('keydown', (event) => this.#nudge(slot, event));
    this.#buttons.set(slot, handle);
    return this.element.appendChild(handle);
  }

  /**
   * A joint keeps its distance from the viewer, unless that would leave it outside the body that it is dropped on.
   * @param {PointerEvent} event
   * @param {boolean} isDropped
   */
  #follow({ clientX, clientY }, isDropped) {
    const drag = this.#drag;
    const [source, start] = [drag && this.#source(), drag && this.placeOf(drag.slot)];
    if (!drag || !source || !start) return;
    if (!drag.at && Math.hypot(clientX - drag.from.clientX, clientY - drag.from.clientY) < DRAG_PIXELS) return;
    // A handle that left the picture could not be dragged back.
    const { left, right, top, bottom } = source.look.place;
    const ray = rayThrough(source.look, {
      clientX: MathUtils.clamp(clientX - drag.grip[0], left + EDGE_PIXELS, right - EDGE_PIXELS),
      clientY: MathUtils.clamp(clientY - drag.grip[1], top + EDGE_PIXELS, bottom - EDGE_PIXELS),
    });
    // The view is tilted, and a joint must not creep forward as it is dragged up.
    const ahead = source.look.camera.getWorldDirection(new Vector3());
    const plane = new Plane().setFromNormalAndCoplanarPoint(Math.abs(ahead.y) < 0.5 ? ahead.setY(0) : ahead, start);
    drag.at = ray.intersectPlane(plane, new Vector3()) ?? start;
    if (isDropped) this.#place(drag.slot, source.skin.inside(ray, drag.at));
    this.#editor.pictures?.update();
  }

  /**
   * @param {string} slot
   * @param {KeyboardEvent} event
   */
  #nudge(slot, event) {
    const [step, source, start] = [ARROWS[event.key], this.#source(), this.placeOf(slot)];
    if (!step || !source || !start) return;
    event.preventDefault();
    const length = NUDGE * source.look.cell.actor.character.height * (event.shiftKey ? 5 : 1);
    const way = new Vector3(step[0], 0, 0).applyQuaternion(source.look.camera.quaternion).setY(step[1]);
    this.#place(slot, start.addScaledVector(way, length), event.currentTarget);
  }

  /**
   * @param {string} slot
   * @param {Vector3} at
   * @param {unknown} [gesture]
   */
  #place(slot, at, gesture) {
    const [{ session }, point] = [this.#editor, at.clone().applyMatrix4(this.#worldFromBind.invert()).toArray()];
    if (session.view) session.change({ [`joints.${slot}`]: rounded(session.view, point) }, gesture);
  }
}
