//! Defects in the frame of a class file and in its header (JVMS 4.1, 4.8).

use super::{ANY, Job, since};
use crate::classfile::flags::*;
use crate::classfile::layout::Kind;
use crate::classfile::model::Const;
use crate::classfile::{Tag, Text};
use crate::generate::plan::{Era, Sort};
use crate::generate::valid::Draft;

defects! {
    CLASS_MAGIC 2 magic;
    CLASS_TRUNCATED 3 truncated;
    CLASS_TRAILING_BYTES 2 trailing_bytes;
    VERSION_MAJOR 4 major;
    VERSION_MINOR 3 |job| minor(job, &[1, 3, 0x8000, 0xfffe]);
    VERSION_PREVIEW 5 |job| minor(job, &[0xffff]);
    CLASS_FLAGS_INTERFACE 12 interface_flags;
    CLASS_FLAGS_FINAL_ABSTRACT 2 final_abstract;
    CLASS_FLAGS_ANNOTATION 3 annotation;
    CLASS_THIS 3 this_class;
    CLASS_SUPER 3 super_class;
    CLASS_INTERFACE_SUPER 2 interface_super;
    CLASS_INTERFACES 3 interfaces;
    CLASS_DUPLICATE_INTERFACE 2 duplicate_interface;
}

fn magic(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let bit = 1 << job.choices.range(0..=31);
    draft.subject().magic ^= job.side.select(bit, 0);
    Some(draft)
}

fn truncated(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let class = draft.subject();
    let length = class.to_bytes().ok()?.len() as u32;
    let cut = match job.choices.weighted(&[2, 4, 1]) {
        0 => job.choices.range(1..=4),
        1 => job.choices.range(1..=length),
        _ => length - job.choices.range(0..=10),
    };
    class.cut = job.side.select(cut, 0);
    Some(draft)
}

fn trailing_bytes(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    draft.subject().trailing =
        job.either::<&[u8]>(&[&[0], &[0xff], &[0, 0], &[0; 8]], &[&[]]).to_vec();
    Some(draft)
}

fn major(job: &mut Job) -> Option<Draft> {
    let newest = job.config.release.major();
    let beyond = newest.saturating_add(1);
    let (legal, illegal) = job.pick(&[
        (newest, beyond),
        (45, 44),
        (newest, beyond),
        (45, 44),
        (45, 0),
        (newest, 0xffff),
    ]);
    let mut draft = job.draft_in(Era { oldest: legal, newest: legal }, Sort::Any);
    draft.subject().version.major = job.side.select(illegal, legal);
    Some(draft)
}

/// The twin has a minor version of 0, or the same one where any is allowed.
fn minor(job: &mut Job, minors: &[u16]) -> Option<Draft> {
    let (mut draft, is_faulty) = job.across(56, since(56), Sort::Any)?;
    let minor = job.pick(minors);
    draft.subject().version.minor = if is_faulty { minor } else { 0 };
    Some(draft)
}

fn interface_flags(job: &mut Job) -> Option<Draft> {
    let mut draft = job.draft(ANY, Sort::Interface)?;
    draft.remove(Kind::PermittedSubclasses);
    draft.subject().flags ^=
        job.either(&[ABSTRACT, FINAL, SUPER, ENUM], &[0, SYNTHETIC, ANNOTATION]);
    Some(draft)
}

fn final_abstract(job: &mut Job) -> Option<Draft> {
    let mut draft = job.draft(ANY, Sort::Class)?;
    draft.remove(Kind::PermittedSubclasses);
    let flags = &mut draft.subject().flags;
    *flags |= job.side.select(FINAL | ABSTRACT, if *flags & ABSTRACT == 0 { FINAL } else { 0 });
    Some(draft)
}

fn annotation(job: &mut Job) -> Option<Draft> {
    let mut draft = job.draft(ANY, Sort::Class)?;
    draft.subject().flags |= job.either(&[ANNOTATION], &[ENUM, SYNTHETIC]);
    Some(draft)
}

/// Something other than a Class constant for a class or interface.
fn not_a_class(job: &mut Job, draft: &Draft) -> Const {
    let stray = job.stray(draft.era(), &[Tag::Class], false);
    let array = Const::class(job.pick(&["[I", "[Ljava/lang/Object;"]));
    if job.choices.chance(1, 3) { array } else { stray }
}

fn this_class(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let wrong = not_a_class(job, &draft);
    if job.is_defect() {
        draft.subject().this_class = wrong;
    }
    Some(draft)
}

fn super_class(job: &mut Job) -> Option<Draft> {
    let mut draft = job.draft(ANY, Sort::Class)?;
    let wrong = not_a_class(job, &draft);
    if job.is_defect() {
        draft.subject().super_class = wrong;
    }
    Some(draft)
}

fn interface_super(job: &mut Job) -> Option<Draft> {
    let mut draft = job.draft(ANY, Sort::Interface)?;
    let name = job.either(&["java/lang/Throwable", "java/lang/Number"], &["java/lang/Object"]);
    draft.subject().super_class = Const::class(name);
    Some(draft)
}

const RUNNABLE: Const = Const::Class(Text::literal("java/lang/Runnable"));

fn interfaces(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let wrong = not_a_class(job, &draft);
    job.choices.insert(&mut draft.subject().interfaces, job.side.select(wrong, RUNNABLE));
    Some(draft)
}

fn duplicate_interface(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let again = if job.choices.chance(1, 2) { draft.second_entry(RUNNABLE) } else { RUNNABLE };
    for interface in [RUNNABLE, job.side.select(again, Const::class("java/lang/Comparable"))] {
        job.choices.insert(&mut draft.subject().interfaces, interface);
    }
    Some(draft)
}
