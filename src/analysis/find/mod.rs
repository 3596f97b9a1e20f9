//! Finding patterns: parents, still lifes, oscillators, ships and collisions.
//!
//! [`find`] takes a [`Problem`] and gives an [`Outcome`]. A [`Finder`] does the same, and can go on to the next solution.
//!
//! 1. [`plan`] checks the problem, and chooses a method. No one method suits all:
//!    - [`sat`] for parents and still lifes;
//!    - [`boxed`] for oscillators and ships in a box;
//!    - [`rows`] for narrow ships of any length;
//!    - [`collisions`] for gliders.
//! 2. The method runs on several threads, under a [`watch`] that stops it and shows how far it has come.
//! 3. [`check`] runs each solution on an engine before it is given.
//!
//! A *room* is the rectangle that a search may use.

mod boxed;
mod check;
mod collisions;
mod lengths;
mod outcome;
mod periodic;
mod plan;
mod problem;
mod rows;
mod sat;
mod symmetry;
mod transitions;
mod turns;
mod watch;

use check::{Likeness, check};
pub(crate) use collisions::Collisions;
pub(crate) use outcome::{Find, Outcome};
use plan::Plan;
pub(crate) use problem::{
    FixedCells, Goal, LONGEST_PERIOD, MARKED_DEAD, MOST_GENERATIONS, Problem, ProblemError, USUAL_MARGIN,
};
use rustc_hash::FxHashSet;
pub(crate) use symmetry::RoomSymmetry;
use watch::Watch;
pub(crate) use watch::{Activity, Budget, GaveUp};

use crate::support::progress::Progress;

/// Searches until there is an answer, the budget is spent, or `progress` is cancelled.
pub(crate) fn find(problem: Problem, budget: Budget, progress: &Progress) -> Result<Outcome, ProblemError> {
    Ok(Finder::new(problem, Activity::default())?.next(budget, progress))
}

/// A search that can be stopped and taken up again.
pub(crate) struct Finder {
    problem: Problem,
    plan: Plan,
    activity: Activity,
    given: FxHashSet<Likeness>,
    /// When the fewest cells are wanted, the smallest so far.
    smallest: Option<Find>,
}

impl Finder {
    /// `activity` will show what the search is doing.
    pub(crate) fn new(mut problem: Problem, activity: Activity) -> Result<Self, ProblemError> {
        problem.rule = problem.rule.unmarked();
        Ok(Self { plan: Plan::of(&problem)?, problem, activity, given: FxHashSet::default(), smallest: None })
    }

    /// A solution that hasn't been given before. When the fewest cells are wanted, it is instead the smallest that has
    /// been found so far, and each call goes on to look for a smaller.
    pub(crate) fn next(&mut self, budget: Budget, progress: &Progress) -> Outcome {
        let watch = Watch::new(budget, progress, &self.activity);
        if let Plan::Tally(search) = &mut self.plan {
            let collisions = search.tally(&watch);
            return match collisions.unfinished {
                _ if collisions.total > 0 => Outcome::Tallied(collisions),
                Some(reason) => Outcome::GaveUp(reason),
                None => Outcome::None,
            };
        }
        loop {
            match (self.next_solution(&watch), &self.smallest) {
                (Ok(Some(find)), _) if self.problem.wants_fewest => {
                    watch.show_partial(usize::MAX, find.moment.pattern.cells().collect());
                    self.smallest = Some(find);
                }
                (Ok(Some(find)), _) => return Outcome::Found(find),
                (end, Some(smallest)) if end != Err(GaveUp::FailedCheck) => {
                    return Outcome::Found(Find { is_fewest: Some(end.is_ok()), ..smallest.clone() });
                }
                (Ok(None), _) => return Outcome::None,
                (Err(reason), _) => return Outcome::GaveUp(reason),
            }
        }
    }

    fn next_solution(&mut self, watch: &Watch) -> Result<Option<Find>, GaveUp> {
        let Plan::Solve(method) = &mut self.plan else { return Ok(None) };
        let most_cells =
            self.smallest.as_ref().map(|it| it.size.saturating_sub(1)).or(self.problem.most_cells);
        loop {
            watch.check()?;
            let Some(cells) = method.next(most_cells, watch)? else { return Ok(None) };
            if let Some((find, likeness)) = check(&self.problem, cells.into_iter().collect())?
                && most_cells.is_none_or(|most| find.size <= most)
                && self.given.insert(likeness)
            {
                return Ok(Some(find));
            }
        }
    }
}

#[cfg(test)]
mod tests;
