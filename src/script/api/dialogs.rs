//! Messages, dialogs, events, time, and ending.

use std::time::Duration;

use super::{Table, done};
use crate::script::context::Context;
use crate::script::error::{CallError, Ending, Failure};
use crate::script::host::{Dialog, PathKind};
use crate::script::value::{Arguments, Value};
use crate::support::platform::{SystemTime, rest};

/// What Lua's error says when a script exits or is stopped. Scripts look for these very words.
pub(in crate::script) const ABORT: &str = "GOLLY: ABORT SCRIPT";

pub(super) const ALL: Table = &[
    ("show", show),
    ("error", show),
    ("note", |context, args| note(context, args, "")),
    ("warn", |context, args| note(context, args, "Warning")),
    ("query", query),
    ("savechanges", save_changes),
    ("getstring", get_string),
    ("opendialog", open_dialog),
    ("savedialog", |context, args| choose_path(context, args, PathKind::Save)),
    ("getevent", |context, args| done(context.next_event(args.flag_or(0, true)))),
    ("doevent", do_event),
    ("getkey", get_key),
    ("dokey", do_key),
    ("millisecs", |context, _| Ok(Value::Float(since(context.began).as_secs_f64() * 1000.0))),
    ("sleep", sleep),
    // Golly needs this to keep the user from editing in the middle of a script, which nobody can do here.
    ("check", |_, _| done(())),
    ("continue", carry_on),
    ("exit", exit),
];

fn show(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    context.show(args.text(0)?);
    done(())
}

/// The user answers about what they see, so the window is brought up to date first.
fn ask(context: &mut Context, dialog: Dialog) -> Result<Option<String>, CallError> {
    context.update();
    context.host.ask(dialog)
}

fn note(context: &mut Context, args: Arguments, title: &str) -> Result<Value, CallError> {
    let (message, can_cancel) = (args.text(0)?, args.flag_or(1, true));
    context.message = Some(message.clone());
    let buttons = ["OK", "Cancel"][..1 + usize::from(can_cancel)].iter().map(|&label| label.into()).collect();
    let answer = ask(context, Dialog::Choice { title: title.into(), message, buttons, is_question: false })?;
    if can_cancel && answer.as_deref() != Some("OK") { Err(CallError::Stopped) } else { done(()) }
}

/// The label of the button that was pressed. Escape presses the last.
fn choose(context: &mut Context, args: Arguments, mut buttons: Vec<String>) -> Result<String, CallError> {
    buttons.retain(|label| !label.is_empty());
    let last = buttons.last().cloned().ok_or("there must be a button")?;
    let dialog = Dialog::Choice { title: args.text(0)?, message: args.text(1)?, buttons, is_question: true };
    Ok(ask(context, dialog)?.unwrap_or(last))
}

fn query(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let buttons = vec![args.text_or(2, "Yes")?, args.text_or(3, "No")?, args.text_or(4, "Cancel")?];
    done(choose(context, args, buttons)?)
}

fn save_changes(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    done(choose(context, args, ["Yes", "No", "Cancel"].map(String::from).into())?.to_lowercase())
}

fn get_string(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (prompt, initial, title) = (args.text(0)?, args.text_or(1, "")?, args.text_or(2, "")?);
    done(ask(context, Dialog::Text { title, prompt, initial })?.ok_or(CallError::Stopped)?)
}

fn open_dialog(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let kind = match (args.text_or(1, "")?.as_str(), args.flag_or(4, true)) {
        ("dir", _) => PathKind::Folder,
        (_, true) => PathKind::Open,
        (_, false) => PathKind::Save,
    };
    choose_path(context, args, kind)
}

/// A folder's path ends in a separator. Cancelling gives an empty string.
fn choose_path(context: &mut Context, args: Arguments, kind: PathKind) -> Result<Value, CallError> {
    let (title, name) = (args.text_or(0, "")?, args.text_or(3, "")?);
    let folder = context.places.resolve(args.text_or(2, "")?);
    match ask(context, Dialog::Path { title, kind, folder, name })? {
        Some(path) if kind == PathKind::Folder => {
            done(&*std::path::Path::new(&path).join("").to_string_lossy())
        }
        path => done(path.unwrap_or_default()),
    }
}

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

/// Lets a script tidy up after an error that it has caught. The error is reported when the script ends.
fn carry_on(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let text = args.text_or(0, "")?;
    context.is_tidying_up = context.progress.is_cancelled();
    if text.contains(ABORT) {
        context.caught = Some(context.broken_off());
    } else if !text.is_empty() {
        let failure = Failure::from_lua(&text);
        if failure.names_a_line() {
            context.caught = Some(Ending::Failed(failure));
        } else {
            context.show(failure.message);
        }
    }
    done(())
}

fn exit(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let message = args.text_or(0, "")?;
    if !message.is_empty() {
        context.show(message);
    }
    Err(CallError::Exit)
}
