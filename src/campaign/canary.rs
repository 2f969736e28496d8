//! The simplest uses of each feature. Where a target fails them all, every failure of a case that
//! needs the feature is put down to that one fault, so that it does not bury the others.

use std::io;
use std::ops::ControlFlow;

use super::judge::{Judge, Standing};
use super::{Campaign, Failure};
use crate::case::{Case, Feature, Features};
use crate::oracle::{Kind, Violation};
use crate::rules::Phase;
use crate::target::Pace;

/// Each is the body of `A.f`, and then the rest of its case.
type Canary = (&'static str, &'static str);

const CALL: &str = "call A.f";
const BASIC: Canary = ("bipush 7, invokestatic classcheck/Probe.log(I)V", CALL);

const CANARIES: &[(Feature, &[Canary])] = &[
    (
        Feature::FormatChecks,
        &[
            ("", "class B { magic 0 }, load B"),
            ("", "class B { field x:I, field x:I }, load B"),
            ("", "class B { field public private x:I }, load B"),
        ],
    ),
    (Feature::Verifier, &[("pop", "link A"), ("fconst_0, ineg", "link A"), ("aload_0", "link A")]),
    (Feature::Library, &[("ldc \"\", invokevirtual java/lang/String.length()I", CALL)]),
    (Feature::Loaders, &[("", "loader L1, class B in L1, load B@L1")]),
    (Feature::Reflection, &[("", "init A")]),
    (Feature::Threads, &[("", "threads A.f A.f")]),
    (
        Feature::Invokedynamic,
        &[("ldc methodtype ()V", CALL), ("ldc methodhandle invokestatic A.f()V", CALL)],
    ),
    (
        Feature::Subroutines,
        &[(
            "",
            "class B version 49 { method static f()V stack 1 locals 1 {
               jsr L, return, L: astore_0, ret 0
             } }, call B.f",
        )],
    ),
    (Feature::Unloading, &[("", "loader L1, renew L1")]),
];

/// A feature that does not work at all, and a case that shows it.
#[derive(Clone)]
pub(super) struct Broken {
    pub feature: Feature,
    pub case: Case,
    pub failure: Failure,
}

impl Broken {
    /// Whether a failure of a case with some needs may come from this fault.
    pub fn explains(&self, needs: Features, failure: &Failure) -> bool {
        let (own, Violation { kind, rule, .. }) =
            (&self.failure.violation.kind, &failure.violation);
        let is_before_code = rule.is_some_and(|it| it.phase() <= Phase::Verification);
        needs.contains(self.feature)
            && match self.feature {
                // A check that throws the wrong error explains only that error.
                Feature::FormatChecks | Feature::Verifier => {
                    *own == Kind::MissingError || own == kind
                }
                // Nothing else that is broken makes a JVM accept a faulty class.
                _ => !(*kind == Kind::MissingError && is_before_code),
            }
    }
}

fn case((body, rest): Canary) -> Case {
    let code = format!("{body}\nreturn");
    let class =
        format!("class public A {{ method public static f()V stack 1 locals 0 {{ {code} }} }}");
    format!("classcheck 1\n{class}\n{rest}").parse::<Case>().expect("a canary parses")
}

/// Finds the broken features. It fails if the target cannot run a case that needs none.
pub(super) fn find_broken(campaign: &Campaign<'_>) -> io::Result<Vec<Broken>> {
    let mut judge = Judge::new(campaign, &[]);
    let pace = judge.pace();
    let advice = match campaign.without.contains(Feature::Library) || pace != Pace::ProcessPerCase {
        true => "",
        false => "\nIf it has little of the class library, pass --without library.",
    };
    let mut refusal = None;
    judge.all(&[case(BASIC)], &mut |_, judged| {
        refusal = match judged.result.map_err(|failure| failure.violation) {
            Err(Violation { kind, actual, .. }) => Some(format!("({kind}): {actual}{advice}")),
            Ok(Standing::Inconclusive(why)) => Some(format!("(inconclusive): {why}")),
            Ok(_) => None,
        };
        ControlFlow::Continue(())
    })?;
    if let Some(why) = refusal {
        return Err(io::Error::other(format!("the command fails on the simplest case {why}")));
    }
    let mut failure = |canary| Ok::<_, io::Error>(judge.failures(&[case(canary)])?.pop().flatten());
    let mut broken = Vec::new();
    for &(feature, canaries) in CANARIES {
        let failures = canaries.iter().map(|&canary| failure(canary).transpose());
        let failures = failures.collect::<Option<io::Result<Vec<_>>>>().transpose()?;
        if let Some(first) = failures.into_iter().flatten().next() {
            let failure = Failure { feature: Some(feature), ..*first };
            broken.push(Broken { feature, case: case(canaries[0]), failure });
        }
    }
    Ok(broken)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Dialect;
    use crate::target::program::{Tier, lower};

    #[test]
    fn each_canary_needs_its_feature() {
        for &(feature, canaries) in CANARIES {
            for &canary in canaries {
                let case = lower(&case(canary), Tier::Full);
                let case = case.assemble().unwrap();
                let run = crate::runtime::run(&case, Dialect::default());
                assert!(crate::target::needs(&case, &run).contains(feature), "{canary:?}");
            }
        }
    }
}
