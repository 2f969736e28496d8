//! Tests of `classcheck verify`.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod diagnostics;
mod differential;
mod fixture;
mod linking;
mod real;
