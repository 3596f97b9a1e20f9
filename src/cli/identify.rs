//! `vivify identify`

use std::io::Write;

use anyhow::ensure;

use super::print_json;
use super::source::Source;
use super::watch::watch;
use crate::analysis::{Identity, IdentityReport, Profile, identify};
use crate::model::pattern::{Point, Rect};

/// The most cells that `--map` draws as text.
const LARGEST_MAP: u128 = 10_000_000;

/// Say whether a pattern is a still life, an oscillator, a spaceship, a gun, a puffer or a circuit, and measure it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vivify identify xq4_153
  vivify identify gosper-glider-gun
  vivify identify pulsar --map
  vivify identify found.rle --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Give the period of each cell of an oscillator
    #[arg(long)]
    map: bool,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let moment = arguments.source.load()?.moment();
    let identity = watch("Watching", |progress| identify(&moment, progress))?;
    let profile = if let Identity::Periodic { profile, .. } = &identity { profile.as_deref() } else { None };
    let answer = IdentityReport::of(&identity, arguments.map);
    if arguments.json {
        return print_json(&answer, out);
    }
    writeln!(out, "{}", identity.describe())?;
    let names = [("name", identity.name()), ("apgcode", answer.apgcode.as_deref())];
    let names = names.into_iter().filter_map(|(label, value)| Some((label, value?.to_owned())));
    for (label, value) in names.chain(profile.into_iter().flat_map(Profile::rows)) {
        writeln!(out, "{label:11} {value}")?;
    }
    profile.filter(|_| arguments.map).map_or(Ok(()), |profile| write_map(&profile.cell_periods, out))
}

fn write_map(cells: &[(Point, u64)], out: &mut dyn Write) -> anyhow::Result<()> {
    let Some(area) = Rect::around(cells.iter().map(|cell| cell.0)) else { return Ok(()) };
    ensure!(area.area() <= LARGEST_MAP, "the map is too large to draw; --json lists its cells");
    let width = cells.iter().map(|cell| cell.1.ilog10() as usize + 1).max().unwrap_or(1);
    for point in area.points() {
        let period = cells
            .binary_search_by_key(&point, |cell| cell.0)
            .map_or(".".into(), |at| cells[at].1.to_string());
        write!(out, "{}{period:>width$}", if point.x == area.left { '\n' } else { ' ' })?;
    }
    Ok(writeln!(out)?)
}
