//! Names and constants.

use std::fmt::{Debug, Display, LowerHex};

use super::Printer;
use crate::classfile::model::{Const, MemberRef};
use crate::classfile::text::words::{Context, REFERENCE_KINDS, TAGS, in_one_case, named, spelling};
use crate::classfile::{Escaped, Tag, Text, Units};

/// Whether the text can be part of a word. It has no mark that separates parts, and no escape.
fn is_part(text: &[u8]) -> bool {
    let plain = |c: char| c.is_alphanumeric() || "/$_<>[;)-".contains(c);
    !text.is_empty()
        && Units(text).all(|unit| {
            unit.is_ok_and(|unit| {
                !unit.overlong && char::from_u32(unit.value.into()).is_some_and(plain)
            })
        })
}

/// Whether the text can start a word, which must not look like a number or a comment.
fn is_start(text: &[u8]) -> bool {
    is_part(text) && !matches!(text, [b'0'..=b'9' | b'-' | b'/', ..])
}

fn is_method_descriptor(text: &[u8]) -> bool {
    text.strip_prefix(b"(").is_some_and(is_part)
}

/// Whether the text can stand without quotes. What looks like a keyword cannot, even if it is none.
fn is_word(text: &[u8]) -> bool {
    let letters = text.len() > 1 && text.iter().all(u8::is_ascii_alphabetic);
    let keyword = (letters || text.eq_ignore_ascii_case(b"utf8")) && in_one_case(text);
    (is_start(text) && !keyword) || is_method_descriptor(text)
}

/// What joins a descriptor to a name in one word, if it can be joined.
fn joint(descriptor: &[u8]) -> Option<&'static str> {
    if is_method_descriptor(descriptor) { Some("") } else { is_part(descriptor).then_some(":") }
}

impl Printer {
    pub fn quoted(&mut self, text: &[u8]) -> &mut Self {
        self.word(format_args!("\"{}\"", Escaped(text)))
    }

    /// A name, in quotes if it needs them.
    pub fn name(&mut self, text: &[u8]) -> &mut Self {
        if is_word(text) { self.word(Escaped(text)) } else { self.quoted(text) }
    }

    /// `A.f`, or else two names.
    pub fn qualified(&mut self, class: &Text, name: &Text) -> &mut Self {
        if is_start(class) && is_part(name) {
            self.word(format_args!("{class}.{name}"))
        } else {
            self.name(class).name(name)
        }
    }

    /// `x:I` or `f()V`, or else two names.
    pub(super) fn signature(&mut self, name: &Text, descriptor: &Text) -> &mut Self {
        match joint(descriptor).filter(|_| is_start(name)) {
            Some(joint) => self.word(format_args!("{name}{joint}{descriptor}")),
            None => self.name(name).name(descriptor),
        }
    }

    /// A table's keyword for a number, or else the number.
    pub(super) fn named_number<N>(&mut self, table: &[(&'static str, N)], number: N) -> &mut Self
    where
        N: Display + PartialEq,
    {
        match spelling(table, &number) {
            Some(word) => self.word(word),
            None => self.word(number),
        }
    }

    fn tag(&mut self, tag: Tag) -> &mut Self {
        self.words(spelling(TAGS, &tag))
    }

    pub(super) fn constant(&mut self, constant: &Const, context: Context) -> &mut Self {
        match constant {
            Const::Index(0) => self.word("none"),
            Const::Index(index) => self.word(format_args!("#{index}")),
            Const::Integer(value) => self.tag(Tag::Integer).word(value),
            Const::Long(value) => self.tag(Tag::Long).word(value),
            &Const::Float(bits) => {
                let value = f32::from_bits(bits);
                self.tag(Tag::Float).floating(value, bits, value.is_nan() && bits != 0x7fc0 << 16)
            }
            &Const::Double(bits) => {
                let value = f64::from_bits(bits);
                self.tag(Tag::Double).floating(value, bits, value.is_nan() && bits != 0x7ff8 << 48)
            }
            Const::NameAndType(pair) => self.tag(Tag::NameAndType).signature(&pair.0, &pair.1),
            Const::Member(member) => self.member_ref(member, context),
            Const::MethodHandle(kind, member) => {
                self.tag(Tag::MethodHandle).named_number(REFERENCE_KINDS, *kind);
                self.constant(member, Context::of_reference_kind(*kind))
            }
            Const::Dynamic(it) if matches!(it.tag, Tag::Dynamic | Tag::InvokeDynamic) => {
                self.tag(it.tag).word(it.bootstrap).signature(&it.name, &it.descriptor)
            }
            Const::Dynamic(it) => {
                self.mistagged(it.tag, Const::Index(it.bootstrap), &it.name, &it.descriptor)
            }
            Const::Raw(entry) => self.entry(entry.tag, &entry.operands),
            _ => match named(constant) {
                Some((tag, text)) if tag == context.bare && is_word(text) => self.name(text),
                Some((tag, text)) if tag == context.quoted => self.quoted(text),
                Some((tag @ (Tag::String | Tag::Utf8), text)) => self.tag(tag).quoted(text),
                Some((tag, text)) => self.tag(tag).name(text),
                None => self,
            },
        }
    }

    fn floating(&mut self, value: impl Debug, bits: impl LowerHex, odd_nan: bool) -> &mut Self {
        match odd_nan {
            true => self.word(format_args!("{bits:#x}")),
            false => self.word(format_args!("{value:?}")),
        }
    }

    fn member_ref(&mut self, member: &MemberRef, context: Context) -> &mut Self {
        let MemberRef { tag, class, name, descriptor } = member;
        if !matches!(tag, Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref) {
            return self.mistagged(*tag, Const::class(class), name, descriptor);
        }
        let Some(joint) = joint(descriptor).filter(|_| is_start(class) && is_part(name)) else {
            return self.tag(*tag).name(class).signature(name, descriptor);
        };
        let implied = if joint.is_empty() { context.method } else { Tag::Fieldref };
        // Where a member is named, the bare word would be its name and descriptor.
        if *tag != implied || context == Context::NAME {
            self.tag(*tag);
        }
        self.qualified(class, name).glue(joint).glue(descriptor)
    }

    /// A reference that has the tag of another kind of constant.
    fn mistagged(&mut self, tag: Tag, first: Const, name: &Text, descriptor: &Text) -> &mut Self {
        let second = Const::NameAndType((name.clone(), descriptor.clone()).into());
        self.entry(tag as u8, &[first, second])
    }

    fn entry(&mut self, tag: u8, operands: &[Const]) -> &mut Self {
        self.word("entry").word(tag).short_block(|printer| {
            for operand in operands {
                printer.line().constant(operand, Context::ITEM);
            }
        });
        self
    }
}
