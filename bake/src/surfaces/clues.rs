//! What tells a sealed room from a hollow, beyond the voxels and the markers.

use glam::DVec3;

use super::hollows::is_inside_something;
use super::rays::Surfaces;

pub struct Clues<'a> {
    pub surfaces: &'a Surfaces<'a>,
    /// Where play starts.
    pub starts: Vec<[f32; 3]>,
    /// The middle of each prop.
    pub props: Vec<DVec3>,
}

impl Clues<'_> {
    /// Whether a prop here would furnish what is otherwise a hollow. Anywhere else it decides nothing, so a
    /// rebake can move it and keep the rooms.
    pub fn is_prop_telling(&self, middle: DVec3) -> bool {
        is_inside_something(self.surfaces, &[middle], f64::from(f32::MAX))
    }
}
