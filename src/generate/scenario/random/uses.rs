//! Draws uses of fields and methods: the reference, the instruction and the operands.

use super::Draw;
use super::site::{Level, Site};
use super::swarm::{HALF, USUALLY};
use crate::classfile::flags;
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::reference::{Kind, Name, Reference};
use crate::generate::scenario::world::{Id, Member, Nest};

impl Draw<'_, '_> {
    /// How readily code uses a member: less so if it is likely to be denied or to have no receiver.
    fn appeal(&self, site: &Site, holder: Id, member: &Member, method: bool) -> u32 {
        let signature = &member.signature;
        let callable = || Level::of(signature) > site.level && !signature.is_constructor();
        if signature.is_method() != method || method && !callable() {
            return 0;
        }
        let (current, owner) = (&self.world[site.id], &self.world[holder]);
        let allowed = match member.flags & flags::ACCESS {
            flags::PUBLIC => true,
            flags::PRIVATE => site.id == holder || current.nest != Nest::Alone,
            flags::PROTECTED if self.may_extend(site.id, owner.name.as_bytes()) => true,
            _ => current.shares_package(owner),
        };
        let receives = |id: Id| self.lineages[id].contains(holder) && self.world[id].is_concrete();
        let receivable = member.is(flags::STATIC) || (0..self.lineages.len()).any(receives);
        let constrains = current.loaders != owner.loaders && signature.descriptor.contains(&b';');
        let factors = [(allowed, 6), (receivable, 12), (constrains, 4)];
        factors.into_iter().filter_map(|(holds, factor)| holds.then_some(factor)).product()
    }

    /// A reference to a method or field, usually through a class that has it, and of the right kind.
    pub fn reference(&mut self, site: &Site, method: bool) -> Option<Reference> {
        let holder = self.reachable(site, |draw, id| {
            let members = draw.world[id].members.iter();
            members.map(|member| draw.appeal(site, id, member, method)).max().unwrap_or(0)
        })?;
        let at = self.choose(self.world[holder].members.len(), |draw, at| {
            draw.appeal(site, holder, &draw.world[holder].members[at], method)
        })?;
        let member = &self.world[holder].members[at];
        let (signature, declared) = (member.signature.clone(), member.flags);
        let named = match self.odds(HALF) {
            true if self.mistake() => self.reachable(site, |_, _| 1)?,
            true => self.reachable(site, |draw, id| draw.lineages[id].contains(holder).into())?,
            false => holder,
        };

        let is_static = (declared & flags::STATIC != 0) != self.mistake();
        let interface = self.world[named].is_interface() != (method && self.mistake());
        let writes = if declared & flags::FINAL == 0 { 12 } else { 4 };
        // In a race, only its own initializer assigns a static field.
        let shared = is_static && self.swarm.racing();
        let put = !method && !shared && self.odds(writes);
        let kind = match (method, is_static) {
            (true, true) => Kind::InvokeStatic,
            (true, false) if interface => Kind::InvokeInterface,
            (true, false) => Kind::InvokeVirtual,
            (false, true) if put => Kind::PutStatic,
            (false, true) => Kind::GetStatic,
            (false, false) if put => Kind::PutField,
            (false, false) => Kind::GetField,
        };
        let interface = interface && self.swarm.default_methods();
        Some(Reference { kind, class: self.world[named].name, signature, interface })
    }

    /// Operands for a use. Only an instruction can take an int that is too wide for its type.
    pub fn operands(&mut self, site: &Site, reference: &Reference, wide: bool) -> Vec<Expr> {
        let mut operands = Vec::new();
        if reference.kind.has_receiver() {
            let own = reference.kind == Kind::InvokeSpecial
                || self.world.may_check_protected(site.id, reference);
            let class = if own { self.world[site.id].name } else { reference.class };
            operands.push(self.object(site, class.as_bytes()));
        }
        operands.extend(reference.parameters().map(|wanted| self.value(site, wanted, wide)));
        operands
    }

    fn instruction(&mut self, site: &Site, reference: Reference) -> Expr {
        let operands = self.operands(site, &reference, true);
        reference.on(operands)
    }

