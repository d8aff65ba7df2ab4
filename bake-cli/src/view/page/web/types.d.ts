// What `page/mod.rs` writes, and the state that the page keeps. Lengths are in metres unless they say cells.

type Vec = number[];
type Colour = number[];
type Packed = { count: number; columns: string[] };
/** Eight numbers a face, in cells: axis, plane, u, v, width, height, lesser label, greater label. */
type Faces = Int32Array;

type Sector = {
  name: string;
  colour: Colour;
  named: boolean;
  outdoors: boolean;
  volume: number;
  bounds: Vec[];
  inside: Vec;
};
type Region = { group: number; volume: number; inside: Vec };
type Agent = { name: string; radius: number; walks: boolean; regions: Region[]; faces: Packed };
type Thing = { name: string; kind: string; isOpen: boolean; counts: number[]; colour: Colour };
type Area = { name: string; colour: Colour; bounds: Vec[]; anchor: Vec; floors: Packed; volume: Packed };
type Arrow = { name: string; kind: string; ends: Vec[]; bothWays: boolean; isOn: boolean; colour: Colour };
/** One walker's found traversals of one kind. */
type Leaps = { agent: number; kind: string; ends: Vec[][]; colour: Colour };
type Route = { label: string; found: boolean; ends: Vec[]; points: Vec[]; colour: Colour };
type Field = { label: string; unit: string; sources: Vec[]; walks: boolean; farthest: number; faces: Packed };
type Track = {
  bot: string;
  times: number[];
  points: Vec[];
  radius: number;
  vanishes: boolean;
  colour: Colour;
};
type Mark = { label: string; kind: string; points: Vec[]; boxes: Vec[][]; colour: Colour };

type Data = {
  title: string;
  notes: string[];
  origin: Vec;
  cell: number;
  size: Vec;
  content: Vec[];
  height: number;
  storeys: number[];
  agent: number | null;
  colours: Record<"ink" | "solid" | "pocket" | "marker" | "link", Colour> &
    Record<"access" | "bands", Colour[]>;
  rooms: Packed;
  sectors: Sector[];
  links: { sectors: number[]; position: Vec; door: string | null; fits: boolean[] }[];
  agents: Agent[];
  things: Thing[];
  triangles: string;
  areas: Area[];
  arrows: Arrow[];
  leaps: Leaps[];
  markers: { name: string; position: Vec }[];
  routes: Route[];
  fields: Field[];
  tracks: Track[];
  marks: Mark[];
};

/** One pose of a door, window or obstacle: a run of the level's corners. */
type Pose = { thing: Thing; stands: boolean; first: number; count: number; bounds: Vec[] };
/** Each of `areas` has its floors, then its volume. */
type Level = { data: Data; rooms: Faces; corners: Float32Array; poses: Pose[]; areas: Faces[][] };

/** A grid over X and Z. Each texel is the label at the cut, then the height in cells of the floor under it. */
type Slice = { texels: Float32Array; width: number; depth: number; stride: number };

type Hit = { point: Vec; normal: Vec; label: number; thing?: Thing };

type State = {
  layers: Record<string, boolean>;
  /** The highest layer of cells that is drawn. */
  layer: number;
  agent: number;
  /** The region of the agent that the others are judged from. */
  home: number;
  /** Indices, or -1 for none. */
  field: number;
  sector: number;
  route: number;
  mark: number;
  hit?: Hit;
  /** The start and the goal of the command on offer. */
  ends: (Vec | undefined)[];
  time: number;
};

/** What the panels can do. */
type App = {
  level: Level;
  state: State;
  change(changes: Partial<State>): void;
  flyTo(points: Vec[], cutHeight: number): void;
  /** Calls back after every change. */
  watch(listener: () => void): void;
};

/** The faces of the chosen agent and field, once they are needed, and the cut through each layer. */
type Shown = {
  rooms: Slice;
  space?: { faces: Faces; slice: Slice };
  field?: { faces: Faces; slice: Slice };
};
