//! Cases that are made by damaging a user's own classes.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::audit::{Audit, Options, Outcome};
use crate::case::{Case, ClassEntry, LoaderId, Request, Step};
use crate::classfile::model::Source;
use crate::classpath::{ClassPath, Entry, Platform, Scope};
use crate::generate::{self, Choices, Damaged};

/// Real classes, ready to be damaged.
pub struct Seeds<'a> {
    audit: Audit<'a>,
    entries: Vec<Arc<Entry>>,
}

impl<'a> Seeds<'a> {
    /// Takes the inputs that a JVM of the platform would load and link, so that the damage is their
    /// only fault. There may be none.
    pub fn new(class_path: &'a ClassPath, platform: &'a Platform) -> Option<Seeds<'a>> {
        let audit = Audit::new(class_path, Some(platform), Options::default());
        let scope = Scope::of(platform.release());
        let is_found = |entry: &Arc<Entry>| {
            class_path.find(&entry.name, scope).is_some_and(|found| Arc::ptr_eq(&found, entry))
                && !entry.is_module()
                && platform.find(&entry.name).is_none()
        };
        let sound = audit.run().into_iter().filter(|it| matches!(it.outcome, Outcome::Passed));
        let entries: Vec<_> = sound.map(|verdict| verdict.entry).filter(is_found).collect();
        (!entries.is_empty()).then_some(Seeds { audit, entries })
    }

    /// Loads and links one damaged class, among the others that this needs. The case has no intent:
    /// nothing but the reference says what the damage does.
    pub fn case(&self, choices: &mut Choices) -> Option<Case> {
        let entry = choices.pick(&self.entries);
        let original = entry.read().ok()?;
        let Damaged { bytes, account } = generate::damage(&original, choices)?;
        // A JVM may ask for what the original needs before it notices the damage.
        let others = [&original, &bytes].map(|file| self.audit.needs(&entry.name, file)).concat();
        let others: BTreeMap<_, _> = others.iter().map(|other| (&other.name, other)).collect();
        let others =
            others.into_iter().filter_map(|(name, it)| Some((name.clone(), it.read().ok()?)));
        let files = [(entry.name.clone(), bytes)].into_iter().chain(others);
        let request = Request { loader: LoaderId::APP, name: entry.name.clone() };
        Some(Case {
            about: format!("What is changed in {}: {account}.", entry.name),
            real_platform: true,
            classes: files
                .map(|(name, bytes)| ClassEntry::new(LoaderId::APP, name, Source::Bytes(bytes)))
                .collect(),
            steps: vec![Step::Load(request.clone()), Step::Link(request)],
            ..Case::default()
        })
    }
}
