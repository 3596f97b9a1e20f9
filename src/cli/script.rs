//! `vivify script`

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{anyhow, bail};
use serde::Serialize;

use super::run::Summary;
use super::source::{Source, reader_with};
use super::watch::cancelled_by_ctrl_c;
use super::{check_folder, parse_area, print_json, say};
use crate::engine::Options;
use crate::formats::{Document, Format};
use crate::model::pattern::Rect;
use crate::script::{
    CallError, Dialog, Ending, Host, LayerGrid, Script, ScriptSetup, Stream, run_unattended,
};
use crate::support::platform::lock;
use crate::support::text::printable;

/// Run one of Golly's scripts, in Lua or Python, with no window
#[derive(clap::Args)]
#[command(after_help = "\
A script can do whatever you can, so read one before you run it.

Examples:
  vivify script oscar.lua pulsar
  vivify script tile.lua glider --select=-20,-20,40,40 -o fleet.rle
  vivify script goto.py acorn --answer=5206 --json

Ctrl+C stops the script, and saves what it has made if -o is given.")]
pub(super) struct Arguments {
    /// A .lua or .py file
    file: PathBuf,
    /// The pattern that it starts with [default: an empty grid]
    pattern: Option<PathBuf>,
    /// Use this rule in place of the pattern's own
    #[arg(long)]
    rule: Option<String>,
    /// Look for rule files in this folder too; may be repeated
    #[arg(long, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    /// The cells that are selected at the start
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", allow_hyphen_values = true, value_parser = parse_area)]
    select: Option<Rect>,
    /// The answer to the script's next question; may be repeated, and after these each gets its default
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Vec<String>,
    /// The most memory for the engine, and again for Lua, in MiB [default: half of the machine's, and 2048 for Lua]
    #[arg(long, value_name = "MIB")]
    max_memory: Option<NonZeroUsize>,
    /// Save the pattern that it leaves
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// End with a line of JSON: the pattern that it leaves, its last message and its clipboard
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    summary: Summary,
    message: Option<String>,
    clipboard: Option<String>,
}

pub(super) fn run(arguments: Arguments, out: &mut dyn Write) -> anyhow::Result<()> {
    if let Some(path) = &arguments.output {
        Format::of_path(path)?;
        check_folder(path)?;
    }
    let script = Script::read(&arguments.file)?;
    let reader = reader_with(&arguments.rules, None)?.keep_states(true);
    let document = match (&arguments.pattern, arguments.rule) {
        (Some(pattern), rule) => Source::named(pattern.clone(), arguments.rules).with_rule(rule).load()?,
        (None, Some(rule)) => Document { rule: reader.parse_rule(&rule)?, ..Document::default() },
        (None, None) => Document::default(),
    };
    let path = arguments.pattern.filter(|path| path.is_file()).map(std::path::absolute).transpose()?;
    let selection = arguments.select.and_then(|area| area.intersection(document.rule.topology().area()));
    let max_memory = arguments.max_memory.map(|mebibytes| mebibytes.get().saturating_mul(1 << 20));
    let options = Options { max_memory, ..Options::default() };
    let setup = ScriptSetup { rule_folders: reader.rule_folders, options, drawing_state: 1 };
    let terminal = Arc::new(Mutex::new(Terminal::default()));
    let shell = Shell {
        answers: arguments.answer.into(),
        last_default: None,
        clipboard: String::new(),
        terminal: Arc::clone(&terminal),
    };

    let grid = LayerGrid::of_document(&document, path, selection);
    let outcome = run_unattended(script, grid, Box::new(shell), setup, &cancelled_by_ctrl_c());

    let last_status = lock(&terminal).finish();
    let mut saved = String::new();
    // A script that has failed mustn't leave a file that a Makefile would take for its result.
    if let Some(path) = arguments.output.filter(|_| !matches!(outcome.ending, Ending::Failed(_))) {
        outcome.document.save(&path)?.iter().for_each(|warning| say("warning", warning));
        saved = format!("; what it had made is saved in {}", path.display());
    }
    if arguments.json {
        let clipboard = Some(outcome.clipboard).filter(|text| !text.is_empty());
        let summary = Summary::of(&outcome.document, outcome.engine);
        print_json(&Report { summary, message: outcome.message, clipboard }, out)?;
    } else if let Some(status) = last_status {
        writeln!(out, "{status}")?;
    }
    match outcome.ending {
        Ending::Finished => Ok(()),
        Ending::Stopped => bail!("the script was stopped{saved}"),
        Ending::Failed(failure) => {
            for line in failure.traceback.lines() {
                let _ = writeln!(io::stderr(), "{}", printable(&line.replace('\t', "  ")));
            }
            Err(anyhow!(failure))
        }
    }
}

