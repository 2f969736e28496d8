//! The place for which code is drawn, and the types and values that it can reach.

use super::Draw;
use super::names::MISSING;
use super::swarm::{HALF, Race, USUALLY};
use crate::classfile::{descriptor, flags};
use crate::generate::scenario::action::Expr;
use crate::generate::scenario::library::{self, OBJECT};
use crate::generate::scenario::reference::{Name, Signature};
use crate::generate::scenario::world::{Id, Set};

/// Code calls only methods of a later level, so it ends.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    /// Initializers, and the methods that steps call.
    Top,
    Outer,
    Inner,
    Constructor,
}

impl Level {
    pub fn of(method: &Signature) -> Level {
        match method.name {
            "m" => Level::Outer,
            "n" | "equals" | "clone" | "notify" => Level::Inner,
            "<init>" => Level::Constructor,
            _ => Level::Top,
        }
    }
}

/// The place for which code is drawn.
pub struct Site {
    pub id: Id,
    pub level: Level,
    /// Whether it has a `this`.
    pub instance: bool,
    pub has_supertypes: bool,
    /// How readily it names each type: seldom, if that is likely to be missing or inaccessible.
    pub reach: [u8; Set::CAPACITY],
}

impl Draw<'_, '_> {
    pub fn site(&self, id: Id, level: Level, instance: bool) -> Site {
        let current = &self.world[id];
        let count = self.lineages.len();
        let horizon = if self.swarm.race == Race::Ordered { count.min(id + 1) } else { count };
        let mut reach = [0; Set::CAPACITY];
        for (reach, other) in reach.iter_mut().zip(&self.world.types[..horizon]) {
            *reach = match self.world.finds(current.loader(), other) {
                true if other.is(flags::PUBLIC) || other.shares_package(current) => 48,
                true => 6,
                false => 1,
            };
        }
        let has_supertypes = current.supertypes().any(|name| name != OBJECT);
        Site { id, level, instance, has_supertypes, reach }
    }

    /// A type for code to name, in proportion to a weight and to how well the code can reach it.
    pub fn reachable(&mut self, site: &Site, weight: impl Fn(&Self, Id) -> u32) -> Option<Id> {
        self.choose(self.lineages.len(), |draw, id| match site.reach[id] {
            0 => 0,
            reach => u32::from(reach) * weight(draw, id),
        })
    }

    /// Any class or interface.
    pub fn name(&mut self, site: &Site) -> Name {
        let found = self.reachable(site, |_, _| 1);
        found.filter(|_| !self.mistake()).map_or(MISSING, |id| self.world[id].name)
    }

    /// A class to instantiate, usually one that can be.
    pub fn class(&mut self, site: &Site) -> Name {
        let found = self.reachable(site, |draw, id| u32::from(draw.world[id].is_concrete()));
        match found {
            Some(id) if !self.mistake() => self.world[id].name,
            _ => self.name(site),
        }
    }

    /// Whether a type may turn out to be a subtype of one with this name.
    pub fn may_extend(&self, id: Id, name: &[u8]) -> bool {
        let lineage = self.lineages.get(id).copied().unwrap_or_default();
        name == OBJECT.as_bytes() || self.world.named(name).any(|(id, _)| lineage.contains(id))
    }

    /// An object, usually an instance of the type with this name.
    pub fn object(&mut self, site: &Site, name: &[u8]) -> Expr {
        if site.instance && self.may_extend(site.id, name) && self.odds(HALF) {
            return Expr::This;
        }
        if site.level == Level::Constructor {
            return Expr::Null;
        }
        if self.mistake() {
            return if self.odds(HALF) { Expr::new(self.class(site)) } else { Expr::Null };
        }
        let fits = |draw: &Self, kept: Name| {
            draw.world.named(kept.as_bytes()).any(|(id, _)| draw.may_extend(id, name))
        };
        let slot = self.kept.iter().rposition(|kept| fits(self, kept));
        if let Some(slot) = slot.filter(|_| self.odds(HALF)) {
            return Expr::Slot(slot);
        }
        // Deep classes have the most to select from.
        let heir = self.reachable(site, |draw, id| {
            u32::from(draw.world[id].is_concrete() && draw.may_extend(id, name)) * (1 + id as u32)
        });
        match heir {
            Some(id) => Expr::new(self.world[id].name),
            None if self.odds(HALF) => Expr::new(self.class(site)),
            None => Expr::Null,
        }
    }

    /// A value of a type. A `wide` one may be an int that does not fit it, and is to be narrowed.
    pub fn value(&mut self, site: &Site, wanted: &[u8], wide: bool) -> Expr {
        match (wanted, descriptor::mentioned(wanted)) {
            (b"Z" | b"B" | b"C" | b"S", _) if wide && self.odds(HALF) => {
                Expr::int(*self.choices.pick(&[2, 385, -1, 0x1_8001]))
            }
            ([b'L', ..], Some(name)) if wanted != library::STRING_TYPE.as_bytes() => {
                if self.odds(USUALLY) { self.object(site, name) } else { Expr::Null }
            }
            ([b'[', ..], Some(name)) => {
                let element = self.world.named(name).next().map(|(_, each)| each.name);
                element.map_or(Expr::Null, |element| Expr::int(1).new_array(element))
            }
            _ => Expr::literal(wanted, 1 + site.id as i32),
        }
    }
}
