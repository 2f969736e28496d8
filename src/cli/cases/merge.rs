//! `classcheck merge`

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::Status;
use super::outputs::{Outputs, status};
use crate::campaign::record::{self, FORMAT, Report};

#[derive(clap::Args)]
pub struct Merge {
    /// The JSON report of each shard
    #[arg(required = true, value_name = "REPORT")]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl Merge {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let read = |path: &PathBuf| read(path).with_context(|| path.display().to_string());
        let mut report = record::merge(self.reports.iter().map(read).collect::<Result<_, _>>()?)?;
        let targets = 0..report.targets.len();
        let mut results = Vec::from_iter(targets.map(|at| self.outputs.publish(&mut report, at)));
        results.push(self.outputs.finish(&report));
        results.into_iter().collect::<anyhow::Result<()>>()?;
        status(&report, false)
    }
}

fn read(path: &Path) -> anyhow::Result<Report> {
    const FOREIGN: &str = "not a report of `check --json`";
    let value: Value =
        serde_json::from_reader(BufReader::new(File::open(path)?)).context(FOREIGN)?;
    let format = value["format"].as_u64().context(FOREIGN)?;
    ensure!(format == u64::from(FORMAT), "format {format} is unknown; this release reads {FORMAT}");
    serde_json::from_value(value).context(FOREIGN)
}
