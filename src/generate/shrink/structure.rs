//! Reduces a case by editing its steps, loaders, classes and members.

use super::edits::{Edited, Edits, UNEDITED, classes};
use super::{MAX_CASE_ATTEMPTS, Tried, code, tidy};
use crate::case::{Case, Delegation, LoaderId, Step, Storage};
use crate::classfile::model::{Attribute, Class, Item, Source};
use crate::classfile::text::{Mode, lift};

type Pass = fn(&mut Case, &mut Edits) -> Edited;

/// For a pass that removes nothing from lists.
const ONCE: &[usize] = &[1];
const HALVING: &[usize] = &[65536, 16384, 4096, 1024, 256, 64, 32, 16, 8, 4, 2, 1];
/// Instructions leave the stack as it was only in runs of just the right length.
const SHORT: &[usize] = &[8, 7, 6, 5, 4, 3, 2, 1];

/// Each pass with the lengths of run that it tries. Those that remove the most come first.
const PASSES: &[(Pass, &[usize])] = &[
    (|case, edits| edits.remove(&mut case.steps), HALVING),
    (|case, edits| edits.remove(&mut case.classes), HALVING),
    (simplify_steps, ONCE),
    (remove_loaders, ONCE),
    (simplify_loaders, ONCE),
    (files, HALVING),
    (|case, edits| classes(case).try_for_each(|class| members(class, edits)), HALVING),
    (|case, edits| classes(case).try_for_each(|class| code::empty(class, edits)), ONCE),
    (|case, edits| classes(case).try_for_each(|class| tables(class, edits)), HALVING),
    (|case, edits| classes(case).try_for_each(|class| header(class, edits)), ONCE),
    (|case, edits| classes(case).try_for_each(|class| code::end_early(class, edits)), ONCE),
    (|case, edits| classes(case).try_for_each(|class| code::remove_long(class, edits)), HALVING),
    (|case, edits| classes(case).try_for_each(|class| code::straighten(class, edits)), ONCE),
    (|case, edits| classes(case).try_for_each(|class| code::remove_short(class, edits)), SHORT),
    (|case, edits| classes(case).try_for_each(|class| flags(class, edits)), ONCE),
];

pub fn reduce(mut best: Case, mut still_fails: impl FnMut(&Case) -> bool) -> Case {
    tidy(&mut best);
    let mut tried = Tried::default();
    let mut improved = true;
    while std::mem::take(&mut improved) {
        let mut candidate = best.clone();
        for (pass, &run) in
            PASSES.iter().flat_map(|(pass, runs)| runs.iter().map(move |run| (pass, run)))
        {
            let mut skip = 0;
            while tried.count() < MAX_CASE_ATTEMPTS
                && pass(&mut candidate, &mut Edits { skip, run }).is_break()
            {
                tidy(&mut candidate);
                if tried.admit(&candidate) && still_fails(&candidate) {
                    (best, improved) = (candidate, true);
                } else {
                    skip += 1;
                }
                candidate = best.clone();
            }
        }
    }
    best
}

/// Replaces a step with one that does less.
fn simplify_steps(case: &mut Case, edits: &mut Edits) -> Edited {
    for step in &mut case.steps {
        let simpler = match step.clone() {
            Step::Link(class) | Step::Define(class) => vec![Step::Load(class)],
            Step::Init(class) => vec![Step::Link(class)],
            Step::Call(call) => vec![Step::Link(call.class.clone()), Step::Init(call.class)],
            Step::Same(first, second) => vec![Step::Load(first), Step::Load(second)],
            Step::Threads(calls) => calls.into_iter().map(Step::Call).collect(),
            Step::Load(_) | Step::Supply(_) | Step::Context(_) | Step::Renew(_) => Vec::new(),
        };
        simpler.into_iter().try_for_each(|simpler| edits.set(step, simpler))?;
        if let Step::Threads(calls) = step
            && calls.len() > 2
        {
            edits.remove(calls)?;
        }
    }
    UNEDITED
}

fn remove_loaders(case: &mut Case, edits: &mut Edits) -> Edited {
    (0..case.loaders.len()).try_for_each(|index| edits.offer(true, || remove_loader(case, index)))
}

