//! Running, the generation, the rule, and Golly's algorithms.
//!
//! Vivify chooses its own engine. So an algorithm is only a name here, with a default base and a default rule.

use super::{Table, digits_of, done, separated};
use crate::model::rule::{Law, Neighbourhood, Rule};
use crate::script::context::Context;
use crate::script::error::CallError;
use crate::script::layers::StepSize;
use crate::script::value::{Arguments, Value};

pub(super) const ALL: Table = &[
    ("run", |context, args| run(context, args.int(0)?.max(0) as u128)),
    ("step", step),
    ("reset", reset),
    ("getstep", |context, _| done(context.layers.current().step.exponent)),
    ("setstep", set_step),
    ("getbase", |context, _| done(base(context))),
    ("setbase", set_base),
    ("getgen", |context, args| done(separated(context.grid().generation(), &args.text_or(0, "")?))),
    ("setgen", set_generation),
    ("getpop", |context, args| done(separated(context.grid().pattern().population(), &args.text_or(0, "")?))),
    ("getrule", |context, _| done(context.grid().rule().to_string())),
    ("setrule", set_rule),
    ("numstates", |context, _| done(i64::from(context.grid().rule().states()))),
    ("getwidth", |context, _| done(i64::from(context.grid().rule().topology().size().0))),
    ("getheight", |context, _| done(i64::from(context.grid().rule().topology().size().1))),
    ("getgridtype", grid_type),
    ("numalgos", |_, _| done(ALGORITHMS.len())),
    ("getalgo", get_algorithm),
    ("setalgo", set_algorithm),
];

/// Each with the rule that it changes to, if it can't run the one that there is.
pub(super) const ALGORITHMS: [(&str, &str); 7] = [
    ("QuickLife", "B3/S23"),
    ("HashLife", "B3/S23"),
    ("Generations", "12/34/3"),
    ("Larger than Life", "R1,C0,M0,S2..3,B3..3,NM"),
    ("JvN", "JvN29"),
    ("Super", "LifeSuper"),
    ("RuleLoader", "B3/S23"),
];

/// The first of Golly's algorithms that runs this rule.
pub(super) fn usual_algorithm(rule: &Rule) -> &'static str {
    let name = rule.to_string();
    match rule.law() {
        Law::Range(_) => "Larger than Life",
        Law::TwoState(_) | Law::Generations(..) if name.starts_with('R') => "Larger than Life",
        Law::TwoState(_) => "QuickLife",
        Law::Generations(..) => "Generations",
        Law::Marked(..) | Law::Investigator(_) => "Super",
        Law::File(_) if ["JvN29", "Nobili32", "Hutton32"].iter().any(|it| name.starts_with(it)) => "JvN",
        Law::File(_) => "RuleLoader",
    }
}

fn can_run(algorithm: &str, rule: &Rule) -> bool {
    match (algorithm, usual_algorithm(rule)) {
        ("HashLife", "QuickLife") => true,
        // Before Golly 4 these were rule files, and scripts still treat them so.
        ("RuleLoader", "Super") => true,
        ("RuleLoader", "QuickLife") => rule.acts_like(&Rule::default()),
        (_, usual) => algorithm == usual,
    }
}

fn algorithm(context: &mut Context) -> &'static str {
    let rule = *context.grid().rule();
    let chosen = context.layers.current().algorithm.filter(|chosen| can_run(chosen, &rule));
    chosen.unwrap_or_else(|| usual_algorithm(&rule))
}

fn get_algorithm(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    if !args.has(0) {
        return done(algorithm(context));
    }
    let found = usize::try_from(args.int(0)?).ok().and_then(|index| ALGORITHMS.get(index));
    done(found.ok_or("there is no algorithm with that number")?.0)
}

fn set_algorithm(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let wanted = args.text(0)?.replace("RuleTable", "RuleLoader").replace("RuleTree", "RuleLoader");
    let found = ALGORITHMS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&wanted));
    let (name, default_rule) = found.ok_or_else(|| format!("there is no algorithm called “{wanted}”"))?;
    if name != algorithm(context) {
        context.layers.current().step = StepSize::DEFAULT;
    }
    if !can_run(name, context.grid().rule()) {
        let rule = context.reader().parse_rule(default_rule)?;
        context.grid().set_rule(rule);
    }
    context.layers.current().algorithm = Some(name);
    done(())
}

fn set_rule(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let text = args.text(0)?;
    let rule = if text.is_empty() { Rule::default() } else { context.reader().parse_rule(&text)? };
    let before = algorithm(context);
    context.grid().set_rule(rule);
    let layer = context.layers.current();
    layer.colours.clear();
    if can_run(before, &rule) {
        layer.algorithm = Some(before);
    } else {
        (layer.algorithm, layer.step) = (None, StepSize::DEFAULT);
    }
    done(())
}

fn grid_type(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    done(match context.grid().rule().neighbourhood() {
        Neighbourhood::Moore => "Square",
        Neighbourhood::Hexagonal => "Hexagonal",
        Neighbourhood::VonNeumann => "von Neumann",
    })
}

fn base(context: &mut Context) -> i64 {
    let chosen = context.layers.current().step.base;
    chosen.unwrap_or_else(
        || if matches!(algorithm(context), "QuickLife" | "Larger than Life") { 10 } else { 8 },
    )
}

fn set_base(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    context.layers.current().step.base = Some(args.int(0)?.clamp(2, 2_000_000_000));
    done(())
}

/// Golly's negative exponents are delays, and it has four of them.
fn set_step(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    context.layers.current().step.exponent = args.int(0)?.max(-4);
    done(())
}

fn step(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    let exponent = context.layers.current().step.exponent.clamp(0, 128) as u32;
    let generations = if exponent == 0 { Some(1) } else { (base(context) as u128).checked_pow(exponent) };
    run(context, generations.ok_or("the step is more than 2^128 − 1 generations")?)
}

fn run(context: &mut Context, generations: u128) -> Result<Value, CallError> {
    context.run(generations)?;
    if context.options.get("autofit") == Some(&1) {
        super::view::fit_pattern(context);
    }
    done(())
}

fn reset(context: &mut Context, _: Arguments) -> Result<Value, CallError> {
    context.grid().reset();
    done(())
}

/// A sign makes the number relative. The generation stops at 0.
fn set_generation(context: &mut Context, args: Arguments) -> Result<Value, CallError> {
    let (text, grid) = (args.text(0)?, context.grid());
    let (number, now) = (digits_of(&text)?, grid.generation());
    let generation = match text.trim_start().chars().next() {
        Some('+') => now.checked_add(number).ok_or("the generation can't pass 2^128 − 1")?,
        Some('-') => now.saturating_sub(number),
        _ => number,
    };
    if grid.rule().alternates() && generation % 2 != now % 2 {
        return Err(
            "under this rule with B0, an even generation can't become odd, nor an odd one even".into()
        );
    }
    grid.set_generation(generation);
    done(())
}
