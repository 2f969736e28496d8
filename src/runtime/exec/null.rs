//! HotSpot's message for a NullPointerException: what an instruction could not do, and where its
//! null came from.

use std::cell::Cell;

use foldhash::HashMap;

use super::stack::Position;
use crate::classfile::{ClassFile, Code, Constant, Effect, Instruction, Op, descriptor, flags};
use crate::runtime::names::{dotted, lossy, signature, type_name};

/// How many steps back the source of a value is described.
const DETAIL: usize = 5;

/// The work allowed on one message, in operand stack entries, and what describing a value takes.
const MAX_WORK: usize = 1_000_000;
const DESCRIPTION: usize = 1000;

/// A frame before an instruction.
#[derive(Clone, Default, PartialEq)]
struct State {
    /// For each entry of the operand stack, the one instruction that has pushed it.
    sources: Vec<Option<u32>>,
    /// Which of the first 64 local variables have been assigned.
    assigned: u64,
}

struct Analysis<'w> {
    at: Position<'w>,
    file: &'w ClassFile<'w>,
    code: Code<'w>,
    states: HashMap<u32, State>,
    work: Cell<usize>,
}

pub(super) fn message(at: Position) -> Option<String> {
    let (file, code) = (at.class.file().ok()?, at.code()?);
    let mut analysis = Analysis { at, file, code, states: HashMap::default(), work: Cell::new(0) };
    analysis.run()?;
    let instruction = at.instruction()?;
    let member = || file.member_ref(instruction.index);
    let array = |first: Op| {
        let kinds = ["int", "long", "float", "double", "object", "byte/boolean", "char", "short"];
        kinds.get(instruction.op as usize - first as usize).copied()
    };
    let action = match instruction.op {
        op if (Op::Iaload..=Op::Saload).contains(&op) => {
            format!("load from {} array", array(Op::Iaload)?)
        }
        op if (Op::Iastore..=Op::Sastore).contains(&op) => {
            format!("store to {} array", array(Op::Iastore)?)
        }
        Op::Arraylength => "read the array length".into(),
        Op::Athrow => "throw exception".into(),
        Op::Monitorenter => "enter synchronized block".into(),
        Op::Monitorexit => "exit synchronized block".into(),
        Op::Getfield => format!("read field \"{}\"", lossy(member()?.name)),
        Op::Putfield => format!("assign field \"{}\"", lossy(member()?.name)),
        Op::Invokevirtual | Op::Invokespecial | Op::Invokeinterface => {
            format!("invoke \"{}\"", analysis.method(instruction)?)
        }
        _ => return None,
    };
    let depth = analysis.effect(instruction)?.0;
    let because = analysis.source(at.pc, depth).and_then(|source| {
        let is_call = (Op::Invokevirtual..=Op::Invokeinterface).contains(&source.op);
        let what = analysis.describe(at.pc, depth, DETAIL)?;
        Some(format!(
            " because {}\"{what}\" is null",
            if is_call { "the return value of " } else { "" }
        ))
    });
    // A description that was cut short is not HotSpot's.
    analysis.spend(0)?;
    Some(format!("Cannot {action}{}", because.unwrap_or_default()))
}

fn abbreviated(names: String) -> String {
    names.replace("java.lang.Object", "Object").replace("java.lang.String", "String")
}

fn class_name(name: &[u8]) -> String {
    match name {
        b"java/lang/Object" | b"java/lang/String" => abbreviated(lossy(&dotted(name))),
        [b'[', ..] => lossy(&dotted(name)),
        _ => type_name(&[b"L", name, b";"].concat()),
    }
}

