//! The static constraints on code (JVMS 4.9.1), which hold whether or not it can be reached.

use super::Method;
use super::listing::Listing;
use super::types::Type;
use crate::classfile::{DecodeError, Effect, Escaped, Instruction, Op, Operands, Tag, descriptor};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::verify::Fault;
use crate::verify::fault::{fail, require};

/// The element types of `newarray`, from type code 4 on.
pub(super) fn array_element(code: i32) -> Option<Type> {
    const ELEMENTS: [Type; 8] = [
        Type::BOOLEAN,
        Type::CHAR,
        Type::FLOAT,
        Type::DOUBLE,
        Type::BYTE,
        Type::SHORT,
        Type::INT,
        Type::LONG,
    ];
    ELEMENTS.get(usize::try_from(code - 4).ok()?).copied()
}

/// Which static constraints concern an opcode. A table, since branching on it is slow.
#[derive(Clone, Copy)]
struct Needs {
    /// How many local variables it uses.
    locals: u8,
    other_checks: bool,
}

const NEEDS: &[Needs; Op::ALL.len()] = &{
    let mut table = [Needs { locals: 0, other_checks: false }; Op::ALL.len()];
    let mut at = 0;
    while at < table.len() {
        let op = Op::ALL[at];
        table[at].locals = match op.effect() {
            Effect::Load(b'J' | b'D') | Effect::Store(b'J' | b'D') => 2,
            Effect::Load(_) | Effect::Store(_) => 1,
            _ => matches!(op, Op::Iinc | Op::Ret) as u8,
        };
        table[at].other_checks = matches!(op, Op::Jsr | Op::Ret)
            || !matches!(
                op.operands(),
                Operands::None
                    | Operands::Implicit(_)
                    | Operands::Local
                    | Operands::Increment
                    | Operands::Byte
                    | Operands::Short
                    | Operands::Branch
            );
        at += 1;
    }
    table
};

/// The local variables that an instruction reads or writes.
#[inline]
pub(super) fn locals_used(insn: Instruction) -> std::ops::Range<usize> {
    let first = usize::from(insn.index);
    first..first + usize::from(NEEDS[insn.op as usize].locals)
}

impl Method<'_, '_> {
    /// Reports a fault of verification as a ClassFormatError, in a dialect that does.
    pub(super) fn format_error(&self, fault: Fault, deviation: Deviation) -> Fault {
        if self.cx.deviates(deviation) {
            fault.with_error(ErrorClass::ClassFormatError)
        } else {
            fault
        }
    }

