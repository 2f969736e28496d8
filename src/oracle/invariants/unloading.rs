//! Invariants of unloading (JLS 12.7).

use super::{Violation, broken, classes_in};
use crate::case::{Case, LoaderId, Outcome, Step, Trace};
use crate::rules::Rule;

pub(super) fn check(case: &Case, trace: &Trace) -> Result<(), Violation> {
    for (at, (step, seen)) in case.steps.iter().zip(&trace.steps).enumerate() {
        if let (&Step::Renew(loader), Outcome::Unloaded(true)) = (step, &seen.outcome)
            && let Some(holder) = holder(case, trace, at, loader)
        {
            let expected = format_args!("{loader} to stay, since {holder}");
            return broken(Rule::UNLOAD_REACHABLE, expected, &seen.outcome)
                .map_err(|broken| broken.at(at));
        }
    }
    Ok(())
}

/// What is certain to have kept a loader reachable when step `at` replaced it.
fn holder(case: &Case, trace: &Trace, at: usize, loader: LoaderId) -> Option<String> {
    let earlier = &case.steps[..at];
    let renewal = |id| earlier.iter().rposition(|step| *step == Step::Renew(id));

    let context = earlier.iter().rposition(|step| matches!(step, Step::Context(_)));
    if context.is_some_and(|set| earlier[set] == Step::Context(loader)) && context > renewal(loader)
    {
        return Some("it is the context loader".into());
    }

    let children = case.loaders.iter().enumerate().filter(|(_, child)| child.parent == loader);
    let mut children = children.map(|(index, _)| LoaderId::user(index));
    if let Some(child) = children.find(|&child| renewal(child) >= renewal(loader)) {
        return Some(format!("it is the parent of {child}"));
    }

    // Until something can reach the fresh loader, a class with its id is an old one: it has come
    // back out of a probe slot or a static field. After an earlier renewal it could be older still.
    let later = case.steps.iter().zip(&trace.steps).skip(at + 1);
    let later = later.take_while(|(step, _)| renewal(loader).is_none() && !reaches(step, loader));
    let survivor = later.flat_map(|(_, seen)| classes_in(seen)).find(|old| old.loader == loader)?;
    Some(format!("{survivor} is used later"))
}

/// Whether a step can bring the fresh loader of an id into play.
fn reaches(step: &Step, loader: LoaderId) -> bool {
    match step {
        Step::Load(request)
        | Step::Link(request)
        | Step::Init(request)
        | Step::Define(request)
        | Step::Supply(request) => request.loader == loader,
        Step::Call(call) => call.class.loader == loader,
        Step::Same(first, second) => first.loader == loader || second.loader == loader,
        Step::Threads(calls) => calls.iter().any(|call| call.class.loader == loader),
        Step::Context(context) => *context == loader,
        Step::Renew(_) => true,
    }
}
