//! The floor plan: a horizontal cut, seen from above, with coordinates along its edges.

mod canvas;
mod ground;
mod sheet;
mod symbols;
mod ways;

use anyhow::ensure;
use glam::Vec2;

use self::canvas::Canvas;
use self::sheet::{Column, Sheet};
use crate::view::picture::Field;
use crate::view::picture::Picture;
use crate::view::picture::free_space::Access;
use crate::view::picture::palette::{self, Colour, INK, PAPER, mix};
use crate::view::picture::things::Kind;

/// More areas, or paths and tracks, than this are drawn but not listed.
const MAX_CAPTIONS: usize = 12;

struct Plan<'a> {
    picture: &'a Picture<'a>,
    sheet: Sheet,
    columns: Vec<Column>,
    canvas: Canvas,
    /// The height of a line of text, in pixels. Every other size follows it.
    em: f32,
}

/// The bytes of a PNG file.
pub fn draw(picture: &Picture) -> anyhow::Result<Vec<u8>> {
    let [low, high] =
        [glam::IVec3::ZERO, picture.frame.size()].map(|corner| picture.frame.to_metres(corner)[1]);
    ensure!(
        (low..=high).contains(&picture.height),
        "--height {} is outside the map, which reaches from {low} to {high}",
        picture.height
    );
    let size = picture.options.size as f32;
    let em = (size / 62.0).clamp(13.0, 26.0).round();
    let sheet = Sheet::new(picture, Vec2::new(3.0 * em, (3.6 * em).round()), size);
    let width = (sheet.area()[1].x + em).max(30.0 * em);
    let legend = lay_out(&Canvas::new(1, 1)?, legend(picture), sheet.area(), width, em);
    let height = legend.last().map_or(sheet.area()[1].y, |entry| entry.0.y) + 1.2 * em;
    let canvas = Canvas::new(width as u32, height as u32)?;
    let mut plan = Plan { picture, columns: sheet.cut(&picture.rooms), sheet, canvas, em };
    plan.paint_ground();
    plan.paint_areas();
    plan.draw_things();
    plan.draw_traversals();
    plan.draw_markers();
    plan.draw_lines();
    plan.draw_start();
    plan.canvas.clear_around(plan.sheet.area());
    plan.name_sectors();
    plan.name_markers();
    plan.name_things();
    plan.name_traversals();
    plan.draw_margins(&legend);
    plan.canvas.into_png()
}

fn legend(picture: &Picture) -> Vec<(Colour, String)> {
    let kinds = [(Kind::Door, "door"), (Kind::Window, "window"), (Kind::Obstacle, "obstacle")].into_iter();
    let kinds = kinds.filter(|(kind, _)| picture.things.iter().any(|thing| thing.kind == *kind));
    let mut entries: Vec<_> = kinds.map(|(kind, name)| (palette::thing(kind), name.into())).collect();
    entries.extend(picture.areas.iter().take(MAX_CAPTIONS).map(|area| (area.colour, area.name.clone())));
    let tagged = picture
        .arrows
        .iter()
        .map(|arrow| (arrow.colour, if arrow.is_on { "traversal" } else { "switched off" }.into()));
    for entry in tagged.chain(picture.leaps.iter().map(|leaps| (leaps.colour, leaps.kind.clone()))) {
        if !entries.contains(&entry) {
            entries.push(entry);
        }
    }
    for space in &picture.spaces {
        let start = space.reach.start.as_ref().map(|start| start.text(picture.map));
        entries.extend(start.map(|start| (palette::access(Access::Free), format!("judged from {start}"))));
        entries.push((mix(PAPER, INK, 0.4), format!("too tight for {}", space.name)));
        entries.push((palette::access(Access::BehindDoors), "behind a closed door".into()));
        entries.push((palette::access(Access::CutOff), "cut off".into()));
    }
    if let Some(field) = picture.overlays.fields.last() {
        entries.push((palette::band(1), field.label.clone()));
        entries.push((palette::band(Field::BANDS), format!("{:.1} {} away", field.farthest, field.unit)));
    }
    let routes = picture.overlays.routes.iter().map(|route| route.caption(picture.map));
    let lines = routes.chain(picture.overlays.tracks.iter().map(|track| track.bot.clone()));
    entries.extend(lines.take(MAX_CAPTIONS).enumerate().map(|(index, text)| (palette::line(index), text)));
    entries
}

