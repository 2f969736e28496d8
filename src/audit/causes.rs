//! Groups verdicts by what there is to fix.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::mem::discriminant;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Doubt, Finding, Outcome, Verdict};
use crate::classfile::{Text, descriptor};
use crate::classpath::Entry;
use crate::rules::{ErrorClass, Rule};

/// Everything that an audit found, each thing once.
#[derive(Debug)]
pub struct Causes<'a> {
    /// The faults, in the order in which they first appear.
    pub faults: Vec<Cause<'a, Finding>>,
    /// The packages that lack classes, by name.
    pub missing: Vec<MissingPackage<'a>>,
    /// The references that do not resolve, where the code catches the error.
    pub guarded: Vec<Cause<'a, Finding>>,
    /// The reasons why classes are undecided.
    pub doubts: Vec<Cause<'a, Doubt>>,
}

/// One reason, with the classes that fail or are undecided for it.
#[derive(Debug)]
pub struct Cause<'a, T> {
    /// The reason, as the first of the classes met it.
    pub reason: &'a T,
    /// The classes, in input order.
    pub affected: Vec<&'a Arc<Entry>>,
}

/// A package from which classes are missing.
#[derive(Debug)]
pub struct MissingPackage<'a> {
    /// Its name in internal form.
    pub name: &'a [u8],
    /// The missing classes.
    pub classes: BTreeSet<&'a Text>,
    /// Who needs them.
    pub cause: Cause<'a, Finding>,
}

impl<'a, T> Cause<'a, T> {
    fn new(reason: &'a T) -> Cause<'a, T> {
        Cause { reason, affected: Vec::new() }
    }

    fn add(&mut self, entry: &'a Arc<Entry>) {
        if self.affected.last().is_none_or(|last| !Arc::ptr_eq(last, entry)) {
            self.affected.push(entry);
        }
    }
}

impl<'a> Causes<'a> {
    /// Groups the verdicts of one audit, but for the findings that are expected.
    pub fn of(verdicts: &'a [Verdict]) -> Causes<'a> {
        let (mut faults, mut doubts, mut missing) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut guarded = Vec::new();
        for verdict @ Verdict { entry, outcome, .. } in verdicts {
            guarded.extend(verdict.guarded.iter().map(|finding| (entry, finding)));
            let findings = match outcome {
                Outcome::Passed => continue,
                Outcome::Rejected(findings) => findings,
                Outcome::Undecided(doubt) => {
                    doubts.push((entry, &**doubt));
                    continue;
                }
            };
            for finding in findings.iter().filter(|it| !it.expected) {
                let lacking = finding.fault.class.as_ref();
                let Some(class) = lacking.filter(|_| finding.fault.rule == Rule::LOAD_NOT_FOUND)
                else {
                    faults.push((entry, finding));
                    continue;
                };
                let name = descriptor::package(class);
                let package = missing.entry(name).or_insert_with(|| MissingPackage {
                    name,
                    classes: BTreeSet::new(),
                    cause: Cause::new(finding),
                });
                package.classes.insert(class);
                package.cause.add(entry);
            }
        }
        Causes {
            faults: group(faults, fault_key),
            missing: missing.into_values().collect(),
            guarded: group(guarded, fault_key),
            doubts: group(doubts, doubt_key),
        }
    }
}

fn fault_key(finding: &Finding) -> impl Hash + Eq + '_ {
    let Finding { fault, file, reference, .. } = finding;
    // A reference is wrong in the same way wherever it stands, if it means the same class.
    if let Some(supplier) = reference.as_ref().and_then(|it| it.suppliers.first()) {
        let file = supplier.file.as_ref().map(|file| (&file.input, Some(&file.path)));
        return (file, fault.rule, &None, None, finding.subject().into());
    }
    // The classes of an input that is too new are one thing to fix.
    let whole_input = fault.error == ErrorClass::UnsupportedClassVersionError;
    let file = file.as_ref().map(|file| (&file.input, (!whole_input).then_some(&file.path)));
    (file, fault.rule, &fault.method, fault.offset, Cow::from(&fault.message))
}

fn doubt_key(doubt: &Doubt) -> impl Hash + Eq + use<> {
    let particulars = match doubt {
        Doubt::NoPlatform(_) | Doubt::OldPlatform(..) => String::new(),
        Doubt::Unreadable(..) => doubt.to_string(),
        Doubt::Refused(fault) => fault.to_string(),
    };
    (discriminant(doubt), particulars)
}

fn group<'a, T, K: Hash + Eq>(
    reasons: Vec<(&'a Arc<Entry>, &'a T)>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Cause<'a, T>> {
    let (mut causes, mut places) = (Vec::new(), HashMap::default());
    for (entry, reason) in reasons {
        let place = *places.entry(key(reason)).or_insert_with(|| {
            causes.push(Cause::new(reason));
            causes.len() - 1
        });
        causes[place].add(entry);
    }
    causes
}
