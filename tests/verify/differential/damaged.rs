//! Real classes with random damage get HotSpot's verdict.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use classcheck::internal::audit::{Audit, Options, Outcome};
use classcheck::internal::classpath::{ClassPath, Entry, Platform};
use classcheck::internal::generate::{Choices, Damaged, damage};

use super::hotspot::{Answer, CRASH, HotSpot};
use super::{releases, setting, spell};
use crate::fixture::{jar_with, replace, stored};
use crate::support;

const JARS: [&str; 7] =
    ["guava", "commons-lang3", "scala-library", "clojure", "xalan2", "bcprov", "kotlin-stdlib"];
const MAX_SIZE: usize = 24_000;

/// One damaged class on which the two sides differ.
struct Disagreement {
    number: u64,
    entry: Arc<Entry>,
    damaged: Damaged,
    hotspot: Answer,
    ours: (String, String),
}

#[derive(Default)]
struct Tally {
    outcomes: BTreeMap<String, u64>,
    disagreements: Vec<Disagreement>,
}

#[test]
#[ignore = "needs a JDK"]
fn damaged_classes() {
    let number = |name, default| setting::<u64>(name).map_or(default, |values| values[0]);
    let (count, seed) = (number("COUNT", 2_000), number("SEED", 1));
    let jobs = number("JOBS", thread::available_parallelism().map_or(1, |it| it.get() as u64));
    let mut failures = Vec::new();
    for release in releases() {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("differential/{release}"));
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(&folder).unwrap();
        let Tally { mut outcomes, disagreements } = run(release, seed, count, jobs, &folder);
        println!("HotSpot {release}, seed {seed}, {count} classes: {outcomes:?}");
        let judged = count - outcomes.remove(CRASH).unwrap_or(0);
        assert!(judged * 100 >= count * 99, "the JVM keeps dying");

        let compared = disagreements.iter().filter(|it| it.hotspot.outcome != CRASH);
        let inexact = compared.clone().count() as u64;
        let wrong =
            compared.filter(|it| it.hotspot.outcome == "ok" || !it.ours.0.starts_with("java"));
        let wrong = wrong.count() as u64;
        let rate = |misses: u64| 100.0 - 100.0 * misses as f64 / judged as f64;
        println!("  accept or reject agrees for {:.3}% (all but {wrong})", rate(wrong));
        println!("  the error class agrees for {:.3}% (all but {inexact})", rate(inexact));
        save(&disagreements, &folder);
        if wrong * 10_000 > judged || inexact * 1_000 > judged {
            failures.push(folder);
        }
    }
    assert!(failures.is_empty(), "agreement is below 99.99% or 99.9%: see {failures:?}");
}

fn run(release: u16, seed: u64, count: u64, jobs: u64, folder: &Path) -> Tally {
    let mut jars = JARS.map(support::jar).to_vec();
    jars.extend((release > 8).then(|| compiler_jar(release, folder)));
    let class_path = ClassPath::open(&jars, &[]).unwrap();
    let platform = Platform::open(&support::jdk(release)).unwrap();
    let audit = Audit::new(&class_path, Some(&platform), Options::default());
    let originals = originals(&audit, &platform);
    let hotspot = HotSpot::new(release);

    let work = |job: u64| {
        let (mut session, mut tally) = (hotspot.session(&jars), Tally::default());
        for number in (job..count).step_by(jobs as usize) {
            let choices = &mut Choices::seeded(seed, number);
            let jar = choices.pick(&originals);
            let (entry, bytes) = choices.pick(jar);
            let damaged = damage(bytes, choices).unwrap();
            let hotspot = session.link(&entry.name, &damaged.bytes);
            let ours = spell(&audit.judge(&entry.name, &damaged.bytes));
            *tally.outcomes.entry(hotspot.outcome.replace("java.lang.", "")).or_default() += 1;
            if hotspot.outcome != ours.0 {
                let entry = entry.clone();
                tally.disagreements.push(Disagreement { number, entry, damaged, hotspot, ours });
            }
        }
        tally
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|job| scope.spawn(move || work(job))).collect();
        let mut total = Tally::default();
        for tally in workers.into_iter().map(|worker| worker.join().unwrap()) {
            total.disagreements.extend(tally.disagreements);
            for (outcome, count) in tally.outcomes {
                *total.outcomes.entry(outcome).or_default() += count;
            }
        }
        total
    })
}

/// For each jar, the classes that are sound, so that the damage is their only fault.
fn originals(audit: &Audit, platform: &Platform) -> Vec<Vec<(Arc<Entry>, Vec<u8>)>> {
    let mut verdicts = audit.run();
    verdicts.retain(|it| {
        let loadable = !it.entry.is_module() && !it.entry.path.starts_with("META-INF/");
        loadable && platform.find(&it.entry.name).is_none() && matches!(it.outcome, Outcome::Passed)
    });
    let jars = verdicts.chunk_by(|a, b| a.entry.input == b.entry.input).map(|verdicts| {
        let classes = verdicts.iter().map(|it| (it.entry.clone(), it.entry.read().unwrap()));
        classes.filter(|(_, bytes)| bytes.len() <= MAX_SIZE).collect()
    });
    jars.collect()
}

/// A JDK's own compiler has the newest class files: nests, records and sealed classes. It is moved
/// to a package of the same length, so that the platform's copy does not hide it.
fn compiler_jar(release: u16, folder: &Path) -> PathBuf {
    let image = ClassPath::open(&[support::jdk(release).join("lib/modules")], &[]).unwrap();
    let moved = image.inputs().iter().filter_map(|entry| {
        let name = format!("own/sun/{}", entry.path.strip_prefix("jdk.compiler/com/sun/")?);
        Some((name, replace(entry.read().unwrap(), b"com/sun/", b"own/sun/")))
    });
    let path = folder.join("compiler.jar");
    fs::write(&path, jar_with(stored(), &moved.collect::<Vec<_>>())).unwrap();
    path
}

/// The words of HotSpot's message that are no names or numbers; if it accepts, our rule.
fn kind(Disagreement { hotspot, ours, .. }: &Disagreement) -> String {
    let message = match hotspot.outcome.as_str() {
        "ok" => ours.1.split(['[', ']']).nth(1).unwrap_or_default().replace(['.', '-'], " "),
        _ => hotspot.message.split("Exception Details").next().unwrap_or_default().to_owned(),
    };
    let plain = |word: &&str| word.chars().all(|c| c.is_ascii_alphabetic());
    let words: Vec<_> = message.split_whitespace().filter(plain).take(10).collect();
    let [theirs, ours] = [&hotspot.outcome, &ours.0].map(|it| it.trim_start_matches("java.lang."));
    format!("{theirs}-not-{ours}-{:.120}", words.join("-"))
}

fn save(disagreements: &[Disagreement], folder: &Path) {
    let mut kinds: BTreeMap<String, usize> = BTreeMap::new();
    for disagreement in disagreements {
        let Disagreement { number, entry, damaged, hotspot, ours } = disagreement;
        let kind = kind(disagreement);
        let file = folder.join(&kind).join(number.to_string());
        fs::create_dir_all(folder.join(&kind)).unwrap();
        fs::write(file.with_extension("class"), &damaged.bytes).unwrap();
        let account = format!(
            "original: {entry}\ndamage: {}\nHotSpot: {} {:.900}\nours: {} {}\n",
            damaged.account, hotspot.outcome, hotspot.message, ours.0, ours.1
        );
        fs::write(file.with_extension("txt"), account).unwrap();
        *kinds.entry(kind).or_default() += 1;
    }
    for (kind, count) in kinds {
        println!("  {count:5} {kind}");
    }
}
