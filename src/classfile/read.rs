//! The outer structure of a class file (JVMS 4.1), read in place.

use std::borrow::Cow;
use std::fmt;

use super::pool::{Slot, Tag};

/// The first four bytes of a class file.
pub(crate) const MAGIC: u32 = 0xcafe_babe;

/// A class file version.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// `major_version`
    pub major: u16,
    /// `minor_version`
    pub minor: u16,
}

impl Version {
    /// Reads only the magic number and the version.
    pub fn read(bytes: &mut Cursor<'_>) -> Result<Version, ReadError> {
        match (bytes.u4()?, bytes.u2()?, bytes.u2()?) {
            (MAGIC, minor, major) => Ok(Version { major, minor }),
            (magic, ..) => Err(ReadError::Magic(magic)),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// Why bytes do not have the structure of a class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    /// The magic number is wrong.
    #[error("the file starts with {0:#010x}, not 0xcafebabe")]
    Magic(u32),
    /// The bytes end too soon.
    #[error("the bytes end in the middle of a structure")]
    Truncated,
    /// Bytes follow the last attribute.
    #[error("{0} more byte(s) follow the end of the class")]
    Trailing(u32),
    /// `constant_pool_count` is zero.
    #[error("constant_pool_count is 0")]
    PoolCount,
    /// The constant at this index has this undefined tag.
    #[error("constant #{0} has the undefined tag {1}")]
    Tag(u16, u8),
    /// The long or double at this index is the last entry.
    #[error("constant #{0} takes two indexes, but is the last in the pool")]
    WideEntry(u16),
}

/// Reads big-endian items from the front of a slice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    /// Starts at the first byte.
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Cursor<'a> {
        Cursor(bytes)
    }

    /// What has not been read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    /// Reads `length` bytes.
    #[inline]
    pub fn take(&mut self, length: usize) -> Result<&'a [u8], ReadError> {
        self.0.split_off(..length).ok_or(ReadError::Truncated)
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let (array, rest) = self.0.split_first_chunk().ok_or(ReadError::Truncated)?;
        self.0 = rest;
        Ok(*array)
    }

    /// Reads a `u1`.
    #[inline]
    pub fn u1(&mut self) -> Result<u8, ReadError> {
        self.array().map(u8::from_be_bytes)
    }

    /// Reads a `u2`.
    #[inline]
    pub fn u2(&mut self) -> Result<u16, ReadError> {
        self.array().map(u16::from_be_bytes)
    }

    /// Reads a `u4`.
    #[inline]
    pub fn u4(&mut self) -> Result<u32, ReadError> {
        self.array().map(u32::from_be_bytes)
    }

    /// The fewer than four bytes that are left, as the start of a `u4`.
    #[cold]
    pub(super) fn last_word(self) -> u32 {
        self.0.iter().zip([24, 16, 8]).map(|(&byte, shift)| u32::from(byte) << shift).sum()
    }

    /// Reads a `u2` count, then that many entries of `width` bytes.
    #[inline]
    pub fn table(&mut self, width: usize) -> Result<&'a [u8], ReadError> {
        let count = self.u2()?;
        self.take(usize::from(count) * width)
    }

    /// Reads a `u2` count, then that many rows of `N` `u2` items.
    #[inline]
    pub fn rows<const N: usize>(
        &mut self,
    ) -> Result<impl ExactSizeIterator<Item = [u16; N]> + Clone + use<'a, N>, ReadError> {
        let rows = self.table(2 * N)?.as_chunks::<2>().0.as_chunks::<N>().0;
        Ok(rows.iter().map(|row| row.map(u16::from_be_bytes)))
    }

    /// Reads an attributes table, with its count.
    #[inline]
    pub fn attributes(&mut self) -> Result<Attributes<'a>, ReadError> {
        let table = Attributes { left: self.u2()?, bytes: *self };
        for _ in 0..table.left {
            self.attribute()?;
        }
        Ok(table)
    }

    #[inline]
    fn attribute(&mut self) -> Result<Attribute<'a>, ReadError> {
        let (name, length) = (self.u2()?, self.u4()?);
        Ok(Attribute { name, info: self.take(length as usize)? })
    }
}

/// An `attribute_info` structure.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    /// The constant pool index of its name.
    pub name: u16,
    /// Its contents.
    pub info: &'a [u8],
}

