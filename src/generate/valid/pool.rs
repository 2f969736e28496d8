//! Constant pools in no particular order, with repeated and unused entries (JVMS 4.4).

use std::sync::Arc;

use crate::case::Feature;
use crate::classfile::model::{Class, Const, Insn, Member};
use crate::classfile::{Op, Tag, Text};
use crate::generate::Choices;
use crate::generate::plan::{Era, Swarm, VOID};

/// How many of a class's constants are moved. Each may take two of the indexes that `ldc` needs.
const MOST_MOVED: usize = 24;

/// A valid constant of a kind, unless it needs a bootstrap method or a module declaration.
pub fn sample(tag: Tag) -> Option<Const> {
    let member = |class, name, descriptor| {
        let [class, name, descriptor] = [class, name, descriptor].map(Text::literal);
        Const::member(tag, class, name, descriptor)
    };
    Some(match tag {
        Tag::Utf8 => Const::Utf8(Text::literal("java/lang/Object")),
        Tag::Integer => Const::Integer(1),
        Tag::Float => Const::Float(1f32.to_bits()),
        Tag::Long => Const::Long(1),
        Tag::Double => Const::Double(1f64.to_bits()),
        Tag::Class => Const::Class(Text::literal("java/lang/Object")),
        Tag::String => Const::String(Text::literal("java/lang/Object")),
        Tag::Fieldref => member("x/Unused", "field", "I"),
        Tag::Methodref | Tag::InterfaceMethodref => member("x/Unused", "method", "()V"),
        Tag::NameAndType => Const::NameAndType(Arc::new((Text::literal("method"), VOID))),
        Tag::MethodHandle => Const::MethodHandle(6, Arc::new(sample(Tag::Methodref)?)),
        Tag::MethodType => Const::MethodType(VOID),
        Tag::Dynamic | Tag::InvokeDynamic | Tag::Module | Tag::Package => return None,
    })
}

/// The `constant_pool_count` that a class is written with.
pub fn pool_count(class: &Class) -> Option<u16> {
    let bytes = class.to_bytes().ok()?;
    Some(u16::from_be_bytes([*bytes.get(8)?, *bytes.get(9)?]))
}

/// Puts some of the constants that instructions use first, each twice and in any order, and has
/// some instructions use the second copy.
pub(super) fn disarrange(choices: &mut Choices, class: &mut Class, era: Era, swarm: Swarm) {
    // A generator of its own, so that the number of choices does not depend on the code.
    let mut rng = fastrand::Rng::with_seed(choices.range(0..=0xff).into());
    let newest = if swarm.allows(Feature::Invokedynamic) { era.oldest } else { 45 };
    let unused = Tag::ALL.iter().filter(|tag| tag.since() <= newest);
    let mut pool: Vec<_> =
        unused.filter(|_| rng.u8(..4) == 0).filter_map(|&tag| sample(tag)).collect();
    pool.push(class.this_class.clone());

    let insns =
        class.methods.iter_mut().filter_map(Member::code_mut).flat_map(|code| &mut code.insns);
    let mut uses: Vec<_> = insns
        .filter_map(|insn| match insn {
            // The writer takes the count of `invokeinterface` from the constant.
            Insn::Const(Op::Invokeinterface, _) | Insn::Const(_, Const::Index(_)) => None,
            Insn::Const(_, constant) => Some(constant),
            _ => None,
        })
        .collect();
    rng.shuffle(&mut uses);
    uses.truncate(MOST_MOVED);
    pool.extend(uses.iter().map(|constant| (**constant).clone()));
    rng.shuffle(&mut pool);

    let size =
        |constant: &Const| 1 + u16::from(matches!(constant, Const::Long(_) | Const::Double(_)));
    let mut index = 1 + pool.iter().map(size).sum::<u16>();
    for constant in uses.into_iter().take(4) {
        let copy = std::mem::replace(constant, Const::Index(index));
        index += size(&copy);
        pool.push(copy);
    }
    class.pool = pool;
}
