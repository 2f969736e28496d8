//! What each instruction does to a frame (JVMS 4.10.1.9), for both verifiers.

use super::Method;
use super::constraints::array_element;
use super::listing::Listing;
use super::types::Type;
use crate::classfile::{Effect, Instruction, Op};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::require;

/// The type for each letter of the opcode table that stands for exactly one; top for the others.
const LETTERS: &[Type; 256] = &{
    let mut table = [Type::TOP; 256];
    table[b'I' as usize] = Type::INT;
    table[b'J' as usize] = Type::LONG;
    table[b'F' as usize] = Type::FLOAT;
    table[b'D' as usize] = Type::DOUBLE;
    table[b'N' as usize] = Type::NULL;
    table[b'O' as usize] = Type::OBJECT;
    table[b'T' as usize] = Type::THROWABLE;
    table[b'i' as usize] = Type::INT.array(1);
    table[b'l' as usize] = Type::LONG.array(1);
    table[b'f' as usize] = Type::FLOAT.array(1);
    table[b'd' as usize] = Type::DOUBLE.array(1);
    table[b'c' as usize] = Type::CHAR.array(1);
    table[b's' as usize] = Type::SHORT.array(1);
    table[b'a' as usize] = Type::OBJECT.array(1);
    table
};

#[inline]
fn lettered(letter: u8) -> Type {
    LETTERS[usize::from(letter)]
}

impl Method<'_, '_> {
    /// Applies an instruction whose operands have been checked. Where control goes next is the
    /// caller's concern.
    #[inline(always)]
    pub(super) fn apply(&mut self, listing: &Listing, insn: Instruction) -> Result<(), Fault> {
        match *insn.op.effect() {
            Effect::Stack { pops, push } => {
                for &letter in pops.iter().rev() {
                    self.pop_lettered(insn.op, letter)?;
                }
                push.map_or(Ok(()), |letter| self.push(lettered(letter)))
            }
            Effect::Load(letter) => {
                let found = self.read_local(insn.index, letter)?;
                self.push(found)
            }
            Effect::Store(letter) => {
                let value = match letter {
                    b'R' => self
                        .pop_where("reference", |t| t.is_reference() || t.subroutine().is_some())?,
                    _ => self.pop(lettered(letter))?,
                };
                let index = insn.index.into();
                self.locals_changed |= self.frame.local(index) != value;
                self.frame.set_local(index, value);
                Ok(())
            }
            Effect::Other => self.apply_other(listing, insn),
        }
    }

    #[inline(always)]
    fn pop_lettered(&mut self, op: Op, letter: u8) -> Result<Type, Fault> {
        match letter {
            _ if lettered(letter) != Type::TOP => self.pop(lettered(letter)),
            b'R' => {
                // 4.10.2.4 lets nothing use an uninitialized object; 4.10.1.9 takes any reference.
                let any = !self.cx.inferring || matches!(op, Op::Ifnull | Op::Ifnonnull);
                self.pop_where("reference", |t| t.is_reference() && (any || !t.is_uninitialized()))
            }
            b'[' => self.pop_where("an array", |t| t.is_array() || t == Type::NULL),
            _ => self.pop_where("byte[] or boolean[]", |t| {
                t == Type::NULL || matches!(t.component(), Some(Type::BYTE | Type::BOOLEAN))
            }),
        }
    }

    /// `loadIsTypeSafe`
    #[inline(always)]
    fn read_local(&self, index: u16, letter: u8) -> Result<Type, Fault> {
        let found = self.frame.local(index.into());
        let fits = (letter == b'R' && found.is_reference())
            | (letter != b'R' && found == lettered(letter));
        if fits { Ok(found) } else { Err(self.wrong_local(index, letter)) }
    }

    #[cold]
    fn wrong_local(&self, index: u16, letter: u8) -> Fault {
        let expected =
            if letter == b'R' { "reference".into() } else { self.cx.show(lettered(letter)) };
        let found = self.frame.local(index.into());
        self.wrong_type(Rule::CODE_LOCAL_TYPE, self.local_named(), &expected, found)
    }

    /// The local that the current instruction uses, by its number in the class file.
    pub(super) fn local_named(&self) -> String {
        let insn = Instruction::decode(self.code.code, self.offset.unwrap_or(0));
        format!("local {}", insn.map_or(0, |insn| insn.index))
    }

