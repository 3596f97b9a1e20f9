//! The built-in patterns: the RON files in `assets/patterns`, embedded in the program.

use std::sync::LazyLock;

use include_dir::{Dir, File, include_dir};

use crate::formats::{Behaviour, Document, Loaded, Reader};
use crate::support::text::letters;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/patterns");

/// In the order of a tour of the field.
pub(crate) const CATEGORIES: [&str; 11] = [
    "Guns",
    "Spaceships",
    "Oscillators",
    "Methuselahs",
    "Puffers",
    "Still lifes",
    "Reflectors and splitters",
    "Eaters",
    "Herschel conduits",
    "Other rules",
    "Many states",
];

pub(crate) struct Entry {
    /// The file's name without `.ron`, which is also what to type.
    pub(crate) key: &'static str,
    pub(crate) document: Document,
}

impl Entry {
    pub(crate) fn name(&self) -> &str {
        self.document.name.as_deref().unwrap_or(self.key)
    }
}

fn files() -> impl Iterator<Item = (&'static str, &'static File<'static>)> {
    FILES.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".ron")?, file)))
}

/// Where a category comes in a listing. Ones that users make up come last.
pub(crate) fn rank(category: Option<&str>) -> usize {
    CATEGORIES.iter().position(|&known| Some(known) == category).unwrap_or(CATEGORIES.len())
}

/// Every built-in pattern, by category and then from small to large.
pub(crate) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        // Tests see to it that ours all load. A user's file that was built in by mistake must not stop the program.
        let load = |(key, file): (_, &File)| {
            Some(Entry {
                key,
                document: Reader::default().keep_states(true).read(file.contents()).ok()?.document,
            })
        };
        let mut entries: Vec<_> = files().filter_map(load).collect();
        entries.sort_by_key(|entry| {
            (rank(entry.document.facts.category.as_deref()), entry.document.pattern.population())
        });
        entries
    });
    &ENTRIES
}

/// The pattern with this name or key, whatever the case, spaces and punctuation.
pub(crate) fn load(name: &str, reader: &Reader) -> Option<Loaded> {
    let wanted = letters(name);
    let by_key = |key: &str| files().find(|file| letters(file.0) == letters(key));
    let by_name = || by_key(entries().iter().find(|entry| letters(entry.name()) == wanted)?.key);
    reader.read(by_key(name).or_else(by_name)?.1.contents()).ok()
}

/// The keys that someone who typed `name` may have meant, best first.
pub(crate) fn suggestions(name: &str) -> Vec<&'static str> {
    let typed = letters(name);
    let likeness = |known: &str| {
        let known = letters(known);
        let is_part = typed.len() >= 3 && known.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, &known).max(if is_part { 0.7 } else { 0.0 })
    };
    let mut scored: Vec<_> =
        entries().iter().map(|entry| (likeness(entry.key).max(likeness(entry.name())), entry.key)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(3).filter(|&(score, _)| score >= 0.6).map(|(_, key)| key).collect()
}

/// Whether each word of `search` is somewhere in what is said about a pattern.
pub(crate) fn mentions(document: &Document, search: &str) -> bool {
    let labels = [&document.name, &document.author, &document.facts.category].into_iter().flatten().cloned();
    let said = labels
        .chain(document.facts.behaviour.map(Behaviour::summary))
        .chain(document.comments.iter().take(20).cloned());
    let said = said.collect::<Vec<_>>().join(" ").to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| said.contains(word))
}

impl Document {
    /// A pattern from the built-in library, such as `"glider"` or `"Gosper glider gun"`.
    pub fn built_in(name: &str) -> Option<Self> {
        load(name, &Reader::default().keep_states(true)).map(|loaded| loaded.document)
    }
}

#[cfg(test)]
mod tests;
