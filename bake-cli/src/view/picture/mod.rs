//! Everything that is drawn, in the form that all formats start from.

pub mod areas;
mod field;
mod floors;
pub mod free_space;
mod options;
mod overlays;
pub mod palette;
pub mod path_command;
mod regions;
pub mod rooms;
pub mod start;
pub mod storeys;
pub mod things;
pub mod traversals;

use anyhow::{Context, ensure};
use glam::{IVec3, Vec3Swizzles};
use navbake_core::grid::Span;
use navbake_runtime::{MainSource, Map, World};
use rayon::prelude::*;
use serde::Serialize;

use self::areas::{AreaShape, areas};
pub use self::field::Field;
use self::floors::Floors;
use self::free_space::{FreeSpace, Reach};
pub use self::options::{Place, ViewOptions};
pub use self::overlays::{Finding, Mark, MarkKind, Overlays, Route, Setup, Track};
use self::palette::Colour;
use self::rooms::{OUTSIDE, SOLID, room_faces};
use self::storeys::{Cutter, Relief};
use self::things::{Thing, things};
use self::traversals::{Arrow, Leaps, arrows, leaps};
use crate::survey::{Stored, layout_of};
use crate::text::point_text;
use crate::view::voxels::{Face, Frame, Point};

#[derive(Serialize)]
pub struct SectorInfo<'a> {
    pub name: &'a str,
    pub colour: Colour,
    pub named: bool,
    pub outdoors: bool,
    pub volume: f32,
    pub bounds: [Point; 2],
    pub inside: Point,
}

/// What a picture is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A view in three dimensions, with every agent.
    Model,
    /// It has room for one agent, that of [`ViewOptions::agent`], and its cut can follow the ground.
    Plan,
}

pub struct Picture<'a> {
    pub world: &'a World,
    pub map: &'a Map,
    pub options: &'a ViewOptions,
    pub overlays: &'a Overlays,
    pub frame: Frame,
    /// Between solids, pockets and sectors.
    pub rooms: Vec<Face>,
    /// The cubes around the solids: the part worth looking at.
    pub content: Span,
    pub sectors: Vec<SectorInfo<'a>>,
    /// One for each agent that was asked for.
    pub spaces: Vec<FreeSpace<'a>>,
    pub things: Vec<Thing>,
    pub areas: Vec<AreaShape>,
    pub arrows: Vec<Arrow>,
    pub leaps: Vec<Leaps>,
    /// The height of each one's cut, lowest first.
    pub storeys: Vec<f32>,
    /// For each sector, whether it is in the hollow around the level.
    pub voids: Vec<bool>,
    /// Of the cut.
    pub height: f32,
    /// Where a plan's cut rises over hills.
    pub relief: Option<Relief>,
    pub notes: Vec<String>,
}

impl<'a> Picture<'a> {
    pub fn new(
        world: &'a World,
        overlays: &'a Overlays,
        options: &'a ViewOptions,
        purpose: Purpose,
    ) -> anyhow::Result<Self> {
        let map = world.map();
        let crop = crop(map, options.bounds)?;
        let (frame, rooms) = fit_rooms(world, crop, options.max_faces);
        let sectors = describe_sectors(map);
        let solids = around_solids(&rooms, &frame);
        let content = if options.bounds.is_some() { solids } else { without_plain(&rooms, solids) };
        let only = options.agent.filter(|_| purpose == Purpose::Plan);
        let mut notes = notes(&frame, crop);
        let leaps = leaps(world, &frame, only, &mut notes);
        let agents = map.agents().filter(|agent| purpose == Purpose::Model || only == Some(agent.id.index()));
        let spaces: Vec<_> =
            agents.map(|agent| FreeSpace::new(world, &agent, &frame, options.start.as_ref())).collect();
        notes.extend(spaces.iter().filter_map(|space| missed_start(space, options)));

        // The storeys are those of the agent that is shown first.
        let first = map.agents().nth(options.agent.unwrap_or(0)).context("the map has no agent")?;
        let reach = match spaces.iter().find(|space| space.reach.space.agent == first.id) {
            Some(space) => &space.reach,
            None => &Reach::new(world, &first, options.start.as_ref()),
        };
        let floors = Floors::new(&rooms, &sectors, &frame, content, reach);
        let cutter = Cutter::new(&floors, &frame);
        let is_tagged = map.main_region(first.id).is_some_and(|region| region.source != MainSource::Found);
        let start = reach.start.as_ref().filter(|_| reach.is_start_chosen || is_tagged);
        let storeys = cutter.storeys(start.map(|start| frame.slab_at(start.point[1])));
        let cut = if purpose == Purpose::Plan { storeys.main } else { storeys.first_shown };
        let follows_ground = purpose == Purpose::Plan && options.height.is_none();
        let middle = frame.to_metres((content.min + content.max) / 2)[1];
        Ok(Self {
            spaces,
            things: things(world, &frame, &overlays.names),
            storeys: storeys.all.iter().map(|&slab| frame.height_of(slab)).collect(),
            height: options.height.or(cut.map(|slab| frame.height_of(slab))).unwrap_or(middle),
            relief: cut.filter(|_| follows_ground).and_then(|slab| cutter.relief(slab)),
            voids: floors.voids,
            areas: areas(world, &frame, options.agent),
            arrows: arrows(world, &frame),
            leaps,
            notes,
            world,
            map,
            options,
            overlays,
            frame,
            rooms,
            content,
            sectors,
        })
    }
}

