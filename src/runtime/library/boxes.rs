//! Number, and the classes that box primitive values.

use super::{Call, Library, Omitted, SERIALIZABLE, getter, nothing};
use crate::classfile::descriptor;
use crate::classfile::flags::{ABSTRACT, FINAL, PRIVATE, PUBLIC, STATIC};
use crate::runtime::class::Class;
use crate::runtime::exec::{Exec, Thread};
use crate::runtime::names::{BOXES, Boxed};
use crate::runtime::object::Value;

/// How many of [`BOXES`] are numbers.
pub(super) const NUMBERS: usize = 6;

fn accessor(of: &Boxed) -> String {
    format!("{}Value(){}", of.keyword, of.descriptor)
}

/// The descriptor of the primitive type that a class boxes.
pub(in crate::runtime) fn unboxed(class: &Class) -> Option<&'static [u8]> {
    BOXES.iter().find(|it| class.name == *it.class).map(|it| it.descriptor.as_bytes())
}

pub(super) fn declare(library: &mut Library) {
    library
        .class(ABSTRACT, "Number", &["Object", SERIALIZABLE])
        .method(PUBLIC, "<init>()V", nothing)
        .bodiless(
            PUBLIC | ABSTRACT,
            &["intValue()I", "longValue()J", "floatValue()F", "doubleValue()D"],
        )
        .omitting(Omitted::Named("byteValue serialVersionUID shortValue"));

    for (position, boxed) in BOXES.iter().enumerate() {
        let Boxed { descriptor, class: name, .. } = boxed;
        let superclass = if position < NUMBERS { "Number" } else { "Object" };
        let mut class = library
            .class(FINAL, name, &[superclass, SERIALIZABLE, "Comparable"])
            .field(PRIVATE | FINAL, "value", descriptor)
            .field(PUBLIC | STATIC | FINAL, "TYPE", "LClass;")
            .method(STATIC, "<clinit>()V", assign_type)
            .method(PUBLIC | STATIC, &format!("valueOf({descriptor})L{name};"), |thread, call| {
                thread.boxed(call.get(0), primitive(call))
            })
            .bodiless(PUBLIC, &["equals(LObject;)Z", "compareTo(LObject;)I"]);
        class = match position < NUMBERS {
            true => {
                BOXES[..NUMBERS].iter().fold(class, |it, to| it.method(PUBLIC, &accessor(to), cast))
            }
            false => class.method(PUBLIC, &accessor(boxed), getter::<0>),
        };
        class = match *descriptor {
            "F" => class
                .method(PUBLIC | STATIC, "floatToIntBits(F)I", |_, call| {
                    Ok((float_bits(call.get(0)) as i32).into())
                })
                .method(PUBLIC | STATIC, "intBitsToFloat(I)F", |_, call| Ok(call.get(0))),
            "D" => class
                .method(PUBLIC | STATIC, "doubleToLongBits(D)J", |_, call| {
                    Ok((double_bits(call.get(0)) as i64).into())
                })
                .method(PUBLIC | STATIC, "longBitsToDouble(J)D", |_, call| Ok(call.get(0))),
            _ => class,
        };
        class.omitting(Omitted::Unknown);
    }
}

/// The bits of a float, with one pattern for every NaN.
pub(super) fn float_bits(value: f32) -> u32 {
    if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() }
}

/// The bits of a double, with one pattern for every NaN.
pub(super) fn double_bits(value: f64) -> u64 {
    if value.is_nan() { 0x7ff8 << 48 } else { value.to_bits() }
}

/// The descriptor of the type that the called method's class boxes.
pub(super) fn primitive(call: &Call) -> &'static [u8] {
    unboxed(call.method.class).unwrap_or(b"V")
}

pub(super) fn assign_type<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    let mirror = thread.machine.mirror(thread.linker.primitive(primitive(call)[0]))?;
    call.method.class.statics[1].set(mirror.into());
    Ok(Value::Unset)
}

/// `intValue` and its like, which convert as a cast does.
fn cast<'w>(_: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    let value = call.object(0)?.slot(0);
    let real = match primitive(call) {
        b"F" => Some(value.get::<f32>().into()),
        b"D" => Some(value.get::<f64>()),
        _ => None,
    };
    let whole: i64 = value.get();
    Ok(match descriptor::parameters(call.method.descriptor).result() {
        b"F" => real.map_or(whole as f32, |it| it as f32).into(),
        b"D" => real.unwrap_or(whole as f64).into(),
        b"J" => real.map_or(whole, |it| it as i64).into(),
        small => Value::from(real.map_or(whole as i32, |it| it as i32)).narrowed(small),
    })
}
