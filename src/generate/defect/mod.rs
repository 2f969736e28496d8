//! For each rule of format checking, derivation and verification: valid classes with one defect,
//! and their twin.
//!
//! A recipe draws its choices without regard to the side, and then [selects](Side::select).

/// Declares a module's table. A row is: rule, weight, recipe. The weight grows with the number of
/// variants.
macro_rules! defects {
    ($($rule:ident $weight:literal $make:expr;)*) => {
        pub(super) static DEFECTS: &[super::Defect] =
            &[$(super::Defect { rule: $crate::rules::Rule::$rule, weight: $weight, make: $make }),*];
    };
}

mod attributes;
mod class;
mod consumer;
mod derive;
mod edit;
mod frames;
mod handlers;
mod inference;
mod instructions;
mod job;
mod members;
mod module;
mod names;
mod objects;
mod operands;
mod pool;
mod references;
mod tables;
mod values;

use std::sync::LazyLock;

use super::valid::{Draft, pool_count};
use super::{Choices, Config, Side};
use crate::case::Case;
use crate::classfile::model::Const;
use crate::rules::Rule;
use job::{ANY, Job, since};

/// How to make the cases about one rule.
pub struct Defect {
    pub rule: Rule,
    weight: u32,
    make: fn(&mut Job) -> Option<Draft>,
}

static ALL: LazyLock<(Vec<&Defect>, Vec<u32>)> = LazyLock::new(|| {
    let tables = [
        class::DEFECTS,
        pool::DEFECTS,
        members::DEFECTS,
        attributes::DEFECTS,
        tables::DEFECTS,
        module::DEFECTS,
        derive::DEFECTS,
        instructions::DEFECTS,
        references::DEFECTS,
        operands::DEFECTS,
        objects::DEFECTS,
        handlers::DEFECTS,
        frames::DEFECTS,
        inference::DEFECTS,
    ];
    tables.into_iter().flatten().map(|defect| (defect, defect.weight)).unzip()
});

pub fn find(rule: Rule) -> Option<&'static Defect> {
    ALL.0.iter().copied().find(|defect| defect.rule == rule)
}

/// Among few cases, every rule comes before the variants of any.
pub fn draw(choices: &mut Choices, config: &Config) -> &'static Defect {
    let even = config.few.then(|| vec![1; ALL.0.len()]);
    ALL.0[choices.scheduled(even.as_ref().unwrap_or(&ALL.1))]
}

impl Defect {
    pub fn case(&self, choices: &mut Choices, config: &Config, side: Side) -> Option<Case> {
        if !config.admits(self.rule, side) {
            return None;
        }
        let mark = choices.mark();
        let (mut draft, needs_count) = self.draft(choices, config, side, 1)?;
        if needs_count {
            // An index takes no entry, so the pool is as large the second time.
            let count = pool_count(draft.subject())?;
            (draft, _) =
                self.draft(&mut Choices::replay(choices.since(mark)), config, side, count)?;
        }
        if side == Side::Defect {
            draft.runs.clear();
        }
        Some(draft.into_case(side.intent(self.rule)))
    }

    /// Runs the recipe, and tells whether the result depends on `pool_count`.
    fn draft(
        &self,
        choices: &mut Choices,
        config: &Config,
        side: Side,
        pool_count: u16,
    ) -> Option<(Draft, bool)> {
        let mut job = Job { choices, config, side, rule: self.rule, pool_count, uses_end: false };
        let mut draft = (self.make)(&mut job)?;
        if job.uses_end {
            draft.subject().pool_tail.push(Const::Long(0));
        }
        Some((draft, job.uses_end && side == Side::Defect))
    }
}
