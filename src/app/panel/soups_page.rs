//! The Soups page: what to search, how far it has come, and what it has found.

use bevy_egui::egui::{self, Align, Layout, RichText, Ui};
use rustc_hash::FxHashMap;

use super::Model;
use super::icons::Icon;
use super::list_row::{self, ListRow};
use super::thumbnail::Thumbnail;
use super::widgets::{
    CONTROL_WIDTH, Look, ago, button_height, drop_down, field, icon_button, is_first_click, note, pages,
    primary_button, row, table,
};
use crate::analysis::{Identity, Limits, identify_within};
use crate::app::action::Action;
use crate::app::study::{AnalysisAction, SearchAction};
use crate::app::work::{ClipboardAction, FileUse};
use crate::editor::KeptSearch;
use crate::formats::apgcode::{Prefix, is_ship};
use crate::formats::soup::SoupSymmetry;
use crate::formats::{Document, Reader};
use crate::support::progress::Progress;
use crate::support::text::{counted, excerpt, grouped, parse_count};

const MOST_THUMBNAILS: usize = 500;
/// A ship is run for its speed within a frame.
const SPEED_LIMITS: Limits = Limits { generations: 10_000, work: 500_000 };

#[derive(Default)]
pub(super) struct SoupsPage {
    is_deleting: bool,
    shows: Listing,

    /// By apgcode or soup, and rule. A gun's code has no cells, so its soup stands for it.
    previews: FxHashMap<String, Option<Preview>>,
}

#[derive(Clone, Copy, Default, PartialEq, Hash, Debug)]
enum Listing {
    #[default]
    Objects,
    Ships,
    Oscillators,
    Soups,
}

struct Preview {
    thumbnail: Thumbnail,
    document: Document,
    /// A ship's.
    speed: Option<String>,
}

impl Preview {
    fn of(document: Document, is_ship: bool, pixels: f32) -> Self {
        let identity =
            is_ship.then(|| identify_within(&document.moment(), SPEED_LIMITS, &Progress::default()));
        let speed = match identity {
            Some(Ok(Identity::Periodic { motion, .. })) => Some(motion.speed()),
            _ => None,
        };
        Self { thumbnail: Thumbnail::new(&document.pattern, document.rule, pixels), document, speed }
    }
}

/// A row of the results.
struct Entry {
    /// What its thumbnail is read from.
    picture: String,
    words: [String; 2],
    soup: String,
    apgcode: Option<String>,
}

pub(super) fn draw(ui: &mut Ui, model: &mut Model) {
    ui.add_enabled_ui(!model.sheets.searches().is_running(), |ui| choices(ui, model));
    buttons(ui, model);
    let Some(search) = model.sheets.searches().shown() else {
        let about = "This runs many random soups in the rule of this tab, and counts what they leave. You can go on working meanwhile.";
        return note(ui, about);
    };
    let (rule, tally) = (search.rule, search.tally.clone());
    if let Some(fraction) = model.sheets.searches().fraction_done() {
        let rate = search
            .soups_per_second
            .map_or(String::new(), |rate| format!(", {} a second", grouped(rate.round())));
        ui.add(egui::ProgressBar::new(fraction).desired_height(5.0).fill(ui.visuals().hyperlink_color));
        note(ui, title_of(search) + &rate);
    } else {
        kept_searches(ui, model);
    }
    let listings = [
        (Listing::Objects, "Rarest"),
        (Listing::Ships, "Ships"),
        (Listing::Oscillators, "Oscillators"),
        (Listing::Soups, "Longest"),
    ];
    pages(ui, &mut model.panels.soups.shows, &listings);
    let (shows, mut finds) = (model.panels.soups.shows, tally.finds());
    let shows_soups = shows == Listing::Soups;
    finds.retain(|find| match shows {
        Listing::Ships => is_ship(&find.apgcode),
        Listing::Oscillators => matches!(Prefix::of(&find.apgcode), Some(Prefix::Oscillator { .. })),
        Listing::Objects | Listing::Soups => true,
    });
    let soup = |soup: &String, details: String| Entry {
        picture: soup.clone(),
        words: [excerpt(soup), details],
        soup: soup.clone(),
        apgcode: None,
    };
    let entry = |at: usize| match tally.longest.get(at) {
        Some(record) if shows_soups => {
            soup(&record.soup, format!("settles at generation {}", grouped(record.lifespan)))
        }
        None if shows_soups => soup(&tally.set_aside[at - tally.longest.len()], "didn't settle".into()),
        _ => {
            let find = finds[finds.len() - 1 - at];
            let times = match find.count {
                1 => "once".into(),
                2 => "twice".into(),
                count => format!("{} times", grouped(count)),
            };
            let title = find.name.clone().unwrap_or_else(|| excerpt(&find.apgcode));
            let (picture, soup) = (find.apgcode.clone(), find.soup.clone());
            Entry {
                picture,
                words: [title, format!("{times} · {}", describe_kind(&find.apgcode))],
                soup,
                apgcode: Some(find.apgcode.clone()),
            }
        }
    };
    let count = if shows_soups { tally.longest.len() + tally.set_aside.len() } else { finds.len() };
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::vertical().min_scrolled_height(150.0).id_salt(shows).auto_shrink(false).show_rows(
        ui,
        list_row::HEIGHT,
        count,
        |ui, rows| rows.for_each(|at| result(ui, model, entry(at), &Reader { rule, ..Reader::default() })),
    );
}

fn describe_kind(apgcode: &str) -> String {
    match Prefix::of(apgcode) {
        Some(Prefix::StillLife { cells }) => format!("still life of {cells} cells"),
        Some(Prefix::Oscillator { period }) => format!("period {period} oscillator"),
        Some(Prefix::Ship { period }) => format!("p{period} ship"),
        Some(Prefix::Growth) => "grows for ever".into(),
        None => "very large".into(),
    }
}

