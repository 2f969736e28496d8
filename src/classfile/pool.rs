//! The constant pool of a [`ClassFile`] (JVMS 4.4), decoded on demand.

use std::hint::select_unpredictable;

use super::{ClassFile, Cursor, ReadError};

macro_rules! tags {
    ($($name:ident = $byte:literal size $size:literal since $since:literal,)*) => {
        /// A kind of constant (table 4.4-B). `tag as u8` is its byte.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Tag {$(
            #[doc = concat!("`CONSTANT_", stringify!($name), "`")]
            $name = $byte,
        )*}

        impl Tag {
            /// Every kind of constant.
            pub const ALL: &[Tag] = &[$(Tag::$name),*];

            /// The kind with this byte.
            #[inline]
            pub fn from_byte(byte: u8) -> Option<Tag> {
                match byte {
                    $($byte => Some(Tag::$name),)*
                    _ => None,
                }
            }

            /// How many bytes follow the tag, not counting the text of a Utf8.
            #[inline]
            fn size(self) -> usize {
                match self {$(Tag::$name => $size,)*}
            }

            /// The first class file major version that has it.
            pub fn since(self) -> u16 {
                match self {$(Tag::$name => $since,)*}
            }
        }
    };
}

tags! {
    Utf8 = 1 size 2 since 45,
    Integer = 3 size 4 since 45,
    Float = 4 size 4 since 45,
    Long = 5 size 8 since 45,
    Double = 6 size 8 since 45,
    Class = 7 size 2 since 45,
    String = 8 size 2 since 45,
    Fieldref = 9 size 4 since 45,
    Methodref = 10 size 4 since 45,
    InterfaceMethodref = 11 size 4 since 45,
    NameAndType = 12 size 4 since 45,
    MethodHandle = 15 size 3 since 51,
    MethodType = 16 size 2 since 51,
    Dynamic = 17 size 4 since 55,
    InvokeDynamic = 18 size 4 since 51,
    Module = 19 size 2 since 53,
    Package = 20 size 2 since 53,
}

impl Tag {
    /// The kinds that can be pushed on the operand stack (table 4.4-C).
    pub const LOADABLE: &[Tag] = &[
        Tag::Integer,
        Tag::Float,
        Tag::Long,
        Tag::Double,
        Tag::Class,
        Tag::String,
        Tag::MethodHandle,
        Tag::MethodType,
        Tag::Dynamic,
    ];
}

/// One entry of the pool, with its indexes not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant<'a> {
    /// Modified UTF-8, not checked.
    Utf8(&'a [u8]),
    /// An int.
    Integer(i32),
    /// The bits of a float.
    Float(u32),
    /// A long.
    Long(i64),
    /// The bits of a double.
    Double(u64),
    /// Class, String, MethodType, Module or Package: the index of a Utf8.
    Named(Tag, u16),
    /// Fieldref, Methodref or InterfaceMethodref: the indexes of a Class and a NameAndType.
    Member(Tag, u16, u16),
    /// The indexes of a name and a descriptor.
    NameAndType(u16, u16),
    /// A reference kind, and the index of a member reference.
    MethodHandle(u8, u16),
    /// Dynamic or InvokeDynamic: a bootstrap method's number, and the index of a NameAndType.
    Dynamic(Tag, u16, u16),
}

impl<'a> Constant<'a> {
    pub(crate) fn read(tag: Tag, bytes: &mut Cursor<'a>) -> Result<Constant<'a>, ReadError> {
        let contents = bytes.rest();
        Slot::read(tag, 0, bytes)?.constant(tag, contents).ok_or(ReadError::Truncated)
    }
}

/// One index of the pool. Index 0 and the second half of a long or double have no tag.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slot {
    tag: Option<Tag>,
    /// The first four bytes of the contents, which for most kinds are all that there is to read.
    word: u32,
    /// Where the contents start.
    at: u32,
}

impl Slot {
    /// Reads past an entry's contents, with no branch on its kind.
    #[inline(always)]
    pub fn read(tag: Tag, at: u32, bytes: &mut Cursor) -> Result<Slot, ReadError> {
        let word = match { *bytes }.u4() {
            Ok(word) => word,
            Err(_) => bytes.last_word(),
        };
        let text = select_unpredictable(tag == Tag::Utf8, word >> 16, 0);
        bytes.take(tag.size() + text as usize)?;
        Ok(Slot { tag: Some(tag), word, at })
    }

