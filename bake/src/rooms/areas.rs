//! Areas: pieces with one label that are connected across blocks. Sectors are made of whole areas.

use glam::IVec3;
use navbake_core::cells::Place;
use navbake_core::grid::{BLOCK, BLOCK_SHIFT, Span};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::Directory;
use rayon::prelude::*;

use super::cores::{Cores, Exposure};
use super::label::Label;
use crate::layer::OpenLayer;
use crate::plan::Plan;

#[derive(Debug, Clone)]
pub struct Area {
    pub label: Label,
    pub exposure: Exposure,
    /// Whether it is outdoors and far from any surface.
    pub is_sky: bool,
    pub voxels: u64,
    pub span: Span,
    /// The box of it whose least side is the longest.
    pub thickest: Span,
    /// The areas that it touches, each with the area of a contact.
    pub contacts: Vec<(u32, u64)>,
    pub is_pocket: bool,
}

impl Area {
    pub fn thickness(&self) -> i32 {
        self.thickest.size().min_element()
    }

    fn take_in(&mut self, voxels: u64, span: Span, thickest: Span) {
        (self.voxels, self.span) = (self.voxels + voxels, self.span.union(span));
        if thickest.size().min_element() > self.thickness() {
            self.thickest = thickest;
        }
    }
}

/// Where two areas meet in one pair of pieces.
pub struct Border {
    pub areas: [u32; 2],
    pub span: Span,
    pub area: u64,
}

pub struct Areas {
    /// The area of each piece of the layer.
    pub of_piece: Vec<u32>,
    /// One that was merged away keeps its label and nothing else.
    pub all: Vec<Area>,
    pub borders: Vec<Border>,
    /// The area that each was merged into, or itself.
    owners: Vec<u32>,
}

/// Outdoor pieces belong together only within one tile, or in the sky.
const SKY: u32 = u32::MAX;

impl Areas {
    pub fn of(layer: &OpenLayer, directory: &Directory, cores: &Cores, plan: &Plan) -> Self {
        let exposure = |label| match Label::unpack(label) {
            Label::Room(core) => cores.exposure[core as usize],
            _ => Exposure::Indoors,
        };
        let keys = layer.cells(directory).flat_map(|(_, cell)| {
            let tile = tile_of(plan, cell.place);
            cell.contents.pieces.iter().map(move |piece| {
                (piece.sector, if exposure(piece.sector) == Exposure::Indoors { 0 } else { tile })
            })
        });
        let keys: Vec<(u32, u32)> = keys.collect();
        let (mut sets, mut borders) = (DisjointSets::new(keys.len()), Vec::new());
        layer.for_each_contact(directory, |[a, b], cell, link| match keys[a as usize] == keys[b as usize] {
            true => _ = sets.join(a, b),
            false => borders.push(Border { areas: [a, b], span: cell.span_of(link), area: link.area.into() }),
        });
        let (of_piece, count) = sets.into_numbers();
        let mut all: Vec<Area> = Vec::with_capacity(count);
        for (((&area, (label, tile)), piece), [span, thickest]) in
            of_piece.iter().zip(keys).zip(&layer.pieces).zip(measure(layer, directory))
        {
            if area as usize == all.len() {
                let (exposure, label, contacts) = (exposure(label), Label::unpack(label), Vec::new());
                all.push(Area {
                    label,
                    exposure,
                    is_sky: tile == SKY,
                    voxels: 0,
                    span,
                    thickest,
                    contacts,
                    is_pocket: false,
                });
            }
            all[area as usize].take_in(piece.voxels.into(), span, thickest);
        }
        for border in &mut borders {
            border.areas = border.areas.map(|piece| of_piece[piece as usize]);
            let [a, b] = border.areas;
            all[a as usize].contacts.push((b, border.area));
            all[b as usize].contacts.push((a, border.area));
        }
        Self { of_piece, all, borders, owners: (0..count as u32).collect() }
    }

    /// The area that this one is now part of.
    pub fn owner(&mut self, mut area: u32) -> u32 {
        while self.owners[area as usize] != area {
            self.owners[area as usize] = self.owners[self.owners[area as usize] as usize];
            area = self.owners[area as usize];
        }
        area
    }

    /// The areas that were not merged away and are no pockets.
    pub fn standing(&self) -> Vec<u32> {
        (0..self.all.len() as u32)
            .filter(|&area| self.owners[area as usize] == area && !self.get(area).is_pocket)
            .collect()
    }

    pub fn get(&self, area: u32) -> &Area {
        &self.all[area as usize]
    }

    pub fn merge(&mut self, area: u32, into: u32) {
        self.owners[area as usize] = into;
        let contacts = std::mem::take(&mut self.all[area as usize].contacts);
        let Area { voxels, span, thickest, label, .. } = *self.get(area);
        // A sector's inside point lies in its thickest box, and must not be in a closed door.
        let thickest = if matches!(label, Label::Leaf(_)) { Span::EMPTY } else { thickest };
        self.all[into as usize].take_in(voxels, span, thickest);
        self.all[into as usize].contacts.extend(contacts);
    }

    /// The standing areas that one touches, each with the whole area of contact.
    pub fn neighbours(&mut self, area: u32) -> Vec<(u32, u64)> {
        let mut contacts = std::mem::take(&mut self.all[area as usize].contacts);
        contacts.iter_mut().for_each(|contact| contact.0 = self.owner(contact.0));
        contacts.retain(|&(other, _)| other != area && !self.get(other).is_pocket);
        contacts.sort_unstable();
        let totals = contacts
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|contact| contact.1).sum()));
        self.all[area as usize].contacts = totals.collect();
        self.get(area).contacts.clone()
    }
}

/// Tiles divide the bounds evenly, along block faces.
fn tile_of(plan: &Plan, place: Place) -> u32 {
    let blocks = plan.layout.bounds.blocks();
    let widest = ((plan.layout.length_in_voxels(plan.settings.sector_size) / f64::from(BLOCK)) as i32)
        .clamp(2, 1 << 16);
    let count = (blocks.size() + widest - 1) / widest;
    let within = ((place.origin >> BLOCK_SHIFT) - blocks.min).max(IVec3::ZERO);
    let tile = within.as_dvec3() * count.as_dvec3() / blocks.size().as_dvec3();
    if place.merged { SKY } else { tile.x as u32 + count.x as u32 * tile.z as u32 }
}

/// For each piece, the box around it and its thickest box.
fn measure(layer: &OpenLayer, directory: &Directory) -> Vec<[Span; 2]> {
    let cells: Vec<_> = layer.cells(directory).collect();
    let pieces = cells.par_iter().flat_map_iter(|(_, cell)| {
        let mut pieces = vec![[Span::EMPTY; 2]; cell.contents.pieces.len()];
        for free in cell.boxes() {
            let [span, thickest] = &mut pieces[usize::from(free.piece)];
            *span = span.union(free.span);
            if free.span.size().min_element() > thickest.size().min_element() {
                *thickest = free.span;
            }
        }
        pieces
    });
    pieces.collect()
}
