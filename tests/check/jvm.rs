//! Campaigns against real JVMs, sound and broken.

use std::fs;

use serde_json::Value;

use crate::{CRASH, HANG, VALID, Workspace, findings, java, support};

#[test]
#[ignore = "needs a JDK"]
fn five_thousand_cases_find_nothing_in_hotspot_17() {
    let report = Workspace::new().check(&format!("--seed 1 --cases 5000 {}", java(17)), 0);
    assert_eq!(report["cases"], 5000);
    assert!(report["inconclusive"].as_u64().unwrap() < 50, "{report:#}");
}

#[test]
#[ignore = "needs a JDK"]
fn compiled_code_behaves_too() {
    let (work, jvms) = (Workspace::new(), [8, 25].map(java).join(" "));
    assert_eq!(
        work.check(&format!("--seed 3 --cases 100 --only init --hot {jvms}"), 0)["cases"],
        200
    );

    work.write("valid.case", VALID);
    let log = "--jvm-arg=-Xlog:jit+compilation=debug:file=jit.log";
    work.check(&format!("valid.case --hot {} {log}", java(25)), 0);
    let log = work.read("jit.log");
    let top_tier =
        |line: &str| line.contains("p.A::f") && line.split_whitespace().any(|it| it == "4");
    assert!(log.lines().any(top_tier), "{log}");
}

#[test]
#[ignore = "needs a JDK"]
fn a_jvm_without_a_verifier_gives_reproducers_that_replay() {
    let work = Workspace::new();
    let arguments = format!("--seed 4 --cases 300 {} --jvm-arg=-Xverify:none", java(17));
    let report = work.check(&arguments, 1);
    let missed = findings(&report).iter().filter(|finding| finding["kind"] == "missing error");
    let missed: Vec<_> = missed.collect();
    assert!(missed.len() >= 5, "{report:#}");

    let lines =
        |finding: &&Value| work.read(finding["reproducer"].as_str().unwrap()).lines().count();
    let mut lengths: Vec<_> = missed.iter().map(lines).collect();
    lengths.sort();
    assert!(lengths[lengths.len() / 2] <= 30, "{lengths:?}");
    for finding in &missed[..5] {
        let replay = finding["replay"].as_str().unwrap().strip_prefix("classcheck check ").unwrap();
        assert_eq!(findings(&work.check(replay, 1))[0]["rule"], finding["rule"]);
        work.check(replay.strip_suffix(" '--jvm-arg=-Xverify:none'").unwrap(), 0);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_crash_and_a_hang_are_pinned_to_their_cases() {
    for release in [8, 25] {
        let work = Workspace::new();
        for (name, case) in [("1", VALID), ("2", CRASH), ("3", VALID), ("4", HANG), ("5", VALID)] {
            work.write(&format!("cases/{name}.case"), case);
        }
        let jvm = format!("{} --jvm-arg=-Xverify:none --timeout 2s", java(release));
        let report = work.check(&format!("cases {jvm}"), 1);
        let kinds: Vec<_> = findings(&report).iter().map(|finding| &finding["kind"]).collect();
        assert_eq!(kinds, ["crash", "hang"], "{report:#}");
        assert_eq!(report["passed"], 3);

        let files = fs::read_dir(work.path()).unwrap().map(|entry| entry.unwrap().file_name());
        let mut files: Vec<_> = files.collect();
        files.sort();
        assert_eq!(files, ["cases", "classcheck-out", "report.json"]);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn shrink_drops_what_does_not_matter() {
    let work = Workspace::new();
    let bad = "class super p/Bad { method static f()V stack 0 locals 0 { nop, iconst_0, return } }";
    work.write("big.case", &format!("{}{bad}\nlink p/Bad\n", VALID.replace("intent valid\n", "")));
    let shrunk =
        work.run(&format!("shrink big.case {} --jvm-arg=-Xverify:none", java(21)), 0).stdout;
    assert!(
        shrunk.contains("iconst_0") && !shrunk.contains("nop") && !shrunk.contains("Probe"),
        "{shrunk}"
    );
}

#[test]
#[ignore = "needs a JDK"]
fn the_users_arguments_win_and_are_heeded() {
    let work = Workspace::new();
    work.write("preview.case", "classcheck 1\nclass super A version 65.65535\nload A\n");
    for arguments in ["", "--jvm-arg=--enable-preview", "--jvm-arg=-XX:+UseG1GC --jvm-arg=-Xint"] {
        assert_eq!(work.check(&format!("preview.case {} {arguments}", java(21)), 0)["passed"], 1);
    }
    let stderr = work.run(&format!("check {} --jvm-arg=-XX:+Nonesuch", java(21)), 2).stderr;
    assert!(stderr.contains("Unrecognized VM option 'Nonesuch'"), "{stderr}");
}

#[test]
#[ignore = "needs a JDK"]
fn a_users_classes_are_damaged_and_judged() {
    let work = Workspace::new();
    let mutate = format!("--seed 5 --mutate {}", support::jar("commons-lang3").display());
    let report = work.check(&format!("{mutate} --cases 500 {} {}", java(8), java(25)), 0);
    assert_eq!((&report["cases"], &report["inconclusive"]), (&1000.into(), &0.into()));

    let lax = format!("{} --jvm-arg=-Xverify:none", java(17));
    let report = work.check(&format!("{mutate} --fail-fast --jobs 1 {lax}"), 1);
    let reproducer = findings(&report)[0]["reproducer"].as_str().unwrap();
    let text = work.read(reproducer);
    assert!(text.contains("org/apache/commons") && text.lines().count() < 40, "{text}");
    work.check(&format!("{reproducer} {lax}"), 1);
    work.check(&format!("{reproducer} {}", java(17)), 0);
}
