//! Finds the few boxes that tell a cell's sectors apart. [`RoomCell`](crate::cells::RoomCell) reads them.

use navbake_formats::records::{LabelWord, Labelling};

use crate::cells::CellView;
use crate::cpu::vectorized;
use crate::grid::{Rows, bit_run, spread_over};

/// Appends the labels of a cell whose boxes cover all of its space outside the static geometry.
pub fn add_labels(cell: CellView, words: &mut Vec<LabelWord>) {
    let header = |sector, is_default| LabelWord::pack(Labelling::Sector { sector, is_default });
    if cell.sectors().nth(1).is_none() {
        words.extend(cell.sectors().map(|sector| header(sector, true)));
        return;
    }
    let sectors =
        Vec::from_iter(cell.sectors().map(|sector| (sector, cell.voxels_of(sector, cell.place.origin))));
    vectorized(
        #[inline(always)]
        || {
            let mut free = Rows::EMPTY;
            for (_, own) in &sectors {
                free |= own;
            }
            // Floors are what takes many boxes, so the sector with the most of them is the default.
            let (mut most, mut default) = (0, 0);
            for (index, (_, own)) in sectors.iter().enumerate() {
                let floors = count_floors(own, &free);
                if floors > most {
                    (most, default) = (floors, index);
                }
            }
            for (index, (sector, own)) in sectors.iter().enumerate() {
                words.push(header(*sector, index == default));
                cover(&mut without_heirs(own, &free, index == default), own, &free, words);
            }
        },
    );
}

/// How many of a sector's voxels lie on a solid.
#[inline(always)]
fn count_floors(own: &Rows, free: &Rows) -> u32 {
    let (own, free) = (own.0.as_flattened(), free.0.as_flattened());
    let on_solid = |(own, under): (&u32, &u32)| (own & !under).count_ones();
    // One long run of rows is quicker, but takes the top of each slice to lie under the next.
    let wrapped: u32 = own[32..].iter().zip(&free[31..]).step_by(32).map(on_solid).sum();
    let mut count = 0;
    for rows in own[1..].iter().zip(free) {
        count += on_solid(rows);
    }
    count - wrapped
}

/// The voxels of a sector that would not get it from what lies under them, and so need a box.
#[inline(always)]
fn without_heirs(own: &Rows, free: &Rows, is_default: bool) -> Rows {
    let from_solids = if is_default { u32::MAX } else { 0 };
    let mut needy = Rows::EMPTY;
    for (needy, (own, free)) in needy.0.iter_mut().zip(own.0.iter().zip(&free.0)) {
        needy[0] = own[0] & !from_solids;
        for y in 1..32 {
            needy[y] = own[y] & !(own[y - 1] | (!free[y - 1] & from_solids));
        }
    }
    needy
}

