//! Checks that the crates of a workspace, and the folders in each, depend one way.
//!
//! `cargo run -p navbake-layers [WORKSPACE]` prints each fault, and then exits 1.
//!
//! A *node* is a folder with its own files, or a file at the top of a crate. One node depends on another if
//! it names an item that the other defines, through whatever re-exports, or calls a method that the other
//! has added to a type of a third. Tests are left out. No nodes may form a ring.

mod crates;
mod edges;
mod methods;
mod modules;
mod rings;
mod scan;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::methods::Methods;
use crate::modules::Modules;

fn main() -> ExitCode {
    let workspace = std::env::args_os().nth(1).map_or(PathBuf::new(), PathBuf::from);
    match faults(&workspace) {
        Ok(faults) if faults.is_empty() => {
            println!("The layers hold");
            ExitCode::SUCCESS
        }
        Ok(faults) => {
            println!("{}", faults.join("\n"));
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn faults(workspace: &Path) -> anyhow::Result<Vec<String>> {
    let crates = crates::read(workspace)?;
    let mut faults = crates::faults(&crates);
    let mut targets = Vec::new();
    for member in &crates {
        for root in &member.roots {
            targets.push((member, Modules::load(root)?));
        }
    }
    for (member, modules) in &targets {
        let used = targets.iter().filter(|(other, _)| member.uses(&other.name)).map(|(_, modules)| modules);
        let edges = edges::find(modules, &Methods::new(modules, used));
        faults.extend(rings::find(&edges).iter().map(|ring| rings::describe(&member.name, ring, &edges)));
        if member.is_in_runtime() {
            faults.extend(
                edges::thread_starts(modules).map(|site| format!("{site}: the runtime starts no threads")),
            );
        }
    }
    Ok(faults)
}
