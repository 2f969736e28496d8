//! Loaders, namespaces, loading constraints and unloading (JVMS 5.3, 5.4.1, 5.4.2).

use super::stage::{FIELD_KINDS, MEMBER_KINDS, Stage, Usage};
use crate::case::{Delegation, Feature, Loader, LoaderId, Quirk, Step};
use crate::classfile::{Text, flags};
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::library;
use crate::generate::scenario::reference::{Kind, Name, Signature, array_of, type_of};
use crate::generate::scenario::world::{Id, request};

/// Has the home loader load a class: in a step, or for its own code.
fn load(s: &mut Stage, name: Name) {
    let mention = s.mention(name);
    match s.variant([s.has(Feature::Reflection), true]) {
        0 => s.step(Step::Load(request(s.home, name))),
        _ => drop(s.run([mention])),
    }
}

pub fn delegation(s: &mut Stage) {
    let class = s.class("p/A");
    match s.choices.index(4) {
        0 => drop(s.descend(Delegation::ParentFirst)),
        1 => drop(s.descend(s.side(Delegation::ChildFirst, Delegation::ParentFirst))),
        2 => {
            s.descend(Delegation::ChildFirst);
            s.descend(Delegation::ParentFirst);
        }
        _ => {
            let exporter = s.loader(LoaderId::APP);
            s[class].loaders = vec![exporter];
            let imports = s.side(vec![(Text::literal("p"), exporter)], Vec::new());
            s.home = s.world.add_loader(Loader { imports, ..Loader::new(LoaderId::APP) });
        }
    }
    if !s.defect {
        s[class].loaders = vec![s.home];
    }
    load(s, "p/A");
}

/// Goes on in a child-first loader that, if `split`, has a class of its own for this file.
fn shadow(s: &mut Stage, class: Id, split: bool) -> LoaderId {
    let parent = s.descend(Delegation::ChildFirst);
    if split {
        let child = s.home;
        s[class].loaders.push(child);
    }
    parent
}

pub fn identity(s: &mut Stage) {
    let class = s.class("A");
    match s.variant([s.has(Feature::Reflection), true, true]) {
        0 => {
            let parent = shadow(s, class, s.defect);
            let [first, second] = [parent, s.home].map(|loader| request(loader, "A"));
            s.step(s.side(Step::Same(first, second.clone()), Step::Load(second)));
        }
        1 => {
            s.run([Action::Keep(Expr::new("A"), 0)]);
            shadow(s, class, s.defect);
            s.run([Expr::Slot(0).instance_of(&type_of("A")).log()]);
        }
        _ => {
            let put = s.usage(&[Kind::PutStatic]);
            s.declare(class, &put, flags::PUBLIC);
            s.initializer(class, []);
            s.run([s.use_of(&put, class)]);
            shadow(s, class, s.defect);
            s.run([s.use_of(&put.by(Kind::GetStatic), class)]);
        }
    }
}

/// Makes the home loader misbehave for `A` or, in the twin, for a name that nobody asks for.
fn quirk(s: &mut Stage, quirk: Quirk) {
    let name = Text::literal(s.side("A", "Unasked"));
    if let Some(home) = s.world.loaders.last_mut() {
        home.quirks.push((name, quirk));
    }
}

pub fn duplicate_definition(s: &mut Stage) {
    let parent = s.descend(Delegation::ParentFirst);
    let (class, first) = (s.class("A"), s.home);
    match s.choices.index(4) {
        0 => s.step(Step::Define(request(first, "A"))),
        1 => load(s, "A"),
        2 => {
            // The loader is then only an initiating loader of the parent's class.
            s[class].loaders.push(parent);
            load(s, "A");
        }
        _ => {
            quirk(s, Quirk::DefineTwice);
            return load(s, "A");
        }
    }
    let second = s.loader(LoaderId::APP);
    s[class].loaders.push(second);
    s.step(Step::Define(request(s.side(first, second), "A")));
}

/// Has a loader with a quirk asked for `A`: by code, or as a superclass.
fn misbehave(s: &mut Stage, quirks: &[Quirk]) {
    s.descend(Delegation::ParentFirst);
    let (class, chosen) = (s.class("A"), s.pick(quirks));
    if matches!(chosen, Quirk::Answer(_)) {
        s.class("B");
    }
    quirk(s, chosen);
    let used = s.heir(class);
    let action = if s.flip() { s.trigger(used) } else { s.mention(s[used].name) };
    s.attempt(action);
}

pub fn wrong_answer(s: &mut Stage) {
    misbehave(s, &[Quirk::Answer(Text::literal("B")), Quirk::Null]);
}

pub fn loader_exception(s: &mut Stage) {
    misbehave(s, &[Quirk::Throw, Quirk::ThrowOnce]);
}

