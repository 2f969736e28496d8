//! Character.

use unicode_properties::GeneralCategory::{self, *};
use unicode_properties::UnicodeGeneralCategory;

use super::prelude::*;

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("Character"), t, c;
        PUBLIC | STATIC => {
            "isDigit({C,I})Z" (code: i32) => category(code) == DecimalNumber;
            "isLetter({C,I})Z" (code: i32) => is_letter(code);
            "isLetterOrDigit({C,I})Z" (code: i32) => is_letter(code) || category(code) == DecimalNumber;
            "isAlphabetic(I)Z" (code: i32) => char_of(code).is_some_and(char::is_alphabetic);
            "isUpperCase({C,I})Z" (code: i32) => char_of(code).is_some_and(char::is_uppercase);
            "isLowerCase({C,I})Z" (code: i32) => char_of(code).is_some_and(char::is_lowercase);
            "isWhitespace({C,I})Z" (code: i32) => is_whitespace(code);
            "isSpaceChar({C,I})Z" (code: i32) => is_space(code);
            "isISOControl({C,I})Z" (code: i32) => category(code) == Control;
            "isJavaIdentifierStart({C,I})Z" (code: i32) => starts_identifier(code);
            "isJavaIdentifierPart({C,I})Z" (code: i32) => starts_identifier(code)
                || matches!(category(code), DecimalNumber | SpacingMark | NonspacingMark | Format)
                || matches!(code, 0..=8 | 0xe..=0x1b | 0x7f..=0x9f);
            "isSurrogate(C)Z" (code: i32) => (0xd800..0xe000).contains(&code);
            "isHighSurrogate(C)Z" (code: i32) => (0xd800..0xdc00).contains(&code);
            "isLowSurrogate(C)Z" (code: i32) => (0xdc00..0xe000).contains(&code);
            "toUpperCase({C,I})%" (code: i32) => recased(code, char::to_uppercase);
            "toLowerCase({C,I})%" (code: i32) => lower(code);
            "digit({C,I}I)I" (code: i32, radix: i32) => digit(c, code, radix)?;
            "getNumericValue({C,I})I" (code: i32) => digit(c, code, 36)?;
            "forDigit(II)C" (digit: i32, radix: i32) =>
                (2..=36)
                    .contains(&radix)
                    .then(|| char::from_digit(digit as u32, radix as u32))
                    .flatten()
                    .map_or(0, u32::from);
            "toCodePoint(CC)I" (high: u16, low: u16) =>
                0x10000 + ((i32::from(high) - 0xd800) << 10) + i32::from(low) - 0xdc00;
            "isSupplementaryCodePoint(I)Z" (code: i32) => (0x10000..0x110000).contains(&code);
            "charCount(I)I" (code: i32) => 1 + i32::from(code > 0xffff);
            "toChars(I)[C" (code: i32) => Array(encode(code));
            "toString(I)LString;" (code: i32) => encode(code);
        }
    }
}

fn char_of(code: i32) -> Option<char> {
    char::from_u32(code as u32)
}

fn category(code: i32) -> GeneralCategory {
    char_of(code).map_or(Surrogate, |it| it.general_category())
}

fn is_letter(code: i32) -> bool {
    matches!(
        category(code),
        UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter
    )
}

fn starts_identifier(code: i32) -> bool {
    is_letter(code)
        || matches!(category(code), LetterNumber | CurrencySymbol | ConnectorPunctuation)
}

fn is_space(code: i32) -> bool {
    matches!(category(code), SpaceSeparator | LineSeparator | ParagraphSeparator)
}

/// The spaces that do not break are left out.
pub(super) fn is_whitespace(code: i32) -> bool {
    matches!(code, 9..=13 | 0x1c..=0x1f)
        || is_space(code) && !matches!(code, 0xa0 | 0x2007 | 0x202f)
}

/// A character stays as it is if its other case takes several.
fn recased<I: ExactSizeIterator<Item = char>>(code: i32, change: fn(char) -> I) -> i32 {
    char_of(code)
        .map(change)
        .filter(|it| it.len() == 1)
        .and_then(|mut it| it.next())
        .map_or(code, |it| it as i32)
}

fn lower(code: i32) -> i32 {
    if code == 0x130 { 'i' as i32 } else { recased(code, char::to_lowercase) }
}

/// What characters are compared by where case is ignored.
pub(super) fn fold(unit: u16) -> u16 {
    lower(recased(unit.into(), char::to_uppercase)) as u16
}

fn digit<'w>(c: &Call<'_, 'w>, code: i32, radix: i32) -> Exec<'w, i32> {
    match char_of(code).filter(|_| (2..=36).contains(&radix)) {
        Some(it) if !it.is_ascii() && (it.is_numeric() || code > 0xff00) => {
            Err(c.unsupported("beyond ASCII"))
        }
        found => Ok(found.and_then(|it| it.to_digit(radix as u32)).map_or(-1, |it| it as i32)),
    }
}

/// The code units of a code point.
pub(super) fn encode(code: i32) -> Vec<u16> {
    char_of(code).map_or(vec![code as u16], |it| it.encode_utf16(&mut [0; 2]).into())
}

/// The first code point of a text.
pub(super) fn code_point_at(text: &[u16]) -> i32 {
    let first = char::decode_utf16(text.iter().copied()).next();
    first.map_or(0, |it| it.map_or_else(|lone| lone.unpaired_surrogate().into(), |it| it as i32))
}
