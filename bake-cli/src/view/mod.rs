//! Draws a world: as a page, as a glTF overlay or as a floor plan.
//!
//! `Picture::new` turns a world into faces and lists. Each format is written from that alone.

mod glb;
mod page;
mod picture;
mod plan;
mod tracks;
mod voxels;

use std::io::Write;
use std::path::Path;

use navbake_core::grid::{BLOCK_SHIFT, Span};
use navbake_runtime::World;

use picture::{Agents, Picture};
pub use picture::{Field, Mark, MarkKind, Overlays, Route, Track, ViewOptions};
pub use tracks::read_tracks;

use crate::output::{self, replace};
use crate::survey::layout_of;

/// What kind of file to write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Html,
    Glb,
    Png,
}

impl Format {
    /// By the file's extension, in any letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "html" => Some(Self::Html),
            "glb" => Some(Self::Glb),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    pub fn file_kind(self) -> output::Kind {
        match self {
            Self::Html => output::Kind::Page,
            Self::Glb => output::Kind::Overlay,
            Self::Png => output::Kind::Plan,
        }
    }
}

/// What was written.
#[derive(Debug, Clone)]
pub struct Written {
    pub bytes: usize,
    /// The edge of a voxel as drawn, in metres.
    pub voxel_size: f32,
    /// The height of the cut.
    pub height: f32,
    /// What was left out or simplified.
    pub notes: Vec<String>,
}

/// Writes the page of a level's file with these marks listed on it. A click on one flies to it.
pub fn write_report(path: &Path, level: &Path, world: &World, marks: &[Mark]) -> anyhow::Result<()> {
    let marks = marks.iter().map(|mark| with_changed_blocks(mark.clone(), world)).collect();
    let overlays = Overlays { marks, ..Overlays::default() };
    let title = level.file_name().unwrap_or_default().to_string_lossy().into();
    write(path, Format::Html, world, &overlays, &ViewOptions { title, ..ViewOptions::default() }).map(drop)
}

/// Outlines the blocks that a changed node touches too: those are what a rebake voxelizes again.
fn with_changed_blocks(mut mark: Mark, world: &World) -> Mark {
    if mark.kind != MarkKind::Changed {
        return mark;
    }
    let layout = layout_of(world.map());
    let blocks = mark.boxes.iter().map(|&[min, max]| {
        let voxels = Span::around(layout.to_voxels(min) + 0.5, layout.to_voxels(max) - 0.5);
        layout.span_to_metres(voxels.blocks().scaled(BLOCK_SHIFT))
    });
    mark.boxes.extend(blocks.filter(|[min, max]| min != max).collect::<Vec<_>>());
    mark
}

/// Draws a world and what is laid over it.
pub fn write(
    path: &Path,
    format: Format,
    world: &World,
    overlays: &Overlays,
    options: &ViewOptions,
) -> anyhow::Result<Written> {
    // A floor plan has room for one agent.
    let agents = if format == Format::Png { Agents::Chosen } else { Agents::All };
    let picture = Picture::new(world, overlays, options, agents)?;
    let bytes = match format {
        Format::Html => page::write(&picture)?,
        Format::Glb => glb::write(&picture)?,
        Format::Png => plan::draw(&picture)?,
    };
    replace(path, format.file_kind(), |file| Ok(file.write_all(&bytes)?))?;
    let Picture { frame, height, notes, .. } = picture;
    Ok(Written { bytes: bytes.len(), voxel_size: frame.cube_size() as f32, height, notes })
}
