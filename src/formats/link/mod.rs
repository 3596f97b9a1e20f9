//! Share links: a pattern and how to show it, all in the fragment of an address, which no server sees.
//!
//! `docs/browser.md` gives the format. A link is a stranger's text, so it has limits and can name no file.

mod cells;
mod error;
mod lens;

use std::sync::Arc;

use percent_encoding::percent_decode_str;

pub(crate) use self::error::LinkError;
use crate::formats::draft::MOST_LISTED;
use crate::formats::library;
use crate::formats::{Document, Loaded, Reader, apgcode, soup};
use crate::model::pattern::Point;
use crate::model::{LensPlace, Viewpoint};
use crate::support::text::{excerpt, parse_coordinate, parse_count};

/// Version 2 stores Larger than Life with B0 inverted, and 3 adds the view's span and the lens's place. A link is made
/// as the lowest version that can hold it, so that older releases open what they can.
const VERSION: u128 = 3;
/// Browsers take about twice this.
const MOST_CHARACTERS: usize = 500_000;
const LONGEST_FIELD: usize = 5000;

/// How the pattern is to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Showing {
    /// The generation to run to.
    pub(crate) generation: Option<u128>,
    pub(crate) view: Option<Viewpoint>,
    /// The width and height in cells, about the view's centre, that must be in sight on a smaller screen too.
    pub(crate) span: Option<[u64; 2]>,
    pub(crate) has_lens: bool,
    /// Whether the lens is to use Kruse's names or ours. `None` leaves that to the reader.
    pub(crate) has_kruse_names: Option<bool>,
    pub(crate) is_running: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Link {
    version: u128,
    cells: Cells,
    rule: Option<String>,
    /// The cells in the order in which their file listed them, for CreateLists to read.
    lines: Option<Arc<[Point]>>,
    pub(crate) showing: Showing,
    pub(crate) lens_place: Option<LensPlace>,
}

#[derive(Clone, Debug, PartialEq)]
enum Cells {
    /// By a name in the library, an apgcode or a soup.
    Named(String),
    Packed(String),
}

impl Link {
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn to(document: &Document, showing: Showing) -> Result<Self, LinkError> {
        let packed = cells::pack(document).filter(|packed| packed.len() + 300 <= MOST_CHARACTERS);
        let cells = Cells::Packed(packed.ok_or(LinkError::TooLargeToMake)?);
        let version = if showing.span.is_some() || showing.has_kruse_names.is_some() {
            3
        } else if document.rule.inverts_larger_than_life() {
            2
        } else {
            1
        };
        Ok(Self { version, cells, rule: None, lines: None, showing, lens_place: None })
    }

