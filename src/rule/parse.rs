//! Reading a rule from any of its spellings.

use std::str::FromStr;

use base64::Engine;

use super::spell::{BASE64, map_index};
use super::{Neighbourhood, Notation, Rule, Table, Topology, hensel, names};
use crate::text::excerpt;

/// Why some text is not a rule that can be run. The message names the rule and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("can't use the rule “{rule}”: {cause}")]
pub struct RuleError {
    rule: String,
    pub(crate) cause: String,
}

/// Longer than any rule: the longest MAP with the largest grid takes 125 characters.
const LONGEST: usize = 400;

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_marked(text).map(|(rule, _)| rule)
    }
}

impl Rule {
    /// Also tells whether the rule had a `History` or `Super` suffix, whose extra states are only marks.
    pub(crate) fn parse_marked(text: &str) -> Result<(Self, bool), RuleError> {
        let parse = || {
            if text.len() > LONGEST {
                return Err(format!("it is longer than {LONGEST} characters"));
            }
            let tidy: String = text
                .chars()
                .filter(|c| !c.is_whitespace())
                .map(|c| if "−–".contains(c) { '-' } else { c })
                .collect();
            let (law, grid) = tidy.split_once(':').unwrap_or((&tidy, ""));
            let unmarked = strip_suffix(law, "History").or_else(|| strip_suffix(law, "Super"));
            let rule = match unmarked {
                Some("") => Self::default(),
                _ => parse_law(unmarked.unwrap_or(law))?,
            };
            Ok((rule.on(Topology::parse(grid)?), unmarked.is_some()))
        };
        parse().map_err(|cause| RuleError { rule: excerpt(text.trim()), cause })
    }
}

fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (start, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    (end.eq_ignore_ascii_case(suffix) && !text.starts_with("MAP")).then_some(start)
}

