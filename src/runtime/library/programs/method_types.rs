//! MethodType.

use super::classes::{descriptor_of, simple_name};
use super::members::classes;
use super::prelude::*;
use crate::runtime::link::MethodType;

pub(super) type Type<'w> = MethodType<'w>;

impl<'w> Argument<'w> for Type<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Ok(Obj::take(arguments, t)?.method_type()?.clone())
    }
}

impl<'w> Returned<'w> for Type<'w> {
    fn returned(self, t: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
        t.machine.method_type(&legal(t, self)?)
    }
}

pub(super) fn declare(library: &mut Library) {
    library.add(INTERFACE, "invoke/TypeDescriptor");
    methods! { library.open("MethodType").implementing("TypeDescriptor").bodiless(PUBLIC, &["hashCode()I"]), t, c;
        PUBLIC | STATIC => {
            "methodType(LClass;{,LClass;,[LClass;,LClass;[LClass;,LList;,LMethodType;})LMethodType;" (result: &Class) =>
                Type { parameters: listed(t, &c.arguments[1..])?, result };
            "fromMethodDescriptorString(LString;LClassLoader;)LMethodType;" (text: Text, loader: Option<Obj>) => {
                let loader =
                    loader.map_or_else(|| t.linker.loader(crate::case::LoaderId::APP), |it| it.loader().copied())?;
                let class = |of: &[u8]| {
                    match of {
                        [letter] if b"ZBCSIJFDV".contains(letter) => Some(t.linker.primitive(*letter)),
                        [b'L', name @ .., b';'] | name => t.linker.find(loader, name).ok(),
                    }
                    .ok_or_else(|| c.unsupported(format_args!("for {text}")))
                };
                let of = Type::of(&text, class)?;
                fits(t, method_descriptor(&of) == text).map(|()| of)?
            };
            "genericMethodType(I)LMethodType;" (count: i32) => generic(t, t.range(0, count, 255, ILLEGAL)?.end)?;
        }
        PUBLIC => {
            "toString()LString;" (of: Type) => type_string(&of);
            "{toMethodDescriptorString,descriptorString}()LString;" (of: Type) => method_descriptor(&of);
            "parameterArray()[LClass;" (of: Type) => Array(of.parameters);
            "parameterList()LList;" (of: Type) => {
                let mirrors = of.parameters.into_iter().map(|it| it.returned(t, c));
                super::lists::frozen(t, mirrors.collect::<Exec<_>>()?)?
            };
            "generic()LMethodType;" (of: Type) => generic(t, of.parameters.len())?;
            "erase()LMethodType;" (of: Type) => {
                let object = t.class("Object")?;
                let mut erased: Vec<_> = of.classes().map(|it| if it.is_primitive() { it } else { object }).collect();
                Type { result: erased.pop().unwrap_or(object), parameters: erased }
            };
            "changeReturnType(LClass;)LMethodType;" (of: Type, result: &Class) => Type { result, ..of };
            "changeParameterType(ILClass;)LMethodType;" (of: Type, at: i32, new: &Class) =>
                spliced(t, &of, at, 1, vec![new])?;
            "appendParameterTypes({[LClass;,LList;})LMethodType;" (of: Type, new: Value) =>
                Type { parameters: [of.parameters, listed(t, &[new])?].concat(), ..of };
            "insertParameterTypes(I{[LClass;,LList;})LMethodType;" (of: Type, at: i32, new: Value) => {
                let new = listed(t, &[new])?;
                spliced(t, &of, at, 0, new)?
            };
            "dropParameterTypes(II)LMethodType;" (of: Type, from: i32, to: i32) =>
                spliced(t, &of, from, to.wrapping_sub(from), Vec::new())?;
        }
    }
}

/// `MethodType.toString`
pub(in crate::runtime) fn type_string(of: &Type) -> String {
    let parameters: Vec<_> = of.parameters.iter().map(|it| simple_name(it)).collect();
    format!("({}){}", parameters.join(","), simple_name(of.result))
}

pub(super) fn method_descriptor(of: &Type) -> Text {
    let parameters: Vec<u8> =
        of.parameters.iter().flat_map(|it| descriptor_of(it).to_vec()).collect();
    Text::concat(&[b"(", &parameters, b")", &descriptor_of(of.result)])
}

pub(super) fn slots(types: &[&Class]) -> i32 {
    types.iter().map(|it| it.slots() as i32).sum()
}

pub(super) fn fits<'w>(t: &Thread<'_, 'w>, condition: bool) -> Exec<'w, ()> {
    if condition { Ok(()) } else { Err(t.unworded(ILLEGAL)) }
}

pub(super) fn generic<'w>(t: &Thread<'_, 'w>, count: usize) -> Exec<'w, Type<'w>> {
    t.class("Object").map(|result| Type { parameters: vec![result; count], result })
}

/// The classes in arguments that are each a Class, several, or a MethodType.
pub(super) fn listed<'w>(
    t: &mut Thread<'_, 'w>,
    arguments: &[Value<'w>],
) -> Exec<'w, Vec<&'w Class<'w>>> {
    let each = arguments.iter().map(|&argument| match non_null(argument)?.payload.get() {
        Some(Payload::Class(class)) => Ok(vec![*class]),
        Some(Payload::MethodType(of)) => Ok(of.parameters.clone()),
        _ => classes(&t.elements(non_null(argument)?)?),
    });
    Ok(each.collect::<Exec<Vec<_>>>()?.concat())
}

/// A type with so many of its parameters replaced.
pub(super) fn spliced<'w>(
    t: &Thread<'_, 'w>,
    of: &Type<'w>,
    at: i32,
    count: i32,
    new: Vec<&'w Class<'w>>,
) -> Exec<'w, Type<'w>> {
    let (mut of, length) = (of.clone(), of.parameters.len());
    of.parameters.splice(t.span(Some(at), Some(count), length, RANGE)?, new);
    legal(t, of)
}

/// No parameter is void, and they take at most 255 slots (JVMS 4.3.3).
fn legal<'w>(t: &Thread<'_, 'w>, of: Type<'w>) -> Exec<'w, Type<'w>> {
    fits(t, of.parameters.iter().all(|it| it.slots() > 0) && slots(&of.parameters) <= 255)
        .map(|()| of)
}
