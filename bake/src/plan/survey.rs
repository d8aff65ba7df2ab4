//! Sizes up a level, and finds what to blame when it is too large.

use glam::{DVec3, Vec3};
use navbake_core::grid::{BLOCK_SHIFT, MAX_COORDINATE, MAX_REGIONS, REGION_SHIFT, Span};
use navbake_core::kernels::MAX_RADIUS;

use crate::input::{Level, Part};
use crate::report::Warning;
use crate::work::{Cancelled, Tasks};

/// The most surface that one map takes, in voxel faces. Memory follows this.
const MAX_SURFACE: f64 = 1e9;
/// The most blocks in the boxes around all sector volumes. One with hardly any surface can fill its box.
const MAX_VOLUME_BLOCKS: u64 = 1 << 24;
/// A level wider than this many metres is more likely to be in other units.
const SUSPICIOUS_WIDTH: f64 = 2500.0;
/// That is worth a warning once voxels are this many metres wide, and no doorway survives.
const SUSPICIOUS_VOXEL: f64 = 2.0;
/// A stray node extends over this many metres from the middle of the level...
const STRAY_DISTANCE: f64 = 200.0;
/// ...and over this many times as far as the rest.
const STRAY_FACTOR: f64 = 4.0;
/// At most one node in this many is a stray.
const NODES_PER_STRAY: usize = 10;

/// The least and the greatest corner of a box, in metres.
pub type Corners = [DVec3; 2];

pub struct Survey<'a> {
    /// Around everything in the level.
    pub corners: Option<Corners>,
    /// Of the surfaces within the given bounds, in square metres.
    pub area: f64,
    /// Of the triangles' longest edges there, in metres. A wire fills voxels without having any area.
    length: f64,
    nodes: Vec<NodeSize<'a>>,
    /// Around each sector volume.
    volumes: Vec<Corners>,
    has_bounds: bool,
}

/// One node's share of a [`Survey`].
struct NodeSize<'a> {
    name: &'a str,
    corners: Corners,
    area: f64,
    length: f64,
}

pub fn corners_of(part: &Part) -> Option<Corners> {
    part.corners.map(|corners| corners.map(|corner| Vec3::from(corner).as_dvec3()))
}

