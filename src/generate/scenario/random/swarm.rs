//! The settings that each case draws for itself, so that features which are rare overall are common
//! in some cases, and meet.

use crate::case::Feature;
use crate::classfile::Tag;
use crate::generate::scenario::lower::{
    CLASS_LITERALS, DEFAULT_METHODS, NESTS, SEALED_TYPES, usual_major,
};
use crate::generate::{Choices, Config};

/// A probability, in parts of [`CERTAIN`].
pub type Odds = u32;

pub const CERTAIN: Odds = 32;
pub const USUALLY: Odds = 24;
pub const HALF: Odds = 16;
pub const SOMETIMES: Odds = 8;
pub const RARELY: Odds = 2;

/// How the user-defined loaders are related.
#[derive(Clone, Copy, PartialEq)]
pub enum Topology {
    /// There are none.
    Flat,
    /// They ask their parents first.
    ParentFirst,
    /// Most try their own files first.
    ChildFirst,
    /// Each has a package that the others import.
    Mesh,
}

/// Whether threads race to initialize classes.
#[derive(Clone, Copy, PartialEq)]
pub enum Race {
    None,
    /// Code uses only types that were drawn before its own, so no threads can deadlock.
    Ordered,
    Free,
}

/// What a case spends most of its few classes and steps on. It only moves odds: several things have
/// to coincide for a conflict of default methods, or for a loading constraint to be broken.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Anything,
    Selection,
    Namespaces,
}

pub struct Swarm {
    /// The highest version that may be used, and the one that most classes have.
    pub newest: u16,
    pub major: u16,
    pub topology: Topology,
    pub race: Race,
    pub renew: bool,
    /// Whether steps may use Class objects, and whether code may.
    pub reflective_steps: bool,
    pub reflective_code: bool,
    /// Whether code uses method handles and what is built on them.
    pub dynamic: bool,
    /// The odds of one more type, and that a type is an interface or a Throwable.
    pub more_types: Odds,
    pub interfaces: Odds,
    pub throwables: Odds,
    pub packages: usize,
    /// That an interface has one more superinterface.
    pub superinterfaces: Odds,
    /// That there is one more signature, that a method's is static, and that a class declares one.
    pub more_families: Odds,
    pub statics: Odds,
    pub declarations: Odds,
    /// That a name stands under a second loader.
    pub splits: Odds,
    /// That a supertype is chosen with no regard to whether it can be one.
    pub unfit: Odds,
    pub late: Odds,
    pub quirks: Odds,
    pub nests: Odds,
    pub sealed: Odds,
    /// That a member is not public; a class is a quarter as often.
    pub hidden: Odds,
    /// That a member is static where its namesakes are not, or the reverse.
    pub contrary: Odds,
    pub abstracts: Odds,
    pub finals: Odds,
    /// That a method is synchronized. Code that is, or that locks, then asks which monitors it owns.
    pub monitors: Odds,
    pub initializers: Odds,
    /// That an initializer or a bootstrap method throws.
    pub failures: Odds,
    /// That an initializer or method has one more action.
    pub busy: Odds,
    /// That a choice is made with no regard to whether it can work.
    pub mistakes: Odds,
    /// A bit for each row of the table of actions that this case leaves out.
    pub omitted: u32,
}

impl Swarm {
    pub fn draw(choices: &mut Choices, config: &Config) -> Swarm {
        let has = |feature| config.allows(feature);
        let newest = config.release.major();
        let race = match has(Feature::Threads) {
            true => [Race::None, Race::Ordered, Race::Free][choices.weighted(&[990, 8, 2])],
            false => Race::None,
        };
        let calm = race == Race::None;
        let loaders = has(Feature::Loaders);
        let renew = calm && loaders && has(Feature::Unloading) && choices.chance(1, 100);
        let topologies =
            [Topology::Flat, Topology::ParentFirst, Topology::ChildFirst, Topology::Mesh];
        let foci = [Focus::Anything, Focus::Selection, Focus::Namespaces];
        let focus =
            foci[choices.weighted(&[7, 3 * u32::from(calm), 2 * u32::from(calm && loaders)])];
        let flat = if renew { 0 } else { 10 };
        let topology = match (loaders, calm) {
            (false, _) => Topology::Flat,
            (true, false) => topologies[choices.index(2)],
            _ if focus == Focus::Namespaces => topologies[choices.weighted(&[0, 0, 3, 1])],
            _ => topologies[choices.weighted(&[flat, 2, 2, 2])],
        };
        let unruly = calm && topology != Topology::Flat;
        let handles = has(Feature::Invokedynamic) && newest >= Tag::MethodHandle.since();
        let dynamic = calm && handles && choices.chance(1, 12);
        let major = usual_major(choices, config);

        let faulty_hierarchy = choices.chance(1, 12);

        let mut rate = |open: bool, rates: &[Odds]| if open { *choices.pick(rates) } else { 0 };
        let swarm = Swarm {
            newest,
            major,
            topology,
            race,
            renew,
            reflective_steps: has(Feature::Reflection),
            reflective_code: has(Feature::Reflection) && newest >= CLASS_LITERALS,
            dynamic,
            more_types: rate(true, if calm { &[22, 27, 30] } else { &[16] }),
            interfaces: rate(true, &[0, 8, 14, 20]),
            throwables: rate(calm, &[0, 0, 0, 6]),
            packages: 1 + rate(true, &[0, 1, 1, 2]) as usize,
            superinterfaces: rate(true, &[4, 12, 20]),
            more_families: HALF,
            statics: if calm { 12 } else { 20 },
            declarations: HALF,
            splits: rate(unruly, &[0, 5, 10]),
            unfit: rate(faulty_hierarchy, &[1, 3, 12]),
            late: rate(unruly, &[0, 0, 0, 5]),
            quirks: rate(unruly, &[0, 0, 0, 14]),
            nests: rate(newest >= NESTS, &[0, 0, 0, 20]),
            sealed: rate(newest >= SEALED_TYPES, &[0, 0, 0, 0, 12]),
            hidden: rate(true, &[0, 5, 12, 22]),
            contrary: rate(true, &[0, 0, 2, 6]),
            abstracts: rate(true, &[0, 3, 9]),
            finals: rate(true, &[0, 0, 6]),
            monitors: rate(calm && has(Feature::Threads), &[0, 0, 0, 10]),
            initializers: rate(true, if calm { &[4, 16, 30] } else { &[30] }),
            failures: rate(true, &[0, 0, 3, 8]),
            busy: rate(true, if calm { &[0, 8, 16] } else { &[8, 20] }),
            mistakes: rate(true, &[0, 1, 1, 3]),
            omitted: choices.range(0..=u32::from(u16::MAX)),
        };
        match focus {
            Focus::Anything => swarm,
            Focus::Selection => Swarm {
                more_types: 30,
                interfaces: *choices.pick(&[0, 18, 24]),
                more_families: RARELY,
                statics: 0,
                declarations: *choices.pick(&[6, 12, 20]),
                sealed: 0,
                initializers: RARELY,
                ..swarm
            },
            Focus::Namespaces => Swarm {
                more_types: 28,
                splits: 12,
                more_families: SOMETIMES,
                declarations: USUALLY,
                hidden: swarm.hidden / 2,
                sealed: swarm.sealed / 2,
                failures: swarm.failures / 2,
                ..swarm
            },
        }
    }

    /// Whether interfaces may have code.
    pub fn default_methods(&self) -> bool {
        self.newest >= DEFAULT_METHODS
    }

    pub fn racing(&self) -> bool {
        self.race != Race::None
    }
}
