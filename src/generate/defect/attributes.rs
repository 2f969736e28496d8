//! Defects that any attribute can have, at every location of every attribute (JVMS 4.7, 4.8).

use super::edit::{EXTRA, named, short_code};
use super::{ANY, Job, since};
use crate::case::Feature;
use crate::classfile::flags::STATIC;
use crate::classfile::layout::{Kind, LAYOUTS, Layout, Location, Shape};
use crate::classfile::model::{Attribute, Const, Item, Member};
use crate::classfile::{Tag, Text};
use crate::generate::Side;
use crate::generate::plan::Sort;
use crate::generate::valid::{Draft, sample};

defects! {
    ATTRIBUTE_NAME 4 name;
    ATTRIBUTE_LENGTH 40 length;
    ATTRIBUTE_DUPLICATE 48 duplicate;
    ATTRIBUTE_INDEX 26 index;
    ATTRIBUTE_CONSTANT_VALUE 4 constant_value;
}

const LOCATIONS: [Location; 5] =
    [Location::Class, Location::Field, Location::Method, Location::Code, Location::Component];

/// The first version that has a location.
fn first_version(location: Location) -> u16 {
    if location == Location::Component { Kind::Record.layout().since } else { 45 }
}

fn sort_for(location: Location) -> Sort {
    if matches!(location, Location::Method | Location::Code) { Sort::Class } else { Sort::Any }
}

/// How a twin comes to be legal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Escape {
    /// It lacks the damage.
    Repair,
    /// Its version is too old to know the attribute.
    Version,
    /// The attribute stands where it means nothing.
    Location,
}

/// One valid attribute, and the classes in which it is to stand.
struct Specimen {
    draft: Draft,
    layout: &'static Layout,
    location: Location,
    attribute: Attribute,
    escape: Escape,
}

impl Specimen {
    /// Draws among every attribute that `fits`, at every location where it is recognized.
    fn draw(job: &mut Job, fits: fn(&Layout) -> bool) -> Option<Specimen> {
        let newest = job.config.release.major();
        let places = LAYOUTS.iter().filter(|layout| fits(layout) && layout.kind != Kind::Module);
        let places = places.flat_map(|layout| layout.locations.iter().map(move |&at| (layout, at)));
        let places = places.filter(|&(layout, at)| layout.since.max(first_version(at)) <= newest);
        let (layout, location) = job.choices.choose(places)?;

        let has_handles = layout.kind == Kind::BootstrapMethods;
        let has_gate = layout.since > first_version(location) && !has_handles;
        let can_move = location != Location::Code && !has_handles;
        let escape = job.choices.weighted(&[3, has_gate.into(), can_move.into()]);
        let escape = [Escape::Repair, Escape::Version, Escape::Location][escape];
        let era = match escape {
            Escape::Version => job.gate(layout.since)?,
            _ => job.era(since(layout.since.max(first_version(location))))?,
        };
        let sort = if escape == Escape::Location { Sort::Class } else { sort_for(location) };
        let mut draft = job.draft_in(era, sort).older_if(job.side, Side::Twin)?;

        let attribute = match layout.kind {
            Kind::Code => named(Kind::Code, vec![Item::Code(Box::new(short_code()))]),
            Kind::StackMapTable => named(Kind::StackMapTable, vec![Item::List2(Vec::new())]),
            Kind::BootstrapMethods => {
                job.needs(Feature::Invokedynamic)?;
                draft.add_bootstrap();
                draft.remove(Kind::BootstrapMethods)?
            }
            kind => {
                let mut dresser = job.dresser(&draft);
                dresser.allows_empty = false;
                if location == Location::Method {
                    dresser.descriptor = Text::literal("(I)V");
                }
                dresser.make(kind, location)?
            }
        };
        Some(Specimen { draft, layout, location, attribute, escape })
    }

    /// Installs `damaged`, or the valid attribute if that is how the twin escapes.
    fn install(self, job: &mut Job, damaged: Vec<Attribute>) -> Option<Draft> {
        let Specimen { draft, layout, mut location, attribute, escape } = self;
        let mut attributes = match escape == Escape::Repair && !job.is_defect() {
            true => vec![attribute],
            false => damaged,
        };
        let elsewhere = LOCATIONS[..4].iter().filter(|at| !layout.locations.contains(at));
        let elsewhere = job.choices.choose(elsewhere);
        if escape == Escape::Location && !job.is_defect() {
            match elsewhere {
                Some(&elsewhere) => location = elsewhere,
                None => attributes.truncate(1),
            }
        }
        if layout.kind == Kind::LocalVariableTypeTable {
            attributes.extend(job.dresser(&draft).make(Kind::LocalVariableTable, location));
        }
        job.with_attributes(draft, location, attributes)
    }
}

fn name(job: &mut Job) -> Option<Draft> {
    let location = job.pick(&LOCATIONS);
    let draft = job.draft(since(first_version(location)), sort_for(location))?;
    let name = job.stray(draft.era(), &[Tag::Utf8], false);
    let name = job.side.select(name, Const::utf8("x.Unknown"));
    job.with_attributes(draft, location, vec![Attribute { name, items: Vec::new(), skew: 0 }])
}

