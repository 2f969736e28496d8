//! Schedules, and the initialization lock.

use classcheck::Case;
use classcheck::internal::runtime::Permit;
use classcheck::vm::{Event, Value};

use crate::{case, permits, permitted, run};

/// A class with an int field, an initializer, and a method `f` that records the field.
fn class(name: &str, initializer: &str) -> String {
    format!(
        "class public super {name} {{
           field static n:I
           method static <clinit>()V stack 2 locals 0 {{ {initializer}, return }}
           method static f()V stack 1 locals 0 {{ getstatic {name}.n:I, LOG(I)V, return }}
         }}\n"
    )
}

fn sorted(case: &Case) -> Vec<String> {
    let mut traces = permitted(case);
    traces.sort();
    traces.dedup();
    traces
}

#[test]
fn initializers_that_need_each_other_may_deadlock() {
    let a = class("p/A", "getstatic p/B.n:I, pop");
    let b = class("p/B", "getstatic p/A.n:I, pop");
    assert_eq!(
        sorted(&case(&format!("{a}{b}threads p/A.f p/B.f, load p/A"))),
        ["0, 0, ok | ok; ok p/A@app; finished", "deadlocked | deadlocked; finished"]
    );
}

#[test]
fn a_thread_sees_a_class_only_once_it_is_initialized() {
    let a = class("p/A", "invokestatic classcheck/Probe.pause()V, iconst_5, putstatic p/A.n:I");
    let case = case(&format!("{a}threads p/A.f p/A.f p/A.f"));
    assert_eq!(sorted(&case), ["5, 5, 5, ok | ok | ok; finished"]);

    let mut trace = run(&case);
    trace.steps[0].events.reverse();
    assert!(matches!(permits(&case, &trace), Permit::Yes(_)));
    trace.steps[0].events[0].1 = Event::Log(Value::Int(0));
    assert!(matches!(permits(&case, &trace), Permit::No(_)));
}

#[test]
fn only_the_thread_that_runs_a_failing_initializer_sees_its_exception() {
    let failed = "throws ExceptionInInitializerError caused by NullPointerException";
    assert_eq!(
        sorted(&case(&format!("{}threads p/A.f p/A.f", class("p/A", "aconst_null, arraylength")))),
        [
            format!("{failed} | throws NoClassDefFoundError; finished"),
            format!("throws NoClassDefFoundError | {failed}; finished")
        ]
    );
}

/// Three threads that each add 1 to the component of a shared array.
fn counting(flags: &str) -> Case {
    case(&format!(
        "class public super p/A {{
           field static n:[I
           method static <clinit>()V stack 1 locals 0 {{
             iconst_1, newarray int, putstatic p/A.n:[I, return
           }}
           method static {flags} add()V stack 4 locals 0 {{
             getstatic p/A.n:[I, iconst_0, dup2, iaload, iconst_1, iadd, iastore, return
           }}
           method static show()V stack 2 locals 0 {{
             getstatic p/A.n:[I, iconst_0, iaload, LOG(I)V, return
           }}
         }}
         threads p/A.add p/A.add p/A.add, call p/A.show"
    ))
}

#[test]
fn an_update_can_be_lost_without_a_monitor() {
    let ending = |total| format!("ok | ok | ok; {total}, ok; finished");
    assert_eq!(sorted(&counting("")), [1, 2, 3].map(ending));
    assert_eq!(sorted(&counting("synchronized")), [ending(3)]);
}

#[test]
fn a_wrong_event_after_many_interleavings_is_refused() {
    let chatter = ["getstatic p/Shared.n:I, LOG(I)V"; 12].join(", ");
    let classes = ["p/A", "p/B", "p/C"].map(|name| class(name, &chatter)).concat();
    let case = case(&format!("{classes}{}threads p/A.f p/B.f p/C.f", class("p/Shared", "nop")));
    let mut trace = run(&case);
    let events = &mut trace.steps[0].events;
    events.iter_mut().zip((1..=3).cycle()).for_each(|(event, thread)| event.0 = thread);
    assert!(matches!(permits(&case, &trace), Permit::Yes(_)));
    trace.steps[0].events[38].1 = Event::Log(Value::Int(1));
    assert!(matches!(permits(&case, &trace), Permit::No(_)));
}
