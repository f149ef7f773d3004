// The recipes of docs/engines.md for the web's engines, in Chromium. engines/test has the others.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchChromium, openGame } from './desk.mjs';
import { HEROES, JOINTS, SNIPPETS, TIMES, assertPlays, hipsHeight, project } from './recipes.mjs';

test('the page has no snippet but those that are run', () => {
  const counts = Object.entries(SNIPPETS).map(([section, blocks]) => `${section}: ${blocks.length}`);
  const withCode = ['three.js', 'Babylon.js', 'three-vrm', 'Godot', 'Bevy', 'Blender'].map((name) => `${name}: 2`);
  assert.deepEqual(counts, [...withCode, 'The add-on: 1', 'Unity and Unreal: 1']);
});

// What comes before each snippet, and what gives `start(clip)`, `seek(seconds)` and `place(joint)` after it.
const AROUND = {
  'three.js': [
    '',
    `const start = (name) => mixer.stopAllAction().clipAction(fitted(name)).play();
     const seek = (time) => mixer.setTime(time);
     const place = (joint) => hero.scene.getObjectByName(joint).getWorldPosition(hero.scene.position.clone()).toArray();`,
  ],
  'Babylon.js': [
    `import { Engine } from '@babylonjs/core/Engines/engine.js';
     import { Scene } from '@babylonjs/core/scene.js';
     const scene = new Scene(new Engine(document.createElement('canvas')));`,
    `let group = walk;
     const start = (name) => {
       group.stop();
       hero.skeletons[0].returnToRest();
       (group = fitted(name)).play().pause();
     };
     const seek = (time) => group.goToFrame(time * group.targetedAnimations[0].animation.framePerSecond);
     const place = (joint) => {
       // Babylon's world is left-handed.
       const [x, y, z] = joints.get(joint).computeWorldMatrix(true).getTranslation().asArray();
       return [-x, y, z];
     };`,
  ],
  'three-vrm': [
    '',
    `const start = async (name) => mixer.stopAllAction().clipAction(await fitted(name)).play();
     const seek = (time) => vrm.update(mixer.setTime(time) && 0);
     const bone = (joint) => vrm.humanoid.getRawBoneNode(joint[0].toLowerCase() + joint.slice(1));
     const place = (joint) => bone(joint).getWorldPosition(vrm.scene.position.clone()).toArray();`,
  ],
};

const PLAY = `
  export const played = {};
  for (const [name, times] of Object.entries(${JSON.stringify(TIMES)})) {
    await start(name);
    played[name] = times.map((time) => {
      seek(time);
      return Object.fromEntries(${JSON.stringify(JOINTS)}.map((joint) => [joint, place(joint)]));
    });
  }`;

const browser = await launchChromium();
after(() => browser.close());

for (const [section, [before, hooks]] of Object.entries(AROUND)) {
  for (const hero of HEROES) {
    test(`${section} plays the pack on ${hero}`, async (t) => {
      const page = await openGame(browser, project(section, hero), [before, SNIPPETS[section][1], hooks, PLAY].join('\n'));
      const complaints = [];
      page.on('console', (message) => /error|warning/.test(message.type()) && complaints.push(message.text()));
      const played = await page.evaluate(async () => (await import('/game.js')).played);
      await page.close();
      assertPlays(t, played, await hipsHeight(hero));
      assert.deepEqual(complaints, []);
    });
  }
}
