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
mod derive;
mod edit;
mod frames;
mod handlers;
mod inference;
mod instructions;
mod members;
mod module;
mod names;
mod objects;
mod operands;
mod pool;
mod references;
mod tables;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::code::{Builder, Plant, Site};
use super::plan::{Era, Host, Order, Sort};
use super::valid::{Draft, pool_count, sample};
use super::{Choices, Config, Side};
use crate::case::{Case, Feature, Intent};
use crate::classfile::Tag;
use crate::classfile::model::Const;
use crate::rules::Rule;

/// Every class file major version.
const ANY: RangeInclusive<u16> = since(45);

const fn since(first: u16) -> RangeInclusive<u16> {
    first..=u16::MAX
}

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
        Some(draft.into_case(side.select(Intent::Shows(self.rule), Intent::Twin(self.rule))))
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

/// What a recipe works with.
struct Job<'j, 'c> {
    choices: &'j mut Choices<'c>,
    config: &'j Config,
    side: Side,
    rule: Rule,
    /// The subject's `constant_pool_count`.
    pool_count: u16,
    /// Whether an index counts from the end of the pool, whose last entry is then a long.
    uses_end: bool,
}

impl Job<'_, '_> {
    fn is_defect(&self) -> bool {
        self.side == Side::Defect
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.choices.pick(options).clone()
    }

    /// One of `bad` for a defect, and one of `good` for a twin.
    fn either<T: Clone>(&mut self, bad: &[T], good: &[T]) -> T {
        let (bad, good) = (self.pick(bad), self.pick(good));
        self.side.select(bad, good)
    }

    fn needs(&self, feature: Feature) -> Option<()> {
        (!self.config.without.contains(feature)).then_some(())
    }

    /// A version in `range` to which the rule applies.
    fn era(&mut self, range: RangeInclusive<u16>) -> Option<Era> {
        let ruled = self.rule.versions();
        let (first, last) = (*range.start().max(ruled.start()), *range.end().min(ruled.end()));
        Era::draw(self.choices, self.config, first..=last)
    }

    /// The versions on both sides of a gate, of which `first` is the newer.
    fn gate(&self, first: u16) -> Option<Era> {
        (first <= self.config.release.major()).then_some(Era { oldest: first - 1, newest: first })
    }

    /// Half of the time, a gate; and otherwise a version in `range`.
    fn gate_or(&mut self, first: u16, range: RangeInclusive<u16>) -> Option<Era> {
        if self.choices.chance(1, 2) { self.gate(first) } else { self.era(range) }
    }

    fn draft_in(&mut self, era: Era, sort: Sort) -> Draft {
        Draft::new(self.choices, self.config, Order::new(era, sort), None)
    }

    fn draft(&mut self, range: RangeInclusive<u16>, sort: Sort) -> Option<Draft> {
        let era = self.era(range)?;
        Some(self.draft_in(era, sort))
    }

    /// Any valid classes, of a version to which the rule applies.
    fn any_draft(&mut self) -> Option<Draft> {
        self.draft(ANY, Sort::Any)
    }

    /// Valid classes, with `emit` run somewhere in a method of the subject.
    fn plant_in(&mut self, order: Order, site: Site, emit: impl Fn(&mut Builder, Side)) -> Draft {
        let side = self.side;
        let plant = Plant { site, emit: &|builder| emit(builder, side) };
        Draft::new(self.choices, self.config, order, Some(plant))
    }

    /// An order for any subject, in which any kind of method that can have the site is the host.
    fn order(&mut self, era: Era, site: Site) -> Order {
        let hosts = [Host::Entry, Host::Method, Host::Method, Host::Constructor, Host::Initializer];
        let host = if site == Site::Prologue { Host::Constructor } else { self.pick(&hosts) };
        Order { era, sort: Sort::Any, host }
    }

    fn plant(&mut self, era: Era, site: Site, emit: impl Fn(&mut Builder, Side)) -> Option<Draft> {
        let order = self.order(era, site);
        Some(self.plant_in(order, site, emit))
    }

    /// Plants a statement anywhere, in any version to which the rule applies.
    fn anywhere(&mut self, emit: impl Fn(&mut Builder, Side)) -> Option<Draft> {
        let era = self.era(ANY)?;
        self.plant(era, Site::Anywhere, emit)
    }

    /// An index that does not lead to a constant of the `allowed` kinds. It may be zero unless
    /// that means "none".
    fn stray(&mut self, era: Era, allowed: &[Tag], zero_is_none: bool) -> Const {
        let newest = if self.needs(Feature::Invokedynamic).is_some() { era.oldest } else { 45 };
        let kinds = Tag::ALL.iter().filter(|tag| tag.since() <= newest && !allowed.contains(tag));
        let other = self.choices.choose(kinds.filter_map(|&tag| sample(tag)));
        let variant = self.choices.weighted(&[6, u32::from(!zero_is_none), 1, 1, 1]);
        self.uses_end |= variant >= 3;
        match variant {
            0 => other.unwrap_or(Const::Index(0xffff)),
            1 => Const::NONE,
            2 => Const::Index(0xffff),
            3 => Const::Index(self.pool_count),
            // The unusable index after a long (4.4.5).
            _ => Const::Index(self.pool_count - 1),
        }
    }
}
