/** The one handle that a game needs for any rigmap character: its clips, its face and where it looks. */

/** @import { Object3D, Skeleton, SkinnedMesh } from 'three' */
/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { FaceData } from './face.js' */
/** @import { Passed, Playing } from './voices.js' */

import { Face } from './face.js';
import { Look } from './look.js';
import { clipNamed } from './moves.js';
import { slotsOf } from './offsets.js';
import { Player } from './playback.js';

/**
 * @typedef {'ended' | 'replaced' | 'disposed'} Outcome
 * @typedef {{playing: Playing, isUpper: boolean, done: Promise<Outcome>, finish: (outcome: Outcome) => void}} Take
 */

/** The default seed, so that a crowd does not blink as one. */
let made = 0;

export class Character {
  /** Add it to the scene, and move it as any other object. @type {Object3D} */
  object;
  /** For `clips`, `follow`, `altitude` and `contact`; `null` with no pack. @type {Player | null} */
  player;
  /** @type {Skeleton[]} */
  #skeletons;
  #face;
  #look;
  /** Those whose promises are open. @type {Take[]} */
  #takes = [];
  #isDisposed = false;

  /**
   * @param {{scene: Object3D}} model What GLTFLoader gives for a converted character or a figure. It is copied and
   *   never changed, so many characters may share it.
   * @param {GLTF | null} [pack] The same for the output of `rigmap pack`. With none, it has a face and a look alone.
   * @param {{seed?: number}} [options] One seed gives one timing of blinks and talk.
   */
  constructor({ scene }, pack = null, { seed = made++ } = {}) {
    [this.object, this.#skeletons] = copyOf(scene);
    const slots = slotsOf(this.object);
    const [hips, spine] = [slots.get('Hips'), slots.get('Spine')];
    /** @type {{hips_height?: number, face?: FaceData}} */
    const { hips_height: height, face } = hips?.parent?.userData ?? {};
    if (!height) throw new Error("the character is not on rigmap's skeleton; load a file that rigmap wrote");
    this.player = pack && new Player(this.object, pack, { hips: hips?.name, spine: spine?.name });
    this.#face = face && new Face(this.object, face, seed);
    const eyes = face && [...face.landmarks.eyes.at, face.landmarks.front].map((share) => share * height);
    this.#look = new Look(this.object, slots, eyes, this.#face?.hasEyes ?? false);
    if (this.player) this.player.afterClips = (seconds) => this.#look.apply(seconds);
  }

  /** The names of its face's expressions; none if it has no face. */
  get expressions() {
    return this.#face?.expressions ?? [];
  }

  /**
   * Crossfades to a clip. One that is for the upper body plays over the clip that the legs have, and another clip
   * replaces it. A loop that is playing already goes on, at the new speed.
   * @param {string} name
   * @param {{loop?: boolean, fade?: number, speed?: number, inPlace?: boolean}} [options] By default a gait, an idle and
   *   a clip that is marked as a loop repeat. It fades in over 0.2 s, and at a negative speed it plays from its end.
   * @returns {Promise<Outcome>} A clip that ends holds its last pose, or on the upper body fades out.
   */
  async play(name, { loop, fade, speed = 1, inPlace } = {}) {
    if (this.#isDisposed) return 'disposed';
    if (!this.player) throw new Error(`no clip "${name}", since the character has no pack`);
    if (!Number.isFinite(speed)) throw new RangeError(`${speed} is no speed`);
    const clip = clipNamed(this.player.clips, name);
    const same = this.#takes.find(({ playing }) => playing.clip === clip && playing.loop && !playing.isReplaced);
    loop ??= clip.repeats;
    if (same && loop) {
      same.playing.rate = speed;
      // A game may ask for its gait on every frame, which must not cut a gesture short. An endless one does stop.
      if (!same.isUpper && this.#takes.some((take) => take.isUpper && take.playing.loop))
        this.player.layer(null, { fade });
      this.#finish(({ playing }) => playing.isReplaced && 'replaced');
      return same.done;
    }
    const options = { loop, fade, inPlace, rate: speed, time: speed < 0 ? clip.duration : 0 };
    const under = this.player.playing?.clip;
    const isUpper = clip.mask === 'upper' && Boolean(under) && under?.mask !== 'upper';
    if (!isUpper && this.#takes.some((take) => take.isUpper)) this.player.layer(null, { fade });
    const playing = isUpper ? this.player.layer(name, options) : this.player.play(name, options);
    /** @type {Take['finish']} */
    let finish = () => {};
    /** @type {Promise<Outcome>} */
    const done = new Promise((resolve) => (finish = resolve));
    this.#finish(({ playing }) => playing.isReplaced && 'replaced');
    this.#takes.push({ playing, isUpper, done, finish });
    return done;
  }

  /** @param {string | null} name One of `expressions`. Any other shows `neutral`. */
  setExpression(name) {
    this.#face?.setExpression(name);
  }

  /** @param {boolean} isTalking */
  setTalking(isTalking) {
    this.#face?.setTalking(Boolean(isTalking));
  }

  /** @param {{x: number, y: number, z: number} | null} point In the world. Call it again when the point moves. */
  lookAt(point) {
    this.#look.aim(point);
  }

  /**
   * Moves time on, and poses the body and the face.
   * @param {number} seconds Since the last call.
   * @returns {Passed[]} The events and footsteps in that time.
   */
  update(seconds) {
    if (!Number.isFinite(seconds)) throw new RangeError(`give update the seconds since the last call, not ${seconds}`);
    if (this.#isDisposed) return [];
    const step = Math.max(0, seconds);
    this.#look.undo();
    const passed = this.player?.update(step) ?? [];
    if (!this.player) this.#look.apply(step);
    this.#face?.update(step, this.#look.gaze);
    this.#finish(({ playing }) => (playing.hasEnded ? 'ended' : playing.isReplaced && 'replaced'));
    return passed;
  }

  /** Takes it out of the scene and frees all that it made. What it shares with the model and the pack stays. */
  dispose() {
    this.#isDisposed = true;
    this.#finish(() => 'disposed');
    this.#face?.dispose();
    for (const skeleton of this.#skeletons.splice(0)) skeleton.dispose();
    this.object.removeFromParent();
  }

  /** @param {(take: Take) => Outcome | false} outcomeOf */
  #finish(outcomeOf) {
    this.#takes = this.#takes.filter((take) => {
      const outcome = outcomeOf(take);
      if (outcome) take.finish(outcome);
      return !outcome;
    });
  }
}

/**
 * A copy with bones of its own, which shares the geometry and the materials; and the skeletons that were made for it.
 * @param {Object3D} scene
 * @returns {[Object3D, Skeleton[]]}
 */
function copyOf(scene) {
  const [copy, twins, skeletons] = [scene.clone(), new Map(), new Map()];
  /** @type {(from: Object3D, to: Object3D) => void} */
  const pair = (from, to) => {
    twins.set(from, to);
    from.children.forEach((child, i) => pair(child, to.children[i]));
  };
  pair(scene, copy);
  copy.traverse((node) => {
    const mesh = /** @type {SkinnedMesh} */ (node);
    if (!mesh.isSkinnedMesh) return;
    const { skeleton } = mesh;
    if (!skeletons.has(skeleton)) {
      skeletons.set(
        skeleton,
        Object.assign(skeleton.clone(), { bones: skeleton.bones.map((bone) => twins.get(bone)) }),
      );
    }
    // three.js keeps the bounds of a skinned mesh's first pose, so a crouch would hide a face.
    Object.assign(mesh, { skeleton: skeletons.get(skeleton), frustumCulled: false });
  });
  return [copy, [...skeletons.values()]];
}
