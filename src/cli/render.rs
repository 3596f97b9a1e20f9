//! `vivify render`

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use super::parse_area;
use super::source::Source;
use super::watch::watch;
use crate::engine::lists::Lists;
use crate::engine::{Options, Universe};
use crate::formats::{Document, Loaded};
use crate::model::pattern::Rect;
use crate::picture::{self, Direction, PictureFormat, Shot, Style, Theme};
use crate::support::progress::Progress;
use crate::support::text::parse_count;
use crate::teaching::lens::{self, Grain, Names, Walk};
use crate::viewer::{Playhead, ViewerScript};

const MOST_LENS_STEPS: i64 = 10_000;

/// Draw a pattern as a PNG, an SVG or an animated GIF
#[derive(clap::Args)]
#[command(after_help = "\
A GIF of an oscillator or a spaceship loops on its period, and follows the ship.
LifeViewer's commands in the comments, such as [[ ZOOM 8 THEME Book ]], are carried out. Your own options win over them.

Examples:
  vivify render pulsar -o pulsar.gif
  vivify render acorn -g 5206 -o ash.png --size 2000
  vivify render glider -o glider.svg --theme light
  vivify render gosper-glider-gun -g 150 --area=-2,-2,48,28 --frames 30 -o gun.gif
  vivify render blinker --lens phase --steps 3 -o add-nbrs.png
  vivify render cells.txt --lens entry --create-lists --names kruse -o setup.gif")]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The picture to write: .png, .svg or .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Advance this many generations first [default: 0]
    #[arg(short, long, value_name = "N", value_parser = parse_count)]
    generations: Option<u128>,
    /// The colours [default: dark]
    #[arg(long, value_parser = theme_parser())]
    theme: Option<&'static Theme>,
    /// The most pixels on the longer side [default: 800]
    #[arg(long, value_name = "PIXELS", value_parser = value_parser!(u32).range(16..))]
    size: Option<u32>,
    /// Pixels for each cell, in place of --size
    #[arg(long, value_name = "PIXELS", conflicts_with = "size", value_parser = value_parser!(u32).range(1..))]
    scale: Option<u32>,
    /// The cells to show [default: the whole pattern]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = parse_area)]
    area: Option<Rect>,
    /// Leave out the grid lines
    #[arg(long)]
    no_grid: bool,
    /// Draw plain cells, even if the rule has icons
    #[arg(long)]
    no_icons: bool,
    /// Don't carry out LifeViewer's commands in the comments
    #[arg(long)]
    ignore_commands: bool,
    /// A GIF's frames [default: one period, or 120; of the lens, to the end of a generation]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Style::MOST_FRAMES)))]
    frames: Option<u32>,
    /// A GIF's generations from frame to frame [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_step)]
    step: Option<u64>,
    /// A GIF's frames a second [default: 10, or 1 of the lens]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=50))]
    fps: Option<u32>,
    /// Draw the lens, with counts and marks, and step it by this much
    #[arg(long, value_name = "GRAIN", conflicts_with = "step")]
    lens: Option<Grain>,
    /// Take this many steps of the lens first
    #[arg(long, value_name = "N", default_value_t = 0, requires = "lens", value_parser = value_parser!(u32).range(..=MOST_LENS_STEPS))]
    steps: u32,
    /// Start the lens before CreateLists
    #[arg(long, requires = "lens")]
    create_lists: bool,
    /// What the lens calls the lists, phases and cells
    #[arg(long, default_value = "ours", requires = "lens")]
    names: Names,
}

impl Arguments {
    fn style(&self) -> Style {
        let usual = Style::new(self.theme.unwrap_or(&Theme::all()[0]));
        Style {
            area: self.area,
            scale: self.scale,
            longest_side: self.size.unwrap_or(usual.longest_side),
            grid_lines: !self.no_grid,
            icons: !self.no_icons,
            frames: self.frames,
            step: self.step,
            frames_per_second: self.fps.unwrap_or(if self.lens.is_some() {
                1
            } else {
                usual.frames_per_second
            }),
            ..usual
        }
    }
}

fn theme_parser() -> impl TypedValueParser<Value = &'static Theme> {
    let names = Theme::all().iter().map(|theme| theme.name.as_str());
    PossibleValuesParser::new(names).try_map(|name| Theme::named(&name).ok_or("there is no such theme"))
}

fn parse_step(text: &str) -> Result<u64, String> {
    let step = parse_count(text)?;
    if (1..=1 << 40).contains(&step) { Ok(step as u64) } else { Err("a step is from 1 to 2^40".into()) }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    PictureFormat::of_path(&arguments.output)?;
    let is_plain = arguments.ignore_commands || arguments.lens.is_some();
    let (Loaded { document, listed, .. }, script) = if is_plain {
        (arguments.source.load_whole()?, None)
    } else {
        arguments.source.load_with_viewer_script()?
    };
    let style = arguments.style();
    watch("Drawing", |progress| {
        if let Some(script) = script {
            return draw_scripted(&arguments, &document, script, progress);
        }
        let mut universe = Universe::at(document.moment(), Options::default());
        universe.advance_with(arguments.generations.unwrap_or(0), progress)?;
        let moment = universe.moment();
        let Some(grain) = arguments.lens else {
            return Ok(picture::save(&document.at(moment), &style, &arguments.output, progress)?);
        };
        lens::check_watchable(&moment)?;
        let (mut lists, mut walk) = (Lists::before_create_lists(&moment, listed.as_deref()), Walk::default());
        if !arguments.create_lists {
            lists.complete_generation();
        }
        for _ in 0..arguments.steps {
            anyhow::ensure!(!progress.is_cancelled(), "it was cancelled");
            walk.forward(&mut lists, grain)?;
        }
        let shot = Shot { lists, last: walk.last().cloned(), names: arguments.names, grain };
        Ok(shot.save(&style, &arguments.output, progress)?)
    })
}

fn draw_scripted(
    arguments: &Arguments,
    document: &Document,
    script: ViewerScript,
    progress: &Progress,
) -> anyhow::Result<()> {
    let (document, script) = (script.opened(document), Arc::new(script));
    let mut playhead = Playhead::new(Arc::clone(&script), &document);
    let to_opening = script.opens_at.map_or(0, |generation| generation.saturating_sub(document.generation));
    let mut universe = Universe::at(document.moment(), Options::default());
    script.pastes.advance(&mut universe, arguments.generations.unwrap_or(to_opening), progress, None)?;
    playhead.seek(universe.generation());
    let direction = Direction {
        playhead,
        keeps_theme: arguments.theme.is_some(),
        longest_side: arguments.size,
        frames_per_second: arguments.fps,
    };
    Ok(direction.save(&document.at(universe.moment()), &arguments.style(), &arguments.output, progress)?)
}
