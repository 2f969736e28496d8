//! The results and run-time exceptions of instructions (JVMS 2.10, 6.5).

use super::stage::{INSTANCE_KINDS, Stage};
use crate::case::{Delegation, Feature, Step};
use crate::classfile::model::{Const, Insn};
use crate::classfile::{Effect, Op, Text, flags};
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::library::{self, OBJECT_TYPE};
use crate::generate::scenario::reference::{Name, array_of, type_of};

const DIVISIONS: [Op; 4] = [Op::Idiv, Op::Ldiv, Op::Irem, Op::Lrem];

/// A number other than an integral zero, at an edge of its type or of a conversion.
fn number(s: &mut Stage, kind: u8) -> Expr {
    const REALS: [f64; 10] =
        [1.5, -0.0, 0.0, -2.5, f64::NAN, f64::INFINITY, 3e9, -1e19, 1e-45, 16_777_217.0];
    Expr::Constant(match kind {
        b'J' => Const::Long(s.pick(&[1, -1, -7, 65, 1 << 32, i64::MAX, i64::MIN])),
        b'F' => Const::Float((s.pick(&REALS) as f32).to_bits()),
        b'D' => Const::Double(s.pick(&REALS).to_bits()),
        _ => Const::Integer(s.pick(&[3, -1, -7, 33, 0x1_8081, i32::MAX, i32::MIN])),
    })
}

/// An arithmetic instruction's operands and the type of its result.
fn operands_of(s: &mut Stage, op: Op) -> (Vec<Expr>, u8) {
    match *op.effect() {
        Effect::Stack { pops, push: Some(result) } => {
            (pops.iter().map(|&kind| number(s, kind)).collect(), result)
        }
        _ => (Vec::new(), b'V'),
    }
}

pub fn result(s: &mut Stage) {
    let computing = &Op::ALL[Op::Iadd as usize..=Op::Dcmpg as usize];
    let op = s.choices.pick(computing);
    let op = if *op == Op::Iinc { Op::Iadd } else { *op };
    let (operands, result) = operands_of(s, op);
    let computed = Expr::op(op, operands, &[result]).log();
    s.run(s.side(vec![computed], Vec::new()));
}

pub fn divide_by_zero(s: &mut Stage) {
    let op = s.pick(&DIVISIONS);
    let (mut operands, result) = operands_of(s, op);
    if s.defect {
        operands[1] =
            Expr::Constant(if result == b'J' { Const::Long(0) } else { Const::Integer(0) });
    }
    s.attempt(Expr::op(op, operands, &[result]).log());
}

pub fn handler_order(s: &mut Stage) {
    let top = s.class("X");
    s[top].superclass = library::EXCEPTIONS[0];
    s.subclass("Y", top);
    let mut others = vec![library::ERRORS[0], "X", "Y", library::EXCEPTIONS[0]];
    let classes = (0..3).map(|_| others.remove(s.choices.index(others.len()))).collect();
    let thrown = Action::throw(s.pick(&["Y", "X"]));
    let (main, risky) = (s.main(), s.side(thrown, Expr::int(1).log()));
    let call = s.world.entry_point(main, vec![Action::Try(Box::new(risky), classes)]);
    s.step(Step::Call(call));
}

/// The types that arrays hold, in the order of their load and store instructions, each with its
/// code for `newarray`.
const ELEMENTS: [(&str, i16); 8] =
    [("I", 10), ("J", 11), ("F", 6), ("D", 7), (OBJECT_TYPE, 0), ("B", 8), ("C", 5), ("S", 9)];

fn new_array(element: usize, length: i32) -> Expr {
    let (descriptor, code) = ELEMENTS[element];
    if descriptor == OBJECT_TYPE {
        return Expr::int(length).new_array(library::OBJECT);
    }
    let array = Text::concat(&[b"[", descriptor.as_bytes()]);
    Expr::Apply(Insn::Immediate(Op::Newarray, code), vec![Expr::int(length)], array)
}

