//! Classes that stand exactly at a limit of the format (JVMS 4.11). They are costly, and so rare.

use super::{Draft, pool_count};
use crate::case::probe::Probe;
use crate::classfile::flags::STATIC;
use crate::classfile::model::{Code, Const, Insn, Label, Member};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Tag, Text, descriptor};
use crate::generate::Choices;
use crate::generate::code::{frame_without_locals, local_insn};
use crate::generate::plan::{Era, Ty, VOID};

/// Code of this length that does nothing.
pub fn nops(length: usize) -> Code {
    let padding =
        length.checked_sub(1).filter(|&nops| nops > 0).map(|nops| Insn::Bytes(vec![0; nops]));
    let end = (length > 0).then_some(Insn::Op(Op::Return));
    Code::new(0, 0, padding.into_iter().chain(end).collect())
}

/// A void method descriptor whose parameters take this many slots. The last is an int.
pub fn parameters_taking(choices: &mut Choices, slots: usize) -> Text {
    let wide = *choices.pick(&[(slots - 1) / 2, 0, 1]);
    let (wide_type, narrow_type) = (choices.pick(&["J", "D"]), choices.pick(&["I", "[J"]));
    let parameters = [wide_type.repeat(wide), narrow_type.repeat(slots - 1 - 2 * wide)].concat();
    Text::concat(&[b"(", parameters.as_bytes(), b"I)V"])
}

/// Takes a class to a limit, and gives code that is to be run there, if there is any.
pub(super) fn reach(choices: &mut Choices, draft: &mut Draft) -> Option<Code> {
    let (op, log) = (Insn::Op, Probe::Int.call());
    Some(match choices.weighted(&[3, 2, 1, 1, 1, 1, 1]) {
        0 => most_parameters(choices, draft),
        1 => {
            let class = Const::class([&[b'['; 255][..], b"I"].concat());
            let make = Insn::ConstWith(Op::Multianewarray, class, 255);
            let rest = [make, op(Op::Arraylength), log, op(Op::Return)];
            Code::new(255, 0, std::iter::repeat_n(op(Op::Iconst1), 255).chain(rest).collect())
        }
        2 => {
            let [store, load] = [Op::Istore, Op::Iload].map(|op| Insn::local(op, 0xfffe));
            // A frame of this size may overflow a real stack, so the method is never called.
            let code =
                Code::new(0xffff, 0xffff, vec![op(Op::Iconst1), store, load, op(Op::Ireturn)]);
            draft.subject().methods.push(Member::new(STATIC, "large", "()I").with_code(code));
            return None;
        }
        3 => {
            let text = Insn::Const(Op::LdcW, Const::string(vec![b'x'; 0xffff]));
            let length = Const::member(Tag::Methodref, "java/lang/String", "length", "()I");
            Code::new(1, 0, vec![text, Insn::Const(Op::Invokevirtual, length), log, op(Op::Return)])
        }
        4 => longest_code(draft.era()),
        5 => longest_name(choices, draft),
        _ => {
            fill_pool(draft);
            return None;
        }
    })
}

/// Adds a field and a method with a name of many bytes, and gives code that uses them.
fn longest_name(choices: &mut Choices, draft: &mut Draft) -> Code {
    let (name, class) = (Text::from(vec![b'n'; *choices.pick(&[0x100, 0xffff])]), draft.name());
    draft.subject().fields.push(Member::new(STATIC, &name, "I"));
    draft.subject().methods.push(Member::new(STATIC, &name, VOID).with_code(nops(1)));
    let insns = vec![
        Insn::Const(Op::Invokestatic, Const::member(Tag::Methodref, &class, &name, VOID)),
        Insn::Const(Op::Getstatic, Const::member(Tag::Fieldref, &class, &name, "I")),
        Probe::Int.call(),
        Insn::Op(Op::Return),
    ];
    Code::new(1, 0, insns)
}

/// Adds a method with 255 parameter slots that logs the last, and gives code that calls it.
fn most_parameters(choices: &mut Choices, draft: &mut Draft) -> Code {
    let descriptor = parameters_taking(choices, 255);
    let insns = vec![local_insn(Op::Iload, Ty::INT, 254), Probe::Int.call(), Insn::Op(Op::Return)];
    let callee = Member::new(STATIC, "many", &descriptor).with_code(Code::new(1, 255, insns));
    draft.subject().methods.push(callee);
    let arguments = descriptor::parameters(&descriptor).map(|parameter| match parameter {
        b"I" => Op::Iconst5,
        b"J" => Op::Lconst1,
        b"D" => Op::Dconst1,
        _ => Op::AconstNull,
    });
    let callee = Const::member(Tag::Methodref, draft.name(), "many", &descriptor);
    let call = [Insn::Const(Op::Invokestatic, callee), Insn::Op(Op::Return)];
    Code::new(255, 0, arguments.map(Insn::Op).chain(call).collect())
}

/// 65,535 bytes: a jump over nearly all of them, and one back by as much as `goto` can.
fn longest_code(era: Era) -> Code {
    let (back, far) = (Label(0), Label(1));
    let pieces = [
        vec![Insn::Jump(Op::GotoW, far.into())],
        vec![Insn::Bytes(vec![0; 32_759]), Insn::Label(back)],
        vec![Insn::Op(Op::Iconst1), Probe::Int.call(), Insn::Op(Op::Return)],
        vec![Insn::Bytes(vec![0; 32_763]), Insn::Label(far)],
        vec![Insn::Jump(Op::Goto, back.into())],
    ];
    let frame = frame_without_locals(era, FrameKind::Same, Vec::new());
    Code::new(1, 0, pieces.join(frame.as_slice()))
}

/// Fills the pool from the front, so that the constants in use have the highest indexes.
fn fill_pool(draft: &mut Draft) {
    let class = draft.subject();
    for insn in
        class.methods.iter_mut().filter_map(Member::code_mut).flat_map(|code| &mut code.insns)
    {
        if let Insn::Const(op @ Op::Ldc, _) = insn {
            *op = Op::LdcW;
        }
    }
    // Values that no code uses: one that it did would take the place of an entry.
    let free = usize::from(0xffff - pool_count(class).unwrap_or(0xffff));
    class.pool.extend(std::iter::repeat_n(Const::Integer(-7), free % 2));
    class.pool.extend(std::iter::repeat_n(Const::Long(-7), free / 2));
}
