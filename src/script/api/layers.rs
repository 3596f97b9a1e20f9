//! Layers, which are the window's tabs.

use super::{Table, done};
use crate::formats::Document;
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::grid::LayerGrid;
use crate::script::layers::StepSize;
use crate::script::value::{Arguments, Value};
use crate::support::text::printable;

pub(super) const ALL: Table = &[
    ("addlayer", add_empty),
    ("duplicate", duplicate),
    ("clone", |context, _| add(context, None)),
    ("dellayer", |context, _| done(context.layers.remove(&mut *context.host)?)),
    ("setlayer", |context, args| done(switch_to(context, args.int(0)?)?)),
    ("movelayer", move_layer),
    ("getlayer", |context, _| done(context.layers.position())),
    ("numlayers", |context, _| done(context.layers.count())),
    ("maxlayers", |context, _| done(context.layers.most())),
    ("getname", get_name),
    ("setname", set_name),
];

fn add(context: &mut Context, grid: Option<LayerGrid>) -> Result<Value, CallError> {
    context.layers.add(grid)?;
    done(context.layers.position())
}

fn add_empty(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let empty = Document { rule: *context.grid().rule(), ..Document::default() };
    let index = add(context, Some(LayerGrid::of_document(&empty, None, None)))?;
    context.layers.current().step = StepSize::DEFAULT;
    Ok(index)
}

fn duplicate(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let copy = LayerGrid::of_document(&context.document(), None, context.grid().selection);
    add(context, Some(copy))
}

fn switch_to(context: &mut Context, index: i64) -> Result<(), CallError> {
    let position = context.layers.check_index(index)?;
    context.layers.switch_to(position, &mut *context.host)
}

fn move_layer(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let target = context.layers.check_index(args.int(1)?)?;
    switch_to(context, args.int(0)?)?;
    context.layers.move_to(target);
    done(())
}

fn get_name(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let index = args.int_or(0, context.layers.position() as i64)?;
    done(context.layers.name(context.layers.check_index(index)?))
}

fn set_name(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (name, current) = (printable(&args.text(0)?), context.layers.position() as i64);
    if !name.is_empty() {
        switch_to(context, args.int_or(1, current)?)?;
        context.grid().notes.name = Some(name);
        switch_to(context, current)?;
    }
    done(())
}
