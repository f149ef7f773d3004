/** What `rigmap preview` wrote into the page. */

/** @import { Character } from '../stage/types.js' */

import { readData } from '../stage/dom.js';

/**
 * @typedef {object} Offers
 * @property {Record<number, string>} quoted By each bone's `id`, its name with any quotes that YAML needs.
 * @property {Record<string, Record<number, string>>} objections By slot and `id`, why a bone would be red there.
 * @property {string} indent Of the slots in its avatar.
 *
 * @typedef {Character & Offers} Member
 *
 * @typedef {object} Data
 * @property {Member[]} characters
 * @property {{min: number, max: number}} rates
 */

/** @type {Data} */
export const data = readData();
