// A guard and a child. `docs/player.md` says how to make the three files and run this.

import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { Character } from '../player.js';

const loader = new GLTFLoader();
const [pack, ...models] = await Promise.all(
  ['moves', 'guard', 'child'].map((name) => loader.loadAsync(`out/${name}.glb`)),
);
const [guard, child] = models.map((model, seed) => new Character(model, pack, { seed }));
guard.object.position.x = -0.7;
child.object.position.x = 0.7;

const sun = new DirectionalLight('white', 2);
sun.position.set(1, 2, 3);
const scene = new Scene().add(guard.object, child.object, sun, new HemisphereLight('white', 'gray', 1.5));
scene.background = new Color('lightblue');
const camera = new PerspectiveCamera(35, innerWidth / innerHeight);
camera.position.set(0, 1, 4);
const renderer = new WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

let before = performance.now();
renderer.setAnimationLoop((now) => {
  for (const character of [guard, child]) character.update((now - before) / 1000);
  before = now;
  renderer.render(scene, camera);
});

for (;;) {
  guard.play('idle');
  guard.lookAt(new Vector3(0.7, 0.9, 0.6));
  guard.setExpression('neutral');
  child.play('idle');
  child.lookAt(new Vector3(-0.7, 1.6, 0.6));
  child.setExpression('happy');
  child.setTalking(true);
  await child.play('wave');

  child.setTalking(false);
  child.setExpression('surprised');
  guard.lookAt(null);
  guard.setExpression('angry');
  await guard.play('stab');
  await guard.play('block', { speed: 0.8 });
}
