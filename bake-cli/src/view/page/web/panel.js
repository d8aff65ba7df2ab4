// The side panel's layers and choices, and the cut's controls.

import { byId, element, swatch } from "./dom.js";
import { choiceOfAgent, heightOf, layerAt, startName } from "./level.js";
import { css } from "./pen.js";
import { listText } from "./reach.js";
import { pointText } from "./vector.js";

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
    marks: data.findings.length,
  };
  for (const box of layerBoxes()) {
    box.onchange = () => change({ layers: { ...state.layers, [box.name]: box.checked } });
    box.parentElement?.toggleAttribute("hidden", counts[box.name] === 0);
    if (box.dataset.access) box.after(swatch(data.colours.access[Number(box.dataset.access)]));
    watch(() => (box.checked = state.layers[box.name]));
  }
}

/** @param {App} app */
function buildAgents({ level: { data }, state, change, watch, flyTo }) {
  const list = byId("agent");
  list.append(
    ...data.agents.map(
      (it, index) => new Option(`${it.name}, radius ${Number(it.radius.toPrecision(5))} m`, `${index}`),
    ),
  );
  list.onchange = () => {
    const agent = Number(list.value);
    // A finding's doors are only worked out for the agents that failed with them.
    const setup = data.setups[state.setup].spaces[agent] ? state.setup : 0;
    change({ ...choiceOfAgent(data, agent, setup), finding: -1, route: -1 });
  };
  byId("judged").onclick = () => state.start && flyTo([state.start.point], state.start.point[1]);
  watch(() => {
    const [{ start }, { open, gone }] = [state, data.setups[state.setup]];
    list.value = `${state.agent}`;
    byId("free").textContent = data.agents[state.agent].walks ? "Walkable cells" : "Free space";
    byId("judged").textContent = start ? `Judged from ${startName(data, start)}` : "It fits nowhere";
    byId("judged").title = start ? pointText(start.point) : "";
    const changes = [
      open.length && `Open: ${listText(open, 5)}.`,
      gone.length && `Removed: ${listText(gone, 5)}.`,
    ];
    byId("setup").textContent = changes.filter(Boolean).join(" ");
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
      index < data.storeys.length
        ? [`${index + 1}`, `Cut storey ${index + 1}, at y = ${pointText([data.storeys[index]])}`]
        : ["All", "Cut nothing"];
    const button = element("button", { title, onclick: () => change({ layer }) }, name);
    byId("storeys").append(button);
    watch(() => (button.ariaPressed = `${state.layer === layer}`));
  });
  watch(() => {
    slider.value = `${state.layer}`;
    byId("height").textContent = `y = ${pointText([heightOf(data, state.layer)])}`;
  });
}
