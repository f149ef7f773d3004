/** The selected slot: what its chip says, its offset and its joint, and clearing or mirroring any of the three. */

/** @import { Chip } from '../stage/types.js' */
/** @import { Settings, Slot } from './server.js' */
/** @import { Session } from './session.js' */

import { box, button } from '../stage/dom.js';
import { badge } from '../stage/slots.js';
import { jointOf, placesOf, reflected } from './joints.js';
import { VectorField } from './vectors.js';

const PROMPTS = {
  bone: 'Click a slot, and then its bone: in the picture, on the body, or in the list.',
  joint: 'Click a joint in the picture, or a slot.',
  offset: 'Click a slot, or its bone in the picture.',
};

/**
 * The edits that give a slot a bone, and take it from any other slot.
 * @param {Session} session
 * @param {string} slot
 * @param {number} id
 * @returns {Settings}
 */
export function assigning({ view, draft }, slot, id) {
  const bone = view?.source.bones.find((bone) => bone.id === id);
  if (!bone || view?.has_fitted_bones) return {};
  // The view may be an edit behind, so the draft says who has the bone, unless the avatar spells it in another way.
  const holds = (/** @type {string} */ key) =>
    draft.value(key) === bone.name || (key === `slots.${bone.slot}` && !(key in draft.edits));
  const holders = Object.keys({ ...draft.stored, ...draft.edits }).filter(
    (key) => key.startsWith('slots.') && holds(key),
  );
  return { ...Object.fromEntries(holders.map((key) => [key, null])), [`slots.${slot}`]: bone.name };
}

export class Inspector {
  /** @type {keyof typeof PROMPTS} */
  #topic = 'bone';
  #session;
  #slots;
  #offset;
  #joint;

  /**
   * @param {Session} session
   * @param {Slot[]} slots
   */
  constructor(session, slots) {
    this.#session = session;
    this.#slots = slots;
    this.#offset = new VectorField('offset', 90, (value, gesture) => session.change({ [this.#key()]: value }, gesture));
    this.#joint = new VectorField('joint', null, (value) => session.change({ [this.#key()]: value }));
    box('clear').addEventListener('click', () => session.change({ [this.#key()]: null }));
    box('mirror').addEventListener('click', () => session.change(this.#mirror().edits ?? {}));
  }

  /**
   * @param {string} tab
   * @param {Chip | undefined} chip
   */
  render(tab, chip) {
    const { slot, draft, view } = this.#session;
    this.#topic = tab === 'joint' || tab === 'offset' ? tab : 'bone';
    const isLocked = this.#topic === 'bone' && Boolean(view?.has_fitted_bones);
    const why = chip ? [chip.reason, chip.next_step].filter(Boolean).join('; ') : PROMPTS[this.#topic];
    box('slot-name').replaceChildren(...(chip ? [`${chip.slot} `, badge(chip)] : ['No slot is selected']));
    box('slot-note').textContent = isLocked ? 'Its bones are made from its joints. Move those in the Joint tab.' : why;
    box('deselect').hidden = box('slot-actions').hidden = !slot;
    const { other, edits, note = '' } = this.#mirror();
    const clearing = { bone: 'Unset', joint: 'Forget', offset: 'Reset' }[this.#topic];
    Object.assign(button('clear'), { textContent: clearing, disabled: draft.value(this.#key()) === null });
    Object.assign(button('mirror'), {
      textContent: `Mirror to ${other}`,
      hidden: !other,
      disabled: !edits || isLocked,
    });
    box('mirror-note').textContent = note;
    this.#offset.show(slot ? (draft.value(`offsets.${slot}`) ?? [0, 0, 0]) : undefined, 1);
    this.#joint.show(slot ? jointOf(this.#session, slot) : undefined, view ? Number(`1e${-placesOf(view)}`) : 1);
  }

  #key(slot = this.#session.slot) {
    return `${{ bone: 'slots', joint: 'joints', offset: 'offsets' }[this.#topic]}.${slot}`;
  }

  /** @returns {{other?: string, edits?: Settings, note?: string}} */
  #mirror() {
    const { slot, draft, view, advice } = this.#session;
    const other = this.#slots.find(({ name, mirrored }) => name === slot && mirrored !== slot)?.mirrored;
    if (!slot || !other || !view) return {};
    const [own, joint] = [draft.value(this.#key()), jointOf(this.#session, slot)];
    const setting = (/** @type {unknown} */ value) => ({ other, edits: { [this.#key(other)]: value } });
    if (this.#topic === 'joint') return joint ? setting(reflected(view, joint)) : { other };
    if (own === null || this.#topic === 'offset') return setting(own && [own[0], 0 - own[1], 0 - own[2]]);
    const twin = view.source.bones.find(({ id }) => id === advice?.twin?.bone);
    if (!twin || twin.slot === other) return { other };
    const taken = twin.slot && `${twin.name} is taken by ${twin.slot}, which would be unset.`;
    const objection = advice?.twin?.objection && `${other} would be red: ${advice.twin.objection}.`;
    return { other, edits: assigning(this.#session, other, twin.id), note: objection || taken || '' };
  }
}
