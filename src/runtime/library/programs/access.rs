//! Using a field or a method by reflection.

use super::classes::{keywords, name};
use super::members::{ACCESSIBLE, types};
use super::prelude::*;
use crate::classfile::Op;
use crate::classfile::layout::Kind as Attribute;
use crate::rules::Rule;
use crate::runtime::failure::Failure;
use crate::runtime::library::reflect::{binary_name, caller};
use crate::runtime::link::Resolved;
use crate::runtime::names::type_name;

impl<'w> Thread<'_, 'w> {
    /// Converts a value as reflection does, where a misfit is an illegal argument.
    pub(super) fn passed(
        &self,
        value: Value<'w>,
        from: &'w Class<'w>,
        to: &'w Class<'w>,
    ) -> Exec<'w> {
        match self.converts(from, to)?.then(|| self.convert(value, from, to)) {
            Some(result @ (Ok(_) | Err(Abrupt::Failed(Failure::Stop(_))))) => result,
            _ => Err(self.unworded(ILLEGAL)),
        }
    }
}

pub(super) fn may_access<'w>(t: &Thread<'_, 'w>, reflected: Obj<'w>) -> Exec<'w, bool> {
    if reflected.slot(ACCESSIBLE).get() {
        return Ok(true);
    }
    let (member, from) = (*reflected.member()?, caller(t)?);
    let access = t.linker.check_class_access(from, member.class);
    match access.and_then(|()| t.linker.check_member_access(from, member.class, member)) {
        Err(Failure::Stop(stop)) => Err(stop.into()),
        access => Ok(access.is_ok()
            && !(member.is_constructor()
                && member.is(PROTECTED)
                && !member.class.shares_package_with(from))),
    }
}

pub(super) fn check_access<'w>(t: &Thread<'_, 'w>, reflected: Obj<'w>) -> Exec<'w, ()> {
    if may_access(t, reflected)? {
        return Ok(());
    }
    Err(inaccessible(t, *reflected.member()?)?)
}

/// The exception for a member that the caller may not use.
pub(in crate::runtime::library) fn inaccessible<'w>(
    t: &Thread<'_, 'w>,
    member: Member<'w>,
) -> Result<Abrupt<'w>, Stop> {
    let (from, class, modifiers) =
        (name(caller(t)?)?, name(member.class)?, keywords(member.flags).join(" "));
    let (subject, verb) =
        if t.referee.before(9) { ("Class", "can not") } else { ("class", "cannot") };
    let what = match member.is(ACCESS) || t.referee.before(22) {
        true => format!("modifiers \"{modifiers}\""),
        false if modifiers.is_empty() => "package access".into(),
        false => format!("package access and modifiers \"{modifiers}\""),
    };
    Ok(t.error(
        "IllegalAccessException",
        format_args!("{subject} {from} {verb} access a member of class {class} with {what}"),
    ))
}

/// The exception of `Class.newInstance` for a class with no constructor that takes nothing.
pub(in crate::runtime::library) fn no_constructor<'w>(
    t: &Thread<'_, 'w>,
    class: &'w Class<'w>,
) -> Abrupt<'w> {
    let name = binary_name(class).to_string_lossy();
    match t.error("NoSuchMethodException", format_args!("{name}.<init>()")) {
        Abrupt::Thrown(cause) => t.caused(t.error("InstantiationException", name), cause),
        failed => failed,
    }
}

/// Checks a use of a field or method, and gives its receiver, unless it is static.
pub(super) fn prepare<'w>(
    t: &mut Thread<'_, 'w>,
    reflected: Obj<'w>,
    object: Value<'w>,
) -> Exec<'w, (Member<'w>, Vec<Value<'w>>)> {
    let member = *reflected.member()?;
    check_access(t, reflected)?;
    if member.is(STATIC) {
        return t.initialize(member.class, Rule::INIT_ON_REFLECTION).map(|()| (member, Vec::new()));
    }
    match non_null(object)?.class.is_subtype_of(member.class) {
        true => Ok((member, vec![object])),
        false if member.is_field() => Err(t.unworded(ILLEGAL)),
        false if t.referee.before(22) => {
            Err(t.error(ILLEGAL, "object is not an instance of declaring class"))
        }
        false => {
            let (found, wanted) = (name(non_null(object)?.class)?, name(member.class)?);
            Err(t.error(
                ILLEGAL,
                format_args!("object of type {found} is not an instance of {wanted}"),
            ))
        }
    }
}

pub(super) fn invoke<'w>(
    t: &mut Thread<'_, 'w>,
    method: Member<'w>,
    mut operands: Vec<Value<'w>>,
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let (parameters, object) = (types(t, method)?.parameters, t.class("Object")?);
    if parameters.len() != arguments.len() {
        let counts = format!(": {} expected: {}", arguments.len(), parameters.len());
        return Err(t.error(
            ILLEGAL,
            format_args!(
                "wrong number of arguments{}",
                if t.referee.before(18) { "" } else { &counts }
            ),
        ));
    }
    for (&argument, parameter) in arguments.iter().zip(parameters) {
        let value = match t.passed(argument, object, parameter) {
            Err(Abrupt::Thrown(_)) if argument.object().is_some() => {
                return Err(t.error(ILLEGAL, "argument type mismatch"));
            }
            value => value?,
        };
        operands.extend([value, Value::Unset].into_iter().take(parameter.slots()));
    }
    let (class, receiver) =
        (method.class, operands.first().and_then(|it| it.object()).map(|it| it.class));
    let selected = match method.is_virtual() {
        true => t.linker.select(
            Op::Invokevirtual,
            class,
            Resolved { named: class, member: method },
            receiver,
        ),
        false => Ok(method),
    };
    selected.map_err(Abrupt::from).and_then(|it| t.call(it, &operands)).or_else(|abrupt| {
        let cause = t.machine.exception(abrupt)?;
        Err(t.caused(t.bare("InvocationTargetException"), cause))
    })
}

/// `Field.set` and its like.
pub(super) fn assign<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    reflected: Obj<'w>,
    object: Value<'w>,
    value: Any<'w>,
) -> Exec<'w> {
    let (field, mut operands) = prepare(t, reflected, object)?;
    let refusal = |t: &Thread<'_, 'w>, class: &str| {
        if !c.is("set") {
            return Ok(t.unworded(class));
        }
        let found = value.0.object().map_or(Ok("null value".into()), |it| name(it.class))?;
        let (of, owner, own) =
            (type_name(field.descriptor), name(field.class)?, Text::from(field.name));
        let words = [keywords(field.flags & (STATIC | FINAL)), vec![&of]].concat().join(" ");
        Ok::<_, Stop>(t.error(
            class,
            format_args!("Can not set {words} field {owner}.{} to {found}", own.to_string_lossy()),
        ))
    };
    let is_fixed = field.is(STATIC)
        || !reflected.slot(ACCESSIBLE).get::<bool>()
        || field.class.attribute(Attribute::Record).is_some();
    if field.is(FINAL) && is_fixed {
        return Err(refusal(t, "IllegalAccessException")?);
    }
    match t.passed(
        value.0,
        t.linker.resolve_type(c.method.class, value.1)?,
        types(t, field)?.result,
    ) {
        Err(Abrupt::Thrown(_)) => return Err(refusal(t, ILLEGAL)?),
        value => operands.push(value?),
    }
    t.access_field(if field.is(STATIC) { Op::Putstatic } else { Op::Putfield }, field, &operands)
}
