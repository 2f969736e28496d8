//! Draws method handles, call sites and dynamic constants.

use super::Draw;
use super::site::Site;
use super::swarm::{HALF, RARELY, SOMETIMES, USUALLY};
use crate::classfile::model::Const;
use crate::classfile::{Tag, Text, descriptor};
use crate::generate::scenario::action::{Dynamic, Expr, Route, StaticArgument, literal};
use crate::generate::scenario::bootstrap::{self, Conduct, Purpose, Shape};
use crate::generate::scenario::library::{self, OBJECT_TYPE};
use crate::generate::scenario::reference::{Kind, Reference, Signature};

impl Draw<'_, '_> {
    /// A reference of any of the nine kinds.
    fn handle_target(&mut self, site: &Site) -> Option<Reference> {
        match self.choices.weighted(&[4, 4, 1, 2]) {
            0 => self.reference(site, true),
            1 => self.reference(site, false),
            2 => Some(Reference::new(
                Kind::NewInvokeSpecial,
                self.name(site),
                Signature::CONSTRUCTOR,
            )),
            _ if self.odds(USUALLY) => self.special_reference(site),
            _ => {
                // Unlike the instruction, a handle may name any class and still verify.
                let call = self.reference(site, true)?;
                Some(Reference { kind: Kind::InvokeSpecial, ..call })
            }
        }
    }

    /// A method handle that is only resolved, or also invoked.
    pub fn handle(&mut self, site: &Site) -> Option<Expr> {
        let target = self.handle_target(site)?;
        if !self.odds(USUALLY) {
            let handle = Expr::Constant(target.handle());
            let typed = self.odds(HALF);
            return Some(if typed {
                self.inspected(library::type_of_handle(handle))
            } else {
                handle
            });
        }
        let route = *self.choices.pick(&[Route::Invoke, Route::InvokeExact]);
        let operands = self.operands(site, &target, false);
        Some(Expr::Use(target, route, operands))
    }

    fn bootstrap(&mut self, site: &Site, purpose: Purpose) -> Reference {
        let has_code =
            |draw: &Self, id| draw.swarm.default_methods() || !draw.world[id].is_interface();
        let other = self.reachable(site, |draw, id| has_code(draw, id).into());
        let holder =
            other.filter(|_| !self.odds(SOMETIMES)).or(has_code(self, site.id).then_some(site.id));
        let shape = Shape::ALL[self.choices.weighted(&[4, 2, 1, 1])];
        let conduct = if self.odds(RARELY + self.swarm.failures) {
            Conduct::Throws(self.throwable(site))
        } else if self.odds(RARELY) {
            Conduct::Returns(self.choices.pick(&[Expr::Null, Expr::Argument(1)]).clone())
        } else {
            Conduct::Proper
        };
        let Some(holder) = holder else {
            return Reference::new(
                Kind::InvokeStatic,
                self.name(site),
                Signature::new("link", "()V"),
            );
        };
        bootstrap::declare(&mut self.world[holder], purpose, shape, conduct)
    }

    /// Sometimes gives a bootstrap method arguments that it cannot take.
    fn spoil(&mut self, dynamic: &mut Dynamic) {
        if self.mistake() {
            let number = StaticArgument::Constant(Const::Integer(7));
            match self.choices.index(3) {
                0 => dynamic.arguments.clear(),
                1 => dynamic.arguments.push(number),
                _ => dynamic.arguments = vec![number],
            }
        }
    }

    pub fn call_site(&mut self, site: &Site) -> Option<Expr> {
        let target = self.handle_target(site)?;
        let mut call_site = bootstrap::call_site(self.bootstrap(site, Purpose::CallSite), &target);
        self.spoil(&mut call_site);
        if self.mistake() {
            call_site.signature.descriptor = Text::literal("()V");
        }
        Some(call_site.on(self.operands(site, &target, false)))
    }

    pub fn dynamic_constant(&mut self, site: &Site) -> Option<Expr> {
        if self.swarm.newest < Tag::Dynamic.since() {
            return None;
        }
        let mut constant = self.constant(site);
        self.repeat(SOMETIMES, 2, |draw| {
            let bootstrap = draw.bootstrap(site, Purpose::Constant);
            let inner = constant.clone();
            let descriptor = match draw.odds(HALF) {
                true => Text::literal(OBJECT_TYPE),
                false => inner.signature.descriptor.clone(),
            };
            constant = bootstrap::constant(bootstrap, descriptor, StaticArgument::Dynamic(inner));
        });
        self.spoil(&mut constant);
        Some(constant.on([]))
    }

    /// A dynamic constant whose static argument is usually of its type.
    fn constant(&mut self, site: &Site) -> Dynamic {
        let given = self.value_type();
        let descriptor = match self.choices.weighted(&[6, 1, 1]) {
            0 => given.clone(),
            1 => Text::literal(OBJECT_TYPE),
            _ => self.value_type(),
        };
        let value = match (literal(&given, 3), descriptor::mentioned(&given)) {
            _ if self.mistake() && self.odds(RARELY) => StaticArgument::Outermost,
            (Some(constant), _) => StaticArgument::Constant(constant),
            (None, Some(name)) if self.swarm.reflective_code => {
                StaticArgument::Constant(Const::class(name))
            }
            (None, _) => StaticArgument::Constant(Const::MethodType(Text::literal("()V"))),
        };
        bootstrap::constant(self.bootstrap(site, Purpose::Constant), descriptor, value)
    }
}
