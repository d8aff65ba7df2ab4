//! Lines, shapes and text on a bitmap.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont};
use anyhow::Context;
use glam::Vec2;
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PremultipliedColorU8, Stroke, StrokeDash,
    Transform,
};

use crate::text::printable;
use crate::view::picture::palette::{Colour, PAPER, mix};

pub struct Canvas {
    pixels: Pixmap,
    font: FontRef<'static>,
    /// The corners of the labels so far.
    taken: Vec<[Vec2; 2]>,
}

fn paint([r, g, b]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, 255);
    paint
}

fn path_through(points: &[Vec2]) -> Option<tiny_skia::Path> {
    // Far enough to be off any plan, and near enough for the rasterizer's fixed-point numbers.
    let mut points = points.iter().map(|point| point.clamp(Vec2::splat(-3e4), Vec2::splat(3e4)));
    let first = points.next()?;
    let mut path = PathBuilder::new();
    path.move_to(first.x, first.y);
    for point in points {
        path.line_to(point.x, point.y);
    }
    path.finish()
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> anyhow::Result<Self> {
        let mut pixels = Pixmap::new(width, height).context("the plan has no area")?;
        pixels.fill(tiny_skia::Color::WHITE);
        Ok(Self { pixels, font: FontRef::try_from_slice(dejavu::sans::regular())?, taken: Vec::new() })
    }

    pub fn into_png(self) -> anyhow::Result<Vec<u8>> {
        Ok(self.pixels.encode_png()?)
    }

    /// Covers this share of a pixel, if it is on the canvas.
    pub fn blend(&mut self, x: i32, y: i32, colour: Colour, share: f32) {
        let width = self.pixels.width() as i32;
        if (0..width).contains(&x) && (0..self.pixels.height() as i32).contains(&y) {
            let pixel = &mut self.pixels.pixels_mut()[(x + y * width) as usize];
            let [r, g, b] = mix([pixel.red(), pixel.green(), pixel.blue()], colour, share.min(1.0));
            *pixel = PremultipliedColorU8::from_rgba(r, g, b, 255).unwrap_or(*pixel);
        }
    }

    pub fn line(&mut self, points: &[Vec2], colour: Colour, width: f32) {
        self.stroke(points, colour, width, None);
    }

    pub fn dashes(&mut self, points: &[Vec2], colour: Colour, width: f32) {
        self.stroke(points, colour, width, StrokeDash::new(vec![2.0 * width, 2.5 * width], 0.0));
    }

    fn stroke(&mut self, points: &[Vec2], colour: Colour, width: f32, dash: Option<StrokeDash>) {
        let stroke =
            Stroke { width, dash, line_cap: LineCap::Round, line_join: LineJoin::Round, miter_limit: 4.0 };
        if let Some(path) = path_through(points) {
            self.pixels.stroke_path(&path, &paint(colour), &stroke, Transform::identity(), None);
        }
    }

    /// Fills a polygon, and its outline too, so that one seen edge-on still shows.
    pub fn polygon(&mut self, corners: &[Vec2], colour: Colour, outline: f32) {
        if let Some(path) = path_through(corners) {
            self.fill(&path, colour);
            self.line(&[corners, &corners[..1]].concat(), colour, outline);
        }
    }

    fn fill(&mut self, path: &tiny_skia::Path, colour: Colour) {
        self.pixels.fill_path(path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }

    /// A disc with a white rim.
    pub fn dot(&mut self, at: Vec2, colour: Colour, radius: f32) {
        for (colour, radius) in [(PAPER, radius * 1.4), (colour, radius)] {
            if let Some(path) = PathBuilder::from_circle(at.x, at.y, radius) {
                self.fill(&path, colour);
            }
        }
    }

    pub fn text_width(&self, text: &str, size: f32) -> f32 {
        let font = self.font.as_scaled(PxScale::from(size));
        printable(text).chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
    }

    /// `at` is the middle of the text's left edge.
    pub fn text(&mut self, text: &str, mut at: Vec2, size: f32, colour: Colour) {
        let font = self.font.clone().into_scaled(PxScale::from(size));
        for letter in printable(text).chars() {
            let mut glyph = font.scaled_glyph(letter);
            glyph.position = ab_glyph::point(at.x, (at.y + 0.3 * size).round());
            at.x += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, share| {
                    self.blend(corner.x as i32 + x as i32, corner.y as i32 + y as i32, colour, share)
                });
            }
        }
    }

    /// Text on a pale plate, centred on the first of `places` where it covers no other label.
    pub fn label(&mut self, text: &str, places: &[Vec2], size: f32, colour: Colour) {
        let half = Vec2::new(self.text_width(text, size) / 2.0 + 0.3 * size, 0.6 * size);
        let page = Vec2::new(self.pixels.width() as f32, self.pixels.height() as f32);
        let plates = places.iter().map(|at| at.min(page - half).max(half)).map(|at| [at - half, at + half]);
        let overlap = |a: &[Vec2; 2], b: &[Vec2; 2]| a[0].cmplt(b[1]).all() && b[0].cmplt(a[1]).all();
        let Some([min, max]) =
            plates.into_iter().find(|it| !self.taken.iter().any(|other| overlap(it, other)))
        else {
            return;
        };
        for y in min.y as i32..max.y as i32 {
            for x in min.x as i32..max.x.min(page.x) as i32 {
                self.blend(x, y, PAPER, 0.72);
            }
        }
        self.text(text, Vec2::new(min.x + 0.3 * size, min.y + half.y), size, colour);
        self.taken.push([min, max]);
    }

    /// Paints over everything outside a rectangle.
    pub fn clear_around(&mut self, [min, max]: [Vec2; 2]) {
        let width = self.pixels.width() as usize;
        for (index, pixel) in self.pixels.pixels_mut().iter_mut().enumerate() {
            let at = Vec2::new((index % width) as f32, (index / width) as f32);
            if at.cmplt(min).any() || at.cmpge(max).any() {
                *pixel = tiny_skia::Color::WHITE.premultiply().to_color_u8();
            }
        }
    }
}
