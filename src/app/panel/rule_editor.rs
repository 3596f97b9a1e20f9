//! Choosing a rule of any family: by name, from a file, in notation or by its parts.

use std::cell::Cell;
use std::path::PathBuf;

use bevy_egui::egui::{self, Ui, vec2};

use super::Model;
use super::widgets::{CONTROL_WIDTH, drop_down, field, note, row, table};
use crate::app::action::Action;
use crate::app::notices::Notice;
use crate::app::panel_state::{Modal, PanelAction};
use crate::app::work::{EditAction, FileUse};
use crate::editor::sheet::{Edit, reader};
use crate::formats::in_folder;
use crate::model::rule::{Counts, Found, Law, Marks, NAMED_RULES, Neighbourhood, Rule, RuleError, Topology};
use crate::support::platform::system;
use crate::support::text::{excerpt, listed, parse_count, printable};

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    let rule = model.sheet().moment().rule;
    table(ui, "rule", |ui| {
        row(ui, "Preset", |ui| presets(ui, model, &rule));
        row(ui, "Rule file", |ui| files(ui, model, &rule));
        row(ui, "Notation", |ui| {
            let parse = |text: &str| edit_for(text, &rule, model.sheets.rule_folders());
            let shown = rule.on(Topology::PLANE).to_string();
            if let Some(edit) = field(ui, "notation", CONTROL_WIDTH, [&shown, "B3/S23"], parse) {
                model.actions.trigger(EditAction::Apply(edit));
            }
        });
        family(ui, model, &rule);
        if let Some(counts) = rule.counts() {
            let mut neighbourhood = rule.neighbourhood();
            let choices = [
                (Neighbourhood::Moore, "8, all round"),
                (Neighbourhood::Hexagonal, "6, hexagonal"),
                (Neighbourhood::VonNeumann, "4, von Neumann"),
            ];
            row(ui, "Neighbours", |ui| {
                drop_down(ui, "neighbourhood", CONTROL_WIDTH, &mut neighbourhood, &choices)
            });
            if neighbourhood != rule.neighbourhood() {
                set_rule(model, rule.with_counts(counts, neighbourhood));
            }
        }
    });
    match rule.counts() {
        Some(counts) => count_toggles(ui, model, &rule, counts),
        None => note(ui, why_no_toggles(&rule)),
    }
    ui.horizontal_wrapped(|ui| {
        if !rule.arrangements().is_empty() {
            let letters =
                ui.button("Letters…").on_hover_text("Choose by where the neighbours are, with pictures");
            model.bind(letters, PanelAction::ShowModal(Modal::Letters));
        }
        if rule.unmarked().is_two_state() {
            let about = "Another rule in which the selection, or the pattern, does just the same";
            model.bind(ui.button("Another rule for this").on_hover_text(about), EditAction::AnotherRule);
        }
    });
    if rule.has_b0() {
        note(
            ui,
            "With birth on 0, all empty space comes alive. Such generations are shown inverted, so nothing flashes.",
        );
    }
}

fn count_toggles(ui: &mut Ui, model: &mut Model, rule: &Rule, before: Counts) {
    let most = rule.neighbourhood().count(u8::MAX);
    let counts = Counts {
        birth: toggles(ui, "Birth", before.birth, most),
        survival: toggles(ui, "Survival", before.survival, most),
    };
    if counts != before {
        set_rule(model, rule.with_counts(counts, rule.neighbourhood()));
    }
}

fn why_no_toggles(rule: &Rule) -> &'static str {
    match rule.law() {
        Law::Range(_) => {
            "This is a Larger than Life rule. In its notation, R is the range, C the number of states, S and B the counts that give survival and birth, and N the neighbours or their weights."
        }
        Law::File(_) => "This rule's file lists its transitions, so it has no toggles.",
        _ => "This rule depends on where the neighbours are, not only on how many, so it has no toggles.",
    }
}

/// Switches to the rule, or shows why there is no such rule.
pub(super) fn set_rule(model: &mut Model, rule: Result<Rule, RuleError>) {
    match rule {
        Ok(rule) => model.actions.trigger(EditAction::Apply(Edit::SetRule(rule))),
        Err(error) => model.notices.add(Notice::Refused(error.into())),
    }
}

fn menu(id: &str, chosen: String) -> egui::ComboBox {
    egui::ComboBox::from_id_salt(id).width(CONTROL_WIDTH).height(380.0).truncate().selected_text(chosen)
}

