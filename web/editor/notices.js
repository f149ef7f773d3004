/** Messages that stay until their cause has gone or a person has answered them. */

/** @import { Settings } from './server.js' */
/** @import { Session } from './session.js' */

import { box, make } from '../stage/dom.js';
import { inWords } from './server.js';

/**
 * @typedef {object} Notice
 * @property {string} id
 * @property {string} text
 * @property {boolean} [isError]
 * @property {Record<string, () => void>} [actions] By their buttons' labels.
 */

/** One whose text is the same keeps its element, and so its focus. @param {Notice[]} notices */
export function showNotices(notices) {
  const shown = [...box('notices').children];
  const elements = notices.map(({ id, text, isError, actions = {} }) => {
    const buttons = Object.entries(actions).map(([label, onclick]) =>
      Object.assign(make('button', '', label), { onclick }),
    );
    const made = make('div', isError ? 'notice error' : 'notice', make('p', '', text), make('div', 'line', ...buttons));
    made.dataset.notice = id;
    return shown.find((old) => old.isEqualNode(made)) ?? made;
  });
  for (const old of shown) if (!elements.includes(old)) old.remove();
  box('notices').append(...elements.filter((element) => !element.isConnected));
}

/** What stands in the way of a save now. @param {Session} session */
export function troubles(session) {
  const { draft, state, isGone } = session;
  const [{ edits, stored, clashes }, notices] = [draft, /** @type {Notice[]} */ ([])];
  if (isGone) {
    const kept = listed(Object.keys(edits), (key) => spelled(edits, key), Infinity);
    const text =
      'rigmap does not answer, so nothing can be checked or saved. If it was stopped, run rigmap edit again.';
    const rest = kept && `\nThese edits are kept in this page, and the File tab can download the avatar:\n${kept}`;
    notices.push({ id: 'gone', isError: true, text: text + rest });
  }
  if (state.problem) notices.push({ id: 'problem', isError: true, text: inWords(state.problem) });
  if (clashes.length) {
    const both = listed(clashes, (key) => `${spelled(edits, key)} here, and ${spelled(stored, key)} in the file`);
    const keep = (/** @type {() => Settings | undefined} */ side) => () =>
      session.change(Object.fromEntries(session.draft.clashes.map((key) => [key, side()?.[key] ?? null])));
    const actions = {
      'Keep mine': keep(() => session.draft.edits),
      'Take the file’s': keep(() => session.draft.stored),
    };
    const text = `The file was changed where you have unsaved edits. Choose before you save.\n${both}`;
    notices.push({ id: 'clash', isError: true, text, actions });
  }
  return notices;
}

/** Without the clauses that send a person to the command line for what this page does. @param {string} text */
export const forThePage = (text) =>
  text
    .split('; ')
    .filter((clause) => !/`rigmap | --\w/.test(clause))
    .join('; ');

/**
 * A line for each setting, as far as a notice has room.
 * @param {string[]} keys
 * @param {(key: string) => string} describe
 */
export function listed(keys, describe, most = 6) {
  const more = keys.length > most ? [`and ${keys.length - most} more`] : [];
  return [...keys.slice(0, most).map((key) => `${label(key)}: ${describe(key)}`), ...more].join('\n');
}

/** @param {string} key */
const label = (key) => key.replace(/^slots\./, '').replace(/^(offset|joint|part)s\.(.*)/s, '$1 $2');

/**
 * @param {Settings | undefined} settings
 * @param {string} key
 */
export function spelled(settings, key) {
  const value = settings?.[key] ?? null;
  if (key.startsWith('parts.')) return value === false ? 'left out' : 'kept';
  if (value === null) return key.startsWith('slots.') ? 'unset' : 'not given';
  if (Array.isArray(value)) return `[${value.join(', ')}]`;
  return typeof value === 'object' ? Object.entries(value).flat().join(' ') : String(value);
}
