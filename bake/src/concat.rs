//! Joins many short tables into one, in parallel.

use bytemuck::Pod;
use rayon::prelude::*;

/// Most of the time goes on touching the new pages, which threads can share out.
pub fn concatenate<T: Pod + Send, Part: AsRef<[T]> + Send>(parts: Vec<Part>) -> Vec<T> {
    let mut all = bytemuck::zeroed_vec(parts.iter().map(|part| part.as_ref().len()).sum());
    let mut rest = &mut all[..];
    let places =
        parts.iter().map(|part| rest.split_off_mut(..part.as_ref().len()).expect("the lengths add up"));
    let places: Vec<_> = places.collect();
    parts.into_par_iter().zip(places).for_each(|(part, place)| place.copy_from_slice(part.as_ref()));
    all
}
