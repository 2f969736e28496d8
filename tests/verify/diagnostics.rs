//! What the reports look like.

use std::process::Command;

use crate::fixture::*;

const TWO_FAULTY_METHODS: &str = r#"
class public p/A {
  method static length(Ljava/lang/String;)I stack 2 locals 2 {
    a: iconst_0, istore_1, iinc 1 1, iload_1, pop
    b: iload_1, aload_0, iadd, ireturn
    attribute LineNumberTable { at a 11, at b 12 }
  }
  method static sound()V stack 0 locals 0 { return }
  method static join(I)V stack 1 locals 2 {
    fconst_0, fstore_1, iload_0, ifeq end
    nop * 8
    iconst_0, istore_1
    end: frame append int
    return
  }
  attribute SourceFile "A.java"
}"#;

fn application() -> Fixture {
    let entries = [
        ("p/A.class", assemble(TWO_FAULTY_METHODS)),
        ("p/Sub.class", class("p/Sub extends p/A")),
        ("p/Sound.class", class("p/Sound")),
        ("p/Twice.class", assemble("class p/Twice { field x:I, field x:I }")),
        ("p/Logs.class", needing("p/Logs", "org/log/Logger")),
        ("p/Appender.class", class("p/Appender extends org/log/Base")),
        ("p/New.class", class("p/New version 65")),
        ("p/Newer.class", class("p/Newer version 65")),
    ];
    Fixture::new().with("app.jar", jar(&entries))
}

/// An application that was compiled against `new.jar`, and runs with `old.jar` in front of that.
fn stale_application() -> Fixture {
    let api = |members| assemble(&format!("class public lib/Api {{ {members} }}"));
    let probe =
        "a: ldc class opt/Tool, b: pop, return, c: frame same stack java/lang/LinkageError, pop
                 catch java/lang/LinkageError from a to b goto c";
    let calls = "invokestatic lib/Api.added()V, getstatic lib/Api.size:I, new org/log/Logger";
    let classes = [
        running("p/A", calls),
        running("p/B", "nop, invokestatic lib/Api.added()V"),
        running("p/Sub extends lib/Api", "invokestatic p/Sub.added()V"),
        running("p/Probe", probe),
        class("p/Sound"),
    ];
    Fixture::new()
        .with("app.jar", jar_of(classes))
        .with("old.jar", jar_of([api("field private static size:I")]))
        .with("new.jar", jar_of([api("method public static native added()V")]))
}

const RESOLVE: &[&str] = &["app.jar", "--class-path=old.jar", "--class-path=new.jar", "--resolve"];

#[test]
fn references_are_grouped_by_cause_and_name_their_supplier() {
    stale_application().text(RESOLVE).assert_snapshot("resolve-text");
    stale_application().json(RESOLVE).assert_snapshot("resolve-json");
}

#[test]
fn sarif_has_a_result_for_each_finding() {
    let mut report = stale_application().text(&[RESOLVE, &["--format=sarif"]].concat());
    report.out = report.out.replace(env!("CARGO_PKG_VERSION"), "VERSION");
    report.assert_snapshot("sarif");
}

#[test]
#[ignore = "needs the SARIF schema"]
fn sarif_validates_against_its_schema() {
    let schema = std::env::home_dir().unwrap().join(".cache/classcheck/sarif-2.1.0.json");
    assert!(schema.exists(), "{} is missing: run .ci/install-sarif", schema.display());
    let validates = |log: String| {
        let fixture = Fixture::new().with("log.sarif", log.into());
        let mut validator = Command::new("/usr/bin/jsonschema");
        validator.arg("--instance").arg(fixture.path("log.sarif")).arg(&schema);
        validator.status().unwrap().success()
    };
    let sarif = |fixture: Fixture, arguments: &[&str]| {
        fixture.text(&[arguments, &["--format=sarif"]].concat()).out
    };
    let accepting = [RESOLVE, &["--expect=known", "--accept"]].concat();
    let logs = [
        sarif(stale_application(), RESOLVE),
        sarif(stale_application(), &accepting),
        sarif(application(), &["app.jar"]),
        sarif(hostile_application(), &["app.jar", "--resolve"]),
        sarif(Fixture::new().with("A.class", class("A")), &["A.class"]),
        sarif(Fixture::new().with("app.jar", jar(&[("a.jar", vec![0])])), &["app.jar"]),
    ];
    assert!(!validates(logs[0].replace("\"error\"", "\"fatal\"")));
    assert_eq!(logs.map(validates), [true; 6]);
}

#[test]
fn text_has_a_diagnostic_for_each_cause() {
    application().text(&["app.jar"]).assert_snapshot("text");
}

#[test]
fn json_has_a_line_for_each_class() {
    application().json(&["app.jar"]).assert_snapshot("json");
}

#[test]
fn an_undecided_class_says_how_to_supply_a_jdk() {
    let fixture = Fixture::new().with("T.class", class("T extends java/lang/Thread"));
    Report::of(fixture.command(&["T.class"]).env_remove("JAVA_HOME")).assert_snapshot("no-jdk");
}

fn hostile_application() -> Fixture {
    let hostile = r#""\u001b[2J\u202e$(x)'/\n""#;
    let entries = [
        ("\x1b[2J\n.class", faulty(hostile)),
        ("B.class", class(&format!("B extends {}", hostile.replace('[', "]")))),
        ("C.class", running("C", r#"invokestatic methodref "C" "\u001b]0\n#{0}](x)" "()V""#)),
    ];
    Fixture::new().with("app.jar", jar(&entries))
}

#[test]
fn names_stay_text() {
    let fixture = hostile_application();
    fixture.text(&["app.jar", "--resolve"]).assert_snapshot("hostile-names");
    assert_eq!(fixture.json(&["app.jar"]).lines()[0]["entry"], "\x1b[2J\n.class");

    let sarif = fixture.text(&["app.jar", "--resolve", "--format=sarif"]).out;
    let log: serde_json::Value = serde_json::from_str(&sarif).unwrap();
    let message = log["runs"][0]["results"][2]["message"]["text"].as_str().unwrap();
    assert!(message.contains(r"C.\u001b]0\u000a#{{0}}\](x)()V"), "{message}");

    let run = |more| fixture.text(&["app.jar", "--resolve", "--expect=known", more]).status;
    assert_eq!([run("--accept"), run("--format=text")], [0, 0]);
    let known = std::fs::read_to_string(fixture.path("known")).unwrap();
    assert!(known.lines().count() == 4 && !known.contains(['\x1b', '\u{202e}']), "{known}");
}
