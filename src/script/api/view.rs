//! The view. Golly's scale is a power of two, and its *magnification* is that power.

use std::time::Duration;

use super::{Table, digits_of, done, separated};
use crate::model::Viewpoint;
use crate::model::pattern::{Point, REACH, Rect};
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::layers::HOME_VIEW;
use crate::script::value::{Arguments, Value};
use crate::support::platform::rest;

const MAGNIFICATIONS: [i64; 2] = [-60, 5];

pub(super) const ALL: Table = &[
    ("getpos", get_position),
    ("setpos", set_position),
    ("getmag", |context, _| done(view(context).pixels_per_cell.log2().round() as i64)),
    ("setmag", set_magnification),
    ("fit", fit_all),
    ("fitsel", fit_selection),
    ("visrect", is_visible),
    ("getview", size),
    ("getxy", pointer),
    ("update", update),
    ("autoupdate", set_autoupdate),
    ("getscale", |_, _| Ok(Value::Float(1.0))),
    // These only affect how Golly's window looks.
    ("setview", |_, _| done(())),
    ("settitle", |_, _| done(())),
];

/// The current layer's view, as the script or the user last left it.
fn view(context: &mut Context) -> Viewpoint {
    let (screen, layer) = (context.host.screen(), context.layers.current());
    if let Some((id, view)) = screen.view
        && id == layer.id
        && layer.view_changes == layer.view_changes_sent
    {
        layer.view = view;
    }
    layer.view
}

fn get_position(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let ((x, y), separator) = (view(context).centre, args.text_or(0, "")?);
    Ok(Value::Several(vec![separated(x, &separator).into(), separated(y, &separator).into()]))
}

fn set_position(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let coordinate = |at: usize| {
        let text = args.text(at)?;
        let distance = digits_of(&text)?.min(REACH as u128) as i64;
        Ok::<_, CallError>(if text.trim_start().starts_with('-') { -distance } else { distance })
    };
    let moved = Viewpoint { centre: (coordinate(0)?, coordinate(1)?), ..view(context) };
    context.layers.current().set_view(moved);
    done(())
}

fn scale_of(magnification: i64) -> f64 {
    (magnification.clamp(MAGNIFICATIONS[0], MAGNIFICATIONS[1]) as f64).exp2()
}

fn set_magnification(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let zoomed = Viewpoint { pixels_per_cell: scale_of(args.int(0)?), ..view(context) };
    context.layers.current().set_view(zoomed);
    done(())
}

fn fit(context: &mut Context, area: Rect) {
    let [width, height] = context.host.screen().size;
    let room = (width / (area.width() as f64 + 2.0)).min(height / (area.height() as f64 + 2.0));
    let (Point { x, y }, pixels_per_cell) = (area.centre(), scale_of(room.log2().floor() as i64));
    context.layers.current().set_view(Viewpoint { centre: (x, y), pixels_per_cell });
}

pub(super) fn fit_pattern(context: &mut Context) {
    match context.grid().pattern().bounds() {
        Some(bounds) => fit(context, bounds),
        None => context.layers.current().set_view(HOME_VIEW),
    }
}

fn fit_all(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    fit_pattern(context);
    done(())
}

fn fit_selection(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let area = context.grid().selection.ok_or("nothing is selected")?;
    fit(context, area);
    done(())
}

fn is_visible(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let area = args.rect(0)?.ok_or("the rectangle is empty")?;
    let Viewpoint { centre: (x, y), pixels_per_cell } = view(context);
    let [across, down] = context.host.screen().size.map(|side| (side / pixels_per_cell / 2.0) as i64);
    let (centre, reach) = (Point::new(x, y), Point::new(across, down));
    done(Rect::spanning(centre - reach, centre + reach).encloses(area))
}

fn size(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    Ok(Value::Several(context.host.screen().size.map(|side| Value::Int(side as i64)).into()))
}

fn pointer(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let grid = context.grid().rule().topology().area();
    let cell = context.host.screen().pointer.filter(|&cell| grid.contains(cell));
    // Scripts that follow the pointer ask in a tight loop, which would keep a core busy for nothing.
    let now = Some((cell, context.layers.revision()));
    if std::mem::replace(&mut context.last_pointer, now) == now && context.host.has_window() {
        rest(Duration::from_millis(2));
    }
    done(cell.map_or_else(String::new, |cell| format!("{} {}", cell.x, cell.y)))
}

fn update(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    context.update();
    done(())
}

fn set_autoupdate(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    context.updates_itself = args.flag_or(0, false) && context.host.has_window();
    done(())
}
