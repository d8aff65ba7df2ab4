// A camera that orbits a target.

import { between, clamp, cross, dot, minus, plus } from "./vector.js";

/** The distance at which the view is as tall as it is far, times two. */
const FOCAL = 2.8;
const FLIGHT_MS = 450;
/** The pixels left free beside and over what is framed. */
const MARGINS = [16, 24];

/** Right, up and ahead. @param {number} yaw @param {number} pitch */
function axesAt(yaw, pitch) {
  const ahead = [-Math.sin(yaw) * Math.cos(pitch), -Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)];
  const right = [Math.cos(yaw), 0, -Math.sin(yaw)];
  return [right, cross(right, ahead), ahead];
}

export class Camera {
  target = [0, 0, 0];
  range = 1;
  yaw = 0.5;
  pitch = 0.95;
  /** Of the view, in CSS pixels. */
  size = [1, 1];
  right = [1, 0, 0];
  up = [0, 1, 0];
  ahead = [0, 0, -1];
  eye = [0, 0, 1];
  /** @type {{ start: number, from: Vec, to: Vec } | undefined} */
  flight;

  /** @param {number} least The closest range. @param {number} span The level's diagonal. */
  constructor(least, span) {
    this.least = least;
    this.span = span;
  }

  /** Moves on in a flight, and works out the axes. @param {number} now */
  settle(now) {
    if (this.flight) {
      const share = clamp((now - this.flight.start) / FLIGHT_MS, 0, 1);
      const at = between(this.flight.from, this.flight.to, share * share * (3 - 2 * share));
      [this.target, [this.range, this.yaw, this.pitch]] = [at.slice(0, 3), at.slice(3)];
      if (share === 1) this.flight = undefined;
    }
    [this.right, this.up, this.ahead] = axesAt(this.yaw, this.pitch);
    this.eye = plus(this.target, this.ahead, -this.range);
  }

  /** Flies to where a box fills the view. @param {Vec[]} box */
  frame([min, max], { yaw = this.yaw, pitch = this.pitch, atOnce = false } = {}) {
    const [right, up, ahead] = axesAt(yaw, pitch);
    const middle = between(min, max, 0.5);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
      middle.map((at, axis) => ((bits >> axis) & 1 ? max : min)[axis] - at),
    );
    // Two opposite sides of the view close in until each touches a corner. The eye is where they meet.
    const [across, upright] = [right, up].map((axis, index) => {
      const slope =
        Math.max(this.size[index] - 2 * MARGINS[index], this.size[index] / 2) / this.size[1] / FOCAL;
      const [high, low] = [1, -1].map((side) =>
        Math.max(...corners.map((corner) => side * dot(corner, axis) - slope * dot(corner, ahead))),
      );
      return { shift: (high - low) / 2, range: (high + low) / (2 * slope) };
    });
    const target = plus(plus(middle, right, across.shift), up, upright.shift);
    const range = Math.max(across.range, upright.range, this.least);
    const start = atOnce || matchMedia("(prefers-reduced-motion)").matches ? -Infinity : performance.now();
    const from = [...this.target, this.range, this.yaw, this.pitch];
    this.flight = { start, from, to: [...target, range, yaw, pitch] };
  }

  /** @param {number} x @param {number} y In pixels. */
  orbit(x, y) {
    this.flight = undefined;
    this.yaw = (this.yaw - x * 0.006) % (2 * Math.PI);
    this.pitch = clamp(this.pitch + y * 0.006, -Math.PI / 2, Math.PI / 2);
  }

  /** @param {number} x @param {number} y In pixels. */
  pan(x, y) {
    const metres = 1 / this.pixelsPerMetre(this.range);
    this.flight = undefined;
    this.target = plus(plus(this.target, this.right, -x * metres), this.up, y * metres);
  }

  /** The pixel in the middle of the view. */
  get middle() {
    return this.size.map((side) => side / 2);
  }

  /** Keeps what is at a pixel in its place. @param {number} factor @param {Vec} pixel */
  zoom(factor, [x, y]) {
    const range = clamp(this.range * factor, this.least, 10 * this.span);
    const share = range / this.range - 1;
    this.pan(share * (x - this.size[0] / 2), share * (y - this.size[1] / 2));
    this.range = range;
  }

  /** @param {number} depth */
  pixelsPerMetre(depth) {
    return (FOCAL * this.size[1]) / 2 / depth;
  }

  get near() {
    return this.range / 50;
  }

  /** A point's pixel, and its depth. @param {Vec} point */
  project(point) {
    const offset = minus(point, this.eye);
    const depth = dot(offset, this.ahead);
    const scale = this.pixelsPerMetre(depth);
    return [
      this.size[0] / 2 + dot(offset, this.right) * scale,
      this.size[1] / 2 - dot(offset, this.up) * scale,
      depth,
    ];
  }

  /** @param {Vec} pixel */
  rayThrough([x, y]) {
    const unit = this.pixelsPerMetre(1);
    const along = plus(
      plus(this.ahead, this.right, (x - this.size[0] / 2) / unit),
      this.up,
      (this.size[1] / 2 - y) / unit,
    );
    return { from: this.eye, along };
  }

  /** From offsets from the eye, in units of `cell` metres, to clip space. There is no far plane.
   * @param {number} cell */
  matrix(cell) {
    const wide = (FOCAL * this.size[1]) / this.size[0];
    const columns = [0, 1, 2].flatMap((i) => [
      this.right[i] * wide,
      this.up[i] * FOCAL,
      this.ahead[i],
      this.ahead[i],
    ]);
    return [...columns, 0, 0, (-2 * this.near) / cell, 0];
  }
}
