//! What a recipe works with: its choices, its side, and valid classes of the right versions.

use std::ops::RangeInclusive;

use crate::case::Feature;
use crate::classfile::Tag;
use crate::classfile::model::{Class, Const};
use crate::generate::code::{Builder, Plant, Site};
use crate::generate::plan::{Era, Host, Order, Sort};
use crate::generate::valid::{Draft, sample};
use crate::generate::{Choices, Config, Side};
use crate::rules::Rule;

/// Every class file major version.
pub const ANY: RangeInclusive<u16> = since(45);

pub const fn since(first: u16) -> RangeInclusive<u16> {
    first..=u16::MAX
}

pub struct Job<'j, 'c> {
    pub choices: &'j mut Choices<'c>,
    pub config: &'j Config,
    pub side: Side,
    pub rule: Rule,
    /// The subject's `constant_pool_count`.
    pub pool_count: u16,
    /// Whether an index counts from the end of the pool, whose last entry is then a long.
    pub uses_end: bool,
}

impl Job<'_, '_> {
    pub fn is_defect(&self) -> bool {
        self.side == Side::Defect
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.choices.pick(options).clone()
    }

    /// One of `bad` for a defect, and one of `good` for a twin.
    pub fn either<T: Clone>(&mut self, bad: &[T], good: &[T]) -> T {
        let (bad, good) = (self.pick(bad), self.pick(good));
        self.side.select(bad, good)
    }

    pub fn needs(&self, feature: Feature) -> Option<()> {
        self.config.allows(feature).then_some(())
    }

    /// A version in `range` to which the rule applies.
    pub fn era(&mut self, range: RangeInclusive<u16>) -> Option<Era> {
        let ruled = self.rule.versions();
        let (first, last) = (*range.start().max(ruled.start()), *range.end().min(ruled.end()));
        Era::draw(self.choices, self.config, first..=last)
    }

    /// The versions on both sides of a gate, of which `first` is the newer.
    pub fn gate(&self, first: u16) -> Option<Era> {
        (first <= self.config.release.major()).then_some(Era { oldest: first - 1, newest: first })
    }

    /// Half of the time, a gate; and otherwise a version in `range`.
    pub fn gate_or(&mut self, first: u16, range: RangeInclusive<u16>) -> Option<Era> {
        if self.choices.chance(1, 2) { self.gate(first) } else { self.era(range) }
    }

    pub fn draft_in(&mut self, era: Era, sort: Sort) -> Draft {
        Draft::new(self.choices, self.config, Order::new(era, sort), None)
    }

    pub fn draft(&mut self, range: RangeInclusive<u16>, sort: Sort) -> Option<Draft> {
        let era = self.era(range)?;
        Some(self.draft_in(era, sort))
    }

    /// Any valid classes, of a version to which the rule applies.
    pub fn any_draft(&mut self) -> Option<Draft> {
        self.draft(ANY, Sort::Any)
    }

    /// Valid classes for a rule that came with version `first`, and whether they are to have the
    /// fault: a twin may have it too, in the version before.
    pub fn across(
        &mut self,
        first: u16,
        range: RangeInclusive<u16>,
        sort: Sort,
    ) -> Option<(Draft, bool)> {
        let era = self.gate_or(first, range)?;
        let draft = self.draft_in(era, sort).older_if(self.side, Side::Twin)?;
        Some((draft, self.is_defect() || era.is_gate()))
    }

    /// Valid classes, with `emit` run somewhere in a method of the subject.
    pub fn plant_in(
        &mut self,
        order: Order,
        site: Site,
        emit: impl Fn(&mut Builder, Side),
    ) -> Draft {
        let side = self.side;
        let plant = Plant { site, emit: &|builder| emit(builder, side) };
        Draft::new(self.choices, self.config, order, Some(plant))
    }

    /// An order for any subject, in which any kind of method that can have the site is the host.
    pub fn order(&mut self, era: Era, site: Site) -> Order {
        let hosts = [Host::Entry, Host::Method, Host::Method, Host::Constructor, Host::Initializer];
        let host = if site == Site::Prologue { Host::Constructor } else { self.pick(&hosts) };
        Order { era, sort: Sort::Any, host }
    }

    pub fn plant(
        &mut self,
        era: Era,
        site: Site,
        emit: impl Fn(&mut Builder, Side),
    ) -> Option<Draft> {
        let order = self.order(era, site);
        Some(self.plant_in(order, site, emit))
    }

    /// Plants a statement anywhere, in any version to which the rule applies.
    pub fn anywhere(&mut self, emit: impl Fn(&mut Builder, Side)) -> Option<Draft> {
        let era = self.era(ANY)?;
        self.plant(era, Site::Anywhere, emit)
    }

    /// An index that does not lead to a constant of the `allowed` kinds. It may be zero unless
    /// that means "none".
    pub fn stray(&mut self, era: Era, allowed: &[Tag], zero_is_none: bool) -> Const {
        let newest = if self.config.allows(Feature::Invokedynamic) { era.oldest } else { 45 };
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

impl Draft {
    /// Gives the subject the older version of its era, on one side.
    pub(super) fn older_if(mut self, side: Side, wanted: Side) -> Option<Draft> {
        if side == wanted && self.era().is_gate() {
            self.subject().version = Class::new(self.era().oldest, 0, "").version;
        }
        Some(self)
    }
}