    #[inline(always)]
    fn apply_other(&mut self, listing: &Listing, insn: Instruction) -> Result<(), Fault> {
        let Instruction { op, index, value, .. } = insn;
        let result = match op {
            Op::Getstatic | Op::Putstatic | Op::Getfield | Op::Putfield => {
                return self.access_field(insn);
            }
            Op::Invokevirtual
            | Op::Invokespecial
            | Op::Invokestatic
            | Op::Invokeinterface
            | Op::Invokedynamic => {
                return self.invoke(listing, insn);
            }
            Op::Pop | Op::Pop2 => {
                let start = self.whole_values(0, if op == Op::Pop { 1 } else { 2 })?;
                self.frame.stack.truncate(start);
                return Ok(());
            }
            Op::Dup => return self.duplicate(1, 0),
            Op::DupX1 => return self.duplicate(1, 1),
            Op::DupX2 => return self.duplicate(1, 2),
            Op::Dup2 => return self.duplicate(2, 0),
            Op::Dup2X1 => return self.duplicate(2, 1),
            Op::Dup2X2 => return self.duplicate(2, 2),
            Op::Swap => {
                let (top, below) = (self.whole_values(0, 1)?, self.whole_values(1, 1)?);
                self.frame.stack.swap(top, below);
                return Ok(());
            }
            Op::Iinc => return self.read_local(index, b'I').map(drop),
            Op::Ireturn => return self.return_value(op, |result| result == Type::INT),
            Op::Lreturn => return self.return_value(op, |result| result == Type::LONG),
            Op::Freturn => return self.return_value(op, |result| result == Type::FLOAT),
            Op::Dreturn => return self.return_value(op, |result| result == Type::DOUBLE),
            Op::Areturn => return self.return_value(op, Type::is_class_or_array),
            Op::Return => return self.return_void(),
            Op::Ldc | Op::LdcW | Op::Ldc2W => self.cx.loadable(index).unwrap_or(Type::TOP),
            Op::Aaload => {
                self.pop(Type::INT)?;
                self.pop(Type::OBJECT.array(1))?.component().unwrap_or(Type::NULL)
            }
            Op::New => self.allocate(insn)?,
            Op::Newarray => {
                self.pop(Type::INT)?;
                array_element(value).unwrap_or(Type::INT).array(1)
            }
            Op::Anewarray => {
                self.pop(Type::INT)?;
                let component = self.cx.class_type(index);
                component.array(u32::from(component.dimensions() < 255))
            }
            Op::Multianewarray => {
                (0..value).try_for_each(|_| self.pop(Type::INT).map(drop))?;
                self.cx.class_type(index)
            }
            Op::Checkcast => {
                self.pop(Type::OBJECT)?;
                self.cx.class_type(index)
            }
            Op::Jsr | Op::JsrW => Type::return_address(insn.target(value) as u16),
            // `ret` changes no type.
            _ => return Ok(()),
        };
        self.push(result)
    }

    /// Copies the top `count` slots to beneath the `under` slots that lie below them.
    #[inline(always)]
    fn duplicate(&mut self, count: usize, under: usize) -> Result<(), Fault> {
        let copied = self.whole_values(0, count)?;
        let beneath = self.whole_values(count, under)?;
        self.frame.stack.extend_from_within(copied..copied + count);
        if under > 0 {
            self.frame.stack[beneath..].rotate_right(count);
        }
        self.check_depth(self.frame.stack.len())
    }

    #[inline]
    fn return_value(&mut self, op: Op, fits: fn(Type) -> bool) -> Result<(), Fault> {
        match self.result {
            Some(result) if fits(result) => self.pop(result).map(drop),
            _ => Err(self.wrong_return(op)),
        }
    }

    fn return_void(&self) -> Result<(), Fault> {
        if self.result.is_some() {
            return Err(self.wrong_return(Op::Return));
        }
        require!(
            !self.frame.this_uninitialized,
            OBJECT_RETURN_BEFORE_INIT,
            "`this` may still be uninitialized"
        );
        Ok(())
    }

    #[cold]
    fn wrong_return(&self, op: Op) -> Fault {
        let result = self.result.map_or("void".into(), |result| self.cx.show(result));
        Fault::new(Rule::CODE_RETURN_TYPE, format_args!("{op} in a method that returns {result}"))
    }

    fn allocate(&mut self, insn: Instruction) -> Result<Type, Fault> {
        let made = Type::uninitialized(insn.offset as u16);
        self.cx.spend(self.size())?;
        let on_stack = self.frame.stack.contains(&made);
        if (on_stack || self.frame.locals.contains(&made))
            && (self.cx.inferring || !self.cx.deviates(Deviation::REPEATED_NEW_ACCEPTED))
        {
            require!(
                !on_stack,
                OBJECT_REPEATED_NEW,
                "an object from this `new` is still on the stack"
            );
            self.frame.substitute(made, Type::TOP);
            self.locals_changed = true;
        }
        Ok(made)
    }
}
