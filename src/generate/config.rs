//! What the generator may make, and the shape of its recipes.

use super::Choices;
use crate::case::{Case, Feature, Features};
use crate::rules::{Phase, Release, Rule};

/// Limits on generated cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The release for whose specification intents are stated. It caps class file versions.
    pub release: Release,
    /// Features that no case may need.
    pub without: Features,
    /// If not empty, every case shows one of these rules or is the twin of one.
    pub only: Vec<Rule>,
}

impl Default for Config {
    fn default() -> Config {
        Config { release: Release::LATEST, without: Features::default(), only: Vec::new() }
    }
}

impl Config {
    /// Whether the target has the check that one side of a rule needs. A twin needs none.
    pub(super) fn admits(&self, rule: Rule, side: Side) -> bool {
        match (side, rule.phase()) {
            (Side::Defect, Phase::Format) => !self.without.contains(Feature::FormatChecks),
            (Side::Defect, Phase::Verification) => !self.without.contains(Feature::Verifier),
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
}

/// A way to make cases about one rule. The same choices give a defect and its twin.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub rule: Rule,
    /// Gives `None` where the configuration leaves no room for the rule.
    pub make: fn(&mut Choices, &Config, Side) -> Option<Case>,
}
