//! Where HotSpot's dispatch tables show through: they, rather than 5.4.2 and 5.4.6, decide which
//! constraints it imposes and what some calls throw.
//!
//! A class whose superinterfaces have any method with code gets a *stub* for each interface method
//! that has no single default. The stub counts as the class's own method, and throws when called.

use std::mem::discriminant;

use super::constraints::constrained_names;
use super::lookup::{in_lineage, superinterface_methods};
use super::select::{Selection, default_method, selection, special_start};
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

/// What a class gets of its own for an interface method that no class implements: a default, or a
/// stub. It is worked out only where the class lists the method anew, or its superclass had one.
fn own_entry<'w>(class: &'w Class<'w>, method: Member<'w>) -> Result<Option<Selection<'w>>, Stop> {
    let declares = |it: &'w Class<'w>| method.namesake_in(it).is_some_and(|it| it.is_virtual());
    let (mut stub_above, mut entry_above, mut entry) = (false, false, None);
    for class in class.lineage().collect::<Vec<_>>().into_iter().rev() {
        let listed = class.interfaces.iter().flat_map(|it| it.all_interfaces.iter().chain([it]));
        let is_listed = listed.copied().any(declares);
        let is_open = nearest_namesake(class, method).is_none_or(|it| it.is(STATIC));
        let has_code = class.supertypes().any(|it| it.is_interface() && it.has_instance_code());
        let examined = has_code
            && class.all_interfaces.iter().copied().any(declares)
            && in_lineage(class, method.name, method.descriptor, Member::is_virtual).is_none()
            && (is_listed && !stub_above || entry_above && is_open);
        entry = examined.then(|| default_method(class, method)).transpose()?;
        stub_above |= entry.is_some_and(is_stub);
        entry_above |= entry.is_some() || method.namesake_in(class).is_some_and(|it| it.is(STATIC));
    }
    Ok(entry)
}

pub(super) fn has_stub<'w>(class: &'w Class<'w>, method: Member<'w>) -> Result<bool, Stop> {
    Ok(own_entry(class, method)?.is_some_and(is_stub))
}

fn is_stub(entry: Selection) -> bool {
    !matches!(entry, Selection::One(_))
}

