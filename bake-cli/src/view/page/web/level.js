// The level's data, and what its labels mean.

import { facesOf, inflate } from "./unpack.js";
import { boxAround, clamp } from "./vector.js";

// As in `rooms.rs`.
export const SOLID = 0;
export const OUTSIDE = 1;
export const POCKET = 2;
export const FIRST_SECTOR = 3;

/** @param {Data} data @returns {Promise<Level>} */
export async function loadLevel(data) {
  const corners = new Float32Array(await inflate(data.triangles));
  let next = 0;
  const poses = data.things.flatMap((thing) =>
    thing.counts.map((triangles, pose) => {
      const [first, count] = [next, 3 * triangles];
      next += count;
      const bounds = boxAround(Array.from({ length: count }, (_, index) => cornerAt(corners, first + index)));
      return { thing, isOpen: pose === 1, first, count, bounds };
    }),
  );
  const areas = await Promise.all(data.areas.map((it) => Promise.all([it.floors, it.volume].map(facesOf))));
  return {
    data,
    rooms: await facesOf(data.rooms),
    corners,
    poses: poses.filter((pose) => pose.count > 0),
    areas,
  };
}

/** @type {(corners: Float32Array, index: number) => Vec} */
export const cornerAt = (corners, index) => [...corners.subarray(3 * index, 3 * index + 3)];

/** @type {(data: Data, point: Vec) => Vec} */
export const toCells = (data, point) => point.map((at, axis) => (at - data.origin[axis]) / data.cell);

/** @type {(data: Data, cells: Vec) => Vec} */
export const toMetres = (data, cells) => cells.map((at, axis) => at * data.cell + data.origin[axis]);

/** @type {(data: Data, height: number) => number} */
export const layerAt = (data, height) =>
  clamp(Math.floor((height - data.origin[1]) / data.cell + 1e-3), 0, data.size[1] - 1);

/** The height of a layer's middle. @type {(data: Data, layer: number) => number} */
export const heightOf = (data, layer) => data.origin[1] + (layer + 0.5) * data.cell;

/** The chosen agent's free space, with the doors as they stand. @param {Data} data @param {State} state */
export const spaceOf = (data, state) => /** @type {Space} */ (data.setups[state.setup].spaces[state.agent]);

/** What choosing an agent changes. @param {Data} data @param {number} agent @param {number} setup */
export function choiceOfAgent(data, agent, setup) {
  return { agent, setup, start: data.setups[setup].spaces[agent]?.start ?? null, region: -1 };
}

/** "Spawn, in Hall", or only the room. @param {Data} data @param {Start} start */
export function startName({ sectors }, { name, sector }) {
  const room = sector === null ? "a sealed pocket" : sectors[sector].name;
  return name === null || name === room ? room : `${name}, in ${room}`;
}

/** Those of the things that are there, and whether each is the one that its thing stands in.
 * @param {Level} level @param {State} state */
export function posesOf({ data, poses }, state) {
  const { open, gone } = data.setups[state.setup];
  const [opened, removed] = [new Set(open), new Set(gone)];
  const isOpen = (/** @type {Thing} */ thing) => thing.kind !== "obstacle" && opened.has(thing.name);
  const there = poses.filter((pose) => !removed.has(pose.thing.name));
  return there.map((pose) => ({ ...pose, stands: pose.isOpen === isOpen(pose.thing) }));
}

/** @param {Level} level @param {State} state */
export function shownPoses(level, state) {
  const { layers } = state;
  return posesOf(level, state).filter(({ thing, stands }) => {
    if (thing.kind === "obstacle") return layers.obstacles;
    return layers.doors && (stands || layers.otherPose);
  });
}

/** Whether faces of solids towards this label are left out, so that one sees in from outside.
 * @param {Data} data @param {State} state @param {number} label */
export function isSeenThrough(data, { layers }, label) {
  return layers.seeThrough && (label < FIRST_SECTOR || data.sectors[label - FIRST_SECTOR].outdoors);
}
