// The side panel's lists of things to go and look at.

import { byId, element, sizeText, swatch } from "./dom.js";
import { findingRows } from "./findings.js";
import { choiceOfAgent, posesOf, spaceOf } from "./level.js";
import { Access, accessOf, regionName } from "./reach.js";
import { shownLeaps } from "./traversals.js";
import { between } from "./vector.js";

/** A longer list is cut short, and its filter finds the rest. */
const MAX_ROWS = 200;

/** @param {App} app */
export function buildLists(app) {
  const {
    level: { data },
    state,
    change,
    flyTo,
  } = app;
  /** Lists things of which one at a time can be chosen.
   * @param {"route" | "sector"} key @param {number} index @param {Vec[]} points @param {number} height */
  const choice = (key, index, points, height) => ({
    isChosen: () => state[key] === index,
    choose() {
      if (state[key] !== index) flyTo(points, height);
      change({ [key]: state[key] === index ? -1 : index });
    },
  });
  const highest = (/** @type {Vec[]} */ points) =>
    points.reduce((top, point) => Math.max(top, point[1]), -Infinity);
  addList(app, "Findings", true, () => findingRows(app));
  addList(app, "Paths", true, () =>
    data.routes.map(({ label, agent, colour, ends, points }, index) => {
      const { isChosen, choose } = choice("route", index, [...ends, ...points], ends[1][1]);
      return {
        name: label,
        colour,
        detail: data.agents[agent].name,
        isChosen,
        choose() {
          if (agent !== state.agent) change(choiceOfAgent(data, agent, 0));
          choose();
        },
      };
    }),
  );
  addList(app, "Sectors", false, () =>
    data.sectors.map(({ name, colour, volume, bounds, inside }, index) => ({
      name,
      colour,
      detail: sizeText(volume, "m³"),
      ...choice("sector", index, bounds, inside[1]),
    })),
  );
  addList(app, "Cut-off spaces", false, () => cutOffRows(app));
  addList(app, "Doors and obstacles", false, () =>
    posesOf(app.level, state)
      .filter((pose) => pose.stands)
      .map(({ thing, isOpen, bounds }) => ({
        name: thing.name,
        colour: thing.colour,
        detail: `${isOpen ? "open " : ""}${thing.kind}`,
        choose: () => flyTo(bounds, between(bounds[0], bounds[1], 0.5)[1]),
      })),
  );
  addList(app, "Areas", false, () =>
    data.areas.map(({ name, colour, bounds, anchor }) => ({
      name,
      colour,
      choose: () => flyTo(bounds, anchor[1]),
    })),
  );
  addList(app, "Traversals", false, () => [
    ...data.arrows.map(({ name, kind, colour, ends }) => ({
      name,
      colour,
      detail: kind,
      choose: () => flyTo(ends, highest(ends)),
    })),
    ...shownLeaps(data, state).map(({ kind, colour, ends }) => ({
      name: `${kind}s`,
      colour,
      detail: `${ends.length} found`,
      choose: () => flyTo(ends.flat(), highest(ends.flat())),
    })),
  ]);
  addList(app, "Markers", false, () =>
    data.markers.map(({ name, position }) => ({
      name,
      colour: data.colours.marker,
      choose: () => flyTo([position], position[1]),
    })),
  );
}

/** @param {App} app @returns {Row[]} */
function cutOffRows({ level: { data }, state, change, flyTo }) {
  const space = spaceOf(data, state);
  const rows = space.regions.flatMap(({ size, bounds, inside }, region) => {
    if (!bounds || accessOf(space, region, state.start) !== Access.cutOff) return [];
    const row = {
      name: regionName(data, space, region),
      colour: data.colours.access[Access.cutOff],
      detail: sizeText(size, data.agents[state.agent].walks ? "m²" : "m³"),
      isChosen: () => state.region === region,
      choose() {
        if (state.region !== region) flyTo(bounds, inside[1]);
        change({ region: state.region === region ? -1 : region, hit: undefined });
      },
    };
    return [{ size, row }];
  });
  return rows.sort((a, b) => b.size - a.size).map((it) => it.row);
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
  /** What the chosen row has to add, under it. */
  const more = element("div", { className: "more" });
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
    // A list that is filled again loses the keyboard's focus, so the results, which never change, are not.
    const subject = open ? "all" : `${state.agent} ${state.setup} ${state.start?.region}`;
    if (filledFor !== subject) fill();
    filledFor = subject;
    shown.forEach(([row, button]) => (button.ariaPressed = row.isChosen ? `${row.isChosen()}` : null));
    const [row, button] = shown.find(([row]) => row.isChosen?.()) ?? [];
    if (!row?.more || !button) more.remove();
    else if (button.nextSibling !== more) {
      more.replaceChildren(...row.more());
      button.after(more);
    }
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
