/** Starts the editor, and then its pictures. */

import { readData } from '../stage/dom.js';
import { startStage } from '../stage/start.js';
import { Editor } from './editor.js';

const editor = new Editor(readData().slots);
const load = async () => await import('./pictures.js');
await startStage('rigmap edit', load, ({ start }) => start(editor));
