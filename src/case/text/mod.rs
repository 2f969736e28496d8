//! The text form of a case, which `docs/text-form.md` describes.

mod parse;
mod print;

pub use print::print_trace;

use std::path::Path;

use super::{Delegation, Quirk, Storage};

/// The version of the format, which the first line states.
const VERSION: u32 = 1;

const DELEGATIONS: &[(&str, Delegation)] =
    &[("parent-first", Delegation::ParentFirst), ("child-first", Delegation::ChildFirst)];

const STORAGES: &[(&str, Storage)] =
    &[("memory", Storage::Memory), ("directory", Storage::Directory), ("jar", Storage::Jar)];

/// All but [`Quirk::Answer`], which takes a name.
const QUIRKS: &[(&str, Quirk)] = &[
    ("null", Quirk::Null),
    ("throw", Quirk::Throw),
    ("throw-once", Quirk::ThrowOnce),
    ("define-twice", Quirk::DefineTwice),
];

/// Whether a file in a folder of cases is meant as one.
pub fn is_case_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("case"))
}
