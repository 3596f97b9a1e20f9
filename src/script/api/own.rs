//! The module `vivify`: what Golly doesn't have.
//!
//! To add a function, give it a line in this table. Both languages then have it. [`Value::of`] turns whatever a command
//! prints as JSON into a table or a dictionary.

use super::{Table, done, finding};
use crate::analysis::building::pieces;
use crate::formats::Document;
use crate::model::Moment;
use crate::picture::{self, Style, Theme};
use crate::script::cell_list::CellList;
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::value::{Arguments, Value};

pub(super) const ALL: Table = &[
    ("identify", identify_cells),
    ("census", take_census),
    ("objects", objects),
    ("picture", draw_picture),
    ("pattern", named_pattern),
    ("find", finding::search),
];

/// The cell list that is the argument `at`, under the current rule. Without one, the whole of the current layer.
fn cells_or_layer(context: &mut Context, args: Arguments, at: usize) -> Result<Moment, CallError> {
    let moment = context.grid().moment().clone();
    if !args.has(at) {
        return Ok(moment);
    }
    Ok(Moment { pattern: CellList::argument(args, at)?.to_pattern(&moment.rule)?, ..moment })
}

fn identify_cells(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let report = Document::default().at(cells_or_layer(context, args, 0)?).identify(&context.progress)?;
    let mut value = Value::of(&report);
    if let Value::Record(fields) = &mut value {
        fields.push(("description".into(), report.description.into()));
    }
    Ok(value)
}

fn take_census(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    Ok(Value::of(&Document::default().at(cells_or_layer(context, args, 0)?).census(&context.progress)?))
}

fn objects(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let moment = cells_or_layer(context, args, 0)?;
    let objects = pieces(&moment, &context.progress)?;
    let lists = objects.iter().map(|object| CellList::of(object, &moment.rule).map(Value::from));
    Ok(Value::List(lists.collect::<Result<_, _>>()?))
}

fn draw_picture(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let values =
        args.options(1, ["cells", "area", "theme", "grid", "size", "scale", "frames", "step", "fps"])?;
    let options = Arguments(&values);
    let number = |at: usize, name: &str, most: u32| match options.has(at).then(|| options.int(at)) {
        None => Ok(None),
        Some(Ok(number)) if (1..=most.into()).contains(&number) => Ok(Some(number as u32)),
        Some(_) => Err(format!("{name} must be a whole number from 1 to {most}")),
    };
    let theme = options.text_or(2, &Theme::all()[0].name)?;
    let usual = Style::new(Theme::named(&theme).ok_or_else(|| format!("there is no theme “{theme}”"))?);
    let style = Style {
        area: if options.has(1) { options.rect(1)? } else { None },
        grid_lines: options.flag_or(3, true),
        longest_side: number(4, "size", Style::LONGEST_SIDE)?.unwrap_or(usual.longest_side).max(16),
        scale: number(5, "scale", Style::LONGEST_SIDE)?,
        frames: number(6, "frames", Style::MOST_FRAMES)?,
        step: number(7, "step", u32::MAX)?.map(u64::from),
        frames_per_second: number(8, "fps", 50)?.unwrap_or(usual.frames_per_second),
        ..usual
    };
    let document = Document::default().at(cells_or_layer(context, options, 0)?);
    done(picture::save(&document, &style, &context.places.resolve(args.text(0)?), &context.progress)?)
}

/// A built-in pattern, an apgcode, or the text of any pattern file.
fn named_pattern(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let text = args.text(0)?;
    let document = match Document::built_in(&text) {
        Some(document) => document,
        None => context.reader().read(text.as_bytes())?.document,
    };
    done(CellList::of(&document.pattern, &document.rule)?)
}
