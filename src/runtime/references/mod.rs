//! Resolving every symbolic reference that a class's code uses, without running it (JVMS 5.4.3).
//!
//! The classes come from an [`Environment`], and the answers from the linker that runs cases.
#![cfg(feature = "classpath")]

mod guards;
mod resolver;
mod world;

use typed_arena::Arena;

use super::choice::{Chooser, Policy};
use super::failure::Stop;
use super::link::{Arenas, Linker};
use super::referee::Referee;
use crate::case::{Assembled, Case, Platform};
use crate::classfile::Text;
use crate::rules::Dialect;
use crate::verify::{Derived, Environment, Fault};
use resolver::Resolver;
use world::World;

/// A reference that does not resolve, at its first use in a class.
#[derive(Clone)]
pub(crate) struct Unresolved {
    pub fault: Fault,
    /// The class or interface that it names.
    pub class: Text,
    /// The name and descriptor of the member, if that is what is wrong.
    pub member: Option<(Text, Text)>,
    /// Whether a handler of the method deals with the error.
    pub guarded: bool,
}

/// Resolves the references of verified classes of one loader, each in its own environment. A class
/// that is past a limit gets a refusal.
pub(crate) fn resolve(
    classes: &[Derived],
    environments: &mut [impl Environment],
    platform: Option<&dyn Platform>,
    dialect: Dialect,
) -> Vec<Result<Vec<Unresolved>, Fault>> {
    let case = Case { real_platform: platform.is_some(), ..Case::default() };
    let case = Assembled { case: &case, bytes: Vec::new(), platform, class_path: None };
    let (arenas, outlines, adopted) = (Arenas::new(), Arena::new(), Arena::new());
    // Whether the class that a handle names can be linked is that class's own verdict.
    let referee = Referee::new(dialect, Chooser::with(Policy::LazyHandles), None);
    let world = World::new(Linker::new(&arenas, &case, referee), classes, &outlines, &adopted);
    let resolve = |class: &Derived, environment: &mut dyn Environment| {
        // A class without code is not held to the limits on its supertypes.
        if class.file.methods.iter().all(|method| class.file.code(method).is_none()) {
            return Ok(Vec::new());
        }
        let from = world.adopt(&class.definition)?;
        Resolver::new(&world, from, environment)?.unresolved()
    };
    let refusal = |stop| match stop {
        Stop::Inconclusive(why) => Fault::refusal(format_args!("cannot resolve: {why}")),
        _ => Fault::refusal("cannot resolve: HotSpot's behaviour is undefined"),
    };
    classes
        .iter()
        .zip(environments)
        .map(|(class, it)| resolve(class, it).map_err(refusal))
        .collect()
}