/// Covers the `needy` voxels greedily, with boxes that hold no `free` voxel but the sector's `own`.
#[inline(always)]
fn cover(needy: &mut Rows, own: &Rows, free: &Rows, words: &mut Vec<LabelWord>) {
    let barred = |y: usize, z: usize| free.0[z][y] & !own.0[z][y];
    for z in 0..32 {
        if needy.0[z].iter().fold(0, |any, row| any | row) == 0 {
            continue;
        }
        for y in 0..32 {
            while needy.0[z][y] != 0 {
                let row = needy.0[z][y];
                let x0 = row.trailing_zeros();
                let room = (barred(y, z) >> x0).trailing_zeros().min(32 - x0);
                // Going past the last voxel that needs it would only cut the box short along z.
                let x1 = 32 - (row & bit_run(x0, x0 + room)).leading_zeros();
                let run = bit_run(x0, x1);
                let z1 = (z..32).find(|&z| barred(y, z) & run != 0).unwrap_or(32);
                let mut stops = [0; 32];
                for (free, own) in free.0[z..z1].iter().zip(&own.0[z..z1]) {
                    for y in 0..32 {
                        stops[y] |= free[y] & !own[y] & run;
                    }
                }
                let y0 = (0..y).rfind(|&y| stops[y] != 0).map_or(0, |y| y + 1);
                let y1 = (y..32).find(|&y| stops[y] != 0).unwrap_or(32);
                let taken = spread_over(y0 as u32, y1 as u32, run);
                for slice in &mut needy.0[z..z1] {
                    for y in 0..32 {
                        slice[y] &= !taken[y];
                    }
                }
                let last = [x1 as u8 - 1, y1 as u8 - 1, z1 as u8 - 1];
                words.push(LabelWord::pack(Labelling::Box([[x0 as u8, y0 as u8, z as u8], last])));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;
    use navbake_formats::records::NONE;

    use super::*;
    use crate::cells::{Place, RoomCell};
    use crate::grid::{OwnedBricks, Span, WHOLE_BLOCK};
    use crate::kernels::{Zone, block_cell};

    /// Slanted slabs, balls and noise, of solid and of several sectors that also meet in the open.
    fn random_labels(random: &mut fastrand::Rng, within: Span) -> Vec<(IVec3, Option<u32>)> {
        let kinds = [None, None, Some(NONE), Some(0), Some(7), Some(900_000_000)];
        let mut voxels = Vec::from_iter(within.points().map(|voxel| (voxel, Some(0))));
        for _ in 0..random.usize(..6) {
            let mut point = || IVec3::from([(); 3].map(|()| random.i32(..).rem_euclid(32)));
            let (centre, normal) = (point(), point() - 16);
            let (shape, size, kind) = (random.u8(..5), random.i32(10..200), kinds[random.usize(..6)]);
            for (voxel, label) in &mut voxels {
                let is_inside = match shape {
                    0 | 1 => (*voxel - centre).dot(normal).abs() < size,
                    2 | 3 => (*voxel - centre).length_squared() < size,
                    _ => random.i32(0..2000) < size,
                };
                *label = if is_inside { kind } else { *label };
            }
        }
        voxels
    }

    #[test]
    fn every_voxel_reads_back_with_its_sector() {
        for seed in 0..150 {
            let mut random = fastrand::Rng::with_seed(seed);
            let within = WHOLE_BLOCK.grown(-(seed as i32 % 3));
            let origin = IVec3::new(-64, 32, 96);
            let place = Place { id: 0, origin, span: within.moved(origin), merged: false };
            let voxels = random_labels(&mut random, within);
            let (mut solid, mut zones) = (Rows::EMPTY, Vec::<Zone>::new());
            for &(voxel, label) in &voxels {
                let Some(label) = label else {
                    solid.set(voxel);
                    continue;
                };
                if zones.iter().all(|zone| zone.label != label) {
                    zones.push(Zone::new(Rows::EMPTY, label));
                }
                zones.iter_mut().find(|zone| zone.label == label).unwrap().rows.set(voxel);
            }
            let (boxes, solid) = (block_cell(place, &mut zones.clone()), OwnedBricks::pack(&solid));
            let mut words = Vec::new();
            add_labels(boxes.view(), &mut words);
            for cell in [RoomCell::labelled(place, &words, solid.view()), RoomCell::of_boxes(boxes.view())] {
                assert!(cell.sectors().eq(zones.iter().map(|zone| zone.label)), "seed {seed}");
                let mut visited = 0;
                cell.for_each_sector(origin, |sector, rows| {
                    assert!(
                        zones.iter().any(|zone| zone.label == sector && zone.rows == *rows),
                        "seed {seed}"
                    );
                    visited += 1;
                });
                assert_eq!(visited, zones.len());
                for &(voxel, label) in voxels.iter().step_by(7) {
                    assert_eq!(cell.sector_at(voxel + origin), label, "seed {seed}, {voxel}");
                }
                assert_eq!(cell.sector_at(place.span.min - IVec3::Y), None);
            }
        }
    }
}
