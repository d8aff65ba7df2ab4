//! Generates the fixtures and the benchmark levels.
