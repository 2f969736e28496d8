//! Where findings and reports go, for `check` and `merge`.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::{Status, files, note, print};
use crate::campaign::record::Report;
use crate::report::findings::{self, Epilogue, Text};
use crate::rules::Rule;

#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Outputs {
    /// Where to save reproducers
    #[arg(long, value_name = "DIR", default_value = "classcheck-out")]
    out: PathBuf,
    /// Write the report as JSON too
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the report as JUnit XML too
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the report as one HTML page too
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Outputs {
    /// Saves the reproducers of the target at a position, and prints its part of the report. A
    /// finding is reported even if its reproducer cannot be saved.
    pub fn publish(&self, report: &mut Report, target: usize) -> anyhow::Result<()> {
        let mut saved = Ok(());
        for finding in report.findings.iter_mut().filter(|it| it.target_index == target) {
            // Nothing in the name comes from a class file, and no other reproducer is overwritten.
            let label = Rule::from_id(&finding.rule).map_or("valid", Rule::id);
            let digest = foldhash::quality::FixedState::default().hash_one(&finding.case) as u32;
            let path = self.out.join(format!("{label}-{digest:08x}.case"));
            let operand = as_operand(&path);
            let arguments = report.targets[target].arguments.iter().map(String::as_str);
            let words = ["classcheck", "check", &operand].into_iter().chain(arguments);
            finding.replay = shlex::try_join(words)?;
            finding.reproducer = path.to_string_lossy().into();
            saved = saved.and(files::write(&path, &finding.case));
        }
        saved.and(print(Text(report, target)))
    }

    /// Writes every report that was asked for, even if one of them cannot be.
    pub fn finish(&self, report: &Report) -> anyhow::Result<()> {
        let write = |path: &Option<PathBuf>, render: &dyn Fn() -> anyhow::Result<String>| {
            path.as_ref().map_or(Ok(()), |path| files::write(path, render()?))
        };
        let results = [
            write(&self.json, &|| Ok(serde_json::to_string_pretty(report)? + "\n")),
            write(&self.junit, &|| Ok(findings::junit(report)?)),
            write(&self.html, &|| Ok(findings::html(report))),
            print(Epilogue(report)),
        ];
        results.into_iter().collect()
    }
}

/// Spells a path so that it is not taken for an option.
fn as_operand(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') { format!("./{text}") } else { text.into_owned() }
}

/// The exit status for a report, whose findings the user may just have accepted.
pub(super) fn status(report: &Report, are_accepted: bool) -> anyhow::Result<Status> {
    if !report.findings.is_empty() && !are_accepted {
        if report.interrupted {
            note("interrupted: the findings so far are saved");
        }
        return Ok(Status::SomethingFound);
    }
    ensure!(!report.interrupted, "interrupted");
    if report.targets.iter().any(|it| it.cases > 0 && it.counts.total().judged() == 0) {
        bail!("no case could be judged");
    }
    Ok(Status::NothingFound)
}
