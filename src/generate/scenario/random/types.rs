//! Draws classes and interfaces: their names, loaders, supertypes, nests and seals.

use super::Draw;
use super::names::{
    CLASSES, INTERFACES, MAX_TYPES, MISSING, PACKAGES, THROWABLES, exported, is_throwable,
};
use super::swarm::{HALF, RARELY, SOMETIMES, Topology, USUALLY};
use crate::case::LoaderId;
use crate::classfile::flags;
use crate::generate::scenario::library;
use crate::generate::scenario::reference::Name;
use crate::generate::scenario::world::{Id, Nest, Type};

impl Draw<'_, '_> {
    pub fn types(&mut self) {
        self.span(Self::add_type);
        let most = if self.swarm.racing() { 2 } else { MAX_TYPES - 2 };
        self.repeat(self.swarm.more_types, most, Self::add_type);
        if !self.world.types.iter().any(Type::is_concrete) {
            // Code needs objects.
            self.swarm.interfaces = 0;
            self.span(Self::add_type);
        }
        let ids = 0..self.world.types.len();
        self.lineages = ids.clone().map(|id| self.world.lineage(id)).collect();
        for id in ids {
            self.span(|draw| {
                draw.join_nest(id);
                draw.seal(id);
            });
        }
    }

    /// A version, usually that of the other classes.
    pub fn major(&mut self) -> u16 {
        match self.odds(RARELY) {
            true => self.choices.range(45..=self.swarm.newest.into()) as u16,
            false => self.swarm.major,
        }
    }

    /// The position in [`PACKAGES`] of a package for a class of this loader.
    pub fn package(&mut self, loader: LoaderId) -> usize {
        match loader.user_index() {
            Some(user) if self.swarm.topology == Topology::Mesh && !self.odds(RARELY) => {
                exported(user)
            }
            _ => self.choices.index(self.swarm.packages),
        }
    }

    fn add_type(&mut self) {
        let count = self.world.types.len();
        // Later types lean toward later loaders, which find the earlier ones.
        let last = self.world.types.last().map_or(LoaderId::APP, Type::loader);
        let loader = match self.odds(HALF) {
            true if self.odds(SOMETIMES) => self.any_loader(),
            true => self.any_loader().max(last),
            false => last,
        };
        let split = match count > 0 && self.odds(self.swarm.splits) {
            true => self.choose(count, |draw, id| {
                let mut namesakes = draw.world.named(draw.world[id].name.as_bytes());
                u32::from(!namesakes.any(|(_, each)| each.loaders.contains(&loader)))
            }),
            false => None,
        };
        let mut added = match split {
            Some(id) if !self.world[id].late && self.odds(HALF) => {
                return self.world[id].loaders.push(loader);
            }
            Some(id) => {
                let (name, major) = (self.world[id].name, self.major());
                let flip = !is_throwable(name) && self.mistake();
                match self.world[id].is_interface() != flip {
                    true => Type::interface(name, loader, major),
                    false => Type::class(name, loader, major),
                }
            }
            None => self.new_type(loader),
        };
        if count == 0 && self.odds(2 * self.swarm.splits) {
            // Like a library of which every component bundles a copy.
            let others = (0..self.world.loaders.len()).map(LoaderId::user).chain([LoaderId::APP]);
            added.loaders.extend(others.filter(|&other| other != loader));
        }
        added.late = !added.loaders.contains(&LoaderId::APP) && self.odds(self.swarm.late);
        added.misnamed = self.odds(self.swarm.unfit / 3);
        added.outdated = self.odds(RARELY);
        if self.odds(self.swarm.hidden / 4 + self.swarm.unfit) {
            added.flags &= !flags::PUBLIC;
        }
        if !added.is_interface() {
            self.class_header(&mut added);
        }
        self.repeat(
            if added.is_interface() { self.swarm.superinterfaces } else { 22 },
            3,
            |draw| {
                let interface = draw.supertype(&added, true);
                added.interfaces.extend(interface);
            },
        );
        self.world.add(added);
    }

