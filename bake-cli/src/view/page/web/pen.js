// Draws lines, dots and names at points of the level, on a flat canvas over the view.

import { between, clamp, distance } from "./vector.js";

/** @type {(colour: Colour, opacity?: number) => string} */
export const css = (colour, opacity = 1) => `rgb(${colour.join(" ")} / ${opacity})`;

const MAX_NAMES = 150;
/** A longer name is broken into lines. */
const LINE_LETTERS = 36;

export class Pen {
  /** The names so far. @type {{ text: string, lines: string[], font: string, colour: Colour, x: number, y: number, wide: number, tall: number }[]} */
  names = [];

  /** @param {CanvasRenderingContext2D} context @param {import("./camera.js").Camera} camera
   * @param {(point: Vec) => boolean} isOpen Whether a point is on the storey that the cut lays open. */
  constructor(context, camera, isOpen) {
    this.context = context;
    this.camera = camera;
    this.isOpen = isOpen;
    context.reset();
    context.scale(context.canvas.width / camera.size[0], context.canvas.height / camera.size[1]);
    Object.assign(context, {
      lineCap: "round",
      lineJoin: "round",
      textAlign: "center",
      textBaseline: "middle",
    });
  }

  /** Solid where it lies open, and dashed where it is under a floor or over the cut.
   * @param {Vec[]} points @param {Colour} colour @param {number} width */
  line(points, colour, width, { alwaysSolid = false, opacity = 1 } = {}) {
    const paths = [new Path2D(), new Path2D()];
    const tips = [points[0], points[0]].map((point) => point?.slice());
    for (let index = 1; index < points.length; index++) {
      const steps = alwaysSolid
        ? 1
        : clamp(Math.ceil((60 * distance(points[index - 1], points[index])) / this.camera.range), 1, 40);
      for (let step = 0, from = points[index - 1]; step < steps; step++) {
        const to =
          step + 1 === steps ? points[index] : between(points[index - 1], points[index], (step + 1) / steps);
        const kind = Number(alwaysSolid || this.isOpen(to));
        this.extend(paths[kind], from, to, tips[kind] === from);
        from = tips[kind] = to;
      }
    }
    this.stroke(paths[0], css(colour, 0.75 * opacity), 0.6 * width, [width, 2 * width]);
    this.stroke(paths[1], css([255, 255, 255], 0.85 * opacity), width + 2.5);
    this.stroke(paths[1], css(colour, opacity), width);
  }

  /** Adds the part of a segment that is in front of the eye.
   * @param {Path2D} path @param {Vec} from @param {Vec} to @param {boolean} joins */
  extend(path, from, to, joins) {
    const { camera } = this;
    const [a, b] = [camera.project(from), camera.project(to)];
    if (Math.max(a[2], b[2]) < camera.near) return;
    const edge = () => camera.project(between(from, to, (camera.near - a[2]) / (b[2] - a[2])));
    const [start, end] = [a, b].map((it) => (it[2] < camera.near ? edge() : it));
    if (!joins || start !== a) path.moveTo(start[0], start[1]);
    path.lineTo(end[0], end[1]);
  }

  /** @param {Path2D} path @param {string} strokeStyle @param {number} lineWidth @param {number[]} dashes */
  stroke(path, strokeStyle, lineWidth, dashes = []) {
    Object.assign(this.context, { strokeStyle, lineWidth });
    this.context.setLineDash(dashes);
    this.context.stroke(path);
  }

  /** The edges of boxes. @param {Vec[][]} boxes @param {Colour} colour @param {number} width */
  boxes(boxes, colour, width) {
    const path = new Path2D();
    for (const box of boxes) {
      const corner = (/** @type {number} */ bits) => [0, 1, 2].map((axis) => box[(bits >> axis) & 1][axis]);
      for (const bits of [0, 3, 5, 6])
        [1, 2, 4].forEach((bit) => this.extend(path, corner(bits), corner(bits ^ bit), false));
    }
    this.stroke(path, css(colour), width);
  }

