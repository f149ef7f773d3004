/** The panel of slot chips, and the name of the bone that was clicked. */

/** @import { Bone, Character, Chip } from './data.js' */

import { box, element, input, make, press, select } from './dom.js';

const WORDS = { ok: 'ok', unset: 'unset', missing: 'not in mesh', invalid: 'invalid' };

export class SlotPanel {
  /** Called when the character or the bone changes. */
  onChange = () => {};
  /** @type {Bone | undefined} */
  bone;
  /** The red or unset slot that clicked bones are offered for. @type {Chip | undefined} */
  #toFill;
  #characters;

  /** @param {Character[]} characters */
  constructor(characters) {
    this.#characters = characters;
    this.character = characters.find(({ converted }) => !converted) ?? characters[0];
    const list = select('character');
    list.append(...characters.map(({ name }) => new Option(name)));
    list.addEventListener('change', () => this.show(characters[list.selectedIndex]));
    box('copy').addEventListener('click', copy);
    input('bone').addEventListener('focus', () => input('bone').select());
    this.show(this.character);
  }

  /** @param {Character} character */
  show(character) {
    const { rig, height, chips, warnings } = character;
    this.character = character;
    this.#toFill = undefined;
    select('character').selectedIndex = this.#characters.indexOf(character);
    box('about').textContent = `${rig} rig · ${height.toFixed(2)} m tall`;
    box('chips').replaceChildren(...chips.map((chip) => this.#row(chip)));
    const [summary, list] = box('warnings').children;
    box('warnings').hidden = !warnings.length;
    summary.textContent = warnings.length === 1 ? '1 warning' : `${warnings.length} warnings`;
    list.replaceChildren(...warnings.map(({ message }) => make('li', '', message)));
    this.#offer(undefined, undefined, '', 'A name is spelled as the avatar file needs it.');
  }

  /**
   * @param {Character} character
   * @param {Bone} bone
   */
  pick(character, bone) {
    if (character !== this.character) this.show(character);
    const chip = this.#toFill ?? character.chips.find(({ slot }) => slot === bone.slot);
    if (this.#toFill)
      this.#offer(bone, chip, `${this.#toFill.slot}: ${bone.name}`, 'Paste this line over the slot’s own.');
    else this.#offer(bone, chip, bone.name, bone.slot ? `It is the ${bone.slot}.` : 'It fills no slot.');
  }

  /** @param {Chip} chip */
  #row(chip) {
    const word = make('span', `chip ${chip.status}`, WORDS[chip.status] + (chip.weak ? '?' : ''));
    const row = make('button', 'row', word, chip.slot, make('span', 'name', make('bdi', '', chip.bone ?? '')));
    row.title = `${chip.bone ?? chip.slot}: ${chip.reason}`;
    if (chip.status === 'missing' || chip.status === 'invalid') {
      row.append(make('span', 'why', [chip.reason, chip.next_step].filter(Boolean).join('; ')));
    }
    row.addEventListener('click', () => {
      const bone = this.character.bones.find(({ slot }) => slot === chip.slot);
      this.#toFill = chip.status === 'ok' ? undefined : chip;
      this.#offer(bone, chip, bone?.name ?? '', this.#toFill ? `Now click the bone for ${chip.slot}.` : chip.reason);
    });
    return row;
  }

  /**
   * @param {Bone | undefined} bone
   * @param {Chip | undefined} chip
   * @param {string} text
   * @param {string} note
   */
  #offer(bone, chip, text, note) {
    this.bone = bone;
    input('bone').value = text;
    box('bone-note').textContent = note;
    Object.assign(element('copy', HTMLButtonElement), { disabled: !text, textContent: 'Copy' });
    const rows = box('chips').children;
    press(rows, chip && rows[this.character.chips.indexOf(chip)]);
    this.onChange();
  }
}

async function copy() {
  input('bone').select();
  try {
    await navigator.clipboard.writeText(input('bone').value);
    box('copy').textContent = 'Copied';
  } catch {
    box('bone-note').textContent = 'The browser would not copy it. It is selected: press Ctrl+C or ⌘C.';
  }
}
