//! The bootstrap methods that javac uses for concatenation, records and switches.

use super::classes::simple_name;
use super::handles::{adapter, handle};
use super::method_types::Type;
use super::objects::{NAME, enum_class};
use super::prelude::*;
use super::services::unbox;
use crate::runtime::link::Handle;
use crate::runtime::names::dotted;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(FINAL, "invoke/StringConcatFactory"), t, c;
        PUBLIC | STATIC => {
            "makeConcat(LMethodHandles$Lookup;LString;LMethodType;)LCallSite;" (_: Obj, _: Obj, of: Type) => {
                let recipe = t.string(&"\u{1}".repeat(of.parameters.len()))?;
                site(t, c, adapter(c, of, vec![recipe], concatenate))?
            };
        }
        PUBLIC | STATIC | VARARGS => {
            "makeConcatWithConstants(LMethodHandles$Lookup;LString;LMethodType;LString;[LObject;)LCallSite;"
            (_: Obj, _: Obj, of: Type, recipe: Value, constants: Vec<Value>) =>
                site(t, c, adapter(c, of, [vec![recipe], constants].concat(), concatenate))?;
        }
    }
    methods! { library.add(FINAL, "runtime/ObjectMethods"), t, c;
        PUBLIC | STATIC | VARARGS => {
            "bootstrap(LMethodHandles$Lookup;LString;LTypeDescriptor;LClass;LString;[LMethodHandle;)LObject;"
            (_: Obj, name: Text, of: Type, class: Value, names: Value, getters: Vec<Value>) => {
                let record = [c.class(3)?];
                for position in 0..getters.len() {
                    if handle(&getters, position)?.method_type.parameters != record || record[0].is_primitive() {
                        return Err(c.unsupported("for a getter of another type"));
                    }
                }
                let body = match &*name {
                    b"toString" => record_text,
                    b"hashCode" => record_hash,
                    b"equals" => record_equals,
                    _ => return Err(t.error(ILLEGAL, name.to_string_lossy())),
                };
                site(t, c, adapter(c, of, [vec![class, names], getters].concat(), body))?
            };
        }
    }
    methods! { library.add(FINAL, "runtime/SwitchBootstraps"), t, c;
        PUBLIC | STATIC | VARARGS => {
            "{type,enum}Switch(LMethodHandles$Lookup;LString;LMethodType;[LObject;)LCallSite;"
            (_: Obj, _: Obj, of: Type, labels: Vec<Value>) => match of.parameters[..] {
                [selector, _] if !selector.is_primitive() => site(t, c, adapter(c, of, labels, first_match))?,
                _ => return Err(c.unsupported("for a primitive selector")),
            };
        }
    }

    // A switch names the constants of several enum classes through these.
    methods! { library.add(FINAL, "invoke/ConstantBootstraps"), t, c;
        PUBLIC | STATIC | VARARGS => {
            "invoke(LMethodHandles$Lookup;LString;LClass;LMethodHandle;[LObject;)LObject;"
            (_: Obj, _: Obj, _: Obj, target: Value, arguments: Value) =>
                t.send("MethodHandle.invokeWithArguments([", &[target, arguments])?;
        }
    }
    library
        .add(INTERNAL, "NamedClass : ClassDesc")
        .slots("name")
        .bodiless(PUBLIC, &["toString()LString; equals(LObject;)Z hashCode()I"]);
    methods! { library.add(INTERFACE, "constant/ClassDesc"), t, c;
        PUBLIC | STATIC => { "of(LString;)LClassDesc;" (name: Value) => t.make("NamedClass", &[name])?; }
    }
    let class = library
        .add(FINAL, "Enum$EnumDesc")
        .slots("class name")
        .bodiless(PUBLIC, &["toString()LString; equals(LObject;)Z hashCode()I"]);
    methods! { class, t, c;
        PUBLIC | STATIC => {
            "of(LClassDesc;LString;)LEnum$EnumDesc;" (class: Obj, name: Value) =>
                t.make("Enum$EnumDesc", &[class.slot(0), name])?;
        }
    }
}

pub(super) fn site<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    target: Handle<'w>,
) -> Exec<'w, Obj<'w>> {
    t.make("ConstantCallSite", &[target.returned(t, c)?])
}

