//! Holds our verdicts against HotSpot's. `docs/verify.md` lists the environment variables.

mod changes;
mod damaged;
mod hotspot;
mod references;
mod whole;

use std::env;
use std::str::FromStr;

use classcheck::internal::audit::Outcome;

use crate::support;

/// The comma-separated values of `CLASSCHECK_<name>`.
fn setting<T: FromStr>(name: &str) -> Option<Vec<T>> {
    let values = env::var(format!("CLASSCHECK_{name}")).ok()?;
    let parse =
        |value: &str| value.parse().unwrap_or_else(|_| panic!("CLASSCHECK_{name}={values}"));
    Some(values.split(',').map(parse).collect())
}

fn releases() -> Vec<u16> {
    setting("RELEASES").unwrap_or(support::RELEASES.into())
}

/// An outcome as `Link.java` spells it, and the reasons.
fn spell(outcome: &Outcome) -> (String, String) {
    match outcome {
        Outcome::Passed => ("ok".into(), String::new()),
        Outcome::Undecided(doubt) => ("undecided".into(), doubt.to_string()),
        Outcome::Rejected(findings) => {
            let faults: Vec<_> = findings.iter().map(|it| it.fault.to_string()).collect();
            (findings[0].fault.error.to_string(), faults.join("\n"))
        }
    }
}
