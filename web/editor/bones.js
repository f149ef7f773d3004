/** The tree of bones that a slot is chosen from, with the likely ones above it. */

/** @import { Bone } from '../stage/types.js' */
/** @import { Session } from './session.js' */

import { box, input, make } from '../stage/dom.js';
import { boneLabel } from '../stage/slots.js';

/** Rigs nest dozens deep, so only a fork indents its children, and only this often. */
const DEEPEST = 7;

/**
 * What a person should know of a bone before choosing it.
 * @param {Session} session
 * @param {Bone} bone
 */
export function aboutBone({ slot, advice, view }, { id, name, weight, slot: holder }) {
  const percent = weight < 0.01 ? 'under 1' : Math.round(100 * weight);
  const moves = view?.source.has_mesh
    ? weight > 0
      ? ` moves ${percent}% of the mesh.`
      : ' moves no vertex itself.'
    : '';
  const objection = advice?.objections[id];
  const isTaken = Boolean(slot && holder && holder !== slot);
  const words = [
    name + moves,
    isTaken ? `It is taken by ${holder}, which would be unset.` : holder && `It is the ${holder}.`,
    objection && `Not for ${slot}: ${objection}.`,
  ];
  return { text: words.filter(Boolean).join(' '), isWarning: isTaken || Boolean(objection), isTaken, objection };
}

export class BoneTree {
  /** @type {{bone: Bone, row: HTMLElement}[]} */
  #rows = [];
  /** The row that the arrow keys have reached. @type {HTMLElement | undefined} */
  #active;
  /** What the rows were made from. @type {unknown[]} */
  #made = [];
  /** What every bone's name starts with, such as `mixamorig:`. The rows leave it out. */
  #namespace = '';
  #session;
  #onHover;
  #onChoose;

  /**
   * @param {Session} session
   * @param {(bone: Bone | undefined) => void} onHover
   * @param {(bone: Bone, isByKey: boolean) => void} onChoose
   */
  constructor(session, onHover, onChoose) {
    this.#session = session;
    this.#onHover = onHover;
    this.#onChoose = onChoose;
    input('search').addEventListener('input', () => {
      this.render();
      this.#activate(input('search').value ? 0 : -1);
    });
    input('search').addEventListener('keydown', (event) => this.#onKey(event));
    input('search').addEventListener('blur', () => this.#activate(-1));
    box('bones').addEventListener('pointerleave', () => onHover(undefined));
  }

  render() {
    const { view, slot, advice } = this.#session;
    const words = input('search').value.toLowerCase().split(/\s+/).filter(Boolean);
    const from = [view, slot, advice, words.join()];
    if (from.every((it, i) => it === this.#made[i])) return;
    const [bones, active] = [view?.source.bones ?? [], this.#rows.find(({ row }) => row === this.#active)?.bone.id];
    const matches = (/** @type {Bone} */ { name }) => words.every((word) => name.toLowerCase().includes(word));
    const likely = (advice?.likely ?? []).flatMap((id) => bones.find((bone) => bone.id === id) ?? []).filter(matches);
    const all = inTreeOrder(bones).filter(({ bone }) => matches(bone));
    const [namespace = ''] = bones[0]?.name.match(/^.*[:|](?=.)/) ?? [];
    this.#namespace = bones.every(({ name }) => name.startsWith(namespace)) ? namespace : '';
    this.#rows = [];
    box('bones').replaceChildren(
      ...(likely.length ? [make('h3', '', 'Likely'), ...likely.map((bone) => this.#row(bone, 0, 1))] : []),
      make('h3', '', all.length ? 'All bones' : bones.length ? 'No bone has that in its name' : 'It has no bones'),
      ...all.map(({ bone, indent, level }) => this.#row(bone, words.length ? 0 : indent, level)),
    );
    if (slot !== this.#made[1]) box('bones').scrollTop = 0;
    this.#made = from;
    if (active !== undefined) this.#activate(this.#rows.findIndex(({ bone }) => bone.id === active));
  }

  /** @param {Bone | undefined} hovered */
  showHovered(hovered) {
    for (const { bone, row } of this.#rows) row.classList.toggle('hovered', bone.id === hovered?.id);
    const about = hovered && aboutBone(this.#session, hovered);
    Object.assign(box('bone-note'), { textContent: about?.text ?? '', className: about?.isWarning ? 'warn' : 'dim' });
  }

  /**
   * @param {Bone} bone
   * @param {number} indent
   * @param {number} level
   */
  #row(bone, indent, level) {
    const { isTaken, objection, text } = aboutBone(this.#session, bone);
    const row = make(
      'div',
      `row${objection ? ' barred' : bone.weight ? '' : ' idle'}`,
      boneLabel(bone.name.slice(this.#namespace.length)),
    );
    // The cause of a red chip starts with its kind.
    if (objection) row.append(make('span', 'tag objection', objection.split(':')[0]));
    if (isTaken) row.append(make('span', 'tag taken', 'taken'));
    else if (bone.slot) row.append(make('span', 'tag', bone.slot));
    const isChosen = Boolean(bone.slot) && bone.slot === this.#session.slot;
    Object.assign(row, { id: `bone-${this.#rows.length}`, role: 'treeitem', title: text });
    Object.assign(row, { ariaLevel: String(level), ariaSelected: String(isChosen) });
    row.style.paddingLeft = `${6 + 9 * indent}px`;
    row.dataset.bone = bone.name;
    row.addEventListener('pointermove', () => this.#onHover(bone));
    row.addEventListener('click', () => this.#onChoose(bone, false));
    this.#rows.push({ bone, row });
    return row;
  }

  /** @param {number} place */
  #activate(place) {
    this.#active = this.#rows[place]?.row;
    this.#active?.scrollIntoView({ block: 'nearest' });
    input('search').setAttribute('aria-activedescendant', this.#active?.id ?? '');
    this.#onHover(this.#rows[place]?.bone);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const place = this.#rows.findIndex(({ row }) => row === this.#active);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) this.#activate(Math.max(0, Math.min(place + step, this.#rows.length - 1)));
    else if (event.key === 'Enter' && place >= 0) this.#onChoose(this.#rows[place].bone, true);
    else return;
    event.preventDefault();
  }
}

/** Each bone, and then all that hang from it. @param {Bone[]} bones */
function inTreeOrder(bones) {
  /** @type {Map<number | null, Bone[]>} */
  const children = new Map();
  for (const bone of bones) (children.get(bone.parent) ?? children.set(bone.parent, []).get(bone.parent))?.push(bone);
  /** @type {(parent: number | null, indent: number, level: number) => {bone: Bone, indent: number, level: number}[]} */
  const below = (parent, indent, level) => {
    const own = children.get(parent) ?? [];
    const inner = own.length > 1 ? Math.min(indent + 1, DEEPEST) : indent;
    return own.flatMap((bone) => [
      { bone, indent: inner, level },
      ...below(bone.id, own.length > 1 ? Math.min(inner + 1, DEEPEST) : inner, level + 1),
    ]);
  };
  return below(null, 0, 1);
}
