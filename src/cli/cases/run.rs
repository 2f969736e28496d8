//! `classcheck run`

use std::path::PathBuf;

use anyhow::bail;

use super::arguments::{Edition, platform};
use super::{Status, files, print};
use crate::case::{Assembled, End};
use crate::report::runs::{Reasons, Runs};
use crate::rules::Dialect;
use crate::runtime;

#[derive(clap::Args)]
pub struct Run {
    /// A case file
    case: PathBuf,
    /// Show the rule behind each event and error
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    edition: Edition,
    /// Follow the known deviations of that release of HotSpot
    #[arg(long)]
    hotspot: bool,
}

impl Run {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let case = &files::read_case(&self.case)?;
        let specification = Dialect::specification(self.edition.release());
        let dialect = Dialect { hotspot: self.hotspot, ..specification };
        let platform = case.real_platform.then(|| platform(None)).transpose()?;
        let platform = platform.as_ref().map(|platform| platform as _);
        let runs = &runtime::permitted(&Assembled { platform, ..case.assemble()? }, dialect);
        let reasons = if self.trace { Reasons::All } else { Reasons::Hidden };
        print(Runs { case, runs, reasons })?;
        if let Some(End::Inconclusive(why)) = runs.first().map(|run| &run.trace.end) {
            bail!("the reference cannot finish the case: {why}");
        }
        Ok(Status::NothingFound)
    }
}
