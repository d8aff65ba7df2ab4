//! Joins the pieces that have one label and touch into *fragments*. A sector is one or more whole fragments.
//!
//! A hillside would be one huge fragment, and so of no use as a sector. So outdoor pieces join only within one
//! *plot* of a coarse grid laid over the ground, or else in the sky.

use glam::IVec3;
use navbake_core::assemble::{LayerDraft, Workers};
use navbake_core::cells::{CellView, Place};
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Span};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::Directory;

use super::cores::{Cores, Exposure};
use super::divide::floor_room;
use super::floors::OUTSIDE;
use super::label::Label;
use crate::plan::Plan;
use crate::work::{Cancelled, Tasks};

/// The plot of merged cells, which are far from any surface.
const SKY: u32 = u32::MAX;
const CELLS_PER_TASK: usize = 256;

#[derive(Debug, Clone)]
pub struct Fragment {
    pub label: Label,
    pub exposure: Exposure,
    /// The number of its room on the floor plan, or [`OUTSIDE`].
    pub floor_room: u32,
    /// Whether it is outdoors and far from any surface.
    pub is_sky: bool,
    /// Whether it is sealed space that becomes no sector.
    pub is_pocket: bool,
    pub voxels: u64,
    pub shape: Shape,
    /// A fragment can come more than once, and under the number of one that was merged into it.
    neighbours: Vec<Neighbour>,
}

/// A fragment that another one touches.
#[derive(Debug, Clone, Copy)]
pub struct Neighbour {
    pub fragment: u32,
    /// The voxel faces that they share.
    pub faces: u64,
}

/// Roughly where some free boxes lie.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    /// Around them all.
    pub span: Span,
    /// The one whose least side is the longest.
    pub thickest: Span,
}

impl Shape {
    const EMPTY: Self = Self { span: Span::EMPTY, thickest: Span::EMPTY };

    /// The least side of the thickest box.
    pub fn thickness(&self) -> i32 {
        self.thickest.size().min_element()
    }

    fn include(&mut self, other: Self) {
        self.span = self.span.union(other.span);
        if other.thickness() > self.thickness() {
            self.thickest = other.thickest;
        }
    }
}

/// A contact between pieces of two fragments.
pub struct Border {
    pub fragments: [u32; 2],
    pub span: Span,
    pub faces: u64,
}

/// What decides whether pieces that touch are in one fragment.
#[derive(Clone, Copy, PartialEq)]
struct Key {
    packed_label: u32,
    floor_room: u32,
    /// 0 indoors.
    plot: u32,
}

impl Key {
    fn joins(self, other: Self) -> bool {
        self == other || (self.floor_room == other.floor_room && self.floor_room != OUTSIDE)
    }
}

pub struct Fragments {
    /// The fragment of each piece of the layer, before any merging.
    pub of_piece: Vec<u32>,
    pub borders: Vec<Border>,
    /// Of one that was merged away, only the label still holds.
    all: Vec<Fragment>,
    merged: DisjointSets,
}

impl Fragments {
    pub fn of(
        layer: &LayerDraft,
        directory: &Directory,
        cores: &Cores,
        plan: &Plan,
        tasks: &Tasks,
    ) -> Result<Self, Cancelled> {
        let cells = directory.cells.len();
        let described = tasks.run(cells.div_ceil(CELLS_PER_TASK), |(): &mut (), task| {
            let indices = task * CELLS_PER_TASK..cells.min((task + 1) * CELLS_PER_TASK);
            describe_pieces(indices.filter_map(|index| directory.cell(&layer.view(), index)), cores, plan)
        })?;
        let (keys, shapes): (Vec<_>, Vec<_>) = described.into_iter().unzip();
        let keys = keys.concat();
        let mut sets = DisjointSets::new(keys.len());
        let mut borders = Vec::new();
        layer.for_each_contact(directory, |[a, b], cell, contact| {
            if keys[a as usize].joins(keys[b as usize]) {
                sets.join(a, b);
            } else {
                // These are the numbers of pieces until the fragments have theirs.
                borders.push(Border {
                    fragments: [a, b],
                    span: cell.span_of(contact),
                    faces: contact.area.into(),
                });
            }
        });
        let (of_piece, count) = sets.into_numbers();

        let mut all: Vec<Fragment> = Vec::with_capacity(count);
        for (piece, shape) in shapes.into_iter().flatten().enumerate() {
            let number = of_piece[piece] as usize;
            // Fragments are numbered in the order of their first pieces.
            if number == all.len() {
                all.push(Fragment::new(keys[piece], cores, shape));
            }
            all[number].voxels += u64::from(layer.pieces[piece].voxels);
            all[number].shape.include(shape);
        }
        for border in &mut borders {
            border.fragments = border.fragments.map(|piece| of_piece[piece as usize]);
            let [a, b] = border.fragments;
            all[a as usize].neighbours.push(Neighbour { fragment: b, faces: border.faces });
            all[b as usize].neighbours.push(Neighbour { fragment: a, faces: border.faces });
        }
        Ok(Self { of_piece, borders, all, merged: DisjointSets::new(count) })
    }

