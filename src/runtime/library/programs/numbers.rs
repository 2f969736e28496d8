//! The boxes, with the parsing of numbers.

use super::prelude::*;
use super::services::{order, unbox};
use crate::runtime::library::boxes::{NUMBERS, assign_type, primitive};
use crate::runtime::library::{Body, assign};
use crate::runtime::names::BOXES;

/// The methods of every box. `@` stands for its descriptor, and `#` for that of its primitive type.
const COMMON: [(u16, &str, Body); 8] = [
    (PUBLIC, "<init>(#)V", assign::<0>),
    (PUBLIC, "toString()LString;", to_string),
    (PUBLIC | STATIC, "toString(#)LString;", to_string),
    (PUBLIC, "hashCode()I", |t, c| Ok(t.hash(own(c)?)?.into())),
    (PUBLIC | STATIC, "hashCode(#)I", |t, c| Ok(t.hash(own(c)?)?.into())),
    (PUBLIC, "equals(LObject;)Z", |_, c| {
        let (own, other) = (own(c)?, c.reference(1).filter(|it| it.class == c.method.class));
        Ok(other.is_some_and(|it| order(own, it.slot(0)).is_eq()).into())
    }),
    (PUBLIC, "compareTo({@,LObject;})I", |t, c| {
        t.cast(c.object(1)?, c.method.class)?;
        Ok(compare(own(c)?, c.object(1)?.slot(0)))
    }),
    (PUBLIC | STATIC, "compare(##)I", |_, c| Ok(compare(own(c)?, c.get(c.arguments.len() / 2)))),
];

/// Those of every box but Character.
const PARSING: [(u16, &str, Body); 2] = [
    (PUBLIC | STATIC, "valueOf(LString;)@", |t, c| {
        t.boxed(parse(t, c, c.reference(0), None)?, primitive(c))
    }),
    (PUBLIC, "<init>(LString;)V", |t, c| {
        c.object(0)?.set(0, parse(t, c, c.reference(1), None)?);
        Ok(Value::Unset)
    }),
];

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("Number"), t, c;
        PUBLIC => {
            "byteValue()B shortValue()S" (this: Value) => t.send("Number.intValue", &[this])?.narrowed(c.result());
        }
    }
    for (position, boxed) in BOXES.iter().enumerate() {
        let (class, of) = (library.open(boxed.class), boxed.descriptor);
        for (flags, signature, body) in COMMON.iter().chain(PARSING.iter().filter(|_| of != "C")) {
            class.method(
                *flags,
                &signature.replace('@', &format!("L{};", boxed.class)).replace('#', of),
                *body,
            );
        }
        let parser = format!("parse{}{}", boxed.keyword[..1].to_uppercase(), &boxed.keyword[1..]);
        let radix = if position < NUMBERS && !"FD".contains(of) { "{,I}" } else { "" };
        if of != "C" {
            class.method(PUBLIC | STATIC, &format!("{parser}(LString;{radix}){of}"), |t, c| {
                parse(t, c, c.reference(0), c.arguments.get(1).map(|it| it.get()))
            });
        }
        if "BSIJ".contains(of) {
            class.method(PUBLIC | STATIC, &format!("decode(LString;)L{};", boxed.class), decode);
        }
        if "IJFD".contains(of) {
            class.method(
                PUBLIC | STATIC,
                &format!("{{max,min,sum}}({of}{of}){of}"),
                super::math::combine,
            );
        }
        if "IJ".contains(of) {
            for (signatures, body) in BITS {
                class.method(PUBLIC | STATIC, &signatures.replace('#', of), body);
            }
            class.method(
                PUBLIC | STATIC,
                &format!("valueOf(LString;I)L{};", boxed.class),
                |t, c| t.boxed(parse(t, c, c.reference(0), Some(c.get(1)))?, primitive(c)),
            );
        }
        if "FD".contains(of) {
            for (name, body) in TESTS {
                class.method(PUBLIC | STATIC, &format!("{name}({of})Z"), body);
            }
            class.method(PUBLIC, "isNaN()Z", TESTS[0].1).method(
                PUBLIC,
                "isInfinite()Z",
                TESTS[1].1,
            );
        }
    }
    methods! { library.open("Integer"), t, c;
        PUBLIC | STATIC => {
            "toUnsignedLong(I)J" (value: Any) => unsigned(value) as i64;
            "{divide,remainder}Unsigned(II)I" (x: i32, y: i32) => {
                let operation = if c.is("divideUnsigned") { u32::checked_div } else { u32::checked_rem };
                operation(x as u32, y as u32).ok_or_else(|| t.error("ArithmeticException", "/ by zero"))?
            };
            "parseUnsignedInt(LString;)I" (text: String) =>
                text.parse::<u32>().map_err(|_| t.unworded("NumberFormatException"))?;
        }
    }
    for (class, signatures) in [
        ("Byte", "toUnsignedInt(B)I toUnsignedLong(B)J"),
        ("Short", "toUnsignedInt(S)I toUnsignedLong(S)J"),
    ] {
        library
            .open(class)
            .method(PUBLIC | STATIC, signatures, |_, c| Ok((unsigned(own(c)?) as i64).into()));
    }
    library
        .open("Float")
        .method(PUBLIC | STATIC, "floatToRawIntBits(F)I", |_, c| Ok(c.get::<i32>(0).into()));
    library.open("Float").method(PUBLIC, "<init>(D)V", |_, c| {
        c.object(0)?.set(0, (c.get::<f64>(1) as f32).into());
        Ok(Value::Unset)
    });
    library.open("Double").method(PUBLIC | STATIC, "doubleToRawLongBits(D)J", |_, c| Ok(c.get(0)));
    methods! { library.open("Boolean").fields(CONSTANT, "TRUE FALSE", "LBoolean;"), t, c;
        STATIC => {
            "<clinit>()V" () => {
                assign_type(t, c)?;
                c.assign_statics([t.boxed(true.into(), b"Z")?, t.boxed(false.into(), b"Z")?])
            };
        }
        PUBLIC | STATIC => {
            "logicalAnd(ZZ)Z" (a: bool, b: bool) => a && b;
            "logicalOr(ZZ)Z" (a: bool, b: bool) => a || b;
            "logicalXor(ZZ)Z" (a: bool, b: bool) => a != b;
            "getBoolean(LString;)Z" (key: Obj) => {
                let text = super::system::property(t, c, key)?;
                parse(t, c, text.object(), None)?
            };
        }
    }
}

