//! The instructions that use fields and methods (JVMS 4.10.1.8, 4.10.1.9).

use super::Method;
use super::constants::Reference;
use super::listing::Listing;
use super::types::Type;
use crate::classfile::{Escaped, Instruction, Op, Tag, flags};
use crate::rules::{Deviation, Rule};
use crate::verify::fault::{fail, require};
use crate::verify::{Definition, Fault};

impl Method<'_, '_> {
    #[inline(always)]
    pub(super) fn access_field(&mut self, insn: Instruction) -> Result<(), Fault> {
        let field = self.cx.reference(insn.index);
        let value = self.cx.signature(field.descriptor).result.unwrap_or(Type::TOP);
        let owner = self.cx.class_type(field.class);
        if owner.is_array() && !self.cx.inferring {
            let deviation = match insn.op {
                Op::Getfield | Op::Putfield => Deviation::ARRAY_FIELD_REJECTED,
                _ => Deviation::ARRAY_STATIC_FIELD_REJECTED,
            };
            require!(
                !self.cx.deviates(deviation),
                CODE_CONSTANT_KIND,
                "the field's class is an array type"
            );
        }
        match insn.op {
            Op::Getstatic => self.push(value),
            Op::Putstatic => self.pop(value).map(drop),
            Op::Getfield => {
                let target = self.pop(owner)?;
                self.check_protected(field, owner, target, false)?;
                self.push(value)
            }
            _ => {
                if self.cx.inferring
                    && self.frame.stack.last() == Some(&Type::UNINITIALIZED_THIS)
                    && self.put_before_init(field, owner).is_ok()
                    && self.cx.deviates(Deviation::UNINITIALIZED_THIS_STORED)
                {
                    self.frame.stack.pop();
                    self.push(self.cx.this)?;
                }
                if self.cx.inferring {
                    self.widen_upwards(&[owner, value])?;
                }
                self.pop(value)?;
                if self.frame.stack.pop_if(|top| *top == Type::UNINITIALIZED_THIS).is_some() {
                    return self.put_before_init(field, owner);
                }
                let target = self.pop(owner)?;
                self.check_protected(field, owner, target, false)
            }
        }
    }

    fn put_before_init(&self, field: Reference, owner: Type) -> Result<(), Fault> {
        let descriptor = self.cx.file.utf8(field.descriptor).unwrap_or_default();
        let declared =
            owner == self.cx.this && self.cx.class.fields.get(field.name, descriptor).is_some();
        require!(
            declared,
            OBJECT_PUTFIELD_BEFORE_INIT,
            "`this` is uninitialized, and {}.{} is not a field that this class declares",
            self.cx.show(owner),
            Escaped(field.name)
        );
        Ok(())
    }

    #[inline(always)]
    pub(super) fn invoke(&mut self, listing: &Listing, insn: Instruction) -> Result<(), Fault> {
        let callee = self.cx.reference(insn.index);
        let signature = self.cx.signature(callee.descriptor);
        if self.cx.inferring {
            let receiver = match insn.op {
                Op::Invokevirtual | Op::Invokeinterface => Some(self.cx.class_type(callee.class)),
                Op::Invokespecial if callee.name != b"<init>" => Some(self.cx.this),
                _ => None,
            };
            let parameters = &self.cx.tables.parameters[signature.parameters()];
            self.widen_upwards(&[receiver.as_slice(), parameters].concat())?;
        }
        for at in signature.parameters().rev() {
            self.pop(self.cx.tables.parameters[at])?;
        }
        match insn.op {
            Op::Invokespecial if callee.name == b"<init>" => self.initialize(listing, callee)?,
            Op::Invokespecial => drop(self.pop(self.cx.this)?),
            Op::Invokevirtual | Op::Invokeinterface => {
                let owner = self.cx.class_type(callee.class);
                let target = self.pop(owner)?;
                if insn.op == Op::Invokevirtual {
                    self.check_protected(callee, owner, target, true)?;
                }
            }
            _ => {}
        }
        signature.result.map_or(Ok(()), |result| self.push(result))
    }

