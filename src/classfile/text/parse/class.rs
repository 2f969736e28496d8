//! Classes, members and attributes.

use std::iter;

use super::{Parsed, Parser, number};
use crate::classfile::Version;
use crate::classfile::model::{Attribute, Class, Const, Item, Member, Source};
use crate::classfile::text::words::{
    CLASS_FLAGS, Context, FIELD_FLAGS, METHOD_FLAGS, Table, width,
};

/// The version of a class that states none.
const DEFAULT_MAJOR: u16 = 52;

/// The words that end a list of interfaces. The last three start a case's clauses.
const CLAUSES: [&str; 7] = ["{", "extends", "implements", "version", "in", "late", "as"];

impl Parser<'_> {
    /// Reads a class. `clause` may take further clauses of its first line, and says if it did.
    pub fn source(&mut self, mut clause: impl FnMut(&mut Self) -> Parsed<bool>) -> Parsed<Source> {
        if self.eat("bytes") {
            while clause(self)? {}
            return self.bytes().map(Source::Bytes);
        }
        self.require(self.at("class").then_some(()), "`class` or `bytes`")?;
        let mut class = Class::new(DEFAULT_MAJOR, self.flags(CLASS_FLAGS)?, "");
        class.this_class = self.constant(Context::CLASS)?;
        while self.more() && !self.at("{") {
            if !self.class_clause(&mut class)? && !clause(self)? {
                return Err(self.expected("`extends`, `implements`, `version` or `{`"));
            }
        }
        if self.more() {
            self.block(|parser| parser.class_statement(&mut class))?;
        }
        Ok(class.into())
    }

    fn class_clause(&mut self, class: &mut Class) -> Parsed<bool> {
        if self.eat("extends") {
            class.super_class = self.constant(Context::CLASS)?;
        } else if self.eat("implements") {
            class.interfaces.push(self.constant(Context::CLASS)?);
            while self.more() && !CLAUSES.iter().any(|word| self.at(word)) {
                class.interfaces.push(self.constant(Context::CLASS)?);
            }
        } else if self.eat("version") {
            let (major, minor) = self.word().split_once('.').unwrap_or((self.word(), "0"));
            let (major, minor) =
                self.require(number(major).zip(number(minor)), "a version such as 52 or 45.3")?;
            class.version = Version { major, minor };
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn class_statement(&mut self, class: &mut Class) -> Parsed {
        if self.eat("field") {
            class.fields.push(self.member(FIELD_FLAGS)?);
        } else if self.eat("method") {
            class.methods.push(self.member(METHOD_FLAGS)?);
        } else if self.at_attribute() {
            class.attributes.push(self.attribute()?);
        } else if self.eat("pool") {
            if self.at("skew") {
                class.pool_skew = self.skew()?;
            } else if self.eat("tail") {
                self.pool(&mut class.pool_tail)?;
            } else {
                self.pool(&mut class.pool)?;
            }
        } else if self.eat("magic") {
            class.magic = self.number()?;
        } else if self.eat("trailing") {
            class.trailing = self.bytes()?;
        } else if self.eat("cut") {
            class.cut = self.number()?;
        } else {
            return Err(self.expected("`field`, `method`, `attribute`, `pool` or `}`"));
        }
        Ok(())
    }

    fn flags(&mut self, names: Table<u16>) -> Parsed<u16> {
        let mut flags = 0;
        loop {
            flags |= match self.one_of(names) {
                Some(flag) => flag,
                None if self.at_number() => self.number()?,
                None => return Ok(flags),
            };
        }
    }

    fn pool(&mut self, entries: &mut Vec<Const>) -> Parsed {
        if !entries.is_empty() {
            return Err(self.error_at(self.start, "this part of the pool is already listed"));
        }
        let mut next = 1;
        self.block(|parser| {
            if let Some(index) = parser.word().strip_prefix('#') {
                let right = (index.parse() == Ok(next)).then_some(());
                parser.require(right, format_args!("#{next}, which is this entry's index"))?;
            }
            let (entry, count) = parser.counted(|parser| parser.constant(Context::ITEM))?;
            next += count * width(&entry);
            entries.extend(iter::repeat_n(entry, count));
            Ok(())
        })
    }

    fn member(&mut self, flag_names: Table<u16>) -> Parsed<Member> {
        let flags = self.flags(flag_names)?;
        let (name, descriptor) = match self.joined_signature() {
            Some((name, descriptor)) => (Const::Utf8(name), Const::Utf8(descriptor)),
            None => (self.constant(Context::NAME)?, self.constant(Context::NAME)?),
        };
        let mut member = Member { flags, name, descriptor, attributes: Vec::new() };
        if self.at("stack") {
            member = member.with_code(self.code()?);
        } else if self.at("{") {
            member.attributes = self.list(Self::attribute)?;
        } else if self.more() {
            return Err(self.expected("`stack`, `{` or the end of the line"));
        }
        Ok(member)
    }

    pub(super) fn at_attribute(&self) -> bool {
        self.at("attribute") || self.at("code")
    }

    pub(super) fn attribute(&mut self) -> Parsed<Attribute> {
        if self.at("code") {
            return Ok(Attribute::new("Code", vec![self.item()?]));
        }
        let what = "`attribute` or `code` (instructions need `stack N locals N` before the `{`)";
        self.require(self.at("attribute").then_some(()), what)?;
        let (name, skew) = (self.constant(Context::NAME)?, self.skew()?);
        Ok(Attribute { name, skew, items: self.items()? })
    }

    fn items(&mut self) -> Parsed<Vec<Item>> {
        iter::from_fn(|| self.more().then(|| self.item())).collect()
    }

    fn rows(&mut self) -> Parsed<Vec<Vec<Item>>> {
        self.list(|parser| if parser.eat("empty") { Ok(Vec::new()) } else { parser.items() })
    }

    fn item(&mut self) -> Parsed<Item> {
        Ok(if let &[b'\'', byte, b'\''] = self.word().as_bytes() {
            self.advance();
            Item::U1(byte)
        } else if self.at_number() {
            Item::U2(self.number()?)
        } else if self.at("{") {
            Item::List2(self.rows()?)
        } else if self.eat("byte") {
            if self.at("{") { Item::List1(self.rows()?) } else { Item::U1(self.number()?) }
        } else if self.eat("at") {
            Item::Pc(self.pos()?)
        } else if self.eat("span") {
            Item::Span(self.pos()?, self.pos()?)
        } else if self.eat("attributes") {
            Item::Attributes(self.list(Self::attribute)?)
        } else if self.eat("code") {
            Item::Code(Box::new(self.code()?))
        } else if self.eat("frames") {
            Item::Frames
        } else if self.eat("bytes") {
            Item::Bytes(self.bytes()?)
        } else {
            Item::Const(self.constant(Context::ITEM)?)
        })
    }
}
