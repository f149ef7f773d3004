// Drives the page in headless Chromium. It is offline, and each request is answered or refused here.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { WEB, launchChromium, onDesk, rigmap, sample } from './desk.mjs';

const ODD = '</script><b>';
const CDN = 'https://cdn.jsdelivr.net/npm/three@';

/** A copy of the toddler, whose head bone and clip have that name. */
function writeOddToddler(name) {
  const glb = readFileSync(sample('toddler.glb'));
  const end = 20 + glb.readUInt32LE(12);
  const gltf = JSON.parse(glb.subarray(20, end));
  gltf.nodes.find((node) => node.name === 'Head').name = gltf.animations[0].name = ODD;
  const text = JSON.stringify(gltf);
  const json = Buffer.from(text + ' '.repeat(-Buffer.byteLength(text) & 3));
  const odd = Buffer.concat([glb.subarray(0, 20), json, glb.subarray(end)]);
  odd.writeUInt32LE(odd.length, 8);
  odd.writeUInt32LE(json.length, 12);
  writeFileSync(onDesk(name), odd);
}

writeOddToddler('odd.glb');
const INPUTS = ['odd.glb', sample('scout.fbx'), '--clips', sample('moves.fbx'), 'odd.glb'];
rigmap(['preview', ...INPUTS, '--three', WEB, '-o', 'inline.html']);
rigmap(['preview', ...INPUTS, '--cdn', '-o', 'cdn.html']);

const browser = await launchChromium();
after(() => browser.close());