impl Analysis<'_> {
    fn spend(&self, work: usize) -> Option<()> {
        self.work.update(|done| done + work);
        (self.work.get() <= MAX_WORK).then_some(())
    }

    /// How many entries an instruction pops and pushes, unless it only moves them about.
    fn effect(&self, instruction: Instruction) -> Option<(usize, usize)> {
        use Op::*;
        let size = |letter: u8| descriptor::slots(&[letter]);
        let member = || self.file.member_ref(instruction.index).map(|it| it.descriptor);
        let call = |descriptor, receiver| {
            let result = descriptor::slots(descriptor::parameters(descriptor).result());
            (descriptor::parameter_slots(descriptor) + receiver, result)
        };
        Some(match (*instruction.op.effect(), instruction.op) {
            (Effect::Stack { pops, push }, _) => {
                (pops.iter().map(|&it| size(it)).sum(), push.map_or(0, size))
            }
            (Effect::Load(kind), _) => (0, size(kind)),
            (Effect::Store(kind), _) => (size(kind), 0),
            (_, Ldc | LdcW | New | Jsr | JsrW) => (0, 1),
            (_, Ldc2W) => (0, 2),
            (_, Aaload) => (2, 1),
            (_, Pop) => (1, 0),
            (_, Pop2) => (2, 0),
            (_, Getstatic) => (0, descriptor::slots(member()?)),
            (_, Putstatic) => (descriptor::slots(member()?), 0),
            (_, Getfield) => (1, descriptor::slots(member()?)),
            (_, Putfield) => (1 + descriptor::slots(member()?), 0),
            (_, Invokestatic) => call(member()?, 0),
            (_, Invokevirtual | Invokespecial | Invokeinterface) => call(member()?, 1),
            (_, Invokedynamic) => match self.file.constant(instruction.index)? {
                Constant::Dynamic(_, _, at) => call(self.file.name_and_type(at)?.1, 0),
                _ => return None,
            },
            (_, Newarray | Anewarray) => (1, 1),
            (_, Multianewarray) => (instruction.value as usize, 1),
            _ => (0, 0),
        })
    }

    /// Follows the code forwards, until it has come to the instruction in question.
    fn run(&mut self) -> Option<()> {
        self.states.insert(0, State::default());
        for handler in self.code.handlers() {
            let sources = vec![None];
            self.states.insert(handler.target.into(), State { sources, assigned: 0 });
        }
        loop {
            let (known, mut pc) = (self.states.len(), 0);
            while let Ok(instruction) = Instruction::decode(self.code.code, pc) {
                self.spend(1)?;
                if let Some(state) = self.states.get(&pc).cloned() {
                    if pc == self.at.pc {
                        return Some(());
                    }
                    self.pass(instruction, state)?;
                }
                pc = instruction.next;
            }
            (self.states.len() > known).then_some(())?;
        }
    }

    fn pass(&mut self, instruction: Instruction, mut state: State) -> Option<()> {
        let Instruction { op, index, value, next, offset, .. } = instruction;
        let (pops, pushes) = self.effect(instruction)?;
        let sources = &mut state.sources;
        let height = sources.len().checked_sub(pops)?;
        sources.splice(height.., vec![Some(offset); pushes]);
        if (Op::Dup..=Op::Dup2X2).contains(&op) {
            let variant = op as usize - Op::Dup as usize;
            let top = height.checked_sub(1 + variant / 3)?;
            let (place, copy) = (top.checked_sub(variant % 3)?, sources[top..].to_vec());
            sources.splice(place..place, copy);
        } else if op == Op::Swap {
            sources.swap(height.checked_sub(2)?, height - 1);
        } else if let Effect::Store(_) = op.effect() {
            state.assigned |= 1u64.checked_shl(index.into()).unwrap_or(0);
        }
        let cases = instruction.switch(self.code.code).into_iter().flat_map(|it| it.cases());
        let jumps = cases.map(|(_, jump)| jump).chain(op.jumps().then_some(value));
        let targets = jumps.map(|jump| instruction.target(jump) as u32);
        for target in targets.chain(op.falls_through().then_some(next)) {
            self.spend(state.sources.len())?;
            let merged = self.states.entry(target).or_insert_with(|| state.clone());
            merged.assigned |= state.assigned;
            for (kept, new) in merged.sources.iter_mut().zip(&state.sources) {
                *kept = kept.filter(|_| kept == new);
            }
        }
        Some(())
    }

    /// The instruction that has pushed the deepest of so many top entries.
    fn source(&self, pc: u32, depth: usize) -> Option<Instruction> {
        let sources = &self.states.get(&pc)?.sources;
        Instruction::decode(self.code.code, (*sources.get(sources.len().checked_sub(depth)?)?)?)
            .ok()
    }

    fn method(&self, call: Instruction) -> Option<String> {
        let method = self.file.member_ref(call.index)?;
        let parameters = abbreviated(signature(method.descriptor, ", "));
        Some(format!("{}.{}{parameters}", class_name(method.class), lossy(method.name)))
    }

    fn describe(&self, pc: u32, depth: usize, detail: usize) -> Option<String> {
        use Op::*;
        self.spend(DESCRIPTION)?;
        let source = self.source(pc, depth).filter(|_| detail > 0)?;
        let Instruction { op, offset, index, value, .. } = source;
        let field = || self.file.member_ref(index);
        Some(match op {
            AconstNull => "null".into(),
            _ if (IconstM1..=Iconst5).contains(&op) => (op as i32 - Iconst0 as i32).to_string(),
            Bipush | Sipush => value.to_string(),
            _ if matches!(op.effect(), Effect::Load(b'I' | b'R')) => self.local(pc, source)?,
            Iaload | Aaload => {
                let array = self.describe(offset, 2, detail - 1).unwrap_or("...".into());
                format!("{array}[{}]", self.describe(offset, 1, detail).unwrap_or("...".into()))
            }
            Getstatic => format!("{}.{}", class_name(field()?.class), lossy(field()?.name)),
            Getfield => {
                let object = self.describe(offset, 1, detail - 1).map(|it| it + ".");
                object.unwrap_or_default() + &lossy(field()?.name)
            }
            Invokevirtual | Invokespecial | Invokestatic | Invokeinterface => {
                self.method(source)?
            }
            _ => return None,
        })
    }

    fn local(&self, pc: u32, Instruction { offset, index, .. }: Instruction) -> Option<String> {
        let table = self.file.find(self.code.attributes, "LocalVariableTable");
        let mut variables = table.and_then(|mut it| it.rows().ok()).into_iter().flatten();
        let named = variables.find(|&[start, length, _, _, slot]| {
            slot == index && (start.into()..=u32::from(start) + u32::from(length)).contains(&offset)
        });
        if let Some([_, _, name, _, _]) = named {
            return self.file.utf8(name).map(lossy);
        }
        let is_original = index < 64 && self.states.get(&pc)?.assigned >> index & 1 == 0;
        let method = self.at.method()?;
        let first = usize::from(!method.is(flags::STATIC));
        let mut starts = descriptor::parameters(method.descriptor)
            .scan(first, |slot, parameter| {
                Some(std::mem::replace(slot, *slot + descriptor::slots(parameter)))
            });
        Some(match starts.position(|slot| slot == usize::from(index)) {
            Some(position) if is_original => format!("<parameter{}>", position + 1),
            None if is_original && usize::from(index) < first => "this".into(),
            _ => format!("<local{index}>"),
        })
    }
}
