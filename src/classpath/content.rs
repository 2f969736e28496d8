//! Where an entry's bytes lie, and how to get them.

use std::cell::RefCell;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use libdeflater::Decompressor;
use memmap2::Mmap;
use zip::CompressionMethod;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::image::{Image, Resource};
use super::{MAX_CLASS_SIZE, Problem};

/// A shared part of a mapped file or of an inflated archive.
#[derive(Clone)]
pub(super) struct Region {
    storage: Arc<Storage>,
    range: Range<usize>,
}

enum Storage {
    Mapped(Mmap),
    Inflated(Vec<u8>),
}

impl Region {
    fn new(bytes: Vec<u8>) -> Region {
        Region { range: 0..bytes.len(), storage: Storage::Inflated(bytes).into() }
    }

    /// Maps a file, so that only the pages in use are read: a few hundred KB of a JDK's 140 MB.
    pub fn map(path: &Path) -> Result<Region, Problem> {
        let file = File::open(path)?;
        // SAFETY: sound unless another process changes the file meanwhile, which a JVM assumes of
        // its image and class path too.
        #[allow(unsafe_code)]
        let map = unsafe { Mmap::map(&file) }?;
        Ok(Region { range: 0..map.len(), storage: Storage::Mapped(map).into() })
    }

    /// Notes that a part was read. Entries are mostly read in order, so on reaching each new
    /// megabyte the pages of the last are given back, and a large input does not stay resident:
    /// verifying 161 MB of jars peaks at 210 MB instead of 330 MB.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub fn passed(&self, part: Range<usize>) {
        const STRIDE: usize = 1 << 20;
        let [from, to] = [part.start, part.end].map(|at| (self.range.start + at) / STRIDE * STRIDE);
        #[cfg(unix)]
        if let (Storage::Mapped(map), true) = (&*self.storage, from < to) {
            // SAFETY: the map is a read-only view of a file, so the same bytes come back on demand.
            #[allow(unsafe_code)]
            let _ = unsafe {
                map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, from, to - from)
            };
        }
    }

    fn part(&self, range: Range<usize>) -> Region {
        let range = self.range.start + range.start..self.range.start + range.end;
        Region { storage: self.storage.clone(), range }
    }
}

impl Deref for Region {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &*self.storage {
            Storage::Mapped(map) => &map[self.range.clone()],
            Storage::Inflated(bytes) => &bytes[self.range.clone()],
        }
    }
}

impl fmt::Debug for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Region({:?})", self.range)
    }
}

/// The files of a directory or archive, with `/` between the parts of their paths.
pub(super) type Files = Vec<(String, Content)>;

/// The bytes of an entry, not read yet.
#[derive(Debug)]
pub(super) enum Content {
    File(PathBuf),
    Zipped(Zipped),
    Resource(Arc<Image>, Resource),
    Unreadable(Problem),
}

impl Content {
    /// How many bytes inflating it gives, by its archive's account.
    pub fn inflated_size(&self) -> u64 {
        match self {
            Content::Zipped(zipped) if zipped.deflated => zipped.size,
            Content::Resource(_, resource) => resource.size,
            _ => 0,
        }
    }

    /// Reads a class file, or another file of at most that size.
    pub fn read_class(&self) -> Result<Vec<u8>, Problem> {
        match self {
            Content::File(path) => {
                let mut bytes = Vec::with_capacity(class_size(fs::metadata(path)?.len())?);
                File::open(path)?.take(MAX_CLASS_SIZE + 1).read_to_end(&mut bytes)?;
                class_size(bytes.len() as u64).map(|_| bytes)
            }
            Content::Zipped(zipped) => class_size(zipped.size).and_then(|_| zipped.read()),
            Content::Resource(image, resource) => image.read(resource),
            Content::Unreadable(problem) => Err(problem.clone()),
        }
    }

    /// Makes a nested archive readable, in place if it is stored.
    pub fn read_archive(&self) -> Result<Region, Problem> {
        match self {
            Content::File(path) => Region::map(path),
            Content::Zipped(zipped) if zipped.deflated => zipped.read().map(Region::new),
            Content::Zipped(zipped) => Ok(zipped.archive.part(zipped.data()?)),
            _ => self.read_class().map(Region::new),
        }
    }
}

/// Holds a size to the limit for a class file.
pub(super) fn class_size(size: u64) -> Result<usize, Problem> {
    if size <= MAX_CLASS_SIZE { Ok(size as usize) } else { Err(Problem::ClassSize) }
}

/// An entry of a zip archive.
#[derive(Debug)]
pub(super) struct Zipped {
    archive: Region,
    header: u64,
    compressed_size: u64,
    size: u64,
    deflated: bool,
}

impl Zipped {
    /// Where the data lies: after a local header of 30 bytes, a name and an extra field.
    fn data(&self) -> Result<Range<usize>, Problem> {
        let locate = || {
            let at = usize::try_from(self.header).ok()?;
            let header: &[u8; 30] = self.archive.get(at..)?.first_chunk()?;
            let length = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
            let start = at + header.len() + length(26) + length(28);
            let end = start.checked_add(usize::try_from(self.compressed_size).ok()?)?;
            (header.starts_with(b"PK\x03\x04") && end <= self.archive.len()).then_some(start..end)
        };
        locate().ok_or(Problem::Damaged)
    }

    // The checksum is not compared, as it is not by a JVM.
    fn read(&self) -> Result<Vec<u8>, Problem> {
        /// Deflate cannot do better, so a larger size is a lie and gets no memory.
        const BEST_RATIO: u64 = 1032;
        /// Room for the longest match, without which the decompressor leaves its fast loop early.
        const SLACK: usize = 320;
        let data = self.data()?;
        self.archive.passed(self.header as usize..data.end);
        let data = &self.archive[data];
        if !self.deflated {
            return class_size(self.compressed_size).map(|_| data.to_vec());
        }
        let size = self.size.min(self.compressed_size * BEST_RATIO) as usize;
        let mut bytes = vec![0; size + SLACK];
        match DECOMPRESSOR.with_borrow_mut(|it| it.deflate_decompress(data, &mut bytes)) {
            Ok(size) if size as u64 == self.size => bytes.truncate(size),
            _ => return Err(Problem::Damaged),
        }
        Ok(bytes)
    }
}

thread_local! {
    static DECOMPRESSOR: RefCell<Decompressor> = RefCell::default();
}

/// The entries of a zip archive whose names are `wanted`, repeated ones included.
pub(super) fn unzip(archive: &Region, wanted: impl Fn(&str) -> bool) -> Result<Files, Problem> {
    let problem = |error: ZipError| Problem::Zip(error.to_string());
    let reader = io::Cursor::new(&archive[..]);
    let mut directory = ZipIterable::try_new(reader, Default::default()).map_err(problem)?;
    let mut files = Vec::with_capacity(directory.len());
    for entry in directory.files().map_err(problem)? {
        let entry = entry.map_err(problem)?;
        // A JVM takes names as UTF-8 whatever the entry's flags say.
        let name = String::from_utf8_lossy(entry.name_raw());
        if !wanted(&name) {
            continue;
        }
        let deflated = entry.compression() == CompressionMethod::Deflated;
        let known = deflated || entry.compression() == CompressionMethod::Stored;
        let content = match known && !entry.encrypted() {
            true => Content::Zipped(Zipped {
                archive: archive.clone(),
                header: entry.header_start(),
                compressed_size: entry.compressed_size(),
                size: entry.size(),
                deflated,
            }),
            false => Content::Unreadable(Problem::Method),
        };
        files.push((name.into_owned(), content));
    }
    Ok(files)
}
