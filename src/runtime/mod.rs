//! The reference: loading, linking, initialization, execution and unloading (JVMS 5 and 6).
//!
//! [`run`] gives one behaviour that a dialect permits for a case. Where the specification leaves a
//! choice, [`permits`] and [`permitted`] search the alternatives. [`program`] runs a whole Java
//! program on the same machine. Nothing here does I/O.

mod choice;
mod class;
mod exec;
mod explore;
mod failure;
mod library;
mod link;
mod names;
mod object;
pub mod program;
mod referee;
pub mod references;

pub use explore::{permits, permitted, run};
pub use library::object;

use crate::case::Trace;
use crate::classfile::Op;
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;

/// One permitted behaviour of a case, and why it is so.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// What a target would show.
    pub trace: Trace,
    /// The rules that were broken or relied on, in order. Of those at one place in the trace, the
    /// last is the most specific.
    pub reasons: Vec<Reason>,
    /// The deviations that were followed.
    pub deviations: Vec<Deviation>,
    /// The opcodes that were executed.
    pub executed: Ops,
}

/// A rule that explains the next event of a step or, after the last event, its outcome.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The step, counted from 0.
    pub step: usize,
    /// How many events the step had so far.
    pub event: usize,
    /// The rule.
    pub rule: Rule,
    /// How the rule was broken; `None` if it only explains behaviour.
    pub fault: Option<Fault>,
}

/// Whether a dialect permits a trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Permit {
    /// It does, by this run.
    Yes(Run),
    /// It does not. This is the permitted run that agrees with the trace for longest.
    No(Run),
    /// The reference cannot tell, for this reason.
    Unknown(String),
}

/// A set of opcodes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ops([u64; 4]);

impl Ops {
    /// Adds an opcode.
    #[inline]
    fn insert(&mut self, op: Op) {
        self.0[op as usize / 64] |= 1 << (op as usize % 64);
    }

    /// Adds every opcode of another set.
    pub fn extend(&mut self, other: Ops) {
        self.0.iter_mut().zip(other.0).for_each(|(word, more)| *word |= more);
    }

    /// Whether the set holds an opcode.
    pub fn contains(self, op: Op) -> bool {
        self.0[op as usize / 64] & 1 << (op as usize % 64) != 0
    }
}
