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
      return { thing, stands: thing.isOpen === (pose === 1), first, count, bounds };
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

/** 0 for the home region, 1 for one behind closed doors, 2 for one that is cut off.
 * @param {Agent} agent @param {number} region @param {number} home */
export function accessOf({ regions }, region, home) {
  if (region === home) return 0;
  return regions[region].group === regions[home].group ? 1 : 2;
}

/** @param {Level} level @param {State} state */
export function shownPoses({ poses }, { layers }) {
  return poses.filter(({ thing, stands }) => {
    if (thing.kind === "obstacle") return layers.obstacles;
    return layers.doors && (stands || layers.otherPose);
  });
}

/** Whether faces of solids towards this label are left out, so that one sees in from outside.
 * @param {Data} data @param {State} state @param {number} label */
export function isSeenThrough(data, { layers }, label) {
  return layers.seeThrough && (label < FIRST_SECTOR || data.sectors[label - FIRST_SECTOR].outdoors);
}
