// A fresh folder to run `navbake` in, with the house baked.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");
const NAVBAKE = resolve(process.env.NAVBAKE ?? join(ROOT, "target/debug/navbake"));

export class Folder {
  root = mkdtempSync(join(tmpdir(), "navbake-"));

  /** Holds `house.glb`, and `house.navmap` for the flyer `drone` and the walker `guard`. */
  constructor() {
    process.on("exit", () => rmSync(this.root, { recursive: true, force: true }));
    copyFileSync(join(ROOT, "fixtures/house.glb"), this.path("house.glb"));
    this.navbake("bake house.glb --voxel-size 0.1 --flyer drone:0.15 --walker guard:0.25:1.8:0.3");
  }

  /** Adds `garden.navmap`, which has areas and traversals, for the same agents. */
  bakeGarden() {
    copyFileSync(join(ROOT, "fixtures/garden.glb"), this.path("garden.glb"));
    this.navbake(
      "bake garden.glb --voxel-size 0.1 --flyer drone:0.15 --walker guard:0.25:1.8:0.3 --drop 2.5",
    );
  }

  path(name) {
    return join(this.root, name);
  }

  read(name) {
    return readFileSync(this.path(name));
  }

  write(name, text) {
    writeFileSync(this.path(name), text);
  }

  writeLines(name, objects) {
    this.write(name, objects.map((object) => `${JSON.stringify(object)}\n`).join(""));
  }

  /** Returns the standard output. The arguments are a list, or a line that is split at spaces. */
  navbake(line, exitCode = 0) {
    const run = spawnSync(NAVBAKE, Array.isArray(line) ? line : line.split(" "), {
      cwd: this.root,
      encoding: "utf8",
    });
    assert.equal(run.status, exitCode, `navbake ${line}: ${run.error ?? run.stderr}`);
    return run.stdout;
  }

  /** Runs text in a shell, as if it were pasted. Returns the status word that `navbake path` printed. */
  paste(text) {
    const env = { ...process.env, PATH: `${dirname(NAVBAKE)}${delimiter}${process.env.PATH}` };
    const run = spawnSync("sh", ["-c", text], { cwd: this.root, encoding: "utf8", env });
    const status = run.stdout.match(/^(found|unreachable|\w+_blocked|out_of_\w+):/m)?.[1];
    assert.equal(run.status, status === "found" ? 0 : 1, `${text}: ${run.stderr}`);
    return status;
  }

  /** Writes a scene of boxes, each `[name, least corner, greatest corner]`, and markers, each `[name, point]`. */
  writeScene(name, things) {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) => [bits & 1, (bits >> 1) & 1, bits >> 2]);
    const sides = ["0231", "4576", "0154", "2673", "0462", "1375"];
    const indices = sides.flatMap((side) => [0, 1, 2, 0, 2, 3].map((corner) => Number(side[corner])));
    const bytes = Buffer.concat([Buffer.from(Float32Array.from(corners).buffer), Buffer.from(indices)]);
    const nodes = things.map(([name, min, max]) => ({
      name,
      translation: min,
      ...(max && { mesh: 0, scale: max.map((at, axis) => at - min[axis]) }),
    }));
    const document = {
      asset: { version: "2.0" },
      scenes: [{ nodes: [...nodes.keys()] }],
      nodes,
      meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
      accessors: [
        { bufferView: 0, componentType: 5126, count: 8, type: "VEC3", min: [0, 0, 0], max: [1, 1, 1] },
        { bufferView: 1, componentType: 5121, count: 36, type: "SCALAR" },
      ],
      bufferViews: [
        { buffer: 0, byteLength: 96 },
        { buffer: 0, byteOffset: 96, byteLength: 36 },
      ],
      buffers: [
        { byteLength: bytes.length, uri: `data:application/gltf-buffer;base64,${bytes.toString("base64")}` },
      ],
    };
    this.write(name, JSON.stringify(document));
  }
}
