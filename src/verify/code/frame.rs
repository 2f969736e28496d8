//! A type state (JVMS 4.10.1.4), and the checked ways to change it.

use super::Method;
use super::types::Type;
use crate::rules::{Deviation, Rule};
use crate::verify::fault::{fail, require};
use crate::verify::{Fault, Mismatch, MismatchRow};

/// The types of the local variables and operands at one point of a method.
#[derive(Clone, Default)]
pub(super) struct Frame {
    /// Local variables past the end are top, so that a large `max_locals` costs nothing.
    pub locals: Vec<Type>,
    /// Deepest first.
    pub stack: Vec<Type>,
    /// `flagThisUninit`
    pub this_uninitialized: bool,
}

/// Appends a value as the one or two slots that it takes.
#[inline]
pub(super) fn append(slots: &mut Vec<Type>, value: Type) {
    slots.push(value);
    if value.is_two_word() {
        slots.push(Type::TOP);
    }
}

/// How many slots the last value takes.
pub(super) fn last_width(slots: &[Type]) -> usize {
    match slots {
        [.., first, _] if first.is_two_word() => 2,
        _ => 1,
    }
}

impl Frame {
    #[inline]
    pub fn local(&self, index: usize) -> Type {
        self.locals.get(index).copied().unwrap_or(Type::TOP)
    }

    /// `modifyLocalVariable`
    #[inline]
    pub fn set_local(&mut self, index: usize, value: Type) {
        let end = index + 1 + usize::from(value.is_two_word());
        if self.locals.len() < end {
            self.locals.resize(end, Type::TOP);
        }
        self.locals[end - 1] = Type::TOP;
        self.locals[index] = value;
        if index > 0 && self.locals[index - 1].is_two_word() {
            self.locals[index - 1] = Type::TOP;
        }
    }

    /// `substitute`, on the locals and the stack.
    pub fn substitute(&mut self, old: Type, new: Type) {
        for slots in [&mut self.locals, &mut self.stack] {
            slots.iter_mut().for_each(|slot| *slot = if *slot == old { new } else { *slot });
        }
    }
}

impl Method<'_, '_> {
    #[inline(always)]
    pub(super) fn push(&mut self, value: Type) -> Result<(), Fault> {
        append(&mut self.frame.stack, value);
        self.check_depth(self.frame.stack.len())
    }

    #[inline]
    pub(super) fn check_depth(&self, depth: usize) -> Result<(), Fault> {
        let max_stack = self.code.max_stack;
        require!(
            depth <= max_stack.into(),
            CODE_STACK_OVERFLOW,
            "the operand stack grows to {depth}, and max_stack is {max_stack}"
        );
        Ok(())
    }

    /// Pops the value on top, whatever its type and size.
    #[inline(always)]
    pub(super) fn pop_any(&mut self) -> Result<Type, Fault> {
        let stack = &mut self.frame.stack;
        match stack.pop() {
            None => fail!(CODE_STACK_UNDERFLOW, "the operand stack is empty"),
            Some(Type::TOP) => Ok(stack.pop_if(|below| below.is_two_word()).unwrap_or(Type::TOP)),
            Some(found) => Ok(found),
        }
    }

    /// `popMatchingType`
    #[inline(always)]
    pub(super) fn pop(&mut self, expected: Type) -> Result<Type, Fault> {
        let found = self.pop_any()?;
        if found == expected { Ok(found) } else { self.widen(found, expected) }
    }

    fn widen(&mut self, found: Type, expected: Type) -> Result<Type, Fault> {
        match self.cx.is_assignable(found, expected)? {
            true => Ok(found),
            false => Err(self.wrong_operand(
                &self.cx.show(expected),
                found,
                expected.is_class_or_array(),
            )),
        }
    }

    /// Checks the classes of the top operands from the deepest up, if all are of the right kinds.
    /// 4.10.2.2 gives no order, and this is the one in which HotSpot's type inference loads them.
    pub(super) fn widen_upwards(&mut self, expected: &[Type]) -> Result<(), Fault> {
        let widths = expected.iter().map(|it| 1 + usize::from(it.is_two_word()));
        let Some(mut depth) = self.frame.stack.len().checked_sub(widths.clone().sum()) else {
            return Ok(());
        };
        let mut references = Vec::new();
        for (&expected, width) in expected.iter().zip(widths) {
            let found = self.frame.stack[depth];
            match expected.is_class_or_array() && found.is_class_or_array() {
                true => references.push((depth, found, expected)),
                false if self.cx.is_assignable(found, expected)? => {}
                false => return Ok(()),
            }
            depth += width;
        }
        for (depth, found, expected) in references {
            if !self.cx.is_assignable(found, expected)? {
                self.frame.stack.truncate(depth);
                return Err(self.wrong_operand(&self.cx.show(expected), found, true));
            }
        }
        Ok(())
    }

    /// Pops a value that `accepts`, which `expected` describes.
    #[inline(always)]
    pub(super) fn pop_where(
        &mut self,
        expected: &str,
        accepts: impl FnOnce(Type) -> bool,
    ) -> Result<Type, Fault> {
        let found = self.pop_any()?;
        if accepts(found) { Ok(found) } else { Err(self.wrong_operand(expected, found, true)) }
    }

    /// The fault of an operand that has just been popped.
    #[cold]
    pub(super) fn wrong_operand(&self, expected: &str, found: Type, wants_object: bool) -> Fault {
        let rule = match wants_object && found.is_uninitialized() {
            true => Rule::OBJECT_USE_BEFORE_INIT,
            false => Rule::CODE_OPERAND_TYPE,
        };
        self.wrong_type(rule, format!("stack {}", self.frame.stack.len()), expected, found)
    }

    #[cold]
    pub(super) fn wrong_type(
        &self,
        rule: Rule,
        slot: String,
        expected: &str,
        found: Type,
    ) -> Fault {
        let (expected, found) = (expected.to_string(), self.cx.show(found));
        let fault = Fault::new(rule, format_args!("expected {expected}, found {found}"));
        let rows = vec![MismatchRow { slot, expected, found, faulty: true }];
        fault.with_mismatch(Mismatch { frame: None, rows })
    }

    /// Requires the `count` slots that end `above` the top of the stack to be whole values, and
    /// gives where they start.
    #[inline(always)]
    pub(super) fn whole_values(&self, above: usize, count: usize) -> Result<usize, Fault> {
        let stack = &self.frame.stack;
        let Some(start) = stack.len().checked_sub(above + count) else {
            fail!(
                CODE_STACK_UNDERFLOW,
                "the operand stack holds {} of the {} slots needed",
                stack.len(),
                above + count
            );
        };
        for at in (start..start + count).filter(|&at| stack[at] == Type::TOP) {
            let below = stack[..at].last().filter(|below| below.is_two_word());
            match below {
                Some(&value) => require!(
                    at > start,
                    CODE_OPERAND_CATEGORY,
                    "it would split a {}",
                    self.cx.show(value)
                ),
                None => require!(
                    self.cx.deviates(Deviation::TOP_IS_AN_OPERAND),
                    CODE_OPERAND_CATEGORY,
                    "it would move an operand of type top"
                ),
            }
        }
        Ok(start)
    }
}
