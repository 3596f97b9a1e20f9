//! The selection and the clipboard.

use super::cells::check_on_grid;
use super::{Table, done};
use crate::formats::{Reader, rle_in_box, rle_size};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect, Soup, Turn};
use crate::script::cell_list::{CellList, OUT_OF_REACH, check_cell, check_length};
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::grid::within_states_of;
use crate::script::value::{Arguments, Value};

pub(super) const ALL: Table = &[
    ("select", select),
    ("getselrect", selection),
    ("shrink", shrink),
    ("clear", clear),
    ("randfill", random_fill),
    ("flip", flip),
    ("rotate", rotate),
    ("advance", advance),
    ("copy", |context, _| done(copy(context)?)),
    ("cut", |context, _| copy(context).and_then(|()| clear(context, Arguments(&[Value::Int(0)])))),
    ("paste", paste),
    ("getclip", get_clip),
    ("getclipstr", |context, _| done(context.host.clipboard()?)),
    ("setclipstr", set_clipboard),
];

/// The selection, the cells inside it, and those outside.
fn split(context: &mut Context) -> Result<(Rect, Pattern, Pattern), CallError> {
    let area = context.grid().selection.ok_or("nothing is selected")?;
    let pattern = context.grid().pattern();
    Ok((area, pattern.inside(area), pattern.outside(area)))
}

fn set_pattern(context: &mut Context, pattern: Pattern) -> Result<Value, CallError> {
    context.grid().set_pattern(pattern);
    done(())
}

fn select(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let area = args.rect(0)?;
    if let Some(area) = area {
        check_on_grid(context, area)?;
    }
    context.grid().selection = area;
    done(())
}

fn selection(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    context.follow_user_selection();
    done(context.grid().selection)
}

fn shrink(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (area, inside, _) = split(context)?;
    let if_empty = if args.flag_or(0, false) { None } else { Some(area) };
    context.grid().selection = inside.bounds().or(if_empty);
    done(())
}

fn clear(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (_, inside, outside) = split(context)?;
    set_pattern(context, args.either(0, [&outside, &inside])?.clone())
}

/// Under a rule of many states, each live cell gets any state but 0. Under Generations it gets state 1.
fn random_fill(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let density = match args.int(0)? {
        percentage @ 1..=100 => percentage as u8,
        _ => return Err("the percentage must be from 1 to 100".into()),
    };
    let (area, _, outside) = split(context)?;
    if area.area() > Soup::LARGEST {
        return Err("that is too much to fill: the limit is 16,384 × 16,384 cells".into());
    }
    let mut cells = Soup { density, seed: fastrand::u64(..), ..Soup::default() }.fill(area);
    let rule = *context.grid().rule();
    if rule.states() > 2 && super::running::usual_algorithm(&rule) != "Generations" {
        check_length(cells.population())?;
        let highest = (rule.states() - 1) as u8;
        cells = Pattern::from_states(cells.cells().map(|cell| (cell, fastrand::u8(1..=highest))));
    }
    set_pattern(context, outside.union(&cells))
}

fn flip(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (area, inside, outside) = split(context)?;
    let flipped = inside.turned(args.either(0, [Turn::FLIP_X, Turn::FLIP_Y])?, area).ok_or(OUT_OF_REACH)?;
    set_pattern(context, outside.union(&flipped))
}

/// The selection turns about its middle cell, or the one up and left of the middle, and covers whatever lies there.
fn rotate(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (area, inside, outside) = split(context)?;
    let turn = args.either(0, [Turn::CLOCKWISE, Turn::ANTICLOCKWISE])?;
    let [across, down] = [area.width(), area.height()].map(|side| ((side - 1) / 2) as i64);
    let corner = area.corner() + Point::new(across - down, down - across);
    let target = Rect::sized(corner, area.height(), area.width());
    check_on_grid(context, target)?;
    let turned = inside.turned(turn, area).and_then(|it| it.moved(corner - turn.in_place(area).corner()));
    context.grid().selection = Some(target);
    set_pattern(context, outside.outside(target).union(&turned.ok_or(OUT_OF_REACH)?))
}

