/** The part of the page that needs three.js: loads the characters, and joins the modes, the stage and the panel. */

/** @import { Cell, Look, Show } from '../stage/stage.js' */
/** @import { BoneLine } from './bone_line.js' */

import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clipsOf } from '../player.js';
import { Actor } from '../stage/actor.js';
import { box, button, input, press, takeFile } from '../stage/dom.js';
import { Stage } from '../stage/stage.js';
import { Transport } from '../stage/transport.js';
import { ClipShow } from './clips.js';
import { data } from './data.js';
import { GameShow } from './game.js';
import { LiveShow, Understudy } from './live.js';

/** @param {BoneLine} panel */
export async function start(panel) {
  const pack = await load('pack');
  const actors = [];
  const understudies = [];
  for (const [i, character] of data.characters.entries()) {
    const gltf = await load(`character-${i}`);
    if (!gltf) continue;
    const nodes = await gltf.parser.getDependencies('node');
    if (character.converted) understudies.push(new Understudy(character, gltf, nodes, pack));
    actors.push(new Actor(character, gltf, nodes, pack));
  }
  new App(actors, understudies, pack && actors.some(({ player }) => player) ? clipsOf(pack) : [], panel);
}

/** @param {string} id */
async function load(id) {
  const bytes = takeFile(id);
  return bytes && new GLTFLoader().parseAsync(bytes, '');
}

class App {
  /** @type {Stage} */
  #stage;
  #panel;

  /**
   * @param {Actor[]} actors
   * @param {Understudy[]} understudies
   * @param {import('../moves.js').Clip[]} clips
   * @param {BoneLine} panel
   */
  constructor(actors, understudies, clips, panel) {
    const clipShow = new ClipShow(actors, clips, () => this.#stage.put(clipShow));
    const gameShow = clips.length ? new GameShow(actors, clips, panel, () => (this.#stage.isStale = true)) : null;
    this.#panel = panel;
    this.#stage = new Stage(clipShow, this.#dress.bind(this), this.#pick.bind(this));
    box('mode-clips').addEventListener('click', () => this.#enter('clips', clipShow, -35));
    box('mode-game').addEventListener('click', () => gameShow && this.#enter('game', gameShow, -70));
    /** @type {LiveShow | undefined} */
    let liveShow;
    box('mode-live').addEventListener('click', () =>
      this.#enter('live', (liveShow ??= new LiveShow(understudies, clips)), -15),
    );
    button('mode-live').disabled = !understudies.length;
    button('mode-game').disabled = !gameShow;
    input('skeleton').checked = data.characters.some(({ converted }) => !converted);
    panel.onChange = () => {
      input('skeleton').checked ||= Boolean(panel.bone ?? panel.toFill);
      gameShow?.showBands();
      this.#stage.isStale = true;
    };
    this.#enter('clips', clipShow, -35);
    new Transport(this.#stage).run();
  }

  /**
   * @param {string} mode
   * @param {Show} show
   * @param {number} yaw
   */
  #enter(mode, show, yaw) {
    document.body.dataset.mode = mode;
    press([box('mode-clips'), box('mode-game'), box('mode-live')], box(`mode-${mode}`));
    this.#stage.put(show);
    this.#stage.orbit.turnTo(yaw);
  }

  /** @param {Cell} cell */
  #dress({ actor }) {
    const { character, bone, objections } = this.#panel;
    const marks = actor.character === character ? { picked: bone?.id, barred: objections } : {};
    actor.showSkeleton(input('skeleton').checked, { ...marks, zoom: this.#stage.orbit.zoom });
  }

  /**
   * @param {Look} look
   * @param {PointerEvent} event
   */
  #pick({ cell, camera, place }, event) {
    const { character, skeleton } = cell.actor;
    const bones = skeleton.under(event, camera, place);
    // Clicking again on bones that share a place goes on to the next.
    const next = bones.findIndex((bone) => bone === this.#panel.bone) + 1;
    if (bones.length) this.#panel.pick(character, bones[next % bones.length]);
    else if (character !== this.#panel.character) this.#panel.show(character);
  }
}
