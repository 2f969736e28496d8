//! The settings that each case draws for itself, so that rare features meet each other.

use std::ops::RangeInclusive;

use crate::case::{Feature, Features};
use crate::generate::{Choices, Config};

/// Something that a case either has plenty of, or lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    Arithmetic,
    Locals,
    Arrays,
    Objects,
    Members,
    Branches,
    Switches,
    Loops,
    Handlers,
    Shuffles,
    Subroutines,
    Monitors,
    DeadCode,
    Library,
    /// Longer encodings than are needed, and spare room in frames.
    LongForms,
    Attributes,
    OddFlags,
    OddNames,
    OddPool,
    MixedVersions,
    /// Method handles, call sites and dynamic constants, which real JVMs link slowly.
    Dynamic,
    /// Legal shapes that HotSpot is known to reject, which hides the rest of the case.
    Disputed,
    /// Every case has it.
    Plain,
}

/// The flavors of one case.
#[derive(Clone, Copy)]
pub struct Swarm {
    flavors: u32,
    without: Features,
    /// How many statements a block has on average.
    pub size: u32,
}

impl Swarm {
    pub fn draw(choices: &mut Choices, config: &Config) -> Swarm {
        let bit = |flavor: Flavor| 1 << flavor as u32;
        let mut flavors = choices.range(0..=bit(Flavor::Dynamic) - 1) | bit(Flavor::Plain);
        for (flavor, one_in) in [(Flavor::Dynamic, 6), (Flavor::Disputed, 40)] {
            flavors |= u32::from(choices.chance(1, one_in)) * bit(flavor);
        }
        for (feature, flavor) in [
            (Feature::Subroutines, Flavor::Subroutines),
            (Feature::Invokedynamic, Flavor::Dynamic),
            (Feature::Library, Flavor::Library),
        ] {
            flavors &= !(u32::from(!config.allows(feature)) * bit(flavor));
        }
        Swarm { flavors, without: config.lacking(), size: choices.range(1..=3) }
    }

    pub fn has(self, flavor: Flavor) -> bool {
        self.flavors & 1 << flavor as u32 != 0
    }

    /// True once in `times` if the case has the flavor, and never otherwise.
    pub fn sometimes(self, flavor: Flavor, times: u32, choices: &mut Choices) -> bool {
        // Drawn regardless, so that dropping a flavor leaves the later choices in place.
        choices.chance(1, times) && self.has(flavor)
    }

    pub fn allows(self, feature: Feature) -> bool {
        !self.without.contains(feature)
    }
}

/// The major versions under which a class must be valid. It is written with the newest; a recipe
/// that moves it across a version gate needs both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Era {
    pub oldest: u16,
    pub newest: u16,
}

impl Era {
    /// One version of a range, if the release loads any. The ends of the range and the versions
    /// around the change of verifier come up most.
    pub fn draw(choices: &mut Choices, config: &Config, range: RangeInclusive<u16>) -> Option<Era> {
        let (first, last) = (*range.start(), config.release.major().min(*range.end()));
        if first > last {
            return None;
        }
        let major = match choices.weighted(&[1, 2, 2, 4, 3]) {
            0 => 52,
            1 => first,
            2 => last,
            3 => choices.range(48..=52) as u16,
            _ => choices.range(first.into()..=last.into()) as u16,
        };
        let major = major.clamp(first, last);
        Some(Era { oldest: major, newest: major })
    }

    /// Whether it has a version on each side of a gate.
    pub fn is_gate(self) -> bool {
        self.oldest < self.newest
    }

    /// Whether the bit 0x0800 of a method's flags can mean `strictfp` (JVMS 4.6).
    pub fn has_strict(self) -> bool {
        self.newest >= 46 && self.oldest <= 60
    }
}
