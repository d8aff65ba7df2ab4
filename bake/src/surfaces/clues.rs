//! What tells a sealed room from a hollow, beyond the voxels and the markers.

use glam::DVec3;

use super::hollows::is_inside_something;
use super::rays::Surfaces;

/// The least box, in metres, that is a room when it is all there is. A smaller one is a crate or a pillar.
const SMALLEST_LONE_ROOM: DVec3 = DVec3::new(2.4, 2.2, 2.4);
/// One that is over this many times as long as it is high is a slab of ground.
const FLATTEST_LONE_ROOM: f64 = 8.0;
/// Eaves and a doorstep may stand out from it by this many metres.
const EAVES: f64 = 0.5;

pub struct Clues<'a> {
    pub surfaces: &'a Surfaces<'a>,
    /// Where play starts.
    pub starts: Vec<[f32; 3]>,
    /// The middle of each prop.
    pub props: Vec<DVec3>,
}

impl Clues<'_> {
    /// Whether a prop here would furnish a hollow, or stand on a level that is one box. Anywhere else it decides
    /// nothing, so a rebake can move it and keep the rooms.
    pub fn is_prop_telling(&self, middle: DVec3) -> bool {
        self.room_shaped_level().is_some_and(|[_, max]| middle.y > max.y)
            || is_inside_something(self.surfaces, &[middle], f64::from(f32::MAX))
    }

    /// Whether the space between these corners fills the level, and no prop or start is on top.
    ///
    /// Nobody bakes a block with no ground around it. Such a box is a room whose faces were left pointing outward.
    pub fn is_whole_level(&self, space: [DVec3; 2]) -> bool {
        let Some([min, max]) = self.room_shaped_level() else { return false };
        let voxel_size = self.surfaces.voxel_size;
        let fills = (space[0] - min).max(max - space[1]).max_element() <= EAVES + 3.0 * voxel_size;
        let has_prop_on_top = self.props.iter().any(|middle| middle.y > max.y);
        let has_start_on_top = self.starts.iter().any(|start| f64::from(start[1]) > max.y - voxel_size);
        fills && !has_prop_on_top && !has_start_on_top
    }

    /// The corners of the static geometry, if they could be those of one room.
    fn room_shaped_level(&self) -> Option<[DVec3; 2]> {
        let [min, max] = self.surfaces.corners()?;
        let size = max - min;
        let is_flat = size.max_element() > FLATTEST_LONE_ROOM * size.y;
        (size.cmpge(SMALLEST_LONE_ROOM).all() && !is_flat).then_some([min, max])
    }
}
