// The failures of a check, or the differences of two maps.

import { copyText, element } from "./dom.js";
import { choiceOfAgent, layerAt } from "./level.js";

/** What choosing a finding changes: it brings its own agent, doors and start.
 * @param {Data} data @param {State} state @param {number} index @returns {Partial<State>} */
export function choiceOfFinding(data, state, index) {
  const { agent, setup, start, marks } = data.findings[index];
  const choice = choiceOfAgent(data, agent ?? state.agent, setup);
  const layer = marks.length ? layerAt(data, cutHeightOf(data, marks)) : state.layer;
  return { ...choice, start: start ?? choice.start, finding: index, layer, hit: undefined };
}

/** Through the first mark, or where the way narrows. @param {Data} data @param {Mark[]} marks */
function cutHeightOf({ storeys }, marks) {
  const { boxes, points } = marks.find((mark) => mark.kind === "narrow") ?? marks[0];
  const low = boxes.length ? boxes[0][0][1] : points[points.length - 1][1];
  const high = boxes.length ? (low + 3 * boxes[0][1][1]) / 4 : low + 0.3;
  return storeys.find((cut) => cut >= low && cut < Math.max(high, low + 2)) ?? high;
}

/** @param {App} app @returns {Row[]} */
export function findingRows({ level: { data }, state, change, flyTo }) {
  return data.findings.map((finding, index) => ({
    name: finding.message,
    colour: finding.marks[0]?.colour ?? data.colours.ink,
    isChosen: () => state.finding === index,
    more: () => describeFinding(data, finding),
    choose() {
      change(choiceOfFinding(data, state, index));
      flyTo(finding.marks.flatMap((mark) => [...mark.points, ...mark.boxes.flat()]));
    },
  }));
}

/** @param {Data} data @param {Finding} finding */
function describeFinding(data, { source, agent, details, command }) {
  const whose = agent === null ? "" : `Agent: ${data.agents[agent].name}`;
  const lines = [whose, ...details, source].filter(Boolean).map((line) => element("small", {}, line));
  if (command === null) return lines;
  const code = element("code", {}, command);
  const copy = element("button", { ariaLabel: "Copy the command", onclick: () => copyText(code) }, "Copy");
  return [...lines, element("div", { className: "line" }, code, copy)];
}
