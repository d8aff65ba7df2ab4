//! Slow and obvious answers, which share no code and no method with the product.

pub mod distance;
pub mod grid;
pub mod overlap;
