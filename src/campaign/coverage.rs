//! What a campaign's cases reached.

use foldhash::HashSet;

use crate::case::{Case, Intent};
use crate::classfile::{Cursor, Op, Version};
use crate::generate::Config;
use crate::oracle;
use crate::rules::Rule;
use crate::runtime::{Ops, Run};

/// The oldest class file major version.
const FIRST_MAJOR: u16 = 45;

/// The rules, twins, instructions and class file versions that cases have reached.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    rules: HashSet<&'static str>,
    twins: HashSet<&'static str>,
    executed: Ops,
    versions: HashSet<u16>,
}

/// How much of one kind of thing was reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(serde::Serialize, serde::Deserialize))]
pub struct Reach {
    /// How many were reached.
    pub reached: usize,
    /// The names of the rest.
    pub missed: Vec<String>,
}

impl Reach {
    /// Adds what other cases reached of the same things.
    pub fn merge(&mut self, other: &Reach) {
        let all = self.reached + self.missed.len();
        self.missed.retain(|name| other.missed.contains(name));
        self.reached = all - self.missed.len();
    }
}

impl Coverage {
    /// The kinds of thing, in the order of [`Coverage::against`].
    pub const KINDS: [&str; 4] = ["rules", "twins", "instructions", "versions"];

    pub(super) fn add(&mut self, case: &Case, class_files: &[Vec<u8>], run: &Run) {
        self.rules.extend(oracle::rules_shown(run).map(Rule::id));
        if let Intent::Twin(rule) = case.intent {
            self.twins.insert(rule.id());
        }
        self.executed.extend(run.executed);
        let versions = class_files.iter().flat_map(|bytes| Version::read(&mut Cursor::new(bytes)));
        self.versions.extend(versions.map(|version| version.major));
    }

    pub(super) fn merge(&mut self, other: Coverage) {
        self.rules.extend(other.rules);
        self.twins.extend(other.twins);
        self.executed.extend(other.executed);
        self.versions.extend(other.versions);
    }

    /// Holds what was reached against all that a configuration allows.
    pub fn against(&self, config: &Config) -> [Reach; 4] {
        let latest = config.release.major();
        let rules = Rule::all().filter(|rule| {
            *rule.versions().start() <= latest
                && (config.only.is_empty() || config.only.contains(rule))
        });
        let ops = Op::ALL.iter().map(|&op| (op.mnemonic(), self.executed.contains(op)));
        [
            reach(rules.clone().map(|rule| (rule, self.rules.contains(rule.id())))),
            reach(rules.map(|rule| (rule, self.twins.contains(rule.id())))),
            reach(ops),
            reach((FIRST_MAJOR..=latest).map(|it| (it, self.versions.contains(&it)))),
        ]
    }
}

fn reach(all: impl Iterator<Item = (impl ToString, bool)>) -> Reach {
    let (reached, missed): (Vec<_>, Vec<_>) = all.partition(|(_, reached)| *reached);
    let missed = missed.iter().map(|(name, _)| name.to_string()).collect();
    Reach { reached: reached.len(), missed }
}
