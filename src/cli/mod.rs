//! The command line.

mod cases;
mod console;
mod expect;
mod files;
mod inputs;
mod text;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::{note, print};

/// A conformance harness for JVM class loading.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  classcheck check --java /opt/jdk-21
  classcheck verify app.jar --class-path 'lib/*' --resolve
  classcheck run --class-path classes --trace Main

Exit status: 0 nothing found, 1 something found, 2 could not do the job.
Colour is used only on a terminal, and not if NO_COLOR is set."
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
    /// Print a script that completes classcheck's arguments in a shell
    #[command(after_help = "Example:\n  source <(classcheck completions bash)")]
    Completions { shell: clap_complete::Shell },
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
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "classcheck", &mut script);
            print(String::from_utf8_lossy(&script)).map(|()| Status::NothingFound)
        }
    };
    ExitCode::from(status.map_or_else(
        |error| {
            note(format_args!("error: {error:#}"));
            2
        },
        |status| status as u8,
    ))
}
