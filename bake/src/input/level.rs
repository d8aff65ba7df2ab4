//! A scene that was checked: finite triangles in world space, sorted by tag and name.

use std::borrow::Cow;

use glam::DQuat;
use navbake_runtime::Traversal;

use super::geometry::{Corners, Triangle, bounds_of, enclose, orientation, without_negative_zero};
use super::mesh::Mesh;
use super::options::Start;
use super::order::{TRIANGLES_PER_TASK, is_sorted, sort_triangles};
use super::scene::{Content, Node, Scene, Source, Tag};
use crate::report::{BakeError, NodeProblem, Setting};
use crate::work::Tasks;

/// Each list is sorted by name, and no name comes twice in it.
#[derive(Default)]
pub struct Level<'a> {
    pub statics: Vec<Part<'a>>,
    pub obstacles: Vec<Obstacle<'a>>,
    pub sectors: Vec<Part<'a>>,
    pub bounds: Vec<Part<'a>>,
    pub markers: Vec<Marker<'a>>,
    /// Where play starts: some of the markers, or one point with no name.
    pub starts: Vec<Marker<'a>>,
    pub areas: Vec<AreaPart<'a>>,
    /// Each with its name, which outlives the level.
    pub traversals: Vec<(&'a str, Traversal)>,
    pub source: Source<'a>,
}

/// The triangles of one node in one pose, in the order of [`sort_triangles`].
#[derive(Clone)]
pub struct Part<'a> {
    pub name: &'a str,
    pub triangles: Cow<'a, [Triangle]>,
    /// Of the box around the triangles, if there are any.
    pub corners: Option<Corners>,
    /// False if it is tagged [`Tag::NoFloor`].
    pub bears_walkers: bool,
}

/// Geometry that stays out of the static grid.
pub struct Obstacle<'a> {
    pub kind: ObstacleKind,
    /// As it was given. A door or a window is then closed.
    pub closed: Part<'a>,
    /// Empty for a prop, and for a leaf that is gone when open.
    pub open: Part<'a>,
    pub alias: Option<&'a str>,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

/// The numbers are those that a map stores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ObstacleKind {
    Prop = 0,
    Door = 1,
    Window = 2,
}

#[derive(Clone, Copy)]
pub struct Marker<'a> {
    pub name: &'a str,
    pub position: [f32; 3],
    pub is_start: bool,
}

/// A volume or a floor that belongs to an area.
pub struct AreaPart<'a> {
    pub area: &'a str,
    pub part: Part<'a>,
    /// Whether the area is the ground on the triangles, and not the space within them.
    pub is_floor: bool,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

