// A VRM 0 and the VRM 1 that rigmap makes of it, side by side in three-vrm.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { launchChromium, openGame } from './desk.mjs';
import { writeMorphingHero } from './morphing.mjs';
import { project, run } from './recipes.mjs';

/** The sample scout as VRM 0 has it: facing -Z, with a forked ponytail that falls on a collider. */
function writeVrm0(folder) {
  const gltf = JSON.parse(readFileSync(join(folder, writeMorphingHero(folder)), 'utf8'));
  delete gltf.animations;
  const index = (name) => gltf.nodes.findIndex((node) => node.name === name);
  const add = (name, parent, translation) => {
    (gltf.nodes[parent].children ??= []).push(gltf.nodes.length);
    return gltf.nodes.push({ name, translation }) - 1;
  };
  const hair = add('Hair', index('Head'), [0, 0.2, -0.1]);
  add('Strand', add('Lock', hair, [0.02, 0, -0.15]), [0, 0.02, -0.15]);
  add('Fork', hair, [-0.1, 0, -0.1]);
  Object.assign(gltf.nodes[index('Root')], { rotation: [0, 1, 0, 0], extras: {} });
  const slots = gltf.nodes.slice(1, 22).map(({ name }, at) => ({ bone: name[0].toLowerCase() + name.slice(1), node: at + 1 }));
  const [mesh, material] = [gltf.nodes.find((node) => 'skin' in node).mesh, gltf.materials[0].name];
  const tint = { materialName: material, propertyName: '_ShadeColor', targetValue: [1, 0, 0, 1] };
  const range = { curve: [0, 0, 0, 1, 1, 1, 1, 0], xRange: 80, yRange: 12 };
  gltf.extensionsUsed = [...(gltf.extensionsUsed ?? []), 'VRM'];
  gltf.extensions = {
    VRM: {
      meta: { title: 'Scout', author: 'Maker', allowedUserName: 'Everyone', licenseName: 'CC_BY_ND' },
      humanoid: { humanBones: slots },
      firstPerson: { lookAtTypeName: 'Bone', lookAtVerticalUp: range, firstPersonBoneOffset: { x: 0.01, y: 0.1, z: -0.08 } },
      blendShapeMaster: {
        blendShapeGroups: [{ name: 'Joy', presetName: 'joy', binds: [{ mesh, index: 1, weight: 60 }], materialValues: [tint] }],
      },
      secondaryAnimation: {
        colliderGroups: [{ node: index('Head'), colliders: [{ offset: { x: 0.03, y: 0, z: 0.2 }, radius: 0.12 }] }],
        boneGroups: [
          { bones: [hair], stiffiness: 0.3, gravityPower: 0.5, gravityDir: { x: 0.2, y: -1, z: 0 }, dragForce: 0.6, hitRadius: 0.02, colliderGroups: [0], center: -1 },
        ],
      },
      materialProperties: gltf.materials.map(({ name }) => ({
        name,
        shader: 'VRM/MToon',
        floatProperties: { _ShadeShift: -0.3, _ShadeToony: 0.6, _OutlineWidthMode: 1, _OutlineWidth: 0.2 },
        vectorProperties: { _ShadeColor: [0, 1, 1, 1] },
      })),
    },
  };
  writeFileSync(join(folder, 'old.vrm'), JSON.stringify(gltf));
}

/** Runs in the page. Places are turned so that the body faces +Z. */
async function observe(file) {
  const { Vector3 } = await import('three');
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const { VRMLoaderPlugin } = await import('@pixiv/three-vrm');
  const { vrm } = (await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(file)).userData;
  const sign = vrm.meta.metaVersion === '0' ? -1 : 1;
  const facing = ({ x, y, z }) => [sign * x, y, sign * z];
  vrm.expressionManager.setValue('happy', 1);
  for (let frame = 0; frame < 90; frame++) vrm.update(1 / 60);
  vrm.scene.updateMatrixWorld(true);
  const hair = ['Lock', 'Strand', 'Fork'].map((name) => vrm.scene.getObjectByName(name));
  const mesh = vrm.scene.getObjectsByProperty('isSkinnedMesh', true).find((each) => each.morphTargetInfluences);
  const toon = vrm.materials[0];
  const numbers = {
    hair: hair.flatMap((node) => facing(node.localToWorld(node.position.clone()))),
    eyes: facing(vrm.lookAt.getLookAtWorldPosition(new Vector3())),
    range: [vrm.lookAt.applier.rangeMapVerticalUp.inputMaxValue, vrm.lookAt.applier.rangeMapVerticalUp.outputScale],
    morphs: mesh.morphTargetInfluences,
    toon: [...toon.shadeColorFactor, toon.shadingShiftFactor, toon.shadingToonyFactor, toon.outlineWidthFactor],
  };
  return { meta: vrm.meta, joints: vrm.springBoneManager.joints.size, numbers };
}

test('a VRM 0 becomes a VRM 1 that swings, smiles, looks and shades as it did', async (t) => {
  const folder = project('three-vrm', 'scout.fbx');
  writeVrm0(folder);
  run(folder, 'rigmap', 'convert', 'old.vrm', '-o', 'new.vrm');
  for (const file of ['new.vrm', 'hero.vrm', 'moves/walk.vrma']) {
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(join(folder, file))));
    assert.equal(issues.numErrors, 0, JSON.stringify(issues.messages));
  }
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await openGame(browser, folder);
  const [old, made] = [await page.evaluate(observe, 'old.vrm'), await page.evaluate(observe, 'new.vrm')];
  const { metaVersion, name, authors, avatarPermission, modification } = made.meta;
  assert.deepEqual([metaVersion, name, authors, avatarPermission, modification], ['1', 'Scout', ['Maker'], 'everyone', 'prohibited']);
  assert.deepEqual([old.joints, made.joints, made.numbers.morphs], [4, 4, [0, 0.6]]);
  for (const [what, numbers] of Object.entries(old.numbers)) {
    const isSame = numbers.every((number, index) => Math.abs(number - made.numbers[what][index]) < 0.002);
    assert.ok(isSame, `${what}: ${numbers} became ${made.numbers[what]}`);
  }
});
