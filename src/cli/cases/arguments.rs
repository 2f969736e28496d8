//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::case::Feature;
use crate::classpath::{ClassPath, Platform};
use crate::generate::Config;
use crate::rules::{Release, Rule};
use crate::target::jvm::{Jvm, Options};

/// Which cases to generate.
#[derive(clap::Args)]
pub struct Selection {
    /// The seed of the generated cases [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Only cases about these rules: ids, or prefixes such as `code`
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = rules_named)]
    only: Vec<Rules>,
    /// Generate no case that needs this feature
    #[arg(long, value_name = "FEATURE", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = feature_parser())]
    without: Vec<Feature>,
}

impl Selection {
    /// The seed that was given, or a new one that is short enough to type.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u32(..).into())
    }

    pub fn config(&self, release: Release) -> Config {
        let chosen = |rule: &Rule| self.only.iter().any(|rules| rules.0.contains(rule));
        let without = self.without.iter().copied().collect();
        Config { release, without, only: Rule::all().filter(chosen).collect() }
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
    /// The Java release whose specification applies
    #[arg(long, value_name = "N", default_value_t = Release::LATEST.0)]
    #[arg(value_parser = clap::value_parser!(u16).range(8..=i64::from(Release::LATEST.0)))]
    release: u16,
}

impl Edition {
    pub fn release(&self) -> Release {
        Release(self.release)
    }
}

/// How to run a JVM.
#[derive(clap::Args)]
pub struct JvmArguments {
    /// An argument for the JVM, written `--jvm-arg=-Xint`
    #[arg(long, value_name = "ARG", allow_hyphen_values = true, requires = "java")]
    jvm_arg: Vec<String>,
    /// Repeat each call until the JVM has compiled it
    #[arg(long, requires = "java")]
    pub hot: bool,
    /// How long one step may take before it counts as a hang [default: 10s]
    #[arg(long, value_name = "TIME", requires = "java")]
    timeout: Option<humantime::Duration>,
}

impl JvmArguments {
    pub fn identify(&self, java: &Path, stop: &Arc<AtomicBool>) -> anyhow::Result<Jvm> {
        let java = if java.is_dir() { java.join("bin").join("java") } else { PathBuf::from(java) };
        let defaults = Options::new(java);
        Ok(Jvm::new(Options {
            arguments: self.jvm_arg.clone(),
            hot: self.hot,
            timeout: self.timeout.map_or(defaults.timeout, Duration::from),
            stop: stop.clone(),
            ..defaults
        })?)
    }

    /// The arguments that run the same JVM in the same way.
    pub fn spell(&self, java: &Path) -> Vec<String> {
        let mut words = vec!["--java".into(), java.to_string_lossy().into_owned()];
        words.extend(self.jvm_arg.iter().map(|argument| format!("--jvm-arg={argument}")));
        words.extend(self.hot.then(|| "--hot".into()));
        words.extend(self.timeout.map(|timeout| format!("--timeout={timeout}")));
        words
    }
}

/// The JDK for cases that need a real one: the JVM's own, or else the one that `verify` would use.
pub fn platform(jvm: Option<&Jvm>) -> anyhow::Result<Platform> {
    let platform = match jvm {
        Some(jvm) => Some(Platform::open(jvm.home())?),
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
