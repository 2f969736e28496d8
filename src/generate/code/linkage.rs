//! What the methods of one class share.

use std::sync::Arc;

use crate::case::probe::Probe;
use crate::classfile::Tag;
use crate::classfile::model::{Attribute, Const, Insn, Item, Member};
use crate::generate::plan::{Era, Ty};

/// How many `ldc` instructions a class may have. Their constants need indexes below 256, and a
/// shuffled pool takes some of those.
const NARROW_INDEXES: u32 = 100;

pub struct Linkage {
    pub era: Era,
    pub has_subroutines: bool,
    /// The bootstrap methods that the code has come to need.
    pub methods: Vec<Member>,
    specifiers: Vec<Vec<Item>>,
    narrow_indexes: u32,
    probes: [Option<Insn>; 5],
}

impl Linkage {
    pub fn new(era: Era, has_subroutines: bool) -> Linkage {
        let (methods, specifiers, probes) = Default::default();
        Linkage { era, has_subroutines, methods, specifiers, narrow_indexes: 0, probes }
    }

    /// The BootstrapMethods attribute, if the code needs one.
    pub fn attribute(self) -> Option<Attribute> {
        let rows = Some(self.specifiers).filter(|rows| !rows.is_empty())?;
        Some(Attribute::new("BootstrapMethods", vec![Item::List2(rows)]))
    }

    /// The number of a new bootstrap specifier, for a constant that is never resolved.
    pub fn unused_specifier(&mut self) -> u16 {
        let method = Const::member(Tag::Methodref, "x/Unused", "bootstrap", "()V");
        self.specify(method, &[])
    }

    pub(super) fn specify(&mut self, method: Const, arguments: &[Const]) -> u16 {
        let arguments = arguments.iter().map(|it| vec![Item::Const(it.clone())]).collect();
        let handle = Item::Const(Const::MethodHandle(6, Arc::new(method)));
        self.specifiers.push(vec![handle, Item::List2(arguments)]);
        self.specifiers.len() as u16 - 1
    }

    pub(super) fn take_narrow_index(&mut self) -> bool {
        self.narrow_indexes += 1;
        self.narrow_indexes <= NARROW_INDEXES
    }

    /// The call that logs a value of a type, which is allocated once.
    pub(super) fn probe(&mut self, ty: Ty) -> Insn {
        let probes = [Probe::Int, Probe::Long, Probe::Float, Probe::Double, Probe::Object];
        let at = usize::from(ty.kind());
        self.probes[at].get_or_insert_with(|| probes[at].call()).clone()
    }
}
