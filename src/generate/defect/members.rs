//! Defects in fields and methods (JVMS 4.5, 4.6, 4.7.3).

use super::edit::{EXTRA, UNTAKEN, throwing, with_due_code};
use super::{ANY, Job, since};
use crate::case::probe::Probe;
use crate::classfile::flags::*;
use crate::classfile::model::{Code, Const, Insn, Member};
use crate::classfile::{Op, Tag, Text, descriptor};
use crate::generate::Side;
use crate::generate::plan::{CLINIT, Era, INIT, Sort, VOID, field_flags, method_flags};
use crate::generate::valid::{Draft, nops, parameters_taking};

defects! {
    FIELD_FLAGS_ACCESS 3 field_access;
    FIELD_FLAGS_FINAL_VOLATILE 2 final_volatile;
    FIELD_FLAGS_INTERFACE 8 interface_field;
    FIELD_NAME 4 field_name;
    FIELD_DESCRIPTOR 8 field_descriptor;
    FIELD_DUPLICATE 2 duplicate_field;
    METHOD_FLAGS_ACCESS 4 method_access;
    METHOD_FLAGS_ABSTRACT 14 abstract_method;
    METHOD_FLAGS_INTERFACE 14 interface_method;
    METHOD_FLAGS_INIT 8 init_flags;
    METHOD_NAME 6 method_name;
    METHOD_DESCRIPTOR 9 method_descriptor;
    METHOD_PARAMETER_SLOTS 3 parameter_slots;
    METHOD_SPECIAL_VOID 2 special_void;
    METHOD_INTERFACE_INIT 2 interface_init;
    METHOD_CLINIT_STATIC 3 clinit_static;
    METHOD_CLINIT_ARGUMENTS 3 clinit_arguments;
    METHOD_DUPLICATE 2 duplicate_method;
    METHOD_CODE_MISSING 3 code_missing;
    METHOD_CODE_FORBIDDEN 2 code_forbidden;
    CODE_LENGTH 3 code_length;
    CODE_ARGUMENTS_FIT 3 arguments_fit;
}

fn access(job: &mut Job) -> u16 {
    let bad = [PUBLIC | PRIVATE, PUBLIC | PROTECTED, PRIVATE | PROTECTED, ACCESS];
    job.either(&bad, &[PUBLIC, PRIVATE, PROTECTED, 0])
}

/// Adds a field with legal flags, but for those in `mask`, which are as in `flags`.
fn with_field_flags(job: &mut Job, sort: Sort, mask: u16, flags: u16) -> Option<Draft> {
    let draft = job.draft(ANY, sort)?;
    let legal = field_flags(job.choices, draft.plan.swarm, draft.is_interface());
    job.with_field(draft, Member::new(legal & !mask | flags, EXTRA, "I"))
}

fn field_access(job: &mut Job) -> Option<Draft> {
    let flags = access(job);
    with_field_flags(job, Sort::Class, ACCESS, flags)
}

fn final_volatile(job: &mut Job) -> Option<Draft> {
    let flags = job.either(&[FINAL | VOLATILE], &[FINAL, VOLATILE, FINAL | TRANSIENT]);
    with_field_flags(job, Sort::Class, FINAL | VOLATILE, flags)
}

fn interface_field(job: &mut Job) -> Option<Draft> {
    #[rustfmt::skip]
    let changes = [
        STATIC, PUBLIC, FINAL, TRANSIENT, ENUM, PUBLIC | PRIVATE, PUBLIC | PROTECTED, FINAL | VOLATILE,
    ];
    let legal = PUBLIC | STATIC | FINAL;
    let flags = legal ^ job.either(&changes, &[SYNTHETIC, 0]);
    with_field_flags(job, Sort::Interface, legal, flags)
}

/// Adds a member with a name and a descriptor. The one `at` fault may be a stray index instead.
fn with_member(
    job: &mut Job,
    draft: Draft,
    is_method: bool,
    texts: [Text; 2],
    at: usize,
) -> Option<Draft> {
    let [name, descriptor] = texts;
    let mut member = match is_method {
        true => draft.plain_method(name, descriptor),
        false => Member::new(draft.plain_field_flags(), name, descriptor),
    };
    if job.choices.chance(1, 5) {
        let stray = job.stray(draft.era(), &[Tag::Utf8], false);
        if job.is_defect() {
            *[&mut member.name, &mut member.descriptor][at] = stray;
        }
    }
    if is_method { job.with_method(draft, member) } else { job.with_field(draft, member) }
}

fn field_name(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let name = job.unqualified_name(draft.era());
    with_member(job, draft, false, [name, Text::literal("I")], 0)
}

fn field_descriptor(job: &mut Job) -> Option<Draft> {
    let (draft, ty) = (job.any_draft()?, job.declared_descriptor(false));
    with_member(job, draft, false, [EXTRA, ty], 1)
}

