//! Parsing and printing cases.

use classcheck::Case;
use classcheck::internal::case::print_trace;
use classcheck::vm::{End, Event, LoaderId, Outcome, StepTrace, Trace, Value};

const EVERY_STATEMENT: &str = r#"classcheck 1
about One line, {with} marks // and "quotes.
about "\u001b"
intent well-formed

loader L1 parent platform child-first jar { import p from L2, import "" from L1 }
loader L2 parent L1 { quirk p/A throw-once, quirk p/B answer p/A }

class p/A implements p/I version 52 in app L2 late
class p/B version 52 as "as" in L1
bytes as p/C cafe

load [[Lp/A;@bootstrap
link "a b"@L1
init p/A
call p/A.f@L2
call "p.A" f
define p/A@L2
supply p/A
same p/A p/A@L2
context platform
renew L1
threads p/A.f p/B.g@L1
"#;

#[test]
fn every_statement_prints_as_it_was_written() {
    let case = EVERY_STATEMENT.parse::<Case>().unwrap();
    assert_eq!(case.about, "One line, {with} marks // and \"quotes.\n\u{1b}");
    assert_eq!(case.classes[0].loaders, [LoaderId::APP, LoaderId::user(1)]);
    assert_eq!(case.to_string(), EVERY_STATEMENT);
    assert_eq!(EVERY_STATEMENT.replace('\n', "\r").parse::<Case>(), Ok(case.clone()));
    assert_eq!(
        format!("\u{feff}{}", EVERY_STATEMENT.replace('\n', "\r\n")).parse::<Case>(),
        Ok(case)
    );
}

#[test]
fn the_example_of_the_manual_is_a_case() {
    let manual = include_str!("../../docs/text-form.md");
    let example = manual.split("```").nth(1).unwrap().strip_prefix("text\n").unwrap();
    assert_eq!(example.parse::<Case>().unwrap().to_string(), example);
}

#[test]
fn parts_that_do_not_fit_together_are_refused() {
    for (text, error) in [
        ("load A@L1", "the case has no loader L1"),
        ("loader L2", "expected `L1`, as loaders are numbered in order"),
        ("loader L1 parent L1", "or an earlier loader, found `L1`"),
        ("loader L1 { import p from app }", "expected a user-defined loader"),
        ("class A in platform", "expected `app` or a user-defined loader"),
        ("renew app", "expected a user-defined loader"),
        ("bytes cafe", "expected `as NAME`"),
        ("intent shows no.such-rule", "expected a rule"),
        ("intent valid, intent valid", "only one intent"),
        ("call A.f()V", "without its descriptor"),
        ("class A { pool { int 1 * 70000 } }", "cannot hold so many constants"),
        ("}", "expected the end of the file"),
    ] {
        let found = format!("classcheck 1\n{text}").parse::<Case>().unwrap_err();
        assert!(found.line == 2 && found.message.contains(error), "{text}: {found}");
    }
}

#[test]
fn the_version_and_the_number_of_loaders_are_checked() {
    let message = |text: &str| text.parse::<Case>().unwrap_err().message;
    assert!(message("load A").starts_with("expected `classcheck 1`"));
    assert!(message("classcheck 2").contains("the only known version"));
    let loaders = |count| {
        (1..=count).fold("classcheck 1".into(), |text: String, n| format!("{text}\nloader L{n}"))
    };
    assert_eq!(loaders(200).parse::<Case>().unwrap().loaders.len(), 200);
    assert_eq!(message(&loaders(201)), "a case is limited to 200 loaders");
}

#[test]
fn a_trace_stands_beside_its_steps() {
    let case = "classcheck 1\ninit A\nlink B\nlink C".parse::<Case>().unwrap();
    let events = vec![(0, Event::Log(Value::Int(1))), (2, Event::End)];
    let trace =
        Trace { steps: vec![StepTrace { events, outcome: Outcome::Done }], end: End::TimedOut };
    let shown = "init A => ok\n  log 1\n  thread 2: end\nlink B => timed out\n";
    assert_eq!(print_trace(&case.steps, &trace), shown);
}
