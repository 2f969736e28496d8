//! `run --class-path`, as a user runs it.

mod commands;
mod corpus;
mod library;
#[path = "../support/mod.rs"]
mod support;

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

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

fn compile(release: u16, sources: impl IntoIterator<Item = PathBuf>) -> TempDir {
    let classes = tempfile::tempdir().unwrap();
    let mut javac = Command::new(support::tool(release, "javac"));
    let said = transcript(javac.arg("-d").arg(classes.path()).args(sources));
    assert!(said.ends_with("status 0\n"), "{said}");
    classes
}

fn assert_agrees(release: u16, classes: &Path, main: &str) {
    let mut java = Command::new(support::tool(release, "java"));
    let real = transcript(java.arg("-cp").arg(classes).arg(main));
    let ours = transcript(&mut run(classes, &[main, "--release", &release.to_string()]));
    assert_eq!(ours, real, "{main} on Java {release}");
}
