//! Asking whether to run a script, and asking what a script wants to know.

use bevy_egui::egui::{self, Align, Context, Key, Layout, Rect, RichText, TextEdit, Ui, vec2};

use crate::app::action::Action;
use crate::app::panel::Model;
use crate::app::panel::widgets::{field_id, modal, note, primary_button, select_start};
use crate::app::work::{FileUse, ScriptAction};
use crate::script::Dialog;
use crate::support::platform::system;
use crate::support::text::{excerpt, printable};

const FIELD: &str = "answer";
/// In characters.
const LONGEST_MESSAGE: usize = 20_000;

pub(super) fn draw(context: &Context, window: Rect, model: &mut Model) {
    if let Some(script) = &model.scripts.offered {
        let name = script
            .path
            .as_ref()
            .map_or(format!("what is in the {}", script.name), |_| format!("“{}”", excerpt(&script.name)));
        modal(context, "consent", 420.0, |ui| consent(ui, model, &name));
    }
    let (Some(dialog), Some(running)) = (model.scripts.dialog.clone(), &model.scripts.running) else {
        model.panels.scripts.answer = None;
        return;
    };
    if model.focus.is_dialog_open {
        return;
    }
    let name = excerpt(running.name());
    modal(context, "script", 440.0, |ui| {
        let heading = |ui: &mut Ui, title: &str, message: &str| {
            ui.label(RichText::new(if title.is_empty() { name.clone() } else { tidied(title) }).size(17.0));
            if !title.is_empty() {
                note(ui, &name);
            }
            egui::ScrollArea::vertical()
                .max_height(window.height() - 220.0)
                .show(ui, |ui| ui.label(tidied(message)));
        };
        let action = match &dialog {
            Dialog::Choice { title, message, buttons: labels, .. } => {
                heading(ui, title, message);
                buttons(ui, labels)
                    .map(|chosen| ScriptAction::Answer(chosen.map(|at| labels[at].clone())).into())
            }
            Dialog::Text { title, prompt, initial } => {
                heading(ui, title, prompt);
                let answer = field(ui, &mut model.panels.scripts.answer, initial);
                buttons(ui, &["OK", "Cancel"])
                    .map(|chosen| ScriptAction::Answer((chosen == Some(0)).then_some(answer)).into())
            }
            Dialog::Path { title, kind, .. } => {
                heading(ui, title, "The script asks for a file.");
                buttons(ui, &["Choose…", "Cancel"]).map(|chosen| match chosen {
                    Some(0) => Action::ChooseFile(FileUse::ForScript(*kind)),
                    _ => ScriptAction::Answer(None).into(),
                })
            }
        };
        if let Some(action) = action {
            model.panels.scripts.answer = None;
            model.actions.trigger(action);
        }
    });
}

fn tidied(text: &str) -> String {
    let start: String = text.chars().take(LONGEST_MESSAGE).collect();
    start.replace('\t', "    ").lines().map(printable).collect::<Vec<_>>().join("\n")
}

fn consent(ui: &mut Ui, model: &mut Model, name: &str) {
    ui.label(RichText::new(format!("Run {name}?")).size(17.0));
    ui.label(if system().is_browser {
        "A script can do whatever you can on this page: change or close your tabs, read the files that you have given it, and start downloads. Run only scripts that you trust."
    } else {
        "A script can do whatever you can: read, change or delete your files, start programs and use the network. Run only scripts that you trust."
    });
    note(ui, "Escape stops a script, and Undo takes back all that it did to a tab.");
    if let Some(chosen) = buttons(ui, &["Run", "Cancel"]) {
        model.actions.trigger(ScriptAction::Consent(chosen == Some(0)));
    }
}

/// What the field holds. At first that is `initial`, which is selected so that typing replaces it.
fn field(ui: &mut Ui, draft: &mut Option<String>, initial: &str) -> String {
    let (id, is_new) = (field_id(FIELD), draft.is_none());
    let text = draft.get_or_insert_with(|| initial.into());
    if is_new || ui.memory(|memory| memory.focused() != Some(id)) {
        ui.memory_mut(|memory| memory.request_focus(id));
        select_start(ui, id, text.chars().count());
    }
    ui.add(TextEdit::singleline(text).id(id).margin(vec2(6.0, 3.0)).desired_width(f32::INFINITY));
    text.clone()
}

/// The button that has been pressed, or `Some(None)` for Escape. Enter presses the first.
fn buttons(ui: &mut Ui, labels: &[impl AsRef<str>]) -> Option<Option<usize>> {
    // A key that is held down from before mustn't answer.
    let is_pressed = |wanted: Key| {
        let is_press = |event: &egui::Event| matches!(event, egui::Event::Key { key, pressed: true, repeat: false, .. } if *key == wanted);
        !ui.is_sizing_pass() && ui.input(|input| input.events.iter().any(is_press))
    };
    let mut chosen =
        [(Key::Enter, Some(0)), (Key::Escape, None)].into_iter().find(|it| is_pressed(it.0)).map(|it| it.1);
    ui.add_space(8.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 28.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().button_padding = vec2(12.0, 5.0);
            for (at, label) in labels.iter().map(|label| excerpt(label.as_ref())).enumerate() {
                if (if at == 0 { primary_button(ui, &label) } else { ui.button(label) }).clicked() {
                    chosen = Some(Some(at));
                }
            }
        },
    );
    chosen
}
