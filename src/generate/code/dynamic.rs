//! Method handles, call sites and dynamic constants (JVMS 5.4.3.5, 5.4.3.6).

use std::sync::Arc;

use super::{Builder, any_number, any_string, local_insn, return_op};
use crate::case::probe::Probe;
use crate::classfile::flags::{FINAL, PRIVATE, PUBLIC, STATIC, SYNTHETIC, VARARGS};
use crate::classfile::model::{Code, Const, DynamicRef, Insn, Member};
use crate::classfile::{Op, Tag, Text};
use crate::generate::plan::{INIT, Id, Ty};

const ARGUMENT: u16 = 5;

const LOOKUP_AND_NAME: &[u8] = b"(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";

impl Builder<'_, '_> {
    /// Whether the class can hold a bootstrap method, and a constant that came with `version`.
    fn can_bootstrap(&self, version: u16) -> bool {
        self.era.oldest >= version.max(if self.plan.is_interface(self.owner()) { 52 } else { 51 })
    }

    /// A constant whose bootstrap method logs the constant's name and two static arguments, then
    /// runs `rest` with a third, `argument`, in local variable [`ARGUMENT`].
    fn bootstrapped(
        &mut self,
        tag: Tag,
        descriptor: Text,
        method: (&[&[u8]], &[Insn]),
        argument: Const,
    ) -> Const {
        let (pieces, rest) = method;
        let signature = Text::concat(&[LOOKUP_AND_NAME, &Text::concat(pieces)]);
        let linkage = &mut *self.linkage;
        if !linkage.methods.iter().any(|method| method.descriptor.text() == Some(&signature)) {
            let logs = [
                [Insn::Op(Op::Aload1), Probe::Object.call()],
                [Insn::Op(Op::Iload3), Probe::Int.call()],
                [Insn::local(Op::Iload, 4), Probe::Int.call()],
            ];
            let insns = [logs.as_flattened(), rest].concat();
            let method = Member::new(PRIVATE | STATIC | SYNTHETIC, "bootstrap", &signature);
            linkage.methods.push(method.with_code(Code::new(3, ARGUMENT + 2, insns)));
        }
        let target = self.plan.method_ref(self.method.owner, "bootstrap", &signature);
        let bootstrap = linkage.specify(target, &[Const::Integer(1), Const::Integer(2), argument]);
        let name = Text::literal("dynamic");
        Const::Dynamic(Arc::new(DynamicRef { tag, bootstrap, name, descriptor }))
    }

    /// A call site that is bound to `handle`.
    fn call_site(&mut self, descriptor: Text, handle: Const) -> Const {
        let site = Text::literal("java/lang/invoke/ConstantCallSite");
        let init = Const::member(Tag::Methodref, &site, INIT, "(Ljava/lang/invoke/MethodHandle;)V");
        let rest = [
            Insn::Const(Op::New, Const::Class(site)),
            Insn::Op(Op::Dup),
            Insn::local(Op::Aload, ARGUMENT),
            Insn::Const(Op::Invokespecial, init),
            Insn::Op(Op::Areturn),
        ];
        let parameters = b"Ljava/lang/invoke/MethodType;IILjava/lang/invoke/MethodHandle;)";
        let pieces = [&parameters[..], b"Ljava/lang/invoke/CallSite;"];
        self.bootstrapped(Tag::InvokeDynamic, descriptor, (&pieces, &rest), handle)
    }

    /// A dynamic constant whose value is that of `argument`.
    fn computed(&mut self, ty: Ty, argument: Const) -> Const {
        let descriptor = self.plan.descriptor(ty);
        let rest = [local_insn(Op::Iload, ty, ARGUMENT), Insn::Op(return_op(Some(ty)))];
        let pieces = [&b"Ljava/lang/Class;II"[..], &descriptor, b")", &descriptor];
        self.bootstrapped(Tag::Dynamic, descriptor.clone(), (&pieces, &rest), argument)
    }

