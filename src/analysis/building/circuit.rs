//! What a reflector, a splitter, an eater or a conduit does with its signal.
//!
//! A *circuit* is a *body* of objects that stay in place, and one *signal*, which is a ship or a Herschel. It works if
//! the body is whole again afterwards, and all else has left as signals. A Herschel that comes out would wreck the body,
//! so it is taken away, as the next conduit would take it.

use super::copies::Templates;
use super::inventory::{Inventory, groups};
use crate::analysis::meeting::Track;
use crate::analysis::motion::{Motion, lcm};
use crate::analysis::objects::{Object, Orbits};
use crate::analysis::runner::{Cell, Runner, bounds, sorted, without_marks};
use crate::engine::Stop;
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::model::rule::Rule;
use crate::support::progress::Progress;
use crate::support::text::{counted, grouped, listed};

pub(in crate::analysis) const MOST_CIRCUIT_CELLS: u128 = 2_000;
/// The longest that a signal may take to pass through.
const LONGEST_PASSAGE: usize = 4_096;
/// The longest period of the body as a whole.
const LONGEST_PERIOD: u64 = 120;
/// With more cells than this beside the body, the reaction is given up.
const MOST_LOOSE_CELLS: u128 = 1_000;
/// A Herschel has sent its first glider back after this many generations. It is taken away only then, since that glider
/// may clear something up, or cross the next signal's path.
const FIRST_GLIDER: usize = 24;
const HERSCHEL: [(i64, i64); 7] = [(0, 0), (0, 1), (1, 1), (2, 1), (0, 2), (2, 2), (2, 3)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Circuit {
    pub(super) rule: Rule,
    /// Each of its phases.
    pub(super) body: Vec<Pattern>,
    pub(crate) input: Signal,
    /// The earliest first.
    pub(crate) outputs: Vec<Signal>,
    /// The generation from which the body is whole.
    pub(crate) recovery: u64,
    /// By this generation, every ship is clear of everything else.
    pub(super) end: u64,
    /// When to take which cells away, if a Herschel comes out.
    pub(super) removal: Option<(u64, Pattern)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signal {
    pub(crate) name: String,
    /// When it is first whole.
    pub(crate) generation: u64,
    /// From that generation on. A Herschel has only one.
    pub(super) phases: Vec<Vec<Cell>>,
    /// A Herschel has none.
    pub(crate) motion: Option<Motion>,
}

impl Signal {
    /// The ship as it is `age` generations from the one that it was found at, which is to be `generation`.
    fn ship(ship: &Object, age: i64, generation: u64) -> Self {
        let motion = ship.track.motion;
        let phases = (age..).take(motion.period as usize).map(|age| ship.cells_at(age).collect()).collect();
        Self { name: ship.name(), generation, phases, motion: Some(motion) }
    }

    fn herschel(cells: Vec<Cell>, generation: u64) -> Self {
        Self { name: "Herschel".into(), generation, phases: vec![cells], motion: None }
    }

    /// The top-left corner of its cells, when it is first whole.
    pub(crate) fn corner(&self) -> Point {
        bounds(self.phases[0].iter().copied()).map(|area| area.corner()).unwrap_or_default()
    }

    /// Such as "a glider heading north-east at generation 31".
    fn describe(&self) -> String {
        let heading = self.motion.map_or(String::new(), |motion| format!(" heading {}", motion.heading()));
        format!("a {}{heading} at generation {}", self.name, grouped(self.generation))
    }
}

impl Circuit {
    /// `None` unless the cells are a circuit that works.
    pub(crate) fn of(moment: &Moment, progress: &Progress) -> Result<Option<Self>, Stop> {
        let Moment { pattern, rule, .. } = without_marks(moment);
        let is_plain = rule.is_two_state() && rule.topology().is_plane() && !rule.has_b0();
        if !is_plain || pattern.population() > MOST_CIRCUIT_CELLS {
            return Ok(None);
        }
        let start = Moment { pattern, rule, generation: 0 };
        let Inventory { objects, active } = Inventory::of(&start, LONGEST_PERIOD, progress)?;
        let (ships, fixed): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|it| it.track.motion.is_moving());
        let herschels = Templates::new(&[sorted(herschel_cells())], &rule);
        let is_herschel =
            || active.len() == HERSCHEL.len() && !find_herschels(&herschels, &active).is_empty();
        let input = match &ships[..] {
            [ship] if active.is_empty() => Signal::ship(ship, 0, 0),
            [] if is_herschel() => Signal::herschel(active.clone(), 0),
            _ => return Ok(None),
        };
        let period = fixed.iter().fold(1, |period, object| lcm(period, object.track.motion.period));
        if fixed.is_empty() || period > LONGEST_PERIOD {
            return Ok(None);
        }
        let body_at = |age| Pattern::from_states(fixed.iter().flat_map(|object| object.cells_at(age)));
        let mut trial = Trial {
            rule,
            body: (0..period as i64).map(body_at).collect(),
            tracks: fixed.iter().map(|object| object.track).collect(),
            orbits: Orbits::new(rule, 0, 0),
            progress,
        };
        let circuit = trial.run(start.pattern, input, &herschels)?;
        // A ship that only passes by isn't a signal.
        Ok(circuit.filter(|circuit| circuit.outputs.iter().all(|output| output.generation > 0)))
    }

    /// A sentence or two.
    pub(crate) fn describe(&self) -> String {
        let outputs = match &self.outputs[..] {
            [] => "nothing".into(),
            outputs => listed(outputs.iter().map(Signal::describe)),
        };
        let recovery = counted(self.recovery.into(), "generation");
        format!(
            "A circuit. It takes a {}, and gives {outputs}. It is whole again after {recovery}.",
            self.input.name
        )
    }
}

fn herschel_cells() -> [Cell; 7] {
    HERSCHEL.map(|(x, y)| (Point::new(x, y), 1))
}

fn find_herschels(templates: &Templates, cells: &[Cell]) -> Vec<Vec<Cell>> {
    let map = cells.iter().copied().collect();
    let found = templates.find(cells, &map);
    found.map(|(_, placing)| sorted(placing.cells(herschel_cells()))).collect()
}

/// Running a signal through a body.
struct Trial<'a> {
    rule: Rule,
    body: Vec<Pattern>,
    tracks: Vec<Track>,
    orbits: Orbits,
    progress: &'a Progress,
}

