//! Writes expressions. Each gives the descriptor of its value, which is empty for null.

use super::body::{Body, typed};
use super::{DEFAULT_METHODS, class_constant};
use crate::case::Feature;
use crate::case::probe::Probe;
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag, Text, descriptor, flags};
use crate::generate::scenario::action::{Dynamic, Expr, Route, THROWABLE};
use crate::generate::scenario::library::{self, OBJECT_TYPE, STRING_TYPE};
use crate::generate::scenario::reference::{Kind, Reference, Signature, class_name, type_of};

impl Body<'_, '_> {
    pub fn value(&mut self, expr: &Expr) -> Text {
        match expr {
            Expr::Null => self.give(Insn::Op(Op::AconstNull), 0, Text::default()),
            Expr::This => self.give(Insn::Op(Op::Aload0), 0, type_of(self.current.name)),
            Expr::Argument(position) => {
                let mut parameters = descriptor::parameters(&self.method.signature.descriptor);
                let before: usize =
                    parameters.by_ref().take(*position).map(descriptor::slots).sum();
                let index = before + usize::from(!self.method.is(flags::STATIC));
                let parameter = parameters.next().unwrap_or_default();
                let load = Insn::local(typed(Op::Iload, parameter), index as u16);
                self.give(load, 0, parameter.into())
            }
            Expr::It => self.give(Insn::local(Op::Aload, self.it.0), 0, self.it.1.clone()),
            Expr::Slot(slot) => {
                self.value(&Expr::int(*slot as i32));
                self.give(Probe::Get.call(), 1, Text::literal(OBJECT_TYPE))
            }
            Expr::Constant(constant) => self.constant(constant),
            Expr::Apply(insn, operands, result) => {
                let slots = operands.iter().map(|expr| descriptor::slots(&self.value(expr))).sum();
                self.give(insn.clone(), slots, result.clone())
            }
            Expr::Use(reference, Route::Instruction, operands) => self.access(reference, operands),
            Expr::Use(reference, route, operands) => self.invoke(reference, *route, operands),
            Expr::Allocate(class) => {
                self.emit(Insn::Const(Op::New, class_constant(class)), 0, 1);
                self.give(Insn::Op(Op::Pop), 1, Text::literal("V"))
            }
            Expr::Instantiate(name, class) => {
                self.writer.construct(name.as_bytes());
                self.access(&library::new_instance(), std::slice::from_ref(class))
            }
            Expr::Dynamic(dynamic, operands) => self.dynamic(dynamic, operands),
        }
    }

    /// Pushes a value that the verifier is sure to accept as one of the wanted type.
    pub fn operand(&mut self, expr: Option<&Expr>, wanted: &[u8]) {
        let found = match expr {
            Some(expr) => self.value(expr),
            None => self.value(&Expr::literal(wanted, 0)),
        };
        if matches!(wanted, [b'L' | b'[', ..]) && !self.is_surely_assignable(&found, wanted) {
            self.mark(Insn::Const(Op::Checkcast, Const::class(class_name(wanted))));
        }
    }

    fn is_surely_assignable(&self, found: &[u8], wanted: &[u8]) -> bool {
        if found.is_empty() || found == wanted || wanted == OBJECT_TYPE.as_bytes() {
            return true;
        }
        let (world, current) = (self.writer.world, self.current);
        let [found, wanted] = [found, wanted].map(class_name);
        if wanted == THROWABLE.as_bytes() {
            return library::is_throwable(found);
        }
        // A class that the verifier cannot load would keep all of the current one from running.
        if found.starts_with(b"[") || !world.sees(current, wanted) {
            return false;
        }
        world.named(wanted).all(|(_, each)| each.is_interface())
            || world.is_surely_subclass(current, found, wanted) && world.sees(current, found)
    }

    fn give(&mut self, insn: Insn, pops: usize, result: Text) -> Text {
        self.emit(insn, pops, descriptor::slots(&result));
        result
    }

    fn load(&mut self, constant: Const, descriptor: Text) -> Text {
        let op = if descriptor::slots(&descriptor) == 2 { Op::Ldc2W } else { Op::Ldc };
        self.writer.need_loadable(&constant);
        self.give(Insn::Const(op, constant), 0, descriptor)
    }

