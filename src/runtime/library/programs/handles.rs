//! Method handles, their combinators, and call sites.

use super::method_types::{Type, fits, generic, listed, slots, spliced, type_string};
use super::prelude::*;
use crate::classfile::Op;
use crate::runtime::library::TARGET;
use crate::runtime::link::{Adapter, Handle, Resolved};

impl<'w> Returned<'w> for Handle<'w> {
    fn returned(self, t: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
        let bound = self.adapter.as_ref().map_or(0, |it| it.bound.len());
        t.machine.occupy(bound + self.method_type.parameters.len())?;
        Ok(t.wrap("DirectMethodHandle", Payload::Handle(self.into()))?.into())
    }
}

pub(super) fn declare(library: &mut Library) {
    library.add(INTERNAL, "DirectMethodHandle < MethodHandle");
    methods! { library.open("MethodHandle"), t, c;
        PUBLIC => {
            "toString()LString;" (this: Obj) => format!("MethodHandle{}", type_string(&this.handle()?.method_type));
            "isVarargsCollector()Z" (this: Obj) => this.handle()?.variable_arity;
            "asFixedArity()LMethodHandle;" (this: Obj) => Handle { variable_arity: false, ..this.handle()?.clone() };
            "asVarargsCollector(LClass;)LMethodHandle;" (this: Obj, array: &Class) => match this.handle()? {
                handle if handle.method_type.parameters.last() == Some(&array) && array.component().is_some() => {
                    Handle { variable_arity: true, ..handle.clone() }
                }
                _ => return Err(c.unsupported("for another type than the last parameter's")),
            };
            "asType(LMethodType;)LMethodHandle;" (this: Obj, to: Type) => {
                t.check_conversion(this.handle()?, &to)?;
                adapter(c, to, vec![this.into()], |t, own, bound, arguments| {
                    t.invoke_as(handle(bound, 0)?, &own.method_type, arguments)
                })
            };
            "asCollector(LClass;I)LMethodHandle;" (this: Obj, array: &Class, count: i32) => {
                let (of, count) = (&this.handle()?.method_type, t.range(0, count, 255, ILLEGAL)?.end);
                let component = array.component().filter(|_| of.parameters.last() == Some(&array));
                let collected =
                    vec![component.ok_or_else(|| c.unsupported("for another type than the last parameter's"))?; count];
                let to = spliced(t, of, of.parameters.len() as i32 - 1, 1, collected)?;
                let variable = Handle { variable_arity: true, ..this.handle()?.clone() }.returned(t, c)?;
                adapter(c, to, vec![variable], |t, own, bound, arguments| {
                    t.invoke_as(handle(bound, 0)?, &own.method_type, arguments)
                })
            };
            "asSpreader(LClass;I)LMethodHandle;" (this: Obj, array: &Class, count: i32) => {
                let of = &this.handle()?.method_type;
                let start = (of.parameters.len() - t.range(0, count, of.parameters.len(), ILLEGAL)?.end) as i32;
                let component = array.component().ok_or_else(|| t.unworded(ILLEGAL))?;
                let spread = spliced(t, of, start, count, vec![component; count as usize])?;
                t.check_conversion(this.handle()?, &spread)?;
                let bound = vec![this.into(), spread.returned(t, c)?, count.into()];
                adapter(c, spliced(t, of, start, count, vec![array])?, bound, |t, _, bound, arguments| {
                    let (array, fixed) = arguments.split_last().ok_or_else(Stop::unverified)?;
                    let (array, site) = (non_null(*array)?, non_null(bound[1])?.method_type()?);
                    fits(t, array.slots.len() == index(bound[2]))?;
                    let size = array.class.component().map_or(1, Class::slots);
                    let values = components(array).into_iter().flat_map(|it| [it, Value::Unset].into_iter().take(size));
                    t.invoke_as(handle(bound, 0)?, site, &fixed.iter().copied().chain(values).collect::<Vec<_>>())
                })
            };
            "bindTo(LObject;)LMethodHandle;" (this: Obj, receiver: Value) =>
                match this.handle()?.method_type.parameters.first() {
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
            "publicLookup()LMethodHandles$Lookup;" () =>
                t.wrap("MethodHandles$Lookup", Payload::Class(t.class("Object")?))?;
            "privateLookupIn(LClass;LMethodHandles$Lookup;)LMethodHandles$Lookup;" (class: &Class) =>
                match class.is_derived() {
                    true => t.wrap("MethodHandles$Lookup", Payload::Class(class))?,
                    false => return Err(c.unsupported(format_args!("for {}", class.name))),
                };
            "constant(LClass;LObject;)LMethodHandle;" (result: &Class, value: Value) => {
                let value = t.convert(value, t.class("Object")?, result)?;
                adapter(c, Type { parameters: Vec::new(), result }, vec![value], |_, _, bound, _| Ok(bound[0]))
            };
            "identity(LClass;)LMethodHandle;" (result: &Class) =>
                adapter(c, Type { parameters: vec![result], result }, Vec::new(), |_, _, _, arguments| {
                    Ok(arguments.first().copied().unwrap_or_default())
                });
            "arrayElement{Getter,Setter}(LClass;)LMethodHandle;" (array: &Class) => {
                let component = array.component().ok_or_else(|| t.unworded(ILLEGAL))?;
                let mut of = Type { parameters: vec![array, t.linker.primitive(b'I')], result: component };
                if c.is("arrayElementSetter") {
                    of.parameters.push(std::mem::replace(&mut of.result, t.linker.primitive(b'V')));
                }
                adapter(c, of, Vec::new(), |t, _, _, arguments| {
                    let (array, at) = (non_null(arguments[0])?, arguments[1].get::<i32>());
                    let slot =
                        array.slots.get(at as usize).ok_or_else(|| t.machine.out_of_bounds(at, array.slots.len()))?;
                    arguments
                        .get(2)
                        .map_or(Ok(()), |&value| super::arrays::fill(t, array, std::slice::from_ref(slot), value))?;
                    Ok(slot.get().copied())
                })
            };
            "insertArguments(LMethodHandle;I[LObject;)LMethodHandle;" (target: Obj, at: i32, values: Vec<Value>) =>
                insert(t, c, target, at, &values)?;
            "dropArguments(LMethodHandle;I{[LClass;,LList;})LMethodHandle;" (target: Obj, at: i32, dropped: Value) => {
                let (dropped, of) = (listed(t, &[dropped])?, &target.handle()?.method_type);
                let (count, to) = (slots(&dropped), spliced(t, of, at, 0, dropped)?);
                let start = slots(&of.parameters[..at as usize]);
                adapter(c, to, vec![target.into(), start.into(), (start + count).into()], |t, _, bound, arguments| {
                    let kept = [&arguments[..index(bound[1])], &arguments[index(bound[2])..]];
                    t.invoke_exact(handle(bound, 0)?, &kept.concat())
                })
            };
            "filterReturnValue(LMethodHandle;LMethodHandle;)LMethodHandle;" (target: Obj, filter: Obj) => {
                let (of, by) = (&target.handle()?.method_type, &filter.handle()?.method_type);
                fits(t, by.parameters.iter().copied().eq(Some(of.result).filter(|it| it.slots() > 0)))?;
                adapter(c, Type { result: by.result, ..of.clone() }, c.arguments.into(), |t, _, bound, arguments| {
                    let value = [t.invoke_exact(handle(bound, 0)?, arguments)?, Value::Unset];
                    t.invoke_exact(handle(bound, 1)?, &value[..handle(bound, 0)?.method_type.result.slots()])
                })
            };
            "filterArguments(LMethodHandle;I[LMethodHandle;)LMethodHandle;"
            (target: Value, at: i32, filters: Vec<Value>) =>
                filters.iter().enumerate().rev().try_fold(target, |target, (offset, filter)| {
                    match filter.object() {
                        Some(filter) => {
                            filter_one(t, c, non_null(target)?, at.wrapping_add(offset as i32), filter)?.returned(t, c)
                        }
                        None => Ok(target),
                    }
                })?;
            "permuteArguments(LMethodHandle;LMethodType;[I)LMethodHandle;"
            (target: Obj, to: Type, order: Vec<Value>) => {
                let of = &target.handle()?.method_type;
                let permuted = order.iter().map(|&it| to.parameters.get(index(it)));
                fits(t, of.result == to.result && permuted.eq(of.parameters.iter().map(Some)))?;
                let start = |at: usize| slots(&to.parameters[..at]);
                let sources = order.iter().flat_map(|&it| start(index(it))..start(index(it) + 1)).map(Value::from);
                let bound = [target.into()].into_iter().chain(sources).collect();
                adapter(c, to.clone(), bound, |t, _, bound, arguments| {
                    let permuted: Vec<_> = bound[1..].iter().map(|&it| arguments[index(it)]).collect();
                    t.invoke_exact(handle(bound, 0)?, &permuted)
                })
            };
            "foldArguments(LMethodHandle;LMethodHandle;)LMethodHandle;" (target: Obj, combiner: Obj) => {
                let (of, by) = (&target.handle()?.method_type, &combiner.handle()?.method_type);
                let first = Vec::from_iter(Some(by.result).filter(|it| it.slots() > 0));
                fits(t, of.parameters.starts_with(&[&first[..], &by.parameters].concat()))?;
                let to = spliced(t, of, 0, first.len() as i32, Vec::new())?;
                adapter(c, to, c.arguments.into(), |t, _, bound, arguments| {
                    let by = &handle(bound, 1)?.method_type;
                    let first = t.invoke_exact(handle(bound, 1)?, &arguments[..slots(&by.parameters) as usize])?;
                    t.invoke_exact(
                        handle(bound, 0)?,
                        &[&[first, Value::Unset][..by.result.slots()], arguments].concat(),
                    )
                })
            };
            "catchException(LMethodHandle;LClass;LMethodHandle;)LMethodHandle;"
            (target: Obj, caught: &Class, handler: Obj) => {
                let (of, by) = (&target.handle()?.method_type, &handler.handle()?.method_type);
                let takes = by
                    .parameters
                    .split_first()
                    .is_some_and(|(first, rest)| caught.is_subtype_of(first) && of.parameters.starts_with(rest));
                fits(t, takes && by.result == of.result)?;
                adapter(c, of.clone(), c.arguments.into(), |t, _, bound, arguments| {
                    t.invoke_exact(handle(bound, 0)?, arguments).or_else(|abrupt| {
                        let (exception, handler) = (t.machine.exception(abrupt)?, handle(bound, 2)?);
                        let all = [&[exception.into()], arguments].concat();
                        match exception.class.is_subtype_of(non_null(bound[1])?.represented()?) {
                            true => t.invoke_exact(handler, &all[..slots(&handler.method_type.parameters) as usize]),
                            false => Err(Abrupt::Thrown(exception)),
                        }
                    })
                })
            };
            "guardWithTest(LMethodHandle;LMethodHandle;LMethodHandle;)LMethodHandle;"
            (test: Obj, target: Obj, other: Obj) => {
                let (by, of) = (&test.handle()?.method_type, &target.handle()?.method_type);
                let tests = by.result.primitive() == b"Z" && of.parameters.starts_with(&by.parameters);
                fits(t, tests && *of == other.handle()?.method_type)?;
                adapter(c, of.clone(), c.arguments.into(), |t, _, bound, arguments| {
                    let test = handle(bound, 0)?;
                    let passes =
                        t.invoke_exact(test, &arguments[..slots(&test.method_type.parameters) as usize])?.get();
                    t.invoke_exact(handle(bound, if passes { 1 } else { 2 })?, arguments)
                })
            };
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
                "<init>(LMethodType;)V" (this: Obj, of: Type) => {
                    let target = adapter(c, of, Vec::new(), |t, _, _, _| {
                        Err(t.error("IllegalStateException", "uninitialized call site"))
                    });
                    this.set(TARGET, target.returned(t, c)?)
                };
                "getTarget()LMethodHandle;" (this: Obj) => this.slot(TARGET);
                "setTarget(LMethodHandle;)V" (this: Obj, target: Obj) =>
                    match target.handle()?.method_type == non_null(this.slot(TARGET))?.handle()?.method_type {
                        true => this.set(TARGET, target.into()),
                        false => return Err(t.unworded("WrongMethodTypeException")),
                    };
            }
        }
    }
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

pub(super) fn insert<'w>(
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
