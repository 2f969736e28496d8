//! Where HotSpot departs from the specification, one table row each.

use std::fmt;

use super::Release;

/// Declares one table of deviations. A row is: constant, id, section, the releases of HotSpot
/// that have it, and what HotSpot does.
macro_rules! deviations {
    (@last) => { u16::MAX };
    (@last $last:literal) => { $last };
    ($($name:ident $id:literal $section:literal
       [$first:literal $(to $last:literal)? $(but $gap:literal)?] $summary:literal;)*) => {
        impl $crate::rules::Deviation {$(
            #[doc = $summary]
            pub const $name: Self = Self(&super::Row {
                id: $id,
                section: $section,
                releases: ($first, deviations!(@last $($last)?)),
                gaps: &[$($gap)?],
                summary: $summary,
            });
        )*}
        pub(super) const TABLE: &[$crate::rules::Deviation] =
            &[$($crate::rules::Deviation::$name),*];
    };
}

mod code;
mod format;
mod lifecycle;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Row {
    id: &'static str,
    section: &'static str,
    releases: (u16, u16),
    gaps: &'static [u16],
    summary: &'static str,
}

/// One narrow way in which HotSpot differs from the specification.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deviation(&'static Row);

impl Deviation {
    /// Every known deviation.
    pub fn all() -> impl Iterator<Item = Deviation> + Clone {
        [format::TABLE, code::TABLE, lifecycle::TABLE].into_iter().flatten().copied()
    }

    /// The deviation with this id.
    pub fn from_id(id: &str) -> Option<Deviation> {
        Deviation::all().find(|deviation| deviation.id() == id)
    }

    /// The readable id, such as `switch-padding-checked`.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// The section of the JVMS from which HotSpot departs.
    pub fn section(self) -> &'static str {
        self.0.section
    }

    /// Whether a release of HotSpot has the deviation. Only 8, 11, 17, 21 and 25 are tested.
    pub fn is_in(self, Release(release): Release) -> bool {
        let Row { releases: (first, last), gaps, .. } = self.0;
        (first..=last).contains(&&release) && !gaps.contains(&release)
    }

    /// What HotSpot does.
    pub fn summary(self) -> &'static str {
        self.0.summary
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}

impl fmt::Debug for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.id())
    }
}
