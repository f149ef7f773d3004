/** The settings that a person has changed and not saved, laid over those of the file, with undo. */

/** @import { Settings } from './server.js' */

/** @type {(a: unknown, b: unknown) => boolean} */
export const isSame = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

export class Draft {
  /** The file's, when it was last seen. @type {Settings | undefined} */
  stored;
  /** @type {Settings} */
  edits = {};
  /** The edits whose settings have been changed in the file too. @type {string[]} */
  clashes = [];
  /** Each step has the values to go back to. @type {{values: Settings, gesture?: unknown}[]} */
  #past = [];
  /** @type {{values: Settings}[]} */
  #future = [];

  get isDirty() {
    return Object.keys(this.edits).length > 0;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @param {string} key */
  value(key) {
    return (key in this.edits ? this.edits[key] : this.stored?.[key]) ?? null;
  }

  /**
   * @param {Settings} values
   * @param {unknown} [gesture] Changes in a row that have the same one are undone together.
   */
  change(values, gesture) {
    const [before, step] = [JSON.stringify([this.edits, this.clashes]), this.#put(values)];
    if (before === JSON.stringify([this.edits, this.clashes])) return;
    if (!gesture || this.#past.at(-1)?.gesture !== gesture) this.#past.push({ ...step, gesture });
    this.#future = [];
  }

  undo() {
    for (const { values } of this.#past.splice(-1)) this.#future.push(this.#put(values));
  }

  redo() {
    for (const { values } of this.#future.splice(-1)) this.#past.push(this.#put(values));
  }

  /**
   * Takes the file's settings as they are now. What has changed there can be undone like an edit.
   * @param {Settings} stored
   * @returns {Settings} The old values of what has changed and was not edited here.
   */
  rebase(stored) {
    const old = this.stored ?? stored;
    const changed = Object.keys({ ...old, ...stored }).filter((key) => !isSame(old[key], stored[key]));
    const values = Object.fromEntries(
      changed.filter((key) => !(key in this.edits)).map((key) => [key, old[key] ?? null]),
    );
    this.clashes = [...new Set([...this.clashes, ...changed.filter((key) => key in this.edits)])];
    this.settle(stored, {});
    if (Object.keys(values).length) [this.#past, this.#future] = [[...this.#past, { values }], []];
    return values;
  }

  /**
   * Forgets the edits that the file has now.
   * @param {Settings} stored
   * @param {Settings} saved Those that were written to it.
   */
  settle(stored, saved) {
    // An undo while the save was on its way is an edit of the new file.
    const now = Object.keys(saved).map((key) => /** @type {const} */ ([key, this.value(key)]));
    this.stored = stored;
    for (const [key, value] of now) {
      if (isSame(value, saved[key])) delete this.edits[key];
      else this.edits[key] = value;
    }
    for (const key of Object.keys(this.edits)) if (this.#isNeedless(key)) delete this.edits[key];
    this.clashes = this.clashes.filter((key) => key in this.edits);
  }

  /** Leaving one part out may take others with it, so among several choices of parts, each counts. */
  #isNeedless(/** @type {string} */ key) {
    const differs = (/** @type {string} */ key) => !isSame(this.edits[key], this.stored?.[key]);
    const parts = key.startsWith('parts.') ? Object.keys(this.edits).filter((it) => it.startsWith('parts.')) : [];
    return !differs(key) && !parts.some(differs);
  }

  /** Gives the step that takes it back. @param {Settings} values */
  #put(values) {
    const before = Object.fromEntries(Object.keys(values).map((key) => [key, this.value(key)]));
    // Parts are chosen in order, so the last choice goes last.
    for (const key of Object.keys(values)) delete this.edits[key];
    this.edits = { ...this.edits, ...values };
    this.clashes = this.clashes.filter((key) => !(key in values));
    this.settle(this.stored ?? {}, {});
    return { values: before };
  }
}