/// One node, and the list that it belongs in.
enum Checked<'a> {
    Static(Part<'a>),
    Obstacle(Box<Obstacle<'a>>),
    Sector(Part<'a>),
    Bounds(Part<'a>),
    Marker(Marker<'a>),
    Area(Box<AreaPart<'a>>),
    Traversal(Box<Traversal>),
}

impl<'a> Level<'a> {
    pub fn of(scene: &'a Scene, start: Option<&Start>, tasks: &Tasks) -> Result<Self, BakeError> {
        let mut nodes: Vec<&Node> = scene.nodes.iter().collect();
        nodes.sort_by_key(|node| &*node.name);
        let mut level = Self { source: scene.source, ..Self::default() };
        let all_checked = tasks.long_pass().try_map(&nodes, |node| check_node(node, tasks))?;
        for (node, checked) in nodes.into_iter().zip(all_checked) {
            level.areas.extend(check_ground_area(node, &checked)?);
            match checked {
                Checked::Static(part) => level.statics.push(part),
                Checked::Obstacle(obstacle) => level.obstacles.push(*obstacle),
                Checked::Sector(part) => level.sectors.push(part),
                Checked::Bounds(part) => level.bounds.push(part),
                Checked::Marker(marker) => level.markers.push(marker),
                Checked::Area(area) => level.areas.push(*area),
                Checked::Traversal(traversal) => level.traversals.push((&node.name, *traversal)),
            }
        }
        for parts in [&level.statics, &level.sectors, &level.bounds] {
            refuse_namesakes(parts, |part| part.name)?;
        }
        refuse_namesakes(&level.obstacles, |obstacle| obstacle.closed.name)?;
        refuse_namesakes(&level.markers, |marker| marker.name)?;
        refuse_namesakes(&level.areas, |area| area.part.name)?;
        refuse_namesakes(&level.traversals, |(name, _)| name)?;
        level.starts = level.starts_for(start)?;
        Ok(level)
    }

    fn starts_for(&self, given: Option<&Start>) -> Result<Vec<Marker<'a>>, BakeError> {
        match given {
            None => Ok(self.markers.iter().filter(|marker| marker.is_start).copied().collect()),
            Some(Start::Marker(name)) => match self.markers.iter().find(|marker| marker.name == name) {
                Some(marker) => Ok(vec![*marker]),
                None => Err(BakeError::UnknownStart { marker: name.clone() }),
            },
            Some(Start::Point(point)) if point.iter().all(|along| along.is_finite()) => {
                Ok(vec![Marker { name: "", position: without_negative_zero(*point), is_start: true }])
            }
            Some(Start::Point(point)) => {
                Err(BakeError::InvalidSetting { setting: Setting::Start, found: format!("{point:?}") })
            }
        }
    }
}

fn blame(name: &str, problem: NodeProblem) -> BakeError {
    BakeError::InvalidNode { node: name.to_owned(), problem }
}

fn refuse_namesakes<T>(sorted: &[T], name_of: impl Fn(&T) -> &str) -> Result<(), BakeError> {
    match sorted.windows(2).find(|pair| name_of(&pair[0]) == name_of(&pair[1])) {
        Some(pair) => Err(blame(name_of(&pair[0]), NodeProblem::DuplicateName)),
        None => Ok(()),
    }
}

fn check_node<'a>(node: &'a Node, tasks: &Tasks) -> Result<Checked<'a>, BakeError> {
    let name = &*node.name;
    let opens = matches!(node.content, Content::Mesh(Tag::Door | Tag::Window, _));
    let moves = opens
        || node.ground_area.is_some()
        || matches!(node.content, Content::Mesh(Tag::Obstacle, _) | Content::Area(..));
    if name.is_empty() {
        return Err(blame(name, NodeProblem::EmptyName));
    }
    if node.open.is_some() && !opens {
        return Err(blame(name, NodeProblem::NeedlessOpenPose));
    }
    if node.origin.is_some() && !moves {
        return Err(blame(name, NodeProblem::NeedlessOrigin));
    }
    let (tag, mesh) = match &node.content {
        Content::Mesh(tag, mesh) => (tag, mesh),
        Content::Marker(position) | Content::Start(position) => {
            let is_start = matches!(node.content, Content::Start(_));
            return Ok(Checked::Marker(Marker { name, position: check_point(name, *position)?, is_start }));
        }
        Content::Area(area, mesh) => {
            return Ok(Checked::Area(Box::new(check_area(
                node,
                area,
                mesh,
                check_mesh(name, mesh, tasks)?,
            )?)));
        }
        Content::Traversal(traversal) => {
            return Ok(Checked::Traversal(Box::new(check_traversal(traversal)?)));
        }
    };
    let obstacle = |kind| check_obstacle(node, kind, mesh, tasks).map(Box::new).map(Checked::Obstacle);
    match tag {
        Tag::NoFloor => {
            check_mesh(name, mesh, tasks).map(|part| Checked::Static(Part { bears_walkers: false, ..part }))
        }
        Tag::Static => check_mesh(name, mesh, tasks).map(Checked::Static),
        Tag::Sector => check_mesh(name, mesh, tasks).map(Checked::Sector),
        Tag::Bounds => check_mesh(name, mesh, tasks).map(Checked::Bounds),
        Tag::Obstacle => obstacle(ObstacleKind::Prop),
        Tag::Door => obstacle(ObstacleKind::Door),
        Tag::Window => obstacle(ObstacleKind::Window),
    }
}

fn check_point(name: &str, point: [f32; 3]) -> Result<[f32; 3], BakeError> {
    if !point.iter().all(|along| along.is_finite()) {
        return Err(blame(name, NodeProblem::NotFinite));
    }
    Ok(without_negative_zero(point))
}

/// The position and the rotation of a node that can move.
fn check_origin(node: &Node, mesh: &Mesh) -> Result<([f32; 3], [f32; 4]), BakeError> {
    let name = &*node.name;
    let to_world = mesh.to_world().map_err(|problem| blame(name, problem))?;
    let (position, rotation) = node.origin.unwrap_or_else(|| {
        (to_world.translation.as_vec3().into(), orientation(to_world).to_array().map(|number| number as f32))
    });
    if !DQuat::from_array(rotation.map(f64::from)).is_normalized() {
        return Err(blame(name, NodeProblem::InvalidRotation));
    }
    Ok((check_point(name, position)?, without_negative_zero(rotation)))
}

fn check_obstacle<'a>(
    node: &'a Node,
    kind: ObstacleKind,
    mesh: &'a Mesh,
    tasks: &Tasks,
) -> Result<Obstacle<'a>, BakeError> {
    let name = &*node.name;
    let (position, rotation) = check_origin(node, mesh)?;
    let open = match &node.open {
        Some(open) => check_mesh(name, open, tasks)?,
        None => Part { name, triangles: Cow::Borrowed(&[]), corners: None, bears_walkers: true },
    };
    Ok(Obstacle { kind, closed: check_mesh(name, mesh, tasks)?, open, alias: node.alias, position, rotation })
}

