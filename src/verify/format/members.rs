//! The constraints on fields and methods (JVMS 4.5, 4.6).

use super::Format;
use super::names::Form;
use crate::classfile::layout::{Kind, Location};
use crate::classfile::{Cursor, Escaped, Member, Tag, flags};
use crate::rules::{Deviation, Rule};
use crate::verify::fault::{fail, require};
use crate::verify::{Fault, Members};

impl Format<'_> {
    pub(super) fn fields(&mut self, index: &Members) -> Result<(), Fault> {
        for field in &self.file.fields {
            let name = self.spelled(field.name, Form::Field, Rule::FIELD_NAME)?;
            self.field(field)
                .map_err(|fault| fault.within(format_args!("field {}", Escaped(name))))?;
        }
        if let Some(field) = index.duplicate() {
            let (name, descriptor) = (Escaped(field.name), Escaped(field.descriptor));
            fail!(FIELD_DUPLICATE, "field {name}:{descriptor} is declared twice");
        }
        Ok(())
    }

    fn field(&mut self, field: &Member) -> Result<(), Fault> {
        self.field_flags(field.flags)?;
        let descriptor =
            self.spelled(field.descriptor, Form::FieldDescriptor, Rule::FIELD_DESCRIPTOR)?;
        let file = self.file;
        // 4.7.2: the ConstantValue of an instance field is ignored.
        let table = file.attributes_of(field).filter(|attribute| {
            field.flags & flags::STATIC != 0 || file.utf8(attribute.name) != Some(b"ConstantValue")
        });
        self.attributes(table, Location::Field, |format, kind, info| match kind {
            Kind::ConstantValue => format.constant_value(info, descriptor),
            _ => Ok(()),
        })
    }

    /// Table 4.7.2-A
    fn constant_value(&self, mut info: Cursor, descriptor: &[u8]) -> Result<(), Fault> {
        let tag = match descriptor {
            b"I" | b"S" | b"C" | b"B" | b"Z" => Tag::Integer,
            b"F" => Tag::Float,
            b"J" => Tag::Long,
            b"D" => Tag::Double,
            b"Ljava/lang/String;" => Tag::String,
            _ => fail!(ATTRIBUTE_CONSTANT_VALUE, "type {} has no constants", Escaped(descriptor)),
        };
        self.kind(info.u2()?, &[tag], Rule::ATTRIBUTE_CONSTANT_VALUE)
    }

    pub(super) fn methods(&mut self, index: &Members) -> Result<(), Fault> {
        for (position, method) in self.file.methods.iter().enumerate() {
            let name = self.spelled(method.name, Form::Method, Rule::METHOD_NAME)?;
            let descriptor =
                self.spelled(method.descriptor, Form::MethodDescriptor, Rule::METHOD_DESCRIPTOR)?;
            self.method(position, method, name, descriptor)
                .map_err(|fault| fault.in_method(name, descriptor))?;
        }
        match index.duplicate() {
            Some(method) => Err(Fault::new(Rule::METHOD_DUPLICATE, "the method is declared twice")
                .in_method(method.name, method.descriptor)),
            None => Ok(()),
        }
    }

    fn method(
        &mut self,
        position: usize,
        method: &Member,
        name: &[u8],
        descriptor: &[u8],
    ) -> Result<(), Fault> {
        let is_static = method.flags & flags::STATIC != 0;
        if name.starts_with(b"<") {
            self.special_method(name, descriptor, is_static)?;
        }
        if name != b"<clinit>" {
            self.method_flags(method.flags, name == b"<init>")?;
        }
        let slots = self.parameter_slots(method.descriptor) + usize::from(!is_static);
        require!(slots <= 255, METHOD_PARAMETER_SLOTS, "the method has {slots} parameter slots");

        let needs_code = method.flags & (flags::ABSTRACT | flags::NATIVE) == 0;
        let mut has_code = false;
        self.attributes(
            self.file.attributes_of(method),
            Location::Method,
            |format, kind, info| {
                if kind == Kind::Code {
                    require!(
                        needs_code,
                        METHOD_CODE_FORBIDDEN,
                        "a native or abstract method has code"
                    );
                    has_code = true;
                    format.code(position, info, slots)?;
                }
                Ok(())
            },
        )?;
        require!(has_code || !needs_code, METHOD_CODE_MISSING, "the method has no Code attribute");
        Ok(())
    }

    /// 2.9 and 4.6
    fn special_method(&self, name: &[u8], descriptor: &[u8], is_static: bool) -> Result<(), Fault> {
        require!(descriptor.ends_with(b")V"), METHOD_SPECIAL_VOID, "the method returns a value");
        if name == b"<init>" {
            let legal = !self.in_interface() || self.deviates(Deviation::INTERFACE_INIT_ACCEPTED);
            require!(legal, METHOD_INTERFACE_INIT, "an interface declares a constructor");
        } else if self.major >= 51 {
            let ignored = || self.deviates(Deviation::ODD_CLINIT_IGNORED);
            require!(is_static || ignored(), METHOD_CLINIT_STATIC, "the method is not static");
            require!(
                descriptor == b"()V" || ignored(),
                METHOD_CLINIT_ARGUMENTS,
                "the method has parameters"
            );
        }
        Ok(())
    }
}
