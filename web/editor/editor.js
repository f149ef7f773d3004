/** Joins the session to the panels. All of it works without the pictures. */

/** @import { Bone, Chip } from '../stage/types.js' */
/** @import { Pictures } from './pictures.js' */
/** @import { Slot, View } from './server.js' */

import { box, button, input, press } from '../stage/dom.js';
import { SlotPanel, isRed } from '../stage/slots.js';
import { BoneTree } from './bones.js';
import { Cast } from './cast.js';
import { Fields } from './fields.js';
import { Inspector, assigning } from './inspector.js';
import { isBare } from './joints.js';
import { bindKeys } from './keys.js';
import { forThePage, showNotices } from './notices.js';
import { Session } from './session.js';

const TABS = ['bone', 'joint', 'offset', 'body', 'file'];
const NARROW = matchMedia('(width < 900px)');

export class Editor {
  session = new Session();
  tab = NARROW.matches ? 'slots' : 'bone';
  /** @type {Bone | undefined} */
  hovered;
  /** @type {Pictures | undefined} */
  pictures;
  /** What the chips were drawn from. @type {unknown[]} */
  #drawn = [];
  /** The last slot that was selected, from which the next fault is looked for. */
  #lastSlot = '';
  /** The last model that was shown. */
  #opened = -1;
  #panel = new SlotPanel(({ slot }, isByKey) => this.#onChip(slot, isByKey));
  #tree = new BoneTree(this.session, this.hover.bind(this), this.choose.bind(this));
  #fields = new Fields(this.session);
  #cast = new Cast(this.session);
  #inspector;
  #slots;

