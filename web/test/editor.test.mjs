// Drives `rigmap edit` in headless Chromium, with real clicks and keys, against the real server.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { RIGMAP, WEB, launchChromium, onDesk, rigmap, sample, writeChanged } from './desk.mjs';
import { PHONE, drawn, lowControls, warmPixels } from './looking.mjs';

const browser = await launchChromium();
after(() => browser.close());

const read = (name) => readFileSync(onDesk(name), 'utf8');
const change = (name, from, to) => writeFileSync(onDesk(name), read(name).replace(from, to));

/** A sample in a folder of its own, with its avatar. Gives the avatar's name. */
function converted(folder, model = 'toddler.glb') {
  mkdirSync(onDesk(folder));
  copyFileSync(sample(model), onDesk(`${folder}/${model}`));
  return rigmap(['auto', `${folder}/${model}`]).avatar;
}

/** Starts the editor and opens its page, paused. Any error in the page fails the test. */
async function edit(t, args, { device, three = ['--three', WEB], state = 'ready' } = {}) {
  const server = spawn(RIGMAP, ['edit', ...args, ...three, '--no-open'], { cwd: onDesk('.') });
  const [address] = await once(createInterface(server.stdout), 'line');
  const page = await browser.newPage({ viewport: { width: 1200, height: 640 }, reducedMotion: 'reduce', ...device });
  const errors = [];
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('dialog', (dialog) => dialog.accept());
  t.after(async () => {
    await page.close();
    server.kill();
    assert.deepEqual(errors, []);
  });
  const idle = async () => {
    await page.waitForSelector(
      `body[data-state=${state}][data-busy=false]${state === 'ready' ? '[data-drawn=true]' : ''}`,
    );
    await drawn(page);
  };
  await page.goto(address);
  await idle();
  const click = (selector) => page.locator(selector).first().click().then(idle);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(idle);
  };
  const notice = (id) => page.locator(`[data-notice=${id}]`);
  const boneOf = (slot) => page.textContent(`[data-slot=${slot}] .bone`);
  const choose = async (slot, bone) => {
    await click(`[data-slot=${slot}]`);
    await click(`#bones [data-bone="${bone}"]`);
  };
  return { page, server, address, idle, click, press, notice, boneOf, choose };
}

/** Moves the pointer down the source's picture until it is on a bone. Gives the words that the page has for it. */
async function pointAt(page, name, across) {
  const { x, y, width, height } = await page.locator('.cell').first().boundingBox();
  for (let down = 60; down < height; down += 14) {
    await page.mouse.move(x + across * width, y + down);
    await drawn(page);
    const words = await page.textContent('.tip');
    if (words.startsWith(`${name} `)) return words;
  }
  return assert.fail(`${name} is nowhere in the picture`);
}

test('a whole repair ends green, changes only its lines, and writes what auto writes', async (t) => {
  const avatar = converted('repair', 'scout.fbx');
  const sound = `# Ann's notes\n${read(avatar)}# the end\n`
    .replace(/Head: .*/, '$&  # the big one')
    .replace('  LeftFoot:', '  # feet next\n$&')
    .replaceAll('\n', '\r\n');
  const broken = sound
    .replace('mixamorig:Head ', 'Noggin ')
    .replace('mixamorig:LeftFoot', 'mixamorig:LeftFut')
    .replace('LeftLowerArm: mixamorig:LeftForeArm', 'LeftLowerArm: mixamorig:RightForeArm')
    .replace('RightLowerArm: mixamorig:RightForeArm', 'RightLowerArm: elbow');
  writeFileSync(onDesk(avatar), broken);
  rmSync(onDesk('repair/scout.rig.glb'));
  const { page, click, press, idle, boneOf } = await edit(t, ['repair/scout.fbx']);
  assert.equal(await page.textContent('#verdict'), 'red');

  await click('[data-slot=Head]');
  await pointAt(page, 'mixamorig:Head', 0.53);
  await page.mouse.down();
  await page.mouse.up().then(idle);
  assert.equal(await boneOf('Head'), 'mixamorig:Head');

  await click('[data-slot=LeftLowerArm]');
  await click('#bones .row');
  await click('#mirror');
  assert.deepEqual(
    [await boneOf('LeftLowerArm'), await boneOf('RightLowerArm')],
    ['mixamorig:LeftForeArm', 'mixamorig:RightForeArm'],
  );

  await press('Escape', '3', 'n');
  await page.keyboard.type('left foot');
  await press('Enter');
  assert.equal(await page.textContent('#verdict'), 'green');
  assert.ok((await warmPixels(page.locator('.cell').last())).count > 500, 'the converted body is not drawn');
  await press('Control+z');
  assert.deepEqual([await boneOf('LeftFoot'), await page.textContent('#verdict')], ['mixamorig:LeftFut', 'red']);
  assert.equal(read(avatar), broken);

  await press('Control+Shift+z', 'Control+s');
  assert.equal(read(avatar), sound);
  assert.equal(rigmap(['check', avatar]).verdict, 'green');
  rigmap(['auto', avatar, '-o', 'repair/again']);
  assert.ok(readFileSync(onDesk('repair/scout.rig.glb')).equals(readFileSync(onDesk('repair/again/scout.rig.glb'))));
});

