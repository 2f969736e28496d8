//! Object, String, and the interfaces and base classes of `java.lang`.

use super::{CLONEABLE, Call, Library, Omitted, SERIALIZABLE, assign, getter, nothing};
use crate::classfile::Text;
use crate::classfile::flags::{ABSTRACT, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::runtime::exec::{Exec, Thread};
use crate::runtime::failure::broken;
use crate::runtime::object::{Payload, Value};

pub(super) fn declare(library: &mut Library) {
    library
        .class(0, "Object", &[])
        .method(PUBLIC, "<init>()V", nothing)
        .method(PUBLIC, "equals(LObject;)Z", is_same)
        .method(PUBLIC | FINAL, "getClass()LClass;", |thread, call| {
            Ok(thread.machine.mirror(call.object(0)?.class)?.into())
        })
        .method(PUBLIC | FINAL, "notify()V", notify)
        .method(PUBLIC | FINAL, "notifyAll()V", notify)
        .method(PROTECTED, "clone()LObject;", clone)
        .method(PROTECTED, "finalize()V", nothing)
        .bodiless(PUBLIC, &["hashCode()I", "toString()LString;"])
        .bodiless(PUBLIC | FINAL, &["wait()V", "wait(J)V", "wait(JI)V"])
        .omitting(Omitted::Nothing);

    for (name, methods) in [
        (CLONEABLE, &[][..]),
        (SERIALIZABLE, &[]),
        ("Runnable", &["run()V"]),
        ("AutoCloseable", &["close()V"]),
        ("Comparable", &["compareTo(LObject;)I"]),
    ] {
        library.interface(name).bodiless(PUBLIC | ABSTRACT, methods).omitting(Omitted::Nothing);
    }
    library
        .interface("CharSequence")
        .bodiless(PUBLIC | ABSTRACT, &["length()I", "charAt(I)C", "toString()LString;"])
        .omitting(Omitted::Named("chars codePoints compare getChars isEmpty subSequence"));

    library
        .class(ABSTRACT, "Record", &["Object"])
        .since(14)
        .method(PROTECTED, "<init>()V", nothing)
        .bodiless(PUBLIC | ABSTRACT, &["equals(LObject;)Z", "hashCode()I", "toString()LString;"])
        .omitting(Omitted::Nothing);

    library
        .class(ABSTRACT, "Enum", &["Object", "Comparable", SERIALIZABLE])
        .field(PRIVATE | FINAL, "name", "LString;")
        .field(PRIVATE | FINAL, "ordinal", "I")
        .method(PROTECTED, "<init>(LString;I)V", assign::<0>)
        .method(PUBLIC | FINAL, "name()LString;", getter::<0>)
        .method(PUBLIC | FINAL, "ordinal()I", getter::<1>)
        .method(PUBLIC, "toString()LString;", getter::<0>)
        .method(PUBLIC | FINAL, "equals(LObject;)Z", is_same)
        .method(PROTECTED | FINAL, "finalize()V", nothing)
        .bodiless(PROTECTED | FINAL, &["clone()LObject;"])
        .bodiless(
            PUBLIC | FINAL,
            &["hashCode()I", "compareTo(LEnum;)I", "getDeclaringClass()LClass;"],
        )
        .bodiless(PUBLIC, &["compareTo(LObject;)I"])
        .omitting(Omitted::Named("describeConstable hash readObject readObjectNoData valueOf"));

    declare_string(library);
}

fn declare_string(library: &mut Library) {
    library
        .class(FINAL, "String", &["Object", SERIALIZABLE, "Comparable", "CharSequence"])
        .method(PUBLIC, "length()I", |_, call| Ok((call.text(0)?.units().count() as i32).into()))
        .method(PUBLIC, "isEmpty()Z", |_, call| Ok(call.text(0)?.is_empty().into()))
        .method(PUBLIC, "charAt(I)C", |thread, call| {
            match call.text(0)?.units().nth(call.get::<i32>(1) as usize) {
                Some(unit) => Ok(i32::from(unit).into()),
                None => thread.machine.throw("java/lang/StringIndexOutOfBoundsException"),
            }
        })
        .method(PUBLIC, "equals(LObject;)Z", |_, call| {
            let other = call.reference(1).map(|it| &it.payload);
            Ok(matches!(other, Some(Payload::String(other)) if other == call.text(0)?).into())
        })
        .method(PUBLIC, "hashCode()I", |_, call| {
            let step = |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit));
            Ok(call.text(0)?.units().fold(0, step).into())
        })
        .method(PUBLIC, "toString()LString;", |_, call| Ok(call.get(0)))
        .method(PUBLIC, "intern()LString;", |thread, call| {
            Ok(thread.machine.intern(call.text(0)?, call.reference(0))?.into())
        })
        .method(PUBLIC, "concat(LString;)LString;", |thread, call| match call.text(1)? {
            tail if tail.is_empty() => Ok(call.get(0)),
            tail => Ok(thread.machine.string(Text::concat(&[call.text(0)?, tail]))?.into()),
        })
        .method(PUBLIC, "compareTo(LString;)I", compare_strings)
        .method(PUBLIC, "compareTo(LObject;)I", compare_strings)
        .method(PUBLIC | STATIC, "valueOf(I)LString;", |thread, call| {
            Ok(thread.machine.string(call.get::<i32>(0).to_string().into())?.into())
        })
        .omitting(Omitted::Unknown);
}

impl<'w> Call<'_, 'w> {
    /// The contents of a String argument.
    pub(super) fn text(&self, index: usize) -> Exec<'w, &'w Text> {
        Ok(self.object(index)?.text()?)
    }
}

fn is_same<'w>(_: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    Ok((call.reference(0) == call.reference(1)).into())
}

/// No thread can be waiting, since `wait` cannot be run.
fn notify<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    if !thread.owns(call.object(0)?) {
        broken!(EXEC_MONITOR, "the thread does not own the monitor that it notifies");
    }
    Ok(Value::Unset)
}

fn clone<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    let original = call.object(0)?;
    if !original.class.is_subtype_of(thread.linker.core(CLONEABLE)?) {
        return thread.machine.throw("java/lang/CloneNotSupportedException");
    }
    thread.contend(original.shared.get())?;
    let copy = thread.machine.allocate(original.class, original.slots.len(), Payload::None)?;
    copy.slots.iter().zip(&original.slots).for_each(|(to, from)| to.set(thread.read(from)));
    Ok(copy.into())
}

fn compare_strings<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    thread.cast(call.object(1)?, call.method.class)?;
    let (left, right) = (call.text(0)?, call.text(1)?);
    let mut differences = left.units().zip(right.units()).map(|(a, b)| i32::from(a) - i32::from(b));
    let lengths = || left.units().count() as i32 - right.units().count() as i32;
    Ok(differences.find(|&difference| difference != 0).unwrap_or_else(lengths).into())
}
