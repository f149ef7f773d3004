/** Messages that stay until their cause has gone or a person has answered them. */

/** @import { Settings } from './server.js' */

import { box, make } from '../stage/dom.js';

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
