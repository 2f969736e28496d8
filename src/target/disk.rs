//! The files that a target is given.

use std::fs;
use std::io;
use std::path::Path;

use tempfile::TempDir;

/// A temporary folder, which goes when this is dropped.
pub(super) fn scratch() -> io::Result<TempDir> {
    TempDir::with_prefix("classcheck-")
}

/// Writes files under a folder. Their paths must be portable, as those of a program are.
pub fn write_files(folder: &Path, files: &[(String, Vec<u8>)]) -> io::Result<()> {
    files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

/// Writes a file, making its folder if need be. An error names it, and so the disk that is full.
pub(super) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let made = fs::create_dir_all(path.parent().unwrap_or(path));
    made.and_then(|()| fs::write(path, bytes)).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
    })
}
