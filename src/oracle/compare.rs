//! Compares a target's trace with those that the specification permits.

use super::difference::{Place, difference};
use super::{Kind, Verdict, Violation, check_invariants};
use crate::case::{Assembled, End, Trace};
use crate::rules::Dialect;
use crate::runtime::{self, Permit};

/// Judges the trace of a target of some dialect.
///
/// `usual` is a trace that is already known to be permitted and to keep the invariants, as
/// `check_assembled` gives. Most traces equal it, and need no more work.
pub fn compare(
    case: &Assembled<'_>,
    dialect: Dialect,
    usual: Option<&Trace>,
    actual: &Trace,
) -> Verdict {
    if let End::Inconclusive(why) = &actual.end {
        return Verdict::Inconclusive(why.clone());
    }
    if let End::BrokenOutput(rule, why) = &actual.end {
        let expected = "classes that load and link";
        return Verdict::Fail(Violation::new(Kind::BrokenOutput, Some(*rule), expected, why));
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
            (Permit::Yes(run), Err(_)) if run.deviations.is_empty() => {
                return invariants().unwrap_or(Verdict::Pass);
            }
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
        Ok(run) => difference(case, &run, actual),
        Err(why) => invariants().unwrap_or(Verdict::Inconclusive(why)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::{Case, Event, Outcome, Thrown, Value};
    use crate::rules::Release;

    const CASE: &str = "classcheck 1
        class super A { method static f()V stack 0 locals 0 { iconst_0, return } }
        class super B {
          method static f()V stack 1 locals 0 {
            iconst_1, invokestatic classcheck/Probe.log(I)V, return
          }
        }
        link A, call B.f";

    /// Judges the reference's own trace after an edit.
    fn edited(edit: impl FnOnce(&mut Trace)) -> Verdict {
        let case = CASE.parse::<Case>().unwrap();
        let case = case.assemble().unwrap();
        let mut trace = runtime::run(&case, Dialect::default()).trace;
        edit(&mut trace);
        compare(&case, Dialect::hotspot(Release(17)), None, &trace)
    }

    fn fault(edit: impl FnOnce(&mut Trace)) -> String {
        let Verdict::Fail(violation) = edited(edit) else { panic!("no finding") };
        format!("{} {}", violation.label(), violation.kind)
    }

    fn threw(class: &str) -> Outcome {
        Outcome::Threw(Thrown { class: class.into(), cause: None })
    }

    #[test]
    fn a_difference_is_named_by_its_kind_and_the_nearest_rule() {
        assert_eq!(edited(|_| {}), Verdict::Pass);
        let accepted = fault(|trace| trace.steps[0].outcome = Outcome::Done);
        assert_eq!(accepted, "code.stack-overflow missing error");
        let other = fault(|trace| trace.steps[0].outcome = threw("java/lang/Error"));
        assert_eq!(other, "code.stack-overflow wrong error Error");
        let rejected = fault(|trace| trace.steps[1].outcome = threw("java/lang/VerifyError"));
        assert_eq!(rejected, "valid unexpected VerifyError");
        let value = fault(|trace| trace.steps[1].events[0].1 = Event::Log(Value::Int(2)));
        assert!(value.ends_with(" wrong result"), "{value}");
        let early = fault(|trace| trace.steps[1].events[0].1 = Event::Begin("A".into(), None));
        assert_eq!(early, "init.only-when-used unexpected initializer");
    }

    #[test]
    fn a_run_that_did_not_finish_never_passes() {
        let ended = |steps: usize, end: End| {
            move |trace: &mut Trace| {
                trace.steps.truncate(steps);
                trace.end = end;
            }
        };
        assert_eq!(fault(ended(0, End::Crashed(String::new()))), "code.stack-overflow crash");
        assert_eq!(fault(ended(1, End::TimedOut)), "valid hang");
        assert!(fault(ended(1, End::Finished)).ends_with(" wrong result"));
        let doubt = edited(ended(2, End::Inconclusive("a limit".into())));
        assert_eq!(doubt, Verdict::Inconclusive("a limit".into()));
    }

    #[test]
    fn a_deviation_is_known_only_of_hotspot() {
        let case = "classcheck 1\nclass interface I version 49\nload I".parse::<Case>().unwrap();
        let (case, hotspot) = (case.assemble().unwrap(), Dialect::hotspot(Release(17)));
        let trace = runtime::run(&case, hotspot).trace;
        assert!(
            matches!(compare(&case, hotspot, None, &trace), Verdict::Known(it) if it.len() == 1)
        );
        assert!(matches!(compare(&case, hotspot.strict(), None, &trace), Verdict::Fail(_)));
    }
}
