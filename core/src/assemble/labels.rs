//! Writes the tables that [`Rooms`](crate::tables::Rooms) reads.

use navbake_formats::LabelTables;
use navbake_formats::records::LabelWord;

use super::workers::{BATCH, Workers, concatenate};

/// The labels of `count` cells. `add` must append the words of the cell with an index.
pub fn gather_labels<W: Workers>(
    workers: &W,
    count: usize,
    add: impl Fn(usize, &mut Vec<LabelWord>) + Sync,
) -> Result<LabelTables, W::Stop> {
    let batches = workers.run(count.div_ceil(BATCH), |(): &mut (), number| {
        let (mut ends, mut words) = (Vec::with_capacity(BATCH), Vec::new());
        for index in number * BATCH..count.min((number + 1) * BATCH) {
            add(index, &mut words);
            ends.push(words.len() as u32);
        }
        (ends, words)
    })?;
    let (mut starts, mut parts) = (vec![0], Vec::new());
    for (ends, words) in batches {
        let base = starts[starts.len() - 1];
        starts.extend(ends.iter().map(|end| base + end));
        parts.push(words);
    }
    Ok(LabelTables { label_starts: starts.into(), labels: concatenate(workers, parts).into() })
}
