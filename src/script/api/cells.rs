//! Reading and writing cells, and working on cell lists.

use super::{Table, done};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Rect};
use crate::script::cell_list::{CellList, check_cell, check_length, check_state};
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::value::{Arguments, Value};

pub(super) const ALL: Table = &[
    ("setcell", set_cell),
    ("getcell", get_cell),
    ("putcells", put_cells),
    ("getcells", get_cells),
    ("hash", hash),
    ("evolve", evolve),
    ("join", join),
    ("getrect", |context, _| done(context.grid().pattern().bounds())),
    ("empty", |context, _| done(context.grid().pattern().is_empty())),
    ("transform", |_, args| done(CellList::argument(args, 0)?.transformed(args, 1)?)),
    ("parse", |_, args| done(CellList::parse(&args.text(0)?)?.transformed(args, 1)?)),
];

fn set_cell(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (cell, grid) = (args.point(0)?, context.grid());
    check_cell(cell, grid.rule())?;
    grid.set_state(cell, check_state(args.int(2)?, grid.rule())?);
    done(())
}

fn get_cell(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (cell, grid) = (args.point(0)?, context.grid());
    check_cell(cell, grid.rule())?;
    done(i64::from(grid.state(cell)))
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Or,
    Copy,
    Not,
    And,
    Xor,
}

/// Every mode touches only the cells that are listed.
fn put_cells(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let mode = match args.text_or(7, "or")?.to_lowercase().as_str() {
        "or" => Mode::Or,
        "copy" => Mode::Copy,
        "not" => Mode::Not,
        "and" => Mode::And,
        "xor" => Mode::Xor,
        _ => return Err("the mode must be or, copy, not, and or xor".into()),
    };
    let (list, grid) = (CellList::argument(args, 0)?.transformed(args, 1)?, context.grid());
    let rule = *grid.rule();
    let highest = (rule.states() - 1) as u8;
    for (cell, state) in list.cells {
        check_cell(cell, &rule)?;
        check_state(state.into(), &rule)?;
        let new = match mode {
            Mode::Or if state == 0 => continue,
            Mode::Or | Mode::Copy => state,
            Mode::Not if list.has_states => highest - state,
            Mode::Not => 0,
            Mode::And if grid.state(cell) == state => continue,
            Mode::And => 0,
            Mode::Xor => match grid.state(cell) ^ state {
                mixed if mixed > highest => continue,
                mixed => mixed,
            },
        };
        grid.set_state(cell, new);
    }
    done(())
}

/// The cells in a rectangle, which must lie on the grid.
pub(super) fn cells_in(context: &mut Context, area: Rect) -> Result<Pattern, CallError> {
    check_on_grid(context, area)?;
    Ok(context.grid().pattern().inside(area))
}

pub(super) fn check_on_grid(context: &mut Context, area: Rect) -> Result<(), CallError> {
    if context.grid().rule().topology().area().encloses(area) {
        return Ok(());
    }
    Err("the rectangle reaches off the grid".into())
}

fn get_cells(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let Some(area) = args.rect(0)? else { return done(CellList::default()) };
    done(CellList::of(&cells_in(context, area)?, context.grid().rule())?)
}

/// Golly's own hash, since scripts keep its values in their tables and files.
fn hash(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let area = args.rect(0)?.ok_or("the rectangle is empty")?;
    let (cells, has_states) = (cells_in(context, area)?, context.grid().rule().states() > 2);
    check_length(cells.population())?;
    let mut hash: i32 = 31_415_962;
    let mut mix = |number: i64| hash = hash.wrapping_mul(1_000_003) ^ number as i32;
    cells.try_for_each_run(|start, length, state| {
        let start = start - area.corner();
        for x in start.x..start.x + length as i64 {
            mix(start.y);
            mix(x);
            if has_states {
                mix(state.into());
            }
        }
        Ok::<_, CallError>(())
    })?;
    done(i64::from(hash))
}

fn evolve(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let generations = u128::try_from(args.int(1)?).map_err(|_| "it can't run backward")?;
    let rule = *context.grid().rule();
    let start = Moment { pattern: CellList::argument(args, 0)?.to_pattern(&rule)?, rule, generation: 0 };
    done(CellList::of(&context.evolve(start, generations)?.pattern, &rule)?)
}

fn join(_: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (mut first, second) = (CellList::argument(args, 0)?, CellList::argument(args, 1)?);
    check_length((first.cells.len() + second.cells.len()) as u128)?;
    first.cells.extend(second.cells);
    first.has_states |= second.has_states;
    done(first)
}
