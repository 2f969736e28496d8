//! Each invariant fails on a trace that breaks it, and passes the legal trace beside it.

use super::check_invariants;
use crate::case::{Case, ClassId, End, Event, LoaderId, Outcome, StepTrace, Thrown, Trace, Value};
use crate::rules::Rule;

const L1: LoaderId = LoaderId(3);

/// The rule that a trace breaks.
fn judge(case: &str, steps: &[StepTrace]) -> Option<Rule> {
    let case = format!("classcheck 1\n{case}").parse::<Case>().unwrap();
    let trace = Trace { steps: steps.to_vec(), end: End::Finished };
    check_invariants(&case.assemble().unwrap(), &trace).err().and_then(|broken| broken.rule)
}

/// A class whose initializer is marked. `header` is all that follows its name.
fn marked(flags: &str, name: &str, header: &str, members: &str) -> String {
    format!(
        "class {flags} {name} {header} {{
          {members}
          method static <clinit>()V stack 1 locals 0 {{
            ldc \"{name}\", invokestatic classcheck/Probe.begin(Ljava/lang/String;)V
            invokestatic classcheck/Probe.end()V, return
          }}
        }}\n"
    )
}

fn class(name: &str, header: &str) -> String {
    marked("super", name, header, "")
}

fn with_default_method(name: &str, header: &str) -> String {
    marked("abstract interface", name, header, "method public m()V stack 0 locals 1 { return }")
}

/// A step's events, a word each: a name begins, `.` ends, `!` logs, and `2:` names a thread.
fn ran(events: &str) -> StepTrace {
    let events = events.split_whitespace().map(|word| {
        let (thread, word) = word.split_once(':').unwrap_or(("0", word));
        let event = match word {
            "." => Event::End,
            "!" => Event::Log(Value::Int(0)),
            name => Event::Begin(name.into(), None),
        };
        (thread.parse().unwrap(), event)
    });
    StepTrace { events: events.collect(), outcome: Outcome::Done }
}

fn gave(outcome: Outcome) -> StepTrace {
    StepTrace { events: Vec::new(), outcome }
}

fn loaded(name: &str, loader: LoaderId) -> StepTrace {
    gave(Outcome::Class(ClassId { name: name.into(), loader }))
}

fn threw(class: &str) -> StepTrace {
    gave(Outcome::Threw(Thrown { class: format!("java/lang/{class}").into(), cause: None }))
}

#[test]
fn an_initializer_runs_once_for_each_loader_and_generation() {
    let twice = [ran("A ."), ran("A .")];
    assert_eq!(judge(&(class("A", "") + "call A.f, call A.f"), &twice), Some(Rule::INIT_ONCE));
    assert_eq!(judge("init A, init A", &[ran(""), ran("!")]), Some(Rule::INIT_ONCE));
    let two_loaders = class("A", "in app L1") + "loader L1 child-first, call A.f, call A.f@L1";
    assert_eq!(judge(&two_loaders, &twice), None);
    let renewed = class("A", "in L1") + "loader L1, init A@L1, renew L1, init A@L1";
    assert_eq!(judge(&renewed, &[ran("A ."), gave(Outcome::Unloaded(true)), ran("A .")]), None);
}

#[test]
fn a_marker_outside_an_initializer_proves_nothing() {
    let begin = "ldc \"A\", invokestatic classcheck/Probe.begin(Ljava/lang/String;)V";
    let stray = format!("method static f()V stack 1 locals 0 {{ {begin}, return }}");
    assert_eq!(judge(&(marked("super", "A", "", &stray) + "call A.f"), &[ran("A . A")]), None);
    let looping = format!("method static <clinit>()V stack 1 locals 0 {{ a: {begin}, goto a }}");
    assert_eq!(judge(&format!("class A {{ {looping} }}, init A"), &[ran("A A")]), None);
}

#[test]
fn the_superclass_comes_first_unless_it_is_under_way() {
    let case = class("A", "") + &class("B", "extends A") + &class("C", "extends B") + "call C.f";
    assert_eq!(judge(&case, &[ran("A . B . C .")]), None);
    assert_eq!(judge(&case, &[ran("A C . . B .")]), None);
    assert_eq!(judge(&case, &[ran("A . C . B .")]), Some(Rule::INIT_SUPERCLASS_FIRST));
}

#[test]
fn superinterfaces_come_depth_first() {
    let interfaces = with_default_method("I", "") + &with_default_method("J", "implements I");
    let case = interfaces + &marked("abstract interface", "K", "", "");
    let case = case + &class("A", "implements J K") + "init A";
    assert_eq!(judge(&case, &[ran("I . J . A .")]), None);
    assert_eq!(judge(&case, &[ran("J . I . A .")]), Some(Rule::INIT_SUPERINTERFACE_ORDER));
    assert_eq!(judge(&case, &[ran("I . A .")]), Some(Rule::INIT_SUPERINTERFACE_ORDER));
    assert_eq!(judge(&case, &[ran("I . J . K . A .")]), Some(Rule::INIT_ONLY_WHEN_USED));
}

