//! The commands that make and run cases, end to end.

mod commands;
mod driver;
#[cfg(unix)]
mod guides;
mod invariants;
mod jvm;
#[cfg(unix)]
mod launcher;
#[cfg(target_os = "linux")]
mod misbehaviour;
#[cfg(target_os = "linux")]
mod outputs;
#[cfg(unix)]
mod reports;
#[cfg(target_os = "linux")]
mod signals;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod tool;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// An empty directory, with a space in its path, in which to run the binary.
struct Workspace(TempDir);

/// How a command ended.
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Workspace {
    fn new() -> Workspace {
        Workspace(TempDir::with_prefix("work space").unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// The binary, with arguments split as a shell would.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_classcheck"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path());
        command
    }

    /// Runs the binary, and insists on an exit status.
    #[track_caller]
    fn run(&self, arguments: &str, expected: i32) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        let ran = Ran { status: output.status.code().unwrap(), stdout, stderr };
        assert_eq!(ran.status, expected, "{arguments}\n{}{}", ran.stdout, ran.stderr);
        ran
    }

    /// Runs `check`, and gives its JSON report.
    #[track_caller]
    fn check(&self, arguments: &str, expected: i32) -> Value {
        self.run(&format!("check {arguments} --json report.json"), expected);
        serde_json::from_str(&self.read("report.json")).unwrap()
    }
}

fn findings(report: &Value) -> &[Value] {
    report["findings"].as_array().unwrap()
}

/// The arguments that select a JDK.
fn java(release: u16) -> String {
    let java = support::tool(release, "java");
    format!("--java {}", shlex::try_quote(java.to_str().unwrap()).unwrap())
}

const VALID: &str = "classcheck 1
intent valid
class public super p/A {
  method static f()V stack 1 locals 0 { bipush 7, invokestatic classcheck/Probe.log(I)V, return }
}
call p/A.f
";

/// Without a verifier, this takes a number for an address.
const CRASH: &str = "classcheck 1
class public super p/A {
  method static f()V stack 1 locals 0 { ldc int -8, arraylength, return }
}
call p/A.f
";

/// Without a verifier, this never ends.
const HANG: &str = "classcheck 1
class public super p/A { method static f()V stack 0 locals 0 { again: goto again } }
call p/A.f
";
