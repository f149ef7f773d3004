/** Starts the page. This and what it imports work without three.js, so the chips show whatever else fails. */

import { data } from './data.js';
import { box } from './dom.js';
import { SlotPanel } from './slots.js';

/** A network that drops requests never answers them, so after this long the page says what it is waiting for. */
const PATIENCE_MS = 8000;

/**
 * @param {string} what
 * @param {unknown} error
 * @param {string} next
 */
function fail(what, error, next) {
  const cause = error instanceof Error ? error.message : String(error);
  // The address of an embedded module is the whole module.
  box('why').textContent = `${what}: ${cause.replace(/:? data:\S+/g, '')}\n${next}`;
  document.body.dataset.state = 'failed';
}

async function loadApp() {
  const what = data.cdn ? `three.js could not be loaded from ${data.cdn}` : 'The three.js in this page did not load';
  const next = 'To put it in the page, run "npm install three" and then rigmap preview again, or give it --three DIR.';
  const timer = setTimeout(() => fail(what, 'there is no answer yet', next), PATIENCE_MS);
  try {
    return await import('./app.js');
  } catch (error) {
    fail(what, error, next);
    return null;
  } finally {
    clearTimeout(timer);
  }
}

const panel = new SlotPanel(data.characters);
try {
  await (await loadApp())?.start(panel);
} catch (error) {
  fail('The characters cannot be shown in 3D', error, 'The page needs a browser with WebGL 2 turned on.');
}
