//! The class loaders of a case.

use std::fmt;

use crate::classfile::Text;

/// A loader: one of the three built-in ones, or one of the case's own. They display as
/// `bootstrap`, `platform`, `app`, then `L1`, `L2` and so on.
///
/// ```
/// assert_eq!(classcheck::vm::LoaderId::APP.to_string(), "app");
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoaderId(pub u8);

impl LoaderId {
    /// The bootstrap loader, which holds the core library.
    pub const BOOTSTRAP: LoaderId = LoaderId(0);
    /// The platform loader, or the extension loader of Java 8.
    pub const PLATFORM: LoaderId = LoaderId(1);
    /// The application loader. It is parent-first, and never unloaded during a case.
    pub const APP: LoaderId = LoaderId(2);
    /// The most user-defined loaders that a case may have.
    pub(crate) const MAX_USER: usize = 200;

    /// The loader at this position of [`Case::loaders`](super::Case::loaders).
    ///
    /// ```
    /// # use classcheck::vm::LoaderId;
    /// assert_eq!(LoaderId::user(0).to_string(), "L1");
    /// ```
    pub fn user(index: usize) -> LoaderId {
        LoaderId(3 + index.min(LoaderId::MAX_USER) as u8)
    }

    /// The inverse of [`LoaderId::user`].
    ///
    /// ```
    /// # use classcheck::vm::LoaderId;
    /// assert_eq!(LoaderId::user(4).user_index(), Some(4));
    /// assert_eq!(LoaderId::APP.user_index(), None);
    /// ```
    pub fn user_index(self) -> Option<usize> {
        usize::from(self.0).checked_sub(3)
    }
}

impl fmt::Display for LoaderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            LoaderId::BOOTSTRAP => f.write_str("bootstrap"),
            LoaderId::PLATFORM => f.write_str("platform"),
            LoaderId::APP => f.write_str("app"),
            LoaderId(number) => write!(f, "L{}", number - 2),
        }
    }
}

impl fmt::Debug for LoaderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A user-defined loader. Its `loadClass(name)` does the first of these that applies:
///
/// 1. The [probe](super::probe::Probe) class is answered directly.
/// 2. A quirk for the name acts.
/// 3. A class for which the JVM has recorded it as an initiating loader is answered.
/// 4. If it imports the name's package, the exporting loader is asked. That loader then leaves out
///    its own step 4, so imports may form cycles.
/// 5. The parent is asked and its own class files are tried, in the order of `delegation`. Only
///    ClassNotFoundException makes it go on to the second.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::LoaderId;
///
/// let case: Case = "classcheck 1\nloader L1\nloader L2 { import p from L1 }".parse()?;
/// assert_eq!(case.loaders[1].parent, LoaderId::APP);
/// assert_eq!(case.loaders[1].imports, [("p".into(), LoaderId::user(0))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loader {
    /// A built-in loader, or a user-defined one that comes earlier in the case.
    pub parent: LoaderId,
    /// Who is asked first.
    pub delegation: Delegation,
    /// Packages in internal form, each with the user-defined loader that exports it.
    pub imports: Vec<(Text, LoaderId)>,
    /// Class names for which it misbehaves.
    pub quirks: Vec<(Text, Quirk)>,
    /// Where a real JVM reads its class files from.
    pub storage: Storage,
}

impl Loader {
    /// A well-behaved, parent-first loader.
    pub(crate) fn new(parent: LoaderId) -> Loader {
        Loader {
            parent,
            delegation: Delegation::ParentFirst,
            imports: Vec::new(),
            quirks: Vec::new(),
            storage: Storage::Memory,
        }
    }
}

/// The order in which a loader looks for a class.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::Delegation;
///
/// let case: Case = "classcheck 1\nloader L1 child-first".parse()?;
/// assert_eq!(case.loaders[0].delegation, Delegation::ChildFirst);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Delegation {
    /// The parent, then its own class files.
    ParentFirst,
    /// Its own class files, then the parent.
    ChildFirst,
}

/// A way in which a loader misbehaves when it is asked for one name.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::Quirk;
///
/// let case: Case = "classcheck 1\nloader L1 { quirk A answer B }".parse()?;
/// assert_eq!(case.loaders[0].quirks, [("A".into(), Quirk::Answer("B".into()))]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Quirk {
    /// Returns null.
    Null,
    /// Throws IllegalStateException every time.
    Throw,
    /// Throws IllegalStateException the first time, and behaves from then on.
    ThrowOnce,
    /// Loads this other name, from step 3 on, and answers with that class.
    Answer(Text),
    /// Defines its own class file twice.
    DefineTwice,
}

/// Where a loader's class files are kept. It makes no difference to what is expected.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::Storage;
///
/// let case: Case = "classcheck 1\nloader L1 jar".parse()?;
/// assert_eq!(case.loaders[0].storage, Storage::Jar);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// In byte arrays.
    Memory,
    /// In a directory, read by URLClassLoader.
    Directory,
    /// In a jar, read by URLClassLoader.
    Jar,
}
