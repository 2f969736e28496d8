//! Invariants of initialization (JVMS 5.5) that hold without a look at the class files.

use foldhash::HashMap;

use super::{Violation, broken};
use crate::case::{Case, Event, Outcome, Request, Step, Trace};
use crate::rules::{ErrorClass, Rule};

pub(super) fn check(case: &Case, trace: &Trace) -> Result<(), Violation> {
    // Whether each class that a step has initialized is now erroneous.
    let mut erroneous: HashMap<&Request, bool> = HashMap::default();
    for (at, (step, seen)) in case.steps.iter().zip(&trace.steps).enumerate() {
        let (outcome, first) = (&seen.outcome, seen.events.first().map(|(_, event)| event));
        let actual = || first.map_or_else(|| outcome.to_string(), Event::to_string);
        let checked = match step {
            Step::Init(request) => match erroneous.get(request) {
                Some(false) if first.is_some() || *outcome != Outcome::Done => {
                    broken(Rule::INIT_ONCE, "nothing more to happen", actual())
                }
                Some(true)
                    if first.is_some() || !threw(outcome, ErrorClass::NoClassDefFoundError) =>
                {
                    broken(Rule::INIT_ERRONEOUS, ErrorClass::NoClassDefFoundError, actual())
                }
                _ => {
                    let failed = threw(outcome, ErrorClass::ExceptionInInitializerError);
                    if failed || *outcome == Outcome::Done {
                        erroneous.insert(request, failed);
                    }
                    Ok(())
                }
            },
            Step::Call(call)
                if erroneous.get(&call.class) == Some(&true)
                    && (first.is_some() || *outcome == Outcome::Done) =>
            {
                broken(Rule::INIT_ERRONEOUS, "no call into an erroneous class", actual())
            }
            Step::Call(_) | Step::Threads(_) => Ok(()),
            _ if first.is_some() => broken(Rule::INIT_ONLY_WHEN_USED, "no code to run", actual()),
            Step::Renew(loader) => {
                erroneous.retain(|request, _| request.loader != *loader);
                Ok(())
            }
            _ => Ok(()),
        };
        checked.map_err(|broken| broken.at(at))?;
    }
    Ok(())
}

fn threw(outcome: &Outcome, error: ErrorClass) -> bool {
    matches!(outcome, Outcome::Threw(thrown) if thrown.class == *error.internal_name())
}
