/** A grid of cells, all drawn on one canvas behind them. */

/** @import { Actor } from './actor.js' */
/** @import { SlotPanel } from './slots.js' */

import { NeutralToneMapping, PerspectiveCamera, WebGLRenderer } from 'three';
import { box, element, input, make } from './dom.js';
import { Orbit } from './orbit.js';

/** Rather than make cells lower than this many pixels, the grid scrolls. */
const LOWEST_CELL = 230;

/**
 * @typedef {object} Cell
 * @property {Actor} actor
 * @property {HTMLElement} frame
 * @property {() => void} pose Gets the actor and the caption ready for this cell.
 *
 * @typedef {object} Show What a mode puts on the stage, and its time.
 * @property {() => Cell[]} cells
 * @property {(height: number) => number} room The height to frame, for a body of this height.
 * @property {number} aspect The shape of cell that suits it.
 * @property {number} time
 * @property {number} length
 * @property {(seconds: number) => void} advance
 * @property {(time: number) => void} seek
 */

/**
 * A cell's element, and the parts of its caption that change.
 * @param {Actor} actor
 * @param {string} heading
 */
export function makeFrame({ character }, heading) {
  const title = make('span', 'name', heading);
  const note = character.converted ? make('span', 'note') : make('span', 'note warn', 'Fix its avatar to play clips');
  const frame = make('figure', 'cell', make('figcaption', '', title, make('span', 'who', character.name), note));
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
  #panel;
  #actors;
  #show;

  /**
   * @param {Actor[]} actors
   * @param {SlotPanel} panel
   * @param {Show} show
   */
  constructor(actors, panel, show) {
    this.#actors = actors;
    this.#panel = panel;
    this.#show = show;
    this.#renderer.shadowMap.enabled = true;
    this.#renderer.toneMapping = NeutralToneMapping;
    const spoil = () => void (this.isStale = true);
    this.orbit = new Orbit(this.#grid, spoil, (event) => this.#pick(event));
    this.#grid.addEventListener('scroll', spoil);
    this.#renderer.domElement.addEventListener('webglcontextrestored', spoil);
    document.addEventListener('input', spoil);
    new ResizeObserver(() => this.#layOut()).observe(box('stage'));
    this.put(show);
  }

  /** @param {Show} show */
  put(show) {
    this.#show = show;
    this.#cells = show.cells();
    this.#grid.replaceChildren(...this.#cells.map(({ frame }) => frame));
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
      if (place.bottom < whole.top || place.top > whole.bottom) continue;
      this.#prepare(this.#cells[i], place);
      this.#renderer.setViewport(place.left - whole.left, whole.bottom - place.bottom, place.width, place.height);
      this.#renderer.setScissor(place.left - whole.left, whole.bottom - place.bottom, place.width, place.height);
      this.#renderer.render(this.#cells[i].actor.scene, this.#camera);
    }
    this.isStale = false;
  }

  /**
   * @param {Cell} cell
   * @param {DOMRect} place
   */
  #prepare({ actor, pose }, place) {
    const framed = input('true-scale').checked ? this.#actors : [actor];
    const height = this.#show.room(Math.max(...framed.map(({ character }) => character.height)));
    this.#camera.aspect = place.width / place.height;
    const distance = this.orbit.aim(this.#camera, height);
    Object.assign(actor.fog, { near: distance + 0.6 * height, far: distance + 4 * height });
    actor.clear();
    pose();
    actor.showSkeleton(input('skeleton').checked, this.#panel.bone);
  }

  /** Clicking again on bones that share a place goes on to the next. @param {PointerEvent} event */
  #pick(event) {
    const frame = document.elementFromPoint(event.clientX, event.clientY)?.closest('.cell');
    const cell = this.#cells.find((cell) => cell.frame === frame);
    if (!cell) return;
    const [place, { character, skeleton }] = [cell.frame.getBoundingClientRect(), cell.actor];
    this.#prepare(cell, place);
    skeleton.update();
    const bones = skeleton.under(event, this.#camera, place);
    const next = bones.findIndex((bone) => bone === this.#panel.bone) + 1;
    if (bones.length) this.#panel.pick(character, bones[next % bones.length]);
    else if (character !== this.#panel.character) this.#panel.show(character);
  }

  /** Chooses the columns that give the largest cells, and keeps each clip's characters on one row where they fit. */
  #layOut() {
    const { clientWidth: width, clientHeight: height } = box('stage');
    const [count, { aspect }] = [Math.max(1, this.#cells.length), this.#show];
    const most = Math.min(count, Math.max(1, Math.floor(width / (LOWEST_CELL * aspect))));
    const cast = new Set(this.#cells.map(({ actor }) => actor)).size;
    const step = count > cast && cast <= most ? cast : 1;
    const size = (/** @type {number} */ columns) =>
      Math.min(width / columns / aspect, height / Math.ceil(count / columns));
    let best = step;
    for (let columns = step; columns <= most; columns += step) {
      if (size(columns) > size(best) || size(best) < LOWEST_CELL) best = columns;
    }
    this.#grid.style.gridTemplateColumns = `repeat(${best}, 1fr)`;
    this.#grid.style.gridAutoRows = `minmax(${LOWEST_CELL}px, 1fr)`;
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(width, height, false);
    this.isStale = true;
  }
}
