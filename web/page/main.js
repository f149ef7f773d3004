/** Starts the page. This and what it imports work without three.js, so the chips show whatever else fails. */

import { startStage } from '../stage/start.js';
import { BoneLine } from './bone_line.js';
import { data } from './data.js';

const panel = new BoneLine(data.characters);
const load = async () => await import('./app.js');
await startStage('rigmap preview', load, ({ start }) => start(panel));
