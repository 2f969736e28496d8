//! Judges a user's own classes, each as a JVM would that loads and links that one class.

mod accepted;
mod causes;
mod hierarchy;
mod loader;
mod node;
mod pattern;
mod references;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::classfile::{Cursor, Text, Version};
use crate::classpath::{ClassPath, Entry, Platform, Problem, Scope};
use crate::rules::{Arbiter, Dialect, Release};
use crate::verify::{self, Fault, Verifier};
pub use accepted::{expect, keys};
pub use causes::{Cause, Causes, MissingPackage};
use loader::{Loader, View};
use node::Table;
pub use pattern::Pattern;
pub use references::{Reference, Supplier};

/// How many classes in a row one thread judges, and so how long another may idle at the end.
const JUDGED_TOGETHER: usize = 256;
/// How many classes in a row one thread resolves. Neighbours tend to use the same classes.
const RESOLVED_TOGETHER: usize = 512;

/// How to judge.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether to follow the specification where HotSpot departs from it.
    pub strict: bool,
    /// Whether preview features are enabled.
    pub preview: bool,
    /// Classes that may be missing. Every check that needs one of them is taken to pass.
    pub allow_missing: Vec<Pattern>,
    /// Whether to resolve the symbolic references that the code uses, too.
    pub resolve: bool,
}

/// What became of one class file of the inputs.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The class file.
    pub entry: Arc<Entry>,
    /// What loading and linking it gives.
    pub outcome: Outcome,
    /// The references that do not resolve, where the code catches the error.
    pub guarded: Vec<Finding>,
}

impl Verdict {
    /// Why the class is rejected; nothing if it is not.
    pub fn findings(&self) -> &[Finding] {
        match &self.outcome {
            Outcome::Rejected(findings) => findings,
            Outcome::Passed | Outcome::Undecided(_) => &[],
        }
    }
}

/// What loading and linking a class gives.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// It loads and links.
    Passed,
    /// A JVM throws an error for the first finding. The others are further faulty methods, or
    /// further references that do not resolve.
    Rejected(Vec<Finding>),
    /// No fault was found, but not every check could be made.
    Undecided(Arc<Doubt>),
}

/// A fault of a class, or of one that it needs.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The fault.
    pub fault: Fault,
    /// The class file that has it, unless the class is missing or the platform's.
    pub file: Option<Arc<Entry>>,
    /// The reference that meets the fault, if the class itself loads and links.
    pub reference: Option<Box<Reference>>,
    /// Whether an expectation file lists it; see `expect`.
    pub expected: bool,
}

impl Finding {
    fn new(fault: Fault, file: Option<Arc<Entry>>) -> Finding {
        Finding { fault, file, reference: None, expected: false }
    }
}

/// Why a class is undecided.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Doubt {
    /// It needs what is probably a platform class, and there is no JDK.
    #[error("the platform class {0} is needed, and no JDK was found")]
    NoPlatform(Text),
    /// It is a copy for a later release, and needs a platform class that the JDK does not have.
    #[error("the platform class {0} of Java {1} is needed, and the JDK is older")]
    OldPlatform(Text, Release),
    /// Its file, or that of a class that it needs, cannot be read.
    #[error("cannot read {0}: {1}")]
    Unreadable(String, Problem),
    /// A limit on the work of verification or resolution was reached.
    #[error("{}", .0.message)]
    Refused(Fault),
}

/// A class path and a platform, ready to be judged.
pub struct Audit<'a> {
    class_path: &'a ClassPath,
    platform: Option<&'a Platform>,
    allow_missing: Vec<Pattern>,
    resolve: bool,
    dialect: Dialect,
    platform_classes: Table<'a>,
    /// What earlier runs have loaded. It goes with the audit, which a process need not wait for.
    loaded: Mutex<Vec<Table<'a>>>,
}

