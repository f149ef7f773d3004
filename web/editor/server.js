/** Asking rigmap. It does all the mapping, checking, converting and saving. */

/** @import { Character, Verdict } from '../stage/types.js' */

/**
 * @typedef {Record<string, any>} Settings An avatar as a flat list, such as `{"slots.Head": "skull", "up": "+Z"}`.
 * @typedef {{file: string | null, line: number | null, message: string, next_step: string | null}} Problem
 * @typedef {Character & {glb: string, textures: string}} Body With the names of its two files.
 * @typedef {{name: string, verdict: Verdict}} Model
 * @typedef {{name: string, mirrored: string, is_extra: boolean}} Slot
 *
 * @typedef {object} AvatarFile As it is on the disk, or as `auto` would write it.
 * @property {string} path
 * @property {boolean} is_new
 * @property {boolean} is_shared
 * @property {string} text
 * @property {Settings} settings
 * @property {Record<string, {triangles: number, left_out: string | null, is_fixed: boolean}>} parts With the edits.
 * @property {number | null} fixed_height One that a batch gives.
 *
 * @typedef {object} View The model with the edits.
 * @property {Body} source
 * @property {Body} [converted]
 * @property {string} up
 * @property {string} forward
 * @property {number} scale
 * @property {Record<string, number[]>} joints In bind space.
 * @property {number[]} world_from_bind
 * @property {boolean} has_fitted_bones
 *
 * @typedef {object} State A problem cuts it short.
 * @property {string} [revision]
 * @property {AvatarFile} [file]
 * @property {string} [text] The file with the edits.
 * @property {View} [view]
 * @property {Problem} [problem]
 *
 * @typedef {object} Advice For one slot. Bones are given by `id`.
 * @property {number[]} likely
 * @property {Record<number, string>} objections
 * @property {{bone: number, objection: string | null} | null} twin Of its bone, for the other side.
 */

/** The server did not answer, or not as it answers this page. */
export class Gone extends Error {}

/**
 * A reply is a line of JSON, and then the files that it lists.
 * @param {object} question
 * @returns {Promise<{files: Map<string, ArrayBuffer>} & Record<string, any>>}
 */
export async function ask(question) {
  const bytes = await fetch('ask', { method: 'POST', body: JSON.stringify(question) })
    .then((response) => (response.ok ? response.arrayBuffer() : Promise.reject(new Error(response.statusText))))
    .catch((cause) => Promise.reject(new Gone('rigmap does not answer', { cause })));
  let end = new Uint8Array(bytes).indexOf(10) + 1;
  /** @type {{files: [string, number][]}} */
  const reply = JSON.parse(new TextDecoder().decode(bytes.slice(0, end)));
  return { ...reply, files: new Map(reply.files.map(([name, length]) => [name, bytes.slice(end, (end += length))])) };
}

/** @param {Problem} problem */
export function inWords({ file, line, message, next_step }) {
  const place = [file, line].filter(Boolean).join(':');
  return `${place && `${place}: `}${message}${next_step ? `\n${next_step}` : ''}`;
}
