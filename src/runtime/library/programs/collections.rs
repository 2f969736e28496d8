//! Iterable, Iterator, Collection and Set, in terms of iteration alone.

use std::ops::ControlFlow;

use super::arrays::fill;
use super::prelude::*;

pub(super) const UNSUPPORTED: &str = "UnsupportedOperationException";
/// The methods of Collection that change it.
pub(super) const MUTATORS: &str = "{add,remove}(LObject;)Z {addAll,removeAll,retainAll}(LCollection;)Z \
    removeIf(LPredicate;)Z clear()V";

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(INTERFACE, "java/util/Iterator").abstracts("hasNext()Z next()LObject;"), t, c;
        PUBLIC => {
            "remove()V" () => t.error(UNSUPPORTED, "remove");
            "forEachRemaining(LConsumer;)V" (this: Value, action: Value) => while let Some(value) = t.next(this)? {
                t.send("Consumer.accept", &[action, value])?;
            };
        }
    }
    methods! { library.add(INTERFACE, "Iterable").abstracts("iterator()LIterator;"), t, c;
        PUBLIC => {
            "forEach(LConsumer;)V" (this: Value, action: Value) => {
                let iterator = t.send("Iterable.iterator", &[this])?;
                t.send("Iterator.forEachRemaining", &[iterator, action])?
            };
        }
    }
    methods! { library.add(INTERFACE, "java/util/Collection : Iterable").abstracts("size()I"), t, c;
        PUBLIC => {
            "isEmpty()Z" (this: Value) => t.size(this)? == 0;
            "contains(LObject;)Z" (this: Value, wanted: Any) => t.search(this, |t, _, it| found(t.equal(wanted, it)?))?;
            "containsAll(LCollection;)Z" (this: Value, other: Value) =>
                !t.search(other, |t, _, it| found(!contains(t, this, it)?))?;
            "toArray()[LObject;" (this: Obj) => Array(t.elements(this)?);
            "toArray([LObject;)[LObject;" (this: Obj, array: Obj) => to_array(t, this, array)?;
            "toArray(LIntFunction;)[LObject;" (this: Obj, make: Value) => {
                let array = non_null(t.send("IntFunction.apply", &[make, 0.into()])?)?;
                to_array(t, this, array)?
            };
            "add(LObject;)Z" () => t.bare(UNSUPPORTED);
            "addAll(LCollection;)Z" (this: Value, other: Obj) => add_all(t, this, other)?;
            "remove(LObject;)Z" (this: Value, wanted: Any) =>
                t.search(this, |t, iterator, it| match t.equal(wanted, it)? {
                    true => t.send("Iterator.remove", &[iterator]).map(|_| ControlFlow::Break(())),
                    false => found(false),
                })?;
            "removeIf(LPredicate;)Z" (this: Value, test: Obj) =>
                remove_if(t, this, |t, it| Ok(t.send("Predicate.test", &[test.into(), it])?.get()))?;
            "removeAll(LCollection;)Z" (this: Value, other: Obj) =>
                remove_if(t, this, |t, it| contains(t, other.into(), it))?;
            "retainAll(LCollection;)Z" (this: Value, other: Obj) =>
                remove_if(t, this, |t, it| Ok(!contains(t, other.into(), it)?))?;
            "clear()V" (this: Value) => remove_if(t, this, |_, _| Ok(true))?;
        }
    }
    methods! { library.add(ABSTRACT, "java/util/AbstractCollection : Collection"), t, c;
        PROTECTED => { "<init>()V" () => (); }
        PUBLIC => {
            "toString()LString;" (this: Obj) => {
                let (own, values) = (t.string("(this Collection)")?, t.elements(this)?);
                t.joined(
                    ["[", ", ", "]"],
                    values.into_iter().map(|it| reference(if it.object() == Some(this) { own } else { it })),
                )?
            };
        }
    }
    methods! { library.add(INTERFACE, "java/util/Set : Collection"), t, c;
        PUBLIC | STATIC => {
            "of([LObject;)LSet; copyOf(LCollection;)LSet;" (values: Obj) => {
                let values = t.elements(values)?;
                frozen_set(t, c, &values)?
            };
        }
    }
    for count in 0..=10 {
        let signature = format!("of({})LSet;", "LObject;".repeat(count));
        library
            .open("Set")
            .method(PUBLIC | STATIC, &signature, |t, c| Ok(frozen_set(t, c, c.arguments)?.into()));
    }
    methods! { library.add(ABSTRACT, "java/util/AbstractSet < AbstractCollection : Set"), t, c;
        PROTECTED => { "<init>()V" () => (); }
        PUBLIC => {
            "equals(LObject;)Z" (this: Value, other: Value) =>
                t.is(other, "Set")
                    && t.size(this)? == t.size(other)?
                    && t.send("Collection.containsAll", &[this, other])?.get();
            "hashCode()I" (this: Obj) =>
                t.elements(this)?
                    .into_iter()
                    .try_fold(0, |sum: i32, it| t.hash(reference(it)).map(|it| sum.wrapping_add(it)))?;
        }
    }

    for header in ["UnmodifiableCollection < AbstractCollection", "UnmodifiableSet < AbstractSet"] {
        methods! { library.add(INTERNAL, header).slots("backing").method(PUBLIC, MUTATORS, refuse), t, c;
            PUBLIC => {
                "size()I" (this: Obj) => t.size(this.slot(0))?;
                "contains(LObject;)Z" (this: Obj, wanted: Value) => contains(t, this.slot(0), wanted)?;
                "iterator()LIterator;" (this: Obj) => {
                    let inner = t.send("Iterable.iterator", &[this.slot(0)])?;
                    t.make("UnmodifiableIterator", &[inner])?
                };
            }
        }
    }
    let class = library.add(INTERNAL, "UnmodifiableIterator : Iterator").slots("backing").method(
        PUBLIC,
        "remove()V",
        refuse,
    );
    methods! { class, t, c;
        PUBLIC => {
            "hasNext()Z" (this: Obj) => t.send("Iterator.hasNext", &[this.slot(0)])?;
            "next()LObject;" (this: Obj) => t.send("Iterator.next", &[this.slot(0)])?;
        }
    }
}

