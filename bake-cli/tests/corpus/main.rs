//! Other people's levels, from the folder named by `NAVBAKE_DATA`. Run these with `--ignored`.

mod data;
#[allow(dead_code, reason = "the flight tests use the rest")]
#[path = "../flight/oracle/mod.rs"]
mod oracle;

mod duplex;
mod first_cuts;
mod levels;
mod main_regions;
mod rooms;
mod warframe;
