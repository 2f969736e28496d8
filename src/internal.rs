//! What this repository's own binary, tests, benchmarks and fuzz targets need beyond the public
//! API. Like every item that the documentation hides, it may change in any release.

#[cfg(feature = "snapshots")]
pub use insta;

#[cfg(feature = "cli")]
pub use crate::cli::main;

#[cfg(feature = "classpath")]
pub mod audit {
    pub use crate::audit::{Audit, Finding, Options, Outcome, Verdict};
}

pub mod case {
    pub use crate::case::text::print_trace;
}

pub mod classfile {
    pub use crate::classfile::layout::LAYOUTS;
    pub use crate::classfile::model::{Attribute, Class, Code, Const, Insn, Item, Member, Source};
    pub use crate::classfile::{ClassFile, Escaped, Instructions, Op, Tag, flags, text};
}

#[cfg(feature = "classpath")]
pub mod classpath {
    pub use crate::classpath::{ClassPath, Entry, Platform, Scope};
}

pub mod generate {
    pub use crate::generate::{Choices, Damaged, Side, case, damage, shrink};
}

#[cfg(feature = "jvm")]
pub mod jvm {
    pub use crate::target::jvm::{Jvm, Options};
}

pub mod oracle {
    pub use crate::oracle::{Kind, Verdict, check_invariants, check_reference, compare};
}

pub mod rules {
    #[cfg(feature = "cli")]
    pub use crate::report::rules::{change_case, deviation_case, rule_case};
    pub use crate::rules::{Arbiter, Change, Deviation, Dialect};
}

pub mod runtime {
    pub use crate::runtime::{Permit, Run, permits, permitted, run};
}

#[cfg(feature = "snapshots")]
pub mod snapshots {
    pub use crate::snapshots::{specified, traces};
}

pub mod verify {
    pub use crate::verify::{Fault, Parsed, check_module};
}
