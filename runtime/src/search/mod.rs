//! Finds paths, in one call or a few nodes at a time.
//!
//! A search has three stages, each in its folder: it places the `ends`, finds a `route` between them, and
//! turns that into waypoints by `smoothing`. With several goals, costs or traversals, an `itinerary` comes before
//! the route, and cuts the way into legs. Each stage stops when the work meter runs out, and goes on from
//! there in the next slice. `attempt` runs them in turn on a snapshot of the world, and `slices` checks the
//! result against the world as it is by then.

mod attempt;
mod ends;
mod itinerary;
mod legs;
mod route;
mod slices;
mod smoothing;

pub use slices::Search;
