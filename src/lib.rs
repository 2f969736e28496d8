//! A property-based conformance harness for JVM class loading.
//!
//! | To | Start at |
//! |---|---|
//! | Draw valid or malformed class files, with proptest or a fuzzer | [`generate::faces`] |
//! | Test a parser or verifier | [`target::Reader`] |
//! | Test a virtual machine | [`target::Target`] and [`campaign::Check`] |
//! | Keep a folder of cases as tests | `snapshots`, with the feature of that name |
//! | Verify the classes of a jar | `audit`, with the feature `classpath` |
//!
//! A module uses only those that are declared before it.

pub mod rules;

pub mod expect;

pub mod classfile;

pub mod verify;

#[cfg(feature = "classpath")]
pub mod classpath;

pub mod case;

pub mod runtime;

#[cfg(feature = "classpath")]
pub mod audit;

pub mod generate;

pub mod target;

pub mod oracle;

pub mod campaign;

#[doc(hidden)]
pub mod report;

#[cfg(feature = "snapshots")]
pub mod snapshots;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(doctest)]
#[doc = include_str!("../docs/guide-rust.md")]
struct Guide;
