//! Finds the outer structure of a class file that may be damaged.

use std::borrow::Cow;

use crate::classfile::read::MAGIC;
use crate::classfile::{ClassFile, Constant, Cursor, ReadError, Tag};

/// The most bytes that a file may lack and still be read as a class that is cut short.
const MAX_CUT: usize = 4096;

/// Where `constant_pool_count` lies.
const COUNT: std::ops::Range<usize> = 8..10;

pub(super) struct Outline<'a> {
    /// The file, with the right magic number and pool count, and with zeros for an end it lacks.
    pub file: ClassFile<'a>,
    /// Where the structure ends, which may be before or after the end of the bytes.
    pub length: usize,
    /// By how much the stated pool count is false.
    pub pool_skew: i32,
}

impl Outline<'_> {
    pub fn read(bytes: &[u8]) -> Option<Outline<'_>> {
        if let Ok(file) = ClassFile::read(bytes) {
            return Some(Outline { file, length: bytes.len(), pool_skew: 0 });
        }
        let stated = Cursor::new(bytes.get(COUNT)?).u2().ok()?;
        let counts = [Some(stated), count_entries(&bytes[COUNT.end..])];
        let readings =
            counts.into_iter().flatten().filter_map(|count| repair(bytes, stated, count));
        readings.min_by_key(|outline| outline.length.abs_diff(bytes.len()))
    }
}

fn repair(bytes: &[u8], stated: u16, count: u16) -> Option<Outline<'static>> {
    // One zero more than may be used, so that a whole class always has trailing bytes.
    let mut repaired = [&MAGIC.to_be_bytes(), &bytes[4..], &[0; MAX_CUT + 1]].concat();
    repaired[COUNT].copy_from_slice(&count.to_be_bytes());
    let mut file = ClassFile::read_header(Cow::Owned(repaired)).ok()?;
    let Err(ReadError::Trailing(extra)) = file.read_body() else { return None };
    let length = file.bytes().len() - extra as usize;
    Some(Outline { file, length, pool_skew: i32::from(stated) - i32::from(count) })
}

/// The count that the entries call for. The flags after them rarely start with a tag.
fn count_entries(pool: &[u8]) -> Option<u16> {
    let (mut bytes, mut count) = (Cursor::new(pool), 1u16);
    while let Some(tag) = Tag::from_byte(bytes.u1().ok()?) {
        Constant::read(tag, &mut bytes).ok()?;
        count = count.checked_add(if matches!(tag, Tag::Long | Tag::Double) { 2 } else { 1 })?;
    }
    Some(count)
}
