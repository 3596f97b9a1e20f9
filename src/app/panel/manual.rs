//! The manual: the pages in `docs`, built in so that they are there without a network.

use bevy_egui::egui::{self, Context, Rect, Ui};
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use super::Model;
use super::widgets::drop_down;
use crate::app::panel_state::Modal;

macro_rules! pages {
    ($($name:literal),*) => {
        &[$((concat!($name, ".md"), include_str!(concat!("../../../docs/", $name, ".md")))),*]
    };
}

/// Each with its file's name, in reading order. Those for programmers are left out.
const PAGES: &[(&str, &str)] = pages![
    "window",
    "building",
    "rules",
    "search",
    "finding",
    "scripting",
    "teaching",
    "algorithm",
    "keeping",
    "formats",
    "lifeviewer",
    "browser",
    "player",
    "command-line",
    "limits"
];

#[derive(Default)]
pub(super) struct Manual {
    page: usize,
    /// The page that was last drawn, as [`for_the_window`] made it.
    prepared: Option<(usize, String)>,
    cache: CommonMarkCache,
}

pub(super) fn draw(context: &Context, window: Rect, model: &mut Model) {
    if model.focus.modal != Some(Modal::Manual) {
        return;
    }
    model.titled_modal(context, "Manual", 760.0, |ui, model| {
        let manual = &mut model.panels.manual;
        let titles: Vec<_> = PAGES.iter().map(|(_, text)| title_of(text)).enumerate().collect();
        ui.horizontal(|ui| drop_down(ui, "manual's page", 220.0, &mut manual.page, &titles));
        ui.separator();
        let (height, width) = (window.height() - 170.0, ui.available_width());
        let scroll = egui::ScrollArea::vertical().id_salt(manual.page).auto_shrink(false);
        scroll.max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.set_max_width(width - 14.0);
            manual.show(ui);
        });
    });
}

impl Manual {
    fn show(&mut self, ui: &mut Ui) {
        self.prepared.take_if(|(page, _)| *page != self.page);
        let (_, text) = self.prepared.get_or_insert_with(|| (self.page, for_the_window(PAGES[self.page].1)));
        PAGES.iter().for_each(|(name, _)| self.cache.add_link_hook(*name));
        ui.style_mut().interaction.selectable_labels = true;
        CommonMarkViewer::new().show(ui, &mut self.cache, text);
        if let Some(page) = PAGES.iter().position(|(name, _)| self.cache.get_link_hook(name) == Some(true)) {
            self.page = page;
        }
    }
}

fn title_of(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

/// Without pictures, and with links only to other pages. A table becomes a list, since its cells wouldn't wrap.
fn for_the_window(text: &str) -> String {
    let lines: Vec<_> =
        text.lines().filter(|line| !line.contains("![") && !line.starts_with("<img")).collect();
    let is_rule = |line: &str| line.starts_with("|-") || line.starts_with("| -") || line.starts_with("|:");
    let (mut page, mut headings) = (String::new(), Vec::new());
    for (at, &line) in lines.iter().enumerate().filter(|(_, line)| !is_rule(line)) {
        let line = with_working_links(line);
        let cells = || line.trim_matches('|').split(" | ").map(|cell| cell.trim().to_owned());
        if !line.starts_with('|') {
            page += &line;
        } else if lines.get(at + 1).is_some_and(|next| is_rule(next)) {
            headings = cells().collect();
        } else {
            let named =
                |(cell, heading)| if headings.len() > 2 { format!("{heading}: {cell}") } else { cell };
            let rest: Vec<_> =
                cells().zip(&headings).skip(1).filter(|it| !it.0.is_empty()).map(named).collect();
            page += &format!("- {} – {}", cells().next().unwrap_or_default(), rest.join(" · "));
        }
        page.push('\n');
    }
    page
}

fn with_working_links(mut line: &str) -> String {
    let mut result = String::new();
    while let Some((before, after)) = line.split_once("](")
        && let Some((start, words)) = before.rsplit_once('[')
        && let Some((target, rest)) = after.split_once(')')
    {
        result += &match PAGES.iter().find(|(name, _)| target.starts_with(name)) {
            Some((name, _)) => format!("{start}[{words}]({name})"),
            None => format!("{start}{words}"),
        };
        line = rest;
    }
    result + line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_keeps_its_words_and_only_the_links_that_work() {
        let page = "![A gun](gun.gif)\nSee [rules](rules.md#b0) and [9](../src/x.rs).\n| A | B |\n|---|---|\n| c | d |\n";
        assert_eq!(for_the_window(page), "See [rules](rules.md) and 9.\n\n- c – d\n");
    }
}
