//! Every public item, used as a program written against a release would use it.
//!
//! NEVER CHANGE OR REMOVE A LINE IN THIS FOLDER. Only add to it, for each new item. If it stops compiling or
//! passing, a released program has stopped too: mend the library.
//!
//! A `const _` pins one signature, and a function that nothing calls pins fields and variants.
#![allow(dead_code, clippy::type_complexity, reason = "being compiled is the test")]

mod areas;
mod bots;
mod cover;
mod crowds;
mod fields;
mod format_1;
mod format_2;
mod inspection;
mod maps;
mod paths;
mod traits;
mod traversals;
mod worlds;

type Point = [f32; 3];

/// Compiles only if the value has exactly this type.
fn is<T>(_: T) {}
