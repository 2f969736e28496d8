//! What every legal trace has in common. These checks read the case and the trace, and never ask
//! the runtime or the verifier, so they can catch the reference as well as a JVM.
//!
//! Each must hold for any case at all, however it was written or shrunk. Where a case leaves room
//! for doubt, the check stands back.

mod initialization;
mod loading;
mod markers;
mod outcomes;
#[cfg(test)]
mod tests;
mod unloading;

use std::fmt;

use super::{Kind, Violation};
use crate::case::{Assembled, ClassId, Event, Outcome, StepTrace, Trace, Value};
use crate::rules::Rule;

/// Checks the steps of a trace that finished.
pub fn check_invariants(case: &Assembled<'_>, trace: &Trace) -> Result<(), Violation> {
    loading::check(case.case, trace)?;
    unloading::check(case.case, trace)?;
    outcomes::check(case.case, trace)?;
    initialization::check(case, trace)
}

fn broken(
    rule: Rule,
    expected: impl fmt::Display,
    actual: impl fmt::Display,
) -> Result<(), Violation> {
    Err(Violation::new(Kind::Invariant, Some(rule), expected, actual))
}

/// Every class that a step's trace shows with its defining loader.
fn classes_in(step: &StepTrace) -> impl Iterator<Item = ClassId> {
    let logged = step.events.iter().filter_map(|(_, event)| match event {
        Event::Log(Value::Class(class) | Value::Instance(class)) => Some(class.clone()),
        Event::Begin(name, Some(loader)) => Some(ClassId { name: name.clone(), loader: *loader }),
        _ => None,
    });
    logged.chain(match &step.outcome {
        Outcome::Class(class) => Some(class.clone()),
        _ => None,
    })
}
