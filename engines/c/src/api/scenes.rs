//! Scenes to bake
//!
//! This chapter and the next are for levels that have no glTF file. A library can be built without them. What is wrong
//! with a node or an agent mostly shows when the scene is baked.

use std::ffi::c_char;

use bytemuck::CheckedBitPattern;
use navbake_bake::{AgentSpec, Mesh, Node, Scene, Tag, Warning};

use super::traversals::{NbTraversalOptions, traversal_in};
use crate::axes::{Frame, NbAxes};
use crate::boundary::{Names, Out, Registry, init, mesh, options, read, text};
use crate::ids::NbScene;
use crate::results::{NbResult, Outcome, call};
use crate::values::{NbBool, NbHeader, NbMesh, NbVec3};

/// What holds for a whole scene.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct NbSceneOptions {
    /// Set by the init function.
    pub header: NbHeader,
    /// The game's axes and units. They hold for the scene, and for the maps that are baked from it.
    pub axes: NbAxes,
}

options!(NbSceneOptions, axes, axes.x, axes.y, axes.z);

/// Takes a mesh's point p to `origin + p.x * x + p.y * y + p.z * z`. It may scale, mirror and shear.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
#[allow(missing_docs)]
pub struct NbTransform {
    pub x: NbVec3,
    pub y: NbVec3,
    pub z: NbVec3,
    pub origin: NbVec3,
}

impl Default for NbTransform {
    fn default() -> Self {
        let [x, y, z, origin] =
            [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]].map(NbVec3::from);
        Self { x, y, z, origin }
    }
}

fn transform_in(frame: &Frame, transform: NbTransform) -> [[f32; 4]; 4] {
    let [x, y, z] = frame.columns_in([transform.x, transform.y, transform.z]);
    [(x, 0.0), (y, 0.0), (z, 0.0), (frame.point_in(transform.origin), 1.0)].map(|([x, y, z], w)| [x, y, z, w])
}

/// What a mesh is to navigation.
#[repr(i32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq, CheckedBitPattern)]
pub enum NbTag {
    /// Geometry that never moves.
    Static = 0,
    /// The same, but no walker stands on it: water, roofs, spikes.
    NoFloor = 1,
    /// It can be moved, copied and removed in play.
    Prop = 2,
    /// A leaf that opens and closes.
    Door = 3,
    /// Like a door, but `nb_filter_allow_all_doors` leaves it shut.
    Window = 4,
    /// A volume that gives its name to the space within.
    Sector = 5,
    /// The box around all of these is the space to bake.
    Bounds = 6,
    /// A volume that belongs to `area`. It is not solid.
    Area = 7,
}

/// A named mesh.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbNode {
    /// Set by the init function.
    pub header: NbHeader,
    /// By default static.
    pub tag: NbTag,
    /// Where the mesh stands, or a leaf when closed. By default it is in the world's space.
    pub transform: NbTransform,
    /// Whether a door or a window stands somewhere when open. By default false: it is gone.
    pub has_open_pose: NbBool,
    /// Where it stands then.
    pub open_transform: NbTransform,
    /// Its triangles.
    pub mesh: NbMesh,
    /// Not empty, and unique among the nodes of its kind.
    pub name: *const c_char,
    /// The area of a volume, or of the ground on a static mesh or a prop. By default null: none.
    pub area: *const c_char,
}

options!(NbNode, area, tag);

impl Default for NbNode {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            tag: NbTag::Static,
            transform: NbTransform::default(),
            has_open_pose: 0,
            open_transform: NbTransform::default(),
            mesh: NbMesh::default(),
            name: std::ptr::null(),
            area: std::ptr::null(),
        }
    }
}

unsafe fn node_in(frame: &Frame, given: &NbNode) -> Outcome<Node<'static>> {
    let name = text(given.name, "name")?.to_owned();
    let area = || text(given.area, "area").map(str::to_owned);
    let (vertices, triangles) = mesh(&given.mesh, frame)?;
    let shape = Mesh::new(vertices, triangles.into_flattened());
    let open = (given.has_open_pose != 0)
        .then(|| shape.clone().transform(transform_in(frame, given.open_transform)));
    let placed = shape.transform(transform_in(frame, given.transform));
    let mut node = match given.tag {
        NbTag::Static => Node::new(name, Tag::Static, placed),
        NbTag::NoFloor => Node::new(name, Tag::NoFloor, placed),
        NbTag::Prop => Node::new(name, Tag::Obstacle, placed),
        NbTag::Door => Node::new(name, Tag::Door, placed),
        NbTag::Window => Node::new(name, Tag::Window, placed),
        NbTag::Sector => Node::new(name, Tag::Sector, placed),
        NbTag::Bounds => Node::new(name, Tag::Bounds, placed),
        NbTag::Area => Node::area(name, area()?, placed),
    };
    if given.tag != NbTag::Area && !given.area.is_null() {
        node = node.ground_area(area()?);
    }
    if let Some(open) = open {
        node = node.open_pose(open);
    }
    Ok(node)
}

