//! `classcheck export`

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use rayon::prelude::*;
use serde_json::Value;

use super::arguments::{Edition, Selection, platform};
use super::{Status, files, print};
use crate::campaign::Cases;
use crate::case::Case;
use crate::classpath::Platform;
use crate::generate::Config;
use crate::report::kit;
use crate::target::program::{Exported, write_files};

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
            files::write(&self.out, kit::jar(case, &exported)?)?;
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
        // These come last, so that a kit that was cut short cannot be run.
        let manifest = kit::manifest(config, seed, &entries, &skipped);
        files::write(&self.out.join("manifest.json"), manifest)?;
        files::write(&self.out.join("run.sh"), kit::SCRIPT)?;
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
        let folder = kit::folder(number, case, exported, matches!(self.format, Format::Jar))?;
        write_files(&self.out, &folder.files)?;
        Ok(folder.entry)
    }
}
