// Draws the solids and the layers that have volume.

import { Program, Textures } from "./gl.js";
import { FIRST_SECTOR, isSeenThrough, shownPoses, spaceOf, toCells } from "./level.js";
import { Access, accessOf } from "./reach.js";
import { SHADERS, Side } from "./shaders.js";
import { FACE } from "./unpack.js";
import { between } from "./vector.js";

const UNSEEN = [0, 0, 0, 0];
/** Of free space, by access. It lies over most floors, so what is in reach is the faintest. */
const VEILS = [85, 130, 165];
/** Nobody means to reach the hollow around a level, and it is often the largest thing in sight. */
const VOID_VEIL = 35;
const CUT_VEIL = 70;

export class Renderer {
  /** The uniforms that hold for a whole frame. */
  common = {};

  /** @param {HTMLCanvasElement} canvas @param {Level} level @param {State} state */
  constructor(canvas, level, state) {
    const gl = canvas.getContext("webgl2", { preserveDrawingBuffer: true, alpha: false });
    if (!gl) throw new Error("this browser has no WebGL 2");
    this.gl = gl;
    this.level = level;
    this.state = state;
    this.textures = new Textures(gl);
    this.faces = new Program(gl, SHADERS.faces);
    this.cut = new Program(gl, SHADERS.cut);
    this.mesh = new Program(gl, SHADERS.mesh);
  }

  /** @param {import("./camera.js").Camera} camera @param {Shown} shown */
  draw(camera, shown) {
    const { gl, state, level } = this;
    const { size, cell } = level.data;
    const [eye, slice] = [toCells(level.data, camera.eye), this.textures.ofSlice(shown.rooms)];
    this.common = {
      view: camera.matrix(cell),
      eye,
      size,
      top: state.layer + 1,
      stride: shown.rooms.stride,
      slice,
      pull: 0,
    };
    this.clear();
    if (state.layers.solids) this.drawSolids(shown.rooms);
    this.drawThings(true);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    if (shown.field) this.drawField(shown.field);
    if (shown.space) this.drawSpace(shown.space);
    if (state.layers.areas) this.drawAreas();
    this.drawThings(false);
    this.drawSectors(shown.rooms);
    if (shown.space && state.region >= 0) this.drawLitRegion(shown.space);
    this.textures.endFrame();
  }

