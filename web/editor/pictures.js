/** The part of the editor that needs three.js: the source on its own bones, and the converted body in a test clip. */

/** @import { GLTF } from 'three/addons/loaders/GLTFLoader.js' */
/** @import { Actor } from '../stage/actor.js' */
/** @import { Cell, Look, Show } from '../stage/stage.js' */
/** @import { Editor } from './editor.js' */
/** @import { View } from './server.js' */

import { Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clipsOf } from '../player.js';
import { box, input, make, select, takeFile } from '../stage/dom.js';
import { Stage, makeFrame } from '../stage/stage.js';
import { Transport } from '../stage/transport.js';
import { Laps, extentOf, playOnTheSpot } from '../stage/treadmill.js';
import { Bodies } from './bodies.js';
import { aboutBone } from './bones.js';
import { Handles, rayThrough } from './handles.js';
import { isBare } from './joints.js';
import { Skin } from './skin.js';

/** The zoom of a close-up, in doublings: on a hand or a finger, and on any other slot. */
const CLOSE = { hand: 2.1, other: 1.3 };

/** @param {Editor} editor */
export async function start(editor) {
  editor.pictures = new Pictures(editor, await new GLTFLoader().parseAsync(takeFile('pack') ?? '', ''));
  editor.render();
}

/** @param {View} view */
function whyUnconverted(view) {
  if (view.source.humanoid) return 'The test clip plays here once no slot is red.';
  if (isBare(view)) return 'It has no skeleton. The Joint tab can rig it.';
  const refusal = view.source.warnings.find(({ kind }) => kind === 'not-humanoid')?.message.split('; ')[0] ?? '';
  return `${refusal.replace(/^./, (first) => first.toUpperCase())}. If it is one, give its slots bones.`;
}

/** @implements {Show} */
export class Pictures extends Laps {
  aspect = 0.6;
  /** The view that is drawn. @type {{view?: View, source?: Cell, skin?: Skin, converted?: Cell}} */
  #shown = {};
  #isLoading = false;
  /** Where a close-up of the source looks. It does not follow a joint that is dragged. @type {{slot?: string, at?: Vector3}} */
  #closeUp = {};
  /** @type {PointerEvent | undefined} */
  #pointer;
  #frames = { source: makeFrame('Source', ''), converted: makeFrame('Converted', '') };
  #tip = make('p', 'tip');
  #blank = make('p', 'cell empty');
  /** @type {Stage} */
  #stage;
  #editor;
  #bodies;
  #handles;
  #clips;

