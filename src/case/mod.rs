//! A case is class loaders, the classes that they can find, and steps to take with them.
//! Running one gives a [`Trace`].

mod feature;
mod loader;
pub mod probe;
pub mod text;
mod trace;

pub use feature::{Feature, Features};
pub use loader::{Delegation, Loader, LoaderId, Quirk, Storage};
pub use trace::{ClassId, End, Event, Outcome, StepTrace, Thrown, Trace, Value};

use std::fmt::Debug;
use std::io;

use crate::classfile::model::Source;
use crate::classfile::{Text, WriteError};
use crate::rules::Rule;

/// One test of a JVM.
///
/// ```
/// let text = "\
/// classcheck 1
/// about A class is its name and its defining loader.
///
/// loader L1 child-first
///
/// class public p/A version 52 in app L1
///
/// same p/A p/A@L1
/// ";
/// let case: classcheck::Case = text.parse()?;
/// assert_eq!(case.steps.len(), 1);
/// assert_eq!(case.to_string(), text);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Case {
    /// What the case is about, for its reader.
    pub about: String,
    /// What its author says of it.
    pub intent: Intent,
    /// Whether its classes are linked against a real `Platform`, and not the reference's small
    /// one. Such a case runs no code.
    #[doc(hidden)]
    pub real_platform: bool,
    /// The user-defined loaders; see [`LoaderId::user`].
    pub loaders: Vec<Loader>,
    /// The class files.
    pub classes: Vec<ClassEntry>,
    /// What to do, in order. A step that throws does not stop the later ones.
    pub steps: Vec<Step>,
}

/// What the author of a case, a person or the generator, says that it does. The reference is held
/// against this, so it is never derived from the reference.
///
/// ```
/// use classcheck::{Case, Intent, Rule};
///
/// let case: Case = "classcheck 1\nintent twin class.magic\nclass A\nload A".parse()?;
/// assert_eq!(case.intent, Intent::Twin(Rule::CLASS_MAGIC));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Intent {
    /// Nothing is claimed.
    #[default]
    Unstated,
    /// Every class passes format checking and verification. Anything else may go wrong.
    WellFormed,
    /// No rule of loading, linking or initialization is broken.
    Valid,
    /// The case breaks this rule or, if the rule has no error class, relies on it. It breaks no
    /// other rule of format checking or verification.
    Shows(Rule),
    /// The case stands just on the legal side of this rule: it does not break it, nor any rule of
    /// format checking or verification.
    Twin(Rule),
}

impl Intent {
    /// The rule that the case is about.
    ///
    /// ```
    /// # use classcheck::{Intent, Rule};
    /// assert_eq!(Intent::Shows(Rule::INIT_ONCE).rule(), Some(Rule::INIT_ONCE));
    /// assert_eq!(Intent::Valid.rule(), None);
    /// ```
    pub fn rule(self) -> Option<Rule> {
        match self {
            Intent::Shows(rule) | Intent::Twin(rule) => Some(rule),
            Intent::Unstated | Intent::WellFormed | Intent::Valid => None,
        }
    }
}

/// A class file, and where it can be found.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::LoaderId;
///
/// let case: Case = "classcheck 1\nclass p/A as p/B late".parse()?;
/// let entry = &case.classes[0];
/// assert!(entry.name == *"p/B" && entry.late && entry.loaders == [LoaderId::APP]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassEntry {
    /// The name under which it is found, in internal form. The file may claim another.
    pub name: Text,
    /// The loaders that find it, and each define their own class from it. Never the bootstrap or
    /// platform loader.
    pub loaders: Vec<LoaderId>,
    /// Whether it is found only after a [`Step::Supply`].
    pub late: bool,
    /// The file.
    #[doc(hidden)]
    pub source: Source,
}

impl ClassEntry {
    /// A class file that one loader finds from the start.
    #[doc(hidden)]
    pub fn new(loader: LoaderId, name: impl Into<Text>, source: impl Into<Source>) -> ClassEntry {
        ClassEntry { name: name.into(), loaders: vec![loader], late: false, source: source.into() }
    }
}

/// A name, and the loader that is asked for it.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::{LoaderId, Request, Step};
///
/// let case: Case = "classcheck 1\nloader L1\nload p/A@L1".parse()?;
/// assert_eq!(case.steps, [Step::Load(Request { loader: LoaderId::user(0), name: "p/A".into() })]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    /// The initiating loader.
    pub loader: LoaderId,
    /// A binary name in internal form, or an array descriptor.
    pub name: Text,
}

/// A static method with the descriptor `()V`, which the class itself declares.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::Step;
///
/// let case: Case = "classcheck 1\ncall p/A.f".parse()?;
/// assert!(matches!(&case.steps[0], Step::Call(call) if call.method == *"f"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// Its class.
    pub class: Request,
    /// Its name.
    pub method: Text,
}

