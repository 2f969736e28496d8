//! Turns bytes into a model.

mod code;
mod excerpt;
mod outline;
mod pool;

use code::Places;
pub use excerpt::{Excerpts, Line};
use outline::Outline;
use pool::Pool;

use crate::classfile::layout::{Layout, Location, Shape};
use crate::classfile::model::{Attribute, Class, Item, Member, Source};
use crate::classfile::read::MAGIC;
use crate::classfile::{self, Attributes, ClassFile, Cursor, Version};

/// How deep lists and annotation values may nest before their attribute is kept as bytes.
const MAX_DEPTH: usize = 64;

/// The largest file that gets a model, which may be a hundred times its size.
const MAX_SIZE: usize = 8 << 20;

/// How much of a class file's encoding [`lift`] keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The same class, with the pool left out unless something may depend on its order.
    Readable,
    /// The same bytes.
    Exact,
}

/// The model of any bytes. What is malformed stays as an index or as bytes, in as small a part as
/// possible. A label's number is its offset.
pub fn lift(bytes: &[u8], mode: Mode) -> Source {
    let Some(Outline { file, length, pool_skew }) =
        (bytes.len() <= MAX_SIZE).then(|| Outline::read(bytes)).flatten()
    else {
        return Source::Bytes(bytes.to_vec());
    };
    let mut lifter = Lifter { file: &file, pool: Pool::new(&file), places: None, opaque: false };
    let mut class = Class {
        magic: Cursor::new(bytes).u4().unwrap_or(MAGIC),
        pool_skew,
        trailing: bytes.get(length..).unwrap_or_default().to_vec(),
        cut: length.saturating_sub(bytes.len()) as u32,
        ..lifter.class()
    };

    // Some JVMs read the oldest Code attributes in another layout, and so find other indexes.
    let narrow = file.version < Version { major: 45, minor: 3 };
    let understood = !lifter.opaque && !narrow && class.cut == 0 && pool_skew == 0;
    if mode == Mode::Readable
        && understood
        && let Some(unused) = lifter.pool.worth_listing()
    {
        class.pool_tail = unused;
        if class.to_bytes().is_ok() {
            return class.into();
        }
        class.pool_tail.clear();
    }
    class.pool = lifter.pool.into_entries();
    class.into()
}

struct Lifter<'a> {
    file: &'a ClassFile<'a>,
    pool: Pool,
    /// Those of the code whose attributes are being read.
    places: Option<Places>,
    /// Whether some bytes were not understood, and so may hold indexes.
    opaque: bool,
}

impl Lifter<'_> {
    fn class(&mut self) -> Class {
        let file = self.file;
        Class {
            version: file.version,
            this_class: self.pool.get(file.this_class),
            super_class: self.pool.get(file.super_class),
            interfaces: file.interfaces.iter().map(|&index| self.pool.get(index)).collect(),
            fields: file.fields.iter().map(|it| self.member(it, Location::Field)).collect(),
            methods: file.methods.iter().map(|it| self.member(it, Location::Method)).collect(),
            attributes: self.attributes(file.attributes(), Location::Class),
            ..Class::new(file.version.major, file.flags, "")
        }
    }

    fn member(&mut self, member: &classfile::Member, location: Location) -> Member {
        Member {
            flags: member.flags,
            name: self.pool.get(member.name),
            descriptor: self.pool.get(member.descriptor),
            attributes: self.attributes(self.file.attributes_of(member), location),
        }
    }

    fn attributes(&mut self, table: Attributes<'_>, location: Location) -> Vec<Attribute> {
        table.map(|attribute| self.attribute(attribute, location)).collect()
    }

    fn attribute(&mut self, attribute: classfile::Attribute<'_>, location: Location) -> Attribute {
        let layout = self.file.utf8(attribute.name).and_then(Layout::named);
        let (mut bytes, mut items) = (Cursor::new(attribute.info), Vec::new());
        if let Some(layout) = layout
            && self.items(layout.shape, &mut bytes, location, 0, &mut items).is_none()
        {
            (bytes, items) = (Cursor::new(attribute.info), Vec::new());
        }
        if !bytes.rest().is_empty() {
            self.opaque = true;
            items.push(Item::Bytes(bytes.rest().to_vec()));
        }
        Attribute { name: self.pool.get(attribute.name), items, skew: 0 }
    }

    /// Adds the items of one row. Gives `None` if the bytes do not have its shape.
    fn items(
        &mut self,
        shapes: &[Shape],
        bytes: &mut Cursor<'_>,
        location: Location,
        depth: usize,
        items: &mut Vec<Item>,
    ) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        for shape in shapes {
            let mut rows = |count: u16, row, bytes: &mut Cursor<'_>| {
                let rows = (0..count).map(|_| {
                    let mut items = Vec::new();
                    self.items(row, bytes, location, depth + 1, &mut items).map(|()| items)
                });
                rows.collect::<Option<_>>()
            };
            let item = match *shape {
                Shape::U1 => Item::U1(bytes.u1().ok()?),
                Shape::U2 => Item::U2(bytes.u2().ok()?),
                Shape::List1(row) => Item::List1(rows(bytes.u1().ok()?.into(), row, bytes)?),
                Shape::List2(row) => Item::List2(rows(bytes.u2().ok()?, row, bytes)?),
                Shape::Index(_) | Shape::Optional(_) => {
                    Item::Const(self.pool.get(bytes.u2().ok()?))
                }
                Shape::Pc => Item::Pc(self.places.as_mut()?.pos(bytes.u2().ok()?)),
                Shape::Span => {
                    let (start, length) = (i64::from(bytes.u2().ok()?), bytes.u2().ok()?);
                    let places = self.places.as_mut()?;
                    Item::Span(places.pos(start), places.pos(start + i64::from(length)))
                }
                Shape::Union(variant) => {
                    let tag = bytes.u1().ok()?;
                    items.push(Item::U1(tag));
                    self.items(variant(tag)?, bytes, location, depth + 1, items)?;
                    continue;
                }
                // These two hold attributes, so they are followed only where they belong.
                Shape::Attributes if location == Location::Class => {
                    Item::Attributes(self.attributes(bytes.attributes().ok()?, Location::Component))
                }
                Shape::Code if location == Location::Method => {
                    Item::Code(Box::new(self.code(classfile::Code::read(bytes, false).ok()?)))
                }
                Shape::Attributes | Shape::Code => return None,
                Shape::Frames => self.frames(bytes).map(|()| Item::Frames)?,
                Shape::Rest => Item::Bytes(std::mem::take(bytes).rest().to_vec()),
            };
            items.push(item);
        }
        Some(())
    }
}
