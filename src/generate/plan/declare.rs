//! Draws the classes, fields and methods of a plan (JVMS 4.1, 4.5, 4.6).

use super::names::Oddness;
use super::{CLINIT, Class, ENTRY, Era, Field, Flavor, INIT, Id, Method, Plan, Swarm, Ty};
use crate::classfile::Text;
use crate::classfile::flags::*;
use crate::generate::{Choices, Config};

/// The bits that tables 4.1-B, 4.5-A and 4.6-A leave unassigned, which a JVM ignores.
const SPARE_CLASS_BITS: u16 = 0x09ce;
const SPARE_FIELD_BITS: u16 = 0xaf20;
const SPARE_METHOD_BITS: u16 = 0xe200;

/// What the subject is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Any,
    Class,
    Interface,
    /// A class whose superclass belongs to the case and to another package.
    Subclass,
}

/// A method that the subject must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// The entry point, or the initializer where there can be none.
    Entry,
    Method,
    Constructor,
    Initializer,
}

/// What is asked of the subject.
#[derive(Clone, Copy)]
pub struct Order {
    pub era: Era,
    pub sort: Sort,
    pub host: Host,
}

impl Order {
    pub fn new(era: Era, sort: Sort) -> Order {
        Order { era, sort, host: Host::Entry }
    }
}

/// Legal flags for a field.
pub fn field_flags(choices: &mut Choices, swarm: Swarm, in_interface: bool) -> u16 {
    let odd = choices.bits(!(ACCESS | STATIC | FINAL));
    let odd = if swarm.has(Flavor::OddFlags) { odd } else { 0 };
    if in_interface {
        return PUBLIC | STATIC | FINAL | odd & (SYNTHETIC | SPARE_FIELD_BITS);
    }
    let flags = access(choices) | choices.pick(&[STATIC, 0, 0, STATIC | FINAL, FINAL]) | odd;
    if flags & FINAL != 0 { flags & !VOLATILE } else { flags }
}

/// Flags that change nothing for any ordinary method with code, in a class or an interface.
pub fn method_flags(choices: &mut Choices, swarm: Swarm) -> u16 {
    let odd = choices.bits(BRIDGE | STRICT | SYNTHETIC | SPARE_METHOD_BITS);
    if swarm.has(Flavor::OddFlags) { odd } else { 0 }
}

fn access(choices: &mut Choices) -> u16 {
    *choices.pick(&[PUBLIC, PUBLIC, 0, PROTECTED, PRIVATE])
}

struct Declarer<'d, 'c> {
    choices: &'d mut Choices<'c>,
    plan: Plan,
    oddness: Oddness,
}

impl Plan {
    pub fn draw(choices: &mut Choices, config: &Config, order: Order) -> Plan {
        let swarm = Swarm::draw(choices, config);
        // HotSpot allows only Java identifiers before version 49.
        let oddness = match order.era.oldest >= 49 || swarm.has(Flavor::Disputed) {
            _ if !swarm.has(Flavor::OddNames) => Oddness::Plain,
            true => Oddness::Any,
            false => Oddness::Identifier,
        };
        let (fields, methods) = (Vec::with_capacity(8), Vec::with_capacity(8));
        let plan = Plan { swarm, classes: Vec::new(), fields, methods, host: 0 };
        let mut declarer = Declarer { choices, plan, oddness };

        let first = if oddness == Oddness::Any { 49.min(order.era.oldest) } else { 45 };
        let supporting = |declarer: &mut Declarer, sort| {
            let mixed = swarm.sometimes(Flavor::MixedVersions, 2, declarer.choices);
            let era = mixed.then(|| Era::draw(declarer.choices, config, first..=u16::MAX));
            declarer.class(era.flatten().unwrap_or(order.era), sort, None);
        };
        declarer.repeat(2, 5, 4, |declarer| supporting(declarer, Sort::Any));
        if order.sort == Sort::Subclass {
            supporting(&mut declarer, Sort::Class);
        }
        declarer.class(order.era, order.sort, Some(order.host));
        declarer.plan
    }
}

