//! Tidies the labels in the code of a case.

use foldhash::{HashMap, HashSet};

use super::edits::{bodies, classes};
use crate::case::Case;
use crate::classfile::model::{Attribute, Code, Insn, Item, Label, Pos, Type};

/// Makes a case easier to read, and leaves its class files as they are: drops the labels that
/// nothing uses, and numbers the others in order.
pub fn tidy(case: &mut Case) {
    classes(case).flat_map(bodies).for_each(tidy_labels);
}

/// Drops unused labels, merges neighbours and numbers them in order. The bytes stay the same.
fn tidy_labels(code: &mut Code) {
    let mut used = HashSet::default();
    positions(code, &mut |pos| _ = used.insert(pos.label));
    let mut renamed = HashMap::default();
    let (mut count, mut follows_label) = (0, false);
    code.insns.retain_mut(|insn| match insn {
        Insn::Label(label) if !used.contains(label) => false,
        Insn::Label(label) => {
            let first = !std::mem::replace(&mut follows_label, true);
            count += u32::from(first);
            renamed.insert(std::mem::replace(label, Label(count)), Label(count));
            first
        }
        _ => {
            follows_label = false;
            true
        }
    });
    // No label has the number 0, so what was not placed still is not.
    positions(code, &mut |pos| pos.label = *renamed.get(&pos.label).unwrap_or(&Label(0)));
}

/// Visits every use of a label.
fn positions(code: &mut Code, visit: &mut impl FnMut(&mut Pos)) {
    for insn in &mut code.insns {
        match insn {
            Insn::Jump(_, target) => visit(target),
            Insn::Switch(_, switch) => {
                visit(&mut switch.default);
                switch.cases.iter_mut().for_each(|(_, target)| visit(target));
            }
            Insn::Frame(frame) => {
                for entry in frame.locals.iter_mut().chain(&mut frame.stack) {
                    if let Type::Uninitialized(pos) = entry {
                        visit(pos);
                    }
                }
            }
            _ => {}
        }
    }
    for handler in &mut code.handlers {
        [&mut handler.start, &mut handler.end, &mut handler.target]
            .into_iter()
            .for_each(&mut *visit);
    }
    attribute_positions(&mut code.attributes, visit);
}

fn attribute_positions(table: &mut [Attribute], visit: &mut impl FnMut(&mut Pos)) {
    table.iter_mut().for_each(|attribute| item_positions(&mut attribute.items, visit));
}

fn item_positions(items: &mut [Item], visit: &mut impl FnMut(&mut Pos)) {
    for item in items {
        match item {
            Item::Pc(pos) => visit(pos),
            Item::Span(start, end) => [start, end].into_iter().for_each(&mut *visit),
            Item::List1(rows) | Item::List2(rows) => {
                rows.iter_mut().for_each(|row| item_positions(row, visit));
            }
            Item::Attributes(table) => attribute_positions(table, visit),
            _ => {}
        }
    }
}
