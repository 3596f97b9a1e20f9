//! Running a script, one at a time, and keeping what it has said. Its keys and clicks are in `input/script_events.rs`.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use futures_channel::oneshot::Receiver;

use super::file_use::{ChooseFile, FileUse};
use super::system_clipboard::SystemClipboard;
use crate::app::Stage;
use crate::app::notices::{Notice, Notices};
use crate::app::settings::Settings;
use crate::app::setup::Setup;
use crate::app::simulation::Sheets;
use crate::app::tools::{Pen, ToolAction};
use crate::app::view::{OtherViews, View};
use crate::script::{Dialog, Ending, Failure, News, Running, Script, Stream};
use crate::support::platform::system;
use crate::support::text::printable;

const MOST_CONSOLE_LINES: usize = 1000;
/// In characters. The rest of a line goes on the next.
const LONGEST_CONSOLE_LINE: usize = 2000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Scripts>().add_observer(handle_script_action);
    app.add_systems(
        Update,
        (pass_clipboard, take_news).chain().after(Stage::ReadInput).before(Stage::CollectResults),
    );
}

#[derive(Event, Clone, Debug, PartialEq)]
pub(crate) enum ScriptAction {
    Run(PathBuf),
    /// For a script that was only opened or dropped. It runs if the user then says so.
    Offer(PathBuf),
    RunClipboard,
    RunLine(String),
    /// Whether to run the script that the user is being asked about.
    Consent(bool),
    /// Answers the script's dialog. `None` cancels it.
    Answer(Option<String>),
    ToggleConsole,
}

#[derive(Resource, Default)]
pub(crate) struct Scripts {
    pub(crate) running: Option<Running>,
    /// The script that is waiting for the user's consent.
    pub(crate) offered: Option<Script>,
    /// The dialog that is up.
    pub(crate) dialog: Option<Dialog>,
    /// What the script last showed. It stays after the script has ended.
    pub(crate) status: String,
    pub(crate) console: Console,
    /// Events that the script has handed back, in Golly's words.
    pub(crate) passed_on: Vec<String>,
    /// The script that is to have the next key that is pressed, and why the last one wouldn't do.
    pub(crate) key_wanted: Option<(PathBuf, Option<String>)>,
    /// Whether anything has come from the script in this frame, or is about to.
    pub(crate) has_news: bool,
    /// The clipboard's text, on its way to the running script or else to be run.
    clipboard: Option<Receiver<Option<String>>>,
}

#[derive(Default)]
pub(crate) struct Console {
    pub(crate) is_open: bool,
    /// Whether its field is to take the keyboard. One that a script has opened leaves the keys with the grid.
    pub(crate) wants_focus: bool,
    pub(crate) lines: VecDeque<(String, Stream)>,
    is_mid_line: bool,
}

impl Console {
    fn print(&mut self, text: &str, stream: Stream) {
        self.is_open = true;
        let pieces: Vec<_> = text.split_inclusive('\n').collect();
        for piece in &pieces[pieces.len().saturating_sub(MOST_CONSOLE_LINES)..] {
            let start =
                self.lines.pop_back_if(|line| self.is_mid_line && line.1 == stream).map(|line| line.0);
            let line = start.unwrap_or_default()
                + &printable(&piece.trim_end_matches(['\r', '\n']).replace('\t', "    "));
            let letters: Vec<_> = line.chars().collect();
            self.lines
                .extend(letters.chunks(LONGEST_CONSOLE_LINE).map(|part| (String::from_iter(part), stream)));
            self.lines.extend(letters.is_empty().then_some((line, stream)));
            self.is_mid_line = !piece.ends_with('\n');
        }
        self.lines.drain(..self.lines.len().saturating_sub(MOST_CONSOLE_LINES));
    }

    fn print_line(&mut self, text: &str, stream: Stream) {
        self.is_mid_line = false;
        self.print(&format!("{text}\n"), stream);
    }

    fn report(&mut self, Failure { message, traceback }: Failure) {
        log::error!("{}", printable(&message));
        if !traceback.is_empty() {
            self.print_line(&traceback, Stream::Output);
        }
        self.print_line(&message, Stream::Error);
    }
}

impl Scripts {
    /// Whether a box is up that has the keyboard.
    pub(crate) fn is_asking(&self) -> bool {
        self.offered.is_some() || self.dialog.is_some()
    }

    /// Tells whether there was a script to stop.
    pub(crate) fn stop(&mut self) -> bool {
        self.running.as_mut().map(Running::stop).is_some()
    }

    /// The script, if keys and clicks are for it.
    pub(crate) fn listener(&mut self) -> Option<&mut Running> {
        self.running.as_mut().filter(|running| running.is_listening())
    }
}

