/** The panel of a character's slot chips and warnings. One slot at a time can be selected. */

/** @import { Character, Chip } from './types.js' */

import { box, make, press } from './dom.js';

const WORDS = { ok: 'ok', unset: 'unset', missing: 'not in mesh', invalid: 'invalid' };

/** @param {Chip} chip */
export const isRed = ({ status }) => status === 'missing' || status === 'invalid';

/** @param {Chip} chip */
export function badge({ status, weak }) {
  return make('span', `chip ${weak ? 'weak' : status}`, WORDS[status] + (weak ? '?' : ''));
}

/** Names differ at their ends, so a long one loses its start. @param {string} name */
export const boneLabel = (name) => make('span', 'name bone', make('bdi', '', name));

/** @param {Character} character */
const about = ({ rig, height, humanoid }) =>
  `${humanoid ? `${rig} rig` : 'Not mapped as a humanoid'} · ${height.toFixed(2)} m tall`;

export class SlotPanel {
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  #onSelect;

  /** @param {(chip: Chip, isByKey: boolean) => void} onSelect */
  constructor(onSelect) {
    this.#onSelect = onSelect;
    box('chips').addEventListener('keydown', (event) => {
      const [step, rows] = [{ ArrowUp: -1, ArrowDown: 1 }[event.key], [...this.#rows.values()]];
      if (!step) return;
      event.preventDefault();
      rows[rows.findIndex((row) => row === event.target) + step]?.focus();
    });
    // Tab passes the whole list in one step.
    box('chips').addEventListener('focusin', ({ target }) => this.#tabTo(target));
  }

  /**
   * @param {Character | undefined} character
   * @param {Chip[]} chips
   */
  show(character, chips) {
    const warnings = character?.warnings ?? [];
    const focused = [...this.#rows].find(([, row]) => row === document.activeElement)?.[0];
    box('about').textContent = character ? about(character) : '';
    this.#rows = new Map(chips.map((chip) => [chip.slot, this.#row(chip)]));
    box('chips').replaceChildren(...this.#rows.values());
    this.#tabTo(box('chips').firstElementChild);
    if (focused) this.focus(focused);
    const [summary, list] = box('warnings').children;
    box('warnings').hidden = !warnings.length;
    summary.textContent = warnings.length === 1 ? '1 warning' : `${warnings.length} warnings`;
    list.replaceChildren(...warnings.map(({ message }) => make('li', '', message)));
  }

  /** Shows a slot as the selected one, or none. @param {string | null | undefined} slot */
  mark(slot) {
    press(this.#rows.values(), this.#rows.get(slot ?? ''));
  }

  /** @param {string} slot */
  focus(slot) {
    this.#rows.get(slot)?.focus();
  }

  /** @param {EventTarget | null} chosen */
  #tabTo(chosen) {
    for (const row of this.#rows.values()) row.tabIndex = row === chosen ? 0 : -1;
  }

  /** @param {Chip} chip */
  #row(chip) {
    const row = make('button', 'row', badge(chip), chip.slot, boneLabel(chip.bone ?? ''));
    row.title = `${chip.bone ?? chip.slot}: ${chip.reason}`;
    row.dataset.slot = chip.slot;
    if (isRed(chip)) row.append(make('span', 'why', [chip.reason, chip.next_step].filter(Boolean).join('; ')));
    row.addEventListener('click', ({ detail }) => this.#onSelect(chip, detail === 0));
    return row;
  }
}
