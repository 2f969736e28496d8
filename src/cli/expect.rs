//! `--expect` and `--accept`, which `check` and `verify` share.

use std::path::PathBuf;

use anyhow::Context;

use super::files;
use crate::expect::Expectations;

#[derive(clap::Args)]
pub struct Expect {
    /// A file of accepted findings, which do not fail the run
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Add this run's findings to the --expect file, creating it if need be
    #[arg(long, requires = "expect")]
    pub accept: bool,
}

impl Expect {
    /// The accepted findings. Only `--accept` may start from a file that is not there.
    pub fn read(&self) -> anyhow::Result<Expectations> {
        match &self.expect {
            Some(path) if !self.accept || path.exists() => files::read_text(path)
                .and_then(|text| Ok(Expectations::parse(&text)?))
                .with_context(|| path.display().to_string()),
            _ => Ok(Expectations::default()),
        }
    }

    /// Replaces the file, if `--accept` was given.
    pub fn write(&self, expectations: &Expectations) -> anyhow::Result<()> {
        let path = self.expect.as_ref().filter(|_| self.accept);
        path.map_or(Ok(()), |path| files::write(path, expectations.to_string()))
    }
}
