// Takes the README's picture of the house.

import { join } from "node:path";
import { Folder } from "./folder.js";
import { View, launch } from "./page.js";

const folder = new Folder();
folder.writeLines("trips.jsonl", [
  { op: "door", name: "Front", open: true },
  { op: "door", name: "KitchenDoor", open: true },
  { op: "path", id: "drone to the kitchen", agent: "drone", from: [6, 1.4, 10], to: "KitchenSpot" },
]);
folder.navbake("view house.navmap -o house.html --script trips.jsonl --bounds -0.6,-1,-0.6,11.2,6,10.3");
const browser = await launch();
try {
  const view = await View.open(browser, folder.path("house.html"), { width: 1280, height: 760 });
  await view.page.screenshot({ path: join(import.meta.dirname, "../../docs/images/house.png") });
} finally {
  await browser.close();
}
