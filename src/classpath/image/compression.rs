//! Undoes what `jlink --compress` does to a class.

use libdeflater::Decompressor;

use super::{Image, big_endian_number, number};
use crate::classfile::{Constant, Cursor, Tag};
use crate::classpath::Problem;
use crate::classpath::content::class_size;

const MAGIC: u64 = 0xcafe_fafa;
const HEADER_SIZE: usize = 29;
/// String sharing may be followed by zip.
const MAX_LAYERS: usize = 2;
/// The tags of Utf8 constants that lie among the image's strings, whole or in pieces.
const SHARED_STRING: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

/// Each layer has a header: magic, compressed size, size, and the name of its method.
pub(super) fn expand(image: &Image, data: &[u8], stated: usize) -> Result<Vec<u8>, Problem> {
    let mut bytes = data.to_vec();
    for _ in 0..MAX_LAYERS {
        let Some((header, data)) = bytes.split_at_checked(HEADER_SIZE) else { break };
        let field = |at: usize, length: usize| number(&header[at..at + length], image.big_endian);
        if field(0, 4) != MAGIC {
            break;
        }
        let size = class_size(field(12, 8))?;
        // The stated size is what counts against an input's limit. Sharing can make strings longer.
        if size > 2 * stated + HEADER_SIZE {
            return Err(Problem::Damaged);
        }
        let expanded = match image.string(field(20, 4)) {
            b"zip" => unzip(data, size),
            b"compact-cp" => unshare(image, data, size),
            _ => return Err(Problem::Method),
        };
        bytes = expanded.filter(|bytes| bytes.len() == size).ok_or(Problem::Damaged)?;
    }
    Ok(bytes)
}

fn unzip(data: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size];
    let written = Decompressor::new().zlib_decompress(data, &mut bytes).ok()?;
    (written == size).then_some(bytes)
}

/// Puts shared strings back in the constant pool.
fn unshare(image: &Image, data: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut input = Cursor::new(data);
    let mut out = Vec::with_capacity(size);
    out.extend(input.take(8).ok()?);
    let count = input.u2().ok()?;
    out.extend(count.to_be_bytes());
    let mut index = 1;
    while index < u32::from(count) && out.len() <= size {
        let start = input.rest();
        match input.u1().ok()? {
            SHARED_STRING => write_utf8(&mut out, image.string(packed(&mut input)?))?,
            SHARED_DESCRIPTOR => write_utf8(&mut out, &descriptor(image, &mut input)?)?,
            byte => {
                let constant = Constant::read(Tag::from_byte(byte)?, &mut input).ok()?;
                index += u32::from(matches!(constant, Constant::Long(_) | Constant::Double(_)));
                out.extend(&start[..start.len() - input.rest().len()]);
            }
        }
        index += 1;
    }
    out.extend(input.rest());
    Some(out)
}

fn write_utf8(out: &mut Vec<u8>, text: &[u8]) -> Option<()> {
    out.push(Tag::Utf8 as u8);
    out.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
    out.extend(text);
    Some(())
}

/// A descriptor without its class names, then a package and a simple name for each `L` in it.
fn descriptor(image: &Image, input: &mut Cursor) -> Option<Vec<u8>> {
    let outline = image.string(packed(input)?);
    let length = packed(input)?;
    let mut names = Cursor::new(input.take(length as usize).ok()?);
    let mut text = Vec::new();
    for &byte in outline {
        text.push(byte);
        if byte == b'L' && length > 0 {
            let package = image.string(packed(&mut names)?);
            text.extend(package);
            text.extend((!package.is_empty()).then_some(b'/'));
            text.extend(image.string(packed(&mut names)?));
            u16::try_from(text.len()).ok()?;
        }
    }
    Some(text)
}

/// A number of four bytes, or, if its top bit is set, of as many as the next two bits say.
fn packed(input: &mut Cursor) -> Option<u64> {
    let first = input.u1().ok()?;
    let (top, length) = if first < 0x80 { (first, 4) } else { (first & 0x1f, first >> 5 & 3) };
    let rest = input.take(usize::from(length).checked_sub(1)?).ok()?;
    Some(big_endian_number([top].into_iter().chain(rest.iter().copied())))
}
