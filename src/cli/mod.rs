//! The command line.

mod cases;
mod expect;
mod files;
mod inputs;
mod text;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A conformance harness for JVM class loading.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 nothing found, 1 something found, 2 could not do the job."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Cases(cases::Command),
    #[command(flatten)]
    Inputs(inputs::Command),
    #[command(flatten)]
    Text(text::Command),
}

/// How a command ended that could do its job.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    NothingFound = 0,
    SomethingFound = 1,
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let status = match Arguments::parse().command {
        Command::Cases(command) => command.run(),
        Command::Inputs(command) => command.run(),
        Command::Text(command) => command.run(),
    };
    ExitCode::from(status.map_or_else(
        |error| {
            // With standard error closed too, the status is all that can be said.
            let _ = writeln!(anstream::stderr(), "error: {error:#}");
            2
        },
        |status| status as u8,
    ))
}
