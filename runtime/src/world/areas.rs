//! Areas: painting them in play, listing them, and laying out the baked ones.

use std::sync::Arc;

use navbake_core::grid::Span;
use navbake_core::kernels::Mesh;
use navbake_formats::records::Gate;
use rustc_hash::FxHashMap;

use super::free_space::AgentState;
use super::obstacle::Shape;
use super::placing::CheckedChange;
use super::{Change, PathfindingObstacle, Placed, Role, Shapes, World, WorldError};
use crate::map::{BakedArea, Map, ObstacleId};
use crate::space::{AreaVoxels, OpenSpace, gate_of_area};

/// One shape of an area, as it stands now.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct PaintedArea<'a> {
    /// The handle that moves and removes it.
    pub id: ObstacleId,
    /// The name that [`Costs`](crate::Costs) know it by.
    pub area: &'a str,
    /// Whether it is the ground on a baked mesh, and not the space within a shape.
    pub is_floor: bool,
    /// The least and the greatest corner of the voxels that it covers, in metres. `None` if it is out of bounds.
    pub bounds: Option<[[f32; 3]; 2]>,
}

/// One shape of an area, in one pose.
pub struct AreaShape {
    pub id: ObstacleId,
    placed: Arc<Placed>,
}

impl AreaShape {
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.placed, &other.placed)
    }

    pub fn voxels(&self) -> Span {
        self.placed.blocks.iter().map(|&(_, span)| span).fold(Span::EMPTY, Span::union)
    }
}

/// The names of a world's areas, each with how many volumes and how many floors have it.
#[derive(Clone, Default)]
pub struct AreaNames(FxHashMap<Gate, (Arc<str>, [usize; 2])>);

impl AreaNames {
    pub fn add(&mut self, name: &Arc<str>, is_floor: bool) {
        self.0.entry(gate_of_area(name)).or_insert_with(|| (name.clone(), [0; 2])).1
            [usize::from(is_floor)] += 1;
    }

    pub fn remove(&mut self, name: &str, is_floor: bool) {
        let Some((_, counts)) = self.0.get_mut(&gate_of_area(name)) else { return };
        counts[usize::from(is_floor)] -= 1;
        if *counts == [0; 2] {
            self.0.remove(&gate_of_area(name));
        }
    }

    pub fn name(&self, area: Gate) -> Option<&str> {
        self.0.get(&area).map(|(name, _)| &**name)
    }

    #[allow(clippy::disallowed_methods, reason = "any one will do")]
    pub fn has_volumes(&self) -> bool {
        self.0.values().any(|(_, [volumes, _])| *volumes > 0)
    }
}

/// A world that has its map's areas and nothing else, less the map.
struct Start {
    placed: Arc<Shapes>,
    weight: u64,
    areas: Arc<AreaVoxels>,
    area_names: Arc<AreaNames>,
    agents: Vec<AgentState>,
}

impl World {
    /// Makes the space within a shape part of an area. It is not solid: each request says what the area
    /// [costs](crate::Costs). [`Self::move_to`] and [`Self::remove`] take the handle.
    ///
    /// A walker is in the area where the shape touches the line from its feet to its head.
    pub fn paint(&mut self, area: &str, shape: PathfindingObstacle) -> Result<ObstacleId, WorldError> {
        Ok(self.apply([Change::Paint(area.to_owned(), shape)])?[0])
    }