    fn new_type(&mut self, loader: LoaderId) -> Type {
        let prohibited = loader != LoaderId::APP && self.odds(self.swarm.unfit / 3);
        let package = if prohibited { PACKAGES.len() - 1 } else { self.package(loader) };
        let major = self.major();
        // Interfaces come early, so that classes can implement them.
        let interfaces = self.swarm.interfaces / if self.world.types.len() < 4 { 1 } else { 3 };
        let (interface, throwable) = (self.odds(interfaces), self.odds(self.swarm.throwables));
        let unused = |table: &[[Name; 5]]| {
            let taken = |row: &&[Name; 5]| self.world.types.iter().any(|t| row.contains(&t.name));
            table.iter().find(|row| !taken(row)).map(|row| row[package])
        };
        let special = if interface { unused(&INTERFACES) } else { None };
        match special {
            Some(name) => Type::interface(name, loader, major),
            None => {
                let name = unused(&THROWABLES).filter(|_| throwable).or_else(|| unused(&CLASSES));
                Type::class(name.unwrap_or(MISSING), loader, major)
            }
        }
    }

    fn class_header(&mut self, class: &mut Type) {
        if self.odds(self.swarm.abstracts / 2) {
            class.flags |= flags::ABSTRACT;
        } else if self.odds(self.swarm.finals / 2 + self.swarm.unfit) {
            class.flags |= flags::FINAL;
        }
        if self.odds(RARELY) {
            class.flags &= !flags::SUPER;
        }
        if is_throwable(class.name) {
            // Handlers name it, so every class of this name must be a Throwable.
            let table = if self.odds(HALF) { library::ERRORS } else { library::EXCEPTIONS };
            let earlier = self.world.types.iter().find(|each| is_throwable(each.name));
            class.superclass = match earlier.map(|each| each.name) {
                Some(name) if name != class.name && self.odds(HALF) => name,
                _ => table[0],
            };
        } else if self.odds(USUALLY) {
            class.superclass = self.supertype(class, false).unwrap_or(library::OBJECT);
        }
    }

    /// An earlier type for another to extend or implement.
    fn supertype(&mut self, subtype: &Type, interface: bool) -> Option<Name> {
        let careless = self.odds(self.swarm.unfit);
        if careless && self.odds(SOMETIMES) {
            let name = *self.choices.pick(&[MISSING, subtype.name]);
            return (!subtype.interfaces.contains(&name)).then_some(name);
        }
        let chosen = self.choose(self.world.types.len(), |draw, id| {
            let candidate = &draw.world[id];
            let descends_from = |(namesake, _)| draw.world.lineage(id).contains(namesake);
            let fit = || {
                candidate.is_interface() == interface
                    && !draw.world.named(subtype.name.as_bytes()).any(descends_from)
                    && !candidate.is(flags::FINAL)
                    && (candidate.is(flags::PUBLIC) || candidate.shares_package(subtype))
                    && draw.world.finds(subtype.loader(), candidate)
            };
            let open = !subtype.interfaces.contains(&candidate.name) && (careless || fit());
            // Recent types make for deep hierarchies.
            if open { (1 + id as u32).pow(if interface { 1 } else { 2 }) } else { 0 }
        });
        chosen.map(|id| self.world[id].name)
    }

    fn join_nest(&mut self, id: Id) {
        if !self.odds(self.swarm.nests) {
            return;
        }
        let careless = self.odds(4);
        let host = self.choose(id, |draw, host| {
            let (host, member) = (&draw.world[host], &draw.world[id]);
            let fit = host.shares_package(member) && !matches!(host.nest, Nest::MemberOf(_));
            u32::from(fit || careless)
        });
        let Some(host) = host else { return };
        let name = self.world[id].name;
        let claimed = if self.odds(RARELY) { MISSING } else { self.world[host].name };
        self.world[id].nest = Nest::MemberOf(claimed);
        let listed = !self.odds(3);
        match &mut self.world[host].nest {
            Nest::HostOf(members) if listed && !members.contains(&name) => members.push(name),
            nest @ Nest::Alone if listed => *nest = Nest::HostOf(vec![name]),
            _ => {}
        }
    }

    fn seal(&mut self, id: Id) {
        if self.world[id].is(flags::FINAL) || !self.odds(self.swarm.sealed) {
            return;
        }
        let mut permitted = Vec::new();
        for heir in 0..self.world.types.len() {
            let (sealed, name) = (self.world[id].name, self.world[heir].name);
            let direct = self.world[heir].supertypes().any(|each| each == sealed);
            if direct && !permitted.contains(&name) && !self.odds(RARELY) {
                permitted.push(name);
            }
        }
        self.world[id].permitted = Some(permitted);
    }
}
