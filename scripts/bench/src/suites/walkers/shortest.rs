//! The shortest way in plan, by a slow search that shares nothing with either planner's.
//!
//! It takes only the list of walkable squares, and joins those that lie side by side. The radius is already off
//! them, so no wall or ledge fits between two. Plain A* with moves in 16 directions finds a way that is at most
//! 2.8% too long, and pulling that taut removes most of the excess.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use anyhow::{Context, Result};
use glam::{IVec2, Vec3, Vec3Swizzles};
use navbake_runtime::{AgentId, World};

use super::grounds::WALKER;
use super::trips::Trip;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
/// With their quarter turns, these are a king's moves and a knight's.
const MOVES: [IVec2; 4] = [IVec2::new(1, 0), IVec2::new(2, 1), IVec2::new(1, 1), IVec2::new(1, 2)];
const PULLS: usize = 4;
const NONE: u32 = u32::MAX;

pub fn plan_length(points: &[Vec3]) -> f32 {
    points.windows(2).map(|pair| pair[0].xz().distance(pair[1].xz())).sum()
}

struct Square {
    centre: Vec3,
    column: IVec2,
    /// In the order of `SIDES`.
    neighbours: [u32; 4],
}

pub struct Oracle {
    squares: Vec<Square>,
}

impl Oracle {
    pub fn new(world: &World) -> Result<Self> {
        let walker =
            world.map().agents().next().and_then(|agent| agent.walker).context("the map has no walker")?;
        let centres: Vec<_> = world.walkable_cells(AgentId::default()).into_iter().map(Vec3::from).collect();
        Self::over(&centres, walker.cell_size)
    }

    fn over(centres: &[Vec3], square_size: f32) -> Result<Self> {
        let origin = *centres.first().context("the walker can stand nowhere")?;
        let column_of = |centre: Vec3| ((centre - origin).xz() / square_size).round().as_ivec2();

        let mut storeys: HashMap<IVec2, Vec<u32>> = HashMap::new();
        for (index, &centre) in (0..).zip(centres) {
            storeys.entry(column_of(centre)).or_default().push(index);
        }
        let square = |&centre: &Vec3| {
            let column = column_of(centre);
            let is_same_storey =
                |&other: &u32| (centres[other as usize].y - centre.y).abs() < WALKER.height / 2.0;
            let beside = |side| storeys.get(&(column + side))?.iter().copied().find(is_same_storey);
            Square { centre, column, neighbours: SIDES.map(|side| beside(side).unwrap_or(NONE)) }
        };
        Ok(Self { squares: centres.iter().map(square).collect() })
    }

    /// `None` if the squares nearest to the ends are not connected.
    pub fn shortest(&self, trip: Trip) -> Option<f32> {
        let (from, to) = (Vec3::from(trip.from), Vec3::from(trip.to));
        let mut corners = self.search(self.nearest(from)?, self.nearest(to)?)?;
        // A pull leaves each corner a little past the wall that it goes round, and one from the other end brings
        // it back. An even number of pulls leaves the way in its first direction.
        for _ in 0..PULLS {
            corners.reverse();
            corners = self.pull(&corners);
        }
        let mut way: Vec<_> = corners.iter().map(|&square| self.squares[square].centre).collect();
        way[0] = from;
        *way.last_mut()? = to;
        Some(plan_length(&way))
    }

    fn nearest(&self, point: Vec3) -> Option<usize> {
        let distance = |&square: &usize| ordered(self.squares[square].centre.distance_squared(point));
        (0..self.squares.len()).min_by_key(distance)
    }

