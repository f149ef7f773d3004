/** Starts the part of a page that needs three.js and WebGL. If either is missing, the page says why and goes on. */

import { box, readData } from './dom.js';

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

/**
 * @template Module
 * @param {string} command The one that made the page.
 * @param {() => Promise<Module>} load
 * @param {(module: Module) => Promise<void>} start
 */
export async function startStage(command, load, start) {
  const { cdn } = readData();
  const what = cdn ? `three.js could not be loaded from ${cdn}` : 'The three.js in this page did not load';
  const next = `To put it in the page, run "npm install three" and then ${command} again, or give it --three DIR.`;
  const timer = setTimeout(() => fail(what, 'there is no answer yet', next), PATIENCE_MS);
  const module = await load().catch((error) => fail(what, error, next));
  clearTimeout(timer);
  if (!module) return;
  try {
    await start(module);
    document.body.dataset.state = 'ready';
  } catch (error) {
    fail('The characters cannot be shown in 3D', error, 'The page needs a browser with WebGL 2 turned on.');
  }
}
