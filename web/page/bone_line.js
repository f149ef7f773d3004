/** The side panel: whose slots it shows, and the name or the avatar's line for the bone that was clicked. */

/** @import { Bone, Character, Chip } from '../stage/types.js' */
/** @import { Member } from './data.js' */

import { box, button, input, select } from '../stage/dom.js';
import { SlotPanel } from '../stage/slots.js';

export class BoneLine {
  /** Called when the character, the slot or the bone changes. */
  onChange = () => {};
  /** @type {Bone | undefined} */
  bone;
  /** The red or unset slot that clicked bones are offered for. @type {string | undefined} */
  toFill;
  #slots = new SlotPanel((chip) => this.#select(chip));
  #characters;

  /** @param {Member[]} characters */
  constructor(characters) {
    this.#characters = characters;
    this.character = characters.find(({ converted }) => !converted) ?? characters[0];
    const list = select('character');
    list.append(...characters.map(({ name }) => new Option(name)));
    list.addEventListener('change', () => this.show(characters[list.selectedIndex]));
    box('copy').addEventListener('click', copy);
    input('bone').addEventListener('focus', () => input('bone').select());
    document.addEventListener('keydown', ({ key }) => key === 'Escape' && this.#cancel());
    this.show(this.character);
  }

  /** By `id`, why a bone would be red in the slot that is being filled. */
  get objections() {
    return this.character.objections[this.toFill ?? ''] ?? {};
  }

  /** @param {Character} character */
  show(character) {
    const place = this.#characters.findIndex((member) => member === character);
    [this.character, select('character').selectedIndex] = [this.#characters[place], place];
    this.#slots.show(character, character.chips);
    this.#cancel();
  }

  /**
   * @param {Character} character
   * @param {Bone} bone
   */
  pick(character, bone) {
    if (character !== this.character) this.show(character);
    const [{ toFill }, { quoted, indent }] = [this, this.character];
    if (!toFill) return this.#offer(bone, quoted[bone.id], bone.slot ? `It is the ${bone.slot}.` : 'It fills no slot.');
    const taken = bone.slot && bone.slot !== toFill && `It is taken by ${bone.slot}, which must give it up first.`;
    const objection = this.objections[bone.id];
    if (objection) this.#offer(bone, '', `Not for ${toFill}: ${objection}. Click another.`, true);
    else this.#offer(bone, `${indent}${toFill}: ${quoted[bone.id]}`, taken || PASTE, Boolean(taken));
  }

  #cancel() {
    this.toFill = undefined;
    this.#offer(undefined, '', 'A name is spelled as the avatar file needs it. rigmap edit changes the file for you.');
  }

  /** @param {Chip} chip */
  #select({ slot, status, reason }) {
    const bone = this.character.bones.find((bone) => bone.slot === slot);
    this.toFill = status === 'ok' ? undefined : slot;
    const note = this.toFill ? `Now click the bone for ${slot}. Escape cancels.` : reason;
    this.#offer(bone, bone ? this.character.quoted[bone.id] : '', note);
    this.#slots.mark(slot);
  }

  /**
   * @param {Bone | undefined} bone
   * @param {string} text
   * @param {string} note
   */
  #offer(bone, text, note, isWarning = false) {
    this.bone = bone;
    input('bone').value = text;
    Object.assign(box('bone-note'), { textContent: note, className: isWarning ? 'warn' : 'dim' });
    Object.assign(button('copy'), { disabled: !text, textContent: 'Copy' });
    this.#slots.mark(this.toFill ?? bone?.slot);
    this.onChange();
  }
}

const PASTE = 'Paste this over the slot’s whole line.';

async function copy() {
  try {
    await navigator.clipboard.writeText(input('bone').value);
    box('copy').textContent = 'Copied';
  } catch {
    input('bone').select();
    box('bone-note').textContent = 'The browser would not copy it. It is selected: press Ctrl+C or ⌘C.';
  }
}
