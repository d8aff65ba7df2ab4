//! Generated levels whose rooms are known, at any angle and offset.

mod buildings;
mod indoors;
mod outdoors;
mod rebakes;
mod site;
