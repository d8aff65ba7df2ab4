import assert from "node:assert/strict";
import { test } from "node:test";
import validator from "gltf-validator";
import { Folder } from "./folder.js";

const folder = new Folder();
folder.navbake("bake house.glb -o small.navmap --scale 0.5 --voxel-size 0.05");
folder.bakeGarden();
folder.writeLines("tracks.jsonl", [
  { bot: "scout", time: 0, at: [-2, 1, 11] },
  { bot: "scout", time: 8, at: [12, 1, 11] },
  { bot: "seen once", time: 0, at: [0, 1, 11] },
]);
folder.writeLines("script.jsonl", [
  { op: "add", id: "</script>", sphere: { center: [5, 0.5, 10], radius: 0.5 } },
  { op: "path", from: "Spawn", to: "HallSpot", agent: "drone", may_open: ["Front"] },
  { op: "path", from: "Spawn", to: "VaultSpot", agent: "drone" },
]);

for (const [name, flags] of Object.entries({
  "every layer": "house.navmap --script script.jsonl --tracks tracks.jsonl --agent guard --field Spawn",
  "areas and traversals": "garden.navmap",
  "another scale": "small.navmap",
  "a coarsened map": "house.navmap --max-faces 500",
  "a part with only air in it": "house.navmap --bounds 0,3,11,1,4,12",
})) {
  test(`the Khronos validator passes ${name}`, async () => {
    folder.navbake(`view ${flags} -o overlay.glb`);
    const { issues } = await validator.validateBytes(new Uint8Array(folder.read("overlay.glb")));
    assert.deepEqual(
      issues.messages.filter((message) => message.severity < 2),
      [],
    );
  });
}
