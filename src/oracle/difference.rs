//! Names the first difference between two traces: its kind, and the rule nearest to it.

use std::fmt;

use super::intent::is_about_form;
use super::{Kind, Verdict, Violation};
use crate::case::{Assembled, Case, End, Event, Outcome, Step, Thrown, Trace, Value};
use crate::classfile::{ClassFile, Tag};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::{Reason, Run};

/// Where two traces first differ.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    step: usize,
    event: usize,
}

impl Place {
    pub fn of(expected: &Trace, actual: &Trace) -> Place {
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

/// The verdict on a trace that is not permitted, given the permitted run that is nearest to it.
pub(super) fn difference(assembled: &Assembled<'_>, run: &Run, actual: &Trace) -> Verdict {
    let (case, place) = (assembled.case, Place::of(&run.trace, actual));
    let (expected, actual) = (Seen::at(&run.trace, place), Seen::at(actual, place));
    let kind = match (&expected, &actual, expected.thrown(), actual.thrown()) {
        (Seen::End(End::Inconclusive(why)), ..) => return Verdict::Inconclusive(why.clone()),
        (_, Seen::End(End::Crashed(_)), ..) => Kind::Crash,
        (_, Seen::End(End::TimedOut), ..) => Kind::Hang,
        (_, Seen::Event(_, begin @ Event::Begin(class, _)), ..)
            if is_uncalled_for(begin, run, place) =>
        {
            let rule = Some(stretched_rule(assembled, class));
            let violation = Violation::new(Kind::UnexpectedInitializer, rule, expected, actual);
            return Verdict::Fail(violation.at(place.step));
        }
        (.., Some(_), Some(thrown)) => Kind::WrongError(thrown.class.clone()),
        (.., None, Some(thrown)) => Kind::UnexpectedError(thrown.class.clone()),
        (.., Some(_), None) => Kind::MissingError,
        (.., None, None) => Kind::WrongResult,
    };
    // Of a step that never ended there are no events to go by.
    let unended = matches!(kind, Kind::Crash | Kind::Hang).then(|| run.trace.steps.get(place.step));
    let (expected, reason, rule) = match unended.flatten() {
        Some(step) => (Seen::Outcome(&step.outcome), fatal_reason(case, run, place), None),
        None => {
            // Why an initializer runs is known exactly, whatever the case is about.
            let own = case
                .intent
                .rule()
                .filter(|_| !matches!(expected, Seen::Event(_, Event::Begin(..))));
            (expected, nearest_reason(own, run, place, &kind), own_rule(case, place, &kind))
        }
    };
    let rule = reason.map(|reason| reason.rule).or(rule);
    Verdict::Fail(Violation {
        reason: reason.and_then(|reason| reason.fault.clone()),
        ..Violation::new(kind, rule, expected, actual).at(place.step)
    })
}

/// Whether an initializer was not to start by the end of a step in which no rule is broken.
fn is_uncalled_for(begin: &Event, run: &Run, place: Place) -> bool {
    let mut events = run.trace.steps.iter().take(place.step + 1).flat_map(|step| &step.events);
    !events.any(|(_, event)| event == begin)
        && !run.reasons.iter().any(|it| it.step == place.step && it.fault.is_some())
}

/// The rule that a target is likely to have stretched, to initialize a class without cause. Code
/// that names the class in a reference to a member initializes only the class that declares it.
fn stretched_rule(case: &Assembled<'_>, class: &[u8]) -> Rule {
    let files = case.bytes.iter().flat_map(|bytes| ClassFile::read(&bytes[..]));
    let mut uses = files.filter_map(|file| {
        let mut members = (1..file.pool_count()).filter_map(|index| file.member_ref(index));
        Some(members.find(|it| it.class == class && it.name != b"<init>")?.tag)
    });
    match uses.next() {
        Some(Tag::Fieldref) => Rule::INIT_ON_STATIC_FIELD,
        Some(_) => Rule::INIT_ON_STATIC_CALL,
        None => Rule::INIT_ONLY_WHEN_USED,
    }
}

/// The broken rule that a crash or hang in a step is likely to come from. Naming any error that
/// happened to be thrown there would make many findings of one crash.
fn fatal_reason<'a>(case: &Case, run: &'a Run, place: Place) -> Option<&'a Reason> {
    let mut faults = run.reasons.iter().filter(|it| it.step == place.step && it.fault.is_some());
    faults.find(|it| is_about_form(it.rule) || Some(it.rule) == case.intent.rule())
}

/// The reason that best explains what the reference did at a place.
fn nearest_reason<'a>(
    own: Option<Rule>,
    run: &'a Run,
    place: Place,
    kind: &Kind,
) -> Option<&'a Reason> {
    let mut before =
        run.reasons.iter().filter(|it| it.step == place.step && it.event <= place.event);
    let mut here = before.clone().filter(|reason| reason.event == place.event);
    let own = |reason: &&Reason| Some(reason.rule) == own;
    let mut faults = here.clone().filter(|reason| reason.fault.is_some());
    let broken = faults.clone().find(own).or_else(|| faults.next_back());
    match kind {
        // Rules that only describe behaviour do not say why something should have been accepted.
        Kind::UnexpectedError(_) => broken,
        _ => broken.or_else(|| here.find(own)).or_else(|| before.next_back()),
    }
}

/// The rule to name when the reference gives no reason: the case's own, or else the step's.
fn own_rule(case: &Case, place: Place, kind: &Kind) -> Option<Rule> {
    if let Kind::UnexpectedError(class) = kind {
        // The twin of a rule may well have tripped the check of that very rule.
        let throws = |error: ErrorClass| class == error.internal_name();
        return case.intent.rule().filter(|rule| rule.error().is_some_and(throws));
    }
    case.intent.rule().or(match case.steps.get(place.step)? {
        Step::Load(_) | Step::Define(_) => Some(Rule::LOAD_DELEGATION),
        Step::Same(..) => Some(Rule::LOAD_IDENTITY),
        Step::Link(_) => Some(Rule::INIT_ONLY_WHEN_USED),
        Step::Init(_) | Step::Call(_) => Some(Rule::EXEC_RESULT),
        Step::Threads(_) => Some(Rule::INIT_LOCK),
        Step::Renew(_) => Some(Rule::UNLOAD_REACHABLE),
        Step::Supply(_) | Step::Context(_) => None,
    })
}
