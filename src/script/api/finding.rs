//! `vivify.find`, which takes the same problems as the command of that name.

use std::time::Duration;

use super::option_table::OptionTable;
use crate::analysis::find::{Budget, Collisions, FixedCells, Goal, Outcome, Problem, USUAL_MARGIN, find};
use crate::engine::default_max_memory;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point, Rect};
use crate::model::rule::Rule;
use crate::script::cell_list::CellList;
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::value::{Arguments, Value};
use crate::support::platform::cores;

/// The options of every search.
const SHARED: [&str; 4] = ["symmetry", "max_cells", "fewest", "seconds"];
const NO_ROOM: &str =
    "give a box, or else a width for a ship that moves straight up or down and has no given cells";

pub(super) fn search(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (kind, layer) = (args.text(0)?, context.grid().moment().clone());
    let own: &[&str] = match kind.as_str() {
        "parent" => &["cells", "generations", "margin", "loose"],
        "still" => &["cells", "dead", "margin"],
        "oscillator" => &["period", "box", "cells", "dead"],
        "ship" => &["period", "dx", "dy", "box", "width", "cells", "dead"],
        "collision" => &["gliders", "target", "makes"],
        _ => return Err("the kind must be parent, still, oscillator, ship or collision".into()),
    };
    let options = OptionTable::new(args, &[own, &SHARED].concat(), layer.rule)?;
    let problem = Problem {
        symmetry: options.text("symmetry")?.map(|name| name.parse()).transpose()?.unwrap_or_default(),
        most_cells: options.number("max_cells")?,
        wants_fewest: options.flag_or("fewest", false),
        ..Problem::new(layer.rule, goal(&kind, &options, &layer)?)
    };
    let time = options.read("seconds", "a number that isn't negative", |it| {
        Duration::try_from_secs_f64(it.text(0).ok()?.parse().ok()?).ok()
    })?;
    let memory = context.engine_options.max_memory.unwrap_or_else(default_max_memory);
    let budget = Budget { threads: cores(), memory, time };
    let outcome = find(problem.clone(), budget, &context.progress).map_err(|error| error.to_string())?;
    if context.progress.is_cancelled() {
        return Err(CallError::Stopped);
    }
    let mut fields =
        vec![("outcome", outcome.name().into()), ("description", outcome.describe(&problem, 0).into())];
    fields.extend(outcome.reason().map(|reason| ("reason", reason.to_string().into())));
    match outcome {
        Outcome::Found(it) => fields.push(("cells", list(&it.moment.pattern, &layer.rule)?)),
        Outcome::Tallied(tally) => fields.push(("results", results(&tally, &layer.rule)?)),
        Outcome::None | Outcome::GaveUp(_) => {}
    }
    Ok(record(fields))
}

fn goal(kind: &str, options: &OptionTable, layer: &Moment) -> Result<Goal, CallError> {
    let given = |name| Ok::<_, CallError>(options.cells(name)?.map(|pattern| Moment { pattern, ..*layer }));
    let (cells, margin) = (given("cells")?, options.number("margin")?.unwrap_or(USUAL_MARGIN));
    let (drawing, dead) = (cells.as_ref().unwrap_or(layer), options.cells("dead")?.unwrap_or_default());
    let fixed = |drawing: &Moment| {
        let drawn = FixedCells::drawn(drawing);
        FixedCells { dead: drawn.dead.union(&dead), ..drawn }
    };
    Ok(match kind {
        "parent" => {
            let generations = options.number("generations")?.unwrap_or(1);
            Goal::parent_of(drawing, generations, (!options.flag_or("loose", false)).then_some(margin))
        }
        "still" => Goal::completing(fixed(drawing), margin).map_err(|error| error.to_string())?,
        "collision" => {
            Goal::collision(options.number("gliders")?, given("target")?.as_ref(), given("makes")?.as_ref())
        }
        _ => {
            let period = options.number("period")?.ok_or("a period must be given")?;
            let shift = Point::new(options.number("dx")?.unwrap_or(0), options.number("dy")?.unwrap_or(0));
            if kind == "ship" && shift == Point::default() {
                return Err("a ship must move: give dx or dy".into());
            }
            let is_free = cells.is_none() && dead.is_empty();
            let room = options.read("box", "a width and a height, or a rectangle", room)?;
            match (room, options.number("width")?) {
                (Some(room), None) => {
                    let fixed = fixed(&cells.unwrap_or_default());
                    Goal::Periodic { period, shift, room, fixed }
                }
                (None, Some(width @ 1..)) if shift.x == 0 && is_free => {
                    Goal::ShipOfWidth { period, dy: shift.y, width }
                }
                _ => return Err(NO_ROOM.into()),
            }
        }
    })
}

/// A width and a height, or one of Golly's rectangles.
fn room(value: Arguments) -> Option<Rect> {
    match *value.ints(0).ok()? {
        [width @ (1..), height @ (1..)] => Rect::new(Point::default(), width as u64, height as u64),
        _ => value.rect(0).ok()?,
    }
}

fn results(tally: &Collisions, rule: &Rule) -> Result<Value, CallError> {
    let mut rows = Vec::new();
    for row in &tally.rows {
        let cells = list(&row.example.iter().copied().collect(), rule)?;
        rows.push(record([
            ("leaves", row.remains.describe().into()),
            ("count", (row.count as i64).into()),
            ("cells", cells),
        ]));
    }
    Ok(Value::List(rows))
}

fn list(pattern: &Pattern, rule: &Rule) -> Result<Value, CallError> {
    Ok(CellList::of(pattern, rule)?.into())
}

fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    Value::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
}
