//! Lists and queues. Five operations work on a list's own elements if it has any, and otherwise
//! through its methods; the rest is built on those.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::arrays::fill;
use super::collections::{MUTATORS, UNSUPPORTED, refuse};
use super::prelude::*;

/// The slot of `modCount`.
const CHANGES: usize = 0;
/// The slots of an iterator: its list, the next index, that of the last element, and `modCount`.
const LIST: usize = 0;
const NEXT: usize = 1;
const LAST: usize = 2;
const EXPECTED: usize = 3;

const OUT_OF_BOUNDS: &str = "IndexOutOfBoundsException";
const NO_ELEMENT: &str = "NoSuchElementException";
const LIST_MUTATORS: &str = "set(ILObject;)LObject; add(ILObject;)V remove(I)LObject; addAll(ILCollection;)Z \
     sort(LComparator;)V replaceAll(LUnaryOperator;)V {addFirst,addLast}(LObject;)V {removeFirst,removeLast}()LObject;";

/// A list, or a queue with elements of its own.
#[derive(Clone, Copy)]
pub(super) struct Seq<'w>(pub Obj<'w>);

impl<'w> Argument<'w> for Seq<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Obj::take(arguments, t).map(Seq)
    }
}

impl<'w> Seq<'w> {
    fn own(self) -> Option<&'w RefCell<VecDeque<Value<'w>>>> {
        match self.0.payload.get() {
            Some(Payload::Sequence(own)) => Some(own),
            _ => None,
        }
    }

