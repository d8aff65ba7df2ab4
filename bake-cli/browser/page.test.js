import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Folder } from "./folder.js";
import { View, launch } from "./page.js";

const folder = new Folder();
const browser = await launch();
after(() => browser.close());

const inspect = (file, check) => View.inspect(browser, folder.path(file), check);

function pageTest(name, flags, check) {
  test(name, () => {
    folder.navbake(`view house.navmap -o page.html ${flags}`.trim());
    return inspect("page.html", check);
  });
}

const SCRIPT_TAG = "</script><img src=x onerror=alert(1)>";
folder.writeLines("tracks.jsonl", [
  { bot: "scout", time: 0, at: [-2, 1, 11] },
  { bot: "scout", time: 8, at: [12, 1, 11] },
]);
folder.writeLines("script.jsonl", [
  { op: "add", id: SCRIPT_TAG, box: { center: [5, 0.5, 10], size: [1, 1, 1] } },
  { op: "path", id: SCRIPT_TAG, from: "Spawn", to: "HallSpot", agent: "drone", may_open: ["Front"] },
]);

pageTest("the whole house is drawn, with its rooms named", "", async (view) => {
  const { share, colours, isClipped } = await view.pixels();
  assert.ok(share > 0.25 && colours > 100 && !isClipped, JSON.stringify({ share, colours, isClipped }));
  const names = await view.names();
  for (const room of ["Kitchen", "Hall", "LivingRoom"]) assert.ok(names.has(room), room);
  await view.click("#storeys button:text('2')");
  assert.ok((await view.names()).has("Landing") && !(await view.names()).has("Kitchen"));
});

const EVERYTHING = "--script script.jsonl --tracks tracks.jsonl";
pageTest("each layer changes the picture, and changes it back", EVERYTHING, async (view) => {
  const first = (await view.pixels()).hash;
  const boxes = await view.page.locator("[type=checkbox]:visible").all();
  assert.equal(boxes.length, 14);
  for (const box of boxes) {
    const layer = await box.getAttribute("name");
    await view.click(`[name=${layer}]`);
    assert.notEqual((await view.pixels()).hash, first, layer);
    await view.click(`[name=${layer}]`);
    assert.equal((await view.pixels()).hash, first, layer);
  }
});

test("areas and traversals are drawn, named and listed", () => {
  folder.bakeGarden();
  folder.navbake("view garden.navmap -o garden.html");
  return inspect("garden.html", async (view) => {
    const names = await view.names();
    for (const name of ["Pond", "Road", "Ladder"]) assert.ok(names.has(name), name);
    assert.match(await view.text("[aria-label=Traversals]"), /Ladder\.001.*drops\d+ found/);
    await view.click("[name=names]");
    for (const layer of ["areas", "arrows", "leaps"]) {
      const before = (await view.pixels()).hash;
      await view.click(`[name=${layer}]`);
      assert.notEqual((await view.pixels()).hash, before, layer);
    }
  });
});

pageTest("a click names the sector, at a point that the runtime puts in it", "", async (view) => {
  await view.click("#top");
  const names = await view.names();
  for (const room of ["Kitchen", "LivingRoom", "Vault"]) {
    await view.clickAt(names.get(room));
    assert.equal(await view.text("#sector"), room);
    folder.writeLines("ask.jsonl", [
      { op: "sector", at: (await view.text("#point")).split(",").map(Number) },
    ]);
    assert.equal(JSON.parse(folder.navbake("run house.navmap ask.jsonl")).sector, room);
    await view.click("#close");
  }
});

pageTest("dragging orbits, the wheel zooms, and Frame goes back", "", async (view) => {
  const { mouse } = view.page;
  const first = await view.pixels();
  await mouse.move(700, 400);
  await mouse.down();
  await mouse.move(800, 420);
  await mouse.up();
  await view.drawn();
  assert.notEqual((await view.pixels()).hash, first.hash);
  await mouse.wheel(0, -600);
  await view.page.waitForFunction(() => new Promise((done) => requestAnimationFrame(() => done(true))));
  await view.drawn();
  assert.ok((await view.pixels()).share > first.share);
  await view.click("#home");
  assert.ok(Math.abs((await view.pixels()).share - first.share) < 0.001);
});

pageTest("tracks play to their end, and can be scrubbed", "--tracks tracks.jsonl", async (view) => {
  await view.click("#top");
  const place = async () => (await view.names()).get("scout").x;
  const start = await place();
  await view.page.selectOption("#speed", "16");
  await view.page.click("#play");
  await view.page.waitForSelector("#clock:text('8.0 s')");
  await view.drawn();
  const end = await place();
  assert.ok(end > start + 200);
  assert.equal(await view.text("#play"), "Play");
  await view.page.fill("#time", "4");
  await view.drawn();
  assert.ok(Math.abs((await place()) - (start + end) / 2) < 1);
});

