//! Conway's Game of Life and its relatives: read a pattern in any common format, run it on
//! whichever engine is fastest, and save it.
//!
//! ```
//! use vivify::{Document, Options, Universe};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("settled.rle");
//! let mut document = Document::read("x = 3, y = 3\nb2o$2o$bo!".as_bytes())?.document;
//!
//! let mut universe = Universe::new(document.pattern, document.rule, document.generation, Options::default());
//! universe.advance(1103)?;
//! (document.pattern, document.generation) = (universe.pattern(), universe.generation());
//! assert_eq!(document.pattern.population(), 116);
//!
//! document.save(&path)?;
//! assert_eq!(Document::open(&path)?.document, document);
//! # Ok(())
//! # }
//! ```
//!
//! | To | See |
//! |---|---|
//! | move, turn, crop and combine cells | [`Pattern`] |
//! | set cells one at a time, or change the rule | [`Universe`] |
//! | say what a pattern is, or what it leaves | [`Document::identify`] and [`Document::census`] |
//! | draw it | [`Document::save_picture`] |
//!
//! Build with `default-features = false` to leave out the window, and Bevy with it.

// The page has no command line, and the player is smaller still. The desktop's builds find any code that is dead.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "window")]
mod app;
#[cfg(not(target_family = "wasm"))]
mod cli;
#[cfg(any(feature = "window", not(target_family = "wasm")))]
#[cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]
mod editor;
mod engine;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod model;
mod picture;
#[cfg(any(test, all(target_family = "wasm", not(feature = "window"))))]
mod player;
#[cfg(any(feature = "window", not(target_family = "wasm")))]
#[cfg_attr(not(feature = "window"), allow(dead_code, unused_imports))]
mod script;
mod support;
mod teaching;
mod viewer;

pub use analysis::{AnalysisError, CensusReport, IdentityReport, ObjectCount};
#[cfg(all(feature = "window", target_family = "wasm"))]
pub use app::main;
#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use engine::{Engine, Options, Stop, Universe};
pub use formats::{Document, Format, Loaded, ReadError, Reader, WriteError};
pub use model::pattern::{Pattern, Point, Rect, Turn};
pub use model::rule::{Rule, RuleError};
pub use picture::Style;
pub use support::progress::Progress;