fn union(all: impl Iterator<Item = Corners>) -> Option<Corners> {
    all.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// The box around the nodes tagged `bounds`.
pub fn tagged_bounds(level: &Level) -> Option<Corners> {
    union(level.bounds.iter().filter_map(corners_of))
}

impl<'a> NodeSize<'a> {
    fn of(part: &Part<'a>, bounds: Option<Corners>) -> Option<Self> {
        let [low, high] =
            bounds.map_or([Vec3::MIN, Vec3::MAX], |corners| corners.map(|corner| corner.as_vec3()));
        let mut size = Self { name: part.name, corners: corners_of(part)?, area: 0.0, length: 0.0 };
        for [a, b, c] in part.triangles.iter().map(|triangle| triangle.map(Vec3::from)) {
            // The sides of the triangle's box, cut to the bounds.
            let inside = a.max(b).max(c).min(high) - a.min(b).min(c).max(low);
            if inside.min_element() >= 0.0 {
                // No flat shape in a box has more area than three faces of that box.
                let most = inside.dot(Vec3::new(inside.y, inside.z, inside.x));
                size.area += f64::from((0.5 * (b - a).cross(c - a).length()).min(most));
                size.length += f64::from(inside.max_element());
            }
        }
        Some(size)
    }

    /// How far it extends from a point, along any one axis.
    fn distance_from(&self, point: DVec3) -> f64 {
        (self.corners[0] - point).abs().max((self.corners[1] - point).abs()).max_element()
    }
}

impl<'a> Survey<'a> {
    pub fn of(level: &Level<'a>, bounds: Option<Corners>, tasks: &Tasks) -> Result<Self, Cancelled> {
        let closed = level.obstacles.iter().map(|obstacle| &obstacle.closed);
        let open = level.obstacles.iter().map(|obstacle| &obstacle.open);
        let parts: Vec<&Part> =
            level.statics.iter().chain(closed).chain(&level.sectors).chain(open).collect();
        let mut nodes: Vec<_> =
            tasks.map(&parts, |part| NodeSize::of(part, bounds))?.into_iter().flatten().collect();
        // Markers alone make no level.
        if !parts.is_empty() {
            for marker in &level.markers {
                let corners = [Vec3::from(marker.position).as_dvec3(); 2];
                nodes.push(NodeSize { name: marker.name, corners, area: 0.0, length: 0.0 });
            }
        }
        Ok(Self {
            corners: union(nodes.iter().map(|node| node.corners)),
            area: nodes.iter().map(|node| node.area).sum(),
            length: nodes.iter().map(|node| node.length).sum(),
            nodes,
            volumes: level.sectors.iter().filter_map(corners_of).collect(),
            has_bounds: bounds.is_some(),
        })
    }

    /// The limit that a grid would pass, in words.
    pub fn excess(&self, bounds: Span, size: f64) -> Option<String> {
        let extent = bounds.grown(MAX_RADIUS);
        if bounds.is_empty() || extent.min.abs().max(extent.max.abs()).max_element() > MAX_COORDINATE {
            let metres = f64::from(MAX_COORDINATE) * size;
            return Some(format!(
                "at voxel size {size} m, a level must lie within {metres:.0} m of the origin"
            ));
        }
        if extent.coarse(BLOCK_SHIFT + REGION_SHIFT).volume() > MAX_REGIONS {
            let [x, y, z] = bounds.size().to_array();
            return Some(format!(
                "at voxel size {size} m the grid is {x} x {y} x {z} voxels, \
                 and with its margin it touches over {MAX_REGIONS} cubes of 256"
            ));
        }
        if self.volume_blocks(bounds, size) > MAX_VOLUME_BLOCKS {
            return Some(format!(
                "at voxel size {size} m the sector volumes span over {MAX_VOLUME_BLOCKS} blocks in all"
            ));
        }
        // A long edge costs a block for each 32 voxels, unless the surface around it has paid for that.
        let surface = (self.area / (size * size)).max(self.length / size / 4.0);
        (surface > MAX_SURFACE).then(|| {
            format!("at voxel size {size} m the surfaces take {surface:.1e} voxels, and the limit is {MAX_SURFACE:.0e}")
        })
    }

    /// The likeliest reason for an [`excess`](Self::excess).
    pub fn cause_of_excess(&self) -> Option<Warning> {
        self.stray_node().or_else(|| self.suspicious_units()).or_else(|| self.dominant_node())
    }

    /// What looks wrong in a level that is within the limits.
    pub fn warning(&self, voxel_size: f64) -> Option<Warning> {
        let stray = self.stray_node();
        if stray.is_none() && voxel_size >= SUSPICIOUS_VOXEL && !self.has_bounds {
            return self.suspicious_units();
        }
        stray
    }

    fn volume_blocks(&self, bounds: Span, size: f64) -> u64 {
        let spans = self.volumes.iter().map(|[min, max]| Span::around(min / size, max / size));
        spans.map(|span| span.intersection(bounds).blocks().volume()).sum()
    }

    fn dominant_node(&self) -> Option<Warning> {
        let largest = self.nodes.iter().max_by(|a, b| a.area.total_cmp(&b.area))?;
        let dominates = self.nodes.len() > 1 && largest.area > 0.9 * self.area;
        dominates.then(|| Warning::DominantNode { node: largest.name.to_owned() })
    }

    fn suspicious_units(&self) -> Option<Warning> {
        let [min, max] = self.corners?;
        let width = (max - min).max_element();
        (width > SUSPICIOUS_WIDTH).then_some(Warning::SuspiciousUnits { width })
    }

    /// Sorts the nodes by how far they extend, and looks for a wide gap after the first few.
    fn stray_node(&self) -> Option<Warning> {
        if self.has_bounds || self.nodes.is_empty() {
            return None;
        }
        let middle = DVec3::new(self.median(0), self.median(1), self.median(2));
        let mut farthest: Vec<_> =
            self.nodes.iter().map(|node| (node.distance_from(middle), node.name)).collect();
        farthest.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mut pairs = farthest.windows(2).take(farthest.len().div_ceil(NODES_PER_STRAY));
        let others =
            pairs.position(|pair| pair[0].0 > STRAY_DISTANCE && pair[0].0 > STRAY_FACTOR * pair[1].0)?;
        let (distance, name) = farthest[0];
        Some(Warning::StrayNode { node: name.to_owned(), others, distance, rest: farthest[others + 1].0 })
    }

    /// Of the nodes' centres along one axis. There must be a node.
    fn median(&self, axis: usize) -> f64 {
        let mut centres: Vec<_> =
            self.nodes.iter().map(|node| node.corners[0].midpoint(node.corners[1])[axis]).collect();
        centres.sort_unstable_by(f64::total_cmp);
        let (low, high) = (centres[(centres.len() - 1) / 2], centres[centres.len() / 2]);
        // Of two equally central nodes, the one nearer the origin is likelier to be the level.
        if low.abs() < high.abs() { low } else { high }
    }
}
