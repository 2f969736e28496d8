//! Reading the user's files, and writing files whole or not at all.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use walkdir::WalkDir;

use super::note;
use crate::case::{self, Case};
use crate::classpath::ClassPath;

const MAX_TEXT_SIZE: u64 = 64 << 20;

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    let mut text = String::new();
    File::open(path)?.take(MAX_TEXT_SIZE + 1).read_to_string(&mut text)?;
    ensure!(text.len() as u64 <= MAX_TEXT_SIZE, "the file is over the limit of 64 MiB");
    Ok(text)
}

pub fn read_case(path: &Path) -> anyhow::Result<Case> {
    let case = read_text(path).and_then(|text| Ok(text.parse::<Case>()?));
    case.with_context(|| path.display().to_string())
}

/// The files named, and the `.case` files under the folders named.
pub fn find_cases(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.with_context(|| format!("cannot read {}", path.display()))?;
            let is_case = case::text::is_case_file(entry.path());
            if !entry.file_type().is_dir() && (is_case || entry.depth() == 0) {
                files.push(entry.into_path());
            }
        }
        ensure!(files.len() > before, "{} holds no .case file", path.display());
    }
    Ok(files)
}

/// Opens some inputs and the values of `--class-path`, and warns of what is left out.
pub fn open_classes(inputs: &[PathBuf], class_path: &[OsString]) -> anyhow::Result<ClassPath> {
    let elements = class_path.iter().flat_map(env::split_paths);
    // As for `java`, an empty element is the current directory.
    let elements = elements.map(|it| if it.as_os_str().is_empty() { ".".into() } else { it });
    let classes = ClassPath::open(inputs, &Vec::from_iter(elements))?;
    for error in classes.skipped() {
        note(format_args!("warning: left out of the class path: {error}"));
    }
    Ok(classes)
}

/// Replaces a file in one step, making its folder if need be.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
        // A device, or a link such as /dev/stdout that leads to no file, must not be replaced.
        if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return fs::write(path, content);
        }
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(content.as_ref())?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