/** Opens a page, paused, and fails the test on any error in it. */
async function open(t, name, { serve, before, state = 'ready' } = {}) {
  const page = await browser.newPage({
    viewport: { width: 1000, height: 560 },
    offline: true,
    reducedMotion: 'reduce',
  });
  const [errors, requests] = [[], []];
  page.setDefaultTimeout(120_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => state === 'ready' && message.type() === 'error' && errors.push(message.text()));
  await page.route(/^https?:/, (route) => {
    requests.push(route.request().url());
    return serve ? serve(route) : route.abort();
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  if (before) await page.addInitScript(before);
  await page.goto(pathToFileURL(onDesk(name)).href);
  await page.waitForSelector(`body[data-state=${state}]`);
  return { page, requests };
}

const drawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const captions = (page, part) => drawn(page).then(() => page.locator(`.cell .${part}`).allTextContents());
const chooseClip = (page, name) => page.locator('#clip-list').getByTitle(name, { exact: true }).click();

async function picture(page) {
  await drawn(page);
  const { x, y, width, height } = await page.locator('.cell').first().boundingBox();
  // Between the caption and the strip, only the 3D picture can change.
  return page.screenshot({ clip: { x, y: y + 50, width, height: height - 60 } });
}

async function slide(page, id, value) {
  await page.locator(id).evaluate((slider, value) => {
    slider.value = value;
    slider.dispatchEvent(new Event('input', { bubbles: true }));
  }, value);
}

/** Clicks down the middle of the first cell, and gives every name that comes up. */
async function clickDownTheMiddle(page) {
  await page.getByRole('button', { name: 'Front' }).click();
  const { x, y, width, height } = await page.locator('.cell').first().boundingBox();
  const names = new Set();
  for (let down = 0.15 * height; down < 0.6 * height; down += 10) {
    await page.mouse.click(x + width / 2, y + down);
    names.add(await page.inputValue('#bone'));
  }
  return [...names];
}

test('every clip is on every character, with no network, and an odd name stays text', async (t) => {
  const { page, requests } = await open(t, 'inline.html');
  const clips = ['Idle', 'Walk', 'Run', 'Jump', 'Slide', 'Wave', ODD];
  assert.deepEqual(
    await captions(page, 'name'),
    clips.flatMap((clip) => [clip, clip]),
  );
  assert.deepEqual(
    await captions(page, 'who'),
    clips.flatMap(() => ['odd', 'scout']),
  );
  assert.equal(await page.locator('#chips .chip').count(), 21);
  assert.equal(await page.locator('#chips .row', { hasText: 'Head' }).locator('.name').textContent(), ODD);
  assert.equal(await page.locator('b').count(), 0);
  await page.fill('#filter', 'wa');
  assert.deepEqual(await captions(page, 'name'), ['Walk', 'Walk', 'Wave', 'Wave']);
  assert.deepEqual(requests, []);
});

test('scrubbing, orbiting, the skeleton and playing each change the picture', async (t) => {
  const { page } = await open(t, 'inline.html');
  await chooseClip(page, 'Jump');
  let last = await picture(page);
  assert.ok(last.equals(await picture(page)), 'a paused picture changes');
  const changes = {
    scrub: () => slide(page, '#scrub', 0.85),
    skeleton: () => page.check('#skeleton'),
    orbit: () => page.locator('.cell').first().dragTo(page.locator('.cell').last()),
    play: () =>
      page
        .click('#play')
        .then(() => page.waitForFunction(() => !document.querySelector('#clock').value.startsWith('0.85'))),
  };
  for (const [name, change] of Object.entries(changes)) {
    await change();
    const now = await picture(page);
    assert.ok(!now.equals(last), `${name} changes nothing`);
    last = now;
  }
});

test('clicking a bone gives its name, spelled so that the avatar takes it', async (t) => {
  const { page } = await open(t, 'inline.html');
  await chooseClip(page, 'Rest pose');
  await page.uncheck('#true-scale');
  const names = await clickDownTheMiddle(page);
  assert.ok(names.includes(`"${ODD}"`) && names.includes('Spine02'), names.join());
});

test('the game picks and paces the gait, and stretches the jump over its air time', async (t) => {
  const { page } = await open(t, 'inline.html');
  await page.click('#mode-game');
  await slide(page, '#speed', 1.5);
  assert.deepEqual((await captions(page, 'name'))[0], 'Run');
  await slide(page, '#speed', 4.2);
  const [tooFast, matched] = await captions(page, 'note');
  assert.match(tooFast, /^1\.60× · no clip covers/);
  assert.match(matched, /^1\.[12]\d×$/);
  await slide(page, '#air-time', 0.9);
  await slide(page, '#scrub', 1.45);
  assert.deepEqual(
    [await captions(page, 'name'), await captions(page, 'note')],
    [
      ['Jump', 'Jump'],
      ['0.56×', '0.56×'],
    ],
  );
  const low = await picture(page);
  await slide(page, '#jump-height', 1.5);
  assert.ok(!low.equals(await picture(page)));
  await slide(page, '#scrub', 3.8);
  assert.deepEqual(await captions(page, 'name'), ['Slide', 'Slide']);
});

test('a red slot is filled by clicking its chip and then its bone', async (t) => {
  writeOddToddler('red.glb');
  rigmap(['auto', 'red.glb']);
  const avatar = readFileSync(onDesk('red.avatar.yaml'), 'utf8');
  const setHead = (line) => writeFileSync(onDesk('red.avatar.yaml'), avatar.replace(/^ {2}Head:.*$/m, `  ${line}`));
  setHead('Head: Noggin');
  rigmap(['preview', 'red.avatar.yaml', '--three', WEB, '-o', 'red.html'], 1);
  const { page } = await open(t, 'red.html');
  await page.locator('.chip.missing').click();
  const line = (await clickDownTheMiddle(page)).find((text) => text.includes(ODD));
  setHead(line);
  assert.equal(rigmap(['check', 'red.avatar.yaml']).slots.Head.bone, ODD);
});

test('from the CDN it asks for the pinned version alone', async (t) => {
  const pinned = `${CDN}${JSON.parse(readFileSync(join(WEB, 'package.json'))).devDependencies.three}/`;
  const serve = (route) =>
    route.fulfill({
      path: join(WEB, 'node_modules/three', route.request().url().replace(pinned, '')),
      headers: { 'access-control-allow-origin': '*' },
    });
  const { page, requests } = await open(t, 'cdn.html', { serve });
  assert.equal((await captions(page, 'name')).length, 14);
  assert.ok(requests.length > 0 && requests.every((url) => url.startsWith(pinned)), requests.join());
});

const FAILURES = [
  ['three.js', 'cdn.html', undefined, /three\.js could not be loaded from https:\/\/cdn[^]*--three/],
  ['WebGL', 'inline.html', () => (HTMLCanvasElement.prototype.getContext = () => null), /WebGL/],
];
for (const [missing, name, before, why] of FAILURES) {
  test(`with no ${missing} the page says why, and shows the chips and a contact sheet`, async (t) => {
    const { page } = await open(t, name, { before, state: 'failed' });
    assert.match(await page.locator('#why').innerText(), why);
    assert.equal(await page.locator('#chips .chip:visible').count(), 21);
    assert.ok(await page.locator('#sheet:visible').evaluate((image) => image.naturalWidth > 300));
  });
}
