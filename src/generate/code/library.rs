//! Calls of the class library, through which code sees classes, strings and boxes.

use super::Builder;
use crate::case::Feature;
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Op, Tag};
use crate::generate::plan::{Flavor, Id, Ty};

const CLASS: Ty = Ty::Object(Id::Class);
const BOOLEAN: Ty = Ty::Primitive(b'Z');
const METHOD_TYPE: Ty = Ty::Object(Id::MethodType);

/// Methods whose results the platform's specification fixes: class, name, parameters and result.
const QUERIES: &[(Id, &str, &[Ty], Ty)] = &[
    (Id::String, "length", &[], Ty::INT),
    (Id::String, "isEmpty", &[], BOOLEAN),
    (Id::String, "hashCode", &[], Ty::INT),
    (Id::String, "equals", &[Ty::OBJECT], BOOLEAN),
    (Id::String, "compareTo", &[Ty::STRING], Ty::INT),
    (Id::String, "intern", &[], Ty::STRING),
    (Id::Class, "getName", &[], Ty::STRING),
    (Id::Class, "getSuperclass", &[], CLASS),
    (Id::Class, "getComponentType", &[], CLASS),
    (Id::Class, "isInterface", &[], BOOLEAN),
    (Id::Class, "isArray", &[], BOOLEAN),
    (Id::Class, "isPrimitive", &[], BOOLEAN),
    (Id::Class, "isInstance", &[Ty::OBJECT], BOOLEAN),
    (Id::Class, "isAssignableFrom", &[CLASS], BOOLEAN),
    (Id::MethodType, "parameterCount", &[], Ty::INT),
    (Id::MethodType, "returnType", &[], CLASS),
];

/// Each numeric type, with its keyword and its box.
const NUMBERS: &[(u8, &str, &str)] = &[
    (b'I', "int", "java/lang/Integer"),
    (b'J', "long", "java/lang/Long"),
    (b'F', "float", "java/lang/Float"),
    (b'D', "double", "java/lang/Double"),
    (b'S', "short", "java/lang/Short"),
    (b'B', "byte", "java/lang/Byte"),
];

impl Builder<'_, '_> {
    pub(super) fn query(&mut self) -> bool {
        let (class, name, parameters, result) = *self.choices.pick(QUERIES);
        let swarm = self.plan.swarm;
        let reflects = swarm.allows(Feature::Reflection);
        match class {
            Id::String => self.string(),
            Id::Class if reflects && self.era.oldest >= 49 => self.class_literal(),
            Id::MethodType if reflects && swarm.has(Flavor::Dynamic) && self.era.oldest >= 51 => {
                self.method_type();
            }
            _ => return false,
        }
        for &ty in parameters {
            if ty == CLASS { self.class_literal() } else { self.object(ty) }
        }
        let descriptor = self.plan.method_descriptor(parameters, Some(result));
        let method = self.plan.method_ref(class, name, &descriptor);
        self.emit(Insn::Const(Op::Invokevirtual, method), 1 + parameters.len(), Some(result));
        self.log();
        true
    }

    pub(super) fn class_literal(&mut self) {
        let ty = self.any_reference();
        self.ldc(self.plan.constant(ty), CLASS);
    }

    pub(super) fn method_type(&mut self) {
        let (parameter, result) = (self.any_type(), self.any_type());
        let descriptor = self.plan.method_descriptor(&[parameter], Some(result));
        self.ldc(Const::MethodType(descriptor), METHOD_TYPE);
    }

    /// Boxes a number, and takes it out as another type.
    pub(super) fn rebox(&mut self) -> bool {
        let [(from, _, class), (to, keyword, _)] = [(); 2].map(|()| *self.choices.pick(NUMBERS));
        let method = |name: &str, ty: String| Const::member(Tag::Methodref, class, name, ty);
        self.value(Ty::Primitive(from));
        let boxing = method("valueOf", format!("({})L{class};", char::from(from)));
        self.emit(Insn::Const(Op::Invokestatic, boxing), 1, Some(Ty::OBJECT));
        let unboxing = method(&format!("{keyword}Value"), format!("(){}", char::from(to)));
        self.emit(Insn::Const(Op::Invokevirtual, unboxing), 1, Some(Ty::Primitive(to)));
        self.log();
        true
    }
}
