//! Overriding and method selection (JVMS 5.4.5, 5.4.6, 6.5).

use super::lookup::{check_complete, in_lineage, maximally_specific};
use super::{Linker, Resolved};
use crate::classfile::Op;
use crate::classfile::flags::{ABSTRACT, PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::verify::Fault;

pub(super) enum Selection<'w> {
    One(Member<'w>),
    None,
    /// Two of several default methods.
    Conflict(Member<'w>, Member<'w>),
}

/// The nearest method of a class or its superclasses that can override a method (5.4.5).
pub(super) fn overrider<'w>(class: &'w Class<'w>, method: Member<'w>) -> Option<Member<'w>> {
    let mut namesakes =
        class.lineage().filter_map(|it| method.namesake_in(it)).filter(Member::is_virtual);
    if method.is(PUBLIC | PROTECTED) {
        return namesakes.next();
    }
    // Overriding is transitive, so it is followed downwards from the method itself.
    let below: Vec<_> = namesakes.take_while(|it| it.class != method.class).collect();
    let mut chain = vec![method];
    for candidate in below.into_iter().rev() {
        let reaches = |above: &Member<'w>| {
            above.is(PUBLIC | PROTECTED) || above.class.shares_package_with(candidate.class)
        };
        if chain.iter().any(reaches) {
            chain.push(candidate);
        }
    }
    chain.pop()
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

fn default_method<'w>(class: &'w Class<'w>, resolved: Member<'w>) -> Result<Selection<'w>, Stop> {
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
        receiver: &'w Class<'w>,
    ) -> Result<Member<'w>, Failure> {
        let selection = match op {
            Op::Invokespecial if resolved.member.is_constructor() => return Ok(resolved.member),
            Op::Invokespecial => self.select_special(from, resolved, receiver)?,
            Op::Invokeinterface => self.select_interface(resolved, receiver)?,
            _ => selection(receiver, resolved.member)?,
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
            Selection::None => broken!(SELECT_ABSTRACT, "{receiver} does not implement {resolved}"),
            Selection::Conflict(one, another) => {
                let message = format_args!("{receiver} inherits both {one} and {another}");
                let fault = Fault::new(Rule::SELECT_CONFLICT, message);
                let abstract_error = op == Op::Invokeinterface
                    && self.referee.deviates(Deviation::DEFAULT_CONFLICT_ABSTRACT);
                Err(Failure::Broken(match abstract_error {
                    true => fault.with_error(ErrorClass::AbstractMethodError),
                    false => fault,
                }))
            }
        }
    }

    /// 6.5 invokeinterface
    fn select_interface(
        &self,
        Resolved { named, member }: Resolved<'w>,
        receiver: &'w Class<'w>,
    ) -> Result<Selection<'w>, Failure> {
        if !receiver.is_subtype_of(named) {
            broken!(SELECT_NOT_IMPLEMENTED, "{receiver} does not implement {named}");
        }
        // Before Java 11 the search took any instance method, private or not.
        let nearest = || in_lineage(receiver, member.name, member.descriptor, |it| !it.is(STATIC));
        let selected = match self.referee.before(11).then(nearest).flatten() {
            Some(method) => Selection::One(method),
            None => selection(receiver, member)?,
        };
        match selected {
            Selection::One(method) if !method.is(PUBLIC) && !member.is(PRIVATE) => {
                broken!(SELECT_NOT_PUBLIC, "{method} is not public")
            }
            selected => Ok(selected),
        }
    }

    /// 6.5 invokespecial. Every class counts as having ACC_SUPER (4.1).
    fn select_special(
        &self,
        from: &'w Class<'w>,
        Resolved { named, member }: Resolved<'w>,
        receiver: &'w Class<'w>,
    ) -> Result<Selection<'w>, Failure> {
        if from.is_interface()
            && !receiver.is_subtype_of(from)
            && self.referee.deviates(Deviation::SPECIAL_RECEIVER_CHECKED)
        {
            let message = format_args!("{receiver} does not implement {from}");
            let fault = Fault::new(Rule::SELECT_NOT_IMPLEMENTED, message);
            return Err(fault.with_error(ErrorClass::IllegalAccessError).into());
        }
        let superclass = from.superclass.filter(|it| !named.is_interface() && it.extends(named));
        if superclass.is_some() {
            self.referee.note(Rule::SELECT_SPECIAL);
        }
        let start = superclass.unwrap_or(named);
        match in_lineage(start, member.name, member.descriptor, |it| !it.is(STATIC)) {
            Some(method) => Ok(Selection::One(method)),
            None => Ok(default_method(start, member)?),
        }
    }
}
