//! `classcheck rules`

use anyhow::anyhow;

use super::arguments::rules_named;
use super::{Status, print};
use crate::report::rules as report;
use crate::rules::{Deviation, Rule};

#[derive(clap::Args)]
pub struct Rules {
    /// A rule or deviation to explain, or a prefix of the rules to list
    #[arg(conflicts_with_all = ["deviations", "markdown"])]
    id: Option<String>,
    /// List the known deviations of HotSpot
    #[arg(long)]
    deviations: bool,
    /// Print the page of the manual
    #[arg(long)]
    markdown: bool,
}

impl Rules {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        match (self.id, self.deviations, self.markdown) {
            (Some(id), ..) => explain(&id),
            (None, false, false) => print(report::rule_list(&Vec::from_iter(Rule::all()))),
            (None, false, true) => print(report::rules_page()),
            (None, true, false) => print(report::deviation_list()),
            (None, true, true) => print(report::deviations_page()),
        }?;
        Ok(Status::NothingFound)
    }
}

fn explain(id: &str) -> anyhow::Result<()> {
    if let Some(deviation) = Deviation::from_id(&id.to_lowercase()) {
        return print(report::explain_deviation(deviation));
    }
    match rules_named(id).map_err(|why| anyhow!("{id:?}: {why}"))?.0[..] {
        [rule] => print(report::explain_rule(rule)),
        ref rules => print(report::rule_list(rules)),
    }
}
