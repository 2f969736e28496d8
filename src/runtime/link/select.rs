//! Overriding and method selection (JVMS 5.4.5, 5.4.6, 6.5).

use super::lookup::{
    check_complete, in_lineage, is_protected_in_object, maximally_specific, unless_omitted,
};
use super::{Linker, Resolved};
use crate::classfile::Op;
use crate::classfile::flags::{ABSTRACT, PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::rules::{Change, Deviation, ErrorClass, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::verify::Fault;

#[derive(Clone, Copy)]
pub(super) enum Selection<'w> {
    One(Member<'w>),
    None,
    /// Two of several default methods.
    Conflict(Member<'w>, Member<'w>),
}

/// The nearest method of a class or its superclasses that can override a method (5.4.5).
fn overrider<'w>(class: &'w Class<'w>, method: Member<'w>) -> Option<Member<'w>> {
    if method.is(PUBLIC | PROTECTED) {
        return namesakes(class, method).next();
    }
    last_overrider(class, method, |_| true)
}

/// Whether a method can override a namesake in a supertype with no help from those between.
pub(super) fn can_override<'w>(method: Member<'w>, above: Member<'w>) -> bool {
    above.is(PUBLIC | PROTECTED) || above.class.shares_package_with(method.class)
}

/// Follows overriding down from a method to a class. A method that is not `transitive` is compared
/// only with the nearest one above it that has overridden the first.
pub(super) fn last_overrider<'w>(
    class: &'w Class<'w>,
    method: Member<'w>,
    transitive: impl Fn(Member<'w>) -> bool,
) -> Option<Member<'w>> {
    let below: Vec<_> =
        namesakes(class, method).take_while(|it| it.class != method.class).collect();
    let mut chain = vec![method];
    for candidate in below.into_iter().rev() {
        let mut above =
            chain.iter().rev().take(if transitive(candidate) { chain.len() } else { 1 });
        if above.any(|&it| can_override(candidate, it)) {
            chain.push(candidate);
        }
    }
    chain.pop()
}

/// The methods of a class and its superclasses that might override a method, nearest first.
pub(super) fn namesakes<'w>(
    class: &'w Class<'w>,
    method: Member<'w>,
) -> impl Iterator<Item = Member<'w>> {
    class.lineage().filter_map(move |it| method.namesake_in(it)).filter(Member::is_virtual)
}

/// 5.4.6
pub(super) fn selection<'w>(
    class: &'w Class<'w>,
    resolved: Member<'w>,
) -> Result<Selection<'w>, Stop> {
    match if resolved.is(PRIVATE) { Some(resolved) } else { overrider(class, resolved) } {
        Some(method) => Ok(Selection::One(method)),
        None => default_method(class, resolved),
    }
}

pub(super) fn default_method<'w>(
    class: &'w Class<'w>,
    resolved: Member<'w>,
) -> Result<Selection<'w>, Stop> {
    check_complete(class, resolved.name, resolved.descriptor)?;
    let candidates = maximally_specific(class, resolved.name, resolved.descriptor);
    let mut defaults = candidates.into_iter().filter(|method| !method.is(ABSTRACT));
    Ok(match (defaults.next(), defaults.next()) {
        (Some(one), Some(another)) => Selection::Conflict(one, another),
        (Some(method), None) => Selection::One(method),
        (None, _) => Selection::None,
    })
}

