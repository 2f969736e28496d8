//! Default campaigns, which must find nothing and reach everything. They are also all that
//! `cargo mutants` runs, so that it measures what generated cases alone can notice.

mod support;

use std::io;

use classcheck::internal::jvm::{Jvm, Options};
use classcheck::internal::rules::Dialect;
use classcheck::internal::runtime::{self, Permit};
use classcheck::vm::{Assembled, End, Trace};
use classcheck::{Check, Config, Reference, Release, Summary, Target};

/// Runs 20,000 cases, none of which may fail.
fn campaign<T: Target + 'static>(release: u16, make: impl Fn() -> T + Sync) -> Summary {
    let summary = Check { seed: release.into(), ..Check::default() }.run(make).unwrap();
    assert!(summary.findings.is_empty(), "release {release}: {summary}");
    let doubts = &summary.counts.inconclusive;
    assert!(summary.counts.total().inconclusive <= 10, "release {release}: {doubts:?}");
    summary
}

fn reaches_everything() {
    let summary = campaign(Release::LATEST.0, Reference::default);
    for reach in summary.coverage.against(&Config::default()) {
        assert!(reach.missed.is_empty(), "{reach:?}");
    }
}

#[test]
fn the_reference_reaches_every_rule_twin_instruction_and_version() {
    reaches_everything();
}

#[test]
#[ignore = "needs a JDK"]
fn hotspot_gives_no_finding() {
    // The quickest way to fail comes first.
    reaches_everything();
    for release in [25, 8, 11, 17, 21] {
        let arguments = Vec::from_iter((release == 21).then(|| "--enable-preview".into()));
        let options = Options { arguments, ..Options::new(support::tool(release, "java")) };
        let make = Jvm::new(options).unwrap().maker();
        campaign(release, || Predicted(make()));
    }
}

/// A JVM that must also do what its dialect says. `check` asks that only of a trace that the
/// specification forbids, and so would not notice a deviation that is wider than HotSpot's.
struct Predicted(Box<dyn Target>);

impl Target for Predicted {
    fn dialect(&self) -> Dialect {
        self.0.dialect()
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        let trace = self.0.run(case)?;
        Ok(match runtime::permits(case, self.dialect(), &trace) {
            Permit::No(run) => {
                let why = format!("its dialect says otherwise, by {:?}", run.deviations);
                End::Crashed(why).into()
            }
            Permit::Yes(_) | Permit::Unknown(_) => trace,
        })
    }
}
