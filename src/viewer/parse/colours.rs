//! `COLOR`.

use color::Srgb;

use crate::model::rule::{Law, Rule};
use crate::support::text::excerpt;
use crate::viewer::ViewerScript;
use crate::viewer::arguments::Arguments;
use crate::viewer::ignored::Mistake;
use crate::viewer::labels::LabelStyle;
use crate::viewer::look::{Look, Rgb};

/// What LifeViewer calls the states of a History rule.
const HISTORY_STATES: [&str; 7] = ["OFF", "ON", "HISTORY", "MARK1", "MARKOFF", "MARK2", "KILL"];

pub(super) fn read(
    arguments: &mut Arguments,
    rule: &Rule,
    script: &mut ViewerScript,
    label_style: &mut LabelStyle,
) -> Result<(), Mistake> {
    let target = arguments.take(Some).ok_or(Mistake::needs("something to colour"))?;
    let colour = read_colour(arguments)?;
    let look = &mut script.colours;
    let state = HISTORY_STATES.iter().position(|&name| name == target).or(target.parse().ok());
    match (target, state, rule.law()) {
        ("BACKGROUND", ..) | (_, Some(0), _) => look.background = Some(colour),
        ("ALIVE", ..) | (_, Some(1), _) => look.alive = Some(colour),
        (_, Some(state), _) if state < rule.states().into() => set_state(look, state as u8, colour),
        ("DEAD", _, Law::Marked(..)) => set_state(look, 2, colour),
        ("DYING", _, Law::Generations(..) | Law::Range(_)) => look.trail = Some(colour),
        ("GRID", ..) => look.grid_line = Some(colour),
        ("GRIDMAJOR", ..) => look.major_line = Some(colour),
        ("TEXT", ..) => look.caption = Some(colour),
        ("LABEL", ..) => label_style.colour = Some(colour),
        _ => script.ignored.add(&format!("COLOR {}", excerpt(target))),
    }
    Ok(())
}

fn set_state(look: &mut Look, state: u8, colour: Rgb) {
    look.states.retain(|&(other, _)| other != state);
    look.states.push((state, colour));
}

/// Three numbers, `#rrggbb`, or a name from CSS.
fn read_colour(arguments: &mut Arguments) -> Result<Rgb, Mistake> {
    if arguments.has_number() {
        let mut part = || arguments.number(0.0..=255.0).map(|part| part as u8);
        return Ok([part()?, part()?, part()?]);
    }
    let name = arguments.name("a colour")?;
    let colour = color::parse_color(name).map_err(|_| Mistake::unknown(name, "colour"))?;
    let [red, green, blue, _] = colour.to_alpha_color::<Srgb>().to_rgba8().to_u8_array();
    Ok([red, green, blue])
}
