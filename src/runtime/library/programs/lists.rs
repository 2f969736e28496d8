//! Lists and queues. Five operations work on a list's own elements if it has any, and otherwise
//! through its methods; the rest is built on those.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::collections::refuse;
use super::prelude::*;

/// The slot of `modCount`.
pub(super) const CHANGES: usize = 0;
pub(super) const NO_ELEMENT: &str = "NoSuchElementException";

/// A list, or a queue with elements of its own.
#[derive(Clone, Copy)]
pub(super) struct Seq<'w>(pub Obj<'w>);

impl<'w> Argument<'w> for Seq<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Obj::take(arguments, t).map(Seq)
    }
}

impl<'w> Seq<'w> {
    pub fn own(self) -> Option<&'w RefCell<VecDeque<Value<'w>>>> {
        match self.0.payload.get() {
            Some(Payload::Sequence(own)) => Some(own),
            _ => None,
        }
    }

    pub fn size(self, t: &mut Thread<'_, 'w>) -> Exec<'w, i32> {
        match self.own() {
            Some(own) => Ok(own.borrow().len() as i32),
            None => Ok(t.size(self.0.into())?.max(0)),
        }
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
        let mut own = own.borrow_mut();
        if at as usize > own.len() {
            return Err(t.error(RANGE, format_args!("Index: {at}, Size: {}", own.len())));
        }
        t.require(
            value.object().is_some() || self.0.is_a("java/util/AbstractList"),
            "NullPointerException",
        )?;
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

    pub fn changeable(self) -> Option<&'w RefCell<VecDeque<Value<'w>>>> {
        self.own().filter(|_| self.0.class.is_derived() || !self.0.class.is(INTERNAL))
    }

    /// `modCount`, which only the subclasses of AbstractList have in this slot.
    pub fn changes(self) -> i32 {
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
                t.error(RANGE, format_args!("Index {at} out of bounds for length {size}"))
            }
            is_array if is_linked || is_array && at >= 0 => {
                t.error(RANGE, format_args!("Index: {at}, Size: {size}"))
            }
            true if t.referee.before(9) => t.machine.out_of_bounds(at, size),
            false if self.0.class.name.ends_with(b"/FixedList") => t.unworded(RANGE),
            false if self.0.class.is(INTERNAL) && (1..=2).contains(&size) => {
                t.error(RANGE, format_args!("Index: {at} Size: {size}"))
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

    pub fn swap(self, t: &mut Thread<'_, 'w>, one: i32, other: i32) -> Exec<'w, ()> {
        let first = self.get(t, one)?;
        let second = self.set(t, other, first)?;
        self.set(t, one, second).map(drop)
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
    holding(t, "ImmutableList", values)
}

/// The same, of a kind that is older than those of `List.of`.
pub(super) fn fixed<'w>(t: &Thread<'_, 'w>, values: Vec<Value<'w>>) -> Exec<'w, Obj<'w>> {
    holding(t, "FixedList", values)
}

fn holding<'w>(t: &Thread<'_, 'w>, class: &str, values: Vec<Value<'w>>) -> Exec<'w, Obj<'w>> {
    t.machine.occupy(values.len())?;
    t.wrap(class, Payload::Sequence(RefCell::new(values.into()).into()))
}

fn of<'w>(t: &Thread<'_, 'w>, values: &[Value<'w>]) -> Exec<'w, Obj<'w>> {
    t.require(values.iter().all(|it| it.object().is_some()), "NullPointerException")?;
    frozen(t, values.into())
}