pub fn array_class(s: &mut Stage) {
    s.class("A");
    if s.has(Feature::Loaders) && s.flip() {
        s.descend(Delegation::ParentFirst);
    }
    let lengths = &[1, 1, 0][..1 + s.choices.index(3)];
    if s.variant([s.has(Feature::Reflection), true]) == 0 {
        let mut asked = request(s.home, "A");
        asked.name = s.side(array_of("A", lengths.len()), asked.name);
        s.step(Step::Load(asked));
    } else {
        s.run([s.side(Expr::new_arrays("A", lengths), Expr::new("A")).log()]);
    }
}

/// A member whose descriptor mentions `S`.
fn mentioning(s: &mut Stage, kinds: &[Kind]) -> Usage {
    let kind = s.pick(kinds);
    let mentioned = if s.choices.chance(1, 4) { array_of("S", 1) } else { type_of("S") };
    let signature = match s.flip() {
        _ if FIELD_KINDS.contains(&kind) => Signature { name: "f", descriptor: mentioned },
        true => Signature::method("m", b"", &mentioned),
        false => Signature::method("m", &mentioned, b"V"),
    };
    Usage { kind, signature }
}

/// Code in a child-first loader uses a member of its parent's class, whose descriptor mentions a
/// class that both loaders have. It does so after this many of the two have loaded that class.
fn constrained_use(s: &mut Stage, loaded_before: usize) {
    let (shared, holder) = (s.class("S"), s.class("A"));
    let usage = mentioning(s, MEMBER_KINDS);
    // It does nothing with the class, which the verifier then has no cause to load.
    s.declare(holder, &usage, flags::PUBLIC).body.clear();
    let named = s.heir(holder);
    let mut loaders = [shadow(s, shared, s.defect), s.home];
    let child = s.home;
    if s.flip() {
        loaders.reverse();
    }
    for turn in 0..=loaders.len() {
        if turn == loaded_before {
            s.home = child;
            s.run([s.use_of(&usage, named)]);
        }
        if let Some(&loader) = loaders.get(turn) {
            s.home = loader;
            load(s, "S");
        }
    }
}

pub fn constraint_at_loading(s: &mut Stage) {
    let loaded_before = s.choices.index(2);
    constrained_use(s, loaded_before);
}

pub fn constraint_at_resolution(s: &mut Stage) {
    constrained_use(s, 2);
}

pub fn constraint_at_preparation(s: &mut Stage) {
    let (shared, variant) = (s.class("S"), s.choices.index(3));
    let usage = mentioning(s, &[Kind::InvokeVirtual]);
    let top = if variant == 0 { s.class("A") } else { s.interface("I") };
    s.declare(top, &usage, flags::PUBLIC | if variant == 0 { 0 } else { flags::ABSTRACT });
    load(s, "S");
    shadow(s, shared, s.defect);
    load(s, "S");
    let class = s.subclass("C", top);
    // The method that stands for the interface's may be one that the class only inherits.
    let holder = if variant == 2 { s.class("B") } else { class };
    if holder != class {
        s.attach(class, holder);
    }
    s.declare(holder, &usage, flags::PUBLIC);
    s.run([Expr::new("C").log()]);
}

pub fn link_failure_repeats(s: &mut Stage) {
    // Verification loads the class that a handler catches.
    let supplied = s.has(Feature::Loaders) && s.flip();
    if supplied {
        s.descend(Delegation::ParentFirst);
    }
    if supplied || !s.defect {
        let caught = s.class("X");
        s[caught].superclass = library::EXCEPTIONS[0];
        s[caught].late = s.defect;
    }
    let class = s.class("A");
    let handled = Action::Try(Box::new(Expr::int(1).log()), vec!["X"]);
    s.world.entry_point(class, vec![handled]);
    let user = s.heir(class);
    let call = s.run_in(user, []);
    if supplied && s.defect {
        s.step(Step::Supply(request(s.home, "X")));
    }
    s.step(Step::Call(call));
}

pub fn reachable(s: &mut Stage) {
    s.descend(Delegation::ParentFirst);
    let class = s.class("A");
    s.initializer(class, []);
    let literal = Expr::class(&type_of("A"));
    let anchor = match s.variant([true, true, s.has_class_literals(), s.has_class_literals()]) {
        0 => Expr::new("A"),
        1 => Expr::int(0).new_array("A"),
        2 => literal,
        _ => library::loader_of(literal),
    };
    s.run([Action::Keep(s.side(anchor, Expr::Null), 0)]);
    let call = s.run_in(class, []);
    s.step(Step::Renew(s.home));
    s.step(Step::Call(call));
}
