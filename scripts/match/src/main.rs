//! Plays one scripted match, and prints a hash of each stage. `.ci/platforms` compares that output between platforms.
#![deny(clippy::disallowed_methods)]

mod answers;
mod changes;
mod crowd;
mod dice;
mod level;
mod log;

use navbake_bake::{Bake, Compression, to_bytes};
use navbake_runtime::{Map, World};

use crate::dice::Dice;
use crate::log::{Log, Outcome, print};

/// Each is another level, at another voxel size. Rounding hides at a power of two, and ties show there.
const ROUNDS: [(u64, f64); 2] = [(1, 0.1), (2, 0.125)];

fn main() {
    // WebAssembly has no standard error.
    std::panic::set_hook(Box::new(|panic| print(&panic.to_string())));
    for (seed, voxel_size) in ROUNDS {
        print(&format!("level {seed}"));
        play(seed, voxel_size).expect("the match failed");
    }
}

fn play(seed: u64, voxel_size: f64) -> Outcome {
    let dice = &mut Dice::new(seed);
    let (mut scene, options) = (level::scene(dice), level::options(voxel_size));
    let first = Bake::new(&scene, &options).run()?.map;
    log_map("bake", &first)?;
    scene.add(level::boulder("Late", dice));
    let map = Map::from_bytes(log_map("rebake", &Bake::new(&scene, &options).reuse(&first).run()?.map)?)?;

    let mut world = World::new(&map);
    answers::paths(&world, dice)?;
    changes::make(&mut world, dice)?;
    answers::queries(&world, dice)?;
    answers::paths(&world, dice)?;
    answers::fields(&world, dice)?;
    crowd::play(&mut world, dice)
}

fn log_map(stage: &'static str, map: &Map) -> Outcome<Vec<u8>> {
    let (mut log, bytes) = (Log::new(stage), to_bytes(map, Compression::None)?);
    log.add_bytes(&bytes);
    log.finish(&[("sectors", map.sectors().len()), ("bytes", bytes.len())])?;
    Ok(bytes)
}
