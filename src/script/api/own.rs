//! The module `vivify`: what Golly doesn't have.
//!
//! To add a function, give it a line in this table. Both languages then have it. [`Value::of`] turns whatever a command
//! prints as JSON into a table or a dictionary.

use super::option_table::OptionTable;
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

/// The cell list that is the first argument, under the current rule. Without one, the whole of the current layer.
fn cells_or_layer(context: &mut Context, args: Arguments) -> Result<Moment, CallError> {
    let moment = context.grid().moment().clone();
    if !args.has(0) {
        return Ok(moment);
    }
    Ok(Moment { pattern: CellList::argument(args, 0)?.to_pattern(&moment.rule)?, ..moment })
}

fn identify_cells(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let report = Document::default().at(cells_or_layer(context, args)?).identify(&context.progress)?;
    let mut value = Value::of(&report);
    if let Value::Record(fields) = &mut value {
        fields.push(("description".into(), report.description.into()));
    }
    Ok(value)
}

fn take_census(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    Ok(Value::of(&Document::default().at(cells_or_layer(context, args)?).census(&context.progress)?))
}

fn objects(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let moment = cells_or_layer(context, args)?;
    let objects = pieces(&moment, &context.progress)?;
    let lists = objects.iter().map(|object| CellList::of(object, &moment.rule).map(Value::from));
    Ok(Value::List(lists.collect::<Result<_, _>>()?))
}

fn draw_picture(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let layer = context.grid().moment().clone();
    let known = ["cells", "area", "theme", "grid", "size", "scale", "frames", "step", "fps"];
    let options = OptionTable::new(args, &known, layer.rule)?;
    let number = |name: &str, most: u32| {
        options.read(name, &format!("a whole number from 1 to {most}"), |value| {
            u32::try_from(value.int(0).ok()?).ok().filter(|number| (1..=most).contains(number))
        })
    };
    let theme = options.text("theme")?.unwrap_or_else(|| Theme::all()[0].name.clone());
    let usual = Style::new(Theme::named(&theme).ok_or_else(|| format!("there is no theme “{theme}”"))?);
    let style = Style {
        area: options.read("area", "a rectangle", |value| value.rect(0).ok())?.flatten(),
        grid_lines: options.flag_or("grid", true),
        longest_side: number("size", Style::LONGEST_SIDE)?.unwrap_or(usual.longest_side).max(16),
        scale: number("scale", Style::LONGEST_SIDE)?,
        frames: number("frames", Style::MOST_FRAMES)?,
        step: number("step", u32::MAX)?.map(u64::from),
        frames_per_second: number("fps", 50)?.unwrap_or(usual.frames_per_second),
        ..usual
    };
    let document =
        Document::default().at(Moment { pattern: options.cells("cells")?.unwrap_or(layer.pattern), ..layer });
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