impl Declarer<'_, '_> {
    /// Declares up to `most` things, going on `odds` times in `of`.
    fn repeat(&mut self, odds: u32, of: u32, most: usize, mut declare: impl FnMut(&mut Self)) {
        for _ in 0..most {
            let mark = self.choices.mark();
            if !self.choices.chance(odds, of) {
                break;
            }
            declare(self);
            self.choices.close(mark);
        }
    }

    /// Declares a class with its members. Only the subject has a `host`.
    fn class(&mut self, era: Era, sort: Sort, host: Option<Host>) {
        let can_be_interface = match host {
            Some(Host::Constructor) => false,
            Some(Host::Method) => era.oldest >= 52,
            _ => true,
        };
        let interface = sort == Sort::Interface
            || sort == Sort::Any && self.choices.chance(1, 4) && can_be_interface;
        self.header(era, sort, interface, host.is_some());

        self.repeat(1, 2, 4, Self::field);
        if !interface {
            // Later classes need a constructor to call.
            if host.is_none() || host == Some(Host::Method) || self.choices.chance(1, 2) {
                self.constructor();
            }
            self.repeat(1, 6, 2, Self::constructor);
        }
        self.overrides();
        self.repeat(2, 5, 3, |declarer| declarer.method(era, false));

        let has_entry = host.is_some() && (!interface || era.oldest >= 52);
        let needs_initializer = host == Some(Host::Initializer) || host.is_some() && !has_entry;
        if self.choices.chance(1, 6) || needs_initializer {
            self.initializer(era);
        }
        match host {
            Some(Host::Method) => self.method(era, true),
            Some(Host::Constructor) => self.constructor(),
            _ => {}
        }
        self.plan.host = self.plan.methods.len().saturating_sub(1);
        if has_entry {
            if host == Some(Host::Entry) {
                self.plan.host = self.plan.methods.len();
            }
            self.declare(PUBLIC | STATIC, ENTRY, Vec::new(), None);
        }
    }

    fn header(&mut self, era: Era, sort: Sort, interface: bool, is_subject: bool) {
        let (choices, plan) = (&mut *self.choices, &mut self.plan);
        let index = plan.classes.len();
        let earlier = (0..index as u8).rev().map(Id::Own);
        let mut package = *choices.pick(&[&b""[..], b"p/", b"p/", b"q/", b"p/q/"]);

        let classes = earlier.clone().filter(|&id| !plan.is_interface(id));
        let superclass = match choices.weighted(&[2, 5, 1]) {
            _ if interface => Id::Object,
            _ if sort == Sort::Subclass => {
                package = b"r/";
                Id::Own(index as u8 - 1)
            }
            0 => Id::Object,
            1 => choices.choose(classes).unwrap_or(Id::Object),
            _ => Id::RuntimeException,
        };
        let own = earlier.filter(|&id| plan.is_interface(id));
        let mut interfaces: Vec<_> = own.filter(|_| choices.chance(2, 3)).collect();
        if choices.chance(1, 6) {
            let marker = *choices.pick(&[Id::Cloneable, Id::Serializable]);
            choices.insert(&mut interfaces, marker);
        }

        let odd = choices.bits(SYNTHETIC | ENUM | ANNOTATION | SUPER | PUBLIC | SPARE_CLASS_BITS);
        let odd = if plan.swarm.has(Flavor::OddFlags) { odd } else { 0 };
        let modifier = *choices.pick(&[0, 0, 0, 0, FINAL, ABSTRACT]);
        let mut flags = match interface {
            true => (PUBLIC | INTERFACE | ABSTRACT) ^ odd & !(ENUM | SUPER),
            false => (PUBLIC | SUPER | modifier) ^ odd & !ANNOTATION,
        };
        if !is_subject {
            flags = flags & !FINAL | PUBLIC;
        }
        let name = self.oddness.class(choices, package, index);
        plan.classes.push(Class { name, era, flags, superclass, interfaces });
    }

    /// The class being declared, and whether it has any of these flags.
    fn current(&self, flags: u16) -> (Id, bool) {
        (self.plan.subject(), self.plan.classes.last().is_some_and(|c| c.flags & flags != 0))
    }

    fn field(&mut self) {
        let (owner, in_interface) = self.current(INTERFACE);
        let flags = field_flags(self.choices, self.plan.swarm, in_interface);
        let name = self.oddness.field(self.choices, self.plan.fields.len());
        let ty = self.plan.any_type(self.choices, owner);
        self.plan.fields.push(Field { owner, flags, name, ty });
    }

