//! Puts the tables of a map together: the steps that the bake and `Map::from_grid` share.
//!
//! 1. [`index_cells`] lays out the directory, and [`StampList`] records the solids of its cells.
//! 2. [`LayerDraft::gather`] collects the cells of a layer, and [`LayerDraft::connect`] finds their contacts.
//! 3. [`LayerDraft::number_components`] finds which pieces reach each other.
//! 4. [`build_mesh`] covers a walker's layer with polygons, and [`fit_openings`] finds who passes where.
//! 5. [`gather_labels`] collects the words that tell where the sectors lie.

mod directory;
mod flat;
mod labels;
mod layer;
mod mesh;
mod openings;
mod palettes;
mod workers;

pub use directory::{StampList, index_cells};
pub use flat::{GRID_HEIGHT, grid_solids};
pub use labels::gather_labels;
pub use layer::{Contacts, LayerDraft};
pub use mesh::{OldMesh, build_mesh};
pub use openings::fit_openings;
pub use workers::{OneThread, Workers};