/// Puts the legend's entries in rows under the map.
fn lay_out(
    ruler: &Canvas,
    entries: Vec<(Colour, String)>,
    area: [Vec2; 2],
    width: f32,
    em: f32,
) -> Vec<(Vec2, Colour, String)> {
    let mut next = Vec2::new(area[0].x, area[1].y + 1.2 * em);
    let placed = entries.into_iter().map(|(colour, text)| {
        let length = 1.2 * em + ruler.text_width(&text, 0.8 * em);
        if next.x + length > width && next.x > area[0].x {
            next = Vec2::new(area[0].x, next.y + 1.2 * em);
        }
        let at = next;
        next.x += length + 1.2 * em;
        (at, colour, text)
    });
    placed.collect()
}

impl Plan<'_> {
    fn draw_margins(&mut self, legend: &[(Vec2, Colour, String)]) {
        let Self { em, picture, .. } = *self;
        let grey = mix(INK, PAPER, 0.35);
        let title = &picture.options.title;
        let at = Vec2::new(self.sheet.corner.x, 1.2 * em);
        self.canvas.text(title, at, 1.1 * em, INK);
        let coarsened = if picture.frame.shift > 0 { " (coarsened)" } else { "" };
        let hills = if picture.relief.is_some() { " and over higher ground" } else { "" };
        let height = (picture.height * 1e3).round() / 1e3;
        let cube = picture.frame.cube_size() as f32;
        let after = at + Vec2::X * (self.canvas.text_width(title, 1.1 * em) + 0.8 * em);
        self.canvas.text(
            &format!("cut at y = {height} m{hills}, voxels of {cube} m{coarsened}"),
            after,
            0.8 * em,
            grey,
        );
        for axis in 0..2 {
            self.draw_ruler(axis, grey);
        }
        for (at, colour, text) in legend {
            self.canvas.line(&[*at + Vec2::X * 0.2 * em, *at + Vec2::X * 0.7 * em], *colour, 0.4 * em);
            self.canvas.text(text, *at + Vec2::X * 1.2 * em, 0.8 * em, INK);
        }
    }

    /// X along the top edge, or Z down the left one. By these, `output` knows a plan from other pictures.
    fn draw_ruler(&mut self, axis: usize, colour: Colour) {
        let scale = self.sheet.pixels_per_metre();
        let first = self.sheet.origin()[axis];
        let size = 0.7 * self.em;
        let [corner, end] = self.sheet.area();
        let (along, out) = (Vec2::AXES[axis], -Vec2::AXES[1 - axis]);
        let length = (end - corner)[axis];
        let interval = round_interval(f64::from(4.0 * self.em / scale));
        self.canvas.line(&[corner, corner + along * length], colour, 1.0);
        let ticks =
            ((f64::from(first) / interval).ceil() as i64..).map(|count| (count as f64 * interval) as f32);
        let ticks = ticks.map(|metres| ((metres - first) * scale, metres.to_string()));
        let ticks = ticks.take_while(|tick| tick.0 <= length - 1.5 * size).take(1000);
        for (offset, text) in ticks.chain([(length - 0.3 * size, ["x", "z"][axis].into())]) {
            let (at, width) = (corner + along * offset, self.canvas.text_width(&text, size));
            if text.parse::<f32>().is_ok() {
                self.canvas.line(&[at, at + out * 0.3 * size], colour, 1.0);
            }
            let back = [Vec2::new(width / 2.0, size), Vec2::new(width + 0.6 * size, 0.0)][axis];
            self.canvas.text(&text, at - back, size, colour);
        }
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_interval(least: f64) -> f64 {
    let powers = std::iter::successors(Some(1e-9), |power| Some(power * 10.0)).take(30);
    powers
        .flat_map(|power| [power, 2.0 * power, 5.0 * power])
        .find(|&interval| interval >= least)
        .unwrap_or(least)
}
