//! The invariants stand back where a case leaves room for doubt. Generated cases must leave little.

use classcheck::internal::generate::Choices;
use classcheck::internal::{generate, oracle};
use classcheck::vm::{Event, Trace};
use classcheck::{Config, Rule};

/// Of the generated cases about a rule whose traces can be damaged, the percentage that is caught.
fn caught(rule: Rule, damage: impl Fn(&mut Vec<(u8, Event)>, &[usize]) -> bool) -> usize {
    let config = Config { only: vec![rule], ..Config::default() };
    let verdicts = (0..200).filter_map(|number| {
        let case = generate::case(&mut Choices::seeded(1, number), &config);
        let Trace { mut steps, end } =
            oracle::check_reference(&case, config.release).unwrap().trace;
        let damaged = steps.iter_mut().any(|step| {
            let is_begin = |&at: &usize| matches!(step.events[at].1, Event::Begin(..));
            let begins: Vec<_> = (0..step.events.len()).filter(is_begin).collect();
            damage(&mut step.events, &begins)
        });
        let trace = Trace { steps, end };
        damaged.then(|| oracle::check_invariants(&case.assemble().unwrap(), &trace).is_err())
    });
    let verdicts: Vec<_> = verdicts.collect();
    100 * verdicts.iter().filter(|&&caught| caught).count() / verdicts.len()
}

#[test]
fn a_repeated_initializer_is_caught() {
    let share = caught(Rule::INIT_ONCE, |events, begins| {
        begins.first().map(|&first| events.push(events[first].clone())).is_some()
    });
    assert!(share >= 75, "{share}%");
}

#[test]
fn initializers_in_reverse_order_are_caught() {
    let share = caught(Rule::INIT_SUPERCLASS_FIRST, |events, begins| {
        let &[first, .., last] = begins else { return false };
        events.swap(first, last);
        true
    });
    assert!(share >= 66, "{share}%");
}
