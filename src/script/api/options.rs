//! Golly's options, cursors and colours.
//!
//! Three options do something here: `autofit`, `drawingstate` and `savexrle`. The rest only affect how Golly looks. They
//! are remembered, since scripts read them back to restore them.

use super::running::ALGORITHMS;
use super::{Table, done};
use crate::picture::{StateColours, Theme};
use crate::script::cell_list::check_state;
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::value::{Arguments, Value};

pub(super) const ALL: Table = &[
    ("getoption", |context, args| done(option(context, &args.text(0)?)?.1)),
    ("setoption", set_option),
    ("getcursor", |context, _| done(context.cursor)),
    ("setcursor", set_cursor),
    ("getcolor", |context, args| named_colour(context, &args.text(0)?)),
    ("setcolor", set_named_colour),
    ("getcolors", state_colours),
    ("setcolors", set_state_colours),
];

const ON_AT_FIRST: &str = "restoreview savexrle showboldlines showcellborders showeditbar showfiles showgrid \
    showpopulation showprogress showscrollbars showstatusbar showtoolbar switchlayers synccursors";
const OFF_AT_FIRST: &str = "autofit fullscreen hashing hyperspeed showallstates showbuttons showexact showhashinfo \
    showicons showlayerbar showoverlay showpatterns showscripts showtimeline smartscale stacklayers swapcolors \
    syncviews tilelayers";
const AMOUNTS: [(&str, i64); 4] =
    [("boldspacing", 10), ("maxdelay", 2000), ("mindelay", 250), ("opacity", 80)];

const CURSORS: [&str; 6] = ["Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"];

/// The option with this name, and its value.
fn option(context: &mut Context, name: &str) -> Result<(&'static str, i64), CallError> {
    let switches = |names: &'static str, value: i64| names.split_whitespace().map(move |name| (name, value));
    let drawing = ("drawingstate", context.first_drawing_state.into());
    let mut all = switches(ON_AT_FIRST, 1).chain(switches(OFF_AT_FIRST, 0)).chain(AMOUNTS).chain([drawing]);
    let (name, first) = all.find(|it| it.0 == name).ok_or_else(|| format!("there is no option “{name}”"))?;
    let value = context.options.get(name).copied().unwrap_or(first);
    let highest =
        if name == "drawingstate" { i64::from(context.grid().rule().states()) - 1 } else { i64::MAX };
    Ok((name, value.min(highest)))
}

fn set_option(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let ((name, old), new) = (option(context, &args.text(0)?)?, args.int(1)?);
    let new = match name {
        "drawingstate" => new.clamp(0, 255),
        "showbuttons" => new,
        _ if AMOUNTS.iter().any(|amount| amount.0 == name) => new,
        _ => i64::from(new != 0),
    };
    context.options.insert(name, new);
    done(old)
}

fn set_cursor(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let wanted = args.text(0)?;
    let cursor = CURSORS.into_iter().find(|name| name.eq_ignore_ascii_case(&wanted));
    let cursor = cursor.ok_or_else(|| format!("there is no cursor called “{wanted}”"))?;
    done(std::mem::replace(&mut context.cursor, cursor))
}

fn colour(levels: &[i64]) -> Result<[u8; 3], CallError> {
    let level = |at: usize| u8::try_from(levels[at]).map_err(|_| "red, green and blue are from 0 to 255");
    Ok([level(0)?, level(1)?, level(2)?])
}

fn named_colour(context: &mut Context, name: &str) -> Result<Value, CallError> {
    let is_algorithm = ALGORITHMS.iter().any(|algorithm| algorithm.0 == name);
    if !is_algorithm && !["border", "paste", "select", "hashing", "nothashing"].contains(&name) {
        return Err(format!("there is no colour called “{name}”").into());
    }
    let levels = context.colours.get(name).copied().unwrap_or([128; 3]);
    Ok(Value::Several(levels.map(|level| Value::Int(level.into())).into()))
}

fn set_named_colour(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let name = args.text(0)?;
    let old = named_colour(context, &name)?;
    context.colours.insert(name, colour(&[args.int(1)?, args.int(2)?, args.int(3)?])?);
    Ok(old)
}

fn state_colours(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let rule = *context.grid().rule();
    let states = match args.int_or(0, -1)? {
        -1 => 0..=(rule.states() - 1) as u8,
        state => check_state(state, &rule).map(|state| state..=state)?,
    };
    let (usual, chosen) = (StateColours::new(&Theme::all()[0], &rule), &context.layers.current().colours);
    let numbers = states.flat_map(|state| {
        let [red, green, blue] = chosen.get(&state).copied().unwrap_or(usual.of(state).0);
        [state, red, green, blue].map(i64::from)
    });
    Ok(Value::Ints(numbers.collect()))
}

/// Six numbers are a gradient over the live states. Otherwise each four are a state, or −1 for all, and its colour.
fn set_state_colours(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (numbers, rule) = (args.ints(0)?, *context.grid().rule());
    let (colours, highest) = (&mut context.layers.current().colours, (rule.states() - 1) as u8);
    match numbers.len() {
        0 => colours.clear(),
        6 => {
            let (from, to) = (colour(numbers)?, colour(&numbers[3..])?);
            for state in 1..=highest {
                let fraction = f32::from(state - 1) / f32::from(highest - 1).max(1.0);
                let level = |at: usize| f32::from(from[at]) * (1.0 - fraction) + f32::from(to[at]) * fraction;
                colours.insert(state, std::array::from_fn(|at| level(at).round() as u8));
            }
        }
        length if length % 4 == 0 => {
            for entry in numbers.chunks(4) {
                let levels = colour(&entry[1..])?;
                match entry[0] {
                    -1 => colours.extend((1..=highest).map(|state| (state, levels))),
                    state => colours.extend([(check_state(state, &rule)?, levels)]),
                }
            }
        }
        _ => return Err("the list must have six numbers, or four for each state".into()),
    }
    done(())
}
