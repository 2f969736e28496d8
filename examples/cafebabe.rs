//! Holds the crate `cafebabe` to the format checks: `cargo run --release --example cafebabe`.
//!
//! It must read every valid class file, and should reject every one that JVMS 4.8 forbids.

use std::io;
use std::process::ExitCode;

use classcheck::{Check, Phase, Reader};

fn parse(bytes: &[u8]) -> Result<(), cafebabe::ParseError> {
    cafebabe::parse_class(bytes).map(drop)
}

fn main() -> io::Result<ExitCode> {
    // A panic is a finding, and the report quotes it.
    std::panic::set_hook(Box::new(|_| {}));
    let summary = Check::default().run(|| Reader::new(&[Phase::Format], parse))?;
    println!("{summary}");
    Ok(ExitCode::from(u8::from(!summary.findings.is_empty())))
}
