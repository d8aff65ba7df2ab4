//! Checks what C hands over, and reads and writes its memory.

mod growing;
mod names;
mod pointers;
mod registry;

pub use growing::{Growing, InfoOut, Options, check_enum, init, read, read_all, size_of_member};
pub(crate) use growing::{growing, options};
pub use names::Names;
pub use pointers::{List, Out, bytes_out, items, mesh, text};
pub use registry::{Alone, Registry, Shared, in_callback};
