//! Making and initializing objects (JVMS 4.10.2.4), and testing their types.

use super::{Builder, Site, stack_effect};
use crate::case::Feature;
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag, Text, flags};
use crate::generate::plan::{Flavor, INIT, Id, Method, Plan, Ty, VOID};

impl<'b> Builder<'b, '_> {
    /// The constructors of a class of the case that this code may call and still be sure to end.
    fn constructors(&self, id: Id) -> impl Iterator<Item = &'b Method> + Clone + use<'b> {
        let limit = if self.method.is_constructor() { self.method.rank } else { usize::MAX };
        let methods = self.plan.methods.iter();
        methods.filter(move |m| m.owner == id && m.rank < limit && m.is_constructor())
    }

    pub(super) fn can_instantiate(&self, id: Id) -> bool {
        let concrete = self.plan.own(id).is_some_and(|class| class.flags & flags::ABSTRACT == 0);
        concrete && self.constructors(id).next().is_some()
    }

    /// Whether this code can come by an instance of a class or interface.
    pub(super) fn can_make(&self, id: Id) -> bool {
        let mut classes = Plan::visible(self.owner());
        self.plan.own(id).is_none()
            || self.has_this(Ty::Object(id))
            || classes.any(|class| self.plan.inherits(class, id) && self.can_instantiate(class))
    }

    fn has_this(&self, ty: Ty) -> bool {
        self.method.has_receiver() && self.plan.is_subtype(self.locals[0], ty)
    }

    /// Pushes a reference that is seldom null.
    pub(super) fn object(&mut self, ty: Ty) {
        if self.dares() {
            return self.value(ty);
        }
        let has_this = self.has_this(ty);
        self.depth += 1;
        if has_this && self.choices.chance(1, 2) || !self.fresh(ty) {
            if has_this { self.load(0) } else { self.op(Op::AconstNull) }
        }
        self.depth -= 1;
        self.regard_as(ty);
    }

    /// Pushes a new object or array, or a string or class.
    pub(super) fn fresh(&mut self, ty: Ty) -> bool {
        let plan = self.plan;
        let id = match ty {
            Ty::Object(id) => id,
            Ty::Array(..) => {
                let other = self.any_array();
                self.new_array(if plan.is_subtype(other, ty) { other } else { ty });
                return true;
            }
            _ => return false,
        };
        if plan.is_subtype(Ty::INT.array(), ty) && self.sometimes(Flavor::Arrays, 3) {
            let array = self.any_array();
            self.new_array(array);
            return true;
        }
        let has_classes = self.era.oldest >= 49 && plan.swarm.allows(Feature::Reflection);
        let own = Plan::visible(self.owner()).filter(|&class| self.can_instantiate(class));
        let core = [Id::Object, Id::String, Id::Error, Id::RuntimeException];
        let all = own.chain(core).chain(has_classes.then_some(Id::Class));
        let classes: Vec<_> = all.filter(|&class| plan.inherits(class, id)).collect();
        match self.choices.choose(classes.into_iter()) {
            None => return false,
            Some(Id::String) => self.string(),
            Some(Id::Class) => self.class_literal(),
            Some(class) => {
                let constructor = self.choices.choose(self.constructors(class));
                self.construct(class, constructor);
            }
        }
        true
    }

    /// Emits `new`, and gives the type of what it makes.
    pub fn allocate(&mut self, class: Id) -> Ty {
        let made = Ty::Uninitialized(self.here());
        self.emit(Insn::Const(Op::New, Const::Class(self.plan.name(class))), 0, Some(made));
        made
    }

    /// Calls a constructor of `class` on operands that are in place. The receiver, wherever it is
    /// in the frame, becomes a `result`.
    pub fn call_init(&mut self, class: Id, descriptor: &Text, arguments: usize, result: Id) {
        let receiver = self.stack[self.stack.len() - 1 - arguments];
        let init = Const::member(Tag::Methodref, self.plan.name(class), INIT, descriptor);
        self.emit(Insn::Const(Op::Invokespecial, init), arguments + 1, None);
        for ty in self.locals.iter_mut().chain(&mut self.stack).filter(|ty| **ty == receiver) {
            *ty = Ty::Object(result);
        }
    }

    /// Initializes the object on the stack. A core class has no [`Method`], and takes no arguments.
    fn initialize(&mut self, class: Id, constructor: Option<&Method>, result: Id) {
        let (parameters, descriptor) =
            constructor.map_or((&[][..], VOID), |m| (&m.parameters, m.descriptor.clone()));
        self.values(parameters);
        self.call_init(class, &descriptor, parameters.len(), result);
    }

    /// The same, perhaps on two paths that then meet.
    fn initialize_anyhow(&mut self, class: Id, constructor: Option<&Method>, result: Id) {
        if !self.sometimes(Flavor::Branches, 6) {
            return self.initialize(class, constructor, result);
        }
        self.scoped(|b| {
            let otherwise = b.target();
            b.branch(otherwise.label);
            b.initialize(class, constructor, result);
            let end = b.target();
            b.goto(end.label);
            b.place(&otherwise);
            b.initialize(class, constructor, result);
            b.place(&end);
        });
    }

    pub(super) fn construct(&mut self, class: Id, constructor: Option<&Method>) {
        self.allocate(class);
        // Type checking lets these take any reference, and type inference does not (4.10.2.4).
        if self.sometimes(Flavor::Objects, 10) && self.era.oldest > 50 {
            self.block(|b, end| {
                let op = *b.choices.pick(&[Op::Ifnull, Op::Ifnonnull, Op::IfAcmpeq, Op::IfAcmpne]);
                stack_effect(op).0.iter().for_each(|_| b.dup());
                b.jump(op, end);
            });
        }
        let awaits_calm = self.plant.is_some_and(|plant| plant.site == Site::Settled);
        if !(self.has_room() && self.sometimes(Flavor::Objects, 3)) || awaits_calm {
            self.dup();
            return self.initialize_anyhow(class, constructor, class);
        }
        // The object waits in a local variable, uninitialized, while other code runs.
        self.has_parked = true;
        self.scoped(|b| {
            let slot = b.keep();
            b.scoped(|b| {
                b.statements();
                b.load(slot);
                b.initialize_anyhow(class, constructor, class);
            });
            b.load(slot);
        });
    }

    /// The start of a constructor, up to its call of another.
    pub(super) fn prologue(&mut self) {
        let (plan, owner) = (self.plan, self.owner());
        if self.sometimes(Flavor::Objects, 3) {
            self.statements();
        }
        let own = plan.fields.iter().filter(|f| f.owner == owner && f.flags & flags::STATIC == 0);
        if let Some(field) = self.choices.choose(own).filter(|_| self.choices.chance(1, 2)) {
            self.load(0);
            self.value(field.ty);
            let reference = plan.field_ref(owner, &field.name, field.ty);
            self.emit(Insn::Const(Op::Putfield, reference), 2, None);
        }
        if self.plant.is_some_and(|plant| plant.site == Site::Prologue) {
            self.plant_here();
        }
        let delegates = self.constructors(owner).next().is_some() && self.choices.chance(1, 2);
        let class = if delegates { owner } else { plan.superclass(owner) };
        let constructor = self.choices.choose(self.constructors(class));
        self.load(0);
        self.initialize_anyhow(class, constructor, owner);
    }

    /// `instanceof` for an int, and `checkcast` for a reference.
    pub(super) fn test_type(&mut self, ty: Ty) -> bool {
        if ty == Ty::INT {
            let (held, tested) = (self.any_reference(), self.any_reference());
            self.object(held);
            self.emit(Insn::Const(Op::Instanceof, self.plan.constant(tested)), 1, Some(ty));
        } else if ty.is_reference() {
            let held = if self.dares() { self.any_reference() } else { ty };
            self.object(held);
            self.emit(Insn::Const(Op::Checkcast, self.plan.constant(ty)), 1, Some(ty));
        }
        ty == Ty::INT || ty.is_reference()
    }

    pub(super) fn log_object(&mut self) -> bool {
        let ty = self.any_reference();
        if self.choices.chance(1, 2) {
            self.test_type(Ty::INT);
        } else {
            self.object(ty);
        }
        self.log();
        true
    }
}
