//! What the generator may make, and the shape of its recipes.

use super::Choices;
use crate::case::{Case, Feature, Features};
use crate::rules::{Phase, Release, Rule};

/// How many variants of a rule are tried before it is taken to have none that fits.
const SAMPLES: u64 = 8;

/// Limits on generated cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    /// The release for whose specification intents are stated. It caps class file versions.
    pub release: Release,
    /// Features that no case may need.
    pub without: Features,
    /// If not empty, every case shows one of these rules or is the twin of one.
    pub only: Vec<Rule>,
    /// Whether the target is too slow for more than a thousand cases or so. Fewer of them are then
    /// malformed, which leaves every rule of the life cycle a few.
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
    /// The rules that no case can show, only because it would need a feature that is left out.
    pub fn left_out(&self) -> impl Iterator<Item = Rule> + use<> {
        let shows = |rule, config: &Config| {
            let seeds = (0..SAMPLES).map(|number| Choices::seeded(0, number));
            let mut starts = [Choices::replay(&[])].into_iter().chain(seeds);
            starts
                .any(|mut choices| super::about(rule, Side::Defect, &mut choices, config).is_some())
        };
        let (own, whole) = (self.clone(), Config { without: Features::default(), ..self.clone() });
        Rule::all().filter(move |&rule| {
            own != whole
                && (own.only.is_empty() || own.only.contains(&rule))
                && !shows(rule, &own)
                && shows(rule, &whole)
        })
    }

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
