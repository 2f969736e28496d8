//! Every class of real jars and of the JDKs gets HotSpot's verdict.

use std::collections::{HashMap, HashSet};

use classcheck::internal::audit::{Audit, Options, Verdict};
use classcheck::internal::classpath::{ClassPath, Platform};

use super::hotspot::{Answer, HotSpot};
use super::{releases, setting, spell};
use crate::support;

fn name(verdict: &Verdict) -> String {
    verdict.entry.name.to_string_lossy()
}

/// The verdicts on the files that HotSpot loads: the first of each name, at the root of its jar.
fn verdicts(class_path: &ClassPath, platform: &Platform) -> Vec<Verdict> {
    let mut verdicts = Audit::new(class_path, Some(platform), Options::default()).run();
    let mut seen = HashSet::new();
    verdicts.retain(|it| {
        !it.entry.is_module() && !it.entry.path.starts_with("META-INF/") && seen.insert(name(it))
    });
    verdicts
}

/// Prints each disagreement, and counts them.
fn compare(title: &str, verdicts: &[Verdict], answers: &HashMap<String, Answer>) -> usize {
    assert_eq!(verdicts.len(), answers.len(), "{title}: the numbers of classes differ");
    let mut disagreements = 0;
    for verdict in verdicts {
        let (Answer { outcome, message }, ours) =
            (&answers[&name(verdict)], spell(&verdict.outcome));
        if *outcome != ours.0 {
            disagreements += 1;
            println!(
                "{}\n  HotSpot: {outcome} {message:.300}\n  ours: {} {}",
                verdict.entry, ours.0, ours.1
            );
        }
    }
    let rejected = answers.values().filter(|answer| answer.outcome != "ok").count();
    println!(
        "{title}: {} classes, HotSpot rejects {rejected}, {disagreements} disagree",
        answers.len()
    );
    disagreements
}

#[test]
#[ignore = "needs a JDK"]
fn jars() {
    let names = setting::<String>("JARS").unwrap_or(support::JARS.map(String::from).into());
    let jars: Vec<_> = names.iter().map(|name| support::jar(name)).collect();
    let class_path = ClassPath::open(&jars, &[]).unwrap();
    let disagreements = releases().into_iter().map(|release| {
        let platform = Platform::open(&support::jdk(release)).unwrap();
        let answers = HotSpot::new(release).link_jars(&jars);
        compare(&format!("jars on {release}"), &verdicts(&class_path, &platform), &answers)
    });
    assert_eq!(disagreements.sum::<usize>(), 0);
}

#[test]
#[ignore = "needs a JDK"]
fn images() {
    let disagreements = releases().into_iter().map(|release| {
        let home = support::jdk(release);
        let image = home.join(if release == 8 { "jre/lib/rt.jar" } else { "lib/modules" });
        let class_path = ClassPath::open(&[image], &[]).unwrap();
        let platform = Platform::open(&home).unwrap();
        let verdicts = verdicts(&class_path, &platform);
        assert!(verdicts.iter().all(|it| platform.find(&it.entry.name).is_some()));
        let names: Vec<_> = verdicts.iter().map(name).collect();
        let answers = HotSpot::new(release).link_platform(&names);
        compare(&format!("the image of {release}"), &verdicts, &answers)
    });
    assert_eq!(disagreements.sum::<usize>(), 0);
}
