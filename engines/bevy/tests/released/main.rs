//! Every public item, used as a game written against a release would use it.
//!
//! NEVER CHANGE OR REMOVE A LINE IN THIS FOLDER. Only add to it, for each new item. If it stops compiling or
//! passing, a released game has stopped too: mend the plugin. A new Bevy may rename what is Bevy's own.
//!
//! A `const _` pins one signature, and a function that nothing calls pins fields and variants.
#![cfg(all(feature = "bake", feature = "debug", feature = "gltf"))]
#![allow(dead_code, clippy::type_complexity, reason = "being compiled is the test")]

/// Each type is `Send` and `Sync`, besides the traits that are listed.
macro_rules! implement {
    ([$($bound:tt)*] $($type:ty),+) => {
        const _: () = {
            const fn check<T: Send + Sync + 'static + $($bound)*>() {}
            $(check::<$type>();)+
        };
    };
}

mod agents;
mod app;
mod level;
mod worlds;

/// Compiles only if the value has exactly this type.
fn is<T>(_: T) {}
