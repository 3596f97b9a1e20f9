//! Coordinate lists: one cell a line, as typed or as saved by a spreadsheet.

use std::io::{self, Write};

use super::draft::{Draft, out_of_reach};
use super::fields::{self, parse_number};
use super::lines::{Line, Lines};
use super::{Document, Loss, ReadError};
use crate::pattern::{Pattern, Point};
use crate::rule::{Edges, Rule, Topology};
use crate::text::excerpt;

/// Which fields of a line hold the coordinates.
#[derive(Clone, Copy, PartialEq)]
struct Columns {
    x: usize,
    y: usize,
    count: usize,
}

const ROW_THEN_COLUMN: Columns = Columns { y: 0, x: 1, count: 2 };

/// A line's fields, without a trailing comment.
fn fields(text: &str) -> Vec<&str> {
    fields::split(text.split('#').next().unwrap_or_default())
}

pub(super) fn starts_like_a_number(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '−', '"', '(', '[']).starts_with(|c: char| c.is_ascii_digit())
}

fn parse_heading(text: &str) -> Option<Columns> {
    let names = fields(text.trim_start_matches('#'));
    let find = |wanted: &[&str]| {
        names.iter().position(|name| wanted.iter().any(|word| name.eq_ignore_ascii_case(word)))
    };
    let (x, y) = (find(&["x", "col", "cols", "column", "columns", "c"])?, find(&["y", "row", "rows", "r"])?);
    // A sentence may mention rows and columns too.
    let is_table = names.len() == 2
        || !text.starts_with('#')
            && names.iter().all(|name| !name.contains(' '))
            && text.contains([',', ';', '\t', '|']);
    is_table.then_some(Columns { x, y, count: names.len() })
}

/// The words after `size`.
fn parse_size(text: &str) -> Option<Vec<&str>> {
    let mut words = text.split([' ', '\t', ',', ';', '"', ':', 'x', '×']).filter(|word| !word.is_empty());
    words.next()?.eq_ignore_ascii_case("size").then(|| words.collect())
}

/// Whether a line belongs in a coordinate list.
pub(super) fn is_entry(text: &str) -> bool {
    let is_pair =
        matches!(fields(text)[..], [a, b] if parse_number(a).is_some() && parse_number(b).is_some());
    is_pair || is_heading(text)
}

pub(super) fn is_heading(text: &str) -> bool {
    parse_heading(text).is_some()
        || parse_size(text).is_some_and(|words| words.first().is_some_and(|word| starts_like_a_number(word)))
}

pub(super) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<(), ReadError> {
    let mut heading = None;
    let mut grid = None;
    let mut has_cells = false;
    while let Some(line) = lines.next_line()? {
        let text = line.text();
        let fields = fields(&line.raw);
        if is_row(text, &fields, heading) {
            draft.meet_cells()?;
            if text.contains('#') {
                draft.leave_out(Loss::OtherText);
            }
            if !std::mem::replace(&mut has_cells, true) && heading.is_none() {
                draft.warn("There is no heading such as “x,y” or “row,col”, so each line was read as row, then column.");
            }
            read_cell(&line, &fields, heading.unwrap_or(ROW_THEN_COLUMN), grid, draft)?;
        } else if let Some(columns) = parse_heading(text) {
            if has_cells && columns != heading.unwrap_or(ROW_THEN_COLUMN) {
                return Err(line.error("this heading disagrees with the lines above it"));
            }
            if heading.replace(columns).is_none() && columns.count > 2 {
                draft.warn("Only the columns with the coordinates were read; every line is a live cell.");
                draft.leave_out(Loss::OtherColumns);
            }
        } else if let Some(words) = parse_size(text) {
            let topology = parse_grid(&words, has_cells).map_err(|cause| line.error(cause))?;
            (draft.document.rule, grid) = (Rule::default().on(topology), Some(topology));
        } else if let Some(comment) = text.strip_prefix('#') {
            draft.labelled_comment(comment);
        } else if !fields.is_empty() && !text.starts_with("sep=") {
            if fields.len() == 2 && fields[0].is_empty() {
                return Err(not_a_pair(&line));
            }
            draft.skip_prose(&line, || not_a_pair(&line));
        }
    }
    Ok(())
}

