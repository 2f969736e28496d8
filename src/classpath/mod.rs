//! Classes out of class files, directories, archives and JDKs.
//!
//! A [`ClassPath`] lists what a user brings, and a [`Platform`] what a JDK does. Opening either
//! reads directories only; a class is inflated when [`Entry::read`] is called.

mod boot_jars;
mod content;
mod element;
mod image;
mod manifest;
mod module;
mod platform;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use crate::classfile::Text;
use crate::rules::Release;
use content::Content;
pub use platform::{ModuleId, Platform, PlatformClass};
pub use search::{ClassPath, Scope};

/// The name of the class that only a platform has.
pub(crate) const OBJECT: &[u8] = b"java/lang/Object";

const MAX_CLASS_SIZE: u64 = crate::verify::MAX_CLASS_SIZE as u64;
/// The most bytes that the classes and nested archives of one input may inflate to.
pub const MAX_INFLATED_SIZE: u64 = 4 << 30;
/// The most archives that may lie one inside the other.
pub const MAX_NESTING: usize = 4;
/// The most bytes in the main section of a manifest.
const MAX_MANIFEST_SIZE: usize = 4 << 20;

/// A file that cannot be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct Error {
    /// The file or directory.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

/// Why a file, or an entry of an archive, cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Problem {
    /// The operating system's reason.
    #[error("{0}")]
    Io(String),
    /// It is no archive, or its directory is damaged.
    #[error("not a class file, a JDK image or a readable zip archive ({0})")]
    Zip(String),
    /// The entry's data is damaged.
    #[error("the entry's data is damaged")]
    Damaged,
    /// The entry is encrypted, or compressed by a method that a JVM does not read.
    #[error("the entry is encrypted, or compressed by a method that a JVM does not read")]
    Method,
    /// A JDK image is damaged.
    #[error("the JDK image is damaged, or of an unknown version")]
    Image,
    /// Past [`crate::verify::MAX_CLASS_SIZE`].
    #[error("larger than the limit of {} MiB for a class file", MAX_CLASS_SIZE >> 20)]
    ClassSize,
    /// Past [`MAX_INFLATED_SIZE`].
    #[error("inflates to more than the limit of {} GiB for one input", MAX_INFLATED_SIZE >> 30)]
    InflatedSize,
    /// Past [`MAX_NESTING`].
    #[error("nested deeper than the limit of {MAX_NESTING} archives")]
    Nesting,
    /// Past `MAX_MANIFEST_SIZE`.
    #[error("its manifest's main section passes the limit of {} MiB", MAX_MANIFEST_SIZE >> 20)]
    ManifestSize,
    /// An input has nothing to judge.
    #[error("holds no class files")]
    NoClasses,
    /// A directory is not a JDK's home.
    #[error("not a JDK: it has no lib/modules, jre/lib/rt.jar or lib/rt.jar with the class Object")]
    NoJdk,
}

impl Problem {
    fn at(self, path: &Path) -> Error {
        Error { path: path.to_owned(), problem: self }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::Io(error.to_string())
    }
}

/// One class file of a [`ClassPath`].
#[derive(Debug)]
pub struct Entry {
    /// The input or class path element that holds it, as the user spelled it.
    pub input: Arc<Path>,
    /// Its path inside that. `!/` follows the name of a nested archive.
    pub path: Box<str>,
    /// The name by which a JVM would ask for it, in internal form.
    pub name: Text,
    /// Whether it is part of a JDK rather than of a program.
    pub system: bool,
    /// The N of its `META-INF/versions/N`.
    copy_for: Option<Release>,
    container: Container,
    content: Content,
}

/// The directory or archive that directly holds an entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Container {
    position: Position,
    /// The nested war that it is part of. Other wars do not see its classes.
    application: Option<Position>,
    multi_release: bool,
}

/// A container's place in the order of search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Position {
    element: usize,
    nested: usize,
}

impl Entry {
    /// Reads the class file.
    pub fn read(&self) -> Result<Vec<u8>, Problem> {
        self.content.read_class()
    }

    /// The class file itself or, if it is in an archive, the outermost one.
    pub fn file(&self) -> PathBuf {
        match &self.content {
            Content::File(path) => path.clone(),
            _ if self.input.is_dir() => self.input.join(self.path.split("!/").next().unwrap_or("")),
            _ => self.input.to_path_buf(),
        }
    }

    /// Whether the same directory or archive holds both.
    pub fn is_beside(&self, other: &Entry) -> bool {
        self.container == other.container
    }

    /// Whether it declares a module, and so is not loaded as a class.
    pub fn is_module(&self) -> bool {
        matches!(self.name.strip_suffix(b"module-info"), Some([] | [.., b'/']))
    }
}

/// Such as `app.jar!/p/A.class` or `classes/p/A.class`, with control characters escaped.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = match &self.content {
            Content::File(path) => path.display().to_string(),
            _ if self.path.is_empty() => self.input.display().to_string(),
            _ if self.input.is_dir() => self.input.join(&*self.path).display().to_string(),
            _ => format!("{}!/{}", self.input.display(), self.path),
        };
        whole.chars().try_for_each(|c| match c {
            '\\' | '"' | '\'' => write!(f, "{c}"),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}
