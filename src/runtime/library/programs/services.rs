//! What bodies do all the time: make objects, throw, and call methods that a program may override.

use std::cmp::Ordering;
use std::fmt::Display;
use std::ops::Range;

use super::decimals::{double_text, float_text};
use super::prelude::*;
use crate::classfile::Op;
use crate::rules::Rule;
use crate::runtime::library::{CAUSE, FOR_PROGRAMS, unboxed};
use crate::runtime::link::Resolved;

const NULL: &[u16] = &[b'n' as u16, b'u' as u16, b'l' as u16, b'l' as u16];

pub(super) fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub(super) fn lossy(units: &[u16]) -> String {
    String::from_utf16_lossy(units)
}

impl<'w> Thread<'_, 'w> {
    /// A core class, by its simple name.
    pub(super) fn class(&self, name: &str) -> Exec<'w, &'w Class<'w>> {
        Ok(self.linker.core(FOR_PROGRAMS.full_name(name))?)
    }

    /// Whether a value is an instance of a core class or interface.
    pub(super) fn is(&self, value: impl Into<Value<'w>>, name: &str) -> bool {
        let name = FOR_PROGRAMS.full_name(name);
        value.into().object().is_some_and(|it| it.class.supertypes().any(|it| it.name == *name))
    }

    /// An instance of a core class, whose last slots hold these values.
    pub(super) fn make(&self, class: &str, values: &[Value<'w>]) -> Exec<'w, Obj<'w>> {
        let object = self.machine.instance(self.class(class)?)?;
        object.slots.iter().rev().zip(values.iter().rev()).for_each(|(slot, it)| slot.set(*it));
        Ok(object)
    }

    /// An instance of a core class that stands for something.
    pub(super) fn wrap(&self, class: &str, payload: Payload<'w>) -> Exec<'w, Obj<'w>> {
        Ok(self.machine.core_object(FOR_PROGRAMS.full_name(class), payload)?)
    }

    /// A static field of a core class, by its position.
    pub(super) fn static_value(&mut self, class: &str, position: usize) -> Exec<'w> {
        let class = self.class(class)?;
        self.initialize(class, Rule::INIT_ON_STATIC_FIELD)?;
        Ok(class.statics.get(position).map(|it| it.get().copied()).unwrap_or_default())
    }

    pub(super) fn string(&self, text: &str) -> Exec<'w> {
        Ok(self.machine.string(utf16(text).into())?.into())
    }

    /// A new exception with a message.
    pub(super) fn error(&self, class: &str, message: impl Display) -> Abrupt<'w> {
        self.machine.raise(FOR_PROGRAMS.full_name(class), Some(&message.to_string()))
    }

    /// A new exception whose message is null.
    pub(super) fn bare(&self, class: &str) -> Abrupt<'w> {
        self.machine.raise(FOR_PROGRAMS.full_name(class), None)
    }

    /// A new exception whose message is not known.
    pub(super) fn unworded(&self, class: &str) -> Abrupt<'w> {
        self.machine
            .throwable(FOR_PROGRAMS.full_name(class))
            .map_or_else(Abrupt::from, Abrupt::Thrown)
    }

    /// Gives a new exception a cause.
    pub(super) fn caused(&self, thrown: Abrupt<'w>, cause: impl Into<Value<'w>>) -> Abrupt<'w> {
        if let Abrupt::Thrown(exception) = thrown {
            exception.set(CAUSE, cause.into());
        }
        thrown
    }

    /// Throws an exception with a null message, unless a condition holds.
    pub(super) fn require(&self, condition: bool, class: &str) -> Exec<'w, ()> {
        if condition { Ok(()) } else { Err(self.bare(class)) }
    }

    /// Checks that a range lies within a length.
    pub(super) fn range(
        &self,
        from: i32,
        to: i32,
        length: usize,
        class: &str,
    ) -> Exec<'w, Range<usize>> {
        match 0 <= from && from <= to && to as usize <= length {
            true => Ok(from as usize..to as usize),
            false => Err(self.unworded(class)),
        }
    }

    /// The same for an optional offset and count, which stand for everything if they are absent.
    pub(super) fn span(
        &self,
        offset: Option<i32>,
        count: Option<i32>,
        length: usize,
        class: &str,
    ) -> Exec<'w, Range<usize>> {
        let from = offset.unwrap_or(0);
        self.range(from, count.map_or(length as i32, |it| from.wrapping_add(it)), length, class)
    }

    /// Counts the work and the memory of a result with so many elements, before it is made.
    pub(super) fn afford(&self, elements: usize) -> Exec<'w, ()> {
        self.machine.occupy(elements / 8)?;
        Ok(self.machine.spend(elements / 8)?)
    }

    /// Checks that a text of this length would fit, before it is made.
    pub(super) fn room_for(&self, units: usize) -> Exec<'w, ()> {
        Ok(self.machine.check_room(units / 8)?)
    }

    /// Makes a virtual call. The selector is a core class and a method's name, as in `List.get`,
    /// and then as much of its descriptor as the number of arguments leaves in doubt.
    pub(in crate::runtime) fn send(
        &mut self,
        selector: &'static str,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        let receiver = non_null(arguments.first().copied().unwrap_or_default())?;
        let select = |thread: &Self| {
            let (class, method) = selector.split_once('.').ok_or_else(Stop::unverified)?;
            let (name, start) = method.split_at(method.find('(').unwrap_or(method.len()));
            let (named, start) = (thread.class(class)?, FOR_PROGRAMS.descriptor(start));
            thread.cast(receiver, named)?;
            let member = named.supertypes().flat_map(Class::methods).find(|it| {
                it.name == name.as_bytes()
                    && !it.is(STATIC)
                    && it.descriptor.starts_with(start.as_bytes())
                    && descriptor::parameter_slots(it.descriptor) + 1 == arguments.len()
            });
            let resolved =
                Resolved { named, member: member.ok_or_else(|| Stop::unsupported(selector))? };
            Ok(thread.linker.select(Op::Invokevirtual, named, resolved, Some(receiver.class))?)
        };
        self.machine.spend(1)?;
        self.call_selected(selector, receiver.class, select, arguments)
    }

    /// `String.valueOf(Object)`, with "null" for a `toString` that gives null.
    pub(super) fn text_of(&mut self, value: Value<'w>) -> Exec<'w, Str<'w>> {
        let string = match value.object() {
            Some(object) if object.units().is_err() => self.send("Object.toString", &[value])?,
            _ => value,
        };
        Ok(string.object().map_or(Ok(NULL), |it| it.units())?)
    }

    /// String conversion (JLS 5.1.11).
    pub(super) fn append(&mut self, text: &mut Vec<u16>, Any(value, of): Any<'w>) -> Exec<'w, ()> {
        match of {
            b"C" => text.push(value.get::<i32>() as u16),
            b"Z" => text.extend(value.get::<bool>().to_string().encode_utf16()),
            b"F" => text.extend(float_text(value.get()).encode_utf16()),
            b"D" => text.extend(double_text(value.get()).encode_utf16()),
            [_] => text.extend(value.get::<i64>().to_string().bytes().map(u16::from)),
            _ => {
                let more = self.text_of(value)?;
                self.room_for(text.len() + more.len())?;
                text.extend_from_slice(more);
            }
        }
        Ok(())
    }

    /// The same as an overload of `print` or `valueOf` does it, which knows `char[]`.
    pub(super) fn shown(&mut self, value: Any<'w>) -> Exec<'w, Vec<u16>> {
        if value.1 == b"[C" {
            return self.chars(non_null(value.0)?);
        }
        if value.1 == b"Ljava/lang/CharSequence;"
            && value.0.object().is_some_and(|it| it.class.is_derived())
        {
            let length: i32 = self.send("CharSequence.length", &[value.0])?.get();
            self.room_for(length.max(0) as usize)?;
            let unit = |at: i32| {
                Ok(self.send("CharSequence.charAt", &[value.0, at.into()])?.get::<i32>() as u16)
            };
            return (0..length).map(unit).collect();
        }
        let mut text = Vec::new();
        self.append(&mut text, value).map(|()| text)
    }

    /// The contents of a CharSequence or a `char[]`.
    pub(super) fn chars(&mut self, object: Obj<'w>) -> Exec<'w, Vec<u16>> {
        let chars: Vec<_> = match object.class.component() {
            Some(_) => object.slots.iter().map(|it| it.get().get::<i32>() as u16).collect(),
            None => self.text_of(object.into())?.into(),
        };
        self.machine.spend(chars.len() / 16)?;
        Ok(chars)
    }

    /// Values between brackets, with a separator.
    pub(super) fn joined(
        &mut self,
        [open, separator, close]: [&str; 3],
        values: impl IntoIterator<Item = Any<'w>>,
    ) -> Exec<'w, Vec<u16>> {
        let (mut text, separator) = (utf16(open), utf16(separator));
        for (position, value) in values.into_iter().enumerate() {
            let before = text.len();
            text.extend_from_slice(if position > 0 { &separator } else { &[] });
            self.append(&mut text, value)?;
            self.afford(8 + text.len() - before)?;
        }
        text.extend(close.encode_utf16());
        Ok(text)
    }

    /// `Objects.equals`, or what the box's `equals` would give.
    pub(super) fn equal(&mut self, Any(one, of): Any<'w>, another: Value<'w>) -> Exec<'w, bool> {
        Ok(match (of, one.object()) {
            ([_], _) => order(Any(one, of), another).is_eq(),
            (_, None) => another.object().is_none(),
            _ => {
                one.object() == another.object()
                    || self.send("Object.equals", &[one, another])?.get()
            }
        })
    }

    /// `Objects.hashCode`, or what the box's `hashCode` would give.
    pub(super) fn hash(&mut self, Any(value, of): Any<'w>) -> Exec<'w, i32> {
        use crate::runtime::library::boxes::{double_bits, float_bits};
        let folded = |bits: u64| (bits ^ bits >> 32) as i32;
        Ok(match of {
            b"Z" => [1237, 1231][usize::from(value.get::<bool>())],
            b"J" => folded(value.get::<i64>() as u64),
            b"F" => float_bits(value.get()) as i32,
            b"D" => folded(double_bits(value.get())),
            [_] => value.get(),
            _ if value.object().is_none() => 0,
            _ => self.send("Object.hashCode", &[value])?.get(),
        })
    }

    /// The hash code of a list or an array.
    pub(super) fn hash_all(
        &mut self,
        first: i32,
        values: impl IntoIterator<Item = Any<'w>>,
    ) -> Exec<'w, i32> {
        values
            .into_iter()
            .try_fold(first, |sum, it| Ok(sum.wrapping_mul(31).wrapping_add(self.hash(it)?)))
    }

    /// Compares by a Comparator, or in the natural order if that is null.
    pub(super) fn compare(
        &mut self,
        by: Value<'w>,
        one: Value<'w>,
        another: Value<'w>,
    ) -> Exec<'w, i32> {
        let result = match by.object() {
            Some(_) => self.send("Comparator.compare", &[by, one, another]),
            None => self.send("Comparable.compareTo", &[one, another]),
        };
        Ok(result?.get())
    }

    /// A stable merge sort, which ends whatever the comparator does.
    pub(super) fn sorted(
        &mut self,
        by: Value<'w>,
        mut left: Vec<Value<'w>>,
    ) -> Exec<'w, Vec<Value<'w>>> {
        if left.len() < 2 {
            return Ok(left);
        }
        let right = left.split_off(left.len() / 2);
        let (left, right) = (self.sorted(by, left)?, self.sorted(by, right)?);
        let (mut merged, mut left, mut right) = (Vec::new(), &left[..], &right[..]);
        while let ([first, ..], [second, ..]) = (left, right) {
            let side = if self.compare(by, *second, *first)? < 0 { &mut right } else { &mut left };
            merged.extend(side.split_off_first());
        }
        Ok([&merged, left, right].concat())
    }
}

/// A reference, as a value of any type.
pub(super) fn reference(value: Value<'_>) -> Any<'_> {
    Any(value, b"Ljava/lang/Object;")
}

/// The value in a box.
pub(super) fn unbox(object: Obj<'_>) -> Option<Any<'_>> {
    unboxed(object.class).map(|of| Any(object.slot(0), of))
}

/// The order of two primitive values that their box's `compare` gives.
pub(super) fn order<'w>(one: Any<'w>, another: Value<'w>) -> Ordering {
    let canonical = |real: f64| if real.is_nan() { f64::NAN } else { real };
    match one.1 {
        b"F" | b"D" => canonical(one.real()).total_cmp(&canonical(Any(another, one.1).real())),
        _ => one.whole().cmp(&another.get()),
    }
}
