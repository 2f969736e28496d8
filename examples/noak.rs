//! Has the crate `noak` read valid class files: `cargo run --release --example noak`.
//!
//! It decodes on demand and promises no checks, so it is held to no phase.

use std::io;
use std::process::ExitCode;

use classcheck::{Check, Reader};
use noak::error::DecodeError;
use noak::reader::Class;
use noak::reader::attributes::Code;

fn read(bytes: &[u8]) -> Result<(), DecodeError> {
    let class = Class::new(bytes)?;
    class.pool().retrieve(class.this_class())?;
    class.fields().into_iter().try_for_each(|field| field.map(drop))?;
    for method in class.methods() {
        if let Some(code) = method?.attributes().find_attribute::<Code>(class.pool())? {
            code.raw_instructions().try_for_each(|instruction| instruction.map(drop))?;
        }
    }
    Ok(())
}

fn main() -> io::Result<ExitCode> {
    // A panic is a finding, and the report quotes it.
    std::panic::set_hook(Box::new(|_| {}));
    let summary = Check::default().run(|| Reader::new(&[], read))?;
    println!("{summary}");
    Ok(ExitCode::from(u8::from(!summary.findings.is_empty())))
}
