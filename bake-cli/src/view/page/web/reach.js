// Whether an agent gets from one of its regions to another, and what is in the way.

import { spaceOf } from "./level.js";

/** How a region relates to the one that is judged from. They index `colours.access`. */
export const Access = { free: 0, behindDoors: 1, cutOff: 2 };

/** @param {Space} space @param {number} region @param {Start | null} start */
export function accessOf({ regions }, region, start) {
  if (region === start?.region) return Access.free;
  return start && regions[region].group === regions[start.region].group ? Access.behindDoors : Access.cutOff;
}

/** "A", "A and B", "A, B, C and 2 more". @param {string[]} names */
export function listText(names, most = 3) {
  const listed = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return new Intl.ListFormat("en-GB").format(listed);
}

/** For each region, the names of the sectors that it has most of. @type {WeakMap<Space, Map<number | null, string[]>>} */
const roomsOf = new WeakMap();

/** After the sectors that it fills, or else the one that it is a part of.
 * @param {Data} data @param {Space} space @param {number} region */
export function regionName({ sectors }, space, region) {
  if (!roomsOf.has(space)) {
    const rooms = new Map();
    const namedFirst = [...sectors.keys()].sort((a, b) => +sectors[b].named - +sectors[a].named);
    for (const sector of namedFirst) {
      const owner = space.owners[sector];
      if (!rooms.has(owner)) rooms.set(owner, []);
      rooms.get(owner).push(sectors[sector].name);
    }
    roomsOf.set(space, rooms);
  }
  const [rooms, sector] = [roomsOf.get(space)?.get(region), space.regions[region].sector];
  if (rooms) return listText(rooms, 2);
  return sector === null ? "a sealed pocket" : `part of ${sectors[sector].name}`;
}

/** The names of the traversals on a way between two regions, if there is one that takes any.
 * @param {Space} space @param {number} from @param {number} to */
export function traversalsBetween({ regions, bridges }, from, to) {
  /** Doors may be opened on the way, so the search is over groups. @type {Map<number, string[]>} */
  const ways = new Map([[regions[from].group, []]]);
  for (const [group, names] of ways) {
    for (const { regions: ends, name } of bridges) {
      const [start, end] = ends.map((region) => regions[region].group);
      if (start === group && !ways.has(end)) ways.set(end, [...names, name]);
    }
  }
  const names = ways.get(regions[to].group);
  return names?.length ? [...new Set(names)] : undefined;
}

/** Why a link parts two regions. The greater, the less it is to blame: any room can be left by a window. */
const Bar = { closedDoor: 1, narrowDoor: 10, narrowGap: 30, obstructed: 40, window: 1000 };

/** @param {Data} data @param {State} state @param {Link} link */
function barOf(data, state, { sectors, door, isWindow, fits }) {
  const { owners, regions } = spaceOf(data, state);
  const [a, b] = sectors.map((sector) => owners[sector]);
  if (a !== null && a === b) return 0;
  const isClosed = door !== null && !data.setups[state.setup].open.includes(door);
  if (isWindow) return Bar.window;
  if (!fits[state.agent]) return door === null ? Bar.narrowGap : Bar.narrowDoor;
  const doorsJoin = a !== null && b !== null && regions[a].group === regions[b].group;
  return isClosed && doorsJoin ? Bar.closedDoor : Bar.obstructed;
}

/** @typedef {{ link: Link, bar: number }} Barrier */

/** The links that bar the easiest way through the sectors, by Dijkstra's search. Undefined if none leads there.
 * @param {Data} data @param {State} state @param {number[]} sources @param {number} goal */
function barriersOnWay(data, state, sources, goal) {
  const linksOf = data.sectors.map(() => /** @type {Link[]} */ ([]));
  for (const link of data.links) link.sectors.forEach((sector) => linksOf[sector].push(link));
  const open = new Map(
    sources.map((sector) => [sector, { cost: 0, barriers: /** @type {Barrier[]} */ ([]) }]),
  );
  const done = new Set();
  while (open.size > 0) {
    const [sector, way] = [...open].reduce((best, it) => (it[1].cost < best[1].cost ? it : best));
    if (sector === goal) return way.barriers;
    open.delete(sector);
    done.add(sector);
    for (const link of linksOf[sector]) {
      const [next, bar] = [link.sectors[Number(link.sectors[0] === sector)], barOf(data, state, link)];
      if (done.has(next) || way.cost + bar >= (open.get(next)?.cost ?? Infinity)) continue;
      open.set(next, {
        cost: way.cost + bar,
        barriers: bar ? [...way.barriers, { link, bar }] : way.barriers,
      });
    }
  }
  return undefined;
}

