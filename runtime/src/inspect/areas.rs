//! Where an agent is in an area.

use std::fmt;

use navbake_core::grid::Span;

use super::free_space::{FreePart, floors_of};
use crate::map::AgentId;
use crate::space::Filter;
use crate::world::World;

/// Some of an agent's free space that lies in one area. See [`World::areas_in`].
#[derive(Clone)]
#[non_exhaustive]
pub struct AreaPart<'a> {
    /// The name that [`Costs`](crate::Costs) know it by.
    pub area: &'a str,
    space: FreePart<'a>,
}

impl<'a> AreaPart<'a> {
    /// The least and the greatest corner of each of its boxes, in metres.
    pub fn boxes(&self) -> impl Iterator<Item = [[f32; 3]; 2]> + use<'a> {
        self.space.boxes()
    }
}

impl fmt::Debug for AreaPart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AreaPart").field("area", &self.area).finish_non_exhaustive()
    }
}

impl World {
    /// Where an agent is in an area, between a least and a greatest corner. Where areas overlap, each is listed.
    ///
    /// The boxes are like those of [`Self::free_space_in`]. A flyer is in no floor's area.
    pub fn areas_in(&self, agent: AgentId, bounds: [[f32; 3]; 2]) -> impl Iterator<Item = AreaPart<'_>> {
        // A query that has prices, even none, sees the free space that is split by area.
        let painted = self
            .geometry(agent)
            .map(|geometry| geometry.filtered(Filter { prices: Some(&[]), ..Filter::default() }));
        painted.filter(|space| space.is_painted()).into_iter().flat_map(move |space| {
            self.free_parts(space, bounds, |gates| gates.iter().any(|gate| gate.is_area())).flat_map(
                move |part| {
                    let areas = part.gates().iter().filter_map(|&gate| self.area_name(gate));
                    areas.map(move |area| AreaPart { area, space: part.clone() })
                },
            )
        })
    }
}

/// The voxels that lie on the solid ones under a walker's part. Empty for a flyer.
pub fn floors_of_area<'a>(part: &AreaPart<'a>) -> impl Iterator<Item = Span> + use<'a> {
    floors_of(&part.space)
}
