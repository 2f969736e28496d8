//! `run --class-path`, as a user runs it.

mod commands;
mod corpus;
#[path = "../support/mod.rs"]
mod support;

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};

/// What a command writes to both its outputs, in order, and then its exit status.
fn transcript(command: &mut Command) -> String {
    let mut file = tempfile::tempfile().unwrap();
    command
        .stdin(Stdio::null())
        .stdout(file.try_clone().unwrap())
        .stderr(file.try_clone().unwrap());
    let (status, mut text) = (command.status().unwrap(), String::new());
    file.rewind().unwrap();
    file.read_to_string(&mut text).unwrap();
    format!("{text}status {}\n", status.code().expect("no signal ends a program"))
}

fn run(class_path: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_classcheck"));
    command.args(["run", "--class-path"]).arg(class_path).args(arguments);
    command
}
