// node web/test/benchmark.mjs CHARACTER CLIPS…
// Times the player's `update` on one character, with contact and without.

import { resolve } from 'node:path';
import { Player } from '../player.js';
import { load, rigmap } from './desk.mjs';

const [FRAMES, ROUNDS] = [2000, 5];
const [character, ...clips] = process.argv.slice(2).map((file) => resolve(file));
rigmap(['convert', character, '-o', 'hero.glb']);
rigmap(['pack', ...clips, '-o', 'pack.glb']);
const player = new Player((await load('hero.glb')).scene, await load('pack.glb'));

function milliseconds(contact) {
  player.contact = contact;
  const start = performance.now();
  for (const { name } of player.clips) {
    player.play(name, { loop: true });
    for (let frame = 0; frame < FRAMES; frame++) player.update(1 / 60);
  }
  return (performance.now() - start) / FRAMES / player.clips.length;
}

const rounds = Array.from({ length: ROUNDS }, () => [false, true].map(milliseconds));
const [plain, corrected] = [0, 1].map((column) => Math.min(...rounds.map((round) => round[column])));
console.log(`An update takes ${corrected.toFixed(3)} ms with contact, and ${plain.toFixed(3)} ms without.`);
