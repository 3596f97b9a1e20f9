//! Finding the pattern that an argument names.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use clap::ValueEnum;

use crate::editor::storage::user_rules_folder;
use crate::engine::{Options, Universe};
use crate::formats::library;
use crate::formats::link::Link;
use crate::formats::{Document, Loaded, ReadError, Reader, Reading, apgcode, soup};
use crate::support::progress::Progress;
use crate::support::text::excerpt;
use crate::viewer::ViewerScript;

#[derive(clap::Args)]
pub(super) struct Source {
    /// A file, - for standard input, a built-in name (see `vivify list`), an apgcode, a soup such as soup:demo7, or a share link
    pattern: PathBuf,
    /// Use this rule in place of the pattern's own, such as B36/S23, HighLife, 345/2/4, WireWorld or B3/S23:T100,100
    #[arg(long)]
    rule: Option<String>,
    /// Look for rule files in this folder too; may be repeated
    #[arg(long, value_name = "FOLDER")]
    rules: Vec<PathBuf>,
    /// Keep the marks of a History or Super pattern, which is otherwise read as its live cells alone
    #[arg(long)]
    keep_states: bool,
    /// How to read a file that could be read in more than one way
    #[arg(long, value_name = "READING")]
    format: Option<Reading>,
    /// Whether the command has no `--format`.
    #[arg(skip)]
    lacks_format: bool,
}

impl Source {
    /// As the window reads it.
    pub(super) fn named(pattern: PathBuf, rules: Vec<PathBuf>) -> Self {
        Self { pattern, rule: None, rules, keep_states: true, format: None, lacks_format: true }
    }

    pub(super) fn with_rule(self, rule: Option<String>) -> Self {
        Self { rule, ..self }
    }

    pub(super) fn is_standard_input(&self) -> bool {
        self.pattern.as_os_str() == "-"
    }

    /// The pattern, with any warnings about it printed.
    pub(super) fn load(&self) -> anyhow::Result<Document> {
        Ok(self.load_whole()?.document)
    }

    /// The same, with all else that reading gives.
    pub(super) fn load_whole(&self) -> anyhow::Result<Loaded> {
        self.open_with_advice().inspect(|loaded| self.say_warnings(loaded))
    }

    /// The same, for a command that carries out LifeViewer's. Those that it ignores are named.
    pub(super) fn load_with_viewer_script(&self) -> anyhow::Result<(Loaded, Option<ViewerScript>)> {
        let mut loaded = self.open_with_advice()?;
        let script = ViewerScript::of(&loaded.document);
        if let Some(script) = &script {
            loaded.drop_viewer_script_warning();
            if let Some(notice) = script.notice(&[]) {
                super::say(if script.ignored.changes_cells() { "warning" } else { "note" }, &notice);
            }
        }
        self.say_warnings(&loaded);
        Ok((loaded, script))
    }

    fn open_with_advice(&self) -> anyhow::Result<Loaded> {
        self.open().map_err(|error| match error.downcast_ref().map(ReadError::readings) {
            Some(readings @ [_, ..]) => anyhow!("{error}; choose with {}", self.ways_to_choose(readings)),
            _ => error,
        })
    }

    fn say_warnings(&self, loaded: &Loaded) {
        loaded.warnings.iter().for_each(|warning| super::say("warning", warning));
        if !loaded.other_readings.is_empty() {
            let verb = if self.lacks_format { "use" } else { "add" };
            super::say(
                "note",
                &format!("To read it otherwise, {verb} {}.", self.ways_to_choose(&loaded.other_readings)),
            );
        }
    }

    fn ways_to_choose(&self, readings: &[Reading]) -> String {
        let values = readings.iter().filter_map(Reading::to_possible_value);
        let flags =
            values.map(|value| format!("--format {}", value.get_name())).collect::<Vec<_>>().join(" or ");
        if self.lacks_format { format!("{flags} in `vivify run`, and save it as RLE with -o") } else { flags }
    }

    /// The pattern, with nothing printed.
    pub(super) fn open(&self) -> anyhow::Result<Loaded> {
        let reader = self.reader()?;
        let name = self.pattern.to_string_lossy();
        if self.is_standard_input() {
            return Ok(reader.read(io::stdin().lock()).map_err(|error| error.in_file("standard input"))?);
        }
        let is_file = self.pattern.exists() && !self.pattern.is_dir();
        if let Some(fragment) = Link::find(&name).filter(|_| !is_file) {
            return follow(&fragment, reader);
        }
        if !is_file && (apgcode::is_in(&name) || soup::find(&name).is_some()) {
            return Ok(reader.read(name.as_bytes())?);
        }
        if !is_file && !name.contains(['/', '\\']) {
            if let Some(loaded) = library::load(&name, &reader) {
                return Ok(loaded);
            }
            if !self.pattern.exists() {
                let advice = match library::suggestions(
                    self.pattern.file_stem().and_then(|stem| stem.to_str()).unwrap_or(&name),
                ) {
                    names if names.is_empty() => "`vivify list` shows the built-in ones".to_owned(),
                    names => format!("did you mean {}?", names.join(" or ")),
                };
                bail!("there is no file or built-in pattern called “{}”; {advice}", excerpt(&name));
            }
        }
        Ok(reader.open(&self.pattern)?)
    }

    fn reader(&self) -> anyhow::Result<Reader> {
        let with = |reader| Reader { reading: self.format, keep_states: self.keep_states, ..reader };
        let reader = with(reader_with(&self.rules, None)?);
        let Some(rule) = &self.rule else { return Ok(reader) };
        // A pattern that has no folder of its own is beside the current one.
        let finder = with(reader_with(&self.rules, Some(self.pattern.parent().unwrap_or(Path::new(""))))?);
        Ok(Reader { rule: Some(finder.parse_rule(rule)?), ..reader })
    }
}

/// A link's pattern, at the link's generation. Its sender saw it with any timed pastes up to there.
fn follow(fragment: &str, reader: Reader) -> anyhow::Result<Loaded> {
    let link = Link::parse(fragment).map_err(ReadError::from)?;
    let mut loaded = link.read(reader).map_err(ReadError::from)?;
    if let Some(generation) = link.showing.generation {
        let script = ViewerScript::of(&loaded.document).unwrap_or_default();
        let start = script.opened(&loaded.document);
        let mut universe = Universe::at(start.moment(), Options::default());
        script.pastes.advance(&mut universe, generation - start.generation, &Progress::default(), None)?;
        loaded.document = start.at(universe.moment());
    }
    Ok(loaded)
}

/// A reader that looks for rule files in `first`, in the folders given with `--rules`, and in the user's own.
pub(super) fn reader_with(rules: &[PathBuf], first: Option<&Path>) -> anyhow::Result<Reader> {
    for folder in rules {
        ensure!(folder.is_dir(), "--rules needs a folder, and {} is none", folder.display());
    }
    let folders = first.map(PathBuf::from).into_iter().chain(rules.iter().cloned());
    let mut rule_folders: Vec<_> = folders.chain(user_rules_folder()).collect();
    rule_folders.dedup();
    Ok(Reader { rule_folders, ..Reader::default() })
}
