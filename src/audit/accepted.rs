//! Holds findings against an expectation file.

use std::collections::BTreeSet;

use super::{Finding, Outcome, Verdict};
use crate::classfile::Text;
use crate::classpath::Entry;
use crate::expect::{Expectations, is_for_verify};
use crate::rules::Rule;

/// Stands in the key of a reference, and of nothing else.
const USED_BY: &str = " used by ";

impl Finding {
    /// What is missing or wrong, such as `p/A` or `p/A.f(I)V`.
    pub fn subject(&self) -> String {
        let (class, member) = match &self.reference {
            Some(reference) if !reference.suppliers.is_empty() => {
                (Some(&reference.class), &reference.member)
            }
            _ => (self.fault.class.as_ref(), &self.fault.method),
        };
        let member = member.as_ref().map(|(name, descriptor)| {
            format!(".{name}{}{descriptor}", if descriptor.starts_with(b"(") { "" } else { ":" })
        });
        class.map(Text::to_string).unwrap_or_default() + &member.unwrap_or_default()
    }

    /// Names the finding, as the class of `entry` meets it, in an expectation file. It holds no
    /// file name, offset or number that a compiler makes up, so it outlasts a new build.
    pub fn key(&self, entry: &Entry) -> String {
        let user = entry.name.to_string();
        let user = user.split('$').next().unwrap_or_default();
        let user = match &self.reference {
            Some(_) => format!("{USED_BY}{user}"),
            None if self.fault.rule == Rule::LOAD_NOT_FOUND => format!(" needed by {user}"),
            None => String::new(),
        };
        without_counters(&format!("{} {}{user}", self.fault.rule, self.subject()))
    }
}

/// Puts `N` for the numbers in names such as `A$1`, `lambda$f$0` and `f__12`.
fn without_counters(key: &str) -> String {
    let (mut plain, mut in_counter) = (String::new(), false);
    for c in key.chars() {
        let starts = plain.ends_with('$') || plain.ends_with("__");
        let was_in_counter = in_counter;
        in_counter = c.is_ascii_digit() && (in_counter || starts);
        if !(in_counter && was_in_counter) {
            plain.push(if in_counter { 'N' } else { c });
        }
    }
    plain
}

/// The keys of the findings that would fail a run.
pub fn keys(verdicts: &[Verdict]) -> BTreeSet<String> {
    let keys =
        verdicts.iter().flat_map(|it| it.findings().iter().map(|found| found.key(&it.entry)));
    keys.collect()
}

/// Marks the findings that a file lists as [expected](Finding::expected), and gives the entries
/// that now pass. Those for references do so only if references were `resolved`, and none does
/// while a class is undecided.
pub fn expect(verdicts: &mut [Verdict], file: &Expectations, resolved: bool) -> Vec<String> {
    if file.entries().next().is_none() {
        return Vec::new();
    }
    let (mut met, mut decided) = (Expectations::default(), true);
    for Verdict { entry, outcome, .. } in verdicts {
        decided &= !matches!(outcome, Outcome::Undecided(_));
        let Outcome::Rejected(findings) = outcome else { continue };
        for finding in findings {
            let key = finding.key(entry);
            finding.expected = file.contains(&key);
            met.insert(&key);
        }
    }
    let own = file.entries().filter(|entry| is_for_verify(entry));
    let checked = own.filter(|entry| decided && (resolved || !entry.contains(USED_BY)));
    checked.filter(|entry| !met.contains(entry)).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_counters_leave_a_key() {
        let key = super::without_counters("p/A2$13$B.lambda$f1$0(Lf__77;)V");
        assert_eq!(key, "p/A2$N$B.lambda$f1$N(Lf__N;)V");
    }
}
