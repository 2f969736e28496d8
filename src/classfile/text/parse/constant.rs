//! Names and constants.

use std::str::FromStr;
use std::sync::Arc;

use super::{Number, Parsed, Parser, hexadecimal, number};
use crate::classfile::model::{Const, DynamicRef, RawEntry};
use crate::classfile::text::words::{Context, REFERENCE_KINDS, TAGS, with_name};
use crate::classfile::{Tag, Text};

/// Splits `x:I` or `f()V`, and tells whether it was the former.
fn split_signature(word: &str) -> Option<(Text, Text, bool)> {
    if let Some((name, descriptor)) = word.split_once(':') {
        return Some((name.into(), descriptor.into(), true));
    }
    let (name, descriptor) = word.split_at(word.find('(').filter(|&at| at > 0)?);
    Some((name.into(), descriptor.into(), false))
}

/// The bytes of the escape at the start of `text`, and its length without the backslash.
fn escape(text: &str) -> Option<(Text, usize)> {
    Some(match text.get(..1)? {
        same @ ("\\" | "\"") => (same.into(), 1),
        "n" => ("\n".into(), 1),
        "t" => ("\t".into(), 1),
        "x" => (hexadecimal(text.get(1..3)?)?.into(), 3),
        "u" => {
            let unit = hexadecimal(text.get(1..5)?)?.try_into().ok()?;
            (Text::from_units([u16::from_be_bytes(unit)]), 5)
        }
        _ => return None,
    })
}

impl Parser<'_> {
    /// A word, or a string in quotes.
    pub fn name(&mut self) -> Parsed<Text> {
        if self.at_quoted() {
            return self.quoted();
        }
        let word = Some(self.word()).filter(|word| !matches!(*word, "" | "{" | "@"));
        self.require(word.map(Text::from), "a name")
    }

    fn quoted(&mut self) -> Parsed<Text> {
        let mut bytes = Vec::new();
        let mut rest = &self.text[self.start + 1..self.end];
        while let Some(at) = rest.find(['"', '\\']) {
            bytes.extend_from_slice(&Text::encode(&rest[..at]));
            if rest[at..].starts_with('"') {
                self.advance();
                return Ok(bytes.into());
            }
            let (escaped, length) = escape(&rest[at + 1..]).ok_or_else(|| {
                let message = r#"expected one of the escapes \\ \" \n \t \xXX \uXXXX"#;
                self.error_at(self.end - rest.len() + at, message)
            })?;
            bytes.extend_from_slice(&escaped);
            rest = &rest[at + 1 + length..];
        }
        Err(self.error_at(self.start, "this string has no closing quote on its line"))
    }

    /// `x:I` or `f()V`, if that follows.
    pub(super) fn joined_signature(&mut self) -> Option<(Text, Text)> {
        self.take(split_signature(self.word())).map(|(name, descriptor, _)| (name, descriptor))
    }

    /// A name and a descriptor, as one word or as two names.
    fn signature(&mut self) -> Parsed<(Text, Text)> {
        self.joined_signature().map_or_else(|| Ok((self.name()?, self.name()?)), Ok)
    }

    /// `A.x:I` or `A.f()V`. Without a `tag`, the former is a field and the latter a `method`.
    fn joined_member(&mut self, tag: Option<Tag>, method: Tag) -> Parsed<Const> {
        let member = self.word().split_once('.').and_then(|(class, signature)| {
            let (name, descriptor, colon) = split_signature(signature)?;
            let tag = tag.unwrap_or(if colon { Tag::Fieldref } else { method });
            Some(Const::member(tag, class, name, descriptor))
        });
        self.require(member, "a reference such as `p/A.f()V` or `p/A.x:I`")
    }

    pub(super) fn constant(&mut self, context: Context) -> Parsed<Const> {
        if let Some(digits) = self.word().strip_prefix('#') {
            self.require(number(digits).map(Const::Index), "an index from #0 to #65535")
        } else if self.eat("none") {
            Ok(Const::NONE)
        } else if self.eat("entry") {
            let tag = self.number()?;
            let operands = self.list(|parser| parser.constant(Context::ITEM))?;
            Ok(Const::Raw(Arc::new(RawEntry { tag, operands })))
        } else if let Some(tag) = self.one_of(TAGS) {
            self.tagged(tag)
        } else if self.at_quoted() {
            Ok(with_name(context.quoted, self.quoted()?))
        } else if self.at_number() || !self.more() {
            Err(self.expected("a constant such as `p/A`, `p/A.f()V`, `\"text\"` or `int 1`"))
        } else if self.word().contains('.') {
            self.joined_member(None, context.method)
        } else {
            Ok(with_name(context.bare, self.name()?))
        }
    }

    /// What follows the keyword of a constant.
    pub(super) fn tagged(&mut self, tag: Tag) -> Parsed<Const> {
        Ok(match tag {
            Tag::Integer => Const::Integer(self.number()?),
            Tag::Long => Const::Long(self.number()?),
            Tag::Float => Const::Float(self.floating(f32::to_bits)?),
            Tag::Double => Const::Double(self.floating(f64::to_bits)?),
            Tag::NameAndType => Const::NameAndType(Arc::new(self.signature()?)),
            Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref => {
                if self.word().contains('.') {
                    return self.joined_member(Some(tag), tag);
                }
                let (class, (name, descriptor)) = (self.name()?, self.signature()?);
                Const::member(tag, class, name, descriptor)
            }
            Tag::MethodHandle => {
                let kind = self.named_number(REFERENCE_KINDS, "a kind such as `invokestatic`")?;
                let context = Context::of_reference_kind(kind);
                Const::MethodHandle(kind, Arc::new(self.nested(|inner| inner.constant(context))?))
            }
            Tag::Dynamic | Tag::InvokeDynamic => {
                let (bootstrap, (name, descriptor)) = (self.number()?, self.signature()?);
                Const::Dynamic(Arc::new(DynamicRef { tag, bootstrap, name, descriptor }))
            }
            Tag::Utf8 | Tag::Class | Tag::String | Tag::MethodType | Tag::Module | Tag::Package => {
                with_name(tag, self.name()?)
            }
        })
    }

    /// One of a table's keywords, or a number.
    pub(super) fn named_number<N>(&mut self, table: &[(&str, N)], what: &str) -> Parsed<N>
    where
        N: Number + Copy,
    {
        self.one_of(table).map_or_else(|| self.require(number(self.word()), what), Ok)
    }

    fn floating<F: FromStr, B: Number>(&mut self, to_bits: fn(F) -> B) -> Parsed<B> {
        let word = self.word();
        let bits = word.parse().ok().map(to_bits).or_else(|| number(word));
        self.require(bits, "a floating-point number, or its bits in hexadecimal")
    }
}
