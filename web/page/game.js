/** The mode that plays clips at a game's timing, and its controls. */

/** @import { Clip } from '../moves.js' */
/** @import { Actor } from '../stage/actor.js' */
/** @import { Rules } from './course.js' */
/** @import { BoneLine } from './bone_line.js' */
/** @import { Show } from '../stage/stage.js' */

import { box, input, make, mark, select } from '../stage/dom.js';
import { union } from '../stage/framing.js';
import { stuck } from './clips.js';
import { lapSeconds } from './course.js';
import { data } from './data.js';
import { Runner } from './runner.js';

/** A lap is played again in steps of this many seconds. */
const REPLAY_STEP = 1 / 60;

/** @implements {Show} */
export class GameShow {
  aspect = 1.5;
  time = 0;
  #distance = 0;
  #lapStartDistance = 0;
  #runners;
  #others;
  #panel;

  /**
   * @param {Actor[]} actors At least one of which has a player.
   * @param {Clip[]} clips
   * @param {BoneLine} panel
   * @param {() => void} onChange Called when the picture is out of date.
   */
  constructor(actors, clips, panel, onChange) {
    this.#panel = panel;
    this.#runners = actors.flatMap((actor) =>
      actor.player && actor.pack ? [new Runner(actor, actor.player, actor.pack, onChange)] : [],
    );
    this.#others = actors.filter(({ player }) => !player);
    const { gaits, jumps, slides } = this.#runners[0].moves;
    offerTricks('jump', 'jumping', clips, jumps);
    offerTricks('slide', 'sliding', clips, slides);
    const layers = clips.filter(({ mask }) => mask !== 'lower').map(({ name }) => new Option(name, name));
    select('upper-clip').append(new Option('As the legs', ''), ...layers);
    const fastest = Math.max(2, ...this.#runners.map(({ moves }) => moves.gaits.at(-1)?.speed ?? 0));
    input('speed').max = String(Math.ceil(1.1 * fastest * data.rates.max));
    input('speed').valueAsNumber = gaits.at(-1)?.speed ?? 0;
    box('game').addEventListener('input', ({ target }) => {
      this.#readControls();
      // A change of speed while playing is shown as a game would show it, with its crossfade.
      if (target !== input('speed') || document.body.dataset.paused === 'true') this.seek(this.time);
    });
    this.#readControls();
  }

  /** @returns {Rules} */
  get #rules() {
    return {
      speed: input('speed').valueAsNumber,
      airTime: input('jumping').checked ? input('air-time').valueAsNumber : 0,
      jumpHeight: input('jumping').checked ? input('jump-height').valueAsNumber : 0,
      slideTime: input('sliding').checked ? input('slide-time').valueAsNumber : 0,
    };
  }

  get length() {
    return lapSeconds(this.#rules);
  }

  cells() {
    this.seek(this.time);
    const now = () => ({ rules: this.#rules, time: this.time, distance: this.#distance });
    const extent = (/** @type {Runner} */ own) => () =>
      union(
        (input('true-scale').checked ? this.#runners : [own]).map((runner) => runner.rehearsal(this.#rules).extent),
      );
    const cells = this.#runners.map((runner) => ({ ...runner.cell(now), extent: extent(runner) }));
    return [...cells, ...this.#others.map(stuck)];
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (this.time + seconds > this.length) {
      this.time -= this.length;
      this.#lapStartDistance = this.#distance;
      this.#runners.forEach((runner) => runner.startLap());
    }
    this.#step(this.#rules, this.time + seconds);
    this.#markPlaying();
  }

  /** Plays the lap again from its start, so that a crossfade is where it would have been. @param {number} time */
  seek(time) {
    const [rules, end] = [this.#rules, Math.max(0, Math.min(time, this.length))];
    [this.time, this.#distance] = [0, this.#lapStartDistance];
    this.#runners.forEach((runner) => runner.rewind(select('upper-clip').value || null));
    this.#step(rules, 0);
    while (this.time < end) this.#step(rules, Math.min(end, this.time + REPLAY_STEP));
    this.#markPlaying();
  }

  /** Draws the speeds that each gait covers, on the character of the slot panel, under the speed slider. */
  showBands() {
    const [{ moves, actor }, most] = [this.#chosen, Number(input('speed').max)];
    const bands = moves.gaits.map(({ clip, band: [from, to] }) => {
      const label = make('div', 'name', `${clip.name} ${from.toFixed(2)}–${to.toFixed(2)}`);
      return make('div', 'band', label, mark('', from / most, to / most));
    });
    box('bands').replaceChildren(
      ...bands,
      make('p', 'dim', bands.length ? `on ${actor.character.name}` : 'No clip is a walk or a run.'),
    );
    this.#markPlaying();
  }

  get #chosen() {
    return this.#runners.find(({ actor }) => actor.character === this.#panel.character) ?? this.#runners[0];
  }

  #markPlaying() {
    const { moves, cue } = this.#chosen;
    moves.gaits.forEach(({ clip }, i) => box('bands').children[i]?.classList.toggle('playing', clip.name === cue.clip));
  }

  /**
   * @param {Rules} rules
   * @param {number} time
   */
  #step(rules, time) {
    const seconds = time - this.time;
    this.time = time;
    this.#distance += rules.speed * seconds;
    this.#runners.forEach((runner) => runner.step(rules, time, seconds));
  }

  #readControls() {
    const [jumps, slides] = ['jump-clip', 'slide-clip'].map((id) =>
      select(id).value ? [select(id).value] : undefined,
    );
    this.#runners.forEach((runner) =>
      runner.choose({ jumps, slides, minRate: data.rates.min, maxRate: data.rates.max }),
    );
    for (const output of box('game').querySelectorAll('output')) {
      output.textContent = `${input(output.htmlFor.value).valueAsNumber.toFixed(2)} ${output.dataset.unit}`;
    }
    this.showBands();
  }
}

/**
 * Fills the list of a trick's clips. A clip with no window may be chosen too, and then plays whole.
 * @param {'jump' | 'slide'} kind
 * @param {string} checkbox
 * @param {Clip[]} clips
 * @param {Clip[]} found Those that the player would choose.
 */
function offerTricks(kind, checkbox, clips, found) {
  const usual = found.length > 1 ? `All ${found.length} in turn` : (found[0]?.name ?? `No ${kind} was found`);
  const others = found.length === 1 ? clips.filter((clip) => clip.name !== found[0].name) : clips;
  const list = select(`${kind}-clip`);
  list.append(new Option(usual, ''));
  for (const hasWindow of [true, false]) {
    const options = others
      .filter(({ motion }) => Boolean(motion[kind]) === hasWindow)
      .map(({ name }) => new Option(name, name));
    const label = hasWindow ? `With a ${kind} window` : 'Played whole';
    if (options.length) list.append(Object.assign(make('optgroup', '', ...options), { label }));
  }
  input(checkbox).checked = found.length > 0;
  list.addEventListener('input', () => (input(checkbox).checked = true));
}
