// Drives the page in headless Chromium. It is offline, and each request is answered or refused here.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { WEB, launchChromium, onDesk, rigmap, sample, writeChanged } from './desk.mjs';
import { PHONE, drawn, lowControls, slide, warmPixels } from './looking.mjs';

const ODD = '</script><b>';
const CDN = 'https://cdn.jsdelivr.net/npm/three@';

/** A copy of the toddler, whose head bone and clip have that name. */
function writeOddToddler(name) {
  writeChanged(sample('toddler.glb'), name, (gltf, node) => (node('Head').name = gltf.animations[0].name = ODD));
}

writeOddToddler('odd.glb');
const INPUTS = ['odd.glb', sample('scout.fbx'), '--clips', sample('moves.fbx'), 'odd.glb'];
rigmap(['preview', ...INPUTS, '--three', WEB, '-o', 'inline.html']);
rigmap(['preview', ...INPUTS, '--cdn', '-o', 'cdn.html']);

const browser = await launchChromium();
after(() => browser.close());

/** Opens a page, paused, and fails the test on any error in it. */
async function open(t, name, { serve, before, state = 'ready', device } = {}) {
  const page = await browser.newPage({
    viewport: { width: 1000, height: 560 },
    offline: true,
    reducedMotion: 'reduce',
    ...device,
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

async function captions(page, part) {
  await drawn(page);
  await page.waitForFunction(() => !document.querySelector('[aria-busy=true]'));
  return page.locator(`.cell .${part}`).allTextContents();
}

const chooseClip = (page, name) => page.locator('#clip-list').getByTitle(name, { exact: true }).click();

async function picture(page) {
  await drawn(page);
  const { x, y, width, height } = await page.locator('.cell').first().boundingBox();
  // Between the caption and the strip, only the 3D picture can change.
  return page.screenshot({ clip: { x, y: y + 50, width, height: height - 60 } });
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
  const avatar = readFileSync(onDesk('red.avatar.yaml'), 'utf8').replaceAll(/^ {2}/gm, '    ');
  const setHead = (line) => writeFileSync(onDesk('red.avatar.yaml'), avatar.replace(/^ +Head:.*$/m, line));
  setHead('    Head: Noggin');
  rigmap(['preview', 'red.avatar.yaml', '--three', WEB, '-o', 'red.html'], 1);
  const { page } = await open(t, 'red.html');
  await page.uncheck('#skeleton');
  await page.locator('.chip.missing').click();
  assert.ok(await page.isChecked('#skeleton'));
  setHead((await clickDownTheMiddle(page)).find((text) => text.includes(ODD)));
  assert.equal(rigmap(['check', 'red.avatar.yaml']).slots.Head.bone, ODD);
  await page.keyboard.press('Escape');
  assert.equal(await page.locator('#chips [aria-pressed=true]').count(), 0);
  assert.ok((await clickDownTheMiddle(page)).every((text) => !text.includes('Head:')));
});

test('a bone on the wrong side is not offered, and one that is taken says so', async (t) => {
  writeOddToddler('lame.glb');
  rigmap(['assign', 'lame.glb', 'LeftFoot=Nothing'], 1);
  rigmap(['preview', 'lame.glb', '--three', WEB, '-o', 'lame.html'], 1);
  const { page } = await open(t, 'lame.html');
  await page.getByRole('button', { name: 'Front' }).click();
  await page.locator('.chip.missing').click();
  const [{ x, y, width, height }, said] = [await page.locator('.cell').boundingBox(), new Map()];
  for (let across = -60; across <= 60; across += 8) {
    await page.mouse.click(x + width / 2 + across, y + 0.82 * height);
    said.set(await page.textContent('#bone-note'), await page.inputValue('#bone'));
  }
  const lineFor = (note) => [...said].find(([text]) => note.test(text))?.[1];
  assert.equal(lineFor(/wrong side/), '');
  assert.equal(lineFor(/taken by LeftLowerLeg/), '  LeftFoot: LeftLeg');
});

test('a filter that matches nothing says so, and the page goes on', async (t) => {
  const { page } = await open(t, 'inline.html');
  await page.fill('#filter', 'zzz');
  assert.match(await page.textContent('#cells'), /No clip/);
  await page.fill('#filter', 'run');
  assert.deepEqual(await captions(page, 'name'), ['Run', 'Run']);
});

test('a leap and a dash stay in the picture, and fill it', async (t) => {
  writeFileSync(
    onDesk('wild.yaml'),
    `clips:
      leap: {duration: 1, keys: [{time: 0}, {time: 0.5, hips_offset: [0, 1.5, 0], UpperArm: [0, 0, 170]}, {time: 1}]}
      dash: {duration: 1, keys: [{time: 0}, {time: 0.25, hips_offset: [0, -0.7, 4], Hips: [85, 0, 0]},
        {time: 1, hips_offset: [0, 0, 4.5]}]}`,
  );
  rigmap(['preview', sample('scout.fbx'), '--clips', 'wild.yaml', sample('moves.fbx'), '--three', WEB, '-o', 'w.html']);
  const { page } = await open(t, 'w.html', { device: { viewport: { width: 900, height: 560 } } });
  await page.getByRole('button', { name: 'Side' }).click();
  for (const clip of ['leap', 'dash', 'Slide']) {
    await chooseClip(page, clip);
    await drawn(page);
    const [length, all] = [Number(await page.getAttribute('#scrub', 'max')), []];
    for (const share of [0, 0.25, 0.5, 1]) {
      await slide(page, '#scrub', share * length);
      all.push(await warmPixels(page.locator('.cell')));
    }
    const most = (side) => Math.max(...all.map((box) => box[side]));
    const least = (side) => Math.min(...all.map((box) => box[side]));
    assert.ok(least('left') > 0.01 && most('right') < 0.99 && least('top') > 0.05 && most('bottom') < 0.99, clip);
    assert.ok(Math.max(most('right') - least('left'), most('bottom') - least('top')) > 0.55, clip);
  }
});

test('a model that is not converted stands on the floor, has its own scale, and is in the game', async (t) => {
  writeChanged(join(WEB, '../examples/props/mug.glb'), 'huge.glb', (gltf) => (gltf.nodes[0].scale = [900, 900, 900]));
  writeChanged(sample('toddler.glb'), 'sunk.glb', (gltf, node) => (node('Hips').translation = [0, 0, 0]));
  rigmap(['assign', 'sunk.glb', 'Head=Noggin'], 1);
  const cast = ['sunk.glb', 'huge.glb', sample('toddler.glb'), '--clips', sample('moves.fbx')];
  rigmap(['preview', ...cast, '--three', WEB, '-o', 'mixed.html'], 1);
  const { page } = await open(t, 'mixed.html', { device: { viewport: { width: 1400, height: 460 } } });
  assert.match(await page.textContent('#about'), /0\.95 m tall/);
  await page.uncheck('#skeleton');
  const cell = (name) => page.locator('.cell', { has: page.getByText(name, { exact: true }) });
  const [sunk, sound] = [await warmPixels(cell('sunk')), await warmPixels(cell('toddler'))];
  assert.ok(sound.bottom - sound.top > 0.5, 'the mug has made the toddler small');
  assert.ok(Math.abs(sunk.count / sound.count - 1) < 0.25, 'its legs are under the floor');
  await page.click('#mode-game');
  assert.deepEqual(await captions(page, 'who'), ['toddler', 'sunk', 'huge']);
  assert.match((await captions(page, 'note')).join(), /A slot is red.*Not a humanoid/);
});

test('Space and the arrows work after a click on a control, and work the control after Tab', async (t) => {
  const { page } = await open(t, 'inline.html');
  await chooseClip(page, 'Walk');
  const clock = () => drawn(page).then(() => page.textContent('#clock'));
  for (const control of ['#true-scale', '#zoom', '#pace', '#character']) {
    await page.click(control);
    if (await page.locator(`select${control}`).count()) await page.keyboard.press('Enter');
    const read = () => page.locator(control).evaluate(({ value, checked }) => [value, checked]);
    const [setting, time] = [await read(), await clock()];
    await page.keyboard.press('ArrowRight');
    assert.notEqual(await clock(), time, control);
    assert.deepEqual(await read(), setting, control);
  }
  await page.click('#skeleton');
  await page.keyboard.press('Space');
  assert.deepEqual([await page.textContent('#play'), await page.isChecked('#skeleton')], ['Pause', true]);
  await page.click('#play');
  await page.focus('#zoom');
  await page.keyboard.press('Tab');
  await page.keyboard.press('Space');
  assert.deepEqual([await page.textContent('#play'), await page.isChecked('#skeleton')], ['Play', false]);
});

test('the game says when a body goes through the hurdle or the barrier', async (t) => {
  const { page } = await open(t, 'inline.html');
  await page.click('#mode-game');
  await slide(page, '#speed', 4.2);
  assert.doesNotMatch((await captions(page, 'note'))[1], /into/);
  await slide(page, '#speed', 0.5);
  assert.match((await captions(page, 'note'))[1], /\d+ cm into the hurdle and \d+ cm into the barrier/);
  await slide(page, '#speed', 4.2);
  await page.selectOption('#slide-clip', 'Wave');
  assert.match((await captions(page, 'note'))[1], /goes [4-6]\d cm into the barrier/);
});

test('on a phone it opens on one clip, its controls suit a finger, and scrolling leaves the camera', async (t) => {
  const { page } = await open(t, 'inline.html', { device: PHONE });
  assert.deepEqual(await captions(page, 'name'), ['Walk', 'Walk']);
  assert.deepEqual(await lowControls(page), []);
  const touch = await page.context().newCDPSession(page);
  const swipe = async (across, down) => {
    const at = (step) => [{ x: 150 + (across * step) / 20, y: 300 + (down * step) / 20 }];
    await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
    for (let i = 1; i <= 20; i++)
      await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(i) });
    await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    return page.locator('#views [aria-pressed=true]').allTextContents();
  };
  assert.deepEqual(await swipe(80, 0), []);
  await page.getByRole('button', { name: 'Front' }).click();
  assert.deepEqual(await swipe(8, -100), ['Front']);
  assert.ok(await page.evaluate(() => scrollY > 0));
  await page.click('#mode-game');
  assert.deepEqual(await lowControls(page), []);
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

test("the Face mode's controls change the picture: expression, talk, look and clip", async (t) => {
  rigmap(['preview', sample('toddler.glb'), '--face', '--clips', sample('moves.fbx'), '--three', WEB, '-o', 'face.html']);
  const { page } = await open(t, 'face.html');
  await page.click('#mode-live');
  assert.deepEqual(await page.locator('#expression option').allTextContents(), ['neutral', 'happy', 'sad', 'angry', 'surprised']);
  // With the clip held still, only the face and the look can change a picture.
  await page.selectOption('#live-clip', 'Jump');
  await page.uncheck('#live-loop');
  for (let step = 0; step < 4; step++) await page.selectOption('#expression', step % 2 ? 'neutral' : 'sad');
  const pictures = new Set();
  const changes = [
    () => {},
    () => page.selectOption('#expression', 'angry'),
    () => page.selectOption('#look-at', 'camera'),
    () => page.check('#talking'),
    () => page.selectOption('#live-clip', 'Run'),
  ];
  for (const change of changes) {
    await change();
    await drawn(page);
    pictures.add((await page.locator('#cells').screenshot()).toString('base64'));
  }
  assert.equal(pictures.size, changes.length);
});
