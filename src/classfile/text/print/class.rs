//! Classes, members and attributes.

use super::Printer;
use crate::classfile::model::{Attribute, Class, Code, Const, Item, Member, Source};
use crate::classfile::read::MAGIC;
use crate::classfile::text::words::{
    CLASS_FLAGS, Context, FIELD_FLAGS, METHOD_FLAGS, Table, width,
};

/// The code, if this is an ordinary Code attribute.
fn ordinary_code(attribute: &Attribute) -> Option<&Code> {
    match attribute {
        Attribute { name: Const::Utf8(name), items, skew: 0 } if name == "Code" => match &items[..]
        {
            [Item::Code(code)] => Some(code),
            _ => None,
        },
        _ => None,
    }
}

impl Printer {
    /// Prints a class. `clauses` may add to its first line.
    pub fn source(&mut self, source: &Source, clauses: impl FnOnce(&mut Self)) {
        match source {
            Source::Bytes(bytes) => {
                clauses(self.word("bytes"));
                self.bytes(bytes);
            }
            Source::Model(class) => {
                clauses(self.header(class));
                let start = self.out.len();
                self.block(|printer| printer.body(class));
                if &self.out[start..] == " {}" {
                    self.out.truncate(start);
                }
            }
        }
    }

    fn header(&mut self, class: &Class) -> &mut Self {
        self.word("class").flags(class.flags, CLASS_FLAGS);
        self.constant(&class.this_class, Context::CLASS);
        if class.super_class.class_name().is_none_or(|name| name != "java/lang/Object") {
            self.word("extends").constant(&class.super_class, Context::CLASS);
        }
        self.word_if(!class.interfaces.is_empty(), "implements");
        for interface in &class.interfaces {
            self.constant(interface, Context::CLASS);
        }
        match class.version.minor {
            0 => self.word("version").word(class.version.major),
            _ => self.word("version").word(class.version),
        }
    }

    fn body(&mut self, class: &Class) {
        if class.magic != MAGIC {
            self.line().word(format_args!("magic {:#010x}", class.magic));
        }
        for field in &class.fields {
            self.line().word("field").member(field, FIELD_FLAGS);
        }
        for method in &class.methods {
            self.line().word("method").member(method, METHOD_FLAGS);
        }
        self.attributes(&class.attributes);
        if !class.pool.is_empty() {
            self.line().word("pool").pool(&class.pool, true);
        }
        if !class.pool_tail.is_empty() {
            self.line().word("pool tail").pool(&class.pool_tail, false);
        }
        if class.pool_skew != 0 {
            self.line().word("pool").skew(class.pool_skew);
        }
        if !class.trailing.is_empty() {
            self.line().word("trailing").bytes(&class.trailing);
        }
        if class.cut != 0 {
            self.line().word("cut").word(class.cut);
        }
    }

    fn flags(&mut self, mut flags: u16, names: Table<u16>) -> &mut Self {
        for &(name, flag) in names {
            self.word_if(flags & flag != 0, name);
            flags &= !flag;
        }
        self.word_if(flags != 0, format_args!("{flags:#06x}"))
    }

    fn pool(&mut self, entries: &[Const], numbered: bool) {
        let (mut index, mut passed) = (1, 0);
        let before = |printer: &mut Self, at: usize| {
            index += entries[passed..at].iter().map(width).sum::<usize>();
            passed = at;
            printer.line().word_if(numbered, format_args!("#{index}"));
        };
        self.short_block(|printer| {
            printer.runs(entries, before, |printer, entry| {
                printer.constant(entry, Context::ITEM);
            });
        });
    }

    fn member(&mut self, member: &Member, flag_names: Table<u16>) {
        self.flags(member.flags, flag_names);
        match (&member.name, &member.descriptor) {
            (Const::Utf8(name), Const::Utf8(descriptor)) => self.signature(name, descriptor),
            (name, other) => self.constant(name, Context::NAME).constant(other, Context::NAME),
        };
        match &member.attributes[..] {
            [] => {}
            [only] if let Some(code) = ordinary_code(only) => self.code(code),
            attributes => self.short_block(|printer| printer.attributes(attributes)),
        }
    }

    pub(super) fn attributes(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            self.line();
            if ordinary_code(attribute).is_none() {
                self.word("attribute").constant(&attribute.name, Context::NAME);
            }
            self.skew(attribute.skew).items(&attribute.items);
        }
    }

    fn items(&mut self, items: &[Item]) {
        for (at, item) in items.iter().enumerate() {
            match item {
                // The tag of an annotation's element value (4.7.16.1) is a character.
                &Item::U1(tag @ (b'@'..=b'[' | b'a'..=b'z'))
                    if tag == b'[' || matches!(items.get(at + 1), Some(Item::Const(_))) =>
                {
                    self.word(format_args!("'{}'", char::from(tag)));
                }
                Item::U1(value) => _ = self.word("byte").word(value),
                Item::U2(value) => _ = self.word(value),
                Item::Const(constant) => _ = self.constant(constant, Context::ITEM),
                Item::Pc(pos) => _ = self.word("at").pos(*pos),
                Item::Span(start, end) => _ = self.word("span").pos(*start).pos(*end),
                Item::List1(rows) => self.word("byte").rows(rows),
                Item::List2(rows) => self.rows(rows),
                Item::Attributes(attributes) => {
                    self.word("attributes").short_block(|printer| printer.attributes(attributes));
                }
                Item::Code(code) => self.word("code").code(code),
                Item::Frames => _ = self.word("frames"),
                Item::Bytes(bytes) => self.word("bytes").bytes(bytes),
            }
        }
    }

    fn rows(&mut self, rows: &[Vec<Item>]) {
        self.short_block(|printer| {
            for row in rows {
                printer.line().word_if(row.is_empty(), "empty").items(row);
            }
        });
    }
}
