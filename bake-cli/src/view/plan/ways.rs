//! Draws areas and traversals on a floor plan.

use glam::Vec2;

use super::Plan;
use crate::view::picture::areas::WITHIN;
use crate::view::picture::palette::{Colour, PAPER};
use crate::view::picture::rooms::SOLID;
use crate::view::voxels::Point;

impl Plan<'_> {
    /// Tints and dots each area that lies on this storey.
    pub fn paint_areas(&mut self) {
        let (width, corner) = (self.sheet.width, self.sheet.corner.as_ivec2());
        for area in &self.picture.areas {
            let mut is_within: Vec<_> =
                self.sheet.cut(&area.volume).iter().map(|column| column.label == WITHIN).collect();
            for face in area.floors.iter().chain(&area.volume).filter(|face| face.axis == 1) {
                for index in self.sheet.pixels_under_cut(face) {
                    // Not what is under this storey's floor.
                    is_within[index] |= self.columns[index].floor.is_none_or(|floor| floor <= face.plane + 2);
                }
            }
            for index in
                (0..is_within.len()).filter(|&index| is_within[index] && self.columns[index].label != SOLID)
            {
                let (x, y) = (index % width, index / width);
                let share = if x % 8 < 2 && y % 8 < 2 { 0.9 } else { 0.35 };
                self.canvas.blend(corner.x + x as i32, corner.y + y as i32, area.colour, share);
            }
        }
    }

    pub fn draw_traversals(&mut self) {
        for leaps in &self.picture.leaps {
            for &ends in &leaps.ends {
                self.draw_arrow(ends, false, leaps.colour, 0.08 * self.em);
            }
        }
        for arrow in &self.picture.arrows {
            self.draw_arrow(arrow.ends, arrow.both_ways, arrow.colour, 0.16 * self.em);
        }
    }

    pub fn name_traversals(&mut self) {
        for arrow in &self.picture.arrows {
            if let Some(end) = self.end_on_storey(arrow.ends) {
                self.name(&arrow.name, self.sheet.place(end), arrow.colour);
            }
        }
    }

    fn end_on_storey(&self, ends: [Point; 2]) -> Option<Point> {
        ends.into_iter().find(|end| self.is_on_storey(*end))
    }

    /// One that leads straight up or down is a dot.
    fn draw_arrow(&mut self, ends: [Point; 2], both_ways: bool, colour: Colour, width: f32) {
        if self.end_on_storey(ends).is_none() {
            return;
        }
        let [from, to] = ends.map(|end| self.sheet.place(end));
        let Some(ahead) = (to - from).try_normalize().filter(|_| from.distance(to) > 2.0 * width) else {
            return self.canvas.dot(from, colour, 2.0 * width);
        };
        let head = |tip: Vec2, ahead: Vec2| {
            let (back, aside) = (tip - ahead * 3.0 * width, ahead.perp() * 2.0 * width);
            [back + aside, tip, back - aside]
        };
        for (colour, width) in [(PAPER, 1.8 * width), (colour, width)] {
            self.canvas.line(&[from, to], colour, width);
            self.canvas.line(&head(to, ahead), colour, width);
            if both_ways {
                self.canvas.line(&head(from, -ahead), colour, width);
            }
        }
    }
}