/// One side of the selection's edge runs alone, and whatever crosses the edge is lost in each generation.
fn advance(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (is_outside, generations) = (args.either(0, [false, true])?, args.int(1)?);
    let (area, inside, outside) = split(context)?;
    let (mut moving, still) = if is_outside { (outside, inside) } else { (inside, outside) };
    let Moment { rule, generation, .. } = *context.grid().moment();
    for _ in 0..generations {
        if context.progress.is_cancelled() {
            return Err(CallError::Stopped);
        }
        let next = context.evolve(Moment { pattern: moving, rule, generation }, 1)?.pattern;
        moving = if is_outside { next.outside(area) } else { next.inside(area) };
    }
    set_pattern(context, still.union(&moving))
}

fn copy(context: &mut Context) -> Result<(), CallError> {
    let (area, inside, _) = split(context)?;
    check_length(inside.population())?;
    let text = rle_in_box(&inside, context.grid().rule(), area);
    context.host.set_clipboard(text);
    Ok(())
}

fn set_clipboard(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    context.host.set_clipboard(args.text(0)?);
    done(())
}

/// The clipboard's cells, and their box, which is at the origin and includes any margins that an RLE gives.
fn read_clipboard(context: &mut Context) -> Result<(Moment, Rect), CallError> {
    let text = context.host.clipboard()?;
    let read = |reader: Reader| reader.read(text.as_bytes()).map_err(|error| error.in_file("the clipboard"));
    let mut document = read(context.reader())?.document;
    let rule = document.rule;
    // A bounded grid would move the cells to its middle, and their margins would be lost.
    if let Ok(plane) = rule.try_on(crate::model::rule::Topology::PLANE)
        && plane != rule
    {
        document = read(Reader { rule: Some(plane), ..context.reader() })?.document;
    }
    let size = rle_size(&text).filter(|_| !text.contains("#CXRLE"));
    let pattern = if size.is_some() { document.pattern } else { document.pattern.at_origin() };
    let (width, height) = size.unwrap_or((1, 1));
    let claimed = Rect::sized(Point::default(), width, height);
    let area = pattern.bounds().map_or(claimed, |bounds| bounds.union(claimed));
    Ok((Moment { pattern, rule, generation: 0 }, area))
}

fn get_clip(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let (Moment { pattern, rule, .. }, area) = read_clipboard(context)?;
    let [width, height] = [area.width(), area.height()].map(|side| Value::Int(side as i64));
    Ok(Value::Several(vec![width, height, CellList::of(&pattern, &rule)?.into()]))
}

fn paste(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (corner, mode) = (args.point(0)?, args.text(2)?.to_lowercase());
    let (clipboard, area) = read_clipboard(context)?;
    let Moment { pattern, rule, .. } = context.grid().moment().clone();
    check_cell(corner, &rule)?;
    let cells = within_states_of(&clipboard.pattern, &rule).moved(corner).ok_or(OUT_OF_REACH)?;
    let area = area.moved(corner);
    // The two modes that mix states go cell by cell, where the cells are alive in both patterns.
    let mixed = |mix: &dyn Fn(u8, u8) -> u8| {
        let shared = pattern.shared_with(&cells);
        check_length(shared.population())?;
        let states = shared.states().map(|(cell, old)| (cell, mix(old, cells.state(cell))));
        Ok::<_, CallError>(Pattern::from_states(states))
    };
    let pasted = match mode.as_str() {
        "or" => pattern.union(&cells),
        "copy" => pattern.outside(area).union(&cells),
        "and" => pattern.outside(area).union(&mixed(&|old, new| if old == new { old } else { 0 })?),
        "xor" => {
            let both = mixed(&|old, new| if u16::from(old ^ new) < rule.states() { old ^ new } else { old })?;
            pattern.without(&cells).union(&cells.without(&pattern)).union(&both)
        }
        _ => return Err("the mode must be and, copy, or or xor".into()),
    };
    set_pattern(context, pasted)
}
