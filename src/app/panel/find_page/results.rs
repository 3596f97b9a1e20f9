//! How the search is going, and what it has found.

use bevy_egui::egui::{self, Sense, Ui, vec2};
use rustc_hash::FxHashMap;

use crate::analysis::find::Collisions;
use crate::app::panel::Model;
use crate::app::panel::list_row::{self, ListRow};
use crate::app::panel::thumbnail::Thumbnail;
use crate::app::panel::widgets::{card, note, spinner};
use crate::app::study::FindAction;
use crate::app::work::ClipboardAction;
use crate::editor::{Finding, Sought};
use crate::formats::Document;
use crate::model::pattern::Point;

use crate::support::text::{counted, grouped};

const MOST_THUMBNAILS: usize = 200;
const PARTIAL_SIDE: f32 = 168.0;

#[derive(Default)]
pub(super) struct Pictures {
    /// By their rule and cells.
    rows: FxHashMap<(String, Vec<Point>), Thumbnail>,
    partial: Option<(Vec<Point>, Thumbnail)>,
}

/// Such as "Searching: 3 s, 1,204,224 tries".
pub(in crate::app::panel) fn status(finding: &Finding) -> String {
    format!("Searching: {} s, {} tries", grouped(finding.time().as_secs()), grouped(finding.activity.steps()))
}

/// The search, unless it has ended and the page has gone on to another kind.
fn shown<'a>(model: &'a Model) -> Option<&'a Finding> {
    model.sheets.finding().filter(|it| it.is_running() || it.form.sought == model.next_find.sought)
}

/// How far it has come, or how it ended.
pub(super) fn summary(ui: &mut Ui, model: &mut Model) {
    let Some(finding) = shown(model) else { return };
    ui.add_space(4.0);
    if finding.is_running() {
        let status = status(finding);
        card(ui, |ui| {
            ui.horizontal(|ui| {
                spinner(ui);
                note(ui, status);
            });
            partial(ui, model);
        });
    } else if let Some(words) =
        finding.verdict.clone().or(finding.finds.last().map(|(find, _)| find.describe()))
    {
        let is_parent = finding.verdict.is_none() && finding.form.sought == Sought::Parent;
        card(ui, |ui| {
            ui.label(words);
            if is_parent {
                note(ui, "Start it, and watch.");
            }
        });
    }
}

pub(super) fn list(ui: &mut Ui, model: &mut Model) {
    let Some(finding) = shown(model) else { return };
    let (collisions, count) = (finding.collisions.clone(), finding.finds.len());
    ui.spacing_mut().item_spacing.y = 0.0;
    match collisions {
        Some(collisions) => tally(ui, model, &collisions),
        None => (0..count).rev().for_each(|position| find(ui, model, position)),
    }
}

fn partial(ui: &mut Ui, model: &mut Model) {
    let (Some(finding), picture) = (model.sheets.finding(), &mut model.panels.find.pictures.partial) else {
        return;
    };
    let cells = finding.activity.partial();
    if cells.is_empty() {
        return;
    }
    if picture.as_ref().is_none_or(|(shown, _)| *shown != cells) {
        let rule =
            finding.problem.as_ref().map_or(model.sheets.sheet().moment().rule, |it| it.rule).unmarked();
        let thumbnail = Thumbnail::new(
            &cells.iter().copied().collect(),
            rule,
            (PARTIAL_SIDE - 12.0) * ui.pixels_per_point(),
        );
        *picture = Some((cells, thumbnail));
        // Its texture is ready a frame late, and frames are few during a search.
        ui.ctx().request_repaint();
    }
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), PARTIAL_SIDE), Sense::hover());
    if let Some((_, thumbnail)) = picture {
        thumbnail.paint(ui, area, model.settings.theme());
    }
    note(ui, "The best attempt so far.");
}

fn find(ui: &mut Ui, model: &mut Model, position: usize) {
    let Some(row) = ListRow::new(ui, list_row::HEIGHT, 0.0) else { return };
    let Some((find, tab)) = model.sheets.finding().and_then(|finding| finding.finds.get(position)) else {
        return;
    };
    if *tab == model.sheets.shown().id() {
        row.mark_as_chosen(ui);
    }
    let details =
        format!("Solution {} · {}", position + 1, counted(find.moment.pattern.population(), "cell"));
    let (words, document) = ([find.title.clone(), details], find.document());
    finish_row(ui, model, row, &document, words, FindAction::Show(position));
}

fn tally(ui: &mut Ui, model: &mut Model, collisions: &Collisions) {
    let list = egui::ScrollArea::vertical().min_scrolled_height(200.0).id_salt("collisions");
    list.show_rows(ui, list_row::HEIGHT, collisions.rows.len(), |ui, positions| {
        for position in positions {
            let (Some(row), result) = (ListRow::new(ui, list_row::HEIGHT, 0.0), &collisions.rows[position])
            else {
                continue;
            };
            let leaves = result.remains.describe();
            row.tooltip(|ui| {
                ui.label(&leaves);
                note(ui, "Click to open a collision that leaves this.");
            });
            let words = [leaves, counted(result.count.into(), "collision")];
            finish_row(
                ui,
                model,
                row,
                &collisions.document(result),
                words,
                FindAction::OpenCollision(position),
            );
        }
    });
}

/// Gives a row its picture, its words and its Copy button. A click on it triggers `open`.
fn finish_row(
    ui: &mut Ui,
    model: &mut Model,
    mut row: ListRow,
    document: &Document,
    words: [String; 2],
    open: FindAction,
) {
    if row.button(ui, "Copy", "Copy its cells as RLE", model.is_by_touch())
        && let Ok(text) = document.to_rle_without_rule_text()
    {
        model.actions.trigger(ClipboardAction::CopyText(text, "it as RLE"));
    }
    let pictures = &mut model.panels.find.pictures.rows;
    if pictures.len() > MOST_THUMBNAILS {
        pictures.clear();
    }
    let draw = || Thumbnail::new(&document.pattern, document.rule, list_row::thumbnail_pixels(ui));
    let picture =
        pictures.entry((document.rule.to_string(), document.pattern.cells().collect())).or_insert_with(draw);
    row.paint(ui, Some(picture), words, model.settings.theme());
    if row.response.clicked() {
        model.actions.trigger(open);
    }
}
