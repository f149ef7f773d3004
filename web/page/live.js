/** The mode that drives each character through the handle, as a game does: a clip, an expression, talk and a look. */

/** @import { Object3D } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Clip } from '../moves.js' */
/** @import { Cell, Look, Show } from '../stage/stage.js' */
/** @import { Member } from './data.js' */

import { Vector3 } from 'three';
import { Character } from '../player.js';
import { Actor } from '../stage/actor.js';
import { box, input, select } from '../stage/dom.js';
import { Extent } from '../stage/framing.js';
import { makeFrame } from '../stage/stage.js';

/** The scrubber shows a clock that goes round in this time. Nothing can be wound back. */
const LAP_SECONDS = 60;
/** A step that lets a paused face and look reach what was asked. */
const SETTLING_SECONDS = 0.6;

/** A character's handle, on a stage of its own. */
export class Understudy {
  /** What the camera or the pointer last was, in this one's scene. @type {Look | undefined} */
  look;

  /**
   * @param {Member} character
   * @param {GLTF} gltf At rest.
   * @param {Object3D[]} nodes
   * @param {GLTF | null} pack
   */
  constructor(character, gltf, nodes, pack) {
    this.handle = new Character(gltf, pack);
    const [from, to] = [gltf.scene, this.handle.object].map((top) => top.getObjectsByProperty('isObject3D', true));
    const twins = new Map(from.map((node, i) => [node, to[i]]));
    const own = nodes.map((node) => twins.get(node) ?? node);
    /** An actor reads every vertex, so it is made only if this mode is opened. */
    this.makeActor = () => new Actor(character, { scene: this.handle.object }, own, null);
    this.head = this.handle.object.getObjectByName('Head') ?? this.handle.object;
    this.headSize = Math.max(character.height - this.head.getWorldPosition(new Vector3()).y, 0.1 * character.height);
  }
}

/** @implements {Show} */
export class LiveShow {
  aspect = 0.8;
  length = LAP_SECONDS;
  time = 0;
  #cast;
  #actors;
  #pointer = { clientX: 0, clientY: 0 };

  /**
   * @param {Understudy[]} cast
   * @param {Clip[]} clips
   */
  constructor(cast, clips) {
    this.#cast = cast;
    this.#actors = cast.map(({ makeActor }) => makeActor());
    const expressions = new Set(cast.flatMap(({ handle }) => handle.expressions));
    select('expression').append(...[...expressions].map((name) => new Option(name, name)));
    select('live-clip').append(...clips.map(({ name }) => new Option(name, name)));
    select('live-clip').selectedIndex = Math.max(
      0,
      clips.findIndex(({ name }) => /idle/i.test(name)),
    );
    select('expression').disabled = input('talking').disabled = !expressions.size;
    box('no-face').hidden = expressions.size > 0;
    box('playing').hidden = !clips.length;
    input('close-up').checked = expressions.size > 0;
    box('live').addEventListener('input', ({ target }) =>
      this.#obey(box('playing').contains(/** @type {Node} */ (target))),
    );
    box('again').addEventListener('click', () => box('playing').dispatchEvent(new Event('input', { bubbles: true })));
    document.addEventListener('pointermove', (event) => (this.#pointer = event));
    this.#obey(true);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.time = (this.time + seconds) % LAP_SECONDS;
    for (const understudy of this.#cast) {
      understudy.handle.lookAt(this.#target(understudy));
      understudy.handle.update(seconds);
    }
  }

  /** @param {number} time */
  seek(time) {
    this.advance(Math.max(0, time - this.time));
  }

  /** @returns {Cell[]} */
  cells() {
    return this.#cast.map((understudy, i) => {
      const [actor, { handle, head, headSize }] = [this.#actors[i], understudy];
      const { frame, note } = makeFrame(actor.character.name, '');
      const [tall, isClose] = [actor.character.height, () => input('close-up').checked];
      const cylinder = (/** @type {number} */ radius, /** @type {number} */ y) =>
        new Extent().add([
          { radius, y: 0 },
          { radius, y },
        ]);
      const [whole, close] = [cylinder(0.4 * tall, 1.1 * tall), cylinder(0.65 * headSize, 1.5 * headSize)];
      note.textContent = handle.expressions.length ? '' : 'No face';
      return {
        actor,
        frame,
        pose() {},
        extent: () => (isClose() ? close : whole),
        focus: () => (isClose() ? head.localToWorld(new Vector3(0, 0.35 * headSize, 0)) : undefined),
        drawn: (look) => (understudy.look = { ...look, camera: look.camera.clone() }),
      };
    });
  }

  /** @param {boolean} plays Whether to start the clip too. */
  #obey(plays) {
    const [clip, speed] = [select('live-clip').value, input('live-speed').valueAsNumber];
    box('live-rate').textContent = speed.toFixed(2);
    for (const { handle } of this.#cast) {
      handle.setExpression(select('expression').value);
      handle.setTalking(input('talking').checked);
      if (plays && clip) void handle.play(clip, { loop: input('live-loop').checked, speed, inPlace: true });
    }
    if (document.body.dataset.paused === 'true') this.#settle();
  }

  /** Lets the face, the look and a crossfade arrive, while the clip stays where it is. */
  #settle() {
    const playing = this.#cast.flatMap(({ handle }) => handle.player?.playing ?? []);
    const rates = playing.map(({ rate }) => rate);
    playing.forEach((it) => (it.rate = 0));
    this.advance(SETTLING_SECONDS);
    playing.forEach((it, i) => (it.rate = rates[i]));
  }

  /** The pointer counts as being most of the way from the camera to the head. @param {Understudy} understudy */
  #target({ look, head }) {
    const what = select('look-at').value;
    if (!look || what === 'nothing') return null;
    const { camera, place } = look;
    if (what === 'camera') return camera.position;
    const [x, y] = [
      (this.#pointer.clientX - place.left) / place.width,
      (this.#pointer.clientY - place.top) / place.height,
    ];
    const way = new Vector3(2 * x - 1, 1 - 2 * y, 0).unproject(camera).sub(camera.position);
    return way.setLength(0.75 * camera.position.distanceTo(head.getWorldPosition(new Vector3()))).add(camera.position);
  }
}