  /** Lines with a head at their second end. @param {Vec[][]} pairs @param {Colour} colour @param {number} width */
  arrows(pairs, colour, width) {
    const path = new Path2D();
    for (const [from, to] of pairs) {
      this.extend(path, from, to, false);
      const [tail, tip] = [between(from, to, 0.9), to].map((point) => this.camera.project(point));
      if (Math.min(tail[2], tip[2]) < this.camera.near) continue;
      const back = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
      for (const angle of [back - 0.5, back + 0.5]) {
        path.moveTo(tip[0], tip[1]);
        path.lineTo(tip[0] + 3.5 * width * Math.cos(angle), tip[1] + 3.5 * width * Math.sin(angle));
      }
    }
    this.stroke(path, css([255, 255, 255], 0.85), 1.8 * width);
    this.stroke(path, css(colour), width);
  }

  /** @param {Vec} point */
  isOnScreen(point) {
    const [x, y, depth] = this.camera.project(point);
    return (
      depth >= this.camera.near && x >= 0 && y >= 0 && x <= this.camera.size[0] && y <= this.camera.size[1]
    );
  }

  /** @param {Vec} point @param {Colour} colour @param {number} radius */
  dot(point, colour, radius, { hollow = false } = {}) {
    const [x, y, depth] = this.camera.project(point);
    if (depth < this.camera.near) return;
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    this.context.fillStyle = hollow ? "white" : css(colour);
    this.context.fill(path);
    this.stroke(path, hollow ? css(colour) : "white", hollow ? 3 : 1.5);
  }

  /** Finds room for a name, unless it would cover or repeat an earlier one. It may move up or down by `leeway` rows.
   * @param {string} text @param {Vec} point @param {Colour} colour */
  name(text, point, colour, { size = 11, lift = 15, weight = 500, leeway = 0 } = {}) {
    const { context, camera, names } = this;
    if (!text || names.length >= MAX_NAMES || !this.isOnScreen(point)) return;
    const [anchor, below] = camera.project(point);
    const lines =
      text.match(new RegExp(`\\S.{0,${LINE_LETTERS - 1}}(?=\\s|$)|\\S{1,${LINE_LETTERS}}`, "gu")) ?? [];
    context.font = `${weight} ${size}px system-ui, sans-serif`;
    const wide = Math.max(...lines.map((line) => context.measureText(line).width)) / 2 + 5;
    const tall = (lines.length * (size + 2)) / 2 + 2;
    const x = clamp(anchor, wide, camera.size[0] - wide);
    const first = below - lift - Math.sign(lift) * (tall - size / 2 - 3);
    const heights = [0, -1, 1, -2, 2, -3, 3, -4, 4]
      .slice(0, 2 * leeway + 1)
      .map((rows) => clamp(first + 20 * rows, tall, camera.size[1] - tall));
    const clashesAt = (/** @type {number} */ y) =>
      names.some(
        (it) =>
          Math.abs(x - it.x) < wide + it.wide &&
          Math.abs(y - it.y) < (it.text === text ? 3 : 1) * (tall + it.tall),
      );
    const y = heights.find((height) => !clashesAt(height));
    if (y !== undefined) names.push({ text, lines, font: context.font, colour, x, y, wide, tall });
  }

  /** Comes last, so that no line or dot covers a name. */
  writeNames() {
    const { context } = this;
    for (const { lines, font, colour, x, y, wide, tall } of this.names) {
      context.fillStyle = "rgb(255 255 255 / 0.85)";
      context.beginPath();
      context.roundRect(x - wide, y - tall, 2 * wide, 2 * tall, 4);
      context.fill();
      Object.assign(context, { font, fillStyle: css(colour) });
      const pitch = (2 * tall - 4) / lines.length;
      lines.forEach((line, row) =>
        context.fillText(line, x, y + 0.5 + (row - (lines.length - 1) / 2) * pitch),
      );
    }
  }

  /** The three axes, in the bottom right corner. */
  compass() {
    const { context, camera } = this;
    const [x, y] = camera.size.map((side) => side - 44);
    context.font = "600 11px system-ui, sans-serif";
    ["#d9363e", "#1a9447", "#1467e6"].forEach((colour, axis) => {
      const [right, down] = [camera.right[axis], -camera.up[axis]];
      this.stroke(new Path2D(`M${x} ${y}l${22 * right} ${22 * down}`), colour, 2);
      context.fillStyle = colour;
      context.fillText("XYZ"[axis], x + 31 * right, y + 31 * down);
    });
  }
}
