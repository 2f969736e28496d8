//! What one class's verdict owes to the others.

use std::process::Stdio;

use crate::fixture::*;

/// Puts classes in `app.jar`.
fn fixture(classes: &[(&str, Vec<u8>)]) -> Fixture {
    let entries = classes.iter().map(|(name, bytes)| (format!("{name}.class"), bytes.clone()));
    Fixture::new().with("app.jar", jar(&entries.collect::<Vec<_>>()))
}

fn rules(report: &Report) -> Vec<String> {
    report.verdicts().iter().map(|it| it.rsplit(' ').next().unwrap().into()).collect()
}

#[test]
fn supertypes_are_verified_first_and_other_classes_are_only_loaded() {
    let interface =
        "class public abstract interface I { method public static f()V stack 0 locals 0 { nop } }";
    let report = fixture(&[
        ("Both", class("Both extends A implements I")),
        ("User", needing("User", "I")),
        ("A", faulty("A")),
        ("I", assemble(interface)),
        ("C", faulty("C implements I")),
    ])
    .json(&["app.jar"]);
    let causes: Vec<_> = report.lines().iter().map(|line| line["cause"].to_string()).collect();
    assert_eq!(causes, ["\"A\"", "null", "\"A\"", "\"I\"", "\"I\""]);
    assert_eq!(report.lines()[4]["others"][0]["cause"], "C");
    assert_eq!(report.status, 1);
}

#[test]
fn final_and_protected_methods_bind_subclasses_unless_they_are_hidden() {
    let calling = |heading: &str, on: &str| {
        let code = format!("aload_0, invokevirtual {on}.m()V, return");
        let method = format!("method static f(L{on};)V stack 1 locals 1 {{ {code} }}");
        assemble(&format!("class {heading} {{ {method} }}"))
    };
    let base =
        "class public p/Base { method protected native m()V, method public final native f()V }";
    let fixture = Fixture::new().with(
        "app.jar",
        jar_of([
            assemble(base),
            class("p/Plain extends p/Base"),
            assemble("class public p/Open extends p/Base { method public native m()V }"),
            calling("Denied extends p/Plain", "p/Plain"),
            calling("Allowed extends p/Open", "p/Open"),
            assemble("class Overrides extends p/Open { method public native f()V }"),
        ]),
    );
    let expected = ["ok", "ok", "ok", "code.protected-access", "ok", "derive.final-method"];
    assert_eq!(rules(&fixture.json(&["app.jar"])), expected);
    assert_eq!(rules(&fixture.json(&["app.jar", "--resolve"])), expected);
}

#[test]
fn a_cycle_is_one_fault_whatever_the_threads() {
    let ring = (0..300)
        .map(|n| (format!("C{n}.class"), class(&format!("C{n} extends C{}", (n + 7) % 300))));
    let tail = [
        ("Self.class".into(), class("Self extends Self")),
        ("T.class".into(), class("T extends C5")),
    ];
    let fixture = Fixture::new().with("app.jar", jar(&ring.chain(tail).collect::<Vec<_>>()));
    let run = |threads| {
        Report::of(fixture.command(&["app.jar", "--format=json"]).env("RAYON_NUM_THREADS", threads))
    };
    let alone = run("1");
    assert_eq!(rules(&alone), ["derive.circular"; 302]);
    assert!((0..5).all(|_| run("8").out == alone.out));
    assert_eq!(fixture.text(&["app.jar"]).out.matches("error[").count(), 2);
}

#[test]
fn a_class_that_an_earlier_input_hides_is_judged_but_not_loaded() {
    let fixture = fixture(&[("A", class("A"))])
        .with("old.jar", jar(&[("A.class", faulty("A")), ("B.class", class("B extends A"))]));
    assert_eq!(rules(&fixture.json(&["app.jar", "old.jar"])), ["ok", "code.stack-underflow", "ok"]);
}

#[test]
fn a_waived_class_leaves_the_rest_to_be_checked() {
    let fixture = fixture(&[
        ("A", class("A extends opt/Base")),
        ("B", faulty("B extends opt/Base")),
        ("C", needing("C", "opt/deep/Type")),
        ("D", class("D extends optional/Base")),
    ]);
    let missing = "load.not-found";
    assert_eq!(rules(&fixture.json(&["app.jar"])), [missing; 4]);
    let report = fixture.json(&["app.jar", "--allow-missing", "opt.*"]);
    assert_eq!(rules(&report), ["ok", "code.stack-underflow", "ok", missing]);
}

#[test]
fn without_a_jdk_only_what_depends_on_the_platform_is_undecided() {
    let fixture = fixture(&[
        ("A", class("A")),
        ("B", class("B extends java/lang/Thread")),
        ("C", class("C extends B")),
        ("D", needing("D", "javax/sql/RowSet")),
        ("E", faulty("E extends java/lang/Thread")),
        ("F", class("F extends Gone")),
    ])
    .with("B.class", class("B extends java/lang/Thread"));
    let run =
        |input| Report::of(fixture.command(&[input, "--format=json"]).env_remove("JAVA_HOME"));
    let expected =
        ["ok", "undecided", "undecided", "undecided", "code.stack-underflow", "load.not-found"];
    assert_eq!(rules(&run("app.jar")), expected);
    let alone = run("B.class");
    alone.assert_error("no verdict on 1 of 1");
    assert!(alone.out.contains("--jdk"));
}

#[test]
fn the_options_choose_the_dialect() {
    let fixture = fixture(&[
        ("Preview", class("Preview version 61.65535")),
        ("Concrete", class("interface Concrete version 49")),
        ("New", class("New version 62")),
    ]);
    let passes = |option| {
        rules(&fixture.json(&["app.jar", option])).iter().map(|it| it == "ok").collect::<Vec<_>>()
    };
    assert_eq!(passes("--jdk=jdk"), [false, true, false]);
    assert_eq!(passes("--enable-preview"), [true, true, false]);
    assert_eq!(passes("--strict"), [false, false, false]);
}

#[test]
fn a_closed_output_does_not_change_the_status() {
    let fixture = fixture(&[("A", faulty("A"))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let report = Report::of(fixture.command(&["app.jar"]).stdout(Stdio::from(writer)));
    assert_eq!((report.status, &*report.errors), (1, ""));
}