impl Trial<'_> {
    fn run(&mut self, start: Pattern, input: Signal, herschels: &Templates) -> Result<Option<Circuit>, Stop> {
        let mut history = vec![start];
        if let Some(ships) = self.settle(&mut history, LONGEST_PASSAGE)? {
            return Ok(Some(self.circuit(input, &history, &ships)));
        }
        // In a chain of conduits, the Herschel that comes out is the last that leaves the body whole.
        for generation in (1..history.len().saturating_sub(FIRST_GLIDER)).rev() {
            let loose = history[generation].without(self.body_at(generation));
            for cells in find_herschels(herschels, &sorted(loose.states())) {
                let herschel = Signal::herschel(cells, generation as u64);
                if let Some(circuit) = self.giving(herschel, &input, &history)? {
                    return Ok(Some(circuit));
                }
            }
        }
        Ok(None)
    }

    /// The circuit, if all is well once this Herschel has been taken away.
    fn giving(
        &mut self,
        herschel: Signal,
        input: &Signal,
        history: &[Pattern],
    ) -> Result<Option<Circuit>, Stop> {
        let mut alone = Runner::of(herschel.phases[0].iter().copied(), self.rule, 0);
        (0..FIRST_GLIDER).try_for_each(|_| alone.step())?;
        let (own_glider, rest): (Vec<_>, Vec<_>) =
            groups(&alone.cells(), 1).into_iter().partition(|group| self.ships_in(group).is_some());
        let (when, rest) = (herschel.generation as usize + FIRST_GLIDER, Pattern::from_states(rest.concat()));
        if !rest.without(&history[when]).is_empty() {
            return Ok(None);
        }
        let mut history = history[..=when].to_vec();
        history[when] = history[when].without(&rest);
        let Some(mut ships) = self.settle(&mut history, when + LONGEST_PASSAGE / 8)? else { return Ok(None) };
        let age_then = when as i64 - (history.len() - 1) as i64;
        ships.retain(|ship| !own_glider.contains(&ship.cells_at(age_then).collect()));
        let mut circuit = self.circuit(input.clone(), &history, &ships);
        circuit.outputs.push(herschel);
        circuit.outputs.sort_by_key(|output| output.generation);
        Ok(Some(Circuit { removal: Some((when as u64, rest)), ..circuit }))
    }

    fn body_at(&self, generation: usize) -> &Pattern {
        &self.body[generation % self.body.len()]
    }

    /// Runs on from the end of `history` until only the body and escaping ships are left, and gives those ships.
    fn settle(&mut self, history: &mut Vec<Pattern>, until: usize) -> Result<Option<Vec<Object>>, Stop> {
        let pattern = history[history.len() - 1].clone();
        let mut runner = Runner::new(&Moment { pattern, rule: self.rule, generation: 0 });
        let most_cells = self.body[0].population() + MOST_LOOSE_CELLS;
        for generation in history.len()..=until {
            if self.progress.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            runner.step()?;
            history.push(runner.moment().pattern);
            if u128::from(runner.population()) > most_cells {
                break;
            }
            if generation % 8 == 0
                && let Some(ships) = self.escaping_ships(&history[generation], generation)
            {
                return Ok(Some(ships));
            }
        }
        Ok(None)
    }

    fn ships_in(&mut self, group: &[Cell]) -> Option<Vec<Object>> {
        self.orbits.objects(group).filter(|objects| objects.iter().all(|it| it.track.motion.is_moving()))
    }

    /// `None` unless the pattern is the body and ships that will meet nothing.
    fn escaping_ships(&mut self, pattern: &Pattern, generation: usize) -> Option<Vec<Object>> {
        if !self.body_at(generation).without(pattern).is_empty() {
            return None;
        }
        let mut ships = Vec::new();
        for group in groups(&sorted(pattern.without(self.body_at(generation)).states()), 2) {
            ships.extend(self.ships_in(&group)?);
        }
        let others = self.tracks.iter().copied().chain(ships.iter().map(|ship| ship.track));
        let may_meet = |ship: &Object| {
            let mut crossing =
                others.clone().filter(|other| !other.motion.keeps_pace_with(ship.track.motion));
            crossing.any(|other| ship.track.may_meet(other, &self.rule))
        };
        (!ships.iter().any(may_meet)).then_some(ships)
    }

    /// `ships` are those at the end of `history`.
    fn circuit(&self, input: Signal, history: &[Pattern], ships: &[Object]) -> Circuit {
        let end = history.len() - 1;
        let since = |holds: &dyn Fn(usize) -> bool| (0..=end).rfind(|&at| !holds(at)).map_or(0, |at| at + 1);
        let age = |generation: usize| generation as i64 - end as i64;
        let output = |ship: &Object| {
            let first = since(&|at| ship.cells_at(age(at)).all(|(cell, _)| history[at].is_alive(cell)));
            Signal::ship(ship, age(first), first as u64)
        };
        let mut outputs: Vec<_> = ships.iter().map(output).collect();
        outputs.sort_by_key(|output| output.generation);
        let recovery = since(&|at| self.body_at(at).without(&history[at]).is_empty()) as u64;
        Circuit {
            rule: self.rule,
            body: self.body.clone(),
            input,
            outputs,
            recovery,
            end: end as u64,
            removal: None,
        }
    }
}
