// Holds the state, and draws a frame when it or the camera has changed.

import { annotate } from "./annotations.js";
import { Camera } from "./camera.js";
import { attachControls, attachKeys } from "./controls.js";
import { buildInspector } from "./inspector.js";
import { heightOf, layerAt, loadLevel } from "./level.js";
import { buildPanel, byId, layerBoxes } from "./panel.js";
import { pickAlong } from "./pick.js";
import { Renderer } from "./renderer.js";
import { cutThrough } from "./slice.js";
import { buildTimeline } from "./timeline.js";
import { facesOf } from "./unpack.js";
import { boxAround, clamp, distance, plus } from "./vector.js";

class Viewer {
  /** @type {(() => void)[]} */
  listeners = [];
  /** The last cut through each layer. @type {WeakMap<Faces, { layer: number, slice: Slice }>} */
  cuts = new WeakMap();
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
    this.listeners.forEach((listener) => listener());
    this.redraw();
  };

  /** @param {() => void} listener */
  watch = (listener) => void this.listeners.push(listener);

  /** Shows some points with their surroundings. @param {Vec[]} points @param {number} cutHeight */
  flyTo = (points, cutHeight) => {
    if (points.length === 0) return;
    const [[min, max], { data }] = [boxAround(points), this.level];
    const margin = Math.max(20 * data.cell - distance(min, max) / 8, 0);
    this.camera.frame([plus(min, [1, 1, 1], -margin), plus(max, [1, 1, 1], margin)]);
    this.change({ layer: layerAt(data, cutHeight) });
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
    const { agent, field } = state;
    const wantsSpace = state.layers.free || state.layers.behindDoors || state.layers.cutOff;
    const packed = [wantsSpace ? level.data.agents[agent] : undefined, level.data.fields[field]];
    const layers = await Promise.all(packed.map((it) => it && facesOf(it.faces)));
    if (agent !== state.agent || field !== state.field) return;
    const [space, bands] = layers.map((faces) => faces && { faces, slice: this.sliceOf(faces) });
    const rooms = this.sliceOf(level.rooms);
    this.fitCanvases();
    camera.settle(performance.now());
    this.renderer.draw(camera, { rooms, space, field: bands });
    annotate(this.context, camera, this, rooms);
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
    const escape = () => change({ hit: undefined, ends: [], sector: -1, route: -1, mark: -1 });
    attachControls(this.canvases[1], camera, {
      moved: redraw,
      click: (pixel) => change({ hit: pick(pixel) }),
      doubleClick,
      cutBy,
    });
    attachKeys({ f: home, t: top, q: () => cutBy(-1), e: () => cutBy(1), escape });
    [byId("home").onclick, byId("top").onclick] = [home, top];
    new ResizeObserver(redraw).observe(byId("view"));
  }
}

/** @param {Data} data @returns {State} */
function firstState(data) {
  const layers = Object.fromEntries(layerBoxes().map((box) => [box.name, box.defaultChecked]));
  // Free space would veil what was asked for.
  const free = data.routes.length + data.tracks.length === 0;
  if (data.agent !== null && data.fields.length === 0)
    Object.assign(layers, { free, behindDoors: free, cutOff: true });
  const unchosen = { sector: -1, route: -1, mark: -1, ends: [], time: 0, home: 0 };
  return {
    ...unchosen,
    layers,
    layer: layerAt(data, data.height),
    agent: data.agent ?? 0,
    field: data.fields.length - 1,
  };
}

/** @param {Error} error */
function fail(error) {
  Object.assign(byId("status"), { hidden: false, textContent: `The map cannot be shown: ${error.message}` });
  console.error(error);
}

async function start() {
  const viewer = new Viewer(await loadLevel(JSON.parse(byId("data").textContent ?? "")));
  [buildPanel, buildInspector, buildTimeline].forEach((build) => build(viewer));
  viewer.listen();
  viewer.fitCanvases();
  viewer.showAll({ atOnce: true });
  viewer.change({});
  byId("status").hidden = true;
}

start().catch(fail);
