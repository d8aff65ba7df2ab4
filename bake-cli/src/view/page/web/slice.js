// Horizontal cuts. A cell has the upper label of the highest level face that is not above it.

import { FIRST_SECTOR, OUTSIDE, toCells } from "./level.js";
import { FACE } from "./unpack.js";

/** Every WebGL 2 device takes a texture this wide. */
const MAX_SIDE = 2048;

/** @param {Faces} faces @param {Vec} size @param {number} layer @returns {Slice} */
export function cutThrough(faces, size, layer) {
  const stride = Math.ceil(Math.max(size[0], size[2]) / MAX_SIDE);
  const texel = (/** @type {number} */ cell) => Math.ceil(cell / stride);
  const [width, depth] = [texel(size[0]), texel(size[2])];
  const texels = new Float32Array(2 * width * depth);
  for (let f = 0; f < faces.length; f += FACE) {
    if (faces[f] !== 1 || faces[f + 1] > layer) continue;
    const [left, right, front] = [
      texel(faces[f + 3]),
      texel(faces[f + 3] + faces[f + 5]),
      texel(faces[f + 2] + faces[f + 4]),
    ];
    const [label, isFloor] = [faces[f + 7], faces[f + 6] === 0];
    for (let z = texel(faces[f + 2]); z < front; z++) {
      for (let at = 2 * (z * width + left); at < 2 * (z * width + right); at += 2) {
        texels[at] = label;
        if (isFloor) texels[at + 1] = faces[f + 1];
      }
    }
  }
  return { texels, width, depth, stride };
}

/** The label at the cut over or under a point, and the floor there in cells.
 * @param {Data} data @param {Slice} slice @param {Vec} point */
export function columnAt(data, { texels, width, depth, stride }, point) {
  const [x, , z] = toCells(data, point).map((cell) => Math.floor(cell / stride));
  if (!(x >= 0 && x < width && z >= 0 && z < depth)) return { label: OUTSIDE, floor: -Infinity };
  return { label: texels[2 * (z * width + x)], floor: texels[2 * (z * width + x) + 1] };
}

/** The label at a point, and the height in cells at which it starts. @param {Faces} faces @param {Vec} cells */
export function labelAt(faces, [x, y, z]) {
  let found = { label: 0, since: -Infinity };
  for (let f = 0; f < faces.length; f += FACE) {
    if (faces[f] !== 1 || faces[f + 1] > y) continue;
    const [u, v] = [z - faces[f + 2], x - faces[f + 3]];
    if (u >= 0 && u < faces[f + 4] && v >= 0 && v < faces[f + 5])
      found = { label: faces[f + 7], since: faces[f + 1] };
  }
  return found;
}

/** For each sector in the cut, its area and the X and Z of its texel nearest to its middle, in cells.
 * @param {Slice} slice @param {number} sectors */
export function sectorSpots({ texels, width, depth, stride }, sectors) {
  const spots = Array.from({ length: sectors }, (_, sector) => ({
    sector,
    area: 0,
    sumX: 0,
    sumZ: 0,
    x: 0,
    z: 0,
    off: Infinity,
  }));
  /** @param {(spot: (typeof spots)[0], x: number, z: number) => void} visit */
  const forEachTexel = (visit) => {
    for (let at = 0; at < width * depth; at++) {
      const label = texels[2 * at];
      if (label >= FIRST_SECTOR)
        visit(
          spots[label - FIRST_SECTOR],
          ((at % width) + 0.5) * stride,
          (Math.floor(at / width) + 0.5) * stride,
        );
    }
  };
  forEachTexel((spot, x, z) => {
    spot.area += 1;
    spot.sumX += x;
    spot.sumZ += z;
  });
  forEachTexel((spot, x, z) => {
    const off = (x - spot.sumX / spot.area) ** 2 + (z - spot.sumZ / spot.area) ** 2;
    if (off < spot.off) [spot.x, spot.z, spot.off] = [x, z, off];
  });
  return spots
    .filter((spot) => spot.area > 0)
    .map(({ sector, area, x, z }) => ({ sector, area: area * stride ** 2, x, z }));
}
