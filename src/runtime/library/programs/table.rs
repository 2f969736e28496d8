//! The entries of a map or a set.
//!
//! No specification gives the order of a HashMap, but programs print it, so the buckets here fill
//! and grow as HotSpot's are seen to.

use std::cell::RefCell;

use super::arrays::search;
use super::prelude::*;

/// The slots of an entry.
pub(super) const KEY: usize = 0;
pub(super) const VALUE: usize = 1;
const HASH: usize = 2;

/// How keys are told apart, and in which order they come.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Hashed,
    /// As `Hashed`, but in the order of insertion.
    Linked,
    /// The same, in the order of access.
    Accessed,
    /// By a comparator.
    Sorted,
    /// By identity, in any order.
    Identity,
    /// As `Hashed` until it grows, and with no null.
    Concurrent,
}

#[derive(Clone, Default)]
pub(in crate::runtime) struct Table<'w> {
    pub(super) kind: Kind,
    pub(super) comparator: Option<Obj<'w>>,
    /// How many buckets the first insertion makes, if that has been asked for.
    capacity: Option<usize>,
    buckets: Vec<Vec<Obj<'w>>>,
    /// The entries in their order. Where the buckets decide that, it is made when it is needed.
    order: Vec<Obj<'w>>,
    pub(super) size: usize,
    pub(super) changes: i32,
    /// Whether the real class would by now have an order that is not modelled.
    is_disordered: bool,
}

/// Where an entry is, or would be.
#[derive(Clone, Copy)]
pub(super) struct Place<'w> {
    pub entry: Option<Obj<'w>>,
    key: Value<'w>,
    hash: i32,
    /// Its position, if the table is sorted.
    pub index: usize,
}

impl<'w> Table<'w> {
    pub(super) fn new(kind: Kind) -> Table<'w> {
        Table { kind, ..Table::default() }
    }

    /// Whatever it keeps alive.
    pub fn entries(&self) -> impl Iterator<Item = Obj<'w>> {
        self.buckets.iter().flatten().chain(&self.order).chain(&self.comparator).copied()
    }

    fn keeps_order(&self) -> bool {
        !matches!(self.kind, Kind::Hashed | Kind::Concurrent)
    }

    pub(super) fn ordered(&mut self) -> Result<&[Obj<'w>], Stop> {
        if self.is_disordered && !self.keeps_order() && self.size > 1 {
            return Err(Stop::unsupported("the order of this hash table"));
        }
        if self.order.len() != self.size {
            self.order = self.buckets.concat();
        }
        Ok(&self.order)
    }

    pub(super) fn reserve(&mut self, buckets: usize) {
        self.is_disordered |= self.kind == Kind::Concurrent;
        if self.buckets.is_empty() {
            self.capacity =
                Some(buckets.min(1 << 24).next_power_of_two().max(self.capacity.unwrap_or(1)));
        }
    }

    /// Makes room before the entries of another map are added.
    pub(super) fn expect(&mut self, count: usize, is_exact: bool) {
        if count > 0 {
            self.reserve(if is_exact { (4 * count).div_ceil(3) } else { 4 * count / 3 + 1 });
        }
        while !self.buckets.is_empty() && count > self.buckets.len() * 3 / 4 {
            self.grow();
        }
    }

    fn grow(&mut self) {
        let count = if self.buckets.is_empty() {
            self.capacity.unwrap_or(16)
        } else {
            2 * self.buckets.len()
        };
        self.is_disordered |= self.kind == Kind::Concurrent && count > 16;
        for entry in
            std::mem::replace(&mut self.buckets, vec![Vec::new(); count]).into_iter().flatten()
        {
            self.buckets[bucket(entry.slot(HASH).get(), count)].push(entry);
        }
        if !self.keeps_order() {
            self.order.clear();
        }
    }

    /// Grows a table that is past three quarters full, as a computing method does before it looks.
    pub(super) fn settle(&mut self) {
        let limit = self.buckets.len() * 3 / 4;
        if self.size > limit || self.kind == Kind::Concurrent && self.size == limit && limit > 0 {
            self.grow();
        }
    }

    pub(super) fn remove(&mut self, entry: Obj<'w>) {
        if !self.buckets.is_empty() {
            let at = bucket(entry.slot(HASH).get(), self.buckets.len());
            self.buckets[at].retain(|&it| it != entry);
        }
        self.order.iter().position(|&it| it == entry).map(|at| self.order.remove(at));
        (self.size, self.changes) = (self.size.saturating_sub(1), self.changes.wrapping_add(1));
    }

    pub(super) fn clear(&mut self) {
        self.buckets.iter_mut().for_each(Vec::clear);
        self.order.clear();
        (self.size, self.changes) = (0, self.changes.wrapping_add(1));
    }

    /// Makes an entry the youngest, if the table is in the order of access.
    pub(super) fn access(&mut self, entry: Obj<'w>) {
        if self.kind == Kind::Accessed && self.order.last() != Some(&entry) {
            self.order.retain(|&it| it != entry);
            self.order.push(entry);
            self.changes = self.changes.wrapping_add(1);
        }
    }
}

