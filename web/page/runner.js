/** One character on the course, driven as a game would drive it: through `nextCue` and the player. */

/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Choices, Cue } from '../moves.js' */
/** @import { Actor } from '../stage/actor.js' */
/** @import { Rules } from './course.js' */
/** @import { Cell } from '../stage/stage.js' */

import { Player, START, moveSet, nextCue } from '../player.js';
import { makeFrame } from '../stage/stage.js';
import { gatesOf, momentOf } from './course.js';
import { rehearse } from './rehearsal.js';

/** @typedef {ReturnType<typeof rehearse>} Rehearsal */

/** A lap is rehearsed once its rules have kept still this long. */
const PAUSE_MS = 150;

export class Runner {
  /** @type {Readonly<Cue>} */
  cue = START;
  /** The cue with which this lap began, to play it again from. */
  #lapStart = START;
  /** @type {string | null} */
  #upper = null;
  /** The last ones, by what they depend on. @type {Map<string, Rehearsal>} */
  #rehearsals = new Map();
  /** @type {Rehearsal | undefined} */
  #last;
  /** @type {{key: string, timer: number} | undefined} */
  #awaited;
  #onRehearsed;
  #player;
  /** It plays a lap ahead of time, and leaves the crossfades of `#player` as they are. */
  #understudy;

  /**
   * @param {Actor} actor
   * @param {Player} player
   * @param {GLTF} pack
   * @param {() => void} onRehearsed
   */
  constructor(actor, player, pack, onRehearsed) {
    this.#onRehearsed = onRehearsed;
    this.#understudy = new Player(actor.body, pack);
    this.actor = actor;
    this.#player = player;
    this.moves = moveSet(player.clips);
  }

  /** @param {Choices} choices */
  choose(choices) {
    this.moves = moveSet(this.#player.clips, choices);
    this.#rehearsals.clear();
    clearTimeout(this.#awaited?.timer);
    this.#awaited = undefined;
  }

  startLap() {
    this.cue = this.#lapStart = { ...this.cue, launches: 0 };
  }

  /** Goes back to the start of the lap. @param {string | null} upper The clip on the upper body. */
  rewind(upper) {
    [this.cue, this.#upper] = [this.#lapStart, upper];
    this.#player.play(null, { fade: 0 });
    this.#player.layer(upper, { fade: 0, loop: true });
  }

  /**
   * @param {Rules} rules
   * @param {number} time In the lap, at the end of the step.
   * @param {number} seconds
   */
  step(rules, time, seconds) {
    this.cue = this.#drive(this.#player, this.cue, rules, time, seconds);
  }

  /** @type {(player: Player, last: Cue, rules: Rules, time: number, seconds: number) => Cue} */
  #drive(player, last, rules, time, seconds) {
    const { hasLaunched, airborne, sliding, height } = momentOf(rules, time);
    const cue = nextCue(this.moves, last, { ...rules, airborne, sliding, launches: Number(hasLaunched) }, seconds);
    player.follow(cue, time > 0 ? undefined : 0);
    player.altitude = height;
    player.update(seconds);
    return cue;
  }

  /**
   * The room that this lap takes, and what the body runs into. Jumps and slides take turns. While a slider moves, it
   * is the last one that was worked out.
   * @param {Rules} rules
   */
  rehearsal(rules) {
    const [{ jumps, slides }, { moves }] = [this.#lapStart, this];
    const key = JSON.stringify([rules, this.#upper, jumps % moves.jumps.length, slides % moves.slides.length]);
    const work = () => this.#rehearsals.set(key, this.#rehearse(rules, { ...START, jumps, slides }));
    if (!this.#last) work();
    if (this.#awaited?.key !== key) clearTimeout(this.#awaited?.timer);
    if (this.#rehearsals.has(key)) this.#awaited = undefined;
    else if (this.#awaited?.key !== key)
      this.#awaited = { key, timer: setTimeout(() => work() && this.#onRehearsed(), PAUSE_MS) };
    return (this.#last = /** @type {Rehearsal} */ (this.#rehearsals.get(key) ?? this.#last));
  }

  /**
   * @param {Rules} rules
   * @param {Cue} cue
   */
  #rehearse(rules, cue) {
    const player = this.#understudy;
    player.play(null, { fade: 0 });
    player.layer(this.#upper, { fade: 0, loop: true });
    const found = rehearse(
      this.actor,
      rules,
      (time, seconds) => (cue = this.#drive(player, cue, rules, time, seconds)),
    );
    // The two players share one body.
    this.#player.update(0);
    return found;
  }

  /**
   * @param {() => {rules: Rules, time: number, distance: number}} now
   * @returns {Omit<Cell, 'extent'>}
   */
  cell(now) {
    const { actor } = this;
    const { frame, title, note } = makeFrame('', actor.character.name);
    const pose = () => {
      const { rules, time, distance } = now();
      const [moment, gates] = [momentOf(rules, time), gatesOf(rules, actor.character.height)];
      const hits = this.rehearsal(rules).hits.map(
        ({ gate, metres }) => `${Math.round(100 * metres)} cm into the ${gate}`,
      );
      const troubles = [this.#trouble(rules.speed), hits.length && `goes ${hits.join(' and ')}`].filter(Boolean);
      actor.body.position.y = moment.height;
      actor.moveFloor(0, distance);
      actor.hurdle.place(moment.hurdle, gates.hurdle);
      actor.barrier.place(moment.barrier, gates.barrier);
      title.textContent = this.cue.clip ?? 'Rest pose';
      note.textContent = [`${this.cue.rate.toFixed(2)}×`, ...troubles].join(' · ');
      note.ariaBusy = String(Boolean(this.#awaited));
      note.classList.toggle('warn', troubles.length > 0);
    };
    return { actor, frame, pose };
  }

  /** @param {number} speed */
  #trouble(speed) {
    const { action } = this.cue;
    if (action === 'jump' || action === 'slide' || speed === 0) return '';
    if (!this.moves.gaits.length) return 'no clip is a walk or a run';
    const isCovered = this.moves.gaits.some(({ band }) => band[0] <= speed && speed <= band[1]);
    return isCovered ? '' : 'no clip covers this speed, so the feet slide';
  }
}