folder.writeLines("bots.jsonl", [
  { op: "bot", id: "walker", agent: "guard", at: [1, 0, 11], target: [9, 0, 11] },
  { op: "bot", id: "leaver", agent: "drone", at: [1, 1, 13] },
  { op: "tick", seconds: 0.05, count: 40 },
  { op: "remove", id: "leaver" },
  { op: "tick", seconds: 0.05, count: 40 },
]);
pageTest("a script's bots move, and one that is removed goes", "--script bots.jsonl", async (view) => {
  await view.click("#top");
  const first = await view.names();
  await view.page.fill("#time", "4");
  await view.drawn();
  const last = await view.names();
  assert.ok(last.get("walker").x > first.get("walker").x + 100);
  assert.deepEqual([first.has("leaver"), last.has("leaver")], [true, false]);
});

pageTest("a field is drawn with its scale", "--agent guard --field Spawn --limit 6", async (view) => {
  assert.match(await view.text("#farthest"), /^(6|5\.\d) m$/);
  const { hash } = await view.pixels();
  await view.page.selectOption("#field", "None");
  await view.drawn();
  assert.notEqual((await view.pixels()).hash, hash);
});

pageTest("names stay text", "--script script.jsonl", async (view) => {
  assert.ok((await view.text("[aria-label=Paths] .rows")).includes(SCRIPT_TAG));
  assert.ok((await view.text("[aria-label='Doors and obstacles'] .rows")).includes(SCRIPT_TAG));
  assert.equal(await view.page.locator("img").count(), 0);
});

pageTest("a coarsened map is drawn, and says so", "--max-faces 500", async (view) => {
  assert.match(await view.text("#notes"), /too large to draw in full/);
  assert.ok((await view.pixels()).share > 0.25);
});

pageTest("a part shows only the names in it", "--bounds 0,-1,0,3.5,2.5,8", async (view) => {
  const names = await view.names();
  assert.ok(names.has("Kitchen") && !names.has("LivingRoom") && !names.has("HallSpot"));
});

test("a click on a grid map, which has no floor, gives a point", () => {
  const rows = ["@@@@@@@@@", ...Array(7).fill("@.......@"), "@@@@@@@@@"];
  folder.write("grid.map", `type octile\nheight 9\nwidth 9\nmap\n${rows.join("\n")}\n`);
  folder.navbake("bake grid.map");
  folder.navbake("view grid.navmap -o grid.html");
  return inspect("grid.html", async (view) => {
    await view.click("#top");
    await view.clickAt({ x: 390, y: 340 });
    const at = (await view.text("#point")).split(",").map(Number);
    folder.writeLines("ask.jsonl", [{ op: "free", at }]);
    assert.equal(JSON.parse(folder.navbake("run grid.navmap ask.jsonl")).free, true);
  });
});

/** The first finding is listed and drawn, and a click on it moves the view. */
async function showsFindings(view, culprit) {
  const first = await view.pixels();
  await view.click("[name=marks]");
  assert.notEqual((await view.pixels()).hash, first.hash);
  await view.click("[name=marks]");
  await view.click("[aria-label=Findings] .rows button");
  assert.ok([...(await view.names()).keys()].some((name) => name.startsWith(culprit)));
  assert.notEqual((await view.pixels()).share, first.share);
}

test("check marks what is in the way", () => {
  const level = 'voxel_size = 0.1\n[agents.drone]\nradius = 0.15\n[[level]]\nscene = "house.glb"\n';
  folder.write("navbake.toml", `${level}[[level.rule]]\nfrom = "HallSpot"\nto = "KitchenSpot"\n`);
  folder.navbake("check --in-memory --html check.html", 1);
  return inspect("check.html", async (view) => {
    assert.match(await view.text("[aria-label=Findings]"), /cut off from HallSpot .*KitchenDoor/);
    assert.equal(await view.text("#title"), "house.glb");
    await showsFindings(view, "KitchenDoor");
  });
});

test("diff marks what changed", () => {
  const bake = "bake house.glb --voxel-size 0.1 --flyer drone:0.15";
  folder.navbake(`${bake} -o old.navmap --ignore Fridge`);
  folder.navbake(`${bake} -o new.navmap`);
  folder.navbake("diff old.navmap new.navmap --html diff.html");
  return inspect("diff.html", (view) => showsFindings(view, "Fridge"));
});