    fn parameters(&mut self) -> Vec<Ty> {
        let (plan, mut parameters) = (&self.plan, Vec::new());
        self.choices
            .repeat(1, 5, |choices| parameters.push(plan.any_type(choices, plan.subject())));
        parameters
    }

    fn declare(&mut self, flags: u16, name: Text, parameters: Vec<Ty>, result: Option<Ty>) {
        let (owner, rank) = (self.plan.subject(), self.plan.methods.len());
        let descriptor = self.plan.method_descriptor(&parameters, result);
        let parameters = parameters.into();
        self.plan.methods.push(Method { owner, flags, name, parameters, result, descriptor, rank });
    }

    fn constructor(&mut self) {
        let owner = self.plan.subject();
        let mut parameters = self.parameters();
        let siblings = self.plan.methods.iter().filter(|m| m.owner == owner && m.is_constructor());
        while siblings.clone().any(|sibling| sibling.parameters == parameters) {
            parameters.push(Ty::INT);
        }
        let flags = PUBLIC | method_flags(self.choices, self.plan.swarm) & !BRIDGE;
        self.declare(flags, INIT, parameters, None);
    }

    fn initializer(&mut self, era: Era) {
        // Every flag but static is ignored, and that too before version 51 (4.6).
        let odd = self.choices.bits(if era.newest < 51 { 0xffff } else { !STATIC });
        let odd = if self.plan.swarm.has(Flavor::OddFlags) { odd } else { 0 };
        self.declare(STATIC ^ odd, CLINIT, Vec::new(), None);
    }

    fn method(&mut self, era: Era, needs_code: bool) {
        let (owner, in_interface) = self.current(INTERFACE);
        let (_, in_abstract) = self.current(ABSTRACT);
        let mut flags = method_flags(self.choices, self.plan.swarm);
        let is_abstract = self.choices.chance(1, 3) && in_abstract && !needs_code;
        if is_abstract || in_interface && era.oldest < 52 {
            flags = PUBLIC | ABSTRACT | if era.has_strict() { flags & !STRICT } else { flags };
        } else if in_interface {
            flags |= self.choices.pick(&[PUBLIC, PUBLIC, PRIVATE]) | self.choices.bits(STATIC);
        } else {
            flags |= access(self.choices) | self.choices.bits(STATIC);
            flags |= self.choices.pick(&[0, 0, 0, FINAL, SYNCHRONIZED, FINAL | SYNCHRONIZED]);
            if self.choices.chance(1, 20) && !needs_code {
                flags |= NATIVE;
            }
        }
        let name = self.oddness.method(self.choices, self.plan.methods.len());
        let parameters = self.parameters();
        if matches!(parameters.last(), Some(Ty::Array(..))) {
            flags |= self.choices.bits(VARARGS);
        }
        let result = self.choices.chance(3, 4).then(|| self.plan.any_type(self.choices, owner));
        self.declare(flags, name, parameters, result);
    }

    /// Overrides some inherited methods, and all for which selection might otherwise fail (5.4.6).
    fn overrides(&mut self) {
        let (owner, is_abstract) = self.current(ABSTRACT);
        let plan = &mut self.plan;
        let can_have_code = !plan.is_interface(owner)
            || plan.own(owner).is_some_and(|class| class.era.oldest >= 52);
        for rank in 0..plan.methods.len() {
            let method = &plan.methods[rank];
            let inherited = |method: &Method| plan.inherits(owner, method.owner);
            let is_open = method.rank == rank
                && method.is_callable()
                && !method.is(STATIC | PRIVATE | FINAL)
                && (method.is(PUBLIC | PROTECTED) || plan.same_package(owner, method.owner));
            if !(can_have_code && is_open && inherited(method)) {
                continue;
            }
            let declarations = plan.methods.iter().filter(|m| m.rank == rank && inherited(m));
            let is_needed = !is_abstract && (method.is(ABSTRACT) || declarations.count() > 2);
            if self.choices.chance(1, 3) || is_needed {
                let flags = method.flags & (ACCESS | VARARGS);
                plan.methods.push(Method { owner, flags, ..method.clone() });
            }
        }
    }
}