fn bucket(hash: i32, count: usize) -> usize {
    (hash as u32 ^ hash as u32 >> 16) as usize & (count - 1)
}

impl<'w> Thread<'_, 'w> {
    /// Looks for a key. The table is not borrowed while the program's methods run.
    pub(super) fn locate(
        &mut self,
        table: &RefCell<Table<'w>>,
        key: Value<'w>,
    ) -> Exec<'w, Place<'w>> {
        let (kind, by, size) = {
            let it = table.borrow();
            (it.kind, Value::from(it.comparator), it.order.len())
        };
        if kind == Kind::Sorted {
            let at = |index: usize| table.borrow().order.get(index).copied();
            if by.object().is_none() {
                self.cast(non_null(key)?, self.class("Comparable")?)?;
            }
            let found = search(self, size, |t, index| {
                Ok(-t.compare(by, key, at(index).map_or(key, |it| it.slot(KEY)))?.signum())
            })?;
            return Ok(Place {
                entry: found.ok().and_then(at),
                key,
                hash: 0,
                index: found.unwrap_or_else(|it| it),
            });
        }
        let hash = match (kind, key.object()) {
            (Kind::Identity, Some(object)) => self.machine.identity_hash(object),
            (Kind::Concurrent, None) => return Err(self.unworded("NullPointerException")),
            _ => self.hash(reference(key))?,
        };
        let candidate = |index: usize| {
            let buckets = &table.borrow().buckets;
            buckets.get(bucket(hash, buckets.len().max(1)))?.get(index).copied()
        };
        for entry in (0..).map_while(candidate).filter(|it| it.slot(HASH).get::<i32>() == hash) {
            if entry.slot(KEY).object() == key.object()
                || kind != Kind::Identity && self.equal(reference(key), entry.slot(KEY))?
            {
                return Ok(Place { entry: Some(entry), key, hash, index: 0 });
            }
        }
        Ok(Place { entry: None, key, hash, index: 0 })
    }

    /// Adds an entry for a key that is absent. One that is `computed` comes first in its bucket.
    pub(super) fn enter(
        &self,
        table: &RefCell<Table<'w>>,
        place: Place<'w>,
        value: Value<'w>,
        computed: bool,
    ) -> Exec<'w, ()> {
        let (entry, mut table) =
            (self.make("Node", &[place.key, value, place.hash.into()])?, table.borrow_mut());
        let computed = computed && table.kind != Kind::Concurrent;
        (table.size, table.changes) = (table.size + 1, table.changes.wrapping_add(1));
        match table.kind {
            Kind::Sorted => {
                let index = place.index.min(table.order.len());
                table.order.insert(index, entry);
                return Ok(self.machine.spend((table.size - index) / 64)?);
            }
            _ if table.keeps_order() => table.order.push(entry),
            _ => table.order.clear(),
        }
        if table.buckets.is_empty() {
            table.grow();
            self.machine.occupy(2 * table.buckets.len())?;
        }
        let count = table.buckets.len();
        let own = &mut table.buckets[bucket(place.hash, count)];
        own.insert(if computed { 0 } else { own.len() }, entry);
        // A long bucket makes a small table grow, and becomes a tree in a large one.
        match own.len() + usize::from(computed) > 8 {
            true if count < 64 => table.grow(),
            is_long => table.is_disordered |= is_long,
        }
        if !computed {
            table.settle();
        }
        Ok(())
    }
}
