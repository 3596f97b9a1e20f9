//! The command line: one module for each command.

mod census;
#[cfg(windows)]
mod console;
mod find;
mod identify;
mod list;
mod render;
mod run;
mod script;
mod search;
mod source;
mod trace;
mod watch;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::error::ContextKind;
use clap::{CommandFactory, Parser, Subcommand};

use crate::formats::WriteError;
use crate::model::pattern::{Point, Rect};
use crate::support::text::{describe, printable};

const EXAMPLES: &str = "\
PATTERN is a file in any common Life format, - for standard input, a built-in name, an apgcode, a soup or a link.

Examples:
  vivify                                   open the window
  vivify acorn                             open it on a built-in pattern
  vivify run r-pentomino -g 1103           run, and say what is left
  vivify run big.mc -g 2^40 -o later.mc    run a long way, and save
  vivify run old.lif -o new.rle            convert a file
  vivify identify xq4_153                  what is this?
  vivify census acorn                      what does it settle into?
  vivify search --soups 100000             tally what random soups leave
  vivify find parent glider -g 2           what becomes this?
  vivify render pulsar -o pulsar.gif       make a looping animation
  vivify script oscar.lua pulsar           run one of Golly's scripts
  vivify trace cells.txt --check out.txt   mark what a student's program printed

Exit status: 0 on success, 1 for input that can't be used, a limit reached or a wrong answer, 2 for a wrong call.";

/// Conway's Game of Life: draw it, run it at any scale, and see why each cell lives or dies
#[derive(Parser)]
#[command(name = "vivify", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The pattern to open in the window, or a folder or zip file of patterns to browse there
    pattern: Option<PathBuf>,
    /// Look for rule files in this folder too; may be repeated
    #[arg(long, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Arguments),
    Identify(identify::Arguments),
    Census(census::Arguments),
    Search(search::Arguments),
    Find(find::Arguments),
    Render(render::Arguments),
    Script(script::Arguments),
    Trace(trace::Arguments),
    List(list::Arguments),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  vivify completions bash > ~/.local/share/bash-completion/completions/vivify"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the `vivify` program on this process's arguments.
pub fn main() -> ExitCode {
    let arguments = parse_arguments();
    let mut out = io::BufWriter::new(io::stdout());
    let outcome = match arguments.command {
        #[cfg(windows)]
        None if console::restart_without_console() => Ok(()),
        None => open_window(arguments.pattern, arguments.rules),
        Some(Command::Run(arguments)) => run::run(arguments, &mut out),
        Some(Command::Identify(arguments)) => identify::run(arguments, &mut out),
        Some(Command::Census(arguments)) => census::run(arguments, &mut out),
        Some(Command::Search(arguments)) => search::run(arguments, &mut out),
        Some(Command::Find(arguments)) => find::run(arguments, &mut out),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Script(arguments)) => script::run(arguments, &mut out),
        Some(Command::Trace(arguments)) => trace::run(arguments, &mut out),
        Some(Command::List(arguments)) => list::run(arguments, &mut out),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "vivify", &mut script);
            out.write_all(&script).map_err(Into::into)
        }
    };
    let flushed = out.flush();
    match outcome.and_then(|()| Ok(flushed?)) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as `head` does.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            say("error", &error.to_string());
            ExitCode::FAILURE
        }
    }
}

/// A mistyped command passes for a pattern, so the complaint would be about the word after it.
fn parse_arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|error| {
        if error.get(ContextKind::InvalidSubcommand).is_some() {
            Command::augment_subcommands(clap::Command::new("vivify")).get_matches();
        }
        error.exit()
    })
}

#[cfg(feature = "window")]
fn open_window(pattern: Option<PathBuf>, rules: Vec<PathBuf>) -> anyhow::Result<()> {
    use crate::app::{Argument, run};
    use crate::editor::{Opening, Source};
    let folders = source::reader_with(&rules, None)?.rule_folders;
    let Some(pattern) = pattern else { return run(Argument::Nothing, folders) };
    if let Some(fragment) =
        crate::formats::link::Link::find(&pattern.to_string_lossy()).filter(|_| !pattern.exists())
    {
        let opening = Opening::read(&Source::link(&fragment), &folders, &Default::default())?;
        return run(Argument::Read(Box::new(opening)), folders);
    }
    // A folder may have the name of a built-in pattern.
    let is_folder =
        pattern.is_dir() && crate::formats::Document::built_in(&pattern.to_string_lossy()).is_none();
    let opening = if pattern.is_file() || is_folder {
        let source = Source::file(pattern);
        match Opening::read(&source, &folders, &Default::default()) {
            Err(error) if !error.readings().is_empty() || error.is_collection => {
                return run(Argument::Unread(source), folders);
            }
            opening => opening?,
        }
    } else {
        // What comes down a pipe is nowhere else.
        let is_piped = pattern.as_os_str() == "-" || pattern.exists() && !pattern.is_dir();
        let loaded = source::Source::named(pattern, rules).open()?;
        if is_piped { Opening::from_text(&loaded) } else { Opening::by_name(&loaded) }
    };
    run(Argument::Read(Box::new(opening)), folders)
}

#[cfg(not(feature = "window"))]
fn open_window(_: Option<PathBuf>, _: Vec<PathBuf>) -> anyhow::Result<()> {
    anyhow::bail!("this build has no window; `vivify --help` lists its commands")
}

fn parse_area(text: &str) -> Result<Rect, &'static str> {
    let area = match text.split(',').map(|number| number.trim().parse::<i64>()).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y), Ok(width @ 1..), Ok(height @ 1..)] => {
            Rect::sized(Point::new(x, y), width as u64, height as u64)
        }
        _ => return Err("an area is four whole numbers, such as -10,-10,20,20"),
    };
    area.intersection(Rect::UNIVERSE).ok_or("the area is more than 2^62 from the origin")
}

/// Fails early, before long work, if a file can't be made where `path` is.
fn check_folder(path: &Path) -> Result<(), WriteError> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    tempfile::tempfile_in(folder).map(drop).map_err(|error| WriteError::about(path, describe(&error)))
}

/// Writes a line to standard error. If that is closed, there is nobody to tell.
fn say(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

fn print_json(value: &impl serde::Serialize, out: &mut dyn Write) -> anyhow::Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(value)?)?)
}
