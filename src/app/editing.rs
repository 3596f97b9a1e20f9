//! Changes to the grid as a whole: clearing it, changing its rule, and filling it at random.

use bevy::prelude::*;

use super::action::Action;
use super::camera::{Follow, View};
use super::history::Editor;
use super::picking::Tool;
use super::selection::{Reworked, Selection};
use super::settings::Settings;
use super::tasks::Tasks;
use crate::engine::Moment;
use crate::formats::Document;
use crate::pattern::{Pattern, Point, Rect, Soup};
use crate::rule::Rule;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(edit_grid).add_observer(fill_randomly).add_observer(open_soup);
}

fn edit_grid(action: On<Action>, mut editor: Editor, mut view: ResMut<View>, mut tool: ResMut<Tool>) {
    match *action {
        Action::Clear => {
            editor.begin("clearing");
            let rule = editor.grid.moment().rule;
            editor.open(&Document { rule, ..default() }, None);
            (view.follow, *tool) = (Follow::Nothing, Tool::Draw);
            // An empty grid is for drawing on.
            if view.zoom.texel_level() > 0
                || view.visible_cells().intersection(rule.topology().area()).is_none()
            {
                view.fit_grid(&editor.grid);
            }
        }
        Action::SetRule(rule) if rule != editor.grid.moment().rule => {
            editor.begin("changing the rule");
            let before = editor.grid.moment().clone();
            let pattern = brought_onto(&before.pattern, &rule)
                .inspect(|_| editor.notices.tell("The pattern was moved onto the grid."));
            editor.set_moment(Moment {
                pattern: pattern.unwrap_or(before.pattern),
                rule,
                generation: before.generation,
            });
            if rule.topology() != before.rule.topology() && !rule.topology().is_plane() {
                view.fit_grid(&editor.grid);
            }
        }
        _ => {}
    }
}

/// The pattern in the middle of the rule's grid, if it doesn't fit where it is but would there.
fn brought_onto(pattern: &Pattern, rule: &Rule) -> Option<Pattern> {
    let (bounds, grid) = (pattern.bounds()?, rule.topology().area());
    let offset = Point::default() - bounds.centre();
    (!grid.encloses(bounds) && grid.encloses(bounds.moved(offset))).then(|| pattern.moved(offset))?
}

/// A soup that takes the place of everything.
#[derive(Event)]
struct NewSoup(Document);

fn fill_randomly(action: On<Action>, mut editor: Editor, mut settings: ResMut<Settings>, mut tasks: Tasks) {
    if *action != Action::FillRandomly {
        return;
    }
    if settings.fresh_seed {
        settings.soup.seed = fastrand::u64(1..1_000_000);
    }
    let (soup, basis, selection) = (settings.soup, editor.hold_still(), editor.selection.clone());
    let grid = basis.rule.topology().area();
    let side = settings.soup_side.max(1);
    let square =
        Rect::sized(Point::new(-i64::from(side / 2), -i64::from(side / 2)), side.into(), side.into());
    let wanted = selection.area.unwrap_or(if grid.area() <= Soup::LARGEST { grid } else { square });
    let Some(area) = wanted.intersection(grid) else {
        return editor.notices.tell("The selection is off the grid.");
    };
    if area.area() > Soup::LARGEST || area.width().max(area.height()) > 1 << 20 {
        return editor
            .notices
            .error("That is too much to fill: the limit is 16,384 × 16,384 cells, and a million on a side.");
    }
    let may_be_slow = area.area() > 1 << 20 || editor.grid.is_large();
    if selection.area.is_none() {
        let name = Some(format!("Soup {}", soup.seed));
        return tasks.run("Filling", may_be_slow, move |_| {
            Ok(NewSoup(Document { pattern: soup.fill(area), rule: basis.rule, name, ..default() }))
        });
    }
    if may_be_slow {
        editor.playback.stop();
    }
    tasks.run("Filling", may_be_slow, move |_| {
        let selection = Selection::of_layers(area, soup.fill(area), basis.pattern.outside(area));
        Ok(Reworked { label: "random fill", basis, selection })
    });
}

fn open_soup(soup: On<NewSoup>, mut editor: Editor, mut view: ResMut<View>) {
    let was_running = editor.playback.is_running();
    editor.begin("random fill");
    editor.open(&soup.0, None);
    editor.details.is_unsaved = true;
    if was_running {
        editor.playback.start();
    }
    view.fit_grid(&editor.grid);
}
