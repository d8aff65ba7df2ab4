// The commands that a page offers are pasted into a shell, and must answer as the page does.

import assert from "node:assert/strict";
import { existsSync, mkdirSync } from "node:fs";
import { after, test } from "node:test";
import { Folder } from "./folder.js";
import { View, launch } from "./page.js";

const folder = new Folder();
const browser = await launch();
after(() => browser.close());

const inspect = (check) => View.inspect(browser, folder.path("page.html"), check);

/** Picks two pixels as the ends, and pastes the command. */
async function pasteTrip(view, from, to) {
  for (const [pixel, button] of [
    [from, "#from"],
    [to, "#to"],
  ]) {
    await view.clickAt(pixel);
    await view.click(button);
  }
  return pasteCommand(view);
}

/** Returns the status of the card's command, once that agrees with the card. */
async function pasteCommand(view) {
  const command = await view.copy("#copy-command");
  const status = folder.paste(command);
  const isPromised = (await view.text("#outcome")).startsWith("There is a path");
  assert.equal(status, isPromised ? "found" : "unreachable", command);
  return status;
}

async function pasteBetween(view, from, to) {
  await view.click("#top");
  const names = await view.names();
  return pasteTrip(view, names.get(from), names.get(to));
}

test("a door that must open is allowed, and a sealed room is not reached", () => {
  folder.navbake("view house.navmap -o page.html");
  return inspect(async (view) => {
    assert.equal(await pasteBetween(view, "Kitchen", "LivingRoom"), "found");
    assert.match(await view.text("#outcome"), /if it may open doors/);
    await view.press("Escape");
    assert.equal(await pasteBetween(view, "Kitchen", "Vault"), "unreachable");
  });
});

test("clicks all over the house agree, for a flyer and a walker", () => {
  folder.navbake("view house.navmap -o page.html --open Front --bounds -1,-1,-1,11.5,2.5,9.5");
  return inspect(async (view) => {
    await view.click("#top");
    const names = await view.names();
    await view.clickAt(names.get("Hall"));
    await view.click("#from");
    // Steps by two irrational shares spread the clicks evenly, over furniture too.
    const spread = [1, 2, 3, 4, 5, 6].map((step) => ({
      x: 130 + 520 * ((step * 0.618) % 1),
      y: 110 + 420 * ((step * 0.755) % 1),
    }));
    const statuses = new Set();
    for (const agent of ["drone", "guard"]) {
      await view.chooseAgent(agent);
      for (const pixel of [...spread, names.get("Vault")]) {
        await view.clickAt(pixel);
        if (await view.page.isDisabled("#to")) continue;
        await view.click("#to");
        statuses.add(await pasteCommand(view));
      }
    }
    assert.deepEqual([...statuses].sort(), ["found", "unreachable"]);
  });
});

test("with --bounds, a door that is open outside them still counts", () => {
  folder.navbake("view house.navmap -o page.html --open Front --open KitchenDoor --bounds 0,-1,0,10.6,2.5,3");
  return inspect(async (view) => {
    assert.doesNotMatch(await view.text("[aria-label='Doors and obstacles']"), /KitchenDoor/);
    assert.equal(await pasteBetween(view, "Kitchen", "LivingRoom"), "found");
    assert.match(await view.text("#command"), /--open KitchenDoor/);
  });
});

