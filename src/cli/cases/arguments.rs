//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::files;
use crate::case::{Case, Feature, Features};
use crate::classpath::{ClassPath, Platform};
use crate::generate::Config;
use crate::rules::{Release, Rule};

/// Which cases to generate.
#[derive(clap::Args)]
pub struct Selection {
    /// The seed of the generated cases [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only cases about these rules: ids, or prefixes such as `code`
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = rules_named)]
    only: Vec<Rules>,
    #[command(flatten)]
    lacking: Lacking,
}

/// What a target lacks.
#[derive(clap::Args)]
pub struct Lacking {
    /// Leave out the cases that need this feature
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = feature_parser())]
    without: Vec<Feature>,
}

impl Lacking {
    pub fn features(&self) -> Features {
        Features::from_iter(self.without.iter().copied()).with_dependents()
    }
}

impl Selection {
    /// The seed that was given, or a new one that is short enough to type.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u32(..).into())
    }

    pub fn config(&self, release: Release) -> Config {
        Config { release, without: self.without(), only: self.only(), ..Config::default() }
    }

    pub fn without(&self) -> Features {
        self.lacking.features()
    }

    fn only(&self) -> Vec<Rule> {
        Rule::all().filter(|rule| self.only.iter().any(|rules| rules.0.contains(rule))).collect()
    }

    /// The arguments apart from the seed, in one spelling.
    pub fn spell(&self) -> Vec<String> {
        let only = Vec::from_iter(self.only().into_iter().map(Rule::id));
        let lists = [("only", only), ("without", self.without().names())];
        let given = lists.into_iter().filter(|(_, names)| !names.is_empty());
        given.map(|(option, names)| format!("--{option}={}", names.join(","))).collect()
    }

    /// The cases in some files and folders that are about the chosen rules.
    pub fn read_cases(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<(PathBuf, Case)>> {
        let (only, mut cases) = (self.only(), Vec::new());
        for path in files::find_cases(paths)? {
            let case = files::read_case(&path)?;
            if only.is_empty() || case.intent.rule().is_some_and(|rule| only.contains(&rule)) {
                cases.push((path, case));
            }
        }
        ensure!(
            paths.is_empty() || !cases.is_empty(),
            "no case file is about a rule that --only names"
        );
        Ok(cases)
    }
}

/// The rules that one argument names.
#[derive(Clone)]
pub struct Rules(pub Vec<Rule>);

/// An id names its rule alone. Anything else names the rules whose ids it starts.
pub fn rules_named(name: &str) -> Result<Rules, &'static str> {
    let name = name.trim().to_lowercase();
    let starts = |prefix: &str| -> Vec<_> {
        Rule::all().filter(|rule| rule.id().starts_with(prefix)).collect()
    };
    let exact = Vec::from_iter(Rule::from_id(&name));
    let mut meanings = [exact, starts(&format!("{name}.")), starts(&name)].into_iter();
    let rules = meanings.find(|rules| !rules.is_empty()).filter(|_| !name.is_empty());
    rules.map(Rules).ok_or("no rule's id starts so; `classcheck rules` lists them")
}

fn feature_parser() -> impl TypedValueParser<Value = Feature> {
    let values = Feature::ALL.iter().map(|it| PossibleValue::new(it.name()).help(it.summary()));
    PossibleValuesParser::new(values).try_map(|name| {
        let mut features = Feature::ALL.iter().copied();
        features.find(|it| it.name().eq_ignore_ascii_case(&name)).ok_or("no such feature")
    })
}

/// Whose specification to follow, where no JVM says.
#[derive(clap::Args)]
pub struct Edition {
    /// The Java release whose specification applies, which caps class file versions [default: the
    /// JVM's, or 25]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(8..=i64::from(Release::LATEST.0)))]
    release: Option<u16>,
}

impl Edition {
    pub fn release(&self) -> Release {
        self.given().unwrap_or(Release::LATEST)
    }

    pub fn given(&self) -> Option<Release> {
        self.release.map(Release)
    }
}

/// The JDK for cases that need a real one: the JVM's own, or else the one that `verify` would use.
pub fn platform(home: Option<&Path>) -> anyhow::Result<Platform> {
    let platform = match home {
        Some(home) => Some(Platform::open(home)?),
        None => Platform::detect(&ClassPath::open(&[], &[])?)?,
    };
    platform.context("real classes need a JDK: pass --java, or set JAVA_HOME")
}

/// A flag that Ctrl-C sets, so that the work in hand can be reported.
pub fn stop_flag() -> anyhow::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed))
        .context("cannot catch Ctrl-C")?;
    Ok(stop)
}
