/** Finding and making elements. Text only ever goes in as text, because names come from other people's files. */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const box = (id) => element(id, HTMLElement);
/** @param {string} id */
export const input = (id) => element(id, HTMLInputElement);
/** @param {string} id */
export const select = (id) => element(id, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * A mark on a bar, between two shares of its length.
 * @param {string} className
 * @param {number} from
 * @param {number} [to]
 */
export function mark(className, from, to = from) {
  const made = make('i', className);
  Object.assign(made.style, { left: `${100 * from}%`, width: `${100 * (to - from)}%` });
  return made;
}

/**
 * Shows one of a group of buttons as pressed, or none.
 * @param {Iterable<Element>} buttons
 * @param {Element | null | undefined} pressed
 */
export function press(buttons, pressed) {
  for (const button of buttons) button.setAttribute('aria-pressed', String(button === pressed));
}

/** @param {string} id */
export const button = (id) => element(id, HTMLButtonElement);

/** Whether a key goes into a field. @param {KeyboardEvent} event */
export function isTyping({ target }) {
  return target instanceof HTMLInputElement && !['checkbox', 'range'].includes(target.type);
}

/** What rigmap wrote into the page. */
export const readData = () => JSON.parse(element('data', HTMLScriptElement).text);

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