    /// Calls `each` with the position of every instruction to which `insn` can jump.
    #[inline(always)]
    pub(super) fn for_each_target(
        &mut self,
        listing: &Listing,
        insn: Instruction,
        mut each: impl FnMut(&mut Self, usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if !insn.op.jumps() {
            return Ok(());
        }
        let cases = insn.switch(self.code.code).into_iter().flat_map(|switch| switch.cases());
        for relative in [insn.value].into_iter().chain(cases.map(|(_, relative)| relative)) {
            let offset = insn.target(relative);
            let Some(position) = listing.position(offset) else {
                fail!(CODE_BRANCH_TARGET, "no instruction starts at offset {offset}");
            };
            each(self, position)?;
        }
        Ok(())
    }

    /// Checks the operands of one instruction, apart from its branch targets.
    #[inline(always)]
    pub(super) fn check_operands(&mut self, insn: Instruction) -> Result<(), Fault> {
        let (used, max_locals) = (locals_used(insn), self.code.max_locals);
        require!(
            used.is_empty() | (used.end <= max_locals.into()),
            CODE_LOCAL_INDEX,
            "it uses local variable {}, and max_locals is {max_locals}",
            used.end - 1
        );
        if NEEDS[insn.op as usize].other_checks { self.check_other_operands(insn) } else { Ok(()) }
    }

    #[inline(always)]
    fn check_other_operands(&mut self, insn: Instruction) -> Result<(), Fault> {
        let Instruction { op, index, value, .. } = insn;
        match op {
            Op::Jsr | Op::JsrW | Op::Ret => {
                require!(
                    self.cx.inferring,
                    CODE_SUBROUTINE_VERSION,
                    "type checking does not allow {op}"
                );
            }
            Op::Wide => fail!(CODE_OPCODE, "{}", DecodeError::Opcode(value as u8)),
            Op::Tableswitch | Op::Lookupswitch => self.check_switch(insn)?,
            Op::Ldc | Op::LdcW | Op::Ldc2W => {
                let fits =
                    self.cx.loadable(index).is_some_and(|t| t.is_two_word() == (op == Op::Ldc2W));
                require!(
                    fits,
                    CODE_LDC_KIND,
                    "{op} cannot load {}",
                    Fault::describe(index, self.cx.file.tag(index))
                );
            }
            Op::Getstatic | Op::Putstatic | Op::Getfield | Op::Putfield => {
                self.require_kind(index, &[Tag::Fieldref])?;
                self.check_descriptor(self.cx.reference(index).descriptor)?;
            }
            Op::Invokevirtual
            | Op::Invokespecial
            | Op::Invokestatic
            | Op::Invokeinterface
            | Op::Invokedynamic => {
                self.check_call(insn)?;
            }
            Op::Newarray => require!(
                array_element(value).is_some(),
                CODE_NEWARRAY_TYPE,
                "{value} is not an array type code"
            ),
            Op::Checkcast | Op::Instanceof => self.require_kind(index, &[Tag::Class])?,
            Op::New | Op::Anewarray | Op::Multianewarray => {
                self.require_kind(index, &[Tag::Class])?;
                let named = self.cx.class_type(index);
                let (has, shown) = (named.dimensions(), || self.cx.show(named));
                match op {
                    Op::New => require!(has == 0, CODE_NEW_ARRAY, "{} is an array type", shown()),
                    Op::Anewarray => require!(
                        has < 255
                            || (!self.cx.inferring
                                && self.cx.deviates(Deviation::ANEWARRAY_DIMENSIONS_UNCHECKED)),
                        CODE_ARRAY_DIMENSIONS,
                        "the array would have 256 dimensions"
                    ),
                    _ => require!(
                        (1..=has).contains(&(value as u32)),
                        CODE_MULTIANEWARRAY_DIMENSIONS,
                        "it makes {value} dimension(s) of {}",
                        shown()
                    ),
                }
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn require_kind(&self, index: u16, kinds: &[Tag]) -> Result<(), Fault> {
        match self.cx.file.tag(index) {
            Some(tag) if kinds.contains(&tag) => Ok(()),
            found => Err(Fault::wrong_constant(Rule::CODE_CONSTANT_KIND, index, found, kinds)),
        }
    }

    /// What HotSpot 8 leaves out of format checking, and makes up for in its type checker.
    #[inline(always)]
    pub(super) fn check_descriptor(&self, index: u16) -> Result<(), Fault> {
        let is_due = self.cx.lax_descriptors && !self.cx.inferring;
        if is_due { self.check_lax_descriptor(index) } else { Ok(()) }
    }

    #[cold]
    fn check_lax_descriptor(&self, index: u16) -> Result<(), Fault> {
        let text = self.cx.file.utf8(index).unwrap_or_default();
        let parameters = descriptor::parameters(text);
        let types = match text {
            [b'(', ..] => parameters.clone().chain([parameters.result()]).collect(),
            _ => vec![text],
        };
        let sound =
            !types.into_iter().filter_map(descriptor::mentioned).any(|name| name.contains(&b'['));
        require!(sound, POOL_DESCRIPTOR, "\"{}\" is not a valid descriptor", Escaped(text));
        Ok(())
    }

    fn check_switch(&self, insn: Instruction) -> Result<(), Fault> {
        let Some(switch) = insn.switch(self.code.code) else { return Ok(()) };
        let padded = self.cx.major < 51
            && switch.padding.iter().any(|&byte| byte != 0)
            && self.cx.deviates(Deviation::SWITCH_PADDING_CHECKED);
        require!(!padded, CODE_RESERVED_OPERAND, "the padding of the switch is not zero");
        let increasing = switch.cases().is_sorted_by(|(left, _), (right, _)| left < right);
        require!(increasing, CODE_SWITCH_ORDER, "the keys do not increase");
        Ok(())
    }

    #[inline(always)]
    fn check_call(&mut self, insn: Instruction) -> Result<(), Fault> {
        let Instruction { op, index, value, .. } = insn;
        let kinds: &[Tag] = match op {
            Op::Invokeinterface => &[Tag::InterfaceMethodref],
            Op::Invokedynamic => &[Tag::InvokeDynamic],
            Op::Invokespecial | Op::Invokestatic if self.cx.major >= 52 => {
                &[Tag::Methodref, Tag::InterfaceMethodref]
            }
            _ => &[Tag::Methodref],
        };
        self.require_kind(index, kinds)?;
        let callee = self.cx.reference(index);
        self.check_descriptor(callee.descriptor)?;
        if callee.name.starts_with(b"<") {
            let legal = op == Op::Invokespecial
                && callee.name == b"<init>"
                && self.cx.signature(callee.descriptor).result.is_none();
            require!(legal, CODE_SPECIAL_CALL, "{op} cannot call this {}", Escaped(callee.name));
        }
        match op {
            Op::Invokeinterface => {
                let (count, slots) =
                    (value as u32 >> 8, self.cx.signature(callee.descriptor).slots + 1);
                require!(
                    count == slots,
                    CODE_INVOKEINTERFACE_COUNT,
                    "the count is {count}, and the operands take {slots}"
                );
                require!(
                    value & 0xff == 0,
                    CODE_RESERVED_OPERAND,
                    "the last operand byte is not zero"
                );
            }
            Op::Invokedynamic => require!(
                value == 0,
                CODE_RESERVED_OPERAND,
                "the last two operand bytes are not zero"
            ),
            Op::Invokespecial if callee.name != b"<init>" => {
                self.check_special_class(index, callee.class)?
            }
            _ => {}
        }
        Ok(())
    }
}