const TESTS: [(&str, Body); 3] = [
    ("isNaN", |_, c| Ok(own(c)?.real().is_nan().into())),
    ("isInfinite", |_, c| Ok(own(c)?.real().is_infinite().into())),
    ("isFinite", |_, c| Ok(own(c)?.real().is_finite().into())),
];

/// The static methods of Integer and Long.
const BITS: [(&str, Body); 16] = [
    ("toBinaryString(#)LString;", |t, c| t.string(&radix_text(bits(c)?.0, 2))),
    ("toOctalString(#)LString;", |t, c| t.string(&radix_text(bits(c)?.0, 8))),
    ("toHexString(#)LString;", |t, c| t.string(&radix_text(bits(c)?.0, 16))),
    ("toUnsignedString(#)LString;", |t, c| t.string(&bits(c)?.0.to_string())),
    ("toString(#I)LString;", |t, c| {
        let (value, radix) =
            (own(c)?.whole(), Some(last(c) as u32).filter(|it| (2..=36).contains(it)));
        t.string(
            &[
                if value < 0 { "-" } else { "" },
                &radix_text(value.unsigned_abs(), radix.unwrap_or(10)),
            ]
            .concat(),
        )
    }),
    ("signum(#)I", |_, c| Ok(own(c)?.whole().signum().into())),
    ("bitCount(#)I", |t, c| bits(c)?.0.count_ones().returned(t, c)),
    ("numberOfLeadingZeros(#)I", |t, c| {
        bits(c).map(|(it, width)| it.leading_zeros() + width - 64)?.returned(t, c)
    }),
    ("numberOfTrailingZeros(#)I", |t, c| {
        bits(c).map(|(it, width)| it.trailing_zeros().min(width))?.returned(t, c)
    }),
    ("highestOneBit(#)#", |_, c| with_bits(c, |it, _| it.checked_ilog2().map_or(0, |at| 1 << at))),
    ("lowestOneBit(#)#", |_, c| with_bits(c, |it, _| it & it.wrapping_neg())),
    ("reverse(#)#", |_, c| with_bits(c, |it, width| it.reverse_bits() >> (64 - width))),
    ("reverseBytes(#)#", |_, c| with_bits(c, |it, width| it.swap_bytes() >> (64 - width))),
    ("rotateLeft(#I)#", |_, c| {
        with_bits(c, |it, width| (it | it << (64 - width)).rotate_left(last(c) as u32))
    }),
    ("rotateRight(#I)#", |_, c| {
        with_bits(c, |it, width| (it | it << (64 - width)).rotate_right(last(c) as u32))
    }),
    ("compareUnsigned(##)I", |t, c| {
        bits(c)?.0.cmp(&unsigned(Any(c.get(c.arguments.len() / 2), primitive(c)))).returned(t, c)
    }),
];

/// The receiver's value, or the first argument of a static method.
fn own<'w>(c: &Call<'_, 'w>) -> Exec<'w, Any<'w>> {
    match c.method.is(STATIC) {
        true => Ok(Any(c.get(0), primitive(c))),
        false => Ok(unbox(c.object(0)?).ok_or_else(Stop::unverified)?),
    }
}

/// Boolean gives its two literals.
fn to_string<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    match own(c)? {
        Any(value, b"Z") => {
            Ok(t.machine.intern(value.get::<bool>().to_string().as_bytes(), None)?.into())
        }
        value => t.shown(value)?.returned(t, c),
    }
}

fn last(c: &Call) -> i32 {
    c.arguments.last().map_or(0, |it| it.get())
}