#[test]
fn loading_and_linking_run_no_code() {
    assert_eq!(judge("link A", &[ran("")]), None);
    assert_eq!(judge("link A", &[ran("A .")]), Some(Rule::INIT_ONLY_WHEN_USED));
}

#[test]
fn an_erroneous_class_stays_erroneous() {
    let after = |step, seen| judge(step, &[threw("ExceptionInInitializerError"), seen]);
    assert_eq!(after("init A, init A", threw("NoClassDefFoundError")), None);
    assert_eq!(
        after("init A, init A", threw("ExceptionInInitializerError")),
        Some(Rule::INIT_ERRONEOUS)
    );
    assert_eq!(after("init A, call A.f", ran("")), Some(Rule::INIT_ERRONEOUS));
}

#[test]
fn a_thread_waits_while_another_initializes() {
    let classes = class("A", "") + &class("B", "extends A");
    let (same, subclass) = (classes.clone() + "threads A.f A.f", classes + "threads A.f B.f");
    assert_eq!(judge(&same, &[ran("1:A 1:. 2:! 1:!")]), None);
    assert_eq!(judge(&same, &[ran("1:A 2:! 1:.")]), Some(Rule::INIT_LOCK));
    assert_eq!(judge(&subclass, &[ran("1:A 1:. 2:B 2:.")]), None);
    assert_eq!(judge(&subclass, &[ran("1:A 2:B 2:. 1:.")]), Some(Rule::INIT_LOCK));
}

#[test]
fn a_class_is_its_name_and_defining_loader() {
    let case = "loader L1, class A in app L1, load A, load A@L1, same A A@L1";
    let judged = |definer, same| {
        judge(case, &[loaded("A", LoaderId::APP), loaded("A", definer), gave(Outcome::Same(same))])
    };
    assert_eq!([judged(L1, false), judged(LoaderId::APP, true)], [None; 2]);
    assert_eq!([judged(L1, true), judged(LoaderId::APP, false)], [Some(Rule::LOAD_IDENTITY); 2]);
    assert_eq!(judge("same A B", &[gave(Outcome::Same(true))]), Some(Rule::LOAD_IDENTITY));
}

#[test]
fn a_loader_keeps_to_its_answer() {
    let case = "loader L1, class A in app L1, class B in L1, load A@L1, ";
    let then = |step, seen| judge(&format!("{case}{step}"), &[loaded("A", L1), seen]);
    assert_eq!(then("load A@L1", loaded("A", L1)), None);
    assert_eq!(then("load A@L1", loaded("A", LoaderId::APP)), Some(Rule::LOAD_DELEGATION));
    assert_eq!(then("define A@L1", loaded("A", L1)), Some(Rule::LOAD_DUPLICATE_DEFINITION));
    assert_eq!(then("load C@L1", loaded("B", L1)), Some(Rule::LOAD_WRONG_ANSWER));
}

#[test]
fn a_loader_defines_only_its_own_files_and_nothing_in_java() {
    let case = "loader L1, class A, class I, class java/lang/A in L1, load ";
    let load = |name: &str, definer| judge(&format!("{case}{name}@L1"), &[loaded(name, definer)]);
    assert_eq!([load("[LA;", LoaderId::APP), load("java/lang/A", LoaderId::BOOTSTRAP)], [None; 2]);
    assert_eq!(load("A", L1), Some(Rule::LOAD_DELEGATION));
    assert_eq!(load("[LA;", L1), Some(Rule::LOAD_ARRAY_CLASS));
    assert_eq!(load("[I", LoaderId::APP), Some(Rule::LOAD_ARRAY_CLASS));
    assert_eq!(load("java/lang/A", L1), Some(Rule::LOAD_PROHIBITED_PACKAGE));
}

#[test]
fn a_reachable_loader_is_not_unloaded() {
    let gone = || gave(Outcome::Unloaded(true));
    let instance = Event::Log(Value::Instance(ClassId { name: "A".into(), loader: L1 }));
    let from_slot = StepTrace { events: vec![(0, instance)], outcome: Outcome::Done };
    let judged =
        |steps: &str, seen: &[_]| judge(&format!("loader L1, class A in L1, {steps}"), seen);
    let too_early = Some(Rule::UNLOAD_REACHABLE);
    assert_eq!(judged("renew L1, call B.f", &[gone(), from_slot.clone()]), too_early);
    assert_eq!(judged("renew L1, call A.f@L1", &[gone(), from_slot]), None);
    assert_eq!(judged("context L1, renew L1", &[ran(""), gone()]), too_early);
    assert_eq!(judged("loader L2 parent L1, renew L1", &[gone()]), too_early);
    let kept = gave(Outcome::Unloaded(false));
    assert_eq!(judged("loader L2 parent L1, renew L1, renew L1", &[kept, gone()]), None);
}
