//! Reading a lesson's RON file. `docs/teaching.md` lists its fields.

use std::path::Path;
use std::sync::Arc;

use ron::extensions::Extensions;
use serde::Deserialize;

use super::{Lesson, Page, Task};
use crate::formats::{Document, ReadError, read_text_file, stated_version};
use crate::model::Moment;
use crate::model::pattern::{Point, Rect};
use crate::model::rule::{Edges, Rule, RuleError, Topology};
use crate::support::text::{excerpt, printable};
use crate::teaching::lens::{Names, Unwatchable, check_watchable};

const VERSION: u32 = 1;
const MOST_BYTES: usize = 256 << 10;
const MOST_PAGES: usize = 200;
const LONGEST_SIDE: usize = 100;

/// Why a lesson can't be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum LessonError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("the lesson is of version {0}, and this Vivify reads version {VERSION}")]
    Version(u32),
    #[error("line {line}: {}", printable(.cause))]
    OnLine { line: usize, cause: String },
}

/// What can be wrong with a page that is valid RON.
#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("a lesson has from 1 to {MOST_PAGES} pages")]
    Pages,
    #[error("a grid has from 1 to {LONGEST_SIDE} rows and columns")]
    Size,
    #[error("the row “{}” is not as long as the first, or has something other than . and O", excerpt(.0))]
    Row(String),
    #[error("there is no built-in pattern called “{}”", excerpt(.0))]
    Unknown(String),
    #[error("“{}” is not a name such as {{CouldLive}} or {{AddNbrs()}}", excerpt(.0))]
    Placeholder(String),
    #[error(
        "InPlace and Predict need a bounded grid of at most {LONGEST_SIDE} rows and columns, and a two-state rule without B0"
    )]
    Task,
    #[error(transparent)]
    Unwatchable(#[from] Unwatchable),
}

// Each part is checked as it is read, so that RON knows the line of a fault.

#[derive(Deserialize)]
#[serde(rename = "Lesson", deny_unknown_fields)]
struct WrittenLesson {
    version: u32,
    title: Words,
    pages: Pages,
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<CheckedPage>")]
struct Pages(Vec<Page>);

#[derive(Deserialize)]
#[serde(try_from = "WrittenPage")]
struct CheckedPage(Page);

#[derive(Deserialize)]
#[serde(rename = "Page", deny_unknown_fields)]
struct WrittenPage {
    title: Words,
    text: Words,
    pattern: Board,
    rule: Option<WrittenRule>,
    #[serde(default)]
    task: Task,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct WrittenRule(Rule);

/// Paragraphs, a line each.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Words(String);

#[derive(Deserialize)]
#[serde(try_from = "WrittenBoard")]
struct Board {
    moment: Moment,
    listed: Option<Arc<[Point]>>,
}

#[derive(Deserialize)]
#[serde(rename = "Pattern", deny_unknown_fields)]
enum WrittenBoard {
    /// A whole walled grid.
    Picture(Vec<String>),
    /// The same on the unbounded plane.
    OnPlane(Vec<String>),
    /// Rows and columns from 1, on a walled grid.
    Listed {
        rows: usize,
        columns: usize,
        cells: Vec<(i32, i32)>,
    },
    BuiltIn(String),
}

impl Lesson {
    pub(crate) fn open(path: &Path) -> Result<Self, LessonError> {
        Self::parse(&read_text_file(path, MOST_BYTES)?)
    }

    pub(crate) fn parse(text: &str) -> Result<Self, LessonError> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        // A newer file may well have fields that this version doesn't know.
        let file: WrittenLesson = options.from_str(text).map_err(|error| match stated_version(text) {
            Some(version) if version != VERSION => LessonError::Version(version),
            _ => LessonError::OnLine { line: error.span.end.line, cause: error.code.to_string() },
        })?;
        match file.version {
            VERSION => Ok(Self { title: file.title.0, pages: file.pages.0, text: text.into() }),
            version => Err(LessonError::Version(version)),
        }
    }
}

impl TryFrom<Vec<CheckedPage>> for Pages {
    type Error = Fault;

