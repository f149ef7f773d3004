/** Shows an expression with blinks, talk and a gaze, by patches or by morph targets. `docs/face.md` describes the data. */

/** @import { Mesh, Object3D } from 'three' */
/** @import { Cells } from './patches.js' */

import { Patches } from './patches.js';
import { Blinks, Talk } from './rhythm.js';

/**
 * @typedef {Record<string, Record<string, number>>} Morphs Weights by the names of a part and of its target.
 * @typedef {{name: string, eyes: string, brows: string, mouth: string, morphs?: Morphs, covers?: Covers}} Expression
 * @typedef {{blink?: number, open?: number}} Covers How much of each shape the expression has moved already.
 *
 * @typedef {object} FaceData `Root`'s `extras.face`.
 * @property {{width: number, front: number, eyes: {at: number[]}}} landmarks
 * @property {Expression[]} expressions
 * @property {string} [atlas]
 * @property {Cells} [cells]
 * @property {Record<string, Morphs>} [shapes]
 *
 * @typedef {{influences: number[], index: number, rest: number, mood: number}} Target One morph target of one mesh.
 */

/** Morph targets go 63% of the way to a new expression in this time. */
const MOOD_SECONDS = 0.07;
/** Eyes that an expression has changed by more than this share are another shape, which a blink would tear. */
const MOST_BLINK_COVER = 0.5;
/** A mouth that an expression has opened still talks with this share of its movement. */
const LEAST_TALK = 0.35;

export class Face {
  #data;
  #expression;
  #patches;
  #blinks;
  #talk;
  /** The mouths that it talks with, after the closed one. */
  #mouths;
  /** By what moves them. @type {Map<Morphs | undefined, Map<Target, number>>} */
  #weights = new Map();
  /** @type {Target[]} */
  #targets = [];
  /** Whether it can show a gaze. */
  hasEyes;

  /**
   * @param {Object3D} top
   * @param {FaceData} data
   * @param {number} seed
   */
  constructor(top, data, seed) {
    const { expressions, cells = {}, shapes = {} } = data;
    this.#data = data;
    this.#expression = expressions[0];
    this.#patches = new Patches(top, data);
    this.#mouths = ['open', 'round', 'wide'].filter((name) => cells.mouth || shapes[name]);
    this.#blinks = new Blinks(seed);
    this.#talk = new Talk(seed, 1 + this.#mouths.length);
    this.hasEyes = Boolean(cells.eyes ?? shapes.look_left);
    this.#bind(top, [...expressions.map(({ morphs }) => morphs ?? {}), ...Object.values(shapes)]);
    for (const [target, weight] of this.#weights.get(this.#expression.morphs) ?? []) target.mood = weight;
  }

  get expressions() {
    return this.#data.expressions.map(({ name }) => name);
  }

  /** @param {string | null} name One that it lacks is `neutral`, since another character of the game may have it. */
  setExpression(name) {
    const { expressions } = this.#data;
    this.#expression = expressions.find((it) => it.name.toLowerCase() === name?.toLowerCase()) ?? expressions[0];
  }

  /** @param {boolean} isTalking */
  setTalking(isTalking) {
    this.#talk.set(isTalking, 1 + this.#mouths.indexOf(this.#expression.mouth));
  }

  /**
   * @param {number} seconds
   * @param {{left: number, up: number}} gaze Each from -1 to 1.
   */
  update(seconds, gaze) {
    const [talk, { eyes, brows, mouth }] = [this.#talk, this.#expression];
    this.#blinks.advance(seconds);
    talk.advance(seconds);
    const closure = eyes === 'closed' ? 0 : this.#blinks.closure;
    const lids = closure > 0.8 ? 'closed' : closure > 0 ? 'half' : eyes;
    const spoken = this.#mouths[talk.shape - 1] ?? (mouth === 'frown' ? mouth : 'rest');
    this.#patches.show({ eyes: lids, brows, mouth: talk.isOn ? spoken : mouth }, gaze);
    if (this.#targets.length) this.#morph(seconds, closure, gaze);
  }

  dispose() {
    this.#patches.dispose();
  }

  /**
   * @param {number} seconds
   * @param {number} closure
   * @param {{left: number, up: number}} gaze
   */
  #morph(seconds, closure, { left, up }) {
    const [wanted, share] = [this.#weights.get(this.#expression.morphs), 1 - Math.exp(-seconds / MOOD_SECONDS)];
    for (const target of this.#targets) {
      target.mood += ((wanted?.get(target) ?? 0) - target.mood) * share;
      target.influences[target.index] = Math.min(1, target.rest + target.mood);
    }
    const add = (/** @type {string} */ shape, /** @type {number} */ amount) => {
      for (const [{ influences, index }, weight] of this.#weights.get(this.#data.shapes?.[shape]) ?? []) {
        influences[index] = Math.min(1, influences[index] + weight * Math.max(0, amount));
      }
    };
    const { shape, before, progress } = this.#talk;
    const { blink = 0, open = 0 } = this.#expression.covers ?? {};
    const room = Math.max(LEAST_TALK, 1 - open);
    add('blink', blink > MOST_BLINK_COVER ? 0 : closure * (1 - blink));
    add(this.#mouths[shape - 1], room * progress);
    add(this.#mouths[before - 1], room * (1 - progress));
    add('look_left', left);
    add('look_right', -left);
    add('look_up', up);
    add('look_down', -up);
  }

  /**
   * three.js makes a part of several materials into a group of meshes, and keeps a node's own name in `userData`.
   * @param {Object3D} top
   * @param {Morphs[]} all
   */
  #bind(top, all) {
    top.traverse((node) => {
      const { morphTargetDictionary = {}, morphTargetInfluences: influences = [] } = /** @type {Mesh} */ (node);
      const part = node.userData.name ?? node.parent?.userData.name;
      for (const [name, index] of Object.entries(morphTargetDictionary)) {
        const target = { influences, index, rest: influences[index], mood: 0 };
        const movers = all.filter((morphs) => typeof morphs[part]?.[name] === 'number');
        if (movers.length) this.#targets.push(target);
        for (const morphs of movers) {
          this.#weights.set(morphs, (this.#weights.get(morphs) ?? new Map()).set(target, morphs[part][name]));
        }
      }
    });
  }
}
