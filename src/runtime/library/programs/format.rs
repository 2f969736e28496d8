//! The format strings of `java.util.Formatter`, without dates and hexadecimal floating point.

use super::characters::encode;
use super::classes::name;
use super::decimals::Decimal;
use super::numbers::{radix_text, unsigned};
use super::prelude::*;
use super::services::unbox;
use super::strings::recased;

/// `%[index$][flags][width][.precision]conversion`
struct Specifier {
    text: String,
    index: Option<usize>,
    flags: String,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

impl Specifier {
    /// Reads one from the text after its `%`.
    fn read(text: &mut &[u16]) -> Option<Specifier> {
        let length =
            text.iter().position(|&it| it > 127 || it == 37 || (it as u8).is_ascii_alphabetic())?;
        let whole = lossy(text.split_off(..=length)?);
        let conversion = whole.chars().next_back()?;
        let rest = &whole[..length];
        let (index, rest) = match rest.split_once('$') {
            Some((index, rest)) => (Some(index.parse::<usize>().ok()?.checked_sub(1)?), rest),
            None => (None, rest),
        };
        let (rest, precision) = match rest.split_once('.') {
            Some((rest, precision)) => (rest, Some(precision.parse::<u16>().ok()?.into())),
            None => (rest, None),
        };
        let width = rest.trim_start_matches(['-', '#', '+', ' ', '0', ',', '(', '<']);
        let flags = rest[..rest.len() - width.len()].into();
        let width = if width.is_empty() { 0 } else { width.parse::<u16>().ok()?.into() };
        Some(Specifier { text: format!("%{whole}"), index, flags, width, precision, conversion })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    /// Whether Formatter accepts the flags and the precision. It has an exception for each misfit.
    fn is_legal(&self) -> bool {
        let (flags, has_precision) = match self.conversion.to_ascii_lowercase() {
            's' | 'b' | 'h' => ("-<", true),
            'c' | '%' => ("-<", false),
            'd' => ("-+ 0,(<", false),
            'x' | 'o' => ("-#0<", false),
            'f' | 'g' => ("-+ 0,(<", true),
            'e' => ("-+ 0(<", true),
            _ => ("", false),
        };
        self.flags.chars().all(|it| flags.contains(it))
            && (has_precision || self.precision.is_none())
            && (self.width > 0 || !self.has('-') && !self.has('0'))
            && !(self.has('-') && self.has('0') || self.has('+') && self.has(' '))
    }

    /// A number with its sign, its groups of digits and its leading zeros.
    fn signed(&self, is_negative: bool, digits: &str) -> String {
        let (open, close) = match is_negative {
            true if self.has('(') => ("(", ")"),
            true => ("-", ""),
            false if self.has('+') => ("+", ""),
            false => (if self.has(' ') { " " } else { "" }, ""),
        };
        let (mut digits, whole) =
            (digits.to_owned(), digits.bytes().take_while(u8::is_ascii_digit).count());
        for at in (1..whole).rev().skip(2).step_by(3).filter(|_| self.has(',')) {
            digits.insert(at, ',');
        }
        let width = if self.has('0') && whole > 0 {
            self.width.saturating_sub(open.len() + close.len())
        } else {
            0
        };
        format!("{open}{digits:0>width$}{close}")
    }

    fn real(&self, value: f64) -> String {
        let (precision, decimal) = (self.precision.unwrap_or(6), || Decimal::of(value.abs()));
        let digits = match self.conversion.to_ascii_lowercase() {
            _ if value.is_nan() => return "NaN".into(),
            _ if value.is_infinite() => "Infinity".into(),
            'f' => decimal().fixed(precision),
            'e' => decimal().scientific(precision),
            _ => match decimal().rounded(precision.max(1) as i32) {
                it if (-4..precision.max(1) as i32).contains(&it.exponent) => {
                    let decimals = precision.max(1) as i32 - 1 - it.exponent;
                    it.fixed(decimals as usize)
                }
                it => it.scientific(precision.max(1) - 1),
            },
        };
        self.signed(value.is_sign_negative(), &digits)
    }

    fn convert<'w>(&self, t: &mut Thread<'_, 'w>, value: Value<'w>) -> Exec<'w, Vec<u16>> {
        let primitive = value.object().and_then(unbox);
        let whole = primitive.filter(|it| matches!(it.1, b"B" | b"S" | b"I" | b"J"));
        let text = match (self.conversion.to_ascii_lowercase(), value.object(), primitive, whole) {
            ('b', _, Some(Any(value, b"Z")), _) => value.get::<bool>().to_string(),
            ('b', object, ..) => object.is_some().to_string(),
            (_, None, ..) | ('s', ..) => return Ok(t.text_of(value)?.into()),
            ('h', ..) => format!("{:x}", t.hash(reference(value))?),
            ('c', _, Some(Any(value, b"C" | b"B" | b"S" | b"I")), _) => {
                return Ok(encode(value.get()));
            }
            ('d', _, _, Some(it)) => {
                self.signed(it.whole() < 0, &it.whole().unsigned_abs().to_string())
            }
            (conversion @ ('x' | 'o'), _, _, Some(it)) => {
                let (radix, prefix) = if conversion == 'x' { (16, "0x") } else { (8, "0") };
                let prefix = if self.has('#') { prefix } else { "" };
                let width = if self.has('0') { self.width.saturating_sub(prefix.len()) } else { 0 };
                format!("{prefix}{:0>width$}", radix_text(unsigned(it), radix))
            }
            ('e' | 'f' | 'g', _, Some(it @ Any(_, b"F" | b"D")), _) => self.real(it.real()),
            (conversion, Some(object), ..) => {
                return Err(t.error(
                    "IllegalFormatConversionException",
                    format_args!("{conversion} != {}", name(object.class)?),
                ));
            }
        };
        Ok(utf16(&text))
    }
}

