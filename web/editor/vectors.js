/** The three numbers of a slot's offset or joint. */

import { box, make } from '../stage/dom.js';

export class VectorField {
  /** For each axis, its number and any slider. @type {HTMLInputElement[][]} */
  #axes = [];
  /** @type {number[]} */
  #value = [];
  #gesture = {};

  /**
   * @param {string} id
   * @param {number | null} range The most that a slider gives either way, if there is to be one.
   * @param {(value: number[], gesture: object) => void} onChange
   */
  constructor(id, range, onChange) {
    for (const [axis, letter] of ['X', 'Y', 'Z'].entries()) {
      const kinds = [{ type: 'number' }, ...(range ? [{ type: 'range', min: -range, max: range }] : [])];
      const fields = kinds.map((kind) => Object.assign(make('input', ''), kind, { ariaLabel: `${id} ${letter}` }));
      for (const field of fields) {
        // A number counts when it has been typed whole.
        field.addEventListener(field.type === 'range' ? 'input' : 'change', () => {
          if (Number.isFinite(field.valueAsNumber))
            onChange(this.#value.with(axis, field.valueAsNumber), this.#gesture);
          else field.valueAsNumber = this.#value[axis];
        });
        field.addEventListener('change', () => (this.#gesture = {}));
      }
      box(id).append(letter, ...fields);
      this.#axes.push(fields);
    }
  }

  /**
   * @param {number[] | undefined} value With none, it is off.
   * @param {number} step
   */
  show(value, step) {
    for (const [axis, fields] of this.#axes.entries()) {
      for (const field of fields) {
        // What is being typed stays, unless the value has changed under it.
        const isStale = field !== document.activeElement || value?.[axis] !== this.#value[axis];
        Object.assign(field, { disabled: !value, step }, isStale && { value: value?.[axis] ?? '' });
      }
    }
    this.#value = value ?? [];
  }
}
