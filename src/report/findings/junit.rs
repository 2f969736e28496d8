//! The report for CI systems: a suite for each target, and a test for each rule.

use std::time::Duration;

use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{Finding, Report, TargetReport};
use crate::rules::Rule;

/// The report as JUnit XML.
pub fn junit(report: &Report) -> Result<String, SerializeError> {
    let mut xml = quick_junit::Report::new("classcheck");
    xml.set_time(Duration::try_from_secs_f64(report.seconds).unwrap_or_default());
    for (at, target) in report.targets.iter().enumerate() {
        let findings = Vec::from_iter(report.findings_of(at).map(|(_, finding)| finding));
        let mut suite = TestSuite::new(&target.name);
        suite.set_time(Duration::try_from_secs_f64(target.seconds).unwrap_or_default());
        suite.add_property(("seed", report.seed.to_string().as_str()));
        let features = findings.iter().filter(|it| it.feature.is_some());
        suite.add_test_cases(features.map(|&it| test(&it.title().0, failure(&[it]))));
        suite.add_test_cases(rules(target, &findings));
        xml.add_test_suite(suite);
    }
    if report.interrupted {
        let mut suite = TestSuite::new("classcheck");
        let status = TestCaseStatus::non_success(NonSuccessKind::Error);
        suite.add_test_case(test("the run reaches its end", status));
        xml.add_test_suite(suite);
    }
    xml.to_string()
}

fn rules(target: &TargetReport, findings: &[&Finding]) -> impl Iterator<Item = TestCase> {
    target.counts.rules.iter().map(|(id, verdicts)| {
        let own = findings.iter().filter(|it| it.rule == *id && it.feature.is_none());
        let own = Vec::from_iter(own.copied());
        let mut status = TestCaseStatus::skipped();
        match (own.is_empty(), verdicts.failed, verdicts.judged()) {
            (false, ..) => status = failure(&own),
            (true, 1.., _) => {
                status.set_message("fails as expected, or as another finding does");
            }
            (true, 0, 0) => _ = status.set_message(verdicts.to_string()),
            (true, 0, _) => status = TestCaseStatus::success(),
        }
        test(id, status)
    })
}

fn test(name: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(name, status);
    test.set_classname(Rule::from_id(name).map_or("general".into(), |it| it.phase().to_string()));
    test
}

fn failure(findings: &[&Finding]) -> TestCaseStatus {
    let describe = |finding: &&Finding| {
        let rows = finding.rows().into_iter().map(|(label, value)| format!("{label}: {value}\n"));
        format!("{}\n{}", String::from_iter(rows), finding.case)
    };
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status.set_message(Vec::from_iter(findings.iter().map(|it| it.title().1)).join("; "));
    status.set_description(Vec::from_iter(findings.iter().map(describe)).join("\n"));
    status
}
