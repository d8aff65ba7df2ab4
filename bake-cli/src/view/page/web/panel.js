// The side panel and the cut's controls. Users' text only ever goes into text nodes.

import { accessOf, heightOf, layerAt } from "./level.js";
import { css } from "./pen.js";
import { shownLeaps } from "./traversals.js";
import { pointText } from "./vector.js";

/** A longer list is cut short, and its filter finds the rest. */
const MAX_ROWS = 200;

/** @typedef {{ name: string, colour: Colour, detail?: string, choose(): void, isChosen?(): boolean }} Row */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {Colour} colour */
export function swatch(colour) {
  const made = element("i", { className: "swatch" });
  made.style.background = css(colour);
  return made;
}

/** @param {number} volume */
export const volumeText = (volume) => `${volume.toLocaleString("en", { maximumSignificantDigits: 3 })} m³`;

/** @param {App} app */
export function buildPanel(app) {
  const { data } = app.level;
  document.title = byId("title").textContent = data.title;
  byId("summary").textContent =
    `${data.sectors.length} sector${data.sectors.length === 1 ? "" : "s"}, voxels of ${Number(data.cell.toPrecision(6))} m`;
  byId("notes").append(...data.notes.map((note) => element("p", {}, `Note: ${note}.`)));
  buildLayers(app);
  buildAgents(app);
  buildFields(app);
  buildCut(app);
  buildLists(app);
}

/** The checkboxes, by name. */
export const layerBoxes = () => [
  .../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[type=checkbox]")),
];

/** @param {App} app */
function buildLayers({ level: { data }, state, change, watch }) {
  const doors = data.things.filter((thing) => thing.kind !== "obstacle").length;
  /** @type {Record<string, number>} */
  const counts = {
    doors,
    otherPose: doors,
    obstacles: data.things.length - doors,
    areas: data.areas.length,
    arrows: data.arrows.length,
    leaps: data.leaps.length,
    markers: data.markers.length,
    paths: data.routes.length,
    tracks: data.tracks.length,
    marks: data.marks.length,
  };
  for (const box of layerBoxes()) {
    box.onchange = () => change({ layers: { ...state.layers, [box.name]: box.checked } });
    box.parentElement?.toggleAttribute("hidden", counts[box.name] === 0);
    if (box.dataset.access) box.after(swatch(data.colours.access[Number(box.dataset.access)]));
    watch(() => (box.checked = state.layers[box.name]));
  }
}

/** @param {App} app */
function buildAgents({ level: { data }, state, change, watch }) {
  const list = byId("agent");
  list.append(
    ...data.agents.map(
      (it, index) => new Option(`${it.name}, radius ${Number(it.radius.toPrecision(5))} m`, `${index}`),
    ),
  );
  list.value = `${state.agent}`;
  list.onchange = () =>
    change({ agent: Number(list.value), home: 0, layers: { ...state.layers, free: true } });
  watch(() => (byId("free").textContent = data.agents[state.agent].walks ? "Walkable cells" : "Free space"));
  watch(() => {
    const home = data.agents[state.agent].regions[state.home];
    byId("judged").textContent = home ? `Judged from ${pointText(home.inside)}` : "It fits nowhere";
  });
}

/** @param {App} app */
function buildFields({ level: { data }, state, change, watch }) {
  const list = byId("field");
  byId("fields").hidden = data.fields.length === 0;
  list.append(
    new Option("None", "-1"),
    ...data.fields.map((field, index) => new Option(field.label, `${index}`)),
  );
  list.value = `${state.field}`;
  list.onchange = () => change({ field: Number(list.value) });
  byId("ramp").style.background = `linear-gradient(to right, ${data.colours.bands.map((band) => css(band))})`;
  watch(() => {
    const field = data.fields[state.field];
    byId("scale").hidden = !field;
    byId("farthest").textContent = field ? `${Number(field.farthest.toFixed(1))} ${field.unit}` : "";
  });
}

/** @param {App} app */
function buildCut({ level: { data }, state, change, watch }) {
  const slider = byId("cut");
  const top = Math.max(layerAt(data, data.content[1][1]), state.layer);
  Object.assign(slider, { min: Math.min(layerAt(data, data.content[0][1]), state.layer), max: top });
  slider.oninput = () => change({ layer: Number(slider.value) });
  [...data.storeys.map((height) => layerAt(data, height)), top].forEach((layer, index) => {
    const [name, title] =
      index < data.storeys.length ? [`${index + 1}`, `Cut storey ${index + 1}`] : ["All", "Cut nothing"];
    const button = element("button", { title, onclick: () => change({ layer }) }, name);
    byId("storeys").append(button);
    watch(() => (button.ariaPressed = `${state.layer === layer}`));
  });
  watch(() => {
    slider.value = `${state.layer}`;
    byId("height").textContent = `y = ${pointText([heightOf(data, state.layer)])}`;
  });
}

