//! Ctrl-C and worse, while a JVM hangs.

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use crate::{HANG, Workspace, java};

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain until {what}");
        thread::sleep(Duration::from_millis(50));
    }
}

/// Whether a driver is running in the workspace.
fn has_jvm(work: &Workspace) -> bool {
    let home = work.path().canonicalize().unwrap();
    fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path()).any(|process| {
        fs::read_link(process.join("cwd")).is_ok_and(|directory| directory == home)
            && fs::read_to_string(process.join("cmdline"))
                .is_ok_and(|it| it.contains("classcheck.Driver"))
    })
}

/// Starts a campaign whose first case is a finding, and returns once its second hangs.
fn hang(work: &Workspace) -> Child {
    let bad = "class super Bad { method static f()V stack 0 locals 0 { pop, return } }";
    work.write("1.case", &format!("classcheck 1\n{bad}\nlink Bad"));
    work.write("2.case", HANG);
    let jvm = "--jvm-arg=-Xverify:none --jvm-arg=-Xlog:class+load:file=load.log --timeout 1h";
    let mut command =
        work.command(&format!("check 1.case 2.case {} {jvm} --json report.json", java(17)));
    let child = command.env("TMPDIR", work.path()).stdout(Stdio::null()).spawn().unwrap();
    let log = work.path().join("load.log");
    eventually("the case runs", || fs::read_to_string(&log).is_ok_and(|log| log.contains(" p.A ")));
    assert!(has_jvm(work));
    child
}

#[test]
#[ignore = "needs a JDK"]
fn ctrl_c_keeps_the_findings() {
    let work = Workspace::new();
    let mut child = hang(&work);
    assert!(
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(!has_jvm(&work));
    let report: Value = serde_json::from_str(&work.read("report.json")).unwrap();
    assert_eq!((&report["interrupted"], &report["cases"]), (&true.into(), &1.into()));
    assert!(work.read(report["findings"][0]["reproducer"].as_str().unwrap()).contains("link Bad"));
}

#[test]
#[ignore = "needs a JDK"]
fn no_jvm_outlives_a_killed_harness() {
    let work = Workspace::new();
    let mut child = hang(&work);
    child.kill().unwrap();
    child.wait().unwrap();
    eventually("the JVM is gone", || !has_jvm(&work));
}
