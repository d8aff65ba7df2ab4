// The card that describes a clicked point, and builds a `navbake path` command from two.

import { byId, copyText, element, sizeText, swatch } from "./dom.js";
import { FIRST_SECTOR, POCKET, spaceOf } from "./level.js";
import { Access, accessOf, traversalsBetween } from "./reach.js";
import { distance, pointText } from "./vector.js";

const ACCESS_TEXTS = ["can get here", "must open a door to get here", "cannot get here"];

/** @param {App} app */
export function buildInspector(app) {
  const { state, change, watch } = app;
  byId("from").onclick = () => change({ ends: [state.hit, state.ends[1]] });
  byId("to").onclick = () => change({ ends: [state.ends[0], state.hit] });
  byId("close").onclick = () => {
    change({ hit: undefined, ends: [], region: -1 });
    byId("flat").focus();
  };
  byId("judge").onclick = () => {
    const spot = app.answers.spot;
    if (spot) change({ start: { ...spot, name: null } });
    byId("from").focus();
  };
  for (const id of ["point", "command"]) byId(`copy-${id}`).onclick = () => copyText(byId(id));
  /** @type {Hit | undefined} */
  let shown;
  watch(() => {
    byId("card").hidden = !state.hit;
    if (state.hit) describeHit(app, state.hit);
    describeTrip(app);
    if (state.hit && state.hit !== shown) byId("card").scrollIntoView({ block: "nearest" });
    shown = state.hit;
  });
}

/** @param {App} app @param {Hit} hit */
function describeHit(app, hit) {
  const { data } = app.level;
  const { spot, verdict } = app.answers;
  const sector = data.sectors[hit.label - FIRST_SECTOR];
  setText("point", pointText(hit.point));
  setLine(
    "sector",
    sector?.colour ?? data.colours.ink,
    sector?.name ?? (hit.label === POCKET ? "In a sealed pocket" : "In a solid"),
  );
  const thing = hit.thing ? `on the ${hit.thing.kind} ${hit.thing.name}` : "";
  setText("about", [sector && sizeText(sector.volume, "m³"), thing].filter(Boolean).join(", "));
  byId("access").hidden = !sector;
  if (sector)
    setLine(
      "access",
      verdict ? data.colours.access[verdict.access] : data.colours.solid,
      accessText(app, hit),
    );
  byId("judge").hidden = !spot || verdict?.access === Access.free;
  byId("from").disabled = byId("to").disabled = !spot;
}

/** @param {App} app @param {Hit} hit */
function accessText({ level: { data }, state, answers: { spot, verdict } }, hit) {
  const { name } = data.agents[state.agent];
  if (!spot || !verdict) {
    const sector = hit.label - FIRST_SECTOR;
    const fitsElsewhere = spaceOf(data, state).owners[sector] !== null;
    return `${name} fits nowhere ${fitsElsewhere ? "near here" : `in ${data.sectors[sector].name}`}.`;
  }
  const joint = verdict.why.startsWith("unless") ? " " : ": ";
  const answer = `${name} ${ACCESS_TEXTS[verdict.access]}${verdict.why && joint}${verdict.why}.`;
  if (!spot.isTight) return answer;
  const far = distance(spot.point, hit.point).toFixed(1);
  return `${answer} That is for the nearest place where it fits, ${far} m away.`;
}

/** @param {App} app */
function describeTrip({ level: { data }, state, answers }) {
  byId("trip").hidden = !state.ends.some(Boolean);
  const [from, to] = answers.ends;
  byId("copy-command").hidden = byId("command").hidden = !from || !to;
  if (!from || !to) {
    const missing = ["From", "To"][from ? 1 : 0];
    setText("command", "");
    return setText("outcome", `Now pick a point where the agent fits, and press ${missing}.`);
  }
  const { flags, outcome } = tripBetween(spaceOf(data, state), from, to);
  const ends = `--from ${pointText(from.point)} --to ${pointText(to.point)}`;
  const agent = data.agents.length > 1 ? [data.agents[state.agent].flag] : [];
  setText("command", [data.setups[state.setup].command, ends, ...agent, ...flags].join(" "));
  setText("outcome", `${outcome} Run this in the folder where the page was made:`);
}

/** What `navbake path` will answer, and the flags that it needs for that.
 * @param {Space} space @param {Spot} from @param {Spot} to */
function tripBetween(space, from, to) {
  const access = accessOf(space, to.region, { ...from, name: null });
  if (access === Access.free) return { flags: [], outcome: "There is a path." };
  if (access === Access.behindDoors)
    return { flags: ["--may-open '*'"], outcome: "There is a path if it may open doors." };
  if (traversalsBetween(space, from.region, to.region))
    return { flags: ["--may-open '*' --may-use '*'"], outcome: "There is a path if it may use traversals." };
  // Or `path` would move a goal on a table to the floor beside it.
  return { flags: ["--snap 0"], outcome: "There is no path." };
}

/** Text that is set anew loses its selection, and is read aloud again. @param {string} id @param {string} text */
function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** @param {string} id @param {Colour} colour @param {string} text */
function setLine(id, colour, text) {
  if (byId(id).textContent !== text) byId(id).replaceChildren(swatch(colour), element("span", {}, text));
}
