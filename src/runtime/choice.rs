//! The tree of the choices that the specification leaves to a JVM. Answer 0 is HotSpot's.

use foldhash::HashSet;

use super::failure::Stop;

/// A choice that a JVM makes once and for all. HotSpot has none of these policies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Policy {
    /// A class is linked as soon as reflection has loaded it (5.4).
    LinkOnLoad,
    /// A class is linked as soon as a reference to it is resolved (5.4).
    LinkOnResolution,
    /// Resolving a method handle does not link the class that it names (5.4).
    LazyHandles,
    /// References are resolved when their class is linked, and errors wait for their use (5.4).
    ResolveOnLink,
    /// Version 50 does not fall back on type inference (4.10.1).
    NoFailOver,
    /// `final` is enforced by verification, in the editions that say so (4.10).
    FinalAtLink,
    /// Verification stops at its first fault, without loading what other methods need (5.4.1).
    StopAtFault,
    /// Structured locking is not enforced (2.11.10).
    LaxLocking,
}

impl Policy {
    const COUNT: usize = Policy::LaxLocking as usize + 1;
}

#[derive(Clone, Copy, Debug)]
struct Point {
    answer: usize,
    options: usize,
    policy: Option<Policy>,
}

/// The answers of one run. Those that it does not reach are 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Path(Vec<Point>);

/// Answers the questions of one run after another, so as to walk the tree depth first.
#[derive(Debug, Default)]
pub(super) struct Chooser {
    path: Path,
    asked: usize,
    policies: [Option<bool>; Policy::COUNT],
    /// A hash of the past that the threads of the current step have in common.
    past: u64,
    /// The states at which threads were scheduled in any run.
    visited: HashSet<u64>,
}

/// Extends a hash.
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    use std::hash::BuildHasher;
    foldhash::quality::FixedState::default().hash_one((hash, word))
}

impl Chooser {
    /// Makes the same choices as an earlier run.
    pub fn replaying(path: Path) -> Chooser {
        Chooser { path, ..Chooser::default() }
    }

    /// Has a policy from the start.
    pub fn with(policy: Policy) -> Chooser {
        let mut chooser = Chooser::default();
        chooser.policies[policy as usize] = Some(true);
        chooser
    }

    /// The answers so far.
    pub fn path(&self) -> Path {
        self.path.clone()
    }

    fn ask(&mut self, options: usize, policy: Option<Policy>) -> usize {
        if options < 2 {
            return 0;
        }
        if self.asked == self.path.0.len() {
            self.path.0.push(Point { answer: 0, options, policy });
        }
        self.asked += 1;
        self.path.0[self.asked - 1].answer
    }

    /// Picks one of several outcomes.
    pub fn choose(&mut self, options: usize) -> usize {
        let answer = self.ask(options, None);
        if options > 1 {
            self.absorb(answer as u64);
        }
        answer
    }

    /// Whether the JVM has a policy.
    pub fn has(&mut self, policy: Policy) -> bool {
        if let Some(decided) = self.policies[policy as usize] {
            return decided;
        }
        let has = self.ask(2, Some(policy)) == 1;
        self.policies[policy as usize] = Some(has);
        if has {
            self.absorb(!(policy as u64));
        }
        has
    }

    /// Picks a thread, unless another schedule has already led to this state.
    pub fn schedule(&mut self, options: usize, state: u64) -> Result<usize, Stop> {
        let new_point = options > 1 && self.asked == self.path.0.len();
        if new_point && !self.visited.insert(mix(self.past, state)) {
            return Err(Stop::Abandoned);
        }
        Ok(self.ask(options, None))
    }

    /// Makes something part of the past by which later states are told apart.
    pub fn absorb(&mut self, word: u64) {
        self.past = mix(self.past, word);
    }

    /// Gets ready for the next run, if there is one. Policies that do not matter are not tried.
    pub fn advance(&mut self, mut matters: impl FnMut(Policy) -> bool) -> bool {
        (self.asked, self.policies, self.past) = Default::default();
        while let Some(point) = self.path.0.pop() {
            if point.answer + 1 < point.options && point.policy.is_none_or(&mut matters) {
                self.path.0.push(Point { answer: point.answer + 1, ..point });
                return true;
            }
        }
        false
    }
}
