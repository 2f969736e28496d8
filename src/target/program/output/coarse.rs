//! At the bare tier a trace is *coarse*. It shows a float as a long, any object but a Throwable as
//! an Object, and no causes.

use memchr::memmem;

use super::{binary_name, string};
use crate::case::{Assembled, ClassId, End, Event, LoaderId, Outcome, Thrown, Trace, Value};
use crate::rules::Dialect;
use crate::runtime;
use crate::target::embedded;

/// What the bare tier shows of a trace.
pub(super) fn coarse(trace: &Trace) -> Trace {
    let mut trace = trace.clone();
    for step in &mut trace.steps {
        if let Outcome::Threw(thrown) = &mut step.outcome {
            thrown.cause = None;
        }
        for (_, event) in &mut step.events {
            let Event::Log(value) = event else { continue };
            match value {
                Value::Int(_) | Value::Long(_) | Value::Null => {}
                Value::Float(bits) => *value = Value::Long(f32::from_bits(*bits) as i64),
                Value::Double(bits) => *value = Value::Long(f64::from_bits(*bits) as i64),
                Value::Thrown(thrown) => thrown.cause = None,
                Value::String(_) | Value::Class(_) | Value::Instance(_) => {
                    let name = "java/lang/Object".into();
                    *value = Value::Instance(ClassId { name, loader: LoaderId::BOOTSTRAP });
                }
            }
        }
    }
    trace
}

/// Whether the bare tier can print every name in a trace.
pub(in crate::target) fn is_bare(trace: &Trace) -> bool {
    let is_named = |thrown: &Thrown| {
        // A constant of its own: the length, then the name.
        let name = binary_name(&thrown.class);
        let constant = [&[name.len() as u8], name.as_bytes()].concat();
        embedded::BARE.iter().any(|(_, class)| memmem::find(class, &constant).is_some())
    };
    trace.steps.iter().all(|step| {
        let events = step.events.iter().all(|(_, event)| match event {
            Event::Begin(name, _) => !name.is_empty() && string(name).len() == name.len(),
            Event::Log(Value::Thrown(thrown)) => is_named(thrown),
            Event::Log(_) | Event::End => true,
        });
        events && !matches!(&step.outcome, Outcome::Threw(thrown) if !is_named(thrown))
    })
}

/// Fills in what a coarse trace leaves out, from the permitted trace that agrees for longest.
pub(in crate::target) fn complete(
    mut trace: Trace,
    case: &Assembled<'_>,
    dialect: Dialect,
) -> Trace {
    let dialects = [dialect.strict()].into_iter().chain(dialect.hotspot.then_some(dialect));
    let runs = Vec::from_iter(dialects.flat_map(|dialect| runtime::permitted(case, dialect)));
    let agreement = |shown: &Trace| {
        let steps = shown.steps.iter().zip(&trace.steps).take_while(|(a, b)| a == b).count();
        let both = shown.steps.get(steps).zip(trace.steps.get(steps));
        (
            steps,
            both.map_or(0, |(a, b)| {
                a.events.iter().zip(&b.events).take_while(|(a, b)| a == b).count()
            }),
        )
    };
    let ranked = runs.iter().rev().map(|run| (agreement(&coarse(&run.trace)), &run.trace));
    let Some(((steps, events), nearest)) = ranked.max_by_key(|(rank, _)| *rank) else {
        return trace;
    };
    // The trace that agrees may be one that the search did not reach.
    let mut limits = runs.iter().filter(|run| run.trace.end != End::Finished);
    if let Some(limit) = limits.next().filter(|_| steps < trace.steps.len()) {
        return limit.trace.end.clone().into();
    }
    trace.steps[..steps].clone_from_slice(&nearest.steps[..steps]);
    if let Some((step, whole)) = trace.steps.get_mut(steps).zip(nearest.steps.get(steps)) {
        step.events[..events].clone_from_slice(&whole.events[..events]);
    }
    trace
}
