//! The interpreter: control flow, exception handlers, and the instructions that reach beyond their
//! frame (JVMS 2.10, 6.5).

use super::frame::Frame;
use super::shortcuts::Shortcut;
use super::{Abrupt, Exec, Thread};
use crate::classfile::{Instruction, Op};
use crate::rules::Rule;
use crate::runtime::class::{Class, State};
use crate::runtime::failure::{Stop, broken};
use crate::runtime::object::{Object, Value};
use crate::verify::Place;

/// The object that an instruction needs.
pub(in crate::runtime) fn non_null<'w>(reference: Value<'w>) -> Exec<'w, &'w Object<'w>> {
    match reference.object() {
        Some(object) => Ok(object),
        None => broken!(EXEC_NULL, "the reference is null"),
    }
}

impl<'w> Thread<'_, 'w> {
    /// Runs a frame until its method completes.
    pub(super) fn interpret(&mut self, frame: &mut Frame<'w>) -> Exec<'w> {
        let mut completion = self.execute(frame);
        while let Err(abrupt) = completion {
            frame.publish();
            let machine = self.machine;
            let exception = match machine.process {
                Some(_) => machine.worded_exception(abrupt, machine.stack().positions().next())?,
                None => machine.exception(placed(abrupt, frame))?,
            };
            completion = match self.find_handler(frame, exception) {
                Ok(true) => self.execute(frame),
                Ok(false) => {
                    return self.unwind_monitors(frame).and(Err(Abrupt::Thrown(exception)));
                }
                Err(abrupt) => Err(abrupt),
            };
        }
        completion
    }

    /// Moves to the handler of an exception, if the method has one (2.10). An error in resolving
    /// a catch type is thrown at that handler.
    fn find_handler(&mut self, frame: &mut Frame<'w>, exception: &'w Object<'w>) -> Exec<'w, bool> {
        let thrown_at = frame.pc;
        for handler in frame.code.handlers() {
            self.machine.spend(1)?;
            if !(handler.start.into()..handler.end.into()).contains(&thrown_at) {
                continue;
            }
            frame.pc = handler.target.into();
            if handler.catch_type == 0 || {
                let caught = self.linker.resolve_class(frame.method.class, handler.catch_type)?;
                self.is_instance(exception, caught)
            } {
                self.referee.note_in_passing(Rule::EXEC_HANDLER_ORDER);
                frame.clear_stack();
                frame.push(Value::from(exception));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Executes instructions until one returns or throws.
    fn execute(&mut self, frame: &mut Frame<'w>) -> Exec<'w> {
        use Op::*;
        let (code, decoded) = (frame.code.code, frame.routine.map_or(&[][..], |it| &it.decoded));
        loop {
            self.step(frame)?;
            let instruction = match decoded.get(frame.pc as usize) {
                Some(&instruction) => instruction,
                None => self.decode(code, frame.pc)?,
            };
            let Instruction { op, next, index, value, .. } = instruction;
            let jump = |relative| instruction.target(relative) as u32;
            frame.pc = match op {
                Iload | Iload0 | Iload1 | Iload2 | Iload3 | Fload | Fload0 | Fload1 | Fload2
                | Fload3 | Aload | Aload0 | Aload1 | Aload2 | Aload3 => {
                    frame.push(frame.local(index));
                    next
                }
                Lload | Lload0 | Lload1 | Lload2 | Lload3 | Dload | Dload0 | Dload1 | Dload2
                | Dload3 => {
                    frame.push_sized(frame.local(index), 2);
                    next
                }
                Istore | Istore0 | Istore1 | Istore2 | Istore3 | Fstore | Fstore0 | Fstore1
                | Fstore2 | Fstore3 | Astore | Astore0 | Astore1 | Astore2 | Astore3 => {
                    frame.store(index, 1);
                    next
                }
                Lstore | Lstore0 | Lstore1 | Lstore2 | Lstore3 | Dstore | Dstore0 | Dstore1
                | Dstore2 | Dstore3 => {
                    frame.store(index, 2);
                    next
                }
                Iinc => {
                    frame.set_local(
                        index,
                        frame.local(index).get::<i32>().wrapping_add(value).into(),
                    );
                    next
                }
                Goto | GotoW => jump(value),
                Jsr | JsrW => {
                    frame.push(next as i32);
                    jump(value)
                }
                Ret => frame.local(index).get::<i32>() as u32,
                Tableswitch | Lookupswitch => {
                    self.machine.spend_on((next - frame.pc) as usize)?;
                    let key: i32 = frame.pop();
                    let mut cases = instruction.switch(code).into_iter().flat_map(|it| it.cases());
                    jump(cases.find(|case| case.0 == key).map_or(value, |case| case.1))
                }
                Ireturn | Lreturn | Freturn | Dreturn | Areturn | Return => {
                    self.leave_monitors(frame)?;
                    let descriptor = frame.method.descriptor;
                    return Ok(match op {
                        Ireturn => frame.pop_sized(1).narrowed(&descriptor[descriptor.len() - 1..]),
                        Lreturn | Dreturn => frame.pop_sized(2),
                        _ => frame.pop_sized(usize::from(op != Return)),
                    });
                }
                Ifeq | Ifne | Iflt | Ifge | Ifgt | Ifle | IfIcmpeq | IfIcmpne | IfIcmplt
                | IfIcmpge | IfIcmpgt | IfIcmple | IfAcmpeq | IfAcmpne | Ifnull | Ifnonnull => {
                    if frame.test(op) {
                        jump(value)
                    } else {
                        next
                    }
                }
                Iaload | Laload | Faload | Daload | Aaload | Baload | Caload | Saload => {
                    self.load_component(frame, if matches!(op, Laload | Daload) { 2 } else { 1 })?;
                    next
                }
                Iastore | Lastore | Fastore | Dastore | Aastore | Bastore | Castore | Sastore => {
                    self.store_component(
                        frame,
                        if matches!(op, Lastore | Dastore) { 2 } else { 1 },
                    )?;
                    next
                }
                Arraylength => {
                    let array = non_null(frame.pop())?;
                    frame.push(array.slots.len() as i32);
                    next
                }
                Ldc | LdcW | Ldc2W | Getstatic | Putstatic | Getfield | Putfield
                | Invokevirtual | Invokespecial | Invokestatic | Invokeinterface
                | Invokedynamic | New | Newarray | Anewarray | Multianewarray | Checkcast
                | Instanceof | Athrow | Monitorenter | Monitorexit => {
                    frame.publish();
                    if !self.take_shortcut(frame)? {
                        self.perform(frame, op, index, value)?;
                    }
                    next
                }
                _ => {
                    frame.compute(op, value)?;
                    next
                }
            };
        }
    }

    /// Decodes an instruction of a case, and records its opcode.
    #[inline(always)]
    fn decode(&self, code: &[u8], pc: u32) -> Result<Instruction, Stop> {
        let instruction = Instruction::decode(code, pc).map_err(|_| Stop::unverified())?;
        self.machine.executed.update(|mut executed| {
            executed.insert(instruction.op);
            executed.insert(if instruction.wide { Op::Wide } else { instruction.op });
            executed
        });
        Ok(instruction)
    }

    /// Executes an instruction that resolves a reference, throws, or uses a monitor.
    #[inline(never)]
    fn perform(&mut self, frame: &mut Frame<'w>, op: Op, index: u16, value: i32) -> Exec<'w, ()> {
        use Op::*;
        let class = frame.method.class;
        match op {
            Ldc | LdcW | Ldc2W => {
                let (value, size) = (self.constant(class, index)?, if op == Ldc2W { 2 } else { 1 });
                frame.remember(Shortcut::Constant(value, size));
                frame.push_sized(value, size.into());
            }
            Getstatic | Putstatic | Getfield | Putfield => {
                self.field_instruction(frame, op, index)?
            }
            Invokevirtual | Invokespecial | Invokestatic | Invokeinterface => {
                self.invoke_instruction(frame, op, index)?;
            }
            Invokedynamic => self.invoke_dynamic(frame, index)?,
            New => {
                let named = self.linker.resolve_new(class, index)?;
                self.initialize(named, Rule::INIT_ON_NEW)?;
                if named.state.get() == State::Initialized {
                    frame.remember(Shortcut::New(named));
                }
                frame.push(Value::from(self.machine.instance(named)?));
            }
            Newarray | Anewarray | Multianewarray => {
                let (array, dimensions) = match op {
                    Newarray => (self.primitive_array(value)?, 1),
                    Anewarray => {
                        (self.linker.array_of(self.mention_as_compiled(class, index)?)?, 1)
                    }
                    _ => (self.mention_as_compiled(class, index)?, value as usize),
                };
                let array = self.machine.array(array, &frame.top(dimensions))?;
                frame.pop_sized(dimensions);
                frame.push(array);
            }
            Checkcast => {
                let reference: Value = frame.pop();
                self.linker.check_compiled_cast(class, index)?;
                if let Some(object) = reference.object() {
                    let named = self.mention_as_compiled(class, index)?;
                    frame.remember(Shortcut::Checkcast(named));
                    self.cast(object, named)?;
                }
                frame.push(reference);
            }
            Instanceof => match frame.pop::<Value>().object() {
                Some(object) => {
                    let named = self.mention_as_compiled(class, index)?;
                    frame.remember(Shortcut::Instanceof(named));
                    frame.push(self.is_instance(object, named))
                }
                None => frame.push(false),
            },
            Athrow => return Err(Abrupt::Thrown(non_null(frame.pop())?)),
            Monitorenter => {
                let object = non_null(frame.pop())?;
                self.enter_monitor(frame, object)?;
            }
            Monitorexit => {
                let object = non_null(frame.pop())?;
                self.exit_monitor(frame, object)?;
            }
            _ => return Err(Stop::unverified().into()),
        }
        Ok(())
    }

    /// Table 6.5.newarray-A
    fn primitive_array(&self, code: i32) -> Result<&'w Class<'w>, Stop> {
        let letter = b"ZCFDBSIJ".get(code.wrapping_sub(4) as usize).ok_or_else(Stop::unverified)?;
        self.linker.array_of(self.linker.primitive(*letter))
    }

    /// Resolves a Class constant for a use that does not initialize it.
    pub(super) fn mention(&self, from: &'w Class<'w>, index: u16) -> Exec<'w, &'w Class<'w>> {
        let class = self.linker.resolve_class(from, index)?;
        self.leave_uninitialized(class.element());
        Ok(class)
    }

    fn mention_as_compiled(&self, from: &'w Class<'w>, index: u16) -> Exec<'w, &'w Class<'w>> {
        self.linker.constrained_class(from, index).map_or_else(|| self.mention(from, index), Ok)
    }

    #[inline]
    pub fn is_instance(&self, object: &'w Object<'w>, class: &'w Class<'w>) -> bool {
        let is_instance = object.class.is_subtype_of(class);
        if !is_instance
            && !self.referee.is_absent
            && object.class.supertypes().any(|it| it.name == class.name)
        {
            self.referee.note(Rule::LOAD_IDENTITY);
        }
        is_instance
    }

    #[inline]
    pub fn cast(&self, object: &'w Object<'w>, class: &'w Class<'w>) -> Exec<'w, ()> {
        if !self.is_instance(object, class) {
            return Err(self.machine.cannot_cast(object.class, class, false));
        }
        Ok(())
    }
}

/// Says at which instruction a rule was broken.
fn placed<'w>(abrupt: Abrupt<'w>, frame: &Frame<'w>) -> Abrupt<'w> {
    let Abrupt::Failed(failure) = abrupt else {
        return abrupt;
    };
    Abrupt::Failed(failure.placed(|fault| {
        fault.at(Place {
            class: frame.method.class.name.clone(),
            method: Some((frame.method.name.into(), frame.method.descriptor.into())),
            offset: Some(frame.pc),
        })
    }))
}
