//! Debug drawing. Only add to this file.

use std::{fmt::Debug, hash::Hash};

use navbake_runtime::*;

use crate::{Point, is};

fn lists(world: &World, agent: AgentId, bounds: [Point; 2]) {
    for part in world.solids_in(bounds) {
        is::<Option<ObstacleId>>(part.obstacle);
        is::<Option<[Point; 2]>>(part.boxes().next());
        is::<SolidPart>(part);
    }
    for part in world.sectors_in(bounds) {
        is::<(Option<SectorId>, bool)>((part.sector, part.carved));
        is::<Option<[Point; 2]>>(part.boxes().next());
        is::<SectorPart>(part);
    }
    for part in world.free_space_in(agent, bounds) {
        is::<Option<SectorId>>(part.sector);
        is::<[ComponentId; 2]>([part.component, part.component_through_doors]);
        is::<Option<[Point; 2]>>(part.boxes().next());
        is::<FreePart>(part);
    }
}

/// A part's boxes borrow the world, and not the part.
fn all_boxes(world: &World, agent: AgentId, bounds: [Point; 2]) -> impl Iterator<Item = [Point; 2]> {
    let solids = world.solids_in(bounds).flat_map(|part| part.boxes());
    let sectors = world.sectors_in(bounds).flat_map(|part| part.boxes());
    solids.chain(sectors).chain(world.free_space_in(agent, bounds).flat_map(|part| part.boxes()))
}

const _: () = {
    const fn part<T: Debug + Clone + Send + Sync>() {}
    const fn id<T: Debug + Copy + Ord + Hash + Send + Sync + 'static>() {}
    part::<SolidPart>();
    part::<SectorPart>();
    part::<FreePart>();
    id::<ComponentId>();
};
