//! Keys, clicks and time.

use std::time::Duration;

use super::{Table, done};
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::value::{Arguments, Value};
use crate::support::platform::{SystemTime, rest};

pub(super) const ALL: Table = &[
    ("getevent", |context, args| done(context.next_event(args.flag_or(0, true)))),
    ("doevent", do_event),
    ("getkey", get_key),
    ("dokey", do_key),
    ("millisecs", |context, _| Ok(Value::Float(since(context.began).as_secs_f64() * 1000.0))),
    ("sleep", sleep),
];

fn do_event(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let event = args.text(0)?;
    match event.split(' ').next() {
        Some("") | None => {}
        Some("key" | "kup" | "click" | "mup" | "zoomin" | "zoomout" | "file") => context.host.pass_on(event),
        Some(_) => return Err(format!("“{event}” isn't an event").into()),
    }
    done(())
}

/// The names that events have for keys which type a character.
const NAMED_KEYS: [(&str, &str); 4] = [("space", " "), ("return", "\r"), ("tab", "\t"), ("delete", "\u{8}")];

/// Golly's older way to read keys: the character that was typed, or an empty string.
fn get_key(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let event = context.next_event(true);
    match event.split(' ').collect::<Vec<_>>()[..] {
        ["key", key, "shift"] if key.len() == 1 => done(key.to_uppercase()),
        ["key", key, "none"] if key.len() == 1 => done(key),
        ["key", key, "none"] if let Some((_, typed)) = NAMED_KEYS.iter().find(|it| it.0 == key) => {
            done(*typed)
        }
        _ => do_event(context, Arguments(&[event.as_str().into()])).and(done("")),
    }
}

fn do_key(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let typed = args.text(0)?;
    if !typed.is_empty() {
        let key = NAMED_KEYS.iter().find(|it| it.1 == typed).map_or(typed.to_lowercase(), |it| it.0.into());
        let modifier = if typed.contains(char::is_uppercase) { "shift" } else { "none" };
        context.host.pass_on(format!("key {key} {modifier}"));
    }
    done(())
}

fn since(time: SystemTime) -> Duration {
    time.elapsed().unwrap_or_default()
}

fn sleep(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (began, length) = (SystemTime::now(), Duration::from_millis(args.int(0)?.max(0) as u64));
    while let Some(left) = length.checked_sub(since(began)) {
        if context.progress.is_cancelled() {
            return Err(CallError::Stopped);
        }
        rest(left.min(Duration::from_millis(10)));
    }
    done(())
}
