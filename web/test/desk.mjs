// A temporary folder to run rigmap in, for the player's and the page's tests.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { Texture } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

export const WEB = fileURLToPath(new URL('..', import.meta.url));
export const RIGMAP = resolve(process.env.RIGMAP ?? join(WEB, '../target/debug/rigmap'));
const folder = mkdtempSync(join(tmpdir(), 'rigmap-web-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const sample = (name) => join(WEB, '../examples/characters', name);
export const example = (name) => join(WEB, '../examples', name);
export const onDesk = (name) => join(folder, name);

/** Runs rigmap, asserts its exit code and gives its JSON. */
export function rigmap(args, code = 0) {
  const done = spawnSync(RIGMAP, [...args, '--json'], { cwd: folder, encoding: 'utf8' });
  assert.equal(done.status, code, done.error ? `build rigmap, or set RIGMAP to its path: ${done.error}` : done.stderr);
  return JSON.parse(done.stdout);
}

/** Writes a copy of a GLB on the desk, after `change` has had its JSON. */
export function writeChanged(source, name, change) {
  const glb = readFileSync(source);
  const end = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.subarray(20, end));
  change(gltf, (name) => gltf.nodes.find((node) => node.name === name));
  const text = JSON.stringify(gltf);
  const json = Buffer.from(text + ' '.repeat(-Buffer.byteLength(text) & 3));
  const changed = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(end)]);
  changed.writeUInt32LE(changed.length, 8);
  changed.writeUInt32LE(json.length, 12);
  writeFileSync(onDesk(name), changed);
}

/** It draws with no graphics card. The only name that it finds is `other.test`, which leads to this machine. */
export function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
    args: [
      '--use-angle=swiftshader',
      '--enable-unsafe-swiftshader',
      '--disable-quic',
      '--host-resolver-rules=MAP other.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

const IMPORTS = {
  three: 'three/build/three.module.js',
  'three/addons/': 'three/examples/jsm/',
  '@babylonjs/': '@babylonjs/',
  '@pixiv/three-vrm': '@pixiv/three-vrm/lib/three-vrm.module.js',
  '@pixiv/three-vrm-animation': '@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js',
};

/** A blank page that can import the engines, `/web/…` and `code` as `/game.js`, and fetch the files of a folder. */
export async function openGame(browser, files, code = '') {
  const page = await browser.newPage();
  const imports = Object.fromEntries(Object.entries(IMPORTS).map(([name, to]) => [name, `/web/node_modules/${to}`]));
  const html = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
  await page.route('http://game.test/**', (route) => {
    const path = new URL(route.request().url()).pathname.slice(1);
    if (!path) return route.fulfill({ contentType: 'text/html', body: html });
    if (path === 'game.js') return route.fulfill({ contentType: 'text/javascript', body: code });
    return route.fulfill({ path: path.startsWith('web/') ? join(WEB, '..', path) : join(files, path) });
  });
  await page.goto('http://game.test/');
  return page;
}

/** Loads a GLB from the desk. Node decodes no images, so textures are blank. */
export function load(name) {
  const loader = new GLTFLoader().register((parser) => {
    parser.loadTextureImage = async () => new Texture();
    return { name: 'no-textures' };
  });
  return loader.parseAsync(new Uint8Array(readFileSync(resolve(folder, name))).buffer, '');
}