fn choices(ui: &mut Ui, model: &mut Model) {
    let search = &mut *model.next_search;
    table(ui, "search", |ui| {
        row(ui, "Soups", |ui| {
            let parse = |text: &str| match parse_count(text)?.try_into() {
                Ok(count @ 1..) => Ok(count),
                _ => Err("the number is from 1 to 2^64 − 1".to_owned()),
            };
            search.soups = field(ui, "soups", CONTROL_WIDTH, [&grouped(search.soups), ""], parse)
                .unwrap_or(search.soups);
        });
        row(ui, "Symmetry", |ui| {
            let names = SoupSymmetry::ALL.map(|it| format!("{it}: {}", it.description));
            let choices: Vec<_> =
                SoupSymmetry::ALL.into_iter().zip(names.iter().map(String::as_str)).collect();
            drop_down(ui, "soup's symmetry", CONTROL_WIDTH, &mut search.symmetry, &choices);
        });
        row(ui, "Seed", |ui| {
            let typed = field(ui, "soup's seed", CONTROL_WIDTH, [&search.seed, "new each time"], |it| {
                Ok(it.to_owned())
            });
            typed.into_iter().for_each(|seed| search.seed = seed);
        });
    });
}

fn title_of(search: &KeptSearch) -> String {
    let name =
        search.rule.and_then(|rule| rule.name()).map_or_else(|| excerpt(&search.tally.rule), str::to_owned);
    format!("{} of {name}", counted(search.tally.soups(), "soup"))
}

/// Chooses among the tallies of this and earlier starts.
fn kept_searches(ui: &mut Ui, model: &mut Model) {
    let searches = model.sheets.searches();
    let titles: Vec<_> =
        searches.all().iter().map(|it| format!("{} · {}", title_of(it), ago(it.time))).collect();
    let choices: Vec<_> = titles.iter().map(String::as_str).enumerate().collect();
    let (before, mut chosen) = (searches.position(), searches.position());
    let size = egui::vec2(ui.available_width(), button_height(ui));
    // The button that deletes for good is never where the one that asks was, so a double click loses nothing.
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        let is_deleting = &mut model.panels.soups.is_deleting;
        if !*is_deleting {
            *is_deleting =
                icon_button(ui, Icon::Close, "", Look::Quiet).on_hover_text("Delete this tally…").clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                drop_down(ui, "kept searches", ui.available_width(), &mut chosen, &choices)
            });
        } else if primary_button(ui, "Keep it").clicked() {
            *is_deleting = false;
        } else if ui
            .button(RichText::new("Delete this tally for good").color(ui.visuals().error_fg_color))
            .clicked()
        {
            *is_deleting = false;
            model.actions.trigger(SearchAction::Delete);
        }
    });
    if chosen != before {
        model.actions.trigger(SearchAction::Show(chosen));
    }
}

fn buttons(ui: &mut Ui, model: &mut Model) {
    let searches = model.sheets.searches();
    let (is_running, can_resume, has_tally) =
        (searches.is_running(), searches.can_resume(), searches.shown().is_some());
    let mut press = |response: egui::Response, action: Action| {
        if is_first_click(&response) {
            model.panels.soups.is_deleting = false;
            model.actions.trigger(action);
        }
    };
    ui.horizontal(|ui| {
        if is_running {
            press(primary_button(ui, "Stop"), SearchAction::Stop.into());
            return;
        }
        if can_resume {
            press(ui.button("Go on"), SearchAction::Resume.into());
        }
        press(
            primary_button(ui, if has_tally { "New search" } else { "Search soups" }),
            SearchAction::Start.into(),
        );
        if has_tally {
            press(ui.button("Save…"), Action::ChooseFile(FileUse::ExportTally));
        }
    });
}

fn result(
    ui: &mut Ui,
    model: &mut Model,
    Entry { picture, mut words, soup, apgcode }: Entry,
    reader: &Reader,
) {
    let Some(mut row) = ListRow::new(ui, list_row::HEIGHT, 0.0) else { return };
    let is_copied = row.button(ui, "Copy", "Copy its cells as RLE", model.is_by_touch());
    let previews = &mut model.panels.soups.previews;
    if previews.len() > MOST_THUMBNAILS {
        previews.clear();
    }
    let key = format!("{picture} {}", reader.rule.unwrap_or_default());
    let preview = previews.entry(key).or_insert_with(|| {
        let document =
            reader.read(picture.as_bytes()).or_else(|_| reader.read(soup.as_bytes())).ok()?.document;
        Some(Preview::of(document, is_ship(&picture), list_row::thumbnail_pixels(ui)))
    });
    if let Some(speed) = preview.as_ref().and_then(|preview| preview.speed.as_ref()) {
        words[1] = format!("{speed} · {}", words[1]);
    }
    if let Some(Ok(text)) =
        preview.as_ref().filter(|_| is_copied).map(|preview| preview.document.to_rle_without_rule_text())
    {
        model.actions.trigger(ClipboardAction::CopyText(text, "it as RLE"));
    }
    row.paint(ui, preview.as_mut().map(|preview| &mut preview.thumbnail), words, model.settings.theme());
    row.tooltip(|ui| {
        apgcode.iter().chain([&soup]).for_each(|text| {
            _ = ui.add(egui::Label::new(RichText::new(excerpt(text)).monospace()).truncate())
        });
        note(
            ui,
            if apgcode.is_some() {
                "Click to open this soup, with the object marked."
            } else {
                "Click to open this soup."
            },
        );
    });
    if row.response.clicked() {
        model.actions.trigger(AnalysisAction::OpenSoup(soup, apgcode));
    }
}
