//! A JDK's `lib/modules`: a header, a perfect hash table, locations, strings, and then the data.

mod compression;

use std::ops::Range;

use super::Problem;
use super::content::{Region, class_size};

const MAGIC: u32 = 0xcafe_dada;
const MAJOR_VERSION: u64 = 1;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;
/// One byte more than any name in a class file has.
const MAX_STRING: usize = 1 << 16;
/// A location has each kind of attribute once, and a kind has five bits.
const MAX_ATTRIBUTES: usize = 32;
/// A JDK has about seventy.
const MAX_MODULES: usize = 4096;

#[derive(Debug)]
pub(super) struct Image {
    bytes: Region,
    big_endian: bool,
    redirects: Range<usize>,
    offsets: Range<usize>,
    locations: Range<usize>,
    strings: Range<usize>,
}

/// One file of an image. The parts of its path are offsets of strings.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resource {
    module: u64,
    parent: u64,
    base: u64,
    extension: u64,
    offset: u64,
    compressed_size: u64,
    /// Without compression.
    pub size: u64,
}

fn big_endian_number(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0, |number, byte| number << 8 | u64::from(byte))
}

impl Image {
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
    }

    pub fn new(bytes: Region) -> Result<Image, Problem> {
        let big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
        let header = bytes.get(..HEADER_SIZE).filter(|header| Image::is_image(header));
        let header = header.ok_or(Problem::Image)?;
        let word = |index: usize| number(&header[4 * index..][..4], big_endian);
        let (version, slots, locations, strings) = (word(1), word(4), word(5), word(6));
        let size = HEADER_SIZE as u64 + 8 * slots + locations + strings;
        if version >> 16 != MAJOR_VERSION || slots == 0 || size > bytes.len() as u64 {
            return Err(Problem::Image);
        }
        let mut end = HEADER_SIZE;
        let [redirects, offsets, locations, strings] = [4 * slots, 4 * slots, locations, strings]
            .map(|size| {
                let start = end;
                end += size as usize;
                start..end
            });
        Ok(Image { bytes, big_endian, redirects, offsets, locations, strings })
    }

    fn words(&self, table: &Range<usize>) -> &[[u8; 4]] {
        self.bytes[table.clone()].as_chunks().0
    }

    /// The string at an offset, cut short if it does not end in time.
    pub fn string(&self, offset: u64) -> &[u8] {
        let rest = self.bytes[self.strings.clone()].get(offset as usize..).unwrap_or_default();
        let rest = rest.get(..MAX_STRING).unwrap_or(rest);
        &rest[..memchr::memchr(0, rest).unwrap_or(rest.len())]
    }

    /// Decodes a location: attributes of a kind and length in one byte, then the value.
    fn resource(mut input: &[u8]) -> Option<Resource> {
        let mut values = [0; 8];
        for _ in 0..MAX_ATTRIBUTES {
            let byte = usize::from(*input.split_off_first()?);
            if byte >> 3 == 0 {
                let [_, module, parent, base, extension, offset, compressed_size, size] = values;
                return Some(Resource {
                    module,
                    parent,
                    base,
                    extension,
                    offset,
                    compressed_size,
                    size,
                });
            }
            let number = big_endian_number(input.split_off(..=byte & 7)?.iter().copied());
            values.get_mut(byte >> 3).into_iter().for_each(|value| *value = number);
        }
        None
    }

    fn location(&self, offset: &[u8; 4]) -> Option<Resource> {
        let at = number(offset, self.big_endian) as usize;
        Image::resource(self.bytes[self.locations.clone()].get(at..)?)
    }

    /// Every class file with its path, in no useful order.
    pub fn classes(&self) -> Result<Vec<(String, Resource)>, Problem> {
        // Paths share their parts, so a damaged image could spell far more than it holds.
        let (mut classes, mut room) = (Vec::new(), self.bytes.len());
        for at in self.words(&self.offsets) {
            let resource = self.location(at).ok_or(Problem::Image)?;
            // The image also lists its directories, as if they were in these two modules.
            if self.string(resource.extension) == b"class"
                && !matches!(self.string(resource.module), b"packages" | b"modules")
            {
                let path = self.path(&resource);
                room = room.checked_sub(path.len()).ok_or(Problem::Image)?;
                classes.push((String::from_utf8_lossy(&path).into_owned(), resource));
            }
        }
        Ok(classes)
    }

    /// The names of the modules. The contents of a directory are the locations of its entries.
    pub fn modules(&self) -> Result<Vec<&[u8]>, Problem> {
        let directory = self.read(&self.find(b"/modules").ok_or(Problem::Image)?)?;
        let mut names = Vec::new();
        for entry in directory.as_chunks().0 {
            let name = self.string(self.location(entry).ok_or(Problem::Image)?.base);
            if names.len() == MAX_MODULES || names.contains(&name) {
                return Err(Problem::Image);
            }
            names.push(name);
        }
        Ok(names)
    }

    /// Such as `java.base/java/lang/Object.class`.
    fn path(&self, resource: &Resource) -> Vec<u8> {
        let [module, parent, base, extension] =
            [resource.module, resource.parent, resource.base, resource.extension]
                .map(|offset| self.string(offset));
        let with = |part: &[u8], mark: &'static [u8]| if part.is_empty() { &[] } else { mark };
        let base = base.strip_prefix(b"/").unwrap_or(base);
        [
            module,
            with(module, b"/"),
            parent,
            with(parent, b"/"),
            base,
            with(extension, b"."),
            extension,
        ]
        .concat()
    }

    pub fn find_class(&self, module: &[u8], name: &[u8]) -> Option<Resource> {
        self.find(&[b"/", module, b"/", name, b".class"].concat())
    }

    /// The file at a path such as `/java.base/java/lang/Object.class`.
    pub fn find(&self, path: &[u8]) -> Option<Resource> {
        let (redirects, offsets) = (self.words(&self.redirects), self.words(&self.offsets));
        let slot = |seed: u32| {
            let step = |hash: u32, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ u32::from(byte);
            (path.iter().fold(seed, step) & 0x7fff_ffff) as usize % offsets.len()
        };
        let slot = match number(&redirects[slot(HASH_MULTIPLIER)], self.big_endian) as i32 {
            0 => return None,
            seed @ 1.. => slot(seed as u32),
            complement => !complement as usize,
        };
        let resource = self.location(offsets.get(slot)?)?;
        (Some(&self.path(&resource)[..]) == path.get(1..)).then_some(resource)
    }

    pub fn read(&self, resource: &Resource) -> Result<Vec<u8>, Problem> {
        let compressed = resource.compressed_size != 0;
        let size = class_size(if compressed { resource.compressed_size } else { resource.size })?;
        let data = self.bytes[self.strings.end..].get(resource.offset as usize..);
        let data = data.and_then(|data| data.get(..size)).ok_or(Problem::Image)?;
        let start = self.strings.end + resource.offset as usize;
        self.bytes.passed(start..start + size);
        if compressed {
            compression::expand(self, data, class_size(resource.size)?)
        } else {
            Ok(data.to_vec())
        }
    }
}

/// A number in the byte order of the machine for which the image was made.
fn number(bytes: &[u8], big_endian: bool) -> u64 {
    match big_endian {
        true => big_endian_number(bytes.iter().copied()),
        false => big_endian_number(bytes.iter().rev().copied()),
    }
}
