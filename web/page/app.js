/** The part of the page that needs three.js: loads the characters, and runs the clock. */

/** @import { SlotPanel } from './slots.js' */
/** @import { Show } from './stage.js' */

import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clipsOf } from '../player.js';
import { Actor } from './actor.js';
import { ClipShow } from './clips.js';
import { data, takeFile } from './data.js';
import { box, element, input, press, select } from './dom.js';
import { GameShow } from './game.js';
import { Stage } from './stage.js';

const FRAME_SECONDS = 1 / 30;
/** After a longer wait, as in a hidden tab, time goes on from where it was. */
const LONGEST_STEP = 0.1;

/** @param {SlotPanel} panel */
export async function start(panel) {
  const pack = await load('pack');
  const actors = [];
  for (const [i, character] of data.characters.entries()) {
    const gltf = await load(`character-${i}`);
    if (gltf) actors.push(new Actor(character, gltf, await gltf.parser.getDependencies('node'), pack));
  }
  const app = new App(actors, pack && actors.some(({ player }) => player) ? clipsOf(pack) : [], panel);
  document.body.dataset.state = 'ready';
  app.run();
}

/** @param {string} id */
async function load(id) {
  const bytes = takeFile(id);
  return bytes && new GLTFLoader().parseAsync(bytes, '');
}

class App {
  #isPaused = false;
  /** @type {Show} */
  #show;
  #stage;

  /**
   * @param {Actor[]} actors
   * @param {import('../moves.js').Clip[]} clips
   * @param {SlotPanel} panel
   */
  constructor(actors, clips, panel) {
    const clipShow = new ClipShow(actors, clips, () => this.#stage.put(clipShow));
    const gameShow = clips.length ? new GameShow(actors, clips, panel) : null;
    this.#show = clipShow;
    this.#stage = new Stage(actors, panel, clipShow);
    box('mode-clips').addEventListener('click', () => this.#enter('clips', clipShow, -35));
    box('mode-game').addEventListener('click', () => gameShow && this.#enter('game', gameShow, -70));
    element('mode-game', HTMLButtonElement).disabled = !gameShow;
    input('skeleton').checked = data.characters.some(({ converted }) => !converted);
    panel.onChange = () => {
      input('skeleton').checked ||= panel.bone !== undefined;
      gameShow?.showBands();
      this.#stage.isStale = true;
    };
    box('play').addEventListener('click', () => this.#pause(!this.#isPaused));
    input('scrub').addEventListener('input', () => this.#seek(input('scrub').valueAsNumber));
    document.addEventListener('keydown', (event) => this.#onKey(event));
    this.#pause(matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  run() {
    let before = performance.now();
    const tick = (/** @type {number} */ now) => {
      const seconds = Math.max(0, Math.min((now - before) / 1000, LONGEST_STEP));
      const plays = !this.#isPaused && this.#show.length > 0;
      before = now;
      if (plays) this.#show.advance(seconds * Number(select('pace').value));
      if (plays || this.#stage.isStale) this.#draw();
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  #draw() {
    const { time, length } = this.#show;
    this.#stage.draw();
    Object.assign(input('scrub'), { max: length, value: time, disabled: length === 0 });
    box('clock').textContent = `${time.toFixed(2)} / ${length.toFixed(2)} s`;
  }

  /**
   * @param {string} mode
   * @param {Show} show
   * @param {number} yaw
   */
  #enter(mode, show, yaw) {
    document.body.dataset.mode = mode;
    press([box('mode-clips'), box('mode-game')], box(`mode-${mode}`));
    this.#show = show;
    this.#stage.put(show);
    this.#stage.orbit.turnTo(yaw);
  }

  /** @param {boolean} isPaused */
  #pause(isPaused) {
    this.#isPaused = isPaused;
    document.body.dataset.paused = String(isPaused);
    box('play').textContent = isPaused ? 'Play' : 'Pause';
  }

  /** @param {number} time */
  #seek(time) {
    this.#pause(true);
    this.#show.seek(Math.max(0, Math.min(time, this.#show.length)));
    this.#stage.isStale = true;
  }

  /** Keys that the control in focus has a use for are left to it. @param {KeyboardEvent} event */
  #onKey(event) {
    const focus = event.target instanceof Element ? event.target : document.body;
    if (event.ctrlKey || event.metaKey || event.altKey || focus.matches('select, input:not([type=range])')) return;
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === ' ' && !focus.matches('summary')) this.#pause(!this.#isPaused);
    else if (frames && !focus.matches('input:not(#scrub)')) this.#seek(this.#show.time + frames * FRAME_SECONDS);
    else return;
    event.preventDefault();
  }
}
