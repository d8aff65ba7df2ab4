//! A* over voxels with the `pathfinding` crate.
//!
//! A move goes to one of 26 neighbours, and needs every voxel of its bounding box to be free.

use std::array;

use pathfinding::directed::astar::astar;

use super::set_bits;

/// The costs of a move along one, two and three axes.
const COSTS: [u32; 3] = [10_000, 14_142, 17_321];

/// One bit a voxel, with a blocked border so that no move needs a bounds check.
///
/// Strides are powers of two: a node is its bit's index, and gives up its coordinates without a division.
pub struct VoxelGrid {
    size: [u32; 3],
    shifts: [u32; 3],
    free: Vec<u8>,
    /// Indexed as the bits of a neighbourhood are.
    moves: [Move; 27],
}

#[derive(Clone, Copy)]
struct Move {
    offset: i32,
    cost: u32,
    /// The voxels of the neighbourhood that must be free.
    needs: u32,
}

impl VoxelGrid {
    /// # Panics
    /// If a blocked voxel is outside `size`, or the grid has too many voxels for 31-bit nodes.
    pub fn new(size: [u32; 3], blocked: &[[u32; 3]]) -> Self {
        let [x_bits, y_bits, z_bits] = size.map(|length| (length + 2).next_power_of_two().ilog2());
        assert!(x_bits + y_bits + z_bits < 32, "a grid of {size:?} is too large");
        let shifts = [0, x_bits, x_bits + y_bits];
        let bytes = ((size[2] as usize + 2) << shifts[2]).div_ceil(8) + 1;
        let moves = array::from_fn(|index| Move::new(index, shifts));
        let mut grid = Self { size, shifts, free: vec![0; bytes], moves };
        for z in 0..size[2] {
            for y in 0..size[1] {
                (0..size[0]).for_each(|x| grid.set([x, y, z], true));
            }
        }
        blocked.iter().for_each(|&voxel| grid.set(voxel, false));
        grid
    }

    /// The length in voxels of the path found with the octile heuristic times `weight`.
    pub fn path(&self, from: [u32; 3], to: [u32; 3], weight: f32) -> Option<f64> {
        let (start, goal) = (self.free_node(from)?, self.free_node(to)?);
        let target = self.coordinates(goal);
        let [straight, diagonal, corner] = COSTS.map(|cost| (cost as f32 * weight).round() as u32);
        let heuristic = |&node: &u32| {
            let here = self.coordinates(node);
            let [x, y, z] = array::from_fn(|axis| here[axis].abs_diff(target[axis]));
            let (least, most) = (x.min(y).min(z), x.max(y).max(z));
            let middle = x + y + z - least - most;
            corner * least + diagonal * (middle - least) + straight * (most - middle)
        };
        let (_, cost) = astar(&start, |&node| self.successors(node), heuristic, |&node| node == goal)?;
        Some(f64::from(cost) / f64::from(COSTS[0]))
    }

    fn successors(&self, node: u32) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        const ITSELF: u32 = 1 << 13;
        let free = self.neighbourhood(node);
        set_bits(free & !ITSELF)
            .map(|index| &self.moves[index])
            .filter(move |step| free & step.needs == step.needs)
            .map(move |step| (node.wrapping_add_signed(step.offset), step.cost))
    }

    /// The free voxels of the 3 x 3 x 3 block around a node, x fastest, read a row at a time.
    fn neighbourhood(&self, node: u32) -> u32 {
        (0..27).step_by(3).fold(0, |bits, row| {
            let first = node.wrapping_add_signed(self.moves[row].offset) as usize;
            let window = u16::from_le_bytes([self.free[first / 8], self.free[first / 8 + 1]]);
            bits | u32::from(window >> (first % 8) & 0b111) << row
        })
    }

    fn node(&self, voxel: [u32; 3]) -> Option<u32> {
        let is_inside = (0..3).all(|axis| voxel[axis] < self.size[axis]);
        is_inside.then(|| (0..3).map(|axis| (voxel[axis] + 1) << self.shifts[axis]).sum())
    }

    fn free_node(&self, voxel: [u32; 3]) -> Option<u32> {
        self.node(voxel).filter(|&node| self.free[node as usize / 8] >> (node % 8) & 1 == 1)
    }

    fn coordinates(&self, node: u32) -> [u32; 3] {
        let [_, y, z] = self.shifts;
        [node & ((1 << y) - 1), (node & ((1 << z) - 1)) >> y, node >> z]
    }

    fn set(&mut self, voxel: [u32; 3], is_free: bool) {
        let node = self.node(voxel).expect("the voxel is inside the grid");
        let (byte, bit) = (&mut self.free[node as usize / 8], 1 << (node % 8));
        *byte = if is_free { *byte | bit } else { *byte & !bit };
    }
}

impl Move {
    fn new(index: usize, shifts: [u32; 3]) -> Self {
        let direction_of = |index: usize| [index % 3, index / 3 % 3, index / 9].map(|digit| digit as i32 - 1);
        let direction = direction_of(index);
        let is_swept =
            |&other: &usize| (0..3).all(|axis| [0, direction[axis]].contains(&direction_of(other)[axis]));
        let axes = direction.iter().filter(|&&step| step != 0).count();
        Self {
            offset: (0..3).map(|axis| direction[axis] << shifts[axis]).sum(),
            cost: axes.checked_sub(1).map_or(0, |kind| COSTS[kind]),
            needs: (0..27).filter(is_swept).map(|other| 1 << other).sum(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_needs_its_whole_bounding_box() {
        let across = |blocked: &[[u32; 3]]| VoxelGrid::new([2; 3], blocked).path([0; 3], [1; 3], 1.0);
        assert_eq!(across(&[]), Some(1.7321));
        assert_eq!(across(&[[1, 0, 0]]), Some(2.4142));
        assert_eq!(across(&[[1, 0, 0], [0, 1, 0], [0, 0, 1]]), None);
    }
}
