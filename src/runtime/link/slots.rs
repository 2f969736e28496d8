//! Where HotSpot's table of virtual methods shows through. Overriding methods share a slot of it,
//! and its size is worked out apart from its contents.

use super::Linker;
use super::lookup::superinterface_methods;
use super::select::{can_override, last_overrider, namesakes};
use crate::classfile::flags::{ABSTRACT, FINAL, PROTECTED, PUBLIC};
use crate::rules::Deviation;
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::Stop;

/// The first version whose methods HotSpot lets override transitively.
const TRANSITIVE: u16 = 51;

/// The method that a class has in the slot of a method.
fn in_slot<'w>(class: &'w Class<'w>, method: Member<'w>) -> Option<Member<'w>> {
    last_overrider(class, method, |it| it.class.major() >= TRANSITIVE)
}

impl<'w> Linker<'w> {
    /// The method that stands for another in a class, given the one that does by 5.4.5.
    pub(super) fn overrider_by_slots(
        &self,
        class: &'w Class<'w>,
        method: Member<'w>,
        specified: Member<'w>,
    ) -> Member<'w> {
        let narrow = Deviation::OLD_OVERRIDE_NEAREST_ONLY;
        let differing = (specified.class != method.class
            && self.referee.arbiter.dialect.has(narrow))
        .then(|| in_slot(class, method))
        .flatten();
        differing
            .filter(|it| it.class != specified.class && self.referee.deviates(narrow))
            .unwrap_or(specified)
    }

    /// The abstract method that the first call of a final method may meet. A final method gets no
    /// slot of its own, and others may take the one that it has from a method that it overrides.
    pub(super) fn abstract_in_slot(
        &self,
        class: &'w Class<'w>,
        method: Member<'w>,
    ) -> Option<Member<'w>> {
        let mut overridden = inherited(method).filter(|_| method.is(FINAL) && method.is_virtual());
        in_slot(class, overridden.find(|&it| can_override(method, it))?).filter(|it| {
            it.is(ABSTRACT) && self.referee.may_deviate(Deviation::FINAL_CALL_ABSTRACT)
        })
    }

    /// Ends the run if linking a class may have HotSpot read or write outside what it filled in.
    pub(super) fn check_table_size(&self, class: &'w Class<'w>) -> Result<(), Stop> {
        if !self.referee.arbiter.dialect.hotspot {
            return Ok(());
        }
        let has = |class: &'w Class<'w>, wanted: Misfit| {
            let sized = class.is_derived() && !class.is(FINAL) && !class.is_interface();
            sized && class.methods().any(|it| self.misfit(it) == Some(wanted))
        };
        let may_deviate = |deviation| self.referee.may_deviate(deviation);
        let meets_hole = || class.lineage().skip(1).any(|it| has(it, Misfit::Hole));
        match has(class, Misfit::Overflow) && may_deviate(Deviation::TABLE_OVERFLOWS)
            || meets_hole() && may_deviate(Deviation::TABLE_HAS_HOLE)
        {
            true => Err(Stop::Corrupted),
            false => Ok(()),
        }
    }

    /// How the room that is made for a method may differ from the room that it takes.
    fn misfit(&self, method: Member<'w>) -> Option<Misfit> {
        let superclass = method.class.superclass?;
        if !method.is_virtual() || !method.is(PUBLIC | PROTECTED) || method.is(FINAL) {
            return None;
        }
        let is_old = method.class.major() < TRANSITIVE;
        let declared = |class| superinterface_methods(class, method.name, method.descriptor).pop();
        // An interface method has a slot if no class had implemented it when it was first met.
        let unimplemented =
            superclass.lineage().filter(|&it| namesakes(it, method).next().is_none());
        let from_interface = unimplemented.filter_map(declared).next();
        let mut slots = inherited(method).chain(from_interface);
        let replaces = slots.any(|first| match is_old {
            true => in_slot(superclass, first).is_some_and(|it| can_override(method, it)),
            false => can_override(method, first),
        });

        let depth = if is_old && !self.referee.before(11) { 1 } else { usize::MAX };
        let seen = superclass.lineage().filter_map(|it| method.namesake_in(it)).take(depth);
        let seen: Vec<_> = seen.filter(Member::is_virtual).collect();
        let sure_to_replace = seen.iter().any(|&it| can_override(method, it));
        let taken_for_interface = seen.is_empty() && declared(superclass).is_some()
            || self.referee.before(11) && from_interface.is_some();
        match replaces {
            true if sure_to_replace || seen.is_empty() && from_interface.is_some() => None,
            true => Some(Misfit::Hole),
            false => (sure_to_replace || taken_for_interface).then_some(Misfit::Overflow),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Misfit {
    /// It gets a slot, and uses an inherited one.
    Hole,
    /// It gets none, and uses a new one.
    Overflow,
}

fn inherited(method: Member<'_>) -> impl Iterator<Item = Member<'_>> {
    method.class.superclass.into_iter().flat_map(move |it| namesakes(it, method))
}
