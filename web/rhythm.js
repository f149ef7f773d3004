/** When a face blinks and how its mouth moves. Each is a timetable drawn from a seed, so no frame rate changes it. */

const BLINK = { seconds: 0.17, leastGap: 2, mostGap: 6, twice: 0.18, secondAfter: 0.3 };
/** Each shape is held for this long, and up to this share more or less. */
const TALK = { seconds: 1 / 8, jitter: 0.2 };
/** A mouth of morph targets takes this long to get to the next shape. */
const SHAPING_SECONDS = 0.07;

/**
 * Numbers from 0 up to 1: a Weyl sequence through the finaliser of MurmurHash3.
 * @param {number} seed
 * @param {number} stream
 */
function randomFrom(seed, stream) {
  // All of its bits count, so that seeds from `Math.random` differ too.
  const [low, high] = new Uint32Array(Float64Array.of(seed).buffer);
  const mix = (/** @type {number} */ bits) => {
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  let state = mix(mix(high + stream) ^ low);
  return () => mix((state = (state + 0x9e3779b9) | 0)) / 2 ** 32;
}

export class Blinks {
  #random;
  /** Seconds since the last blink began, and from there to the next. */
  #since = BLINK.seconds;
  #gap;
  #isSecond = false;

  /** @param {number} seed */
  constructor(seed) {
    this.#random = randomFrom(seed, 1);
    this.#gap = this.#longGap(BLINK.seconds, 0);
  }

  /** @param {number} seconds */
  advance(seconds) {
    for (this.#since += seconds; this.#since >= this.#gap;) {
      this.#since -= this.#gap;
      const wasSecond = this.#isSecond;
      this.#isSecond = !wasSecond && this.#random() < BLINK.twice;
      this.#gap = this.#isSecond ? BLINK.secondAfter : this.#longGap(0, wasSecond ? BLINK.secondAfter : 0);
    }
  }

  /** From 0 for open to 1 for shut. The lids stay shut for longer than a frame at 30 a second. */
  get closure() {
    return Math.max(0, Math.min(1, (3 * Math.min(this.#since, BLINK.seconds - this.#since)) / BLINK.seconds));
  }

  /** @param {number} later @param {number} sooner */
  #longGap(later, sooner) {
    return later + BLINK.leastGap + this.#random() * (BLINK.mostGap - BLINK.leastGap - sooner);
  }
}

export class Talk {
  #random;
  #count;
  #since = 0;
  #length = 0;
  /** An index among the shapes, of which 0 is the closed one. */
  shape = 0;
  before = 0;
  isOn = false;

  /**
   * @param {number} seed
   * @param {number} count How many shapes the mouth has.
   */
  constructor(seed, count) {
    this.#random = randomFrom(seed, 2);
    this.#count = count;
  }

  /**
   * @param {boolean} isOn
   * @param {number} shown The shape that the mouth has while it is silent.
   */
  set(isOn, shown) {
    if (isOn === this.isOn || this.#count < 2) return;
    [this.isOn, this.#since] = [isOn, 0];
    if (isOn) this.#next(shown);
    else [this.before, this.shape] = [this.shape, 0];
  }

  /** @param {number} seconds */
  advance(seconds) {
    for (this.#since += seconds; this.isOn && this.#since >= this.#length; this.#next(this.shape)) {
      this.#since -= this.#length;
    }
  }

  /** How far the mouth has got from `before` to `shape`. */
  get progress() {
    return Math.min(1, this.#since / SHAPING_SECONDS);
  }

  /** @param {number} last */
  #next(last) {
    this.before = this.shape;
    this.shape = (last + 1 + Math.floor(this.#random() * (this.#count - 1))) % this.#count;
    this.#length = TALK.seconds * (1 + TALK.jitter * (2 * this.#random() - 1));
  }
}
