/** One character on the course, driven as a game would drive it: through `nextCue` and the player. */

/** @import { Choices, Cue } from '../moves.js' */
/** @import { Player } from '../player.js' */
/** @import { Actor } from './actor.js' */
/** @import { Rules } from './course.js' */
/** @import { Cell } from './stage.js' */

import { START, moveSet, nextCue } from '../player.js';
import { momentOf } from './course.js';
import { makeFrame } from './stage.js';

/** The top of the hurdle, as a share of the jump's height, and the underside of the barrier, of the body's. */
const CLEARANCE = { hurdle: 0.6, barrier: 0.66 };

export class Runner {
  /** @type {Readonly<Cue>} */
  cue = START;
  /** The cue with which this lap began, to play it again from. */
  #lapStart = START;
  #player;

  /**
   * @param {Actor} actor
   * @param {Player} player
   */
  constructor(actor, player) {
    this.actor = actor;
    this.#player = player;
    this.moves = moveSet(player.clips);
  }

  /** @param {Choices} choices */
  choose(choices) {
    this.moves = moveSet(this.#player.clips, choices);
  }

  startLap() {
    this.cue = this.#lapStart = { ...this.cue, launches: 0 };
  }

  /** Goes back to the start of the lap. @param {string | null} upper The clip on the upper body. */
  rewind(upper) {
    this.cue = this.#lapStart;
    this.#player.play(null, { fade: 0 });
    this.#player.layer(upper, { fade: 0, loop: true });
  }

  /**
   * @param {Rules} rules
   * @param {number} time In the lap, at the end of the step.
   * @param {number} seconds
   */
  step(rules, time, seconds) {
    const { hasLaunched, airborne, sliding, height } = momentOf(rules, time);
    this.cue = nextCue(this.moves, this.cue, { ...rules, airborne, sliding, launches: Number(hasLaunched) }, seconds);
    this.#player.follow(this.cue, time > 0 ? undefined : 0);
    this.#player.altitude = height;
    this.#player.update(seconds);
  }

  /**
   * @param {() => {rules: Rules, time: number, distance: number}} now
   * @returns {Cell}
   */
  cell(now) {
    const { actor } = this;
    const { frame, title, note } = makeFrame(actor, '');
    const pose = () => {
      const [{ rules, time, distance }, { height: tall }] = [now(), actor.character];
      const { height, hurdle, barrier } = momentOf(rules, time);
      const [over, under] = [CLEARANCE.hurdle * rules.jumpHeight, CLEARANCE.barrier * tall];
      actor.body.position.y = height;
      actor.moveFloor(0, distance);
      actor.hurdle.place(hurdle, Math.max(over / 2, over - 0.06 * tall), over, 0.7 * tall);
      actor.barrier.place(barrier, under, under + 0.2 * tall, 0.9 * tall);
      const trouble = this.#trouble(rules.speed);
      title.textContent = this.cue.clip ?? 'Rest pose';
      note.textContent = `${this.cue.rate.toFixed(2)}×${trouble && ` · ${trouble}`}`;
      note.classList.toggle('warn', trouble !== '');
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
