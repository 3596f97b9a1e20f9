//! `vivify run`

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::source::Source;
use super::watch::watch;
use super::{print_json, say};
use crate::engine::{Engine, Options, Stop, Universe};
use crate::formats::{self, Document, Format};
use crate::support::progress::Progress;
use crate::support::text::{grouped, parse_count};

/// The most cells, live or dead, that `--print` draws.
const LARGEST_PRINT: u128 = 100_000_000;

/// Advance a pattern, then describe, print or save it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vivify run r-pentomino -g 1103 --json
  vivify run glider -g 4 --print
  vivify run acorn -o board.txt --save-as matrix
  vivify run soup.rle --rule B36/S23:T256,256 -g 1e6 -o later.rle
  vivify run big.mc -g 2^40 --max-memory 512 -o later.mc.gz

Ctrl+C stops at the last whole generation, and saves that if -o is given.")]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// How many generations to advance, such as 1000, 2^40 or 1e9
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = parse_count)]
    generations: u128,
    /// How to compute; the result is the same on all
    #[arg(long, default_value = "auto", value_parser = engine_parser())]
    engine: Engine,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The most memory to use, in MiB [default: half of the machine's]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<NonZeroUsize>,
    /// Save as .rle, .mc, .cells, .lif, .csv, .txt, .ron or .matrix, gzipped if .gz follows
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Save in the format of this extension, whatever the file's name
    #[arg(long, value_name = "EXTENSION", requires = "output", value_parser = format_parser())]
    save_as: Option<Format>,
    /// Draw the cells as text
    #[arg(long)]
    print: bool,
    /// Describe the result in JSON
    #[arg(long)]
    json: bool,
}

fn engine_parser() -> impl TypedValueParser<Value = Engine> {
    let named =
        |name: String| Engine::ALL.into_iter().find(|engine| engine.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Engine::ALL.map(Engine::name)).map(named)
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(|format| format.extensions()[0]))
        .try_map(|name| Format::with_usual_extension(&name).ok_or("there is no such format"))
}

/// Generation and population are strings because they outgrow a JSON reader's numbers.
#[derive(Serialize)]
pub(super) struct Summary {
    generation: String,
    population: String,
    rule: String,
    engine: Engine,
    bounds: Option<Bounds>,
}

#[derive(Serialize)]
struct Bounds {
    x: i64,
    y: i64,
    width: u64,
    height: u64,
}

impl Summary {
    pub(super) fn of(document: &Document, engine: Engine) -> Self {
        let bounds = document.pattern.bounds();
        Self {
            generation: document.generation.to_string(),
            population: document.pattern.population().to_string(),
            rule: document.rule.to_string(),
            engine,
            bounds: bounds.map(|area| Bounds {
                x: area.left,
                y: area.top,
                width: area.width(),
                height: area.height(),
            }),
        }
    }
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    // Better to hear of a bad name now than after an hour's run.
    let mut output = None;
    if let Some(path) = &arguments.output {
        output = Some((path, arguments.save_as.map_or_else(|| Format::of_path(path), Ok)?));
        super::check_folder(path)?;
    }
    let mut document = arguments.source.load()?;
    if let Some(notice) = arguments.engine.fallback_notice(&document.rule) {
        say("warning", notice);
    }
    let max_memory = arguments.max_memory.map(|mebibytes| mebibytes.get().saturating_mul(1 << 20));
    let options = Options { engine: arguments.engine, threads: arguments.threads, max_memory };
    let mut universe =
        Universe::new(std::mem::take(&mut document.pattern), document.rule, document.generation, options);
    let outcome = watch("Running", |progress| universe.advance_with(arguments.generations, progress));
    let engine = universe.engine();
    (document.generation, document.pattern) = (universe.generation(), universe.into_pattern());

    if let Some((path, format)) = output {
        document
            .save_as(path, format, &Progress::default())?
            .iter()
            .for_each(|warning| say("warning", warning));
    }
    let reported = report(&document, engine, &arguments, out);
    outcome.map_err(|stop| {
        let advice = if stop == Stop::OutOfMemory { " (see --max-memory)" } else { "" };
        let saved = arguments
            .output
            .map_or_else(String::new, |path| format!(", which is saved in {}", path.display()));
        anyhow!("{stop}{advice}; stopped at generation {}{saved}", grouped(document.generation))
    })?;
    reported
}

fn report(
    document: &Document,
    engine: Engine,
    arguments: &Arguments,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    let (generation, population, bounds) =
        (document.generation, document.pattern.population(), document.pattern.bounds());
    if arguments.print {
        if let Some(bounds) = bounds.filter(|bounds| bounds.area() > LARGEST_PRINT) {
            bail!(
                "{} × {} cells are too many to print; the limit is 100 million",
                grouped(bounds.width()),
                grouped(bounds.height())
            );
        }
        (if document.rule.states() > 2 { formats::draw_states } else { formats::draw })(
            &document.pattern,
            out,
        )?;
    }
    if arguments.json {
        print_json(&Summary::of(document, engine), out)?;
    } else if !arguments.print {
        writeln!(
            out,
            "generation  {}\npopulation  {}\nrule        {}",
            grouped(generation),
            grouped(population),
            document.rule
        )?;
        if let Some(area) = bounds {
            writeln!(
                out,
                "bounds      {} × {} from ({}, {})",
                grouped(area.width()),
                grouped(area.height()),
                area.left,
                area.top
            )?;
        }
        writeln!(out, "engine      {engine}")?;
    }
    Ok(())
}