/// `String.format`, with an array of values or null.
pub(super) fn format<'w>(
    t: &mut Thread<'_, 'w>,
    mut text: &[u16],
    values: Value<'w>,
) -> Exec<'w, Vec<u16>> {
    let (mut result, mut ordinary, mut last) = (Vec::new(), 0.., None);
    while let Some(&unit) = text.split_off_first() {
        if unit != u16::from(b'%') {
            result.push(unit);
            continue;
        }
        let specifier = Specifier::read(&mut text)
            .ok_or_else(|| t.unworded("UnknownFormatConversionException"))?;
        let conversion = specifier.conversion;
        if !"nsSbBhHcCdxXoeEfgGaAtT%".contains(conversion) {
            return Err(t.error(
                "UnknownFormatConversionException",
                format_args!("Conversion = '{conversion}'"),
            ));
        }
        if !specifier.is_legal() || "aAtT".contains(conversion) {
            return Err(Stop::unsupported(format_args!(
                "the format specifier {:?}",
                specifier.text
            ))
            .into());
        }
        let mut piece = match conversion {
            'n' => utf16("\n"),
            '%' => utf16("%"),
            _ => {
                last = if specifier.has('<') {
                    last
                } else {
                    specifier.index.or_else(|| ordinary.next())
                };
                let value = last.and_then(|at| {
                    values.object().map_or(Some(Value::NULL), |it| Some(it.slots.get(at)?.get()))
                });
                let missing = || {
                    t.error(
                        "MissingFormatArgumentException",
                        format_args!("Format specifier '{}'", specifier.text),
                    )
                };
                let value = value.ok_or_else(missing)?;
                let mut piece = specifier.convert(t, value)?;
                let is_cut = "sSbBhH".contains(conversion) || value.object().is_none();
                piece.truncate(specifier.precision.filter(|_| is_cut).unwrap_or(usize::MAX));
                piece
            }
        };
        if conversion.is_ascii_uppercase() {
            piece = recased(&piece, str::to_uppercase);
        }
        t.afford(specifier.width + piece.len())?;
        let padding = vec![u16::from(b' '); specifier.width.saturating_sub(piece.len())];
        result
            .extend(if specifier.has('-') { [piece, padding] } else { [padding, piece] }.concat());
    }
    Ok(result)
}
