//! Decides which spaces nobody plays in: sealed ones that nothing speaks for, and the insides of things.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Vec3Swizzles};
use navbake_core::assemble::LayerDraft;
use navbake_core::grid::{BLOCK_SHIFT, Span, voxel_of};
use navbake_core::sets::DisjointSets;
use navbake_core::tables::{CheckedTables, Directory};

use super::cores::Exposure;
use super::fragments::{Fragments, Shape};
use super::label::Label;
use super::voids::{SMALLEST_ROOM, find_voids};
use crate::surfaces::{Clues, furniture_in, is_inside_something};
use crate::work::{Cancelled, Tasks};

/// A space is looked at from at most this many of its fragments.
const MOST_EYES: usize = 3;
/// The lid of a container, which may be hollow itself, is at most this many metres thick.
const THICKEST_LID: f64 = 1.0;

/// Makes a pocket of each sealed space that is no room, and gives a hollow that is open at one end to its neighbour.
///
/// The void around a level is a pocket too, or outdoors if it is not sealed.
pub fn drop_pockets(
    fragments: &mut Fragments,
    map: &CheckedTables,
    layer: &LayerDraft,
    clues: &Clues,
    tasks: &Tasks,
) -> Result<(), Cancelled> {
    let roots = (0..fragments.count() as u32).map(|number| fragments.root(number)).collect();
    let locator = Locator { directory: map.directory(), layer, roots };
    let spaces = connected_spaces(fragments);
    let mut voids = find_voids(fragments, clues.surfaces);
    let markers = &map.tables.scene.markers;
    let mut is_marked = vec![false; fragments.count()];
    for point in markers.iter().map(|marker| marker.position).chain(clues.starts.iter().copied()) {
        if let Some(number) = locator.near(fragments, point) {
            is_marked[number as usize] = true;
        }
    }
    let is_tagged = |&number: &u32| matches!(fragments.get(number).label, Label::Named(_) | Label::Leaf(_));
    // Whoever tags a level tags its sealed rooms. A start alone says nothing of the others.
    let has_plain_markers = markers.iter().any(|marker| !clues.starts.contains(&marker.position));
    let has_tags = has_plain_markers || spaces.iter().flatten().any(is_tagged);
    let is_played = |number: &u32| {
        is_marked[*number as usize]
            || is_tagged(number)
            || fragments.get(*number).exposure == Exposure::OpenSky
    };
    voids.retain(|number| !is_played(number));
    let is_wide =
        |number: &u32| matches!(fragments.get(*number).label, Label::Room(_)) && !voids.contains(number);
    let judge = Judge { fragments, locator: &locator, clues };
    let are_kept = tasks.map(&spaces, |space| {
        let is_room = || !judge.is_container(space, &voids) && !judge.is_hollow(space);
        space.iter().any(is_played) || !has_tags && space.iter().any(is_wide) && is_room()
    })?;
    let mut tubes = possible_tubes(fragments, map, &locator);
    tubes.retain(|number| !is_played(number) && !voids.contains(number));
    let are_hollow = tasks.map(&tubes, |&number| judge.is_hollow(&[number]))?;

    for number in voids {
        fragments.put_outdoors(number);
    }
    for (space, _) in spaces.into_iter().zip(are_kept).filter(|(_, is_kept)| !is_kept) {
        for number in space {
            fragments.make_pocket(number);
        }
    }
    for (number, _) in tubes.into_iter().zip(are_hollow).filter(|&(_, is_hollow)| is_hollow) {
        let beside = fragments.neighbours(number);
        if let Some(widest) = beside.iter().max_by_key(|other| other.faces)
            && !beside.iter().any(|other| fragments.get(other.fragment).is_leaf())
        {
            fragments.merge(number, widest.fragment);
        }
    }
    Ok(())
}

/// The remaining fragments, in sorted sets that touch.
fn connected_spaces(fragments: &mut Fragments) -> Vec<Vec<u32>> {
    let remaining = fragments.remaining();
    let mut connected = DisjointSets::new(fragments.count());
    for &number in &remaining {
        for neighbour in fragments.neighbours(number) {
            connected.join(number, neighbour.fragment);
        }
    }
    let mut spaces = BTreeMap::<u32, Vec<u32>>::new();
    for number in remaining {
        spaces.entry(connected.root(number)).or_default().push(number);
    }
    spaces.into_values().collect()
}

/// The indoor fragments that have openings, and are no huts. A hut is wider than a doorway, and open in its side.
fn possible_tubes(fragments: &Fragments, map: &CheckedTables, locator: &Locator) -> Vec<u32> {
    let end = map.layout.length_in_voxels(map.tables.scene.settings[0].doorway).ceil() as i32;
    let mut verdicts = BTreeMap::new();
    for border in &fragments.borders {
        let sides = border.fragments.map(|number| locator.roots[number as usize]);
        for number in sides.into_iter().filter(|_| sides[0] != sides[1]) {
            let fragment = fragments.get(number);
            if fragment.exposure == Exposure::Indoors && !fragment.is_pocket {
                let Span { min, max } = fragment.shape.span;
                let end = end.min((max.y - min.y - 1) / 2);
                let is_at_end = border.span.max.y <= min.y + end || border.span.min.y >= max.y - end;
                *verdicts.entry(number).or_insert(true) &= is_at_end || fragment.label == Label::Leftover;
            }
        }
    }
    verdicts.into_iter().filter_map(|(number, is_tube)| is_tube.then_some(number)).collect()
}

