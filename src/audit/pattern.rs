//! The patterns of `--allow-missing`.

use crate::classfile::Text;

/// Names a class with its nested classes, or a package with those below it. `*` stands for any
/// characters, and `.` and `/` are alike: `org.slf4j`, `org/slf4j/*` or `*.Nullable`.
#[derive(Clone, Debug)]
pub struct Pattern(Text);

impl From<&str> for Pattern {
    fn from(pattern: &str) -> Pattern {
        Pattern(pattern.trim().replace('.', "/").trim_end_matches('/').into())
    }
}

impl Pattern {
    /// Whether it covers a class, named in internal form.
    pub fn matches(&self, name: &[u8]) -> bool {
        let mut ends =
            (0..=name.len()).filter(|&end| matches!(name.get(end), None | Some(b'/' | b'$')));
        ends.any(|end| self.matches_all_of(&name[..end]).is_some())
    }

    fn matches_all_of(&self, name: &[u8]) -> Option<()> {
        let mut pieces = self.0.split(|&byte| byte == b'*');
        let mut rest = name.strip_prefix(pieces.next()?)?;
        let Some(last) = pieces.next_back() else { return rest.is_empty().then_some(()) };
        for piece in pieces {
            rest = &rest[memchr::memmem::find(rest, piece)? + piece.len()..];
        }
        rest.ends_with(last).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn a_pattern_ends_where_a_package_or_class_does() {
        let matches = |pattern| Pattern::from(pattern).matches(b"org/log/Logger$Level");
        for pattern in ["*", "org.log", "org/log/", "org.log.**", "org.log.Logger", "*.Log*r"] {
            assert!(matches(pattern), "{pattern}");
        }
        for pattern in ["", "org.lo", "log", "org.log.Log", "org.logs.*", "*.Level"] {
            assert!(!matches(pattern), "{pattern}");
        }
    }
}
