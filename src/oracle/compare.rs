//! Compares a target's trace with those that the specification permits.

use std::fmt;

use super::{Kind, Violation, check_invariants};
use crate::case::{Assembled, Case, End, Event, Intent, Outcome, Step, Thrown, Trace, Value};
use crate::rules::{Deviation, Dialect, ErrorClass, Rule};
use crate::runtime::{self, Permit, Reason, Run};

/// What a target's trace amounts to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The specification permits it.
    Pass,
    /// It is what these known deviations of the target give.
    Known(Vec<Deviation>),
    /// It cannot be judged, for this reason.
    Inconclusive(String),
    /// It is wrong.
    Fail(Violation),
}

/// Judges the trace of a target of some dialect.
///
/// `usual` is a trace that is already known to be permitted and to keep the invariants, as
/// [`check_assembled`](super::check_assembled) gives. Most traces equal it, and need no more work.
pub fn compare(
    case: &Assembled<'_>,
    dialect: Dialect,
    usual: Option<&Trace>,
    actual: &Trace,
) -> Verdict {
    if let End::Inconclusive(why) = &actual.end {
        return Verdict::Inconclusive(why.clone());
    }
    if usual == Some(actual) {
        return Verdict::Pass;
    }
    let invariants = || check_invariants(case, actual).err().map(Verdict::Fail);
    let mut nearest = match runtime::permits(case, dialect.strict(), actual) {
        Permit::Yes(_) => return invariants().unwrap_or(Verdict::Pass),
        Permit::No(run) => Ok(run),
        Permit::Unknown(why) => Err(why),
    };
    if dialect.hotspot {
        match (runtime::permits(case, dialect, actual), &nearest) {
            (Permit::Yes(run), _) => return Verdict::Known(run.deviations),
            (Permit::Unknown(why), _) => nearest = Err(why),
            // A known deviation early in the case must not be blamed for a fault after it.
            (Permit::No(run), Ok(strict)) => {
                if Place::of(&run.trace, actual) > Place::of(&strict.trace, actual) {
                    nearest = Ok(run);
                }
            }
            (Permit::No(_), Err(_)) => {}
        }
    }
    match nearest {
        Ok(run) => difference(case.case, &run, actual),
        Err(why) => invariants().unwrap_or(Verdict::Inconclusive(why)),
    }
}

/// Where two traces first differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    step: usize,
    event: usize,
}

impl Place {
    fn of(expected: &Trace, actual: &Trace) -> Place {
        fn common<T: PartialEq>(a: &[T], b: &[T]) -> usize {
            a.iter().zip(b).take_while(|(a, b)| a == b).count()
        }
        let step = common(&expected.steps, &actual.steps);
        let both = expected.steps.get(step).zip(actual.steps.get(step));
        Place { step, event: both.map_or(0, |(a, b)| common(&a.events, &b.events)) }
    }
}

/// What a trace has at a [`Place`].
enum Seen<'a> {
    Event(u8, &'a Event),
    Outcome(&'a Outcome),
    End(&'a End),
}

impl<'a> Seen<'a> {
    fn at(trace: &'a Trace, place: Place) -> Seen<'a> {
        let Some(step) = trace.steps.get(place.step) else { return Seen::End(&trace.end) };
        let event = step.events.get(place.event);
        event.map_or(Seen::Outcome(&step.outcome), |(thread, event)| Seen::Event(*thread, event))
    }

    fn thrown(&self) -> Option<&'a Thrown> {
        match self {
            Seen::Event(_, Event::Log(Value::Thrown(thrown)))
            | Seen::Outcome(Outcome::Threw(thrown)) => Some(thrown),
            _ => None,
        }
    }
}

impl fmt::Display for Seen<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Seen::Event(0, event) => event.fmt(f),
            Seen::Event(thread, event) => write!(f, "{event} in thread {thread}"),
            Seen::Outcome(outcome) => outcome.fmt(f),
            Seen::End(end) => end.fmt(f),
        }
    }
}

fn difference(case: &Case, run: &Run, actual: &Trace) -> Verdict {
    let place = Place::of(&run.trace, actual);
    let (expected, actual) = (Seen::at(&run.trace, place), Seen::at(actual, place));
    let kind = match (&expected, &actual, expected.thrown(), actual.thrown()) {
        (Seen::End(End::Inconclusive(why)), ..) => return Verdict::Inconclusive(why.clone()),
        (_, Seen::End(End::Crashed(_)), ..) => Kind::Crash,
        (_, Seen::End(End::TimedOut), ..) => Kind::Hang,
        (.., Some(_), Some(thrown)) => Kind::WrongError(thrown.class.clone()),
        (.., None, Some(thrown)) => Kind::UnexpectedError(thrown.class.clone()),
        (.., Some(_), None) => Kind::MissingError,
        (.., None, None) => Kind::WrongResult,
    };
    let reason = nearest_reason(case, run, place, &kind);
    let rule = reason.map(|reason| reason.rule).or_else(|| default_rule(case, place, &kind));
    Verdict::Fail(Violation {
        reason: reason.and_then(|reason| reason.fault.as_ref()).map(ToString::to_string),
        ..Violation::new(kind, rule, expected, actual).at(place.step)
    })
}

/// The reason that best explains what the reference did at a place.
fn nearest_reason<'a>(case: &Case, run: &'a Run, place: Place, kind: &Kind) -> Option<&'a Reason> {
    let in_step = run.reasons.iter().filter(|reason| reason.step == place.step);
    // Of a step that never ended there are no events to go by.
    let unplaced = matches!(kind, Kind::Crash | Kind::Hang);
    let mut here = in_step.clone().filter(|reason| unplaced || reason.event == place.event);
    let own = |reason: &&Reason| Some(reason.rule) == case.intent.rule();
    let faults = here.clone().filter(|reason| reason.fault.is_some());
    if let Some(broken) = faults.clone().find(own).or_else(|| faults.clone().next_back()) {
        return Some(broken);
    }
    // Rules that only describe behaviour do not say why a class should have been accepted.
    if unplaced || matches!(kind, Kind::UnexpectedError(_)) {
        return None;
    }
    let mut before = in_step.filter(|reason| reason.event <= place.event);
    here.find(own).or_else(|| before.next_back())
}

/// The rule to name when the reference gives no reason: the case's own, or else the step's.
fn default_rule(case: &Case, place: Place, kind: &Kind) -> Option<Rule> {
    if let Kind::UnexpectedError(class) = kind {
        let throws = |error: ErrorClass| class == error.internal_name();
        // The twin of a rule is likely to have tripped the check of that very rule.
        return case.intent.rule().filter(|rule| rule.error().is_none_or(throws));
    }
    if let Intent::Shows(rule) | Intent::Twin(rule) = case.intent {
        return Some(rule);
    }
    match case.steps.get(place.step)? {
        _ if matches!(kind, Kind::Crash | Kind::Hang) => None,
        Step::Load(_) | Step::Define(_) => Some(Rule::LOAD_DELEGATION),
        Step::Same(..) => Some(Rule::LOAD_IDENTITY),
        Step::Link(_) => Some(Rule::INIT_ONLY_WHEN_USED),
        Step::Init(_) | Step::Call(_) => Some(Rule::EXEC_RESULT),
        Step::Threads(_) => Some(Rule::INIT_LOCK),
        Step::Renew(_) => Some(Rule::UNLOAD_REACHABLE),
        Step::Supply(_) | Step::Context(_) => None,
    }
}
