//! What floats over the canvas: hints, progress and notices.

use std::time::Duration;

use bevy_egui::egui::{self, Align2, Context, Pos2, Rect, RichText, Ui, vec2};

use super::icons::Icon;
use super::widgets::{Look, compact, icon_button, note, primary_button, spinner};
use super::{Model, bars, find_page, ghost_bar, out_of_sight};
use crate::app::action::Action;
use crate::app::notices::Tone;
use crate::app::study::{FindAction, LessonAction};
use crate::app::view::CameraAction;
use crate::app::work::TabAction;

use crate::support::jobs::JobKind;
use crate::support::text::{excerpt, printable, sentence};

/// Work that ends sooner than this shouldn't flash a progress bar.
const WORTH_SHOWING: Duration = Duration::from_millis(200);

pub(super) fn draw(context: &Context, canvas: Rect, model: &mut Model) {
    let room = canvas.width() - 44.0;
    bars::draw(context, canvas, model);
    out_of_sight::draw(context, canvas, model);
    if model.presenting.is_on {
        float(context, "leave", Align2::RIGHT_TOP, canvas.right_top() + vec2(-4.0, 4.0), |ui| {
            let label = if model.is_by_touch() { "Leave" } else { "" };
            model.tool_button(ui, Icon::Close, label, Look::Quiet, Action::TogglePresenting);
        });
    }
    if let Some(cause) = model.sheets.shown().load_failure().map(|cause| printable(&cause.to_string())) {
        float(context, "not loaded", Align2::CENTER_CENTER, canvas.center(), |ui| {
            ui.set_max_width(room.clamp(0.0, 440.0));
            not_loaded(ui, model, &cause);
        });
    }
    float(context, "messages", Align2::CENTER_BOTTOM, canvas.center_bottom() - vec2(0.0, 10.0), |ui| {
        ui.set_max_width(room.clamp(0.0, 640.0));
        notices(ui, model);
        progress(ui, model);
        finding(ui, model);
        script(ui, model);
        hint(ui, model, canvas.height() >= 360.0);
    });
}

fn float(context: &Context, id: &str, pivot: Align2, at: Pos2, contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(egui::Id::new(id)).pivot(pivot).fixed_pos(at).fade_in(false).show(context, contents);
}

fn pill_frame(ui: &Ui) -> egui::Frame {
    egui::Frame::popup(ui.style()).inner_margin(egui::Margin::symmetric(10, 5))
}

fn pill(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    pill_frame(ui).show(ui, |ui| ui.horizontal(contents));
}

/// A line of text that wraps if it must, leaving `reserve` points for the buttons after it.
fn words(ui: &mut Ui, text: RichText, reserve: f32) {
    let width = (ui.max_rect().width() - reserve).max(80.0);
    let galley = egui::WidgetText::from(text).into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        width,
        egui::TextStyle::Body,
    );
    ui.label(galley);
}

fn not_loaded(ui: &mut Ui, model: &mut Model, cause: &str) {
    egui::Frame::popup(ui.style()).inner_margin(16).show(ui, |ui| {
        ui.label(RichText::new("This tab can't be read just now").size(17.0));
        ui.label(sentence(cause));
        note(ui, "Nothing in it has been changed, and Vivify will keep trying.");
        ui.add_space(6.0);
        ui.horizontal_wrapped(|ui| {
            model.bind(primary_button(ui, "Try again"), TabAction::LoadAgain);
            model.button(ui, "Open a copy of what can be read", TabAction::LoadCopy);
        });
    });
}

fn notices(ui: &mut Ui, model: &mut Model) {
    let actions = &mut model.actions;
    model.notices.retain(|notice| {
        let (text, tone, offers) = (notice.text(), notice.tone(), notice.offers());
        let mut stays = true;
        pill(ui, |ui| {
            if tone != Tone::Passing {
                let (dot, _) = ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
                let ink = if tone == Tone::Error {
                    ui.visuals().error_fg_color
                } else {
                    ui.visuals().warn_fg_color
                };
                ui.painter().circle_filled(dot.center(), 4.0, ink);
            }
            let lines: Vec<_> = text.lines().collect();
            let more = if lines.len() > 6 {
                format!("\n…and {} more lines.", lines.len() - 5)
            } else {
                String::new()
            };
            let text = lines[..if more.is_empty() { lines.len() } else { 5 }].join("\n") + &more;
            ui.vertical(|ui| {
                words(ui, text.into(), 40.0);
                if !offers.is_empty() {
                    ui.set_max_width(ui.min_rect().width().max(240.0));
                    ui.horizontal_wrapped(|ui| {
                        for (label, offer) in offers {
                            if ui.button(label).clicked() {
                                actions.trigger(offer);
                                stays = false;
                            }
                        }
                    });
                }
            });
            if tone != Tone::Passing && icon_button(ui, Icon::Close, "", Look::Quiet).clicked() {
                stays = false;
            }
        });
        stays
    });
}

