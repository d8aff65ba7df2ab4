// Traversals, as arrows, and the names of areas.

/** The most found traversals of one kind in a frame. */
const MAX_LEAPS = 2000;

/** Those of the chosen agent, or of the first walker that has any if that flies.
 * @param {Data} data @param {State} state */
export function shownLeaps({ agents, leaps }, state) {
  const agent = agents[state.agent].walks ? state.agent : leaps[0]?.agent;
  return leaps.filter((it) => it.agent === agent);
}

/** @param {import("./pen.js").Pen} pen @param {App} app */
export function drawLeaps(pen, { level: { data }, state }) {
  for (const { ends, colour } of shownLeaps(data, state)) {
    const open = ends.filter((pair) => pair.some((end) => pen.isOpen(end) && pen.isOnScreen(end)));
    const stride = Math.ceil(open.length / MAX_LEAPS);
    pen.arrows(
      open.filter((_, index) => index % stride === 0),
      colour,
      1.5,
    );
  }
}

/** @param {import("./pen.js").Pen} pen @param {App} app */
export function drawArrows(pen, { level: { data }, state }) {
  for (const { name, ends, bothWays, isOn, colour } of data.arrows) {
    const anchor = ends.find(pen.isOpen);
    if (!anchor) continue;
    pen.arrows(bothWays ? [ends, [ends[1], ends[0]]] : [ends], colour, 3);
    if (state.layers.names)
      pen.name(isOn ? name : `${name} (off)`, anchor, colour, { weight: 700, lift: -15 });
  }
}

/** @param {import("./pen.js").Pen} pen @param {App} app */
export function nameAreas(pen, { level: { data } }) {
  for (const { name, colour, anchor } of data.areas) {
    if (pen.isOpen(anchor)) pen.name(name, anchor, colour, { weight: 700, lift: 0 });
  }
}
