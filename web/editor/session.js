/** Keeps the page in step with rigmap and with the disk. Questions go one at a time, in order. */

/** @import { Notice } from './notices.js' */
/** @import { Advice, AvatarFile, Model, Settings, State, View } from './server.js' */

import { Draft, isSame } from './draft.js';
import { forThePage, listed, spelled, troubles } from './notices.js';
import { Gone, ask, inWords } from './server.js';

const POLL_MS = 300;
/** It carries the edits over a reload. A browser that blocks site data has none. */
const storage = await Promise.resolve()
  .then(() => sessionStorage)
  .catch(() => undefined);
const SHARED = 'The whole set shares this avatar. Run the batch again to convert its other models with it.';

/** What the page keeps of one model while another is open. */
class ModelRecord {
  draft = new Draft();
  /** Joints that could not be fitted, at places to drag them from. @type {Record<string, number[]>} */
  offers = {};
  /** What was saved from this page. @type {Settings} */
  saved = {};
  /** Whether what the editor was started with has been made into edits. */
  hasFlags = false;
}

export class Session {
  /** Called when anything here has changed. */
  onChange = () => {};
  /** @type {Model[]} */
  models = [];
  index = 0;
  /** @type {State} */
  state = {};
  /** These two stay as they last were while there is a problem. @type {AvatarFile | undefined} */
  file;
  /** @type {View | undefined} */
  view;
  /** The GLBs of `view`, by name. @type {Map<string, ArrayBuffer>} */
  files = new Map();
  /** The selected slot. @type {string | undefined} */
  slot;
  /** For that slot, once it has come. @type {Advice | undefined} */
  advice;
  status = '';
  isGone = false;
  /** How many tasks are in hand. */
  busy = 0;
  /** @type {ModelRecord[]} */
  records = [];
  /** Those that a person dismisses. @type {Map<string, Notice>} */
  #told = new Map();
  /** The values that outside changes have replaced. @type {Settings} */
  #replaced = {};
  #queue = Promise.resolve();
  #isStale = false;
  #hasFlags = false;

  get record() {
    return (this.records[this.index] ??= new ModelRecord());
  }

  get draft() {
    return this.record.draft;
  }

  get canSave() {
    return Boolean(this.file) && !this.draft.clashes.length;
  }

  start() {
    for (const [index, kept] of Object.entries(JSON.parse(storage?.getItem('records') ?? '{}'))) {
      const record = (this.records[Number(index)] = Object.assign(new ModelRecord(), { hasFlags: true }));
      Object.assign(record.draft, kept);
    }
    this.#run(async () => {
      ({ models: this.models, has_flags: this.#hasFlags } = await ask({ ask: 'models' }));
      this.open(Number(storage?.getItem('index') ?? 0));
    });
    this.#poll();
  }