/// What the script has shown so far. If standard output or error is closed, there is nobody to tell.
#[derive(Default)]
struct Terminal {
    /// Golly's status bar. Scripts rewrite it often, so only a terminal sees any but the last.
    status: String,
    is_status_on_terminal: bool,
    /// Whether standard output has a line that hasn't been ended.
    is_mid_line: bool,
}

impl Terminal {
    fn clear_status(&mut self) {
        if std::mem::take(&mut self.is_status_on_terminal) {
            let _ = write!(anstream::stderr(), "\r\x1b[K");
        }
    }

    fn print(&mut self, text: &str, stream: Stream) {
        self.clear_status();
        if stream == Stream::Error {
            let _ = io::stderr().write_all(text.as_bytes());
        } else if !text.is_empty() {
            let _ = io::stdout().write_all(text.as_bytes());
            self.is_mid_line = !text.ends_with('\n');
        }
    }

    /// Ends any open line, and gives the last status if there is one.
    fn finish(&mut self) -> Option<String> {
        self.print(if self.is_mid_line { "\n" } else { "" }, Stream::Output);
        Some(printable(&self.status)).filter(|status| !status.trim().is_empty())
    }
}

struct Shell {
    answers: VecDeque<String>,
    /// The last question that got its default, and how many times in a row.
    last_default: Option<(Dialog, u32)>,
    clipboard: String,
    terminal: Arc<Mutex<Terminal>>,
}

/// A script that asks one question this often wants an answer other than the default.
const MOST_REPEATS: u32 = 100;

impl Shell {
    fn answer(&mut self, dialog: &Dialog, default: Option<String>) -> Result<Option<String>, CallError> {
        if let Some(answer) = self.answers.pop_front() {
            return Ok(Some(answer));
        }
        let repeats = self.last_default.take().filter(|last| last.0 == *dialog).map_or(0, |last| last.1 + 1);
        self.last_default = Some((dialog.clone(), repeats));
        if repeats >= MOST_REPEATS {
            return Err("the script keeps asking the same question; answer it with --answer".into());
        }
        Ok(default)
    }
}

impl Host for Shell {
    fn show(&mut self, text: &str) {
        static IS_TERMINAL: std::sync::LazyLock<bool> =
            std::sync::LazyLock::new(|| io::stderr().is_terminal());
        let mut terminal = lock(&self.terminal);
        text.clone_into(&mut terminal.status);
        if *IS_TERMINAL && !terminal.is_mid_line {
            let line: String = printable(text).chars().take(79).collect();
            let _ = write!(anstream::stderr(), "\r\x1b[K{line}");
            terminal.is_status_on_terminal = true;
        }
    }

    fn print(&mut self, text: &str, stream: Stream) {
        lock(&self.terminal).print(text, stream);
    }

    fn ask(&mut self, dialog: Dialog) -> Result<Option<String>, CallError> {
        match &dialog {
            Dialog::Text { initial, .. } => self.answer(&dialog, Some(initial.clone())),
            Dialog::Path { .. } => {
                // The script works in its own folder, and the path was typed in this one.
                let Some(path) = self.answer(&dialog, None)? else { return Ok(None) };
                let whole = std::path::absolute(&path).map(|whole| whole.to_string_lossy().into_owned());
                Ok(Some(whole.unwrap_or(path)))
            }
            Dialog::Choice { message, buttons, is_question: false, .. } => {
                self.print(&format!("{message}\n"), Stream::Output);
                Ok(buttons.first().cloned())
            }
            Dialog::Choice { buttons, .. } => Ok(buttons.first().cloned()),
        }
    }

    fn clipboard(&mut self) -> Result<String, CallError> {
        Ok(self.clipboard.clone())
    }

    fn set_clipboard(&mut self, text: String) {
        self.clipboard = text;
    }

    fn next_event(&mut self, _is_listening: bool) -> Option<String> {
        None
    }
}
