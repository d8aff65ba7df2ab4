// The page by keyboard, in small windows, and on its timeline.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Folder } from "./folder.js";
import { View, launch } from "./page.js";

const folder = new Folder();
const browser = await launch();
after(() => browser.close());

folder.writeLines("tracks.jsonl", [
  { bot: "scout", time: 0, at: [-2, 1, 11] },
  { bot: "scout", time: 6000, at: [12, 1, 11] },
]);
folder.navbake("view house.navmap -o page.html --tracks tracks.jsonl");
const inspect = (check, viewport) => View.inspect(browser, folder.path("page.html"), check, viewport);

/** Presses Tab until an element has the focus. */
async function tabTo(view, id) {
  for (let presses = 0; presses < 20; presses++) {
    await view.press("Tab");
    if (await view.page.isVisible(`#${id}:focus`)) return;
  }
  assert.fail(`Tab does not reach #${id}`);
}

test("the keyboard alone orbits, pans, zooms and asks about a point", () =>
  inspect(async (view) => {
    const rooms = async () => {
      const names = await view.names();
      const [kitchen, living] = [names.get("Kitchen"), names.get("LivingRoom")];
      const [x, y] = [living.x - kitchen.x, living.y - kitchen.y];
      return { kitchen, apart: Math.hypot(x, y), angle: Math.atan2(y, x) };
    };
    await tabTo(view, "flat");
    assert.ok(await view.page.isVisible("#sight"));
    await view.press("t");
    const first = await rooms();
    await view.press("ArrowLeft", "ArrowLeft", "ArrowLeft");
    assert.ok(Math.abs((await rooms()).angle - first.angle) > 0.3);
    await view.press("ArrowRight", "ArrowRight", "ArrowRight", "+");
    assert.ok((await rooms()).apart > 1.15 * first.apart);
    await view.press("-", "Shift+ArrowLeft");
    assert.ok((await rooms()).kitchen.x > first.kitchen.x + 25);

    const sight = await view.page.$eval("#view", (it) => ({ x: it.clientWidth / 2, y: it.clientHeight / 2 }));
    // Names lie nearer to the eye than what pans by a key's step, so it takes a few rounds.
    const steps = (offset, keys) => Array(Math.floor(Math.abs(offset) / 40)).fill(keys[Number(offset > 0)]);
    for (let round = 0; round < 2; round++) {
      const { kitchen } = await rooms();
      await view.press(...steps(kitchen.x - sight.x, "ad"), ...steps(kitchen.y - sight.y, "ws"));
    }
    await view.press("Enter");
    assert.equal(await view.text("#sector"), "Kitchen");
    await tabTo(view, "from");
    await view.press("Enter");
    assert.ok((await view.names()).has("from"));
    await view.press("Escape");
    assert.ok(await view.page.isHidden("#card"));
  }));

/** Runs in the page: the controls that are off the screen, or under something else, once scrolled to. */
function controlsOutOfReach() {
  const controls = [...document.querySelectorAll("button, input, select")].filter((it) =>
    it.checkVisibility(),
  );
  const isInReach = (control) => {
    if (control.closest("aside")) control.scrollIntoView({ block: "center" });
    const { left, right, top, bottom } = control.getBoundingClientRect();
    const isOnScreen = left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight;
    return isOnScreen && control.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  };
  return controls.filter((it) => !isInReach(it)).map((it) => it.id || it.textContent);
}

/** Runs in the page: the share of the window in which the level is uncovered, on a grid of points. */
function shareOfView() {
  const shares = [...Array(20).keys()].map((step) => (step + 0.5) / 20);
  const found = shares.flatMap((x) =>
    shares.map((y) => document.elementFromPoint(x * innerWidth, y * innerHeight)),
  );
  return found.filter((it) => it.tagName === "CANVAS").length / found.length;
}

for (const [width, height] of [
  [390, 760],
  [720, 800],
  [720, 390],
]) {
  test(`in a window of ${width} by ${height}, every control is in reach and the card covers nothing`, () =>
    inspect(
      async (view) => {
        const uncovered = await view.page.evaluate(shareOfView);
        assert.ok(uncovered > 0.35, `${uncovered}`);
        assert.ok(!(await view.pixels()).isClipped);
        await view.clickAt((await view.names()).get("LivingRoom"));
        await view.click("#from");
        await view.click("#to");
        assert.ok(await view.page.isVisible("#copy-command"));
        assert.equal(await view.page.evaluate(shareOfView), uncovered);
        assert.deepEqual(await view.page.evaluate(controlsOutOfReach), []);
      },
      { width, height },
    ));
}

test("holding the timeline's thumb pauses it", () =>
  inspect(async (view) => {
    const { page } = view;
    const time = async () => Number(await page.inputValue("#time"));
    const { x, y, height } = await page.locator("#time").boundingBox();
    await page.mouse.move(x + 8, y + height / 2);
    await page.$eval("#play", (button) => button.click());
    await page.waitForFunction(() => Number(document.getElementById("time").value) > 0);
    await page.mouse.down();
    await view.drawn();
    const held = await time();
    for (let frame = 0; frame < 3; frame++) await page.evaluate(() => new Promise(requestAnimationFrame));
    assert.deepEqual([await time(), await view.text("#play")], [held, "Play"]);
    await page.mouse.up();
  }));