fn method_name(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let name = job.method_name(draft.era());
    with_member(job, draft, true, [name, VOID], 0)
}

fn method_descriptor(job: &mut Job) -> Option<Draft> {
    let (draft, ty) = (job.any_draft()?, job.declared_descriptor(true));
    with_member(job, draft, true, [EXTRA, ty], 1)
}

/// A second member like the first, through the same pool entries or equal ones. The twin differs
/// in its name or its descriptor alone.
fn namesake(job: &mut Job, draft: &mut Draft, first: &Member, other_type: &str) -> Member {
    let mut second = first.clone();
    let (part, different) = match job.choices.chance(1, 2) {
        false => (&mut second.descriptor, other_type),
        true => (&mut second.name, "Extra"),
    };
    if job.choices.chance(1, 2) {
        *part = draft.second_entry(part.clone());
    }
    if !job.is_defect() {
        *part = Const::utf8(different);
    }
    second
}

fn duplicate_field(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let first = Member::new(draft.plain_field_flags(), EXTRA, "I");
    let flags = field_flags(job.choices, draft.plan.swarm, draft.is_interface());
    let second = Member { flags, ..namesake(job, &mut draft, &first, "S") };
    let draft = job.with_field(draft, first)?;
    job.with_field(draft, second)
}

fn duplicate_method(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let first = draft.plain_method(EXTRA, "()I");
    let mut second = namesake(job, &mut draft, &first, "()S");
    if !draft.is_interface() {
        second.flags = job.pick(&[PUBLIC, STATIC, PRIVATE, BRIDGE | SYNTHETIC]);
    }
    let draft = job.with_method(draft, first)?;
    job.with_method(draft, second)
}

/// Adds a method with these flags and some that do not matter, and with code if they call for it.
fn with_method_flags(job: &mut Job, draft: Draft, name: Text, flags: u16) -> Option<Draft> {
    let noise = method_flags(job.choices, draft.plan.swarm) & !(STRICT | BRIDGE);
    job.with_method(draft, with_due_code(Member::new(flags | noise, name, UNTAKEN), 2))
}

fn method_access(job: &mut Job) -> Option<Draft> {
    let (draft, flags) = (job.draft(ANY, Sort::Class)?, access(job));
    let (name, more) = job.pick(&[(EXTRA, 0), (INIT, 0), (EXTRA, STATIC), (EXTRA, NATIVE)]);
    with_method_flags(job, draft, name, flags | more)
}

fn abstract_method(job: &mut Job) -> Option<Draft> {
    let clash = job.pick(&[PRIVATE, STATIC, FINAL, SYNCHRONIZED, NATIVE, STRICT, STRICT]);
    let is_allowed_in_interface = clash & (PRIVATE | STATIC | STRICT) != 0;
    let (sort, first) = match is_allowed_in_interface && job.choices.chance(1, 3) {
        true => (Sort::Interface, if clash == STRICT { 46 } else { 52 }),
        false => (Sort::Class, 45),
    };
    let flags = ABSTRACT | clash | if clash == PRIVATE { 0 } else { PUBLIC };
    if clash == STRICT && job.choices.chance(1, 2) {
        // The same bit, in the versions just outside those in which it means anything.
        let (first, older_side) = job.pick(&[(61, Side::Defect), (46, Side::Twin)]);
        let era = job.gate(first)?;
        let draft = job.draft_in(era, sort).older_if(job.side, older_side)?;
        return with_method_flags(job, draft, EXTRA, flags);
    }
    let draft = job.draft(if clash == STRICT { 46..=60 } else { since(first) }, sort)?;
    let can_have_code = sort == Sort::Class || draft.era().oldest >= 52;
    let concrete = if can_have_code { flags & !ABSTRACT } else { PUBLIC | ABSTRACT };
    let flags = job.either(&[flags], &[PUBLIC | ABSTRACT, concrete]);
    with_method_flags(job, draft, EXTRA, flags)
}

fn interface_method(job: &mut Job) -> Option<Draft> {
    if job.choices.chance(1, 3) {
        // What version 52 began to allow.
        let era = Era { oldest: job.era(45..=51)?.oldest, ..job.gate(52)? };
        let draft = job.draft_in(era, Sort::Interface).older_if(job.side, Side::Defect)?;
        let flags = job.pick(&[PUBLIC, PUBLIC | STATIC, PRIVATE, PRIVATE | STATIC]);
        return with_method_flags(job, draft, EXTRA, flags);
    }
    let draft = job.draft(ANY, Sort::Interface)?;
    let flags = if draft.era().oldest < 52 || job.choices.chance(1, 4) {
        job.either(&[0, PROTECTED], &[PUBLIC, PUBLIC | BRIDGE | VARARGS]) | ABSTRACT
    } else {
        let bad = [0, PROTECTED, PUBLIC | FINAL, PUBLIC | SYNCHRONIZED, PUBLIC | NATIVE];
        let bad = [&bad[..], &[PRIVATE | FINAL, PRIVATE | NATIVE, PUBLIC | PRIVATE]].concat();
        job.either(&bad, &[PUBLIC, PRIVATE, PUBLIC | STRICT]) | job.choices.bits(STATIC)
    };
    with_method_flags(job, draft, EXTRA, flags)
}

