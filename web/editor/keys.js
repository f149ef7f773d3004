/** The editor's keys, and the list of them that the page shows. */

import { box, isTyping, make } from '../stage/dom.js';

/** @typedef {[keys: string[], label: string, does: string, action: (key: string) => void]} Binding */

/** These belong to the lists and the stage. */
const OTHERS = [
  ['↑ ↓ Enter', 'Choose a slot, or a bone'],
  ['Space ← →', 'Play, and step a frame'],
  ['Shift+drag', 'Move the view'],
];

/** A key is spelled as `ctrl+shift+z`, where ⌘ counts as Ctrl. @param {Binding[]} bindings */
export function bindKeys(bindings) {
  const rows = [...bindings.map(([, label, does]) => [label, does]), ...OTHERS];
  box('keys').children[1].append(...rows.flatMap(([label, does]) => [make('dt', '', label), make('dd', '', does)]));
  document.addEventListener('keydown', (event) => {
    // Many keyboards need AltGr for a bracket, and that comes as Ctrl and Alt.
    const hasCtrl = (event.ctrlKey && !event.altKey) || event.metaKey;
    const key = (hasCtrl ? (event.shiftKey ? 'ctrl+shift+' : 'ctrl+') : '') + event.key.toLowerCase();
    const isFieldsOwn = isTyping(event) || event.target instanceof HTMLSelectElement;
    const action = bindings.find(([keys]) => keys.includes(key))?.[3];
    if (!action || event.defaultPrevented || (isFieldsOwn && !hasCtrl && !['escape', 'pagedown'].includes(key))) return;
    event.preventDefault();
    // A field gives its number when it is left.
    const field = hasCtrl && isTyping(event) && event.target instanceof HTMLElement ? event.target : undefined;
    field?.blur();
    field?.focus();
    action(key);
  });
}
