//! Method types, method handles, look-ups and call sites.

use super::classes::{descriptor_of, name, simple_name};
use super::members::{ACCESSIBLE, classes, types};
use super::prelude::*;
use crate::classfile::{Op, Tag};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::failure::Failure;
use crate::runtime::library::TARGET;
use crate::runtime::link::{Adapter, Handle, MethodType, Resolved};

pub(super) type Type<'w> = MethodType<'w>;
const ILLEGAL: &str = "IllegalArgumentException";

impl<'w> Argument<'w> for Type<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Ok(Obj::take(arguments, t)?.method_type()?.clone())
    }
}

impl<'w> Returned<'w> for Type<'w> {
    fn returned(self, t: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
        t.require(self.parameters.iter().all(|it| it.primitive() != b"V"), ILLEGAL)?;
        t.machine.method_type(&self)
    }
}

impl<'w> Returned<'w> for Handle<'w> {
    fn returned(self, t: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
        Ok(t.wrap("DirectMethodHandle", Payload::Handle(self.into()))?.into())
    }
}

pub(super) fn declare(library: &mut Library) {
    library.add(INTERFACE, "invoke/TypeDescriptor");
    library.add(INTERNAL, "DirectMethodHandle < MethodHandle");
    methods! { library.open("MethodType").implementing("TypeDescriptor").bodiless(PUBLIC, &["hashCode()I"]), t, c;
        PUBLIC | STATIC => {
            "methodType(LClass;{,LClass;,[LClass;,LClass;[LClass;,LList;,LMethodType;})LMethodType;" (result: &Class) =>
                Type { parameters: listed(t, &c.arguments[1..])?, result };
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
            "changeReturnType(LClass;)LMethodType;" (of: Type, result: &Class) => Type { result, ..of };
            "changeParameterType(ILClass;)LMethodType;" (of: Type, at: i32, new: &Class) => spliced(t, &of, at, 1, vec![new])?;
            "appendParameterTypes({[LClass;,LList;})LMethodType;" (of: Type, new: Value) => Type { parameters: [of.parameters, listed(t, &[new])?].concat(), ..of };
            "insertParameterTypes(I{[LClass;,LList;})LMethodType;" (of: Type, at: i32, new: Value) => { let new = listed(t, &[new])?; spliced(t, &of, at, 0, new)? };
            "dropParameterTypes(II)LMethodType;" (of: Type, from: i32, to: i32) => spliced(t, &of, from, to.wrapping_sub(from), Vec::new())?;
        }
    }

    methods! { library.open("MethodHandle"), t, c;
        PUBLIC => {
            "toString()LString;" (this: Obj) => format!("MethodHandle{}", type_string(&this.handle()?.method_type));
            "isVarargsCollector()Z" (this: Obj) => this.handle()?.variable_arity;
            "asFixedArity()LMethodHandle;" (this: Obj) => Handle { variable_arity: false, ..this.handle()?.clone() };
            "asVarargsCollector(LClass;)LMethodHandle;" (this: Obj, array: &Class) => match this.handle()? {
                handle if handle.method_type.parameters.last() == Some(&array) && array.component().is_some() => Handle { variable_arity: true, ..handle.clone() },
                _ => return Err(c.unsupported("for another type than the last parameter's")),
            };
            "asType(LMethodType;)LMethodHandle;" (this: Obj, to: Type) => {
                t.check_conversion(this.handle()?, &to)?;
                adapter(c, to, vec![this.into()], |t, own, bound, arguments| t.invoke_as(handle(bound, 0)?, &own.method_type, arguments))
            };
            "bindTo(LObject;)LMethodHandle;" (this: Obj, receiver: Value) => match this.handle()?.method_type.parameters.first() {
                Some(first) if !first.is_primitive() => insert(t, c, this, 0, &[receiver])?,
                _ => return Err(t.unworded(ILLEGAL)),
            };
        }
        PUBLIC | VARARGS => {
            "invokeWithArguments({[LObject;,LList;})LObject;" (this: Obj, arguments: Option<Obj>) => {
                let arguments = arguments.map(|it| t.elements(it)).transpose()?.unwrap_or_default();
                t.invoke_as(this.handle()?, &generic(t, arguments.len())?, &arguments)?
            };
        }
    }

    methods! { library.open("MethodHandles"), t, c;
        PUBLIC | STATIC => {
            "publicLookup()LMethodHandles$Lookup;" () => t.wrap("MethodHandles$Lookup", Payload::Class(t.class("Object")?))?;
            "privateLookupIn(LClass;LMethodHandles$Lookup;)LMethodHandles$Lookup;" (class: &Class) => t.wrap("MethodHandles$Lookup", Payload::Class(class))?;
            "constant(LClass;LObject;)LMethodHandle;" (result: &Class, value: Value) =>
                adapter(c, Type { parameters: Vec::new(), result }, vec![t.convert(value, t.class("Object")?, result)?], |_, _, bound, _| Ok(bound[0]));
            "identity(LClass;)LMethodHandle;" (result: &Class) =>
                adapter(c, Type { parameters: vec![result], result }, Vec::new(), |_, _, _, arguments| Ok(arguments.first().copied().unwrap_or_default()));
            "insertArguments(LMethodHandle;I[LObject;)LMethodHandle;" (target: Obj, at: i32, values: Vec<Value>) => insert(t, c, target, at, &values)?;
            "dropArguments(LMethodHandle;I{[LClass;,LList;})LMethodHandle;" (target: Obj, at: i32, dropped: Value) => {
                let (dropped, of) = (listed(t, &[dropped])?, &target.handle()?.method_type);
                let (count, to) = (slots(&dropped), spliced(t, of, at, 0, dropped)?);
                let start = slots(&of.parameters[..at as usize]);
                adapter(c, to, vec![target.into(), start.into(), (start + count).into()], |t, _, bound, arguments| {
                    t.invoke_exact(handle(bound, 0)?, &[&arguments[..index(bound[1])], &arguments[index(bound[2])..]].concat())
                })
            };
            "filterReturnValue(LMethodHandle;LMethodHandle;)LMethodHandle;" (target: Obj, filter: Obj) => {
                let (of, by) = (&target.handle()?.method_type, &filter.handle()?.method_type);
                fits(t, by.parameters.iter().copied().eq(Some(of.result).filter(|it| it.slots() > 0)))?;
                adapter(c, Type { result: by.result, ..of.clone() }, vec![target.into(), filter.into()], |t, _, bound, arguments| {
                    let value = t.invoke_exact(handle(bound, 0)?, arguments)?;
                    t.invoke_exact(handle(bound, 1)?, &[value, Value::Unset][..handle(bound, 0)?.method_type.result.slots()])
                })
            };
            "filterArguments(LMethodHandle;I[LMethodHandle;)LMethodHandle;" (target: Value, at: i32, filters: Vec<Value>) =>
                filters.iter().enumerate().rev().try_fold(target, |target, (offset, filter)| match filter.object() {
                    Some(filter) => filter_one(t, c, non_null(target)?, at.wrapping_add(offset as i32), filter)?.returned(t, c),
                    None => Ok(target),
                })?;
            "permuteArguments(LMethodHandle;LMethodType;[I)LMethodHandle;" (target: Obj, to: Type, order: Vec<Value>) => {
                let of = &target.handle()?.method_type;
                fits(t, of.result == to.result && order.iter().map(|&it| to.parameters.get(index(it))).eq(of.parameters.iter().map(Some)))?;
                let start = |at: usize| slots(&to.parameters[..at]);
                let sources = order.iter().flat_map(|&it| start(index(it))..start(index(it) + 1)).map(Value::from);
                adapter(c, to.clone(), [target.into()].into_iter().chain(sources).collect(), |t, _, bound, arguments| {
                    t.invoke_exact(handle(bound, 0)?, &bound[1..].iter().map(|&it| arguments[index(it)]).collect::<Vec<_>>())
                })
            };
            "guardWithTest(LMethodHandle;LMethodHandle;LMethodHandle;)LMethodHandle;" (test: Obj, target: Obj, other: Obj) => {
                let (by, of) = (&test.handle()?.method_type, &target.handle()?.method_type);
                fits(t, by.result.primitive() == b"Z" && of.parameters.starts_with(&by.parameters) && *of == other.handle()?.method_type)?;
                adapter(c, of.clone(), c.arguments.into(), |t, _, bound, arguments| {
                    let test = handle(bound, 0)?;
                    let passes = t.invoke_exact(test, &arguments[..slots(&test.method_type.parameters) as usize])?.get();
                    t.invoke_exact(handle(bound, if passes { 1 } else { 2 })?, arguments)
                })
            };
        }
    }

    methods! { library.open("MethodHandles$Lookup").bodiless(PUBLIC, &["toString()LString;"]), t, c;
        PUBLIC => {
            "findStatic(LClass;LString;LMethodType;)LMethodHandle;" (from: &Class, class: &Class, name: Text, of: Type) => find(t, from, Op::Invokestatic, class, &name, of)?;
            "findVirtual(LClass;LString;LMethodType;)LMethodHandle;" (from: &Class, class: &Class, name: Text, of: Type) => find(t, from, virtual_call(class), class, &name, of)?;
            "findSpecial(LClass;LString;LMethodType;LClass;)LMethodHandle;" (from: &Class, class: &Class, name: Text, of: Type, special: &Class) => match special == from {
                true => find(t, from, Op::Invokespecial, class, &name, of)?,
                false if special.is_interface() => return Err(c.unsupported("for another caller")),
                false => return Err(t.unworded("IllegalAccessException")),
            };
            "findConstructor(LClass;LMethodType;)LMethodHandle;" (from: &Class, class: &Class, of: Type) => find(t, from, Op::New, class, b"<init>", of)?;
            "find{,Static}{Getter,Setter}(LClass;LString;LClass;)LMethodHandle;" (from: &Class, class: &Class, name: Text, result: &Class) =>
                find(t, from, field_access(c, c.method.name.starts_with(b"findStatic")), class, &name, Type { parameters: Vec::new(), result })?;
            "bind(LObject;LString;LMethodType;)LMethodHandle;" (from: &Class, receiver: Obj, name: Text, of: Type) => {
                let target = find(t, from, Op::Invokevirtual, receiver.class, &name, of)?;
                Handle { variable_arity: target.variable_arity, ..insert(t, c, non_null(target.returned(t, c)?)?, 0, &[receiver.into()])? }
            };
            "unreflect(LMethod;)LMethodHandle; unreflectConstructor(LConstructor;)LMethodHandle; unreflect{Getter,Setter}(LField;)LMethodHandle;" (from: &Class, reflected: Obj) => {
                let member = *reflected.member()?;
                let behavior = match member.descriptor.starts_with(b"(") {
                    true if member.is_constructor() => Op::New,
                    true => if member.is(STATIC) { Op::Invokestatic } else { virtual_call(member.class) },
                    false => field_access(c, member.is(STATIC)),
                };
                let from = if reflected.slot(ACCESSIBLE).get() { member.class } else { from };
                find(t, from, behavior, member.class, member.name, types(t, member)?)?
            };
            "findClass(LString;)LClass;" (from: &Class, name: Text) => t.linker.find(from.loader, &crate::runtime::library::reflect::internal_name(t, &name)?)?;
            "ensureInitialized(LClass;)LClass;" (_: Obj, class: &Class) => { t.initialize(class, Rule::INIT_ON_REFLECTION)?; class };
        }
    }

    methods! { library.open("CallSite").abstracts("setTarget(LMethodHandle;)V"), t, c;
        PUBLIC => { "dynamicInvoker()LMethodHandle;" (this: Obj) => dynamic_invoker(c, this)?; }
    }
    methods! { library.open("ConstantCallSite"), t, c;
        PUBLIC | FINAL => { "setTarget(LMethodHandle;)V" () => t.unworded("UnsupportedOperationException"); }
    }
    for header in ["invoke/MutableCallSite < CallSite", "invoke/VolatileCallSite < CallSite"] {
        methods! { library.add(0, header), t, c;
            PUBLIC => {
                "<init>(LMethodHandle;)V" (this: Obj, target: Obj) => this.set(TARGET, target.into());
                "<init>(LMethodType;)V" (this: Obj, of: Type) =>
                    this.set(TARGET, adapter(c, of, Vec::new(), |t, _, _, _| Err(t.error("IllegalStateException", "uninitialized call site"))).returned(t, c)?);
                "getTarget()LMethodHandle;" (this: Obj) => this.slot(TARGET);
                "setTarget(LMethodHandle;)V" (this: Obj, target: Obj) => match target.handle()?.method_type == non_null(this.slot(TARGET))?.handle()?.method_type {
                    true => this.set(TARGET, target.into()),
                    false => return Err(t.unworded("WrongMethodTypeException")),
                };
            }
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

/// A handle that runs a body of the core library.
pub(super) fn adapter<'w>(
    c: &Call<'_, 'w>,
    method_type: Type<'w>,
    bound: Vec<Value<'w>>,
    body: fn(&mut Thread<'_, 'w>, &Handle<'w>, &[Value<'w>], &[Value<'w>]) -> Exec<'w>,
) -> Handle<'w> {
    let (owner, adapter) = (c.method.class, Some(Adapter { body, bound }));
    let target = Resolved { named: owner, member: c.method };
    Handle {
        behavior: Op::Invokestatic,
        target,
        owner,
        method_type,
        variable_arity: false,
        adapter,
    }
}

pub(super) fn handle<'w>(bound: &[Value<'w>], position: usize) -> Exec<'w, &'w Handle<'w>> {
    Ok(non_null(bound.get(position).copied().unwrap_or_default())?.handle()?)
}

