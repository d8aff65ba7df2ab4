// Everything that is drawn as lines, dots and names.

import { heightOf, shownPoses, spaceOf, startName, toCells, toMetres } from "./level.js";
import { Pen } from "./pen.js";
import { Access, linkName, regionName } from "./reach.js";
import { columnAt, sectorSpots } from "./slice.js";
import { placeAt } from "./timeline.js";
import { drawArrows, drawLeaps, nameAreas } from "./traversals.js";
import { between, distance, plus } from "./vector.js";

/** How far over the cut, in metres, things still count as on its storey. */
const HEADROOM = 1;
/** The seconds of a track that trail behind its bot. */
const TRAIL = 4;
/** More bots than this have thin trails, and names only from close by. */
const FEW_BOTS = 12;

/** @type {WeakMap<Slice, ReturnType<typeof sectorSpots>>} */
const spotsOf = new WeakMap();

/** @param {CanvasRenderingContext2D} context @param {import("./camera.js").Camera} camera
 * @param {App} app @param {Slice} slice */
export function annotate(context, camera, app, slice) {
  const { level, state } = app;
  const { data } = level;
  const pen = new Pen(context, camera, (point) => {
    const height = toCells(data, point)[1];
    const isBuried =
      state.layers.solids && !state.layers.seeThrough && height < columnAt(data, slice, point).floor - 1.5;
    return height <= state.layer + 1 + HEADROOM / data.cell && !isBuried;
  });
  if (state.layers.graph) drawGraph(pen, app);
  if (state.layers.leaps) drawLeaps(pen, app);
  if (state.layers.arrows) drawArrows(pen, app);
  if (state.layers.marks) drawFindings(pen, app);
  if (state.layers.paths) drawRoutes(pen, app);
  if (state.layers.tracks) drawTracks(pen, app);
  data.fields[state.field]?.sources.slice(0, 500).forEach((source) => pen.dot(source, data.colours.ink, 5));
  drawChoices(pen, app);
  drawStart(pen, app);
  if (state.layers.areas && state.layers.names) nameAreas(pen, app);
  if (state.layers.sectors && state.layers.names) nameSectors(pen, app, slice);
  if (state.layers.markers) drawMarkers(pen, app);
  if (state.layers.names) nameThings(pen, app);
  pen.writeNames();
  pen.compass();
}

/** With a sector chosen, only its links are drawn. @param {Pen} pen @param {App} app */
function drawGraph(pen, { level: { data }, state }) {
  const links = data.links.filter((it) =>
    state.sector < 0 ? pen.isOpen(it.position) : it.sectors.includes(state.sector),
  );
  for (const { sectors, position, door, fits } of links.slice(0, 3000)) {
    const [a, b] = sectors.map((sector) => data.sectors[sector].inside);
    const colour = fits[state.agent]
      ? door === null
        ? data.colours.link
        : data.colours.access[1]
      : data.colours.access[2];
    pen.line([a, position, b], colour, 1.5, { alwaysSolid: true });
    pen.dot(position, colour, 3);
    [a, b].forEach((end) => pen.dot(end, data.colours.link, 4, { hollow: true }));
  }
}

/** @param {Pen} pen @param {App} app */
function drawRoutes(pen, { level: { data }, state }) {
  data.routes.forEach(({ agent, points, ends, found, colour }, index) => {
    const isFaded = state.route >= 0 ? state.route !== index : agent !== state.agent;
    pen.line(points, colour, 3.5, { opacity: isFaded ? 0.25 : 1 });
    if (data.agents.length > 1 && state.layers.names)
      pen.name(`${data.agents[agent].name}'s path`, halfway(points) ?? ends[0], colour, {
        leeway: 2,
      });
    if (isFaded) return;
    pen.dot(ends[0], colour, 6);
    pen.dot(ends[1], colour, 6, { hollow: true });
    if (!found) pen.name("not reached", ends[1], colour, { weight: 700, lift: -18 });
  });
}

/** The point that is half of a line's length along it. @param {Vec[]} points */
function halfway(points) {
  const lengths = points.slice(1).map((point, index) => distance(points[index], point));
  let left = lengths.reduce((sum, length) => sum + length, 0) / 2;
  for (const [index, length] of lengths.entries()) {
    if (left < length) return between(points[index], points[index + 1], left / length);
    left -= length;
  }
  return points.at(0);
}

/** The chosen one in full, or else the first mark of each. @param {Pen} pen @param {App} app */
function drawFindings(pen, { level: { data }, state }) {
  const chosen = data.findings[state.finding];
  for (const mark of chosen?.marks ?? data.findings.flatMap((finding) => finding.marks.slice(0, 1))) {
    const width = chosen ? 3 : 1.5;
    pen.boxes(mark.boxes, mark.colour, width);
    pen.line(mark.points, mark.colour, width + 1);
    for (const end of [...mark.points.slice(0, 1), ...mark.points.slice(-1)])
      pen.dot(end, mark.colour, mark.kind === "narrow" ? 8 : 3 + width, { hollow: mark.kind === "narrow" });
    // The start is named where reach is judged from.
    if (mark.kind === "start" && chosen?.start && state.start === chosen.start) continue;
    const anchor = mark.boxes.length ? between(mark.boxes[0][0], mark.boxes[0][1], 0.5) : mark.points.at(-1);
    const lift = mark.kind === "narrow" ? -22 : 20;
    if (anchor)
      pen.name(mark.label, anchor, mark.colour, { weight: 700, size: 12, lift, leeway: chosen ? 4 : 0 });
  }
}

