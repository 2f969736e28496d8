//! Damage to a class's flags, members, supertypes and attributes.

use std::mem::discriminant;

use crate::classfile::Tag;
use crate::classfile::layout::LAYOUTS;
use crate::classfile::model::{Attribute, Class, Const, Item, Member};
use fastrand::Rng;

use super::{nudge, pick, rearrange};

pub fn any_class(pool: &[Const], rng: &mut Rng) -> Option<Const> {
    rng.choice(pool.iter().filter(|it| it.class_name().is_some()).collect::<Vec<_>>()).cloned()
}

/// Another constant: mostly one of the same kind, or this reference with one part changed.
pub fn similar(constant: &Const, pool: &[Const], rng: &mut Rng) -> Option<Const> {
    let alike = pool.iter().filter(|other| discriminant(*other) == discriminant(constant));
    let other = rng.choice(alike.collect::<Vec<_>>());
    match (rng.u8(..8), constant, other) {
        (0, ..) => Some(Const::Index(rng.usize(..pool.len() + 2) as u16)),
        (1 | 2, ..) | (.., None) => rng.choice(pool).cloned(),
        (3..6, Const::Member(member), Some(Const::Member(other))) => {
            let mut member = (**member).clone();
            match rng.u8(..5) {
                0 => member.tag = rng.choice([Tag::Methodref, Tag::InterfaceMethodref])?,
                1 => member.name = other.name.clone(),
                2 => member.descriptor = other.descriptor.clone(),
                _ => member.class = any_class(pool, rng)?.class_name()?.clone(),
            }
            Some(Const::Member(member.into()))
        }
        _ => other.cloned(),
    }
}

pub fn flags(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let flags = match rng.u8(..3) {
        0 => &mut class.flags,
        _ => &mut pick(class.fields.iter_mut().chain(&mut class.methods), rng)?.flags,
    };
    for _ in 0..rng.u8(1..=2) {
        *flags ^= 1 << rng.u8(..16);
    }
    Some(())
}

pub fn member(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let members = if rng.u8(..3) == 0 { &mut class.fields } else { &mut class.methods };
    let other = rng.choice(&*members)?.clone();
    let member = pick(&mut *members, rng)?;
    match rng.u8(..5) {
        0 => member.name = other.name,
        1 => member.descriptor = other.descriptor,
        2 => member.name = Const::utf8(rng.choice(["<init>", "<clinit>", "notify", "wait"])?),
        3 => member.attributes = other.attributes,
        _ => rearrange(members, rng)?,
    }
    Some(())
}

pub fn supertype(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let other = similar(&class.this_class, &class.pool, rng)?;
    match rng.u8(..8) {
        0 => class.this_class = other,
        1 => rearrange(&mut class.interfaces, rng)?,
        2..5 => class.interfaces.push(other),
        _ => class.super_class = other,
    }
    Some(())
}

/// The attributes table of the class, of a member or of a method's code.
fn any_table<'a>(class: &'a mut Class, rng: &mut Rng) -> Option<&'a mut Vec<Attribute>> {
    Some(match rng.u8(..6) {
        0 | 1 => &mut class.attributes,
        2 => &mut pick(&mut class.fields, rng)?.attributes,
        3 => &mut pick(&mut class.methods, rng)?.attributes,
        _ => &mut pick(class.methods.iter_mut().filter_map(Member::code_mut), rng)?.attributes,
    })
}

pub fn attribute(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let stranger = pick(any_table(class, rng)?, rng).cloned();
    let name = rng.choice(LAYOUTS)?.name;
    let table = any_table(class, rng)?;
    match rng.u8(..7) {
        0 => table.push(stranger?),
        1 => table.push(Attribute::new(name, vec![Item::Bytes(vec![0; rng.usize(..5)])])),
        2 => pick(table, rng)?.name = Const::utf8(name),
        3 => pick(table, rng)?.items.push(Item::U1(0)),
        4 => pick(table, rng)?.skew = rng.i32(-2..=2),
        _ => rearrange(table, rng)?,
    }
    Some(())
}

pub fn item(class: &mut Class, rng: &mut Rng) -> Option<()> {
    let pool = class.pool.clone();
    let attribute = pick(any_table(class, rng)?, rng)?;
    spoil(pick(&mut attribute.items, rng)?, &pool, rng)
}

fn spoil(item: &mut Item, pool: &[Const], rng: &mut Rng) -> Option<()> {
    match item {
        Item::U1(number) => *number = nudge((*number).into(), rng) as u8,
        Item::U2(number) => *number = nudge(*number, rng),
        Item::Const(constant) if rng.u8(..6) == 0 => *constant = Const::NONE,
        Item::Const(constant) => *constant = similar(constant, pool, rng)?,
        Item::Pc(place) => place.skew = rng.i32(-2..=8),
        Item::Span(start, end) => rng.choice([start, end])?.skew = rng.i32(-2..=2),
        Item::List1(rows) | Item::List2(rows) => match rng.u8(..4) {
            0 => rearrange(rows, rng)?,
            _ => spoil(pick(pick(rows, rng)?, rng)?, pool, rng)?,
        },
        Item::Attributes(table) => rearrange(table, rng)?,
        Item::Code(_) | Item::Frames | Item::Bytes(_) => return None,
    }
    Some(())
}