    fn try_from(pages: Vec<CheckedPage>) -> Result<Self, Fault> {
        let pages: Vec<_> = pages.into_iter().map(|page| page.0).collect();
        if !(1..=MOST_PAGES).contains(&pages.len()) {
            return Err(Fault::Pages);
        }
        Ok(Self(pages))
    }
}

impl TryFrom<WrittenPage> for CheckedPage {
    type Error = Fault;

    fn try_from(WrittenPage { title, text, pattern, rule, task }: WrittenPage) -> Result<Self, Fault> {
        let Board { mut moment, listed } = pattern;
        if let Some(WrittenRule(rule)) = rule {
            let rule = if rule.topology().is_plane() { rule.on(moment.rule.topology()) } else { rule };
            moment = Moment::new(moment.pattern, rule, moment.generation);
            check_watchable(&moment)?;
        }
        let page = Page { title: title.0, text: text.0, moment, listed, task };
        let (grid, rule) = (page.moment.rule.topology().area(), page.moment.rule);
        if page.holds_pattern()
            && (grid.width().max(grid.height()) > LONGEST_SIDE as u64
                || rule.has_b0()
                || !rule.is_two_state())
        {
            return Err(Fault::Task);
        }
        Ok(Self(page))
    }
}

impl TryFrom<String> for WrittenRule {
    type Error = RuleError;

    fn try_from(text: String) -> Result<Self, RuleError> {
        text.parse().map(Self)
    }
}

impl TryFrom<String> for Words {
    type Error = Fault;

    /// Lines are joined, as in Markdown, and an empty one starts a paragraph.
    fn try_from(text: String) -> Result<Self, Fault> {
        let filled = Names::Ours.fill(&text);
        if let Some(at) = filled.find('{') {
            return Err(Fault::Placeholder(filled[at..].split_inclusive(['}', '\n']).take(1).collect()));
        }
        let lines: Vec<_> = text.lines().map(|line| printable(line).trim().to_owned()).collect();
        let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
        Ok(Self(paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n")))
    }
}

impl TryFrom<WrittenBoard> for Board {
    type Error = Fault;

    fn try_from(board: WrittenBoard) -> Result<Self, Fault> {
        match board {
            WrittenBoard::Picture(rows) => {
                let columns = rows.first().map_or(0, String::len);
                let is_valid = |row: &&String| row.len() == columns && row.chars().all(|c| ".O".contains(c));
                if let Some(row) = rows.iter().find(|row| !is_valid(row)) {
                    return Err(Fault::Row(row.clone()));
                }
                let (rule, grid) = walled(rows.len(), columns)?;
                let cells = grid.points().zip(rows.iter().flat_map(|row| row.chars()));
                let pattern = cells.filter_map(|(cell, symbol)| (symbol == 'O').then_some(cell)).collect();
                Ok(Self { moment: Moment::new(pattern, rule, 0), listed: None })
            }
            WrittenBoard::OnPlane(rows) => {
                let walled = Self::try_from(WrittenBoard::Picture(rows))?;
                Ok(Self { moment: Moment { rule: Rule::default(), ..walled.moment }, listed: None })
            }
            WrittenBoard::Listed { rows, columns, cells } => {
                let (rule, grid) = walled(rows, columns)?;
                let place = |(row, column): (i32, i32)| Point::new(i64::from(column) - 1, i64::from(row) - 1);
                let listed: Arc<[_]> = cells.into_iter().map(|cell| grid.corner() + place(cell)).collect();
                Ok(Self {
                    moment: Moment::new(listed.iter().copied().collect(), rule, 0),
                    listed: Some(listed),
                })
            }
            WrittenBoard::BuiltIn(name) => {
                let moment = Document::built_in(&name).ok_or(Fault::Unknown(name))?.moment();
                check_watchable(&moment)?;
                Ok(Self { moment, listed: None })
            }
        }
    }
}

fn walled(rows: usize, columns: usize) -> Result<(Rule, Rect), Fault> {
    let fits = [rows, columns].iter().all(|side| (1..=LONGEST_SIDE).contains(side));
    if !fits {
        return Err(Fault::Size);
    }
    let grid = Topology::new(Edges::Walls, columns as u32, rows as u32).map_err(|_| Fault::Size)?;
    Ok((Rule::default().on(grid), grid.area()))
}
