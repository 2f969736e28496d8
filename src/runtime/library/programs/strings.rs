//! String and CharSequence.

use std::ops::Range;

use super::characters::{code_point_at, encode, fold, is_whitespace};
use super::charsets::{Charset, bytes_of};
use super::format::format;
use super::prelude::*;
use crate::runtime::library::lang::difference;

pub(super) const OUT_OF_BOUNDS: &str = "StringIndexOutOfBoundsException";

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("CharSequence").abstracts("subSequence(II)LCharSequence;"), t, c;
        PUBLIC => { "isEmpty()Z" (this: Value) => t.send("CharSequence.length", &[this])?.get::<i32>() == 0; }
    }
    methods! { library.open("String").field(CONSTANT, "CASE_INSENSITIVE_ORDER", "LComparator;"), t, c;
        STATIC => { "<clinit>()V" () => c.assign_statics([t.make("CaseInsensitive", &[])?.into()]); }
        PUBLIC => {
            "<init>({,LString;,LStringBuilder;,LStringBuffer;})V" (this: Obj) => {
                let text = c.arguments.get(1).map(|&it| t.chars(non_null(it)?)).transpose()?;
                construct(t, this, &text.unwrap_or_default())?
            };
            "<init>([C{,II})V" (this: Obj, chars: Chars, offset: Option<i32>, count: Option<i32>) =>
                construct(t, this, &chars.0[t.span(offset, count, chars.0.len(), OUT_OF_BOUNDS)?])?;
            "<init>([B{,LString;,LCharset;})V" (this: Obj, bytes: Obj, charset: Option<Obj>) =>
                construct(t, this, &Charset::of(c, charset)?.decode(&bytes_of(bytes)))?;
            "<init>([BII{,LString;,LCharset;})V"
            (this: Obj, bytes: Obj, offset: Option<i32>, count: Option<i32>, charset: Option<Obj>) => {
                let bytes = &bytes_of(bytes)[t.span(offset, count, bytes.slots.len(), OUT_OF_BOUNDS)?];
                construct(t, this, &Charset::of(c, charset)?.decode(bytes))?
            };
            "getBytes({,LString;,LCharset;})[B" (s: Str, charset: Option<Obj>) =>
                Array(Charset::of(c, charset)?.encode(s).into_iter().map(|it| it as i8));
            "toCharArray()[C" (s: Str) => Array(s.iter().copied());
            "getChars(II[CI)V" (s: Str, from: i32, to: i32, array: Obj, at: i32) => {
                let part = &s[bounds(t, from, to, s.len())?];
                let slots = &array.slots[t.span(Some(at), Some(part.len() as i32), array.slots.len(), OUT_OF_BOUNDS)?];
                slots.iter().zip(part).for_each(|(slot, &unit)| slot.set(i32::from(unit).into()))
            };
            "codePointAt(I)I" (s: Str, at: i32) =>
                code_point_at(&s[t.range(at, at.wrapping_add(1), s.len(), OUT_OF_BOUNDS)?.start..]);
            "codePointCount(II)I" (s: Str, from: i32, to: i32) =>
                char::decode_utf16(s[t.range(from, to, s.len(), RANGE)?].iter().copied()).count();
            "substring(I{,I})LString; subSequence(II)LCharSequence;" (s: Str, from: i32, to: Option<i32>) =>
                changed(t, c, &s[bounds(t, from, to.unwrap_or(s.len() as i32), s.len())?])?;
            "indexOf({I,LString;}{,I})I" (s: Str, what: Any, from: Option<i32>) => index_of(s, &needle(what)?, from);
            "lastIndexOf({I,LString;}{,I})I" (s: Str, what: Any, from: Option<i32>) =>
                last_index_of(s, &needle(what)?, from);
            "contains(LCharSequence;)Z" (s: Str, what: Chars) => index_of(s, &what.0, None) >= 0;
            "startsWith(LString;{,I})Z" (s: Str, start: Str, at: Option<i32>) =>
                s.get(at.unwrap_or(0) as usize..).is_some_and(|it| it.starts_with(start));
            "endsWith(LString;)Z" (s: Str, end: Str) => s.ends_with(end);
            "contentEquals({LCharSequence;,LStringBuffer;})Z" (s: Str, other: Chars) => s == other.0;
            "equalsIgnoreCase(LString;)Z" (s: Str, other: Option<Str>) =>
                other.is_some_and(|it| folded(s) == folded(it));
            "compareToIgnoreCase(LString;)I" (s: Str, other: Str) => difference(&folded(s), &folded(other));
            "regionMatches({,Z}ILString;II)Z" (s: Str) => {
                let first = c.arguments.len() - 4;
                let (at, other, from, count) =
                    (c.get::<i32>(first), c.object(first + 1)?.units()?, c.get(first + 2), c.get::<i32>(first + 3));
                let [ours, theirs] =
                    [(s, at), (other, from)].map(|(it, at)| it.get(at as usize..)?.get(..count.max(0) as usize));
                ours.is_some() && (ours == theirs || first == 2 && c.get(1) && ours.map(folded) == theirs.map(folded))
            };
            "toUpperCase({,LLocale;})LString;" (s: Str) => changed(t, c, &recased(s, str::to_uppercase))?;
            "toLowerCase({,LLocale;})LString;" (s: Str) => changed(t, c, &recased(s, str::to_lowercase))?;
            "trim()LString;" (s: Str) => changed(t, c, trim_end(trim_start(s, |it| it <= 32), |it| it <= 32))?;
            "strip()LString;" (s: Str) => changed(t, c, trim_end(trim_start(s, is_whitespace), is_whitespace))?;
            "stripLeading()LString;" (s: Str) => changed(t, c, trim_start(s, is_whitespace))?;
            "stripTrailing()LString;" (s: Str) => changed(t, c, trim_end(s, is_whitespace))?;
            "isBlank()Z" (s: Str) => trim_start(s, is_whitespace).is_empty();
            "replace(CC)LString;" (s: Str, old: u16, new: u16) => changed(t, c, &replaced(t, s, &[old], &[new])?)?;
            "replace(LCharSequence;LCharSequence;)LString;" (s: Str, old: Chars, new: Chars) =>
                changed(t, c, &replaced(t, s, &old.0, &new.0)?)?;
            "repeat(I)LString;" (s: Str, count: i32) => changed(t, c, &repeated(t, s, count)?)?;
            "indent(I)LString;" (text: String, count: i32) => match usize::try_from(count) {
                Ok(count) if !text.contains('\r') => {
                    t.afford(count.saturating_mul(text.lines().count()))?;
                    text.lines().map(|line| " ".repeat(count) + line + "\n").collect::<String>()
                }
                _ => return Err(c.unsupported("for a negative count or a carriage return")),
            };
            "formatted([LObject;)LString;" (s: Str, values: Value) => format(t, s, values)?;
            "transform(LFunction;)LObject;" (this: Value, function: Value) =>
                t.send("Function.apply", &[function, this])?;
        }
        PUBLIC | STATIC => {
            "valueOf({C,J,F,D,[C})LString; copyValueOf([C)LString;" (value: Any) => t.shown(value)?;
            "valueOf(Z)LString;" (value: bool) => t.machine.intern(value.to_string().as_bytes(), None)?;
            "valueOf(LObject;)LString;" (value: Option<Value>) => match value {
                Some(value) => t.send("Object.toString", &[value])?,
                None => t.machine.intern(b"null", None)?.into(),
            };
            "{valueOf,copyValueOf}([CII)LString;" (chars: Chars, offset: Option<i32>, count: Option<i32>) =>
                chars.0[t.span(offset, count, chars.0.len(), OUT_OF_BOUNDS)?].to_vec();
            "join(LCharSequence;{[LCharSequence;,LIterable;})LString;" (separator: Chars, parts: Obj) => {
                let parts = t.elements(parts)?;
                t.joined(["", &lossy(&separator.0), ""], parts.into_iter().map(reference))?
            };
        }
        PUBLIC | STATIC | VARARGS => {
            "format(LString;[LObject;)LString;" (text: Str, values: Value) => format(t, text, values)?;
            "format(LLocale;LString;[LObject;)LString;" (_: Value, text: Str, values: Value) =>
                format(t, text, values)?;
        }
    }
    methods! { library.add(INTERNAL, "CaseInsensitive : Comparator Serializable"), t, c;
        PUBLIC => {
            "compare(LObject;LObject;)I" (_: Obj, one: Str, other: Str) => difference(&folded(one), &folded(other));
        }
    }

    // These locales all format as the reference does.
    methods! { library.add(FINAL, "java/util/Locale").fields(CONSTANT, "ROOT US ENGLISH", "LLocale;"), t, c;
        STATIC => {
            "<clinit>()V" () =>
                c.assign_statics(
                    [t.make("Locale", &[])?, t.make("Locale", &[])?, t.make("Locale", &[])?].map(Value::from),
                );
        }
    }
    library.open("Locale").bodiless(PUBLIC, &["toString()LString; hashCode()I"]);
}

