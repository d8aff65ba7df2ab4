//! The command line. Each command parses its flags, calls the library and prints.

mod bake;
mod check;
mod completions;
mod cost_flags;
mod diff;
mod door_flags;
mod info;
mod info_scene;
mod info_ways;
mod init;
mod path;
mod run;
mod scene_flags;
mod script;
mod unused_config;
mod view;
mod view_requests;

use std::io::{self, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use clap::{Parser, Subcommand};

use crate::text::printable;

/// Bakes glTF levels into 3D navigation maps, and asks them questions.
#[derive(Parser)]
#[command(name = "navbake", version, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exit codes: 0 success, 1 a negative answer, 2 bad input or usage.";

#[derive(Subcommand)]
enum Command {
    /// Bake a scene, or every level of navbake.toml, into .navmap files
    Bake(bake::Args),
    /// Write a navbake.toml for these scenes
    Init(init::Args),
    /// Check that the maps of navbake.toml are current and keep their rules
    Check(check::Args),
    /// Tell how two maps differ for the agents in them
    Diff(diff::Args),
    /// Describe a scene or a map
    Info(info::Args),
    /// Find a path between two points
    Path(path::Args),
    /// Answer requests, one JSON object a line
    Run(run::Args),
    /// Draw a map as a page, a glTF overlay or a floor plan
    View(view::Args),
    /// Print a script that completes navbake commands in a shell
    Completions(completions::Args),
}

/// How a command that ran to its end came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Success = 0,
    Negative = 1,
    BadInput = 2,
}

pub fn main() -> ExitCode {
    let portable =
        std::env::var_os("NAVBAKE_PORTABLE").is_some_and(|value| !value.is_empty() && value != "0");
    navbake_core::cpu::use_portable_instructions(portable);
    // A Windows console shows colours only once it is asked to. Everywhere else this passes the bytes through.
    let stdout = AutoStream::always(io::stdout());
    let out = &mut Output { stdout: io::BufWriter::new(stdout), is_closed: false };
    let result = match Cli::parse().command {
        Command::Bake(args) => bake::run(&args, out),
        Command::Init(args) => init::run(&args, out),
        Command::Check(args) => check::run(&args, out),
        Command::Diff(args) => diff::run(&args, out),
        Command::Completions(args) => completions::run(&args, out),
        Command::Info(args) => info::run(&args, out),
        Command::Path(args) => path::run(&args, out),
        Command::Run(args) => run::run(&args, out),
        Command::View(args) => view::run(&args, out),
    };
    let verdict = result.and_then(|verdict| Ok(out.flush().map(|()| verdict)?)).unwrap_or_else(|error| {
        tell("error", &format!("{error:#}"));
        Verdict::BadInput
    });
    ExitCode::from(verdict as u8)
}

/// Writes one line to standard error. If that is closed, there is nobody to tell.
fn tell(kind: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}

/// Standard output. A reader that stops early, as `head` does, is no error and changes no exit code.
struct Output {
    stdout: io::BufWriter<AutoStream<io::Stdout>>,
    is_closed: bool,
}

impl Output {
    fn unless_closed<T>(&mut self, result: io::Result<T>, otherwise: T) -> io::Result<T> {
        self.is_closed |= result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if self.is_closed { Ok(otherwise) } else { result }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.stdout.write(bytes);
        self.unless_closed(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.stdout.flush();
        self.unless_closed(flushed, ())
    }
}