/// The voxels of the map that lie in the wanted bounds.
fn crop(map: &Map, wanted: Option<[Point; 2]>) -> anyhow::Result<Span> {
    let layout = layout_of(map);
    let Some([min, max]) = wanted.map(|corners| corners.map(|corner| layout.to_voxels(corner))) else {
        return Ok(layout.bounds);
    };
    ensure!(min.cmplt(max).all(), "--bounds takes the least corner, then the greatest");
    let corners = [(min + 1e-3).floor(), (max - 1e-3).ceil()].map(|corner| corner.as_ivec3().into());
    let crop = Span::from_corners(corners).intersection(layout.bounds);
    let [from, to] = map.bounds().map(point_text);
    ensure!(!crop.is_empty(), "--bounds lies outside the map, which reaches from {from} to {to}");
    Ok(crop)
}

/// Coarsens, and at last crops, until there are few enough faces.
fn fit_rooms(world: &World, crop: Span, max_faces: usize) -> (Frame, Vec<Face>) {
    let mut frame = Frame { voxel_size: layout_of(world.map()).voxel_size, crop, shift: 0 };
    // A box makes about two faces, and each halving leaves a quarter. This skips the hopeless tries.
    let boxes = boxes_in(world.map(), crop);
    while frame.shift < Frame::MAX_SHIFT && boxes >> (2 * frame.shift) > max_faces {
        frame.shift += 1;
    }
    loop {
        let faces = room_faces(world, &frame);
        if faces.len() <= max_faces || frame.size().max_element() < 4 {
            return (frame, faces);
        } else if frame.shift < Frame::MAX_SHIFT {
            frame.shift += 1;
        } else {
            let (axis, size) = (frame.crop.size().max_position(), frame.crop.size().max_element());
            frame.crop.min[axis] += size / 4;
            frame.crop.max[axis] -= size / 4;
        }
    }
}

fn boxes_in(map: &Map, crop: Span) -> usize {
    rooms::cells_in(&Stored::new(map), crop).map(|cell| cell.view().boxes().count()).sum()
}

fn notes(frame: &Frame, wanted: Span) -> Vec<String> {
    let mut notes = Vec::new();
    if frame.shift > 0 {
        notes.push(format!(
            "the map is too large to draw in full, so its voxels are drawn {} m wide instead of {} m and narrow \
             gaps look closed; pick a part with --bounds, or raise --max-faces",
            frame.cube_size() as f32,
            frame.voxel_size as f32,
        ));
    }
    if frame.crop != wanted {
        let [from, to] = [IVec3::ZERO, frame.size()].map(|corner| point_text(frame.to_metres(corner)));
        notes.push(format!("only the part from {from} to {to} is drawn"));
    }
    notes
}

/// The note for an agent that has no room at the start that was asked for.
fn missed_start(space: &FreeSpace, options: &ViewOptions) -> Option<String> {
    let wanted = options.start.as_ref().filter(|_| !space.reach.is_start_chosen)?;
    let name = wanted.name.clone().unwrap_or_else(|| point_text(wanted.point));
    let instead = point_text(space.reach.start.as_ref()?.point);
    Some(format!("{} fits nowhere near {name}, so its reach is judged from {instead}", space.name))
}

fn describe_sectors(map: &Map) -> Vec<SectorInfo<'_>> {
    let sectors = map.sectors().zip(palette::sectors(map)).map(|(sector, colour)| {
        let navbake_runtime::Sector { name, named, outdoors, volume, bounds, inside, .. } = sector;
        SectorInfo { name, colour, named, outdoors, volume, bounds, inside }
    });
    sectors.collect()
}

fn around_solids(rooms: &[Face], frame: &Frame) -> Span {
    let solid = rooms.iter().filter(|face| face.labels.contains(&SOLID) && !face.labels.contains(&OUTSIDE));
    let around = solid.map(Face::span).fold(Span::EMPTY, Span::union);
    let whole = Span::new(IVec3::ZERO, frame.size());
    if around == Span::EMPTY { whole } else { around.grown(1).intersection(whole) }
}

/// The part on which something stands, if that is lost in a vast, flat ground. Otherwise all the solids.
fn without_plain(rooms: &[Face], solids: Span) -> Span {
    const VAST_RATIO: i32 = 6;
    // The plain has upright faces too, along its rim.
    let inland = solids.grown(-3);
    let is_inland = |span: &Span| {
        span.min.xz().cmpge(inland.min.xz()).all() && span.max.xz().cmple(inland.max.xz()).all()
    };
    let upright = rooms.iter().filter(|face| face.axis != 1 && face.labels.contains(&SOLID));
    let built = upright.map(Face::span).filter(is_inland).fold(Span::EMPTY, Span::union);
    if built == Span::EMPTY || VAST_RATIO * built.size().xz().max_element() > solids.size().xz().min_element()
    {
        return solids;
    }
    built.grown(built.size().xz().max_element() / 4 + 1).intersection(solids)
}
