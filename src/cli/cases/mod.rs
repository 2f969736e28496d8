//! Commands that make and run cases.

mod arguments;
mod check;
mod export;
mod generate;
mod merge;
mod outputs;
mod progress;
mod rules;
mod run;
mod shrink;
mod subjects;

use super::{Status, files, note, print};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run generated cases, or case files, and compare what happens with the specification
    #[command(after_help = "\
Examples:
  classcheck check
  classcheck check --java /opt/jdk-21/bin/java --time 1m
  classcheck check --java java --only code,init.once --jvm-arg=-Xcomp
  classcheck check corpus --java java --json report.json
  classcheck check --launcher 'myjvm -cp {classpath} {main}' --without verifier --html report.html
  classcheck check --tool 'mytool {in} {out}' --release 11 --expect known.txt --accept")]
    Check(Box<check::Check>),
    /// Show what the specification permits a case to do, or run a Java program
    Run(run::Run),
    /// Print generated cases, or write them to files
    #[command(after_help = "\
Examples:
  classcheck gen --seed 7 --first 120
  classcheck gen --only init.once --smallest defect,twin")]
    Gen(generate::Gen),
    /// Write cases as plain Java programs, with what they must print
    #[command(after_help = "\
Examples:
  classcheck export --release 8 --without loaders,threads --out kit
  classcheck export classcheck-out/init.error-1a2b3c4d.case --out bug.jar")]
    Export(export::Export),
    /// Join the JSON reports of a campaign's shards
    #[command(after_help = "Example:\n  classcheck merge shard-*.json --html report.html")]
    Merge(merge::Merge),
    /// Print the smallest case that fails in the same way as a case file
    #[command(after_help = "Example:\n  classcheck shrink big.case --java java --out small.case")]
    Shrink(shrink::Shrink),
    /// List or explain the rules, and the known deviations of HotSpot
    #[command(after_help = "\
Examples:
  classcheck rules code.stack-overflow
  classcheck rules --deviations")]
    Rules(rules::Rules),
}

impl Command {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        match self {
            Command::Check(check) => check.run(),
            Command::Run(run) => run.run(),
            Command::Gen(generate) => generate.run(),
            Command::Export(export) => export.run(),
            Command::Merge(merge) => merge.run(),
            Command::Shrink(shrink) => shrink.run(),
            Command::Rules(rules) => rules.run(),
        }
    }
}
