/** One lap of a little game: run, jump a hurdle, run, slide under a barrier. */

/**
 * @typedef {object} Rules
 * @property {number} speed
 * @property {number} airTime 0 for no jump.
 * @property {number} jumpHeight
 * @property {number} slideTime 0 for no slide.
 *
 * @typedef {object} Moment
 * @property {boolean} hasLaunched In this lap.
 * @property {boolean} airborne
 * @property {boolean} sliding
 * @property {number} height Of the feet above the floor.
 * @property {number | null} hurdle Metres ahead, if there is one.
 * @property {number | null} barrier Metres ahead, if there is one.
 */

/** The run before each obstacle. */
const RUN_SECONDS = 1.5;
/** Any slower, and an obstacle could not be cleared. */
const SLOWEST_APPROACH = 0.3;
/** The top of the hurdle, as a share of the jump's height, and the underside of the barrier, of the body's. */
const CLEARANCE = { hurdle: 0.6, barrier: 0.66 };

/**
 * Each bar's size, in metres.
 * @param {Rules} rules
 * @param {number} tall The body's height.
 */
export function gatesOf({ jumpHeight }, tall) {
  const [over, under] = [CLEARANCE.hurdle * jumpHeight, CLEARANCE.barrier * tall];
  return {
    hurdle: { bottom: Math.max(over / 2, over - 0.06 * tall), top: over, width: 0.7 * tall },
    barrier: { bottom: under, top: under + 0.2 * tall, width: 0.9 * tall },
  };
}

/** @param {Rules} rules */
export function lapSeconds({ airTime, slideTime }) {
  return 2 * RUN_SECONDS + airTime + slideTime;
}

/**
 * The hurdle is under the top of the jump, and the barrier over the middle of the slide.
 * @param {Rules} rules
 * @param {number} time Into the lap.
 * @returns {Moment}
 */
export function momentOf(rules, time) {
  const { speed, airTime, jumpHeight, slideTime } = rules;
  const [lap, jumpStart] = [lapSeconds(rules), (2 / 3) * RUN_SECONDS];
  const slideStart = jumpStart + airTime + RUN_SECONDS;
  /** @type {(start: number, length: number) => number | null} */
  const obstacle = (start, length) => {
    const wait = start + length / 2 - time;
    return length > 0 && speed >= SLOWEST_APPROACH ? speed * (wait - Math.round(wait / lap) * lap) : null;
  };
  const airborne = time >= jumpStart && time < jumpStart + airTime;
  const flown = (time - jumpStart) / airTime;
  return {
    hasLaunched: airTime > 0 && time >= jumpStart,
    airborne,
    sliding: time >= slideStart && time < slideStart + slideTime,
    height: airborne ? 4 * jumpHeight * flown * (1 - flown) : 0,
    hurdle: obstacle(jumpStart, airTime),
    barrier: obstacle(slideStart, slideTime),
  };
}
