//! The format of a Code attribute and of the tables inside it (JVMS 4.7.3, 4.7.12 to 4.7.14).

use super::Format;
use super::attributes::{require_end, too_short};
use super::names::Form;
use crate::classfile::layout::{Kind, Location};
use crate::classfile::{Code, Cursor, Escaped, Handler, Tag, descriptor};
use crate::rules::{Deviation, Rule};
use crate::verify::Fault;
use crate::verify::fault::{fail, require};

/// What identifies a local variable across the two kinds of table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Variable {
    start: u16,
    length: u16,
    slot: u16,
    name: u16,
    /// Whether the entry is in a LocalVariableTypeTable.
    generic: bool,
}

impl Variable {
    /// Orders the fields as one number, which compares without a branch.
    fn key(self) -> u128 {
        let fields = [self.start, self.length, self.slot, self.name, self.generic.into()];
        fields.into_iter().fold(0, |key, field| key << 16 | u128::from(field))
    }
}

impl<'a> Format<'a> {
    pub(super) fn code(
        &mut self,
        method: usize,
        mut info: Cursor<'a>,
        slots: usize,
    ) -> Result<(), Fault> {
        let code = Code::read(&mut info, self.file.narrow_code).map_err(too_short)?;
        require_end(info)?;
        let length = code.code.len();
        require!(
            (1..=65535).contains(&length),
            CODE_LENGTH,
            "the method has {length} bytes of code"
        );
        let max_locals = code.max_locals;
        require!(
            slots <= max_locals.into(),
            CODE_ARGUMENTS_FIT,
            "the arguments take {slots} local variables, and max_locals is {max_locals}"
        );
        for Handler { start, end, target, catch_type } in code.handlers() {
            let covers = start < end && usize::from(end) <= length;
            require!(covers, HANDLER_RANGE, "a handler covers {start}..{end}, of {length} bytes");
            require!(
                usize::from(target) < length,
                HANDLER_TARGET,
                "a handler starts at {target}, of {length} bytes"
            );
            if catch_type != 0 {
                self.kind(catch_type, &[Tag::Class], Rule::ATTRIBUTE_INDEX)
                    .map_err(|fault| fault.within("catch_type"))?;
            }
        }

        self.variables.clear();
        self.attributes(code.attributes, Location::Code, |format, kind, mut info| {
            match kind {
                Kind::LineNumberTable => {
                    for [start, line] in info.rows().map_err(too_short)? {
                        require!(
                            usize::from(start) < length,
                            LINE_NUMBERS_START,
                            "line {line} starts at {start}, of {length} bytes"
                        );
                    }
                }
                Kind::LocalVariableTable | Kind::LocalVariableTypeTable => {
                    for row in info.rows().map_err(too_short)? {
                        format.variable(&code, row, kind == Kind::LocalVariableTypeTable)?;
                    }
                }
                _ => return Ok(()),
            }
            require_end(info)
        })?;
        if self.variables.is_empty() {
            return Ok(());
        }
        self.pair_variables()?;
        match self.variable_boundaries(&code) {
            Err(fault) if self.deviates(Deviation::VARIABLE_BOUNDARIES_LATE) => {
                self.late.variables.push((method, fault));
                Ok(())
            }
            checked => checked,
        }
    }

    fn variable(&mut self, code: &Code, row: [u16; 5], generic: bool) -> Result<(), Fault> {
        let [start, length, name, descriptor, slot] = row;
        self.kind(name, &[Tag::Utf8], Rule::ATTRIBUTE_INDEX)?;
        self.kind(descriptor, &[Tag::Utf8], Rule::ATTRIBUTE_INDEX)?;
        let shown = Escaped(self.spelled(name, Form::Field, Rule::LOCAL_VARIABLES_NAME)?);
        let (size, end) = (code.code.len(), usize::from(start) + usize::from(length));
        require!(
            usize::from(start) < size && end <= size,
            LOCAL_VARIABLES_RANGE,
            "{shown} lives in {start}..{end}, of {size} bytes"
        );
        let width = match generic {
            true => 1,
            false => descriptor::slots(self.spelled(
                descriptor,
                Form::FieldDescriptor,
                Rule::LOCAL_VARIABLES_DESCRIPTOR,
            )?),
        };
        require!(
            usize::from(slot) + width <= code.max_locals.into(),
            LOCAL_VARIABLES_SLOT,
            "{shown} takes {width} slot(s) from {slot}, and max_locals is {}",
            code.max_locals
        );
        self.variables.push(Variable { start, length, slot, name, generic });
        Ok(())
    }

    fn pair_variables(&mut self) -> Result<(), Fault> {
        // Tools strip the LocalVariableTable and leave the type table behind, and nothing can then
        // be said of its entries.
        let described = self.variables.iter().any(|variable| !variable.generic);
        self.variables.sort_unstable_by_key(|variable| variable.key());
        let mut previous = None;
        for &variable in &self.variables {
            let shown = || Escaped(self.file.utf8(variable.name).unwrap_or_default());
            if previous == Some(variable) {
                let unchecked = self.major < 49 || !described;
                if !(unchecked && self.deviates(Deviation::VARIABLE_TWICE_ACCEPTED)) {
                    fail!(LOCAL_VARIABLES_DUPLICATE, "{} is described twice", shown());
                }
            } else if variable.generic && described {
                let paired = previous == Some(Variable { generic: false, ..variable });
                require!(
                    paired,
                    LOCAL_VARIABLES_UNPAIRED,
                    "{} has a signature but no descriptor",
                    shown()
                );
            }
            previous = Some(variable);
        }
        Ok(())
    }

    fn variable_boundaries(&mut self, code: &Code) -> Result<(), Fault> {
        let size = code.code.len();
        let ends =
            |v: &Variable| [usize::from(v.start), usize::from(v.start) + usize::from(v.length)];
        // Parameters span the whole method, and need no decoding.
        let inner =
            self.variables.iter().flat_map(ends).filter(|&offset| offset != 0 && offset != size);
        let Some(last) = inner.clone().max() else { return Ok(()) };
        self.starts.clear();
        self.starts.resize(last + 1, false);
        // Code that cannot be decoded is the verifier's to reject.
        let mut reached = 0;
        while let Some(start) = self.starts.get_mut(reached) {
            *start = true;
            let Ok(instruction) = code.decode(reached as u32) else { break };
            reached = instruction.next as usize;
        }
        match inner.filter(|&offset| offset < reached && !self.starts[offset]).min() {
            None => Ok(()),
            Some(offset) => fail!(
                LOCAL_VARIABLES_BOUNDARY,
                "a local variable's range has an end at {offset}, inside an instruction"
            ),
        }
    }
}
