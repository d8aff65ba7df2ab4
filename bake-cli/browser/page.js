// Opens written pages in headless Chromium, and reads what they show.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** Starts the browser that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to its path");
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
  return chromium.launch({ executablePath, args });
}

/** Runs in the page, before its program: notes the names of each frame and what is copied, and keeps its pixels readable. */
function watchCanvases() {
  const [pen, canvas] = [CanvasRenderingContext2D.prototype, HTMLCanvasElement.prototype];
  const [{ reset, fillText }, { getContext }] = [pen, canvas];
  pen.reset = function () {
    globalThis.writtenNames = new Map();
    reset.call(this);
  };
  pen.fillText = function (text, x, y) {
    globalThis.writtenNames.set(text, { x, y });
    fillText.call(this, text, x, y);
  };
  navigator.clipboard.writeText = async (text) => void (globalThis.copiedText = text);
  canvas.getContext = function (kind, options) {
    return getContext.call(this, kind, { ...options, preserveDrawingBuffer: true });
  };
}

export class View {
  /** Console errors, exceptions, and requests for anything but the page. */
  problems = [];

  static async open(browser, file, viewport = { width: 1100, height: 720 }) {
    const [view, url] = [new View(), pathToFileURL(file).href];
    const page = (view.page = await browser.newPage({ viewport, offline: true, reducedMotion: "reduce" }));
    page.setDefaultTimeout(120_000);
    page.on("console", (message) => message.type() === "error" && view.problems.push(message.text()));
    page.on("pageerror", (error) => view.problems.push(error.message));
    page.on("request", (request) => request.url() !== url && view.problems.push(request.url()));
    await page.addInitScript(watchCanvases);
    await page.goto(url);
    await view.drawn();
    return view;
  }

  /** Opens a page for `check`, and fails on a console error too. */
  static async inspect(browser, file, check, viewport) {
    const view = await View.open(browser, file, viewport);
    try {
      assert.deepEqual(view.problems, []);
      await check(view);
      assert.deepEqual(view.problems, []);
    } finally {
      await view.page.close();
    }
  }

  /** Waits for the frame that shows the newest state. */
  async drawn() {
    await this.page.locator("#view[aria-busy=false], #status:has-text('cannot be shown')").first().waitFor();
  }

  async click(selector, options) {
    await this.page.click(selector, options);
    await this.drawn();
  }

  /** Clicks a pixel of the view. */
  clickAt(position) {
    return this.click("canvas + canvas", { position });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.drawn();
  }

  async chooseAgent(name) {
    const options = await this.page.locator("#agent option").allTextContents();
    await this.page.selectOption("#agent", {
      index: options.findIndex((text) => text.startsWith(`${name},`)),
    });
    await this.drawn();
  }

  /** Presses a Copy button, and returns what went to the clipboard. */
  async copy(selector) {
    await this.click(selector);
    return this.page.evaluate(() => globalThis.copiedText);
  }

  /** The colour of the level at a pixel, without what is drawn over it. */
  colourAt({ x, y }) {
    return this.page.evaluate(
      ([x, y]) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context.drawImage(document.querySelector("canvas"), -Math.round(x), -Math.round(y));
        return [...context.getImageData(0, 0, 1, 1).data];
      },
      [x, y],
    );
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  /** The pixel of each name in the view. */
  async names() {
    return new Map(await this.page.evaluate(() => [...globalThis.writtenNames]));
  }

  /** A hash of the view, the share of it that the level covers, and whether that touches an edge. */
  pixels() {
    return this.page.evaluate(() => {
      const [solid, flat] = document.querySelectorAll("canvas");
      const { width, height } = solid;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      const read = (canvas) => {
        context.drawImage(canvas, 0, 0);
        return new Uint32Array(context.getImageData(0, 0, width, height).data.buffer);
      };
      const level = read(solid);
      let [covered, isClipped] = [0, false];
      level.forEach((pixel, at) => {
        if (pixel === level[0]) return;
        covered += 1;
        isClipped ||= at < width || at >= level.length - width || (at + 1) % width < 2;
      });
      const hash = read(flat).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0);
      return { hash, share: covered / level.length, colours: new Set(level).size, isClipped };
    });
  }
}
