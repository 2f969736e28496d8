//! `classcheck shrink`

use std::num::NonZero;
use std::path::PathBuf;
use std::slice;
use std::sync::atomic::Ordering;

use anyhow::{bail, ensure};

use super::arguments::{Lacking, platform, stop_flag};
use super::subjects::Subjects;
use super::{Status, files, note, print};
use crate::campaign::{Campaign, Cases, MakeTarget, Shard};
use crate::expect::Expectations;

#[derive(clap::Args)]
pub struct Shrink {
    /// A case file that fails
    case: PathBuf,
    /// Write the case to this file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    lacking: Lacking,
    #[command(flatten)]
    subjects: Subjects,
}

impl Shrink {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let (case, stop) = (files::read_case(&self.case)?, stop_flag()?);
        let [subject] = &self.subjects.identify(self.lacking.features(), &stop)?[..] else {
            bail!("`shrink` takes one target");
        };
        let platform = case.real_platform.then(|| platform(subject.home.as_deref())).transpose()?;
        let summary = Campaign {
            cases: Cases::Given(slice::from_ref(&case)),
            count: 1,
            time: None,
            shard: Shard::WHOLE,
            target: subject.make.as_deref().map(|make| make as MakeTarget),
            release: subject.release,
            platform: platform.as_ref().map(|platform| platform as _),
            jobs: NonZero::<usize>::MIN,
            without: subject.without,
            expected: &Expectations::default(),
            fail_fast: false,
            stop: &stop,
            progress: &|_| {},
        }
        .run();
        if let Some(error) = summary.error {
            bail!(error);
        }
        let (path, name) = (self.case.display(), &subject.name);
        let Some(mut finding) = summary.findings.into_iter().next() else {
            ensure!(!stop.load(Ordering::Relaxed), "interrupted");
            match summary.counts.inconclusive.keys().chain(summary.counts.skipped.keys()).next() {
                Some(why) => bail!("{path} cannot be judged on {name}: {why}"),
                None => bail!("{path} does not fail on {name}"),
            }
        };
        note(&finding.failure.violation);
        finding.case.about = finding.failure.about(name);
        let text = finding.case.to_string();
        self.out.map_or_else(|| print(&text), |out| files::write(&out, &text))?;
        Ok(Status::NothingFound)
    }
}
