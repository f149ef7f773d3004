/** The mode that shows clips as they are: one, or all that match the filter, on every character. */

/** @import { Clip } from '../moves.js' */
/** @import { Actor } from '../stage/actor.js' */
/** @import { Cell, Show } from '../stage/stage.js' */

import { box, input, make, mark, press } from '../stage/dom.js';
import { union } from '../stage/framing.js';
import { makeFrame } from '../stage/stage.js';
import { Laps, extentOf, lapTime, playOnTheSpot, speedOf } from '../stage/treadmill.js';

/** With more pictures than this, the page opens on one clip. */
const MOST_AT_FIRST = matchMedia('(width < 900px)').matches ? 6 : 60;

/** @implements {Show} */
export class ClipShow extends Laps {
  aspect = 0.72;
  /** `null` is the rest pose. @type {(Clip | null)[]} */
  #shown = [null];
  #actors;

  /**
   * @param {Actor[]} actors
   * @param {Clip[]} clips
   * @param {() => void} onChange Called when there are other cells to show.
   */
  constructor(actors, clips, onChange) {
    super();
    this.#actors = actors;
    const matches = (/** @type {Clip} */ { name }) =>
      name.toLowerCase().includes(input('filter').value.trim().toLowerCase());
    /** @type {(name: string, note: string, chosen: () => (Clip | null)[]) => HTMLElement} */
    const row = (name, note, chosen) => {
      const button = make('button', 'row', make('span', 'name', name), make('span', 'dim', note));
      button.title = name;
      button.addEventListener('click', () => {
        press(box('clip-list').children, button);
        [this.#shown, this.clock] = [chosen(), 0];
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
    const walk = clips.findIndex(({ motion }) => motion.locomotion);
    const [plays, isFew] = [actors.every(({ player }) => player), clips.length * actors.length <= MOST_AT_FIRST];
    const [first, shown] = isFew ? [all, clips] : [rows.at(Math.max(0, walk)), [clips[Math.max(0, walk)]]];
    press(box('clip-list').children, clips.length && plays ? first : rest);
    if (clips.length && plays) this.#shown = shown;
  }

  get length() {
    return Math.max(0, ...this.#shown.map((clip) => clip?.duration ?? 0));
  }

  cells() {
    if (!this.#shown.length) return [make('p', 'cell empty', 'No clip has that in its name.')];
    const players = this.#actors.filter(({ player }) => player);
    const others = this.#actors.filter(({ player }) => !player);
    const converted = others.filter(({ character }) => character.converted);
    const still = others.map((actor) =>
      converted.includes(actor) ? this.#cell(actor, null, converted) : stuck(actor),
    );
    return [...still, ...this.#shown.flatMap((clip) => players.map((actor) => this.#cell(actor, clip, players)))];
  }

  /**
   * @param {Actor} actor
   * @param {Clip | null} clip
   * @param {Actor[]} cast Those that it is to scale with.
   * @returns {Cell}
   */
  #cell(actor, clip, cast) {
    const { frame, note } = makeFrame(clip?.name ?? 'Rest pose', actor.character.name);
    const now = mark('now', 0);
    if (clip) {
      note.textContent = describe(clip, speedOf(actor, clip));
      frame.append(make('div', 'strip', ...marks(clip), now));
    }
    const pose = () => {
      playOnTheSpot(actor, clip, this.clock);
      now.style.left = `${(100 * lapTime(this.clock, clip?.duration ?? 0)) / (clip?.duration || 1)}%`;
    };
    const extent = () => union((input('true-scale').checked ? cast : [actor]).map((one) => extentOf(one, clip)));
    return { actor, frame, pose, extent };
  }
}

/**
 * The cell of a character that is not converted. It has its own scale, since its unit may be wrong.
 * @param {Actor} actor
 * @returns {Cell}
 */
export function stuck(actor) {
  const { name, humanoid } = actor.character;
  const { frame, note } = makeFrame('Rest pose', name);
  note.classList.add('warn');
  note.textContent = `${humanoid ? 'A slot is red' : 'Not a humanoid'}, so it plays nothing`;
  return { actor, frame, pose() {}, extent: () => extentOf(actor, null) };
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
