//! On real jars, HotSpot confirms what `--resolve` reports.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use classcheck::internal::audit::{Audit, Finding, Options, Verdict};
use classcheck::internal::classpath::{ClassPath, Platform};

use super::setting;
use crate::fixture::Fixture;
use crate::support;

fn resolve(jar: PathBuf, class_path: &[PathBuf]) -> Vec<Verdict> {
    let class_path = ClassPath::open(&[jar], class_path).unwrap();
    let platform = Platform::open(&support::jdk(25)).unwrap();
    Audit::new(&class_path, Some(&platform), Options { resolve: true, ..Options::default() }).run()
}

#[test]
#[ignore = "needs a JDK"]
fn complete_class_paths_give_no_report() {
    for name in support::JARS {
        // The manifests of the others name all that they need.
        let libraries = (name == "groovy").then(|| "/usr/share/groovy/lib/*".into());
        let verdicts = resolve(support::jar(name), libraries.as_slice());
        let mut subjects =
            Vec::from_iter(verdicts.iter().flat_map(Verdict::findings).map(Finding::subject));
        // Debian's Groovy has lost this class in repackaging.
        subjects.retain(|it| it != "groovyjarjarasm/asm/util/TextifierSupport");
        assert_eq!(subjects, [""; 0], "{name}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn hotspot_confirms_a_sample_of_the_reports() {
    // The sample takes a report from each cause in turn.
    let mut causes: BTreeMap<String, Vec<(String, Finding)>> = BTreeMap::new();
    for jar in ["groovy", "kotlin-compiler"].map(support::jar) {
        for verdict in resolve(jar.clone(), &[]) {
            let findings = verdict.findings().iter().chain(&verdict.guarded);
            for finding in findings.filter(|it| it.reference.is_some()) {
                let reports = causes.entry(format!("{} {}", finding.fault.rule, finding.subject()));
                reports.or_default().push((site(&jar, &verdict, finding), finding.clone()));
            }
        }
    }
    let size = setting("COUNT").map_or(100, |counts| counts[0]);
    let turns = (0..size).flat_map(|n| causes.values().filter_map(move |it| it.get(n)));
    let (sites, findings): (String, Vec<_>) = turns.take(size).cloned().unzip();
    assert!(findings.len() >= size.min(100));

    let source = include_str!("Probe.java").into();
    let fixture = Fixture::new().with("Probe.java", source).with("sites", sites.into());
    let mut java = Command::new(support::tool(25, "java"));
    java.args(["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]).arg(fixture.path("Probe.java"));
    let output = java.stdin(File::open(fixture.path("sites")).unwrap()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let answers = String::from_utf8(output.stdout).unwrap().replace('.', "/");
    let confirmed = findings.iter().zip(answers.lines()).filter(|(finding, answer)| {
        let reference = finding.reference.as_ref().unwrap();
        let culprit = match &reference.member {
            _ if reference.suppliers.is_empty() => finding.fault.class.as_ref().unwrap(),
            Some((name, _)) => name,
            None => &reference.class,
        };
        let same = answer.starts_with(&format!("{}\t", finding.fault.error.internal_name()))
            && answer.contains(&culprit.to_string());
        same || {
            println!("ours: {}\nHotSpot: {answer}", finding.fault);
            false
        }
    });
    let confirmed = confirmed.count();
    println!("{confirmed} of {} reports confirmed, with {} causes", findings.len(), causes.len());
    assert_eq!(confirmed, findings.len());
}

/// A line for `Probe.java`.
fn site(jar: &Path, verdict: &Verdict, Finding { fault, .. }: &Finding) -> String {
    let by = fault.needed_by.as_ref();
    let (method, offset) = by.map_or((&fault.method, fault.offset), |it| (&it.method, it.offset));
    let ((name, descriptor), class) = (method.as_ref().unwrap(), &verdict.entry.name);
    format!("{}\t{class}\t{name}{descriptor}\t{}\n", jar.display(), offset.unwrap())
}
