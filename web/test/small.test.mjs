// What `--web` writes, played and drawn by three.js in Chromium beside the plain files.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import validator from 'gltf-validator';
import { WEB, launchChromium, onDesk, openGame, rigmap, sample } from './desk.mjs';

for (const [name, flags] of [['plain', []], ['web', ['--web']]]) {
  rigmap(['convert', sample('scout.fbx'), ...flags, '-o', `${name}-hero.glb`]);
  rigmap(['pack', sample('moves.fbx'), ...flags, '-o', `${name}-pack.glb`]);
}

/** Runs in the page. For a moment of each clip: the picture, and where each limb points. */
async function play(name) {
  const THREE = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { MeshoptDecoder } = await import('three/addons/libs/meshopt_decoder.module.js');
  const { Player } = await import('/web/player.js');
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const [hero, pack] = await Promise.all(['hero', 'pack'].map((file) => loader.loadAsync(`/${name}-${file}.glb`)));
  const scene = new THREE.Scene().add(hero.scene, new THREE.HemisphereLight('white', 'grey', 3));
  const camera = new THREE.OrthographicCamera(-1.2, 1.2, 2.3, -0.1, -20, 20);
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(160, 160);
  const player = new Player(hero.scene, pack);
  const at = (slot) => hero.scene.getObjectByName(slot).getWorldPosition(new THREE.Vector3());
  const ends = ['UpperArm LowerArm', 'LowerArm Hand', 'UpperLeg LowerLeg', 'LowerLeg Foot'].map((it) => it.split(' '));
  return pack.animations.map((clip) => {
    player.play(clip.name, { fade: 0 });
    player.update(clip.duration * 0.4);
    renderer.render(scene, camera);
    const [gl, pixels] = [renderer.getContext(), new Uint8Array(160 * 160 * 4)];
    gl.readPixels(0, 0, 160, 160, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    const limb = (side, [start, end]) => at(side + end).sub(at(side + start)).normalize().toArray();
    const limbs = ['Left', 'Right'].flatMap((side) => ends.map((pair) => limb(side, pair)));
    return { name: clip.name, limbs, pixels: [...pixels.filter((_, index) => index % 4 < 3)] };
  });
}

test('a --web character plays a --web pack, and looks as the plain ones do', async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openGame(browser, onDesk(''));
  const [plain, web] = [await page.evaluate(play, 'plain'), await page.evaluate(play, 'web')];
  assert.equal(web.length, 6);
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  for (const [index, { name, limbs, pixels }] of web.entries()) {
    const cosines = limbs.map((limb, i) => sum(limb.map((part, axis) => part * plain[index].limbs[i][axis])));
    // Each pack is within its own tolerance of the source.
    assert.ok(Math.min(...cosines) > Math.cos(((0.9 + 0.5) * Math.PI) / 180), `a limb in ${name}`);
    const difference = sum(pixels.map((level, i) => Math.abs(level - plain[index].pixels[i]))) / sum(pixels);
    assert.ok(sum(pixels) > 100_000 && difference < 0.08, `${name} differs by ${difference}`);
  }
});

test('both pass the Khronos validator, and the character has WebP and meshopt', async () => {
  for (const name of ['web-hero.glb', 'web-pack.glb']) {
    const { issues, info } = await validator.validateBytes(new Uint8Array(readFileSync(onDesk(name))));
    assert.equal(issues.numErrors, 0, JSON.stringify(issues.messages));
    assert.ok(info.extensionsRequired.includes('EXT_meshopt_compression'));
    assert.equal(info.extensionsRequired.includes('EXT_texture_webp'), name === 'web-hero.glb');
  }
});

test('a --web pack is no larger, gzipped, than gltfpack makes the plain one', (t) => {
  const gltfpack = join(WEB, 'node_modules/gltfpack/cli.js');
  execFileSync(process.execPath, [gltfpack, '-cc', '-i', onDesk('plain-pack.glb'), '-o', onDesk('theirs.glb')]);
  const [ours, theirs] = ['web-pack.glb', 'theirs.glb'].map((name) => gzipSync(readFileSync(onDesk(name))).length);
  t.diagnostic(`${ours} and ${theirs} bytes`);
  assert.ok(ours <= theirs);
});
