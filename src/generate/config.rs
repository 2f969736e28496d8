//! What the generator may make.

use crate::case::{Feature, Features, Intent};
use crate::rules::{Phase, Release, Rule};

/// Limits on generated cases. By default there are none.
///
/// ```
/// use classcheck::{Cases, Config, Feature};
/// use proptest::prelude::*;
///
/// let config = Config { without: [Feature::Loaders].into_iter().collect(), ..Config::default() };
/// proptest!(ProptestConfig::with_cases(32), |(case in Cases(config))| {
///     prop_assert!(case.loaders.is_empty());
/// });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The release for whose specification intents are stated. It caps class file versions.
    pub release: Release,
    /// Features that no case may need. [`Feature::Library`] takes with it those that need it.
    pub without: Features,
    /// If not empty, every case shows one of these rules or is the twin of one.
    pub only: Vec<Rule>,
    /// Whether the target is too slow for more than a thousand cases or so. Fewer of them are then
    /// malformed, which leaves every rule of the life cycle a few.
    // Not private, or other crates could not write `..Config::default()`.
    #[doc(hidden)]
    pub few: bool,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            release: Release::LATEST,
            without: Features::default(),
            only: Vec::new(),
            few: false,
        }
    }
}

impl Config {
    /// The features that are left out, with those that need them.
    pub(crate) fn lacking(&self) -> Features {
        self.without.with_dependents()
    }

    pub(super) fn allows(&self, feature: Feature) -> bool {
        !self.lacking().contains(feature)
    }

    /// Whether the target has the check that one side of a rule needs. A twin needs none.
    pub(super) fn admits(&self, rule: Rule, side: Side) -> bool {
        match (side, rule.phase()) {
            (Side::Defect, Phase::Format) => self.allows(Feature::FormatChecks),
            (Side::Defect, Phase::Verification) => self.allows(Feature::Verifier),
            _ => true,
        }
    }
}

/// The side of a rule's boundary on which a case stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// It breaks the rule or, if the rule has no error class, relies on it.
    Defect,
    /// It is the nearest case that does not.
    Twin,
}

impl Side {
    /// Whichever of two things belongs on this side.
    pub(super) fn select<T>(self, defect: T, twin: T) -> T {
        if self == Side::Defect { defect } else { twin }
    }

    /// What a case on this side of a rule says of itself.
    pub(super) fn intent(self, rule: Rule) -> Intent {
        self.select(Intent::Shows(rule), Intent::Twin(rule))
    }
}