impl<'w> Linker<'w> {
    /// The method that a call in the class `from` runs on an instance of `receiver`.
    pub fn select(
        &self,
        op: Op,
        from: &'w Class<'w>,
        resolved: Resolved<'w>,
        receiver: Option<&'w Class<'w>>,
    ) -> Result<Member<'w>, Failure> {
        if op == Op::Invokeinterface
            && resolved.member.is(PRIVATE)
            && self.referee.predates(Change::PRIVATE_SELECTION)
            && !(receiver.is_none()
                && self.referee.deviates(Deviation::PRIVATE_INTERFACE_NULL_FIRST))
        {
            broken!(
                RESOLVE_STATIC_METHOD,
                "before Java 11, {op} cannot call the private {}",
                resolved.member
            );
        }
        let Some(receiver) = receiver else {
            if op == Op::Invokespecial
                && let Some(method) = self.abstract_special(from, resolved)?
                && self.referee.deviates_interpreted(Deviation::SPECIAL_ABSTRACT_FIRST)
            {
                broken!(SELECT_ABSTRACT, "{method} is abstract");
            }
            broken!(EXEC_NULL, "the receiver is null");
        };
        let selection = match op {
            Op::Invokespecial if resolved.member.is_constructor() => return Ok(resolved.member),
            Op::Invokespecial => self.select_special(from, resolved)?,
            Op::Invokeinterface => self.select_interface(resolved, receiver)?,
            _ => self.select_virtual(resolved.member, receiver)?,
        };
        let resolved = resolved.member;
        match selection {
            Selection::One(method) => {
                if method.class.is_interface() && !method.is(PRIVATE) {
                    self.referee.note(Rule::SELECT_DEFAULT_METHOD);
                } else if op != Op::Invokespecial && receiver != resolved.class {
                    self.referee.note(Rule::SELECT_OVERRIDE);
                }
                if method.is(ABSTRACT) {
                    broken!(SELECT_ABSTRACT, "{method} is abstract");
                }
                Ok(method)
            }
            Selection::None => {
                let message = format_args!("{receiver} does not implement {resolved}");
                let fault = Fault::new(Rule::SELECT_ABSTRACT, message);
                Err(unless_omitted(fault.into(), receiver, resolved.name, resolved.descriptor))
            }
            Selection::Conflict(one, another) => {
                let message = format_args!("{receiver} inherits both {one} and {another}");
                let fault = Fault::new(Rule::SELECT_CONFLICT, message);
                let abstract_error = op == Op::Invokeinterface
                    && self.referee.deviates_interpreted(Deviation::DEFAULT_CONFLICT_ABSTRACT);
                Err(Failure::Broken(match abstract_error {
                    true => fault.with_error(ErrorClass::AbstractMethodError),
                    false => fault,
                }))
            }
        }
    }

    /// 6.5 invokevirtual
    fn select_virtual(
        &self,
        resolved: Member<'w>,
        receiver: &'w Class<'w>,
    ) -> Result<Selection<'w>, Stop> {
        match selection(receiver, resolved)? {
            Selection::One(method) if !method.class.is_interface() => {
                let method = self.overrider_by_slots(receiver, resolved, method);
                Ok(Selection::One(self.abstract_in_slot(receiver, resolved).unwrap_or(method)))
            }
            specified => self.default_by_tables(receiver, resolved, specified),
        }
    }

    /// 6.5 invokeinterface
    fn select_interface(
        &self,
        Resolved { named, member }: Resolved<'w>,
        receiver: &'w Class<'w>,
    ) -> Result<Selection<'w>, Failure> {
        let of_object = receiver.lineage().last().and_then(|it| member.namesake_in(it));
        if let Some(method) = of_object.filter(|it| it.is_virtual() && member.is_virtual())
            && self.referee.may_deviate(Deviation::OBJECT_METHOD_UNCHECKED)
        {
            return Ok(self.select_virtual(method, receiver)?);
        }
        let unchecked = || {
            receiver.is_subtype_of(member.class)
                && self.referee.may_deviate(Deviation::COMPILED_RECEIVER_UNCHECKED)
        };
        if !receiver.is_subtype_of(named) && !unchecked() {
            broken!(SELECT_NOT_IMPLEMENTED, "{receiver} does not implement {named}");
        }
        // Before Java 11 the search took any instance method, private or not.
        let nearest = || in_lineage(receiver, member.name, member.descriptor, |it| !it.is(STATIC));
        let skips = |method: &Member| {
            method.is(PRIVATE)
                && self.referee.deviates_compiled(Deviation::COMPILED_PRIVATE_SKIPPED)
        };
        let nearest = self.referee.predates(Change::PRIVATE_SELECTION).then(nearest).flatten();
        let selected = match nearest.filter(|it| !skips(it)) {
            Some(method) => Selection::One(method),
            None => selection(receiver, member)?,
        };
        match self.confused_by_namesake(receiver, member, selected)? {
            Selection::One(method) if !method.is(PUBLIC) && !member.is(PRIVATE) => {
                broken!(SELECT_NOT_PUBLIC, "{method} is not public")
            }
            selected => Ok(selected),
        }
    }

    /// HotSpot's check of the receiver of an interface's `invokespecial`, with its error.
    pub fn check_special_receiver(
        &self,
        from: &'w Class<'w>,
        method: Member<'w>,
        receiver: Option<&'w Class<'w>>,
        (deviation, error): (Deviation, ErrorClass),
    ) -> Result<(), Failure> {
        if let Some(receiver) = receiver
            && from.is_interface()
            && !method.is_constructor()
            && !receiver.is_subtype_of(from)
            && self.referee.deviates(deviation)
        {
            let message = format_args!("{receiver} does not implement {from}");
            return Err(Fault::new(Rule::SELECT_NOT_IMPLEMENTED, message).with_error(error).into());
        }
        Ok(())
    }

    /// 6.5 invokespecial
    pub(super) fn select_special(
        &self,
        from: &'w Class<'w>,
        Resolved { named, member }: Resolved<'w>,
    ) -> Result<Selection<'w>, Stop> {
        if named != from && !named.is_interface() {
            self.referee.note(Rule::SELECT_SPECIAL);
        }
        let start = special_start(from, named);
        match in_lineage(start, member.name, member.descriptor, |it| !it.is(STATIC)) {
            Some(method) if named == from => Ok(Selection::One(method)),
            Some(method) => Ok(self.stub_instead(start, method)?.unwrap_or(Selection::One(method))),
            None if member.is(ABSTRACT)
                && is_protected_in_object(named, member.name, member.descriptor)
                && self.referee.deviates(Deviation::INHERITED_CLONE_UNRESOLVED) =>
            {
                Ok(Selection::One(member))
            }
            None => default_method(start, member),
        }
    }
}

/// Where the search of `invokespecial` starts. Every class counts as having ACC_SUPER (4.1).
pub(super) fn special_start<'w>(from: &'w Class<'w>, named: &'w Class<'w>) -> &'w Class<'w> {
    from.superclass.filter(|it| !named.is_interface() && it.extends(named)).unwrap_or(named)
}
