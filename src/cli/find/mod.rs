//! `vivify find`

mod answer;

use std::io::Write;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::ensure;
use clap::Subcommand;

use self::answer::{Answer, document_of, print};
use super::source::{Source, reader_with};
use super::watch::watch_status;
use super::{print_json, say};
use crate::analysis::find::{
    Activity, Budget, Finder, FixedCells, Goal, Outcome, Problem, RoomSymmetry, USUAL_MARGIN,
};
use crate::engine::{default_max_memory, thread_count};
use crate::formats::Format;
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};
use crate::model::rule::Rule;
use crate::support::platform::Instant;
use crate::support::text::{excerpt, grouped};

/// Search for a parent, a still life, an oscillator, a ship or a collision
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  vivify find parent word.cells -g 2 -o noise.rle
  vivify find still drawing.rle --fewest
  vivify find oscillator --period 3 --box 9x6 --max-cells 12
  vivify find ship --period 5 --dy 2 --width 15 --mirror
  vivify find collision --makes pond

It exits with 0 whenever it has searched, whether it found something, proved that there is none, or gave up.")]
pub(super) struct Arguments {
    #[command(subcommand)]
    kind: Kind,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Kind {
    /// A pattern that becomes this one
    Parent {
        /// A file, - for standard input, a built-in name or an apgcode
        pattern: PathBuf,
        /// How many generations to go back
        #[arg(short, long, value_name = "N", default_value_t = 1)]
        generations: u32,
        /// How many cells outside the pattern's bounds its ancestors may lie
        #[arg(long, value_name = "N", default_value_t = USUAL_MARGIN)]
        margin: u32,
        /// Match only within the pattern's bounds, so that having no parent proves a Garden of Eden
        #[arg(long, conflicts_with = "margin")]
        loose: bool,
    },
    /// A still life that completes a drawing
    Still {
        /// Its live cells must be alive. In a History pattern, states 4 and 6 must be dead. The rest are free
        pattern: PathBuf,
        /// How many cells outside the drawing's bounds may be used
        #[arg(long, value_name = "N", default_value_t = USUAL_MARGIN)]
        margin: u32,
    },
    /// An oscillator in a box
    Oscillator {
        /// Its true period
        #[arg(long, value_name = "P")]
        period: u32,
        /// The box that holds every phase, such as 9x6
        #[arg(long = "box", value_name = "WxH", value_parser = parse_box)]
        room: Rect,
        /// Cells of the first phase, drawn as for `still`; the box's corner is at 0, 0
        #[arg(long, value_name = "PATTERN")]
        fixed: Option<PathBuf>,
    },
    /// A spaceship in a box, or of a width and any length
    Ship {
        /// Its true period
        #[arg(long, value_name = "P")]
        period: u32,
        /// How far it moves to the right in a period
        #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
        dx: i64,
        /// How far it moves down in a period
        #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
        dy: i64,
        /// The box that holds every phase of one period, such as 16x5
        #[arg(long = "box", value_name = "WxH", value_parser = parse_box, required_unless_present = "width")]
        room: Option<Rect>,
        /// The width of a ship that moves straight up or down
        #[arg(long, value_name = "W", conflicts_with_all = ["room", "fixed"])]
        width: Option<NonZeroU32>,
        /// Cells of the first phase, drawn as for `still`; the box's corner is at 0, 0
        #[arg(long, value_name = "PATTERN")]
        fixed: Option<PathBuf>,
    },
    /// The ways in which gliders meet, tallied by what they leave
    Collision {
        /// Two or three, or one or two with a target [default: 2, or 1 with a target]
        #[arg(long, value_name = "N")]
        gliders: Option<u32>,
        /// A still life or an oscillator for them to hit
        #[arg(long, value_name = "PATTERN")]
        target: Option<PathBuf>,
        /// Find a collision that leaves this and nothing else
        #[arg(long, value_name = "PATTERN")]
        makes: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
#[command(next_help_heading = "For every search")]
struct Options {
    /// Any rule of two states and the nearest neighbours [default: the pattern's own, or B3/S23]
    #[arg(long, global = true)]
    rule: Option<String>,
    /// Look for rule files in this folder too; may be repeated
    #[arg(long, global = true, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    /// The same as --symmetry left-right
    #[arg(long, global = true, conflicts_with = "symmetry")]
    mirror: bool,
    /// none, left-right, top-bottom, diagonal, other-diagonal, half-turn, quarter-turn, two-mirrors, two-diagonals or
    /// four-mirrors
    #[arg(long, global = true, value_name = "NAME")]
    symmetry: Option<RoomSymmetry>,
    /// The most live cells, in the smallest phase
    #[arg(long, global = true, value_name = "N")]
    max_cells: Option<u32>,
    /// Go on until it is proved that nothing has fewer cells
    #[arg(long, global = true, conflicts_with = "count")]
    fewest: bool,
    /// Find up to this many [default: 1]
    #[arg(long, global = true, value_name = "N")]
    count: Option<NonZeroUsize>,
    /// Give up after this long
    #[arg(long, global = true, value_name = "S", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// The most threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The most memory to use, in MiB [default: half of the machine's]
    #[arg(long, global = true, value_name = "MIB")]
    max_memory: Option<NonZeroUsize>,
    /// Save the first find, in the format of the file's extension
    #[arg(short, long, global = true, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Answer in JSON
    #[arg(long, global = true)]
    json: bool,
}

fn parse_box(text: &str) -> Result<Rect, String> {
    let side = |side: &str| side.trim().parse::<NonZeroU32>().ok().map(|side| side.get().into());
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    let (width, height) = sides.ok_or_else(|| format!("“{}” is not a size such as 9x6", excerpt(text)))?;
    Ok(Rect::sized(Point::default(), width, height))
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| format!("“{}” is not a number of seconds", excerpt(text)))
}

impl Options {
    fn load(&self, pattern: PathBuf) -> anyhow::Result<Moment> {
        Ok(Source::named(pattern, self.rules.clone()).with_rule(self.rule.clone()).load()?.moment())
    }

    fn load_any(&self, pattern: Option<PathBuf>) -> anyhow::Result<Option<Moment>> {
        pattern.map(|pattern| self.load(pattern)).transpose()
    }

    /// That of the pattern, if there is one, which already heeds `--rule`.
    fn rule_of(&self, pattern: Option<&Moment>) -> anyhow::Result<Rule> {
        Ok(match (pattern, &self.rule) {
            (Some(moment), _) => moment.rule,
            (None, Some(rule)) => reader_with(&self.rules, Some(Path::new("")))?.parse_rule(rule)?,
            (None, None) => Rule::default(),
        })
    }

    fn in_box(
        &self,
        period: u32,
        shift: Point,
        room: Rect,
        fixed: Option<PathBuf>,
    ) -> anyhow::Result<(Rule, Goal)> {
        let drawing = self.load_any(fixed)?;
        let fixed = drawing.as_ref().map(FixedCells::drawn).unwrap_or_default();
        Ok((self.rule_of(drawing.as_ref())?, Goal::Periodic { period, shift, room, fixed }))
    }

    fn problem(&self, kind: Kind) -> anyhow::Result<Problem> {
        let (rule, goal) = match kind {
            Kind::Parent { pattern, generations, margin, loose } => {
                let child = self.load(pattern)?;
                (child.rule, Goal::parent_of(&child, generations, (!loose).then_some(margin)))
            }
            Kind::Still { pattern, margin } => {
                let drawing = self.load(pattern)?;
                (drawing.rule, Goal::completing(FixedCells::drawn(&drawing), margin)?)
            }
            Kind::Oscillator { period, room, fixed } => self.in_box(period, Point::default(), room, fixed)?,
            Kind::Ship { period, dx, dy, room, width, fixed } => {
                ensure!((dx, dy) != (0, 0), "a ship must move: give --dx or --dy");
                if let Some(room) = room {
                    self.in_box(period, Point::new(dx, dy), room, fixed)?
                } else {
                    ensure!(
                        dx == 0,
                        "--width is for a ship that moves straight up or down; give any other a --box"
                    );
                    (self.rule_of(None)?, Goal::ShipOfWidth { period, dy, width: width.map_or(1, u32::from) })
                }
            }
            Kind::Collision { gliders, target, makes } => {
                let (target, makes) = (self.load_any(target)?, self.load_any(makes)?);
                let rule = self.rule_of(target.as_ref().or(makes.as_ref()))?;
                (rule, Goal::collision(gliders, target.as_ref(), makes.as_ref()))
            }
        };
        let symmetry = if self.mirror { RoomSymmetry::MIRROR } else { self.symmetry.unwrap_or_default() };
        Ok(Problem { rule, goal, symmetry, most_cells: self.max_cells, wants_fewest: self.fewest })
    }
}

pub(super) fn run(Arguments { kind, options }: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    if let Some(path) = &options.output {
        Format::of_path(path)?;
        super::check_folder(path)?;
    }
    let (problem, activity, began) = (options.problem(kind)?, Activity::default(), Instant::now());
    let mut finder = Finder::new(problem.clone(), activity.clone())?;
    let budget = || Budget {
        threads: thread_count(options.threads),
        memory: options.max_memory.map_or_else(default_max_memory, |it| it.get().saturating_mul(1 << 20)),
        time: options.seconds.map(|time| time.saturating_sub(began.elapsed())),
    };
    let status = || format!("Searching: {} tries", grouped(activity.steps()));
    let outcomes = watch_status(status, |progress| {
        let mut outcomes = vec![finder.next(budget(), progress)];
        while outcomes.len() < options.count.map_or(1, usize::from)
            && matches!(outcomes.last(), Some(Outcome::Found(_)))
        {
            outcomes.push(finder.next(budget(), progress));
        }
        outcomes
    });
    // Freeing a large search takes seconds, and the program is about to end.
    std::mem::forget(finder);

    let reported = if options.json {
        print_json(&Answer::new(&problem, &outcomes, options.count.is_some()), out)
    } else {
        outcomes.iter().enumerate().try_for_each(|(finds, outcome)| print(&problem, outcome, finds, out))
    };
    match (&options.output, document_of(&outcomes[0])) {
        (Some(path), Some(document)) => {
            document.save(path)?.iter().for_each(|warning| say("warning", warning))
        }
        (Some(path), None) => {
            say("note", &format!("Nothing was found, so {} wasn't written.", path.display()))
        }
        (None, _) => {}
    }
    reported
}