test('a bone lights its vertices, and says that it is taken or on the wrong side before it is chosen', async (t) => {
  const { page, click, boneOf } = await edit(t, [converted('hover', 'knight.glb')]);
  const lit = () => warmPixels(page.locator('.cell').first(), 150);
  const row = (name) => page.locator(`#bones [data-bone="${name}"]`).last();
  const before = await lit();
  await row('DEF-hand.L').hover();
  const hand = await lit();
  assert.ok(hand.count > before.count + 200 && hand.right > 0.8, JSON.stringify([before, hand]));
  await click('[data-slot=LeftFoot]');
  assert.match(await row('DEF-foot.R').textContent(), /wrong side.*taken/);
  assert.match(await pointAt(page, 'DEF-foot.R', 0.42), /taken by RightFoot.*wrong side/);
  await click('#bones [data-bone="DEF-toe.L"]');
  assert.deepEqual([await boneOf('LeftFoot'), await boneOf('LeftToes')], ['DEF-toe.L', '']);
});

test('size, axes, parts and offsets are followed at once and saved', async (t) => {
  const avatar = converted('body', 'knight.glb');
  const { page, click, press, idle, notice } = await edit(t, [avatar]);
  const width = () => warmPixels(page.locator('.cell').last()).then(({ left, right }) => right - left);
  const hanging = await width();
  await click('[data-slot=LeftUpperArm]');
  await press('3');
  await page.getByLabel('offset Z').first().fill('50');
  await press('Enter');
  await click('#mirror');
  assert.ok((await width()) > hanging + 0.1, 'the arms are not lifted');

  await press('4');
  await page.selectOption('#size-kind', 'height').then(idle);
  await page.fill('#size', '120');
  await press('Enter');
  assert.match(await notice('problem').textContent(), /120 is out of range/);
  await page.fill('#size', '1.2');
  await press('Enter');
  assert.equal(await page.locator('.cell .note').last().textContent(), '1.20 m tall');
  await page.selectOption('#up', '+Y').then(idle);
  const part = await page.locator('#parts input').last().getAttribute('name');
  await click(`#parts [name="${part}"]`);
  await click('#save');
  for (const line of [
    'height: 1.2',
    'up: +Y',
    `exclude: [${part}]`,
    'LeftUpperArm: [0, 0, 50]',
    'RightUpperArm: [0, 0, -50]',
  ]) {
    assert.ok(read(avatar).includes(line), `no ${line} in ${read(avatar)}`);
  }
  assert.deepEqual(
    rigmap(['inspect', avatar]).left_out.map(({ name }) => name),
    [part],
  );
});

