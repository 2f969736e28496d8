//! Object, String, and the interfaces and base classes of `java.lang`.

use super::{CLONEABLE, Call, Library, Omitted, SERIALIZABLE, assign, getter, nothing};
use crate::classfile::Text;
use crate::classfile::flags::{ABSTRACT, FINAL, NATIVE, PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::runtime::exec::{Abrupt, Exec, Thread};
use crate::runtime::failure::{Stop, broken};
use crate::runtime::names::dotted;
use crate::runtime::object::Value;

pub(super) fn declare(library: &mut Library) {
    library
        .class(0, "Object", &[])
        .method(PUBLIC, "<init>()V", nothing)
        .method(PUBLIC, "equals(LObject;)Z", is_same)
        .method(PUBLIC | FINAL | NATIVE, "getClass()LClass;", |thread, call| {
            Ok(thread.machine.mirror(call.object(0)?.class)?.into())
        })
        .method(PUBLIC | FINAL | NATIVE, "notify()V", notify)
        .method(PUBLIC | FINAL | NATIVE, "notifyAll()V", notify)
        .method(PROTECTED | NATIVE, "clone()LObject;", clone)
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
        .method(PUBLIC, "length()I", |_, call| Ok((call.units(0)?.len() as i32).into()))
        .method(PUBLIC, "isEmpty()Z", |_, call| Ok(call.units(0)?.is_empty().into()))
        .method(PUBLIC, "charAt(I)C", |thread, call| {
            let (units, index) = (call.units(0)?, call.get::<i32>(1));
            let unit = units.get(index as usize).map(|&unit| i32::from(unit).into());
            unit.ok_or_else(|| no_such_char(thread, index, units.len()))
        })
        .method(PUBLIC, "equals(LObject;)Z", |_, call| {
            let other = call.reference(1).filter(|it| it.class == call.method.class);
            Ok((other.and_then(|it| it.units().ok()) == Some(call.units(0)?)).into())
        })
        .method(PUBLIC, "hashCode()I", |_, call| {
            Ok(string_hash(call.units(0)?.iter().copied()).into())
        })
        .method(PUBLIC, "toString()LString;", |_, call| Ok(call.get(0)))
        .method(PUBLIC, "intern()LString;", |thread, call| {
            Ok(thread.machine.intern(&call.text(0)?, call.reference(0))?.into())
        })
        .method(PUBLIC, "concat(LString;)LString;", |thread, call| match call.units(1)? {
            [] => Ok(call.get(0)),
            tail => Ok(thread.machine.string([call.units(0)?, tail].concat().into())?.into()),
        })
        .method(PUBLIC, "compareTo(LString;)I", compare_strings)
        .method(PUBLIC, "compareTo(LObject;)I", compare_strings)
        .method(PUBLIC | STATIC, "valueOf(I)LString;", |thread, call| {
            Ok(thread
                .machine
                .string(call.get::<i32>(0).to_string().encode_utf16().collect())?
                .into())
        })
        .omitting(Omitted::Unknown);
}

impl<'w> Call<'_, 'w> {
    /// The contents of a String argument.
    pub(super) fn text(&self, index: usize) -> Exec<'w, Text> {
        Ok(self.object(index)?.text()?)
    }

    fn units(&self, index: usize) -> Exec<'w, &'w [u16]> {
        Ok(self.object(index)?.units()?)
    }
}

pub(super) fn no_such_char<'w>(thread: &Thread<'_, 'w>, index: i32, length: usize) -> Abrupt<'w> {
    let message = match thread.referee.before(18) {
        true => format!("String index out of range: {index}"),
        false => format!("Index {index} out of bounds for length {length}"),
    };
    thread.machine.raise("java/lang/StringIndexOutOfBoundsException", Some(&message))
}

fn is_same<'w>(_: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    Ok((call.reference(0) == call.reference(1)).into())
}

fn notify<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    if !thread.owns(call.object(0)?) {
        broken!(EXEC_MONITOR, "the thread does not own the monitor that it notifies");
    }
    thread.machine.notify(call.object(0)?, call.method.name == b"notifyAll")?;
    Ok(Value::Unset)
}

fn clone<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    let original = call.object(0)?;
    if !original.class.is_subtype_of(thread.linker.core(CLONEABLE)?) {
        let name = dotted(&original.class.name).to_string_lossy();
        return Err(thread.machine.raise("java/lang/CloneNotSupportedException", Some(&name)));
    }
    thread.contend(original.shared.get())?;
    let copy = thread.machine.allocate(original.class, original.slots.len())?;
    if original.payload.get().is_some() {
        return Err(Stop::unsupported(format_args!("cloning a {}", original.class.name)).into());
    }
    copy.slots.iter().zip(&original.slots).for_each(|(to, from)| to.set(thread.read(from)));
    Ok(copy.into())
}

fn compare_strings<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    thread.cast(call.object(1)?, call.method.class)?;
    Ok(difference(call.units(0)?, call.units(1)?).into())
}

/// The result of `String.compareTo`.
pub(super) fn difference(left: &[u16], right: &[u16]) -> i32 {
    let mut differences = left.iter().zip(right).map(|(&a, &b)| i32::from(a) - i32::from(b));
    differences.find(|&it| it != 0).unwrap_or(left.len() as i32 - right.len() as i32)
}

/// The result of `String.hashCode`.
pub(super) fn string_hash(units: impl Iterator<Item = u16>) -> i32 {
    units.fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