fn parse_law(text: &str) -> Result<Rule, String> {
    let text = names::spelling_of(text).unwrap_or(text);
    let lower = text.to_ascii_lowercase();
    let number_after = |prefix: &str| {
        lower.strip_prefix(prefix).filter(|rest: &&str| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if text.is_empty() {
        Err("it is empty; Life is B3/S23".into())
    } else if lower.starts_with("map") {
        parse_map(&text[3..])
    } else if let Some(number) = ["w", "rule", "wolfram"].into_iter().find_map(number_after) {
        parse_wolfram(number)
    } else if number_after("r").is_some() && text.contains(',') {
        Err("Larger than Life rules, which look beyond the nearest neighbours, aren't supported".into())
    } else if text.matches('/').count() == 2 || number_after("g").is_some() {
        parse_birth_survival(&without_two_states(&lower)?)
    } else if is_a_word(&lower) {
        Err("no two-state rule has that name, and rule tables aren't supported".into())
    } else {
        parse_birth_survival(&lower)
    }
}

/// A Generations rule of two states, such as `23/3/2`, `b3/s23/c2` or `g2b3s23`, is an ordinary rule.
fn without_two_states(text: &str) -> Result<String, String> {
    let in_front = text.strip_prefix("g2").map(|rest| rest.trim_start_matches('/'));
    let behind = || {
        let (law, states) = text.rsplit_once('/')?;
        let suffix = states.trim_start_matches(['c', 'g']).strip_prefix('2')?;
        matches!(suffix, "" | "h" | "v").then(|| format!("{law}{suffix}"))
    };
    let law = in_front.filter(|law| law.starts_with(['b', 's'])).map(str::to_owned).or_else(behind);
    law.ok_or_else(|| "Generations rules, which have more than two states, aren't supported".into())
}

/// Whether `text` starts as a name does, rather than as `b3`, `b/`, `bs` or `23/3` do.
fn is_a_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.trim_start_matches(['b', 's']).starts_with(char::is_alphabetic)
        && !matches!(text.trim_start_matches(['b', 's']), "h" | "v")
}

fn parse_wolfram(number: &str) -> Result<Rule, String> {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("a Wolfram rule is W and an even number from 0 to 254")?;
    // Live cells stay, and a dead one is decided by the three cells above it.
    let table =
        Table::from_fn(|alive, neighbours| alive || number >> (neighbours.reverse_bits() >> 5) & 1 == 1);
    Ok(Rule::new(table, Neighbourhood::Moore, Notation::Wolfram(number)))
}

fn parse_map(digits: &str) -> Result<Rule, String> {
    let digits = digits.trim_end_matches('=');
    let neighbourhood = match digits.len() {
        86 => Neighbourhood::Moore,
        22 => Neighbourhood::Hexagonal,
        6 => Neighbourhood::VonNeumann,
        length => return Err(format!("MAP takes 86, 22 or 6 characters, not {length}")),
    };
    let bytes =
        BASE64.decode(digits).map_err(|_| "MAP takes only base64 digits: letters, numbers, + and /")?;
    let table = Table::from_fn(|alive, neighbours| {
        let index = map_index(neighbourhood, alive, neighbours);
        bytes[index / 8] >> (7 - index % 8) & 1 == 1
    });
    Ok(Rule::new(table, neighbourhood, Notation::Map))
}

fn parse_birth_survival(text: &str) -> Result<Rule, String> {
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(rest), _) => (rest, Neighbourhood::Hexagonal),
        (_, Some(rest)) => (rest, Neighbourhood::VonNeumann),
        _ => (text, Neighbourhood::Moore),
    };
    let second_letter = || text.rfind(['b', 's']).filter(|&at| at > 0).map(|at| text.split_at(at));
    let (first, second) = match text.split_once(['/', '_', '\\']).or_else(second_letter) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => (text, ""),
        None => return Err("it needs a B, an S or a slash, as in B3/S23".into()),
    };
    // Without letters, survival comes first.
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    let birth = parse_half(birth.strip_prefix('b').unwrap_or(birth), neighbourhood)?;
    let survival = parse_half(survival.strip_prefix('s').unwrap_or(survival), neighbourhood)?;
    let table =
        Table::from_fn(|alive, neighbours| (if alive { &survival } else { &birth })[usize::from(neighbours)]);
    Ok(Rule::new(table, neighbourhood, Notation::BirthSurvival))
}

/// The neighbour masks that a list of counts such as `2-a34q` takes in.
fn parse_half(mut text: &str, neighbourhood: Neighbourhood) -> Result<[bool; 256], String> {
    let most = neighbourhood.count(u8::MAX);
    let mut chosen = [false; 256];
    while let Some(first) = text.chars().next() {
        let count = first
            .to_digit(10)
            .ok_or_else(|| format!("“{}” is not a neighbour count", first.escape_debug()))?;
        if count > most {
            return Err(format!("a cell has {most} neighbours, so it can't have {count} live ones"));
        }
        let suffix;
        (suffix, text) =
            text[1..].split_at(text[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(text.len() - 1));
        let letters = suffix.strip_prefix('-').unwrap_or(suffix);
        let mut named = Vec::new();
        for letter in letters.chars() {
            let found = hensel::letters(neighbourhood, count).find(|known| known.0 == letter);
            let (_, mask) = found.ok_or_else(|| wrong_letter(neighbourhood, count, letter))?;
            named.extend(hensel::arrangements(neighbourhood, mask));
        }
        let only_named = !letters.is_empty() && letters == suffix;
        for mask in (0..=255).filter(|&mask| neighbourhood.count(mask) == count) {
            chosen[usize::from(mask)] |= named.contains(&(mask & neighbourhood.mask())) == only_named;
        }
    }
    Ok(chosen)
}

fn wrong_letter(neighbourhood: Neighbourhood, count: u32, letter: char) -> String {
    let letters: String = hensel::letters(neighbourhood, count).map(|known| known.0).collect();
    let allowed = if letters.is_empty() { "no letters".into() } else { format!("the letters {letters}") };
    format!("“{}” can't follow {count}, which takes {allowed}", letter.escape_debug())
}
