//! What the reports look like.

use crate::fixture::*;

fn assert_snapshot(name: &str, report: &Report) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, report.out);
    });
}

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

#[test]
fn text_has_a_diagnostic_for_each_cause() {
    assert_snapshot("text", &application().text(&["app.jar"]));
}

#[test]
fn json_has_a_line_for_each_class() {
    assert_snapshot("json", &application().json(&["app.jar"]));
}

#[test]
fn an_undecided_class_says_how_to_supply_a_jdk() {
    let fixture = Fixture::new().with("T.class", class("T extends java/lang/Thread"));
    assert_snapshot("no-jdk", &Report::of(fixture.command(&["T.class"]).env_remove("JAVA_HOME")));
}

#[test]
fn names_stay_text() {
    let hostile = r#""\u001b[2J\u202e$(x)'/\n""#;
    let entries = [
        ("\x1b[2J\n.class", faulty(hostile)),
        ("B.class", class(&format!("B extends {}", hostile.replace('[', "]")))),
    ];
    let fixture = Fixture::new().with("app.jar", jar(&entries));
    assert_snapshot("hostile-names", &fixture.text(&["app.jar"]));
    assert_eq!(fixture.json(&["app.jar"]).lines()[0]["entry"], "\x1b[2J\n.class");
}
