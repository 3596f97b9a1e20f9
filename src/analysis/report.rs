//! What the analyses tell the library's users, and scripts. As JSON, it is what the command line prints.

use serde::{Serialize, Serializer};

use super::building::Circuit;
use super::census::census;
use super::growth::{Growth, Output};
use super::identify::{Identity, identify};
use super::limited_run::AnalysisError;
use super::tally::{Census, Fate};
use crate::formats::Document;
use crate::model::pattern::Point;
use crate::support::progress::Progress;

impl Document {
    /// Says what the pattern is as a whole. Another thread may watch or cancel through `progress`.
    ///
    /// ```
    /// use vivify::{Document, Progress};
    ///
    /// let glider = Document::read("xq4_153".as_bytes())?.document.identify(&Progress::default())?;
    /// assert_eq!((glider.kind, glider.period, glider.name), ("spaceship", Some(4), Some("glider")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn identify(&self, progress: &Progress) -> Result<IdentityReport, AnalysisError> {
        Ok(IdentityReport::of(&identify(&self.moment(), progress)?, false))
    }

    /// Runs the pattern until it settles, and counts the objects that are left.
    ///
    /// ```
    /// use vivify::{Document, Progress};
    ///
    /// let r_pentomino = Document::read("x = 3, y = 3\nb2o$2o$bo!".as_bytes())?.document;
    /// let census = r_pentomino.census(&Progress::default())?;
    /// assert_eq!((census.settled, census.generation), (true, 1103));
    /// assert_eq!((census.objects[0].name, census.objects[0].count), (Some("block"), 8));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn census(&self, progress: &Progress) -> Result<CensusReport, AnalysisError> {
        Ok(CensusReport::of(&census(&self.moment(), progress)?))
    }
}

/// What [`Document::census`] finds. It serialises as `vivify census --json` prints it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CensusReport {
    /// It is false if the pattern grows for ever, or if the wait ended first.
    pub settled: bool,
    /// Where it settled, or else where the wait ended.
    #[serde(serialize_with = "as_text")]
    pub generation: u128,
    /// Guns and puffers first, and then the commonest.
    pub objects: Vec<ObjectCount>,
}

/// One kind of object in a census.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ObjectCount {
    /// Catagolue's name for it.
    pub apgcode: String,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    /// How many there are.
    pub count: usize,
}

/// A generation outgrows a JSON reader's numbers.
fn as_text<S: Serializer>(number: &u128, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(number)
}

impl CensusReport {
    pub(crate) fn of(census: &Census) -> Self {
        let objects = census.species.iter().map(|species| ObjectCount {
            apgcode: species.apgcode.clone(),
            name: species.name,
            count: species.places.len(),
        });
        Self {
            settled: census.fate == Fate::Settles,
            generation: census.moment.generation,
            objects: objects.collect(),
        }
    }
}

/// What [`Document::identify`] finds. It serialises as `vivify identify --json` prints it, with more measurements than
/// it has public fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct IdentityReport {
    /// `still-life`, `oscillator`, `spaceship`, `dies` or `unsettled`.
    pub kind: &'static str,
    /// A sentence or two for a person to read.
    #[serde(skip)]
    pub description: String,
    /// The generations in which it repeats, if it does.
    pub period: Option<u64>,
    /// How far a spaceship moves to the right in a period.
    pub dx: Option<i64>,
    /// How far a spaceship moves down in a period.
    pub dy: Option<i64>,
    /// Catagolue's name for it, if it repeats.
    pub apgcode: Option<String>,
    /// Its common name, if it has one.
    pub name: Option<&'static str>,
    heat: Option<f64>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    min_population: Option<usize>,
    max_population: Option<usize>,
    width: Option<u64>,
    height: Option<u64>,
    #[serde(rename = "mod")]
    modulus: Option<u64>,
    symmetry: Option<String>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<Vec<(i64, i64, u64)>>,
    growth: Option<Grows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    circuit: Option<Reacts>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Reacts {
    input: String,
    outputs: Vec<Leaves>,
    recovery: u64,
    repeat_time: Option<u64>,
}

/// A signal that comes out of a circuit: when and where it is first whole, and how far it moves in a period.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct Leaves {
    name: String,
    generation: u64,
    x: i64,
    y: i64,
    dx: Option<i64>,
    dy: Option<i64>,
}

impl Reacts {
    fn of(circuit: &Circuit, repeat_time: Option<u64>) -> Self {
        let outputs = circuit.outputs.iter().map(|signal| {
            let Point { x, y } = signal.corner();
            let (dx, dy) = signal.motion.map(|motion| (motion.shift.x, motion.shift.y)).unzip();
            Leaves { name: signal.name.clone(), generation: signal.generation, x, y, dx, dy }
        });
        Self {
            input: circuit.input.name.clone(),
            outputs: outputs.collect(),
            recovery: circuit.recovery,
            repeat_time,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct Grows {
    kind: &'static str,
    period: u64,
    dx: i64,
    dy: i64,
    output: Vec<Output>,
}

impl IdentityReport {
    pub(crate) fn of(identity: &Identity, with_map: bool) -> Self {
        let mut report = Self { kind: identity.kind(), description: identity.describe(), ..Self::default() };
        if let Identity::Periodic { motion, apgcode, name, .. } = identity {
            let shift = Some(motion.shift).filter(|_| motion.is_moving());
            (report.dx, report.dy) = shift.map(|shift| (shift.x, shift.y)).unzip();
            (report.period, report.apgcode, report.name) = (Some(motion.period), apgcode.clone(), *name);
        }
        if let Identity::Growing(Some(growth @ Growth { motion, output, .. })) = identity {
            let Point { x: dx, y: dy } = motion.shift;
            report.growth =
                Some(Grows { kind: growth.kind(), period: motion.period, dx, dy, output: output.clone() });
        }
        if let Identity::Circuit(circuit, repeat_time) = identity {
            report.circuit = Some(Reacts::of(circuit, *repeat_time));
        }
        let Identity::Periodic { profile: Some(profile), .. } = identity else { return report };
        let rule = |at: usize| profile.rules.map(|rules| rules[at].to_string());
        Self {
            heat: Some(profile.heat),
            volatility: profile.volatility.map(|[all, _]| all),
            strict_volatility: profile.volatility.map(|[_, strict]| strict),
            min_population: Some(profile.least_population),
            max_population: Some(profile.most_population),
            width: Some(profile.size[0]),
            height: Some(profile.size[1]),
            modulus: Some(profile.modulus),
            symmetry: Some(profile.symmetry.clone()),
            min_rule: rule(0),
            max_rule: rule(1),
            map: with_map
                .then(|| profile.cell_periods.iter().map(|&(at, period)| (at.x, at.y, period)).collect()),
            ..report
        }
    }
}