/// Whether a line is meant as a cell, even a faulty one, rather than as a heading, a comment or prose.
fn is_row(text: &str, fields: &[&str], heading: Option<Columns>) -> bool {
    const SPREADSHEET_ERRORS: [&str; 7] =
        ["#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];
    let numbers = || fields.iter().filter_map(|field| parse_number(field)).count();
    let fits = |columns: Columns| match columns.count {
        2 => fields.len() == 2 && numbers() > 0,
        _ => fields.len() > 1 && parse_heading(text).is_none(),
    };
    starts_like_a_number(text)
        || fields.len() == 2 && numbers() == 2
        || heading.is_some_and(fits)
        || SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

fn not_a_pair(line: &Line) -> ReadError {
    line.error(format!("“{}” is not a pair of whole numbers", excerpt(line.text())))
}

fn parse_grid(words: &[&str], has_cells: bool) -> Result<Topology, String> {
    match words.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
        _ if has_cells => Err("the size must come before the cells".into()),
        [Ok(rows @ 1..), Ok(columns @ 1..)] => Topology::new(Edges::Walls, columns, rows),
        _ => Err("a size is written “size ROWS COLUMNS”, each from 1 to 2,000,000,000".into()),
    }
}

fn read_cell(
    line: &Line,
    fields: &[&str],
    columns: Columns,
    grid: Option<Topology>,
    draft: &mut Draft,
) -> Result<(), ReadError> {
    let coordinate = |at: usize| {
        let number =
            fields.get(at).filter(|_| fields.len() <= columns.count).and_then(|field| parse_number(field));
        i64::try_from(number.ok_or_else(|| not_a_pair(line))?).map_err(|_| line.error(out_of_reach()))
    };
    let listed = Point::new(coordinate(columns.x)?, coordinate(columns.y)?);
    let cell = listed + grid.map_or_else(Point::default, origin_of);
    if grid.is_some_and(|grid| !grid.area().contains(cell)) {
        draft.warn(format!(
            "Line {}: row {}, column {} is outside the grid, and was dropped.",
            line.number, listed.y, listed.x
        ));
        draft.leave_out(Loss::CellsOffGrid);
        return Ok(());
    }
    draft.add_cells(cell, 1).map_err(|cause| line.error(cause))
}

/// Row 0, column 0 of a grid whose rows and columns count from 1.
fn origin_of(grid: Topology) -> Point {
    grid.area().corner() - Point::new(1, 1)
}

/// The rule's grid, if a `size` line can describe it.
pub(super) fn walled_grid(rule: &Rule) -> Option<Topology> {
    Some(rule.topology())
        .filter(|grid| grid.edges() == Edges::Walls && grid.size().0 != 0 && grid.size().1 != 0)
}

pub(super) fn write(document: &Document, out: &mut dyn Write) -> io::Result<()> {
    let grid = walled_grid(&document.rule);
    if let Some((columns, rows)) = grid.map(|grid| grid.size()) {
        writeln!(out, "size {rows} {columns}")?;
    }
    writeln!(out, "row,col")?;
    let origin = grid.map_or_else(Point::default, origin_of);
    write_cells(&document.pattern, |cell| writeln!(out, "{},{}", cell.y - origin.y, cell.x - origin.x))
}

/// Calls `write` for each live cell, in reading order.
pub(super) fn write_cells(
    pattern: &Pattern,
    mut write: impl FnMut(Point) -> io::Result<()>,
) -> io::Result<()> {
    pattern.try_for_each_run(|start, length| {
        (0..length as i64).try_for_each(|x| write(start + Point::new(x, 0)))
    })
}
