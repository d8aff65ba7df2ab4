//! Every public item, used as a program written against a release would use it.
//!
//! NEVER CHANGE OR REMOVE A LINE IN THIS FILE. Only add to it, for each new item. If it stops compiling or
//! passing, a released program has stopped too: mend the library.
//!
//! A `const _` pins one signature, and a function that nothing calls pins fields and variants.
#![allow(dead_code, clippy::type_complexity, reason = "being compiled is the test")]

use std::sync::atomic::AtomicBool;
use std::{error::Error, fmt::Debug, fmt::Display, fs::File, hash::Hash};

use navbake_bake::*;
use navbake_runtime::Map;

type Point = [f32; 3];

/// Compiles only if the value has exactly this type.
fn is<T>(_: T) {}

/// Each type is `Debug` and `Send`, besides the traits that are listed.
macro_rules! implement {
    ([$($bound:tt)*] $($type:ty),+) => {
        const _: () = {
            const fn check<T: Debug + Send + 'static + $($bound)*>() {}
            $(check::<$type>();)+
        };
    };
}

implement!([] Bake);
implement!([Sync + Clone] Baked, Mesh, Node);
implement!([Sync + Clone + Default + Extend<Node<'static>> + FromIterator<Node<'static>>] Scene);
implement!([Sync + Clone + PartialEq] AgentSpec);
implement!([Sync + Clone + PartialEq + Default] BakeOptions);
implement!([Sync + Clone + PartialEq + Display] Warning);
implement!([Sync + Copy + PartialEq] Progress);
implement!([Sync + Copy + Eq + Hash] Setting, Stage, Tag);
implement!([Sync + Copy + Eq + Hash + Default] Compression);
implement!([Sync + Error + Clone + PartialEq] BakeError);
implement!([Sync + Error + Copy + Eq] NodeProblem);
implement!([Sync + Error] WriteError);

const _: fn() -> BakeOptions = BakeOptions::new;
const _: fn(BakeOptions, f64) -> BakeOptions = BakeOptions::voxel_size;
const _: fn(BakeOptions, [[f64; 3]; 2]) -> BakeOptions = BakeOptions::bounds;
const _: fn(BakeOptions, AgentSpec) -> BakeOptions = BakeOptions::agent;
const _: [fn(BakeOptions, f32) -> BakeOptions; 2] = [BakeOptions::doorway, BakeOptions::sector_size];
const _: fn(&str, f32) -> AgentSpec = AgentSpec::flyer;
const _: fn(&str, f32, f32, f32) -> AgentSpec = AgentSpec::walker;
const _: [fn(AgentSpec, f32) -> AgentSpec; 2] = [AgentSpec::radius, AgentSpec::slope];
const _: fn(AgentSpec, u32) -> AgentSpec = AgentSpec::cell_width;
const _: fn(&Map, Compression) -> Result<Vec<u8>, WriteError> = to_bytes;
const _: fn(&Map, Compression, File) -> Result<u64, WriteError> = write;

const _: &[Tag] = &[Tag::Static, Tag::Obstacle, Tag::Door, Tag::Window, Tag::Sector, Tag::Bounds];
const _: Tag = Tag::NoFloor;
const _: &[Stage] = &[Stage::Plan, Stage::Voxelize, Stage::Obstacles, Stage::Sectors, Stage::Agents];
const _: &[Setting] = &[Setting::VoxelSize, Setting::Bounds, Setting::Doorway, Setting::SectorSize];
const _: &[Setting] = &[Setting::AgentName, Setting::Radius, Setting::Height, Setting::Step];
const _: &[Setting] = &[Setting::Slope, Setting::CellWidth];
const _: &[NodeProblem] = &[NodeProblem::EmptyName, NodeProblem::DuplicateName, NodeProblem::NotFinite];
const _: &[NodeProblem] = &[NodeProblem::PartialTriangle, NodeProblem::TooManyTriangles];
const _: &[NodeProblem] = &[NodeProblem::InvalidTransform, NodeProblem::InvalidRotation];
const _: &[NodeProblem] = &[NodeProblem::NeedlessOpenPose, NodeProblem::NeedlessOrigin];
#[cfg(feature = "compress")]
const _: Compression = Compression::Zstd;

fn scenes<'a>(name: &'a str, vertices: &'a [Point], indices: &'a [u32], triangles: &'a [[Point; 3]]) {
    is::<Mesh<'a>>(Mesh::new(vertices, indices).transform([[0f32; 4]; 4]));
    is::<Mesh<'a>>(Mesh::from_triangles(triangles));
    is::<Mesh<'static>>(Mesh::new(vertices.to_vec(), indices.to_vec()));
    let mesh: Mesh<'static> = Mesh::from_triangles(triangles.to_vec());
    is::<Node<'static>>(Node::new(name.to_owned(), Tag::Static, mesh.clone()));
    is::<Node<'static>>(Node::marker(name.to_owned(), vertices[0]));
    is::<Node<'a>>(Node::new(name, Tag::Door, mesh.clone()).open_pose(mesh).origin(vertices[0], [0f32; 4]));
    let mut scene: Scene<'a> = Scene::new();
    scene.add(Node::marker(name, vertices[0]));
}

