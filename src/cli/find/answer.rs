//! What `vivify find` prints, as text or as JSON.

use std::io::Write;

use serde::Serialize;

use crate::analysis::find::{Collisions, Outcome, Problem};
use crate::formats::{Document, Format};
use crate::support::text::{grouped, printable};

/// For a tally, a collision that gives the commonest result.
pub(super) fn document_of(outcome: &Outcome) -> Option<Document> {
    match outcome {
        Outcome::Found(find) => Some(find.document()),
        Outcome::Tallied(collisions) => collisions.rows.first().map(|row| collisions.document(row)),
        Outcome::None | Outcome::GaveUp(_) => None,
    }
}

/// A find is printed as RLE, which any Life program can paste.
pub(super) fn print(
    problem: &Problem,
    outcome: &Outcome,
    finds: usize,
    out: &mut dyn Write,
) -> anyhow::Result<()> {
    match outcome {
        Outcome::Found(find) => write!(out, "{}", find.document().to_text(Format::Rle)?)?,
        Outcome::Tallied(collisions) => {
            writeln!(out, "{}", collisions.describe())?;
            for row in &collisions.rows {
                writeln!(out, "{:>9}  {}", grouped(row.count), printable(&row.remains.describe()))?;
            }
        }
        Outcome::None | Outcome::GaveUp(_) => writeln!(out, "{}", outcome.describe(problem, finds))?,
    }
    Ok(())
}

#[derive(Serialize)]
pub(super) struct Answer<'a> {
    outcome: &'static str,
    #[serde(flatten)]
    first: Cells,
    rule: String,
    /// Why it gave up, or why there may be more than it gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fewest: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<Vec<Cells>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    collisions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tally: Option<Vec<Row<'a>>>,
}

#[derive(Default, Serialize)]
struct Cells {
    cells: Option<Vec<[i64; 2]>>,
    population: Option<String>,
    /// Only if it is 1, for an odd generation under a rule whose background flashes.
    #[serde(skip_serializing_if = "Option::is_none")]
    generation: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    leaves: String,
    objects: Vec<Objects<'a>>,
    count: u64,
    #[serde(flatten)]
    example: Cells,
}

#[derive(Serialize)]
struct Objects<'a> {
    apgcode: &'a str,
    name: Option<&'static str>,
    count: usize,
}

impl From<Document> for Cells {
    fn from(Document { pattern, generation, .. }: Document) -> Self {
        let mut cells: Vec<_> = pattern.cells().map(|cell| [cell.x, cell.y]).collect();
        cells.sort_unstable_by_key(|&[x, y]| (y, x));
        Self {
            population: Some(cells.len().to_string()),
            cells: Some(cells),
            generation: (generation > 0).then(|| generation.to_string()),
        }
    }
}

impl<'a> Answer<'a> {
    pub(super) fn new(problem: &Problem, outcomes: &'a [Outcome], wants_more: bool) -> Self {
        let (fewest, collisions) = match &outcomes[0] {
            Outcome::Found(find) => (find.is_fewest, None),
            Outcome::Tallied(collisions) => (None, Some(collisions)),
            Outcome::None | Outcome::GaveUp(_) => (None, None),
        };
        Self {
            outcome: outcomes[0].name(),
            first: document_of(&outcomes[0]).map(Cells::from).unwrap_or_default(),
            rule: problem.rule.unmarked().to_string(),
            reason: outcomes.last().and_then(Outcome::reason).map(|reason| reason.to_string()),
            fewest,
            more: wants_more.then(|| outcomes[1..].iter().filter_map(document_of).map(Cells::from).collect()),
            collisions: collisions.map(|collisions| collisions.total),
            tally: collisions.map(rows),
        }
    }
}

fn rows(collisions: &Collisions) -> Vec<Row<'_>> {
    let rows = collisions.rows.iter().map(|row| {
        let counts = row.remains.counts().iter();
        Row {
            leaves: row.remains.describe(),
            objects: counts
                .map(|it| Objects { apgcode: &it.apgcode, name: it.name, count: it.count })
                .collect(),
            count: row.count,
            example: collisions.document(row).into(),
        }
    });
    rows.collect()
}
