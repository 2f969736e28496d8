//! StringBuilder, StringBuffer and StringJoiner.

use std::cell::RefCell;
use std::ops::Range;

use super::characters::encode;
use super::prelude::*;
use super::strings::{OUT_OF_BOUNDS, bounds, index_of, last_index_of, repeated};
use crate::runtime::library::Body;
use crate::runtime::library::lang::{difference, no_such_char};

/// The contents of an object that is a buffer.
pub(super) type Buffer<'w> = &'w RefCell<Vec<u16>>;

impl<'w> Argument<'w> for Buffer<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Ok(Obj::take(arguments, t)?.buffer()?)
    }
}

pub(super) fn declare(library: &mut Library) {
    library.add(INTERFACE, "Appendable").abstracts("append({C,LCharSequence;})LAppendable;");
    methods! { library.add(ABSTRACT, "AbstractStringBuilder : Appendable CharSequence"), t, c;
        PUBLIC => {
            "toString()LString;" (b: Buffer) => b.borrow().clone();
            "length()I" (b: Buffer) => b.borrow().len();
            "charAt(I)C" (b: Buffer, at: i32) => b.borrow()[one(t, b, at)?.start];
            "setCharAt(IC)V" (b: Buffer, at: i32, unit: u16) => {
                let at = one(t, b, at)?.start;
                b.borrow_mut()[at] = unit
            };
            "setLength(I)V" (b: Buffer, length: i32) => {
                let length = t.range(0, length, usize::MAX, OUT_OF_BOUNDS)?.end;
                t.afford(length.saturating_sub(b.borrow().capacity()))?;
                b.borrow_mut().resize(length, 0)
            };
            "codePointAt(I)I" (b: Buffer, at: i32) =>
                super::characters::code_point_at(&b.borrow()[one(t, b, at)?.start..]);
            "ensureCapacity(I)V trimToSize()V" () => ();
            "indexOf(LString;{,I})I" (b: Buffer, what: Str, from: Option<i32>) => index_of(&b.borrow(), what, from);
            "lastIndexOf(LString;{,I})I" (b: Buffer, what: Str, from: Option<i32>) =>
                last_index_of(&b.borrow(), what, from);
            "substring(I{,I})LString; subSequence(II)LCharSequence;" (b: Buffer, from: i32, to: Option<i32>) => {
                let text = b.borrow();
                text[part(t, from, to.unwrap_or(text.len() as i32), text.len())?].to_vec()
            };
        }
    }
    for header in [
        "StringBuilder < AbstractStringBuilder : Serializable Comparable",
        "StringBuffer < AbstractStringBuilder : Serializable Comparable",
    ] {
        let own = format!("L{};", header.split(' ').next().unwrap_or_default());
        let class = library.add(FINAL, header);
        for (signatures, body) in EDITS {
            class.method(PUBLIC, &signatures.replace('@', &own), body);
        }
    }

    methods! { library.add(FINAL, "java/util/StringJoiner").slots("separator prefix suffix empty used"), t, c;
        PUBLIC => {
            "<init>(LCharSequence;{,LCharSequence;LCharSequence;})V" (this: Obj) => {
                this.adopt(Payload::Buffer(RefCell::default()));
                for (slot, &part) in c.arguments[1..].iter().enumerate() {
                    this.set(slot, t.send("Object.toString", &[part])?);
                }
            };
            "setEmptyValue(LCharSequence;)LStringJoiner;" (this: Obj, text: Value) => {
                this.set(3, t.send("Object.toString", &[text])?);
                this
            };
            "add(LCharSequence;)LStringJoiner;" (this: Obj, part: Value) => {
                let separator = if this.slot(4).get() { t.text_of(this.slot(0))? } else { &[] };
                this.set(4, true.into());
                let text = [separator, t.text_of(part)?].concat();
                extend(t, this.buffer()?, &text)?;
                this
            };
            "toString()LString;" (this: Obj) => joiner_text(this)?;
            "length()I" (this: Obj) => joiner_text(this)?.len();
        }
    }
}