fn presets(ui: &mut Ui, model: &mut Model, rule: &Rule) {
    let name = rule.name();
    menu("preset", name.unwrap_or("Custom").into()).show_ui(ui, |ui| {
        for named in NAMED_RULES {
            if ui
                .selectable_label(name == Some(named.name), named.name)
                .on_hover_text(named.character)
                .clicked()
            {
                set_rule(model, named.rule().try_on(rule.topology()));
            }
        }
    });
}

fn files(ui: &mut Ui, model: &mut Model, rule: &Rule) {
    let (own, folders) = (rule.file().map(|file| file.name()), model.sheets.rule_folders().to_vec());
    ui.set_max_width(CONTROL_WIDTH);
    menu("rule file", own.map_or("None".into(), excerpt)).show_ui(ui, |ui| {
        ui.set_max_width(230.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        model.menu_item(ui, "Open a rule file…", Action::ChooseFile(FileUse::OpenRule), false);
        note(
            ui,
            match system().is_browser {
                true => "Rule files that you open or paste are listed here.".into(),
                false => format!(
                    "Files in {} are listed here.",
                    listed(folders.iter().map(|it| it.display().to_string()))
                ),
            },
        );
        for name in reader(&folders).rule_names() {
            if ui.selectable_label(own == Some(&name), printable(&excerpt(&name))).clicked() {
                let edit = Edit::FindRule(format!("{name}{}", rule.topology()), folders.clone());
                model.actions.trigger(EditAction::Apply(edit));
            }
        }
    });
}

/// What typing a rule asks for, or what is wrong with it. This runs as it is typed, so a file is only looked
/// for here, and read later. A rule without a grid keeps the one that is there.
pub(crate) fn edit_for(text: &str, present: &Rule, folders: &[PathBuf]) -> Result<Edit, String> {
    let text = if text.contains(':') { text.to_owned() } else { format!("{text}{}", present.topology()) };
    let has_file = Cell::new(false);
    let parsed = Rule::parse_with(&text, &|name| {
        has_file.set(reader(folders).rule_names().iter().any(|known| known == name));
        let places = folders.iter().map(|folder| in_folder(folder));
        present
            .file()
            .filter(|file| file.name() == name)
            .map_or(Found::Nothing(places.collect()), Found::File)
    });
    match parsed {
        _ if has_file.get() => Ok(Edit::FindRule(text, folders.into())),
        parsed => parsed.map(Edit::SetRule).map_err(|error| error.cause),
    }
}

/// The families of rule that are defined by births and survivals among the nearest neighbours.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    TwoState,
    Marked(Marks),
    Investigator,
    Generations,
}

fn family(ui: &mut Ui, model: &mut Model, rule: &Rule) {
    let Some(plain) = rule.with_two_states() else { return };
    let before = match rule.law() {
        Law::Generations(..) => Family::Generations,
        Law::Investigator(_) => Family::Investigator,
        _ => rule.marks().map_or(Family::TwoState, Family::Marked),
    };
    let choices = [
        (Family::TwoState, "Two states"),
        (Family::Marked(Marks::History), "History"),
        (Family::Marked(Marks::Super), "Super"),
        (Family::Investigator, "Investigator"),
        (Family::Generations, "Generations"),
    ];
    let mut chosen = before;
    row(ui, "Family", |ui| drop_down(ui, "family", CONTROL_WIDTH, &mut chosen, &choices));
    match chosen {
        Family::Generations if chosen == before => row(ui, "States", |ui| {
            let parse = |text: &str| {
                let states = parse_count(text)?.try_into().unwrap_or(u16::MAX);
                plain.with_generations(states).map_err(|error| error.cause)
            };
            if let Some(rule) = field(ui, "states", CONTROL_WIDTH, [&rule.states().to_string(), ""], parse) {
                set_rule(model, Ok(rule));
            }
        }),
        _ if chosen == before => {}
        Family::TwoState => set_rule(model, Ok(plain)),
        Family::Marked(marks) => set_rule(model, plain.with_marks(Some(marks))),
        Family::Investigator => set_rule(model, plain.with_investigator()),
        Family::Generations => set_rule(model, plain.with_generations(3)),
    }
}

fn toggles(ui: &mut Ui, label: &str, mut counts: u16, most: u32) -> u16 {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.5;
        ui.spacing_mut().button_padding.x = 2.0;
        ui.allocate_ui(vec2(83.0, 22.0), |ui| {
            ui.set_min_width(83.0);
            ui.label(label).on_hover_text("The numbers of live neighbours that give it");
        });
        for count in 0..=most {
            let button = egui::Button::new(count.to_string())
                .selected(counts >> count & 1 == 1)
                .min_size(vec2(17.3, 22.0));
            counts ^= u16::from(ui.add(button).clicked()) << count;
        }
    });
    counts
}
