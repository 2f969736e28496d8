//! The lists that stand for something else, and the iterator of every list.

use super::arrays::fill;
use super::collections::{MUTATORS, UNSUPPORTED, refuse};
use super::lists::{CHANGES, NO_ELEMENT, Seq};
use super::prelude::*;

/// The slots of an iterator: its list, the next index, that of the last element, and `modCount`.
const LIST: usize = 0;
const NEXT: usize = 1;
const LAST: usize = 2;
const EXPECTED: usize = 3;

const LIST_MUTATORS: &str = "set(ILObject;)LObject; add(ILObject;)V remove(I)LObject; addAll(ILCollection;)Z \
     sort(LComparator;)V replaceAll(LUnaryOperator;)V {addFirst,addLast}(LObject;)V {removeFirst,removeLast}()LObject;";

/// The slots of a view: the list behind it and, for a part of that, its start and its size.
const BACKING: usize = 1;
const START: usize = 2;
const SIZE: usize = 3;

fn backing(view: Obj<'_>) -> Exec<'_, Seq<'_>> {
    non_null(view.slot(BACKING)).map(Seq)
}

/// The list behind a SubList and an index in that. `slack` is 1 for an insertion.
fn within<'w>(t: &Thread<'_, 'w>, view: Obj<'w>, at: i32, slack: i32) -> Exec<'w, (Seq<'w>, i32)> {
    let list = backing(view)?;
    t.require(list.changes() == Seq(view).changes(), "ConcurrentModificationException")?;
    t.range(
        at,
        at.wrapping_add(1),
        view.slot(SIZE).get::<i32>().saturating_add(slack) as usize,
        RANGE,
    )?;
    Ok((list, view.slot(START).get::<i32>().wrapping_add(at)))
}

