//! Blind damage to a real class. It knows the format, and nothing of the rules.

mod bytes;
mod code;
mod structure;

use crate::classfile::model::{Class, Source};
use crate::classfile::text::{Mode, lift};
use crate::classfile::{ClassFile, flags};
use fastrand::Rng;

use super::Choices;

/// A class file with one part changed at random.
pub struct Damaged {
    /// The file, which may be valid all the same.
    pub bytes: Vec<u8>,
    /// What was done.
    pub account: String,
}

/// Each gives `None` if the class has nothing of the kind to damage.
#[derive(Clone, Copy)]
enum Way {
    Bytes(fn(&mut Vec<u8>, &mut Rng) -> Option<()>),
    Model(fn(&mut Class, &mut Rng) -> Option<()>),
}

/// Weight, name and way.
const WAYS: &[(u32, &str, Way)] = &[
    (4, "any byte", Way::Bytes(bytes::any)),
    (6, "a byte outside the strings", Way::Bytes(bytes::structural)),
    (6, "a string of the pool", Way::Bytes(bytes::string)),
    (8, "a byte of code", Way::Bytes(bytes::code)),
    (5, "a byte of a frame", Way::Bytes(bytes::frame)),
    (2, "the version", Way::Bytes(bytes::version)),
    (1, "the length of the file", Way::Bytes(bytes::length)),
    (14, "an instruction", Way::Model(code::instruction)),
    (10, "an operand", Way::Model(code::operand)),
    (2, "a subroutine", Way::Model(code::subroutine)),
    (8, "a frame", Way::Model(code::frame)),
    (6, "a handler", Way::Model(code::handler)),
    (3, "a limit", Way::Model(code::limit)),
    (6, "flags", Way::Model(structure::flags)),
    (4, "a member", Way::Model(structure::member)),
    (3, "a supertype", Way::Model(structure::supertype)),
    (5, "an attributes table", Way::Model(structure::attribute)),
    (5, "an attribute's contents", Way::Model(structure::item)),
];

/// Damages a class in one place, if it can be read. A third are also relabelled for the old
/// verifier, if they can be.
pub fn damage(original: &[u8], choices: &mut Choices) -> Option<Damaged> {
    let file = ClassFile::read(original).ok()?;
    let rng = &mut Rng::with_seed(choices.range(0..=u32::MAX).into());
    let mut base = original.to_vec();
    let mut account = String::new();
    let major = *rng.choice(&[49, 49, 50])?;
    if rng.u8(..3) == 0 && can_be_relabelled(&file, major) {
        base[4..8].copy_from_slice(&u32::from(major).to_be_bytes());
        account = format!("relabelled as version {major}, and ");
    }
    let ways: Vec<_> = WAYS.iter().flat_map(|way| (0..way.0).map(move |_| way)).collect();
    loop {
        let (_, name, way) = rng.choice(&ways)?;
        if let Some(bytes) = way.apply(&base, rng).filter(|bytes| *bytes != base) {
            return Some(Damaged { bytes, account: account + name });
        }
    }
}

impl Way {
    fn apply(self, original: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
        match self {
            Way::Bytes(way) => {
                let mut bytes = original.to_vec();
                way(&mut bytes, rng).map(|()| bytes)
            }
            Way::Model(way) => {
                let Source::Model(mut class) = lift(original, Mode::Exact) else { return None };
                way(&mut class, rng)?;
                class.to_bytes().ok()
            }
        }
    }
}

fn can_be_relabelled(file: &ClassFile, major: u16) -> bool {
    let mut tags = (0..file.pool_count()).filter_map(|index| file.tag(index));
    let has_bodies = file.methods.iter().any(|method| {
        method.flags & flags::ABSTRACT == 0 && file.utf8(method.name) != Some(b"<clinit>")
    });
    tags.all(|tag| tag.since() <= major) && !(file.flags & flags::INTERFACE != 0 && has_bodies)
}

fn pick<'a, T>(items: impl IntoIterator<Item = &'a mut T>, rng: &mut Rng) -> Option<&'a mut T> {
    rng.choice(items.into_iter().collect::<Vec<_>>())
}

/// A nearby number, or now and then an extreme one.
fn nudge(number: u16, rng: &mut Rng) -> u16 {
    match rng.u8(..8) {
        0 => [0, 1, 0xff, 0x100, 0x7fff, 0xffff][rng.usize(..6)],
        1 => number ^ 1 << rng.u8(..16),
        _ => number.wrapping_add_signed([-2, -1, -1, 1, 1, 2][rng.usize(..6)]),
    }
}

/// Removes, repeats, moves or overwrites one item of a list.
fn rearrange<T: Clone>(items: &mut Vec<T>, rng: &mut Rng) -> Option<()> {
    let (a, b) = (rng.choice(0..items.len())?, rng.choice(0..items.len())?);
    match rng.u8(..4) {
        0 => drop(items.remove(a)),
        1 => items.insert(b, items[a].clone()),
        2 => items.swap(a, b),
        _ => items[b] = items[a].clone(),
    }
    Some(())
}
