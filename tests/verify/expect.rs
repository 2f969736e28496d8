//! `--expect` and `--accept`.

use std::fs;

use crate::fixture::*;

const EXPECT: &[&str] = &["app.jar", "--resolve", "--expect=known"];

fn accepted() -> Fixture {
    let classes = [faulty("A$1"), running("B$2", "new lib/Gone"), class("C extends lib/Base")];
    let fixture = Fixture::new().with("app.jar", jar_of(classes));
    fixture.text(EXPECT).assert_error("known");
    assert_eq!(fixture.text(&[EXPECT, &["--accept"]].concat()).status, 0);
    fixture
}

#[test]
fn accepted_findings_outlast_a_new_build() {
    let fixture = accepted();
    let expected = "classcheck expect 1\ncode.stack-underflow A$N.f()V\n\
                    load.not-found lib/Base needed by C\nload.not-found lib/Gone used by B\n";
    assert_eq!(fs::read_to_string(fixture.path("known")).unwrap(), expected);

    let classes = [class("C extends lib/Base"), running("B", "nop, new lib/Gone"), faulty("A$17")];
    let fixture = fixture.with("app-2.jar", jar_of(classes));
    let arguments = ["app-2.jar", "--resolve", "--expect=known"];
    let report = fixture.text(&arguments);
    let summary =
        "3 classes judged by HotSpot 17: 0 passed, 3 rejected (3 as expected), 0 undecided\n";
    assert_eq!((report.status, &*report.out, &*report.errors), (0, summary, ""));
    assert!(fixture.json(&arguments).lines().iter().all(|line| line["expected"] == true));
}

#[test]
fn only_a_new_finding_fails() {
    let classes = [faulty("A$1"), running("B", "new lib/Gone, new lib/Other")];
    let report = accepted().with("app.jar", jar_of(classes)).text(EXPECT);
    assert_eq!((report.status, report.out.matches("error[").count()), (1, 1));
    assert!(report.out.contains("lib/Other is not on the class path"));
}

#[test]
fn an_entry_that_now_passes_is_reported_and_dropped_on_request() {
    let fixture = accepted().with("app.jar", jar_of([faulty("A$1"), class("C")]));
    let report = fixture.text(&["app.jar", "--expect=known"]);
    let note = "note: an expected finding now passes: load.not-found lib/Base needed by C\n";
    assert_eq!((report.status, &*report.errors), (0, note));
    assert_eq!(fixture.text(EXPECT).errors.lines().count(), 2);

    fixture.text(&[EXPECT, &["--accept"]].concat());
    assert_eq!(fs::read_to_string(fixture.path("known")).unwrap().lines().count(), 2);
}

#[test]
fn the_entries_of_check_are_left_alone() {
    let known = "classcheck expect 1\ninit.once\nclass.magic crash\nfeature threads\ncrash: no\n";
    let fixture = Fixture::new().with("A.class", class("A")).with("known", known.into());
    let report = fixture.text(&["A.class", "--expect=known", "--accept"]);
    assert_eq!((report.status, &*report.errors), (0, ""));
    assert_eq!(fs::read_to_string(fixture.path("known")).unwrap(), known);
}