/// The arguments of a handle, each with its type.
pub(super) fn typed<'a, 'w>(
    of: &'a Type<'w>,
    mut arguments: &'a [Value<'w>],
) -> impl Iterator<Item = Any<'w>> {
    of.parameters.iter().map_while(move |&class| {
        Some(Any(*arguments.split_off(..class.slots())?.first()?, class.primitive()))
    })
}

fn concatenate<'w>(
    t: &mut Thread<'_, 'w>,
    own: &Handle<'w>,
    bound: &[Value<'w>],
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let (mut values, mut constants) =
        (typed(&own.method_type, arguments), bound[1..].iter().copied().map(reference));
    let mut text = Vec::with_capacity(32);
    for &unit in non_null(bound[0])?.units()? {
        match unit {
            1 => t.append(&mut text, values.next().ok_or_else(Stop::unverified)?)?,
            2 => t.append(&mut text, constants.next().ok_or_else(Stop::unverified)?)?,
            _ => text.push(unit),
        }
    }
    Ok(t.machine.string(text.into())?.into())
}

/// The components of a record, by the getters that are bound after its class and their names.
fn record<'w>(
    t: &mut Thread<'_, 'w>,
    bound: &[Value<'w>],
    record: Option<&Value<'w>>,
) -> Exec<'w, Vec<Any<'w>>> {
    let each = (2..bound.len()).map(|position| {
        let getter = handle(bound, position)?;
        Ok(Any(
            t.invoke_exact(getter, &[record.copied().unwrap_or_default()])?,
            getter.method_type.result.primitive(),
        ))
    });
    each.collect()
}

fn record_text<'w>(
    t: &mut Thread<'_, 'w>,
    _: &Handle<'w>,
    bound: &[Value<'w>],
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let (mut text, names) = (
        utf16(&simple_name(non_null(bound[0])?.represented()?)),
        lossy(non_null(bound[1])?.units()?),
    );
    text.push(b'['.into());
    for (position, (name, value)) in
        names.split(';').zip(record(t, bound, arguments.first())?).enumerate()
    {
        text.extend(utf16(&[if position > 0 { ", " } else { "" }, name, "="].concat()));
        t.append(&mut text, value)?;
    }
    text.push(b']'.into());
    Ok(t.machine.string(text.into())?.into())
}

fn record_hash<'w>(
    t: &mut Thread<'_, 'w>,
    _: &Handle<'w>,
    bound: &[Value<'w>],
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let values = record(t, bound, arguments.first())?;
    Ok(t.hash_all(0, values)?.into())
}

fn record_equals<'w>(
    t: &mut Thread<'_, 'w>,
    _: &Handle<'w>,
    bound: &[Value<'w>],
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let class = *non_null(bound[0])?.represented()?;
    if arguments.get(1).and_then(|it| it.object()).is_none_or(|it| it.class != class) {
        return Ok(false.into());
    }
    for (one, another) in
        record(t, bound, arguments.first())?.into_iter().zip(record(t, bound, arguments.get(1))?)
    {
        if !t.equal(one, another.0)? {
            return Ok(false.into());
        }
    }
    Ok(true.into())
}

/// The position of the first label, from the second argument on, that the first argument matches.
fn first_match<'w>(
    _: &mut Thread<'_, 'w>,
    own: &Handle<'w>,
    labels: &[Value<'w>],
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let &[Value::Object(target), start] = arguments else { return Ok((-1).into()) };
    let text = |value: Value<'w>| value.object().and_then(|it| it.text().ok());
    let is_enum_switch = own.target.member.name == b"enumSwitch";
    let matches = |label: Obj<'w>| match (label.payload.get(), unbox(label)) {
        (Some(Payload::Class(class)), _) => target.class.is_subtype_of(class),
        (Some(_), _) => {
            text(if is_enum_switch { target.slot(NAME) } else { target.into() })
                == text(label.into())
        }
        (None, Some(label)) => unbox(target).is_some_and(|it| it.whole() == label.whole()),
        (None, None) => enum_class(target).is_some_and(|class| {
            text(label.slot(0)) == Some(dotted(&class.name))
                && text(label.slot(1)) == text(target.slot(NAME))
        }),
    };
    let mut candidates = labels.iter().enumerate().skip(start.get::<i32>() as usize);
    let found = candidates.find(|(_, label)| label.object().is_some_and(matches));
    Ok((found.map_or(labels.len(), |(position, _)| position) as i32).into())
}
