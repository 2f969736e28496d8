//! `--tool`, with shell commands and real bytecode tools.

use crate::{VALID, Workspace, findings, java, support};

/// Fails on any jar that holds a class whose name ends in `q/B`.
pub const FUSSY: &str = concat!(
    r#"--tool "sh -c 'grep -q q/B.class \"{in}\" && echo no >&2 && exit 3; "#,
    r#"cp \"{in}\" \"{out}\"'""#
);

#[test]
fn copying_finds_nothing_and_many_cases_share_a_run() {
    let work = Workspace::new();
    work.write("tool.sh", "echo >> runs; cp \"$1\" \"$2\"");
    let report = work.check("--tool 'sh tool.sh {in} {out}' --seed 1 --cases 1000", 0);
    assert!(report["passed"].as_u64().unwrap() > 600, "{report:#}");
    assert!(work.read("runs").len() < 20);
}

#[test]
fn a_failure_is_pinned_to_its_cases() {
    let report = Workspace::new().check(&format!("{FUSSY} --seed 1 --cases 250"), 1);
    let [finding] = findings(&report) else { panic!("{report:#}") };
    assert_eq!(finding["actual"], "crashed: exit status: 3; no");
    let case = finding["case"].as_str().unwrap();
    assert!(case.contains("q/B") && case.lines().count() < 12, "{case}");
    assert!(report["passed"].as_u64() > report["failed"].as_u64());
}

#[test]
fn a_command_that_cannot_work_is_an_error() {
    let work = Workspace::new();
    for (tool, cause) in [
        ("cp {in}", "needs {in} and {out}"),
        ("nonesuch {in} {out}", "cannot start nonesuch"),
        ("true {in} {out}", "before the work was done"),
        ("cp /bin/sh {out} --suffix={in}", "its output: not a class file"),
        ("sh -c \"mkfifo $1\" {in} {out}", "neither a file nor a folder"),
        ("sh -c \"sleep 100\" {in} {out}", "timed out"),
    ] {
        let stderr = work.run(&format!("check --timeout 500ms --tool '{tool}'"), 2).stderr;
        assert!(stderr.contains(cause), "{tool}: {stderr}");
    }
}

/// A tool that puts its own `p/A` in the place of the case's.
fn replacing(work: &Workspace, body: &str) -> String {
    let method = format!("method static f()V stack 1 locals 0 {{ {body}, return }}");
    work.write("A.txt", &format!("class public super cases/c0/p/A {{ {method} }}"));
    work.run("asm A.txt --out new/cases/c0/p/A.class", 0);
    let jar = support::tool(17, "jar");
    work.write("tool.sh", &format!("cp \"$1\" \"$2\" && '{}' uf \"$2\" -C new .", jar.display()));
    work.write("valid.case", VALID);
    "valid.case --tool 'sh tool.sh {in} {out}'".into()
}

#[test]
#[ignore = "needs a JDK"]
fn output_must_verify_and_behave_and_may_use_a_runtime() {
    let work = Workspace::new();
    let report = work.check(&replacing(&work, "pop"), 1);
    let finding = &findings(&report)[0];
    assert_eq!([&finding["rule"], &finding["kind"]], ["code.stack-underflow", "broken output"]);
    let report = work.check(&replacing(&work, "nop"), 1);
    assert_eq!(findings(&report)[0]["expected"], "log 7");

    let log = "bipush 7, invokestatic classcheck/Probe.log(I)V, return";
    let helper =
        format!("class public r/R {{ method public static r()V stack 1 locals 0 {{ {log} }} }}");
    work.write("R.txt", &helper);
    work.run("asm R.txt --out runtime/r/R.class", 0);
    let tool = replacing(&work, "invokestatic r/R.r()V");
    work.check(&format!("{tool} --tool-runtime runtime"), 0);
    work.check(&format!("{tool} --tool-runtime runtime --release 8 {}", java(17)), 0);
}

#[test]
#[ignore = "needs a JDK"]
fn proguard_loses_the_initializer_of_a_superinterface() {
    let work = Workspace::new();
    let library = support::jdk(8).join("jre/lib/rt.jar");
    let rules = "-keep class classcheck.** { *; }\n-dontoptimize\n-dontnote\n-dontwarn";
    work.write("rules.pro", &format!("{rules}\n-libraryjars '{}'", library.display()));
    let tool = "--tool 'proguard @rules.pro -injars {in} -outjars {out}' --release 8";
    let report =
        work.check(&format!("{tool} --seed 1 --only init.superinterface-order --cases 20"), 1);
    let is_it = |it: &&serde_json::Value| it["rule"] == "init.superinterface-order";
    let finding = findings(&report).iter().find(is_it).unwrap();
    assert!(finding["expected"].as_str().unwrap().starts_with("begin "), "{finding:#}");
}