    fn initialize(&mut self, listing: &Listing, constructor: Reference) -> Result<(), Fault> {
        let owner = self.cx.class_type(constructor.class);
        let target = self.pop_any()?;
        let initialized = if target == Type::UNINITIALIZED_THIS {
            let superclass = self.cx.class_type(self.cx.file.super_class);
            require!(
                owner == self.cx.this || owner == superclass,
                OBJECT_WRONG_SUPER_CONSTRUCTOR,
                "{} is neither this class nor its direct superclass",
                self.cx.show(owner)
            );
            self.frame.this_uninitialized = false;
            self.cx.this
        } else if let Some(new) = target.new_offset().and_then(|offset| listing.new_at(offset)) {
            let made = match self.cx.file.tag(new.index) {
                Some(Tag::Class) => self.cx.class_type(new.index),
                _ => Type::TOP,
            };
            require!(
                made == owner,
                OBJECT_WRONG_CONSTRUCTOR,
                "the constructor is of {}, and the object is a new {}",
                self.cx.show(owner),
                self.cx.show(made)
            );
            match self.check_protected(constructor, owner, made, true) {
                Err(_)
                    if self.cx.inferring
                        && self.cx.deviates(Deviation::PROTECTED_CONSTRUCTOR_UNCHECKED) => {}
                checked => checked?,
            }
            made
        } else {
            let rule = if target.is_reference() {
                Rule::OBJECT_ALREADY_INITIALIZED
            } else {
                Rule::CODE_OPERAND_TYPE
            };
            let slot = format!("stack {}", self.frame.stack.len());
            return Err(self.wrong_type(rule, slot, "an uninitialized object", target));
        };
        self.cx.spend(self.size())?;
        self.frame.substitute(target, initialized);
        self.locals_changed = true;
        self.just_initialized = true;
        Ok(())
    }

    /// `validSpecialMethodClassType`, for the method reference at `index`.
    pub(super) fn check_special_class(&mut self, index: u16, class: u16) -> Result<(), Fault> {
        let (file, owner) = (self.cx.file, self.cx.class_type(class));
        let is_superclass = owner == self.cx.class_type(file.super_class);
        if owner == self.cx.this || (is_superclass && !self.cx.class.is_interface()) {
            return Ok(());
        }
        self.cx.spend(file.interfaces.len())?;
        let is_superinterface =
            file.interfaces.iter().any(|&index| self.cx.class_type(index) == owner);
        let in_interface = file.tag(index) == Some(Tag::InterfaceMethodref);
        let legal = if is_superinterface || is_superclass {
            !(self.cx.inferring && self.cx.deviates(Deviation::OLD_SPECIAL_INTERFACE_REJECTED))
        } else if self.cx.inferring {
            self.cx.names_superclass(owner) || !self.cx.class.rooted
        } else if !self.cx.is_assignable(self.cx.this, owner)? {
            false
        } else if self.cx.load(owner)?.is_some_and(|owner| owner.is_interface()) {
            !in_interface && self.cx.deviates(Deviation::SPECIAL_ANY_INTERFACE)
        } else {
            !(in_interface && self.cx.deviates(Deviation::SPECIAL_INTERFACE_REF_TO_CLASS))
        };
        require!(
            legal,
            CODE_INVOKESPECIAL_CLASS,
            "{} is not this class, a superclass or a direct superinterface",
            self.cx.show(owner)
        );
        Ok(())
    }

    /// `passesProtectedCheck`. As 4.9.2 says, it also covers a member that `owner` only inherits.
    #[inline(always)]
    fn check_protected(
        &mut self,
        member: Reference,
        owner: Type,
        target: Type,
        is_method: bool,
    ) -> Result<(), Fault> {
        if target == self.cx.this || !self.cx.names_superclass(owner) {
            return self.cx.spend(0);
        }
        self.check_superclass_member(member, owner, target, is_method)
    }

    #[inline(never)]
    fn check_superclass_member(
        &mut self,
        member: Reference,
        owner: Type,
        target: Type,
        is_method: bool,
    ) -> Result<(), Fault> {
        let Some(named) = self.cx.load(owner)? else { return Ok(()) };
        let class = self.cx.class;
        let descriptor = self.cx.file.utf8(member.descriptor).unwrap_or_default();
        let declares = |holder: &Definition| {
            let members = if is_method { &holder.methods } else { &holder.fields };
            members.get(member.name, descriptor).map(|found| found.flags)
        };
        self.cx.spend(class.lineage().count())?;
        let protected = class.lineage().any(|superclass| superclass.is(&named))
            && named.lineage().find_map(|holder| Some((holder, declares(holder)?))).is_some_and(
                |(holder, flags)| {
                    flags & flags::PROTECTED != 0 && !class.shares_package_with(holder)
                },
            );
        if !protected {
            return Ok(());
        }
        let passes = if self.cx.is_assignable(target, self.cx.this)? {
            !(target == Type::OBJECT
                && !self.cx.inferring
                && self.cx.deviates(Deviation::PROTECTED_OBJECT_IN_INTERFACE))
        } else {
            target.is_array()
                && owner == Type::OBJECT
                && member.name == b"clone"
                && self.cx.deviates(Deviation::ARRAY_CLONE_IS_PUBLIC)
        };
        if !passes {
            fail!(
                CODE_PROTECTED_ACCESS,
                "{}.{} is protected in another package, and {} is not a {}",
                self.cx.show(owner),
                Escaped(member.name),
                self.cx.show(target),
                class.name
            );
        }
        Ok(())
    }
}
