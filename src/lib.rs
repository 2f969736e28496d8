//! A property-based conformance harness for JVM class loading.
//!
//! | To | Start at |
//! |---|---|
//! | Draw class files or cases, with proptest or a fuzzer | [`ValidClass`], [`MalformedClass`], [`Generated`] |
//! | Test a parser or verifier | [`Reader`] |
//! | Test a virtual machine | [`Target`] and [`Check`] |
//! | Keep a folder of cases as tests | `corpus!`, with the feature `snapshots` |
//!
//! ```
//! use classcheck::{Check, Reader};
//!
//! // Every valid class file must be read, and none may cause a panic.
//! let parse = |bytes: &[u8]| bytes.strip_prefix(b"\xca\xfe\xba\xbe").map(drop).ok_or("bad magic");
//! let summary = Check { cases: 50, ..Check::default() }.run(|| Reader::new(&[], parse))?;
//! assert!(summary.findings.is_empty(), "{summary}");
//! # Ok::<(), std::io::Error>(())
//! ```

// Much of the crate is there for the command line alone.
#![cfg_attr(not(all(feature = "cli", feature = "snapshots")), allow(dead_code, unused_imports))]

// A module uses only those that are declared before it. The blank lines keep them in this order.
mod rules;

mod expect;

mod classfile;

mod verify;

#[cfg(feature = "classpath")]
mod classpath;

mod case;

mod runtime;

#[cfg(feature = "classpath")]
mod audit;

mod generate;

mod target;

mod oracle;

mod campaign;

mod report;

#[cfg(feature = "snapshots")]
mod snapshots;

#[cfg(feature = "cli")]
mod cli;

#[doc(hidden)]
pub mod internal;

pub use campaign::{Check, Finding, Summary, Verdicts};
pub use case::{Case, Feature, Features, Intent};
pub use classfile::Text;
pub use classfile::text::SyntaxError;
pub use expect::{Expectations, ExpectationsError};
pub use generate::{
    Cases, Config, Generated, MalformedClass, MalformedClasses, ValidClass, ValidClasses,
};
pub use rules::{ErrorClass, Phase, Release, Rule};
#[cfg(feature = "snapshots")]
pub use snapshots::Corpus;
pub use target::{Reader, Reference, Target};

/// The parts of a [`Case`] and of a [`Trace`](vm::Trace), for the [`Target`] of a virtual machine.
pub mod vm {
    pub use crate::case::probe::Probe;
    pub use crate::case::{
        Assembled, Call, ClassEntry, ClassId, Delegation, End, Event, Loader, LoaderId, Outcome,
        Quirk, Request, Step, StepTrace, Storage, Thrown, Trace, Value,
    };
    pub use crate::classfile::WriteError;
}

#[cfg(all(doctest, feature = "snapshots"))]
#[doc = include_str!("../docs/guide-rust.md")]
struct Guide;
