import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './recipes.mjs';

/**
 * Writes the folder's hero with two morph targets that each lift one vertex of its first mesh by 0.1 m, and with one
 * clip, `Smile`, that raises the second from 0 to 1 in a second. Gives the file's name.
 */
export function writeMorphingHero(folder) {
  run(folder, 'rigmap', 'convert', 'hero.fbx', '--skip', '*', '-o', 'morphing.gltf');
  const gltf = JSON.parse(readFileSync(join(folder, 'morphing.gltf'), 'utf8'));
  const add = (type, numbers, more = {}) => {
    const bytes = Buffer.from(new Float32Array(numbers).buffer);
    const uri = `data:application/octet-stream;base64,${bytes.toString('base64')}`;
    const buffer = gltf.buffers.push({ byteLength: bytes.length, uri }) - 1;
    const bufferView = gltf.bufferViews.push({ buffer, byteLength: bytes.length }) - 1;
    const count = numbers.length / (type === 'VEC3' ? 3 : 1);
    return gltf.accessors.push({ bufferView, componentType: 5126, type, count, ...more }) - 1;
  };
  const node = gltf.nodes.findIndex((each) => 'skin' in each);
  const mesh = gltf.meshes[gltf.nodes[node].mesh];
  mesh.extras = { targetNames: ['frown', 'smile'] };
  for (const primitive of mesh.primitives) {
    const length = 3 * gltf.accessors[primitive.attributes.POSITION].count;
    const lift = (vertex) => Array.from({ length }, (_, index) => (index === 3 * vertex + 1 ? 0.1 : 0));
    primitive.targets = [0, 1].map((vertex) => ({ POSITION: add('VEC3', lift(vertex)) }));
  }
  const samplers = [{ input: add('SCALAR', [0, 1], { min: [0], max: [1] }), output: add('SCALAR', [0, 0, 0, 1]) }];
  gltf.animations = [{ name: 'Smile', samplers, channels: [{ sampler: 0, target: { node, path: 'weights' } }] }];
  writeFileSync(join(folder, 'morphing.gltf'), JSON.stringify(gltf));
  return 'morphing.gltf';
}
