//! Our own classes for real JVMs. A test in `tests/check/driver.rs` keeps each set equal to what
//! the Java files beside it compile to.

use std::sync::LazyLock;

use crate::case::Case;

/// A path with `/` between its parts, and the contents.
pub(super) type File = (String, Vec<u8>);

pub(super) static DRIVER: LazyLock<Vec<File>> =
    LazyLock::new(|| assemble(include_str!("jvm/driver/classes.case")));
pub(super) static FULL: LazyLock<Vec<File>> =
    LazyLock::new(|| assemble(include_str!("program/full/classes.case")));
pub(super) static BARE: LazyLock<Vec<File>> =
    LazyLock::new(|| assemble(include_str!("program/bare/classes.case")));

/// The class files of a case that is part of this crate.
pub(super) fn assemble(text: &str) -> Vec<File> {
    let case = text.parse::<Case>().expect("an embedded case parses");
    let bytes = case.assemble().expect("an embedded case can be written").bytes;
    case.classes.iter().map(|class| format!("{}.class", class.name)).zip(bytes).collect()
}
