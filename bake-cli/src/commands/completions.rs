//! `navbake completions`.

use std::io::Write;

use clap::CommandFactory;

use super::{Cli, Output, Verdict};

#[derive(clap::Args)]
pub struct Args {
    /// The shell to print a script for
    shell: clap_complete::Shell,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "navbake", &mut script);
    out.write_all(&script)?;
    Ok(Verdict::Success)
}
