//! Whether a method expects a linkage error, as code does that probes for an optional library.

use std::cell::OnceCell;
use std::ops::Range;

use crate::classfile::{ClassFile, Code, Instruction, Instructions, Op};
use crate::rules::ErrorClass;

/// Handlers for these also clean up, as those of `try` with resources do, and then throw again.
const CATCH_ALL: [&[u8]; 2] = [b"java/lang/Throwable", b"java/lang/Error"];

/// The handlers of one method, read once they are asked about.
pub(super) struct Guards<'a> {
    file: &'a ClassFile<'a>,
    code: Code<'a>,
    handlers: OnceCell<Vec<(Range<u32>, &'a [u8])>>,
}

impl<'a> Guards<'a> {
    pub fn new(file: &'a ClassFile<'a>, code: Code<'a>) -> Guards<'a> {
        Guards { file, code, handlers: OnceCell::new() }
    }

    /// The work of one question, in look-ups of a member.
    pub fn cost(&self) -> usize {
        self.handlers().len() / 16
    }

    /// Whether a handler deals with an error that the instruction at `offset` throws.
    pub fn catch(&self, error: ErrorClass, offset: u32) -> bool {
        let mut covering = self.handlers().iter().filter(|(range, _)| range.contains(&offset));
        covering.any(|(_, caught)| CATCH_ALL.contains(caught) || is_a(error, caught))
    }

    fn handlers(&self) -> &[(Range<u32>, &'a [u8])] {
        self.handlers.get_or_init(|| {
            let goes_on = OnceCell::new();
            let guards = self.code.handlers().filter_map(|handler| {
                let caught = self.file.class_name(handler.catch_type)?;
                let goes_on = || goes_on.get_or_init(|| ways_on(self.code.code));
                let deals = !CATCH_ALL.contains(&caught)
                    || goes_on().get(usize::from(handler.target)) == Some(&true);
                deals.then_some((handler.start.into()..handler.end.into(), caught))
            });
            guards.collect()
        })
    }
}

/// Whether an error is an instance of a class below Error.
fn is_a(error: ErrorClass, class: &[u8]) -> bool {
    use ErrorClass::*;
    let superclass = |error: &ErrorClass| match error {
        AbstractMethodError | IllegalAccessError | InstantiationError | NoSuchFieldError
        | NoSuchMethodError => Some(IncompatibleClassChangeError),
        UnsupportedClassVersionError => Some(ClassFormatError),
        LinkageError | SecurityException | StackOverflowError => None,
        _ => Some(LinkageError),
    };
    std::iter::successors(Some(error), superclass).any(|it| it.internal_name().as_bytes() == class)
}

/// For each offset, whether some path from there returns or loops, and so does not just throw.
fn ways_on(code: &[u8]) -> Vec<bool> {
    let instructions: Vec<Instruction> = Instructions::new(code).map_while(Result::ok).collect();
    let mut goes_on = vec![false; code.len()];
    for insn in instructions.into_iter().rev() {
        let cases = insn.switch(code).into_iter().flat_map(|switch| switch.cases());
        let jumps = insn.op.jumps().then_some(insn.value).into_iter().chain(cases.map(|it| it.1));
        let is_call = matches!(insn.op, Op::Jsr | Op::JsrW);
        let continues = insn.op.falls_through() || is_call;
        let jumps = jumps.filter(|_| !is_call).map(|relative| insn.target(relative));
        let mut next = jumps.chain(continues.then_some(insn.next.into()));
        goes_on[insn.offset as usize] = (Op::Ireturn..=Op::Return).contains(&insn.op)
            || next.any(|to| to <= insn.offset.into() || goes_on.get(to as usize) == Some(&true));
    }
    goes_on
}
