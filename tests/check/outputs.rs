//! Each command that writes, with nowhere to write to.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::commands::FALSE_CLAIM;
use crate::{VALID, Workspace};

/// A workspace with an input for each command.
fn workspace() -> Workspace {
    let work = Workspace::new();
    work.write("good.case", VALID);
    work.write("bad.case", FALSE_CLAIM);
    work.write("A.txt", "class A");
    work.run("asm A.txt", 0);
    work.check("bad.case", 1);
    work
}

#[test]
fn a_closed_output_keeps_the_status_and_a_full_one_is_an_error() {
    let work = workspace();
    for (arguments, status) in [
        ("check bad.case", 1),
        ("merge report.json", 1),
        ("gen --cases 1000000000000", 0),
        ("export good.case --out a.jar", 0),
        ("shrink bad.case", 0),
        ("dis A.class", 0),
    ] {
        let run = |stdout: Stdio| work.command(arguments).stdout(stdout).output().unwrap();
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(run(closed.into()).status.code(), Some(status), "{arguments}");
        let full = run(File::create("/dev/full").unwrap().into());
        let stderr = String::from_utf8(full.stderr).unwrap();
        assert!(stderr.contains("cannot write to standard output"), "{arguments}: {stderr}");
        assert_eq!(full.status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn a_file_that_cannot_be_written_whole_stays_as_it_was() {
    let (work, old) = (workspace(), "classcheck expect 1\n");
    work.write("out/1-0.case", old);
    symlink("out/1-0.case", work.path().join("link.jar")).unwrap();
    for arguments in [
        "check bad.case --out out --json out/1-0.case --html out/r.html --junit out/r.xml",
        "check bad.case --out out --expect link.jar --accept",
        "check good.case --java false",
        "check good.case --launcher 'true {jar}'",
        "check good.case --tool 'cp {in} {out}'",
        "merge report.json --out out --json link.jar",
        "gen --seed 1 --out out",
        "export good.case --out link.jar",
        "export good.case --out kit",
        "shrink bad.case --out out/1-0.case",
        "asm A.txt --out out/1-0.case",
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit -f 0; exec \"$0\" {arguments}")]);
        let shell = shell.arg(env!("CARGO_BIN_EXE_classcheck")).current_dir(work.path());
        let output = shell.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(stderr.contains("cannot write "), "{arguments}: {stderr}");
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert_eq!(work.read("out/1-0.case"), old, "{arguments}");
        assert_eq!(fs::read_dir(work.path().join("out")).unwrap().count(), 1, "{arguments}");
    }
    assert!(!work.path().join("kit/run.sh").exists());
}

#[test]
fn a_kit_that_cannot_save_what_a_case_prints_does_not_pass() {
    let work = workspace();
    work.run("export good.case --out kit", 0);
    symlink("/dev/full", work.path().join("kit/0000-valid/actual.txt")).unwrap();
    let ran = Command::new("sh").arg(work.path().join("kit/run.sh")).arg("echo").output().unwrap();
    assert_eq!((ran.status.code(), ran.stdout), (Some(2), Vec::new()));
}
