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

pub use picture::path_command::{PathCommand, flag_text};
pub use picture::{Field, Finding, Mark, MarkKind, Overlays, Place, Route, Setup, Track, ViewOptions};
use picture::{Picture, Purpose};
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

/// Writes the page of a level's file, with the findings of the overlays listed on it.
pub fn write_report(
    path: &Path,
    level: &Path,
    world: &World,
    mut overlays: Overlays,
    command: PathCommand,
) -> anyhow::Result<()> {
    let marks = overlays.findings.iter_mut().flat_map(|finding| &mut finding.marks);
    for mark in marks.filter(|mark| mark.kind == MarkKind::Changed) {
        add_changed_blocks(mark, world);
    }
    let title = level.file_name().unwrap_or_default().to_string_lossy().into();
    let options = ViewOptions { title, command, ..ViewOptions::default() };
    write(path, Format::Html, world, &overlays, &options).map(drop)
}

/// Outlines the blocks that a changed node touches too: those are what a rebake voxelizes again.
fn add_changed_blocks(mark: &mut Mark, world: &World) {
    let layout = layout_of(world.map());
    let blocks = mark.boxes.iter().map(|&[min, max]| {
        let voxels = Span::around(layout.to_voxels(min) + 0.5, layout.to_voxels(max) - 0.5);
        layout.span_to_metres(voxels.blocks().scaled(BLOCK_SHIFT))
    });
    mark.boxes.extend(blocks.filter(|[min, max]| min != max).collect::<Vec<_>>());
}

/// Draws a world and what is laid over it.
pub fn write(
    path: &Path,
    format: Format,
    world: &World,
    overlays: &Overlays,
    options: &ViewOptions,
) -> anyhow::Result<Written> {
    let purpose = if format == Format::Png { Purpose::Plan } else { Purpose::Model };
    let picture = Picture::new(world, overlays, options, purpose)?;
    let bytes = match format {
        Format::Html => page::write(&picture)?,
        Format::Glb => glb::write(&picture)?,
        Format::Png => plan::draw(&picture)?,
    };
    replace(path, format.file_kind(), |file| Ok(file.write_all(&bytes)?))?;
    let Picture { frame, height, notes, .. } = picture;
    Ok(Written { bytes: bytes.len(), voxel_size: frame.cube_size() as f32, height, notes })
}
