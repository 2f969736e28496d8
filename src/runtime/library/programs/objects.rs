//! Object, Objects and Enum.

use super::classes::name;
use super::prelude::*;
use crate::rules::Rule;

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("Object"), t, c;
        PUBLIC => {
            "<init>()V" (this: Obj) => watch_finalizer(t, this)?;
            "toString()LString;" (this: Obj) => format!("{}@{:x}", name(this.class)?, t.hash(reference(this.into()))?);
        }
        PUBLIC | NATIVE => { "hashCode()I" (this: Obj) => t.machine.identity_hash(this); }
        PUBLIC | FINAL => {
            "wait({,J,JI})V" (this: Obj, millis: Option<i64>) => t.wait_on(this, super::threads::timeout(t, millis)?)?;
        }
    }

    methods! { library.add(FINAL, "java/util/Objects"), t, c;
        PUBLIC | STATIC => {
            "equals(LObject;LObject;)Z" (one: Any, another: Value) => t.equal(one, another)?;
            "deepEquals(LObject;LObject;)Z" (one: Value, another: Value) => super::arrays::deep_equal(t, one, another)?;
            "hashCode(LObject;)I" (value: Any) => t.hash(value)?;
            "hash([LObject;)I" (values: Option<Vec<Value>>) =>
                values.map_or(Ok(0), |it| t.hash_all(1, it.into_iter().map(reference)))?;
            "toString(LObject;)LString;" (value: Value) => t.text_of(value)?;
            "toString(LObject;LString;)LString;" (value: Option<Value>, other: Value) =>
                value.map_or(Ok(other), |it| t.send("Object.toString", &[it]))?;
            "isNull(LObject;)Z" (value: Option<Obj>) => value.is_none();
            "nonNull(LObject;)Z" (value: Option<Obj>) => value.is_some();
            "compare(LObject;LObject;LComparator;)I" (one: Value, another: Value, by: Value) =>
                if one.object() == another.object() { 0 } else { t.compare(non_null(by)?.into(), one, another)? };
            "requireNonNull(LObject;{,LString;})LObject;" (value: Option<Obj>, message: Option<String>) =>
                value.ok_or_else(|| t.machine.raise("java/lang/NullPointerException", message.as_deref()))?;
            "requireNonNull(LObject;LSupplier;)LObject;" (value: Option<Obj>, message: Value) => match value {
                Some(value) => value,
                None => {
                    let message = non_null(t.send("Supplier.get", &[message])?)?;
                    return Err(t.error("NullPointerException", lossy(message.units()?)));
                }
            };
            "requireNonNullElse(LObject;LObject;)LObject;" (value: Option<Obj>, other: Option<Obj>) =>
                value.or(other).ok_or_else(|| t.error("NullPointerException", "defaultObj"))?;
            "requireNonNullElseGet(LObject;LSupplier;)LObject;" (value: Option<Obj>, other: Value) =>
                value.map_or_else(|| non_null(t.send("Supplier.get", &[other])?), Ok)?;
            "checkIndex(II)I" (index: i32, length: i32) => match (0..length).contains(&index) {
                true => index,
                false => return Err(t.error(RANGE, format_args!("Index {index} out of bounds for length {length}"))),
            };
        }
    }

    methods! { library.open("Enum"), t, c;
        PUBLIC | FINAL => {
            "hashCode()I" (this: Obj) => t.machine.identity_hash(this);
            "getDeclaringClass()LClass;" (this: Obj) => enum_class(this);
            "compareTo({LEnum;,LObject;})I" (this: Obj, other: Obj) => {
                t.cast(other, c.method.class)?;
                t.require(enum_class(this) == enum_class(other), "ClassCastException")?;
                this.slot(ORDINAL).get::<i32>().wrapping_sub(other.slot(ORDINAL).get())
            };
        }
        PROTECTED | FINAL => {
            "clone()LObject;" () => t.bare("CloneNotSupportedException");
        }
        PUBLIC | STATIC => {
            "valueOf(LClass;LString;)LEnum;" (class: &Class, wanted: Option<Str>) => value_of(t, class, wanted)?;
        }
    }
    methods! { library.add(FINAL, "Void").field(CONSTANT, "TYPE", "LClass;"), t, c;
        STATIC => {
            "<clinit>()V" () => c.assign_statics([t.machine.mirror(t.linker.primitive(b'V'))?.into()]);
        }
    }
}

/// The slots of an Enum.
pub(super) const NAME: usize = 0;
pub(super) const ORDINAL: usize = 1;

fn watch_finalizer<'w>(t: &Thread<'_, 'w>, object: Obj<'w>) -> Exec<'w, ()> {
    if object.class.has_finalizer() {
        t.machine.process()?.finalizable.borrow_mut().push(object);
    }
    Ok(())
}

/// The enum class of a constant, which may have a body of its own.
pub(super) fn enum_class<'w>(constant: Obj<'w>) -> Option<&'w Class<'w>> {
    constant.class.lineage().find(|it| is_enum(it))
}

pub(super) fn is_enum(class: &Class) -> bool {
    class.is(ENUM) && class.superclass.is_some_and(|it| it.name == *"java/lang/Enum")
}

/// The array that `values()` gives, if the class is an enum class.
pub(super) fn enum_constants<'w>(
    t: &mut Thread<'_, 'w>,
    class: &'w Class<'w>,
) -> Exec<'w, Option<Obj<'w>>> {
    let values = class.method(b"values", &[b"()[L", &*class.name, b";"].concat());
    let Some(values) = values.filter(|it| it.is(STATIC) && is_enum(class)) else { return Ok(None) };
    t.initialize(class, Rule::INIT_ON_REFLECTION)?;
    Ok(t.call(values, &[])?.object())
}

fn value_of<'w>(t: &mut Thread<'_, 'w>, class: &'w Class<'w>, wanted: Option<Str>) -> Exec<'w> {
    let constants = enum_constants(t, class)?.ok_or_else(|| t.unworded(ILLEGAL))?;
    let wanted = wanted.ok_or_else(|| t.error("NullPointerException", "Name is null"))?;
    let is_wanted = |it: &Value| {
        it.object().and_then(|it| it.slot(NAME).object()?.units().ok()) == Some(wanted)
    };
    components(constants).into_iter().find(is_wanted).ok_or_else(|| {
        let class = super::classes::canonical_name(class).unwrap_or("null".into());
        t.error(ILLEGAL, format_args!("No enum constant {class}.{}", lossy(wanted)))
    })
}

/// Declares an enum class of the core library, with its constants.
pub(super) fn declare_enum<'a>(
    library: &'a mut Library,
    header: &'static str,
    own: &'static str,
    constants: &'static str,
) -> &'a mut Declaration {
    let class = library.add(FINAL | ENUM, header).fields(CONSTANT | ENUM, constants, own);
    class.method(STATIC, "<clinit>()V", |t, c| {
        for field in c.method.class.fields() {
            let constant = t.machine.instance(field.class)?;
            constant.set(NAME, t.machine.intern(field.name, None)?.into());
            constant.set(ORDINAL, i32::from(field.index).into());
            field.class.statics[usize::from(field.index)].set(constant.into());
        }
        Ok(Value::Unset)
    });
    class.method(PUBLIC | STATIC, &format!("values()[{own}"), |t, c| {
        Array(c.method.class.statics.iter().map(|it| it.get())).returned(t, c)
    })
}