/** @param {App} app */
function buildLists(app) {
  const {
    level: { data },
    state,
    change,
    flyTo,
  } = app;
  /** Lists things of which one at a time can be chosen.
   * @param {"mark" | "route" | "sector"} key @param {number} index @param {Vec[]} points @param {number} height */
  const choice = (key, index, points, height) => ({
    isChosen: () => state[key] === index,
    choose() {
      if (state[key] !== index) flyTo(points, height);
      change({ [key]: state[key] === index ? -1 : index });
    },
  });
  const highest = (/** @type {Vec[]} */ points) =>
    points.reduce((top, point) => Math.max(top, point[1]), -Infinity);
  addList(app, "Findings", true, () =>
    data.marks.map(({ label, kind, colour, points, boxes }, index) => {
      const height = boxes.length
        ? highest(boxes.map(([min, max]) => [0, (min[1] + 3 * max[1]) / 4]))
        : highest(points);
      return {
        name: label,
        colour,
        detail: kind,
        ...choice("mark", index, [...points, ...boxes.flat()], height),
      };
    }),
  );
  addList(app, "Paths", true, () =>
    data.routes.map(({ label, colour, ends, points }, index) => ({
      name: label,
      colour,
      ...choice("route", index, [...ends, ...points], ends[1][1] + 0.3),
    })),
  );
  addList(app, "Sectors", false, () =>
    data.sectors.map(({ name, colour, volume, bounds, inside }, index) => ({
      name,
      colour,
      detail: volumeText(volume),
      ...choice("sector", index, bounds, inside[1]),
    })),
  );
  addList(app, "Cut-off spaces", false, () => cutOffRows(app));
  addList(app, "Doors and obstacles", false, () =>
    app.level.poses
      .filter((pose) => pose.stands)
      .map(({ thing, bounds }) => ({
        name: thing.name,
        colour: thing.colour,
        detail: `${thing.isOpen ? "open " : ""}${thing.kind}`,
        choose: () => flyTo(bounds, (bounds[0][1] + 3 * bounds[1][1]) / 4),
      })),
  );
  addList(app, "Areas", false, () =>
    data.areas.map(({ name, colour, bounds, anchor }) => ({
      name,
      colour,
      choose: () => flyTo(bounds, anchor[1] + 0.3),
    })),
  );
  addList(app, "Traversals", false, () => [
    ...data.arrows.map(({ name, kind, colour, ends }) => ({
      name,
      colour,
      detail: kind,
      choose: () => flyTo(ends, highest(ends) + 0.3),
    })),
    ...shownLeaps(data, state).map(({ kind, colour, ends }) => ({
      name: `${kind}s`,
      colour,
      detail: `${ends.length} found`,
      choose: () => flyTo(ends.flat(), highest(ends.flat()) + 0.3),
    })),
  ]);
  addList(app, "Markers", false, () =>
    data.markers.map(({ name, position }) => ({
      name,
      colour: data.colours.marker,
      choose: () => flyTo([position], position[1] + 0.3),
    })),
  );
}

/** @param {App} app @returns {Row[]} */
function cutOffRows({ level: { data }, state, change, flyTo }) {
  const agent = data.agents[state.agent];
  const regions = agent.regions.filter((_, region) => accessOf(agent, region, state.home) === 2);
  return regions
    .sort((a, b) => b.volume - a.volume)
    .map(({ inside, volume }) => ({
      name: pointText(inside),
      colour: data.colours.access[2],
      detail: agent.walks ? "" : volumeText(volume),
      choose() {
        change({ layers: { ...state.layers, cutOff: true } });
        flyTo([inside], inside[1]);
      },
    }));
}

/** @param {App} app @param {string} title @param {boolean} open @param {() => Row[]} makeRows */
function addList({ state, watch }, title, open, makeRows) {
  const [count, body] = [element("small", {}), element("div", { className: "rows" })];
  const filter = element("input", {
    type: "search",
    placeholder: "Filter",
    ariaLabel: `Filter ${title}`,
    oninput: fill,
  });
  const list = element(
    "details",
    { open, ariaLabel: title },
    element("summary", {}, title, count),
    filter,
    body,
  );
  /** @type {[Row, HTMLElement][]} */
  let shown = [];
  let filledFor = "";
  function fill() {
    const rows = makeRows();
    const wanted = rows.filter((row) => row.name.toLowerCase().includes(filter.value.toLowerCase()));
    shown = wanted.slice(0, MAX_ROWS).map((row) => [row, rowButton(row)]);
    body.replaceChildren(
      ...shown.map((it) => it[1]),
      wanted.length > MAX_ROWS ? `and ${wanted.length - MAX_ROWS} more` : "",
    );
    [count.textContent, list.hidden, filter.hidden] = [`${rows.length}`, rows.length === 0, rows.length < 15];
  }
  watch(() => {
    if (filledFor !== `${state.agent} ${state.home}`) fill();
    filledFor = `${state.agent} ${state.home}`;
    shown.forEach(([row, button]) => (button.ariaPressed = row.isChosen ? `${row.isChosen()}` : null));
  });
  byId(open ? "results" : "lists").append(list);
}

/** @param {Row} row */
function rowButton({ name, colour, detail = "", choose }) {
  return element(
    "button",
    { onclick: choose },
    swatch(colour),
    element("span", {}, name),
    element("small", {}, detail),
  );
}
