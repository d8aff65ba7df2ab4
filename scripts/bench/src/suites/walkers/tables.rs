//! The suite's tables, with a column for each level.

use super::bakes::Bakes;
use super::crates::Crates;
use super::paths::{Found, Paths};
use super::trips::Trip;
use crate::report::{mean, percentile, row, table};

const MICROSECONDS: f64 = 1e6;
const MEGABYTE: f64 = 1e6;

pub struct Measured {
    pub name: &'static str,
    /// In square metres.
    pub island_area: f32,
    pub bakes: Bakes,
    pub paths: Paths,
    pub crates: Crates,
}

type OfTrip = fn(&Found) -> f64;

impl Measured {
    /// A figure of each trip that both sides found, or one NaN if there is none.
    fn each(&self, figure: OfTrip) -> Vec<f64> {
        if self.paths.found.is_empty() {
            return vec![f64::NAN];
        }
        self.paths.found.iter().map(figure).collect()
    }

    fn mean(&self, figure: OfTrip) -> f64 {
        mean(&self.each(figure))
    }

    fn mean_of_top_hundredth(&self, figure: OfTrip) -> f64 {
        let mut values = self.each(figure);
        values.sort_unstable_by(|a, b| b.total_cmp(a));
        mean(&values[..values.len().div_ceil(100)])
    }
}

struct Table<'a>(&'a [Measured]);

impl<'a> Table<'a> {
    fn new(title: &str, levels: &'a [Measured]) -> Self {
        let names: Vec<_> = levels.iter().map(|level| level.name).collect();
        table(title, &format!("Measure | {} | Geometric mean", names.join(" | ")));
        Self(levels)
    }

    fn row(&self, name: &str, decimals: usize, figure: impl Fn(&Measured) -> f64) {
        let mut values: Vec<_> = self.0.iter().map(figure).collect();
        let logarithms: Vec<_> = values.iter().map(|value| value.ln()).collect();
        values.push(mean(&logarithms).exp());
        let cells: Vec<_> = values.iter().map(|value| format!("{value:.decimals$}")).collect();
        row!("{name} | {}", cells.join(" | "));
    }
}

pub fn print(levels: &[Measured]) {
    print_ways(&Table::new("Walkers: the ways found", levels));
    print_times(&Table::new("Walkers: the time of a path", levels));
    print_bakes(&Table::new("Walkers: the bake, on one thread", levels));
    print_crates(&Table::new("Walkers: a 1 m crate", levels));
}

fn print_ways(table: &Table) {
    table.row("Detour's island, m²", 0, |level| level.island_area.into());
    table.row("Detour's trips found, %", 1, |Measured { paths, .. }| {
        100.0 * paths.found.len() as f64 / (paths.found.len() + paths.missed.len()) as f64
    });
    table.row("Length in plan / Detour's, mean", 3, |level| {
        level.mean(|trip| trip.ours.length / trip.detour.length)
    });
    table.row("Length / shortest, 99th percentile", 3, |level| {
        percentile(&level.each(Found::over_shortest), 0.99)
    });
    table.row("Length / shortest, worst", 3, |level| percentile(&level.each(Found::over_shortest), 1.0));
    table.row("Length / shortest, mean", 3, |level| level.mean(Found::over_shortest));
    table.row("Trips with a way by the oracle, %", 1, |level| {
        100.0 * level.mean(|trip| trip.oracle_length.is_some().into())
    });
    table.row("Corners / Detour's", 2, |level| {
        level.mean(|trip| trip.ours.corners) / level.mean(|trip| trip.detour.corners)
    });
    table.row("Nodes expanded", 0, |level| level.mean(|trip| trip.ours.nodes));
    table.row("Nodes expanded, Detour", 0, |level| level.mean(|trip| trip.detour.nodes));
}

fn print_times(table: &Table) {
    let detour: OfTrip = |trip| trip.detour.seconds * MICROSECONDS;
    let corners: OfTrip = |trip| trip.ours.seconds * MICROSECONDS;
    let floor: OfTrip = |trip| trip.floor_seconds * MICROSECONDS;
    table.row("Detour, µs", 1, |level| level.mean(detour));
    table.row("With `corners`, µs", 1, |level| level.mean(corners));
    table.row("With `corners`, times as fast as Detour", 2, |level| level.mean(detour) / level.mean(corners));
    table.row("Following the floor, µs", 1, |level| level.mean(floor));
    table.row("Following the floor / Detour", 2, |level| level.mean(floor) / level.mean(detour));
    for (name, time) in [("Detour", detour), ("with `corners`", corners), ("following the floor", floor)] {
        table.row(&format!("Slowest 1%, {name}, µs"), 1, |level| level.mean_of_top_hundredth(time));
    }
}

fn print_bakes(table: &Table) {
    table.row("navbake, s", 3, |level| level.bakes.ours.seconds);
    table.row("Recast, s", 3, |level| level.bakes.recast.seconds);
    table.row("Times as fast as Recast", 2, |level| level.bakes.recast.seconds / level.bakes.ours.seconds);
    table.row("Map, with its voxels, MB", 2, |level| level.bakes.ours.bytes as f64 / MEGABYTE);
    table.row("Detour's mesh, MB", 2, |level| level.bakes.recast.bytes as f64 / MEGABYTE);
}

fn print_crates(table: &Table) {
    table.row("Moved elsewhere, µs", 0, |level| level.crates.ours.moved * MICROSECONDS);
    table.row("Moved elsewhere, DetourTileCache, µs", 0, |level| {
        level.crates.tile_cache.moved * MICROSECONDS
    });
    table.row("Pushed by 0.1 m, µs", 0, |level| level.crates.ours.pushed * MICROSECONDS);
    table.row("Pushed by 0.1 m, DetourTileCache, µs", 0, |level| {
        level.crates.tile_cache.pushed * MICROSECONDS
    });
}

/// The trips that went worst, with their ends in full, so that they can be asked again.
pub fn list_trips(level: &Measured, count: usize) {
    let Paths { found, missed } = &level.paths;
    table(&format!("{}: {} trips missed", level.name, missed.len()), "From | To | Why");
    for (trip, reason) in missed.iter().take(count) {
        row!("{} | {reason}", ends(trip));
    }
    let orders: [(&str, OfTrip); 2] =
        [("longest", Found::over_shortest), ("slowest", |trip| trip.ours.seconds)];
    for (name, badness) in orders {
        let columns = "From | To | Length / shortest | Metres: ours, Detour, oracle | Corners | Nodes | µs";
        table(&format!("{}: the {name} trips", level.name), columns);
        let mut worst: Vec<_> = found.iter().collect();
        worst.sort_by(|a, b| badness(b).total_cmp(&badness(a)));
        for found in worst.into_iter().take(count) {
            let Found { trip, ours, detour, oracle_length, .. } = found;
            let oracle = oracle_length.map_or("none".into(), |length| format!("{length:.2}"));
            let lengths = format!("{:.2}, {:.2}, {oracle}", ours.length, detour.length);
            let counts = format!("{}, {} | {}, {}", ours.corners, detour.corners, ours.nodes, detour.nodes);
            let times = format!("{:.1}, {:.1}", ours.seconds * MICROSECONDS, detour.seconds * MICROSECONDS);
            row!("{} | {:.3} | {lengths} | {counts} | {times}", ends(trip), found.over_shortest());
        }
    }
}

fn ends(trip: &Trip) -> String {
    let [from, to] = [trip.from, trip.to].map(|[x, y, z]| format!("{x},{y},{z}"));
    format!("{from} | {to}")
}