fn bakes(
    scene: &Scene,
    options: &BakeOptions,
    map: &Map,
    flag: &AtomicBool,
    reports: &mut Vec<(Stage, f32)>,
) {
    let bake = Bake::new(scene, options).reuse(map).cancel_on(flag);
    let result: Result<Baked, BakeError> =
        bake.on_progress(|Progress { stage, fraction, .. }| reports.push((stage, fraction))).run();
    if let Ok(Baked { map, warnings, blocks_rebuilt, .. }) = result {
        is::<(Map, Vec<Warning>, usize)>((map, warnings, blocks_rebuilt));
    }
}

fn errors(error: BakeError, problem: NodeProblem, write_error: WriteError) {
    match error {
        BakeError::Cancelled | BakeError::EmptyScene | BakeError::MarginTooLarge => {}
        BakeError::InvalidSetting { setting, found, .. } => is::<(Setting, String)>((setting, found)),
        BakeError::DuplicateAgent { agent, .. } => is::<String>(agent),
        BakeError::TooManyAgents { found, limit, .. } => is::<[usize; 2]>([found, limit]),
        BakeError::AgentTooLarge { agent, setting, voxels, limit, voxel_size, .. } => {
            is::<(String, Setting, f64, u32, f64)>((agent, setting, voxels, limit, voxel_size));
        }
        BakeError::InvalidNode { node, problem, .. } => is::<(String, NodeProblem)>((node, problem)),
        BakeError::NodeTooLarge { node, blocks, limit, .. } => {
            is::<(String, u64, u64)>((node, blocks, limit))
        }
        BakeError::HandleClash { nodes, .. } => is::<[String; 2]>(nodes),
        BakeError::TooLarge { excess, cause, voxel_size, .. } => {
            is::<(String, Option<Warning>, Option<f64>)>((excess, cause, voxel_size));
        }
        _ => {}
    }
    if let NodeProblem::IndexOutOfRange { index, vertices, .. } = problem {
        is::<(u32, usize)>((index, vertices));
    }
    match write_error {
        WriteError::Io(error) => is::<std::io::Error>(error),
        WriteError::TooLarge { bytes, .. } => is::<u64>(bytes),
        WriteError::TooRepetitive => {}
        _ => {}
    }
}

fn warnings(warning: Warning) {
    match warning {
        Warning::StepTooSmall { agent, .. } => is::<String>(agent),
        Warning::DoorwayTooWide { widest, .. } => is::<f64>(widest),
        Warning::StrayNode { node, others, distance, rest, .. } => {
            is::<(String, usize, f64, f64)>((node, others, distance, rest));
        }
        Warning::SuspiciousUnits { width, .. } => is::<f64>(width),
        Warning::DominantNode { node, .. } | Warning::EmptySector { node, .. } => is::<String>(node),
        Warning::NothingInBounds => {}
        Warning::CoarseVoxels { agent, chosen, width, height, stairs, voxel_size, .. } => {
            is::<(String, f64, f64, f64, bool, f64)>((agent, chosen, width, height, stairs, voxel_size));
        }
        Warning::MissedOpening { agent, position, voxel_size, .. } => {
            is::<(String, [f32; 3], f64)>((agent, position, voxel_size));
        }
        _ => {}
    }
}

#[test]
fn the_defaults_stay() {
    let BakeOptions { voxel_size, bounds, agents, doorway, sector_size, .. } = BakeOptions::default();
    assert_eq!((voxel_size, bounds, agents), (None::<f64>, None::<[[f64; 3]; 2]>, Vec::<AgentSpec>::new()));
    assert_eq!([doorway, sector_size], [1.2f32, 24.0]);
    assert_eq!([doorway, sector_size], [BakeOptions::DEFAULT_DOORWAY, BakeOptions::DEFAULT_SECTOR_SIZE]);
    let AgentSpec { name, radius, height, step, slope, cell_width, .. } =
        AgentSpec::walker("guard", 0.3, 1.8, 0.4);
    assert_eq!((name, radius, height, step), (String::from("guard"), 0.3f32, Some(1.8f32), 0.4f32));
    assert_eq!((slope, AgentSpec::DEFAULT_SLOPE, cell_width), (45f32, 45f32, 1u32));
    assert_eq!(AgentSpec::flyer("drone", 0.3).height, None);
    assert_eq!(Compression::default(), Compression::None);
}

