//! Packs bricks: each of their slices becomes an index into a palette.

use navbake_formats::records::PackedBrick;
use rustc_hash::FxHashMap;

use crate::grid::Stored;

/// A palette with more slices than this might not have room for those of one more block.
const FULL_PALETTE: usize = (1 << u16::BITS) - 64 * 8;

/// Where the bricks of one stamp went.
#[derive(Clone, Copy)]
pub struct Placement {
    pub first_brick: u32,
    pub palette_start: u32,
}

/// The bricks of some stamps. Stamps whose bricks are equal share them, if they share a palette.
#[derive(Default)]
pub struct Packed {
    pub bricks: Vec<PackedBrick>,
    pub palettes: Vec<u64>,
    /// One for each stamp.
    pub placements: Vec<Placement>,
}

pub fn pack<'a>(stamps: impl Iterator<Item = Stored<'a>>) -> Packed {
    let (mut packed, mut palette_start) = (Packed::default(), 0);
    let mut entries = FxHashMap::<u64, u16>::default();
    let mut runs = FxHashMap::<Vec<PackedBrick>, u32>::default();
    let mut own = Vec::new();
    for stored in stamps {
        if entries.len() > FULL_PALETTE {
            palette_start = packed.palettes.len();
            entries.clear();
            runs.clear();
        }
        let mut entry_of = |slice: u64| {
            *entries.entry(slice).or_insert_with(|| {
                packed.palettes.push(slice);
                (packed.palettes.len() - 1 - palette_start) as u16
            })
        };
        own.clear();
        // Floors and walls repeat from brick to brick and from slice to slice, which saves most lookups.
        let mut last = None;
        for brick in stored.iter() {
            let mut indices = [0; 8];
            match last {
                Some((before, known)) if before == brick => indices = known,
                _ => {
                    for z in 0..8 {
                        indices[z] = if z > 0 && brick[z] == brick[z - 1] {
                            indices[z - 1]
                        } else {
                            entry_of(brick[z])
                        };
                    }
                }
            }
            last = Some((brick, indices));
            own.push(indices);
        }
        let first_brick = runs.get(&own).copied().unwrap_or_else(|| {
            let first = packed.bricks.len() as u32;
            packed.bricks.extend(&own);
            runs.insert(own.clone(), first);
            first
        });
        packed.placements.push(Placement { first_brick, palette_start: palette_start as u32 });
    }
    packed
}

#[cfg(test)]
mod tests {
    use navbake_formats::records::Brick;

    use super::*;

    #[test]
    fn bricks_come_back_from_several_palettes_and_equal_ones_are_stored_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut stamps: Vec<Vec<Brick>> = Vec::new();
        let mut different = 0;
        for _ in 0..1500 {
            let mut slice = || if random.u8(..4) == 0 { random.u64(..3) } else { random.u64(..) };
            let bricks = Vec::from_iter((0..1 + stamps.len() % 64).map(|_| [(); 8].map(|()| slice())));
            different += bricks.len();
            stamps.extend([bricks.clone(), bricks]);
        }
        let packed = pack(stamps.iter().map(|bricks| Stored::Plain(bricks)));
        let palettes = packed.placements.chunk_by(|a, b| a.palette_start == b.palette_start).count();
        assert!(palettes > 3 && packed.bricks.len() <= different + 64 * palettes);
        for (bricks, placement) in stamps.iter().zip(&packed.placements) {
            let stored = Stored::Packed {
                bricks: &packed.bricks[placement.first_brick as usize..][..bricks.len()],
                palette: &packed.palettes[placement.palette_start as usize..],
            };
            assert_eq!(&Vec::from_iter(stored.iter()), bricks);
        }
    }
}
