//! Golly's rule files: a `@TABLE` or `@TREE` of transitions, with `@COLORS`, `@NAMES` and `@ICONS` for the states.
//!
//! A table is compiled to a tree, so that a cell's next state costs one look for each neighbour, however many
//! lines there are. If the tree would be too large, the lines are matched through an index instead.
//!
//! A `Rule` is `Copy`, so the [`RuleFile`] that it points to is never freed. That holds only what is small: the
//! compressed text, and a few facts. The [`CompiledRule`] can take megabytes. It stays in memory while an engine
//! or a small cache holds it, and is compiled again if it is needed after that.

mod appearance;
mod compiled;
mod icons;
mod lookups;
mod sections;
mod source;
mod state_set;
mod symmetries;
mod table;
mod table_to_tree;
mod tree;
mod von_neumann;
mod warnings;

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use appearance::Appearance;
pub(crate) use compiled::CompiledRule;
pub(crate) use icons::{Icons, Ink};
use include_dir::{Dir, include_dir};
pub(crate) use lookups::TwoLookups;
pub(crate) use sections::RuleFileError;
use sections::Sections;
use source::Source;
pub(crate) use tree::RuleTree;
use von_neumann::VonNeumannRule;
use warnings::Warnings;

use super::grid_symmetry::GridSymmetry;
use super::table::{Neighbourhood, Table};
use crate::support::intern::Interned;
use crate::support::platform::lock;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/rules");
static KNOWN: Interned<RuleFile> = Interned::new();

pub(crate) struct RuleFile {
    name: String,
    definition: Definition,
    states: u16,
    neighbourhood: Neighbourhood,
    has_table: bool,
    appearance: Appearance,
    warnings: Vec<String>,
    symmetries: OnceLock<Vec<GridSymmetry>>,
    compiled: Mutex<Weak<CompiledRule>>,
}

#[derive(PartialEq)]
enum Definition {
    Text(Source),
    /// These have no file, but are used in every way as if they had.
    VonNeumann(VonNeumannRule),
}

impl RuleFile {
    pub(crate) const MOST_BYTES: usize = 32 << 20;