/// An attributes table.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes<'a> {
    left: u16,
    bytes: Cursor<'a>,
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    #[inline]
    fn next(&mut self) -> Option<Attribute<'a>> {
        self.left = self.left.checked_sub(1)?;
        self.bytes.attribute().ok()
    }
}

/// A `field_info` or `method_info` structure.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// `access_flags`
    pub flags: u16,
    /// `name_index`
    pub name: u16,
    /// `descriptor_index`
    pub descriptor: u16,
    attributes: u32,
}

/// An entry of an exception table.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    /// `start_pc`
    pub start: u16,
    /// `end_pc`
    pub end: u16,
    /// `handler_pc`
    pub target: u16,
    /// `catch_type`
    pub catch_type: u16,
}

/// A Code attribute (4.7.3).
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    /// `max_stack`
    pub max_stack: u16,
    /// `max_locals`
    pub max_locals: u16,
    /// The code array.
    pub code: &'a [u8],
    /// The attributes of the code.
    pub attributes: Attributes<'a>,
    /// The code array and what follows it, the exception table first.
    pub(super) onward: &'a [u8],
}

impl<'a> Code<'a> {
    /// Reads the contents of a Code attribute. Before version 45.3 the first three items had half
    /// their width, which `narrow` asks for.
    #[inline(always)]
    pub fn read(bytes: &mut Cursor<'a>, narrow: bool) -> Result<Code<'a>, ReadError> {
        let (max_stack, max_locals, length) = match narrow {
            true => (bytes.u1()?.into(), bytes.u1()?.into(), bytes.u2()?.into()),
            false => (bytes.u2()?, bytes.u2()?, bytes.u4()?),
        };
        let onward = bytes.rest();
        let code = bytes.take(length as usize)?;
        bytes.table(8)?;
        Ok(Code { max_stack, max_locals, code, onward, attributes: bytes.attributes()? })
    }

    /// The exception table.
    #[inline]
    pub fn handlers(&self) -> impl Iterator<Item = Handler> + Clone + use<'a> {
        let rows = Cursor::new(self.onward.get(self.code.len()..).unwrap_or_default()).rows();
        let rows = rows.into_iter().flatten();
        rows.map(|[start, end, target, catch_type]| Handler { start, end, target, catch_type })
    }
}

/// A class file whose outer structure is intact. Its indexes, names and attributes are unchecked.
#[derive(Clone, Debug)]
pub struct ClassFile<'a> {
    bytes: Cow<'a, [u8]>,
    pub(super) pool: Vec<Slot>,
    /// The version.
    pub version: Version,
    /// `access_flags`
    pub flags: u16,
    /// `this_class`
    pub this_class: u16,
    /// `super_class`
    pub super_class: u16,
    /// `interfaces`
    pub interfaces: Vec<u16>,
    /// `fields`
    pub fields: Vec<Member>,
    /// `methods`
    pub methods: Vec<Member>,
    /// Whether Code attributes have the narrow layout; see `Code::read`.
    pub narrow_code: bool,
    body: u32,
    attributes: u32,
}

