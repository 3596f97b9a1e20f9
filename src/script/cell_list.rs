//! Golly's cell lists, which are flat lists of numbers.
//!
//! A list of even length holds pairs: x and y. One of odd length holds triples: x, y and a state, with a 0 added at
//! the end if that is needed to make the length odd. A list with no cells is always empty.

use super::error::CallError;
use super::value::{Arguments, Value};
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;

/// The most cells that a call makes a list of.
const MOST_LISTED: usize = 50_000_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct CellList {
    /// In any order, and perhaps with duplicates.
    pub(super) cells: Vec<(Point, u8)>,
    /// Whether it is written as triples.
    pub(super) has_states: bool,
}

impl CellList {
    pub(super) fn from_numbers(numbers: &[i64]) -> Result<Self, CallError> {
        let has_states = numbers.len() % 2 == 1;
        let cells = if has_states {
            let cell = |&[x, y, state]: &[i64; 3]| match u8::try_from(state) {
                Ok(state) => Ok((Point::new(x, y), state)),
                Err(_) => Err(format!("a cell list has the state {state}, and states are from 0 to 255")),
            };
            numbers.as_chunks().0.iter().map(cell).collect::<Result<_, _>>()?
        } else {
            numbers.as_chunks().0.iter().map(|&[x, y]| (Point::new(x, y), 1)).collect()
        };
        Ok(Self { cells, has_states })
    }

    pub(super) fn argument(arguments: Arguments, at: usize) -> Result<Self, CallError> {
        Self::from_numbers(arguments.ints(at)?)
    }

    /// Row by row, since scripts compare lists.
    pub(super) fn of(pattern: &Pattern, rule: &Rule) -> Result<Self, CallError> {
        check_length(pattern.population())?;
        let mut cells = Vec::with_capacity(pattern.population() as usize);
        pattern.try_for_each_run(|start, length, state| {
            cells.extend((0..length as i64).map(|x| (Point::new(start.x + x, start.y), state)));
            Ok::<_, CallError>(())
        })?;
        Ok(Self { cells, has_states: rule.states() > 2 })
    }

    /// Reads Golly's short forms, which have no header: the cells of an RLE, or a picture of dots and stars.
    pub(super) fn parse(text: &str) -> Result<Self, CallError> {
        if text.contains('*') { Ok(parse_picture(text)) } else { parse_runs(text) }
    }

    pub(super) fn to_pattern(&self, rule: &Rule) -> Result<Pattern, CallError> {
        for &(cell, state) in &self.cells {
            check_cell(cell, rule)?;
            check_state(state.into(), rule)?;
        }
        Ok(Pattern::from_states(self.cells.iter().copied()))
    }

    /// Applies the six arguments from `at`: x0, y0, axx, axy, ayx and ayy. Any may be left out.
    pub(super) fn transformed(mut self, arguments: Arguments, at: usize) -> Result<Self, CallError> {
        let mut terms = [0, 0, 1, 0, 0, 1];
        for (offset, term) in terms.iter_mut().enumerate() {
            *term = arguments.int_or(at + offset, *term)?;
        }
        let [x0, y0, axx, axy, ayx, ayy] = terms;
        for (cell, _) in &mut self.cells {
            let sum = |start: i64, per_x: i64, per_y: i64| {
                start.checked_add(cell.x.checked_mul(per_x)?)?.checked_add(cell.y.checked_mul(per_y)?)
            };
            let (x, y) = sum(x0, axx, axy).zip(sum(y0, ayx, ayy)).ok_or(OUT_OF_REACH)?;
            *cell = Point::new(x, y);
        }
        Ok(self)
    }
}

impl From<CellList> for Value {
    fn from(CellList { cells, has_states }: CellList) -> Self {
        let mut numbers = Vec::with_capacity(cells.len() * (2 + usize::from(has_states)) + 1);
        for &(cell, state) in &cells {
            numbers.extend([cell.x, cell.y]);
            if has_states {
                numbers.push(state.into());
            }
        }
        if has_states && !cells.is_empty() && cells.len() % 2 == 0 {
            numbers.push(0);
        }
        Self::Ints(numbers)
    }
}

pub(super) const OUT_OF_REACH: &str = "that would take cells more than 2^62 from the origin";

#[inline]
pub(super) fn is_on_grid(cell: Point, rule: &Rule) -> bool {
    let topology = rule.topology();
    (if topology.is_plane() { Rect::UNIVERSE } else { topology.area() }).contains(cell)
}

pub(super) fn check_cell(cell: Point, rule: &Rule) -> Result<(), CallError> {
    if is_on_grid(cell, rule) {
        return Ok(());
    }
    Err(format!("the cell ({}, {}) is off the grid", cell.x, cell.y).into())
}

#[inline]
pub(super) fn check_state(state: i64, rule: &Rule) -> Result<u8, CallError> {
    if (0..rule.states().into()).contains(&state) {
        return Ok(state as u8);
    }
    Err(format!("{rule} has no state {state}").into())
}

pub(super) fn check_length(cells: u128) -> Result<(), CallError> {
    if cells > MOST_LISTED as u128 {
        return Err("that is more than the 50 million cells that a list can hold".into());
    }
    Ok(())
}

/// An empty line takes no row.
fn parse_picture(text: &str) -> CellList {
    let rows = text.split('\n').map(|line| line.replace(|c| c != '.' && c != '*', ""));
    let mut cells = Vec::new();
    for (y, row) in (0..).zip(rows.filter(|row| !row.is_empty())) {
        cells.extend(row.match_indices('*').map(|(x, _)| (Point::new(x as i64, y), 1)));
    }
    CellList { cells, has_states: false }
}

/// As in Golly, a letter from p to y that no capital follows is a live cell, and other characters are skipped.
fn parse_runs(text: &str) -> Result<CellList, CallError> {
    let has_states = text.contains(|c| matches!(c, '.' | 'A'..='X' | 'p'..='y'));
    let (mut cells, mut at, mut count) = (Vec::new(), Point::default(), 0_i64);
    let mut bytes = text.bytes().peekable();
    while let Some(byte) = bytes.next() {
        if byte.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add((byte - b'0').into());
            continue;
        }
        // A line may break between a count and its letter.
        if byte.is_ascii_whitespace() {
            continue;
        }
        let length = std::mem::take(&mut count).max(1);
        let state = match byte {
            b'!' => break,
            b'$' => {
                at = Point::new(0, at.y.saturating_add(length));
                continue;
            }
            b'b' | b'.' => 0,
            b'o' => 1,
            b'A'..=b'X' => u16::from(byte - b'A') + 1,
            b'p'..=b'y' => match bytes.next_if(|next| matches!(next, b'A'..=b'X')) {
                Some(capital) => 24 * u16::from(byte - b'o') + u16::from(capital - b'A') + 1,
                None => 1,
            },
            _ => continue,
        };
        let state = u8::try_from(state).map_err(|_| "a state is above 255")?;
        let end = at + Point::new(length, 0);
        if !Rect::UNIVERSE.contains(end) {
            return Err(OUT_OF_REACH.into());
        }
        if state > 0 {
            check_length(cells.len() as u128 + length as u128)?;
            cells.extend((at.x..end.x).map(|x| (Point::new(x, at.y), state)));
        }
        at = end;
    }
    Ok(CellList { cells, has_states })
}
