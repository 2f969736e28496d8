//! One line of JSON for each class.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;

use crate::audit::{Finding, Outcome, Reference, Supplier, Verdict};
use crate::classfile::Text;

#[derive(Serialize)]
struct Line<'a> {
    input: Cow<'a, str>,
    entry: &'a str,
    #[serde(flatten)]
    first: Reason<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    others: Vec<Reason<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    guarded: Vec<Reason<'a>>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    reference: Option<Target>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    expected: bool,
}

#[derive(Serialize)]
struct Target {
    class: String,
    name: Option<String>,
    descriptor: Option<String>,
    suppliers: Vec<Source>,
}

#[derive(Serialize)]
struct Source {
    class: String,
    file: Option<String>,
    shadowed: Vec<String>,
}

impl From<&Reference> for Target {
    fn from(Reference { class, member, suppliers }: &Reference) -> Target {
        let source = |Supplier { class, file, shadowed }: &Supplier| Source {
            class: class.to_string_lossy(),
            file: file.as_ref().map(ToString::to_string),
            shadowed: shadowed.iter().map(ToString::to_string).collect(),
        };
        let member = member.as_ref().map(|it| (it.0.to_string_lossy(), it.1.to_string_lossy()));
        let ((name, descriptor), suppliers) = (member.unzip(), suppliers.iter().map(source));
        Target { class: class.to_string_lossy(), name, descriptor, suppliers: suppliers.collect() }
    }
}

impl<'a> From<&'a Finding> for Reason<'a> {
    fn from(Finding { fault, reference, expected, .. }: &'a Finding) -> Reason<'a> {
        let (class, method, offset) = match &fault.needed_by {
            Some(by) if fault.method.is_none() => (Some(&by.class), &by.method, by.offset),
            _ => (fault.class.as_ref(), &fault.method, fault.offset),
        };
        let spell = |(name, descriptor): &(Text, Text)| {
            name.to_string_lossy() + &descriptor.to_string_lossy()
        };
        let supplier = reference.as_ref().and_then(|it| it.suppliers.first());
        Reason {
            outcome: fault.error.binary_name(),
            rule: Some(fault.rule.id()),
            method: method.as_ref().map(spell),
            offset,
            message: Some(fault.message.as_str().into()),
            cause: supplier.map(|it| &it.class).or(fault.class.as_ref()).map(Text::to_string_lossy),
            reference: reference.as_deref().map(Target::from),
            expected: *expected,
            class: class.filter(|_| method.is_some()).map(Text::to_string_lossy),
        }
    }
}

/// Writes the verdicts as JSON lines.
pub fn json(out: &mut impl Write, verdicts: &[Verdict]) -> io::Result<()> {
    for Verdict { entry, outcome, guarded } in verdicts {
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
        let (input, guarded) = (entry.input.to_string_lossy(), guarded.iter().map(Reason::from));
        let line = Line { input, entry: &entry.path, first, others, guarded: guarded.collect() };
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}
