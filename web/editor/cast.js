/** The models of a folder, in the order in which they needed a person at the start. */

/** @import { Session } from './session.js' */

import { box, button, make, press } from '../stage/dom.js';

export class Cast {
  #session;
  #index = -1;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    box('previous').addEventListener('click', () => session.open(session.index - 1));
    box('next').addEventListener('click', () => session.open(session.index + 1));
  }

  render() {
    const [{ models, index, records }, list] = [this.#session, box('models')];
    for (const id of ['cast', 'previous', 'next']) box(id).hidden = models.length < 2;
    button('previous').disabled = index === 0;
    button('next').disabled = index === models.length - 1;
    for (const [i, { name, verdict }] of models.entries()) {
      const [chip, , mark] = (list.children[i] ?? list.appendChild(this.#row(name, i))).children;
      if (chip.textContent !== verdict) Object.assign(chip, { className: `chip ${verdict}`, textContent: verdict });
      mark.textContent = records[i]?.draft.isDirty ? 'unsaved' : '';
    }
    const count = (/** @type {string} */ wanted) => models.filter(({ verdict }) => verdict === wanted).length;
    const counts = ['red', 'weak', 'green'].filter(count).map((verdict) => `${count(verdict)} ${verdict}`);
    box('cast').children[0].textContent = `Model ${index + 1} of ${models.length}: ${counts.join(', ')}`;
    if (index === this.#index || !models.length) return;
    this.#index = index;
    press(list.children, list.children[index]);
    for (const [i, row] of [...list.children].entries()) row.setAttribute('tabindex', i === index ? '0' : '-1');
    list.children[index].scrollIntoView({ block: 'nearest' });
  }

  /**
   * @param {string} name
   * @param {number} index
   */
  #row(name, index) {
    const row = make('button', 'row', make('span', ''), make('span', 'name', name), make('span', 'tag taken'));
    row.addEventListener('click', () => this.#session.open(index));
    return Object.assign(row, { title: name });
  }
}
