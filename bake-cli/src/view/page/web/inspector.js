// The card that describes a clicked point, and builds a `navbake path` command from two.

import { FIRST_SECTOR, POCKET, accessOf, toCells } from "./level.js";
import { byId, element, swatch, volumeText } from "./panel.js";
import { labelAt } from "./slice.js";
import { facesOf } from "./unpack.js";
import { plus, pointText } from "./vector.js";

const ACCESS_TEXTS = ["can get here", "must open a door to get here", "cannot get here"];

/** @param {App} app */
export function buildInspector(app) {
  const { state, change, watch } = app;
  byId("from").onclick = () => change({ ends: [state.hit?.point, state.ends[1]] });
  byId("to").onclick = () => change({ ends: [state.ends[0], state.hit?.point] });
  byId("close").onclick = () => change({ hit: undefined, ends: [] });
  for (const id of ["point", "command"]) byId(`copy-${id}`).onclick = () => copyText(id);
  /** @type {unknown[]} */
  let described = [];
  watch(() => {
    const now = [state.hit, state.agent, state.home];
    byId("card").hidden = !state.hit;
    if (state.hit && now.some((it, index) => it !== described[index])) describeHit(app, state.hit);
    described = now;
    byId("trip").hidden = !state.ends.some(Boolean);
    byId("command").textContent = pathCommand(app);
  });
}

/** @param {App} app @param {Hit} hit */
async function describeHit({ level: { data }, state, change }, hit) {
  const sector = data.sectors[hit.label - FIRST_SECTOR];
  byId("point").textContent = pointText(hit.point);
  byId("sector").replaceChildren(
    swatch(sector?.colour ?? data.colours.ink),
    sector?.name ?? (hit.label === POCKET ? "In a sealed pocket" : "In a solid"),
  );
  const thing = hit.thing ? `on the ${hit.thing.kind} ${hit.thing.name}` : "";
  byId("about").textContent = [sector && volumeText(sector.volume), thing].filter(Boolean).join(", ");
  byId("access").replaceChildren();
  if (!sector) return;
  const agent = data.agents[state.agent];
  const region = await regionNear(data, agent, hit);
  const access = region < 0 ? undefined : accessOf(agent, region, state.home);
  const onclick = () =>
    change({ home: region, layers: { ...state.layers, behindDoors: true, cutOff: true } });
  byId("access").replaceChildren(
    swatch(access === undefined ? data.colours.solid : data.colours.access[access]),
    element("span", {}, `${agent.name} ${access === undefined ? "does not fit here" : ACCESS_TEXTS[access]}`),
    access
      ? element("button", { onclick, title: "Show what can be reached from this point" }, "Judge from here")
      : "",
  );
}

/** The region of an agent that stands on the surface, or hovers next to it; -1 if it does not fit.
 * @param {Data} data @param {Agent} agent @param {Hit} hit */
async function regionNear(data, agent, { point, normal }) {
  const cells = toCells(
    data,
    plus(point, normal, agent.walks ? data.cell : agent.radius + (agent.radius && data.cell)),
  );
  const { label, since } = labelAt(await facesOf(agent.faces), cells);
  return agent.walks && since < cells[1] - 4 ? -1 : label - 1;
}

/** @param {App} app */
function pathCommand({ level: { data }, state }) {
  const [from, to] = [0, 1].map((index) => (state.ends[index] ? pointText(state.ends[index]) : "…"));
  const agent = data.agents.length > 1 ? ["--agent", shellWord(data.agents[state.agent].name)] : [];
  return [
    "navbake path",
    data.title.endsWith(".navmap") ? shellWord(data.title) : "MAP",
    "--from",
    from,
    "--to",
    to,
    ...agent,
    ...data.things.filter((it) => it.isOpen).flatMap((it) => ["--open", shellWord(it.name)]),
  ].join(" ");
}

/** @param {string} text */
const shellWord = (text) => (/^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** Where the page may not use the clipboard, the text is left selected. @param {string} id */
function copyText(id) {
  getSelection()?.selectAllChildren(byId(id));
  navigator.clipboard?.writeText(byId(id).textContent ?? "").catch(() => undefined);
}