fn handle_script_action(
    action: On<ScriptAction>,
    (mut scripts, mut settings): (ResMut<Scripts>, ResMut<Settings>),
    (mut clipboard, mut notices): (SystemClipboard, ResMut<Notices>),
    mut commands: Commands,
) {
    match action.event().clone() {
        ScriptAction::Answer(text) => {
            scripts.dialog = None;
            if let Some(running) = &mut scripts.running {
                running.answer(text);
            }
        }
        ScriptAction::ToggleConsole => {
            scripts.console.is_open = !scripts.console.is_open;
            scripts.console.wants_focus = scripts.console.is_open;
        }
        ScriptAction::Offer(path) if let Some(running) = scripts.listener() => {
            running.send_event(format!("file {}", path.display()))
        }
        _ if scripts.running.is_some() => notices.add(Notice::ScriptIsRunning),
        ScriptAction::Run(path) => match Script::read(&path) {
            Ok(script) => commands.run_system_cached_with(start, script),
            Err(failure) => scripts.console.report(failure),
        },
        ScriptAction::Offer(path) => match Script::read(&path) {
            Ok(script) => scripts.offered = Some(script),
            Err(failure) => scripts.console.report(failure),
        },
        ScriptAction::RunClipboard => scripts.clipboard = Some(clipboard.read()),
        ScriptAction::RunLine(line) => {
            scripts.console.print_line(&format!("> {line}"), Stream::Output);
            commands.run_system_cached_with(start, Script::line_of_lua(&line));
        }
        ScriptAction::Consent(is_given) => {
            if let Some(script) = scripts.offered.take().filter(|_| is_given) {
                settings.knows_scripts = true;
                commands.run_system_cached_with(start, script);
            }
        }
    }
}

fn start(
    In(script): In<Script>,
    (mut scripts, mut sheets, mut settings): (ResMut<Scripts>, ResMut<Sheets>, ResMut<Settings>),
    (setup, pen): (Res<Setup>, Res<Pen>),
) {
    if !settings.knows_scripts {
        scripts.offered = Some(script);
        return;
    }
    if let Some(path) = &script.path {
        settings.remember_script(path.clone());
    }
    let drawing_state = pen.state_under(&sheets.sheet().moment().rule);
    scripts.status.clear();
    scripts.clipboard = None;
    scripts.running = Some(Running::start(script, &mut sheets, drawing_state, Arc::clone(&setup.wake)));
}

fn pass_clipboard(
    (mut scripts, mut notices): (ResMut<Scripts>, ResMut<Notices>),
    (mut clipboard, mut commands): (SystemClipboard, Commands),
) {
    let scripts = &mut *scripts;
    if scripts.clipboard.is_none() && scripts.running.as_ref().is_some_and(Running::needs_clipboard) {
        scripts.clipboard = Some(clipboard.read());
    }
    let text = match scripts.clipboard.as_mut().map(Receiver::try_recv) {
        None | Some(Ok(None)) => return,
        Some(Ok(Some(text))) => text,
        Some(Err(_)) => None,
    };
    scripts.clipboard = None;
    match &mut scripts.running {
        Some(running) => running.answer(text),
        None => match text.as_deref().and_then(Script::from_clipboard) {
            Some(script) => commands.run_system_cached_with(start, script),
            None => notices.add(Notice::NoScriptOnClipboard),
        },
    }
}

fn take_news(
    (mut scripts, mut sheets, pen): (ResMut<Scripts>, ResMut<Sheets>, Res<Pen>),
    (mut view, mut other_views): (ResMut<View>, ResMut<OtherViews>),
    (mut clipboard, mut notices, mut commands): (SystemClipboard, ResMut<Notices>, Commands),
) {
    let scripts = &mut *scripts;
    scripts.has_news = false;
    let Some(running) = &mut scripts.running else { return };
    // The dialog is read first, so that all that the script did before it is among the news.
    let dialog = running.dialog();
    let (before, all_news) = (sheets.sheet().revision(), running.poll(&mut sheets));
    let has_changed = before != sheets.sheet().revision();
    scripts.has_news =
        !all_news.is_empty() || has_changed || dialog != scripts.dialog || running.is_stopping();
    // A dialog takes the keyboard from the console, which gets it back afterward.
    scripts.console.wants_focus |= running.is_line() && dialog.is_some();
    // A browser opens its file picker only for a click, so there the dialog has a button for it.
    if let (None, Some(Dialog::Path { kind, .. })) = (&scripts.dialog, &dialog)
        && (!system().is_browser || FileUse::ForScript(*kind).writes())
    {
        commands.trigger(ChooseFile(FileUse::ForScript(*kind)));
    }
    scripts.dialog = dialog;
    for news in all_news {
        match news {
            News::Status(text) => scripts.status = printable(&text.chars().take(400).collect::<String>()),
            News::Printed(text, stream) => scripts.console.print(&text, stream),
            News::Clipboard(text) => drop(clipboard.write(text)),
            News::PassedOn(event) => scripts.passed_on.push(event),
            News::View(tab, viewpoint) => other_views.move_view(tab, viewpoint, &mut view),
            News::DrawingState(state) if state == pen.state_under(&sheets.sheet().moment().rule) => {}
            News::DrawingState(state) => commands.trigger(ToolAction::DrawState(state)),
            News::Ended(ending) => {
                (scripts.running, scripts.dialog, scripts.clipboard) = (None, None, None);
                notices.retain(|notice| !notice.is_about_running_script());
                if ending != Ending::Finished {
                    scripts.status.clear();
                }
                match ending {
                    Ending::Finished => {}
                    Ending::Stopped => notices.add(Notice::ScriptStopped),
                    Ending::Failed(failure) => scripts.console.report(failure),
                }
            }
        }
    }
}