/// The methods whose signatures name their own class, for which `@` stands.
const EDITS: [(&str, Body); 13] = [
    ("<init>({,I,LString;,LCharSequence;})V", |t, c| {
        let is_text = c.method.descriptor.starts_with(b"(L");
        let text = if is_text { t.chars(c.object(1)?)? } else { Vec::new() };
        t.afford(text.len())?;
        c.object(0)?.adopt(Payload::Buffer(text.into()));
        Ok(Value::Unset)
    }),
    (
        "append({Z,C,I,J,F,D,[C,LString;,LObject;,LCharSequence;,LStringBuffer;})@ \
         append({C,LCharSequence;})LAppendable;",
        |t, c| {
            let text = t.shown(parameter(c, 0, 1))?;
            extend(t, c.object(0)?.buffer()?, &text).map(|()| c.get(0))
        },
    ),
    ("append({[C,LCharSequence;}II)@", |t, c| {
        let (text, from) = (t.chars(c.object(1)?)?, c.get::<i32>(2));
        let to = c.get::<i32>(3).wrapping_add(if parameter(c, 0, 1).1 == b"[C" { from } else { 0 });
        let part = &text[t.range(from, to, text.len(), RANGE)?];
        extend(t, c.object(0)?.buffer()?, part).map(|()| c.get(0))
    }),
    ("appendCodePoint(I)@", |t, c| {
        extend(t, c.object(0)?.buffer()?, &encode(c.get(1))).map(|()| c.get(0))
    }),
    ("repeat(LCharSequence;I)@", |t, c| {
        let text = t.text_of(c.get(1))?;
        extend(t, c.object(0)?.buffer()?, &repeated(t, text, c.get(2))?).map(|()| c.get(0))
    }),
    ("repeat(II)@", |t, c| {
        extend(t, c.object(0)?.buffer()?, &repeated(t, &encode(c.get(1)), c.get(2))?)
            .map(|()| c.get(0))
    }),
    ("insert(I{Z,C,I,J,F,D,[C,LString;,LObject;,LCharSequence;})@", |t, c| {
        let text = t.shown(parameter(c, 1, 2))?;
        splice(t, c, c.get(1), &text)
    }),
    ("delete(II)@", |t, c| splice(t, c, c.get(2), &[])),
    ("replace(IILString;)@", |t, c| splice(t, c, c.get(2), c.object(3)?.units()?)),
    ("deleteCharAt(I)@", |t, c| {
        splice(t, c, one(t, c.object(0)?.buffer()?, c.get(1))?.end as i32, &[])
    }),
    ("reverse()@", |t, c| {
        let mut text = c.object(0)?.buffer()?.borrow_mut();
        t.machine.spend(text.len() / 8)?;
        let is_pair =
            |high: &u16, low: &u16| (high >> 10, low >> 10) == (0xd800 >> 10, 0xdc00 >> 10);
        text.chunk_by_mut(is_pair).for_each(<[u16]>::reverse);
        text.reverse();
        Ok(c.get(0))
    }),
    ("compareTo({@,LObject;})I", |_, c| {
        Ok(difference(&c.object(0)?.buffer()?.borrow(), &c.object(1)?.buffer()?.borrow()).into())
    }),
    ("isEmpty()Z", |_, c| Ok(c.object(0)?.buffer()?.borrow().is_empty().into())),
];

fn parameter<'w>(c: &Call<'_, 'w>, position: usize, slot: usize) -> Any<'w> {
    Any(c.get(slot), descriptor::parameters(c.method.descriptor).nth(position).unwrap_or_default())
}

/// The range of one character.
fn one<'w>(t: &Thread<'_, 'w>, buffer: Buffer<'w>, at: i32) -> Exec<'w, Range<usize>> {
    match buffer.borrow().len() {
        length if at as usize >= length && !t.referee.before(18) => {
            Err(no_such_char(t, at, length))
        }
        length => t.range(at, at.wrapping_add(1), length, OUT_OF_BOUNDS),
    }
}

/// Since Java 18 a builder words its refusals as String does.
fn part<'w>(t: &Thread<'_, 'w>, from: i32, to: i32, length: usize) -> Exec<'w, Range<usize>> {
    if t.referee.before(18) {
        t.range(from, to, length, OUT_OF_BOUNDS)
    } else {
        bounds(t, from, to, length)
    }
}

pub(super) fn extend<'w>(t: &Thread<'_, 'w>, buffer: Buffer<'w>, more: &[u16]) -> Exec<'w, ()> {
    let mut text = buffer.borrow_mut();
    if text.len() + more.len() > text.capacity() {
        t.afford(text.len() + 2 * more.len())?;
    }
    text.extend_from_slice(more);
    Ok(())
}

/// Replaces the characters from the first argument on.
fn splice<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, to: i32, new: &[u16]) -> Exec<'w> {
    let mut text = c.object(0)?.buffer()?.borrow_mut();
    let range = part(t, c.get(1), to.min(text.len() as i32), text.len())?;
    t.afford(new.len() + 7)?;
    t.machine.spend((text.len() - range.end) / 64)?;
    text.splice(range, new.iter().copied());
    Ok(c.get(0))
}

fn joiner_text<'w>(joiner: Obj<'w>) -> Exec<'w, Vec<u16>> {
    let part = |slot| joiner.slot(slot).object().and_then(|it| it.units().ok());
    Ok(match part(3).filter(|_| !joiner.slot(4).get::<bool>()) {
        Some(empty) => empty.into(),
        None => {
            [part(1).unwrap_or_default(), &joiner.buffer()?.borrow(), part(2).unwrap_or_default()]
                .concat()
        }
    })
}
