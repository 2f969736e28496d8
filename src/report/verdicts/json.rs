//! One line of JSON for each class.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use crate::audit::{Finding, Outcome, Verdict};
use crate::classfile::Text;

#[derive(Serialize)]
struct Line<'a> {
    input: Cow<'a, str>,
    entry: &'a str,
    #[serde(flatten)]
    first: Reason<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Reason<'a>>,
}

#[derive(Default, Serialize)]
struct Reason<'a> {
    outcome: &'static str,
    rule: Option<&'static str>,
    method: Option<String>,
    offset: Option<u32>,
    message: Option<Cow<'a, str>>,
    /// The class that is faulty or missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    /// The class that has `method`.
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
}

impl<'a> From<&'a Finding> for Reason<'a> {
    fn from(Finding { fault, .. }: &'a Finding) -> Reason<'a> {
        let (class, method, offset) = match &fault.needed_by {
            Some(by) if fault.method.is_none() => (Some(&by.class), &by.method, by.offset),
            _ => (fault.class.as_ref(), &fault.method, fault.offset),
        };
        let spell = |(name, descriptor): &(Text, Text)| {
            name.to_string_lossy() + &descriptor.to_string_lossy()
        };
        Reason {
            outcome: fault.error.binary_name(),
            rule: Some(fault.rule.id()),
            method: method.as_ref().map(spell),
            offset,
            message: Some(fault.message.as_str().into()),
            cause: fault.class.as_ref().map(Text::to_string_lossy),
            class: class.filter(|_| method.is_some()).map(Text::to_string_lossy),
        }
    }
}

/// Writes the verdicts as JSON lines.
pub fn json(out: &mut impl Write, verdicts: &[Verdict]) -> io::Result<()> {
    for Verdict { entry, outcome } in verdicts {
        let plain = |outcome, message| Reason { outcome, message, ..Reason::default() };
        let (first, others) = match outcome {
            Outcome::Passed => (plain("ok", None), Vec::new()),
            Outcome::Undecided(doubt) => {
                (plain("undecided", Some(super::text::explain(doubt).into())), Vec::new())
            }
            Outcome::Rejected(findings) => {
                let mut reasons = findings.iter().map(Reason::from);
                (reasons.next().unwrap_or_default(), reasons.collect())
            }
        };
        let line = Line { input: entry.input.to_string_lossy(), entry: &entry.path, first, others };
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
