// Holds the state, and draws a frame when it or the camera has changed.

import { annotate } from "./annotations.js";
import { Camera } from "./camera.js";
import { attachControls, attachKeys } from "./controls.js";
import { byId } from "./dom.js";
import { choiceOfFinding } from "./findings.js";
import { buildInspector } from "./inspector.js";
import { FIRST_SECTOR, choiceOfAgent, heightOf, layerAt, loadLevel, spaceOf } from "./level.js";
import { buildLists } from "./lists.js";
import { buildPanel, layerBoxes } from "./panel.js";
import { pickAlong } from "./pick.js";
import { Access, judge } from "./reach.js";
import { Renderer } from "./renderer.js";
import { cutThrough } from "./slice.js";
import { spotNear } from "./spot.js";
import { buildTimeline } from "./timeline.js";
import { facesOf } from "./unpack.js";
import { boxAround, clamp, distance, plus } from "./vector.js";

/** In metres. A storey's cut suits a point that is at most this far under it. */
const UNDER_CUT = 2;

const NOTHING_CHOSEN = { hit: undefined, ends: [], sector: -1, route: -1, finding: -1, region: -1 };

class Viewer {
  /** @type {(() => void)[]} */
  listeners = [];
  /** The last cut through each layer. @type {WeakMap<Faces, { layer: number, slice: Slice }>} */
  cuts = new WeakMap();
  /** The spots that were found in each agent's space. @type {WeakMap<Faces, WeakMap<Hit, Spot | undefined>>} */
  spots = new WeakMap();
  /** @type {Answers} */
  answers = { ends: [] };
  /** @type {Start | null} */
  judgedFrom = null;
  hasChanged = false;
  isDrawing = false;
  isStale = false;

  /** @param {Level} level */
  constructor(level) {
    const { data } = level;
    const [solid, flat] = document.querySelectorAll("canvas");
    this.level = level;
    this.state = firstState(data);
    this.canvases = [solid, flat];
    this.camera = new Camera(4 * data.cell, Math.hypot(...data.size) * data.cell);
    this.renderer = new Renderer(solid, level, this.state);
    this.context = /** @type {CanvasRenderingContext2D} */ (flat.getContext("2d"));
    solid.addEventListener("webglcontextlost", () =>
      fail(new Error("the graphics device was lost; reload the page")),
    );
  }

  /** @param {Partial<State>} changes */
  change = (changes) => {
    Object.assign(this.state, changes);
    this.hasChanged = true;
    this.redraw();
  };

  /** @param {() => void} listener */
  watch = (listener) => void this.listeners.push(listener);

  /** Shows some points with their surroundings. @param {Vec[]} points @param {number} [height] */
  flyTo = (points, height) => {
    if (points.length === 0) return;
    const [[min, max], { data }] = [boxAround(points), this.level];
    const margin = Math.max(20 * data.cell - distance(min, max) / 8, 0);
    this.camera.frame([plus(min, [1, 1, 1], -margin), plus(max, [1, 1, 1], margin)]);
    if (height === undefined) return void this.redraw();
    const storey = data.storeys.find((cut) => cut >= height && cut < height + UNDER_CUT);
    this.change({ layer: layerAt(data, storey ?? height + 0.3) });
  };

  /** Frames what is under the cut. @param {{ yaw?: number, pitch?: number, atOnce?: boolean }} angle */
  showAll(angle) {
    const { data } = this.level;
    const [min, max] = data.content;
    this.camera.frame(
      [min, [max[0], clamp(heightOf(data, this.state.layer), min[1], max[1]), max[2]]],
      angle,
    );
    this.redraw();
  }

  /** @param {number} layers */
  cutBy = (layers) =>
    this.change({ layer: clamp(this.state.layer + layers, 0, this.level.data.size[1] - 1) });

  /** The view is marked busy until the frame that shows the newest state is drawn. */
  redraw = async () => {
    this.isStale = true;
    if (this.isDrawing) return;
    this.isDrawing = true;
    byId("view").ariaBusy = "true";
    while (this.isStale || this.camera.flight) {
      await new Promise(requestAnimationFrame);
      this.isStale = false;
      await this.draw().catch(fail);
    }
    this.isDrawing = false;
    byId("view").ariaBusy = "false";
  };

  async draw() {
    const { level, state, camera } = this;
    const packed = [spaceOf(level.data, state), level.data.fields[state.field]];
    const layers = await Promise.all(packed.map((it) => it && facesOf(it.faces)));
    // The state changed while those were unpacked, so another frame follows.
    if (packed[0] !== spaceOf(level.data, state) || packed[1] !== level.data.fields[state.field]) return;
    if (this.hasChanged) this.update(layers[0]);
    const [space, bands] = layers.map((faces) => faces && { faces, slice: this.sliceOf(faces) });
    const rooms = this.sliceOf(level.rooms);
    this.fitCanvases();
    camera.settle(performance.now());
    this.renderer.draw(camera, { rooms, space, field: bands });
    annotate(this.context, camera, this, rooms);
  }