    pub(super) fn dynamic_constant(&mut self, ty: Ty) -> bool {
        let mut constant = match ty {
            _ if !self.can_bootstrap(55) => return false,
            Ty::Primitive(letter) => any_number(self.choices, letter),
            _ if self.plan.is_subtype(Ty::STRING, ty) => Const::String(any_string(self.choices)),
            _ => return false,
        };
        for _ in 0..self.choices.range(1..=2) {
            constant = self.computed(ty, constant);
        }
        self.ldc(constant, ty);
        true
    }

    /// A handle to a member of the case, with its parameters and result (table 5.4.3.5-B). With
    /// `spread`, those of a method of variable arity are as a call with so many last ones has them.
    fn any_handle(&mut self, spread: Option<usize>) -> Option<(Const, Vec<Ty>, Option<Ty>)> {
        let (plan, user) = (self.plan, self.owner());
        let is_open =
            |owner, flags: u16| owner == user || flags & PUBLIC != 0 && plan.own(owner).is_some();
        let receiver = |owner, flags: u16| (flags & STATIC == 0).then_some(Ty::Object(owner));
        let (kind, member, parameters, result) = if self.choices.chance(1, 3) {
            let field = self.field_where(|field| is_open(field.owner, field.flags))?;
            let puts = self.choices.chance(1, 2) && field.flags & FINAL == 0;
            let kind = 1 + u8::from(field.flags & STATIC != 0) + 2 * u8::from(puts);
            let parameters = receiver(field.owner, field.flags).into_iter();
            let parameters = parameters.chain(puts.then_some(field.ty)).collect();
            let member = plan.field_ref(field.owner, &field.name, field.ty);
            (kind, member, parameters, (!puts).then_some(field.ty))
        } else if let Some(method) = self.method_where(|m| is_open(m.owner, m.flags)) {
            let kind = match method.flags {
                _ if method.is(STATIC) => 6,
                _ if method.is(PRIVATE) => 7,
                _ if plan.is_interface(method.owner) => 9,
                _ => 5,
            };
            let parameters = receiver(method.owner, method.flags).into_iter();
            let mut parameters: Vec<_> =
                parameters.chain(method.parameters.iter().copied()).collect();
            if let Some(count) = spread.filter(|_| method.is(VARARGS)) {
                let component = parameters.pop()?.component()?;
                parameters.extend(std::iter::repeat_n(component, count));
            }
            let member = plan.method_ref(method.owner, &method.name, &method.descriptor);
            (kind, member, parameters, method.result)
        } else {
            let member = Const::member(Tag::Methodref, plan.name(Id::Object), INIT, "()V");
            (8, member, Vec::new(), Some(Ty::OBJECT))
        };
        Some((Const::MethodHandle(kind, Arc::new(member)), parameters, result))
    }

    /// Calls a handle, directly or through a call site.
    pub(super) fn use_handle(&mut self) -> bool {
        let route = *self.choices.pick(&[None, None, Some("invokeExact"), Some("invoke")]);
        let spread = Some(self.choices.index(3)).filter(|_| route == Some("invoke"));
        let handle = self.can_bootstrap(51).then(|| self.any_handle(spread)).flatten();
        let Some((handle, parameters, mut result)) = handle else { return false };
        if spread.is_some() {
            // `invoke` widens, boxes or drops a result.
            let wider =
                result.filter(|ty| b"BSCIJF".map(Ty::Primitive).contains(ty)).map(|_| Ty::DOUBLE);
            result = *self.choices.pick(&[result, wider, Some(Ty::OBJECT), None]);
        }
        let descriptor = self.plan.method_descriptor(&parameters, result);
        let floor = self.stack.len();
        let insn = if let Some(name) = route {
            self.ldc(handle, Ty::Object(Id::MethodHandle));
            let invoke = self.plan.method_ref(Id::MethodHandle, name, &descriptor);
            Insn::Const(Op::Invokevirtual, invoke)
        } else {
            Insn::Const(Op::Invokedynamic, self.call_site(descriptor, handle))
        };
        for ty in parameters {
            if ty.is_reference() { self.object(ty) } else { self.value(ty) }
        }
        self.emit(insn, self.stack.len() - floor, result);
        if result.is_some() {
            self.log();
        }
        true
    }

    pub(super) fn log_method_type(&mut self) -> bool {
        if self.era.oldest < 51 {
            return false;
        }
        self.method_type();
        self.log();
        true
    }
}
