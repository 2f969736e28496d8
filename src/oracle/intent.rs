//! Holds the reference's reasons against what a case's author says of it.

use super::{Kind, Violation};
use crate::case::{Assembled, End, Intent};
use crate::rules::{Dialect, Phase, Rule};
use crate::runtime::{self, Run};

pub(super) fn check(case: &Assembled<'_>, dialect: Dialect, run: &Run) -> Result<(), Violation> {
    let intent = case.case.intent;
    for reason in &run.reasons {
        if let Some(fault) = &reason.fault
            && forbids(intent, reason.rule)
        {
            let violation = Violation::new(Kind::Intent, Some(reason.rule), claim(intent), fault);
            return Err(violation.at(reason.step));
        }
    }
    if let Intent::Shows(rule) = intent
        && run.trace.end == End::Finished
        && !shows(run, rule)
        // Some rules come into play only under some schedules.
        && !runtime::permitted(case, dialect).iter().any(|run| shows(run, rule))
    {
        let faults = run.reasons.iter().filter_map(|reason| reason.fault.as_ref());
        let instead = faults.map(ToString::to_string).next();
        let actual = instead.unwrap_or_else(|| "a run that does not meet the rule".into());
        return Err(Violation::new(Kind::Intent, Some(rule), claim(intent), actual));
    }
    Ok(())
}

/// Whether a class that breaks a rule is not well formed.
pub(super) fn is_about_form(rule: Rule) -> bool {
    matches!(rule.phase(), Phase::Format | Phase::Verification)
}

/// Whether an intent says that a rule is not broken.
fn forbids(intent: Intent, broken: Rule) -> bool {
    let malformed = is_about_form(broken);
    match intent {
        Intent::Unstated => false,
        Intent::WellFormed => malformed,
        Intent::Valid => broken.phase() != Phase::Execution,
        Intent::Shows(rule) => malformed && broken != rule,
        Intent::Twin(rule) => malformed || broken == rule,
    }
}

/// The rules that a run breaks and, of those with no error class, the ones that it relies on.
pub fn rules_shown(run: &Run) -> impl Iterator<Item = Rule> {
    let shown = run.reasons.iter().filter(|it| it.fault.is_some() || it.rule.error().is_none());
    shown.map(|reason| reason.rule)
}

fn shows(run: &Run, rule: Rule) -> bool {
    rules_shown(run).any(|shown| shown == rule)
}

fn claim(intent: Intent) -> String {
    match intent {
        Intent::Unstated | Intent::WellFormed => "well-formed classes".into(),
        Intent::Valid => "a valid case".into(),
        Intent::Shows(rule) => format!("a case that shows {rule} and is otherwise well formed"),
        Intent::Twin(rule) => format!("a well-formed case that keeps to {rule}"),
    }
}

#[cfg(test)]
mod tests {
    use crate::case::Case;
    use crate::oracle::check_reference;
    use crate::rules::Release;

    #[test]
    fn an_intent_holds_only_of_the_cases_that_it_describes() {
        let bodies =
            ["return", "aconst_null, athrow", "invokestatic A.g()V, return", "pop, return"];
        for (intent, expected) in [
            ("valid", [true, true, false, false]),
            ("well-formed", [true, true, true, false]),
            ("shows resolve.no-such-method", [false, false, true, false]),
            ("twin resolve.no-such-method", [true, true, false, false]),
            ("shows code.stack-underflow", [false, false, false, true]),
            ("shows code.stack-overflow", [false; 4]),
        ] {
            let holds = bodies.map(|body| {
                let class =
                    format!("class A {{ method static f()V stack 1 locals 0 {{ {body} }} }}");
                let case =
                    format!("classcheck 1\nintent {intent}\n{class}\ncall A.f").parse::<Case>();
                check_reference(&case.unwrap(), Release::LATEST).is_ok()
            });
            assert_eq!(holds, expected, "{intent}");
        }
    }
}