    pub fn size(self, t: &mut Thread<'_, 'w>) -> Exec<'w, i32> {
        self.own().map_or_else(|| t.size(self.0.into()), |own| Ok(own.borrow().len() as i32))
    }

    pub fn get(self, t: &mut Thread<'_, 'w>, at: i32) -> Exec<'w> {
        let Some(own) = self.own() else { return t.send("List.get", &[self.0.into(), at.into()]) };
        own.borrow()
            .get(at as usize)
            .copied()
            .ok_or_else(|| self.no_index(t, at, own.borrow().len()))
    }

    pub fn set(self, t: &mut Thread<'_, 'w>, at: i32, value: Value<'w>) -> Exec<'w> {
        let Some(own) = self.changeable() else {
            return t.send("List.set", &[self.0.into(), at.into(), value]);
        };
        self.get(t, at).inspect(|_| own.borrow_mut()[at as usize] = value)
    }

    pub fn insert(self, t: &mut Thread<'_, 'w>, at: i32, value: Value<'w>) -> Exec<'w, ()> {
        let Some(own) = self.changeable() else {
            return t.send("List.add(I", &[self.0.into(), at.into(), value]).map(drop);
        };
        let (mut own, is_queue) =
            (own.borrow_mut(), self.0.class.height < 4 && !self.0.is_a("java/util/AbstractList"));
        if at as usize > own.len() {
            return Err(t.error(OUT_OF_BOUNDS, format_args!("Index: {at}, Size: {}", own.len())));
        }
        t.require(!is_queue || value.object().is_some(), "NullPointerException")?;
        if own.len() == own.capacity() {
            t.machine.occupy(own.len())?;
        }
        own.insert(at as usize, value);
        self.touch();
        Ok(())
    }

    pub fn remove(self, t: &mut Thread<'_, 'w>, at: i32) -> Exec<'w> {
        let Some(own) = self.changeable() else {
            return t.send("List.remove(I", &[self.0.into(), at.into()]);
        };
        let old = self.get(t, at)?;
        own.borrow_mut().remove(at as usize);
        self.touch();
        Ok(old)
    }

    fn changeable(self) -> Option<&'w RefCell<VecDeque<Value<'w>>>> {
        self.own().filter(|_| self.0.class.is_derived() || !self.0.class.is(INTERNAL))
    }

    /// `modCount`, which only the subclasses of AbstractList have in this slot.
    fn changes(self) -> i32 {
        if self.0.class.first_slot > 0 || self.own().is_some() {
            self.0.slot(CHANGES).get()
        } else {
            0
        }
    }

    fn touch(self) {
        self.0.set(CHANGES, self.changes().wrapping_add(1).into());
    }

    fn no_index(self, t: &Thread<'_, 'w>, at: i32, size: usize) -> Abrupt<'w> {
        let is_linked = self.0.is_a("java/util/LinkedList");
        match self.0.is_a("java/util/ArrayList") {
            true if !t.referee.before(9) => {
                t.error(OUT_OF_BOUNDS, format_args!("Index {at} out of bounds for length {size}"))
            }
            is_array if is_linked || is_array && at >= 0 => {
                t.error(OUT_OF_BOUNDS, format_args!("Index: {at}, Size: {size}"))
            }
            false if self.0.class.is(INTERNAL) && (1..=2).contains(&size) => {
                t.error(OUT_OF_BOUNDS, format_args!("Index: {at} Size: {size}"))
            }
            false if self.0.class.is(INTERNAL) => t.machine.out_of_bounds(at, size),
            _ => t.unworded("ArrayIndexOutOfBoundsException"),
        }
    }

    fn push(self, t: &mut Thread<'_, 'w>, value: Value<'w>) -> Exec<'w, bool> {
        let size = self.size(t)?;
        self.insert(t, size, value).map(|()| true)
    }

    fn insert_all(self, t: &mut Thread<'_, 'w>, at: i32, values: Obj<'w>) -> Exec<'w, bool> {
        let values = t.elements(values)?;
        (0..)
            .zip(&values)
            .try_for_each(|(offset, &it)| self.insert(t, at.wrapping_add(offset), it))?;
        Ok(!values.is_empty())
    }

    /// The element at the end that a method's name says, if there is one.
    fn end(self, t: &mut Thread<'_, 'w>, c: &Call, removes: bool) -> Exec<'w, Option<Value<'w>>> {
        let size = self.size(t)?;
        let at = if c.method.name.ends_with(b"Last") { size - 1 } else { 0 };
        (size > 0).then(|| if removes { self.remove(t, at) } else { self.get(t, at) }).transpose()
    }

    fn position(self, t: &mut Thread<'_, 'w>, wanted: Any<'w>, is_last: bool) -> Exec<'w, i32> {
        let size = self.size(t)?;
        for at in (0..size).map(|at| if is_last { size - 1 - at } else { at }) {
            let value = self.get(t, at)?;
            if t.equal(wanted, value)? {
                return Ok(at);
            }
        }
        Ok(-1)
    }

    pub fn assign(self, t: &mut Thread<'_, 'w>, values: Vec<Value<'w>>) -> Exec<'w, ()> {
        (0..).zip(values).try_for_each(|(at, value)| self.set(t, at, value).map(drop))
    }

    fn iterator(self, t: &Thread<'_, 'w>, class: &str, start: i32) -> Exec<'w, Obj<'w>> {
        t.make(class, &[self.0.into(), start.into(), (-1).into(), self.changes().into()])
    }
}

/// A list that cannot be changed.
pub(super) fn frozen<'w>(t: &Thread<'_, 'w>, values: Vec<Value<'w>>) -> Exec<'w, Obj<'w>> {
    t.machine.occupy(values.len())?;
    t.wrap("ImmutableList", Payload::Sequence(RefCell::new(values.into()).into()))
}

fn of<'w>(t: &Thread<'_, 'w>, values: &[Value<'w>]) -> Exec<'w, Obj<'w>> {
    t.require(values.iter().all(|it| it.object().is_some()), "NullPointerException")?;
    frozen(t, values.into())
}

fn construct<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    let capacity: i32 = c.get(1);
    if capacity < 0 && !c.method.class.name.ends_with(b"Deque") {
        return Err(
            t.error("IllegalArgumentException", format_args!("Illegal Capacity: {capacity}"))
        );
    }
    let values =
        if c.method.descriptor.starts_with(b"(L") { t.elements(c.object(1)?)? } else { Vec::new() };
    t.machine.occupy(4 + values.len())?;
    c.object(0)?.adopt(Payload::Sequence(RefCell::new(values.into()).into()));
    Ok(Value::Unset)
}

