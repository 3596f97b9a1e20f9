//! `vivify search`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{anyhow, bail};

use super::say;
use super::source::reader_with;
use super::watch::watch;
use crate::analysis::search::{Search, Stretch, Tally, random_seed};
use crate::engine::thread_count;
use crate::formats::read_any_text;
use crate::formats::soup::SoupSymmetry;
use crate::model::rule::Rule;
use crate::support::platform::{Instant, lock};
use crate::support::text::{counted, describe, grouped, parse_count, printable};

const USUAL_SOUPS: u64 = 10_000;
const BETWEEN_SAVES: Duration = Duration::from_secs(10);

/// Run many random soups, and tally what they leave
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vivify search --soups 100000
  vivify search --rule HighLife --symmetry D2_+1 --seed demo
  vivify search --soups 1e8 -o life.json      Ctrl+C stops it, and the same line goes on
  vivify search --merge part-*.json           add up searches of different ranges

Each soup that is reported works as a PATTERN, as in `vivify census soup:demo7`.")]
pub(super) struct Arguments {
    /// How many soups to search, such as 50000 or 1e6 [default: 10000]
    #[arg(long, value_name = "N", value_parser = parse_number)]
    soups: Option<u64>,
    /// The text that the soups are made from [default: ten random letters]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// The number of the first soup [default: 0]
    #[arg(long, value_name = "INDEX", value_parser = parse_number)]
    first: Option<u64>,
    /// Any rule of two states, or of Generations [default: B3/S23]
    #[arg(long)]
    rule: Option<String>,
    /// Look for rule files in this folder too; may be repeated
    #[arg(long, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    /// C1, C2_1, C2_2, C2_4, C4_1, C4_4, D2_+1, D2_+2, D2_x, D4_+1, D4_+2, D4_+4, D4_x1, D4_x4, D8_1, D8_4, 8x32,
    /// 4x64, 2x128 or 1x256; on hexagons also C3_1, C6, D2_xo, D6_1, D6_1o or D12 [default: C1]
    #[arg(long, value_name = "NAME")]
    symmetry: Option<SoupSymmetry>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Keep the tally in this file. If it has one already, go on from that, with its settings as the defaults
    #[arg(short, long, visible_alias = "resume", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add up these tallies instead of searching; - is standard input
    #[arg(long, value_name = "TALLY", num_args = 1..)]
    #[arg(conflicts_with_all = ["soups", "seed", "first", "rule", "symmetry"])]
    merge: Vec<PathBuf>,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

fn parse_number(text: &str) -> Result<u64, String> {
    parse_count(text)?.try_into().map_err(|_| "it is too large: the most is 2^64 − 1".into())
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    let output = arguments.output.as_deref();
    if let Some(path) = output {
        super::check_folder(path)?;
    }
    let earlier = output.filter(|path| path.metadata().is_ok_and(|it| it.len() > 0)).map(read).transpose()?;
    let tally = if arguments.merge.is_empty() {
        search(&arguments, earlier)?
    } else {
        merge(&arguments.merge, earlier)?
    };
    let saved = output.map(|path| tally.save(path)).transpose();
    if arguments.json { writeln!(out, "{}", tally.to_json()) } else { print(&tally, out) }?;
    saved?;
    match output {
        _ if tally.unfinished.is_none() || !arguments.merge.is_empty() => Ok(()),
        Some(path) => bail!("the search was stopped; `vivify search --resume {}` goes on", path.display()),
        None if arguments.json => {
            bail!("the search was stopped; with this tally in a file, --resume FILE goes on")
        }
        None => bail!("the search was stopped; one that is given -o FILE can be resumed"),
    }
}

fn search(arguments: &Arguments, earlier: Option<Tally>) -> anyhow::Result<Tally> {
    let rule = match arguments.rule.as_ref().or(earlier.as_ref().map(|tally| &tally.rule)) {
        Some(rule) => reader_with(&arguments.rules, Some(Path::new("")))?.parse_rule(rule)?,
        None => Rule::default(),
    };
    let symmetry = match (arguments.symmetry, &earlier) {
        (None, Some(earlier)) => earlier.symmetry.parse()?,
        (symmetry, _) => symmetry.unwrap_or_default(),
    };
    let usual = earlier.as_ref().and_then(|tally| tally.unfinished.as_ref().or(tally.stretches().first()));
    let usual =
        usual.cloned().unwrap_or_else(|| Stretch { seed: random_seed(), first: 0, count: USUAL_SOUPS });
    let wanted = Stretch {
        seed: arguments.seed.clone().unwrap_or(usual.seed),
        first: arguments.first.unwrap_or(usual.first),
        count: arguments.soups.unwrap_or(usual.count),
    };
    let search = Search::new(rule, symmetry, wanted, earlier)?;
    let last_save = Mutex::new(Instant::now());
    let keep = |tally: &Tally| {
        let mut last_save = lock(&last_save);
        if let Some(path) = arguments.output.as_ref().filter(|_| last_save.elapsed() >= BETWEEN_SAVES) {
            *last_save = Instant::now();
            tally.save(path).unwrap_or_else(|error| say("warning", &error.to_string()));
        }
    };
    let threads = thread_count(arguments.threads);
    Ok(watch("Searching", |progress| search.run(threads, BETWEEN_SAVES, progress, keep)))
}

fn merge(paths: &[PathBuf], earlier: Option<Tally>) -> anyhow::Result<Tally> {
    let sum = Tally::sum(paths.iter().map(|path| read(path)))?;
    if earlier.is_some_and(|earlier| !sum.includes(&earlier)) {
        bail!(
            "the output file has soups that these tallies lack; to keep them, name it among the tallies too"
        );
    }
    Ok(sum)
}

fn read(path: &Path) -> anyhow::Result<Tally> {
    let read = || {
        let text = if path.as_os_str() == "-" {
            read_any_text(io::stdin().lock(), Tally::LARGEST_FILE)?
        } else {
            let file = std::fs::File::open(path).map_err(|error| anyhow!(describe(&error)))?;
            read_any_text(file, Tally::LARGEST_FILE)?
        };
        anyhow::Ok(Tally::from_json(&text)?)
    };
    read().map_err(|error| anyhow!("{}: {error}", path.display()))
}

fn print(tally: &Tally, out: &mut dyn Write) -> io::Result<()> {
    let finds = tally.finds();
    let objects = finds.iter().map(|find| u128::from(find.count)).sum();
    let mut say = |line: String| writeln!(out, "{}", printable(&line));
    let (soups, kinds) = (counted(tally.soups(), "soup"), counted(finds.len() as u128, "kind"));
    say(format!(
        "{soups} in {}, symmetry {}: {} of {kinds}.",
        tally.rule,
        tally.symmetry,
        counted(objects, "object")
    ))?;
    for find in finds {
        let name = find.name.as_deref().unwrap_or("–");
        say(format!("{:>13}  {name:28} {:28} {}", grouped(find.count), find.apgcode, find.soup))?;
    }
    if !tally.longest.is_empty() {
        say(String::new())?;
        say("The longest-lived, in generations:".into())?;
        tally.longest.iter().try_for_each(|it| say(format!("{:>13}  {}", grouped(it.lifespan), it.soup)))?;
    }
    if tally.unsettled > 0 {
        say(String::new())?;
        let first = if tally.unsettled > tally.set_aside.len() as u64 { " The first:" } else { "" };
        say(format!("{} didn't settle.{first}", counted(tally.unsettled.into(), "soup")))?;
        tally.set_aside.iter().try_for_each(|soup| say(format!("{:>13}  {soup}", "")))?;
    }
    Ok(())
}
