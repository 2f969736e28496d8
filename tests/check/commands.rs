//! What needs no JDK.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{VALID, Workspace};

/// Says that it is valid, and is not.
pub const FALSE_CLAIM: &str = "classcheck 1
intent valid
class public super p/A { method static f()V stack 0 locals 0 { iconst_0, return } }
call p/A.f
";

pub fn without_timings(mut report: Value) -> Value {
    report["seconds"].take();
    report["targets"][0]["seconds"].take();
    report
}

#[test]
fn the_reference_passes_and_says_what_it_covered() {
    let work = Workspace::new();
    let printed = work.run("check --seed 7 --cases 200", 0).stdout;
    assert!(printed.starts_with("seed 7\n0 findings in 200 cases on the reference"), "{printed}");
    for row in ["rules", "twins", "instructions", "versions"] {
        assert!(printed.contains(&format!("\n  {row} ")), "{printed}");
    }
    assert_eq!(fs::read_dir(work.path()).unwrap().count(), 0);
}

#[test]
fn the_report_does_not_depend_on_jobs_and_shards_add_up() {
    let work = Workspace::new();
    let check =
        |more: &str| without_timings(work.check(&format!("--seed 3 --cases 301 {more}"), 0));
    let whole = check("--jobs 1");
    assert_eq!(whole, check("--jobs 3"));
    assert_eq!(
        (&whole["format"], &whole["seed"], &whole["cases"]),
        (&1.into(), &3.into(), &301.into())
    );
    let shards = [check("--shard 1/2"), check("--shard 2/2")];
    assert_eq!(shards.map(|shard| shard["cases"].as_u64().unwrap()), [151, 150]);
}

#[test]
fn a_time_limit_ends_the_campaign() {
    assert!(Workspace::new().check("--time 200ms --jobs 1", 0)["cases"].as_u64().unwrap() > 0);
}

#[test]
fn a_false_intent_is_a_finding_that_replays() {
    let work = Workspace::new();
    work.write("my cases/good.case", VALID);
    work.write("my cases/deep/BAD.CASE", FALSE_CLAIM);
    work.write("my cases/notes.txt", "not a case");
    let report = work.check("'my cases' --out 'out dir'", 1);
    assert_eq!((&report["cases"], &report["failed"]), (&2.into(), &1.into()));
    let finding = &report["findings"][0];
    assert_eq!(
        (&finding["rule"], &finding["target"]),
        (&"code.stack-overflow".into(), &"reference".into())
    );
    let replay = finding["replay"].as_str().unwrap().strip_prefix("classcheck ").unwrap();
    assert!(work.run(replay, 1).stdout.contains("code.stack-overflow: intent not met"));
}

#[test]
fn a_case_that_cannot_be_judged_does_not_pass() {
    let work = Workspace::new();
    let endless = "class A { method static f()V stack 0 locals 0 { top1: frame same, goto top1 } }";
    work.write("endless.case", &format!("classcheck 1\n{endless}\ncall A.f"));
    let report = work.check("endless.case", 2);
    assert_eq!((&report["inconclusive"], &report["passed"]), (&1.into(), &0.into()));
}

#[test]
fn run_shows_the_trace_and_its_reasons() {
    let work = Workspace::new();
    work.write("good.case", &format!("\u{feff}{}", VALID.replace('\n', "\r\n")));
    work.write("bad.case", FALSE_CLAIM);
    assert_eq!(work.run("run good.case", 0).stdout, "call p/A.f => ok\n  log 7\n");
    assert_eq!(work.run("run bad.case", 0).stdout, "call p/A.f => throws java.lang.VerifyError\n");
    assert!(
        work.run("run bad.case --trace", 0).stdout.contains("[code.stack-overflow] in p/A.f()V")
    );
}

#[test]
fn generated_files_pass_and_keep_to_their_rules() {
    let work = Workspace::new();
    work.run("gen --seed 5 --cases 20 --only INIT --out cases", 0);
    assert_eq!(work.check("cases --only init", 0)["cases"], 20);
    let fourth = work.run("gen --seed 5 --first 3 --only init", 0).stdout;
    assert_eq!(fourth, work.read("cases/5-3.case"));

    work.run("gen --only init.once --smallest defect,twin --out corpus", 0);
    assert!(work.read("corpus/init/once.case").contains("intent shows init.once"));
    assert!(work.read("corpus/init/once.twin.case").contains("intent twin init.once"));
}

#[test]
fn rules_are_listed_and_explained() {
    let work = Workspace::new();
    let rule = work.run("rules code.stack-overflow", 0).stdout;
    assert!(rule.contains("java.lang.VerifyError"), "{rule}");
    let listed = work.run("rules init", 0).stdout;
    assert!(listed.lines().count() > 5 && listed.lines().all(|line| line.starts_with("init.")));
    assert!(work.run("rules link-failure-forgotten", 0).stdout.contains("JVMS 5.4.1"));
}

#[test]
fn the_generated_pages_are_current() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    for (page, command) in
        [("rules.md", "rules --markdown"), ("deviations.md", "rules --deviations --markdown")]
    {
        let (saved, fresh) =
            (fs::read_to_string(docs.join(page)), Workspace::new().run(command, 0));
        assert!(
            saved.unwrap().lines().eq(fresh.stdout.lines()),
            "run `cargo run -- {command} > docs/{page}`"
        );
    }
}

#[test]
fn bad_input_is_named() {
    let work = Workspace::new();
    work.write("typo.case", "classcheck 1\n\nfrobnicate p/A\n");
    work.write("good.case", VALID);
    work.write("empty/notes.txt", "");
    work.write("later.case", "classcheck 2\n");
    work.write("later.txt", "classcheck expect 2\n");
    work.write("later.json", r#"{"format": 2}"#);
    for (arguments, cause) in [
        ("check typo.case", "typo.case: line 3"),
        ("check absent.case", "absent.case"),
        ("check \u{1b}[2J.case", r"\u{1b}[2J.case"),
        ("check later.case", "1, the only known version"),
        ("check --expect later.txt", "version 2 is unknown"),
        ("merge later.json", "format 2 is unknown"),
        ("check empty", "holds no .case file"),
        ("check --only nonesuch", "nonesuch"),
        ("check --without gravity", "gravity"),
        ("check --shard 3/2", "I/N"),
        ("check --jvm-arg=-Xint", "--java"),
        ("check --java ./no-such-java", "cannot start ./no-such-java"),
        ("check good.case --json good.case/report.json", "cannot write"),
        ("shrink good.case", "does not fail"),
        ("rules nonesuch", "nonesuch"),
    ] {
        let stderr = work.run(arguments, 2).stderr;
        assert!(stderr.contains(cause), "{arguments}: {stderr}");
    }
}

#[test]
fn help_has_examples_and_colour_can_be_refused() {
    let work = Workspace::new();
    let script = work.run("completions bash", 0).stdout;
    for command in
        ["check", "verify", "run", "gen", "export", "merge", "shrink", "asm", "dis", "rules"]
    {
        let help = work.run(&format!("{command} --help"), 0).stdout;
        assert!(
            help.contains(&format!("\n  classcheck {command} ")) && script.contains(command),
            "{help}"
        );
    }
    let is_coloured = |no_colour| {
        let mut command = work.command("check --cases 1");
        let command = command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_colour);
        command.output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!(["", "1"].map(is_coloured), [true, false]);
}
