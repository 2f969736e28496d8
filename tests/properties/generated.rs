//! What holds of every generated case.

use classcheck::internal::generate::shrink;
use classcheck::internal::oracle;
use classcheck::vm::Step;
use classcheck::{
    Case, Cases, Feature, MalformedClass, MalformedClasses, Release, Rule, ValidClass, ValidClasses,
};
use proptest::prelude::*;
use proptest::test_runner::TestError;

use super::{numbered, runner};

#[test]
fn the_reference_does_what_the_generator_intends() {
    for release in [8, 17, 25].map(Release) {
        let mut cases = Cases::default();
        cases.0.release = release;
        let result = runner(1000).run(&cases, |case| {
            prop_assert_eq!(oracle::check_reference(&case, release).err(), None);
            Ok(())
        });
        result.unwrap_or_else(|error| panic!("release {release}: {error}"));
    }
}

#[test]
fn leaving_out_the_library_leaves_out_what_needs_it() {
    let mut cases = Cases::default();
    cases.0.without = [Feature::Library].into_iter().collect();
    let result = runner(500).run(&cases, |case| {
        prop_assert!(case.loaders.is_empty());
        prop_assert!(!case.steps.iter().any(|step| matches!(step, Step::Threads(_))));
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn a_single_class_is_what_its_type_says() {
    let faults = |case: &Case| {
        let run = oracle::check_reference(case, Release::LATEST).unwrap();
        let linking = run.reasons.into_iter().filter(|reason| reason.step < 2);
        Vec::from_iter(linking.filter_map(|reason| reason.fault))
    };
    let both = (ValidClasses::default(), MalformedClasses::default());
    let result = runner(4000).run(&both, |(valid, malformed)| {
        prop_assert_eq!(faults(&valid.case), []);
        prop_assert_eq!(valid.case.assemble()?.bytes.pop(), Some(valid.bytes));
        let fault = faults(&malformed.case).remove(0);
        prop_assert_eq!(
            (fault.rule, fault.class.as_ref()),
            (malformed.rule, Some(&malformed.name))
        );
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn a_single_class_shrinks_and_keeps_its_rule() {
    let result = runner(2000).run(&any::<MalformedClass>(), |class| {
        prop_assert!(class.rule != Rule::CODE_STACK_OVERFLOW);
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = result else { panic!("the rule never came up") };
    assert!(format!("{smallest:?}").lines().count() < 25, "{smallest:?}");
    let valid: ValidClass = arbitrary::Unstructured::new(&[]).arbitrary().unwrap();
    assert!(valid.bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]));
}

#[test]
fn the_text_of_a_case_gives_the_same_case() {
    let result = runner(2000).run(&Cases::default(), |case| {
        let text = case.to_string();
        let mut parsed = text.parse::<Case>()?;
        prop_assert!(parsed.assemble()?.bytes == case.assemble()?.bytes);
        prop_assert_eq!((&parsed.loaders, &parsed.steps), (&case.loaders, &case.steps));
        prop_assert_eq!(parsed.to_string(), text);
        shrink::tidy(&mut parsed);
        prop_assert!(parsed.assemble()?.bytes == case.assemble()?.bytes);
        Ok(())
    });
    result.unwrap_or_else(|error| panic!("{error}"));
}

#[test]
fn a_case_depends_only_on_the_seed_and_its_number() {
    let forwards: Vec<_> = (0..200).map(|number| numbered(7, number)).collect();
    let backwards =
        std::thread::spawn(|| (0..200).rev().map(|n| numbered(7, n)).collect::<Vec<_>>());
    assert!(forwards.iter().eq(backwards.join().unwrap().iter().rev()));
    let shared = (0..200).filter(|&number| numbered(8, number) == forwards[number as usize]);
    assert!(shared.count() < 10, "neighbouring seeds give the same cases");
}