/// Its parent takes over its part, or the application loader where the parent cannot have classes.
fn remove_loader(case: &mut Case, index: usize) {
    let removed = LoaderId::user(index);
    let heir = case.loaders.remove(index).parent.max(LoaderId::APP);
    let renumber = |id: &mut LoaderId| match *id {
        same if same == removed => *id = heir,
        later if later > removed => id.0 -= 1,
        _ => {}
    };
    for loader in &mut case.loaders {
        renumber(&mut loader.parent);
        loader.imports.retain(|(_, exporter)| *exporter != removed);
        loader.imports.iter_mut().for_each(|(_, exporter)| renumber(exporter));
    }
    for class in &mut case.classes {
        class.loaders.iter_mut().for_each(renumber);
        class.loaders.sort_unstable();
        class.loaders.dedup();
    }
    case.steps.retain(|step| *step != Step::Renew(removed));
    for step in &mut case.steps {
        match step {
            Step::Load(class)
            | Step::Link(class)
            | Step::Init(class)
            | Step::Define(class)
            | Step::Supply(class) => renumber(&mut class.loader),
            Step::Call(call) => renumber(&mut call.class.loader),
            Step::Same(first, second) => {
                renumber(&mut first.loader);
                renumber(&mut second.loader);
            }
            Step::Context(id) | Step::Renew(id) => renumber(id),
            Step::Threads(calls) => calls.iter_mut().for_each(|it| renumber(&mut it.class.loader)),
        }
    }
}

fn simplify_loaders(case: &mut Case, edits: &mut Edits) -> Edited {
    for loader in &mut case.loaders {
        edits.remove(&mut loader.imports)?;
        edits.remove(&mut loader.quirks)?;
        edits.set(&mut loader.parent, LoaderId::APP)?;
        edits.set(&mut loader.delegation, Delegation::ParentFirst)?;
        edits.set(&mut loader.storage, Storage::Memory)?;
    }
    for class in &mut case.classes {
        edits.set(&mut class.late, false)?;
        if class.loaders.len() > 1 {
            edits.remove(&mut class.loaders)?;
        }
    }
    UNEDITED
}

/// Gives a file of plain bytes a structure if it has one, and otherwise fewer bytes.
fn files(case: &mut Case, edits: &mut Edits) -> Edited {
    for class in &mut case.classes {
        let Source::Bytes(bytes) = &mut class.source else { continue };
        match lift(bytes, Mode::Exact) {
            Source::Bytes(_) => edits.remove(bytes)?,
            model => edits.set(&mut class.source, model)?,
        }
    }
    UNEDITED
}

fn members(class: &mut Class, edits: &mut Edits) -> Edited {
    edits.remove(&mut class.methods)?;
    edits.remove(&mut class.fields)
}

fn tables(class: &mut Class, edits: &mut Edits) -> Edited {
    edits.remove(&mut class.pool)?;
    edits.remove(&mut class.pool_tail)?;
    edits.remove(&mut class.interfaces)?;
    edits.remove(&mut class.trailing)?;
    attributes(&mut class.attributes, edits)?;
    let mut members = class.fields.iter_mut().chain(&mut class.methods);
    members.try_for_each(|member| attributes(&mut member.attributes, edits))
}

fn attributes(table: &mut Vec<Attribute>, edits: &mut Edits) -> Edited {
    edits.remove(table)?;
    table.iter_mut().try_for_each(|attribute| {
        edits.set(&mut attribute.skew, 0)?;
        items(&mut attribute.items, edits)
    })
}

fn items(row: &mut [Item], edits: &mut Edits) -> Edited {
    row.iter_mut().try_for_each(|item| match item {
        Item::List1(rows) | Item::List2(rows) => {
            edits.remove(rows)?;
            rows.iter_mut().try_for_each(|row| items(row, edits))
        }
        Item::Attributes(table) => attributes(table, edits),
        Item::Code(code) => {
            edits.remove(&mut code.handlers)?;
            attributes(&mut code.attributes, edits)
        }
        Item::Bytes(bytes) => edits.remove(bytes),
        _ => UNEDITED,
    })
}

fn header(class: &mut Class, edits: &mut Edits) -> Edited {
    let plain = Class::new(class.version.major, 0, "");
    edits.set(&mut class.magic, plain.magic)?;
    edits.set(&mut class.version, plain.version)?;
    edits.set(&mut class.pool_skew, 0)?;
    edits.set(&mut class.cut, 0)?;
    edits.offer(class.super_class != plain.super_class, || {
        class.super_class = plain.super_class.clone();
        code::restart_constructors(class);
    })?;
    edits.set(&mut class.super_class, plain.super_class)
}

fn flags(class: &mut Class, edits: &mut Edits) -> Edited {
    edits.flags(&mut class.flags)?;
    let mut members = class.fields.iter_mut().chain(&mut class.methods);
    members.try_for_each(|member| edits.flags(&mut member.flags))
}
