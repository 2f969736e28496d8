//! Fields and calls, each of which resolves and is accessible (JVMS 5.4.3, 5.4.4).

use std::borrow::Cow;

use super::Builder;
use crate::case::Feature;
use crate::classfile::flags::{ABSTRACT, FINAL, PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::classfile::model::Insn;
use crate::classfile::{Op, Text};
use crate::generate::plan::{Field, Id, Method, Plan, Ty};

/// A public instance method of the core library, whose result is the same on every JVM.
const fn core(
    owner: Id,
    name: &'static str,
    descriptor: &'static str,
    parameters: &'static [Ty],
    result: Ty,
) -> Method {
    Method {
        owner,
        flags: PUBLIC,
        name: Text::literal(name),
        parameters: Cow::Borrowed(parameters),
        result: Some(result),
        descriptor: Text::literal(descriptor),
        rank: 0,
    }
}

static CORE: [Method; 3] = [
    core(Id::String, "length", "()I", &[], Ty::INT),
    core(Id::String, "hashCode", "()I", &[], Ty::INT),
    core(Id::Object, "equals", "(Ljava/lang/Object;)Z", &[Ty::OBJECT], Ty::INT),
];

impl<'b> Builder<'b, '_> {
    /// The type that the receiver must have, if this code may use a member.
    fn access(&self, owner: Id, flags: u16) -> Option<Id> {
        let (plan, user) = (self.plan, self.owner());
        let receiver = match flags {
            _ if plan.own(owner).is_some() && !Plan::visible(user).any(|id| id == owner) => None,
            _ if owner == user || flags & PUBLIC != 0 => Some(owner),
            _ if flags & PRIVATE != 0 => None,
            _ if plan.same_package(user, owner) => Some(owner),
            // 4.10.1.8
            _ => (flags & PROTECTED != 0 && plan.inherits(user, owner)).then_some(user),
        };
        receiver.filter(|&receiver| flags & STATIC != 0 || self.can_make(receiver))
    }

    /// The declaring class of a member, or a subclass that inherits it.
    fn through(&mut self, owner: Id, flags: u16) -> Id {
        let plan = self.plan;
        let heirs = Plan::visible(self.owner()).filter(|&id| plan.inherits(id, owner));
        let heir = self.choices.choose(heirs).filter(|_| flags & PUBLIC != 0);
        heir.filter(|&heir| flags & STATIC != 0 || self.can_make(heir)).unwrap_or(owner)
    }

    /// Pushes the receiver if a member needs one, and gives the class through which to name it.
    fn receiver(&mut self, owner: Id, flags: u16) -> Id {
        let class = self.through(owner, flags);
        if flags & STATIC == 0 {
            let receiver = self.access(owner, flags).filter(|_| class == owner).unwrap_or(class);
            self.object(Ty::Object(receiver));
        }
        class
    }

    pub(super) fn field_where(&mut self, fits: impl Fn(&Field) -> bool) -> Option<&'b Field> {
        let all = self.plan.fields.iter();
        let open: Vec<_> =
            all.filter(|f| fits(f) && self.access(f.owner, f.flags).is_some()).collect();
        self.choices.choose(open.into_iter())
    }

    /// Reads a field, having first assigned it if `assigns`.
    fn field(&mut self, field: &Field, assigns: bool) {
        let is_static = field.flags & STATIC != 0;
        let (get, put) =
            if is_static { (Op::Getstatic, Op::Putstatic) } else { (Op::Getfield, Op::Putfield) };
        let class = self.receiver(field.owner, field.flags);
        let reference = self.plan.field_ref(class, &field.name, field.ty);
        let receivers = usize::from(!is_static);
        if assigns {
            (0..receivers).for_each(|_| self.dup());
            // The store narrows an int to a boolean (6.5); of the other types it does not say.
            self.value(if field.ty == Ty::Primitive(b'Z') { Ty::INT } else { field.ty });
            self.emit(Insn::Const(put, reference.clone()), receivers + 1, None);
        }
        self.emit(Insn::Const(get, reference), receivers, Some(field.ty));
    }

    pub(super) fn read_field(&mut self, ty: Ty) -> bool {
        let plan = self.plan;
        let field = self.field_where(|field| plan.is_subtype(field.ty.in_frame(), ty));
        field.map(|field| self.field(field, false)).is_some()
    }

    pub(super) fn use_field(&mut self) -> bool {
        let Some(field) = self.field_where(|_| true) else { return false };
        let initializes = match field.flags & STATIC {
            0 => self.method.is_constructor(),
            _ => self.method.is_initializer(),
        };
        let is_open = field.flags & FINAL == 0 || initializes && field.owner == self.owner();
        let assigns = self.choices.chance(2, 3) && is_open;
        self.field(field, assigns);
        self.log();
        true
    }

    fn can_call(&self, method: &Method) -> bool {
        // Constructors call no method of the case, so that any method may make objects.
        let ends = self.plan.own(method.owner).is_none()
            || method.rank < self.method.rank && !self.method.is_constructor();
        // 4.9.1
        let can_name = self.era.oldest >= 52
            || !(self.plan.is_interface(method.owner) && method.is(STATIC | PRIVATE));
        ends && can_name
            && method.is_callable()
            && self.access(method.owner, method.flags).is_some()
    }

    pub(super) fn method_where(&mut self, fits: impl Fn(&Method) -> bool) -> Option<&'b Method> {
        let core = CORE.iter().filter(|_| self.plan.swarm.allows(Feature::Library));
        let all = self.plan.methods.iter().chain(core);
        let open: Vec<_> = all.filter(|method| fits(method) && self.can_call(method)).collect();
        self.choices.choose(open.into_iter())
    }

    /// Whether `invokespecial` here may name a method, and would find code (4.9.2).
    fn can_call_special(&self, method: &Method) -> bool {
        let (plan, user) = (self.plan, self.owner());
        let is_above = match plan.own(user) {
            _ if method.owner == user => true,
            Some(class) if plan.is_interface(method.owner) => {
                self.era.oldest >= 52 && class.interfaces.contains(&method.owner)
            }
            _ => plan.inherits(user, method.owner) && method.is(PUBLIC) && !plan.is_interface(user),
        };
        is_above && !method.is(ABSTRACT) && self.can_make(user)
    }

    fn call(&mut self, method: &Method) {
        let plan = self.plan;
        // Before version 55, `invokeinterface` does not select a private method.
        let must_be_special = method.is(PRIVATE) && self.era.oldest < 55;
        let is_special = self.choices.chance(1, 3) && self.can_call_special(method);
        let (op, class) = if method.is(STATIC) {
            let is_inherited = !plan.is_interface(method.owner);
            let heir = self.through(method.owner, method.flags);
            (Op::Invokestatic, if is_inherited { heir } else { method.owner })
        } else if is_special || must_be_special {
            self.object(Ty::Object(self.owner()));
            (Op::Invokespecial, method.owner)
        } else {
            let class = self.receiver(method.owner, method.flags);
            (if plan.is_interface(class) { Op::Invokeinterface } else { Op::Invokevirtual }, class)
        };
        self.values(&method.parameters);
        let pops = method.parameters.len() + usize::from(op != Op::Invokestatic);
        let reference = plan.method_ref(class, &method.name, &method.descriptor);
        self.emit(Insn::Const(op, reference), pops, method.result);
    }

    fn call_and_log(&mut self, method: &Method) {
        self.call(method);
        if method.result.is_some() {
            self.log();
        }
    }

    pub(super) fn call_for(&mut self, ty: Ty) -> bool {
        let plan = self.plan;
        let fits = |m: &Method| m.result.is_some_and(|r| plan.is_subtype(r.in_frame(), ty));
        self.method_where(fits).map(|method| self.call(method)).is_some()
    }

    pub(super) fn log_call(&mut self) -> bool {
        self.method_where(|_| true).map(|method| self.call_and_log(method)).is_some()
    }

    /// Calls the methods and constructors that it can, so that little of the code goes unrun.
    pub(super) fn call_everything(&mut self) {
        self.budget = 0;
        for method in &self.plan.methods {
            if self.can_call(method) {
                self.call_and_log(method);
            } else if method.is_constructor() && self.can_instantiate(method.owner) {
                self.construct(method.owner, Some(method));
                self.pop();
            }
        }
    }
}