fn index(value: Value) -> usize {
    value.get::<i32>() as usize
}

fn slots(types: &[&Class]) -> i32 {
    types.iter().map(|it| it.slots() as i32).sum()
}

fn fits<'w>(t: &Thread<'_, 'w>, condition: bool) -> Exec<'w, ()> {
    if condition { Ok(()) } else { Err(t.unworded(ILLEGAL)) }
}

fn generic<'w>(t: &Thread<'_, 'w>, count: usize) -> Exec<'w, Type<'w>> {
    t.class("Object").map(|result| Type { parameters: vec![result; count], result })
}

/// The classes in arguments that are each a Class, several, or a MethodType.
fn listed<'w>(t: &mut Thread<'_, 'w>, arguments: &[Value<'w>]) -> Exec<'w, Vec<&'w Class<'w>>> {
    let each = arguments.iter().map(|&argument| match non_null(argument)?.payload.get() {
        Some(Payload::Class(class)) => Ok(vec![*class]),
        Some(Payload::MethodType(of)) => Ok(of.parameters.clone()),
        _ => classes(&t.elements(non_null(argument)?)?),
    });
    Ok(each.collect::<Exec<Vec<_>>>()?.concat())
}

/// A type with so many of its parameters replaced.
fn spliced<'w>(
    t: &Thread<'_, 'w>,
    of: &Type<'w>,
    at: i32,
    count: i32,
    new: Vec<&'w Class<'w>>,
) -> Exec<'w, Type<'w>> {
    let (mut of, length) = (of.clone(), of.parameters.len());
    of.parameters.splice(t.span(Some(at), Some(count), length, "IndexOutOfBoundsException")?, new);
    Ok(of)
}

