//! `navbake run`: a conversation with one world, in JSON Lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::{Output, Verdict};
use crate::session::{Session, lookup};

#[derive(clap::Args)]
pub struct Args {
    /// A .navmap file
    map: PathBuf,
    /// A file of requests, or - for standard input
    script: PathBuf,
}

pub fn run(args: &Args, out: &mut Output) -> anyhow::Result<Verdict> {
    let mut session = Session::new(&lookup::open_map(&args.map)?);
    let unreadable = || format!("cannot read {}", args.script.display());
    let script: Box<dyn BufRead> = match args.script.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(&args.script).with_context(unreadable)?)),
    };
    let mut verdict = Verdict::Success;
    for (number, line) in (1..).zip(script.split(b'\n')) {
        let Some(answer) = session.answer(number, &line.with_context(unreadable)?) else { continue };
        if answer.get("error").is_some() {
            verdict = Verdict::BadInput;
        }
        writeln!(out, "{answer}")?;
        out.flush()?;
        if out.is_closed {
            break;
        }
    }
    Ok(verdict)
}
