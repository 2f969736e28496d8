//! Picks one out of all the edits that a pass could make.
//!
//! A pass walks a case and offers each edit in turn. So it needs no way to name an edit, and after
//! one succeeds the same number picks the edit that has moved up to its place.

use std::ops::{ControlFlow, Range};

use crate::case::Case;
use crate::classfile::model::{Class, Code, Member, Source};

/// `Break` once the edit has been made.
pub type Edited = ControlFlow<()>;

/// The walk goes on.
pub const UNEDITED: Edited = ControlFlow::Continue(());

/// The most runs of one length to try in a list. A longer list must first lose longer runs.
const MAX_RUNS: usize = 256;

pub struct Edits {
    /// How many more edits to pass over.
    pub skip: usize,
    /// How many elements of a list to remove at once.
    pub run: usize,
}

impl Edits {
    /// Offers an edit, if it applies.
    pub fn offer(&mut self, applies: bool, edit: impl FnOnce()) -> Edited {
        match (applies, self.skip.checked_sub(1)) {
            (false, _) => {}
            (true, Some(skip)) => self.skip = skip,
            (true, None) => {
                edit();
                return ControlFlow::Break(());
            }
        }
        UNEDITED
    }

    /// Offers to give a place a simpler value.
    pub fn set<T: PartialEq>(&mut self, place: &mut T, simpler: T) -> Edited {
        self.offer(*place != simpler, || *place = simpler)
    }

    /// Offers to clear each bit.
    pub fn flags(&mut self, flags: &mut u16) -> Edited {
        (0..u16::BITS).try_for_each(|bit| self.set(flags, *flags & !(1 << bit)))
    }

    /// Offers to remove each run of a list.
    pub fn remove<T>(&mut self, list: &mut Vec<T>) -> Edited {
        self.runs(list.len(), self.run, |run| drop(list.drain(run)))
    }

    /// Offers an edit for each run of a list, where one starts every `stride` elements.
    pub fn runs(
        &mut self,
        length: usize,
        stride: usize,
        mut edit: impl FnMut(Range<usize>),
    ) -> Edited {
        let run = self.run;
        if length <= run / 2 || length / stride > MAX_RUNS {
            return UNEDITED;
        }
        let mut starts = (0..length).step_by(stride);
        starts.try_for_each(|start| self.offer(true, || edit(start..length.min(start + run))))
    }
}

/// The classes of a case that are more than plain bytes.
pub fn classes(case: &mut Case) -> impl Iterator<Item = &mut Class> {
    case.classes.iter_mut().filter_map(|entry| match &mut entry.source {
        Source::Model(class) => Some(&mut **class),
        Source::Bytes(_) => None,
    })
}

pub fn bodies(class: &mut Class) -> impl Iterator<Item = &mut Code> {
    class.methods.iter_mut().filter_map(Member::code_mut)
}
