//! Draws fields and methods, and then what they and the initializers do.

use super::Draw;
use super::names::MISSING;
use super::site::Level;
use super::swarm::{HALF, RARELY, SOMETIMES, USUALLY};
use crate::classfile::{Text, descriptor, flags};
use crate::generate::scenario::action::{Action, Expr, literal};
use crate::generate::scenario::library::{self, OBJECT_TYPE, STRING_TYPE};
use crate::generate::scenario::reference::{Kind, Name, Signature, array_of, type_of};
use crate::generate::scenario::world::{Id, Member};

/// A signature that many types of a world declare.
#[derive(Clone)]
pub struct Family {
    pub signature: Signature,
    /// Whether most of them are static.
    pub is_static: bool,
}

impl Draw<'_, '_> {
    pub fn members(&mut self) {
        self.span(|draw| draw.family(true));
        self.span(|draw| draw.family(false));
        self.repeat(self.swarm.more_families, if self.swarm.racing() { 1 } else { 2 }, |draw| {
            let method = !draw.odds(SOMETIMES);
            draw.family(method);
        });
        for id in 0..self.world.types.len() {
            for at in 0..self.families.len() {
                let odds = if self.world[id].is_interface() { 20 } else { self.swarm.declarations };
                self.repeat(odds, 1, |draw| draw.member(id, at));
            }
            if !self.world[id].is_interface() {
                self.repeat(RARELY + self.swarm.hidden / 8, 1, |draw| draw.constructor(id));
            }
        }
    }

    fn family(&mut self, method: bool) {
        let signature = if !method {
            Signature {
                name: ["f", "f", "g"][self.choices.index(3)],
                descriptor: self.value_type(),
            }
        } else if self.odds(RARELY) {
            library::OBJECT_METHODS[self.choices.weighted(&[4, 3, 1])].clone()
        } else {
            let name = self.choices.pick(&["m", "m", "n"]);
            // A class in a descriptor is what makes a loading constraint.
            let typed = SOMETIMES + self.swarm.splits;
            let parameter = if self.odds(typed) { self.value_type() } else { Text::default() };
            let result = if self.odds(typed) { self.value_type() } else { Text::literal("V") };
            Signature::method(name, &parameter, &result)
        };
        let statics = if method { self.swarm.statics } else { 20 };
        let is_static = !library::OBJECT_METHODS.contains(&signature) && self.odds(statics);
        if self.families.iter().all(|family| family.signature != signature) {
            self.families.push(Family { signature, is_static });
        }
    }

    /// A field descriptor.
    pub fn value_type(&mut self) -> Text {
        const PLAIN: [&str; 10] =
            ["I", "J", "Z", "B", "C", "S", "F", "D", STRING_TYPE, OBJECT_TYPE];
        if self.odds(6 + 2 * self.swarm.splits) {
            let name = self.mentioned();
            if self.odds(4) { array_of(name, 1) } else { type_of(name) }
        } else {
            Text::literal(PLAIN[self.choices.index(PLAIN.len())])
        }
    }

    /// A class for a descriptor to mention, usually one that several loaders have.
    fn mentioned(&mut self) -> Name {
        let chosen = self.choose(self.lineages.len(), |draw, id| {
            if draw.world.is_split(draw.world[id].name.as_bytes()) { 32 } else { 1 }
        });
        chosen.filter(|_| !self.mistake()).map_or(MISSING, |id| self.world[id].name)
    }

    fn access(&mut self) -> u16 {
        match self.odds(self.swarm.hidden.max(self.swarm.nests)) {
            true if self.odds(self.swarm.nests) => flags::PRIVATE,
            true => *self.choices.pick(&[0, 0, flags::PROTECTED, flags::PRIVATE]),
            false => flags::PUBLIC,
        }
    }

    fn member(&mut self, id: Id, family: usize) {
        let Family { signature, is_static } = self.families[family].clone();
        let is_static = is_static != self.odds(self.swarm.contrary);
        let declared = self.access() | if is_static { flags::STATIC } else { 0 };
        let mut member = Member::new(declared, signature);
        match (member.signature.is_method(), self.world[id].is_interface()) {
            (true, true) => member.flags = self.interface_method_flags(declared),
            (true, false) => member.flags |= self.method_flags(declared),
            (false, true) => member.flags = flags::PUBLIC | flags::STATIC | flags::FINAL,
            (false, false) if self.odds(self.swarm.finals) => member.flags |= flags::FINAL,
            (false, false) if self.odds(RARELY) => member.flags |= flags::VOLATILE,
            (false, false) => {}
        }
        if !member.signature.is_method() && self.odds(if member.is(flags::STATIC) { 12 } else { 2 })
        {
            member.constant = literal(&member.signature.descriptor, 41 + id as i32);
        }
        self.bridge(id, &member);
        if self.world[id].member(&member.signature).is_none() {
            self.world[id].members.push(member);
        }
    }

