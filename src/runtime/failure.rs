//! Why an operation did not complete, and the limits of a run.

use std::fmt;

use crate::rules::{ErrorClass, Rule};
use crate::verify::Fault;

/// Something of which a run has only so much.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: usize,
    what: &'static str,
}

impl Limit {
    pub const NESTING: Limit = Limit { most: 200, what: "nested requests to load or link" };
    pub const HIERARCHY: Limit = Limit { most: 200, what: "levels of supertypes" };
    pub const RECORD: Limit = Limit { most: 1 << 24, what: "bytes of recorded text" };
    pub const THREADS: Limit = Limit { most: 8, what: "threads" };
    pub const LIVE_THREADS: Limit = Limit { most: 250, what: "threads running at once" };

    #[inline]
    pub fn check(self, used: usize) -> Result<(), Stop> {
        match used > self.most {
            true => Err(Stop::because(format_args!("more than {} {}", self.most, self.what))),
            false => Ok(()),
        }
    }
}

/// The limits in which a program differs from a case.
pub(super) struct Limits {
    pub instructions: Limit,
    pub frames: Limit,
    pub heap: Limit,
}

impl Limits {
    pub const CASE: Limits = Limits::new(200_000, 200, 1 << 20);

    pub fn program(instructions: usize) -> Limits {
        Limits::new(instructions, 20_000, 1 << 27)
    }

    const fn new(instructions: usize, frames: usize, heap: usize) -> Limits {
        Limits {
            instructions: Limit { most: instructions, what: "instructions" },
            frames: Limit { most: frames, what: "nested calls" },
            heap: Limit { most: heap, what: "heap slots" },
        }
    }
}

/// Ends a run early. No handler sees it.
#[derive(Clone, Debug)]
pub(super) enum Stop {
    /// The reference cannot say what happens next.
    Inconclusive(Box<str>),
    /// The run has left the trace that it was to follow.
    Diverged,
    /// Whatever can follow is already known, or no longer wanted.
    Abandoned,
    /// A deviation has corrupted the JVM, so anything may follow.
    Corrupted,
}

impl Stop {
    #[cold]
    pub fn because(why: impl fmt::Display) -> Stop {
        Stop::Inconclusive(why.to_string().into())
    }

    /// The real platform has, or may have, something that the core library lacks.
    pub fn unsupported(what: impl fmt::Display) -> Stop {
        Stop::because(format_args!("unsupported: {what}"))
    }

    /// Stands where format checking and verification should have made the way impassable.
    pub fn unverified() -> Stop {
        Stop::because("a class that passed its checks does something undefined")
    }
}

/// An exception that has no object yet, or a [`Stop`].
#[derive(Clone, Debug)]
pub(super) enum Failure {
    /// A rule is broken, and the JVM throws the fault's error.
    Broken(Fault),
    /// The same, because this other rule makes an earlier failure permanent.
    Repeated(Rule, Fault),
    /// A loader has no class for a name, which reflection reports as ClassNotFoundException.
    NotFound(Fault),
    /// A loader threw: IllegalStateException in a case, and anything in a program.
    LoaderThrew,
    Stop(Stop),
}

impl Failure {
    /// Turns an exception into a fault, for code that knows only those.
    pub fn into_fault(self) -> Result<Fault, Stop> {
        match self {
            Failure::Broken(fault) | Failure::Repeated(_, fault) | Failure::NotFound(fault) => {
                Ok(fault)
            }
            Failure::LoaderThrew => {
                Ok(Fault::new(Rule::LOAD_LOADER_EXCEPTION, "the loader throws"))
            }
            Failure::Stop(stop) => Err(stop),
        }
    }

    /// The way back from [`Failure::into_fault`].
    pub fn from_fault(fault: Fault) -> Failure {
        if fault.is_refusal() {
            Stop::because(&fault.message).into()
        } else if fault.rule == Rule::LOAD_LOADER_EXCEPTION {
            Failure::LoaderThrew
        } else {
            Failure::Broken(fault)
        }
    }

    /// Says where a newly broken rule was met.
    pub fn placed(self, place: impl FnOnce(Fault) -> Fault) -> Failure {
        match self {
            Failure::Broken(fault) => Failure::Broken(place(fault)),
            other => other,
        }
    }

    /// The fault, if this is a LinkageError. Only those are remembered (5.4.1, 5.4.3).
    pub fn linkage_fault(&self) -> Option<&Fault> {
        match self {
            Failure::Broken(fault) | Failure::Repeated(_, fault) => {
                Some(fault).filter(|fault| fault.error != ErrorClass::SecurityException)
            }
            _ => None,
        }
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Failure {
        Failure::Broken(fault)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stop(stop)
    }
}

/// Returns the failure for a broken rule of the catalogue, with a formatted message.
macro_rules! broken {
    ($rule:ident, $($message:tt)*) => {
        return Err(
            $crate::verify::Fault::new($crate::rules::Rule::$rule, format_args!($($message)*)).into()
        )
    };
}

pub(super) use broken;
