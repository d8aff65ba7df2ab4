// What the page says about where an agent can get, and why.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Folder } from "./folder.js";
import { View, launch } from "./page.js";

const folder = new Folder();
const browser = await launch();
after(() => browser.close());
folder.navbake("bake house.glb -o big.navmap --voxel-size 0.1 --flyer drone:0.15 --flyer big:0.6");

function viewTest(name, flags, check) {
  test(name, () => {
    folder.navbake(`view ${flags} -o page.html`);
    return View.inspect(browser, folder.path("page.html"), check);
  });
}

const isRed = ([red, green, blue]) => red > green + 40 && red > blue + 20 && green < blue + 25;

viewTest(
  "a map opens with reach shown from a named place, at its main floor",
  "house.navmap",
  async (view) => {
    for (const layer of ["free", "behindDoors", "cutOff"])
      assert.ok(await view.page.isChecked(`[name=${layer}]`));
    const names = await view.names();
    assert.ok(isRed(await view.colourAt(names.get("Vault"))));
    assert.ok(!isRed(await view.colourAt(names.get("LivingRoom"))));
    const start = (await view.text("#judged")).match(/^Judged from ([A-Za-z][\w-]*)/)[1];
    assert.ok(names.has(`Start: ${start}`), [...names.keys()].join());
    assert.deepEqual(await view.page.locator("#storeys button").allTextContents(), ["1", "2", "All"]);
    assert.equal(await view.text("#storeys [aria-pressed=true]"), "1");
  },
);

const UPSTAIRS = "house.navmap --start MainBedroomSpot";
viewTest("--start moves the place that reach is judged from, and the cut", UPSTAIRS, async (view) => {
  assert.equal(await view.text("#judged"), "Judged from MainBedroomSpot, in MainBedroom");
  assert.equal(await view.text("#storeys [aria-pressed=true]"), "2");
  await view.click("#top");
  await view.clickAt((await view.names()).get("Landing"));
  assert.match(await view.text("#access"), /^drone must open a door to get here: \w+Door is closed/);
  await view.click("#judge");
  assert.equal(await view.text("#judged"), "Judged from Landing");
  assert.equal(await view.text("#access"), "drone can get here.");
});

const TWO_FLYERS = "big.navmap --start LivingRoomSpot";
viewTest("every click in a room behind a narrow door blames the door", TWO_FLYERS, async (view) => {
  await view.chooseAgent("big");
  await view.click("#top");
  const { x, y } = (await view.names()).get("Kitchen");
  let clicks = 0;
  for (const across of [-40, 0, 40]) {
    for (const down of [-70, -25, 25, 70]) {
      await view.clickAt({ x: x + across, y: y + down });
      if ((await view.text("#sector")) !== "Kitchen") continue;
      clicks += 1;
      assert.match(await view.text("#access"), /^big cannot get here: KitchenDoor .*too tight for it/);
      assert.ok((await view.names()).has("KitchenDoor"));
    }
  }
  assert.ok(clicks >= 9, `${clicks}`);
});

viewTest("a sealed room is said to have no opening", "house.navmap --start HallSpot", async (view) => {
  await view.clickAt((await view.names()).get("Vault"));
  assert.match(await view.text("#access"), /^drone cannot get here: no opening leads into Vault/);
});

const TRIP = "house.navmap --agent drone --from Spawn --to HallSpot --open Front";
viewTest("a path says whose it is, whichever agent is chosen", TRIP, async (view) => {
  assert.match(await view.text("#judged"), /^Judged from Spawn/);
  await view.chooseAgent("guard");
  assert.ok((await view.names()).has("drone's path"));
  assert.equal(await view.text("[aria-label=Paths] .rows small"), "drone");
  await view.click("[aria-label=Paths] .rows button");
  assert.match(await view.text("#agent :checked"), /^drone/);
});

viewTest("a cut-off space lights up, with its room's name", "house.navmap --start HallSpot", async (view) => {
  const list = "[aria-label='Cut-off spaces']";
  await view.click(`${list} summary`);
  await view.click(`${list} .rows button:has(span:text-is('Vault'))`);
  const names = await view.names();
  assert.ok(names.has("Cut off: Vault"));
  const { x, y } = names.get("Cut off: Vault");
  const lit = await view.colourAt({ x, y: y + 22 });
  await view.press("Escape");
  const plain = await view.colourAt({ x, y: y + 22 });
  assert.ok(lit[2] > plain[2] + 30, `${lit} and ${plain}`);
  await view.clickAt((await view.names()).get("Vault"));
  assert.equal(await view.text(`${list} [aria-pressed=true] span`), "Vault");
  assert.ok((await view.names()).has("Cut off: Vault"));
});

test("each failure of a check has its own agent, doors and marks", () => {
  const rule = (lines) => `[[level.rule]]\n${lines.join("\n")}\n`;
  const config = [
    "voxel_size = 0.1\n[agents.drone]\nradius = 0.15\n[agents.big]\nradius = 0.6\n",
    '[[level]]\nscene = "house.glb"\n',
    rule(['agent = "big"', 'from = "LivingRoomSpot"', 'to = "KitchenSpot"', 'open = ["*"]']),
    rule(['agent = "drone"', 'from = "HallSpot"', 'to = "KitchenSpot"']),
    rule(['agent = "drone"', 'from = "HallSpot"', 'to = "Nowhere"']),
    rule(["max_bytes = 10"]),
  ];
  folder.write("navbake.toml", config.join(""));
  folder.navbake("check --in-memory --html check.html", 1);
  return View.inspect(browser, folder.path("check.html"), async (view) => {
    const row = (index) => `[aria-label=Findings] .rows > button >> nth=${index}`;
    const doors = () => view.text("[aria-label='Doors and obstacles'] .rows");
    assert.match(await view.text(row(2)), /no marker or sector "Nowhere"/);
    assert.match(await view.text(row(3)), /over its budget/);

    await view.click(row(1));
    assert.match(await view.text("#agent :checked"), /^drone/);
    assert.match(await doors(), /KitchenDoordoor/);
    assert.equal(await view.text("#judged"), "Judged from HallSpot, in Hall");
    assert.ok((await view.names()).has("KitchenDoor"));
    await view.clickAt((await view.names()).get("Kitchen"));
    assert.match(await view.text("#access"), /KitchenDoor is closed/);

    await view.click(row(0));
    assert.match(await view.text("#agent :checked"), /^big/);
    assert.match(await doors(), /KitchenDooropen door/);
    assert.ok([...(await view.names()).keys()].some((name) => name.startsWith("narrow: a radius of")));
    assert.match(await view.text(".more"), /the way narrows at/);
  });
});