  /** Works out the answers, and tells the panels. @param {Faces} faces The chosen agent's. */
  update(faces) {
    const { level, state } = this;
    const spot = this.spotOf(state.hit, faces);
    // Judging searches the sectors, which is too slow for each frame of a timeline.
    const isJudged = spot === this.answers.spot && state.start === this.judgedFrom;
    const verdict = isJudged ? this.answers.verdict : spot && judge(level, state, spot);
    this.judgedFrom = state.start;
    this.answers = { spot, verdict, ends: state.ends.map((end) => this.spotOf(end, faces)) };
    if (state.hit) state.region = spot && verdict?.access === Access.cutOff ? spot.region : -1;
    this.hasChanged = false;
    this.listeners.forEach((listener) => listener());
  }

  /** @param {Hit | undefined} hit @param {Faces} faces */
  spotOf(hit, faces) {
    if (!hit || hit.label < FIRST_SECTOR) return undefined;
    const known = this.spots.get(faces) ?? new WeakMap();
    this.spots.set(faces, known);
    if (!known.has(hit))
      known.set(hit, spotNear(this.level, this.level.data.agents[this.state.agent], faces, hit));
    return known.get(hit);
  }

  /** @param {Faces} faces */
  sliceOf(faces) {
    const { layer } = this.state;
    const last = this.cuts.get(faces);
    const slice = last?.layer === layer ? last.slice : cutThrough(faces, this.level.data.size, layer);
    this.cuts.set(faces, { layer, slice });
    return slice;
  }

  fitCanvases() {
    this.camera.size = [byId("view").clientWidth || 1, byId("view").clientHeight || 1];
    const [width, height] = this.camera.size.map((side) => Math.ceil(side * Math.min(devicePixelRatio, 2)));
    for (const canvas of this.canvases) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
  }

  listen() {
    const { camera, change, cutBy, redraw } = this;
    const pick = (/** @type {Vec} */ pixel) => pickAlong(this.level, this.state, camera.rayThrough(pixel));
    const doubleClick = (/** @type {Vec} */ pixel) => {
      const point = pick(pixel)?.point;
      if (point) camera.frame([-1, 1].map((side) => plus(point, [1, 1, 1], (side * camera.range) / 12)));
      redraw();
    };
    const [home, top] = [
      () => this.showAll({ yaw: 0.5, pitch: 0.95 }),
      () => this.showAll({ yaw: 0, pitch: Math.PI / 2 }),
    ];
    const escape = () => change({ ...NOTHING_CHOSEN });
    const click = (/** @type {Vec} */ pixel) => change({ hit: pick(pixel), region: -1 });
    const on = { moved: redraw, click, doubleClick, cutBy };
    attachControls(this.canvases[1], camera, on);
    attachKeys(this.canvases[1], camera, on, {
      f: home,
      t: top,
      q: () => cutBy(-1),
      e: () => cutBy(1),
      escape,
    });
    [byId("home").onclick, byId("top").onclick] = [home, top];
    new ResizeObserver(redraw).observe(byId("view"));
  }
}

/** @param {Data} data @returns {State} */
function firstState(data) {
  const layers = Object.fromEntries(layerBoxes().map((box) => [box.name, box.defaultChecked]));
  // A field takes the place of free space.
  layers.free = data.fields.length === 0;
  const state = {
    ...NOTHING_CHOSEN,
    ...choiceOfAgent(data, data.agent, 0),
    layers,
    layer: layerAt(data, data.height),
    field: data.fields.length - 1,
    time: 0,
  };
  // A check's page opens on the first rule that failed, so that the colours are that rule's.
  const first = data.findings.findIndex((finding) => finding.source && finding.agent !== null);
  return first < 0 ? state : { ...state, ...choiceOfFinding(data, state, first) };
}

/** @param {Error} error */
function fail(error) {
  Object.assign(byId("status"), { hidden: false, textContent: `The map cannot be shown: ${error.message}` });
  console.error(error);
}

async function start() {
  const viewer = new Viewer(await loadLevel(JSON.parse(byId("data").textContent ?? "")));
  [buildPanel, buildLists, buildInspector, buildTimeline].forEach((build) => build(viewer));
  viewer.listen();
  // The panels come first, since they settle how large the view is.
  viewer.listeners.forEach((listener) => listener());
  viewer.fitCanvases();
  viewer.showAll({ atOnce: true });
  viewer.change({});
  byId("status").hidden = true;
}

start().catch(fail);
