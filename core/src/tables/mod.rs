//! Views of a map's tables. No lookup trusts them: a damaged entry reads as absent.

mod checked;
mod directory;
mod keys;
mod layer;
mod rooms;

pub use checked::CheckedTables;
pub use directory::Directory;
pub use keys::{BAKED_KEY, area_key, name_key};
pub use layer::{BakedLayer, Layer};
pub use rooms::Rooms;
