//! What the specification leaves to the JVM is permitted, and nothing else is.

use classcheck::internal::runtime::Permit;
use classcheck::vm::{End, Outcome};

use crate::{brief, calling, case, permits, permitted, run};

const UNVERIFIABLE: &str =
    "class public super p/Bad { method static f()V stack 0 locals 0 { pop } }";

#[test]
fn a_valid_case_has_one_trace() {
    assert_eq!(permitted(&calling("iconst_1, LOG(I)V")), ["1, ok; finished"]);
}

#[test]
fn a_class_may_be_linked_when_it_is_loaded() {
    assert_eq!(
        permitted(&case(&format!("{UNVERIFIABLE}\nload p/Bad\nlink p/Bad"))),
        [
            "ok p/Bad@app; throws VerifyError; finished",
            "throws VerifyError; throws VerifyError; finished"
        ]
    );
}

#[test]
fn an_error_of_eager_resolution_waits_for_its_use() {
    let case = case(
        "class public super p/Late late
         class public super p/A {
           method static f()V stack 1 locals 0 { iconst_1, LOG(I)V, ldc class p/Late, return }
         }
         link p/A, supply p/Late, call p/A.f",
    );
    assert_eq!(
        permitted(&case),
        ["ok; ok; 1, ok; finished", "ok; ok; 1, throws NoClassDefFoundError; finished"]
    );
}

#[test]
fn version_50_fails_over_for_every_class_or_for_none() {
    let class = |name| {
        format!(
            "class {name} version 50 {{ method static f()V stack 0 locals 0 {{ goto a, a: return }} }}"
        )
    };
    assert_eq!(
        permitted(&case(&format!("{}\n{}\nlink p/A, link p/B", class("p/A"), class("p/B")))),
        ["ok; ok; finished", "throws VerifyError; throws VerifyError; finished"]
    );
}

#[test]
fn either_faulty_method_may_be_met_first_but_the_error_stays() {
    let case = case(
        "class public super p/A {
           method static f()V stack 0 locals 0 { pop }
           method static g(Lp/Missing;)V stack 1 locals 1 { aload_0, athrow }
         }
         link p/A, link p/A",
    );
    assert_eq!(
        permitted(&case),
        [
            "throws VerifyError; throws VerifyError; finished",
            "throws NoClassDefFoundError; throws NoClassDefFoundError; finished"
        ]
    );
}

#[test]
fn structured_locking_need_not_be_enforced() {
    assert_eq!(
        permitted(&calling("ldc \"x\", monitorenter")),
        ["throws IllegalMonitorStateException; finished", "ok; finished"]
    );
}

#[test]
fn only_an_unreachable_loader_may_be_unloaded() {
    let keeping = |value| {
        case(&format!(
            "loader L1
             class public super p/A in L1 {{
               method static f()V stack 2 locals 0 {{
                 {value}, iconst_0, invokestatic classcheck/Probe.put(Ljava/lang/Object;I)V, return
               }}
             }}
             call p/A.f@L1, renew L1"
        ))
    };
    assert_eq!(
        permitted(&keeping("ldc \"p/A\"")),
        ["ok; unloaded; finished", "ok; not unloaded; finished"]
    );
    assert_eq!(permitted(&keeping("iconst_0, anewarray p/A")), ["ok; not unloaded; finished"]);
}

#[test]
fn a_refusal_comes_with_the_run_that_agrees_longest() {
    let case = case(&format!("{UNVERIFIABLE}\nload p/Bad\nlink p/Bad"));
    let mut trace = run(&case);
    trace.steps[0].outcome = std::mem::replace(&mut trace.steps[1].outcome, Outcome::Done);
    let Permit::No(nearest) = permits(&case, &trace) else { panic!("a class linked that cannot") };
    assert_eq!(brief(&nearest.trace), "throws VerifyError; throws VerifyError; finished");
}

#[test]
fn a_hang_is_wrong_only_if_the_code_ends() {
    let hang = classcheck::vm::Trace { steps: Vec::new(), end: End::TimedOut };
    assert!(matches!(permits(&calling("nop"), &hang), Permit::No(_)));
    assert!(matches!(permits(&calling("a: goto a"), &hang), Permit::Unknown(_)));
}