implement!([Sync + Clone + PartialEq] Start);
implement!([From<std::io::Error>] WriteError);

const _: fn(BakeOptions, Start) -> BakeOptions = BakeOptions::start;
const _: [fn(AgentSpec, f32) -> AgentSpec; 3] = [AgentSpec::drop, AgentSpec::climb, AgentSpec::jump];
const _: fn(Point) -> Start = Start::Point;
const _: fn(String) -> Start = Start::Marker;

const _: Stage = Stage::MainRegions;
const _: &[Setting] = &[Setting::Drop, Setting::Climb, Setting::Jump, Setting::Start];
const _: &[NodeProblem] = &[NodeProblem::EmptyArea, NodeProblem::NeedlessGroundArea];
const _: &[NodeProblem] = &[NodeProblem::EmptyKind, NodeProblem::InvalidCost];

fn areas_and_traversals<'a>(name: &'a str, mesh: Mesh<'a>, traversal: navbake_runtime::Traversal) {
    is::<[Node<'a>; 2]>([Node::start(name, [0f32; 3]), Node::start(name.to_owned(), [0f32; 3])]);
    is::<Node<'a>>(Node::area(name, name.to_owned(), mesh.clone()));
    is::<Node<'a>>(Node::area(name.to_owned(), name, mesh.clone()));
    is::<Node<'a>>(Node::new(name, Tag::Static, mesh).ground_area(name).ground_area(name.to_owned()));
    is::<Node<'static>>(Node::traversal(traversal));
}

fn reports_on_areas_traversals_and_starts(error: BakeError, warning: Warning) {
    match error {
        BakeError::AreaRefused { node, reason, .. } => {
            is::<(String, navbake_runtime::WorldError)>((node, reason));
        }
        BakeError::UnknownStart { marker, .. } => is::<String>(marker),
        _ => {}
    }
    match warning {
        Warning::AreaOutOfBounds { node, .. } => is::<String>(node),
        Warning::UnusableTraversal { node, position, .. } => is::<(String, Point)>((node, position)),
        Warning::UnknownAgent { node, agent, .. } => is::<[String; 2]>([node, agent]),
        Warning::UnusableStart { agent, marker, position, .. } => {
            is::<(String, Option<String>, Point)>((agent, marker, position));
        }
        _ => {}
    }
}

#[test]
fn by_default_there_is_no_start_and_no_leap() {
    let BakeOptions { start, .. } = BakeOptions::default();
    assert_eq!(start, None::<Start>);
    let AgentSpec { drop, climb, jump, .. } = AgentSpec::walker("guard", 0.3, 1.8, 0.4);
    assert_eq!([drop, climb, jump], [0f32; 3]);
}

implement!([Sync + Copy + Eq + Hash] SceneTag);
implement!([Sync + Clone + Eq] NodeName);

const _: &[SceneTag] = SceneTag::ALL;
const _: [fn(SceneTag) -> &'static str; 2] = [SceneTag::suffix, SceneTag::property];
const _: fn(&str) -> Option<SceneTag> = SceneTag::from_property;
const _: fn(f64) -> f64 = open_angle_in_degrees;

fn names_of_nodes<'a>(text: &'a str) {
    let name: NodeName<'a> = NodeName::parse(text);
    is::<(Option<SceneTag>, &str, &str)>((name.tag(), name.stem(), name.copy_number()));
    is::<std::borrow::Cow<str>>(name.bare_stem());
}

#[test]
fn each_scene_tag_keeps_its_words() {
    for (tag, suffix, property) in [
        (SceneTag::Obstacle, "obstacle", "obstacle"),
        (SceneTag::Door, "door", "door"),
        (SceneTag::Window, "window", "window"),
        (SceneTag::Sector, "sector", "sector"),
        (SceneTag::Bounds, "bounds", "bounds"),
        (SceneTag::Ignore, "ignore", "ignore"),
        (SceneTag::Marker, "marker", "marker"),
        (SceneTag::NoFloor, "nofloor", "nofloor"),
        (SceneTag::Area, "navarea", "area"),
        (SceneTag::From, "navfrom", "from"),
        (SceneTag::To, "navto", "to"),
        (SceneTag::Start, "navstart", "start"),
    ] {
        assert_eq!((tag.suffix(), tag.property()), (suffix, property));
        assert_eq!(NodeName::parse(&format!("Thing-{suffix}")).tag(), Some(tag));
        assert_eq!(SceneTag::from_property(property), Some(tag));
        assert!(SceneTag::ALL.contains(&tag));
    }
}

fn advice_of_warnings(warning: Warning) {
    match warning {
        Warning::StepTooSmall { voxel_size, .. } => is::<Option<f64>>(voxel_size),
        Warning::CoarseVoxels { suits, .. } => is::<bool>(suits),
        _ => {}
    }
}
