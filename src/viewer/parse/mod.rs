//! From a script's words to what they mean. A command that is ignored or malformed is noted, and reading goes on.

mod colours;
mod labels;
mod pastes;
mod route;

use std::sync::Arc;

use labels::LabelReader;
use pastes::PasteReader;
use route::RouteReader;

use super::arguments::Arguments;
use super::ignored::Mistake;
use super::{ViewerScript, names};
use crate::formats::viewer_script::{Anchor, Word};
use crate::model::pattern::Point;
use crate::model::rule::Rule;

const LONGEST_TEXT: u64 = 2_000;

/// Whether a reader had a command.
#[derive(PartialEq)]
enum Known {
    Yes,
    No,
}

type Outcome = Result<Known, Mistake>;

struct Parser<'a> {
    arguments: Arguments<'a>,
    rule: Rule,
    script: ViewerScript,
    route: RouteReader,
    labels: LabelReader,
    pastes: PasteReader<'a>,
    /// `XOFFSET` and `YOFFSET`, which move the pattern. Here everything else moves the other way.
    offset: Point,
}

pub(super) fn parse(words: &[Word], rule: Rule, anchor: Anchor) -> ViewerScript {
    let mut parser = Parser {
        arguments: Arguments { words },
        rule,
        script: ViewerScript { first_generation: anchor.generation, ..ViewerScript::default() },
        route: RouteReader::new(rule.tiling()),
        labels: LabelReader::default(),
        pastes: PasteReader::new(rule, anchor.generation),
        offset: Point::default(),
    };
    while let Some(word) = parser.arguments.next() {
        match word {
            Word::Text(caption) => match read_text(caption) {
                Ok(caption) => parser.route.set_caption(caption),
                Err(mistake) => parser.script.ignored.add_mistake("a caption", &mistake),
            },
            Word::Plain(word) => parser.read_word(word),
        }
    }
    parser.finish(anchor.middle())
}

/// A label's or a caption's.
fn read_text(text: &str) -> Result<String, Mistake> {
    if text.chars().count() as u64 > LONGEST_TEXT {
        return Err(Mistake::PastLimit(LONGEST_TEXT, "characters"));
    }
    Ok(text.replace("\\n", "\n"))
}

impl Parser<'_> {
    fn read_word(&mut self, word: &str) {
        let Some(command) = names::command(word) else {
            self.script.ignored.add_unknown(word);
            return self.skip_arguments(word);
        };
        match self.read_command(command) {
            Ok(Known::Yes) => {
                self.script.commands.insert(command);
                return;
            }
            Ok(Known::No) => self.script.ignored.add(command),
            Err(mistake) => self.script.ignored.add_mistake(command, &mistake),
        }
        self.skip_arguments(command);
    }

    fn skip_arguments(&mut self, command: &str) {
        if command == "SHADER" {
            self.arguments.next();
        }
        self.arguments.skip();
        if ["TITLE", "LABEL"].contains(&command) {
            self.arguments.text();
        }
    }

    fn read_command(&mut self, command: &'static str) -> Outcome {
        let Self { arguments, script, .. } = self;
        match command {
            // These only keep LifeViewer from complaining, or ask for what Vivify always does.
            "SUPPRESS" | "HARDRESET" => {}
            "AUTOSTART" => script.starts_running = !arguments.accept("OFF"),
            "HISTORYFIT" => script.fits_history = !arguments.accept("OFF"),
            "STARTFROM" => {
                script.opens_at = Some(script.first_generation.saturating_add(arguments.count(0)?))
            }
            "WIDTH" => script.size[0] = Some(arguments.number(16.0..=4096.0)? as u32),
            "HEIGHT" => script.size[1] = Some(arguments.number(16.0..=4096.0)? as u32),
            "GRIDMAJOR" => script.colours.major_every = Some(arguments.number(0.0..=1000.0)? as u32),
            "XOFFSET" | "YOFFSET" if !self.rule.topology().is_plane() => {
                return Err(Mistake::Unusable("on a bounded grid"));
            }
            "XOFFSET" => self.offset.x = arguments.coordinate()? as i64,
            "YOFFSET" => self.offset.y = arguments.coordinate()? as i64,
            "COLOR" => colours::read(arguments, &self.rule, script, &mut self.labels.style)?,
            "RLE" | "RECIPE" => return self.pastes.read(command, arguments),
            _ if command.starts_with("PASTE") => return self.pastes.read(command, arguments),
            _ if command.starts_with("LABEL") => return self.labels.read(command, arguments),
            _ => return self.route.read(command, arguments),
        }
        Ok(Known::Yes)
    }

    /// `middle` is half the pattern's size.
    fn finish(self, middle: Point) -> ViewerScript {
        let Self { mut script, offset, .. } = self;
        // LifeViewer's grid has its middle at the middle of the cells, where Vivify's plane has their corner.
        let zero = Point::default();
        let (origin, paste_origin) =
            if self.rule.topology().is_plane() { (middle, zero) } else { (zero, zero - middle) };
        script.origin = origin - offset;
        script.pastes = Arc::new(self.pastes.finish(paste_origin - offset));
        script.labels = self.labels.finish(zero - offset);
        self.route.finish(&mut script);
        script
    }
}
