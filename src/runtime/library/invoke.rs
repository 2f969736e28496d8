//! `java.lang.invoke`

use super::reflect::{caller, mirror};
use super::{CALL_SITE, LOOKUP, METHOD_HANDLE, METHOD_TYPE};
use super::{Library, Omitted, SERIALIZABLE, assign, getter};
use crate::classfile::flags::{ABSTRACT, FINAL, NATIVE, PUBLIC, STATIC, VARARGS};
use crate::runtime::exec::non_null;
use crate::runtime::object::Payload;

/// The descriptor of a signature polymorphic method (2.9.3).
pub(in crate::runtime) const POLYMORPHIC: &str = "([Ljava/lang/Object;)Ljava/lang/Object;";
/// The slot of a CallSite that holds its target.
pub(in crate::runtime) const TARGET: usize = 0;

pub(super) fn declare(library: &mut Library) {
    library
        .class(FINAL, METHOD_TYPE, &["Object", SERIALIZABLE])
        .method(PUBLIC, "parameterCount()I", |_, call| {
            Ok((call.object(0)?.method_type()?.parameters.len() as i32).into())
        })
        .method(PUBLIC, "parameterType(I)LClass;", |thread, call| {
            match call.object(0)?.method_type()?.parameters.get(call.get::<i32>(1) as usize) {
                Some(parameter) => mirror(thread, Some(parameter)),
                None => thread.machine.throw("java/lang/ArrayIndexOutOfBoundsException"),
            }
        })
        .method(PUBLIC, "returnType()LClass;", |thread, call| {
            mirror(thread, Some(call.object(0)?.method_type()?.result))
        })
        .omitting(Omitted::Unknown);

    library
        .class(ABSTRACT, METHOD_HANDLE, &["Object"])
        .bodiless(
            PUBLIC | FINAL | NATIVE | VARARGS,
            &["invoke([LObject;)LObject;", "invokeExact([LObject;)LObject;"],
        )
        .method(PUBLIC, "type()Linvoke/MethodType;", |thread, call| {
            thread.machine.method_type(&call.object(0)?.handle()?.method_type)
        })
        .omitting(Omitted::Unknown);

    library
        .class(0, "invoke/MethodHandles", &["Object"])
        .method(PUBLIC | STATIC, "lookup()Linvoke/MethodHandles$Lookup;", |thread, _| {
            Ok(thread.machine.core_object(LOOKUP, Payload::Class(caller(thread)?))?.into())
        })
        .omitting(Omitted::Unknown);

    library
        .class(FINAL, LOOKUP, &["Object"])
        .method(PUBLIC, "lookupClass()LClass;", |thread, call| mirror(thread, Some(call.class(0)?)))
        .omitting(Omitted::Unknown);

    library
        .class(ABSTRACT, CALL_SITE, &["Object"])
        .field(0, "target", "Linvoke/MethodHandle;")
        .method(PUBLIC, "type()Linvoke/MethodType;", |thread, call| {
            thread
                .machine
                .method_type(&non_null(call.object(0)?.slot(TARGET))?.handle()?.method_type)
        })
        .bodiless(PUBLIC | ABSTRACT, &["getTarget()Linvoke/MethodHandle;"])
        .omitting(Omitted::Unknown);

    library
        .class(0, "invoke/ConstantCallSite", &[CALL_SITE])
        .method(PUBLIC, "<init>(Linvoke/MethodHandle;)V", |thread, call| {
            call.object(1)?;
            assign::<TARGET>(thread, call)
        })
        .method(PUBLIC | FINAL, "getTarget()Linvoke/MethodHandle;", getter::<TARGET>)
        .omitting(Omitted::Unknown);
}
