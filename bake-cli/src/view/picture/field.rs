//! A distance field, sampled over an agent's free space and sorted into bands.

use anyhow::ensure;
use glam::IVec3;
use navbake_core::grid::Span;
use navbake_runtime::{AgentId, World};

use crate::survey::AgentSpace;
use crate::view::voxels::Point;
use crate::view::voxels::{Face, Frame, Labelled, faces};

/// About this many points of a field are asked for.
const SAMPLES: u64 = 150_000;

/// At this shift a cube is a region, and no box is larger.
const MAX_SHIFT: i32 = 8;

/// Distances from some sources.
pub struct Field {
    pub label: String,
    /// What the distances count.
    pub unit: String,
    pub sources: Vec<Point>,
    pub walks: bool,
    pub farthest: f32,
    /// Boxes of voxels, labelled with their band.
    boxes: Vec<Labelled>,
}

impl Field {
    /// Bands are numbered from 1, the nearest.
    pub const BANDS: u32 = 24;

    /// The agent must be one of the map's. `distances` answers for each point, with `None` where the field does not reach.
    pub fn sample(
        world: &World,
        agent: AgentId,
        distances: impl FnOnce(&[Point]) -> anyhow::Result<Vec<Option<f32>>>,
    ) -> anyhow::Result<Self> {
        let space = AgentSpace::new(world, agent);
        let walks = space.walks;
        let boxes: Vec<_> = space.parts().flat_map(|part| space.drawn_spans(&part)).collect();
        let spans = dice(&boxes);
        let points: Vec<_> = spans.iter().map(|span| space.layout.to_metres(span.centre())).collect();
        let distances = distances(&points)?;
        ensure!(distances.len() == spans.len(), "the field left points unanswered");
        let farthest = distances.iter().flatten().copied().fold(0.0, f32::max);
        let band = |distance: f32| ((distance / farthest * Self::BANDS as f32) as u32 + 1).min(Self::BANDS);
        let boxes = spans
            .into_iter()
            .zip(distances)
            .filter_map(|(span, far)| Some(Labelled { span, label: band(far?) }));

        Ok(Self {
            label: String::new(),
            unit: String::new(),
            sources: Vec::new(),
            walks,
            farthest,
            boxes: boxes.collect(),
        })
    }

    /// A walker's are on the floor. A flyer's lie between the bands.
    pub fn faces(&self, frame: &Frame) -> Vec<Face> {
        let boxes = self.boxes.iter().copied();
        if self.walks {
            frame.floors(boxes)
        } else {
            faces(&Vec::from_iter(boxes.filter_map(|it| frame.round(it))))
        }
    }
}

/// Cuts boxes along the finest grid that leaves few enough boxes.
fn dice(boxes: &[Span]) -> Vec<Span> {
    let count = |shift| boxes.iter().map(|span| span.coarse(shift).volume()).sum::<u64>();
    let shift =
        (0..MAX_SHIFT).find(|&shift| count(shift) <= SAMPLES + 2 * boxes.len() as u64).unwrap_or(MAX_SHIFT);
    let cut = |span: Span, cube: IVec3| Span::unit(cube).scaled(shift).intersection(span);
    boxes.iter().flat_map(|&span| span.coarse(shift).points().map(move |cube| cut(span, cube))).collect()
}