  clear() {
    const { gl } = this;
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.enable(gl.DEPTH_TEST);
    gl.disable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(true);
    gl.clearColor(0.949, 0.957, 0.969, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /** @param {Faces} faces @param {Colour[]} colours @param {number} side */
  drawFaces(faces, colours, side, pull = 0) {
    const textures = { faces: this.textures.ofFaces(faces), palette: this.textures.ofPalette(colours) };
    this.faces.draw({ ...this.common, ...textures, side, pull }, (6 * faces.length) / FACE);
  }

  /** @param {Slice} slice @param {Colour[]} colours */
  drawCut(slice, colours) {
    this.cut.draw(
      { ...this.common, slice: this.textures.ofSlice(slice), palette: this.textures.ofPalette(colours) },
      6,
    );
  }

  /** Each face takes the colour of the sector in front of it. @param {Slice} slice */
  drawSolids(slice) {
    const { data, rooms } = this.level;
    const { solid, ink, pocket } = data.colours;
    const plain = between(solid, [255, 255, 255], 0.5);
    // Rooms are paler while reach is shown, so that an amber room is not taken for one behind a door.
    const { free, behindDoors, cutOff, sectors } = this.state.layers;
    const paleness = !sectors ? 1 : free || behindDoors || cutOff ? 0.6 : 0;
    const paints = [plain, plain, pocket, ...data.sectors.map((it) => between(it.colour, plain, paleness))];
    const colours = paints.map((paint, label) =>
      isSeenThrough(data, this.state, label) ? UNSEEN : [...paint, 255],
    );
    this.drawFaces(rooms, colours, Side.ofSolids);
    this.drawCut(slice, [[...ink, 255], UNSEEN, [...pocket, 255], ...data.sectors.map(() => UNSEEN)]);
  }

  /** @param {boolean} opaque Windows, and leaves in the pose that they are not in, are clear. */
  drawThings(opaque) {
    const { corners, data } = this.level;
    const uniforms = {
      ...this.common,
      corners: this.textures.ofCorners(corners),
      origin: data.origin,
      cell: data.cell,
    };
    for (const { thing, stands, first, count } of shownPoses(this.level, this.state)) {
      const opacity = stands ? (thing.kind === "window" ? 0.45 : 1) : 0.16;
      const colour = [...thing.colour.map((channel) => channel / 255), opacity];
      if (opaque === (opacity === 1)) this.mesh.draw({ ...uniforms, colour }, count, first);
    }
  }

  /** @param {{ faces: Faces, slice: Slice }} field */
  drawField({ faces, slice }) {
    const { fields, colours } = this.level.data;
    const bands = [UNSEEN, ...colours.bands.map((colour) => [...colour, 215])];
    if (fields[this.state.field].walks) this.drawFaces(faces, bands, Side.skin, 4e-4);
    else this.drawCut(slice, bands);
  }

  /** @param {{ faces: Faces, slice: Slice }} space */
  drawSpace({ faces, slice }) {
    const { level, state } = this;
    const [space, { walks }] = [spaceOf(level.data, state), level.data.agents[state.agent]];
    const isShown = [state.layers.free, state.layers.behindDoors, state.layers.cutOff];
    /** @param {(access: number) => number} opacity */
    const palette = (opacity) => [
      UNSEEN,
      ...space.regions.map(({ sector }, region) => {
        const access = accessOf(space, region, state.start);
        const isVoid = access === Access.cutOff && sector !== null && level.data.voids[sector];
        const colour = [...level.data.colours.access[access], isVoid ? VOID_VEIL : opacity(access)];
        return isShown[access] ? colour : UNSEEN;
      }),
    ];
    const veils = palette((access) => VEILS[access]);
    this.drawFaces(faces, veils, walks ? Side.skin : Side.farWalls, 8e-4);
    // A level without floors has nothing else to show a flyer's space on.
    if (!walks && level.data.storeys.length === 0)
      this.drawCut(
        slice,
        palette(() => CUT_VEIL),
      );
  }

  /** It glows through walls, and over the cut. @param {{ faces: Faces }} space */
  drawLitRegion({ faces }) {
    const { gl, level, state } = this;
    const { regions } = spaceOf(level.data, state);
    const colour = [...level.data.colours.lit, level.data.agents[state.agent].walks ? 220 : 110];
    gl.disable(gl.DEPTH_TEST);
    this.common = { ...this.common, top: level.data.size[1] };
    this.drawFaces(
      faces,
      [UNSEEN, ...regions.map((_, region) => (region === state.region ? colour : UNSEEN))],
      Side.skin,
    );
  }

  drawAreas() {
    const { data, areas } = this.level;
    areas.forEach(([floors, volume], index) => {
      const { colour } = data.areas[index];
      if (floors.length > 0) this.drawFaces(floors, [UNSEEN, [...colour, 150]], Side.skin, 1.2e-3);
      if (volume.length > 0) this.drawFaces(volume, [UNSEEN, [...colour, 70]], Side.skin, 1.2e-3);
    });
  }

  /** The chosen sector glows through walls. Without solids, all are drawn as volumes. @param {Slice} slice */
  drawSectors(slice) {
    const { gl, level, state } = this;
    /** @param {(sector: Sector, index: number) => Colour} paint */
    const palette = (paint) => [...Array(FIRST_SECTOR).fill(UNSEEN), ...level.data.sectors.map(paint)];
    if (state.layers.sectors && !state.layers.solids) {
      this.drawFaces(
        level.rooms,
        palette((it) => (it.outdoors ? UNSEEN : [...it.colour, 110])),
        Side.skin,
      );
      this.drawCut(
        slice,
        palette((it) => [...it.colour, it.outdoors ? 60 : 150]),
      );
    }
    if (state.sector < 0) return;
    const glow = palette((_, index) => (index === state.sector ? [20, 103, 230, 34] : UNSEEN));
    gl.disable(gl.DEPTH_TEST);
    this.drawFaces(level.rooms, glow, Side.skin);
    this.drawCut(slice, glow);
  }
}