impl<'a> ClassFile<'a> {
    /// Reads a whole class file, borrowed or owned.
    pub fn read(bytes: impl Into<Cow<'a, [u8]>>) -> Result<ClassFile<'a>, ReadError> {
        let mut file = ClassFile::read_header(bytes.into())?;
        file.read_body()?;
        Ok(file)
    }

    /// Reads up to the end of `interfaces`, leaving the class with no members or attributes.
    pub(crate) fn read_header(bytes: Cow<'a, [u8]>) -> Result<ClassFile<'a>, ReadError> {
        let mut input = Cursor::new(&bytes);
        let position = |input: &Cursor| (bytes.len() - input.rest().len()) as u32;
        let version = Version::read(&mut input)?;
        let count = input.u2()?;
        if count == 0 {
            return Err(ReadError::PoolCount);
        }
        let mut pool = Vec::with_capacity(usize::from(count).min(bytes.len()));
        pool.push(Slot::default());
        while pool.len() < usize::from(count) {
            let (index, byte) = (pool.len() as u16, input.u1()?);
            let tag = Tag::from_byte(byte).ok_or(ReadError::Tag(index, byte))?;
            pool.push(Slot::read(tag, position(&input), &mut input)?);
            if matches!(tag, Tag::Long | Tag::Double) {
                if index + 1 == count {
                    return Err(ReadError::WideEntry(index));
                }
                pool.push(Slot::default());
            }
        }
        let (flags, this_class, super_class) = (input.u2()?, input.u2()?, input.u2()?);
        let interfaces = input.rows()?.map(|[index]| index).collect();
        Ok(ClassFile {
            body: position(&input),
            bytes,
            pool,
            flags,
            this_class,
            super_class,
            interfaces,
            ..ClassFile::empty(version)
        })
    }

    /// A file with no constants, members or attributes.
    pub(crate) fn empty(version: Version) -> ClassFile<'a> {
        ClassFile {
            bytes: Cow::default(),
            pool: Vec::new(),
            version,
            flags: 0,
            this_class: 0,
            super_class: 0,
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            narrow_code: false,
            body: 0,
            attributes: u32::MAX,
        }
    }

    /// Reads what [`Self::read_header`] left. After [`ReadError::Trailing`] the class is whole.
    pub(crate) fn read_body(&mut self) -> Result<(), ReadError> {
        let mut input = Cursor::new(&self.bytes[self.body as usize..]);
        let position = |input: &Cursor| (self.bytes.len() - input.rest().len()) as u32;
        for members in [&mut self.fields, &mut self.methods] {
            members.clear();
            let count = input.u2()?;
            members.reserve(usize::from(count).min(input.rest().len()));
            for _ in 0..count {
                let (flags, name, descriptor) = (input.u2()?, input.u2()?, input.u2()?);
                members.push(Member { flags, name, descriptor, attributes: position(&input) });
                input.attributes()?;
            }
        }
        self.attributes = position(&input);
        input.attributes()?;
        match input.rest().len() {
            0 => Ok(()),
            extra => Err(ReadError::Trailing(extra as u32)),
        }
    }

    /// Overwrites the length of the class's first attribute with this name, and tells whether it
    /// was another. The body must then be read again.
    pub(crate) fn force_length(&mut self, name: &str, length: u32) -> bool {
        let mut table = self.attributes();
        while table.left > 0 {
            let mut header = table.bytes;
            if header.u2().is_ok_and(|index| self.utf8(index) == Some(name.as_bytes())) {
                let at = self.bytes.len() - header.rest().len();
                let differs = header.u4().is_ok_and(|stated| stated != length);
                if differs {
                    self.bytes.to_mut()[at..at + 4].copy_from_slice(&length.to_be_bytes());
                }
                return differs;
            }
            table.next();
        }
        false
    }

    /// The bytes that were read.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub(super) fn cursor(&self, at: u32) -> Cursor<'_> {
        Cursor::new(self.bytes.get(at as usize..).unwrap_or_default())
    }

    /// From where `part`, which was read from this file, starts to the end of the file.
    pub(crate) fn onward(&self, part: Cursor) -> Cursor<'_> {
        self.cursor(part.0.as_ptr().addr().wrapping_sub(self.bytes.as_ptr().addr()) as u32)
    }

    /// The name of the class.
    pub fn name(&self) -> Option<&[u8]> {
        self.class_name(self.this_class)
    }

    /// The attributes of the class.
    pub fn attributes(&self) -> Attributes<'_> {
        self.attributes_at(self.attributes)
    }

    /// The attributes of one of this class's fields or methods.
    #[inline]
    pub fn attributes_of(&self, member: &Member) -> Attributes<'_> {
        self.attributes_at(member.attributes)
    }

    #[inline]
    fn attributes_at(&self, at: u32) -> Attributes<'_> {
        let mut bytes = self.cursor(at);
        Attributes { left: bytes.u2().unwrap_or(0), bytes }
    }

    /// The contents of the first attribute with this name, whatever the class's version.
    #[inline(always)]
    pub fn find<'b>(&self, mut table: Attributes<'b>, name: &str) -> Option<Cursor<'b>> {
        let found = table.find(|attribute| self.utf8(attribute.name) == Some(name.as_bytes()));
        found.map(|attribute| Cursor::new(attribute.info))
    }

    /// The code of a method, if it has a Code attribute that can be read.
    #[inline(always)]
    pub fn code(&self, method: &Member) -> Option<Code<'_>> {
        Code::read(&mut self.find(self.attributes_of(method), "Code")?, self.narrow_code).ok()
    }
}
