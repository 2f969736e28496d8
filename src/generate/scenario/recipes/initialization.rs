//! Preparation and initialization (JVMS 5.4.2, 5.5).

use super::stage::{STATIC_KINDS, Stage, Usage};
use crate::case::{Feature, Step};
use crate::classfile::flags;
use crate::generate::scenario::action::{Action, Expr, Route, literal};
use crate::generate::scenario::library;
use crate::generate::scenario::reference::{Kind, Name, Signature, type_of};
use crate::generate::scenario::world::Id;

/// A class whose initializer reports itself.
fn reporting(s: &mut Stage, name: Name) -> Id {
    let class = s.class(name);
    s.initializer(class, []);
    class
}

/// Initializes a class: by an instruction, or reflectively.
fn initialize(s: &mut Stage, class: Id) {
    if s.variant([s.has(Feature::Reflection), true, true]) == 0 {
        s.step(Step::Init(s.world.request(class)));
    } else {
        let trigger = s.trigger(class);
        s.run([trigger]);
    }
}

/// Reads a static field of `B`: once `B` is initialized, or early, in the initializer of its
/// superclass or in its own. If `assigned`, the field is given a value just before.
fn read_static(s: &mut Stage, class: Id, get: &Usage, assigned: bool) {
    let put = assigned.then(|| s.use_of(&get.by(Kind::PutStatic), class));
    let actions: Vec<Action> = put.into_iter().chain([s.use_of(get, class)]).collect();
    let reader = match s.choices.index(3) {
        0 => return drop(s.run(actions)),
        1 => class,
        _ => s.class("A"),
    };
    if reader != class {
        s.attach(class, reader);
    }
    s.initializer(reader, actions);
    s.run([Expr::Allocate("B").log()]);
}

pub fn default_value(s: &mut Stage) {
    let (class, get) = (s.class("B"), s.usage(&[Kind::GetStatic]));
    s.declare(class, &get, flags::PUBLIC);
    read_static(s, class, &get, !s.defect);
}

pub fn constant_value(s: &mut Stage) {
    let (class, get) = (s.class("B"), s.usage(&[Kind::GetStatic]));
    let declared = flags::PUBLIC | s.pick(&[flags::FINAL, 0]);
    let constant = s.side(literal(&get.signature.descriptor, 43), None);
    s.declare(class, &get, declared).constant = constant;
    read_static(s, class, &get, false);
}

/// Runs what initializes `A` or, in the twin, what only resolves it.
fn triggered(s: &mut Stage, trigger: Action) {
    let mention = s.mention("A");
    s.run([s.side(trigger, mention)]);
}

pub fn on_new(s: &mut Stage) {
    reporting(s, "A");
    let new = if s.flip() { Expr::Allocate("A") } else { Expr::new("A") };
    triggered(s, new.log());
}

/// Uses a static member, perhaps of an interface, or through a subclass that stays uninitialized.
fn on_static(s: &mut Stage, kinds: &[Kind]) {
    let usage = s.usage(kinds);
    let in_interface =
        usage.kind == Kind::GetStatic || !usage.kind.is_field() && s.has_default_methods();
    let variant = s.variant([true, true, in_interface]);
    let holder = if variant == 2 { s.interface("A") } else { s.class("A") };
    s.initializer(holder, []);
    s.declare(holder, &usage, flags::PUBLIC);
    let named = if variant == 1 { s.subclass("B", holder) } else { holder };
    s.initializer(named, []);
    triggered(s, s.use_of(&usage, named));
}

pub fn on_static_field(s: &mut Stage) {
    on_static(s, &[Kind::GetStatic, Kind::PutStatic]);
}

pub fn on_static_call(s: &mut Stage) {
    on_static(s, &[Kind::InvokeStatic]);
}

pub fn on_method_handle(s: &mut Stage) {
    let kinds = [Kind::InvokeStatic, Kind::GetStatic, Kind::PutStatic, Kind::NewInvokeSpecial];
    let (holder, usage) = (reporting(s, "A"), s.usage(&kinds));
    s.declare(holder, &usage, flags::PUBLIC);
    let (operands, route) =
        (s.operands(&usage, holder), s.pick(&[Route::InvokeExact, Route::Invoke]));
    let target = s[holder].reference(usage.kind, usage.signature);
    let resolve = s.defect.then(|| Expr::Constant(target.handle()).log());
    let invoke = Expr::Use(target, s.side(route, Route::Instruction), operands).log();
    s.run(resolve.into_iter().chain([invoke]).collect::<Vec<_>>());
}

pub fn on_reflection(s: &mut Stage) {
    let (class, literal) = (reporting(s, "A"), Expr::class(&type_of("A")));
    let (request, literals) = (s.world.request(class), s.has_class_literals());
    let reflective = match s.variant([true, true, literals, literals, literals]) {
        _ if !s.defect => return s.step(Step::Link(request)),
        0 => return s.step(Step::Init(request)),
        1 => return drop(s.run_in(class, [])),
        2 => library::for_name(b"A"),
        3 => library::for_name_in(b"A", true, library::loader_of(literal)),
        _ => Expr::Instantiate("A", Box::new(literal)),
    };
    s.run([reflective.log()]);
}

