//! Every claim that a built-in pattern makes is proved here.

use super::*;
use crate::analysis::building::Circuit;
use crate::analysis::{Fate, Identity, Motion, census, identify};
use crate::engine::{Options, Universe};
use crate::model::Moment;
use crate::model::pattern::{Pattern, Point};
use crate::picture::Theme;
use crate::support::progress::Progress;

fn after(start: &Moment, generations: u32) -> Pattern {
    let mut universe = Universe::at(start.clone(), Options::default());
    universe.advance(generations.into()).unwrap();
    universe.into_pattern()
}

/// Whether, once under way, the part that travels by `shift` comes back every `period`, while the whole grows.
fn emits_every(start: &Moment, period: u32, shift: Point, laps: u32) -> bool {
    let at = |lap: u32| {
        after(start, lap * period)
            .moved(Point::new(-shift.x * i64::from(lap), -shift.y * i64::from(lap)))
            .unwrap()
    };
    let home = start.pattern.bounds().unwrap().padded(4);
    let [first, second, third] = [laps, laps + 1, laps + 2].map(at);
    let growth = |from: &Pattern, to: &Pattern| to.population().saturating_sub(from.population());
    !first.inside(home).is_empty()
        && first.inside(home) == second.inside(home)
        && growth(&first, &second) > 0
        && growth(&first, &second) == growth(&second, &third)
}

fn behaviour_of_circuit(start: &Moment) -> Option<Behaviour> {
    let progress = Progress::default();
    let circuit = Circuit::of(start, &progress).unwrap()?;
    let repeat_time = circuit.repeat_time(&progress).unwrap()? as u32;
    if let Some(herschel) = circuit.outputs.iter().find(|output| output.name == "Herschel") {
        return Some(Behaviour::Conduit { generations: herschel.generation as u32, repeat_time });
    }
    assert!(circuit.outputs.iter().all(|output| output.name == "glider"));
    Some(match &circuit.outputs[..] {
        [] => Behaviour::Eater { repeat_time },
        [output] => {
            let (from, to) = (circuit.input.motion?.shift, output.motion?.shift);
            Behaviour::Reflector { degrees: (90 - 45 * (from.x * to.x + from.y * to.y)) as u32, repeat_time }
        }
        outputs => Behaviour::Splitter { gliders: outputs.len() as u32, repeat_time },
    })
}

fn is_true(claim: Behaviour, start: &Moment) -> bool {
    let progress = Progress::default();
    let recurs = |period: u32, dx: i32, dy: i32| {
        let claimed = Motion { period: period.into(), shift: Point::new(dx.into(), dy.into()) };
        matches!(identify(start, &progress), Ok(Identity::Periodic { motion, after: 0, .. }) if motion == claimed)
    };
    let emits = |period: u32, dx: i32, dy: i32| {
        let with = |part: u32| {
            let shift = Point::new((dx / part as i32).into(), (dy / part as i32).into());
            period.is_multiple_of(part) && emits_every(start, period / part, shift, 20 * part)
        };
        with(1) && !(2..=period).any(with)
    };
    match claim {
        Behaviour::Reflector { .. }
        | Behaviour::Splitter { .. }
        | Behaviour::Eater { .. }
        | Behaviour::Conduit { .. } => behaviour_of_circuit(start) == Some(claim),
        Behaviour::StillLife => recurs(1, 0, 0),
        Behaviour::Oscillator { period } => period > 1 && recurs(period, 0, 0),
        Behaviour::Spaceship { period, dx, dy } => (dx, dy) != (0, 0) && recurs(period, dx, dy),
        Behaviour::Gun { period } => emits(period, 0, 0),
        Behaviour::Puffer { period, dx, dy } => emits(period, dx, dy),
        Behaviour::Methuselah { lifespan } => census(start, &progress)
            .is_ok_and(|ash| ash.fate == Fate::Settles && ash.moment.generation == lifespan.into()),
        Behaviour::Dies { lifespan } => {
            identify(start, &progress) == Ok(Identity::Dies { after: lifespan.into() })
        }
        Behaviour::Constructor { period } => {
            let has_copy = |generations: u32| {
                let (later, first) = (after(start, generations), start.pattern.cells().min().unwrap());
                let is_copy =
                    |by: Point| start.pattern.states().all(|(at, state)| later.state(at + by) == state);
                later.cells().any(|cell| cell != first && is_copy(cell - first))
            };
            (1..=period).find(|&generations| has_copy(generations)) == Some(period)
        }
        Behaviour::Highway { from, period } => {
            let mut universe = Universe::at(start.clone(), Options::default());
            let mut head = |_| {
                let head = universe.pattern().map_states(|state| u8::from(state > 1)).cells().next().unwrap();
                universe.advance(1).unwrap();
                head
            };
            let path: Vec<_> = (0..from + 10 * period).map(&mut head).collect();
            let laps: Vec<_> = path.iter().zip(&path[period as usize..]).map(|(&a, &b)| b - a).collect();
            laps.iter().rposition(|lap| Some(lap) != laps.last()) == Some(from as usize - 1)
        }
        Behaviour::Replicator { period } => {
            let later = after(start, period);
            let copy =
                |cell: Point| start.pattern.moved(cell - start.pattern.cells().min().unwrap()).unwrap();
            let rest = later.without(&copy(later.cells().min().unwrap()));
            later.population() == 2 * start.pattern.population()
                && rest.at_origin() == start.pattern.at_origin()
        }
    }
}

#[test]
fn every_claim_holds() {
    let is_false = |entry: &&Entry| {
        !entry.document.facts.behaviour.is_some_and(|claim| is_true(claim, &entry.document.moment()))
    };
    assert_eq!(entries().iter().filter(is_false).map(|entry| entry.key).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn false_claims_are_caught() {
    let wrong = [
        ("blinker", Behaviour::Oscillator { period: 4 }),
        ("glider", Behaviour::Spaceship { period: 4, dx: -1, dy: 1 }),
        ("gosper-glider-gun", Behaviour::Gun { period: 60 }),
        ("gosper-glider-gun", Behaviour::Gun { period: 15 }),
        ("pulsar", Behaviour::Gun { period: 3 }),
        ("r-pentomino", Behaviour::Methuselah { lifespan: 1104 }),
        ("snark", Behaviour::Reflector { degrees: 90, repeat_time: 42 }),
        ("snark", Behaviour::Reflector { degrees: 180, repeat_time: 43 }),
    ];
    for (name, claim) in wrong {
        assert!(!is_true(claim, &Document::built_in(name).unwrap().moment()), "{name}");
    }
}

#[test]
fn every_file_loads_whole() {
    assert_eq!(entries().len(), files().count());
    assert!(entries().len() >= 80);
    for entry in entries() {
        let by_name = load(entry.name(), &Reader::default().keep_states(true)).unwrap();
        assert_eq!((&by_name.document, by_name.warnings.len()), (&entry.document, 0), "{}", entry.key);
        assert!(
            rank(entry.document.facts.category.as_deref()) < CATEGORIES.len()
                && !entry.document.comments.is_empty(),
            "{}",
            entry.key
        );
    }
    assert_eq!(
        Theme::all().iter().map(|theme| &theme.name).collect::<Vec<_>>(),
        ["dark", "light", "high-contrast"]
    );
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    assert_eq!((suggestions("glidr")[0], suggestions("gosper")[0]), ("glider", "gosper-glider-gun"));
    assert!(suggestions("quarterly-report").is_empty());
}
