//! `vivify identify`

use std::io::Write;

use serde::Serialize;

use super::print_json;
use super::source::Source;
use super::watch::watch;
use crate::analysis::{Identity, identify};

/// Say whether a pattern is a still life, an oscillator or a spaceship, and which
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  vivify identify xq4_153\n  vivify identify found.rle --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Answer<'a> {
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    apgcode: Option<&'a str>,
    name: Option<&'static str>,
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let moment = arguments.source.load()?.moment();
    let identity = watch("Watching", |progress| identify(&moment, progress))?;
    let mut answer = Answer { kind: identity.kind(), ..Answer::default() };
    if let Identity::Periodic { motion, apgcode, name, .. } = &identity {
        let shift = Some(motion.shift).filter(|_| motion.is_moving());
        (answer.dx, answer.dy) = shift.map(|shift| (shift.x, shift.y)).unzip();
        (answer.period, answer.apgcode, answer.name) = (Some(motion.period), apgcode.as_deref(), *name);
    }
    if arguments.json {
        return print_json(&answer, out);
    }
    writeln!(out, "{}", identity.describe())?;
    for (label, value) in [("name", answer.name), ("apgcode", answer.apgcode)] {
        value.map_or(Ok(()), |value| writeln!(out, "{label:8} {value}"))?;
    }
    Ok(())
}
