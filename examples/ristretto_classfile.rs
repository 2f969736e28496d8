//! Holds the crate `ristretto_classfile` to the format checks and to verification:
//! `cargo run --release --example ristretto_classfile`.

use std::io;
use std::process::ExitCode;

use classcheck::{Check, Phase, Reader};
use ristretto_classfile::ClassFile;

const PHASES: &[Phase] = &[Phase::Format, Phase::Verification];

fn verify(bytes: &[u8]) -> ristretto_classfile::Result<()> {
    ClassFile::from_slice(bytes)?.verify()
}

fn main() -> io::Result<ExitCode> {
    // A panic is a finding, and the report quotes it.
    std::panic::set_hook(Box::new(|_| {}));
    let summary = Check::default().run(|| Reader::new(PHASES, verify))?;
    println!("{summary}");
    Ok(ExitCode::from(u8::from(!summary.findings.is_empty())))
}
