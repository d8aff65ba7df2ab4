//! Free space as it is stored: cells, which hold boxes, which form pieces.

mod probe;
mod rooms;
mod source;
mod view;

pub(crate) use probe::Probe;
pub use rooms::RoomCell;
pub use source::CellSource;
pub use view::{CellView, Contents, FreeBox, GROUP, OwnedCell, PieceId, Place};
pub(crate) use view::{UNUSED_GROUP, WHOLE_BLOCK_GROUPS};
