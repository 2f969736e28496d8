//! `--launcher` and `export`, on real JVMs and on ones that misbehave.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use classcheck::internal::classfile::ClassFile;
use serde_json::Value;
use walkdir::WalkDir;

use crate::{VALID, Workspace, findings, support};

const QUICK: &str = "-Xshare:auto -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";

fn launcher(release: u16, rest: &str) -> String {
    let java = support::tool(release, "java");
    let command = format!("{} {QUICK} {rest}", shlex::try_quote(java.to_str().unwrap()).unwrap());
    format!("--launcher {}", shlex::try_quote(&command).unwrap())
}

#[test]
#[ignore = "needs a JDK"]
fn hotspot_gives_no_finding_at_either_tier() {
    let work = Workspace::new();
    let full = format!("{} --seed 1 --cases 150", launcher(25, "-cp {classpath} {main}"));
    let report = work.check(&full, 0);
    assert_eq!((&report["skipped"], &report["inconclusive"]), (&0.into(), &0.into()));
    let bare = format!("{} --seed 2 --cases 100 --without library", launcher(8, "-jar {jar}"));
    assert!(work.check(&bare, 0)["passed"].as_u64().unwrap() > 70);
    let rare = "--only init.lock,unload,constraint --seed 3 --cases 30";
    work.check(&format!("{} {rare}", launcher(17, "-cp {classpath} {main}")), 0);
}

#[test]
#[ignore = "needs a JDK"]
fn a_missing_verifier_is_one_finding_and_can_be_left_out() {
    let work = Workspace::new();
    let lax = launcher(17, "-Xverify:none -cp {classpath} {main}");
    let arguments =
        format!("{lax} --seed 1 --cases 30 --only code.stack,code.operand-type,init.once");
    let report = work.check(&arguments, 1);
    let [finding] = findings(&report) else { panic!("{report:#}") };
    assert_eq!(finding["entry"], "feature verifier");
    assert!(finding["count"].as_u64().unwrap() > 5);
    let printed = work.run(&format!("check {arguments} --without verifier"), 0).stdout;
    assert!(
        printed.contains("\n  left out ") && printed.contains("code.stack-overflow"),
        "{printed}"
    );
}

/// Misbehaves in the way that a class of the case is named for.
const MOODY: &str = r#"
[ -f "$1/Crash.class" ] && kill -s SEGV $$
[ -f "$1/Hang.class" ] && trap '' TERM INT && while :; do sleep 1; done
[ -f "$1/Flood.class" ] && exec yes
[ -f "$1/Mute.class" ] && exec >&- 2>&-
[ -f "$1/Wrong.class" ] && printf 'log 8\nstep 1: ok\nfinished\n' && exit
sleep 100 &
exec "$2" -cp "$1" classcheck.Main
"#;

#[test]
#[ignore = "needs a JDK"]
fn each_way_to_misbehave_is_its_own_result() {
    let work = Workspace::new();
    work.write("moody.sh", MOODY);
    for name in ["Crash", "Flood", "Good", "Hang", "Mute", "Wrong"] {
        work.write(&format!("cases/{name}.case"), &VALID.replace("p/A", name));
    }
    work.write("cases/loaders.case", "classcheck 1\nloader L1\nclass A in L1\nload A@L1");
    let command = format!("sh moody.sh {{classpath}} '{}'", support::tool(17, "java").display());
    let report =
        work.check(&format!("cases --launcher \"{command}\" --timeout 3s --without loaders"), 1);
    let kinds = Vec::from_iter(findings(&report).iter().map(|finding| &finding["kind"]));
    assert_eq!(kinds, ["crash", "hang", "wrong result"], "{report:#}");
    assert_eq!(findings(&report)[0]["count"], 2);
    assert_eq!([&report["passed"], &report["skipped"], &report["inconclusive"]], [1, 1, 1]);
    assert!(report["targets"][0]["inconclusive"].to_string().contains("limit of 16 MiB"));
    #[cfg(target_os = "linux")]
    assert!(!crate::signals::is_busy(&work));
}

#[test]
fn a_jvm_that_cannot_host_the_driver_is_told_of_the_launcher() {
    let stderr = Workspace::new().run("check --java false", 2).stderr;
    assert!(stderr.contains("--launcher 'false -cp {classpath} {main}'"), "{stderr}");
}

#[test]
fn the_lowest_tier_calls_nothing_but_println_and_constructors() {
    let work = Workspace::new();
    work.run("export --seed 1 --cases 400 --without library --format directory --out kit", 0);
    let manifest: Value = serde_json::from_str(&work.read("kit/manifest.json")).unwrap();
    assert!(manifest["cases"].as_array().unwrap().len() > 330, "{:#}", manifest["skipped"]);
    let mut used = BTreeSet::new();
    for entry in WalkDir::new(work.path()).into_iter().map(Result::unwrap) {
        let bytes = fs::read(entry.path()).unwrap_or_default();
        let Ok(file) = ClassFile::read(bytes) else { continue };
        let members = (1..file.pool_count()).filter_map(|index| file.member_ref(index));
        let members = members.filter(|it| it.class.starts_with(b"java/") && it.name != b"<init>");
        used.extend(
            members.map(|it| String::from_utf8([it.name, it.descriptor].concat()).unwrap()),
        );
    }
    assert_eq!(Vec::from_iter(used), ["outLjava/io/PrintStream;", "println(Ljava/lang/String;)V"]);
    assert!(work.run("export --out kit", 2).stderr.contains("kit is not empty"));
}

