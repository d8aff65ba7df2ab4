//! One match, played through the C API. `tests/c` has what is tested from C itself.

// Every call passes pointers to live values of their types.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

mod axes;
mod calls;
mod level;
mod play;
mod same_as_rust;