fn insert<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    target: Obj<'w>,
    at: i32,
    values: &[Value<'w>],
) -> Exec<'w, Handle<'w>> {
    let of = &target.handle()?.method_type;
    let range = t.span(Some(at), Some(values.len() as i32), of.parameters.len(), ILLEGAL)?;
    let mut bound = vec![target.into(), slots(&of.parameters[..range.start]).into()];
    for (&value, &to) in values.iter().zip(&of.parameters[range]) {
        bound.extend(
            [t.convert(value, t.class("Object")?, to)?, Value::Unset].into_iter().take(to.slots()),
        );
    }
    Ok(adapter(
        c,
        spliced(t, of, at, values.len() as i32, Vec::new())?,
        bound,
        |t, _, bound, arguments| {
            let (before, after) = arguments.split_at(index(bound[1]));
            t.invoke_exact(handle(bound, 0)?, &[before, &bound[2..], after].concat())
        },
    ))
}

fn filter_one<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    target: Obj<'w>,
    at: i32,
    filter: Obj<'w>,
) -> Exec<'w, Handle<'w>> {
    let (of, by) = (&target.handle()?.method_type, &filter.handle()?.method_type);
    fits(t, by.parameters.len() == 1 && of.parameters.get(at as usize) == Some(&by.result))?;
    let bound = vec![target.into(), filter.into(), slots(&of.parameters[..at as usize]).into()];
    Ok(adapter(
        c,
        spliced(t, of, at, 1, by.parameters.clone())?,
        bound,
        |t, _, bound, arguments| {
            let (filter, (before, rest)) = (handle(bound, 1)?, arguments.split_at(index(bound[2])));
            let (own, after) = rest.split_at(slots(&filter.method_type.parameters) as usize);
            let value = [t.invoke_exact(filter, own)?, Value::Unset];
            t.invoke_exact(
                handle(bound, 0)?,
                &[before, &value[..filter.method_type.result.slots()], after].concat(),
            )
        },
    ))
}

