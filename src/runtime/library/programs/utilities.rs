//! Collections and PriorityQueue.

use super::arrays::search;
use super::collections::add_all;
use super::lists::{Seq, fixed, frozen};
use super::maps::new_map;
use super::prelude::*;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(FINAL, "java/util/Collections"), t, c;
        PUBLIC | STATIC => {
            "sort(LList;{,LComparator;})V" (list: Value, by: Value) => t.send("List.sort", &[list, by])?;
            "reverse(LList;)V" (s: Seq) => { let values = t.elements(s.0)?; s.assign(t, values.into_iter().rev().collect())? };
            "swap(LList;II)V" (s: Seq, one: i32, other: i32) => swap(t, s, one, other)?;
            "shuffle(LList;LRandom;)V" (s: Seq, random: Value) => for last in (1..s.size(t)?).rev() {
                let other = t.send("Random.nextInt(I", &[random, (last + 1).into()])?.get();
                swap(t, s, last, other)?
            };
            "fill(LList;LObject;)V" (s: Seq, value: Value) => for at in 0..s.size(t)? { s.set(t, at, value)?; };
            "shuffle(LList;)V" (s: Seq) => for last in (1..s.size(t)?).rev() {
                let other = t.machine.process()?.random.borrow_mut().i32(0..=last);
                swap(t, s, last, other)?
            };
            "rotate(LList;I)V" (s: Seq, distance: i32) => {
                let mut values = t.elements(s.0)?;
                let distance = i64::from(distance).checked_rem_euclid(values.len() as i64).unwrap_or(0);
                values.rotate_right(distance as usize);
                s.assign(t, values)?
            };
            "addAll(LCollection;[LObject;)Z" (collection: Value, values: Obj) => add_all(t, collection, values)?;
            "{max,min}(LCollection;{,LComparator;})LObject;" (values: Obj, by: Value) => {
                let (mut values, sign) = (t.elements(values)?.into_iter(), if c.is("max") { 1 } else { -1 });
                let first = values.next().ok_or_else(|| t.bare("NoSuchElementException"))?;
                values.try_fold(first, |best, it| t.compare(by, it, best).map(|order| if order.signum() == sign { it } else { best }))?
            };
            "frequency(LCollection;LObject;)I" (values: Obj, wanted: Any) =>
                t.elements(values)?.into_iter().try_fold(0, |count, it| t.equal(wanted, it).map(|same| count + i32::from(same)))?;
            "binarySearch(LList;LObject;{,LComparator;})I" (s: Seq, key: Value, by: Value) => {
                let size = s.size(t)? as usize;
                search(t, size, |t, at| s.get(t, at as i32).and_then(|it| t.compare(by, it, key)))?.map_or_else(|at| !(at as i32), |at| at as i32)
            };
            "reverseOrder({,LComparator;})LComparator;" (by: Value) => t.make("Comparator$reversed", &[by, Value::NULL])?;
            "emptyList()LList; singletonList(LObject;)LList;" () => fixed(t, c.arguments.into())?;
            "nCopies(ILObject;)LList;" (count: i32, value: Value) => {
                let count = t.range(0, count, usize::MAX, ILLEGAL)?.end;
                t.machine.check_room(count)?;
                fixed(t, vec![value; count])?
            };
            "emptyIterator()LIterator;" () => t.send("Iterable.iterator", &[frozen(t, Vec::new())?.into()])?;
            "emptySet()LSet; singleton(LObject;)LSet;" () => t.make("UnmodifiableSet", &[frozen(t, c.arguments.into())?.into()])?;
            "emptyMap()LMap; singletonMap(LObject;LObject;)LMap;" () => {
                let map = new_map(t, "HashMap")?.into();
                if let &[key, value] = c.arguments {
                    t.send("Map.put", &[map, key, value])?;
                }
                t.make("UnmodifiableMap", &[map])?
            };
            "unmodifiableCollection(LCollection;)LCollection;" (backing: Obj) => t.make("UnmodifiableCollection", &[backing.into()])?;
            "unmodifiableList(LList;)LList;" (backing: Obj) => t.make("UnmodifiableList", &[backing.into()])?;
            "unmodifiableSet(LSet;)LSet;" (backing: Obj) => t.make("UnmodifiableSet", &[backing.into()])?;
            "unmodifiableMap(LMap;)LMap;" (backing: Obj) =>
                if t.is(backing, "UnmodifiableMap") { backing } else { t.make("UnmodifiableMap", &[backing.into()])? };
            // The collections here lose their turn only in a program's own methods.
            "synchronizedList(LList;)LList; synchronizedSet(LSet;)LSet; synchronizedMap(LMap;)LMap;" (backing: Obj) => backing;
        }
    }

    library.add(ABSTRACT, "java/util/AbstractQueue < AbstractCollection : Queue");
    methods! { library.add(0, "java/util/PriorityQueue < AbstractQueue : Serializable").slots("changes comparator"), t, c;
        PUBLIC => {
            "<init>({,I,LComparator;,ILComparator;})V" (this: Obj) => {
                this.set(COMPARATOR, c.arguments[1..].last().and_then(|it| it.object()).into());
                this.adopt(Payload::Sequence(Box::default()))
            };
            "size()I" (s: Seq) => s.size(t)?;
            "clear()V" (this: Obj) => this.sequence()?.borrow_mut().clear();
            "iterator()LIterator;" (this: Obj) => { let values = t.elements(this)?; t.send("Iterable.iterator", &[frozen(t, values)?.into()])? };
            "peek()LObject;" (this: Obj) => this.sequence()?.borrow().front().copied();
            "{add,offer}(LObject;)Z" (s: Seq, value: Obj) => {
                let mut at = s.size(t)?;
                s.insert(t, at, value.into())?;
                while at > 0 && precedes(t, s, at, (at - 1) / 2)? {
                    swap(t, s, at, (at - 1) / 2)?;
                    at = (at - 1) / 2;
                }
                true
            };
            "poll()LObject;" (s: Seq) => match s.size(t)? - 1 {
                ..0 => Value::NULL,
                last => { swap(t, s, 0, last)?; let first = s.remove(t, last)?; sink(t, s, last)?; first }
            };
        }
    }
    library.open("PriorityQueue").bodiless(
        PUBLIC,
        &["remove(LObject;)Z {removeAll,retainAll}(LCollection;)Z removeIf(LPredicate;)Z"],
    );
}

const COMPARATOR: usize = 1;

fn swap<'w>(t: &mut Thread<'_, 'w>, list: Seq<'w>, one: i32, other: i32) -> Exec<'w, ()> {
    let first = list.get(t, one)?;
    let second = list.set(t, other, first)?;
    list.set(t, one, second).map(drop)
}

fn precedes<'w>(t: &mut Thread<'_, 'w>, heap: Seq<'w>, one: i32, other: i32) -> Exec<'w, bool> {
    let (one, other) = (heap.get(t, one)?, heap.get(t, other)?);
    Ok(t.compare(heap.0.slot(COMPARATOR), one, other)? < 0)
}

/// Moves the top of a binary heap down to its place.
fn sink<'w>(t: &mut Thread<'_, 'w>, heap: Seq<'w>, size: i32) -> Exec<'w, ()> {
    let mut at = 0;
    while 2 * at + 1 < size {
        let left = 2 * at + 1;
        let child = left + i32::from(left + 1 < size && precedes(t, heap, left + 1, left)?);
        if !precedes(t, heap, child, at)? {
            break;
        }
        swap(t, heap, at, child)?;
        at = child;
    }
    Ok(())
}
