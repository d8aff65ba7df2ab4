//! The previous map, and which nodes have changed since.

use glam::IVec3;
use navbake_core::grid::{BLOCK_SHIFT, Bricks, Span};
use navbake_core::tables::{Directory, name_key};
use navbake_formats::MapTables;
use navbake_formats::records::{Obstacle, Settings, StampOwner};
use navbake_runtime::Map;
use navbake_runtime::internals::tables_of;

use super::sources::{NodeKind, SourceNode, stored_nodes};
use crate::plan::Plan;

/// Raise this whenever the same input bakes to other bytes, so that no rebake mixes old blocks with new.
pub const BAKE_REVISION: u64 = 13;

/// Maps before this revision store the default doorway alike whether or not it was set.
const TELLS_SET_DOORWAYS: u64 = 9;

/// Past this many changed nodes, the box around all of them is voxelized again in one go.
const SEPARATE_CHANGES: usize = 16;

/// Whether a map was baked with the voxel size, bounds, agents and other settings of a plan.
pub fn has_settings_of(plan: &Plan, map: &Map) -> bool {
    let tables = &tables_of(map).scene;
    let mut names = Vec::new();
    let mut stored = Settings { solid_voxels: 0, bake_revision: 0, ..tables.settings[0] };
    if tables.settings[0].bake_revision < TELLS_SET_DOORWAYS
        && stored.doorway.next_up() == plan.settings.doorway
    {
        stored.doorway = plan.settings.doorway;
    }
    stored == plan.settings
        && *tables.agents == plan.agent_records(&mut names)
        && *tables.leap_limits == plan.leap_limits()
        && tables.text.starts_with(&names)
}

pub struct Previous<'a> {
    pub(super) tables: &'a MapTables,
    pub(super) directory: Directory<'a>,
    /// The nodes that were added, removed or changed, as they were and as they are. Sorted.
    changed: Vec<SourceNode<'a>>,
}

impl<'a> Previous<'a> {
    /// `None` if the map was baked with other settings, or by a release that bakes differently.
    pub fn of(map: &'a Map, plan: &'a Plan, nodes: &[SourceNode<'a>]) -> Option<Self> {
        let tables = tables_of(map);
        if tables.scene.settings[0].bake_revision != BAKE_REVISION || !has_settings_of(plan, map) {
            return None;
        }
        let mut all = [&stored_nodes(map), nodes].concat();
        all.sort_by_key(SourceNode::key);
        let mut changed = Vec::new();
        for versions in all.chunk_by(|a, b| a.key() == b.key()) {
            if !matches!(versions, [old, new] if old == new) {
                changed.extend(versions);
            }
        }
        Some(Self { tables, directory: Directory::new(&plan.layout, &tables.grid), changed })
    }

    pub(super) fn changed(&self, kind: NodeKind) -> impl Iterator<Item = &SourceNode<'a>> {
        self.changed.iter().filter(move |node| node.kind == kind)
    }

    /// Boxes of whole blocks, outside which the static voxels are as they were.
    pub fn changed_statics(&self) -> Vec<Span> {
        let extent = self.directory.layout.extent;
        let spans = self.changed(NodeKind::Static).map(|node| node.span.intersection(extent));
        let spans: Vec<_> =
            spans.filter(|span| !span.is_empty()).map(|span| span.blocks().scaled(BLOCK_SHIFT)).collect();
        if spans.len() > SEPARATE_CHANGES {
            return vec![spans.into_iter().fold(Span::EMPTY, Span::union)];
        }
        spans
    }

    /// The record of an obstacle that is as it was, and has the index that it had.
    pub fn unchanged_obstacle(&self, index: usize, name: &str) -> Option<&'a Obstacle> {
        let is_changed =
            self.changed.binary_search_by_key(&(NodeKind::Obstacle, name), SourceNode::key).is_ok();
        self.tables.scene.obstacles.get(index).filter(|old| old.key == name_key(name) && !is_changed)
    }

    /// Every solid in every block, with its owner.
    pub fn stamps(&self) -> impl Iterator<Item = (IVec3, StampOwner, Bricks<'a>)> {
        let cells = self.directory.cells.iter().filter(|cell| cell.stamps[0] < cell.stamps[1]);
        let blocks = cells.map(|cell| self.directory.layout.block(cell.id));
        blocks
            .flat_map(|block| self.directory.stamps(block).map(move |(owner, bricks)| (block, owner, bricks)))
    }
}
