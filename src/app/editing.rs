//! Changes to the grid as a whole, and the ghost: a pattern that follows the pointer until it is placed.

use bevy::prelude::*;

use super::action::Action;
use super::camera::{Follow, View};
use super::history::Editor;
use super::picking::Tool;
use super::selection::{Reworked, Selection};
use super::settings::Settings;
use super::tasks::Tasks;
use crate::engine::Moment;
use crate::formats::{Document, Loaded};
use crate::pattern::{Pattern, Point, Rect, Soup};
use crate::rule::{Rule, Topology};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ghost>().add_observer(pick_up).add_observer(turn_ghost).add_observer(escape);
    app.add_observer(edit_grid).add_observer(fill_randomly).add_observer(open_soup);
}

#[derive(Resource, Default)]
pub(super) struct Ghost(Option<(Pattern, Rect)>);

/// Makes a pattern the ghost.
#[derive(Event)]
pub(super) struct PickUp(pub(super) Loaded);

impl Ghost {
    pub(super) fn is_held(&self) -> bool {
        self.0.is_some()
    }

    /// The cells, how far to move them to centre them on `cell`, and where they then lie.
    pub(super) fn over(&self, cell: Point) -> Option<(&Pattern, Point, Rect)> {
        let (pattern, bounds) = self.0.as_ref()?;
        let offset = cell - bounds.centre();
        Some((pattern, offset, bounds.moved(offset)))
    }

    /// Adds the ghost's cells to the grid, and lets go of it unless it is to be kept for another copy.
    pub(super) fn place(&mut self, cell: Point, keep: bool, editor: &mut Editor) {
        let Some(cells) = self.over(cell).and_then(|(pattern, offset, _)| pattern.moved(offset)) else {
            return;
        };
        editor.begin("placing a pattern");
        editor.set_pattern(editor.grid.pattern().union(&cells));
        *editor.selection = Selection::default();
        self.0 = self.0.take().filter(|_| keep);
    }
}

fn pick_up(picked: On<PickUp>, mut ghost: ResMut<Ghost>, mut editor: Editor) {
    let Loaded { document, warnings } = &picked.0;
    editor.notices.warn_all(warnings);
    ghost.0 = document.pattern.bounds().map(|bounds| (document.pattern.clone(), bounds));
    let ours = editor.grid.moment().rule;
    if !ghost.is_held() {
        editor.notices.tell("That pattern has no live cells.");
    } else if !document.rule.acts_like(&ours) {
        let [theirs, ours_named] = [document.rule, ours]
            .map(|rule| rule.name().map_or_else(|| rule.on(Topology::PLANE).to_string(), str::to_owned));
        let text = format!("That pattern's rule is {theirs}, but this grid runs {ours_named}.");
        editor.notices.offer(
            text,
            "Switch to its rule".into(),
            Action::SetRule(document.rule.on(ours.topology())),
        );
    }
}

fn turn_ghost(action: On<Action>, mut ghost: ResMut<Ghost>) {
    if let (Action::Turn(turn), Some((pattern, bounds))) = (*action, &mut ghost.0)
        && let Some(turned) = pattern.turned(turn, *bounds)
    {
        (*pattern, *bounds) = (turned, turn.in_place(*bounds));
    }
}

fn escape(action: On<Action>, mut ghost: ResMut<Ghost>, mut editor: Editor, mut tasks: Tasks) {
    if *action != Action::Escape || tasks.cancel_all() {
        return;
    }
    if editor.playback.goal.is_some() {
        editor.playback.stop();
    } else if ghost.is_held() {
        ghost.0 = None;
    } else if editor.playback.is_running() {
        editor.playback.stop();
    } else if editor.selection.area.is_some() {
        *editor.selection = Selection::default();
    } else {
        editor.notices.0.clear();
    }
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
