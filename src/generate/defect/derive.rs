//! Defects in finding a class and deriving it from its file (JVMS 5.3.2, 5.3.5). Most add an
//! *heir*: a bare class or interface below the subject.

use super::edit::{EXTRA, named, throwing, with_due_code};
use super::{Job, since};
use crate::classfile::flags::*;
use crate::classfile::layout::{Kind, Location};
use crate::classfile::model::{Class, Const, Item, Member};
use crate::classfile::{Text, descriptor};
use crate::generate::Side;
use crate::generate::plan::{Era, Sort, VOID};
use crate::generate::valid::Draft;

defects! {
    DERIVE_WRONG_NAME 2 wrong_name;
    DERIVE_CIRCULAR 3 circular;
    DERIVE_INACCESSIBLE_SUPERTYPE 3 inaccessible;
    DERIVE_SUPERCLASS_IS_INTERFACE 2 |job| wrong_sort(job, Sort::Interface);
    DERIVE_SUPERINTERFACE_IS_CLASS 2 |job| wrong_sort(job, Sort::Class);
    DERIVE_FINAL_SUPERCLASS 2 final_superclass;
    DERIVE_FINAL_METHOD 7 final_method;
    DERIVE_SEALED 5 sealed;
    LOAD_NOT_FOUND 2 not_found;
    LOAD_PROHIBITED_PACKAGE 2 prohibited_package;
}

/// Valid classes whose subject any class may extend or implement.
fn open_draft(job: &mut Job, first: u16, sort: Sort) -> Option<Draft> {
    let mut draft = job.draft(since(first), sort)?;
    draft.remove(Kind::PermittedSubclasses);
    draft.subject().flags = draft.subject().flags & !FINAL | PUBLIC;
    Some(draft)
}

/// A name in the subject's package.
fn beside(draft: &Draft, simple: &str) -> Text {
    let name = draft.name();
    let package = descriptor::package(&name);
    Text::concat(&[package, if package.is_empty() { b"" } else { b"/" }, simple.as_bytes()])
}

/// Adds a bare class with one supertype. If that is an interface, the class may be one too.
fn add_heir<'d>(
    job: &mut Job,
    draft: &'d mut Draft,
    name: Text,
    supertype: Text,
    implements: bool,
) -> Option<&'d mut Class> {
    let is_interface = job.choices.chance(1, 2) && implements;
    let flags = PUBLIC | if is_interface { INTERFACE | ABSTRACT } else { SUPER };
    let era = Era::draw(job.choices, job.config, since(draft.era().oldest.min(49)))?;
    let mut class = Class::new(era.newest, flags, &name);
    if implements {
        class
            .interfaces
            .extend(job.choices.chance(1, 2).then(|| Const::class("java/lang/Cloneable")));
        job.choices.insert(&mut class.interfaces, Const::Class(supertype));
    } else {
        class.super_class = Const::Class(supertype);
    }
    draft.classes.push((name, class));
    draft.classes.last_mut().map(|(_, class)| class)
}

/// Adds a direct subtype of the subject.
fn add_below<'d>(job: &mut Job, draft: &'d mut Draft, name: Text) -> Option<&'d mut Class> {
    let (subject, implements) = (draft.name(), draft.is_interface());
    add_heir(job, draft, name, subject, implements)
}

const HEIR: Text = Text::literal("Heir");

fn wrong_name(job: &mut Job) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let name = draft.name();
    let (before, after) = job.pick(&[("", "x"), ("x/", ""), ("", "/A"), ("", "$")]);
    let other = match job.choices.chance(1, 5) {
        false => Text::concat(&[before.as_bytes(), &name, after.as_bytes()]),
        true => Text::from(name.to_ascii_lowercase()),
    };
    draft.classes.last_mut()?.0 = job.side.select(other, name);
    Some(draft)
}

/// A ring of up to three supertypes, which the twin leaves open, and perhaps a class below it.
fn circular(job: &mut Job) -> Option<Draft> {
    let mut draft = open_draft(job, 45, Sort::Any)?;
    let (mut above, implements) = (draft.name(), draft.is_interface());
    let (ring, tail) = (job.choices.index(3), job.choices.index(2));
    let names = ["Second", "Third", "Heir"].map(Text::literal);
    for name in names[..ring].iter().chain(&names[2..2 + tail]) {
        let class = add_heir(job, &mut draft, name.clone(), above, implements)?;
        if implements && *name != HEIR {
            class.flags = PUBLIC | INTERFACE | ABSTRACT;
        }
        above = name.clone();
    }
    let last = Const::Class(ring.checked_sub(1).map_or(draft.name(), |at| names[at].clone()));
    match job.side {
        Side::Defect if implements => draft.subject().interfaces.push(last),
        Side::Defect => draft.subject().super_class = last,
        Side::Twin => {}
    }
    Some(draft)
}

fn inaccessible(job: &mut Job) -> Option<Draft> {
    let mut draft = open_draft(job, 45, Sort::Any)?;
    let inside = beside(&draft, "Heir");
    let outside = job.pick(&[Text::literal("s/Heir"), beside(&draft, "s/Heir")]);
    let (name, is_public) =
        job.either(&[(outside.clone(), false)], &[(inside, false), (outside, true)]);
    if !is_public {
        draft.subject().flags &= !PUBLIC;
    }
    add_below(job, &mut draft, name)?;
    Some(draft)
}

fn wrong_sort(job: &mut Job, sort: Sort) -> Option<Draft> {
    let mut draft = open_draft(job, 45, sort)?;
    let (subject, implements) = (draft.name(), draft.is_interface() != job.is_defect());
    add_heir(job, &mut draft, HEIR, subject, implements)?;
    Some(draft)
}

