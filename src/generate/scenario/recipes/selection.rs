//! Overriding, method selection and native binding (JVMS 5.4.5, 5.4.6, 5.6, 6.5).

use super::stage::{CALL_KINDS, Stage, Usage};
use crate::case::{Delegation, Feature};
use crate::classfile::flags;
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::reference::{Kind, Name};
use crate::generate::scenario::world::Id;

const ABSTRACT_METHOD: u16 = flags::PUBLIC | flags::ABSTRACT;

pub fn overriding(s: &mut Stage) {
    let (top, usage) = (s.class("p/A"), s.usage(&[Kind::InvokeVirtual]));
    let (variant, overrides) = (s.variant([true, true, true, s.has(Feature::Loaders)]), !s.flip());
    let access = if variant == 0 { s.pick(&[flags::PUBLIC, flags::PROTECTED]) } else { 0 };
    s.declare(top, &usage, access);
    let name = if overrides { "p/B" } else { "q/B" };
    let (class, declared) = match variant {
        // An instance method of any access but private overrides.
        0 if overrides => (s.subclass("q/B", top), s.pick(&[flags::PUBLIC, flags::PROTECTED, 0])),
        0 => (s.subclass("q/B", top), s.pick(&[flags::PRIVATE, flags::PUBLIC | flags::STATIC])),
        // Package access is overridden in its package,
        1 => (s.subclass(name, top), flags::PUBLIC),
        // or through a method of that package that opens it,
        2 => {
            let between = s.subclass(name, top);
            s.declare(between, &usage, flags::PROTECTED);
            (s.subclass("r/C", between), flags::PUBLIC)
        }
        // but not in a package of the same name under another loader.
        _ => {
            s.descend(Delegation::ParentFirst);
            (s.subclass("p/B", top), flags::PUBLIC)
        }
    };
    s.declare(class, &usage, declared);
    let heir = s.heir(class);
    // The caller is the first class, which has access to its own method.
    let mut operands = s.operands(&usage, s.side(heir, top));
    if variant == 3 {
        s.run([Action::Keep(std::mem::replace(&mut operands[0], Expr::Slot(0)), 0)]);
    }
    s.run_in(top, [s[top].reference(usage.kind, usage.signature).on(operands).log()]);
}

fn interface_with(s: &mut Stage, name: Name, usage: &Usage, declared: u16) -> Id {
    let interface = s.interface(name);
    s.declare(interface, usage, declared);
    interface
}

/// Calls a method that a class inherits from an interface: through either, or as a super call.
fn call_inherited(s: &mut Stage, usage: &Usage, interface: Id, class: Id) {
    match s.choices.index(3) {
        0 => s.attempt(s.use_on(&usage.by(Kind::InvokeInterface), interface, class)),
        1 => s.attempt(s.use_of(&usage.by(Kind::InvokeVirtual), class)),
        _ => {
            let caller = s.subclass("Caller", class);
            s.run_in(caller, [s.use_on(&usage.by(Kind::InvokeSpecial), class, caller)]);
        }
    }
}

/// A class that implements two interfaces in some order, one of them perhaps by its superclass.
fn implementing(s: &mut Stage, mut interfaces: [Id; 2]) -> Id {
    if s.flip() {
        interfaces.reverse();
    }
    let mut class = s.subclass("A", interfaces[0]);
    if s.flip() {
        class = s.subclass("B", class);
    }
    s.attach(class, interfaces[1]);
    class
}

pub fn default_method(s: &mut Stage) {
    let usage = s.usage(&[Kind::InvokeInterface]);
    let top = interface_with(s, "I", &usage, flags::PUBLIC);
    // The other interface overrides it, or has a namesake that does not compete.
    let rivals = [flags::PUBLIC, ABSTRACT_METHOD, flags::PRIVATE, flags::PUBLIC | flags::STATIC];
    let declared = s.pick(&rivals);
    let other = interface_with(s, "J", &usage, declared);
    if declared == flags::PUBLIC {
        s.attach(other, top);
    }
    let class = implementing(s, [top, other]);
    if !s.defect {
        s.declare(class, &usage, flags::PUBLIC);
    }
    call_inherited(s, &usage, top, class);
}

