//! Method types, method handles, call sites and dynamic constants (JVMS 5.4.3.5, 5.4.3.6).

use super::stage::{ALL_KINDS, INSTANCE_KINDS, MEMBER_KINDS, Stage};
use crate::case::Step;
use crate::classfile::model::Const;
use crate::classfile::{Tag, Text, flags};
use crate::generate::scenario::action::{Action, Dynamic, Expr, StaticArgument, literal};
use crate::generate::scenario::bootstrap::{self, Conduct, Purpose, Shape};
use crate::generate::scenario::library::{self, OBJECT_TYPE, STRING_TYPE};
use crate::generate::scenario::reference::{Kind, Name, Reference, Signature, array_of, type_of};

pub fn method_type(s: &mut Stage) {
    // The class is missing, inaccessible, or there to be loaded and not initialized.
    let flaw = s.choices.index(3);
    let class = s.class(if flaw == 0 { "p/B" } else { "p/A" });
    if flaw == 1 {
        s[class].flags &= !flags::PUBLIC;
    }
    s.initializer(class, []);
    let mentioned = if s.flip() { array_of("p/A", 2) } else { type_of("p/A") };

    let signature = match s.flip() {
        true => Signature::method("", b"J", &mentioned),
        false => Signature::method("", &mentioned, b"V"),
    };
    // In the twin, the descriptor is only a string.
    let constant = s.side::<fn(Text) -> Const>(Const::MethodType, Const::String);
    s.attempt(Expr::Constant(constant(signature.descriptor)).log());
}

pub fn method_handle(s: &mut Stage) {
    let (holder, flaw) = (s.class("p/A"), s.choices.index(4));
    let kinds = [MEMBER_KINDS, &[Kind::InvokeSpecial], &[Kind::NewInvokeSpecial], INSTANCE_KINDS];
    let usage = s.usage(kinds[flaw]);
    let access = if flaw < 2 { flags::PUBLIC } else { flags::PROTECTED };
    // Static or not as the kind requires; a superclass; the same package; through a subclass.
    let toggled = if flaw == 0 && s.defect { flags::STATIC } else { 0 };
    s.declare(holder, &usage, access).flags ^= toggled;
    let user = s.class(if flaw == 2 && !s.defect { "p/B" } else { "q/B" });
    if flaw != 1 || !s.defect {
        s.attach(user, holder);
    }
    let named = if flaw == 3 && !s.defect { user } else { holder };
    let handle = s[named].reference(usage.kind, usage.signature).handle();
    s.run_in(user, [Expr::Constant(handle).log()]);
}

/// A bootstrap method, in the class that uses it or in one that it initializes.
fn bootstrap_method(s: &mut Stage, purpose: Purpose, conduct: Conduct) -> Reference {
    let holder = match s.variant([true, true, s.has_default_methods()]) {
        0 => s.main(),
        1 => s.class("Linker"),
        _ => s.interface("Linker"),
    };
    if s[holder].name == "Linker" {
        s.initializer(holder, []);
    }

    let shape = s.pick(&Shape::ALL[..Shape::ALL.len() - usize::from(purpose == Purpose::Constant)]);
    bootstrap::declare(&mut s[holder], purpose, shape, conduct)
}

/// A call site or constant, its operands, and what does the same without a bootstrap method.
struct Computed {
    dynamic: Dynamic,
    operands: Vec<Expr>,
    plain: Expr,
}

impl Computed {
    fn new(s: &mut Stage, purpose: Purpose, conduct: Conduct) -> Computed {
        let method = bootstrap_method(s, purpose, conduct);
        if purpose == Purpose::Constant {
            let descriptor = s.pick(&["I", "J", "F", "D", STRING_TYPE]);
            let value = literal(descriptor.as_bytes(), 7).unwrap_or(Const::Integer(7));
            let argument = StaticArgument::Constant(value.clone());
            let dynamic = bootstrap::constant(method, Text::literal(descriptor), argument);
            return Computed { dynamic, operands: Vec::new(), plain: Expr::Constant(value) };
        }
        let (holder, usage) = (s.class("A"), s.usage(ALL_KINDS));
        s.declare(holder, &usage, flags::PUBLIC);
        let operands = s.operands(&usage, holder);
        let target = s[holder].reference(usage.kind, usage.signature);
        Computed {
            dynamic: bootstrap::call_site(method, &target),
            plain: target.on(operands.clone()),
            operands,
        }
    }

    fn action(self) -> Action {
        self.dynamic.on(self.operands).log()
    }
}

fn any_purpose(s: &mut Stage) -> Purpose {
    [Purpose::CallSite, Purpose::Constant][s.variant([true, s.reaches(Tag::Dynamic.since())])]
}

/// One or two instructions that share an entry of the pool, each executed twice.
fn computed_once(s: &mut Stage, purpose: Purpose) {
    let computed = Computed::new(s, purpose, Conduct::Proper);
    let plain = computed.plain.clone().log();
    let action = s.side(computed.action(), plain);
    let instructions = 1 + s.choices.index(2);
    let call = s.run(vec![action; instructions]);
    s.step(Step::Call(call));
}

pub fn call_site(s: &mut Stage) {
    computed_once(s, Purpose::CallSite);
}

pub fn constant(s: &mut Stage) {
    computed_once(s, Purpose::Constant);
}

fn bootstrap_throws(s: &mut Stage, classes: &[Name]) {
    let (purpose, thrown) = (any_purpose(s), s.pick(classes));
    let conduct = s.side(Conduct::Throws(thrown), Conduct::Proper);
    let action = Computed::new(s, purpose, conduct).action();
    s.attempt(action);
}

pub fn bootstrap_exception(s: &mut Stage) {
    bootstrap_throws(s, library::EXCEPTIONS);
}

pub fn bootstrap_error(s: &mut Stage) {
    bootstrap_throws(s, library::ERRORS);
}

pub fn bootstrap_result(s: &mut Stage) {
    let (purpose, flaw) = (any_purpose(s), s.choices.index(4));
    let conduct = match flaw {
        0 if s.defect => Conduct::Returns(Expr::new(library::OBJECT)),
        1 if s.defect => Conduct::Returns(Expr::Null),
        _ => Conduct::Proper,
    };
    let mut computed = Computed::new(s, purpose, conduct);
    let Dynamic { arguments, signature, bootstrap } = &mut computed.dynamic;
    let collecting = bootstrap.signature.descriptor.contains(&b'[');
    match (flaw, purpose) {
        _ if !s.defect => {}
        (2, _) if !collecting => arguments.clear(),
        // No primitive is null, and no target takes no operands and gives a boolean array.
        (1.., Purpose::Constant) => signature.descriptor = Text::literal("Z"),
        (2.., Purpose::CallSite) => signature.descriptor = Text::literal("()[Z"),
        _ => {}
    }
    s.attempt(computed.action());
}

pub fn cycle(s: &mut Stage) {
    let method = bootstrap_method(s, Purpose::Constant, Conduct::Proper);
    let wrap = |value| bootstrap::constant(method.clone(), Text::literal(OBJECT_TYPE), value);
    let innermost =
        s.side(StaticArgument::Outermost, StaticArgument::Constant(Const::string("end")));
    let depth = s.choices.index(3);
    let constant =
        (0..depth).fold(wrap(innermost), |inner, _| wrap(StaticArgument::Dynamic(inner)));
    s.run([constant.on([]).log()]);
}
