//! Messages, dialogs, and ending.

use super::{Table, done};
use crate::script::context::Context;
use crate::script::error::{ABORT, CallError, Ending, Failure};
use crate::script::host::{Dialog, PathKind};
use crate::script::value::{Arguments, Value};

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
