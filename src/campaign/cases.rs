//! Where a campaign's cases come from.

use std::fmt;
use std::str::FromStr;

use crate::case::{Case, End, Intent};
use crate::generate::{self, Choices, Config, Record, Side, shrink};
use crate::oracle;
use crate::rules::Rule;

/// Cases by number.
#[derive(Clone, Copy)]
pub enum Cases<'a> {
    /// Each depends only on the seed, its number and the configuration.
    Generated {
        /// The seed.
        seed: u64,
        /// What may be generated.
        config: &'a Config,
    },
    /// Each depends only on the seed, its number and the classes.
    Mutated {
        /// The seed.
        seed: u64,
        /// Damages one of the classes.
        damage: &'a (dyn Fn(&mut Choices) -> Option<Case> + Sync),
    },
    /// These, in order.
    Given(&'a [Case]),
}

impl Cases<'_> {
    /// A case, with the choices that made it if it was generated.
    pub fn get(&self, number: u64) -> (Case, Option<Record>) {
        match *self {
            Cases::Generated { seed, config } => {
                let mut choices = Choices::seeded(seed, number);
                (generate::case(&mut choices, config), Some(choices.into_record()))
            }
            Cases::Mutated { seed, damage } => {
                // A file that has gone since it was listed leaves a case that cannot be judged.
                (damage(&mut Choices::seeded(seed, number)).unwrap_or_default(), None)
            }
            Cases::Given(cases) => (cases.get(number as usize).cloned().unwrap_or_default(), None),
        }
    }
}

/// One of several equal parts of a campaign, written `I/N` with I counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    parts: u64,
}

impl Shard {
    /// The only part of one.
    pub const WHOLE: Shard = Shard { index: 0, parts: 1 };

    /// The number of the case at a position in this part.
    pub(super) fn number(self, position: u64) -> u64 {
        position.saturating_mul(self.parts).saturating_add(self.index)
    }

    /// Every part of the same campaign, in order.
    pub fn siblings(self) -> impl Iterator<Item = Shard> {
        (0..self.parts).map(move |index| Shard { index, ..self })
    }

    /// How many of so many cases fall to this part.
    pub fn share(self, count: u64) -> u64 {
        count.saturating_sub(self.index).div_ceil(self.parts)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.parts)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, &'static str> {
        let numbers = text.split_once('/').map(|(index, parts)| (index.parse(), parts.parse()));
        match numbers {
            Some((Ok(index), Ok(parts))) if (1..=parts).contains(&index) => {
                Ok(Shard { index: index - 1, parts })
            }
            _ => Err("a shard is I/N with I from 1 to N, such as 2/4"),
        }
    }
}

/// The smallest case that the generator can be brought to make on one side of a rule.
pub fn smallest(rule: Rule, side: Side, config: &Config) -> Option<Case> {
    /// Shrinking ends in a local minimum, so it starts from several places.
    const STARTS: usize = 4;
    const MAX_SEEDS: u64 = 100;

    let intent = if side == Side::Defect { Intent::Shows(rule) } else { Intent::Twin(rule) };
    let make =
        |choices: &mut Choices| generate::about(rule, side, choices, config).unwrap_or_default();
    let is_sound = |case: &Case| {
        let run = || oracle::check_reference(case, config.release);
        case.intent == intent && run().is_ok_and(|run| run.trace.end == End::Finished)
    };
    let starts = (0..MAX_SEEDS).filter_map(|number| {
        let mut choices = Choices::seeded(0, number);
        is_sound(&make(&mut choices)).then(|| choices.into_record())
    });
    // Edits to the case itself could take a twin away from its rule, and nothing would notice.
    let shrunk = starts.take(STARTS).map(|record| shrink::record(record, make, is_sound));
    shrunk.min_by_key(|case| case.to_string().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_every_case_once() {
        let shards = ["1/3", "2/3", "3/3"].map(|text| text.parse::<Shard>().unwrap());
        let numbers = shards.iter().flat_map(|it| (0..it.share(10)).map(|at| it.number(at)));
        let mut numbers: Vec<_> = numbers.collect();
        numbers.sort();
        assert_eq!(numbers, Vec::from_iter(0..10));
        for wrong in ["0/3", "4/3", "1/0", "1", "a/b", "-1/2"] {
            assert!(wrong.parse::<Shard>().is_err(), "{wrong}");
        }
    }
}
