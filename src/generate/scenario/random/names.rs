//! The few names that types can have.

use crate::generate::scenario::reference::Name;

pub const MAX_TYPES: usize = 8;

/// The last is one in which no loader of a case may define classes.
pub const PACKAGES: [&str; 5] = ["", "p", "q", "r", "java/absent"];

/// Each of these simple names in each of [`PACKAGES`].
macro_rules! names {
    ($($simple:literal)*) => {
        [$([
            $simple,
            concat!("p/", $simple),
            concat!("q/", $simple),
            concat!("r/", $simple),
            concat!("java/absent/", $simple),
        ]),*]
    };
}
pub(super) use names;

pub const CLASSES: [[Name; 5]; MAX_TYPES] = names!("A" "B" "C" "D" "E" "F" "G" "H");
pub const INTERFACES: [[Name; 5]; MAX_TYPES] = names!("I" "J" "K" "L" "M" "N" "O" "P");
pub const THROWABLES: [[Name; 5]; 2] = names!("X" "Y");

/// A name that no loader finds.
pub const MISSING: Name = "Missing";

/// Whether a name is that of a Throwable of the world, under whichever loader.
pub fn is_throwable(name: Name) -> bool {
    THROWABLES.as_flattened().contains(&name)
}

/// The position in [`PACKAGES`] of the one that a user-defined loader of a mesh exports.
pub fn exported(user_index: usize) -> usize {
    user_index + 1
}