/// Loads or stores a component of an array.
fn component(s: &mut Stage, element: usize, array: Expr, index: i32) -> Action {
    let descriptor = ELEMENTS[element].0.as_bytes();
    let op = |first: Op| Op::ALL[first as usize + element];
    let access = match s.flip() {
        false => Expr::op(op(Op::Iaload), [array, Expr::int(index)], descriptor),
        true => {
            Expr::op(op(Op::Iastore), [array, Expr::int(index), Expr::literal(descriptor, 1)], b"V")
        }
    };
    access.log()
}

pub fn null(s: &mut Stage) {
    let element = s.choices.index(ELEMENTS.len());
    let array = s.side(Expr::Null, new_array(element, 1));
    let action = match s.choices.index(5) {
        0 => {
            let (holder, usage) = (s.class("A"), s.usage(INSTANCE_KINDS));
            s.declare(holder, &usage, flags::PUBLIC);
            let mut operands = s.operands(&usage, holder);
            operands[0] = s.side(Expr::Null, Expr::new("A"));
            s[holder].reference(usage.kind, usage.signature).on(operands).log()
        }
        1 => component(s, element, array, 0),
        2 => Expr::op(Op::Arraylength, [array], b"I").log(),
        3 => array.lock(1, 1, false),
        _ => Action::Throw(s.side(Expr::Null, Expr::new(library::EXCEPTIONS[0]))),
    };
    s.attempt(action);
}

pub fn array_index(s: &mut Stage) {
    let (element, length) = (s.choices.index(ELEMENTS.len()), 1 + s.choices.index(3) as i32);
    let (outside, inside) = s.pick(&[(length, length - 1), (-1, 0), (i32::MIN, 0), (i32::MAX, 0)]);
    let action = component(s, element, new_array(element, length), s.side(outside, inside));
    s.attempt(action);
}

pub fn array_size(s: &mut Stage) {
    let negative = s.pick(&[-1, i32::MIN]);
    let size = s.side(negative, 0);
    let array = match s.choices.index(3) {
        0 => new_array(s.choices.index(ELEMENTS.len()), size),
        1 => Expr::new_arrays(library::OBJECT, &[size, 1]),
        // Every size is checked, even below a dimension that is empty.
        _ => Expr::new_arrays(library::OBJECT, &[s.pick(&[1, 0]), size]),
    };
    s.attempt(array.log());
}

/// An object, and a class of which it is an instance only in the twin.
fn misfit(s: &mut Stage) -> (Expr, Name) {
    let variant = s.variant([true, true, true, s.has(Feature::Loaders)]);
    let top = if variant == 2 { s.interface("A") } else { s.class("A") };
    if variant == 3 {
        s.run([Action::Keep(Expr::new("A"), 0)]);
        s.descend(Delegation::ChildFirst);
        let shadowing = s.side(Some(s.home), None);
        s[top].loaders.extend(shadowing);
        return (Expr::Slot(0), "A");
    }
    s.subclass("B", top);
    match variant {
        0 => (Expr::new(s.side("A", "B")), "B"),
        _ => (Expr::new(s.side(library::OBJECT, "B")), "A"),
    }
}

pub fn array_store(s: &mut Stage) {
    let (object, component) = misfit(s);
    s.attempt(object.store_in_array(component).log());
}

pub fn cast(s: &mut Stage) {
    let cast = if s.choices.chance(1, 4) {
        let top = s.class("A");
        s.subclass("B", top);
        Expr::int(0).new_array(s.side("A", "B")).cast(&array_of(s.side("B", "A"), 1))
    } else {
        let (object, class) = misfit(s);
        object.cast(&type_of(class))
    };
    s.attempt(cast.log());
}

pub fn monitor(s: &mut Stage) {
    let exits = 1 + s.choices.index(3);
    s.attempt(Expr::new(library::OBJECT).lock(exits - s.side(1, 0), exits, false));
}
