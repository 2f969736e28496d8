//! Collections.

use super::arrays::search;
use super::collections::add_all;
use super::lists::{Seq, fixed, frozen};
use super::maps::new_map;
use super::prelude::*;

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(FINAL, "java/util/Collections"), t, c;
        PUBLIC | STATIC => {
            "sort(LList;{,LComparator;})V" (list: Value, by: Value) => t.send("List.sort", &[list, by])?;
            "reverse(LList;)V" (s: Seq) => {
                let values = t.elements(s.0)?;
                s.assign(t, values.into_iter().rev().collect())?
            };
            "swap(LList;II)V" (s: Seq, one: i32, other: i32) => s.swap(t, one, other)?;
            "shuffle(LList;LRandom;)V" (s: Seq, random: Value) => for last in (1..s.size(t)?).rev() {
                let other = t.send("Random.nextInt(I", &[random, (last + 1).into()])?.get();
                s.swap(t, last, other)?
            };
            "fill(LList;LObject;)V" (s: Seq, value: Value) => for at in 0..s.size(t)? { s.set(t, at, value)?; };
            "shuffle(LList;)V" (s: Seq) => for last in (1..s.size(t)?).rev() {
                let other = t.machine.process()?.random.borrow_mut().i32(0..=last);
                s.swap(t, last, other)?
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
                values.try_fold(first, |best, it| {
                    t.compare(by, it, best).map(|order| if order.signum() == sign { it } else { best })
                })?
            };
            "frequency(LCollection;LObject;)I" (values: Obj, wanted: Any) =>
                t.elements(values)?
                    .into_iter()
                    .try_fold(0, |count, it| t.equal(wanted, it).map(|same| count + i32::from(same)))?;
            "binarySearch(LList;LObject;{,LComparator;})I" (s: Seq, key: Value, by: Value) => {
                let size = s.size(t)? as usize;
                search(t, size, |t, at| s.get(t, at as i32).and_then(|it| t.compare(by, it, key)))?
                    .map_or_else(|at| !(at as i32), |at| at as i32)
            };
            "reverseOrder({,LComparator;})LComparator;" (by: Value) =>
                t.make("Comparator$reversed", &[by, Value::NULL])?;
            "emptyList()LList; singletonList(LObject;)LList;" () => fixed(t, c.arguments.into())?;
            "nCopies(ILObject;)LList;" (count: i32, value: Value) => {
                let count = t.range(0, count, usize::MAX, ILLEGAL)?.end;
                t.machine.check_room(count)?;
                fixed(t, vec![value; count])?
            };
            "emptyIterator()LIterator;" () => t.send("Iterable.iterator", &[frozen(t, Vec::new())?.into()])?;
            "emptySet()LSet; singleton(LObject;)LSet;" () =>
                t.make("UnmodifiableSet", &[frozen(t, c.arguments.into())?.into()])?;
            "emptyMap()LMap; singletonMap(LObject;LObject;)LMap;" () => {
                let map = new_map(t, "HashMap")?.into();
                if let &[key, value] = c.arguments {
                    t.send("Map.put", &[map, key, value])?;
                }
                t.make("UnmodifiableMap", &[map])?
            };
            "unmodifiableCollection(LCollection;)LCollection;" (backing: Obj) =>
                t.make("UnmodifiableCollection", &[backing.into()])?;
            "unmodifiableList(LList;)LList;" (backing: Obj) => t.make("UnmodifiableList", &[backing.into()])?;
            "unmodifiableSet(LSet;)LSet;" (backing: Obj) => t.make("UnmodifiableSet", &[backing.into()])?;
            "unmodifiableMap(LMap;)LMap;" (backing: Obj) =>
                if t.is(backing, "UnmodifiableMap") { backing } else { t.make("UnmodifiableMap", &[backing.into()])? };
            // The collections here lose their turn only in a program's own methods.
            "synchronizedList(LList;)LList; synchronizedSet(LSet;)LSet; synchronizedMap(LMap;)LMap;" (backing: Obj) =>
                backing;
        }
    }
}
