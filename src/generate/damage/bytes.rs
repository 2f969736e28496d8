//! Damage to bytes in place.
#![allow(clippy::ptr_arg, reason = "every way has the same signature")]

use std::ops::Range;

use crate::classfile::ClassFile;
use fastrand::Rng;

use super::nudge;

/// Where the parts that `select` borrows from a class lie in it.
fn ranges(bytes: &[u8], select: for<'a> fn(&'a ClassFile) -> Vec<&'a [u8]>) -> Vec<Range<usize>> {
    let Ok(file) = ClassFile::read(bytes) else { return Vec::new() };
    let start = |part: &[u8]| part.as_ptr().addr() - bytes.as_ptr().addr();
    select(&file).into_iter().map(|part| start(part)..start(part) + part.len()).collect()
}

fn strings(bytes: &[u8]) -> Vec<Range<usize>> {
    ranges(bytes, |file| (0..file.pool_count()).filter_map(|index| file.utf8(index)).collect())
}

fn spoil(bytes: &mut [u8], range: Range<usize>, rng: &mut Rng) -> Option<()> {
    let byte = &mut bytes[rng.choice(range)?];
    *byte = if rng.bool() { rng.u8(..) } else { nudge((*byte).into(), rng) as u8 };
    Some(())
}

pub fn any(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let length = bytes.len();
    spoil(bytes, 0..length, rng)
}

pub fn structural(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let strings = strings(bytes);
    let mut places = std::iter::repeat_with(|| rng.usize(..bytes.len()));
    let at = places.find(|at| !strings.iter().any(|string| string.contains(at)))?;
    spoil(bytes, at..at + 1, rng)
}

/// Edits a Utf8 constant, and keeps its length true.
pub fn string(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    #[rustfmt::skip]
    const PIECES: &[&[u8]] = &[
        b"", b"", b"/", b".", b";", b"[", b"<", b">", b"(", b")", b"L", b"V", b"I", b"J", b"Z", b"-",
        b"1", b" ", b"\0", b"\xc0\x80", b"\xc1\x81", b"\xc3\xa9", b"\xff", b"<init>", b"<clinit>",
    ];
    let strings = strings(bytes);
    let range = rng.choice(&strings)?.clone();
    let mut text = bytes[range.clone()].to_vec();
    let at = match rng.u8(..4) {
        0 => 0,
        1 => text.len(),
        _ => rng.usize(..=text.len()),
    };
    let piece = *rng.choice(PIECES)?;
    match rng.u8(..6) {
        0 => text = bytes[rng.choice(&strings)?.clone()].to_vec(),
        1 => text = piece.to_vec(),
        _ => drop(text.splice(at..text.len().min(at + rng.usize(..2)), piece.iter().copied())),
    }
    let length = (text.len() as u16).to_be_bytes();
    bytes.splice(range.start - 2..range.end, length.into_iter().chain(text));
    Some(())
}

pub fn code(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let arrays = ranges(bytes, |file| {
        file.methods.iter().filter_map(|method| Some(file.code(method)?.code)).collect()
    });
    spoil(bytes, rng.choice(arrays)?, rng)
}

pub fn frame(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let tables = ranges(bytes, |file| {
        let table = |method| file.find(file.code(method)?.attributes, "StackMapTable");
        file.methods.iter().filter_map(table).map(|table| table.rest()).collect()
    });
    spoil(bytes, rng.choice(tables)?, rng)
}

pub fn version(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let (minor, major) = (*rng.choice(&[0, 0, 0, 0, 1, 3, u16::MAX])?, rng.u16(44..=70));
    bytes.splice(4..8, [minor, major].into_iter().flat_map(u16::to_be_bytes));
    Some(())
}

pub fn length(bytes: &mut Vec<u8>, rng: &mut Rng) -> Option<()> {
    let at = rng.usize(..bytes.len());
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => bytes.push(rng.u8(..)),
        2 => bytes.insert(at, rng.u8(..)),
        _ => drop(bytes.remove(at)),
    }
    Some(())
}