    /// The legal flags (4.6) that are nearest to those drawn for a method of a class.
    fn interface_method_flags(&mut self, drawn: u16) -> u16 {
        let access = if drawn & flags::PRIVATE != 0 { flags::PRIVATE } else { flags::PUBLIC };
        let declared = access | drawn & flags::STATIC;
        let is_abstract = !self.swarm.default_methods()
            || declared == flags::PUBLIC && self.odds(SOMETIMES + self.swarm.abstracts);
        if is_abstract { flags::PUBLIC | flags::ABSTRACT } else { declared }
    }

    /// More flags for a method of a class.
    fn method_flags(&mut self, declared: u16) -> u16 {
        if declared & (flags::PRIVATE | flags::STATIC) == 0 && self.odds(self.swarm.abstracts) {
            flags::ABSTRACT
        } else if self.odds(self.swarm.abstracts / 3) {
            flags::NATIVE
        } else if self.odds(self.swarm.finals / 3) {
            flags::FINAL
        } else if self.odds(self.swarm.monitors) {
            flags::SYNCHRONIZED
        } else if self.swarm.dynamic && self.odds(RARELY) {
            flags::VARARGS
        } else {
            0
        }
    }

    /// Sometimes adds the bridge that a compiler writes for a covariant return type.
    fn bridge(&mut self, id: Id, target: &Member) {
        let Signature { name, descriptor } = &target.signature;
        let parameters = descriptor::parameters(descriptor);
        let result = parameters.clone().result();
        let covariant = target.signature.is_method()
            && matches!(result, [b'L' | b'[', ..])
            && result != OBJECT_TYPE.as_bytes();
        let holder = &self.world[id];
        if !covariant || target.is(flags::STATIC) || holder.is_interface() || !self.odds(12) {
            return;
        }
        let parameter = parameters.clone().next();
        let signature =
            Signature::method(name, parameter.unwrap_or_default(), OBJECT_TYPE.as_bytes());
        if self.world[id].member(&signature).is_none() {
            let call = self.world[id].reference(Kind::InvokeVirtual, target.signature.clone());
            let operands = [Expr::This].into_iter().chain(parameter.map(|_| Expr::Argument(0)));
            let declared = flags::PUBLIC | flags::BRIDGE | flags::SYNTHETIC;
            let result = Some(call.on(operands.collect::<Vec<_>>()));
            self.world[id].members.push(Member { result, ..Member::new(declared, signature) });
        }
    }

    fn constructor(&mut self, id: Id) {
        if self.mistake() {
            self.world[id].default_constructor = false;
        } else {
            let declared = self.access();
            self.world[id].members.push(Member::new(declared, Signature::CONSTRUCTOR));
        }
    }

    pub fn bodies(&mut self) {
        for id in 0..self.world.types.len() {
            for at in 0..self.world[id].members.len() {
                let member = &self.world[id].members[at];
                if member.signature.is_method()
                    && !member.is(flags::ABSTRACT | flags::NATIVE | flags::BRIDGE)
                {
                    self.span(|draw| draw.method_body(id, at));
                }
            }
            self.repeat(self.swarm.initializers, 1, |draw| draw.initializer(id));
        }
    }

    fn method_body(&mut self, id: Id, at: usize) {
        let method = &self.world[id].members[at];
        let signature = method.signature.clone();
        let site = self.site(id, Level::of(&signature), !method.is(flags::STATIC));
        let mut body = Vec::new();
        if method.is(flags::SYNCHRONIZED) && (site.instance || self.swarm.reflective_code) {
            let class = Expr::class(&type_of(self.world[id].name));
            body.push(library::holds_lock(if site.instance { Expr::This } else { class }).log());
        }
        if signature.is_constructor() {
            self.assign_own_fields(&site, &mut body);
        }
        self.repeat(self.swarm.busy / 2, 2, |draw| draw.action(&site, HALF, &mut body));
        if self.odds(self.swarm.failures / 4) {
            body.push(self.throw(&site));
        }
        let result = descriptor::parameters(&signature.descriptor).result();
        let result = (result != b"V").then(|| self.value(&site, result, true));
        let method = &mut self.world[id].members[at];
        method.body.append(&mut body);
        method.result = result;
    }

    fn initializer(&mut self, id: Id) {
        let site = self.site(id, Level::Top, false);
        let mut body = Vec::new();
        let pauses = if self.swarm.racing() { 20 } else { 0 };
        self.repeat(pauses, 1, |_| body.push(Action::Pause));
        self.repeat(self.swarm.busy, 2, |draw| draw.action(&site, USUALLY, &mut body));
        self.assign_own_fields(&site, &mut body);
        if !self.swarm.racing() {
            self.repeat(self.swarm.busy / 2, 1, |draw| draw.action(&site, USUALLY, &mut body));
        }
        if self.odds(self.swarm.failures) {
            body.push(self.throw(&site));
        }
        self.world[id].initializer = Some(body);
    }
}
