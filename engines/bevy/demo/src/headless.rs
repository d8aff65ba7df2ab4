//! Plays the story with no window, in ticks of a sixtieth of a second.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::image::{CompressedImageFormatSupport, CompressedImageFormats};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

use crate::story::Ended;

pub fn plugin(app: &mut App) {
    // Bevy's glTF loader brings in its window crate, and `DefaultPlugins` then leaves the loop to a window.
    app.add_plugins(ScheduleRunnerPlugin::default());
    app.insert_resource(CompressedImageFormatSupport(CompressedImageFormats::NONE));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    app.add_observer(|_: On<Ended>, mut exit: MessageWriter<AppExit>| {
        exit.write(AppExit::Success);
    });
}
