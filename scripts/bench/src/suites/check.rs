//! `navbake check` on an unchanged level, against a full bake of it.

use std::fmt::Write;
use std::fs;

use anyhow::{Result, ensure};
use navbake_cli::check::check;
use navbake_cli::config::Config;
use navbake_cli::import::read_level;
use navbake_cli::output::write_map;
use navbake_scenes::{Building, building};

use crate::levels::{Data, baked};
use crate::report::{row, table, timed};

const RULES: usize = 100;

/// One rule for every marker, one for every sector, and routes between random rooms. Of those, a quarter
/// have a length limit, which takes a search.
fn config_text(building: &Building) -> Result<String> {
    let mut text =
        String::from("voxel_size = 0.1\n[agents.drone]\nradius = 0.3\n[[level]]\nscene = 'building.glb'\n");
    for targets in ["marker", "sector"] {
        writeln!(text, "[[level.rule]]\nfrom = 'Entrance'\nto_every = '{targets}'\nopen = '*'")?;
    }
    let mut random = fastrand::Rng::with_seed(1);
    for index in 2..RULES {
        let [from, to] = [(); 2].map(|()| building.rooms[random.usize(..building.rooms.len())].centre);
        let limit = if index % 4 == 0 { "max_length = 10000" } else { "" };
        writeln!(text, "[[level.rule]]\nfrom = {from:?}\nto = {to:?}\nopen = '*'\n{limit}")?;
    }
    Ok(text)
}

pub fn run(_: &Data) -> Result<()> {
    let (folder, building) = (tempfile::tempdir()?, building(2000, 1));
    fs::write(folder.path().join("building.glb"), building.model.to_glb())?;
    let config = Config::parse(&config_text(&building)?, &folder.path().join("navbake.toml"))?;
    let (level, settings) = (&config.levels[0], &config.levels[0].settings);
    let bake = || {
        write_map(&baked(&read_level(&level.scene, &settings.import)?, &settings.bake)?, &level.map, false)
    };
    let [mut baking, mut checking] = [f64::INFINITY; 2];
    for _ in 0..3 {
        let (written, seconds) = timed(bake);
        baking = baking.min(written.map(|_| seconds)?);
        let (report, seconds) = timed(|| check(&config, false));
        ensure!(report.failed() == 0, "{} checks failed", report.failed());
        checking = checking.min(seconds);
    }
    table("Checking the unchanged 2,000-room building, file to file", "Measure | Result");
    row!("Full bake | {baking:.2} s");
    row!("Check with {RULES} rules | {checking:.2} s");
    row!("Check / bake | {:.0}%", 100.0 * checking / baking);
    Ok(())
}
