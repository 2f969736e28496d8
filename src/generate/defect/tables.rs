//! Defects in the contents of particular attributes (JVMS 4.7.6 to 4.7.31).

use super::edit::{EXTRA, LAST, SECOND, named};
use super::{ANY, Job, since};
use crate::classfile::Text;
use crate::classfile::flags::*;
use crate::classfile::layout::{Kind, Location};
use crate::classfile::model::{Const, Item, Label, Pos};
use crate::generate::code::{END, START};
use crate::generate::plan::Sort;
use crate::generate::valid::Draft;

defects! {
    INNER_CLASSES_SELF 2 inner_self;
    INNER_CLASSES_ARRAY 2 inner_array;
    INNER_CLASSES_NAMELESS 2 inner_nameless;
    INNER_CLASSES_FLAGS 3 inner_flags;
    INNER_CLASSES_DUPLICATE 2 inner_duplicate;
    LINE_NUMBERS_START 2 line_start;
    LOCAL_VARIABLES_RANGE 3 variable_range;
    LOCAL_VARIABLES_BOUNDARY 2 variable_boundary;
    LOCAL_VARIABLES_NAME 2 variable_name;
    LOCAL_VARIABLES_DESCRIPTOR 2 variable_descriptor;
    LOCAL_VARIABLES_SLOT 3 variable_slot;
    LOCAL_VARIABLES_DUPLICATE 3 variable_duplicate;
    LOCAL_VARIABLES_UNPAIRED 2 variable_unpaired;
    NEST_HOST_AND_MEMBERS 2 host_and_members;
    RECORD_COMPONENT_NAME 2 component_name;
    RECORD_COMPONENT_DESCRIPTOR 2 component_descriptor;
    SEALED_FINAL 2 sealed_final;
}

const INNER: &str = "x/Outer$Inner";

fn inner_row(inner: &str, outer: &str, name: Const, flags: u16) -> Vec<Item> {
    let [inner, outer, name] = [Const::class(inner), Const::class(outer), name].map(Item::Const);
    vec![inner, outer, name, Item::U2(flags)]
}

fn with_inner(job: &mut Job, outer: &str, flags: u16) -> Option<Draft> {
    let draft = job.any_draft()?;
    job.with_rows(
        draft,
        Kind::InnerClasses,
        vec![inner_row(INNER, outer, Const::utf8("Inner"), flags)],
    )
}

fn inner_self(job: &mut Job) -> Option<Draft> {
    with_inner(job, job.side.select(INNER, "x/Outer"), 0)
}

fn inner_array(job: &mut Job) -> Option<Draft> {
    let outer = job.either(&["[Lx/Outer;", "[I"], &["x/Outer"]);
    with_inner(job, outer, 0)
}

fn inner_flags(job: &mut Job) -> Option<Draft> {
    let interface = INTERFACE | ABSTRACT;
    let bad = [FINAL | ABSTRACT, INTERFACE, interface | FINAL, interface | ENUM, ANNOTATION];
    let flags = job.either(&bad, &[FINAL, ABSTRACT, interface, interface | ANNOTATION, ENUM]);
    let flags = flags | job.pick(&[0, PUBLIC | STATIC, PRIVATE, PROTECTED]);
    with_inner(job, "x/Outer", flags)
}

fn inner_nameless(job: &mut Job) -> Option<Draft> {
    let (draft, is_faulty) = job.across(51, ANY, Sort::Any)?;
    let name = if is_faulty { Const::NONE } else { Const::utf8("Inner") };
    job.with_rows(draft, Kind::InnerClasses, vec![inner_row(INNER, "x/Outer", name, 0)])
}

fn inner_duplicate(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let row = |inner, flags| inner_row(inner, "x/Outer", Const::utf8("Inner"), flags);
    let second = row(job.side.select(INNER, "x/Outer$Other"), job.pick(&[0, 0, 0, STATIC]));
    job.with_rows(draft, Kind::InnerClasses, vec![row(INNER, 0), second])
}

fn past(label: Label, skew: i32) -> Pos {
    Pos { label, skew }
}

/// A line may start inside an instruction.
fn line_start(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let start = job.either(
        &[past(END, 0), past(END, 1), past(START, 0xffff)],
        &[past(LAST, 0), past(START, 1)],
    );
    job.with_rows(draft, Kind::LineNumberTable, vec![vec![Item::Pc(start), Item::U2(7)]])
}

/// An entry of a table of variables, for [`short_code`](super::edit::short_code).
#[derive(Clone)]
struct Variable {
    range: (Pos, Pos),
    name: Text,
    descriptor: Text,
    slot: u16,
}

impl Variable {
    fn valid() -> Variable {
        let range = (START.into(), END.into());
        Variable { range, name: EXTRA, descriptor: Text::literal("[I"), slot: 1 }
    }

    fn row(&self, kind: Kind) -> Vec<Item> {
        let is_generic = kind == Kind::LocalVariableTypeTable;
        let ty = if is_generic { Const::utf8("TT;") } else { Const::utf8(&self.descriptor) };
        let (name, span) = (Const::utf8(&self.name), Item::Span(self.range.0, self.range.1));
        vec![span, Item::Const(name), Item::Const(ty), Item::U2(self.slot)]
    }
}