pub fn only_when_used(s: &mut Stage) {
    let (top, usage) = (s.class("A"), s.usage(STATIC_KINDS));
    let class = s.subclass("B", top);
    s.initializer(class, []);
    let (request, steps) = (s.world.request(class), s.has(Feature::Reflection));
    let passive = match s.variant([true, true, steps, steps]) {
        0 => s.mention("B"),
        1 => {
            s.declare(s.side(top, class), &usage, flags::PUBLIC);
            return drop(s.run([s.use_of(&usage, class)]));
        }
        _ if !s.defect => return s.step(Step::Init(request)),
        2 => return s.step(Step::Load(request)),
        _ => return s.step(Step::Link(request)),
    };
    s.run([s.side(passive, Expr::new("B").log())]);
}

pub fn superclass_first(s: &mut Stage) {
    let top = reporting(s, "A");
    let class = s.subclass("B", top);
    if !s.defect {
        s[class].superclass = library::OBJECT;
    }
    s.initializer(class, []);
    initialize(s, class);
}

pub fn superinterface_order(s: &mut Stage) {
    let (class, count) = (reporting(s, "A"), 1 + s.choices.index(4));
    let mut subtypes = vec![class];
    for (name, method) in [("I", "i"), ("J", "j"), ("K", "k"), ("L", "l")].into_iter().take(count) {
        let (interface, subtype) = (s.interface(name), s.pick(&subtypes));
        s.initializer(interface, []);
        s.attach(subtype, interface);
        // The first has a method that counts; the others may not.
        let counting = s.pick(&[flags::PUBLIC, flags::PRIVATE]);
        let idle = flags::PUBLIC | s.pick(&[flags::ABSTRACT, flags::STATIC]);
        let counts = subtypes.len() == 1 || !s.choices.chance(1, 3);
        let usage = Usage { kind: Kind::InvokeInterface, signature: Signature::new(method, "()V") };
        s.declare(interface, &usage, if counts && s.defect { counting } else { idle });
        subtypes.push(interface);
    }
    initialize(s, class);
}

pub fn once(s: &mut Stage) {
    let first = reporting(s, "A");
    let second = if s.defect { first } else { reporting(s, "B") };
    initialize(s, first);
    initialize(s, second);
}

pub fn recursive(s: &mut Stage) {
    let class = s.class("A");
    let used = if s.defect { class } else { s.class("C") };
    let back = s.trigger(used);
    // Its initializer uses it directly, or through that of another class.
    let onward = if s.flip() {
        let other = s.class("B");
        s.initializer(other, [back]);
        s.trigger(other)
    } else {
        back
    };
    s.initializer(class, [onward]);
    initialize(s, class);
}

/// A class whose initialization, or that of its superclass or superinterface, throws one of these.
fn failing(s: &mut Stage, classes: &[Name]) -> Id {
    let mut thrown = s.pick(classes);
    if s.choices.chance(1, 4) {
        let own = s.class("X");
        s[own].superclass = std::mem::replace(&mut thrown, "X");
    }
    let variant = s.variant([true, true, s.has_default_methods()]);
    let thrower = if variant == 2 { s.interface("I") } else { s.class("A") };
    s.initializer(thrower, s.side(vec![Action::throw(thrown)], Vec::new()));
    if variant == 2 {
        let usage = Usage { kind: Kind::InvokeInterface, signature: Signature::new("i", "()V") };
        s.declare(thrower, &usage, flags::PUBLIC);
    }
    if variant == 0 { thrower } else { s.subclass("B", thrower) }
}

pub fn exception(s: &mut Stage) {
    let class = failing(s, library::EXCEPTIONS);
    initialize(s, class);
}

pub fn error(s: &mut Stage) {
    let class = failing(s, library::ERRORS);
    initialize(s, class);
}

pub fn erroneous(s: &mut Stage) {
    let classes = s.pick(&[library::EXCEPTIONS, library::ERRORS]);
    let class = failing(s, classes);
    initialize(s, class);
    let again = s.heir(class);
    initialize(s, again);
}

pub fn lock(s: &mut Stage) {
    let get = s.usage(&[Kind::GetStatic]);
    let mut calls = Vec::new();
    let slow = |s: &mut Stage, name| {
        let class = s.class(name);
        s.declare(class, &get, flags::PUBLIC);
        s.initializer(class, [Action::Pause, s.use_of(&get.by(Kind::PutStatic), class)]);
        class
    };
    let first = slow(s, "A");
    let second = if s.defect { first } else { slow(s, "B") };
    for class in [first, s.heir(second)] {
        let (main, read) = (s.main(), s.use_of(&get, class));
        calls.push(s.world.entry_point(main, vec![read]));
    }
    s.step(Step::Threads(calls));
}
