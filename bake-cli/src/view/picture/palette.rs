//! The colours that all formats share, as sRGB.

use navbake_runtime::{Map, TraversalId};

use super::free_space::Access;
use super::things::Kind;
use super::{Field, MarkKind};
use crate::view::voxels::Point;

pub type Colour = [u8; 3];

const fn hex(rgb: u32) -> Colour {
    [(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8]
}

pub const INK: Colour = hex(0x2b303a);
pub const PAPER: Colour = hex(0xffffff);
pub const SOLID: Colour = hex(0xcfd2d8);
pub const POCKET: Colour = hex(0x59606e);
pub const MARKER: Colour = hex(0x7a3ff2);
pub const LINK: Colour = hex(0x46516a);
/// Of a region that was picked.
pub const LIT: Colour = hex(0xff2bd6);
pub const TRAVERSAL: Colour = hex(0x00786e);
pub const SWITCHED_OFF: Colour = hex(0x8b919c);

const ROOMS: [u32; 12] = [
    0xf6c667, 0x8ec1f0, 0xf2a09a, 0x8fd9bb, 0xc4a8ee, 0xf7b07c, 0x84d3e0, 0xf0a9d0, 0xcfdc7a, 0xa5aef2,
    0xd9b99b, 0xa9dd94,
];
/// How many earlier rooms each is compared with, which keeps the work linear.
const RECENT_ROOMS: usize = 512;
/// Paler than rooms, so that buildings stand out.
const OUTDOORS: [u32; 7] = [0xdcebd0, 0xe9ecd2, 0xd2e8dc, 0xeee7d6, 0xd8e6e8, 0xcfe0c2, 0xe4e2e6];
const LINES: [u32; 8] = [0xe0245e, 0x1467e6, 0x0a9447, 0xe66a00, 0x9b26d9, 0x00909e, 0x8a5a00, 0xd61fb0];

const AREAS: [u32; 6] = [0x1673d6, 0x9c5a14, 0xc2268f, 0x5f8a00, 0x6a3fd1, 0xd92b1e];

/// For the area with this index.
pub fn area(index: usize) -> Colour {
    hex(AREAS[index % AREAS.len()])
}

pub fn leap(id: TraversalId) -> Colour {
    hex(match id {
        TraversalId::DROP => 0xc2410c,
        TraversalId::CLIMB => 0x1d4ed8,
        _ => 0xa21caf,
    })
}

/// For the path or track with this index.
pub fn line(index: usize) -> Colour {
    hex(LINES[index % LINES.len()])
}

pub fn thing(kind: Kind) -> Colour {
    hex(match kind {
        Kind::Door => 0xd9541e,
        Kind::Window => 0x1f9be0,
        Kind::Obstacle => 0xa9772f,
    })
}

pub fn access(access: Access) -> Colour {
    hex(match access {
        Access::Free => 0x21b573,
        Access::BehindDoors => 0xf5a800,
        Access::CutOff => 0xe5243b,
    })
}

pub fn mark(kind: MarkKind) -> Colour {
    hex(match kind {
        MarkKind::Blocker | MarkKind::Narrow => 0xe5243b,
        MarkKind::Leak => 0xd61fb0,
        MarkKind::Changed => 0xf07800,
        MarkKind::Start | MarkKind::Goal | MarkKind::Place => 0x1467e6,
    })
}

/// From yellow for the nearest band of a field to violet for the farthest. Every other one is darker.
pub fn band(band: u32) -> Colour {
    const STOPS: [u32; 5] = [0xfde74c, 0x6ed36a, 0x21b0a5, 0x3877c4, 0x5b3a9e];
    let along = (band.clamp(1, Field::BANDS) - 1) as f32 / Field::BANDS as f32 * 4.0;
    let colour = mix(hex(STOPS[along as usize]), hex(STOPS[along as usize + 1]), along.fract());
    mix(colour, INK, 0.1 * (band % 2) as f32)
}

/// One colour for each sector. Sectors that meet or share a wall differ, for as long as the colours last.
pub fn sectors(map: &Map) -> Vec<Colour> {
    let mut colours = Vec::<Colour>::new();
    // Each palette is gone through in turn, skipping the colours that are taken.
    let mut turns = [0, 0];
    let mut rooms: Vec<([Point; 2], Colour)> = Vec::new();
    for sector in map.sectors() {
        let is_pale = sector.outdoors && !sector.named;
        let choices = if is_pale { &OUTDOORS[..] } else { &ROOMS };
        let turn = &mut turns[usize::from(is_pale)];
        let beside = map.openings_of(sector.id).map(|opening| opening.other_side(sector.id).index());
        let mut taken: Vec<Colour> = beside.filter_map(|other| colours.get(other).copied()).collect();
        let recent = rooms.iter().rev().take(RECENT_ROOMS);
        let near = recent.filter(|room| are_near(room.0, sector.bounds)).map(|room| room.1);
        let both: Vec<Colour> = near.chain(taken.iter().copied()).collect();
        if choices.iter().any(|&choice| !both.contains(&hex(choice))) {
            taken = both;
        }
        let choice = |turn: usize| hex(choices[turn % choices.len()]);
        *turn = (*turn..*turn + choices.len()).find(|&turn| !taken.contains(&choice(turn))).unwrap_or(*turn);
        colours.push(choice(*turn));
        if !is_pale {
            rooms.push((sector.bounds, choice(*turn)));
        }
        *turn += 1;
    }
    colours
}

/// Whether two boxes are at most a thick wall apart, on one storey.
fn are_near([min, max]: [Point; 2], [other_min, other_max]: [Point; 2]) -> bool {
    (0..3).zip([1.0, 0.0, 1.0]).all(|(i, gap)| min[i] < other_max[i] + gap && other_min[i] < max[i] + gap)
}

/// `from`, moved this share of the way to `to`.
pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share + 0.5) as u8)
}