/// A kind of agent to bake for.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NbAgentOptions {
    /// Set by the init function.
    pub header: NbHeader,
    /// How far it keeps from everything solid. By default 0.
    pub radius: f32,
    /// A walker's height. By default 0: it flies, and the other numbers do not count.
    pub height: f32,
    /// The highest stair step that it takes, up to half its height. By default 0.
    pub step: f32,
    /// The steepest ground that it walks on, in degrees. By default 45.
    pub slope: f32,
    /// The width of the cells that its fields count, from 1 to 64 voxels. By default 1.
    pub cell_width: u32,
    /// The deepest drop off a ledge to look for. By default 0: none.
    pub drop: f32,
    /// The highest ledge to climb onto. By default 0: none.
    pub climb: f32,
    /// The widest gap to jump. By default 0: none.
    pub jump: f32,
    /// Not empty, and unique.
    pub name: *const c_char,
}

options!(NbAgentOptions, name);

impl Default for NbAgentOptions {
    fn default() -> Self {
        Self {
            header: NbHeader::default(),
            radius: 0.0,
            height: 0.0,
            step: 0.0,
            slope: AgentSpec::DEFAULT_SLOPE,
            cell_width: 1,
            drop: 0.0,
            climb: 0.0,
            jump: 0.0,
            name: std::ptr::null(),
        }
    }
}

unsafe fn agent_in(frame: &Frame, given: &NbAgentOptions) -> Outcome<AgentSpec> {
    let (name, radius) = (text(given.name, "name")?, frame.length_in(given.radius));
    if given.height == 0.0 {
        return Ok(AgentSpec::flyer(name, radius));
    }
    Ok(AgentSpec::walker(name, radius, frame.length_in(given.height), frame.length_in(given.step))
        .slope(given.slope)
        .cell_width(given.cell_width)
        .drop(frame.length_in(given.drop))
        .climb(frame.length_in(given.climb))
        .jump(frame.length_in(given.jump)))
}

pub(super) static SCENES: Registry<SceneObject> = Registry::new("scene");

pub(super) struct SceneObject {
    pub(super) frame: Frame,
    pub(super) scene: Scene<'static>,
    pub(super) agents: Vec<AgentSpec>,
    /// Those of its last bake.
    pub(super) warnings: Vec<Warning>,
    pub(super) messages: Names,
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_options_init(options: *mut NbSceneOptions, size: i32) -> NbResult {
    call(|| init(options, size))
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_node_init(node: *mut NbNode, size: i32) -> NbResult {
    call(|| init(node, size))
}

/// Fills in the defaults.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_agent_options_init(options: *mut NbAgentOptions, size: i32) -> NbResult {
    call(|| init(options, size))
}

/// Makes an empty scene.
///
/// Threads: uses no object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_create(options: *const NbSceneOptions, scene: *mut NbScene) -> NbResult {
    call(|| {
        let frame = Frame::new(read(options, "options")?.axes)?;
        let scene = Out::new(scene, "scene")?;
        let (agents, warnings, messages) = Default::default();
        scene.put(NbScene {
            id: SCENES.insert(|_| SceneObject { frame, scene: Scene::new(), agents, warnings, messages }),
        })
    })
}

/// The maps that were baked from it stay.
///
/// Threads: needs `scene` alone.
#[unsafe(no_mangle)]
pub extern "C" fn nb_scene_destroy(scene: NbScene) -> NbResult {
    call(|| SCENES.remove(scene.id).map(drop))
}

/// Adds a mesh.
///
/// Threads: needs `scene` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_add_node(scene: NbScene, node: *const NbNode) -> NbResult {
    call(|| {
        let SceneObject { scene, frame, .. } = &mut *SCENES.alone(scene.id)?;
        scene.add(node_in(frame, &read(node, "node")?)?);
        Ok(())
    })
}

/// Adds a named point.
///
/// Threads: needs `scene` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_add_marker(
    scene: NbScene,
    name: *const c_char,
    position: NbVec3,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let SceneObject { scene, frame, .. } = &mut *SCENES.alone(scene.id)?;
        scene.add(Node::marker(name.to_owned(), frame.point_in(position)));
        Ok(())
    })
}

/// Adds a marker where play starts. An agent's main region is the one with the most of these.
///
/// Threads: needs `scene` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_add_start(
    scene: NbScene,
    name: *const c_char,
    position: NbVec3,
) -> NbResult {
    call(|| {
        let name = text(name, "name")?;
        let SceneObject { scene, frame, .. } = &mut *SCENES.alone(scene.id)?;
        scene.add(Node::start(name.to_owned(), frame.point_in(position)));
        Ok(())
    })
}

/// Adds a traversal that every world starts with.
///
/// Threads: needs `scene` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_add_traversal(
    scene: NbScene,
    options: *const NbTraversalOptions,
) -> NbResult {
    call(|| {
        let SceneObject { scene, frame, .. } = &mut *SCENES.alone(scene.id)?;
        scene.add(Node::traversal(traversal_in(*frame, options)?));
        Ok(())
    })
}

/// Adds one of at most 32 agents. With none, the map gets a flyer of radius 0 named "default".
///
/// Threads: needs `scene` alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn nb_scene_add_agent(scene: NbScene, options: *const NbAgentOptions) -> NbResult {
    call(|| {
        let SceneObject { agents, frame, .. } = &mut *SCENES.alone(scene.id)?;
        agents.push(agent_in(frame, &read(options, "options")?)?);
        Ok(())
    })
}