test('a bare mesh is rigged, and a joint is dragged, nudged and mirrored', async (t) => {
  writeChanged(sample('toddler.glb'), 'bare.glb', (gltf) => {
    gltf.nodes = gltf.nodes.filter((node) => 'mesh' in node).map(({ name, mesh }) => ({ name, mesh }));
    gltf.scenes = [{ nodes: [...gltf.nodes.keys()] }];
    gltf.skins = gltf.animations = undefined;
  });
  const { page, click, press, idle } = await edit(t, ['bare.glb']);
  await click('[data-fit=rig]');
  await click('[data-slot=LeftLowerLeg]');
  const knee = page.getByLabel('LeftLowerLeg joint');
  const numbers = () =>
    page.locator('#joint input').evaluateAll((all) => all.map(({ valueAsNumber }) => valueAsNumber));
  const drag = async (across, down) => {
    const { x, y, width, height } = await knee.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 3 });
    await page.mouse.up().then(idle);
  };
  const [fitted, start] = [await numbers(), await knee.boundingBox()];
  await drag(400, 0);
  assert.ok(
    (await knee.boundingBox()).x < (await page.locator('.cell').last().boundingBox()).x - 15,
    'it has left the picture',
  );
  assert.match(await page.textContent('[data-slot=LeftLowerLeg]'), /invalid.*outside/);
  await press('Control+z');
  await drag(0, -12);
  assert.ok(Math.abs((await knee.boundingBox()).y - start.y + 12) < 2, 'it is not where it was dropped');
  const dragged = await numbers();
  await press('ArrowUp', 'm', 'Control+s');
  const { slots, verdict } = rigmap(['check', 'bare.glb']);
  const [left, right] = [slots.LeftLowerLeg.joint, slots.RightLowerLeg.joint];
  assert.ok(left[1] > dragged[1] && dragged[1] > fitted[1] && left[2] === fitted[2], `${fitted} ${dragged} ${left}`);
  assert.ok(Math.abs(left[0] + right[0]) < 0.05 * left[0] && left[1] === right[1], `${left} ${right}`);
  assert.ok(verdict !== 'red' && existsSync(onDesk('bare.rig.glb')));
});

test('an outside edit appears, is merged with others, and clashes aloud', async (t) => {
  const avatar = converted('clash');
  const { page, click, press, idle, notice, boneOf, choose } = await edit(t, [avatar]);
  await choose('Chest', 'Spine01');
  change(avatar, /Neck: .*/, 'Neck: # none');
  await notice('outside').waitFor().then(idle);
  assert.deepEqual([await boneOf('Neck'), await boneOf('Chest')], ['', 'Spine01']);

  change(avatar, /Chest: .*/, 'Chest: # theirs');
  assert.match(await notice('clash').textContent(), /Chest: Spine01 here, and unset in the file/);
  const theirs = read(avatar);
  await press('Control+s');
  assert.equal(read(avatar), theirs);
  await click('text=Take the file’s');
  assert.equal(await boneOf('Chest'), '');
  await press('Control+z');
  change(avatar, 'Chest: #', 'Chest: Spine #');
  await click('text=Keep mine');
  await press('Control+s');
  assert.equal(read(avatar), theirs.replace('Chest: #', 'Chest: Spine01 #'));

  // A text editor that has not read the save writes over it.
  writeFileSync(onDesk(avatar), theirs);
  assert.match(await notice('outside').textContent(), /Chest: unset, in place of Spine01, which you saved here/);
  change(avatar, 'up: auto', 'up: +Y');
  await notice('outside')
    .getByText(/up: \+Y[^]*which you saved here/)
    .waitFor();
  writeFileSync(onDesk(avatar), theirs);
  await notice('outside').getByText('up: +Y').waitFor({ state: 'detached' });
  await click('text=Put it back');
  writeFileSync(onDesk(avatar), `${theirs}slots: [`);
  assert.match(await notice('problem').textContent(), /toddler.avatar.yaml:\d+: /);
  await press('Control+s');
  assert.ok(read(avatar).endsWith('['));
  writeFileSync(onDesk(avatar), theirs);
  await notice('problem').waitFor({ state: 'detached' }).then(idle);

  // This one comes after the page's last look.
  const isSave = (route) => route.request().postDataJSON().ask === 'save';
  await page.route('**/ask', (route) => route.continue(void (isSave(route) && change(avatar, /$/, '# late\n'))));
  await press('Control+s');
  assert.match(await notice('save').textContent(), /Nothing was saved/);
  assert.deepEqual([read(avatar), await boneOf('Chest')], [`${theirs}# late\n`, 'Spine01']);
});

