//! The corpus on real JVMs.

use classcheck::internal::jvm::{Jvm, Options};
use classcheck::internal::oracle::{self, Verdict};
use classcheck::internal::rules::{Deviation, deviation_case};
use classcheck::{Release, Target};
use libtest_mimic::{Failed, Trial};

use crate::{corpus, none, read, support};

pub fn trials() -> impl Iterator<Item = Trial> {
    let trial = |release| Trial::test(format!("hotspot_{release}"), move || run_corpus(release));
    support::RELEASES.into_iter().map(trial).map(|trial| trial.with_ignored_flag(true))
}

/// No case gives a finding, and a deviation's case shows it on exactly the releases that have it.
fn run_corpus(release: u16) -> Result<(), Failed> {
    let options = Options::new(support::tool(release, "java"));
    let mut compiling = Jvm::new(Options { hot: true, ..options.clone() })?;
    let mut usual = Jvm::new(options)?;
    let mut complaints = Vec::new();
    for name in corpus().names()? {
        let jvm = if super::is_compiled(&name) { &mut compiling } else { &mut usual };
        let case = read(&name)?;
        let case = case.assemble()?;
        let verdict = oracle::compare(&case, jvm.dialect(), None, &jvm.run(&case)?);
        let deviation = Deviation::all().find(|&deviation| deviation_case(deviation) == name);
        let listed = deviation.filter(|it| it.is_in(Release(release)));
        let is_right = match (&verdict, listed) {
            (Verdict::Known(shown), Some(listed)) => shown.contains(&listed),
            (Verdict::Known(shown), None) => deviation.is_none_or(|it| !shown.contains(&it)),
            (Verdict::Pass, None) => true,
            _ => false,
        };
        if !is_right {
            let expected = listed.map_or("no finding".into(), |it| it.to_string());
            complaints.push(format!("corpus/{name}: expected {expected}, but got {verdict:?}"));
        }
    }
    none(complaints.into_iter())
}