/// One action of a case. Each step that names a class first loads it as [`Step::Load`] does.
///
/// ```
/// use classcheck::Case;
/// use classcheck::vm::Step;
///
/// let case: Case = "classcheck 1\nlink A\ninit A".parse()?;
/// assert!(matches!(case.steps[..], [Step::Link(_), Step::Init(_)]));
/// assert_eq!(case.steps[1].to_string(), "init A");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Loads a class, as `Class.forName(name, false, loader)` does. Gives [`Outcome::Class`].
    Load(Request),
    /// Verifies and prepares a class, and does not initialize it.
    Link(Request),
    /// Initializes a class, as `Class.forName(name, true, loader)` does.
    Init(Request),
    /// Links the class, finds the method whatever its access, initializes the class, and calls it.
    Call(Call),
    /// Has the loader define its own class file of this name, late or not, without first looking
    /// for a loaded class. Gives [`Outcome::Class`].
    Define(Request),
    /// Lets the loader find its late class file of this name from now on.
    Supply(Request),
    /// Loads two classes, in order. Gives [`Outcome::Same`].
    Same(Request, Request),
    /// Sets the context class loader for the later steps, in all threads. It starts as the
    /// application loader.
    Context(LoaderId),
    /// Replaces a user-defined loader with a fresh one like it, and collects garbage. Gives
    /// [`Outcome::Unloaded`] for the old one. Loaders that delegate to the old one keep it.
    Renew(LoaderId),
    /// Loads and links each class in order, then makes the calls at once, each in its own thread.
    /// Gives [`Outcome::Threads`]. After a deadlock the case ends.
    Threads(Vec<Call>),
}

/// The class files of a JDK, as a program on the class path sees them.
pub trait Platform: Debug + Sync {
    /// The file of a class, if there is one.
    fn class_file(&self, name: &[u8]) -> io::Result<Option<Vec<u8>>>;

    /// Whether the module of a class exports its package to the class path.
    fn is_exported(&self, name: &[u8]) -> bool;
}

#[cfg(feature = "classpath")]
impl Platform for crate::classpath::Platform {
    fn class_file(&self, name: &[u8]) -> io::Result<Option<Vec<u8>>> {
        let class = self.find(name).filter(|class| self.is_resolved(class.module));
        class.map(|class| class.read()).transpose().map_err(io::Error::other)
    }

    fn is_exported(&self, name: &[u8]) -> bool {
        self.exports(name, None)
    }
}

/// Class files that the application loader finds after those of the case.
pub trait ClassFiles: Debug + Sync {
    /// The file of a class, if there is one.
    fn class_file(&self, name: &[u8]) -> io::Result<Option<Vec<u8>>>;
}

/// A case with the bytes of its class files, ready to run.
///
/// ```
/// use classcheck::Case;
///
/// let case: Case = "classcheck 1\nclass A\nclass B version 61".parse()?;
/// let assembled = case.assemble()?;
/// let mut files = assembled.case.classes.iter().zip(&assembled.bytes);
/// assert!(files.any(|(entry, bytes)| entry.name == *"B" && bytes[7] == 61));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assembled<'a> {
    /// The case.
    pub case: &'a Case,
    /// The bytes of each of [`Case::classes`].
    pub bytes: Vec<Vec<u8>>,
    /// For a case with [`Case::real_platform`], which without one is inconclusive.
    #[doc(hidden)]
    pub platform: Option<&'a dyn Platform>,
    /// The user's own class path, if any.
    #[doc(hidden)]
    pub class_path: Option<&'a dyn ClassFiles>,
}

impl Case {
    /// Writes the class files.
    ///
    /// ```
    /// # use classcheck::Case;
    /// let case: Case = "classcheck 1\nclass A".parse()?;
    /// assert!(case.assemble()?.bytes[0].starts_with(b"\xca\xfe\xba\xbe"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn assemble(&self) -> Result<Assembled<'_>, WriteError> {
        let bytes = self.classes.iter().map(|class| class.source.to_bytes());
        let bytes = bytes.collect::<Result<_, _>>()?;
        Ok(Assembled { case: self, bytes, platform: None, class_path: None })
    }

    /// A user-defined loader of the case.
    ///
    /// ```
    /// # use classcheck::{Case, vm::LoaderId};
    /// let case: Case = "classcheck 1\nloader L1".parse()?;
    /// assert_eq!(case.loader(LoaderId::user(0)), case.loaders.first());
    /// assert_eq!(case.loader(LoaderId::APP), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn loader(&self, id: LoaderId) -> Option<&Loader> {
        self.loaders.get(id.user_index()?)
    }
}