/// Names that are no plain file's beside `p/A` on some file system, as a case spells them.
const ODD_NAMES: [&str; 9] = [
    "../../../x",
    "/tmp/x",
    r"a\\..\\b",
    r"C:\\x",
    "$(x) `y`",
    "p/a",
    "Classcheck/Main",
    "p/Nul",
    "com1/A",
];

#[test]
fn no_name_leaves_a_kit_or_overwrites_another() {
    for name in ODD_NAMES {
        let work = Workspace::new();
        work.write("odd.case", &format!("classcheck 1\nclass p/A\nclass \"{name}\"\nload p/A"));
        work.run("export odd.case --format directory --out deep/down/kit", 0);
        let files = WalkDir::new(work.path()).into_iter().map(|entry| entry.unwrap().into_path());
        for path in files.filter(|path| path.extension().is_some_and(|it| it == "class")) {
            let folder = path.parent().unwrap();
            assert!(folder.ends_with("kit/0000-valid/classes/classcheck"), "{path:?}");
        }
        assert_eq!(work.read("deep/down/kit/0000-valid/expected-1.txt"), "step 1: ok\nfinished\n");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_name_that_is_no_plain_file_name_is_kept_off_the_disk_of_a_jvm() {
    let work = Workspace::new();
    let names = [r"C:\\x", "$(x) `y`", "p/a", "p/Nul", "com1/A"];
    let both = names.map(|name| format!("class \"{name}\" in L1\nload \"{name}\"@L1\n"));
    let start = "classcheck 1\nloader L1 directory\nclass p/A in L1\nload p/A@L1";
    work.write("odd.case", &format!("{start}\n{}", String::from_iter(both)));
    let log = "--jvm-arg=-Xlog:class+load:file=load.log";
    assert_eq!(work.check(&format!("odd.case {} {log}", crate::java(17)), 0)["passed"], 1);
    let log = work.read("load.log");
    let from_disk = log.lines().filter(|it| it.contains("source: file:") && it.ends_with("/0/"));
    let [only] = Vec::from_iter(from_disk)[..] else { panic!("{log}") };
    assert!(only.contains(" p.A "), "{only}");
}

#[test]
#[ignore = "needs a JDK"]
fn a_kit_fails_on_hotspot_only_where_its_manifest_says() {
    let work = Workspace::new();
    for (kit, selection) in [
        ("a", "--cases 100"),
        ("b", "--cases 40 --without library --format dir"),
        ("c", "--cases 6 --only init.lock"),
    ] {
        work.run(&format!("export --seed 5 --release 17 {selection} --out {kit}"), 0);
        let mut script = Command::new("sh");
        script.arg(work.path().join(kit).join("run.sh")).arg(support::tool(17, "java"));
        let printed =
            String::from_utf8(script.args(QUICK.split(' ')).output().unwrap().stdout).unwrap();
        let manifest: Value =
            serde_json::from_str(&work.read(&format!("{kit}/manifest.json"))).unwrap();
        let cases = manifest["cases"].as_array().unwrap();
        let failed = cases
            .iter()
            .filter(|it| printed.contains(&format!("FAILED {}\n", it["name"].as_str().unwrap())));
        assert!(failed.clone().all(|it| it["hotspot_deviations"][0].is_string()), "{printed}");
        let failed = failed.count();
        assert!(printed.ends_with(&format!("{} passed, {failed} failed\n", cases.len() - failed)));
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_finding_becomes_a_jar_that_shows_it() {
    let work = Workspace::new();
    let mutate = format!("--mutate {}", support::jar("commons-lang3").display());
    for cases in ["--only code.stack-overflow", &mutate] {
        let lax = format!("{} --jvm-arg=-Xverify:none", crate::java(17));
        let report = work.check(&format!("{cases} {lax} --seed 5 --fail-fast --jobs 1"), 1);
        let reproducer = findings(&report)[0]["reproducer"].as_str().unwrap();
        let mut export = work.command(&format!("export {reproducer} --release 17 --out bug.jar"));
        let said = export.env("JAVA_HOME", support::jdk(17)).output().unwrap().stdout;
        let is_permitted = |flag| {
            let mut java = Command::new(support::tool(17, "java"));
            let printed =
                java.args([flag, "-jar"]).arg(work.path().join("bug.jar")).output().unwrap();
            printed.stdout.ends_with(b"finished\n")
                && memchr::memmem::find(&said, &printed.stdout).is_some()
        };
        assert_eq!(
            ["-Xverify:remote", "-Xverify:none"].map(is_permitted),
            [true, false],
            "{cases}"
        );
    }
}