fn check_area<'a>(
    node: &Node,
    area: &'a str,
    mesh: &Mesh,
    part: Part<'a>,
) -> Result<AreaPart<'a>, BakeError> {
    if area.is_empty() {
        return Err(blame(&node.name, NodeProblem::EmptyArea));
    }
    let (position, rotation) = check_origin(node, mesh)?;
    Ok(AreaPart { area, part, is_floor: node.ground_area.is_some(), position, rotation })
}

fn check_ground_area<'a>(node: &'a Node, checked: &Checked<'a>) -> Result<Option<AreaPart<'a>>, BakeError> {
    let Some(area) = &node.ground_area else { return Ok(None) };
    let (mesh, part) = match (&node.content, checked) {
        (Content::Mesh(Tag::Static, mesh), Checked::Static(part)) => (mesh, part),
        (Content::Mesh(Tag::Obstacle, mesh), Checked::Obstacle(obstacle)) => (mesh, &obstacle.closed),
        _ => return Err(blame(&node.name, NodeProblem::NeedlessGroundArea)),
    };
    check_area(node, area, mesh, part.clone()).map(Some)
}

fn check_traversal(given: &Traversal) -> Result<Traversal, BakeError> {
    if given.kind.is_empty() {
        return Err(blame(&given.name, NodeProblem::EmptyKind));
    }
    if given.cost.is_some_and(|cost| !(0.0..=Traversal::MAX_COST).contains(&cost)) {
        return Err(blame(&given.name, NodeProblem::InvalidCost));
    }
    let mut traversal = given.clone();
    traversal.from = check_point(&given.name, given.from)?;
    traversal.to = check_point(&given.name, given.to)?;
    traversal.cost = given.cost.map(f32::abs);
    traversal.agents.sort();
    traversal.agents.dedup();
    Ok(traversal)
}

/// Triangles that are already as a bake wants them, like those of the command's importer, are not copied.
fn check_mesh<'a>(name: &'a str, mesh: &'a Mesh, tasks: &Tasks) -> Result<Part<'a>, BakeError> {
    let mut triangles = mesh.world_triangles().map_err(|problem| blame(name, problem))?;
    let runs: Vec<_> = triangles.chunks(TRIANGLES_PER_TASK).collect();
    let scans = tasks.map(&runs, |run| Scan::of(run))?;
    if scans.iter().any(|scan| !scan.is_finite) {
        return Err(blame(name, NodeProblem::NotFinite));
    }
    if scans.iter().any(|scan| scan.has_negative_zero) {
        for corner in triangles.to_mut().as_flattened_mut() {
            *corner = without_negative_zero(*corner);
        }
    }
    let corners = scans.iter().filter_map(|scan| scan.corners).reduce(enclose);
    if !is_sorted(&triangles, corners.unwrap_or_default(), tasks)? {
        triangles =
            sort_triangles(&triangles).map_err(|_| blame(name, NodeProblem::TooManyTriangles))?.into();
    }
    Ok(Part { name, triangles, corners, bears_walkers: true })
}

/// What one look at some triangles finds.
struct Scan {
    is_finite: bool,
    has_negative_zero: bool,
    corners: Option<Corners>,
}

impl Scan {
    fn of(triangles: &[Triangle]) -> Self {
        let mut scan = Self { is_finite: true, has_negative_zero: false, corners: bounds_of(triangles) };
        // With no early exit, this loop is vectorized.
        for number in triangles.as_flattened().as_flattened() {
            scan.is_finite &= number.is_finite();
            scan.has_negative_zero |= number.to_bits() == (-0.0f32).to_bits();
        }
        scan
    }
}