impl<'a> Audit<'a> {
    /// The platform sets the release. Without one, it is that of the inputs' own class Object, or
    /// the latest.
    pub fn new(
        class_path: &'a ClassPath,
        platform: Option<&'a Platform>,
        options: Options,
    ) -> Audit<'a> {
        let Options { strict, preview, allow_missing, resolve } = options;
        let release = platform.map(Platform::release).or_else(|| class_path.release());
        let release = release.unwrap_or(Release::LATEST);
        let dialect = Dialect { release, hotspot: !strict, preview, compiles: false };
        Audit {
            class_path,
            platform,
            allow_missing,
            resolve,
            dialect,
            platform_classes: Table::default(),
            loaded: Mutex::default(),
        }
    }

    /// Whose answers the verdicts are.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Judges every class file of the inputs, on all cores. The verdicts are in input order.
    pub fn run(&self) -> Vec<Verdict> {
        let entries = self.class_path.inputs();
        let views: Vec<View> = entries.par_iter().map(|entry| self.view_of(entry)).collect();
        let mut loaders = BTreeMap::new();
        for &view in &views {
            loaders.entry(view).or_insert_with(|| Loader::new(self, view));
        }
        let in_view = entries.par_iter().zip(&views);
        // A pass of its own, before class files push the tables out of the caches.
        let nodes: Vec<_> =
            in_view.clone().map(|(it, view)| loaders[view].node_to_judge(it)).collect();
        let judge = |verifier: &mut Verifier, ((entry, view), node): ((&Arc<Entry>, &View), _)| {
            let loader = &loaders[view];
            let outcome = match entry.is_module() {
                true => judge_module(entry, loader.dialect),
                false => loader.judge(&node, verifier),
            };
            Verdict { entry: entry.clone(), outcome, guarded: Vec::new() }
        };
        let runs = in_view.zip(nodes).with_max_len(JUDGED_TOGETHER);
        let mut verdicts: Vec<_> = runs.map_init(Verifier::default, judge).collect();
        if self.resolve {
            let runs = verdicts.par_chunks_mut(RESOLVED_TOGETHER);
            runs.zip(views.par_chunks(RESOLVED_TOGETHER)).for_each(|(verdicts, views)| {
                for view in BTreeSet::from_iter(views) {
                    let in_view = verdicts.iter_mut().zip(views).filter(|(_, it)| *it == view);
                    loaders[view].resolve(in_view.map(|(verdict, _)| verdict));
                }
            });
        }
        node::lock(&self.loaded).extend(loaders.into_values().map(|loader| loader.classes));
        verdicts
    }

    /// Judges a class file as if it stood at the front of the class path under this name.
    pub fn judge(&self, name: &[u8], bytes: &[u8]) -> Outcome {
        self.plain_loader().judge_bytes(name, bytes, &mut Verifier::default())
    }

    /// The other classes of the class path that [`Audit::judge`] loads for a class file.
    pub fn needs(&self, name: &[u8], bytes: &[u8]) -> Vec<Arc<Entry>> {
        let loader = self.plain_loader();
        loader.judge_bytes(name, bytes, &mut Verifier::default());
        loader.classes.entries()
    }

    fn plain_loader(&self) -> Loader<'a, '_> {
        Loader::new(self, View { scope: Scope::of(self.dialect.release), patches_platform: false })
    }

    fn view_of(&self, entry: &Entry) -> View {
        let in_platform = || self.platform.is_some_and(|it| it.find(&entry.name).is_some());
        View {
            scope: self.class_path.scope_of(entry, self.dialect.release),
            patches_platform: entry.system || in_platform(),
        }
    }
}

/// No JVM reads a module declaration on the class path, so one that is newer than the JDK is
/// judged by the release that it is for.
fn judge_module(entry: &Arc<Entry>, mut dialect: Dialect) -> Outcome {
    let bytes = match entry.read() {
        Ok(bytes) => bytes,
        Err(problem) => {
            return Outcome::Undecided(Doubt::Unreadable(entry.to_string(), problem).into());
        }
    };
    let major = Version::read(&mut Cursor::new(&bytes)).unwrap_or_default().major;
    dialect.release = dialect.release.max(Release::of_major(major).min(Release::LATEST));
    match verify::check_module(&bytes, &Arbiter::new(dialect)) {
        Ok(()) => Outcome::Passed,
        Err(fault) => {
            let fault = fault.in_class(&entry.name);
            Outcome::Rejected(vec![Finding::new(fault, Some(entry.clone()))])
        }
    }
}