const DOOR = `-Jo's "door" $(touch hacked)`;
const AGENT = "-big $bot's";
const MAP = `-my maps/it's "a" $HOME; map.navmap`;
mkdirSync(folder.path("-my maps"));
folder.writeScene("rooms.gltf", [
  ["Floor", [0, -0.2, 0], [8, 0, 4]],
  ["Roof", [0, 2.6, 0], [8, 2.8, 4]],
  ["West", [-0.2, 0, 0], [0, 2.6, 4]],
  ["East", [8, 0, 0], [8.2, 2.6, 4]],
  ["North", [0, 0, -0.2], [8, 2.6, 0]],
  ["South", [0, 0, 4], [8, 2.6, 4.2]],
  ["Wall1", [3.9, 0, 0], [4.1, 2.6, 1.5]],
  ["Wall2", [3.9, 0, 2.5], [4.1, 2.6, 4]],
  [`${DOOR}-door`, [3.95, 0, 1.5], [4.05, 2.6, 2.5]],
  ["Bob's crate-obstacle", [4.2, 0, 1], [5, 2.6, 3]],
  ["Left", [2, 1, 2]],
  ["Right", [6.5, 1, 2]],
]);
folder.navbake([
  "bake",
  "rooms.gltf",
  `--output=${MAP}`,
  "--voxel-size=0.1",
  `--flyer=${AGENT}:0.2`,
  "--flyer=b:0",
]);
const ENDS = [
  { x: 150, y: 340 },
  { x: 650, y: 340 },
];
const UNBLOCK = [
  { op: "remove", id: "Bob's crate" },
  { op: "save", file: "never written.save" },
];

async function pasteAcross(view) {
  await view.click("#top");
  return pasteTrip(view, ...ENDS);
}

test("awkward names of folders, maps, agents, doors and scripts stay text", () => {
  folder.writeLines("-a 'script'.jsonl", UNBLOCK);
  folder.navbake(["view", "-o", "page.html", `--open=${DOOR}`, "--script=-a 'script'.jsonl", "--", MAP]);
  return inspect(async (view) => {
    assert.equal(await pasteAcross(view), "found");
    assert.doesNotMatch(await view.text("#command"), /may-open/);
    assert.ok(!existsSync(folder.path("hacked")) && !existsSync(folder.path("never written.save")));
  });
});

test("a script from standard input is carried in the command", () => {
  folder.writeLines("in.jsonl", [...UNBLOCK, { op: "door", name: DOOR, open: true }]);
  folder.paste("navbake view ./-my*/*.navmap -o page.html --script - < in.jsonl && rm in.jsonl && false");
  return inspect(async (view) => assert.equal(await pasteAcross(view), "found"));
});

test("what a script puts in the way stops the command too", () => {
  folder.writeLines("wall.jsonl", [
    UNBLOCK[0],
    { op: "add", id: "w", box: { center: [4, 1, 2], size: [1, 5, 5] } },
  ]);
  folder.navbake(["view", "-o", "page.html", "--script=wall.jsonl", "--", MAP]);
  return inspect(async (view) => assert.equal(await pasteAcross(view), "unreachable"));
});

test("a check page's commands bake the map that is missing, and follow each rule", () => {
  const [door, trip] = [`open = [${JSON.stringify(DOOR)}]`, '[[level.rule]]\nfrom = "Left"\nto = "Right"'];
  const lines = ["voxel_size = 0.1", `[agents.${JSON.stringify(AGENT)}]`, "radius = 0.2"];
  lines.push("[[level]]", 'scene = "../rooms.gltf"', 'map = "not there.navmap"');
  lines.push(trip, door, trip, door, `remove = ["Bob's crate"]`, 'expect = "sealed"');
  folder.write("-my maps/a's.toml", lines.join("\n"));
  folder.navbake(["check", "--config=-my maps/a's.toml", "--in-memory", "--html", "page.html"], 1);
  return inspect(async (view) => {
    for (const [index, status] of ["unreachable", "found"].entries()) {
      await view.click(`[aria-label=Findings] .rows > button >> nth=${index}`);
      assert.equal(folder.paste(await view.copy(".more button")), status);
      assert.equal(await pasteAcross(view), status);
    }
  });
});

test("a place that only a traversal leads to says so, and the command may use it", () => {
  folder.bakeGarden();
  folder.navbake("view garden.navmap -o page.html --agent guard --start Spawn");
  return inspect(async (view) => {
    await view.click("#storeys button:text('All')");
    assert.equal(await pasteBetween(view, "Bench", "Lookout"), "found");
    assert.match(await view.text("#access"), /^guard cannot get here unless it may use Ladder/);
  });
});
