//! `classcheck shrink`

use std::num::NonZero;
use std::path::PathBuf;
use std::slice;

use anyhow::{Context, bail};

use super::arguments::{Edition, JvmArguments, platform, stop_flag};
use super::{Status, files, note, print};
use crate::campaign::{Campaign, Cases, MakeTarget, Shard};
use crate::case;
use crate::target::Target;
use crate::target::jvm::Jvm;

#[derive(clap::Args)]
pub struct Shrink {
    /// A case file that fails
    case: PathBuf,
    #[command(flatten)]
    edition: Edition,
    /// The `java` program on which it fails [default: the reference alone]
    #[arg(long, value_name = "PATH", conflicts_with = "release")]
    java: Option<PathBuf>,
    #[command(flatten)]
    jvm: JvmArguments,
    /// Write the case to this file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Shrink {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let (case, stop) = (files::read_case(&self.case)?, stop_flag()?);
        let jvm = self.java.as_ref().map(|java| self.jvm.identify(java, &stop)).transpose()?;
        let make = jvm.as_ref().map(Jvm::maker);
        let platform = case.real_platform.then(|| platform(jvm.as_ref())).transpose()?;
        let summary = Campaign {
            cases: Cases::Given(slice::from_ref(&case)),
            count: 1,
            time: None,
            shard: Shard::WHOLE,
            target: make.as_ref().map(|make| make as MakeTarget),
            release: jvm.as_ref().map_or(self.edition.release(), |jvm| jvm.dialect().release),
            platform: platform.as_ref().map(|platform| platform as _),
            jobs: NonZero::<usize>::MIN,
            fail_fast: false,
            hot: self.jvm.hot,
            stop: &stop,
            progress: &|_| {},
        }
        .run();
        if let Some(error) = summary.error {
            bail!(error);
        }
        let name = jvm.map_or("the reference".into(), |jvm| jvm.name());
        let finding = summary.findings.into_iter().next();
        let mut finding =
            finding.with_context(|| format!("{} does not fail on {name}", self.case.display()))?;
        note(&finding.failure.violation);
        finding.case.about = finding.failure.about(&name);
        let text = case::text::print(&finding.case);
        self.out.map_or_else(|| print(&text), |out| files::write(&out, &text))?;
        Ok(Status::NothingFound)
    }
}
