//! Expectation files, which list the findings that a user has accepted.
//!
//! ```text
//! classcheck expect 1
//!
//! # Comments and blank lines are kept when the file is rewritten.
//! init.superinterface-order
//! ```

use std::collections::BTreeSet;
use std::fmt;

use crate::rules::Rule;

const HEADER: &str = "classcheck expect";
const VERSION: &str = "1";

/// The lines of an expectation file, after its header.
///
/// ```
/// use classcheck::{Check, Expectations, Phase, Reader, Rule};
///
/// let expected = Expectations::parse("classcheck expect 1\nclass.magic")?;
/// let mut check = Check { cases: 20, expected, ..Check::default() };
/// check.config.only = vec![Rule::CLASS_MAGIC];
/// let summary = check.run(|| Reader::new(&[Phase::Format], |_| Ok::<(), String>(())))?;
/// assert!(summary.findings.is_empty() && summary.verdicts().failed > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    lines: Vec<String>,
    entries: BTreeSet<String>,
}

/// Why a text is not an expectation file.
///
/// ```
/// use classcheck::{Expectations, ExpectationsError};
///
/// let later = Expectations::parse("classcheck expect 2");
/// assert!(matches!(later, Err(ExpectationsError::Version(_))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExpectationsError {
    /// It does not start with the header.
    #[error("an expectation file starts with the line `{HEADER} {VERSION}`")]
    Header,
    /// It is for a later release.
    #[error("format version {} is unknown; this release reads version {VERSION}", .0.escape_debug())]
    Version(String),
}

impl Expectations {
    /// Reads a file's text.
    ///
    /// ```
    /// # use classcheck::Expectations;
    /// let text = "classcheck expect 1\n# Not checked yet.\nclass.magic\n";
    /// assert_eq!(Expectations::parse(text)?.to_string(), text);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse(text: &str) -> Result<Expectations, ExpectationsError> {
        let lines = text.trim_start_matches('\u{feff}').lines();
        let mut lines: Vec<_> = lines.flat_map(|line| line.split('\r')).collect();
        let at =
            lines.iter().position(|line| entry(line).is_some()).ok_or(ExpectationsError::Header)?;
        let header = entry(lines.remove(at)).unwrap_or_default().to_lowercase();
        match header.strip_prefix(HEADER).and_then(|rest| rest.strip_prefix(' ')) {
            Some(VERSION) => {}
            Some(other) => return Err(ExpectationsError::Version(other.into())),
            None => return Err(ExpectationsError::Header),
        }
        let entries = lines.iter().filter_map(|line| entry(line)).collect();
        Ok(Expectations { lines: lines.into_iter().map(String::from).collect(), entries })
    }

    /// The entries, sorted, with their words one space apart.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(String::as_str)
    }

    /// Whether a finding's key is listed.
    pub(crate) fn contains(&self, key: &str) -> bool {
        entry(key).is_some_and(|key| self.entries.contains(&key))
    }

    /// Lists a key at the end, unless it is listed. A key is one line that does not start with `#`.
    pub(crate) fn insert(&mut self, key: &str) {
        if let Some(key) = entry(key).filter(|key| self.entries.insert(key.clone())) {
            self.lines.push(key);
        }
    }

    /// Drops the entries that fail a test.
    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.entries.retain(|entry| keep(entry));
        self.lines.retain(|line| entry(line).is_none_or(|entry| self.entries.contains(&entry)));
    }
}

/// Whether an entry is for `verify`, which names a class after the rule, and not for `check`.
pub fn is_for_verify(entry: &str) -> bool {
    entry.split_once(' ').is_some_and(|(rule, rest)| {
        Rule::from_id(rule).is_some() && !matches!(rest, "crash" | "hang" | "in the reference")
    })
}

/// What a line lists, if it is neither blank nor a comment.
fn entry(line: &str) -> Option<String> {
    let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
    (!words.is_empty() && !words.starts_with('#')).then_some(words)
}

impl fmt::Display for Expectations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER} {VERSION}")?;
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_a_file_however_it_was_saved() {
        let text = "\u{feff}# ours\r\n Classcheck  EXPECT\t1 \r\n\r\n  a.b   crash\r\nc.d";
        let file = Expectations::parse(text).unwrap();
        assert_eq!(file.entries().collect::<Vec<_>>(), ["a.b crash", "c.d"]);
        assert!(file.contains("a.b  crash") && !file.contains("a.b"));
        assert!(Expectations::parse(&text.replace('\n', "")).unwrap().entries().eq(file.entries()));
    }

    #[test]
    fn rewriting_keeps_comments() {
        let mut file = Expectations::parse("classcheck expect 1\n# why\nb\nold\n").unwrap();
        ["a", "b"].into_iter().for_each(|key| file.insert(key));
        file.retain(|entry| entry != "old");
        assert_eq!(file.to_string(), "classcheck expect 1\n# why\nb\na\n");
    }

    #[test]
    fn refuses_other_files() {
        assert!(matches!(Expectations::parse(""), Err(ExpectationsError::Header)));
        assert!(matches!(Expectations::parse("a.b\n"), Err(ExpectationsError::Header)));
        assert!(matches!(
            Expectations::parse("classcheck expect 2"),
            Err(ExpectationsError::Version(_))
        ));
    }
}
