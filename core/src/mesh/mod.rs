//! A walker's ground as convex polygons, on which its paths are searched.
//!
//! The mesh is seen from above, and is built from the walker's cells a *chunk* at a time: 128 by 128 columns,
//! through every storey.
//!
//! 1. `storeys` sorts the floors into flat bitmaps, none of which lies over itself.
//! 2. `outline` traces each bitmap's edges, a hair inside it.
//! 3. `simplify` straightens the staircases along oblique walls. It only ever gives ground up, and never so
//!    much that anything comes apart, so the mesh connects exactly what the cells do.
//! 4. `convex` cuts the outlines into convex polygons.
//! 5. `portals` joins polygons across the borders of storeys, door leaves and chunks, and `seams` joins those
//!    of different areas.

mod chunk;
mod convex;
mod outline;
mod portals;
mod seams;
mod simplify;
mod storeys;

use glam::IVec2;
use navbake_formats::records::{Border, Gate, Polygon, Portal, portal_flags};

pub use self::chunk::{CHUNK, CHUNK_SHIFT, ChunkGrid, ChunkView, MeshView, OwnedChunk, UNITS, mesh_tables};
use self::convex::Partition;
use self::outline::{Beyond, Bitmap, Vertex};
pub use self::portals::with_portals;
use self::seams::Seams;
use self::storeys::Storey;
use crate::cells::CellSource;
use crate::grid::Layout;
use crate::ground::Gait;

/// An outline may move inwards by this many voxels, or by half the radius if that is less.
const TOLERANCE: f32 = 1.5;
/// Cutting takes quadratic time, so a bitmap with more vertices than this is halved first.
const MAX_VERTICES: usize = 192;

/// How far the outlines lie inside their columns, in units. It is the layout's inset, rounded up.
#[inline]
pub fn inset_of(layout: &Layout) -> i32 {
    // `ceil` is a library call on plain x86-64.
    let exact = layout.inset * f64::from(UNITS);
    exact as i32 + i32::from(f64::from(exact as i32) < exact)
}

/// The polygons of a chunk, with only the portals that are inside a bitmap. [`with_portals`] adds the rest.
pub fn build_chunk<'a>(cells: &impl CellSource<'a>, gait: &Gait, chunk: IVec2) -> OwnedChunk {
    let mut builder = ChunkBuilder {
        chunk: OwnedChunk::default(),
        seams: Seams::default(),
        inset: inset_of(cells.layout()),
        tolerance: f64::from(TOLERANCE.min(gait.radius / 2.0)) * f64::from(UNITS),
    };
    for storey in storeys::gather(cells, gait, chunk) {
        for (gates, columns) in &storey.by_gates {
            builder.add(&storey, gates, columns);
        }
        builder.seams.finish_storey(&mut builder.chunk.corners);
    }
    builder.seams.add_portals(&mut builder.chunk);
    builder
        .chunk
        .borders
        .sort_unstable_by_key(|border| (border.way, border.line, border.run, border.polygon));
    builder.chunk
}

struct ChunkBuilder {
    chunk: OwnedChunk,
    seams: Seams,
    /// Both are in units.
    inset: i32,
    tolerance: f64,
}

impl ChunkBuilder {
    fn add(&mut self, storey: &Storey, gates: &[Gate], columns: &Bitmap) {
        let neighbours = storey.across_seams(gates);
        let beyond = |column| match neighbours.iter().find(|(_, columns)| columns.get(column)) {
            Some(&(zone, _)) => Beyond::Seam(zone),
            None if storey.around.get(column) => Beyond::Border,
            None => Beyond::Wall,
        };
        let mut outlines = outline::trace(columns, beyond, self.inset);
        let traced = if neighbours.is_empty() { Vec::new() } else { outlines.clone() };
        simplify::simplify(&mut outlines, self.tolerance);
        if outlines.iter().map(Vec::len).sum::<usize>() > MAX_VERTICES {
            for half in columns.halves() {
                self.add(storey, gates, &half);
            }
            return;
        }
        let partition = Partition::of(&outlines);
        let (first, gates) =
            (self.chunk.polygons.len() as u32, navbake_formats::append(&mut self.chunk.gates, gates));
        for face in partition.faces() {
            let (first_corner, first_portal) =
                (self.chunk.corners.len() as u32, self.chunk.portals.len() as u32);
            let [mut min, mut max] = [IVec2::MAX, IVec2::MIN];
            for edge in face {
                let (from, to) = (edge.from, edge.to);
                (min, max) = (min.min(from.at), max.max(from.at));
                self.chunk.corners.push(packed(from.at));
                if let Some(other) = edge.across {
                    let flags = portal_flags::open_ends(to.is_in_the_open, from.is_in_the_open);
                    self.chunk.portals.push(Portal {
                        left: packed(to.at),
                        right: packed(from.at),
                        to: first + other,
                        flags,
                    });
                } else if from.beyond == Beyond::Border {
                    self.add_borders(storey, from, to);
                } else if from.beyond != Beyond::Wall {
                    self.seams.add(self.chunk.polygons.len() as u32, [from, to], &traced);
                }
            }
            self.chunk.polygons.push(Polygon {
                corners: [first_corner, self.chunk.corners.len() as u32],
                portals: [first_portal, self.chunk.portals.len() as u32],
                gates,
                bases: storey.bases(),
                columns: [min, max].map(|corner| (corner / UNITS).to_array().map(|column| column as u8)),
            });
        }
    }

    /// Records an edge of the polygon that is being added, once for each stretch of it with one base.
    fn add_borders(&mut self, storey: &Storey, from: Vertex, to: Vertex) {
        // The polygon is on the left, so the way out is to the right.
        let outwards = -(to.at - from.at).signum().perp();
        let (across, along) = if outwards.x != 0 { (0, 1) } else { (1, 0) };
        let [low, high] = if from.at[along] < to.at[along] { [from, to] } else { [to, from] };
        let base_at = |column: i32| {
            let mut at = from.at / UNITS;
            at[along] = column;
            storey.base_at(at)
        };
        let (mut start, end) = (low.at[along], high.at[along]);
        while start < end {
            let base = base_at(start / UNITS);
            let mut stop = (start / UNITS + 1) * UNITS;
            while stop < end && base_at(stop / UNITS) == base {
                stop += UNITS;
            }
            stop = stop.min(end);
            let open = [start > low.at[along] || low.is_in_the_open, stop < end || high.is_in_the_open];
            self.chunk.borders.push(Border {
                polygon: self.chunk.polygons.len() as u32,
                base,
                run: [start as u16, stop as u16],
                line: from.at[across] as u16,
                way: (across + if outwards[across] > 0 { 0 } else { 2 }) as u8,
                open_ends: u8::from(open[0]) | u8::from(open[1]) << 1,
            });
            start = stop;
        }
    }
}

fn packed(point: IVec2) -> [u16; 2] {
    [point.x as u16, point.y as u16]
}
