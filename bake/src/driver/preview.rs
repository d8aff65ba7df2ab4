//! What a bake would do, found without baking.

use navbake_core::kernels::ShapeVoxels;
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;

use crate::input::{BakeOptions, Level, Scene};
use crate::plan::{Limits, Plan};
use crate::rebake::{has_settings_of, source_nodes, stored_nodes};
use crate::report::BakeError;
use crate::solids::Statics;
use crate::work::Tasks;

/// A scene and options that a bake would accept.
#[doc(hidden)]
pub struct Preview<'a> {
    pub plan: Plan,
    level: Level<'a>,
}

#[doc(hidden)]
impl<'a> Preview<'a> {
    pub fn new(scene: &'a Scene, options: &BakeOptions) -> Result<Self, BakeError> {
        let level = Level::of(scene, options.start.as_ref(), &Tasks::default())?;
        Ok(Self { plan: Plan::new(&level, options, &Tasks::default())?, level })
    }

    /// Whether a map was baked from these nodes with these settings.
    pub fn matches(&self, map: &Map) -> bool {
        let tables = &tables_of(map).scene;
        let stored_starts = tables.starts.iter().map(|start| (tables.text.run(start.name), start.position));
        has_settings_of(&self.plan, map)
            && stored_starts.eq(self.level.starts.iter().map(|start| (start.name.as_bytes(), start.position)))
            && source_nodes(&self.level, &self.plan.layout, &Tasks::default())
                .is_ok_and(|nodes| nodes == stored_nodes(map))
    }

    /// Those of these voxel sizes at which a scene of meshes can be baked, with the other `options` as they are.
    pub fn bakeable_sizes(&self, options: &BakeOptions, sizes: &[f64]) -> Vec<f64> {
        let Ok(limits) = Limits::of(&self.level, options, &Tasks::default()) else { return Vec::new() };
        sizes.iter().copied().filter(|&size| limits.can_bake(size)).collect()
    }

    /// The voxels that the static geometry touches.
    pub fn static_voxels(&self) -> ShapeVoxels {
        // Nothing can cancel the default tasks.
        Statics::of(&self.level, &self.plan, &Tasks::default()).map(|found| found.voxels).unwrap_or_default()
    }
}
