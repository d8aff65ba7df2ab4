// Making and finding elements. Users' text only ever goes into text nodes.

import { css } from "./pen.js";

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children */
export function element(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {Colour} colour */
export function swatch(colour) {
  const made = element("i", { className: "swatch" });
  made.style.background = css(colour);
  return made;
}

/** Where the page may not use the clipboard, the text is left selected. @param {HTMLElement} source */
export function copyText(source) {
  getSelection()?.selectAllChildren(source);
  navigator.clipboard?.writeText(source.textContent ?? "").catch(() => undefined);
}

/** @param {number} size @param {string} unit */
export const sizeText = (size, unit) =>
  `${size.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
