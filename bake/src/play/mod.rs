//! Finds each agent's main region: the connected space in which the level is played.
//!
//! The largest region is often a roof, the tops of the walls, or the void around the level. So this looks at the
//! level as a player would, from a sample of its floors:
//!
//! 1. `columns`: choose places in plan, more of them where the level is detailed.
//! 2. `floors`: drop a ray through each, and note every floor with what is over and under it.
//! 3. `outlook`: look around from each floor on which some agent fits. `samples` runs these three.
//! 4. `regions`: add up what each of an agent's regions sees, and take the best. `bedrock` tells it thick ground from walls.
//! 5. `home`: prefer furnished rooms to that, if it is only the ground around them.
//!
//! A start that the level's maker gave overrules that. `anchors` finds the regions of starts, markers and doors.

mod anchors;
mod bedrock;
mod choose;
mod columns;
mod floors;
mod guess;
mod home;
mod outlook;
mod regions;
mod samples;

pub use choose::add_main_regions;
pub use guess::guess_main_point;
