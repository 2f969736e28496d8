//! Builds a constant pool as constants are met.

use foldhash::HashMap;

use super::WriteError;
use crate::classfile::Tag;
use crate::classfile::model::{Const, RawEntry};

/// A constant, borrowed, so that the entries it implies need no allocation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Utf8(&'a [u8]),
    Narrow(Tag, u32),
    Wide(Tag, u64),
    Named(Tag, &'a [u8]),
    NameAndType(&'a [u8], &'a [u8]),
    Member(Tag, &'a [u8], &'a [u8], &'a [u8]),
    MethodHandle(u8, &'a Const),
    Dynamic(Tag, u16, &'a [u8], &'a [u8]),
    Raw(&'a RawEntry),
}

impl<'a> Key<'a> {
    /// The entry that a constant spells, or the index that it already is.
    fn of(constant: &'a Const) -> Result<Key<'a>, u16> {
        Ok(match constant {
            Const::Index(index) => return Err(*index),
            Const::Utf8(text) => Key::Utf8(text),
            Const::Integer(value) => Key::Narrow(Tag::Integer, *value as u32),
            Const::Float(bits) => Key::Narrow(Tag::Float, *bits),
            Const::Long(value) => Key::Wide(Tag::Long, *value as u64),
            Const::Double(bits) => Key::Wide(Tag::Double, *bits),
            Const::Class(text) => Key::Named(Tag::Class, text),
            Const::String(text) => Key::Named(Tag::String, text),
            Const::MethodType(text) => Key::Named(Tag::MethodType, text),
            Const::Module(text) => Key::Named(Tag::Module, text),
            Const::Package(text) => Key::Named(Tag::Package, text),
            Const::NameAndType(pair) => Key::NameAndType(&pair.0, &pair.1),
            Const::Member(m) => Key::Member(m.tag, &m.class, &m.name, &m.descriptor),
            Const::MethodHandle(kind, member) => Key::MethodHandle(*kind, member),
            Const::Dynamic(d) => Key::Dynamic(d.tag, d.bootstrap, &d.name, &d.descriptor),
            Const::Raw(entry) => Key::Raw(entry),
        })
    }
}

/// An entry gets its index when it is first met, and the entries that it refers to get theirs
/// only when it is written. So the caller decides which constants have the low indexes.
pub(super) struct Pool<'a> {
    entries: Vec<Key<'a>>,
    indexes: HashMap<Key<'a>, u16>,
    count: usize,
}

impl<'a> Pool<'a> {
    pub fn new() -> Pool<'a> {
        let indexes = HashMap::with_capacity_and_hasher(100, Default::default());
        Pool { entries: Vec::with_capacity(100), indexes, count: 1 }
    }

    /// Adds an entry even if an equal one exists.
    pub fn append(&mut self, constant: &'a Const) -> Result<(), WriteError> {
        let key = Key::of(constant).map_err(WriteError::IndexAsEntry)?;
        self.indexes.entry(key).or_insert(self.count as u16);
        self.push(key);
        Ok(())
    }

    pub fn index(&mut self, constant: &'a Const) -> u16 {
        Key::of(constant).map_or_else(|index| index, |key| self.intern(key))
    }

    pub fn utf8(&mut self, text: &'a [u8]) -> u16 {
        self.intern(Key::Utf8(text))
    }

    fn intern(&mut self, key: Key<'a>) -> u16 {
        let known = self.indexes.len();
        let index = *self.indexes.entry(key).or_insert(self.count as u16);
        if self.indexes.len() > known {
            self.push(key);
        }
        index
    }

    fn push(&mut self, key: Key<'a>) {
        self.entries.push(key);
        self.count += if matches!(key, Key::Wide(..)) { 2 } else { 1 };
    }

    /// Writes every entry, with `tail` last, and gives `constant_pool_count`.
    pub fn write(mut self, tail: &'a [Const], out: &mut Vec<u8>) -> Result<u16, WriteError> {
        let mut tail = tail.iter();
        let mut written = 0;
        loop {
            if let Some(&key) = self.entries.get(written) {
                self.write_entry(key, out)?;
                written += 1;
            } else if let Some(constant) = tail.next() {
                self.append(constant)?;
            } else {
                return u16::try_from(self.count).map_err(|_| WriteError::TooMany("constants"));
            }
        }
    }

    fn write_entry(&mut self, key: Key<'a>, out: &mut Vec<u8>) -> Result<(), WriteError> {
        let mut put = |head: &[u8], indexes: &[u16]| {
            out.extend_from_slice(head);
            indexes.iter().for_each(|index| out.extend_from_slice(&index.to_be_bytes()));
        };
        match key {
            Key::Utf8(text) => {
                let length = u16::try_from(text.len());
                put(
                    &[Tag::Utf8 as u8],
                    &[length.or(Err(WriteError::TooMany("bytes in a string")))?],
                );
                put(text, &[]);
            }
            Key::Narrow(tag, bits) => {
                put(&[tag as u8], &[]);
                put(&bits.to_be_bytes(), &[]);
            }
            Key::Wide(tag, bits) => {
                put(&[tag as u8], &[]);
                put(&bits.to_be_bytes(), &[]);
            }
            Key::Named(tag, text) => put(&[tag as u8], &[self.utf8(text)]),
            Key::NameAndType(name, descriptor) => {
                put(&[Tag::NameAndType as u8], &[self.utf8(name), self.utf8(descriptor)]);
            }
            Key::Member(tag, class, name, descriptor) => {
                let class = self.intern(Key::Named(Tag::Class, class));
                put(&[tag as u8], &[class, self.intern(Key::NameAndType(name, descriptor))]);
            }
            Key::MethodHandle(kind, member) => {
                put(&[Tag::MethodHandle as u8, kind], &[self.index(member)]);
            }
            Key::Dynamic(tag, bootstrap, name, descriptor) => {
                put(&[tag as u8], &[bootstrap, self.intern(Key::NameAndType(name, descriptor))]);
            }
            Key::Raw(entry) => {
                put(&[entry.tag], &[]);
                entry.operands.iter().for_each(|operand| put(&[], &[self.index(operand)]));
            }
        }
        Ok(())
    }
}