pub(super) fn declare(library: &mut Library) {
    library.add(INTERFACE, "java/util/RandomAccess").omitting(Omitted::Nothing);
    methods! { library.add(INTERFACE, "java/util/SequencedCollection : Collection"), t, c;
        PUBLIC => {
            "addFirst(LObject;)V" (s: Seq, value: Value) => s.insert(t, 0, value)?;
            "addLast(LObject;)V" (s: Seq, value: Value) => s.push(t, value)?;
            "{get,remove}{First,Last}()LObject;" (s: Seq) => s.end(t, c, c.method.name.starts_with(b"remove"))?.ok_or_else(|| t.bare(NO_ELEMENT))?;
        }
    }
    let list =
        library.add(INTERFACE, "java/util/List : SequencedCollection").abstracts("get(I)LObject;");
    for count in 0..=10 {
        list.method(PUBLIC | STATIC, &format!("of({})LList;", "LObject;".repeat(count)), |t, c| {
            Ok(of(t, c.arguments)?.into())
        });
    }
    methods! { list.method(PUBLIC, "set(ILObject;)LObject; add(ILObject;)V remove(I)LObject;", refuse), t, c;
        PUBLIC | STATIC => {
            "of([LObject;)LList; copyOf(LCollection;)LList;" (values: Obj) => { let values = t.elements(values)?; of(t, &values)? };
        }
        PUBLIC => {
            "add(LObject;)Z" (s: Seq, value: Value) => s.push(t, value)?;
            "addAll(ILCollection;)Z" (s: Seq, at: i32, values: Obj) => s.insert_all(t, at, values)?;
            "{indexOf,lastIndexOf}(LObject;)I" (s: Seq, wanted: Any) => s.position(t, wanted, c.is("lastIndexOf"))?;
            "iterator()LIterator; listIterator({,I})LListIterator;" (s: Seq, start: i32) => {
                t.range(start, start, if start == 0 { 0 } else { s.0.sequence().map_or(usize::MAX, |it| it.borrow().len()) }, OUT_OF_BOUNDS)?;
                s.iterator(t, "ListItr", start)?
            };
            "sort(LComparator;)V" (s: Seq, by: Value) => { let values = t.elements(s.0)?; let values = t.sorted(by, values)?; s.assign(t, values)? };
            "replaceAll(LUnaryOperator;)V" (s: Seq, function: Value) => for (at, value) in (0..).zip(t.elements(s.0)?) {
                let value = t.send("Function.apply", &[function, value])?;
                s.set(t, at, value)?;
            };
            "subList(II)LList;" (s: Seq, from: i32, to: i32) => {
                let size = s.size(t)? as usize;
                t.range(from, to, size, if 0 <= from && to as usize <= size { "IllegalArgumentException" } else { OUT_OF_BOUNDS })?;
                t.make("SubList", &[s.changes().into(), s.0.into(), from.into(), (to - from).into()])?
            };
            "reversed()LList;" (s: Seq) => t.make("ReversedList", &[s.0.into()])?;
        }
    }
    methods! { library.add(ABSTRACT, "java/util/AbstractList < AbstractCollection : List").field(PROTECTED, "modCount", "I"), t, c;
        PROTECTED => { "<init>()V" () => (); }
        PUBLIC => {
            "hashCode()I" (this: Obj) => { let values = t.elements(this)?; t.hash_all(1, values.into_iter().map(reference))? };
            "equals(LObject;)Z" (this: Obj, other: Value) => t.is(other, "List") && {
                let (ours, theirs) = (t.elements(this)?, t.elements(non_null(other)?)?);
                let same = ours.len() == theirs.len();
                ours.into_iter().zip(theirs).try_fold(same, |same, (a, b)| if same { t.equal(reference(a), b) } else { Ok(false) })?
            };
        }
    }
    declare_queues(library);
    library.add(ABSTRACT, "java/util/AbstractSequentialList < AbstractList");
    for header in [
        "java/util/ArrayList < AbstractList : List RandomAccess Cloneable Serializable",
        "java/util/LinkedList < AbstractSequentialList : List Deque Cloneable Serializable",
        "java/util/Vector < AbstractList : List RandomAccess Cloneable Serializable",
        "java/util/ArrayDeque < AbstractCollection : Deque Cloneable Serializable",
    ] {
        let class = library.add(0, header).slots("changes").method(
            PUBLIC,
            "<init>({,I,LCollection;})V",
            construct,
        );
        methods! { class, t, c;
            PUBLIC => {
                "size()I" (s: Seq) => s.0.sequence()?.borrow().len();
                "get(I)LObject;" (s: Seq, at: i32) => { s.0.sequence()?; s.get(t, at)? };
                "set(ILObject;)LObject;" (s: Seq, at: i32, value: Value) => s.set(t, at, value)?;
                "add(LObject;)Z" (s: Seq, value: Value) => s.push(t, value)?;
                "add(ILObject;)V" (s: Seq, at: i32, value: Value) => s.insert(t, at, value)?;
                "remove(I)LObject;" (s: Seq, at: i32) => s.remove(t, at)?;
                "contains(LObject;)Z" (s: Seq, wanted: Any) => s.position(t, wanted, false)? >= 0;
                "remove(LObject;)Z" (s: Seq, wanted: Any) => { let at = s.position(t, wanted, false)?; at >= 0 && s.remove(t, at).map(|_| true)? };
                "addAll(LCollection;)Z" (s: Seq, values: Obj) => { let size = s.size(t)?; s.insert_all(t, size, values)? };
                "clear()V" (s: Seq) => { s.0.sequence()?.borrow_mut().clear(); s.touch() };
                "iterator()LIterator;" (s: Seq) => s.iterator(t, "ListItr", 0)?;
                "ensureCapacity(I)V trimToSize()V" () => ();
                "clone()LObject;" (this: Obj) => {
                    let copy = t.machine.instance(this.class)?;
                    copy.slots.iter().zip(&this.slots).for_each(|(to, from)| to.set(from.get()));
                    t.machine.occupy(this.sequence()?.borrow().len())?;
                    copy.adopt(Payload::Sequence(this.sequence()?.clone().into()));
                    copy
                };
            }
        }
    }
    methods! { library.add(0, "java/util/Stack < Vector").method(PUBLIC, "<init>()V", construct), t, c;
        PUBLIC => {
            "push(LObject;)LObject;" (s: Seq, value: Value) => { s.push(t, value)?; value };
            "{pop,peek}()LObject;" (s: Seq) => match s.size(t)? {
                0 => return Err(t.bare("EmptyStackException")),
                size => if c.is("pop") { s.remove(t, size - 1)? } else { s.get(t, size - 1)? },
            };
            "empty()Z" (s: Seq) => s.size(t)? == 0;
        }
    }
    declare_views(library);
    declare_iterators(library);
}