impl<'w> Linker<'w> {
    /// Follows a deviation if it selects otherwise than specified.
    fn prefer(
        &self,
        found: Selection<'w>,
        specified: Selection<'w>,
        by: Deviation,
    ) -> Selection<'w> {
        let same = match (found, specified) {
            (Selection::One(found), Selection::One(specified)) => found.class == specified.class,
            _ => discriminant(&found) == discriminant(&specified),
        };
        if !same && self.referee.deviates_interpreted(by) { found } else { specified }
    }

    /// A resolved member as loading constraints see it: a stub belongs to the class that has it.
    pub(super) fn as_stub(
        &self,
        named: &'w Class<'w>,
        member: Member<'w>,
    ) -> Result<Member<'w>, Stop> {
        let stands_in = self.referee.arbiter.dialect.has(Deviation::STUB_RESOLVED)
            && member.class.loader != named.loader
            && !member.is_field()
            && constrained_names(member.descriptor).next().is_some()
            && member.class.is_interface()
            && has_stub(named, member)?
            && self.referee.deviates(Deviation::STUB_RESOLVED);
        Ok(if stands_in { Member { class: named, ..member } } else { member })
    }

    /// The stub that a call of a superclass's private method finds in its place, if it finds one.
    pub(super) fn stub_instead(
        &self,
        start: &'w Class<'w>,
        method: Member<'w>,
    ) -> Result<Option<Selection<'w>>, Stop> {
        let deviation = Deviation::STUB_HIDES_PRIVATE;
        if !method.is(PRIVATE) || !self.referee.arbiter.dialect.has(deviation) {
            return Ok(None);
        }
        let stub = own_entry(start, method)?.filter(|&entry| is_stub(entry));
        Ok(stub.filter(|_| self.referee.may_deviate(deviation)))
    }

    /// What `invokevirtual` gives where no class implements a method.
    pub(super) fn default_by_tables(
        &self,
        receiver: &'w Class<'w>,
        resolved: Member<'w>,
        specified: Selection<'w>,
    ) -> Result<Selection<'w>, Stop> {
        let deviation = Deviation::PRIVATE_HIDES_DEFAULT;
        if self.referee.arbiter.dialect.has(deviation) && resolved.is_virtual() {
            for class in receiver.lineage() {
                if let Some(entry) = own_entry(class, resolved)? {
                    return Ok(self.prefer(entry, specified, deviation));
                }
            }
        }
        Ok(specified)
    }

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
            // Which of a stub and a namesake is found varies from run to run.
            let is_static = method.namesake_in(class).is_some_and(|it| it.is(STATIC));
            if gets_stubs(class)
                && class.loader != method.class.loader
                && match is_static {
                    true => self.referee.may_deviate(Deviation::STUB_CONSTRAINED),
                    false => deviates(Deviation::STUB_CONSTRAINED),
                }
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
            self.constrain_to_interface_stubs(class, method, selected)?;
            return Ok(selected.class.is_interface()
                && selected.class.loader != method.class.loader
                && instance.is_some_and(|it| it.is(PRIVATE))
                && own_entry(class, method)?.is_none()
                && self.referee.may_deviate(Deviation::PRIVATE_HIDES_DEFAULT));
        }
        if selected.class.loader != method.class.loader {
            deviates(Deviation::UNCALLABLE_UNCONSTRAINED);
        }
        if selected.class == class && !class.is_interface() {
            self.constrain_to_inherited_entry(selected)?;
        }
        Ok(true)
    }

    /// Constrains a selected method to agree with each superinterface that has a stub for it.
    fn constrain_to_interface_stubs(
        &self,
        class: &'w Class<'w>,
        method: Member<'w>,
        selected: Member<'w>,
    ) -> Result<(), Failure> {
        for &interface in &class.all_interfaces {
            if ![method.class.loader, selected.class.loader].contains(&interface.loader)
                && interface.is_subtype_of(method.class)
                && has_stub(interface, method)?
                && self.referee.may_deviate(Deviation::INTERFACE_STUB_CONSTRAINED)
            {
                self.constrain(selected, interface, Rule::CONSTRAINT_PREPARATION)?;
            }
        }
        Ok(())
    }

    /// Constrains a private interface method as if a class's namesake implemented it.
    pub(super) fn constrain_private(
        &self,
        class: &'w Class<'w>,
        method: Member<'w>,
    ) -> Result<(), Failure> {
        let deviation = Deviation::PRIVATE_INTERFACE_CONSTRAINED;
        let in_table = method.class.is_interface() && !method.is(STATIC) && !class.is_interface();
        if !in_table || !self.referee.arbiter.dialect.has(deviation) {
            return Ok(());
        }
        let instance = in_lineage(class, method.name, method.descriptor, |it| !it.is(STATIC));
        let holder = match (instance, own_entry(class, method)?) {
            (Some(it), _) | (None, Some(Selection::One(it))) => {
                (it.is(PUBLIC) && !it.is(ABSTRACT)).then_some(it.class)
            }
            (None, stub) => stub.map(|_| class),
        };
        match holder
            .filter(|it| it.loader != method.class.loader && self.referee.deviates(deviation))
        {
            Some(holder) => self.constrain(method, holder, Rule::CONSTRAINT_PREPARATION),
            None => Ok(()),
        }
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
            Selection::None => {
                let stub = own_entry(special_start(from, resolved.named), resolved.member)?;
                stub.is_none().then_some(resolved.member)
            }
            Selection::Conflict(..) => None,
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
        let specified = selection(receiver, resolved)?;
        if matches!(specified, Selection::One(it) if !it.class.is_interface() || it.is(PRIVATE)) {
            return Ok(selected);
        }
        if matches!(specified, Selection::Conflict(..))
            && namesake.is(PRIVATE)
            && self.referee.deviates_compiled(Deviation::COMPILED_CONFLICT_IGNORED)
        {
            return Ok(Selection::One(resolved));
        }
        if !self.referee.before(11) || matches!(selected, Selection::One(it) if it.is(PUBLIC)) {
            return self.past_namesakes(receiver, resolved, selected);
        }
        if !is_stub(specified)
            || !gets_stubs(receiver)
            || !self.referee.deviates(Deviation::STUB_OR_NAMESAKE)
        {
            return Ok(selected);
        }
        let mut listed = receiver.interfaces.iter().flat_map(|it| it.supertypes());
        let relisted = listed.any(|it| resolved.namesake_in(it).is_some_and(|it| it.is_virtual()));
        // A nearer stub is found first. Within one class, the order varies from run to run.
        let first = if relisted && namesake.class != receiver { 0 } else { 2 };
        Ok([specified, Selection::None, selected][(first + self.referee.choose(3)) % 3])
    }

    /// The search steps over a private method, and starts again above a static one. It sees a stub
    /// only in a class at which it starts, and a default only in the receiver's.
    fn past_namesakes(
        &self,
        receiver: &'w Class<'w>,
        resolved: Member<'w>,
        specified: Selection<'w>,
    ) -> Result<Selection<'w>, Stop> {
        let own = own_entry(receiver, resolved)?;
        let is_static =
            |it: &&'w Class<'w>| resolved.namesake_in(it).is_some_and(|it| it.is(STATIC));
        if own.is_some_and(is_stub) && !(is_static(&receiver) && self.referee.choose(2) == 1) {
            return Ok(specified);
        }
        for start in receiver.lineage().filter(is_static).filter_map(|it| it.superclass) {
            if let Some(stub) = own_entry(start, resolved)?.filter(|&it| is_stub(it)) {
                return Ok(self.prefer(stub, specified, Deviation::STATIC_HIDES_DEFAULT));
            }
        }
        Ok(match own {
            Some(Selection::One(_)) => specified,
            Some(_) => self.prefer(Selection::None, specified, Deviation::STATIC_HIDES_DEFAULT),
            None => self.prefer(Selection::None, specified, Deviation::PRIVATE_HIDES_DEFAULT),
        })
    }
}