    /// How many there were before any merging.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, number: u32) -> &Fragment {
        &self.all[number as usize]
    }

    /// The fragment that this one is now part of.
    pub fn root(&mut self, number: u32) -> u32 {
        self.merged.root(number)
    }

    /// The fragments that were not merged away and are no pockets.
    pub fn remaining(&self) -> Vec<u32> {
        (0..self.count() as u32)
            .filter(|&number| self.merged.is_root(number) && !self.get(number).is_pocket)
            .collect()
    }

    pub fn make_pocket(&mut self, number: u32) {
        self.all[number as usize].is_pocket = true;
    }

    pub fn put_outdoors(&mut self, number: u32) {
        self.all[number as usize].exposure = Exposure::Underground;
    }

    /// Makes one fragment part of another, which keeps its number and its label.
    pub fn merge(&mut self, number: u32, into: u32) {
        self.merged.join_under(number, into);
        let neighbours = std::mem::take(&mut self.all[number as usize].neighbours);
        let Fragment { voxels, mut shape, .. } = *self.get(number);
        // A sector's inside point lies in its thickest box, and must not be in a closed door.
        if self.get(number).is_leaf() {
            shape.thickest = Span::EMPTY;
        }
        let target = &mut self.all[into as usize];
        target.voxels += voxels;
        target.shape.include(shape);
        target.neighbours.extend(neighbours);
    }

    /// The remaining fragments that one touches, once each.
    pub fn neighbours(&mut self, number: u32) -> Vec<Neighbour> {
        let mut listed = std::mem::take(&mut self.all[number as usize].neighbours);
        for neighbour in &mut listed {
            neighbour.fragment = self.root(neighbour.fragment);
        }
        listed.retain(|neighbour| neighbour.fragment != number && !self.get(neighbour.fragment).is_pocket);
        listed.sort_unstable_by_key(|neighbour| neighbour.fragment);
        let totals = listed.chunk_by(|a, b| a.fragment == b.fragment).map(|same| Neighbour {
            fragment: same[0].fragment,
            faces: same.iter().map(|neighbour| neighbour.faces).sum(),
        });
        // The short list is kept, so that the next call starts from it.
        self.all[number as usize].neighbours = totals.collect();
        self.get(number).neighbours.clone()
    }
}

impl Fragment {
    fn new(key: Key, cores: &Cores, shape: Shape) -> Self {
        let label = Label::unpack(key.packed_label);
        Self {
            label,
            exposure: exposure_of(label, key.floor_room, cores),
            floor_room: key.floor_room,
            is_sky: key.plot == SKY,
            is_pocket: false,
            voxels: 0,
            shape,
            neighbours: Vec::new(),
        }
    }

    /// Whether it is the space that a closed door or window takes.
    pub fn is_leaf(&self) -> bool {
        matches!(self.label, Label::Leaf(_))
    }

    /// The index of the sector volume that it lies in.
    pub fn volume(&self) -> Option<u32> {
        if let Label::Named(index) = self.label { Some(index) } else { None }
    }
}

fn exposure_of(label: Label, floor_room: u32, cores: &Cores) -> Exposure {
    match label {
        Label::Room(core) if floor_room == OUTSIDE => cores.exposure[core as usize],
        _ => Exposure::Indoors,
    }
}

/// The key and the shape of each piece of some cells.
fn describe_pieces<'a>(
    cells: impl Iterator<Item = CellView<'a>>,
    cores: &Cores,
    plan: &Plan,
) -> (Vec<Key>, Vec<Shape>) {
    let (mut keys, mut shapes) = (Vec::new(), Vec::new());
    for cell in cells {
        let (first, plot) = (keys.len(), plot_of(plan, cell.place));
        for piece in cell.contents.pieces {
            let floor_room = floor_room(piece);
            let is_indoors = exposure_of(Label::unpack(piece.sector), floor_room, cores) == Exposure::Indoors;
            keys.push(Key {
                packed_label: piece.sector,
                floor_room,
                plot: if is_indoors { 0 } else { plot },
            });
        }
        shapes.resize(keys.len(), Shape::EMPTY);
        for free in cell.boxes() {
            shapes[first + usize::from(free.piece)].include(Shape { span: free.span, thickest: free.span });
        }
    }
    (keys, shapes)
}

/// Plots divide the bounds evenly along x and z, at block faces. None is wider than the sector size or 2 blocks.
fn plot_of(plan: &Plan, place: Place) -> u32 {
    if place.merged {
        return SKY;
    }
    let blocks = plan.layout.bounds.blocks();
    let sector_blocks = plan.layout.length_in_voxels(plan.settings.sector_size) / f64::from(BLOCK);
    let widest = (sector_blocks as i32).clamp(2, 1 << 16);
    let count = (blocks.size() + widest - 1) / widest;
    let within = ((place.origin >> BLOCK_SHIFT) - blocks.min).max(IVec3::ZERO);
    let plot = within.as_dvec3() * count.as_dvec3() / blocks.size().as_dvec3();
    plot.x as u32 + count.x as u32 * plot.z as u32
}
