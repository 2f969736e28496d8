//! A program together with what it may print, for use without classcheck.

use std::collections::BTreeSet;

use super::output::expected_output;
use super::{Program, Tier, lower, needs};
use crate::case::{Assembled, Case, End, Features, Platform};
use crate::rules::{Deviation, Dialect, Release};
use crate::runtime;

/// A case as a program.
#[derive(Clone, Debug)]
pub struct Exported {
    /// The program.
    pub program: Program,
    /// Everything that the specification permits it to print, the most usual first.
    pub outputs: Vec<String>,
    /// What it needs of a JVM.
    pub needs: Features,
    /// The deviations for which HotSpot may print something else.
    pub deviations: BTreeSet<Deviation>,
}

impl Exported {
    /// Exports a case for a JVM that lacks some features, or says why it cannot be.
    pub fn new(
        case: &Case,
        release: Release,
        without: Features,
        platform: Option<&dyn Platform>,
    ) -> Result<Exported, String> {
        let tier = Tier::without(without);
        let lowered = lower(case, tier);
        let case = &Assembled { platform, ..lowered.assemble().map_err(|it| it.to_string())? };
        let runs = runtime::permitted(case, Dialect::specification(release));
        if let Some(End::Inconclusive(why)) =
            runs.iter().map(|it| &it.trace.end).find(|it| **it != End::Finished)
        {
            return Err(why.clone());
        }
        let needs: Features = runs.iter().flat_map(|run| needs(case, run, tier).iter()).collect();
        if let Some(feature) = needs.shared(without) {
            return Err(format!("needs {feature}"));
        }
        let tier = tier.printing(&lowered);
        let mut outputs = Vec::new();
        for output in runs.iter().map(|run| expected_output(&run.trace, tier)) {
            if !outputs.contains(&output) {
                outputs.push(output);
            }
        }
        let deviant = runtime::permitted(case, Dialect::hotspot(release)).into_iter();
        let deviant = deviant.filter(|run| !outputs.contains(&expected_output(&run.trace, tier)));
        let deviations = deviant.flat_map(|run| run.deviations).collect();
        Ok(Exported { program: Program::new(case, tier)?, outputs, needs, deviations })
    }
}
