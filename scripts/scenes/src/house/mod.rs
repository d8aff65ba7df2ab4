//! The main fixture. `fixtures/README.md` lists its names and coordinates.

mod contents;
mod openings;
mod structure;
mod yard;

use crate::Model;

/// Heights of the three surfaces that a walker stands on.
const LAWN: f32 = -0.15;
const DOWNSTAIRS: f32 = 0.0;
const UPSTAIRS: f32 = 2.7;

const ROOM_HEIGHT: f32 = 2.5;

/// A furnished two-storey house in a fenced yard, with every kind of tag but `bounds`.
///
/// It covers x 0 to 10 and z 0 to 8, and faces +Z.
pub fn house() -> Model {
    let mut model = Model::new();
    model.extend(structure::nodes(&openings::holes()));
    model.extend(openings::nodes());
    model.extend(contents::nodes());
    model.extend(yard::nodes());
    model
}
