/** The clock of a stage: playing, pausing, scrubbing, and their keys. */

/** @import { Stage } from './stage.js' */

import { box, input, isTyping, select } from './dom.js';

const FRAME_SECONDS = 1 / 30;
/** After a longer wait, as in a hidden tab, time goes on from where it was. */
const LONGEST_STEP = 0.1;

export class Transport {
  #isPaused = false;
  /** Whether the focus was last moved by a pointer, and not by Tab. */
  #isPointing = false;
  #stage;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    box('play').addEventListener('click', () => this.#pause(!this.#isPaused));
    input('scrub').addEventListener('input', () => this.#seek(input('scrub').valueAsNumber));
    document.addEventListener('pointerdown', () => (this.#isPointing = true), true);
    document.addEventListener('keydown', (event) => this.#onKey(event));
    this.#pause(matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  run() {
    let before = performance.now();
    const tick = (/** @type {number} */ now) => {
      const [{ show }, seconds] = [this.#stage, Math.max(0, Math.min((now - before) / 1000, LONGEST_STEP))];
      const plays = !this.#isPaused && show.length > 0;
      before = now;
      requestAnimationFrame(tick);
      if (plays) show.advance(seconds * Number(select('pace').value));
      if (plays || this.#stage.isStale) this.#draw();
    };
    requestAnimationFrame(tick);
  }

  #draw() {
    const { time, length } = this.#stage.show;
    this.#stage.draw();
    Object.assign(input('scrub'), { max: length, value: time, disabled: length === 0 });
    box('clock').textContent = `${time.toFixed(2)} / ${length.toFixed(2)} s`;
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
    this.#stage.show.seek(Math.max(0, Math.min(time, this.#stage.show.length)));
    this.#stage.isStale = true;
  }

  /** A control that was reached with Tab keeps the keys that work it. One that was clicked gives them up. */
  #onKey(/** @type {KeyboardEvent} */ event) {
    this.#isPointing &&= event.key !== 'Tab';
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isTyping(event)) return;
    const focus = event.target instanceof HTMLElement ? event.target : document.body;
    const keeps = (/** @type {string} */ controls) => !this.#isPointing && focus.matches(controls);
    const frames = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === ' ' && !keeps('button, select, summary, [type=checkbox]')) this.#pause(!this.#isPaused);
    else if (frames && !keeps('select, [type=range]:not(#scrub)')) this.#step(frames);
    else return;
    event.preventDefault();
    // Firefox works a control on the key's release, or whatever its press was answered with.
    if (this.#isPointing) focus.blur();
  }

  /** @param {number} frames */
  #step(frames) {
    this.#seek(this.#stage.show.time + frames * FRAME_SECONDS);
  }
}
