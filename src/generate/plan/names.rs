//! Legal names, plain and odd (JVMS 4.2).

use crate::classfile::Text;
use crate::generate::Choices;

/// Odd beginnings for any name. The first few keep it a Java identifier.
const ODD: &[&[u8]] = &[
    b"$",
    b"_",
    "\u{e9}".as_bytes(),
    "\u{4e16}".as_bytes(),
    b"a-",
    b"1",
    b"a b",
    b"(",
    b")",
    b"L",
    b"]",
    b"+",
    b"@",
    // A supplementary character.
    b"\xed\xa0\xbd\xed\xb8\x80",
];
const IDENTIFIERS: usize = 4;

/// More of them for members, whose names never become those of files: NUL and a lone surrogate.
const ODDER: &[&[u8]] = &[b"\xc0\x80", b"\xed\xa0\x80", b"\\", b"\"", b"\n", b"*", b":", b"init"];

/// How far a name may stray from those of the Java language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Oddness {
    Plain,
    Identifier,
    Any,
}

impl Oddness {
    fn prefix(self, choices: &mut Choices, more: &[&[&'static [u8]]]) -> &'static [u8] {
        let odd = choices.chance(1, 2);
        let count = match self {
            Oddness::Identifier if odd => IDENTIFIERS,
            Oddness::Any if odd => usize::MAX,
            _ => return b"",
        };
        let all = ODD.iter().chain(more.iter().copied().flatten());
        choices.choose(all.take(count)).map_or(b"", |prefix| prefix)
    }

    /// The name of class number `index`.
    pub fn class(self, choices: &mut Choices, package: &[u8], index: usize) -> Text {
        Text::concat(&[package, self.prefix(choices, &[]), &[b'A' + index as u8]])
    }

    /// The name of field number `index`. Unlike a method's, it may hold angle brackets.
    pub fn field(self, choices: &mut Choices, index: usize) -> Text {
        match self.prefix(choices, &[ODDER, &[b"<", b">", b"<init>", b"<clinit>"]]) {
            // Nothing else has the name yet.
            whole @ (b"<init>" | b"<clinit>") if index == 0 => whole.into(),
            prefix => numbered(prefix, b'f', index),
        }
    }

    /// The name of method number `index`.
    pub fn method(self, choices: &mut Choices, index: usize) -> Text {
        numbered(self.prefix(choices, &[ODDER]), b'm', index)
    }
}

fn numbered(prefix: &[u8], letter: u8, index: usize) -> Text {
    let [tens, ones] = [index / 10 % 10, index % 10].map(|digit| b'0' + digit as u8);
    Text::concat(&[prefix, &[letter], &[tens, ones][usize::from(index < 10)..]])
}
