// Finds where an agent would be, for a surface that was pointed at.
//
// No flyer fits on a floor and no walker on a wall, so a click means the nearest place in that room where it does.

import { FIRST_SECTOR, SOLID, toCells, toMetres } from "./level.js";
import { labelAt } from "./slice.js";
import { FACE } from "./unpack.js";
import { between, clamp, distance, minus } from "./vector.js";

/** How far to look, in metres, beyond the agent's width. */
const SEARCHED = 4;
/** The most places that are tested for walls in between. */
const MAX_TRIED = 150;

/** @param {Level} level @param {Agent} agent @param {Faces} faces The agent's. @param {Hit} hit
 * @returns {Spot | undefined} */
export function spotNear({ data, rooms }, agent, faces, hit) {
  const from = toCells(data, hit.point);
  const range = (SEARCHED + 2 * agent.radius) / data.cell + 4;
  const levels = levelFacesNear(rooms, from, range);
  const isOutdoors = (/** @type {number} */ label) => data.sectors[label - FIRST_SECTOR]?.outdoors;
  const within = agent.walks ? 0 : labelAt(faces, from).label;
  // A walker stands under what was clicked on a wall, however high that is.
  const weights = [1, agent.walks && hit.normal[1] < 0.5 ? 0.1 : 1, 1];
  const places = within
    ? [{ cell: from.map((at) => Math.floor(at) + 0.5), label: within, far: 0 }]
    : nearestCells(faces, from, weights, range);
  const inRoom = [];
  for (const place of places) {
    const { label } = labelAt(levels, place.cell);
    if (label !== hit.label && !(isOutdoors(label) && isOutdoors(hit.label))) continue;
    if (inRoom.push({ ...place, sector: label - FIRST_SECTOR }) === MAX_TRIED) break;
  }
  const best = inRoom.find(({ cell }) => isInSight(levels, from, cell)) ?? inRoom[0];
  if (!best) return undefined;
  // In a corner, a ball stays √3 radii from the surface; each side may add a voxel.
  const isTight = best.far * data.cell > Math.sqrt(3) * (agent.radius + 2 * data.cell);
  const feet = agent.walks ? minus(best.cell, [0, 0.5, 0]) : best.cell;
  return { point: toMetres(data, feet), region: best.label - 1, sector: best.sector, isTight };
}

/** For each face in range, the free cell on it that is nearest to a point. The nearest come first.
 * @param {Faces} faces @param {Vec} from @param {Vec} weights Of each axis. @param {number} range */
function nearestCells(faces, from, weights, range) {
  const places = [];
  for (let f = 0; f < faces.length; f += FACE) {
    const axis = faces[f];
    if (Math.abs(faces[f + 1] - from[axis]) * weights[axis] > range) continue;
    for (const side of [0, 1]) {
      const [label, cell] = [faces[f + 6 + side], [0, 0, 0]];
      if (label === 0) continue;
      cell[axis] = faces[f + 1] + side - 0.5;
      for (const i of [0, 1]) {
        const [along, first] = [(axis + 1 + i) % 3, faces[f + 2 + i]];
        cell[along] = clamp(Math.floor(from[along]), first, first + faces[f + 4 + i] - 1) + 0.5;
      }
      const far = Math.hypot(...cell.map((at, i) => (at - from[i]) * weights[i]));
      if (far <= range) places.push({ cell, label, far });
    }
  }
  return places.sort((a, b) => a.far - b.far).slice(0, 20 * MAX_TRIED);
}

/** Those that `labelAt` needs for the columns around a point. @param {Faces} faces @param {Vec} from @param {number} range */
function levelFacesNear(faces, [x, , z], range) {
  const kept = [];
  const overlaps = (/** @type {number} */ at, /** @type {number} */ first, /** @type {number} */ length) =>
    first <= at + range && first + length >= at - range;
  for (let f = 0; f < faces.length; f += FACE) {
    if (faces[f] === 1 && overlaps(z, faces[f + 2], faces[f + 4]) && overlaps(x, faces[f + 3], faces[f + 5]))
      kept.push(...faces.subarray(f, f + FACE));
  }
  return Int32Array.from(kept);
}

/** @param {Faces} levels @param {Vec} from @param {Vec} to */
function isInSight(levels, from, to) {
  const steps = Math.ceil(1.5 * distance(from, to));
  for (let step = 1; step < steps; step++) {
    if (labelAt(levels, between(from, to, step / steps)).label === SOLID) return false;
  }
  return true;
}