fn declare_queues(library: &mut Library) {
    methods! { library.add(INTERFACE, "java/util/Queue : Collection").abstracts("offer(LObject;)Z {poll,peek}()LObject;"), t, c;
        PUBLIC => {
            "{remove,element}()LObject;" (this: Value) => {
                let size = t.size(this)?;
                t.require(size > 0, NO_ELEMENT)?;
                t.send(if c.is("remove") { "Queue.poll" } else { "Queue.peek" }, &[this])?
            };
        }
    }
    methods! { library.add(INTERFACE, "java/util/Deque : Queue SequencedCollection"), t, c;
        PUBLIC => {
            "{offer,offerLast}(LObject;)Z" (s: Seq, value: Value) => s.push(t, value)?;
            "offerFirst(LObject;)Z push(LObject;)V" (s: Seq, value: Value) => { s.insert(t, 0, value)?; true };
            "{poll,peek}{,First,Last}()LObject;" (s: Seq) => s.end(t, c, c.method.name.starts_with(b"poll"))?;
            "pop()LObject;" (s: Seq) => s.end(t, c, true)?.ok_or_else(|| t.bare(NO_ELEMENT))?;
            "descendingIterator()LIterator;" (s: Seq) => Seq(t.make("ReversedList", &[s.0.into()])?).iterator(t, "ListItr", 0)?;
        }
    }
}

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
    t.range(at, at, (view.slot(SIZE).get::<i32>() + slack) as usize, OUT_OF_BOUNDS)?;
    t.range(at + 1, at + 1, (view.slot(SIZE).get::<i32>() + slack) as usize, OUT_OF_BOUNDS)?;
    Ok((list, view.slot(START).get::<i32>() + at))
}

