//! The bootstrap methods that javac uses: for lambdas, concatenation, records and switches.

use std::borrow::Cow;

use super::classes::{descriptor_of, simple_name};
use super::handles::{Type, adapter, handle, method_descriptor};
use super::members::classes;
use super::objects::{NAME, enum_class};
use super::prelude::*;
use super::services::unbox;
use crate::classfile::layout::Kind as Attribute;
use crate::classfile::model::{self, Const};
use crate::runtime::failure::Failure;
use crate::runtime::library::{OBJECT, SERIALIZABLE};
use crate::runtime::link::Handle;
use crate::runtime::names::dotted;

/// The flags of `altMetafactory`.
const IS_SERIALIZABLE: i32 = 1;
const HAS_MARKERS: i32 = 2;
const HAS_BRIDGES: i32 = 4;

pub(super) fn declare(library: &mut Library) {
    library.add(FINAL, "invoke/SerializedLambda : Serializable");
    methods! { library.add(FINAL, "invoke/LambdaMetafactory"), t, c;
        PUBLIC | STATIC => {
            "metafactory(LMethodHandles$Lookup;LString;LMethodType;LMethodType;LMethodHandle;LMethodType;)LCallSite;" () =>
                lambda(t, c, &c.arguments[3..])?;
        }
        PUBLIC | STATIC | VARARGS => {
            "altMetafactory(LMethodHandles$Lookup;LString;LMethodType;[LObject;)LCallSite;" () => lambda(t, c, &components(c.object(3)?))?;
        }
    }
    methods! { library.add(FINAL, "invoke/StringConcatFactory"), t, c;
        PUBLIC | STATIC => {
            "makeConcat(LMethodHandles$Lookup;LString;LMethodType;)LCallSite;" (_: Obj, _: Obj, of: Type) => {
                let recipe = t.string(&"\u{1}".repeat(of.parameters.len()))?;
                site(t, c, adapter(c, of, vec![recipe], concatenate))?
            };
        }
        PUBLIC | STATIC | VARARGS => {
            "makeConcatWithConstants(LMethodHandles$Lookup;LString;LMethodType;LString;[LObject;)LCallSite;" (_: Obj, _: Obj, of: Type, recipe: Value, constants: Vec<Value>) =>
                site(t, c, adapter(c, of, [vec![recipe], constants].concat(), concatenate))?;
        }
    }
    methods! { library.add(FINAL, "runtime/ObjectMethods"), t, c;
        PUBLIC | STATIC | VARARGS => {
            "bootstrap(LMethodHandles$Lookup;LString;LTypeDescriptor;LClass;LString;[LMethodHandle;)LObject;" (_: Obj, name: Text, of: Type, class: Value, names: Value, getters: Vec<Value>) => {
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
            "{type,enum}Switch(LMethodHandles$Lookup;LString;LMethodType;[LObject;)LCallSite;" (_: Obj, _: Obj, of: Type, labels: Vec<Value>) => match of.parameters[..] {
                [selector, _] if !selector.is_primitive() => site(t, c, adapter(c, of, labels, first_match))?,
                _ => return Err(c.unsupported("for a primitive selector")),
            };
        }
    }

    // A switch names the constants of several enum classes through these.
    methods! { library.add(FINAL, "invoke/ConstantBootstraps"), t, c;
        PUBLIC | STATIC | VARARGS => {
            "invoke(LMethodHandles$Lookup;LString;LClass;LMethodHandle;[LObject;)LObject;" (_: Obj, _: Obj, _: Obj, target: Value, arguments: Value) =>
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
    methods! { library.add(FINAL, "Enum$EnumDesc").slots("class name").bodiless(PUBLIC, &["toString()LString; equals(LObject;)Z hashCode()I"]), t, c;
        PUBLIC | STATIC => { "of(LClassDesc;LString;)LEnum$EnumDesc;" (class: Obj, name: Value) => t.make("Enum$EnumDesc", &[class.slot(0), name])?; }
    }
}

fn site<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, target: Handle<'w>) -> Exec<'w, Obj<'w>> {
    t.make("ConstantCallSite", &[target.returned(t, c)?])
}

/// The arguments of a handle, each with its type.
fn typed<'a, 'w>(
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

/// The static fields of a lambda's class, which come first: the implementation, the type as which
/// that is invoked, and the only instance if nothing is captured. Each captured slot follows.
const IMPLEMENTATION: usize = 0;
const SITE: usize = 1;
const INSTANCE: usize = 2;
const CAPTURED: usize = 3;

/// Makes a hidden class whose methods are native, for [`call_lambda`] to run.
fn lambda<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>, rest: &[Value<'w>]) -> Exec<'w, Obj<'w>> {
    let (caller, name, factory) = (c.class(0)?, c.text(1)?, c.object(2)?.method_type()?);
    let &[erased, implementation, instantiated, ref rest @ ..] = rest else {
        return Err(t.unworded(ILLEGAL));
    };
    let mut rest = rest;
    let number = |rest: &mut &[Value<'w>]| {
        rest.split_off_first().and_then(|it| it.object()).map_or(0, |it| it.slot(0).get::<i32>())
    };
    let flags = number(&mut rest);
    let [markers, bridges] = [HAS_MARKERS, HAS_BRIDGES].map(|flag| {
        let count = if flags & flag == 0 { 0 } else { number(&mut rest) as usize };
        rest.split_off(..count).unwrap_or_default()
    });

    let mut interfaces = [vec![factory.result], classes(markers)?].concat();
    interfaces.extend((flags & IS_SERIALIZABLE != 0).then(|| t.class(SERIALIZABLE)).transpose()?);
    // From Java 15 the class joins its caller's nest, and does without if the host fails to load.
    let host = caller.attribute_index(Attribute::NestHost);
    let host = host.filter(|_| !t.referee.before(15)).map(|it| t.linker.resolve_class(caller, it));
    if let Some(Err(Failure::Stop(stop))) = host {
        return Err(stop.into());
    }
    let ordinal = caller.constants.borrow().len();
    let mut class = model::Class::new(
        52,
        FINAL | SUPER | SYNTHETIC,
        Text::concat(&[&caller.name, format!("$$Lambda${ordinal}").as_bytes()]),
    );
    class.super_class = Const::class(OBJECT);
    for interface in interfaces.iter().map(|it| Const::class(&it.name)) {
        class.interfaces.extend((!class.interfaces.contains(&interface)).then_some(interface));
    }
    let captured: usize = factory.parameters.iter().map(|it| it.slots()).sum();
    let field = |slot| {
        model::Member::new(
            PRIVATE | if slot < CAPTURED { STATIC } else { FINAL },
            format!("arg${slot}"),
            descriptor_of(factory.result),
        )
    };
    class.fields = (0..CAPTURED + captured).map(field).collect();
    let instantiated = non_null(instantiated)?.method_type()?;
    for &of in [erased].iter().chain(bridges) {
        let of = non_null(of)?.method_type()?;
        let pairs = || instantiated.parameters.iter().zip(&of.parameters);
        if of.parameters.len() != instantiated.parameters.len()
            || pairs().any(|(own, erased)| own.slots() != erased.slots())
        {
            return Err(t.unworded("LambdaConversionException"));
        }
        let method = model::Member::new(PUBLIC | NATIVE, &name, method_descriptor(of));
        class.methods.extend((!class.methods.contains(&method)).then_some(method));
    }
    let class = t.linker.define_hidden(caller.loader, class.to_bytes().map_err(Stop::because)?)?;

    let parameters = [&factory.parameters[..], &instantiated.parameters].concat();
    let site_type = Type { parameters, result: non_null(erased)?.method_type()?.result };
    let implementation =
        Handle { variable_arity: false, ..non_null(implementation)?.handle()?.clone() };
    t.check_conversion(&implementation, &site_type)
        .map_err(|_| t.unworded("LambdaConversionException"))?;
    t.initialize(class, crate::rules::Rule::INIT_ON_NEW)?;
    class.statics[IMPLEMENTATION].set(implementation.returned(t, c)?);
    class.statics[SITE].set(t.wrap("MethodType", Payload::MethodType(site_type))?.into());
    class.statics[INSTANCE].set(t.machine.instance(class)?.into());
    let make = adapter(
        c,
        factory.clone(),
        vec![class.statics[INSTANCE].get()],
        |t, _, bound, captured| {
            if captured.is_empty() {
                return Ok(bound[0]);
            }
            let object = t.machine.instance(non_null(bound[0])?.class)?;
            (CAPTURED..).zip(captured).for_each(|(slot, value)| object.set(slot, *value));
            Ok(object.into())
        },
    );
    site(t, c, make)
}

/// Runs a method of a lambda's class.
pub(in crate::runtime) fn call_lambda<'w>(
    t: &mut Thread<'_, 'w>,
    class: &'w Class<'w>,
    arguments: &[Value<'w>],
) -> Exec<'w> {
    let (this, arguments) = arguments.split_first().ok_or_else(Stop::unverified)?;
    let field = |position: usize| {
        non_null(class.statics.get(position).map(|it| it.get()).unwrap_or_default())
    };
    let (implementation, site) = (field(IMPLEMENTATION)?.handle()?, field(SITE)?.method_type()?);
    let arguments: Cow<[_]> = match non_null(*this)?.slots.get(CAPTURED..).unwrap_or_default() {
        [] => arguments.into(),
        captured => captured.iter().map(|it| it.get()).chain(arguments.iter().copied()).collect(),
    };
    for (Any(value, _), &class) in typed(site, &arguments).zip(&site.parameters) {
        value.object().map_or(Ok(()), |object| t.cast(object, class))?;
    }
    let own = &implementation.method_type;
    if own.parameters != site.parameters {
        return t.invoke_converting(implementation, site, &arguments);
    }
    let result = t.invoke_exact(implementation, &arguments)?;
    t.convert(result, own.result, site.result)
}
