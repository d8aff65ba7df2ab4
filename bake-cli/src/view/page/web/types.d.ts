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
type Link = {
  sectors: number[];
  position: Vec;
  size: Vec;
  door: string | null;
  isWindow: boolean;
  fits: boolean[];
};
/** `flag` names it on a command line. */
type Agent = { name: string; radius: number; walks: boolean; flag: string };
/** `size` is a volume, or a walker's area. One that is not drawn has no bounds. */
type Region = { group: number; size: number; inside: Vec; sector: number | null; bounds: Vec[] | null };
type Start = { name: string | null; point: Vec; sector: number | null; region: number };
/** One agent's free space. Region `i` has the label `i + 1`, and `owners` has the main region of each sector. */
type Space = {
  regions: Region[];
  owners: (number | null)[];
  bridges: { regions: number[]; name: string }[];
  start: Start | null;
  faces: Packed;
};
/** How doors and props stand. The first setup has every agent's space. */
type Setup = { open: string[]; gone: string[]; command: string; spaces: (Space | null)[] };
type Thing = { name: string; kind: string; counts: number[]; colour: Colour };
type Area = { name: string; colour: Colour; bounds: Vec[]; anchor: Vec; floors: Packed; volume: Packed };
type Arrow = { name: string; kind: string; ends: Vec[]; bothWays: boolean; isOn: boolean; colour: Colour };
/** One walker's found traversals of one kind. */
type Leaps = { agent: number; kind: string; ends: Vec[][]; colour: Colour };
type Route = { label: string; agent: number; found: boolean; ends: Vec[]; points: Vec[]; colour: Colour };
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
type Finding = {
  message: string;
  source: string;
  details: string[];
  marks: Mark[];
  agent: number | null;
  setup: number;
  start: Start | null;
  command: string | null;
};

type Data = {
  title: string;
  notes: string[];
  origin: Vec;
  cell: number;
  size: Vec;
  content: Vec[];
  height: number;
  storeys: number[];
  agent: number;
  colours: Record<"ink" | "solid" | "pocket" | "marker" | "link" | "lit", Colour> &
    Record<"access" | "bands", Colour[]>;
  rooms: Packed;
  sectors: Sector[];
  /** For each sector, whether it is in the hollow around the level. */
  voids: boolean[];
  links: Link[];
  setups: Setup[];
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
  findings: Finding[];
};

/** One pose of a door, window or obstacle: a run of the level's corners. */
type Pose = { thing: Thing; isOpen: boolean; first: number; count: number; bounds: Vec[] };
/** Each of `areas` has its floors, then its volume. */
type Level = { data: Data; rooms: Faces; corners: Float32Array; poses: Pose[]; areas: Faces[][] };

/** A grid over X and Z. Each texel is the label at the cut, then the height in cells of the floor under it. */
type Slice = { texels: Float32Array; width: number; depth: number; stride: number };

type Hit = { point: Vec; normal: Vec; label: number; thing?: Thing };
/** Where the agent fits near a hit. `isTight` if that is not right by it. */
type Spot = { point: Vec; region: number; sector: number; isTight: boolean };
type Verdict = { access: number; why: string; links: Link[] };
/** What follows from the state, for the chosen agent. */
type Answers = { spot?: Spot; verdict?: Verdict; ends: (Spot | undefined)[] };

/** One line of a list. */
type Row = {
  name: string;
  colour: Colour;
  detail?: string;
  choose(): void;
  isChosen?(): boolean;
  /** Shown under it while it is chosen. */
  more?(): Node[];
};

type State = {
  layers: Record<string, boolean>;
  /** The highest layer of cells that is drawn. */
  layer: number;
  agent: number;
  setup: number;
  /** Where reach is judged from. */
  start: Start | null;
  /** Indices, or -1 for none. */
  field: number;
  sector: number;
  route: number;
  finding: number;
  /** The one that is lit. */
  region: number;
  hit?: Hit;
  /** The start and the goal of the command on offer. */
  ends: (Hit | undefined)[];
  time: number;
};

/** What the panels can do. */
type App = {
  level: Level;
  state: State;
  answers: Answers;
  change(changes: Partial<State>): void;
  /** With a height, the cut moves so that what is there can be seen. */
  flyTo(points: Vec[], height?: number): void;
  /** Calls back before the frame that follows a change. */
  watch(listener: () => void): void;
};

/** The faces of the chosen agent and field, once they are needed, and the cut through each layer. */
type Shown = {
  rooms: Slice;
  space?: { faces: Faces; slice: Slice };
  field?: { faces: Faces; slice: Slice };
};
