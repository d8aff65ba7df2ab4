//! The `.navmap` file format.