    /// Compiles a file's text, unless that has been done before. As in Golly, a rule's name is its file's,
    /// whatever the `@RULE` line says. An older `.table` or `.tree` file, with no headings, is read too.
    pub(crate) fn read(name: &str, text: &str) -> Result<&'static Self, RuleFileError> {
        let text = text.trim_end();
        let hash = Source::hash_of(text);
        let has_this_text =
            |known: &Self| matches!(&known.definition, Definition::Text(it) if it.hash == hash);
        if let Some(known) = KNOWN.find(|known| has_this_text(known) && known.name == name) {
            return Ok(known);
        }
        if !could_be_name(name) {
            return Err(RuleFileError::whole("a rule's name has no spaces, colons, commas or slashes"));
        }
        if text.len() > Self::MOST_BYTES {
            return Err(RuleFileError::whole(format!(
                "it is over the limit of {} MiB",
                Self::MOST_BYTES >> 20
            )));
        }
        let (sections, mut warnings) = (Sections::of(text), Warnings::default());
        let compiled = CompiledRule::read(&sections, &mut warnings)?;
        let appearance = Appearance::read(&sections, compiled.states());
        let file = Self::new(name, Definition::Text(Source::new(text)), compiled, appearance);
        Ok(KNOWN.keep(Self { warnings: warnings.into_messages(), ..file }))
    }

    fn von_neumann(rule: VonNeumannRule) -> &'static Self {
        let definition = Definition::VonNeumann(rule);
        KNOWN.find(|known| known.definition == definition).unwrap_or_else(|| {
            KNOWN.keep(Self::new(rule.name(), definition, CompiledRule::Tree(rule.tree()), rule.appearance()))
        })
    }

    fn new(name: &str, definition: Definition, compiled: CompiledRule, appearance: Appearance) -> Self {
        let compiled = Arc::new(compiled);
        compiled::cache(&compiled);
        Self {
            name: name.into(),
            definition,
            states: compiled.states(),
            neighbourhood: smallest_neighbourhood_with(compiled.neighbours()),
            has_table: compiled.table().is_some(),
            appearance,
            warnings: Vec::new(),
            symmetries: OnceLock::new(),
            compiled: Mutex::new(Arc::downgrade(&compiled)),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Von Neumann's rules have none.
    pub(crate) fn text(&self) -> Option<String> {
        match &self.definition {
            Definition::Text(source) => Some(source.text()),
            Definition::VonNeumann(_) => None,
        }
    }

    /// A sentence for each slip in the text that was passed over.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(|warning| format!("In the rule {}, on its {warning}.", self.name))
    }

    /// Whether the name alone brings this rule back, on any machine.
    pub(crate) fn is_built_in(&self) -> bool {
        built_in(&self.name).is_some_and(|ours| ours == self)
    }

    /// This may have to compile the rule again, so hold on to the result for as long as it is in use.
    pub(crate) fn compiled(&self) -> Arc<CompiledRule> {
        let in_memory = lock(&self.compiled).upgrade();
        // No lock is held while compiling, during which a browser may pause this job and run another.
        let compiled = in_memory.unwrap_or_else(|| Arc::new(self.compile_again()));
        *lock(&self.compiled) = Arc::downgrade(&compiled);
        compiled::cache(&compiled);
        compiled
    }

    fn compile_again(&self) -> CompiledRule {
        match &self.definition {
            Definition::Text(source) => {
                CompiledRule::read(&Sections::of(&source.text()), &mut Warnings::default())
                    .expect("the same text compiled before")
            }
            Definition::VonNeumann(rule) => CompiledRule::Tree(rule.tree()),
        }
    }

    pub(crate) fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn state_name(&self, state: u8) -> Option<&str> {
        self.appearance.names.get(usize::from(state))?.as_deref()
    }

    /// Red, green and blue, if the file gives them.
    pub(crate) fn colour(&self, state: u8) -> Option<[u8; 3]> {
        *self.appearance.colours.get(usize::from(state))?
    }

    /// They are read from the text on each call.
    pub(crate) fn icons(&self) -> Option<Icons> {
        match &self.definition {
            Definition::Text(source) => Icons::read(Sections::of(&source.text()).with_comments("@ICONS")),
            Definition::VonNeumann(_) => Some(VonNeumannRule::icons()),
        }
    }

    /// Whether the transitions are a table, whose lines can be pointed to.
    pub(crate) fn has_table(&self) -> bool {
        self.has_table
    }

    /// Whether the two are known to change cells in the same way.
    pub(super) fn acts_like(&self, other: &Self) -> bool {
        let have_one_tree =
            || self.compiled().tree().is_some_and(|ours| other.compiled().tree() == Some(ours));
        self == other || self.states == other.states && have_one_tree()
    }

    /// Whether this is another way to write a rule of two states.
    pub(super) fn acts_like_two_state(&self, table: &Table) -> bool {
        if self.states != 2 {
            return false;
        }
        let compiled = self.compiled();
        let next = |is_alive: bool, live: u8| {
            compiled.next(is_alive.into(), &std::array::from_fn(|at| live >> at & 1))
        };
        *table == Table::from_fn(|is_alive, live| next(is_alive, live) == 1)
    }

    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// The rotations and reflections that make no difference to what a pattern does. They are found when first needed.
    pub(crate) fn symmetries(&self) -> &[GridSymmetry] {
        if let Some(known) = self.symmetries.get() {
            return known;
        }
        // Not within `get_or_init`, where a browser mustn't pause this job.
        let found = symmetries::find(&self.compiled(), self.neighbourhood);
        self.symmetries.get_or_init(|| found)
    }

    pub(super) fn is_isotropic(&self) -> bool {
        self.symmetries() == GridSymmetry::OF_SQUARES
    }

    pub(super) fn is_isotropic_on_hexagons(&self) -> bool {
        self.symmetries() == GridSymmetry::OF_HEXAGONS
    }
}

/// `neighbours` are indices into `AROUND`.
fn smallest_neighbourhood_with(neighbours: &[u8]) -> Neighbourhood {
    [Neighbourhood::VonNeumann, Neighbourhood::Hexagonal]
        .into_iter()
        .find(|neighbourhood| neighbours.iter().all(|neighbour| neighbourhood.mask() >> neighbour & 1 == 1))
        .unwrap_or(Neighbourhood::Moore)
}

/// Whether `text` could name a rule file, and could name nothing outside the folder that holds it.
pub(crate) fn could_be_name(text: &str) -> bool {
    let is_allowed = |c: char| !c.is_whitespace() && !c.is_control() && !"/\\:,".contains(c);
    (1..=200).contains(&text.len()) && !text.starts_with('.') && text.chars().all(is_allowed)
}

/// One of the rules that come with the program and are run as rule files.
pub(crate) fn built_in(name: &str) -> Option<&'static RuleFile> {
    if let Some(rule) = VonNeumannRule::named(name) {
        return Some(RuleFile::von_neumann(rule));
    }
    let text = BUILT_IN.get_file(format!("{name}.rule"))?.contents_utf8()?;
    Some(RuleFile::read(name, text).expect("the built-in rules are correct"))
}

impl PartialEq for RuleFile {
    fn eq(&self, other: &Self) -> bool {
        self.definition == other.definition && self.name == other.name
    }
}

impl Eq for RuleFile {}

impl fmt::Debug for RuleFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RuleFile({})", self.name)
    }
}

#[cfg(test)]
mod tests;