/// The body of a method that an unmodifiable collection does not support.
pub(super) fn refuse<'w>(t: &mut Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
    Err(t.bare(UNSUPPORTED))
}

pub(super) fn found<'w>(is_found: bool) -> Exec<'w, ControlFlow<()>> {
    Ok(if is_found { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}

impl<'w> Thread<'_, 'w> {
    pub(super) fn size(&mut self, collection: Value<'w>) -> Exec<'w, i32> {
        Ok(self.send("Collection.size", &[collection])?.get())
    }

    pub(super) fn next(&mut self, iterator: Value<'w>) -> Exec<'w, Option<Value<'w>>> {
        let has_next: bool = self.send("Iterator.hasNext", &[iterator])?.get();
        has_next.then(|| self.send("Iterator.next", &[iterator])).transpose()
    }

    /// Shows the iterator and each element of an Iterable to `visit`, and tells whether that broke off.
    pub(super) fn search(
        &mut self,
        iterable: Value<'w>,
        mut visit: impl FnMut(&mut Self, Value<'w>, Value<'w>) -> Exec<'w, ControlFlow<()>>,
    ) -> Exec<'w, bool> {
        let iterator = self.send("Iterable.iterator", &[iterable])?;
        while let Some(value) = self.next(iterator)? {
            if visit(self, iterator, value)?.is_break() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The elements of an Iterable or an array.
    pub(super) fn elements(&mut self, object: Obj<'w>) -> Exec<'w, Vec<Value<'w>>> {
        let mut values = Vec::new();
        match object.payload.get() {
            _ if object.class.component().is_some() => values = components(object),
            Some(Payload::Sequence(own)) => values.extend(&*own.borrow()),
            _ => {
                _ = self.search(object.into(), |t, _, it| {
                    values.push(it);
                    t.machine.check_room(values.len())?;
                    found(false)
                })?
            }
        }
        self.machine.spend(values.len() / 8)?;
        Ok(values)
    }
}

fn contains<'w>(t: &mut Thread<'_, 'w>, collection: Value<'w>, value: Value<'w>) -> Exec<'w, bool> {
    Ok(t.send("Collection.contains", &[collection, value])?.get())
}

pub(super) fn add_all<'w>(
    t: &mut Thread<'_, 'w>,
    collection: Value<'w>,
    values: Obj<'w>,
) -> Exec<'w, bool> {
    t.elements(values)?.into_iter().try_fold(false, |changed, it| {
        Ok(t.send("Collection.add", &[collection, it])?.get::<bool>() || changed)
    })
}

fn remove_if<'t, 'w>(
    t: &mut Thread<'t, 'w>,
    collection: Value<'w>,
    mut test: impl FnMut(&mut Thread<'t, 'w>, Value<'w>) -> Exec<'w, bool>,
) -> Exec<'w, bool> {
    let mut changed = false;
    t.search(collection, |t, iterator, it| {
        if test(t, it)? {
            changed = t.send("Iterator.remove", &[iterator]).map(|_| true)?;
        }
        found(false)
    })?;
    Ok(changed)
}

fn to_array<'w>(t: &mut Thread<'_, 'w>, collection: Obj<'w>, array: Obj<'w>) -> Exec<'w, Obj<'w>> {
    let values = t.elements(collection)?;
    let array = if array.slots.len() < values.len() {
        t.machine.allocate(array.class, values.len())?
    } else {
        array
    };
    let mut pairs = array.slots.chunks(1).zip(values.into_iter().chain([Value::NULL]));
    pairs.try_for_each(|(slot, value)| fill(t, array, slot, value)).map(|()| array)
}

/// `Set.of`, whose order is not specified.
fn frozen_set<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    values: &[Value<'w>],
) -> Exec<'w, Obj<'w>> {
    let set = super::maps::new_map(t, "LinkedHashSet")?;
    for &value in values {
        if !t.send("Collection.add", &[set.into(), non_null(value)?.into()])?.get::<bool>()
            && c.is("of")
        {
            let text = lossy(t.text_of(value)?);
            return Err(t.error(ILLEGAL, format_args!("duplicate element: {text}")));
        }
    }
    t.make("UnmodifiableSet", &[set.into()])
}
