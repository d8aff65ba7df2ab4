//! Generates the fixtures and the benchmark levels, and lets a test build a scene of its own.
//!
//! Metres, Y up, right-handed, as in glTF. The same call gives the same bytes on every platform.
//!
//! ```
//! use navbake_scenes::{Model, Node};
//!
//! let mut model = Model::new();
//! model.add(Node::cuboid("Floor", [-5.0, -0.2, -5.0], [5.0, 0.0, 5.0]));
//! model.add(Node::cuboid("Crate", [-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]).turned(30.0).tagged("obstacle"));
//! model.add(Node::marker("Spawn", [3.0, 1.2, 3.0]));
//! model.move_to("Crate", [2.0, 0.0, -1.0]);
//! assert!(model.to_glb().starts_with(b"glTF"));
//! ```

#![deny(missing_docs)]

mod angle;
mod bounds;
mod building;
mod carpentry;
mod forest;
mod furniture;
mod garden;
mod glb;
mod house;
mod mesh;
mod model;
mod node;
mod open_world;
mod palette;
mod random;
mod rocky_hills;
mod room_grid;
mod terrain;
mod trees;

pub use bounds::Point;
pub use building::{Building, Door, Room, building};
pub use forest::forest;
pub use garden::garden;
pub use house::house;
pub use mesh::{Mesh, Triangle};
pub use model::Model;
pub use node::Node;
pub use open_world::open_world;
pub use palette::Colour;
pub use rocky_hills::rocky_hills;
pub use room_grid::room_grid;
pub use terrain::ground_height;
