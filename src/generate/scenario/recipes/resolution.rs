//! Resolution of fields and methods, and the linking checks of instructions (JVMS 5.4.3, 6.5).

use super::stage::{CALL_KINDS, FIELD_KINDS, Stage, Usage};
use crate::case::{Delegation, Feature, Step};
use crate::classfile::model::Const;
use crate::classfile::{Text, flags};
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::reference::{Kind, Reference, Signature};
use crate::generate::scenario::world::Member;

pub fn failure_repeats(s: &mut Stage) {
    let supplied = s.has(Feature::Loaders) && !s.choices.chance(1, 4);
    if supplied {
        s.descend(Delegation::ParentFirst);
    }
    let class = s.class("A");
    let action = if s.flip() { s.trigger(class) } else { s.mention("A") };
    let call = s.run([action]);
    if s.defect && supplied {
        s[class].late = true;
        s.step(Step::Supply(s.world.request(class)));
    } else if s.defect {
        s[class].name = "B";
    }
    s.step(Step::Call(call));
}

pub fn field_lookup(s: &mut Stage) {
    let usage = Usage { kind: Kind::GetStatic, signature: Signature::new("f", "I") };
    let (top, interface) = (s.class("A"), s.interface("I"));
    let class = s.subclass("B", top);
    // The interface hides the superclass's field, unless the superclass is what implements it.
    let (direct, implementor) = (s.heir(interface), s.pick(&[class, top]));
    s.attach(implementor, direct);
    for holder in [top, interface].into_iter().chain(s.side(None, Some(class))) {
        s.declare(holder, &usage, flags::PUBLIC).constant = Some(Const::Integer(1 + holder as i32));
    }
    s.run([s.use_of(&usage, class)]);
}

/// Uses a member that has another name or descriptor, or that only a subclass declares.
fn no_such_member(s: &mut Stage, kinds: &[Kind]) {
    let (usage, top) = (s.usage(kinds), s.class("A"));
    let named = s.heir(top);
    let (mut holder, mut declared) = (top, usage.clone());
    match s.choices.index(3) {
        0 => declared.signature.name = s.side("other", usage.signature.name),
        1 if s.defect => {
            declared.signature.descriptor =
                Text::literal(if usage.kind.is_field() { "[I" } else { "(B)V" });
        }
        1 => {}
        _ => {
            let below = s.class("B");
            s.attach(below, named);
            holder = s.side(below, top);
        }
    }
    s.declare(holder, &declared, flags::PUBLIC);
    s.attempt(s.use_of(&usage, named));
}

pub fn no_such_field(s: &mut Stage) {
    no_such_member(s, FIELD_KINDS);
}

pub fn no_such_method(s: &mut Stage) {
    if s.variant([true, true, s.has_default_methods()]) < 2 {
        return no_such_member(s, CALL_KINDS);
    }
    // The static methods of an interface are not inherited.
    let (usage, interface) = (s.usage(&[Kind::InvokeStatic]), s.interface("I"));
    s.declare(interface, &usage, flags::PUBLIC);
    let heir = if s.flip() { s.interface("J") } else { s.class("A") };
    s.attach(heir, interface);
    s.attempt(s.use_of(&usage, s.side(heir, interface)));
}

/// Calls a method of an interface or class through a reference with the other's tag.
fn wrong_tag(s: &mut Stage, in_interface: bool) {
    let is_static = s.has_default_methods() && s.flip();
    let usage = s.usage(&[if is_static { Kind::InvokeStatic } else { Kind::InvokeVirtual }]);
    let named = if in_interface { s.interface("I") } else { s.class("A") };
    let receiver = if is_static { named } else { s.subclass("B", named) };
    s.declare(receiver, &usage, flags::PUBLIC);
    if !is_static {
        s.declare(named, &usage, flags::PUBLIC | flags::ABSTRACT);
    }
    let interface = in_interface != s.defect;
    let kind = if interface && !is_static { Kind::InvokeInterface } else { usage.kind };
    let operands = s.operands(&usage, receiver);
    let reference = Reference { kind, class: s[named].name, signature: usage.signature, interface };
    s.attempt(reference.on(operands).log());
}

pub fn method_in_interface(s: &mut Stage) {
    wrong_tag(s, true);
}

pub fn interface_method_in_class(s: &mut Stage) {
    wrong_tag(s, false);
}

/// Uses a static member as if it belonged to an instance, or the reverse.
fn wrong_staticness(s: &mut Stage, kinds: &[Kind]) {
    let usage = s.usage(kinds);
    let holder = if usage.kind == Kind::InvokeInterface { s.interface("I") } else { s.class("A") };
    let toggled = s.side(flags::STATIC, 0);
    s.declare(holder, &usage, flags::PUBLIC).flags ^= toggled;
    let receiver = s.subclass("B", holder);
    let named =
        if usage.kind == Kind::InvokeInterface { holder } else { s.pick(&[holder, receiver]) };
    let action = s.use_on(&usage, named, receiver);
    match usage.kind {
        Kind::InvokeSpecial => drop(s.run_in(receiver, [action])),
        _ => s.attempt(action),
    }
}

pub fn static_field(s: &mut Stage) {
    wrong_staticness(s, FIELD_KINDS);
}

pub fn static_method(s: &mut Stage) {
    let kinds =
        [Kind::InvokeStatic, Kind::InvokeVirtual, Kind::InvokeSpecial, Kind::InvokeInterface];
    wrong_staticness(s, &kinds[..3 + usize::from(s.has_default_methods())]);
}

pub fn inherited_constructor(s: &mut Stage) {
    let top = s.class("A");
    s[top].members.push(Member::new(flags::PUBLIC, Signature::CONSTRUCTOR));
    let class = s.subclass("B", top);
    s[class].default_constructor = !s.defect;
    s.attempt(Expr::new("B").log());
}

pub fn final_field(s: &mut Stage) {
    let (usage, holder) = (s.usage(&[Kind::PutStatic, Kind::PutField]), s.class("A"));
    let variant = s.choices.index(4);
    let is_final = s.defect || variant >= 2;
    s.declare(holder, &usage, flags::PUBLIC | if is_final { flags::FINAL } else { 0 });
    let heir = s.subclass("B", holder);
    let put = s.use_of(&usage, holder);
    // Its own class assigns it in the right sort of initialization method, or a subclass does.
    let initializing = match variant {
        0 => return s.attempt(put),
        1 => return drop(s.run_in(holder, [put])),
        2 => s.side(heir, holder),
        _ => holder,
    };
    let wrong_sort = variant == 3 && s.defect;
    if usage.kind.is_static() != wrong_sort {
        s.initializer(initializing, [put.guarded()]);
    } else {
        let mut operands = s.operands(&usage, holder);
        if usage.kind.has_receiver() {
            operands[0] = Expr::This;
        }
        let put = s[holder].reference(usage.kind, usage.signature).on(operands).log();
        let constructor = Member::new(flags::PUBLIC, Signature::CONSTRUCTOR);
        s[initializing].members.push(Member { body: vec![put], ..constructor });
    }
    s.run([Expr::new("B").log()]);
}

pub fn abstract_new(s: &mut Stage) {
    let (interface, constructed) = (s.flip(), s.flip());
    let class = if interface && s.defect { s.interface("A") } else { s.class("A") };
    let is_abstract = s.side(flags::ABSTRACT, 0);
    s[class].flags |= is_abstract;
    s.initializer(class, []);
    s.attempt(Action::Log(if constructed { Expr::new("A") } else { Expr::Allocate("A") }));
}
