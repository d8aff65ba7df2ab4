// Finds what lies under the pointer.

import { OUTSIDE, POCKET, SOLID, cornerAt, isSeenThrough, shownPoses, toCells, toMetres } from "./level.js";
import { labelAt } from "./slice.js";
import { FACE } from "./unpack.js";
import { cross, dot, minus, plus } from "./vector.js";

/** @typedef {{ from: Vec, along: Vec }} Ray */
/** @typedef {{ far: number, normal: Vec, label?: number, thing?: Thing }} Meeting */

/** The point is half a cell off the surface, so it lies in the space that is seen.
 * @param {Level} level @param {State} state @param {Ray} sight @returns {Hit | undefined} */
export function pickAlong(level, state, sight) {
  const ray = { from: toCells(level.data, sight.from), along: sight.along };
  const solids = state.layers.solids ? [...meetCut(level, state, ray), ...meetSolids(level, state, ray)] : [];
  const [nearest] = [...solids, ...meetThings(level, state, ray)].sort((a, b) => a.far - b.far);
  // A level without floors offers its cut instead, or to a walker its lowest layer, as in a grid map.
  const layer = level.data.agents[state.agent].walks ? 0 : state.layer;
  const first =
    nearest ?? (level.data.storeys.length === 0 ? crossCut(level, { ...state, layer }, ray) : undefined);
  if (!first) return undefined;
  const cells = plus(plus(ray.from, ray.along, first.far), first.normal, 0.5);
  const label = first.label ?? labelAt(level.rooms, cells).label;
  return { point: toMetres(level.data, cells), normal: first.normal, label, thing: first.thing };
}

/** @param {Level} level @param {State} state @param {Ray} ray @returns {Meeting | undefined} */
function crossCut({ rooms, data }, { layer }, { from, along }) {
  const far = (layer + 1 - from[1]) / along[1];
  const [x, , z] = plus(from, along, far);
  if (!(along[1] < 0 && far > 0 && x >= 0 && z >= 0 && x < data.size[0] && z < data.size[2]))
    return undefined;
  return { far, normal: [0, -1, 0], label: labelAt(rooms, [x, layer, z]).label };
}

/** @param {Level} level @param {State} state @param {Ray} ray @returns {Meeting[]} */
function meetCut(level, state, ray) {
  const met = crossCut(level, state, ray);
  return met?.label === SOLID || met?.label === POCKET ? [met] : [];
}

/** @param {Level} level @param {State} state @param {Ray} ray @returns {Meeting[]} */
function meetSolids({ rooms, data }, state, { from, along }) {
  const met = [];
  for (let f = 0; f < rooms.length; f += FACE) {
    const axis = rooms[f];
    const near = along[axis] < 0 ? 1 : 0;
    if (rooms[f + 7 - near] !== SOLID) continue;
    const far = (rooms[f + 1] - from[axis]) / along[axis];
    const u = from[(axis + 1) % 3] + far * along[(axis + 1) % 3] - rooms[f + 2];
    const v = from[(axis + 2) % 3] + far * along[(axis + 2) % 3] - rooms[f + 3];
    if (!(far > 0 && u >= 0 && u <= rooms[f + 4] && v >= 0 && v <= rooms[f + 5])) continue;
    const label = rooms[f + 6 + near];
    if (from[1] + far * along[1] > state.layer + 1.001 || isSeenThrough(data, state, label)) continue;
    met.push({
      far,
      label: label === OUTSIDE ? SOLID : label,
      normal: [0, 1, 2].map((it) => (it === axis ? 2 * near - 1 : 0)),
    });
  }
  return met;
}

/** @param {Level} level @param {State} state @param {Ray} ray @returns {Meeting[]} */
function meetThings(level, state, ray) {
  const met = [];
  for (const { thing, stands, first, count } of shownPoses(level, state)) {
    for (let corner = first; stands && corner < first + count; corner += 3) {
      const triangle = [0, 1, 2].map((next) => toCells(level.data, cornerAt(level.corners, corner + next)));
      const meeting = meetTriangle(triangle, ray);
      if (meeting && ray.from[1] + meeting.far * ray.along[1] <= state.layer + 1)
        met.push({ ...meeting, thing });
    }
  }
  return met;
}

/** @param {Vec[]} corners @param {Ray} ray */
function meetTriangle(corners, { from, along }) {
  const across = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
  const far = dot(minus(corners[0], from), across) / dot(along, across);
  const at = plus(from, along, far);
  const isInside = corners.every(
    (a, i) => dot(cross(minus(corners[(i + 1) % 3], a), minus(at, a)), across) >= 0,
  );
  const normal = plus([0, 0, 0], across, -Math.sign(dot(along, across)) / Math.hypot(...across));
  return far > 0 && isInside ? { far, normal } : undefined;
}