struct Judge<'a> {
    fragments: &'a Fragments,
    locator: &'a Locator<'a>,
    clues: &'a Clues<'a>,
}

impl Judge<'_> {
    /// Whether a sealed space is too low or narrow to live in and stands in a room, as a chest does whatever it holds.
    fn is_container(&self, space: &[u32], voids: &[u32]) -> bool {
        let voxel_size = self.locator.directory.layout.voxel_size;
        let shapes = space.iter().map(|&number| self.fragments.get(number).shape);
        let span = shapes.map(|shape| shape.span).fold(Span::EMPTY, Span::union);
        if (span.size().as_dvec3() * voxel_size).cmpge(SMALLEST_ROOM).all() {
            return false;
        }
        let middle = (span.min + span.max) / 2;
        let stands_in = |number: u32| {
            let room = self.fragments.get(number);
            let around = room.shape.span;
            let surrounds =
                around.min.xz().cmple(span.min.xz()).all() && around.max.xz().cmpge(span.max.xz()).all();
            room.exposure == Exposure::Indoors
                && !voids.contains(&number)
                && surrounds
                && around.contains(middle)
        };
        let over = span.max.y..=span.max.y + (THICKEST_LID / voxel_size) as i32 + 2;
        over.filter_map(|y| self.locator.at(self.fragments, middle.with_y(y))).any(stands_in)
    }

    /// Whether a sorted set of fragments is the empty inside of a block, a trunk or a pillar.
    fn is_hollow(&self, space: &[u32]) -> bool {
        let voxel_size = self.locator.directory.layout.voxel_size;
        let mut shapes: Vec<Shape> = space.iter().map(|&number| self.fragments.get(number).shape).collect();
        shapes.sort_by_key(|shape| -shape.thickness());
        let span = shapes.iter().map(|shape| shape.span).fold(Span::EMPTY, Span::union);
        let eyes: Vec<_> =
            shapes.iter().take(MOST_EYES).map(|shape| shape.thickest.centre() * voxel_size).collect();
        is_inside_something(self.clues.surfaces, &eyes, span.size().as_dvec3().length() * voxel_size)
            && !self.clues.is_whole_level([span.min, span.max].map(|at| at.as_dvec3() * voxel_size))
            && !self.is_furnished(space, span)
    }

    fn is_furnished(&self, space: &[u32], span: Span) -> bool {
        let voxel_size = self.locator.directory.layout.voxel_size;
        // `None` in a solid.
        let holds = |point: DVec3| {
            let found = self.locator.at(self.fragments, voxel_of(point / voxel_size));
            found.map(|number| space.binary_search(&number).is_ok())
        };
        if self
            .clues
            .props
            .iter()
            .any(|&middle| holds(middle) == Some(true) && self.clues.is_prop_telling(middle))
        {
            return true;
        }
        // Furniture stands within the voxels of the floor and the walls.
        let room = [span.min - 2, span.max + 2].map(|corner| corner.as_dvec3() * voxel_size);
        furniture_in(self.clues.surfaces, room).into_iter().any(|corners| {
            // What only juts in through a wall has a corner in some other space.
            let verdicts = corners.map(holds);
            verdicts.contains(&Some(true)) && !verdicts.contains(&Some(false))
        })
    }
}

/// Finds the fragment at a place.
struct Locator<'a> {
    directory: Directory<'a>,
    layer: &'a LayerDraft,
    /// For each fragment, the one that it has become part of.
    roots: Vec<u32>,
}

impl Locator<'_> {
    fn at(&self, fragments: &Fragments, voxel: IVec3) -> Option<u32> {
        let index = self.directory.index_of(voxel >> BLOCK_SHIFT)?;
        let free = self.directory.cell(&self.layer.view(), index)?.box_at(voxel)?;
        let piece = self.layer.first_piece(index) + usize::from(free.piece);
        Some(self.roots[fragments.of_piece[piece] as usize])
            .filter(|&number| !fragments.get(number).is_pocket)
    }

    /// The fragment at a point, or up to two voxels above or beside it if it lies on a surface.
    fn near(&self, fragments: &Fragments, position: [f32; 3]) -> Option<u32> {
        const DIRECTIONS: [IVec3; 6] =
            [IVec3::Y, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y];
        let point = self.directory.layout.to_voxels(position);
        if !self.directory.layout.holds(point) {
            return None;
        }
        let nearby = DIRECTIONS.into_iter().flat_map(|direction| [direction, 2 * direction]);
        [IVec3::ZERO]
            .into_iter()
            .chain(nearby)
            .find_map(|offset| self.at(fragments, voxel_of(point) + offset))
    }
}
