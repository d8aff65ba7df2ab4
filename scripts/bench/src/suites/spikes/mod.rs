//! The calls that could stall a frame, in units of the peer's mean Warframe query.
//!
//! `NAVBAKE_CASES=doors` runs only the groups whose names hold this text.

mod diffs;
mod doors;
mod fields;
mod shapes;
mod steps;
mod trials;

use anyhow::{Result, ensure};

use self::trials::Peer;
use super::paths::{peer_runs, warframe};
use crate::levels::Data;
use crate::report::mean;

type Group = fn(Peer) -> Result<()>;

const GROUPS: [(&str, Group); 6] = [
    ("doors", doors::run),
    ("shapes", shapes::run),
    ("forest", fields::in_forest),
    ("hills", fields::on_hills),
    ("steps", steps::run),
    ("diffs", diffs::run),
];

pub fn run(data: &Data) -> Result<()> {
    let wanted = std::env::var("NAVBAKE_CASES").unwrap_or_default();
    let names = GROUPS.map(|(name, _)| name);
    let is_known = names.iter().any(|name| name.contains(&wanted));
    ensure!(is_known, "NAVBAKE_CASES is {wanted:?}, but the groups are {}", names.join(", "));
    let peer = Peer(mean(&peer_runs(&warframe(data)?, 1.1).0));
    println!("\nA peer query takes {:.2} ms.", peer.0 * 1e3);
    GROUPS.iter().filter(|(name, _)| name.contains(&wanted)).try_for_each(|(_, run)| run(peer))
}
