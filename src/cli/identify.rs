//! `vivify identify`

use std::io::Write;

use anyhow::ensure;
use serde::Serialize;

use super::print_json;
use super::source::Source;
use super::watch::watch;
use crate::analysis::building::Circuit;
use crate::analysis::{Growth, Identity, Output, Profile, identify};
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

#[derive(Default, Serialize)]
struct Answer<'a> {
    kind: &'static str,
    period: Option<u64>,
    dx: Option<i64>,
    dy: Option<i64>,
    apgcode: Option<&'a str>,
    name: Option<&'static str>,
    heat: Option<f64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    min_population: Option<usize>,
    max_population: Option<usize>,
    width: Option<u64>,
    height: Option<u64>,
    #[serde(rename = "mod")]
    modulus: Option<u64>,
    symmetry: Option<&'a str>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Vec<(i64, i64, u64)>>,
    growth: Option<Grows<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    circuit: Option<Reacts<'a>>,
}

#[derive(Serialize)]
struct Reacts<'a> {
    input: &'a str,
    outputs: Vec<Leaves<'a>>,
    recovery: u64,
    repeat_time: Option<u64>,
}

/// A signal that comes out of a circuit: when and where it is first whole, and how far it moves in a period.
#[derive(Serialize)]
struct Leaves<'a> {
    name: &'a str,
    generation: u64,
    x: i64,
    y: i64,
    dx: Option<i64>,
    dy: Option<i64>,
}

impl<'a> Reacts<'a> {
    fn of(circuit: &'a Circuit, repeat_time: Option<u64>) -> Self {
        let outputs = circuit.outputs.iter().map(|signal| {
            let Point { x, y } = signal.corner();
            let (dx, dy) = signal.motion.map(|motion| (motion.shift.x, motion.shift.y)).unzip();
            Leaves { name: &signal.name, generation: signal.generation, x, y, dx, dy }
        });
        Self {
            input: &circuit.input.name,
            outputs: outputs.collect(),
            recovery: circuit.recovery,
            repeat_time,
        }
    }
}

#[derive(Serialize)]
struct Grows<'a> {
    kind: &'static str,
    period: u64,
    dx: i64,
    dy: i64,
    output: &'a [Output],
}

impl<'a> Answer<'a> {
    fn of(identity: &'a Identity, profile: Option<&'a Profile>, with_map: bool) -> Self {
        let mut answer = Self { kind: identity.kind(), ..Self::default() };
        if let Identity::Periodic { motion, apgcode, name, .. } = identity {
            let shift = Some(motion.shift).filter(|_| motion.is_moving());
            (answer.dx, answer.dy) = shift.map(|shift| (shift.x, shift.y)).unzip();
            (answer.period, answer.apgcode, answer.name) = (Some(motion.period), apgcode.as_deref(), *name);
        }
        if let Identity::Growing(Some(growth @ Growth { motion, output, .. })) = identity {
            let Point { x: dx, y: dy } = motion.shift;
            answer.growth = Some(Grows { kind: growth.kind(), period: motion.period, dx, dy, output });
        }
        if let Identity::Circuit(circuit, repeat_time) = identity {
            answer.circuit = Some(Reacts::of(circuit, *repeat_time));
        }
        let Some(profile) = profile else { return answer };
        let rule = |at: usize| profile.rules.map(|rules| rules[at].to_string());
        Self {
            heat: Some(profile.heat),
            volatility: profile.volatility.map(|[all, _]| all),
            strict_volatility: profile.volatility.map(|[_, strict]| strict),
            min_population: Some(profile.least_population),
            max_population: Some(profile.most_population),
            width: Some(profile.size[0]),
            height: Some(profile.size[1]),
            modulus: Some(profile.modulus),
            symmetry: Some(&profile.symmetry),
            min_rule: rule(0),
            max_rule: rule(1),
            map: with_map
                .then(|| profile.cell_periods.iter().map(|&(at, period)| (at.x, at.y, period)).collect()),
            ..answer
        }
    }
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let moment = arguments.source.load()?.moment();
    let identity = watch("Watching", |progress| identify(&moment, progress))?;
    let profile = if let Identity::Periodic { profile, .. } = &identity { profile.as_deref() } else { None };
    let answer = Answer::of(&identity, profile, arguments.map);
    if arguments.json {
        return print_json(&answer, out);
    }
    writeln!(out, "{}", identity.describe())?;
    let names = [("name", identity.name()), ("apgcode", answer.apgcode)];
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