fn construct<'w>(t: &Thread<'_, 'w>, this: Obj<'w>, units: &[u16]) -> Exec<'w, ()> {
    t.afford(units.len()).map(|()| this.adopt(Payload::String(units.into())))
}

/// A String with these contents, which is the receiver itself if they are its own.
pub(super) fn changed<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, units: &[u16]) -> Exec<'w> {
    match units {
        _ if c.object(0)?.units()? == units => Ok(c.get(0)),
        [] => Ok(t.machine.intern(b"", None)?.into()),
        _ => units.returned(t, c),
    }
}

pub(super) fn bounds<'w>(
    t: &Thread<'_, 'w>,
    from: i32,
    to: i32,
    length: usize,
) -> Exec<'w, Range<usize>> {
    if 0 <= from && from <= to && to as usize <= length {
        return Ok(from as usize..to as usize);
    }
    let culprit = if from < 0 {
        from
    } else if to as usize > length {
        to
    } else {
        to.wrapping_sub(from)
    };
    Err(t.error(
        OUT_OF_BOUNDS,
        match t.referee.arbiter.release().0 {
            ..9 => format!("String index out of range: {culprit}"),
            9..18 => format!("begin {from}, end {to}, length {length}"),
            _ => format!("Range [{from}, {to}) out of bounds for length {length}"),
        },
    ))
}