/// Adds a method with a LocalVariableTable for each of `plain`, and a LocalVariableTypeTable for
/// each of `generic`.
fn with_tables(
    job: &mut Job,
    draft: Draft,
    plain: &[&[Variable]],
    generic: &[&[Variable]],
) -> Option<Draft> {
    let mut attributes = Vec::new();
    for (kind, tables) in
        [(Kind::LocalVariableTable, plain), (Kind::LocalVariableTypeTable, generic)]
    {
        for table in tables {
            let rows = table.iter().map(|variable| variable.row(kind)).collect();
            job.choices.insert(&mut attributes, named(kind, vec![Item::List2(rows)]));
        }
    }
    job.with_attributes(draft, Location::Code, attributes)
}

/// Adds a method with this variable, in one kind of table or both.
fn with_variable(job: &mut Job, draft: Draft, variable: Variable) -> Option<Draft> {
    let other = Variable { name: Text::literal("other"), slot: 0, ..Variable::valid() };
    let mut table = Vec::from_iter(job.choices.chance(1, 2).then_some(other));
    job.choices.insert(&mut table, variable);
    let is_generic = job.choices.chance(1, 3) && draft.era().oldest >= 49;
    with_tables(job, draft, &[&table], &[&table[..]][..is_generic.into()])
}

fn with_range(job: &mut Job, bad: &[(Pos, Pos)], good: &[(Label, Label)]) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let good: Vec<_> = good.iter().map(|&(start, end)| (start.into(), end.into())).collect();
    let range = job.either(bad, &good);
    with_variable(job, draft, Variable { range, ..Variable::valid() })
}

fn variable_range(job: &mut Job) -> Option<Draft> {
    let bad = [
        (past(START, 0), past(END, 1)),
        (past(END, 0), past(END, 0)),
        (past(END, 1), past(END, 1)),
        // The end wraps around in 16 bits.
        (past(SECOND, 0), past(START, 0x1_0000)),
    ];
    with_range(job, &bad, &[(START, END), (LAST, END), (LAST, LAST)])
}

fn variable_boundary(job: &mut Job) -> Option<Draft> {
    let bad = [(past(START, 1), past(END, 0)), (past(START, 0), past(START, 2))];
    with_range(job, &bad, &[(SECOND, END), (START, SECOND)])
}

fn variable_name(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let name = job.unqualified_name(draft.era());
    with_variable(job, draft, Variable { name, ..Variable::valid() })
}

fn variable_descriptor(job: &mut Job) -> Option<Draft> {
    let (draft, descriptor) = (job.draft(ANY, Sort::Class)?, job.declared_descriptor(false));
    with_variable(job, draft, Variable { descriptor, ..Variable::valid() })
}

fn variable_slot(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let (ty, last) = job.pick(&[("I", 2), ("J", 1), ("D", 1), ("[J", 2)]);
    let slot = job.either(&[last + 1, last + 1, 0xffff], &[last]);
    with_variable(job, draft, Variable { descriptor: Text::literal(ty), slot, ..Variable::valid() })
}

/// A variable that differs from the valid one in one of the things that identify it.
fn another(job: &mut Job) -> Variable {
    let valid = Variable::valid();
    match job.choices.index(4) {
        0 => Variable { slot: 2, ..valid },
        1 => Variable { name: Text::literal("other"), ..valid },
        2 => Variable { range: (SECOND.into(), END.into()), ..valid },
        _ => Variable { range: (START.into(), LAST.into()), ..valid },
    }
}

fn variable_duplicate(job: &mut Job) -> Option<Draft> {
    let is_generic = job.choices.chance(1, 2);
    let draft = job.draft(since(if is_generic { 49 } else { 45 }), Sort::Class)?;
    let different = [Variable::valid(), another(job)];
    let pair = job.side.select([Variable::valid(), Variable::valid()], different.clone());
    let tables: &[&[_]] =
        if job.choices.chance(1, 2) { &[&pair[..1], &pair[1..]] } else { &[&pair] };
    match is_generic {
        false => with_tables(job, draft, tables, &[]),
        true => with_tables(job, draft, &[&different], tables),
    }
}

fn variable_unpaired(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Class)?;
    let generic = job.side.select(another(job), Variable::valid());
    with_tables(job, draft, &[&[Variable::valid()]], &[&[generic]])
}

fn host_and_members(job: &mut Job) -> Option<Draft> {
    let (draft, is_faulty) = job.across(55, ANY, Sort::Any)?;
    let mut attributes = Vec::new();
    for kind in [Kind::NestHost, Kind::NestMembers] {
        let attribute = job.dresser(&draft).make(kind, Location::Class)?;
        job.choices.insert(&mut attributes, attribute);
    }
    attributes.truncate(if is_faulty { 2 } else { 1 });
    job.with_attributes(draft, Location::Class, attributes)
}

fn component_name(job: &mut Job) -> Option<Draft> {
    let draft = job.any_draft()?;
    let name = job.unqualified_name(draft.era());
    job.with_component(draft, [name, Text::literal("I")], Vec::new())
}

fn component_descriptor(job: &mut Job) -> Option<Draft> {
    let (draft, ty) = (job.any_draft()?, job.declared_descriptor(false));
    job.with_component(draft, [EXTRA, ty], Vec::new())
}

fn sealed_final(job: &mut Job) -> Option<Draft> {
    let (draft, is_faulty) = job.across(61, ANY, Sort::Class)?;
    let attribute = job.dresser(&draft).make(Kind::PermittedSubclasses, Location::Class)?;
    let mut draft = job.with_attributes(draft, Location::Class, vec![attribute])?;
    if is_faulty {
        draft.subject().flags = draft.subject().flags & !ABSTRACT | FINAL;
    }
    Some(draft)
}
