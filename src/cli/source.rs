//! Finding the pattern that an argument names.

use std::io;
use std::path::PathBuf;

use anyhow::bail;

use crate::formats::{Document, Loaded, Reader, apgcode};
use crate::library;
use crate::rule::Rule;
use crate::text::excerpt;

#[derive(clap::Args)]
pub(super) struct Source {
    /// A file, - for standard input, a built-in name (see `vivify list`), or an apgcode
    pattern: PathBuf,
    /// Use this rule in place of the pattern's own, such as B36/S23, HighLife or B3/S23:T100,100
    #[arg(long)]
    rule: Option<String>,
}

impl Source {
    pub(super) fn named(pattern: PathBuf) -> Self {
        Self { pattern, rule: None }
    }

    /// The pattern, with any warnings about it printed.
    pub(super) fn load(&self) -> anyhow::Result<Document> {
        let (loaded, _) = self.open()?;
        loaded.warnings.iter().for_each(|warning| super::say("warning", warning));
        Ok(loaded.document)
    }

    /// The pattern, and its file if it has one.
    pub(super) fn open(&self) -> anyhow::Result<(Loaded, Option<PathBuf>)> {
        let reader =
            Reader { rule: self.rule.as_deref().map(str::parse::<Rule>).transpose()?, ..Reader::default() };
        let name = self.pattern.to_string_lossy();
        if name == "-" {
            return Ok((
                reader.read(io::stdin().lock()).map_err(|error| error.in_file("standard input"))?,
                None,
            ));
        }
        let is_file = self.pattern.exists() && !self.pattern.is_dir();
        if !is_file && apgcode::is_in(&name) {
            return Ok((reader.read(name.as_bytes())?, None));
        }
        if !is_file && !name.contains(['/', '\\']) {
            if let Some(loaded) = library::load(&name, &reader) {
                return Ok((loaded, None));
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
        Ok((reader.open(&self.pattern)?, Some(self.pattern.clone())))
    }
}
