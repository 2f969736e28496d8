//! Ctrl-C and worse, while a JVM hangs.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use crate::{HANG, Workspace, support};

pub fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

/// Whether any process is running in the workspace.
pub fn is_busy(work: &Workspace) -> bool {
    let home = work.path().canonicalize().unwrap();
    let mut processes = fs::read_dir("/proc").unwrap().flatten();
    processes.any(|it| fs::read_link(it.path().join("cwd")).is_ok_and(|folder| folder == home))
}

pub fn interrupt(child: &Child) {
    let kill = Command::new("sh").args(["-c", &format!("kill -s INT {}", child.id())]).status();
    assert!(kill.unwrap().success());
}

/// Starts a campaign whose first case is a finding, and returns once its second hangs.
fn hang(work: &Workspace) -> Child {
    let bad = "class super Bad { method static f()V stack 0 locals 0 { pop, return } }";
    work.write("1.case", &format!("classcheck 1\n{bad}\nlink Bad"));
    work.write("2.case", HANG);
    // A wrapper, with a child that would not end of its own accord.
    let java = support::tool(17, "java");
    work.write("java", &format!("#!/bin/sh\nsleep 100 >&- 2>&- &\n'{}' \"$@\"\n", java.display()));
    fs::set_permissions(work.path().join("java"), Permissions::from_mode(0o755)).unwrap();
    let jvm = "--jvm-arg=-Xverify:none --jvm-arg=-Xlog:class+load:file=load.log --timeout 1h";
    let mut command =
        work.command(&format!("check 1.case 2.case --java ./java {jvm} --json report.json"));
    let child = command.env("TMPDIR", work.path()).stdout(Stdio::null()).spawn().unwrap();
    let log = work.path().join("load.log");
    eventually("the case runs", || fs::read_to_string(&log).is_ok_and(|log| log.contains(" p.A ")));
    assert!(is_busy(work));
    child
}

#[test]
#[ignore = "needs a JDK"]
fn ctrl_c_keeps_the_findings() {
    let work = Workspace::new();
    let mut child = hang(&work);
    interrupt(&child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    eventually("all is gone", || !is_busy(&work));
    let report: Value = serde_json::from_str(&work.read("report.json")).unwrap();
    assert_eq!((&report["interrupted"], &report["cases"]), (&true.into(), &1.into()));
    assert!(work.read(report["findings"][0]["reproducer"].as_str().unwrap()).contains("link Bad"));
}

#[test]
#[ignore = "needs a JDK"]
fn no_process_outlives_a_killed_harness() {
    let work = Workspace::new();
    let mut child = hang(&work);
    child.kill().unwrap();
    child.wait().unwrap();
    eventually("all is gone", || !is_busy(&work));
}
