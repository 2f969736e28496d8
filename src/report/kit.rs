//! Lays exported cases out as a kit, which `docs/guide-jvm.md` describes.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use crate::case::Case;
use crate::generate::Config;
use crate::rules::Rule;
use crate::target::program::{Exported, MAIN, Program};

/// The version of `manifest.json`.
const FORMAT: u32 = 1;
const SOURCE: &str = "source.case";

/// The text of `run.sh`.
pub const SCRIPT: &str = include_str!("kit.sh");

/// One case of a kit.
pub struct Folder {
    /// Each path within the kit, with `/` between its parts, and the contents.
    pub files: Vec<(String, Vec<u8>)>,
    /// What the manifest says of it.
    pub entry: Value,
}

/// The folder of a case, whose class path is a jar or else a directory.
pub fn folder(number: u64, case: &Case, exported: &Exported, is_jar: bool) -> io::Result<Folder> {
    let rule = case.intent.rule();
    let name = format!("{number:04}-{}", rule.map_or("valid", Rule::id));
    let within = |path: &str| format!("{name}/{path}");
    let class_path = within(if is_jar { "case.jar" } else { "classes" });
    let classes = exported.program.files.iter();
    let mut files = match is_jar {
        true => vec![(class_path.clone(), jar(case, exported)?)],
        false => classes.map(|(path, it)| (format!("{class_path}/{path}"), it.clone())).collect(),
    };
    files.extend(texts(case, exported).map(|(path, text)| (within(&path), text)));
    let entry = json!({
        "name": name,
        "rule": rule.map(Rule::id),
        "section": rule.map(Rule::section),
        "needs": exported.needs.names(),
        "classpath": class_path,
        "case": within(SOURCE),
        "expected": Vec::from_iter(outputs(exported).map(|(path, _)| within(&path))),
        "hotspot_deviations": Vec::from_iter(exported.deviations.iter().map(|it| it.id())),
    });
    Ok(Folder { files, entry })
}

/// The text of `manifest.json`. `skipped` counts by reason the cases that have no entry.
pub fn manifest(
    config: &Config,
    seed: Option<u64>,
    entries: &[Value],
    skipped: &BTreeMap<String, u64>,
) -> String {
    let manifest = json!({
        "format": FORMAT,
        "release": config.release.0,
        "seed": seed,
        "without": config.without.names(),
        "main": MAIN,
        "skipped": skipped,
        "cases": entries,
    });
    format!("{manifest:#}\n")
}

/// A jar that explains itself to whoever is sent it.
pub fn jar(case: &Case, exported: &Exported) -> io::Result<Vec<u8>> {
    let files = exported.program.files.iter().cloned().chain(texts(case, exported));
    Program { files: files.collect() }.jar()
}

fn outputs(exported: &Exported) -> impl Iterator<Item = (String, Vec<u8>)> {
    (1..).zip(&exported.outputs).map(|(n, it)| (format!("expected-{n}.txt"), it.clone().into()))
}

fn texts(case: &Case, exported: &Exported) -> impl Iterator<Item = (String, Vec<u8>)> {
    outputs(exported).chain([(SOURCE.into(), case.to_string().into())])
}
