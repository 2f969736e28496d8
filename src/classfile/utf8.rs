//! Strings as class files hold them: modified UTF-8 (JVMS 4.4.7), not necessarily well formed.

use std::borrow::Borrow;
use std::fmt::{self, Write};
use std::ops::Deref;

use hipstr::HipByt;

/// The bytes of a name, descriptor or string. Cheap to clone; short ones need no allocation.
///
/// It displays [`Escaped`], since names from class files are untrusted.
///
/// ```
/// let name = classcheck::Text::from("a\0");
/// assert_eq!(&name[..], b"a\xc0\x80");
/// assert_eq!(name.to_string(), r"a\u0000");
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text(HipByt<'static>);

impl Text {
    /// Wraps a literal without copying it. The literal holds no NUL and no supplementary
    /// character, which modified UTF-8 spells differently.
    pub(crate) const fn literal(text: &'static str) -> Text {
        Text(HipByt::from_static(text.as_bytes()))
    }

    /// Encodes a string.
    pub(crate) fn encode(text: &str) -> Text {
        if text.bytes().fold(true, |plain, byte| plain & (1..0xf0).contains(&byte)) {
            Text::from(text.as_bytes())
        } else {
            Text::from_units(text.encode_utf16())
        }
    }

    /// Encodes UTF-16 code units, lone surrogates included.
    ///
    /// ```
    /// # use classcheck::Text;
    /// assert_eq!(&Text::from_units([0xd800])[..], b"\xed\xa0\x80");
    /// ```
    pub fn from_units(units: impl IntoIterator<Item = u16>) -> Text {
        let mut bytes = Vec::new();
        for unit in units {
            let tail = |shift: u16| 0x80 | (unit >> shift & 0x3f) as u8;
            match unit {
                1..0x80 => bytes.push(unit as u8),
                ..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
                _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
            }
        }
        Text::from(bytes)
    }

    /// Joins pieces, as when a descriptor is built from a name.
    pub(crate) fn concat(pieces: &[&[u8]]) -> Text {
        Text(HipByt::concat_slices(pieces))
    }

    /// The UTF-16 code units. A malformed byte gives U+FFFD.
    ///
    /// ```
    /// # use classcheck::Text;
    /// assert!(Text::from("é").units().eq([0xe9]));
    /// ```
    pub fn units(&self) -> impl Iterator<Item = u16> + '_ {
        Units(self).map(|unit| unit.map_or(0xfffd, |unit| unit.value))
    }

    /// The string, with U+FFFD for whatever Unicode cannot hold. Nothing is escaped.
    ///
    /// ```
    /// # use classcheck::Text;
    /// assert_eq!(Text::from_units([0x41, 0xd800]).to_string_lossy(), "A\u{fffd}");
    /// ```
    pub fn to_string_lossy(&self) -> String {
        char::decode_utf16(self.units()).map(|c| c.unwrap_or('\u{fffd}')).collect()
    }
}

impl Deref for Text {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.0.as_slice()
    }
}

impl Borrow<[u8]> for Text {
    fn borrow(&self) -> &[u8] {
        self
    }
}

// Hashes as its bytes do, as `Borrow` requires.
impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        &self[..] == other.as_bytes()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        Text::encode(text)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Text {
        Text::encode(&text)
    }
}

impl From<&Text> for Text {
    fn from(text: &Text) -> Text {
        text.clone()
    }
}

impl From<&[u8]> for Text {
    fn from(bytes: &[u8]) -> Text {
        Text(bytes.into())
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Text {
        Text(bytes.into())
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Escaped(self).fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// One decoded UTF-16 code unit.
#[derive(Clone, Copy)]
pub(crate) struct Unit {
    pub value: u16,
    /// Whether it took more bytes than 4.4.7 gives it.
    pub overlong: bool,
    pub length: usize,
}

/// Decodes modified UTF-8. A byte that starts no sequence is yielded as an error.
pub(crate) struct Units<'a>(pub &'a [u8]);

impl Iterator for Units<'_> {
    type Item = Result<Unit, u8>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let bits = |byte: u8, mask: u8, shift: u16| u16::from(byte & mask) << shift;
        let (value, length, least) = match *self.0 {
            [] => return None,
            [x @ 1..0x80, ..] => (u16::from(x), 1, 0),
            [0xc0, 0x80, ..] => (0, 2, 0),
            [x @ 0xc0..0xe0, y @ 0x80..0xc0, ..] => (bits(x, 0x1f, 6) | bits(y, 0x3f, 0), 2, 0x80),
            [x @ 0xe0..0xf0, y @ 0x80..0xc0, z @ 0x80..0xc0, ..] => {
                (bits(x, 0x0f, 12) | bits(y, 0x3f, 6) | bits(z, 0x3f, 0), 3, 0x800)
            }
            [byte, ..] => {
                self.0 = &self.0[1..];
                return Some(Err(byte));
            }
        };
        self.0 = &self.0[length..];
        Some(Ok(Unit { value, overlong: value < least, length }))
    }
}

/// Displays modified UTF-8 so that it is harmless on a terminal and loses nothing.
///
/// Printable ASCII, letters and digits stand for themselves. `\` and `"` get a backslash, any
/// other code unit is `\uXXXX`, and each byte of a malformed or overlong sequence is `\xXX`.
#[derive(Clone, Copy)]
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut at = 0;
        for unit in Units(self.0) {
            let bytes = &self.0[at..at + unit.map_or(1, |unit| unit.length)];
            at += bytes.len();
            match unit {
                Ok(Unit { value, overlong: false, .. }) => match char::from_u32(value.into()) {
                    Some(c @ ('\\' | '"')) => write!(f, "\\{c}")?,
                    Some(c) if matches!(c, ' '..='~') || c.is_alphanumeric() => f.write_char(c)?,
                    _ => write!(f, "\\u{value:04x}")?,
                },
                _ => bytes.iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nul_takes_two_bytes_and_a_supplementary_character_six() {
        let text = Text::encode("\0\u{1f600}");
        assert_eq!(&text[..], b"\xc0\x80\xed\xa0\xbd\xed\xb8\x80");
        assert_eq!(text.units().collect::<Vec<_>>(), [0, 0xd83d, 0xde00]);
    }

    #[test]
    fn a_lone_surrogate_is_kept() {
        let text = Text::from_units([0xd800]);
        assert_eq!(text.units().collect::<Vec<_>>(), [0xd800]);
        assert_eq!(text.to_string(), "\\ud800");
    }

    #[test]
    fn display_is_harmless() {
        let shown = Escaped(b"\x1b[2J\xc3\xa9\xe2\x80\xae\xc1\x81\xff\"").to_string();
        assert_eq!(shown, r#"\u001b[2Jé\u202e\xc1\x81\xff\""#);
    }
}
