//! Thousands of random actions, held to a model that keeps every generation and steps them plainly.

use fastrand::Rng;

use super::*;
use crate::app::lens::Lens;
use crate::app::picking::Tool;
use crate::app::settings::Settings;
use crate::engine::Engine;
use crate::pattern::Turn;

#[derive(Clone)]
struct Story {
    /// Every generation seen, from 0, and whether an edit made it.
    moments: Vec<(Moment, bool)>,
    now: usize,
}

struct Model {
    story: Story,
    /// Each step says whether it is a run, since runs in a row are undone together.
    undo: Vec<(Story, bool)>,
    redo: Vec<(Story, bool)>,
    /// How many phases of the next generation have been run.
    phases: u8,
}

impl Model {
    fn moment(&self) -> &Moment {
        &self.story.moments[self.story.now].0
    }

    fn go_to(&mut self, generation: usize) {
        let moments = &mut self.story.moments;
        (moments.len()..=generation).for_each(|at| moments.push((step_plainly(&moments[at - 1].0), false)));
        (self.story.now, self.phases) = (generation, 0);
    }

    fn push(&mut self, is_run: bool) {
        self.undo.push((self.story.clone(), is_run));
        self.redo.clear();
    }

    fn record_run(&mut self) {
        if !(self.undo.last().is_some_and(|step| step.1) && self.redo.is_empty()) {
            self.push(true);
        }
    }

    fn begin_run(&mut self) {
        if self.story.moments[self.story.now + 1..].iter().any(|later| later.1) {
            self.push(true);
            self.story.moments.truncate(self.story.now + 1);
            self.story.moments[self.story.now].1 = true;
        } else {
            self.record_run();
        }
    }

    fn complete_generation(&mut self) {
        self.go_to(self.story.now + usize::from(self.phases > 0));
    }

    fn edit(&mut self, change: impl FnOnce(Moment) -> Moment) {
        self.complete_generation();
        self.push(false);
        let Moment { pattern, rule, generation } = change(self.moment().clone());
        self.story.moments.truncate(self.story.now);
        self.story.moments.push((Moment::new(pattern, rule, generation), true));
    }

    fn open(&mut self, moment: Moment) {
        self.complete_generation();
        self.push(false);
        self.story = Story { moments: vec![(moment, true)], now: 0 };
    }

    fn travel(&mut self, backward: bool) {
        let (from, to) =
            if backward { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        if let Some((story, is_run)) = from.pop() {
            to.push((std::mem::replace(&mut self.story, story), is_run));
            self.phases = 0;
        }
    }
}

fn act_at_random(random: &mut Rng, app: &mut Harness, model: &mut Model) {
    let now = model.story.now;
    match random.u8(..16) {
        0..3 => {
            let (cell, alive) = ((random.i64(-6..6), random.i64(-6..6)), random.bool());
            app.act(Action::Use(Tool::Draw));
            app.look_at((0, 0), 12.0);
            app.get_mut::<Notices>().0.clear();
            app.drag(if alive { MouseButton::Left } else { MouseButton::Right }, cell, cell);
            if model.phases > 0 || model.moment().pattern.is_alive(Point::new(cell.0, cell.1)) != alive {
                let change = if alive { Pattern::union } else { Pattern::without };
                model.edit(|old| Moment { pattern: change(&old.pattern, &cells(&[cell])), ..old });
            }
        }
        3 => {
            app.act(Action::Step);
            model.begin_run();
            model.go_to(now + 1);
        }
        4 => {
            app.press("Enter");
            app.until(|app| app.moment().generation > now as u128);
            app.press("Enter");
            model.begin_run();
            model.go_to(app.moment().generation as usize);
        }
        5 | 6 if app.get::<Lens>().is_on => {
            app.act(Action::StepPhase);
            model.begin_run();
            model.phases += 1;
            if model.phases == 4 {
                model.complete_generation();
            }
        }
        5..=7 => {
            app.act(Action::ToggleLens);
            model.complete_generation();
        }
        8 => {
            app.act(Action::StepBack);
            model.go_to(now.saturating_sub(usize::from(model.phases == 0)));
        }
        9 => {
            let generation = random.usize(..model.story.moments.len() + 4);
            app.act(Action::GoTo(generation as u128));
            if generation >= model.story.moments.len() {
                model.record_run();
            }
            model.go_to(generation);
        }
        10 | 11 => {
            let backward = random.u8(..3) > 0;
            app.act(if backward { Action::Undo } else { Action::Redo });
            model.travel(backward);
        }
        12 => app.get_mut::<Settings>().engine = Engine::ALL[random.usize(..4)],
        13 => {
            let law = ["B3/S23", "B36/S23", "B2-a/S12", "B03/S23", "B2/S34H"][random.usize(..5)];
            let rule =
                format!("{law}{}", ["", ":T600,600", ":K600*,600"][random.usize(..3)]).parse().unwrap();
            app.act(Action::SetRule(rule));
            if rule != model.moment().rule {
                model.edit(|old| Moment { rule, ..old });
            }
        }
        14 if model.phases == 0 && !model.moment().pattern.is_empty() => {
            app.act(Action::SelectAll);
            app.act(Action::Turn(Turn::FLIP_X));
            let bounds = model.moment().pattern.bounds().unwrap();
            let mirrored = |cell: Point| Point::new(bounds.left + bounds.right - cell.x, cell.y);
            model.edit(|old| Moment { pattern: old.pattern.cells().map(mirrored).collect(), ..old });
        }
        _ => {
            let name = ["glider", "r-pentomino", "toad", EMPTY][random.usize(..4)];
            app.open(name);
            model.open(loaded(name).document.moment());
        }
    }
    app.settle();
}

#[test]
fn the_app_agrees_with_a_plain_model() {
    for seed in 0..4 {
        let (random, mut app) = (&mut Rng::with_seed(seed), Harness::with("acorn"));
        app.get_mut::<Settings>().side_panel = false;
        let story = Story { moments: vec![(app.moment(), true)], now: 0 };
        let blank = Story { moments: vec![(Moment::default(), true)], now: 0 };
        let mut model = Model { story, undo: vec![(blank, false)], redo: Vec::new(), phases: 0 };
        for count in 0..750 {
            act_at_random(random, &mut app, &mut model);
            let found = (app.moment(), app.get::<Grid>().is_mid_generation());
            assert_eq!(found, (model.moment().clone(), model.phases > 0), "seed {seed}, action {count}");
        }
    }
}
