// The handle under a renderer in Chromium: what it uploads and frees, and the example game.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { WEB, example, launchChromium, onDesk, openGame, rigmap, sample } from './desk.mjs';

rigmap(['pack', example('poses.yaml'), '-o', 'out/moves.glb']);
rigmap(['figure', '--face', '--height', '1.22', '--heads-tall', '3.2', '-o', 'out/child.glb']);
rigmap(['grip', sample('toddler.glb'), '--face', '--height', '1.7', '--grips', example('grips.yaml'), '-o', 'out/guard.glb']);

const browser = await launchChromium();
after(() => browser.close());

async function crowd() {
  const THREE = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { Character } = await import('/web/player.js');
  const [pack, ...models] = await Promise.all(['moves', 'child', 'guard'].map((it) => new GLTFLoader().loadAsync(`/out/${it}.glb`)));
  const renderer = new THREE.WebGLRenderer();
  const [scene, camera, gl] = [new THREE.Scene(), new THREE.PerspectiveCamera(30), renderer.getContext()];
  renderer.setSize(128, 128);
  camera.position.set(0, 1.02, 1);
  scene.add(new THREE.AmbientLight('white', 3));
  // Bones are uploaded on every frame, as arrays of floats.
  let uploads = 0;
  const upload = gl.texSubImage2D.bind(gl);
  gl.texSubImage2D = (...args) => ((uploads += args.at(-1)?.width === 512), upload(...args));
  const draw = () => {
    const pixels = new Uint8Array(128 * 128 * 4);
    renderer.render(scene, camera);
    gl.readPixels(0, 0, 128, 128, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels.join();
  };
  const spawn = () =>
    Array.from({ length: 12 }, (_, i) => {
      const character = new Character(models[i % 2], pack);
      character.object.position.x = 2 * i;
      scene.add(character.object);
      return character;
    });
  const all = spawn();
  const pictures = new Set();
  for (const name of all[0].expressions) {
    for (const character of all) (character.setExpression(name), character.update(0));
    pictures.add(draw());
  }
  const last = draw();
  for (const character of all.slice(1)) (character.setExpression('sad'), character.update(0));
  const [isOwn, atlases, during] = [draw() === last, uploads, { ...renderer.info.memory }];
  all.forEach((character) => character.dispose());
  const freed = { ...renderer.info.memory };
  const again = spawn();
  draw();
  again.forEach((character) => character.dispose());
  return { pictures: pictures.size, isOwn, atlases, during, freed, later: renderer.info.memory, left: scene.children.length };
}

test('a crowd of two models uploads one atlas once, each has its own face, and dispose frees what was made', async () => {
  const page = await openGame(browser, onDesk('.'));
  const { pictures, isOwn, atlases, during, freed, later, left } = await page.evaluate(crowd);
  assert.deepEqual({ pictures, isOwn, atlases, left }, { pictures: 5, isOwn: true, atlases: 1, left: 1 });
  assert.deepEqual(freed, { geometries: during.geometries, textures: during.textures - 13 }, 'twelve skeletons and the atlas');
  assert.deepEqual(later, freed);
});

test('the example game runs its script, with no error', async () => {
  const [page, errors] = [await browser.newPage({ viewport: { width: 320, height: 200 } }), []];
  page.on('pageerror', (error) => errors.push(error.message));
  await page.route('http://game.test/**', (route) => {
    const path = new URL(route.request().url()).pathname;
    return route.fulfill({ path: path.startsWith('/example/out/') ? onDesk(path.slice('/example/'.length)) : join(WEB, path) });
  });
  await page.addInitScript(async () => {
    await new Promise((resolve) => addEventListener('DOMContentLoaded', resolve));
    const { prototype } = (await import('/player.js')).Character;
    const { play } = prototype;
    prototype.play = function (name, options) {
      return play.call(this, name, options).then((outcome) => (window.log ??= []).push(`${name} ${outcome}`));
    };
  });
  await page.goto('http://game.test/example/index.html');
  await page.waitForFunction(() => window.log?.includes('block ended'), null, { timeout: 120_000 });
  assert.ok((await page.evaluate(() => window.log)).includes('stab ended'));
  assert.deepEqual(errors, []);
});