fn final_superclass(job: &mut Job) -> Option<Draft> {
    let mut draft = open_draft(job, 45, Sort::Class)?;
    if job.choices.chance(1, 5) {
        let name = Text::literal(job.side.select("java/lang/String", "java/lang/Number"));
        add_heir(job, &mut draft, HEIR, name, false)?;
        return Some(draft);
    }
    if job.is_defect() {
        draft.subject().flags = draft.subject().flags & !ABSTRACT | FINAL;
    }
    add_below(job, &mut draft, HEIR)?;
    Some(draft)
}

/// Final methods of the platform.
const FINAL_METHODS: &[[&str; 3]] = &[
    ["java/lang/Object", "notify", "()V"],
    ["java/lang/Object", "getClass", "()Ljava/lang/Class;"],
    ["java/lang/Object", "wait", "(J)V"],
    ["java/lang/Exception", "getSuppressed", "()[Ljava/lang/Throwable;"],
    ["java/lang/Enum", "name", "()Ljava/lang/String;"],
    ["java/lang/Enum", "ordinal", "()I"],
    ["java/lang/Enum", "equals", "(Ljava/lang/Object;)Z"],
    ["java/lang/Enum", "clone", "()Ljava/lang/Object;"],
    ["java/lang/Enum", "finalize", "()V"],
];

/// The twin's method is private or static.
fn final_in_platform(job: &mut Job) -> Option<Draft> {
    let mut draft = open_draft(job, 45, Sort::Any)?;
    let [superclass, name, ty] = job.pick(FINAL_METHODS).map(Text::literal);
    let method = Member::new(job.either(&[PUBLIC, 0], &[PRIVATE, STATIC]), name, ty);
    add_heir(job, &mut draft, HEIR, superclass, false)?.methods.push(method.with_code(throwing(3)));
    Some(draft)
}

/// The twin's method does not override (5.4.5), for one of several reasons.
fn final_method(job: &mut Job) -> Option<Draft> {
    if job.choices.chance(1, 3) {
        return final_in_platform(job);
    }
    let draft = open_draft(job, 45, Sort::Class)?;
    let (inside, outside) = (beside(&draft, "Heir"), Text::literal("s/Heir"));
    let mut upper = job.pick(&[PUBLIC, PROTECTED, 0]) | FINAL;
    let mut lower = job.pick(&[PUBLIC, PROTECTED, 0, PUBLIC | NATIVE, PUBLIC | ABSTRACT]);
    let mut name = if upper == FINAL { inside } else { job.pick(&[inside, outside.clone()]) };
    let mut ty = VOID;
    match job.either(&[0], &[1, 2, 3, 4, 5, 6]) {
        1 => upper &= !FINAL,
        2 => upper = PRIVATE | FINAL,
        3 => lower = PRIVATE,
        4 => lower = STATIC,
        5 => ty = Text::literal("()I"),
        6 => (upper, name) = (FINAL, outside),
        _ => {}
    }
    let mut draft =
        job.with_method(draft, Member::new(upper, EXTRA, VOID).with_code(throwing(1)))?;
    let mut above = draft.name();
    if job.choices.chance(1, 3) {
        above = job.pick(&[beside(&draft, "Between"), Text::literal("t/Between")]);
        add_below(job, &mut draft, above.clone())?;
    }
    let method = with_due_code(Member::new(lower, EXTRA, ty), 1);
    add_heir(job, &mut draft, name, above, false)?.methods.push(method);
    Some(draft)
}

fn sealed(job: &mut Job) -> Option<Draft> {
    let (mut draft, is_faulty) = job.across(61, since(61), Sort::Any)?;
    draft.subject().flags |= PUBLIC;
    // Either it is not listed, or it is not public and in another package.
    let is_outside = job.choices.chance(1, 3);
    let name = if is_outside { Text::literal("s/Heir") } else { beside(&draft, "Heir") };
    let others = job.pick::<&[&str]>(&[&["x/Heir"], &[], &["x/One", "x/Two"]]);
    let mut listed: Vec<_> = others.iter().map(|&name| Const::class(name)).collect();
    if is_outside || !is_faulty {
        job.choices.insert(&mut listed, Const::class(&name));
    }
    let rows = listed.into_iter().map(|class| vec![Item::Const(class)]).collect();
    let permitted = named(Kind::PermittedSubclasses, vec![Item::List2(rows)]);
    let mut draft = job.with_attributes(draft, Location::Class, vec![permitted])?;
    let is_hidden = if is_outside { is_faulty } else { job.choices.chance(1, 2) };
    add_below(job, &mut draft, name)?.flags &= if is_hidden { !PUBLIC } else { !0 };
    Some(draft)
}

fn not_found(job: &mut Job) -> Option<Draft> {
    let mut draft = open_draft(job, 45, Sort::Any)?;
    let absent = job.pick(&[beside(&draft, "Absent"), Text::literal("java/absent/Absent")]);
    let (supertype, implements) = (job.side.select(absent, draft.name()), draft.is_interface());
    add_heir(job, &mut draft, HEIR, supertype, implements)?;
    Some(draft)
}

fn prohibited_package(job: &mut Job) -> Option<Draft> {
    let mut draft = open_draft(job, 45, Sort::Any)?;
    let allowed = ["javax/absent/Heir", "java", "javaa/Heir", "p/java/Heir", "Java/absent/Heir"];
    let name = job.either(&["java/absent/Heir", "java/absent/deeper/Heir"], &allowed);
    add_below(job, &mut draft, Text::literal(name))?;
    Some(draft)
}
