//! Shrinking, with planted failures.

use std::cell::RefCell;

use classcheck::internal::classfile::{Op, Source};
use classcheck::internal::generate::{Choices, shrink};
use classcheck::internal::rules::Dialect;
use classcheck::internal::runtime::{self, Run};
use classcheck::vm::{Event, LoaderId, Outcome, Value};
use classcheck::{Case, Cases, Rule};
use proptest::prelude::*;
use proptest::test_runner::TestError;

use super::{make, runner};

const LARGE: &str = "classcheck 1
loader L1 child-first jar { quirk p/X throw }
loader L2 parent L1 { import q from L1 }

class public abstract interface p/I in L1
class public super p/B in L1 {
  method public <init>()V stack 1 locals 1 {
    aload_0, invokespecial java/lang/Object.<init>()V, return
  }
}
class public super p/A extends p/B implements p/I in L2 {
  field static n:I { attribute ConstantValue int 4 }
  method public static g()I stack 1 locals 0 { bipush 9, ireturn }
  method public static f()V stack 2 locals 1 {
    start: invokestatic p/A.g()I, pop
    getstatic p/A.n:I, ifeq end
    iconst_3, invokestatic classcheck/Probe.log(I)V
    bipush 42, invokestatic classcheck/Probe.log(I)V
    end: frame same
    lconst_1, pop2, return
    attribute LineNumberTable { at start 1, at end 2 }
  }
  attribute SourceFile \"A.java\"
  pool { int 1, int 2 }
}

load p/B@L1
same p/A@L2 p/I@L1
threads p/A.f@L2 p/B.none@L2
";

fn run(case: &Case) -> Run {
    runtime::run(&case.assemble().unwrap(), Dialect::default())
}

fn logs_42(case: &Case) -> bool {
    let events = run(case).trace.steps.into_iter().flat_map(|step| step.events);
    events.into_iter().any(|(_, event)| event == Event::Log(Value::Int(42)))
}

#[test]
fn a_case_loses_all_that_its_failure_does_not_need() {
    let small = "\
classcheck 1

class p/A version 52 {
  method static f()V stack 2 locals 1 {
    bipush 42
    invokestatic classcheck/Probe.log(I)V
    return
  }
}

call p/A.f
";
    let mut large = LARGE.parse::<Case>().unwrap();
    assert!(logs_42(&large));
    assert_eq!(shrink::case(large.clone(), logs_42).to_string(), small);

    for class in &mut large.classes {
        class.source = Source::Bytes(class.source.to_bytes().unwrap());
    }
    assert_eq!(shrink::case(large, logs_42).to_string(), small);
}

#[test]
fn removing_a_loader_renumbers_the_later_ones() {
    let small = shrink::case(LARGE.parse::<Case>().unwrap(), |case| {
        assert_eq!(case.to_string().parse::<Case>().as_ref(), Ok(case));
        let mut outcomes = run(case).trace.steps.into_iter().map(|step| step.outcome);
        outcomes.any(|it| matches!(it, Outcome::Class(class) if class.loader > LoaderId::APP))
    });
    assert_eq!(
        small.to_string(),
        "classcheck 1\n\nloader L1\n\nclass p/B version 52 in L1\n\nload p/B@L1\n"
    );
}

/// The median number of lines to which the first cases that have a symptom shrink, where the
/// failure is to have the same one.
fn median_lines<S: PartialEq>(symptom: impl Fn(&Run) -> Option<S>) -> usize {
    let shrunk = (0..1000).filter_map(|number| {
        let mut choices = Choices::seeded(4, number);
        let wanted = Some(symptom(&run(&make(&mut choices)))?);
        let fails = |case: &Case| symptom(&run(case)) == wanted;
        let small = shrink::case(shrink::record(choices.into_record(), make, fails), fails);
        assert!(fails(&small));
        Some(small.to_string().lines().count())
    });
    let mut lines: Vec<_> = shrunk.take(21).collect();
    lines.sort_unstable();
    assert_eq!(lines.len(), 21);
    lines[10]
}

#[test]
fn a_broken_rule_shrinks_to_a_few_lines() {
    let first_broken = |run: &Run| -> Option<Rule> {
        run.reasons.iter().find(|reason| reason.fault.is_some()).map(|reason| reason.rule)
    };
    assert!(median_lines(first_broken) <= 20);
}

#[test]
fn an_executed_instruction_shrinks_to_a_few_lines() {
    assert!(median_lines(|run| run.executed.contains(Op::Invokespecial).then_some(())) <= 30);
}

#[test]
fn proptest_shrinks_past_candidates_that_pass_and_ends_on_one_that_fails() {
    let seen = RefCell::new(Vec::new());
    let result = runner(1000).run(&Cases::default(), |case| {
        let fails = run(&case).executed.contains(Op::Putfield);
        seen.borrow_mut().push((fails, case));
        prop_assert!(!fails);
        Ok(())
    });
    let Err(TestError::Fail(_, small)) = result else { panic!("no case failed") };
    let seen = seen.into_inner();
    let failures: Vec<_> = (0..seen.len()).filter(|&at| seen[at].0).collect();
    let (first, last) = (failures[0], failures[failures.len() - 1]);
    let best = failures.iter().copied().find(|&at| seen[at].1 == small).unwrap();
    assert!(seen[first..best].iter().any(|(fails, _)| !fails));
    assert_eq!(seen[last].1, small);
    assert!(small.to_string().len() < seen[first].1.to_string().len());
}
