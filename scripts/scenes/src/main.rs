//! Writes a generated scene to a GLB file.

use std::process::ExitCode;
use std::{env, fs};

use navbake_scenes::{Model, building, garden, house, open_world, rocky_hills};

const USAGE: &str = "\
usage: navbake-scenes house OUT.glb
       navbake-scenes garden OUT.glb
       navbake-scenes building ROOMS OUT.glb
       navbake-scenes open-world METRES OUT.glb
       navbake-scenes rocky-hills METRES OUT.glb";

const SEED: u64 = 1;

fn main() -> ExitCode {
    let arguments: Result<Vec<String>, _> = env::args_os().skip(1).map(|text| text.into_string()).collect();
    let arguments = arguments.map_err(|text| format!("{text:?} is not valid Unicode"));
    match arguments.and_then(|arguments| run(&arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &[String]) -> Result<(), String> {
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["house", output] => save(&house(), output),
        ["garden", output] => save(&garden(), output),
        ["building", rooms, output] => {
            save(&building(number("ROOMS", rooms, 1, 100_000)?, SEED).model, output)
        }
        ["open-world", metres, output] => {
            save(&open_world(number("METRES", metres, 32, 10_000)? as f32, SEED), output)
        }
        ["rocky-hills", metres, output] => {
            save(&rocky_hills(number("METRES", metres, 32, 10_000)? as f32, SEED), output)
        }
        ["-h" | "--help"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(format!("expected a scene and an output file\n{USAGE}")),
    }
}

fn number(name: &str, text: &str, least: u32, most: u32) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("{name} must be a whole number from {least} to {most}, not {text:?}"))
}

fn save(model: &Model, path: &str) -> Result<(), String> {
    let bytes = model.to_glb();
    fs::write(path, &bytes).map_err(|error| format!("cannot write {path}: {error}"))?;
    println!("{path}: {} triangles, {} bytes", model.triangle_count(), bytes.len());
    Ok(())
}
