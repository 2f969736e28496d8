//! Module declarations (JVMS 4.1, 4.2.3, 4.7.25). None can be loaded, so a twin fails too: later,
//! and with another error.

use super::Job;
use super::edit::{EXTRA, named};
use crate::classfile::Text;
use crate::classfile::flags::{MODULE, NATIVE, PUBLIC, STATIC, SUPER, SYNTHETIC};
use crate::classfile::layout::{Kind, Location};
use crate::classfile::model::{Attribute, Class, Const, Item, Member};
use crate::generate::valid::Draft;

defects! {
    MODULE_SHAPE 2 shape;
    MODULE_ATTRIBUTES 2 attributes;
    MODULE_NAME 2 name;
    DERIVE_MODULE 2 loaded;
}

const MODULE_INFO: Text = Text::literal("module-info");

fn module_attribute(name: &str, exported: &str) -> Attribute {
    let (none, empty) = (Item::Const(Const::NONE), || Item::List2(Vec::new()));
    let module = |name: &str| Item::Const(Const::Module(name.into()));
    let requires = vec![module("java.base"), Item::U2(0x8000), none.clone()];
    let exports = vec![Item::Const(Const::Package(exported.into())), Item::U2(0), empty()];
    let head = [module(name), Item::U2(0), none];
    let tables =
        [Item::List2(vec![requires]), Item::List2(vec![exports]), empty(), empty(), empty()];
    named(Kind::Module, head.into_iter().chain(tables).collect())
}

/// A draft of nothing but a valid declaration, as `edit` leaves it. It also has an attribute of
/// one of the `kinds`.
fn declaration(
    job: &mut Job,
    kinds: &[Kind],
    edit: impl FnOnce(&mut Job, &mut Class),
) -> Option<Draft> {
    let mut draft = job.any_draft()?;
    let mut class = Class::new(draft.era().newest, MODULE, MODULE_INFO);
    class.super_class = Const::NONE;
    class.attributes.push(module_attribute("m", "p"));
    if let Some(&kind) = job.choices.choose(kinds.iter()) {
        class.attributes.extend(job.dresser(&draft).make(kind, Location::Class));
    }
    edit(job, &mut class);
    (draft.classes, draft.runs) = (vec![(MODULE_INFO, class)], Vec::new());
    Some(draft)
}

fn shape(job: &mut Job) -> Option<Draft> {
    declaration(job, &[], |job, class| match job.either(&[1, 2, 3, 4, 5, 6], &[0]) {
        1 => class.flags |= job.pick(&[PUBLIC, SUPER, SYNTHETIC]),
        2 => class.super_class = Const::class("java/lang/Object"),
        3 => class.interfaces.push(Const::class("java/lang/Cloneable")),
        4 => class.fields.push(Member::new(STATIC, EXTRA, "I")),
        5 => class.methods.push(Member::new(STATIC | NATIVE, EXTRA, "()V")),
        6 => class.this_class = Const::class("p/module-info"),
        _ => {}
    })
}

fn attributes(job: &mut Job) -> Option<Draft> {
    use Kind::*;
    let allowed = [SourceFile, InnerClasses, RuntimeVisibleAnnotations, ModuleMainClass];
    let kind = job.either(&[Synthetic, Deprecated, Signature, EnclosingMethod], &allowed);
    declaration(job, &[kind], |job, class| {
        if job.choices.chance(1, 3) && job.is_defect() {
            class.attributes.clear();
        }
    })
}

fn name(job: &mut Job) -> Option<Draft> {
    let (module, package) = job.either(
        &[
            ("a:b", "p"),
            ("a@b", "p"),
            ("a\\b", "p"),
            ("a\\", "p"),
            ("a\u{1f}", "p"),
            ("m", "p.q"),
            ("m", "p//q"),
        ],
        &[("a\\:b", "p"), ("a\\@b", "p"), ("a\\\\b", "p"), ("a b", "p"), ("a.b", "p/q")],
    );
    declaration(job, &[], |_, class| class.attributes[0] = module_attribute(module, package))
}

/// The twin is an ordinary class of the same name.
fn loaded(job: &mut Job) -> Option<Draft> {
    declaration(job, &[], |job, class| {
        if !job.is_defect() {
            *class = Class::new(class.version.major, PUBLIC | SUPER, MODULE_INFO);
        }
    })
}
