//! The functions that scripts call, in tables that both languages read.
//!
//! Golly's are in one file for each topic. Vivify's own are in [`own`]: a line in its table is all that a
//! new one needs.

mod cells;
mod dialogs;
mod editing;
mod events;
mod files;
mod finding;
mod layers;
mod option_table;
mod options;
mod own;
mod running;
mod view;

use std::sync::LazyLock;

use super::context::Function;
use super::error::CallError;
use super::value::Value;

type Table = &'static [(&'static str, Function)];

/// What is left out. Each fails by name.
const LACKING: Table = &[
    ("overlay", |_, _| Err("Vivify has no overlay".into())),
    ("ovtable", |_, _| Err("Vivify has no overlay".into())),
    ("help", |_, _| Err("Vivify has no help window for scripts".into())),
    ("geturl", |_, _| Err("Vivify doesn't download files".into())),
    // With no arguments it asks whether there is sound, and 0 means no.
    ("sound", |_, args| if args.has(0) { Err("Vivify has no sound".into()) } else { done(0_i64) }),
];

/// Golly's module.
pub(super) static GOLLY: LazyLock<Vec<(&str, Function)>> = LazyLock::new(|| {
    let parts = [cells::ALL, editing::ALL, running::ALL, files::ALL, view::ALL, layers::ALL];
    [parts.concat(), [options::ALL, dialogs::ALL, events::ALL, LACKING].concat()].concat()
});

/// The module `vivify`.
pub(super) const OWN: Table = own::ALL;

fn done(result: impl Into<Value>) -> Result<Value, CallError> {
    Ok(result.into())
}

/// A number as a string, with the separator that the script asked for between its thousands.
fn separated(number: impl ToString, separator: &str) -> String {
    match separator.chars().next() {
        None | Some('\0') => number.to_string(),
        Some(mark) => crate::support::text::grouped(number).replace(',', mark.encode_utf8(&mut [0; 4])),
    }
}

/// The digits of a number that Golly takes as a string, in which punctuation is ignored.
fn digits_of(text: &str) -> Result<u128, CallError> {
    if text.contains(char::is_alphabetic) {
        return Err(format!("“{}” isn't a whole number", crate::support::text::excerpt(text)).into());
    }
    let digits = format!("0{}", text.replace(|c: char| !c.is_ascii_digit(), ""));
    digits.parse().map_err(|_| "the number is too large".into())
}
