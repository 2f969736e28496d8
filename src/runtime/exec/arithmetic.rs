//! The instructions that use nothing but their frame (JVMS 6.5).
//!
//! Rust's casts, float operators and wrapping integer operations are exactly Java's.

use std::cmp::Ordering;

use super::frame::Frame;
use crate::classfile::Op;
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::object::{Operand, Value};

impl<'w> Frame<'w> {
    #[inline(always)]
    fn unary<A: Operand<'w>, R: Operand<'w>>(&mut self, operation: impl FnOnce(A) -> R) {
        let operand = self.pop();
        self.push(operation(operand));
    }

    #[inline(always)]
    fn binary<A: Operand<'w>, R: Operand<'w>>(&mut self, operation: impl FnOnce(A, A) -> R) {
        let (left, right) = self.pop_pair();
        self.push(operation(left, right));
    }

    /// The operation masks the distance.
    #[inline(always)]
    fn shift<A: Operand<'w>>(&mut self, operation: impl FnOnce(A, u32) -> A) {
        let (value, distance): (A, i32) = self.pop_pair();
        self.push(operation(value, distance as u32));
    }

    #[inline(always)]
    fn divide<A>(&mut self, operation: impl FnOnce(A, A) -> A) -> Result<(), Failure>
    where
        A: Operand<'w> + Default + PartialEq,
    {
        let (dividend, divisor) = self.pop_pair();
        if divisor == A::default() {
            broken!(EXEC_DIVIDE_BY_ZERO, "the divisor is zero");
        }
        self.push(operation(dividend, divisor));
        Ok(())
    }

    #[inline(always)]
    fn compare<A: Operand<'w> + PartialOrd>(&mut self, unordered: Ordering) {
        self.binary(|a: A, b| a.partial_cmp(&b).unwrap_or(unordered) as i32);
    }

    /// Executes a constant, stack, arithmetic or conversion instruction.
    #[inline(always)]
    pub(super) fn compute(&mut self, op: Op, value: i32) -> Result<(), Failure> {
        use Op::*;
        let beyond = |first: Op| op as i32 - first as i32;
        match op {
            Nop => {}
            AconstNull => self.push(Value::NULL),
            IconstM1 | Iconst0 | Iconst1 | Iconst2 | Iconst3 | Iconst4 | Iconst5 => {
                self.push(beyond(Iconst0));
            }
            Lconst0 | Lconst1 => self.push(i64::from(beyond(Lconst0))),
            Fconst0 | Fconst1 | Fconst2 => self.push(beyond(Fconst0) as f32),
            Dconst0 | Dconst1 => self.push(f64::from(beyond(Dconst0))),
            Bipush | Sipush => self.push(value),

            Pop => _ = self.pop_sized(1),
            Pop2 => _ = self.pop_sized(2),
            Dup | DupX1 | DupX2 => self.duplicate(1, beyond(Dup) as usize),
            Dup2 | Dup2X1 | Dup2X2 => self.duplicate(2, beyond(Dup2) as usize),
            Swap => self.sink(1, 1),

            Iadd => self.binary(i32::wrapping_add),
            Ladd => self.binary(i64::wrapping_add),
            Fadd => self.binary(|a: f32, b| a + b),
            Dadd => self.binary(|a: f64, b| a + b),
            Isub => self.binary(i32::wrapping_sub),
            Lsub => self.binary(i64::wrapping_sub),
            Fsub => self.binary(|a: f32, b| a - b),
            Dsub => self.binary(|a: f64, b| a - b),
            Imul => self.binary(i32::wrapping_mul),
            Lmul => self.binary(i64::wrapping_mul),
            Fmul => self.binary(|a: f32, b| a * b),
            Dmul => self.binary(|a: f64, b| a * b),
            Idiv => self.divide(i32::wrapping_div)?,
            Ldiv => self.divide(i64::wrapping_div)?,
            Fdiv => self.binary(|a: f32, b| a / b),
            Ddiv => self.binary(|a: f64, b| a / b),
            Irem => self.divide(i32::wrapping_rem)?,
            Lrem => self.divide(i64::wrapping_rem)?,
            Frem => self.binary(|a: f32, b| a % b),
            Drem => self.binary(|a: f64, b| a % b),
            Ineg => self.unary(i32::wrapping_neg),
            Lneg => self.unary(i64::wrapping_neg),
            Fneg => self.unary(|a: f32| -a),
            Dneg => self.unary(|a: f64| -a),

            Ishl => self.shift(i32::wrapping_shl),
            Lshl => self.shift(i64::wrapping_shl),
            Ishr => self.shift(i32::wrapping_shr),
            Lshr => self.shift(i64::wrapping_shr),
            Iushr => self.shift(|a: i32, by| (a as u32).wrapping_shr(by) as i32),
            Lushr => self.shift(|a: i64, by| (a as u64).wrapping_shr(by) as i64),
            Iand => self.binary(|a: i32, b| a & b),
            Land => self.binary(|a: i64, b| a & b),
            Ior => self.binary(|a: i32, b| a | b),
            Lor => self.binary(|a: i64, b| a | b),
            Ixor => self.binary(|a: i32, b| a ^ b),
            Lxor => self.binary(|a: i64, b| a ^ b),

            I2l => self.unary(|a: i32| i64::from(a)),
            I2f => self.unary(|a: i32| a as f32),
            I2d => self.unary(|a: i32| f64::from(a)),
            L2i => self.unary(|a: i64| a as i32),
            L2f => self.unary(|a: i64| a as f32),
            L2d => self.unary(|a: i64| a as f64),
            F2i => self.unary(|a: f32| a as i32),
            F2l => self.unary(|a: f32| a as i64),
            F2d => self.unary(|a: f32| f64::from(a)),
            D2i => self.unary(|a: f64| a as i32),
            D2l => self.unary(|a: f64| a as i64),
            D2f => self.unary(|a: f64| a as f32),
            I2b => self.unary(|a: Value| a.narrowed(b"B")),
            I2c => self.unary(|a: Value| a.narrowed(b"C")),
            I2s => self.unary(|a: Value| a.narrowed(b"S")),

            Lcmp => self.compare::<i64>(Ordering::Equal),
            Fcmpl => self.compare::<f32>(Ordering::Less),
            Fcmpg => self.compare::<f32>(Ordering::Greater),
            Dcmpl => self.compare::<f64>(Ordering::Less),
            Dcmpg => self.compare::<f64>(Ordering::Greater),

            _ => return Err(Stop::unverified().into()),
        }
        Ok(())
    }

    /// Pops the operands of a conditional branch, and tells whether it is taken.
    #[inline(always)]
    pub(super) fn test(&mut self, op: Op) -> bool {
        use Op::*;
        let (left, right): (i32, i32) = match op {
            Ifnull | Ifnonnull => return self.pop::<Value>().object().is_none() == (op == Ifnull),
            IfAcmpeq | IfAcmpne => {
                let (left, right): (Value, Value) = self.pop_pair();
                return (left.object() == right.object()) == (op == IfAcmpeq);
            }
            Ifeq | Ifne | Iflt | Ifge | Ifgt | Ifle => (self.pop(), 0),
            _ => self.pop_pair(),
        };
        match op {
            Ifeq | IfIcmpeq => left == right,
            Ifne | IfIcmpne => left != right,
            Iflt | IfIcmplt => left < right,
            Ifge | IfIcmpge => left >= right,
            Ifgt | IfIcmpgt => left > right,
            _ => left <= right,
        }
    }
}
