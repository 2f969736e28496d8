//! `classcheck export`

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::arguments::{Edition, Selection, platform};
use super::{Status, files, print};
use crate::campaign::Cases;
use crate::case::{self, Case};
use crate::classpath::Platform;
use crate::generate::Config;
use crate::rules::Rule;
use crate::target::program::{Exported, MAIN};

/// The version of `manifest.json`.
const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Export {
    /// Case files, or folders of them, to export in place of generated cases
    #[arg(value_name = "CASE", conflicts_with_all = ["cases", "seed"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    /// How many cases to generate
    #[arg(long, value_name = "N", default_value_t = 1000)]
    cases: u64,
    #[command(flatten)]
    edition: Edition,
    /// What each case's class path is
    #[arg(long, value_enum, default_value_t = Format::Jar)]
    format: Format,
    /// A new folder for the kit or, for one case file, a name that ends in .jar
    #[arg(long, short, value_name = "PATH", default_value = "classcheck-kit")]
    out: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A jar, which `java -jar` runs too
    Jar,
    /// A directory of class files
    #[value(alias = "dir")]
    Directory,
}

impl Export {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let given =
            Vec::from_iter(self.selection.read_cases(&self.files)?.into_iter().map(|it| it.1));
        let platform =
            given.iter().any(|it| it.real_platform).then(|| platform(None)).transpose()?;
        if self.out.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar")) {
            let [case] = &given[..] else {
                bail!("a jar holds exactly one case file; for a kit, name a folder")
            };
            let exported = self.export(case, platform.as_ref());
            let exported = exported.map_err(|why| anyhow!("the case cannot be exported: {why}"))?;
            files::write(&self.out, jar(case, &exported)?)?;
            let outputs = exported.outputs.join("\nor\n\n");
            print(format_args!("`java -jar {}` must print\n\n{outputs}", self.out.display()))?;
            return Ok(Status::NothingFound);
        }
        // A file of an earlier kit could change what a case finds, or what it may print.
        let is_used = fs::read_dir(&self.out).is_ok_and(|mut entries| entries.next().is_some());
        ensure!(!is_used, "{} is not empty; name a new folder with --out", self.out.display());

        let seed = given.is_empty().then(|| self.selection.seed());
        let config = &Config { few: true, ..self.selection.config(self.edition.release()) };
        let (cases, count) = match seed {
            Some(seed) => (Cases::Generated { seed, config }, self.cases),
            None => (Cases::Given(&given), given.len() as u64),
        };
        let each = (0..count).into_par_iter().map(|number| {
            let case = cases.get(number).0;
            Ok(match self.export(&case, platform.as_ref()) {
                Ok(exported) => Ok(self.write_case(number, &case, &exported)?),
                Err(why) => Err(why),
            })
        });
        let (mut entries, mut skipped) = (Vec::new(), BTreeMap::<String, u64>::new());
        for result in each.collect::<anyhow::Result<Vec<_>>>()? {
            match result {
                Ok(entry) => entries.push(entry),
                Err(why) => *skipped.entry(why).or_default() += 1,
            }
        }
        let reasons =
            String::from_iter(skipped.iter().map(|(why, n)| format!("\n  skipped {n}: {why}")));
        ensure!(!entries.is_empty(), "no case can be exported{reasons}");
        let manifest = json!({
            "format": FORMAT,
            "release": config.release.0,
            "seed": seed,
            "without": Vec::from_iter(config.without.iter().map(|it| it.name())),
            "main": MAIN,
            "skipped": skipped,
            "cases": entries,
        });
        files::write(&self.out.join("manifest.json"), format!("{manifest:#}\n"))?;
        files::write(&self.out.join("run.sh"), include_str!("kit.sh"))?;
        print(format_args!("{} cases in {}{reasons}\n", entries.len(), self.out.display()))?;
        Ok(Status::NothingFound)
    }

    fn export(&self, case: &Case, platform: Option<&Platform>) -> Result<Exported, String> {
        let release = self.edition.given().or(platform.map(Platform::release));
        let (release, without) =
            (release.unwrap_or(self.edition.release()), self.selection.without());
        Exported::new(case, release, without, platform.map(|platform| platform as _))
    }

    /// Writes the files of one case, and gives its entry of the manifest.
    fn write_case(&self, number: u64, case: &Case, exported: &Exported) -> anyhow::Result<Value> {
        let rule = case.intent.rule();
        let name = format!("{number:04}-{}", rule.map_or("valid", Rule::id));
        let write = |path: &str, bytes: &[u8]| {
            let whole = self.out.join(&name).join(path);
            let made = fs::create_dir_all(whole.parent().unwrap_or(&whole));
            made.and_then(|()| fs::write(&whole, bytes))
                .with_context(|| format!("cannot write {}", whole.display()))?;
            anyhow::Ok(format!("{name}/{path}"))
        };
        let class_path = match self.format {
            Format::Jar => write("case.jar", &jar(case, exported)?)?,
            Format::Directory => {
                for (path, bytes) in &exported.program.files {
                    write(&format!("classes/{path}"), bytes)?;
                }
                format!("{name}/classes")
            }
        };
        let outputs = (1..).zip(&exported.outputs);
        let outputs =
            outputs.map(|(n, output)| write(&format!("expected-{n}.txt"), output.as_bytes()));
        Ok(json!({
            "name": name,
            "rule": rule.map(Rule::id),
            "section": rule.map(Rule::section),
            "needs": Vec::from_iter(exported.needs.iter().map(|it| it.name())),
            "classpath": class_path,
            "case": write("source.case", case::text::print(case).as_bytes())?,
            "expected": outputs.collect::<anyhow::Result<Vec<_>>>()?,
            "hotspot_deviations": Vec::from_iter(exported.deviations.iter().map(|it| it.id())),
        }))
    }
}

/// A jar that explains itself to whoever is sent it.
fn jar(case: &Case, exported: &Exported) -> std::io::Result<Vec<u8>> {
    let mut program = exported.program.clone();
    let outputs =
        (1..).zip(&exported.outputs).map(|(n, it)| (format!("expected-{n}.txt"), it.clone()));
    let texts = outputs.chain([("source.case".into(), case::text::print(case))]);
    program.files.extend(texts.map(|(name, text)| (name, text.into_bytes())));
    program.jar()
}