    /// Adds what the lens needs to show the same lists at the same step.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn with_lens(
        self,
        lens_place: Option<LensPlace>,
        lines: Option<Arc<[Point]>>,
    ) -> Result<Self, LinkError> {
        let link = Self { version: 3, lens_place, lines, ..self };
        if link.address("").len() > MOST_CHARACTERS { Err(LinkError::TooLargeToMake) } else { Ok(link) }
    }

    /// The fragment of the link that `text` starts with, even if mail has wrapped it or a sentence encloses it.
    pub(crate) fn find(text: &str) -> Option<String> {
        let text = text.trim_start_matches(|c: char| c.is_whitespace() || "\u{feff}\"'“(<>".contains(c));
        let mut words = text.split_whitespace();
        let (page, start) = words.next()?.split_once('#')?;
        let alone = start.trim_end_matches(|c: char| "\"'”).,;>".contains(c));
        let is_address = ["http://", "https://", "file://"].iter().any(|scheme| page.starts_with(scheme));
        if start.starts_with("v=") && (is_address || page.is_empty()) {
            let whole: String =
                [start].into_iter().chain(words.map(|it| it.trim_start_matches('>'))).collect();
            return Some(if whole.contains("cells=") { whole } else { alone.into() });
        }
        // Other sites' addresses have fragments too.
        let is_ours =
            is_address && words.next().is_none() && Self::parse(alone).is_ok_and(|it| it.is_known());
        is_ours.then(|| alone.into())
    }

    fn is_known(&self) -> bool {
        match &self.cells {
            Cells::Named(name) => is_code(name) || Document::built_in(name).is_some(),
            Cells::Packed(_) => true,
        }
    }

    /// Reads what follows the `#`. The cells aren't looked at yet, so it is quick.
    pub(crate) fn parse(fragment: &str) -> Result<Self, LinkError> {
        if fragment.len() > MOST_CHARACTERS {
            return Err(LinkError::TooLong(MOST_CHARACTERS));
        }
        let (mut version, mut cells, mut rule, mut showing) = (1, Vec::new(), None, Showing::default());
        let (mut lines, mut lens_place) = (None, None);
        let fields = fragment.split('&').map(|field| field.trim_start_matches("amp;"));
        for field in fields.filter(|field| !field.is_empty()) {
            let (key, raw) = field.split_once('=').unwrap_or((field, ""));
            let holds_cells = matches!(key, "cells" | "lines") || lens::CANDIDATES.contains(&key);
            if !holds_cells && field.len() > LONGEST_FIELD {
                return Err(LinkError::BadField(excerpt(key), "it is too long".into()));
            }
            let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
            let (value, bad) = (decode(raw), |cause| LinkError::BadField(excerpt(key), cause));
            let flag = || match &*value {
                "" | "1" | "true" => Ok(true),
                "0" | "false" => Ok(false),
                _ => Err(bad("it can be only 1 or 0".into())),
            };
            match key {
                "v" => {
                    version = parse_count(&value).map_err(bad)?;
                    if version > VERSION {
                        return Err(LinkError::TooNew);
                    }
                }
                "generation" => showing.generation = Some(parse_count(&value).map_err(bad)?),
                "view" => showing.view = Some(parse_view(&value).map_err(bad)?),
                "lens" => showing.has_lens = flag()?,
                "span" => showing.span = Some(parse_span(&value).map_err(bad)?),
                "kruse" => showing.has_kruse_names = Some(flag()?),
                "step" => {
                    let place = lens_place.get_or_insert(lens::START);
                    (place.stage, place.entries_done) = lens::parse_step(&value).map_err(bad)?;
                }
                _ if let Some(list) = lens::CANDIDATES.iter().position(|&name| name == key) => {
                    let candidates = lens_place.get_or_insert(lens::START).candidates.get_or_insert_default();
                    candidates[list] = lens::parse_cells(&value, LensPlace::MOST_CANDIDATES).map_err(bad)?;
                }
                "lines" => {
                    let cells = lens::parse_cells(&value, MOST_LISTED).map_err(bad)?;
                    lines = Some(cells.into_iter().map(|(x, y)| Point::new(x, y)).collect());
                }
                "run" => showing.is_running = flag()?,
                // The page reads this one itself, and starts the player in place of the app.
                "embed" => _ = flag()?,
                "rule" => rule = Some(value),
                "cells" => cells.push(Cells::Packed(value)),
                "pattern" => cells.push(Cells::Named(value)),
                _ if key == field => cells.push(Cells::Named(decode(key))),
                _ => return Err(LinkError::UnknownField(excerpt(key))),
            }
        }
        match <[_; 1]>::try_from(cells) {
            Ok([cells]) => Ok(Self { version, cells, rule, lines, showing, lens_place }),
            Err(cells) if cells.is_empty() => Err(LinkError::NoPattern),
            Err(_) => Err(LinkError::TwoPatterns),
        }
    }

    /// The pattern as the link holds it, before any running.
    pub(crate) fn read(&self, reader: Reader) -> Result<Loaded, LinkError> {
        // A rule that is to be replaced needn't be usable.
        let own_rule = self.rule.as_ref().filter(|_| reader.rule.is_none());
        let rule = own_rule.map(|rule| reader.parse_rule(rule)).transpose();
        let rule = rule.map_err(|error| LinkError::BadField("rule".into(), error.to_string()))?;
        let keeps_its_rule = reader.rule.is_none();
        let reader = Reader { rule: reader.rule.or(rule), ..reader };
        let mut loaded = match &self.cells {
            Cells::Packed(packed) => reader.read(cells::unpack(packed)?.as_bytes())?,
            Cells::Named(name) if is_code(name) => reader.read(name.as_bytes())?,
            Cells::Named(name) => {
                library::load(name, &reader).ok_or_else(|| LinkError::unknown_name(name))?
            }
        };
        loaded.drop_b0_warning();
        loaded.listed = self.lines.clone().or(loaded.listed);
        if self.version < 2 && keeps_its_rule {
            loaded.document.rule = loaded.document.rule.migrated_from_uninverted_b0();
        }
        match self.showing.generation {
            Some(generation) if generation < loaded.document.generation => Err(LinkError::BadField(
                "generation".into(),
                format!("its cells are already at generation {}", loaded.document.generation),
            )),
            _ => Ok(loaded),
        }
    }

    /// The whole address, for the page at `page`. The cells come last, so that a link which is cut short is refused.
    pub(crate) fn address(&self, page: &str) -> String {
        let Showing { generation, view, span, has_lens, has_kruse_names, is_running } = self.showing;
        let page = page.trim().split('#').next().unwrap_or_default();
        let mut text = format!("{}#v={}", encode(page, NOT_IN_ADDRESS), self.version);
        let mut add = |key: &str, value: Option<String>| {
            if let Some(value) = value {
                text += &format!("&{key}={}", encode(&value, NOT_IN_FIELD));
            }
        };
        add("generation", generation.map(|generation| generation.to_string()));
        add(
            "view",
            view.map(|Viewpoint { centre: (x, y), pixels_per_cell }| format!("{x},{y},{pixels_per_cell}")),
        );
        add("span", span.map(|[width, height]| format!("{width},{height}")));
        for (key, is_on) in [("lens", has_lens), ("run", is_running)] {
            add(key, is_on.then(|| "1".into()));
        }
        add("kruse", has_kruse_names.map(|is_on| u8::from(is_on).to_string()));
        add("step", self.lens_place.as_ref().and_then(lens::write_step));
        if let Some(LensPlace { candidates: Some(lists), .. }) = &self.lens_place {
            for (key, cells) in lens::CANDIDATES.into_iter().zip(lists) {
                add(key, Some(lens::write_cells(cells.iter().copied())));
            }
        }
        add(
            "lines",
            self.lines.as_ref().map(|cells| lens::write_cells(cells.iter().map(|cell| (cell.x, cell.y)))),
        );
        add("rule", self.rule.clone());
        match &self.cells {
            Cells::Named(name) => add("pattern", Some(name.clone())),
            Cells::Packed(packed) => add("cells", Some(packed.clone())),
        }
        text
    }

    /// HTML that shows it within another page, in the player.
    #[cfg_attr(not(feature = "window"), allow(dead_code))]
    pub(crate) fn as_html(&self, page: &str) -> String {
        let address = self.address(page).replace('&', "&amp;");
        let page = address.split(['#', '?']).next().unwrap_or_default();
        let folder = match page.rsplit_once('/') {
            Some((folder, file)) if file.is_empty() || file.ends_with(".html") => folder,
            _ => page,
        };
        format!(
            "<script src=\"{folder}/vivify-player.js\"></script>\n<vivify-player link=\"{address}\"></vivify-player>"
        )
    }
}

