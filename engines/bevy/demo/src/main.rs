//! Drones and soldiers chase a player through the house. It fails unless they all get there, and through no wall.
//!
//! With the feature `window` it is drawn. Without, it runs as a server does, as fast as it can.

mod cast;
#[cfg_attr(feature = "window", expect(dead_code))]
mod headless;
mod referee;
mod story;
#[cfg(feature = "window")]
mod window;

use bevy::prelude::*;
use bevy_navbake::prelude::*;

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../../fixtures").into(),
        ..default()
    };
    let mut app = App::new();
    #[cfg(feature = "window")]
    app.add_plugins((DefaultPlugins.set(assets), window::plugin));
    #[cfg(not(feature = "window"))]
    app.add_plugins((DefaultPlugins.set(assets), headless::plugin));
    app.add_plugins((NavbakePlugin::default(), cast::plugin, story::plugin, referee::plugin)).run()
}
