//! How near paths come to the shortest, on seeded buildings.
//!
//! A `building` is a list of boxes, and the `oracle` searches their edges. Neither knows navbake's voxels or graphs.

mod along_walls;
mod building;
mod oracle;
mod trips;
mod turned;
