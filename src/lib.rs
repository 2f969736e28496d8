//! A property-based conformance harness for JVM class loading.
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

#[cfg(feature = "cli")]
pub mod report;

#[cfg(all(feature = "cli", feature = "snapshots"))]
pub mod snapshots;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(doctest)]
#[doc = include_str!("../docs/guide-rust.md")]
struct Guide;
