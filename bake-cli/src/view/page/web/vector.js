// Arithmetic on points.

/** @type {(a: Vec, b: Vec, times?: number) => Vec} */
export const plus = (a, b, times = 1) => a.map((at, axis) => at + b[axis] * times);

/** @type {(a: Vec, b: Vec) => Vec} */
export const minus = (a, b) => plus(a, b, -1);

/** @type {(a: Vec, b: Vec, share: number) => Vec} */
export const between = (a, b, share) => plus(a, minus(b, a), share);

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vec, b: Vec) => number} */
export const distance = (a, b) => Math.hypot(...minus(a, b));

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** The least and the greatest corner. @param {Vec[]} points */
export function boxAround(points) {
  return [Math.min, Math.max].map((pick) =>
    points.reduce((corner, point) => corner.map((at, axis) => pick(at, point[axis])), points[0] ?? [0, 0, 0]),
  );
}

/** To the millimetre, as the command line takes it. @param {Vec} point */
export const pointText = (point) => point.map((at) => Math.round(at * 1000) / 1000 + 0).join(",");
