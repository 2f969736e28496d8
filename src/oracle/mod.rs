//! Judges traces: the reference's by the case's intent, a target's by the reference, and both by
//! invariants that hold whatever either of them thinks.

mod compare;
mod difference;
mod intent;
mod invariants;
mod violation;

pub use compare::compare;
pub use intent::rules_shown;
pub use invariants::check_invariants;
pub use violation::{Kind, Verdict, Violation};

use crate::case::{Assembled, Case};
use crate::rules::{Dialect, Release};
use crate::runtime::{self, Run};

/// Runs a case on the reference, and holds the run against the case's intent and the invariants.
///
/// A run that reached a limit is returned too: see whether its trace is
/// [inconclusive](crate::case::End::Inconclusive) before counting it as passed.
pub fn check_reference(case: &Case, release: Release) -> Result<Run, Violation> {
    check_assembled(&assemble(case)?, release)
}

/// As [`check_reference`], for a case whose class files have been written.
pub fn check_assembled(case: &Assembled<'_>, release: Release) -> Result<Run, Violation> {
    let dialect = Dialect::specification(release);
    let run = runtime::run(case, dialect);
    intent::check(case, dialect, &run)?;
    check_invariants(case, &run.trace)?;
    Ok(run)
}

/// Writes a case's class files. A case that cannot be written is not what its author meant.
pub fn assemble(case: &Case) -> Result<Assembled<'_>, Violation> {
    case.assemble().map_err(|error| {
        Violation::new(Kind::Intent, case.intent.rule(), "class files that can be written", error)
    })
}
