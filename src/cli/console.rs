//! Standard output and standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::Context;

use crate::report::words::Plain;

/// Writes a result.
pub fn print(result: impl Display) -> anyhow::Result<()> {
    offer(result).map(drop)
}

/// Writes a result, and says whether anyone is still reading.
pub fn offer(result: impl Display) -> anyhow::Result<bool> {
    stream(anstream::stdout(), |out| out.write_all(result.to_string().as_bytes()))
}

/// Writes a long result to standard output, and says whether anyone is still reading. A reader that
/// has gone away is no error, and does not change the status.
pub fn stream<W: Write>(
    stdout: W,
    write: impl FnOnce(&mut BufWriter<W>) -> io::Result<()>,
) -> anyhow::Result<bool> {
    let mut out = BufWriter::with_capacity(1 << 16, stdout);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write to standard output"),
    }
}

/// Writes to standard error, if anyone is there to read it. A name in the message cannot steer the
/// terminal.
pub fn note(message: impl Display) {
    for line in message.to_string().lines() {
        let _ = io::stderr().write_all(format!("{}\n", Plain(line)).as_bytes());
    }
}
