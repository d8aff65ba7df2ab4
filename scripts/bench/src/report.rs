//! Timing, statistics and tables.

use std::time::Instant;

/// The result of `work`, and its seconds.
pub fn timed<R>(work: impl FnOnce() -> R) -> (R, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64())
}

/// The least of several measurements: the one that other processes disturbed least.
pub fn best_of(runs: usize, mut seconds: impl FnMut() -> f64) -> f64 {
    (0..runs).map(|_| seconds()).fold(f64::INFINITY, f64::min)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The value that `share` of the values do not exceed.
pub fn percentile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

/// Prints a heading and a table's header. `columns` has ` | ` between them, as rows do.
pub fn table(title: &str, columns: &str) {
    println!("\n### {title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split(" | ").count()));
}

/// Prints a row of the last table.
macro_rules! row {
    ($($cells:tt)*) => { println!("| {} |", format!($($cells)*)) };
}
pub(crate) use row;
