//! What backing off and rounding do to the sharpest turn and to length.

use anyhow::Result;
use glam::Vec3;
use navbake_runtime::{Path, PathRequest, Search, World};

use super::paths::warframe;
use super::routes::across_the_building;
use crate::levels::Data;
use crate::report::{mean, row, table, timed};

/// In degrees.
fn sharpest_turn(path: &Path) -> f64 {
    let turns = path.waypoints().windows(3).map(|three| {
        let [a, b, c] = [0, 1, 2].map(|index| Vec3::from(three[index].position).as_dvec3());
        (b - a).angle_between(c - b).to_degrees()
    });
    turns.fold(0.0, f64::max)
}

fn compare(name: &str, requests: &[(&World, PathRequest)], size: f32) {
    let (mut search, mut plain) = (Search::new(), Vec::new());
    for (back_off, radius) in [(0.0, 0.0), (size, 0.0), (0.0, size), (size, size)] {
        let (mut turns, mut lengths, mut seconds) = (Vec::new(), Vec::new(), Vec::new());
        for (world, request) in requests {
            seconds
                .push(timed(|| search.run(world, &request.clone().back_off(back_off).turn_radius(radius))).1);
            turns.push(sharpest_turn(search.path()));
            lengths.push(f64::from(search.path().length()));
        }
        if plain.is_empty() {
            plain.clone_from(&lengths);
        }
        let (turn, longer, micros) = (mean(&turns), mean(&lengths) / mean(&plain), mean(&seconds) * 1e6);
        row!("{name} | {back_off} m | {radius} m | {turn:.0}° | {longer:.3} | {micros:.0} µs");
    }
}

pub fn run(data: &Data) -> Result<()> {
    table(
        "Smooth turns",
        "Queries | Back-off | Turn radius | Sharpest turn, mean | Length / plain | Mean time",
    );
    let maps = warframe(data)?;
    let requests: Vec<_> =
        maps.iter().flat_map(|map| map.queries.iter().map(|query| (&map.world, query.request()))).collect();
    compare("Warframe", &requests, 4.0);
    let (world, requests) = across_the_building()?;
    compare(
        "Across 2,000 rooms",
        &requests.into_iter().map(|request| (&world, request)).collect::<Vec<_>>(),
        1.0,
    );
    Ok(())
}
