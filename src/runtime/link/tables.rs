//! Where HotSpot's dispatch tables show through: they, rather than 5.4.2 and 5.4.6, decide which
//! constraints it imposes and what some calls throw.
//!
//! A class whose superinterfaces have any method with code gets a *stub* for each interface method
//! that has no single default. The stub counts as the class's own method, and throws when called.

use super::constraints::constrained_names;
use super::lookup::{in_lineage, superinterface_methods};
use super::select::{Selection, selection, special_start};
use super::{Linker, Resolved};
use crate::classfile::flags::{ABSTRACT, PRIVATE, PUBLIC, STATIC};
use crate::rules::{Deviation, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Stop};

fn gets_stubs<'w>(class: &'w Class<'w>) -> bool {
    !class.is_interface() && class.all_interfaces.iter().any(|it| it.has_instance_code())
}

/// The nearest method with the same name and descriptor, whatever its flags.
fn nearest_namesake<'w>(class: &'w Class<'w>, method: Member<'w>) -> Option<Member<'w>> {
    in_lineage(class, method.name, method.descriptor, |_| true)
}

impl<'w> Linker<'w> {
    /// Imposes HotSpot's constraints for an interface method, if they are not those of 5.4.2.
    pub(super) fn constrain_by_tables(
        &self,
        class: &'w Class<'w>,
        method: Member<'w>,
        selected: Option<Member<'w>>,
    ) -> Result<bool, Failure> {
        let deviates = |deviation| self.referee.deviates(deviation);
        let constrain = |other| self.constrain(method, other, Rule::CONSTRAINT_PREPARATION);
        if !self.referee.arbiter.dialect.hotspot
            || constrained_names(method.descriptor).next().is_none()
        {
            return Ok(false);
        }
        let instance = in_lineage(class, method.name, method.descriptor, |it| !it.is(STATIC));
        let hidden = self.referee.before(11) && instance.is_some_and(|it| it.is(PRIVATE));
        let Some(selected) = selected else {
            // Which of a stub and a private method is found varies from run to run.
            if gets_stubs(class)
                && class.loader != method.class.loader
                && deviates(Deviation::STUB_CONSTRAINED)
                && !(hidden && self.referee.choose(2) == 1)
            {
                constrain(class)?;
            }
            return Ok(true);
        };
        if !class.is_interface() && selected.is(PUBLIC) && !selected.is(ABSTRACT) && !hidden {
            if selected.class == class {
                self.constrain_to_inherited_entry(selected)?;
            }
            return Ok(false);
        }
        if selected.class.loader != method.class.loader {
            deviates(Deviation::UNCALLABLE_UNCONSTRAINED);
        }
        if selected.class == class && !class.is_interface() {
            self.constrain_to_inherited_entry(selected)?;
        }
        Ok(true)
    }

    /// Constrains a method to agree with the interface method or stub that it replaces.
    fn constrain_to_inherited_entry(&self, method: Member<'w>) -> Result<(), Failure> {
        let Some(superclass) = method.class.superclass else {
            return Ok(());
        };
        let Some(&first) =
            superinterface_methods(superclass, method.name, method.descriptor).first()
        else {
            return Ok(());
        };
        let holder = match selection(superclass, first)? {
            Selection::One(inherited) if inherited.class.is_interface() => inherited.class,
            Selection::One(_) => return Ok(()),
            _ if !gets_stubs(superclass) => first.class,
            _ if superclass.loader != method.class.loader
                && self.referee.deviates(Deviation::STUB_OVERRIDDEN) =>
            {
                superclass
            }
            _ => return Ok(()),
        };
        self.constrain(method, holder, Rule::CONSTRAINT_PREPARATION)
    }

    /// The abstract method that HotSpot finds when it links an `invokespecial`, if it finds one.
    pub(super) fn abstract_special(
        &self,
        from: &'w Class<'w>,
        resolved: Resolved<'w>,
    ) -> Result<Option<Member<'w>>, Stop> {
        Ok(match self.select_special(from, resolved)? {
            Selection::One(method) => Some(method).filter(|method| method.is(ABSTRACT)),
            Selection::None if !gets_stubs(special_start(from, resolved.named)) => {
                Some(resolved.member)
            }
            Selection::None | Selection::Conflict(..) => None,
        })
    }

    /// What HotSpot's `invokeinterface` gives in place of a selection, where a class has a private
    /// or static method that looks like the one that is called.
    pub(super) fn confused_by_namesake(
        &self,
        receiver: &'w Class<'w>,
        resolved: Member<'w>,
        selected: Selection<'w>,
    ) -> Result<Selection<'w>, Stop> {
        let namesake = nearest_namesake(receiver, resolved).filter(|it| !it.is_virtual());
        let Some(namesake) = namesake.filter(|_| self.referee.arbiter.dialect.hotspot) else {
            return Ok(selected);
        };
        let declares =
            |it: &&'w Class<'w>| resolved.namesake_in(it).is_some_and(|it| it.is_virtual());
        let relisted =
            receiver.interfaces.iter().flat_map(|it| it.supertypes()).any(|it| declares(&it));
        let deviates = |deviation| self.referee.deviates(deviation);
        Ok(match selection(receiver, resolved)? {
            Selection::One(method) if !method.class.is_interface() || method.is(PRIVATE) => {
                selected
            }
            Selection::One(_) | Selection::Conflict(..)
                if namesake.is(PRIVATE)
                    && !relisted
                    && deviates(Deviation::PRIVATE_HIDES_DEFAULT) =>
            {
                Selection::None
            }
            stub @ (Selection::None | Selection::Conflict(..))
                if gets_stubs(receiver) && deviates(Deviation::STUB_OR_NAMESAKE) =>
            {
                // A nearer stub is found first. Within one class, the order varies from run to run.
                let first = if relisted && namesake.class != receiver { 0 } else { 2 };
                [stub, Selection::None, selected][(first + self.referee.choose(3)) % 3]
            }
            _ => selected,
        })
    }
}
