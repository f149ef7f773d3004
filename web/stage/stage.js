/** A grid of cells, all drawn on one canvas behind them. */

/** @import { Vector3 } from 'three' */
/** @import { Actor } from './actor.js' */
/** @import { Extent } from './framing.js' */

import { NeutralToneMapping, PerspectiveCamera, WebGLRenderer } from 'three';
import { box, element, make } from './dom.js';
import { Orbit } from './orbit.js';

/** Rather than make cells lower than this many pixels, the grid scrolls. */
const LOWEST_CELL = 230;

/**
 * @typedef {object} Cell
 * @property {Actor} actor
 * @property {HTMLElement} frame
 * @property {() => Extent} extent The room that it frames.
 * @property {() => void} pose Gets the actor and the caption ready for this cell.
 * @property {() => Vector3 | undefined} [focus] The point of that pose to look at, if not the middle.
 * @property {(look: Look) => void} [drawn]
 *
 * @typedef {object} Look A cell as it is seen now. It holds until another cell is looked at or drawn.
 * @property {Cell} cell
 * @property {PerspectiveCamera} camera
 * @property {DOMRect} place
 *
 * @typedef {object} Show What a mode puts on the stage, and its time.
 * @property {() => (Cell | HTMLElement)[]} cells An element stands in a cell's place, with no picture.
 * @property {number} aspect The shape of cell that suits it.
 * @property {number} time
 * @property {number} length
 * @property {(seconds: number) => void} advance
 * @property {(time: number) => void} seek
 */

/**
 * A cell's element, and the parts of its caption that change.
 * @param {string} heading
 * @param {string} who
 */
export function makeFrame(heading, who) {
  const [title, note] = [make('span', 'name', heading), make('span', 'note')];
  const frame = make('figure', 'cell', make('figcaption', '', title, make('span', 'who', who), note));
  return { frame, title, note };
}

export class Stage {
  /** Whether the picture is out of date. */
  isStale = true;
  #grid = box('cells');
  #renderer = new WebGLRenderer({ canvas: element('canvas', HTMLCanvasElement), antialias: true, alpha: true });
  #camera = new PerspectiveCamera(24);
  /** @type {Cell[]} */
  #cells = [];
  #dress;

  /**
   * @param {Show} show
   * @param {(cell: Cell) => void} dress Shows or hides a posed actor's skeleton.
   * @param {(look: Look, event: PointerEvent) => void} onClick
   */
  constructor(show, dress, onClick) {
    this.show = show;
    this.#dress = dress;
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = NeutralToneMapping;
    const spoil = () => void (this.isStale = true);
    this.orbit = new Orbit(this.#grid, spoil, (event) => {
      const look = this.lookUnder(event);
      if (look) onClick(look, event);
    });
    this.#grid.addEventListener('scroll', spoil);
    this.#renderer.domElement.addEventListener('webglcontextrestored', spoil);
    document.addEventListener('input', spoil);
    new ResizeObserver(() => this.#layOut()).observe(box('stage'));
  }

  /** @param {Show} show */
  put(show) {
    const all = show.cells();
    const frames = all.map((cell) => (cell instanceof HTMLElement ? cell : cell.frame));
    this.show = show;
    this.#cells = all.flatMap((cell) => (cell instanceof HTMLElement ? [] : cell));
    // An element that is put back loses the focus, and the pointer that it had captured.
    for (const old of [...this.#grid.children]) if (!frames.some((frame) => frame === old)) old.remove();
    frames.forEach((frame, i) => frame.isConnected || this.#grid.insertBefore(frame, this.#grid.children[i]));
    this.#layOut();
  }

  draw() {
    const whole = box('stage').getBoundingClientRect();
    // Measuring between the cells' changes of caption would lay the page out once for each.
    const places = this.#cells.map(({ frame }) => frame.getBoundingClientRect());
    this.#renderer.setScissorTest(false);
    this.#renderer.setClearAlpha(0);
    this.#renderer.clear();
    this.#renderer.setScissorTest(true);
    for (const [i, place] of places.entries()) {
      if (place.bottom <= whole.top || place.top > whole.bottom) continue;
      const look = this.look(this.#cells[i], place);
      this.#renderer.setViewport(place.left - whole.left, whole.bottom - place.bottom, place.width, place.height);
      this.#renderer.setScissor(place.left - whole.left, whole.bottom - place.bottom, place.width, place.height);
      this.#renderer.render(look.cell.actor.scene, this.#camera);
      look.cell.drawn?.(look);
    }
    this.isStale = false;
  }

  /**
   * Poses a cell's actor and aims the camera at it.
   * @param {Cell} cell
   * @returns {Look}
   */
  look(cell, place = cell.frame.getBoundingClientRect()) {
    const extent = cell.extent();
    cell.actor.clear();
    cell.pose();
    const distance = this.orbit.aim(this.#camera, place, extent, cell.focus?.());
    Object.assign(cell.actor.fog, { near: 1.25 * distance, far: 2.2 * distance });
    this.#dress(cell);
    return { cell, camera: this.#camera, place };
  }

  /** @param {{clientX: number, clientY: number}} pointer */
  lookUnder({ clientX, clientY }) {
    const frame = document.elementFromPoint(clientX, clientY)?.closest('.cell');
    const cell = this.#cells.find((cell) => cell.frame === frame);
    return cell && this.look(cell);
  }

  /** Chooses the columns that give the largest cells, and keeps each clip's characters on one row where they fit. */
  #layOut() {
    const { clientWidth: width, clientHeight: height } = box('stage');
    const [count, { aspect }] = [Math.max(1, this.#grid.children.length), this.show];
    const most = Math.min(count, Math.max(1, Math.floor(width / (LOWEST_CELL * aspect))));
    const cast = Math.max(1, new Set(this.#cells.map(({ actor }) => actor)).size);
    const step = count > cast && cast <= most ? cast : 1;
    const size = (/** @type {number} */ columns) =>
      Math.min(width / columns / aspect, height / Math.ceil(count / columns));
    let best = step;
    for (let columns = step; columns <= most; columns += step) {
      if (size(columns) > size(best) || size(best) < LOWEST_CELL) best = columns;
    }
    this.#grid.style.gridTemplateColumns = `repeat(${best}, 1fr)`;
    this.#grid.style.gridAutoRows = `minmax(${Math.min(LOWEST_CELL, height)}px, 1fr)`;
    const [ratio, canvas] = [Math.min(devicePixelRatio, 2), this.#renderer.domElement];
    // Setting a canvas's size blanks it, even if that is the same.
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      this.#renderer.setDrawingBufferSize(width, height, ratio);
    }
    this.isStale = true;
  }
}
