//! Searching short texts 64 bytes at a time. Half of a class file is names, too short for a loop
//! over their bytes to be predicted.

use wide::i8x16;

use super::ClassFile;

/// Up to 64 bytes of a text. A set of them is a word, with the first byte in its lowest bit.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    lanes: [i8x16; 4],
    /// The bytes that belong to the text.
    valid: u64,
}

impl Block {
    pub const SIZE: usize = 64;

    /// The first `length` bytes of `readable`, or as many as a block holds.
    #[inline(always)]
    pub fn new(readable: &[u8], length: usize) -> Block {
        let bytes = readable.first_chunk().copied().unwrap_or_else(|| padded(readable));
        let lanes = wide::bytemuck::cast::<[u8; Block::SIZE], _>(bytes);
        Block { lanes, valid: !u64::MAX.unbounded_shl(length.min(Block::SIZE) as u32) }
    }

    #[inline(always)]
    fn select(self, test: impl Fn(i8x16) -> i8x16) -> u64 {
        let part = |at: usize| u64::from(test(self.lanes[at]).to_bitmask()) << (16 * at);
        (part(0) | part(1) | part(2) | part(3)) & self.valid
    }

    /// The bytes that are one of these.
    #[inline(always)]
    pub fn among<const N: usize>(self, bytes: &[u8; N]) -> u64 {
        self.select(|lane| {
            let is = |byte: u8| lane.simd_eq(i8x16::splat(byte as i8));
            bytes.iter().fold(i8x16::splat(0), |any, &byte| any | is(byte))
        })
    }

    /// The bytes that are zero, or are not ASCII.
    #[inline(always)]
    pub fn unusual(self) -> u64 {
        self.select(|lane| lane.simd_lt(i8x16::splat(1)))
    }
}

#[cold]
fn padded(bytes: &[u8]) -> [u8; Block::SIZE] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

impl ClassFile<'_> {
    /// The start of a text that was read from this file. What follows it there fills the block.
    #[inline(always)]
    pub(crate) fn block(&self, text: &[u8]) -> Block {
        let at = text.as_ptr().addr().wrapping_sub(self.bytes().as_ptr().addr());
        Block::new(self.bytes().get(at..).unwrap_or(text), text.len())
    }

    /// The position of the first byte that `select` picks in a text of this file.
    #[inline(always)]
    pub(crate) fn position(&self, text: &[u8], select: impl Fn(Block) -> u64) -> Option<usize> {
        let mut start = 0;
        loop {
            match select(self.block(&text[start..])) {
                0 if text.len() - start <= Block::SIZE => return None,
                0 => start += Block::SIZE,
                found => return Some(start + found.trailing_zeros() as usize),
            }
        }
    }
}
