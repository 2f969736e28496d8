//! Makes cases from a stream of choices. It never asks the verifier or the runtime about them.
//!
//! Each of these types has a proptest strategy, and is an [`arbitrary::Arbitrary`] for fuzzers.
//!
//! | Type | Strategy | Is |
//! |---|---|---|
//! | [`ValidClass`] | [`ValidClasses`] | A class file that loads and links |
//! | [`MalformedClass`] | [`MalformedClasses`] | A class file that breaks one named rule |
//! | [`Generated`] | [`Cases`] | A whole case |
//!
//! Each type's `Debug` form is the text of a case file, so a failure can be saved and run. A shrunk
//! value is still what its type says. By default proptest shrinks for only four steps per case of a
//! run; for the smallest result, set its `max_shrink_iters` above 1,500.

mod choices;
mod code;
mod config;
mod damage;
mod defect;
mod faces;
mod plan;
mod scenario;
pub mod shrink;
mod valid;

pub use choices::{Choices, Record};
pub use config::{Config, Side};
pub use damage::{Damaged, damage};
pub use faces::{Cases, Generated, MalformedClass, MalformedClasses, ValidClass, ValidClasses};

use crate::case::Case;
use crate::rules::{Phase, Release, Rule};

/// How often to draw again when a draw finds no room in the configuration.
const ATTEMPTS: usize = 32;

/// Any case, with its intent stated.
///
/// If the configuration leaves no room for any rule of [`Config::only`], which `about` tells
/// beforehand, the case is a valid one.
pub fn case(choices: &mut Choices, config: &Config) -> Case {
    let drawn = (0..ATTEMPTS).find_map(|_| match config.only.is_empty() {
        true => any(choices, config),
        false => {
            let (rule, side) = (*choices.pick(&config.only), side(choices, [4, 3]));
            about(rule, side, choices, config)
        }
    });
    drawn.unwrap_or_else(|| valid::case(choices, config))
}

/// A case on one side of a rule's boundary. The same choices give a defect and its twin.
///
/// There is none if the configuration leaves no room for the rule, or for the variant of it that
/// the choices ask for. Zero choices ask for the variant that needs least.
pub fn about(rule: Rule, side: Side, choices: &mut Choices, config: &Config) -> Option<Case> {
    match scenario::RECIPES.iter().find(|recipe| recipe.rule == rule) {
        Some(recipe) => recipe.case(choices, config, side),
        None => defect::find(rule)?.case(choices, config, side),
    }
}

#[cfg(feature = "cli")]
impl Config {
    /// The rules that no case can show, only because it would need a feature that is left out.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = Rule> + use<> {
        /// How many variants of a rule are tried before it is taken to have none that fits.
        const SAMPLES: u64 = 8;
        let shows = |rule, config: &Config| {
            let seeds = (0..SAMPLES).map(|number| Choices::seeded(0, number));
            let mut starts = [Choices::replay(&[])].into_iter().chain(seeds);
            starts.any(|mut choices| about(rule, Side::Defect, &mut choices, config).is_some())
        };
        let (own, whole) = (self.clone(), Config { without: Default::default(), ..self.clone() });
        Rule::all().filter(move |&rule| {
            own != whole
                && (own.only.is_empty() || own.only.contains(&rule))
                && !shows(rule, &own)
                && shows(rule, &whole)
        })
    }
}

/// A case whose last class is valid, or breaks one rule of format checking or verification.
fn about_one_class(side: Side, choices: &mut Choices, config: &Config) -> Case {
    // A module's declaration is no class, and does not load.
    let is_about_form = |rule: &Rule| {
        matches!(rule.phase(), Phase::Format | Phase::Verification)
            && !rule.id().starts_with("module.")
    };
    let only = Vec::from_iter(config.only.iter().copied().filter(is_about_form));
    if side == Side::Twin && only.is_empty() && !choices.chance(1, 2) {
        return valid::case(choices, config);
    }
    let drawn = (0..ATTEMPTS).find_map(|_| {
        let defect = match only.is_empty() {
            true => defect::draw(choices, config),
            false => defect::find(*choices.pick(&only))?,
        };
        is_about_form(&defect.rule).then(|| defect.case(choices, config, side))?
    });
    // Every release that has classes at all has room for this rule.
    let magic = || {
        let config = Config { release: config.release.max(Release(1)), ..Config::default() };
        about(Rule::CLASS_MAGIC, side, choices, &config)
    };
    drawn.or_else(magic).unwrap_or_default()
}

fn any(choices: &mut Choices, config: &Config) -> Option<Case> {
    // A defect is cheap to judge and tests one thing, where the other kinds test many at once.
    match choices.scheduled(if config.few { &[3, 45, 38, 14] } else { &[6, 74, 11, 9] }) {
        0 => Some(valid::case(choices, config)),
        1 => {
            let (defect, side) = (defect::draw(choices, config), side(choices, [7, 2]));
            defect.case(choices, config, side)
        }
        2 => {
            let recipe = &scenario::RECIPES[choices.scheduled(&[1; scenario::RECIPES.len()])];
            let side = side(choices, [4, 3]);
            recipe.case(choices, config, side)
        }
        _ => Some(scenario::random(choices, config)),
    }
}

fn side(choices: &mut Choices, odds: [u32; 2]) -> Side {
    [Side::Defect, Side::Twin][choices.scheduled(&odds)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::{Feature, Intent};

    #[test]
    fn zero_choices_give_every_rule_a_defect_and_another_twin() {
        for rule in Rule::all() {
            let [defect, twin] = [Side::Defect, Side::Twin].map(|side| {
                let case = about(rule, side, &mut Choices::replay(&[]), &Config::default());
                case.unwrap_or_else(|| panic!("{rule} has no recipe"))
            });
            assert_eq!((defect.intent, twin.intent), (Intent::Shows(rule), Intent::Twin(rule)));
            assert!(
                defect.classes != twin.classes
                    || defect.steps != twin.steps
                    || defect.loaders != twin.loaders,
                "{rule}"
            );
        }
    }

    #[test]
    fn a_record_makes_the_same_case_again() {
        for number in 0..500 {
            let mut choices = Choices::seeded(1, number);
            let first = case(&mut choices, &Config::default());
            let record = choices.into_record();
            assert_eq!(case(&mut Choices::replay(&record.values), &Config::default()), first);
        }
    }

    #[test]
    fn only_the_rules_asked_for_come_up() {
        let only = vec![Rule::POOL_TAG, Rule::FRAME_CHOP];
        let config = Config { only: only.clone(), ..Config::default() };
        for number in 0..200 {
            let rule = case(&mut Choices::seeded(2, number), &config).intent.rule();
            assert!(rule.is_some_and(|rule| only.contains(&rule)));
        }
    }

    #[test]
    fn a_release_without_class_files_still_gives_a_class() {
        let config = Config { release: Release(0), ..Config::default() };
        for (side, number) in [Side::Defect, Side::Twin].into_iter().cycle().zip(0..40) {
            let case = about_one_class(side, &mut Choices::seeded(4, number), &config);
            assert!(!case.classes.is_empty(), "case {number}");
        }
    }

    #[test]
    fn without_a_check_no_defect_needs_it() {
        let without = [Feature::FormatChecks, Feature::Verifier].into_iter().collect();
        let config = Config { without, ..Config::default() };
        for number in 0..1000 {
            if let Intent::Shows(rule) = case(&mut Choices::seeded(3, number), &config).intent {
                assert!(!matches!(rule.phase(), Phase::Format | Phase::Verification), "{rule}");
            }
        }
    }
}