    #[inline(always)]
    fn constant(self, tag: Tag, file: &[u8]) -> Option<Constant<'_>> {
        let (at, first, second) = (self.at as usize, (self.word >> 16) as u16, self.word as u16);
        let wide = || file.get(at..)?.first_chunk().copied();
        Some(match tag {
            Tag::Utf8 => Constant::Utf8(file.get(at + 2..at + 2 + usize::from(first))?),
            Tag::Integer => Constant::Integer(self.word as i32),
            Tag::Float => Constant::Float(self.word),
            Tag::Long => Constant::Long(i64::from_be_bytes(wide()?)),
            Tag::Double => Constant::Double(u64::from_be_bytes(wide()?)),
            Tag::Class | Tag::String | Tag::MethodType | Tag::Module | Tag::Package => {
                Constant::Named(tag, first)
            }
            Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref => {
                Constant::Member(tag, first, second)
            }
            Tag::NameAndType => Constant::NameAndType(first, second),
            Tag::MethodHandle => {
                Constant::MethodHandle((self.word >> 24) as u8, (self.word >> 8) as u16)
            }
            Tag::Dynamic | Tag::InvokeDynamic => Constant::Dynamic(tag, first, second),
        })
    }
}

/// A field or method reference, with its indexes followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    /// Fieldref, Methodref or InterfaceMethodref.
    pub tag: Tag,
    /// The index of the Class constant.
    pub class_index: u16,
    /// The name in that constant.
    pub class: &'a [u8],
    /// The member's name.
    pub name: &'a [u8],
    /// The member's descriptor.
    pub descriptor: &'a [u8],
}

/// Each accessor gives `None` if an index that it follows is invalid or of another kind.
impl ClassFile<'_> {
    /// `constant_pool_count`: one more than the highest index.
    pub fn pool_count(&self) -> u16 {
        self.pool.len() as u16
    }

    /// The kind of the entry at `index`.
    #[inline]
    pub fn tag(&self, index: u16) -> Option<Tag> {
        self.pool.get(usize::from(index))?.tag
    }

    /// The entry at `index`.
    #[inline(always)]
    pub fn constant(&self, index: u16) -> Option<Constant<'_>> {
        self.constant_of(self.tag(index)?, index)
    }

    /// The entry at `index`, if it is of this kind.
    #[inline(always)]
    pub(crate) fn constant_of(&self, tag: Tag, index: u16) -> Option<Constant<'_>> {
        let slot = self.pool.get(usize::from(index)).filter(|slot| slot.tag == Some(tag))?;
        slot.constant(tag, self.bytes())
    }

    /// The two indexes in an entry that is known to have two, whatever its kind.
    #[inline(always)]
    pub(crate) fn indexes(&self, index: u16) -> (u16, u16) {
        let word = self.pool.get(usize::from(index)).map_or(0, |slot| slot.word);
        ((word >> 16) as u16, word as u16)
    }

    /// The tag of each index, as a byte; 0 where there is none.
    pub(crate) fn tags(&self) -> impl ExactSizeIterator<Item = u8> {
        self.pool.iter().map(|slot| slot.tag.map_or(0, |tag| tag as u8))
    }

    /// The bytes of a Utf8 entry.
    #[inline(always)]
    pub fn utf8(&self, index: u16) -> Option<&[u8]> {
        match self.constant_of(Tag::Utf8, index)? {
            Constant::Utf8(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The name in a Class entry.
    #[inline]
    pub fn class_name(&self, index: u16) -> Option<&[u8]> {
        match self.constant_of(Tag::Class, index)? {
            Constant::Named(_, name) => self.utf8(name),
            _ => None,
        }
    }

    /// The name and descriptor in a NameAndType entry.
    #[inline]
    pub fn name_and_type(&self, index: u16) -> Option<(&[u8], &[u8])> {
        match self.constant_of(Tag::NameAndType, index)? {
            Constant::NameAndType(name, descriptor) => {
                Some((self.utf8(name)?, self.utf8(descriptor)?))
            }
            _ => None,
        }
    }

    /// A Fieldref, Methodref or InterfaceMethodref entry.
    #[inline]
    pub fn member_ref(&self, index: u16) -> Option<MemberRef<'_>> {
        let Constant::Member(tag, class_index, member) = self.constant(index)? else {
            return None;
        };
        let (name, descriptor) = self.name_and_type(member)?;
        Some(MemberRef { tag, class_index, class: self.class_name(class_index)?, name, descriptor })
    }
}
