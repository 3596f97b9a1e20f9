//! `vivify census`

use std::io::Write;

use serde::Serialize;

use super::print_json;
use super::source::Source;
use super::watch::watch;
use crate::analysis::{Fate, census};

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

#[derive(Serialize)]
struct Answer<'a> {
    settled: bool,
    generation: String,
    objects: Vec<Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    apgcode: &'a str,
    name: Option<&'static str>,
    count: usize,
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let moment = arguments.source.load()?.moment();
    let census = watch("Waiting for it to settle", |progress| census(&moment, progress))?;
    let rows = census.species.iter().map(|species| Row {
        apgcode: &species.apgcode,
        name: species.name,
        count: species.places.len(),
    });
    if arguments.json {
        let generation = census.moment.generation.to_string();
        return print_json(
            &Answer { settled: census.fate == Fate::Settles, generation, objects: rows.collect() },
            out,
        );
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
