//! Draws a world freely: loaders, types, members, their bodies, then steps.
//!
//! Names and descriptors come from tiny sets so that they collide, and most choices lean toward
//! what will work, so that a run gets far enough to fail in an interesting place.

mod actions;
mod dynamic;
mod loaders;
mod members;
mod names;
mod site;
mod steps;
mod swarm;
mod types;
mod uses;

use super::lower::{Lowered, lower};
use super::reference::Name;
use super::world::{Id, Set, World};
use crate::case::{Case, Intent};
use crate::generate::{Choices, Config};
use members::Family;
use swarm::{Odds, Swarm};

/// A case in which every class is well formed, and anything else may go wrong.
pub fn random(choices: &mut Choices, config: &Config) -> Case {
    lowered(choices, config).case
}

fn lowered(choices: &mut Choices, config: &Config) -> Lowered {
    let mut draw = Draw {
        swarm: choices.span(|choices| Swarm::draw(choices, config)),
        choices,
        world: World::default(),
        lineages: Vec::new(),
        families: Vec::new(),
        kept: Vec::new(),
    };
    draw.loaders();
    draw.types();
    draw.quirks();
    draw.members();
    draw.bodies();
    draw.steps();
    lower(draw.world, config, Intent::WellFormed)
}

/// A world while it is drawn.
struct Draw<'a, 'c> {
    choices: &'a mut Choices<'c>,
    swarm: Swarm,
    world: World,
    /// [`World::lineage`] of each type. The drivers that steps add have none, and no code uses them.
    lineages: Vec<Set>,
    families: Vec<Family>,
    /// The class of the object that code drawn so far puts in each slot of the probe.
    kept: Vec<Name>,
}

impl Draw<'_, '_> {
    /// Never true at odds of zero, not even in an edited record.
    fn odds(&mut self, odds: Odds) -> bool {
        odds > 0 && self.choices.chance(odds, swarm::CERTAIN)
    }

    /// Whether to do something that is unlikely to work.
    fn mistake(&mut self) -> bool {
        self.odds(self.swarm.mistakes)
    }

    fn span<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.choices.mark();
        let made = make(self);
        self.choices.close(mark);
        made
    }

    /// Calls `element` while "one more?" comes true at these odds, up to `most` times.
    fn repeat(&mut self, odds: Odds, most: usize, mut element: impl FnMut(&mut Self)) {
        for _ in 0..most {
            let mark = self.choices.mark();
            if !self.odds(odds) {
                break;
            }
            element(self);
            self.choices.close(mark);
        }
    }

    /// One of the first `count` numbers, in proportion to its weight; none if all weigh nothing.
    fn choose(&mut self, count: usize, weight: impl Fn(&Self, usize) -> u32) -> Option<Id> {
        let mut weights = [0; Set::CAPACITY];
        let weights = &mut weights[..count];
        weights.iter_mut().enumerate().for_each(|(at, slot)| *slot = weight(self, at));
        weights.iter().any(|&weight| weight > 0).then(|| self.choices.weighted(weights))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Feature;
    use crate::rules::Release;

    #[test]
    fn a_case_fits_its_configuration_whatever_the_choices() {
        let mut rng = fastrand::Rng::with_seed(1);
        for number in 0..3000 {
            let config = Config {
                release: Release(rng.u16(5..=25)),
                without: Feature::ALL.iter().copied().filter(|_| rng.u8(..4) == 0).collect(),
                ..Config::default()
            };
            let edited: Vec<u32> = (0..400).map(|_| rng.u32(..4)).collect();
            for mut choices in [Choices::seeded(1, number), Choices::replay(&edited)] {
                let made = lowered(&mut choices, &config);
                assert!(made.fits(&config), "case {number} needs more than {config:?}");
                assert!(made.case.assemble().is_ok(), "case {number} cannot be written");
            }
        }
    }

    #[test]
    fn no_choices_give_one_class_and_one_step() {
        let case = random(&mut Choices::replay(&[]), &Config::default());
        assert_eq!((case.loaders.len(), case.classes.len(), case.steps.len()), (0, 1, 1));
    }
}