/** What to call a link. @param {Data} data @param {Link} link */
export const linkName = ({ sectors }, link) =>
  link.door ?? `the ${link.sectors.map((sector) => sectors[sector].name).join("–")} opening`;

/** The obstacles that stand within the agent's width of a link. @param {Level} level @param {State} state @param {Link} link */
function obstaclesBy({ data, poses }, state, { position, size }) {
  const margin = 2 * data.agents[state.agent].radius;
  const isNear = (/** @type {Vec[]} */ [min, max]) =>
    position.every((at, i) => min[i] < at + size[i] / 2 + margin && max[i] > at - size[i] / 2 - margin);
  const { gone } = data.setups[state.setup];
  const near = poses.filter((it) => it.thing.kind === "obstacle" && isNear(it.bounds));
  return near.map((it) => it.thing.name).filter((name) => !gone.includes(name));
}

/** What is wrong with a link.
 * @param {Data} data @param {State} state @param {Barrier} barrier */
function faultOf(data, state, { link, bar }) {
  const isClosed = link.door !== null && !data.setups[state.setup].open.includes(link.door);
  if (link.fits[state.agent])
    return bar === Bar.closedDoor || (link.isWindow && isClosed) ? "closed" : "blocked";
  // A walker is as often stopped by a sill or a drop as by the width.
  const isDoor = link.door !== null && !link.isWindow;
  return data.agents[state.agent].walks && !isDoor ? "no way for it to walk" : "too tight for it";
}

/** "Front and KitchenDoor are too tight for it". @param {Level} level @param {State} state @param {Barrier[]} barriers */
function barriersText(level, state, barriers) {
  const faults = barriers.map((barrier) => faultOf(level.data, state, barrier));
  const clauses = [...new Set(faults)].map((fault) => {
    const links = barriers.filter((_, index) => faults[index] === fault).map((barrier) => barrier.link);
    const names = [...new Set(links.map((link) => linkName(level.data, link)))];
    const obstacles = fault === "closed" ? [] : links.flatMap((link) => obstaclesBy(level, state, link));
    const beside = obstacles.length ? `, with ${listText([...new Set(obstacles)])} close by` : "";
    return `${listText(names)} ${names.length > 1 ? "are" : "is"} ${fault}${beside}`;
  });
  return clauses.join("; ");
}

/** Whether the chosen agent gets to a spot, why not, and the links that are to blame.
 * @param {Level} level @param {State} state @param {Spot} spot @returns {Verdict} */
export function judge(level, state, { region, sector }) {
  const [{ data }, { start }] = [level, state];
  const space = spaceOf(data, state);
  const access = accessOf(space, region, start);
  if (access === Access.free || !start) return { access, why: "", links: [] };
  const traversals = traversalsBetween(space, start.region, region);
  if (traversals) return { access, why: `unless it may use ${listText(traversals)}`, links: [] };

  const room = data.sectors[sector].name;
  const apart = data.agents[state.agent].walks ? "no floor that it can walk" : "no gap that it fits through";
  if (space.owners[sector] !== region && access === Access.cutOff)
    return { access, why: `${apart} joins this to the rest of ${room}`, links: [] };
  const owned = [...space.owners.keys()].filter((index) => space.owners[index] === start.region);
  const way = barriersOnWay(
    data,
    state,
    owned.length || start.sector === null ? owned : [start.sector],
    sector,
  );
  if (!way) return { access, why: `no opening leads into ${room} from there`, links: [] };
  // Behind doors, only doors are to blame. Elsewhere, opening them would not help.
  const blamed = way
    .filter(({ bar }) => (bar === Bar.closedDoor) === (access === Access.behindDoors))
    .reverse();
  const why = barriersText(level, state, blamed);
  return {
    access,
    why: why || (access === Access.cutOff ? `${apart} leads here` : ""),
    links: blamed.map((it) => it.link),
  };
}