    fn search(&self, start: usize, goal: usize) -> Option<Vec<usize>> {
        let moves: Vec<_> = SIDES.iter().flat_map(|side| MOVES.map(|offset| side.rotate(offset))).collect();
        let mut lengths = vec![f32::INFINITY; self.squares.len()];
        let mut previous = vec![0; self.squares.len()];
        let mut is_closed = vec![false; self.squares.len()];
        lengths[start] = 0.0;
        let mut open = BinaryHeap::from([Reverse((0, start))]);
        while !is_closed[goal] {
            let Reverse((_, here)) = open.pop()?;
            if std::mem::replace(&mut is_closed[here], true) {
                continue;
            }
            for &offset in &moves {
                let Some(next) = self.walk(here, offset, |_| {}) else { continue };
                let length = lengths[here] + offset.as_vec2().length();
                if length < lengths[next] && !is_closed[next] {
                    lengths[next] = length;
                    previous[next] = here;
                    open.push(Reverse((ordered(length + self.offset(next, goal).as_vec2().length()), next)));
                }
            }
        }
        let mut way = vec![goal];
        while way[way.len() - 1] != start {
            way.push(previous[way[way.len() - 1]]);
        }
        way.reverse();
        Some(way)
    }

    /// Goes straight from each new corner to as far along the old way as it can.
    fn pull(&self, corners: &[usize]) -> Vec<usize> {
        let mut squares = vec![corners[0]];
        for pair in corners.windows(2) {
            self.walk(pair[0], self.offset(pair[0], pair[1]), |square| squares.push(square));
        }
        let mut pulled = vec![corners[0]];
        for pair in squares.windows(2) {
            let corner = pulled[pulled.len() - 1];
            if self.walk(corner, self.offset(corner, pair[1]), |_| {}) != Some(pair[1]) {
                pulled.push(pair[0]);
            }
        }
        pulled.push(corners[corners.len() - 1]);
        pulled
    }

    /// Visits each square that a straight line from this one's centre enters, and gives the last. `None` if the
    /// line leaves the ground.
    fn walk(&self, mut square: usize, offset: IVec2, mut visit: impl FnMut(usize)) -> Option<usize> {
        let (total, mut done) = (offset.abs(), IVec2::ZERO);
        while done != total {
            // The line's next border along x is at (done.x + 1/2) / total.x of its length, and likewise along z.
            let order = ((2 * done.x + 1) * total.y).cmp(&((2 * done.y + 1) * total.x));
            // Through a corner, it passes the same square whichever way it runs.
            let side = if order.is_lt() || (order.is_eq() && offset.x > 0) {
                done.x += 1;
                usize::from(offset.x < 0)
            } else {
                done.y += 1;
                2 + usize::from(offset.y < 0)
            };
            let next = self.squares[square].neighbours[side];
            if next == NONE {
                return None;
            }
            square = next as usize;
            visit(square);
        }
        Some(square)
    }

    fn offset(&self, from: usize, to: usize) -> IVec2 {
        self.squares[to].column - self.squares[from].column
    }
}

/// The bits of positive floats are in the order of the floats.
fn ordered(length: f32) -> u32 {
    length.to_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Across squares of 0.1 m, with a wall of seven along x = 0 that stops short of the row `wall_end`.
    fn round_a_wall(wall_end: i32) -> Option<f32> {
        let columns = (-100..100).flat_map(|z| (-100..100).map(move |x| IVec2::new(x, z)));
        let ground = columns.filter(|column| column.x.abs() > 3 || column.y >= wall_end);
        let centres: Vec<_> =
            ground.map(|column| 0.1 * Vec3::new(column.x as f32, 0.0, column.y as f32)).collect();
        Oracle::over(&centres, 0.1).unwrap().shortest(Trip { from: [-5.0, 0.0, 0.0], to: [5.0, 0.0, 0.0] })
    }

    #[test]
    fn the_way_round_a_wall_is_as_long_as_geometry_says() {
        for wall_end in [10, 17, 40, 75] {
            let exact = 2.0 * f32::hypot(4.65, 0.1 * wall_end as f32 - 0.05) + 0.7;
            let length = round_a_wall(wall_end).unwrap();
            assert!((exact..1.01 * exact).contains(&length), "{length} is not {exact}");
        }
    }

    #[test]
    fn there_is_no_way_through_a_wall() {
        assert_eq!(round_a_wall(100), None);
    }
}