fn width(of: &[u8]) -> u32 {
    match of {
        b"B" => 8,
        b"S" => 16,
        b"I" => 32,
        _ => 64,
    }
}

pub(super) fn unsigned(value: Any) -> u64 {
    value.whole() as u64 & u64::MAX >> (64 - width(value.1))
}

fn bits<'w>(c: &Call<'_, 'w>) -> Exec<'w, (u64, u32)> {
    own(c).map(|it| (unsigned(it), width(it.1)))
}

fn with_bits<'w>(c: &Call<'_, 'w>, change: impl Fn(u64, u32) -> u64) -> Exec<'w> {
    bits(c).map(|(it, width)| {
        if width == 32 {
            (change(it, width) as i32).into()
        } else {
            (change(it, width) as i64).into()
        }
    })
}

/// The smaller types give the difference.
pub(super) fn compare<'w>(one: Any<'w>, another: Value<'w>) -> Value<'w> {
    match one.1 {
        b"B" | b"S" | b"C" => (one.whole() - another.get::<i64>()).into(),
        _ => (order(one, another) as i32).into(),
    }
}

pub(super) fn radix_text(value: u64, radix: u32) -> String {
    let rests =
        std::iter::successors(Some(value), |it| Some(it / u64::from(radix)).filter(|&it| it > 0));
    let digits: Vec<_> =
        rests.filter_map(|it| char::from_digit((it % u64::from(radix)) as u32, radix)).collect();
    digits.into_iter().rev().collect()
}

/// Reads a value of the type that the method's class boxes.
fn parse<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    text: Option<Obj<'w>>,
    radix: Option<i32>,
) -> Exec<'w> {
    const WRONG: &str = "NumberFormatException";
    let (of, radix) = (primitive(c), radix.unwrap_or(10));
    let text = match (of, text.map(|it| it.units()).transpose()?.map(lossy)) {
        (b"Z", text) => return Ok(text.is_some_and(|it| it.eq_ignore_ascii_case("true")).into()),
        (b"F" | b"D", None) => return Err(t.unworded("NullPointerException")),
        (_, None) if t.referee.before(17) => return Err(t.error(WRONG, "null")),
        (_, None) => return Err(t.error(WRONG, "Cannot parse null string")),
        (_, Some(text)) if text.chars().any(|it| !it.is_ascii() && it.is_numeric()) => {
            return Err(c.unsupported("for such digits"));
        }
        (_, Some(text)) => text,
    };
    if let b"F" | b"D" = of {
        let text = text.trim_matches(|it| it <= ' ');
        let magnitude = text.strip_prefix(['+', '-']).unwrap_or(text);
        let number = match magnitude {
            "" if text.is_empty() => return Err(t.error(WRONG, "empty String")),
            "NaN" | "Infinity" => text,
            _ if magnitude.to_ascii_lowercase().starts_with("0x") => {
                return Err(c.unsupported("for hexadecimal"));
            }
            _ if magnitude.matches('.').count() > 1 => return Err(t.unworded(WRONG)),
            _ if magnitude.starts_with(char::is_alphabetic) => "",
            _ => text.strip_suffix(['f', 'F', 'd', 'D']).unwrap_or(text),
        };
        let value = if of == b"F" {
            number.parse::<f32>().map(Value::from)
        } else {
            number.parse::<f64>().map(Value::from)
        };
        return value.map_err(|_| t.error(WRONG, format_args!("For input string: \"{text}\"")));
    }
    if !(2..=36).contains(&radix) {
        return Err(t.unworded(WRONG));
    }
    match i64::from_str_radix(&text, radix as u32)
        .ok()
        .filter(|&it| of == b"J" || i32::try_from(it).is_ok())
    {
        Some(value) if Value::from(value).narrowed(of).get::<i64>() == value => Ok(value.into()),
        Some(_) => {
            Err(t.error(WRONG, format_args!("Value out of range. Value:\"{text}\" Radix:{radix}")))
        }
        None if radix == 10 || t.referee.before(12) => {
            Err(t.error(WRONG, format_args!("For input string: \"{text}\"")))
        }
        None => {
            Err(t.error(WRONG, format_args!("For input string: \"{text}\" under radix {radix}")))
        }
    }
}

/// Reads a number whose prefix gives its radix.
fn decode<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    let text = lossy(c.object(0)?.units()?);
    let (sign, rest) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let prefixes = [("0x", 16), ("0X", 16), ("#", 16), ("0", 8)].into_iter();
    let mut readings =
        prefixes.filter_map(|(prefix, radix)| Some((rest.strip_prefix(prefix)?, radix)));
    let (digits, radix) = readings.find(|it| !it.0.is_empty()).unwrap_or((rest, 10));
    if digits.is_empty() || digits.starts_with(['+', '-']) {
        return Err(t.unworded("NumberFormatException"));
    }
    t.boxed(parse(t, c, t.string(&[sign, digits].concat())?.object(), Some(radix))?, primitive(c))
}