pub fn conflict(s: &mut Stage) {
    let usage = s.usage(&[Kind::InvokeInterface]);
    let [first, second] = ["I", "J"].map(|name| interface_with(s, name, &usage, flags::PUBLIC));
    let (class, by_class) = (implementing(s, [first, second]), s.flip());
    match (s.defect, by_class) {
        (true, _) => {}
        (false, true) => drop(s.declare(class, &usage, flags::PUBLIC)),
        (false, false) => s.attach(second, first),
    }
    call_inherited(s, &usage, first, class);
}

pub fn special(s: &mut Stage) {
    let (top, usage) = (s.class("A"), s.usage(&[Kind::InvokeSpecial]));
    let between = s.subclass("B", top);
    let caller = s.subclass("C", between);
    if s.flip() {
        s[caller].flags &= !flags::SUPER;
    }
    for class in [top, between, caller] {
        s.declare(class, &usage, flags::PUBLIC);
    }
    s.run_in(caller, [s.use_on(&usage, s.side(top, caller), caller)]);
}

pub fn abstract_method(s: &mut Stage) {
    let usage = s.usage(&[Kind::InvokeVirtual]);
    let variant = s.variant([true, true, true, s.has_default_methods()]);
    let top = if matches!(variant, 0 | 2) { s.class("A") } else { s.interface("I") };
    s.declare(top, &usage, if variant < 2 { ABSTRACT_METHOD } else { flags::PUBLIC });
    // A subtype may make the method abstract again.
    let mut parent = top;
    if variant >= 2 {
        parent = if variant == 2 { s.class("B") } else { s.interface("J") };
        s.attach(parent, top);
        s.declare(parent, &usage, ABSTRACT_METHOD);
    }
    let class = s.subclass("C", parent);
    if !s.defect {
        s.declare(class, &usage, flags::PUBLIC);
    }
    match s[top].is_interface() {
        true => call_inherited(s, &usage, top, class),
        false => s.attempt(s.use_on(&usage, top, class)),
    }
}

pub fn not_implemented(s: &mut Stage) {
    let usage = s.usage(&[Kind::InvokeInterface]);
    let (top, named) = (interface_with(s, "I", &usage, ABSTRACT_METHOD), s.interface("J"));
    s.attach(named, top);
    let class = s.class("A");
    s.declare(class, &usage, flags::PUBLIC);
    // It is not enough to implement the interface that declares the method.
    let implemented = s.pick(&[None, Some(top)]);
    s.side(implemented, Some(named)).into_iter().for_each(|interface| s.attach(class, interface));
    let receiver = s.heir(class);
    s.attempt(s.use_on(&usage, named, receiver));
}

pub fn not_public(s: &mut Stage) {
    let usage = s.usage(&[Kind::InvokeInterface]);
    let interface = interface_with(s, "I", &usage, ABSTRACT_METHOD);
    let (holder, access) = (s.class("A"), s.pick(&[0, flags::PROTECTED]));
    s.declare(holder, &usage, s.side(access, flags::PUBLIC));
    let class = s.heir(holder);
    s.attach(class, interface);
    s.attempt(s.use_on(&usage, interface, class));
}

pub fn native(s: &mut Stage) {
    let (holder, usage) = (s.class("A"), s.usage(CALL_KINDS));
    let declared = flags::PUBLIC | s.pick(&[0, flags::SYNCHRONIZED]);
    s.declare(holder, &usage, declared | flags::NATIVE);
    s.initializer(holder, []);
    // The twin's class has the native method too, but a subclass hides or overrides it.
    let class = s.subclass("B", holder);
    if !s.defect {
        s.declare(class, &usage, declared);
    }
    s.attempt(s.use_of(&usage, class));
}
