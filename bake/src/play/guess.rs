//! A main region for a map that has no triangles to judge by.

use std::collections::BTreeMap;

use navbake_core::grid::{Layout, Span, voxel_of};
use navbake_runtime::internals::{middle_of_box, stored_space_in, tables_of};
use navbake_runtime::{AgentId, World};

use super::anchors::{Visitor, commonest};

/// A free point of the region with the most markers and doors, or else of the largest.
///
/// `None` if the agent fits nowhere.
#[doc(hidden)]
pub fn guess_main_point(world: &World, agent: AgentId) -> Option<[f32; 3]> {
    let signs = Visitor { world, agent: world.map().agents().nth(agent.index())? }.signs();
    commonest(&signs).map(|index| signs[index].point).or_else(|| in_largest_region(world, agent))
}

/// The middle of its largest box. A pocket is the last resort.
fn in_largest_region(world: &World, agent: AgentId) -> Option<[f32; 3]> {
    let layout = Layout::new(tables_of(world.map()).scene.settings.first()?)?;
    let mut regions = BTreeMap::new();
    for part in stored_space_in(world, agent, world.map().bounds()) {
        let key = (part.sector.is_some(), part.component_through_doors);
        let (voxels, largest) = regions.entry(key).or_insert((0, Span::EMPTY));
        for corners in part.boxes() {
            let [min, max] = corners.map(|corner| voxel_of(layout.to_voxels(corner) + 0.5));
            let span = Span::new(min, max);
            *voxels += span.volume();
            if span.volume() > largest.volume() {
                *largest = span;
            }
        }
    }
    let (_, (_, largest)) =
        regions.into_iter().max_by_key(|&((has_sector, _), (voxels, _))| (has_sector, voxels))?;
    middle_of_box(world, agent, largest)
}
