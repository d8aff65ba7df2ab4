//! Finds rooms on the floor plan: those without a ceiling, and halls that meet by wide arches or corridors.
//!
//! No fixed doorway parts those. A room ends where the way is narrow compared with the space beside it, as seen by
//! someone who stands on the floor. That needs no fine detail, so it is judged on columns several voxels wide.
//!
//! 1. `slots`: the places in each column where one could stand, and which of them adjoin.
//! 2. `outlines`: the walls and ledges around those, without the pillars.
//! 3. `discs`: share the floor out among the largest discs that fit on it.
//! 4. `bays`: join discs until only narrow ways part them.
//! 5. `enclosure` and `backstage`: tell the bays that are rooms from open ground, streets and the tops of things.
//! 6. `floor_plan`: the steps in order, and the room that they give each part of a column.

mod backstage;
mod bays;
mod discs;
mod enclosure;
mod floor_plan;
mod outlines;
mod scale;
mod slots;

pub use floor_plan::{FloorPlan, FloorRoom, OUTSIDE, Run};
