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
        let targets = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        let to_pages: Vec<_> = targets.filter_map(|target| Some((target, page_of(target)?))).collect();
        to_pages.iter().for_each(|&(target, _)| self.cache.add_link_hook(target));
        ui.style_mut().interaction.selectable_labels = true;
        CommonMarkViewer::new().enable_scroll_to_heading(true).show(ui, &mut self.cache, text);
        if let Some(&(target, page)) = to_pages.iter().find(|it| self.cache.get_link_hook(it.0) == Some(true))
        {
            self.page = page;
            *self.cache.scroll_to_id_target_mut() = target.split_once('#').map(|(_, section)| section.into());
            ui.ctx().request_repaint();
        }
    }
}

/// The page that a link leads to.
fn page_of(target: &str) -> Option<usize> {
    PAGES.iter().position(|(name, _)| target.starts_with(name))
}

/// The name by which links know a heading, as on GitHub.
fn section_name(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
}

fn title_of(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

/// Without pictures, and with links only within the manual. A table becomes a list, since its cells wouldn't wrap.
fn for_the_window(text: &str) -> String {
    let lines: Vec<_> =
        text.lines().filter(|line| !line.contains("![") && !line.starts_with("<img")).collect();
    let is_rule = |line: &str| line.starts_with("|-") || line.starts_with("| -") || line.starts_with("|:");
    let (mut page, mut headings) = (String::new(), Vec::new());
    for (at, &line) in lines.iter().enumerate().filter(|(_, line)| !is_rule(line)) {
        let line = with_working_links(line);
        let cells = || line.trim_matches('|').split(" | ").map(|cell| cell.trim().to_owned());
        if line.starts_with("##") {
            page += &format!("{line} {{#{}}}", section_name(&line));
        } else if !line.starts_with('|') {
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
        let works = target.starts_with('#') || page_of(target).is_some();
        result += &if works { format!("{start}[{words}]({target})") } else { format!("{start}{words}") };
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
        assert_eq!(for_the_window(page), "See [rules](rules.md#b0) and 9.\n\n- c – d\n");
        assert_eq!(for_the_window("## A soup's name"), "## A soup's name {#a-soups-name}\n");
    }
}