    /// The shapes of all areas, baked and painted, in the order of their handles.
    #[allow(clippy::disallowed_methods, clippy::iter_over_hash_type, reason = "sorted")]
    pub fn areas(&self) -> Vec<PaintedArea<'_>> {
        let mut areas = Vec::new();
        for (&id, placed) in self.placed.iter() {
            let Role::Area { name, is_floor } = &placed.role else { continue };
            let span = placed.blocks.iter().map(|&(_, span)| span).reduce(Span::union);
            let bounds = span.map(|span| self.map.layout().span_to_metres(span));
            areas.push(PaintedArea { id, area: name, is_floor: *is_floor, bounds });
        }
        areas.sort_unstable_by_key(|area| area.id);
        areas
    }

    /// The shapes of the areas that concern the agent of `space` and have a price in it, in no fixed order.
    #[allow(clippy::disallowed_methods, reason = "callers sort, or ask only about any")]
    pub(crate) fn priced_shapes<'a>(&'a self, space: &'a OpenSpace) -> impl Iterator<Item = AreaShape> {
        let prices = space.filter.prices.unwrap_or_default();
        let is_priced = move |placed: &Placed| {
            let Role::Area { name, is_floor } = &placed.role else { return false };
            let gate = gate_of_area(name);
            (!is_floor || space.gait().is_some()) && prices.iter().any(|&(area, _)| area == gate)
        };
        let shapes = self.placed.iter().take_while(|_| space.is_painted());
        shapes
            .filter(move |(_, placed)| is_priced(placed))
            .map(|(&id, placed)| AreaShape { id, placed: placed.clone() })
    }

    /// Whether a shape has been neither moved nor removed.
    pub(crate) fn has_shape(&self, shape: &AreaShape) -> bool {
        self.placed.get(&shape.id).is_some_and(|placed| Arc::ptr_eq(placed, &shape.placed))
    }

    /// The name of an area that some shape has now.
    pub(crate) fn area_name(&self, area: Gate) -> Option<&str> {
        self.area_names.name(area)
    }

    /// The least that a unit of length can cost in a view of this world. It is at most 1.
    pub(crate) fn least_rate(&self, space: &OpenSpace) -> f32 {
        let prices = space.filter.prices.filter(|_| space.is_painted()).unwrap_or_default();
        let is_there = |area| {
            self.area_names
                .0
                .get(area)
                .is_some_and(|(_, [volumes, _])| *volumes > 0 || space.gait().is_some())
        };
        prices.iter().filter(|(area, _)| is_there(area)).fold(1.0, |least, &(_, factor)| factor.min(least))
    }

    /// Costs know an area by a hash, so no other name may have the same.
    pub(super) fn check_area_name(&self, name: &str) -> Result<(), WorldError> {
        let is_free = self.area_name(gate_of_area(name)).is_none_or(|known| known == name);
        if is_free && !name.is_empty() { Ok(()) } else { Err(WorldError::InvalidAreaName) }
    }

    /// The first world on a map works the painted free space out, and the others share that.
    pub(super) fn with_baked_areas(self) -> Self {
        if self.map.areas().len() == 0 {
            return self;
        }
        let start = self.map.start().get(|| {
            let mut world = self.clone();
            // The bake has checked that they all fit, so only a damaged map loses any.
            world.carry_out(self.check_baked_areas().unwrap_or_default());
            let Self { placed, weight, areas, area_names, agents, .. } = world;
            Start { placed, weight, areas, area_names, agents }
        });
        let Start { placed, weight, areas, area_names, agents } = &*start;
        Self {
            placed: placed.clone(),
            weight: *weight,
            areas: areas.clone(),
            area_names: area_names.clone(),
            agents: agents.clone(),
            ..self
        }
    }

    /// An error has the handle of the area to blame.
    fn check_baked_areas(&self) -> Result<Vec<CheckedChange>, (ObstacleId, WorldError)> {
        let scene = &self.map.tables().scene;
        let (mut checked, mut names) = (Vec::new(), AreaNames::default());
        // Each run is copied out, so runs that overlap could make gigabytes of a small file.
        let (mut triangles_left, mut text_left) = (scene.triangles.len(), scene.text.len());
        for (baked, record) in self.map.areas().zip(scene.areas.iter()) {
            let BakedArea { id, name, area, is_floor, pose } = baked;
            let triangles = scene.triangles.run(record.triangles);
            let too_complex = (id, WorldError::TooComplex);
            triangles_left = triangles_left.checked_sub(triangles.len()).ok_or(too_complex.clone())?;
            text_left = text_left.checked_sub(name.len() + area.len()).ok_or(too_complex)?;
            if names.name(gate_of_area(area)).is_some_and(|known| known != area) {
                return Err((id, WorldError::InvalidAreaName));
            }
            let area = Arc::from(area);
            names.add(&area, is_floor);
            // A floor has no inside.
            let mesh = if is_floor {
                Mesh { triangles: triangles.to_vec(), shells: Vec::new() }
            } else {
                Mesh::new(triangles.to_vec())
            };
            let shape = Shape::Baked { name: name.into(), mesh: Arc::new(mesh), exported: pose };
            let role = Role::Area { name: area, is_floor };
            checked.push(
                self.check_placing(id, PathfindingObstacle { shape, pose }, role)
                    .map_err(|error| (id, error))?,
            );
        }
        match (self.excess_weight(&checked), self.map.areas().last()) {
            (Some(_), Some(last)) => Err((last.id, WorldError::Full)),
            _ => Ok(checked),
        }
    }
}

/// Whether a world can hold a map's areas. An error has the name of the node to blame.
pub fn check_areas(map: &Map) -> Result<(), (&str, WorldError)> {
    let name_of = |id| map.areas().find(|area| area.id == id).map_or("", |area| area.name);
    World::bare(map).check_baked_areas().map(drop).map_err(|(id, error)| (name_of(id), error))
}
