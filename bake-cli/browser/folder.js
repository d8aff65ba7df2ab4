// A fresh folder to run `navbake` in, with the house baked.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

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

  /** Returns the standard output. The arguments are split at spaces. */
  navbake(line, exitCode = 0) {
    const run = spawnSync(NAVBAKE, line.split(" "), { cwd: this.root, encoding: "utf8" });
    assert.equal(run.status, exitCode, `navbake ${line}: ${run.error ?? run.stderr}`);
    return run.stdout;
  }
}