fn length(job: &mut Job) -> Option<Draft> {
    // Another sort of twin has the damage in an attribute whose length is exempt (4.8).
    let is_exempt = job.choices.chance(1, 3) && !job.is_defect();
    let mut specimen = Specimen::draw(
        job,
        match is_exempt {
            true => |layout| !layout.length_checked && layout.kind != Kind::StackMapTable,
            false => |layout| layout.length_checked && layout.kind != Kind::SourceDebugExtension,
        },
    )?;
    let mut damaged = specimen.attribute.clone();
    let items = &mut damaged.items;
    let is_damaged = match job.choices.index(6) {
        // Too short for what it must hold.
        1 => !std::mem::take(items).is_empty(),
        2 if matches!(items.first(), Some(Item::Const(_) | Item::List2(_))) => {
            *items = vec![Item::U1(0)];
            true
        }
        3 => miscount(items, 1),
        4 => miscount(items, -1),
        5 => match items.last_mut() {
            Some(Item::List2(rows)) => rows.last_mut().is_some_and(|row| miscount(row, 1)),
            _ => false,
        },
        _ => false,
    };
    if !is_damaged {
        items.push(Item::Bytes(vec![0; job.pick(&[1, 2, 4, 10])]));
    }
    if is_exempt {
        specimen.attribute = damaged.clone();
    }
    specimen.install(job, vec![damaged])
}

/// If the last item is a list with rows, gives it a false count.
fn miscount(items: &mut Vec<Item>, error: isize) -> bool {
    let false_count = |rows: &[Vec<Item>]| rows.len().saturating_add_signed(error);
    let (count, rows) = match items.last() {
        Some(Item::List1(rows)) if !rows.is_empty() => (Item::U1(false_count(rows) as u8), rows),
        Some(Item::List2(rows)) if !rows.is_empty() => (Item::U2(false_count(rows) as u16), rows),
        _ => return false,
    };
    let flat = [vec![count], rows.concat()].concat();
    items.splice(items.len() - 1.., flat);
    true
}

fn duplicate(job: &mut Job) -> Option<Draft> {
    let specimen = Specimen::draw(job, |layout| !layout.repeatable)?;
    let (first, mut second) = (specimen.attribute.clone(), specimen.attribute.clone());
    // Of some, a second that says nothing is still a second.
    if let (true, Some(Item::List2(rows))) = (job.choices.chance(1, 4), second.items.first_mut())
        && specimen.layout.kind != Kind::BootstrapMethods
    {
        rows.clear();
    }
    let pair = if job.choices.chance(1, 2) { vec![second, first] } else { vec![first, second] };
    specimen.install(job, pair)
}

/// An index inside an attribute, the kinds of constant that it may name, and whether it may be 0.
type Slot<'a> = (&'a mut Const, &'static [Tag], bool);

fn collect<'a>(shapes: &[Shape], items: &'a mut [Item], slots: &mut Vec<Slot<'a>>) {
    for (shape, item) in shapes.iter().zip(items) {
        match (*shape, item) {
            (Shape::Index(tags), Item::Const(constant)) => slots.push((constant, tags, false)),
            (Shape::Optional(tags), Item::Const(constant)) => slots.push((constant, tags, true)),
            (Shape::List2(shapes), Item::List2(rows)) => {
                rows.iter_mut().for_each(|row| collect(shapes, row, slots));
            }
            _ => {}
        }
    }
}

/// The attributes with indexes that a JVM must read (4.7); ConstantValue has a rule of its own.
#[rustfmt::skip]
const READ: &[Kind] = {
    use Kind::*;
    &[
        SourceFile, Exceptions, InnerClasses, EnclosingMethod, Signature, LocalVariableTable,
        LocalVariableTypeTable, BootstrapMethods, NestHost, NestMembers, Record, PermittedSubclasses,
    ]
};

fn index(job: &mut Job) -> Option<Draft> {
    if job.choices.chance(1, 16) {
        return super::handlers::catch_index(job);
    }
    let specimen = Specimen::draw(job, |layout| READ.contains(&layout.kind))?;
    let (mut damaged, mut slots) = (specimen.attribute.clone(), Vec::new());
    collect(specimen.layout.shape, &mut damaged.items, &mut slots);
    let (constant, tags, is_optional) = slots.swap_remove(job.choices.index(slots.len()));
    *constant = job.stray(specimen.draft.era(), tags, is_optional);
    specimen.install(job, vec![damaged])
}

fn constant_value(job: &mut Job) -> Option<Draft> {
    let draft = job.draft(ANY, Sort::Any)?;
    let kinds = [
        (Tag::Integer, job.pick(&["I", "S", "C", "B", "Z"])),
        (Tag::Long, "J"),
        (Tag::Float, "F"),
        (Tag::Double, "D"),
        (Tag::String, "Ljava/lang/String;"),
    ];
    let (right, ty) = job.pick(&kinds);
    let (wrong, _) = job.choices.choose(kinds.into_iter().filter(|&(tag, _)| tag != right))?;
    let others = ["Ljava/lang/Object;", "Ljava/lang/CharSequence;", "[Ljava/lang/String;", "[I"];
    let faulty = match job.choices.chance(1, 4) {
        false => (wrong, ty),
        true => (job.pick(&[Tag::String, Tag::Integer]), job.pick(&others)),
    };
    // On an instance field the attribute is ignored.
    let is_ignored = job.choices.chance(1, 2) && !draft.is_interface() && !job.is_defect();
    let (tag, ty) = if job.is_defect() || is_ignored { faulty } else { (right, ty) };
    let flags = draft.plain_field_flags() ^ if is_ignored { STATIC } else { 0 };
    let stray = job.choices.chance(1, 3).then(|| job.stray(draft.era(), &[right], false));
    let value = stray.filter(|_| tag != right).or(sample(tag))?;
    let attributes = vec![named(Kind::ConstantValue, vec![Item::Const(value)])];
    job.with_field(draft, Member { attributes, ..Member::new(flags, EXTRA, ty) })
}