fn progress(ui: &mut Ui, model: &mut Model) {
    let jobs = model.setup.jobs.under_way();
    let mut jobs =
        jobs.iter().filter(|job| job.began.elapsed() > WORTH_SHOWING && !job.progress.is_cancelled());
    let job = jobs.find_map(|job| match job.kind {
        JobKind::Hidden => None,
        JobKind::Shown(label) => {
            Some((label.to_owned(), job.progress.fraction(), model.sheets.driver().is_held()))
        }
        JobKind::Stoppable(label) => Some((label.to_owned(), job.progress.fraction(), true)),
    });
    let long_run = || {
        let (target, fraction) = model.sheets.driver().long_run_progress()?;
        Some((format!("Going to generation {}", compact(target, 13)), fraction, true))
    };
    // A run of short edits is as much of a wait as one long one.
    let backlog = model.sheet().backlog();
    let queue = || (backlog > 1).then(|| ("Editing".into(), 0.0, true));
    let Some((label, fraction, can_stop)) = job.or_else(long_run).or_else(queue) else { return };
    pill(ui, |ui| {
        spinner(ui);
        ui.label(label);
        if fraction > 0.0 {
            ui.add(
                egui::ProgressBar::new(fraction as f32)
                    .desired_width(90.0)
                    .desired_height(6.0)
                    .fill(ui.visuals().hyperlink_color),
            );
        }
        if backlog > 0 {
            note(ui, format!("{backlog} more waiting"));
        }
        if can_stop {
            model.button(ui, "Stop", Action::Escape);
        }
    });
}

/// The Find page shows this itself, and more.
fn finding(ui: &mut Ui, model: &mut Model) {
    let finding =
        model.sheets.finding().filter(|finding| finding.is_running() && finding.time() > WORTH_SHOWING);
    if let Some(status) = finding.filter(|_| !find_page::is_shown(model)).map(find_page::status) {
        pill(ui, |ui| {
            spinner(ui);
            ui.label(status);
            model.button(ui, "Stop", FindAction::Stop);
        });
    }
}

/// The script that is running, and what it or the last one has shown.
fn script(ui: &mut Ui, model: &mut Model) {
    let status = model.scripts.status.trim().to_owned();
    match &model.scripts.running {
        Some(running) if running.began().elapsed() > WORTH_SHOWING => {
            let text =
                if status.is_empty() { format!("Running {}", excerpt(running.name())) } else { status };
            pill(ui, |ui| {
                spinner(ui);
                words(ui, text.into(), 90.0);
                model.button(ui, "Stop", Action::Escape);
            });
        }
        None if !status.is_empty() => pill(ui, |ui| {
            words(ui, status.into(), 40.0);
            if icon_button(ui, Icon::Close, "", Look::Quiet).clicked() {
                model.scripts.status.clear();
            }
        }),
        _ => {}
    }
}

fn hint(ui: &mut Ui, model: &mut Model, has_room: bool) {
    if model.ghost.is_held() {
        pill(ui, |ui| {
            words(ui, ghost_bar::advice(model).into(), if model.is_by_touch() { 70.0 } else { 0.0 });
            if model.is_by_touch() {
                model.button(ui, "Cancel", Action::Escape);
            }
        });
    } else if model.view.is_following() {
        pill(ui, |ui| {
            ui.label("The camera is following.");
            model.button(ui, "Let go", CameraAction::ToggleFollow);
        });
    } else if model.settings.hint
        && !model.presenting.is_on
        && has_room
        && model.scripts.running.is_none()
        && model.scripts.status.is_empty()
        && !model.lens.is_on
        && model.notices.iter().next().is_none()
    {
        pill(ui, |ui| {
            let text = match model.is_by_touch() {
                true => "Draw with one finger. Pan and zoom with two.",
                false => {
                    "Drag to draw, and right-drag to erase. Scroll to zoom; middle-drag or the arrows pan. Enter starts and stops, and ? lists every key."
                }
            };
            let (lesson, reserve) =
                if model.is_narrow() { ("Lesson", 110.0) } else { ("Take the lesson", 170.0) };
            words(ui, text.into(), reserve);
            model.button(ui, lesson, LessonAction::Start(0));
            if icon_button(ui, Icon::Close, "", Look::Quiet).clicked() {
                model.settings.hint = false;
            }
        });
    }
}