  /**
   * @param {Editor} editor
   * @param {GLTF} pack
   */
  constructor(editor, pack) {
    super();
    this.#editor = editor;
    this.#bodies = new Bodies(pack);
    this.#clips = clipsOf(pack);
    this.#stage = new Stage(this, this.#dress.bind(this), this.#onClick.bind(this));
    this.#handles = new Handles(editor, () => {
      const { source, skin } = this.#shown;
      return source && skin && { look: this.#stage.look(source), skin };
    });
    const { frame } = this.#frames.source;
    frame.append(this.#handles.element, this.#tip);
    frame.addEventListener('pointermove', (event) => this.#onHover(event));
    frame.addEventListener('pointerleave', ({ pointerType, buttons }) => {
      if (pointerType !== 'touch' && !buttons) editor.hover((this.#pointer = undefined));
    });
    select('clip').append(...this.#clips.map(({ name }) => new Option(name)), new Option('T-pose'));
    select('clip').selectedIndex = Math.max(
      0,
      this.#clips.findIndex(({ motion }) => motion.locomotion),
    );
    select('clip').addEventListener('input', () => this.seek(0));
    box('focus').addEventListener('click', () => this.#lookAt(this.#closeUp.slot ? undefined : editor.session.slot));
    this.#stage.orbit.turnTo(0);
    new Transport(this.#stage).run();
  }

  get #clip() {
    return this.#clips.at(select('clip').selectedIndex) ?? null;
  }

  get length() {
    return (this.#shown.converted && this.#clip?.duration) || 0;
  }

  cells() {
    const { view, source, converted } = this.#shown;
    this.#blank.textContent = view ? whyUnconverted(view) : '';
    return [...(source ? [source] : []), converted ?? this.#blank];
  }

  /** Follows the editor. */
  update() {
    const { session, hovered, tab } = this.#editor;
    const about = hovered && aboutBone(session, hovered);
    Object.assign(this.#tip, { textContent: about?.text ?? '', className: about?.isWarning ? 'tip warn' : 'tip' });
    this.#frames.source.frame.classList.toggle('pointing', Boolean(hovered));
    if (session.view === this.#shown.view)
      this.#shown.skin?.light(hovered ?? (tab === 'body' ? undefined : this.#picked));
    else if (!this.#isLoading) this.#load().catch(reportError);
    if (this.#closeUp.slot && this.#closeUp.slot !== session.slot) this.#lookAt(session.slot);
    box('focus').toggleAttribute('disabled', !session.slot);
    this.#stage.isStale = true;
  }

  get #picked() {
    const { slot, view } = this.#editor.session;
    return slot ? view?.source.bones.find((bone) => bone.slot === slot) : undefined;
  }

  /** @param {string | undefined} slot */
  #lookAt(slot) {
    const isSmall = slot && (slot.endsWith('Hand') || this.#editor.isExtra(slot));
    this.#closeUp = { slot, at: (slot && this.#handles.placeOf(slot)) || this.#closeUp.at };
    box('focus').ariaPressed = String(Boolean(slot));
    this.#stage.orbit.zoomTo(slot ? CLOSE[isSmall ? 'hand' : 'other'] : 0);
  }

  async #load() {
    const [{ view, files }, old] = [this.#editor.session, this.#shown];
    this.#isLoading = true;
    document.body.dataset.drawn = 'false';
    try {
      const source = view && (await this.#bodies.load(view.source, files));
      const converted = view?.converted && (await this.#bodies.load(view.converted, files));
      const cells = {
        source: source && this.#sourceCell(source),
        converted: converted && this.#convertedCell(converted),
      };
      this.#shown = { view, ...cells, skin: source && new Skin(source) };
    } catch (error) {
      this.#shown = { view };
      throw error;
    } finally {
      this.#isLoading = false;
      this.#stage.put(this);
      this.update();
      // The new bodies are drawn first, so that they take over the old ones' shaders.
      if (box('stage').clientHeight) this.#stage.draw();
      this.#stage.isStale = true;
      const images = [view?.source, view?.converted].flatMap((body) => body?.textures ?? []);
      this.#bodies.free(
        [old.source, old.converted].flatMap((cell) => cell?.actor ?? []),
        images,
      );
      document.body.dataset.drawn = String(!this.#isLoading);
    }
  }

  /**
   * @param {Actor} actor
   * @returns {Cell}
   */
  #sourceCell(actor) {
    return {
      actor,
      frame: this.#frames.source.frame,
      extent: () => extentOf(actor, null),
      pose() {},
      focus: () => (this.#closeUp.slot ? this.#closeUp.at : undefined),
      drawn: (look) => this.#editor.tab === 'joint' && this.#handles.draw(look, this.#stage.orbit.zoom),
    };
  }

  /**
   * @param {Actor} actor
   * @returns {Cell}
   */
  #convertedCell(actor) {
    const { frame, note } = this.#frames.converted;
    const focus = () => {
      const bone = actor.character.bones.find(({ slot }) => slot && slot === this.#closeUp.slot);
      return bone && actor.nodes[bone.node].getWorldPosition(new Vector3());
    };
    note.textContent = `${actor.character.height.toFixed(2)} m tall`;
    const pose = () => playOnTheSpot(actor, this.#clip, this.clock);
    return { actor, frame, extent: () => extentOf(actor, this.#clip), pose, focus };
  }

  /** @param {Cell} cell */
  #dress(cell) {
    const { session, hovered, isChoosing } = this.#editor;
    const barred = isChoosing ? session.advice?.objections : undefined;
    const marks = { picked: this.#picked?.id, hovered: hovered?.id, barred, zoom: this.#stage.orbit.zoom };
    // The parts of a bare mesh could fill slots, but they are no joints.
    const hasSkeleton = cell.actor.character.has_bones || !isBare(session.view) || this.#editor.tab !== 'joint';
    cell.actor.showSkeleton(cell === this.#shown.source ? hasSkeleton : input('skeleton').checked, marks);
  }

  /**
   * The bone that a click here means. Where bones share a place, it is the one after the slot's own.
   * @param {Look} look
   * @param {PointerEvent} event
   */
  #boneUnder(look, event) {
    const bones = look.cell.actor.skeleton.under(event, look.camera, look.place);
    const next = bones[(bones.findIndex(({ id }) => id === this.#picked?.id) + 1) % bones.length];
    return next ?? (look.cell === this.#shown.source ? this.#shown.skin?.boneOn(rayThrough(look, event)) : undefined);
  }

  /** Only the pointer's last place before a frame is looked up. @param {PointerEvent} event */
  #onHover(event) {
    const isWaiting = Boolean(this.#pointer);
    this.#pointer = event.buttons || event.target !== event.currentTarget ? undefined : event;
    if (isWaiting) return;
    requestAnimationFrame(() => {
      const [pointer, { source }] = [this.#pointer, this.#shown];
      this.#pointer = undefined;
      if (pointer && source) this.#editor.hover(this.#boneUnder(this.#stage.look(source), pointer));
    });
  }

  /**
   * @param {Look} look
   * @param {PointerEvent} event
   */
  #onClick(look, event) {
    const [bone, editor] = [this.#boneUnder(look, event), this.#editor];
    if (!bone || look.cell !== this.#shown.source || this.#shown.view !== editor.session.view) return;
    // A finger cannot hover, so its first touch of a bone that has a warning shows that.
    const mustWarn = editor.isChoosing && aboutBone(editor.session, bone).isWarning && editor.hovered?.id !== bone.id;
    if (event.pointerType === 'touch' && mustWarn) editor.hover(bone);
    else editor.choose(bone);
  }
}