  /** @param {number} index */
  open(index) {
    if (!this.models[index]) return;
    // An answer that is on its way is about the model that is open now.
    this.#run(async () => {
      Object.assign(this, { index, state: {}, file: undefined, view: undefined, slot: undefined, status: '' });
      this.#told.clear();
      await this.#load();
      if (this.#hasFlags && !this.record.hasFlags && this.view) await this.#fit('flags');
      this.record.hasFlags = true;
    });
  }

  /**
   * @param {Settings} values
   * @param {unknown} [gesture]
   */
  change(values, gesture) {
    if (this.file) this.edit((draft) => draft.change(values, gesture));
  }

  /** @param {(draft: Draft) => void} edit */
  edit(edit) {
    edit(this.draft);
    this.status = '';
    this.#told.delete('fit');
    this.#refresh();
  }

  /** @param {string | undefined} slot */
  select(slot) {
    if (slot === this.slot) return;
    [this.slot, this.advice] = [slot, undefined];
    this.#run(() => this.#advise());
  }

  /** @param {string} what */
  fit(what) {
    this.status = 'Fitting…';
    this.#run(() => this.#fit(what));
  }

  save() {
    this.status = 'Saving…';
    const { revision } = this.state;
    this.#run(async () => {
      const [{ draft, record }, edits] = [this, { ...this.draft.edits }];
      this.status = '';
      if (!this.canSave) return;
      // A change from outside that came while this was waiting has not been seen by the person.
      const reply = await this.#ask({
        ask: 'save',
        revision: this.#told.has('outside') ? revision : this.state.revision,
      });
      const { problem, output } = reply.converted ?? reply;
      const cause = problem ? inWords(problem) : 'The file was changed just before. Look at it, and save again.';
      const why = problem && isSame(problem, this.state.problem) ? '' : cause;
      this.#told.delete('save');
      if (reply.saved) {
        draft.settle(reply.settings, edits);
        Object.assign(record.saved, edits);
        this.file &&= { ...this.file, text: reply.text };
        this.status = output ? `Saved, and wrote ${output}` : 'Saved the avatar. The model is not converted.';
        this.#told.delete('outside');
        if (this.file?.is_shared) this.#tell('shared', SHARED);
      }
      if (reply.saved && problem)
        this.#tell('save', `The avatar is saved, but the model is not converted.\n${why}`, true);
      if (!reply.saved) this.#tell('save', `Nothing was saved, and your edits are still here.\n${why}`, true);
      await this.#load();
    });
  }

  /** @returns {Notice[]} */
  get notices() {
    return [...troubles(this), ...this.#told.values()];
  }

  /**
   * @param {string} id
   * @param {string} text
   * @param {Record<string, () => void>} [more] Actions beside OK.
   */
  #tell(id, text, isError = false, more = {}) {
    const closing = (/** @type {() => void} */ action) => () => {
      this.#told.delete(id);
      action();
      this.onChange();
    };
    const actions = Object.entries({ ...more, OK() {} }).map(([label, action]) => [label, closing(action)]);
    this.#told.set(id, { id, text, isError, actions: Object.fromEntries(actions) });
  }

  /** @param {object} question */
  #ask(question) {
    return ask({ model: this.index, edits: this.draft.edits, ...question });
  }

  /** @param {() => Promise<void>} task */
  #run(task) {
    this.busy++;
    this.#changed();
    this.#queue = this.#queue
      .then(task)
      .catch((error) => {
        [this.isGone, this.status] = [error instanceof Gone, ''];
        if (!this.isGone) reportError(error);
      })
      .then(() => {
        this.busy--;
        this.#changed();
      });
  }

  #changed() {
    const drafts = this.records.flatMap(({ draft }, index) => (draft.isDirty ? [[index, draft]] : []));
    storage?.setItem('records', JSON.stringify(Object.fromEntries(drafts)));
    if (this.models.length) storage?.setItem('index', String(this.index));
    this.onChange();
  }

  /** Edits that come faster than their answers are asked about together. */
  #refresh() {
    if (this.#isStale) return this.#changed();
    this.#isStale = true;
    this.#run(() => {
      this.#isStale = false;
      return this.#load();
    });
  }

  async #load() {
    const { edits } = this.draft;
    const { files, ...reply } = await this.#ask({ ask: 'state', known: [...this.files.keys()] });
    const { file, view } = (this.state = /** @type {State} */ (reply));
    const isUnedited = file && reply.text === file.text && edits === this.draft.edits;
    this.isGone = false;
    if (file) this.#follow(file);
    if (file && isUnedited) this.draft.settle(file.settings, edits);
    if (view) {
      const all = new Map([...this.files, ...files]);
      const names = [view.source, view.converted].flatMap((body) => (body ? [body.glb, body.textures] : []));
      [this.view, this.files] = [view, new Map([...all].filter(([name]) => names.includes(name)))];
      if (isUnedited) this.models[this.index].verdict = view.source.verdict;
    }
    this.onChange();
    await this.#advise();
  }

  /** Says what was changed outside, so that no change of the page's is replaced in silence. @param {AvatarFile} file */
  #follow(file) {
    const [{ draft, record }, last] = [this, this.file];
    const replaced = draft.rebase(file.settings);
    this.file = file;
    if (last && last.text !== file.text) this.status = 'Read again from the disk';
    if (!file.is_new) this.#told.delete('deleted');
    else if (last && !last.is_new) this.#tell('deleted', `${file.path} was deleted. A save writes it again.`);
    if (!Object.keys(replaced).length) return;
    // A notice that has not been answered grows.
    const all = Object.entries({ ...replaced, ...(this.#told.has('outside') && this.#replaced) });
    const old = (this.#replaced = Object.fromEntries(all.filter(([key, was]) => !isSame(was, file.settings[key]))));
    if (!Object.keys(old).length) return void this.#told.delete('outside');
    const wasOurs = (/** @type {string} */ key) => key in record.saved && isSame(record.saved[key], old[key]);
    const describe = (/** @type {string} */ key) =>
      `${spelled(file.settings, key)}, in place of ${spelled(old, key)}${wasOurs(key) ? ', which you saved here' : ''}`;
    const text = `${file.path} was changed outside this page.\n${listed(Object.keys(old), describe)}`;
    this.#tell('outside', text, false, { 'Put it back': () => this.change(this.#replaced) });
  }

  async #advise() {
    const { slot } = this;
    if (!slot || !this.state.view) return;
    const reply = await this.#ask({ ask: 'advice', slot });
    if (slot === this.slot && !reply.problem) this.advice = /** @type {any} */ (reply);
  }

  /** @param {string} what */
  async #fit(what) {
    const { edits = {}, offers = {}, notes = [], problem } = await this.#ask({ ask: 'fit', what });
    const count = Object.keys(edits).filter((key) => key.startsWith('joints.')).length;
    this.draft.change(edits);
    this.record.offers = offers;
    this.status = count ? `Placed ${count} joints` : '';
    this.#told.delete('fit');
    const next = Object.keys(offers).length ? ['Drag the joints in the Joint tab to their places.'] : [];
    const lines = problem ? [inWords(problem)] : [...notes.slice(0, 3).map(forThePage), ...next];
    if (lines.length || (!count && what !== 'flags'))
      this.#tell('fit', lines.join('\n') || 'No joint needs to change.');
    await this.#load();
  }

  /** A text editor may empty or remove a file as it saves, so a change counts once it has been seen twice. */
  async #poll() {
    for (let last; ;) {
      await new Promise((done) => setTimeout(done, POLL_MS));
      if (this.busy || !this.models.length) continue;
      const now = await ask({ ask: 'revision', model: this.index }).catch(() => null);
      if (!now && !this.isGone) this.#run(() => Promise.reject(new Gone()));
      if (now && (this.isGone || (now.revision === last && last !== this.state.revision))) this.#refresh();
      last = now?.revision;
    }
  }
}
