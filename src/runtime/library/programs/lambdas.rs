//! LambdaMetafactory, and the classes that it makes.

use std::borrow::Cow;

use super::bootstraps::{site, typed};
use super::classes::descriptor_of;
use super::handles::adapter;
use super::members::classes;
use super::method_types::{Type, method_descriptor};
use super::prelude::*;
use crate::classfile::layout::Kind as Attribute;
use crate::classfile::model::{self, Const};
use crate::runtime::failure::Failure;
use crate::runtime::library::{OBJECT, SERIALIZABLE};
use crate::runtime::link::Handle;

/// The flags of `altMetafactory`.
const IS_SERIALIZABLE: i32 = 1;
const HAS_MARKERS: i32 = 2;
const HAS_BRIDGES: i32 = 4;

pub(super) fn declare(library: &mut Library) {
    library.add(FINAL, "invoke/SerializedLambda : Serializable");
    methods! { library.add(FINAL, "invoke/LambdaMetafactory"), t, c;
        PUBLIC | STATIC => {
            "metafactory(LMethodHandles$Lookup;LString;LMethodType;LMethodType;LMethodHandle;LMethodType;)LCallSite;"
            () => lambda(t, c, &c.arguments[3..])?;
        }
        PUBLIC | STATIC | VARARGS => {
            "altMetafactory(LMethodHandles$Lookup;LString;LMethodType;[LObject;)LCallSite;" () =>
                lambda(t, c, &components(c.object(3)?))?;
        }
    }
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
