/** The mode that shows clips as they are: one, or all that match the filter, on every character. */

/** @import { Clip } from '../moves.js' */
/** @import { Actor } from './actor.js' */
/** @import { Cell, Show } from './stage.js' */

import { box, input, make, mark, press } from './dom.js';
import { makeFrame } from './stage.js';

/** @implements {Show} */
export class ClipShow {
  aspect = 0.72;
  /** Seconds since the start. Each clip goes round at its own length. */
  #clock = 0;
  /** `null` is the rest pose. @type {(Clip | null)[]} */
  #shown = [null];
  #actors;

  /**
   * @param {Actor[]} actors
   * @param {Clip[]} clips
   * @param {() => void} onChange Called when there are other cells to show.
   */
  constructor(actors, clips, onChange) {
    this.#actors = actors;
    const matches = (/** @type {Clip} */ { name }) =>
      name.toLowerCase().includes(input('filter').value.trim().toLowerCase());
    /** @type {(name: string, note: string, chosen: () => (Clip | null)[]) => HTMLElement} */
    const row = (name, note, chosen) => {
      const button = make('button', 'row', make('span', 'name', name), make('span', 'dim', note));
      button.title = name;
      button.addEventListener('click', () => {
        press(box('clip-list').children, button);
        [this.#shown, this.#clock] = [chosen(), 0];
        onChange();
      });
      return button;
    };
    const [all, rest] = [
      row('All clips', String(clips.length), () => clips.filter(matches)),
      row('Rest pose', '', () => [null]),
    ];
    const rows = clips.map((clip) => row(clip.name, `${clip.duration.toFixed(2)} s`, () => [clip]));
    box('clip-list').append(...(clips.length ? [all] : []), rest, ...rows);
    input('filter').addEventListener('input', () => {
      rows.forEach((button, i) => (button.hidden = !matches(clips[i])));
      all.children[1].textContent = String(clips.filter(matches).length);
      all.click();
    });
    const allPlay = clips.length > 0 && actors.every(({ player }) => player);
    press(box('clip-list').children, allPlay ? all : rest);
    if (allPlay) this.#shown = clips;
  }

  get length() {
    return Math.max(0, ...this.#shown.map((clip) => clip?.duration ?? 0));
  }

  get time() {
    return lapTime(this.#clock, this.length);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.#clock += seconds;
  }

  /** @param {number} time */
  seek(time) {
    this.#clock = time;
  }

  /** Leaves room for a raised arm. @param {number} height */
  room(height) {
    return this.#shown.some((clip) => clip?.motion.jump) ? 1.25 * height : 1.1 * height;
  }

  cells() {
    const stuck = this.#actors.filter(({ player }) => !player).map((actor) => this.#cell(actor, null));
    const players = this.#actors.filter(({ player }) => player);
    return [...stuck, ...this.#shown.flatMap((clip) => players.map((actor) => this.#cell(actor, clip)))];
  }

  /**
   * @param {Actor} actor
   * @param {Clip | null} clip
   * @returns {Cell}
   */
  #cell(actor, clip) {
    const { frame, note } = makeFrame(actor, clip?.name ?? 'Rest pose');
    const now = mark('now', 0);
    const speed = actor.player?.clips.find(({ name }) => name === clip?.name)?.speed ?? 0;
    if (clip && actor.player) {
      note.textContent = describe(clip, speed);
      frame.append(make('div', 'strip', ...marks(clip), now));
    }
    const pose = () => {
      const time = lapTime(this.#clock, clip?.duration ?? 0);
      actor.player?.layer(null, { fade: 0 });
      actor.player?.play(clip?.name ?? null, { time, fade: 0, loop: false, inPlace: !isWinding(clip) });
      actor.player?.update(0);
      if (clip) keepUp(actor, clip, speed * this.#clock);
      now.style.left = `${(100 * time) / (clip?.duration || 1)}%`;
    };
    return { actor, frame, pose };
  }
}

/**
 * The time within a lap. The very end of the first lap is its end, so that the scrubber can reach the last frame.
 * @param {number} clock
 * @param {number} length
 */
function lapTime(clock, length) {
  return clock <= length || length === 0 ? Math.min(clock, length) : clock % length;
}

/** @param {Clip | null} clip */
function isWinding(clip) {
  return Boolean(clip?.motion.ground_speed) && clip?.motion.direction === undefined;
}

/**
 * Moves the floor under a clip, so that a foot that slides is seen to.
 * @param {Actor} actor
 * @param {Clip} clip
 * @param {number} gone Metres, if the clip keeps to one line.
 */
function keepUp(actor, clip, gone) {
  const hips = actor.body.getObjectByName('Hips');
  if (hips && isWinding(clip)) {
    const { x, z } = hips.getWorldPosition(hips.position.clone());
    actor.body.position.set(-x, 0, -z);
    actor.moveFloor(x, z);
    return;
  }
  const heading = ((clip.motion.direction ?? 0) * Math.PI) / 180;
  actor.moveFloor(gone * Math.sin(heading), gone * Math.cos(heading));
}

/**
 * @param {Clip} clip
 * @param {number} speed
 */
function describe({ motion, mask }, speed) {
  const stretch = (/** @type {number[]} */ times) => `${times.map((time) => time.toFixed(2)).join('–')} s`;
  const facts = [
    speed && `${speed.toFixed(2)} m/s`,
    motion.jump && `jump ${stretch(motion.jump)}`,
    motion.slide && `slide ${stretch(motion.slide)}`,
    mask && `${mask} body`,
  ];
  return facts.filter(Boolean).join(' · ');
}

/** The windows, footsteps and events along a clip. @param {Clip} clip */
function marks({ duration, motion, events }) {
  const { left = [], right = [] } = motion.footsteps ?? {};
  const windows = /** @type {const} */ (['jump', 'slide']).flatMap((kind) => {
    const window = motion[kind];
    return window ? [mark(kind, window[0] / duration, window[1] / duration)] : [];
  });
  return [
    ...windows,
    ...[...left, ...right].map((time) => mark('step', time / duration)),
    ...events.map(({ name, time }) => Object.assign(mark('event', time / duration), { title: name })),
  ];
}