fn init_flags(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let bad = [STATIC, FINAL, SYNCHRONIZED, BRIDGE, NATIVE, ABSTRACT];
    let flags = job.either(&bad, &[VARARGS, SYNTHETIC, STRICT]) | job.pick(&[PUBLIC, 0, PROTECTED]);
    with_method_flags(job, draft, INIT, flags)
}

fn interface_init(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(since(52), Sort::Interface)?;
    with_method_flags(job, draft, job.side.select(INIT, Text::literal("init")), PUBLIC)
}

fn parameter_slots(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let (name, flags) = match draft.is_interface() {
        true => (EXTRA, PUBLIC | ABSTRACT),
        false => job.pick(&[(EXTRA, STATIC), (EXTRA, 0), (INIT, 0), (EXTRA, NATIVE | STATIC)]),
    };
    let slots = job.side.select(256, 255) - usize::from(flags & STATIC == 0);
    let method = Member::new(flags, name, parameters_taking(job.choices, slots));
    job.with_method(draft, with_due_code(method, 256))
}

/// Replaces the subject's initializer.
fn with_clinit(
    job: &mut Job,
    mut draft: Draft,
    flags: u16,
    ty: &str,
    code: Option<Code>,
) -> Option<Draft> {
    draft.subject().methods.retain(|method| method.name.text() != Some(&CLINIT));
    let method = Member::new(flags, CLINIT, ty);
    job.with_method(draft, code.into_iter().fold(method, Member::with_code))
}

fn returning() -> Option<Code> {
    Some(Code::new(1, 2, vec![Insn::Op(Op::Iconst1), Probe::Int.call(), Insn::Op(Op::Return)]))
}

fn special_void(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let result = job.either(&["I", "Ljava/lang/Object;", "LV;"], &["V"]);
    if draft.is_interface() || job.choices.chance(1, 2) {
        let code = job.side.select(Some(throwing(0)), returning());
        return with_clinit(job, draft, STATIC, &["()", result].concat(), code);
    }
    let init = Member::new(PUBLIC, INIT, ["([[[[I)", result].concat());
    job.with_method(draft, init.with_code(throwing(2)))
}

fn clinit_static(job: &mut Job) -> Option<Draft> {
    let (draft, is_odd) = job.across(51, ANY, Sort::Any)?;
    let flags = job.pick(&[0, PUBLIC, PRIVATE | FINAL]) | if is_odd { 0 } else { STATIC };
    with_clinit(job, draft, flags, "()V", returning())
}

fn clinit_arguments(job: &mut Job) -> Option<Draft> {
    let (draft, is_odd) = job.across(51, ANY, Sort::Any)?;
    let ty = job.pick(&["(I)V", "(J)V", "([I)V"]);
    with_clinit(job, draft, STATIC, if is_odd { ty } else { "()V" }, returning())
}

fn code_missing(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    if draft.is_interface() && draft.era().oldest < 52 || job.choices.chance(1, 4) {
        let flags = STATIC | job.pick(&[0, NATIVE, ABSTRACT]);
        return with_clinit(job, draft, flags, "()V", job.side.select(None, returning()));
    }
    let name = if job.choices.chance(1, 4) && !draft.is_interface() { INIT } else { EXTRA };
    let flags = if name == INIT { PUBLIC } else { job.pick(&[PUBLIC, PUBLIC | STATIC, PRIVATE]) };
    let method = Member::new(flags, name, UNTAKEN);
    job.with_method(draft, if job.is_defect() { method } else { method.with_code(throwing(2)) })
}

fn code_forbidden(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let flags = job.pick(&[ABSTRACT, NATIVE, NATIVE | STATIC]);
    let method =
        Member::new(PUBLIC | if draft.is_interface() { ABSTRACT } else { flags }, EXTRA, VOID);
    job.with_method(draft, if job.is_defect() { method.with_code(throwing(1)) } else { method })
}

fn code_length(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let (bad, good) = job.pick(&[(0, 1), (0, 1), (0x1_0000, 0xffff)]);
    job.with_code(draft, nops(job.side.select(bad, good)))
}

fn arguments_fit(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let (flags, ty) =
        job.pick(&[(STATIC, "(I)V"), (0, "()V"), (STATIC, "(J)V"), (0, "(ID)V"), (0, "([J[D)V")]);
    let slots = descriptor::parameter_slots(ty.as_bytes()) as u16 + u16::from(flags == 0);
    let code = throwing(slots - u16::from(job.is_defect()));
    job.with_method(draft, Member::new(flags, EXTRA, ty).with_code(code))
}
