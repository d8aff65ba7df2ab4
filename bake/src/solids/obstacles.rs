//! Voxelizes and records the props, doors and windows.

use navbake_core::grid::{Layout, Span};
use navbake_core::kernels::{Cover, MAX_OBSTACLE_BLOCKS, Mesh, ShapeVoxels};
use navbake_core::tables::name_key;
use navbake_formats::append;
use navbake_formats::records::{self, Gate, StampOwner};

use super::handles::sorted_by_key;
use crate::input::{Level, Obstacle, ObstacleKind, Part, Triangle};
use crate::plan::Plan;
use crate::rebake::Previous;
use crate::report::BakeError;
use crate::work::Tasks;

/// An obstacle at its index in the map, where they are sorted by the keys of their names.
pub struct Voxelized<'a> {
    obstacle: &'a Obstacle<'a>,
    index: u32,
    /// Closed, then open.
    poses: [Solid; 2],
    /// Whether its voxels are left out, because the previous map has them.
    pub is_kept: bool,
}

/// A mesh in voxels, with its inside filled.
pub struct Solid {
    span: Span,
    pub voxels: ShapeVoxels,
}

impl Solid {
    /// `limit` is the most blocks that the box around the mesh may overlap.
    pub fn of(
        name: &str,
        mesh: &Mesh,
        layout: &Layout,
        limit: u64,
        with_facets: bool,
    ) -> Result<Self, BakeError> {
        let placed = mesh.place(layout, |corner| corner);
        let blocks = placed.span().intersection(layout.extent).blocks().volume();
        if blocks > limit {
            return Err(BakeError::NodeTooLarge { node: name.to_owned(), blocks, limit });
        }
        let mut voxels = placed.voxels(layout.extent, Cover::Touched);
        if with_facets {
            placed.add_facets(layout.extent, &mut voxels);
        }
        Ok(Self { span: placed.span(), voxels })
    }
}

pub fn voxelize_obstacles<'a>(
    level: &'a Level,
    plan: &Plan,
    previous: Option<&Previous>,
    tasks: &Tasks,
) -> Result<Vec<Voxelized<'a>>, BakeError> {
    let sorted = sorted_by_key(&level.obstacles, |obstacle| obstacle.closed.name, name_key)?;
    let numbered: Vec<_> = (0..).zip(sorted).collect();
    let voxelize = |pose: &Part, kind| {
        // A leaf is never a floor.
        let with_facets = plan.has_walkers() && kind == ObstacleKind::Prop;
        Solid::of(
            pose.name,
            &Mesh::new(pose.triangles.to_vec()),
            &plan.layout,
            MAX_OBSTACLE_BLOCKS,
            with_facets,
        )
    };
    tasks.long_pass().try_map(&numbered, |&(index, obstacle): &(u32, &Obstacle)| {
        let kept =
            previous.and_then(|previous| previous.unchanged_obstacle(index as usize, obstacle.closed.name));
        let poses = match kept {
            Some(old) => old
                .corners
                .map(|corners| Solid { span: Span::from_corners(corners), voxels: ShapeVoxels::new() }),
            None => [voxelize(&obstacle.closed, obstacle.kind)?, voxelize(&obstacle.open, obstacle.kind)?],
        };
        Ok(Voxelized { obstacle, index, poses, is_kept: kept.is_some() })
    })
}

impl Voxelized<'_> {
    /// The voxels of each pose, with their owner.
    pub fn stamps(&self) -> [(StampOwner, &ShapeVoxels); 2] {
        let closed = match self.obstacle.kind {
            ObstacleKind::Prop => StampOwner::Prop(self.index),
            ObstacleKind::Door | ObstacleKind::Window => StampOwner::Leaf(Gate::closed(self.index)),
        };
        [(closed, &self.poses[0].voxels), (StampOwner::Leaf(Gate::open(self.index)), &self.poses[1].voxels)]
    }

    /// As a map stores it. Its name and its meshes are added to those tables.
    pub fn record(&self, text: &mut Vec<u8>, triangles: &mut Vec<Triangle>) -> records::Obstacle {
        let Obstacle { kind, closed, open, position, rotation, .. } = self.obstacle;
        records::Obstacle {
            key: name_key(closed.name),
            name: append(text, closed.name.as_bytes()),
            kind: *kind as u32,
            position: *position,
            rotation: *rotation,
            triangles: [closed, open].map(|pose| append(triangles, &pose.triangles)),
            corners: self.poses.each_ref().map(|pose| pose.span.corners()),
        }
    }
}
