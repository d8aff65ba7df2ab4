//! Crowds against DetourCrowd, `dodgy_2d` and `dodgy_3d`: whether they jam, and what a tick costs.
//!
//! | Variable | Effect |
//! |---|---|
//! | `NAVBAKE_ROWS=door,flyers` | Runs only these of [`ROWS`] |
//! | `NAVBAKE_PEERS=0` | Leaves the peers out |
//! | `NAVBAKE_SEED=7` | Runs only this seed of each jam |
//! | `NAVBAKE_LEVEL=zdm2` | Has the walkers chase on this level of the `walkers` suite |

mod chases;
mod costs;
mod jams;
mod manners;
mod ours;
mod scenes;

use anyhow::{Context, Result, ensure};

use crate::levels::Data;

const ROWS: [&str; 8] =
    ["door", "corridor", "circle", "sphere", "walkers", "flyers", "many-walkers", "many-flyers"];

/// What to run.
struct Choice {
    rows: Vec<String>,
    has_peers: bool,
    seed: Option<u64>,
    level: String,
}

impl Choice {
    fn from_environment() -> Result<Self> {
        let variable = |name| std::env::var(name).ok();
        let rows = variable("NAVBAKE_ROWS").unwrap_or(ROWS.join(","));
        let rows: Vec<_> = rows.split(',').map(String::from).collect();
        for row in &rows {
            ensure!(
                ROWS.contains(&row.as_str()),
                "there is no row {row:?}; the rows are {}",
                ROWS.join(", ")
            );
        }
        let seed = variable("NAVBAKE_SEED").map(|seed| seed.parse()).transpose();
        Ok(Self {
            rows,
            has_peers: variable("NAVBAKE_PEERS").is_none_or(|peers| peers != "0"),
            seed: seed.context("NAVBAKE_SEED must be a whole number")?,
            level: variable("NAVBAKE_LEVEL").unwrap_or("dive-level".into()),
        })
    }

    fn has(&self, row: &str) -> bool {
        self.rows.iter().any(|wanted| wanted == row)
    }
}

pub fn run(data: &Data) -> Result<()> {
    let choice = Choice::from_environment()?;
    jams::run(&choice)?;
    costs::run(&choice, data)
}
