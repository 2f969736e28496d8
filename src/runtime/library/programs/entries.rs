//! The entries of a map, its views, and their iterators.

use super::maps::{Map, WHOLE, pairs, unchanged};
use super::prelude::*;
use super::table::{KEY, VALUE};

pub(super) fn declare(library: &mut Library) {
    let class = library
        .add(INTERFACE, "java/util/Map$Entry")
        .abstracts("get{Key,Value}()LObject; setValue(LObject;)LObject;");
    methods! { class, t, c;
        PUBLIC | STATIC => {
            "comparingBy{Key,Value}({,LComparator;})LComparator;" (by: Value) =>
                t.make("EntryOrder", &[c.is("comparingByKey").into(), by])?;
        }
    }
    methods! { library.add(INTERNAL, "EntryOrder : Comparator").slots("isByKey order"), t, c;
        PUBLIC => {
            "compare(LObject;LObject;)I" (this: Obj, one: Value, other: Value) => {
                let getter = if this.slot(0).get() { "Map$Entry.getKey" } else { "Map$Entry.getValue" };
                let (one, other) = (t.send(getter, &[one])?, t.send(getter, &[other])?);
                t.compare(this.slot(1), one, other)?
            };
        }
    }
    for (flags, header) in [
        (INTERNAL, "Node : Map$Entry"),
        (0, "java/util/AbstractMap$SimpleEntry : Map$Entry Serializable"),
    ] {
        methods! { library.add(flags, header).slots("key value hash"), t, c;
            PUBLIC => {
                "<init>(LObject;LObject;)V" () => crate::runtime::library::assign::<KEY>(t, c)?;
                "getKey()LObject;" (this: Obj) => this.slot(KEY);
                "getValue()LObject;" (this: Obj) => this.slot(VALUE);
                "setValue(LObject;)LObject;" (this: Obj, value: Value) => this.slots[VALUE].replace(value);
                "toString()LString;" (this: Obj) => t.joined(["", "=", ""], pairs([this]).into_iter().map(reference))?;
                "hashCode()I" (this: Obj) => t.hash(reference(this.slot(KEY)))? ^ t.hash(reference(this.slot(VALUE)))?;
                "equals(LObject;)Z" (this: Obj, other: Value) => t.is(other, "Map$Entry") && {
                    let (key, value) = (t.send("Map$Entry.getKey", &[other])?, t.send("Map$Entry.getValue", &[other])?);
                    t.equal(reference(this.slot(KEY)), key)? && t.equal(reference(this.slot(VALUE)), value)?
                };
            }
        }
    }
    library.add(INTERNAL, "FrozenEntry < Node").method(
        PUBLIC,
        "setValue(LObject;)LObject;",
        |t, _| Err(t.unworded("UnsupportedOperationException")),
    );

    for header in ["TableSet < AbstractSet", "TableValues < AbstractCollection"] {
        methods! { library.add(INTERNAL, header).slots("map part"), t, c;
            PUBLIC => {
                "size()I" (this: Obj) => Map::of(this.slot(0))?.1.borrow().size;
                "iterator()LIterator;" (this: Obj) =>
                    Map::of(this.slot(0))?.iterator(t, this.slot(1).get::<i32>() as usize)?;
            }
        }
    }
    methods! { library.open("TableSet"), t, c;
        PUBLIC => {
            "contains(LObject;)Z" (this: Obj, wanted: Value) => {
                let is_key = this.slot(1).get::<i32>() as usize == KEY;
                (is_key || t.is(wanted, "Map$Entry")) && {
                    let key = if is_key { wanted } else { t.send("Map$Entry.getKey", &[wanted])? };
                    let entry = t.locate(Map::of(this.slot(0))?.1, key)?.entry;
                    entry.is_some() && (is_key || t.equal(reference(entry.into()), wanted)?)
                }
            };
        }
    }
    methods! { library.add(INTERNAL, "TableIterator : Iterator").slots("map part next last expected"), t, c;
        PUBLIC => {
            "hasNext()Z" (this: Obj) => {
                let (table, next) = (Map::of(this.slot(0))?.1.borrow(), this.slot(2).get::<i32>());
                // After the last entry nothing more comes, whatever has been done to the table.
                next >= 0 && (table.size > 0 || table.changes != this.slot(4).get::<i32>())
            };
            "next()LObject;" (this: Obj) => {
                let (map, next) = (Map::of(this.slot(0))?, this.slot(2).get::<i32>());
                unchanged(t, map, this.slot(4).get())?;
                let entry = map
                    .1
                    .borrow_mut()
                    .ordered()?
                    .get(next as usize)
                    .copied()
                    .ok_or_else(|| t.bare("NoSuchElementException"))?;
                this.set(2, (if next as usize + 1 == map.1.borrow().size { -1 } else { next + 1 }).into());
                this.set(3, entry.into());
                match this.slot(1).get::<i32>() as usize {
                    WHOLE => entry.into(),
                    part => entry.slot(part),
                }
            };
            "remove()V" (this: Obj) => {
                let (map, entry) =
                    (Map::of(this.slot(0))?, this.slot(3).object().ok_or_else(|| t.bare("IllegalStateException"))?);
                unchanged(t, map, this.slot(4).get())?;
                map.1.borrow_mut().remove(entry);
                this.set(2, (this.slot(2).get::<i32>() - 1).into());
                this.set(3, Value::NULL);
                this.set(4, map.1.borrow().changes.into())
            };
        }
    }
}
