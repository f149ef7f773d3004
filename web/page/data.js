/** What `rigmap preview` wrote into the page. */

import { element } from './dom.js';

/**
 * @typedef {'ok' | 'unset' | 'missing' | 'invalid'} Status
 *
 * @typedef {object} Chip
 * @property {string} slot
 * @property {string | null} bone
 * @property {Status} status
 * @property {string} reason
 * @property {string | null} next_step
 * @property {boolean} weak
 *
 * @typedef {object} Bone
 * @property {number} node Its index in the character's GLB.
 * @property {string} name As an avatar file spells it, with any quotes that YAML needs.
 * @property {string | null} slot
 *
 * @typedef {object} Character
 * @property {string} name
 * @property {string} rig
 * @property {number} height
 * @property {boolean} converted If not, it is shown on its own skeleton and plays nothing.
 * @property {boolean} has_mesh
 * @property {Chip[]} chips
 * @property {Bone[]} bones
 * @property {{message: string}[]} warnings
 *
 * @typedef {object} Data
 * @property {Character[]} characters
 * @property {{min: number, max: number}} rates
 * @property {string | null} cdn Where three.js comes from, unless it is in the page.
 */

/** @type {Data} */
export const data = JSON.parse(element('data', HTMLScriptElement).text);

/**
 * Takes an embedded file out of the page.
 * @param {string} id
 * @returns {ArrayBuffer | null}
 */
export function takeFile(id) {
  const holder = document.getElementById(id);
  if (!holder) return null;
  const text = atob(holder.textContent ?? '');
  holder.remove();
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}
