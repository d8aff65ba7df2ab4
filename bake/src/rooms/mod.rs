//! Divides space into sectors. A room is what stays connected when the doorways are closed.
//!
//! The method is a morphological opening, followed by a watershed. Seen from above:
//!
//! ```text
//!   two rooms          their cores        the claims
//!   ###########        ###########        ###########
//!   #    #    #        #    #    #        #aaaa#bbbb#
//!   #         #        # AA   BB #        #aaaaabbbb#
//!   #    #    #        #    #    #        #aaaa#bbbb#
//!   ###########        ###########        ###########
//! ```
//!
//! 1. `cores`: dilate the walls by half a doorway. What is left falls apart into one *core* for each room.
//! 2. `claims`: grow the cores back over the open space, until they meet in the doorways.
//! 3. `floors` and `divide`: find the rooms that no doorway or no ceiling closes off, and cut the claims there.
//! 4. `fragments`: join the claims across blocks, and cut the outdoors into plots.
//! 5. `merge`: give small fragments and door leaves to a neighbour. `pockets` and `voids`: drop what nobody plays in.
//! 6. `records` and `openings`: name what remains, and find the openings between sectors.
//! 7. `labelling`: record which sector each voxel lies in.
//!
//! The first two steps work on voxels, a block at a time, and a rebake repeats them only near a change, if it
//! has their cache. The others work on a coarse plan or on the graph of pieces, and run in full whenever a wall
//! has changed.

mod claims;
mod cores;
mod dilate;
mod divide;
mod find;
mod flood;
mod floors;
mod fragments;
mod label;
mod labelling;
mod merge;
mod openings;
mod pockets;
mod records;
mod renumber;
mod voids;

pub use find::find_rooms;
