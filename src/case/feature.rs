//! The parts of a JVM that a case may need, and that a user may leave out.

use std::fmt;

macro_rules! features {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// Something that an unfinished JVM may lack.
        ///
        /// ```
        /// assert_eq!(classcheck::Feature::FormatChecks.to_string(), "format-checks");
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Feature {$(#[doc = $doc] $variant,)*}

        impl Feature {
            /// Every feature.
            pub const ALL: &[Feature] = &[$(Feature::$variant),*];

            /// The name that `--without` takes.
            pub(crate) fn name(self) -> &'static str {
                match self {$(Feature::$variant => $name,)*}
            }

            /// What it covers.
            pub(crate) fn summary(self) -> &'static str {
                match self {$(Feature::$variant => $doc,)*}
            }
        }
    };
}

features! {
    FormatChecks "format-checks" "Rejecting malformed class files",
    Verifier "verifier" "Rejecting code that does not verify",
    Library "library" "Methods of the class library, apart from constructors and println",
    Loaders "loaders" "User-defined class loaders",
    Reflection "reflection" "Class objects and their methods",
    Threads "threads" "More than one thread",
    Invokedynamic "invokedynamic" "Method types, method handles, call sites and dynamic constants",
    Subroutines "subroutines" "The instructions jsr and ret",
    Unloading "unloading" "Garbage collection of class loaders",
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A set of features.
///
/// ```
/// use classcheck::{Config, Feature, Features};
///
/// let without = Features::from_iter([Feature::Threads, Feature::Unloading]);
/// assert_ne!(Config { without, ..Config::default() }, Config::default());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(u16);

impl Features {
    /// Whether the set holds a feature.
    ///
    /// ```
    /// # use classcheck::{Feature, Features};
    /// let set = Features::from_iter([Feature::Threads]);
    /// assert!(set.contains(Feature::Threads) && !set.contains(Feature::Loaders));
    /// ```
    pub fn contains(self, feature: Feature) -> bool {
        self.0 & 1 << feature as u16 != 0
    }

    /// Adds a feature.
    pub(crate) fn insert(&mut self, feature: Feature) {
        self.0 |= 1 << feature as u16;
    }

    /// The first feature that two sets have in common.
    pub(crate) fn shared(self, other: Features) -> Option<Feature> {
        Features(self.0 & other.0).iter().next()
    }

    /// The features in the set.
    pub(crate) fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::ALL.iter().copied().filter(move |&feature| self.contains(feature))
    }

    /// Their names.
    pub(crate) fn names(self) -> Vec<&'static str> {
        self.iter().map(Feature::name).collect()
    }

    /// Adds the features that a JVM cannot have if it lacks these.
    pub(crate) fn with_dependents(self) -> Features {
        use Feature::*;
        let dependents =
            Features::from_iter([Loaders, Reflection, Threads, Invokedynamic, Unloading]);
        if self.contains(Library) { Features(self.0 | dependents.0) } else { self }
    }
}

impl FromIterator<Feature> for Features {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Features {
        let mut set = Features::default();
        features.into_iter().for_each(|feature| set.insert(feature));
        set
    }
}
