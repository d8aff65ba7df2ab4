//! Draws doors, obstacles, markers, paths and tracks on a floor plan.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Plan;
use crate::view::picture::Picture;
use crate::view::picture::free_space::Access;
use crate::view::picture::palette::{self, Colour, INK, PAPER, mix};
use crate::view::picture::things::{Kind, bounds_of};
use crate::view::voxels::Point;

/// How far, in metres, a storey extends under and over the cut.
const STOREY: [f32; 2] = [1.7, 1.1];

impl Plan<'_> {
    /// The height of the cut over or under a point.
    fn cut_at(&self, point: Point) -> f32 {
        let Picture { frame, relief, height, .. } = self.picture;
        let column = frame.to_cubes(point).xz().as_ivec2();
        relief.as_ref().map_or(*height, |relief| frame.height_of(relief.slab_at(column)))
    }

    /// Whether a point is on the storey that is cut.
    pub fn is_on_storey(&self, point: Point) -> bool {
        let slack = self.picture.frame.cube_size() as f32 / 2.0;
        let height = self.cut_at(point);
        let is_on_ground =
            self.sheet.pixel_at(point).and_then(|index| self.columns[index].floor).is_some_and(|floor| {
                (self.picture.frame.height_of(floor) - STOREY[1]..height).contains(&point[1])
            });
        is_on_ground || (height - STOREY[0] - slack..=height + STOREY[1] + slack).contains(&point[1])
    }

    fn is_drawn(&self, [min, max]: [Point; 2]) -> bool {
        let height = self.cut_at(min);
        max[1] >= height - 0.6 * STOREY[0] && min[1] <= height + 0.3 * STOREY[1]
    }

    /// Each leaf is strong where it stands and faint in its other pose.
    pub fn draw_things(&mut self) {
        for is_standing in [false, true] {
            for thing in &self.picture.things {
                let triangles = &thing.poses[usize::from(thing.is_open == is_standing)];
                let colour = mix(palette::thing(thing.kind), PAPER, if is_standing { 0.0 } else { 0.55 });
                if self.is_drawn(bounds_of(triangles)) {
                    for triangle in triangles {
                        self.canvas.polygon(
                            &triangle.map(|corner| self.sheet.place(corner)),
                            colour,
                            self.em / 9.0,
                        );
                    }
                }
            }
        }
    }

    pub fn name_things(&mut self) {
        for thing in self.picture.things.iter().filter(|thing| thing.kind != Kind::Window) {
            let bounds = bounds_of(&thing.poses[0]);
            let [min, max] = bounds.map(|corner| self.sheet.place(corner));
            // A name much longer than the thing would bury the plan of a large level.
            let is_legible = self.canvas.text_width(&thing.name, 0.7 * self.em) < 3.0 * min.distance(max);
            if self.is_drawn(bounds) && is_legible {
                self.name(&thing.name, (min + max) / 2.0, mix(palette::thing(thing.kind), INK, 0.35));
            }
        }
    }

    pub fn draw_markers(&mut self) {
        for (_, at) in self.markers() {
            self.canvas.dot(at, palette::MARKER, 0.22 * self.em);
        }
    }

    /// A ring around the place that the agent's reach is judged from.
    pub fn draw_start(&mut self) {
        let starts = self.picture.spaces.iter().filter_map(|space| space.reach.start.as_ref());
        for start in starts {
            if self.is_on_storey(start.point) {
                let (at, colour) = (self.sheet.place(start.point), palette::access(Access::Free));
                self.canvas.dot(at, colour, 0.55 * self.em);
                self.canvas.dot(at, colour, 0.25 * self.em);
            }
        }
    }

    pub fn name_markers(&mut self) {
        for (name, at) in self.markers() {
            self.name(&name, at, palette::MARKER);
        }
    }

    fn markers(&self) -> Vec<(String, Vec2)> {
        let near = self.picture.map.markers().filter(|it| self.is_on_storey(it.position));
        near.map(|marker| (marker.name.into(), self.sheet.place(marker.position))).collect()
    }

    pub fn name(&mut self, name: &str, at: Vec2, colour: Colour) {
        let size = 0.7 * self.em;
        if self.sheet.holds(at) {
            self.canvas.label(name, &[1.3, -1.3].map(|lines| at + Vec2::Y * lines * size), size, colour);
        }
    }

    pub fn draw_lines(&mut self) {
        let overlays = self.picture.overlays;
        for (index, track) in overlays.tracks.iter().enumerate() {
            self.draw_line(&track.points, palette::line(overlays.routes.len() + index), 0.1 * self.em);
        }
        for (index, route) in overlays.routes.iter().enumerate() {
            let (colour, [start, goal]) = (palette::line(index), route.ends.map(|end| self.sheet.place(end)));
            self.draw_line(&route.points, colour, 0.2 * self.em);
            self.canvas.dot(start, colour, 0.32 * self.em);
            if route.status == "found" {
                self.canvas.dot(goal, colour, 0.42 * self.em);
                self.canvas.dot(goal, colour, 0.18 * self.em);
            } else {
                self.draw_cross(goal, colour);
            }
        }
    }

    fn draw_cross(&mut self, at: Vec2, colour: Colour) {
        for (colour, width) in [(PAPER, 0.4), (colour, 0.2)] {
            for arm in [Vec2::ONE, Vec2::ONE.perp()].map(|arm| arm * 0.35 * self.em) {
                self.canvas.line(&[at - arm, at + arm], colour, width * self.em);
            }
        }
    }

    /// Solid on this storey and dashed on others.
    fn draw_line(&mut self, points: &[Point], colour: Colour, width: f32) {
        let segments = points.windows(2).flat_map(|ends| {
            let [from, to] = [ends[0], ends[1]].map(Vec3::from);
            let count = ((to.y - from.y).abs() * 8.0).clamp(1.0, 64.0) as u32;
            (0..count)
                .map(move |segment| [segment, segment + 1].map(|at| from.lerp(to, at as f32 / count as f32)))
        });
        let segments: Vec<_> = segments.map(|[from, to]| (self.is_on_storey(to.into()), from, to)).collect();
        for stretch in segments.chunk_by(|a, b| a.0 == b.0) {
            let points = std::iter::once(stretch[0].1).chain(stretch.iter().map(|segment| segment.2));
            let points: Vec<_> = points.map(|point| self.sheet.place(point.into())).collect();
            if stretch[0].0 {
                self.canvas.line(&points, PAPER, 1.8 * width);
                self.canvas.line(&points, colour, width);
            } else {
                self.canvas.dashes(&points, colour, 0.7 * width);
            }
        }
    }
}
