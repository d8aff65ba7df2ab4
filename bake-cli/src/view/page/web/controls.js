// Mouse, touch and keys on the view.

import { between, distance, minus } from "./vector.js";

/** @typedef {import("./camera.js").Camera} Camera */

/** A press that moves fewer pixels than this is a click. */
const SLOP = 4;

/**
 * @param {HTMLElement} view
 * @param {Camera} camera
 * @param {{ moved(): void, click(pixel: Vec): void, doubleClick(pixel: Vec): void, cutBy(layers: number): void }} on
 */
export function attachControls(view, camera, on) {
  /** @type {Map<number, Vec>} */
  const pointers = new Map();
  let travel = 0;
  view.addEventListener("contextmenu", (event) => event.preventDefault());
  view.addEventListener("dblclick", (event) => on.doubleClick(pixelOf(event)));
  view.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  view.addEventListener("pointerdown", (event) => {
    view.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    travel = pointers.size > 1 ? Infinity : 0;
  });
  view.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travel < SLOP && event.button === 0) on.click(pixelOf(event));
  });
  view.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, pixelOf(event));
    travel += distance(last, pixelOf(event));
    if (travel < SLOP) return;
    drag(camera, event, last, other);
    on.moved();
  });
  view.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels =
        (event.deltaY || event.deltaX) * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      if (event.shiftKey) return on.cutBy(-Math.sign(pixels));
      camera.zoom(Math.exp(pixels * (event.ctrlKey ? 0.008 : 0.0015)), pixelOf(event));
      on.moved();
    },
    { passive: false },
  );
}

/** @param {MouseEvent} event */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @param {Camera} camera @param {PointerEvent} event @param {Vec} last @param {Vec} [other] A second finger. */
function drag(camera, event, last, other) {
  const [x, y] = minus(pixelOf(event), last);
  if (other) {
    camera.pan(x / 2, y / 2);
    camera.zoom(
      (distance(last, other) + 1) / (distance(pixelOf(event), other) + 1),
      between(last, other, 0.5),
    );
  } else if (event.buttons === 1 && !event.shiftKey) {
    camera.orbit(x, y);
  } else {
    camera.pan(x, y);
  }
}

/** How far a key moves the camera, in the pixels of a drag. */
const KEY_PIXELS = 30;
const KEY_ZOOM = 1.25;
/** @type {Record<string, Vec>} */
const ARROWS = { arrowleft: [1, 0], arrowright: [-1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
/** @type {Record<string, Vec>} */
const PAN_LETTERS = { a: [1, 0], d: [-1, 0], w: [0, 1], s: [0, -1] };

/** Letters and signs work anywhere but in a text box. Arrows and Enter are left to a control that has the focus.
 * @param {HTMLElement} view @param {Camera} camera
 * @param {{ moved(): void, click(pixel: Vec): void }} on @param {Record<string, () => void>} actions */
export function attachKeys(view, camera, on, actions) {
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("[type=search], select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const isOnView = event.target === view || event.target === document.body;
    if (isOnView && (key === "enter" || key === " ")) on.click(camera.middle);
    else if (actions[key]) actions[key]();
    else if (!moveByKey(camera, key, event.shiftKey, isOnView)) return;
    event.preventDefault();
    // The focus brings up the sight that Enter asks about.
    if (event.target === document.body) view.focus();
    on.moved();
  });
}

/** Whether the key moves the camera. @param {Camera} camera @param {string} key @param {boolean} isShifted @param {boolean} takesArrows */
function moveByKey(camera, key, isShifted, takesArrows) {
  const arrow = takesArrows ? ARROWS[key] : undefined;
  const [x, y] = (arrow ?? PAN_LETTERS[key] ?? [0, 0]).map((way) => way * KEY_PIXELS);
  if (arrow && !isShifted) camera.orbit(x, y);
  else if (x || y) camera.pan(x, y);
  else if (key === "+" || key === "=") camera.zoom(1 / KEY_ZOOM, camera.middle);
  else if (key === "-" || key === "_") camera.zoom(KEY_ZOOM, camera.middle);
  else return false;
  return true;
}
