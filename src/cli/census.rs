//! `vivify census`

use std::io::Write;

use super::print_json;
use super::source::Source;
use super::watch::watch;
use crate::analysis::{CensusReport, census};

/// Run a pattern until it settles, and count the objects that are left
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  vivify census r-pentomino\n  vivify census soup.rle --rule HighLife --json"
)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let moment = arguments.source.load()?.moment();
    let census = watch("Waiting for it to settle", |progress| census(&moment, progress))?;
    if arguments.json {
        return print_json(&CensusReport::of(&census), out);
    }
    writeln!(out, "{}", census.describe())?;
    for species in &census.species {
        writeln!(
            out,
            "{:>7}  {:28} {}",
            species.places.len(),
            species.label().unwrap_or("–"),
            species.apgcode
        )?;
    }
    Ok(())
}