  /** @param {Slot[]} slots */
  constructor(slots) {
    const { session } = this;
    this.#slots = slots;
    this.#inspector = new Inspector(session, slots);
    session.onChange = () => this.render();
    const clicks = {
      undo: () => session.edit((draft) => draft.undo()),
      redo: () => session.edit((draft) => draft.redo()),
      save: () => session.save(),
      deselect: () => this.#cancel(),
      swap: () => this.#setAll('slots', ({ mirrored }) => session.draft.value(`slots.${mirrored}`)),
      'clear-joints': () => this.#setAll('joints', () => null),
      extras: () => this.render(),
    };
    for (const [id, action] of Object.entries(clicks)) box(id).addEventListener('click', action);
    for (const one of document.querySelectorAll('button')) {
      const { tab, fit } = one.dataset;
      if (tab) one.addEventListener('click', () => this.#show(tab));
      if (fit) one.addEventListener('click', () => session.fit(fit));
    }
    NARROW.addEventListener('change', () => this.tab === 'slots' && this.#show('bone'));
    addEventListener(
      'beforeunload',
      (event) => session.records.some(({ draft }) => draft.isDirty) && event.preventDefault(),
    );
    this.#bindKeys();
    session.start();
  }

  /** Every slot's chip. An extra with no bone has none of its own. @returns {Chip[]} */
  get chips() {
    const { chips } = this.session.view?.source ?? {};
    const unset = { bone: null, status: /** @type {const} */ ('unset'), reason: 'no bone', next_step: '', weak: false };
    const all = this.#slots.map(({ name }) => chips?.find(({ slot }) => slot === name) ?? { ...unset, slot: name });
    return chips ? all.map((chip) => ({ ...chip, next_step: forThePage(chip.next_step ?? '') })) : [];
  }

  /** @param {string} slot */
  isExtra(slot) {
    return this.#slots.some(({ name, is_extra }) => name === slot && is_extra);
  }

  render() {
    const { session, chips } = this;
    const { view, draft, slot, models, index, status } = session;
    const [name, verdict] = [models[index]?.name ?? '', session.state.view?.source.verdict ?? 'red'];
    if (view && index !== this.#opened) this.#greet(view);
    Object.assign(document.body.dataset, { tab: this.tab, busy: String(session.busy > 0) });
    press(box('tabs').children, box('tabs').querySelector(`[data-tab=${this.tab}]`));
    document.title = `${draft.isDirty ? '• ' : ''}${name} · rigmap`;
    box('name').textContent = name;
    box('verdict').hidden = !session.state.revision;
    if (box('verdict').textContent !== verdict)
      Object.assign(box('verdict'), { className: `chip ${verdict}`, textContent: verdict });
    const words =
      status || (draft.isDirty ? 'Not saved yet' : session.file?.is_new ? 'This is the guess, not saved yet' : '');
    if (box('status').textContent !== words) Object.assign(box('status'), { textContent: words, title: words });
    Object.assign(button('save'), {
      disabled: !session.canSave,
      className: draft.isDirty || session.file?.is_new ? 'main' : '',
    });
    box('shared').hidden = !session.file?.is_shared;
    for (const fit of box('tab-joint').querySelectorAll('button')) fit.disabled = !view || !box('shared').hidden;
    button('undo').disabled = !draft.canUndo;
    button('redo').disabled = !draft.canRedo;
    this.#showChips(chips);
    this.#inspector.render(
      this.tab,
      chips.find((chip) => chip.slot === slot),
    );
    this.#tree.render();
    this.#fields.render();
    this.#cast.render();
    showNotices(session.notices);
    this.hover(view?.source.bones.find(({ name }) => name === this.hovered?.name));
  }

  /** Shows a newly opened model where its trouble is. @param {View} view */
  #greet(view) {
    [this.#opened, this.#lastSlot] = [this.session.index, ''];
    if (isBare(view)) this.tab = 'joint';
    box('warnings').toggleAttribute('open', view.source.verdict === 'weak' && !NARROW.matches);
  }

  /** @param {Chip[]} chips */
  #showChips(chips) {
    const { view, slot = '' } = this.session;
    const from = [view, input('extras').checked, this.isExtra(slot) && !input('extras').checked && slot];
    const isListed = (/** @type {Chip} */ chip) =>
      !this.isExtra(chip.slot) || from[1] || isRed(chip) || chip.slot === slot;
    if (from.some((it, i) => it !== this.#drawn[i])) this.#panel.show(view?.source, chips.filter(isListed));
    if (view !== this.#drawn[0] && !slot) box('chips').querySelector('.why')?.scrollIntoView({ block: 'nearest' });
    this.#drawn = from;
    this.#panel.mark(slot);
  }

  /** @param {Bone | undefined} bone */
  hover(bone) {
    this.hovered = bone;
    this.#tree.showHovered(bone);
    this.pictures?.update();
  }

  /** Whether a click on a bone gives it to the selected slot. */
  get isChoosing() {
    return this.tab === 'bone' && Boolean(this.session.slot) && !this.session.view?.has_fitted_bones;
  }

  /**
   * With no slot waiting for a bone, it selects the bone's own.
   * @param {Bone} bone
   */
  choose(bone, isByKey = false) {
    const { session } = this;
    if (this.isChoosing && session.slot) session.change(assigning(session, session.slot, bone.id));
    else if (bone.slot) this.select(bone.slot);
    if (!isByKey || !session.slot) return;
    input('search').value = '';
    this.#panel.focus(session.slot);
    this.render();
  }

  /** @param {string} slot */
  select(slot) {
    const chip = this.chips.find((chip) => chip.slot === slot);
    const needsBone = chip && chip.status !== 'ok' && !chip.joint && !this.session.record.offers[slot];
    if (needsBone || !TABS.slice(0, 3).includes(this.tab)) this.tab = 'bone';
    if (this.tab === 'bone' && this.session.view?.has_fitted_bones) this.tab = 'joint';
    this.#lastSlot = slot;
    if (slot !== this.session.slot) input('search').value = '';
    this.session.select(slot);
    this.render();
  }

  /**
   * @param {string} slot
   * @param {boolean} isByKey
   */
  #onChip(slot, isByKey) {
    this.select(slot);
    if (isByKey) box(`tab-${this.tab}`).querySelector('input')?.focus();
  }

  /** @param {string} tab */
  #show(tab) {
    this.tab = tab;
    this.render();
  }

  #cancel() {
    const { slot = '' } = this.session;
    input('search').value = '';
    if (box('inspector').contains(document.activeElement)) this.#panel.focus(slot);
    this.session.select(undefined);
    this.#show(NARROW.matches && this.tab === 'bone' ? 'slots' : this.tab);
  }

  /**
   * @param {string} section
   * @param {(slot: Slot) => unknown} value
   */
  #setAll(section, value) {
    this.session.change(Object.fromEntries(this.#slots.map((slot) => [`${section}.${slot.name}`, value(slot)])));
  }

  /** Red slots come first, then weak ones, then unset ones. */
  #selectNextFault() {
    const { chips } = this;
    const groups = [isRed, (/** @type {Chip} */ { weak }) => weak].map((isFault) => chips.filter(isFault));
    const unset = chips.filter(({ status, slot }) => status === 'unset' && !this.isExtra(slot));
    const faults = [...new Set([...groups.flat(), ...unset].map(({ slot }) => slot))];
    const next = faults[(faults.indexOf(this.#lastSlot) + 1) % faults.length];
    if (next) this.#onChip(next, true);
  }

  #bindKeys() {
    const click = (/** @type {string} */ id) => () => box(id).checkVisibility() && box(id).click();
    const search = () => {
      this.#show('bone');
      input('search').focus();
    };
    bindKeys([
      [['n', 'pagedown'], 'N, PageDown', 'The next red, weak or unset slot', () => this.#selectNextFault()],
      [['/'], '/', 'Search the bones', search],
      [['m'], 'M', 'Mirror to the other side', click('mirror')],
      [['delete', 'backspace'], 'Delete', 'Unset or reset', click('clear')],
      [['f'], 'F', 'Close up', click('focus')],
      [['escape'], 'Escape', 'Select no slot', () => this.#cancel()],
      [['1', '2', '3', '4', '5'], '1 to 5', 'The tabs', (key) => this.#show(TABS[Number(key) - 1])],
      [['[', ']'], '[ ]', 'The previous or next model', (key) => click(key === '[' ? 'previous' : 'next')()],
      [['ctrl+z'], 'Ctrl+Z', 'Undo', click('undo')],
      [['ctrl+shift+z', 'ctrl+y'], 'Ctrl+Shift+Z', 'Redo', click('redo')],
      [['ctrl+s'], 'Ctrl+S', 'Save', click('save')],
    ]);
  }
}
