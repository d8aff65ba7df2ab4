//! navbake: 3D navigation for games. This header is the manual of its C API, for C99 and C++.
//!
//! A map is a baked level. A world is one match on it, with its doors and obstacles. Searches, fields and
//! crowds find ways through a world.
//!
//!     NbMapOptions options;
//!     NbMap map;
//!     NbWorld world;
//!     nb_map_options_init(&options, sizeof options);
//!     if (nb_map_open("house.navmap", &options, &map) != NB_OK || nb_world_create(map, &world) != NB_OK)
//!         puts(nb_error_message());
//!
//! These rules hold for every function.
//!
//! Results. It returns NB_OK, or tells why not. It has then changed nothing and written nothing, unless it
//! says so. Answers come through the pointers at the end of its parameters.
//!
//! Objects. They are named by ids, which are passed by value. An id of all zeros names nothing. Destroy each
//! object that you create, in any order: whatever needs one that is gone gives NB_STALE_ID.
//!
//! Pointers. None may be null, unless it says so or points to 0 items. What you pass is copied, so it need only
//! last for the call. Text is UTF-8 and ends with a zero.
//!
//! Options. A struct that starts with an NbHeader can grow in later releases. Fill it by calling its init
//! function with its `sizeof`, and then set what you need.
//!
//! Answers. A struct whose name ends in Info can grow too, so it is passed with its `sizeof`. Enums can gain
//! values. Everything else stays as it is, and a program that was compiled with this header runs with every later
//! library.
//!
//! Lists. You own the buffer, and give its capacity in items. `count` is set to the length of the whole list. If
//! that is more than the capacity, the result is NB_SHORT_BUFFER and the buffer is untouched.
//!
//! Coordinates. They are the game's own, as told by the NbAxes of the map. That goes for every point, direction,
//! length, speed, cost, box, rotation and winding. Only the text of messages keeps to the map's axes and metres.
//!
//! Threads. Any thread may call any function, and each says which objects it shares and which it needs alone. Calls
//! that share an object run at the same time. One that needs it alone waits for the others, and they for it.
//!
//! Callbacks. They must return, and not throw or jump out. A call from within one never waits: it gives NB_BUSY.

// Every function has one contract, which is the text above: its pointers are null or valid for what they name.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, clippy::missing_safety_doc)]
#![deny(missing_docs)]
#![cfg_attr(
    not(test),
    deny(clippy::disallowed_methods, clippy::disallowed_types, clippy::iter_over_hash_type)
)]

mod api;
mod axes;
mod boundary;
mod ids;
mod objects;
mod results;
mod values;

pub use api::*;
pub use axes::{NbAxes, NbAxis};
pub use ids::*;
pub use results::{NbResult, nb_error_message, nb_version};
pub use values::*;
