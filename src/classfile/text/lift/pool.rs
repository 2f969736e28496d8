//! Spells the entries of a constant pool.

use std::sync::Arc;

use foldhash::HashSet;

use crate::classfile::model::{Const, DynamicRef, RawEntry};
use crate::classfile::text::words::with_name;
use crate::classfile::{ClassFile, Constant, Tag, Text, Units};

/// How many bytes of names are spelled out for one class; indexes stand for the rest. A small file
/// can use a long name very many times.
const MAX_SPELLED: usize = 32 << 20;

#[derive(Clone)]
struct Entry {
    constant: Const,
    /// Whether the writer would find this very index from `constant`. It finds the first of equals.
    canonical: bool,
    /// The length of the names in it.
    size: usize,
    /// Whether the class uses it, or another entry does.
    used: bool,
}

pub(super) struct Pool {
    entries: Vec<Option<Entry>>,
    spelled: usize,
    /// Whether an index other than 0 has been given out.
    numbered: bool,
}

/// An entry refers only to those of lower ranks, unless it is malformed.
fn rank(tag: Tag) -> u8 {
    match tag {
        Tag::Utf8 | Tag::Integer | Tag::Float | Tag::Long | Tag::Double => 0,
        Tag::Class | Tag::String | Tag::MethodType | Tag::Module | Tag::Package => 1,
        Tag::NameAndType => 1,
        Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref => 2,
        Tag::Dynamic | Tag::InvokeDynamic => 2,
        Tag::MethodHandle => 3,
    }
}

impl Pool {
    pub fn new(file: &ClassFile<'_>) -> Pool {
        let count = file.pool_count();
        let mut pool = Pool { entries: vec![None; count.into()], spelled: 0, numbered: false };
        let mut order: Vec<_> = (1..count).filter_map(|i| Some((rank(file.tag(i)?), i))).collect();
        order.sort_unstable();
        let mut seen = HashSet::with_capacity_and_hasher(order.len(), Default::default());
        for (index, raw) in order.iter().filter_map(|&(_, i)| Some((i, file.constant(i)?))) {
            let before = pool.spelled;
            let constant = pool.spell(raw);
            let size =
                if let Constant::Utf8(text) = raw { text.len() } else { pool.spelled - before };
            let canonical = !matches!(constant, Const::Raw(_)) && seen.insert(constant.clone());
            pool.entries[usize::from(index)] =
                Some(Entry { constant, canonical, size, used: false });
        }
        pool
    }

    /// The constant that gives this index when it is written.
    pub fn get(&mut self, index: u16) -> Const {
        self.get_if(index, |constant| Some(constant.clone())).unwrap_or_else(|| self.index(index))
    }

    fn index(&mut self, index: u16) -> Const {
        self.numbered |= index != 0;
        Const::Index(index)
    }

    /// What `view` makes of an entry, if that can be spelled out.
    fn get_if<T>(&mut self, index: u16, view: impl FnOnce(&Const) -> Option<T>) -> Option<T> {
        let entry = self.entries.get_mut(usize::from(index))?.as_mut()?;
        if !entry.canonical || self.spelled + entry.size > MAX_SPELLED {
            return None;
        }
        self.spelled += entry.size;
        entry.used = true;
        view(&entry.constant)
    }

    fn text(&mut self, index: u16) -> Option<Text> {
        self.get_if(index, |constant| constant.text().cloned())
    }

    fn name_and_type(&mut self, index: u16) -> Option<(Text, Text)> {
        self.get_if(index, |constant| match constant {
            Const::NameAndType(pair) => Some((**pair).clone()),
            _ => None,
        })
    }

    fn raw(&mut self, tag: Tag, indexes: &[u16]) -> Const {
        let operands = indexes.iter().map(|&index| Const::Index(index)).collect();
        self.numbered = true;
        Const::Raw(Arc::new(RawEntry { tag: tag as u8, operands }))
    }

    fn spell(&mut self, constant: Constant<'_>) -> Const {
        match constant {
            Constant::Utf8(text) => Const::utf8(text),
            Constant::Integer(value) => Const::Integer(value),
            Constant::Float(bits) => Const::Float(bits),
            Constant::Long(value) => Const::Long(value),
            Constant::Double(bits) => Const::Double(bits),
            Constant::Named(tag, name) => match self.text(name) {
                Some(text) => with_name(tag, text),
                None => self.raw(tag, &[name]),
            },
            Constant::NameAndType(name, other) => match self.text(name).zip(self.text(other)) {
                Some(pair) => Const::NameAndType(Arc::new(pair)),
                None => self.raw(Tag::NameAndType, &[name, other]),
            },
            Constant::Member(tag, class, member) => {
                let class_name = self.get_if(class, |class| class.class_name().cloned());
                match class_name.zip(self.name_and_type(member)) {
                    Some((class, (name, descriptor))) => {
                        Const::member(tag, class, name, descriptor)
                    }
                    None => self.raw(tag, &[class, member]),
                }
            }
            Constant::Dynamic(tag, bootstrap, member) => match self.name_and_type(member) {
                Some((name, descriptor)) => {
                    Const::Dynamic(Arc::new(DynamicRef { tag, bootstrap, name, descriptor }))
                }
                None => self.raw(tag, &[bootstrap, member]),
            },
            Constant::MethodHandle(kind, index) => {
                let member =
                    self.get_if(index, |it| matches!(it, Const::Member(_)).then(|| it.clone()));
                Const::MethodHandle(kind, Arc::new(member.unwrap_or_else(|| self.index(index))))
            }
        }
    }

    /// The unused entries that might matter to a JVM, or `None` if the pool's order matters.
    pub fn worth_listing(&self) -> Option<Vec<Const>> {
        let unused = self.entries.iter().flatten().filter(|entry| !entry.used);
        let listed = unused.map(|entry| &entry.constant).filter(|&constant| !is_harmless(constant));
        (!self.numbered).then(|| listed.cloned().collect())
    }

    pub fn into_entries(self) -> Vec<Const> {
        self.entries.into_iter().flatten().map(|entry| entry.constant).collect()
    }
}

/// Whether an unused constant is plainly valid in every version. Compilers leave many such.
fn is_harmless(constant: &Const) -> bool {
    let identifier = |name: &[u8]| {
        name.first().is_some_and(|first| !first.is_ascii_digit())
            && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$".contains(byte))
    };
    match constant {
        Const::Integer(_) | Const::Float(_) | Const::Long(_) | Const::Double(_) => true,
        Const::Utf8(text) | Const::String(text) => {
            Units(text).all(|unit| unit.is_ok_and(|unit| !unit.overlong))
        }
        Const::Class(name) => name.split(|&byte| byte == b'/').all(identifier),
        _ => false,
    }
}