fn construct<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    let capacity: i32 = c.get(1);
    if capacity < 0 && !c.method.class.name.ends_with(b"Deque") {
        return Err(t.error(ILLEGAL, format_args!("Illegal Capacity: {capacity}")));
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
            "{get,remove}{First,Last}()LObject;" (s: Seq) =>
                s.end(t, c, c.method.name.starts_with(b"remove"))?.ok_or_else(|| t.bare(NO_ELEMENT))?;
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
            "of([LObject;)LList; copyOf(LCollection;)LList;" (values: Obj) => {
                let values = t.elements(values)?;
                of(t, &values)?
            };
        }
        PUBLIC => {
            "add(LObject;)Z" (s: Seq, value: Value) => s.push(t, value)?;
            "addAll(ILCollection;)Z" (s: Seq, at: i32, values: Obj) => s.insert_all(t, at, values)?;
            "{indexOf,lastIndexOf}(LObject;)I" (s: Seq, wanted: Any) => s.position(t, wanted, c.is("lastIndexOf"))?;
            "iterator()LIterator; listIterator({,I})LListIterator;" (s: Seq, start: i32) => {
                t.range(
                    start,
                    start,
                    if start == 0 { 0 } else { s.0.sequence().map_or(usize::MAX, |it| it.borrow().len()) },
                    RANGE,
                )?;
                s.iterator(t, "ListItr", start)?
            };
            "sort(LComparator;)V" (s: Seq, by: Value) => {
                let values = t.elements(s.0)?;
                let values = t.sorted(by, values)?;
                s.assign(t, values)?
            };
            "replaceAll(LUnaryOperator;)V" (s: Seq, function: Value) => for (at, value) in (0..).zip(t.elements(s.0)?) {
                let value = t.send("Function.apply", &[function, value])?;
                s.set(t, at, value)?;
            };
            "subList(II)LList;" (s: Seq, from: i32, to: i32) => {
                let size = s.size(t)? as usize;
                if 0 <= from && to > size as i32 {
                    return Err(t.error(RANGE, format_args!("toIndex = {to}")));
                }
                t.range(from, to, size, if 0 <= from && to as usize <= size { ILLEGAL } else { RANGE })?;
                t.make("SubList", &[s.changes().into(), s.0.into(), from.into(), (to - from).into()])?
            };
            "reversed()LList;" (s: Seq) => t.make("ReversedList", &[s.0.into()])?;
        }
    }
    let class = library
        .add(ABSTRACT, "java/util/AbstractList < AbstractCollection : List")
        .field(PROTECTED, "modCount", "I");
    methods! { class, t, c;
        PROTECTED => { "<init>()V" () => (); }
        PUBLIC => {
            "hashCode()I" (this: Obj) => {
                let values = t.elements(this)?;
                t.hash_all(1, values.into_iter().map(reference))?
            };
            "equals(LObject;)Z" (this: Obj, other: Value) => t.is(other, "List") && {
                let (ours, theirs) = (t.elements(this)?, t.elements(non_null(other)?)?);
                let same = ours.len() == theirs.len();
                ours.into_iter()
                    .zip(theirs)
                    .try_fold(same, |same, (a, b)| if same { t.equal(reference(a), b) } else { Ok(false) })?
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
                "remove(LObject;)Z" (s: Seq, wanted: Any) => {
                    let at = s.position(t, wanted, false)?;
                    at >= 0 && s.remove(t, at).map(|_| true)?
                };
                "addAll(LCollection;)Z" (s: Seq, values: Obj) => {
                    let size = s.size(t)?;
                    s.insert_all(t, size, values)?
                };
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
    methods! { library.open("ArrayList"), t, c;
        PUBLIC => {
            // Unlike an iterator, it notices the removal of the last element but one.
            "forEach(LConsumer;)V" (s: Seq, action: Obj) => {
                let changes = s.changes();
                for at in 0..s.size(t)? {
                    let value = s.get(t, at)?;
                    t.send("Consumer.accept", &[action.into(), value])?;
                    t.require(s.changes() == changes, "ConcurrentModificationException")?;
                }
            };
        }
    }
    methods! { library.add(0, "java/util/Stack < Vector").method(PUBLIC, "<init>()V", construct), t, c;
        PUBLIC => {
            "push(LObject;)LObject;" (s: Seq, value: Value) => { s.push(t, value)?; value };
            "{pop,peek}()LObject;" (s: Seq) => match s.size(t)? {
                0 => return Err(t.bare("EmptyStackException")),
                size => if c.is("pop") { s.remove(t, size - 1)? } else { s.get(t, size - 1)? },
            };
            "search(LObject;)I" (s: Seq, wanted: Any) => match s.position(t, wanted, true)? {
                -1 => -1,
                at => s.size(t)? - at,
            };
            "empty()Z" (s: Seq) => s.size(t)? == 0;
        }
    }
}

fn declare_queues(library: &mut Library) {
    let class = library
        .add(INTERFACE, "java/util/Queue : Collection")
        .abstracts("offer(LObject;)Z {poll,peek}()LObject;");
    methods! { class, t, c;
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
            "descendingIterator()LIterator;" (s: Seq) =>
                Seq(t.make("ReversedList", &[s.0.into()])?).iterator(t, "ListItr", 0)?;
        }
    }
}
