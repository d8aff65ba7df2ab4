//! Cuts facets with a line, as seen from above.

use glam::{Vec2, Vec3A};
use navbake_core::ground::{ColumnRange, FacetExt, Gait};
use navbake_formats::records::Facet;

/// The part of a line that lies over one facet.
#[derive(Clone, Copy)]
pub struct Cut {
    /// The distances along the line at which it starts and ends.
    pub enter: f32,
    pub leave: f32,
    /// That of the facet's plane at the line's start, and its gradient along the line.
    height: f32,
    rise: f32,
    /// Whether the walker can stand on the facet.
    pub bears: bool,
}

impl Cut {
    /// At one height, all along the line.
    #[inline(always)]
    pub fn flat(height: f32) -> Self {
        Self { enter: 0.0, leave: f32::INFINITY, height, rise: 0.0, bears: false }
    }

    #[inline(always)]
    pub fn height_at(&self, distance: f32) -> f32 {
        self.height + self.rise * distance
    }
}

/// A line within one block, and relative to it.
pub struct Line {
    start: Vec2,
    heading: Vec2,
    pub length: f32,
    /// The box around it.
    columns: ColumnRange,
}

impl Line {
    #[inline]
    pub fn new(start: Vec2, heading: Vec2, length: f32) -> Self {
        let end = start + heading * length;
        let columns = ColumnRange::new(start.min(end).as_ivec2(), start.max(end).as_ivec2());
        Self { start, heading, length, columns }
    }

    /// Adds a cut for each facet that it crosses, raised by `lift`.
    #[inline]
    pub fn cut_all(&self, gait: &Gait, facets: &[Facet], lift: f32, cuts: &mut Vec<Cut>) {
        self.columns.for_each_meeting(facets, |facet| {
            let [enter, leave] = self.within(facet);
            if enter < leave {
                cuts.push(Cut {
                    enter,
                    leave,
                    height: facet.height_at(self.start) + lift,
                    rise: Vec2::from(facet.slope).dot(self.heading),
                    bears: gait.can_stand_on(facet),
                });
            }
        });
    }

    /// Clips it by the three edges at once.
    #[inline(always)]
    fn within(&self, facet: &Facet) -> [f32; 2] {
        let [along_x, along_z, offsets] = facet.half_planes();
        let inside = along_x * self.start.x + along_z * self.start.y + offsets;
        let rate = along_x * self.heading.x + along_z * self.heading.y;
        // A line along an edge is taken to cross it very far away.
        let rate = Vec3A::select(rate.cmpeq(Vec3A::ZERO), Vec3A::splat(1e-20), rate);
        let (crossing, enters) = (-inside / rate, rate.cmpgt(Vec3A::ZERO));
        let enter = Vec3A::select(enters, crossing, Vec3A::ZERO).max(Vec3A::ZERO);
        let leave = Vec3A::select(enters, Vec3A::INFINITY, crossing).min(Vec3A::splat(self.length));
        [enter.max_element(), leave.min_element()]
    }
}
