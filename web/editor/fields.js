/** The tabs about the whole model: its size, axes and parts, and its avatar's text. */

/** @import { AvatarFile, View } from './server.js' */
/** @import { Session } from './session.js' */

import { box, input, make, select } from '../stage/dom.js';

const AXES = ['+X', '-X', '+Y', '-Y', '+Z', '-Z'];
const WORD_KEYS = ['up', 'forward', 'rest', 'legs'];

export class Fields {
  /** @type {AvatarFile['parts'] | undefined} */
  #parts;
  /** @type {string | undefined} */
  #text;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    for (const id of ['up', 'forward']) select(id).append(new Option('', ''), ...AXES.map((axis) => new Option(axis)));
    for (const id of WORD_KEYS)
      select(id).addEventListener('change', () => session.change({ [id]: select(id).value || null }));
    input('reviewed').addEventListener('change', () => session.change({ reviewed: input('reviewed').checked || null }));
    select('size-kind').addEventListener('change', () => {
      const [{ view }, { value: kind }] = [session, select('size-kind')];
      const now = (kind === 'height' ? view?.source.height : view?.scale) ?? 1;
      session.change({ size: kind ? { [kind]: Number(now.toPrecision(3)) } : null });
    });
    input('size').addEventListener('change', () => {
      const { valueAsNumber: number } = input('size');
      if (Number.isFinite(number)) session.change({ size: { [select('size-kind').value]: number } });
    });
    box('download').addEventListener('click', () => this.#download());
  }

  render() {
    const { draft, view, file, state } = this.#session;
    for (const id of WORD_KEYS) select(id).value = draft.value(id) ?? '';
    for (const id of /** @type {const} */ (['up', 'forward'])) {
      select(id).options[0].text = view && !draft.value(id) ? `Auto (${view[id]})` : 'Auto';
    }
    input('reviewed').checked = Boolean(draft.value('reviewed'));
    box('review').hidden = view?.source.verdict !== 'weak' && !input('reviewed').checked;
    const doubts = (view?.source.warnings ?? []).filter(({ kind }) => ['axes', 'size', 'out-of-range'].includes(kind));
    box('body-note').textContent = doubts.map(({ message }) => message).join('\n');
    this.#showSize(view, file?.fixed_height ?? null);
    if (file?.parts !== this.#parts) this.#showParts((this.#parts = file?.parts) ?? {});
    const [text, stored] = [state.text ?? file?.text ?? '', new Set(file?.text.split('\n'))];
    const notes = [file?.is_new && 'It is not written yet.', file?.is_shared && 'The whole set shares it.'];
    box('path').textContent = [file?.path, ...notes].filter(Boolean).join(' · ');
    if (this.#text === text + file?.text) return;
    this.#text = text + file?.text;
    const lines = text.trimEnd().split('\n');
    box('text').replaceChildren(...lines.map((line) => make('span', stored.has(line) ? '' : 'changed', line)));
  }

  /**
   * @param {View | undefined} view
   * @param {number | null} fixed
   */
  #showSize(view, fixed) {
    const [[kind, number] = ['', '']] = Object.entries(this.#session.draft.value('size') ?? {});
    const field = Object.assign(input('size'), { hidden: !kind, disabled: fixed !== null });
    Object.assign(select('size-kind'), { value: kind, disabled: fixed !== null });
    // What is being typed stays, unless the value has changed under it.
    if (field !== document.activeElement || field.defaultValue !== String(number)) field.value = String(number);
    field.defaultValue = String(number);
    const size = view && `${view.source.height.toFixed(2)} m tall, at ${Number(view.scale.toPrecision(4))} m a unit.`;
    box('size-note').textContent = fixed === null ? (size ?? '') : `The batch makes it ${fixed} m tall.`;
  }

  /** @param {AvatarFile['parts']} parts */
  #showParts(parts) {
    const focused = document.activeElement?.closest('#parts input')?.getAttribute('name');
    const rows = Object.entries(parts).map(([name, { triangles, left_out: why, is_fixed: isFixed }]) => {
      const tick = Object.assign(make('input', ''), { type: 'checkbox', name, checked: !why, disabled: isFixed });
      tick.addEventListener('change', () => this.#session.change({ [`parts.${name}`]: tick.checked ? null : false }));
      const note = isFixed
        ? 'set by the batch'
        : why && why !== 'excluded'
          ? why.replaceAll('-', ' ')
          : `${triangles} triangles`;
      return Object.assign(make('label', '', tick, make('span', 'name', name), make('span', 'tag', note)), {
        title: name,
      });
    });
    box('parts').replaceChildren(...(rows.length ? rows : [make('p', 'dim', 'It has no mesh.')]));
    [...box('parts').querySelectorAll('input')].find(({ name }) => name === focused)?.focus();
  }

  /** Edits that rigmap has not seen cannot be put in their lines, so they follow as comments. */
  #download() {
    const { state, file, draft, isGone } = this.#session;
    const unseen = isGone || !state.text ? Object.entries(draft.edits) : [];
    const notes = unseen.map((edit) => `# unsaved edit: ${edit.map((it) => JSON.stringify(it)).join(' is ')}\n`);
    const href = URL.createObjectURL(new Blob([state.text ?? file?.text ?? '', ...notes]));
    Object.assign(make('a', ''), { href, download: file?.path.split(/[/\\]/).at(-1) }).click();
  }
}