/** @param {Pen} pen @param {App} app */
function drawTracks(pen, { level: { data }, state }) {
  const isThere = (/** @type {Track} */ { times, vanishes }) =>
    times[0] <= state.time && !(vanishes && state.time >= times[times.length - 1]);
  const bots = data.tracks.filter(isThere).map((track) => ({ track, now: placeAt(track, state.time) }));
  const areFew = bots.length <= FEW_BOTS;
  for (const { track, now } of bots) {
    const then = placeAt(track, state.time - TRAIL);
    const trail = [then.point, ...track.points.slice(then.next, now.next), now.point];
    pen.line(trail, track.colour, areFew ? 2.5 : 1, { opacity: areFew ? 1 : 0.5 });
  }
  for (const { track, now } of bots) {
    // A body is drawn to scale, so that one sees whether two touch.
    const pixels = track.radius * pen.camera.pixelsPerMetre(pen.camera.project(now.point)[2]);
    pen.dot(now.point, track.colour, track.radius ? Math.max(pixels, 3) : 6, {
      hollow: !pen.isOpen(now.point),
    });
    const isNamed = areFew || !track.radius || pixels > 20;
    if (state.layers.names && isNamed) pen.name(track.bot, now.point, track.colour, { weight: 700 });
  }
}

/** @param {Pen} pen @param {App} app */
function drawChoices(pen, { level: { data }, state, answers }) {
  const { ink, access, lit } = data.colours;
  const bold = { weight: 700, size: 12, leeway: 4 };
  for (const link of answers.verdict?.links ?? []) {
    const colour = between(access[answers.verdict?.access ?? Access.cutOff], ink, 0.15);
    pen.boxes([[-0.5, 0.5].map((side) => plus(link.position, link.size, side))], colour, 2.5);
    pen.name(linkName(data, link), link.position, colour, bold);
  }
  if (state.region >= 0) {
    const space = spaceOf(data, state);
    const point = answers.spot?.point ?? space.regions[state.region].inside;
    pen.name(`Cut off: ${regionName(data, space, state.region)}`, point, between(lit, ink, 0.35), {
      ...bold,
      lift: 22,
    });
  }
  if (state.hit && answers.spot?.isTight) {
    pen.line([state.hit.point, answers.spot.point], ink, 1.5, { alwaysSolid: true });
    pen.dot(answers.spot.point, ink, 3);
  }
  if (state.hit) pen.dot(state.hit.point, ink, 5, { hollow: true });
  answers.ends.forEach((end, index) => {
    if (!end) return;
    pen.dot(end.point, ink, 5);
    pen.name(["from", "to"][index], end.point, ink, bold);
  });
}

/** A ring, which is hollow on another storey. @param {Pen} pen @param {App} app */
function drawStart(pen, { level: { data }, state: { start, layers } }) {
  if (!start || !(layers.free || layers.behindDoors || layers.cutOff)) return;
  const colour = between(data.colours.access[Access.free], data.colours.ink, 0.35);
  const isOpen = pen.isOpen(start.point);
  pen.dot(start.point, colour, 8, { hollow: true });
  if (isOpen) pen.dot(start.point, colour, 4.5);
  const text = `Start: ${start.name ?? startName(data, start)}${isOpen ? "" : " (another storey)"}`;
  if (layers.names) pen.name(text, start.point, colour, { weight: 700, size: 12, lift: -22, leeway: 4 });
}

/** @param {Pen} pen @param {App} app @param {Slice} slice */
function nameSectors(pen, { level: { data }, state }, slice) {
  const rank = (/** @type {Sector} */ sector) => (sector.named ? 0 : sector.outdoors ? 2 : 1);
  const spots = spotsOf.get(slice) ?? sectorSpots(slice, data.sectors.length);
  spotsOf.set(slice, spots);
  spots.sort((a, b) => rank(data.sectors[a.sector]) - rank(data.sectors[b.sector]) || b.area - a.area);
  for (const { sector, area, x, z } of spots) {
    const [info, point] = [data.sectors[sector], toMetres(data, [x, state.layer + 1, z])];
    const pixels = Math.sqrt(area) * data.cell * pen.camera.pixelsPerMetre(pen.camera.project(point)[2]);
    const style = rank(info) === 2 ? { size: 11, weight: 400 } : { size: 13, weight: 600 };
    const isOverNothing = rank(info) === 2 && columnAt(data, slice, point).floor <= 0;
    if (pixels > [0, 36, 160][rank(info)] && !isOverNothing && (info.named || !data.voids[sector]))
      pen.name(info.name, point, data.colours.ink, { ...style, lift: 0, leeway: info.named ? 1 : 0 });
  }
}

/** @param {Pen} pen @param {App} app */
function drawMarkers(pen, { level: { data }, state }) {
  const isDrawn = (/** @type {Vec} */ point) =>
    toCells(data, point).every((at, axis) => at >= 0 && at <= data.size[axis]);
  for (const { name, position } of data.markers.filter(
    (it) => isDrawn(it.position) && pen.isOpen(it.position),
  )) {
    pen.dot(position, data.colours.marker, 4);
    if (state.layers.names && name !== state.start?.name)
      pen.name(name, position, data.colours.marker, { lift: -15 });
  }
}

/** Only those that are large on the screen. @param {Pen} pen @param {App} app */
function nameThings(pen, { level, state }) {
  const cut = heightOf(level.data, state.layer);
  for (const { thing, stands, bounds } of shownPoses(level, state)) {
    const middle = between(bounds[0], bounds[1], 0.5);
    const pixels = distance(bounds[0], bounds[1]) * pen.camera.pixelsPerMetre(pen.camera.project(middle)[2]);
    if (stands && pixels > 14 * thing.name.length + 40 && bounds[0][1] < cut && pen.isOpen(middle)) {
      pen.name(thing.name, middle, between(thing.colour, level.data.colours.ink, 0.4), { lift: 0 });
    }
  }
}
