/**
 * Plays a rigmap pack on any rigmap character in three.js. It imports nothing of three.js but types, so it uses the
 * game's own copy.
 */

/** @typedef {import('./playback.js').PlayOptions} PlayOptions */
/** @typedef {import('./voices.js').Passed} Passed */
/** @typedef {import('./voices.js').Playing} Playing */
/** @typedef {import('./character.js').Outcome} Outcome */

export { Character } from './character.js';
export { START, moveSet, nextCue } from './moves.js';
export { Player } from './playback.js';
export { clipsOf } from './tracks.js';