const NOT_IN_ADDRESS: &percent_encoding::AsciiSet =
    &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'\'').add(b'<').add(b'>');
const NOT_IN_FIELD: &percent_encoding::AsciiSet = &NOT_IN_ADDRESS.add(b'&').add(b'%').add(b'#');

fn encode(text: &str, set: &'static percent_encoding::AsciiSet) -> String {
    percent_encoding::utf8_percent_encode(text, set).to_string()
}

fn is_code(name: &str) -> bool {
    apgcode::is_in(name) || soup::find(name).is_some()
}

fn parse_span(text: &str) -> Result<[u64; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|&cells| cells > 0);
    let sides = text.split_once(',').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "it must be a width and a height in cells, such as 40,30".into())
}

fn parse_view(text: &str) -> Result<Viewpoint, String> {
    let [x, y, zoom] = text.split(',').collect::<Vec<_>>()[..] else {
        return Err("it must be x, y and the pixels for a cell, such as 0,0,12".into());
    };
    let pixels_per_cell = zoom.parse().ok().filter(|pixels: &f64| pixels.is_finite() && *pixels > 0.0);
    Ok(Viewpoint {
        centre: (parse_coordinate(x)?, parse_coordinate(y)?),
        pixels_per_cell: pixels_per_cell.ok_or("the pixels for a cell must be a number above 0")?,
    })
}

#[cfg(test)]
mod tests;
