//! Targets in a user's own process.

use std::path::Path;
use std::{fs, io};

use classcheck::internal::classfile::ClassFile;
use classcheck::internal::oracle::Kind;
use classcheck::internal::rules::{Arbiter, Dialect};
use classcheck::internal::verify::{Fault, Parsed};
use classcheck::vm::{Assembled, Step, Trace};
use classcheck::{Case, Check, Expectations, Intent, Phase, Reader, Reference, Rule, Target};

fn check(cases: u64) -> Check {
    Check { cases, ..Check::default() }
}

fn format_check(bytes: &[u8]) -> Result<(), Fault> {
    Parsed::new(bytes, None, &Arbiter::new(Dialect::default())).map(drop)
}

#[test]
fn a_sound_reader_gives_no_finding() {
    let summary = check(6000).run(|| Reader::new(&[Phase::Format], format_check)).unwrap();
    assert!(summary.findings.is_empty(), "{summary}");
    assert!(summary.counts.rules[Rule::POOL_TAG.id()].passed > 0);
}

#[test]
fn each_fault_of_a_reader_is_found() {
    let faulty = |bytes: &[u8]| match (format_check(bytes), ClassFile::read(bytes)) {
        (Err(fault), _) if fault.rule == Rule::CLASS_MAGIC => Ok(()),
        (Err(fault), _) if fault.rule == Rule::POOL_TAG => {
            std::panic::resume_unwind(Box::new("tag"))
        }
        (Ok(()), Ok(file)) if file.interfaces.len() == 2 => Err("two interfaces".into()),
        (result, _) => result.map_err(|fault| fault.to_string()),
    };
    let summary = check(2000).run(|| Reader::new(&[Phase::Format], faulty)).unwrap();
    let of =
        |kind: Kind| summary.findings.iter().find(|it| it.failure.violation.kind == kind).unwrap();
    assert_eq!(of(Kind::MissingError).failure.violation.rule, Some(Rule::CLASS_MAGIC));
    assert_eq!(of(Kind::Crash).failure.violation.actual, "crashed: panic; tag");
    let rejected = of(Kind::UnexpectedError("java/lang/ClassFormatError".into()));
    assert_eq!(rejected.failure.message.as_deref(), Some("two interfaces"));
    assert_eq!(summary.findings.len(), 3, "{summary}");

    // A rule does not accept a crash, and the other entries hold for another seed.
    let entries =
        format!("classcheck expect 1\nclass.magic\npool.tag\n{}", rejected.failure.entry());
    let check = Check { seed: 1, expected: Expectations::parse(&entries).unwrap(), ..check(2000) };
    let summary = check.run(|| Reader::new(&[Phase::Format], faulty)).unwrap();
    let left = Vec::from_iter(summary.findings.iter().map(|finding| finding.failure.entry()));
    assert_eq!(left, ["pool.tag crash"]);
}

#[test]
fn the_bugs_of_the_two_crates_are_there() {
    let cafebabe = |bytes: &[u8]| cafebabe::parse_class(bytes).is_ok();
    let ristretto = |bytes: &[u8]| {
        ristretto_classfile::ClassFile::from_slice(bytes).is_ok_and(|it| it.verify().is_ok())
    };
    for (name, accepts) in
        [("cafebabe", &cafebabe as &dyn Fn(&[u8]) -> bool), ("ristretto_classfile", &ristretto)]
    {
        for file in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/found").join(name))
                .unwrap()
        {
            let case = fs::read_to_string(file.unwrap().path()).unwrap().parse::<Case>().unwrap();
            let is_malformed = matches!(case.intent, Intent::Shows(_));
            assert_eq!(accepts(&case.assemble().unwrap().bytes[0]), is_malformed, "{}", case.about);
        }
    }
}

/// Loads classes, and does nothing else.
struct Loader;

impl Target for Loader {
    fn phases(&self) -> &[Phase] {
        &[Phase::Format, Phase::Loading]
    }

    fn run(&mut self, case: &Assembled<'_>) -> io::Result<Trace> {
        let goes_further =
            |step: &Step| matches!(step, Step::Link(_) | Step::Init(_) | Step::Call(_));
        assert!(!case.case.steps.iter().any(goes_further));
        Reference::default().run(case)
    }
}

#[test]
fn a_target_is_given_only_its_phases() {
    let summary = check(2000).run(|| Loader).unwrap();
    let total = summary.counts.total();
    assert!(total.failed == 0 && total.passed > 1000 && total.skipped > 100, "{summary}");
}