fn resized(view: Obj<'_>, by: i32) -> Exec<'_, ()> {
    view.set(SIZE, view.slot(SIZE).get::<i32>().wrapping_add(by).into());
    view.set(CHANGES, backing(view)?.changes().into());
    Ok(())
}

pub(super) fn declare(library: &mut Library) {
    declare_iterators(library);
    let class = library
        .add(INTERNAL, "ImmutableList < AbstractList : RandomAccess")
        .method(PUBLIC, MUTATORS, refuse)
        .method(PUBLIC, LIST_MUTATORS, refuse);
    methods! { class, t, c;
        PUBLIC => {
            "size()I" (s: Seq) => s.size(t)?;
            "get(I)LObject;" (s: Seq, at: i32) => s.get(t, at)?;
        }
    }
    library.add(INTERNAL, "FixedList < ImmutableList");
    let class = library
        .add(INTERNAL, "UnmodifiableList < AbstractList")
        .slots("backing")
        .method(PUBLIC, MUTATORS, refuse)
        .method(PUBLIC, LIST_MUTATORS, refuse);
    methods! { class, t, c;
        PUBLIC => {
            "size()I" (this: Obj) => backing(this)?.size(t)?;
            "get(I)LObject;" (this: Obj, at: i32) => backing(this)?.get(t, at)?;
        }
    }
    let class = library
        .add(0, "java/util/Arrays$ArrayList < AbstractList : RandomAccess Serializable")
        .slots("array");
    methods! { class, t, c;
        PUBLIC => {
            "size()I" (this: Obj) => backing(this)?.0.slots.len();
            "get(I)LObject; set(ILObject;)LObject;" (this: Obj, at: i32, value: Value) => {
                let array = backing(this)?.0;
                let slot = array.slots.get(at as usize).ok_or_else(|| t.machine.out_of_bounds(at, array.slots.len()))?;
                let old = slot.get().copied();
                fill(t, array, std::slice::from_ref(slot), if c.is("set") { value } else { old }).map(|()| old)?
            };
        }
    }
    methods! { library.add(INTERNAL, "SubList < AbstractList").slots("backing start size"), t, c;
        PUBLIC => {
            "size()I" (this: Obj) => within(t, this, 0, 1).map(|_| this.slot(SIZE))?;
            "get(I)LObject;" (this: Obj, at: i32) => { let (list, at) = within(t, this, at, 0)?; list.get(t, at)? };
            "set(ILObject;)LObject;" (this: Obj, at: i32, value: Value) => {
                let (list, at) = within(t, this, at, 0)?;
                list.set(t, at, value)?
            };
            "add(ILObject;)V" (this: Obj, at: i32, value: Value) => {
                let (list, at) = within(t, this, at, 1)?;
                list.insert(t, at, value)?;
                resized(this, 1)?
            };
            "remove(I)LObject;" (this: Obj, at: i32) => {
                let (list, at) = within(t, this, at, 0)?;
                let old = list.remove(t, at)?;
                resized(this, -1)?;
                old
            };
        }
    }
    methods! { library.add(INTERNAL, "ReversedList < AbstractList").slots("backing"), t, c;
        PUBLIC => {
            "size()I" (this: Obj) => backing(this)?.size(t)?;
            "get(I)LObject; set(ILObject;)LObject; add(ILObject;)V remove(I)LObject;"
            (this: Obj, at: i32, value: Value) => {
                let list = backing(this)?;
                let end = list.size(t)?.wrapping_sub(at);
                match c.method.name {
                    b"get" => list.get(t, end.wrapping_sub(1))?,
                    b"set" => list.set(t, end.wrapping_sub(1), value)?,
                    b"add" => list.insert(t, end, value).map(|()| value)?,
                    _ => list.remove(t, end.wrapping_sub(1))?,
                }
            };
        }
    }
}

fn declare_iterators(library: &mut Library) {
    let more = "hasPrevious()Z previous()LObject; {next,previous}Index()I {set,add}(LObject;)V";
    library.add(INTERFACE, "java/util/ListIterator : Iterator").abstracts(more);
    methods! { library.add(INTERNAL, "ListItr : ListIterator").slots("list next last expected"), t, c;
        PUBLIC => {
            "hasNext()Z" (this: Obj) => Seq(non_null(this.slot(LIST))?).size(t)? != this.slot(NEXT).get::<i32>();
            "hasPrevious()Z" (this: Obj) => this.slot(NEXT).get::<bool>();
            "nextIndex()I" (this: Obj) => this.slot(NEXT);
            "previousIndex()I" (this: Obj) => this.slot(NEXT).get::<i32>().wrapping_sub(1);
            "next()LObject;" (this: Obj) => advance(t, this, 0, 1)?;
            "previous()LObject;" (this: Obj) => advance(t, this, -1, -1)?;
            "set(LObject;)V" (this: Obj, value: Value) => {
                let at = last(t, this)?;
                unchanged(t, this)?.set(t, at, value)?
            };
            "remove()V" (this: Obj) => {
                let (at, list) = (last(t, this)?, unchanged(t, this)?);
                list.remove(t, at)?;
                resume(this, list, at)
            };
            "add(LObject;)V" (this: Obj, value: Value) => {
                let (at, list) = (this.slot(NEXT).get(), unchanged(t, this)?);
                list.insert(t, at, value)?;
                resume(this, list, at.wrapping_add(1))
            };
        }
    }
}

fn unchanged<'w>(t: &Thread<'_, 'w>, iterator: Obj<'w>) -> Exec<'w, Seq<'w>> {
    let list = Seq(non_null(iterator.slot(LIST))?);
    t.require(
        list.changes() == iterator.slot(EXPECTED).get::<i32>(),
        "ConcurrentModificationException",
    )
    .map(|()| list)
}

fn advance<'w>(t: &mut Thread<'_, 'w>, iterator: Obj<'w>, offset: i32, step: i32) -> Exec<'w> {
    let (list, next) = (unchanged(t, iterator)?, iterator.slot(NEXT).get::<i32>());
    let size = list.size(t)?;
    let at = next.wrapping_add(offset);
    t.require((0..size).contains(&at), NO_ELEMENT)?;
    iterator.set(NEXT, next.wrapping_add(step).into());
    iterator.set(LAST, at.into());
    list.get(t, at)
}

fn last<'w>(t: &Thread<'_, 'w>, iterator: Obj<'w>) -> Exec<'w, i32> {
    let at = iterator.slot(LAST).get();
    let list = Seq(non_null(iterator.slot(LIST))?);
    t.require(list.own().is_none() || list.changeable().is_some(), UNSUPPORTED)?;
    t.require(at >= 0, "IllegalStateException").map(|()| at)
}

fn resume<'w>(iterator: Obj<'w>, list: Seq<'w>, next: i32) {
    iterator.set(NEXT, next.into());
    iterator.set(LAST, (-1).into());
    iterator.set(EXPECTED, list.changes().into());
}
