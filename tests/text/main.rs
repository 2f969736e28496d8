//! The text form of classes and cases, and the commands `asm` and `dis`.

mod cases;
mod classes;
#[cfg(feature = "cli")]
mod commands;
mod lift;
#[cfg(feature = "classpath")]
mod real;
#[path = "../support/mod.rs"]
mod support;

use classcheck::internal::classfile::text::parse;

/// A class with well-formed attributes and constants of every sort, as `dis` prints it.
const ORDINARY: &str = include_str!("ordinary.txt");

/// Every spelling of something malformed, as the printer has it.
const MALFORMED: &str = include_str!("malformed.txt");

fn assemble(text: &str) -> Vec<u8> {
    parse(text).unwrap().to_bytes().unwrap()
}
