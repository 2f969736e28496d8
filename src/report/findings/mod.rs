//! Renders what `check` found.

mod html;
mod junit;
mod text;

pub use html::html;
pub use junit::junit;
pub use text::{Epilogue, Text};

use super::words::{Plain, plural};
use crate::campaign::record::{Finding, REFERENCE, Report, TargetReport};
use crate::rules::Rule;

impl Finding {
    /// What it is about, and what goes wrong.
    fn title(&self) -> (String, String) {
        let whose = if self.target == REFERENCE { " in the reference" } else { "" };
        match &self.feature {
            Some(feature) => (format!("feature {feature}"), "its simplest use fails".into()),
            None => (self.rule.clone(), format!("{}{whose}", self.kind)),
        }
    }

    /// The lines that every rendering shows, each with its label.
    fn rows(&self) -> Vec<(&'static str, String)> {
        let rule = Rule::from_id(&self.rule)
            .map_or("No rule accounts for this result.".into(), |it| {
                format!("{} (JVMS {})", it.summary(), it.section())
            });
        let more = if self.count > self.seen_in.len() as u64 { ", ..." } else { "" };
        let cases = Vec::from_iter(self.seen_in.iter().map(|(_, name)| name.as_str())).join(", ");
        let again = if self.recurred { "" } else { "; not seen again, so not shrunk" };
        let advice =
            |it| format!("Every failure that needs it is counted here. --without {it} skips them.");
        let rows = [
            ("rule", self.feature.is_none().then_some(rule)),
            ("feature", self.feature.as_ref().map(advice)),
            ("step", self.step.clone()),
            ("expected", Some(self.expected.clone())),
            ("actual", Some(self.actual.clone())),
            ("message", self.message.clone()),
            ("because", self.reason.clone()),
            ("needs", (!self.needs.is_empty()).then(|| self.needs.join(", "))),
            ("seen in", Some(format!("{} ({cases}{more}){again}", plural(self.count, "case")))),
            ("replay", Some(self.replay.clone())),
        ];
        rows.into_iter()
            .filter_map(|(label, value)| Some((label, Plain(value?).to_string())))
            .collect()
    }
}
