//! Renders what `check` found.

mod json;
mod text;

pub use json::json;
pub use text::Text;

use std::path::PathBuf;

use crate::campaign::{Counts, Failure, Reach};

/// Everything that one `check` found.
pub struct Report {
    /// The seed of the generated cases.
    pub seed: u64,
    /// How long it all took.
    pub seconds: f64,
    /// Whether it ended early, at the user's wish or for an error.
    pub interrupted: bool,
    /// One part for each target.
    pub targets: Vec<TargetReport>,
}

/// What was found of one target.
pub struct TargetReport {
    /// What it is.
    pub name: String,
    /// The arguments of `check` that select it.
    pub arguments: Vec<String>,
    /// How its cases were judged.
    pub counts: Counts,
    /// How long they took, shrinking apart.
    pub seconds: f64,
    /// What they reached.
    pub coverage: [Reach; 4],
    /// One for each fault.
    pub findings: Vec<SavedFinding>,
}

/// A fault whose reproducer has been saved.
pub struct SavedFinding {
    /// What goes wrong in the reproducer.
    pub failure: Failure,
    /// How many cases showed the fault.
    pub count: u64,
    /// The first few of them, by number or by file.
    pub cases: Vec<String>,
    /// Whether it happened again on a second run.
    pub recurred: bool,
    /// The case file.
    pub reproducer: PathBuf,
    /// The shell command that runs it again.
    pub replay: String,
}
