//! Whose answer is wanted: the specification's or HotSpot's, and of which release.

use std::cell::{Cell, RefCell};
use std::fmt;

use super::{Change, Deviation};

/// A Java SE release, such as 17.
///
/// ```
/// use classcheck::Release;
///
/// assert!(Release(17) < Release::LATEST);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(pub u16);

impl Release {
    /// The newest release whose rules classcheck knows. Later ones are judged by the same rules.
    pub const LATEST: Release = Release(25);

    /// The releases of HotSpot on which the deviations are tested.
    #[doc(hidden)]
    pub const TESTED: [Release; 5] =
        [Release(8), Release(11), Release(17), Release(21), Release(25)];

    /// The release that introduced a class file major version.
    pub(crate) fn of_major(major: u16) -> Release {
        Release(major.saturating_sub(44))
    }

    /// The highest class file major version that the release loads.
    pub(crate) fn major(self) -> u16 {
        self.0.saturating_add(44)
    }
}

impl Default for Release {
    fn default() -> Release {
        Release::LATEST
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A release, and the deviations that a JVM of that release is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    /// Selects the edition of the specification and the highest class file version.
    pub release: Release,
    /// Whether HotSpot's deviations for the release apply.
    pub hotspot: bool,
    /// Whether preview features are enabled (4.1).
    pub preview: bool,
    /// Whether the JVM has been told to compile methods that have hardly run.
    pub compiles: bool,
}

impl Dialect {
    /// The specification of a release.
    pub fn specification(release: Release) -> Dialect {
        Dialect { release, hotspot: false, preview: false, compiles: false }
    }

    /// HotSpot of a release.
    pub fn hotspot(release: Release) -> Dialect {
        Dialect { hotspot: true, ..Dialect::specification(release) }
    }

    /// The same release with no deviations.
    pub fn strict(self) -> Dialect {
        Dialect { hotspot: false, ..self }
    }

    /// Whether the dialect has a deviation.
    pub fn has(self, deviation: Deviation) -> bool {
        self.hotspot && deviation.is_in(self.release)
    }
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect::specification(Release::LATEST)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.hotspot { "HotSpot" } else { "JVMS" };
        write!(f, "{name} {}", self.release)
    }
}

/// A dialect at work: it settles each disputed point, and remembers the deviations it applied.
#[derive(Clone, Debug)]
pub struct Arbiter {
    /// The dialect that decides.
    pub dialect: Dialect,
    /// Whether version 50 falls back on type inference, which 4.10.1 leaves to the JVM.
    pub fail_over: bool,
    /// Whether `final` is left to verification, in the editions that allow it.
    pub final_at_link: Cell<bool>,
    applied: RefCell<Vec<Deviation>>,
}

impl Arbiter {
    /// An arbiter that has applied nothing yet.
    pub fn new(dialect: Dialect) -> Arbiter {
        Arbiter {
            dialect,
            fail_over: true,
            final_at_link: Cell::default(),
            applied: RefCell::default(),
        }
    }

    /// The dialect's release.
    pub fn release(&self) -> Release {
        self.dialect.release
    }

    /// Whether the dialect's edition of the specification is older than a change.
    pub fn predates(&self, change: Change) -> bool {
        self.release() < change.since
    }

    /// Whether to follow a deviation. Ask last, once the answer is known to change the outcome,
    /// because a yes is recorded.
    pub fn deviates(&self, deviation: Deviation) -> bool {
        let has = self.dialect.has(deviation);
        if has && !self.applied.borrow().contains(&deviation) {
            self.applied.borrow_mut().push(deviation);
        }
        has
    }

    /// The deviations applied since the last call.
    pub fn take_applied(&self) -> Vec<Deviation> {
        self.applied.take()
    }
}