fn resized(view: Obj<'_>, by: i32) -> Exec<'_, ()> {
    view.set(SIZE, (view.slot(SIZE).get::<i32>() + by).into());
    view.set(CHANGES, backing(view)?.changes().into());
    Ok(())
}

fn declare_views(library: &mut Library) {
    methods! { library.add(INTERNAL, "ImmutableList < AbstractList : RandomAccess").method(PUBLIC, MUTATORS, refuse).method(PUBLIC, LIST_MUTATORS, refuse), t, c;
        PUBLIC => {
            "size()I" (s: Seq) => s.size(t)?;
            "get(I)LObject;" (s: Seq, at: i32) => s.get(t, at)?;
        }
    }
    methods! { library.add(INTERNAL, "UnmodifiableList < AbstractList").slots("backing").method(PUBLIC, MUTATORS, refuse).method(PUBLIC, LIST_MUTATORS, refuse), t, c;
        PUBLIC => {
            "size()I" (this: Obj) => backing(this)?.size(t)?;
            "get(I)LObject;" (this: Obj, at: i32) => backing(this)?.get(t, at)?;
        }
    }
    methods! { library.add(0, "java/util/Arrays$ArrayList < AbstractList : RandomAccess Serializable").slots("array"), t, c;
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
            "set(ILObject;)LObject;" (this: Obj, at: i32, value: Value) => { let (list, at) = within(t, this, at, 0)?; list.set(t, at, value)? };
            "add(ILObject;)V" (this: Obj, at: i32, value: Value) => { let (list, at) = within(t, this, at, 1)?; list.insert(t, at, value)?; resized(this, 1)? };
            "remove(I)LObject;" (this: Obj, at: i32) => { let (list, at) = within(t, this, at, 0)?; let old = list.remove(t, at)?; resized(this, -1)?; old };
        }
    }
    methods! { library.add(INTERNAL, "ReversedList < AbstractList").slots("backing"), t, c;
        PUBLIC => {
            "size()I" (this: Obj) => backing(this)?.size(t)?;
            "get(I)LObject; set(ILObject;)LObject; add(ILObject;)V remove(I)LObject;" (this: Obj, at: i32, value: Value) => {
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
            "previousIndex()I" (this: Obj) => this.slot(NEXT).get::<i32>() - 1;
            "next()LObject;" (this: Obj) => advance(t, this, 0, 1)?;
            "previous()LObject;" (this: Obj) => advance(t, this, -1, -1)?;
            "set(LObject;)V" (this: Obj, value: Value) => { let at = last(t, this)?; unchanged(t, this)?.set(t, at, value)? };
            "remove()V" (this: Obj) => {
                let (at, list) = (last(t, this)?, unchanged(t, this)?);
                list.remove(t, at)?;
                resume(this, list, at)
            };
            "add(LObject;)V" (this: Obj, value: Value) => {
                let (at, list) = (this.slot(NEXT).get(), unchanged(t, this)?);
                list.insert(t, at, value)?;
                resume(this, list, at + 1)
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
    t.require((0..size).contains(&(next + offset)), NO_ELEMENT)?;
    iterator.set(NEXT, (next + step).into());
    iterator.set(LAST, (next + offset).into());
    list.get(t, next + offset)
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