    fn constant(&mut self, constant: &Const) -> Text {
        let descriptor = match *constant {
            Const::Integer(value @ -1..=5) => {
                let op = Op::ALL[(Op::Iconst0 as i32 + value) as usize];
                return self.give(Insn::Op(op), 0, Text::literal("I"));
            }
            Const::Integer(_) => "I",
            Const::Long(_) => "J",
            Const::Float(_) => "F",
            Const::Double(_) => "D",
            Const::Class(_) => "Ljava/lang/Class;",
            Const::MethodType(_) => "Ljava/lang/invoke/MethodType;",
            Const::MethodHandle(..) => "Ljava/lang/invoke/MethodHandle;",
            _ => STRING_TYPE,
        };
        self.load(constant.clone(), Text::literal(descriptor))
    }

    /// Pushes an operand for each parameter, and counts their slots.
    fn arguments<'t>(&mut self, types: impl Iterator<Item = &'t [u8]>, operands: &[Expr]) -> usize {
        let mut operands = operands.iter();
        types.inspect(|wanted| self.operand(operands.next(), wanted)).map(descriptor::slots).sum()
    }

    /// Uses a member by the instruction of its kind.
    fn access(&mut self, reference: &Reference, mut operands: &[Expr]) -> Text {
        let Reference { kind, class, .. } = *reference;
        let world = self.writer.world;
        match class {
            library::CLASS => self.writer.features.insert(Feature::Reflection),
            library::CLASS_LOADER => self.writer.features.insert(Feature::Loaders),
            _ => {}
        }
        let through_interface = reference.tag() == Tag::InterfaceMethodref
            || kind == Kind::InvokeSpecial && self.current.interfaces.contains(&class);
        if through_interface && kind != Kind::InvokeInterface {
            self.writer.need(DEFAULT_METHODS);
        }
        let protected =
            !kind.is_static() && world.may_check_protected(self.writer.unit.id, reference);
        let mut slots = 0;
        if kind == Kind::NewInvokeSpecial {
            if protected {
                // No new object can pass the protected check, so none is constructed.
                self.value(&Expr::Allocate(class));
                return self.value(&Expr::Null);
            }
            self.writer.construct(class.as_bytes());
            self.emit(Insn::Const(Op::New, class_constant(class)), 0, 1);
            self.emit(Insn::Op(Op::Dup), 0, 1);
            slots = 2;
        } else if kind.has_receiver() {
            let (receiver, current) = (operands.split_off_first(), self.current.name);
            if kind == Kind::InvokeSpecial {
                self.operand(receiver, &type_of(current));
            } else if protected {
                self.protected_receiver(receiver, class);
            } else {
                self.operand(receiver, &type_of(class));
            }
            slots = 1;
        }
        slots += self.arguments(reference.parameters(), operands);
        self.give(Insn::Const(kind.op(), reference.constant()), slots, reference.result())
    }

    /// Pushes a receiver that is of both the current class and the named one (4.10.1.8).
    fn protected_receiver(&mut self, receiver: Option<&Expr>, class: &str) {
        let current = self.current;
        let possible = self.writer.world.is_surely_subclass(
            current,
            current.name.as_bytes(),
            class.as_bytes(),
        );
        self.operand(receiver.filter(|_| possible), &type_of(current.name));
    }

    /// Uses a member through a method handle constant.
    fn invoke(&mut self, reference: &Reference, route: Route, operands: &[Expr]) -> Text {
        self.constant(&reference.handle());
        let name = if route == Route::InvokeExact { "invokeExact" } else { "invoke" };
        let signature = Signature { name, descriptor: reference.handle_type() };
        let slots = self.arguments(descriptor::parameters(&signature.descriptor), operands);
        let call = Reference::new(Kind::InvokeVirtual, library::METHOD_HANDLE, signature);
        self.give(Insn::Const(Op::Invokevirtual, call.constant()), 1 + slots, reference.result())
    }

    fn dynamic(&mut self, dynamic: &Dynamic, operands: &[Expr]) -> Text {
        let (constant, descriptor) =
            (self.writer.dynamic(dynamic, None), &dynamic.signature.descriptor);
        if !dynamic.signature.is_method() {
            return self.load(constant, descriptor.clone());
        }
        let parameters = descriptor::parameters(descriptor);
        let slots = self.arguments(parameters.clone(), operands);
        self.give(Insn::Const(Op::Invokedynamic, constant), slots, parameters.result().into())
    }
}