/// A code point or a String to search for.
fn needle(Any(value, of): Any<'_>) -> Exec<'_, Vec<u16>> {
    Ok(if of == b"I" { encode(value.get()) } else { non_null(value)?.units()?.into() })
}

pub(super) fn index_of(text: &[u16], needle: &[u16], from: Option<i32>) -> i32 {
    let from = (from.unwrap_or(0).max(0) as usize).min(text.len());
    (from..=text.len()).find(|&at| text[at..].starts_with(needle)).map_or(-1, |at| at as i32)
}

pub(super) fn last_index_of(text: &[u16], needle: &[u16], from: Option<i32>) -> i32 {
    let last = from.unwrap_or(i32::MAX).min(text.len() as i32);
    (0..=last).rev().find(|&at| text[at as usize..].starts_with(needle)).unwrap_or(-1)
}

pub(super) fn repeated<'w>(t: &Thread<'_, 'w>, text: &[u16], count: i32) -> Exec<'w, Vec<u16>> {
    let negative = |_| t.error(ILLEGAL, format_args!("count is negative: {count}"));
    let count = usize::try_from(count).map_err(negative)?;
    t.afford(text.len().saturating_mul(count))?;
    Ok(text.repeat(count))
}

fn replaced<'w>(
    t: &Thread<'_, 'w>,
    mut text: &[u16],
    old: &[u16],
    new: &[u16],
) -> Exec<'w, Vec<u16>> {
    let mut result = Vec::new();
    loop {
        t.room_for(result.len())?;
        let rest = text.strip_prefix(old).inspect(|_| result.extend(new));
        match (rest.filter(|_| !old.is_empty()), text) {
            (Some(rest), _) => text = rest,
            (None, [first, rest @ ..]) => {
                result.push(*first);
                text = rest;
            }
            (None, []) => return Ok(result),
        }
    }
}

fn folded(text: &[u16]) -> Vec<u16> {
    text.iter().map(|&unit| fold(unit)).collect()
}

/// A lone surrogate has no case, and a text with one is taken a character at a time.
pub(super) fn recased(text: &[u16], change: fn(&str) -> String) -> Vec<u16> {
    let each = |decoded: Result<char, std::char::DecodeUtf16Error>| match decoded {
        Ok(c) => utf16(&change(&c.to_string())),
        Err(lone) => vec![lone.unpaired_surrogate()],
    };
    match String::from_utf16(text) {
        Ok(text) => utf16(&change(&text)),
        Err(_) => char::decode_utf16(text.iter().copied()).flat_map(each).collect(),
    }
}

fn trim_start(text: &[u16], blank: fn(i32) -> bool) -> &[u16] {
    &text[text.iter().take_while(|&&it| blank(it.into())).count()..]
}

fn trim_end(text: &[u16], blank: fn(i32) -> bool) -> &[u16] {
    &text[..text.len() - text.iter().rev().take_while(|&&it| blank(it.into())).count()]
}
