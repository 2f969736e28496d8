//! Shell scripts that misbehave, as each kind of target.

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::commands::FALSE_CLAIM;
use crate::signals::{eventually, interrupt, is_busy};
use crate::{VALID, Workspace, findings};

/// The arguments for each kind of target, and a script that behaves until it is given the class `Z`.
const TARGETS: [(&str, &str); 3] = [
    (
        "--java sh --jvm-arg=target.sh",
        "case $* in *Identify) exec cat identity;; esac; cat ready; head -c 1 >/dev/null",
    ),
    (
        "--launcher 'sh target.sh {classpath}'",
        r#"[ -f "$1/Z.class" ] || exec printf 'log 7\nstep 1: ok\nfinished\n'"#,
    ),
    ("--tool 'sh target.sh {in} {out}'", r#"grep -q /Z.class "$1" || exec cp "$1" "$2""#),
];

/// A workspace with `z.case`, and the messages with which the driver of a Java 8 starts.
fn workspace() -> Workspace {
    let work = Workspace::new();
    let identity = b"\0\0\0\x01\08\0\0\0\0\0\0\0\0\0";
    for (name, message) in [("identity", &identity[..]), ("ready", b"")] {
        let frame = [b"\xffclchk\xfe\0\0\0", &[message.len() as u8][..], message].concat();
        fs::write(work.path().join(name), frame).unwrap();
    }
    work.write("z.case", &VALID.replace("p/A", "Z"));
    work
}

/// Runs `z.case` on each kind of target, and gives that target's part of each report.
fn on_each_target(misdeed: &str, options: &str, status: i32) -> [Value; 3] {
    let work = workspace();
    // What is expected is not shrunk.
    work.write("known.txt", "classcheck expect 1\nvalid crash\nvalid hang");
    TARGETS.map(|(target, script)| {
        work.write("target.sh", &format!("{script}\n{misdeed}"));
        let mut report =
            work.check(&format!("z.case {target} {options} --expect known.txt"), status);
        eventually("all is gone", || !is_busy(&work));
        report["targets"][0].take()
    })
}

#[test]
fn a_flood_is_inconclusive_and_names_the_limit() {
    for target in on_each_target("exec cat /dev/zero", "", 2) {
        assert_eq!(target["inconclusive"]["it printed more than the limit of 16 MiB"], 1);
    }
}

#[test]
fn a_target_that_always_floods_is_refused_at_once() {
    let work = workspace();
    work.write("target.sh", "exec cat /dev/zero");
    for (target, _) in TARGETS {
        for command in ["check", "shrink z.case"] {
            let stderr = work.run(&format!("{command} {target}"), 2).stderr;
            assert!(stderr.contains("the limit of 16 MiB"), "{command} {target}: {stderr}");
        }
    }
}

#[test]
fn a_death_is_a_crash_whatever_became_of_the_pipes_and_the_children() {
    for misdeed in ["exec >&- 2>&-", "trap '' TERM; sleep 100 & kill 0; exit 3"] {
        for target in on_each_target(misdeed, "", 0) {
            assert_eq!(target["expected"]["valid crash"], 1, "{misdeed}: {target:#}");
        }
    }
}

#[test]
fn ctrl_c_keeps_the_findings_and_ends_a_target_that_resists() {
    for (target, script) in TARGETS {
        let work = workspace();
        work.write("bad.case", FALSE_CLAIM);
        // `timeout` leaves its process group for one of its own.
        let misdeed = r#"exec timeout 100 sh -c "trap '' INT TERM; : >hung; sleep 100""#;
        work.write("target.sh", &format!("{script}\n{misdeed}"));
        let temporary = work.path().join("temporary");
        fs::create_dir(&temporary).unwrap();
        let options = "--jobs 1 --timeout 1h --json report.json";
        let mut command = work.command(&format!("check bad.case z.case {target} {options}"));
        let mut child = command.env("TMPDIR", &temporary).stdout(Stdio::null()).spawn().unwrap();
        eventually("the target hangs", || work.path().join("hung").exists());
        interrupt(&child);
        assert_eq!(child.wait().unwrap().code(), Some(1), "{target}");
        eventually("all is gone", || !is_busy(&work));
        let report: Value = serde_json::from_str(&work.read("report.json")).unwrap();
        let finding = &findings(&report)[0];
        assert_eq!(work.read(finding["reproducer"].as_str().unwrap()), finding["case"]);
        assert_eq!(fs::read_dir(temporary).unwrap().count(), 0, "{target}");
    }
}

#[test]
fn the_output_of_a_tool_has_limits() {
    for (sizes, limit) in [(&[65][..], "limit of 64 MiB"), (&[60; 5], "limit of 256 MiB")] {
        let work = workspace();
        for (number, size) in sizes.iter().enumerate() {
            let name = format!("big/C{number}.class");
            work.write(&name, "");
            fs::File::create(work.path().join(name)).unwrap().set_len(size << 20).unwrap();
        }
        let (target, script) = TARGETS[2];
        work.write("target.sh", &format!("{script}\nln -s \"$PWD/big\" \"$2\""));
        let stderr = work.run(&format!("shrink z.case {target}"), 2).stderr;
        assert!(stderr.contains("cannot be judged") && stderr.contains(limit), "{stderr}");
    }
}

#[test]
fn what_a_target_says_stays_text() {
    for (target, script) in TARGETS {
        let work = workspace();
        work.write("target.sh", &format!("{script}\nprintf '<img>\\033[2J]]>' >&2; exit 3"));
        let mut command =
            work.command(&format!("check z.case {target} --html r.html --junit r.xml"));
        let printed = command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
        let printed = String::from_utf8(printed.stdout).unwrap();
        assert!(printed.contains("<img>") && !printed.contains("\u{1b}[2J"), "{printed}");
        for text in [work.read("r.html"), work.read("r.xml")] {
            assert!(text.contains("&lt;img") && !text.contains("<img"), "{text}");
            assert!(!text.contains('\u{1b}') && !text.contains("]]>"), "{text}");
        }
    }
}
