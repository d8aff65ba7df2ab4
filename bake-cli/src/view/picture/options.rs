//! The choices of whoever asks for a picture.

use super::path_command::PathCommand;
use crate::view::voxels::Point;

/// A point, and the name that the user gave it by.
#[derive(Debug, Clone)]
pub struct Place {
    pub name: Option<String>,
    pub point: Point,
}

/// How to draw.
#[derive(Debug, Clone)]
pub struct ViewOptions {
    pub title: String,
    /// The part to draw, or else all.
    pub bounds: Option<[Point; 2]>,
    /// Where to cut, or else a little above the main floor.
    pub height: Option<f32>,
    /// The index of the agent whose free space is shown first.
    pub agent: Option<usize>,
    /// Where reach is judged from, or else where each agent's play happens.
    pub start: Option<Place>,
    /// Asks for a path in the world that is drawn.
    pub command: PathCommand,
    /// The longer side of a floor plan, in pixels.
    pub size: u32,
    /// With more faces than this in one layer, voxels are drawn larger.
    pub max_faces: usize,
}

impl ViewOptions {
    pub const DEFAULT_SIZE: u32 = 1400;
    pub const DEFAULT_MAX_FACES: usize = 2_000_000;
}

impl Default for ViewOptions {
    fn default() -> Self {
        let (size, max_faces) = (Self::DEFAULT_SIZE, Self::DEFAULT_MAX_FACES);
        Self {
            title: String::new(),
            bounds: None,
            height: None,
            agent: None,
            start: None,
            command: PathCommand::default(),
            size,
            max_faces,
        }
    }
}