fn dynamic_invoker<'w>(c: &Call<'_, 'w>, site: Obj<'w>) -> Exec<'w, Handle<'w>> {
    Ok(adapter(
        c,
        non_null(site.slot(TARGET))?.handle()?.method_type.clone(),
        vec![site.into()],
        |t, _, bound, arguments| {
            t.invoke_exact(non_null(non_null(bound[0])?.slot(TARGET))?.handle()?, arguments)
        },
    ))
}

fn virtual_call(class: &Class) -> Op {
    if class.is_interface() { Op::Invokeinterface } else { Op::Invokevirtual }
}

fn field_access(c: &Call, is_static: bool) -> Op {
    [[Op::Putfield, Op::Getfield], [Op::Putstatic, Op::Getstatic]][usize::from(is_static)]
        [usize::from(c.method.name.ends_with(b"Getter"))]
}

/// Resolves a handle as if it were a constant of the class `from`, with reflection's exceptions.
fn find<'w>(
    t: &Thread<'_, 'w>,
    from: &'w Class<'w>,
    behavior: Op,
    class: &'w Class<'w>,
    member: &[u8],
    of: Type<'w>,
) -> Exec<'w, Handle<'w>> {
    let (tag, descriptor) = match behavior {
        Op::Getfield | Op::Putfield | Op::Getstatic | Op::Putstatic => {
            (Tag::Fieldref, descriptor_of(of.result))
        }
        _ => (
            if class.is_interface() { Tag::InterfaceMethodref } else { Tag::Methodref },
            method_descriptor(&of),
        ),
    };
    let (linker, shown) = (
        t.linker,
        if tag == Tag::Fieldref { format!("/{}", name(of.result)?) } else { type_string(&of) },
    );
    let resolve = || {
        linker.check_class_access(from, class)?;
        linker.link(class)?;
        let target =
            Resolved { named: class, member: linker.look_up(class, tag, member, &descriptor)? };
        if member.starts_with(b"<") && (behavior != Op::New || target.member.class != class) {
            return Err(
                crate::verify::Fault::new(Rule::RESOLVE_NO_SUCH_METHOD, "an initializer").into()
            );
        }
        linker.check_member_access(from, class, target.member)?;
        linker.check_behavior(behavior, from, target)?;
        linker.constrain(target.member, from, Rule::CONSTRAINT_RESOLUTION)?;
        match target.member.is_polymorphic() {
            true => {
                Err(Stop::unsupported(format_args!("a method handle for {}", target.member)).into())
            }
            false => linker.handle_for(behavior, from, target, of),
        }
    };
    resolve().or_else(|failure: Failure| {
        let (exception, kind) = match failure.linkage_fault().map(|it| it.error) {
            None => return Err(failure.into()),
            Some(ErrorClass::NoSuchFieldError) => ("NoSuchFieldException", "field"),
            Some(ErrorClass::NoSuchMethodError) if behavior == Op::New => {
                ("NoSuchMethodException", "constructor")
            }
            Some(ErrorClass::NoSuchMethodError) => ("NoSuchMethodException", "method"),
            Some(_) => return Err(t.unworded("IllegalAccessException")),
        };
        let reference_kind = match behavior {
            Op::New => "newInvokeSpecial".into(),
            _ => ["field", "static", "virtual", "special", "interface"]
                .iter()
                .fold(behavior.mnemonic().to_owned(), |name, word| {
                    name.replace(word, &(word[..1].to_uppercase() + &word[1..]))
                }),
        };
        let member = Text::from(member).to_string_lossy();
        let thrown = t.error(
            exception,
            format_args!("no such {kind}: {}.{member}{shown}/{reference_kind}", name(class)?),
        );
        Err(t.caused(thrown, t.machine.exception(failure.into())?))
    })
}