    pub fn member_use(&mut self, site: &Site, method: bool) -> Option<Expr> {
        let reference = self.reference(site, method)?;
        Some(self.instruction(site, reference))
    }

    /// A reference for `invokespecial`, to one of the classes that 4.9.2 allows it to name.
    pub fn special_reference(&mut self, site: &Site) -> Option<Reference> {
        let careless = self.mistake();
        let at = self.choose(self.families.len(), |draw, at| {
            let family = &draw.families[at];
            let callable =
                family.signature.is_method() && Level::of(&family.signature) > site.level;
            u32::from(callable && (careless || !family.is_static))
        })?;
        let signature = self.families[at].signature.clone();
        let lineage = *self.lineages.get(site.id)?;
        let named = self.choose(self.lineages.len(), |draw, id| {
            let (current, name) = (&draw.world[site.id], draw.world[id].name);
            let legal = lineage.contains(id)
                && (current.interfaces.contains(&name) && draw.swarm.default_methods()
                    || draw.is_superclass_or_self(site.id, name));
            let mut ancestors = (0..draw.lineages.len()).filter(|&a| draw.lineages[id].contains(a));
            let found = legal && ancestors.any(|a| draw.world[a].member(&signature).is_some());
            u32::from(legal && careless) + u32::from(found) * if id == site.id { 8 } else { 24 }
        })?;
        let mut reference = self.world[named].reference(Kind::InvokeSpecial, signature);
        let current = &self.world[site.id];
        let direct = named == site.id || current.supertypes().any(|name| name == reference.class);
        if !self.swarm.default_methods() {
            let through_interface =
                reference.interface || current.interfaces.contains(&reference.class);
            return (!through_interface).then_some(reference);
        }
        reference.interface ^= direct && self.mistake();
        Some(reference)
    }

    fn is_superclass_or_self(&self, id: Id, name: Name) -> bool {
        let current = &self.world[id];
        // Steps are still to come, and renewing a loader of a mesh can give one name two classes.
        let settled = !self.swarm.renew || name == current.name || name == current.superclass;
        settled && self.world.is_surely_subclass(current, current.name.as_bytes(), name.as_bytes())
    }

    pub fn special_call(&mut self, site: &Site) -> Option<Expr> {
        let reference = self.special_reference(site)?;
        Some(self.instruction(site, reference))
    }

    /// Reads a field of a new object, which must be zero; assigns it; and reads it again.
    pub fn fresh_object(&mut self, site: &Site) -> Option<Action> {
        let is_field =
            |member: &&Member| !member.signature.is_method() && !member.is(flags::STATIC);
        let id = self.reachable(site, |draw, id| {
            let class = &draw.world[id];
            u32::from(class.is_concrete() && class.members.iter().any(|member| is_field(&member)))
        })?;
        let class = &self.world[id];
        let field = class.members.iter().find(is_field)?.signature.clone();
        let object = Expr::new(class.name);
        let [get, put] =
            [Kind::GetField, Kind::PutField].map(|k| class.reference(k, field.clone()));
        let value = self.value(site, &field.descriptor, true);
        let uses = vec![get.clone().on([Expr::It]), put.on([Expr::It, value]), get.on([Expr::It])];
        Some(Action::With(object, uses))
    }

    /// Assignments by a constructor or initializer to the fields that it is there for.
    pub fn assign_own_fields(&mut self, site: &Site, body: &mut Vec<Action>) {
        for at in 0..self.world[site.id].members.len() {
            let (class, kind) = (&self.world[site.id], [Kind::PutStatic, Kind::PutField]);
            let field = &class.members[at];
            if field.signature.is_method() || field.is(flags::STATIC) == site.instance {
                continue;
            }
            let put = class.reference(kind[usize::from(site.instance)], field.signature.clone());
            self.repeat(USUALLY, 1, |draw| {
                let value = draw.value(site, &put.signature.descriptor, true);
                let operands = site.instance.then_some(Expr::This).into_iter().chain([value]);
                body.push(put.clone().on(operands.collect::<Vec<_>>()).log());
            });
        }
    }
}
