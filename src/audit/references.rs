//! Resolves the references of the classes that a JVM would load and link.

use std::sync::Arc;

use super::loader::{Loader, Needs};
use super::node::Node;
use super::{Doubt, Finding, Outcome, Verdict};
use crate::case;
use crate::classfile::Text;
use crate::classpath::Entry;
use crate::rules::{Arbiter, Release};
use crate::runtime::references::{self, Unresolved};
use crate::verify::{Definition, Derived};

/// How many bytes of class files one linker takes on. It goes when they are done, with its memory.
const BATCH_SIZE: usize = 2 << 20;
/// How many supertypes are searched for those that came from elsewhere.
const SUPERTYPES_TRACED: usize = 64;

/// A symbolic reference that does not resolve.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The class or interface that it names.
    pub class: Text,
    /// The name and descriptor of the member, if that is what is wrong.
    pub member: Option<(Text, Text)>,
    /// Where that class came from, and then each of its supertypes that came from another
    /// directory or archive or that shadows a copy. Empty if the class does not load.
    pub suppliers: Vec<Supplier>,
}

/// Where a loader finds a class.
#[derive(Clone, Debug)]
pub struct Supplier {
    /// The class.
    pub class: Text,
    /// Its file, unless it is the platform's.
    pub file: Option<Arc<Entry>>,
    /// The other files of that name on the class path.
    pub shadowed: Vec<Arc<Entry>>,
}

impl<'a> Loader<'a, '_> {
    /// Adds to the verdicts on some of this loader's classes. A file that no JVM would run is left
    /// as it is: one that is rejected, shadowed or for another release.
    pub fn resolve<'v>(&self, verdicts: impl Iterator<Item = &'v mut Verdict>) {
        let (mut batch, mut files, mut size) = (Vec::new(), Vec::new(), 0);
        for verdict in verdicts.filter(|it| matches!(it.outcome, Outcome::Passed)) {
            let (entry, node) = (&verdict.entry, self.find(&verdict.entry.name));
            let runs = self.view.scope.is_real()
                && (entry.system || !self.view.patches_platform && !self.is_in_module(entry))
                && node.entry().is_some_and(|found| Arc::ptr_eq(found, entry));
            let Some(definition) = node.definition().filter(|_| runs) else { continue };
            match self.restore(entry, definition) {
                Ok(file) => {
                    size += file.file.bytes().len();
                    files.push(file);
                    batch.push((verdict, node));
                }
                Err(doubt) => verdict.outcome = Outcome::Undecided(doubt.into()),
            }
            if size > BATCH_SIZE {
                self.resolve_batch(&mut batch, &std::mem::take(&mut files));
                size = 0;
            }
        }
        self.resolve_batch(&mut batch, &files);
    }

    /// From Java 9 on, the class path is not searched for a package that a module has.
    fn is_in_module(&self, entry: &Entry) -> bool {
        let platform = self.audit.platform.filter(|it| it.release() > Release(8));
        platform.is_some_and(|it| it.module_of(&entry.name).is_some_and(|id| it.is_resolved(id)))
    }

    fn restore(&self, entry: &Entry, class: &Arc<Definition>) -> Result<Derived<'static>, Doubt> {
        let bytes = entry.read().map_err(|it| Doubt::Unreadable(entry.to_string(), it))?;
        Derived::restore(class, bytes, &Arbiter::new(self.dialect)).map_err(Doubt::Refused)
    }

    fn resolve_batch(&self, batch: &mut Vec<(&mut Verdict, Arc<Node<'a>>)>, files: &[Derived]) {
        let (verdicts, nodes): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        let needs = nodes.iter().map(|node| Needs { loader: self, node, doubt: None });
        let mut needs: Vec<_> = needs.collect();
        let platform = self.audit.platform.map(|it| it as &dyn case::Platform);
        let results = references::resolve(files, &mut needs, platform, self.dialect);
        for ((verdict, result), Needs { node, doubt, .. }) in
            verdicts.into_iter().zip(results).zip(needs)
        {
            let unresolved = match result {
                Ok(unresolved) => unresolved,
                Err(refusal) => {
                    let doubt = Doubt::Refused(refusal.in_class(&node.name));
                    verdict.outcome = Outcome::Undecided(doubt.into());
                    continue;
                }
            };
            let mut findings = Vec::new();
            for Unresolved { fault, class, member, guarded } in unresolved {
                let reference = Reference { suppliers: self.suppliers(&class), class, member };
                let finding =
                    Finding { reference: Some(reference.into()), ..self.finding(node, fault) };
                if guarded { &mut verdict.guarded } else { &mut findings }.push(finding);
            }
            verdict.outcome = match findings.is_empty() {
                true => doubt.map_or(Outcome::Passed, Outcome::Undecided),
                false => Outcome::Rejected(findings),
            };
        }
    }

    /// An inherited member is missing from whichever supertype is of the wrong version.
    fn suppliers(&self, name: &Text) -> Vec<Supplier> {
        let Some(named) = self.find(name).definition().cloned() else { return Vec::new() };
        let (mut classes, mut suppliers) = (vec![&named], Vec::<Supplier>::new());
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            next += 1;
            for supertype in class.superclass.iter().chain(&class.interfaces) {
                if classes.len() < SUPERTYPES_TRACED && !classes.iter().any(|it| it.is(supertype)) {
                    classes.push(supertype);
                }
            }
            let mut shadowed = self.audit.class_path.copies(&class.name, self.view.scope);
            let file = self.find(&class.name).entry().cloned();
            shadowed.drain(..shadowed.len().min(file.iter().len()));
            let is_new = |file: &Arc<Entry>| {
                !suppliers.iter().flat_map(|it| &it.file).any(|it| it.is_beside(file))
            };
            if suppliers.is_empty() || !shadowed.is_empty() || file.as_ref().is_some_and(is_new) {
                suppliers.push(Supplier { class: class.name.clone(), file, shadowed });
            }
        }
        suppliers
    }
}
