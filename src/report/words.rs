//! Wording that several renderings share.

use std::fmt::{self, Display, Formatter};

/// Displays text with its control characters spelled out, and the two others that XML forbids.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_special = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
        self.0.to_string().chars().try_for_each(|it| match is_special(it) {
            true => it.escape_default().fmt(f),
            false => it.fmt(f),
        })
    }
}

/// Such as `1 case` or `2 classes`.
pub(super) fn plural(count: u64, noun: &str) -> String {
    let ending = if noun.ends_with('s') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// Lists the first few items, and counts the rest.
pub(super) fn abridged(items: impl ExactSizeIterator<Item = impl Display>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = Vec::from_iter(items.take(most).map(|item| item.to_string())).join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
