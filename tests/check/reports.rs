//! Expectation files, shards, and the reports in each format.

use serde_json::Value;

use crate::commands::{FALSE_CLAIM, without_timings};
use crate::tool::FUSSY;
use crate::{Workspace, findings};

/// The file stands for those that users have stored, so it is never regenerated.
#[test]
fn a_report_of_format_1_opens_whole() {
    let (work, stored) = (Workspace::new(), include_str!("report-1.json"));
    work.write("stored.json", stored);
    work.run("merge stored.json --json again.json", 1);
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(parse(&work.read("again.json")), parse(stored));
    work.run("check classcheck-out", 1);
}

#[test]
fn four_shards_merge_into_the_unsharded_report() {
    let work = Workspace::new();
    let arguments = format!("{FUSSY} --seed 2 --cases 601");
    let whole = work.check(&arguments, 1);
    for part in 1..=4 {
        work.run(
            &format!("check {arguments} --shard {part}/4 --json {part}.json --out o{part}"),
            1,
        );
    }
    std::fs::remove_dir_all(work.path().join("classcheck-out")).unwrap();
    work.run("merge 3.json 1.json 4.json 2.json --json merged.json", 1);
    let merged: Value = serde_json::from_str(&work.read("merged.json")).unwrap();
    let finding = &findings(&merged)[0];
    assert_eq!(work.read(finding["reproducer"].as_str().unwrap()), finding["case"]);
    assert_eq!(without_timings(merged), without_timings(whole));

    work.run("check --seed 3 --cases 4 --shard 4/4 --json other.json", 0);
    work.write("junk.json", "{}");
    for (reports, cause) in [
        ("1.json 2.json 3.json", "shard 4/4 has 0 reports"),
        ("1.json 1.json 2.json 3.json 4.json", "shard 1/4 has 2 reports"),
        ("1.json other.json", "differ in their seeds"),
        ("1.json junk.json", "junk.json: not a report"),
    ] {
        let stderr = work.run(&format!("merge {reports}"), 2).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn accepted_findings_survive_a_new_seed_until_they_pass() {
    let work = Workspace::new();
    let check =
        |tool: &str, rest: &str, status| work.check(&format!("{tool} --cases 100 {rest}"), status);
    assert!(work.run("check --expect known.txt", 2).stderr.contains("known.txt"));
    check(FUSSY, "--seed 1 --expect known.txt --accept", 0);
    assert_eq!(work.read("known.txt"), "classcheck expect 1\ncrash: no\n");

    work.write("known.txt", "\u{feff}classcheck expect 1\r\n# why\r  crash:   no\r\n");
    let report = check(FUSSY, "--seed 2 --expect known.txt", 0);
    assert_eq!(report["targets"][0]["expected"]["crash: no"], report["failed"]);
    assert!(report["failed"].as_u64() > Some(0) && report["now_passing"][0].is_null());
    let report = check("--tool 'cp {in} {out}'", "--expect known.txt", 0);
    assert_eq!(report["now_passing"][0], "crash: no");

    work.write("known.txt", "classcheck expect 1\ninit.once\n");
    check(FUSSY, "--seed 2 --expect known.txt", 1);
    work.write("known.txt", "crash: no\n");
    assert!(
        work.run("check --expect known.txt --accept", 2).stderr.contains("starts with the line")
    );
}

#[test]
fn names_stay_text_in_every_format() {
    let work = Workspace::new();
    let hostile = r#""p/<img src=x onerror=alert(1)>]]>&\u001b[2J""#.replace(['[', ']'], "");
    work.write(
        "<b>\u{1b}.case",
        &FALSE_CLAIM.replace("call p/A.f", "link p/A").replace("p/A", &hostile),
    );
    let printed = work.run("check . --html r.html --junit r.xml", 1).stdout;
    for text in [work.read("r.html"), work.read("r.xml")] {
        assert!(
            text.contains("&lt;img") && !text.contains("<img") && !text.contains("<b>\u{1b}"),
            "{text}"
        );
    }
    assert!(
        work.read("r.xml").contains(r#"tests="1" "#)
            && work.read("r.xml").contains(r#"failures="1""#)
    );
    assert!(!printed.contains('\u{1b}') && !work.read("r.xml").contains('\u{1b}'));
}

#[test]
fn the_entries_of_verify_are_not_taken_to_pass() {
    let work = Workspace::new();
    work.write("known.txt", "classcheck expect 1\nclass.magic\nclass.magic p/A\n");
    let report = work.check("--only class.magic --cases 10 --expect known.txt", 0);
    assert_eq!(report["now_passing"], serde_json::json!(["class.magic"]));
}

#[test]
fn no_name_in_a_merged_report_leaves_the_folder_of_reproducers() {
    let work = Workspace::new();
    work.write("bad.case", FALSE_CLAIM);
    let mut report = work.check("bad.case", 1);
    for field in ["rule", "reproducer"] {
        report["findings"][0][field] = "../x".into();
    }
    work.write("report.json", &report.to_string());
    work.run("merge report.json --out deep/out", 1);
    let count = |folder| std::fs::read_dir(work.path().join(folder)).unwrap().count();
    assert_eq!(["deep", "deep/out"].map(count), [1, 1]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_loses_only_the_file_that_is_on_it() {
    let work = Workspace::new();
    work.write("bad.case", FALSE_CLAIM);
    let ran = work.run("check bad.case --json /dev/full --html r.html", 2);
    assert!(ran.stderr.contains("cannot write /dev/full") && ran.stdout.contains("intent not met"));
    assert!(work.read("r.html").ends_with("</html>"));
    let report = work.check("bad.case --out /dev/full/out", 2);
    assert!(findings(&report)[0]["case"].as_str().unwrap().contains("class "));
}
