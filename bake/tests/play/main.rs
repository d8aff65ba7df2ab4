//! Main regions, starts and the insides of things, on generated levels.

mod hollows;
mod regions;
mod sketch;
mod starts;