test('a deleted avatar is written again with its comments, and faults can be skipped', async (t) => {
  const avatar = converted('deleted');
  change(avatar, /Neck: .*\n(.*)Head: .*/, 'Neck: # none\n$1Head: # none either');
  const [{ page, press, notice }, text] = [await edit(t, [avatar]), read(avatar)];
  const selected = (...keys) => press(...keys).then(() => page.textContent('#slot-name'));
  assert.deepEqual(
    [await selected('n'), await selected('PageDown'), await selected('Escape', 'n')],
    ['Neck unset', 'Head unset', 'Neck unset'],
  );
  rmSync(onDesk(avatar));
  await notice('deleted').waitFor();
  await press('Control+s');
  assert.equal(read(avatar), text);
});

test('an undo while a save is on its way is not lost', async (t) => {
  const { page, click, boneOf, choose } = await edit(t, [converted('slow')]);
  await choose('Chest', 'Spine01');
  await page.route('**/ask', async (route) => {
    if (route.request().postDataJSON().ask === 'save') await page.keyboard.press('Control+z');
    await route.continue();
  });
  await click('#save');
  assert.deepEqual([await boneOf('Chest'), await page.title()], ['Spine', '• toddler · rigmap']);
  assert.equal(rigmap(['check', 'slow/toddler.glb']).slots.Chest.bone, 'Spine01');
});

test('a save that fails and a server that has gone are told, and the edits stay', async (t) => {
  const { page, server, click, press, idle, notice, boneOf, choose } = await edit(t, [
    sample('toddler.glb'),
    '-o',
    'full',
  ]);
  await choose('Chest', 'Spine01');
  writeFileSync(onDesk('full'), 'a file where the folder should be');
  await click('#save');
  assert.match(await notice('save').textContent(), /Nothing was saved[^]*cannot be written/);
  await page.reload().then(idle);
  assert.equal(await boneOf('Chest'), 'Spine01');

  rmSync(onDesk('full'));
  mkdirSync(onDesk('full/toddler.rig.glb'), { recursive: true });
  await click('#save');
  assert.match(await notice('save').textContent(), /avatar is saved, but[^]*toddler.rig.glb/);
  await click('text=OK');

  await choose('Chest', 'Spine');
  server.kill();
  assert.match(await notice('gone').textContent(), /does not answer[^]*Chest: Spine$/);
  await press('Control+s', '5');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  assert.match(readFileSync(await download.path(), 'utf8'), /^ {2}Chest: Spine$/m);
});

test('a request with no secret, from another origin or under another host name is refused', async (t) => {
  const avatar = converted('guard');
  const [{ page, address }, before] = [await edit(t, [avatar]), read(avatar)];
  const ask = (at, body) => fetch(`${at}ask`, { method: 'POST', body: JSON.stringify(body), mode: 'no-cors' });
  const { revision } = await (await ask(address, { ask: 'revision' })).json();
  const save = { ask: 'save', revision, edits: { 'slots.Neck': null } };
  const wrongSecret = address.replace(/.\/$/, (last) => (last[0] === '0' ? '1/' : '0/'));
  for (const [url, status, why] of [
    [new URL('/', address).href, 403, /secret/],
    [wrongSecret, 403, /secret/],
    [address.replace('127.0.0.1', 'other.test'), 403, /host name/],
    [`${address}toddler.glb`, 404, /no such page/],
    [`${address}..%2f${avatar}`, 404, /no such page/],
  ]) {
    assert.equal((await page.goto(url)).status(), status, url);
    assert.match(await page.textContent('body'), why);
  }
  assert.equal((await ask(wrongSecret, save)).status, 403);

  const other = createServer((_, response) => response.end('another site')).listen(0, '127.0.0.1');
  await once(other, 'listening');
  t.after(() => other.close());
  await page.goto(`http://127.0.0.1:${other.address().port}/`);
  await page.evaluate(`(${ask})(${JSON.stringify(address)}, ${JSON.stringify(save)}).catch(() => {})`);
  assert.equal(read(avatar), before);
  assert.match(await (await ask(address, { ...save, model: 1 })).text(), /not given this model/);
  await ask(address, save);
  assert.notEqual(read(avatar), before, 'the refused request would not have saved anyway');
});

