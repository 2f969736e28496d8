//! Tests of `classcheck verify`.
#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod differential;
