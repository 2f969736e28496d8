//! Tests of `classcheck verify`.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod archives;
mod diagnostics;
mod differential;
mod expect;
mod fixture;
mod images;
mod linking;
mod real;
mod resolve;
mod worst_cases;