test('a batch lists who needs a person first, and a save converts as the batch does', async (t) => {
  mkdirSync(onDesk('in'));
  for (const name of ['a', 'b', 'c']) copyFileSync(sample('toddler.glb'), onDesk(`in/${name}.glb`));
  const batch = (code) =>
    rigmap(['batch', 'in', '-o', 'cast', '--clips', sample('moves.fbx'), '--height', '1.1'], code);
  batch(0);
  const sound = readFileSync(onDesk('cast/c.rig.glb'));
  rmSync(onDesk('cast/c.rig.glb'));
  for (const name of ['b', 'c']) change(`cast/${name}.avatar.yaml`, 'Head: Head', 'Head: Noggin');
  batch(1);
  const { page, press, boneOf } = await edit(t, ['cast']);
  assert.deepEqual(await page.locator('#models .row').allTextContents(), ['redb', 'redc', 'greena']);
  await press('n', 'ArrowDown', 'Enter', ']', 'n', 'ArrowDown', 'Enter', 'Control+s', '[');
  assert.deepEqual(await page.locator('#models .row').allTextContents(), ['redbunsaved', 'greenc', 'greena']);
  assert.equal(await boneOf('Head'), 'Head');
  assert.ok(readFileSync(onDesk('cast/c.rig.glb')).equals(sound));
  assert.deepEqual(
    JSON.parse(read('cast/report.json')).models.map(({ status }) => status),
    ['ok', 'needs-person', 'ok'],
  );
  assert.deepEqual(batch(1).converted, []);
  assert.equal(readdirSync(onDesk('in')).length, 3);
});

test('odd names stay text, in the page and in the avatar', async (t) => {
  const odd = '</script><b>"a": #{{data}}';
  writeChanged(sample('knight.glb'), '<i>.glb', (gltf, node) => {
    node('DEF-spine.002').name = odd;
    gltf.nodes.find((node) => 'mesh' in node).name = `${odd}2`;
  });
  const { page, click, press } = await edit(t, ['<i>.glb']);
  await click('[data-slot=Chest]');
  await page.fill('#search', '<b>');
  await press('Enter', '4');
  await page.locator('#parts label', { hasText: odd }).click();
  await press('5', 'Control+s');
  assert.equal(await page.locator('b, i').count(), 0);
  assert.equal(rigmap(['check', '<i>.glb']).slots.Chest.bone, odd);
  assert.equal(rigmap(['inspect', '<i>.glb']).left_out[0].name, `${odd}2`);
});

test('on a phone a slot is filled by touch', async (t) => {
  const avatar = converted('phone');
  change(avatar, 'Head: Head', 'Head: Noggin');
  const { page, idle } = await edit(t, [avatar], { device: PHONE });
  assert.deepEqual(await lowControls(page), []);
  await page.tap('[data-slot=Head]').then(idle);
  assert.deepEqual(await lowControls(page), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 390));
  await page.locator('#bones .row').first().tap().then(idle);
  await page.tap('#save').then(idle);
  assert.equal(rigmap(['check', avatar]).verdict, 'green');
});

test('with no three.js the page says why, and the lists still work', async (t) => {
  const avatar = converted('offline');
  const { page, press, choose } = await edit(t, [avatar], { three: ['--cdn'], state: 'failed' });
  assert.match(await page.textContent('#why'), /three\.js could not be loaded/);
  await choose('Chest', 'Spine01');
  await press('Control+s');
  assert.equal(rigmap(['check', avatar]).slots.Chest.bone, 'Spine01');
});
