//! `classcheck gen`

use std::path::PathBuf;

use anyhow::ensure;

use super::arguments::{Edition, Selection};
use super::{Status, files, note};
use crate::campaign::{self, Cases};
use crate::case::Case;
use crate::cli::console::offer;
use crate::generate::{Config, Side};
use crate::report::rules::rule_case;

#[derive(clap::Args)]
pub struct Gen {
    #[command(flatten)]
    selection: Selection,
    /// How many cases
    #[arg(long, value_name = "N", default_value_t = 1)]
    cases: u64,
    /// The number of the first, as `check` and `check --java` show it with the same seed and release
    #[arg(long, value_name = "N", default_value_t = 0)]
    first: u64,
    /// Give the smallest case on this side of each rule that --only names
    #[arg(long, value_name = "SIDE", value_delimiter = ',', requires = "only")]
    #[arg(conflicts_with_all = ["seed", "cases", "first"])]
    smallest: Vec<SideName>,
    #[command(flatten)]
    edition: Edition,
    /// Write each case to a file in this folder; with --smallest, laid out as the corpus is
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SideName {
    /// The case breaks the rule, or relies on it
    Defect,
    /// The case stands just on the legal side
    Twin,
}

impl Gen {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let config = &self.selection.config(self.edition.release());
        if self.smallest.is_empty() {
            let seed = self.selection.seed();
            note(format_args!("seed {seed}"));
            for number in self.first..self.first.saturating_add(self.cases) {
                let (case, _) = Cases::Generated { seed, config }.get(number);
                if !self.emit(&format!("{seed}-{number}.case"), &case)? {
                    break;
                }
            }
        } else {
            self.emit_smallest(config)?;
        }
        Ok(Status::NothingFound)
    }

    fn emit_smallest(&self, config: &Config) -> anyhow::Result<()> {
        let sides = self.smallest.iter().map(|side| match side {
            SideName::Defect => Side::Defect,
            SideName::Twin => Side::Twin,
        });
        let mut missing = Vec::new();
        for &rule in &config.only {
            for side in sides.clone() {
                match campaign::smallest(rule, side, config) {
                    Some(case) if self.emit(&rule_case(rule, side), &case)? => {}
                    Some(_) => return Ok(()),
                    None => missing.push(rule_case(rule, side)),
                }
            }
        }
        ensure!(missing.is_empty(), "the generator cannot make {}", missing.join(", "));
        Ok(())
    }

    /// Says whether more are wanted.
    fn emit(&self, name: &str, case: &Case) -> anyhow::Result<bool> {
        let text = case.to_string();
        match &self.out {
            Some(folder) => files::write(&folder.join(name), &text).map(|()| true),
            None => offer(text),
        }
    }
}
