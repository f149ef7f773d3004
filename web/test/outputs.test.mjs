// What each command writes from the samples, as the Khronos validator and three.js see it.

import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { Box3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { onDesk, rigmap, sample } from './desk.mjs';

const HEIGHTS = { 'scout.fbx': 1.7, 'toddler.glb': 0.95, 'knight.glb': 1.85 };
const bytesOf = (name) => new Uint8Array(readFileSync(onDesk(name)));

async function assertValid(name) {
  const { issues } = await validator.validateBytes(bytesOf(name));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), [], name);
}

test('every kind of output passes the Khronos validator', async () => {
  const [knight, moves, poses] = [sample('knight.glb'), sample('moves.fbx'), sample('../poses.yaml')];
  const commands = [
    ['convert', sample('scout.fbx'), '--bind', 't-pose', '--names', 'mixamo'],
    ['convert', sample('scout.fbx'), '--keep-skeleton'],
    ['convert', moves, '--keep-skeleton'],
    ['retarget', moves, poses, '--to', knight, '--root-motion'],
    ['retarget', moves, '--to', knight, '--keep-skeleton'],
    ['pack', moves, poses],
    ['pose', poses],
    ['grip', knight, '--grips', sample('../grips.yaml')],
  ];
  for (const [index, command] of commands.entries()) {
    const output = `${index}-${command[0]}.${index % 2 ? 'glb' : 'gltf'}`;
    rigmap([...command, '-o', output]);
    await assertValid(output);
  }
  rigmap(['figure', sample('../cast.yaml'), '-o', 'cast']);
  assert.equal(readdirSync(onDesk('cast')).length, 7);
  for (const figure of readdirSync(onDesk('cast'))) await assertValid(`cast/${figure}`);
});

test('skeleton.pose() shows an upright character of the right size', async () => {
  for (const [name, height] of Object.entries(HEIGHTS)) {
    rigmap(['convert', sample(name), '-o', 'posed.glb']);
    await assertValid('posed.glb');
    // Node cannot decode images.
    const loader = new GLTFLoader().register(() => ({ name: 'no-textures', loadTexture: async () => null }));
    const { scene } = await loader.parseAsync(bytesOf('posed.glb').buffer, '');
    scene.traverse((node) => node.skeleton?.pose());
    scene.updateMatrixWorld(true);
    const { min, max } = new Box3().setFromObject(scene, true);
    assert.ok(Math.abs(min.y) < 0.005 && Math.abs(max.y - height) < 0.01, `${name} spans ${min.y} to ${max.y}`);
  }
});
