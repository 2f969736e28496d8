//! Maps, and the sets that are tables too.

use std::cell::RefCell;

use super::collections::{add_all, refuse};
use super::objects::{ORDINAL, enum_constants};
use super::prelude::*;
use super::table::{KEY, Kind, Place, Table, VALUE};

/// What a view or an iterator gives for an entry, besides its key or its value.
pub(super) const WHOLE: usize = 2;

const MAPS: [(&str, Kind); 6] = [
    ("java/util/HashMap < AbstractMap : Cloneable Serializable", Kind::Hashed),
    ("java/util/LinkedHashMap < HashMap", Kind::Linked),
    ("java/util/TreeMap < AbstractMap : NavigableMap Cloneable Serializable", Kind::Sorted),
    ("java/util/EnumMap < AbstractMap : Cloneable Serializable", Kind::Sorted),
    ("java/util/IdentityHashMap < AbstractMap : Cloneable Serializable", Kind::Identity),
    (
        "java/util/concurrent/ConcurrentHashMap < AbstractMap : ConcurrentMap Serializable",
        Kind::Concurrent,
    ),
];
const SETS: [(&str, Kind); 4] = [
    ("java/util/HashSet < AbstractSet : Cloneable Serializable", Kind::Hashed),
    ("java/util/LinkedHashSet < HashSet", Kind::Linked),
    ("java/util/TreeSet < AbstractSet : NavigableSet Cloneable Serializable", Kind::Sorted),
    ("java/util/EnumSet < AbstractSet : Cloneable Serializable", Kind::Sorted),
];

/// A map or a set, and its table. An unmodifiable map has that of the one behind it.
#[derive(Clone, Copy)]
pub(super) struct Map<'w>(Obj<'w>, pub &'w RefCell<Table<'w>>);

impl<'w> Argument<'w> for Map<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Map::of(Obj::take(arguments, t)?.into())
    }
}

impl<'w> Map<'w> {
    pub fn of(value: Value<'w>) -> Exec<'w, Map<'w>> {
        let object = non_null(value)?;
        let is_view =
            object.payload.get().is_none() && object.class.name.ends_with(b"/UnmodifiableMap");
        Ok(Map(object, if is_view { non_null(object.slot(0))? } else { object }.table()?))
    }

    fn entries(self) -> Exec<'w, Vec<Obj<'w>>> {
        Ok(self.1.borrow_mut().ordered()?.into())
    }

    fn get(self, t: &mut Thread<'_, 'w>, key: Value<'w>) -> Exec<'w, Option<Value<'w>>> {
        Ok(t.locate(self.1, key)?
            .entry
            .inspect(|it| self.1.borrow_mut().access(it))
            .map(|it| it.slot(VALUE)))
    }

    fn holds(self, t: &mut Thread<'_, 'w>, key: Value<'w>, value: Any<'w>) -> Exec<'w, bool> {
        t.locate(self.1, key)?.entry.map_or(Ok(false), |it| t.equal(value, it.slot(VALUE)))
    }

    /// Gives the key a value, and returns the one that it had.
    fn store(
        self,
        t: &mut Thread<'_, 'w>,
        place: Place<'w>,
        value: Value<'w>,
        computed: bool,
    ) -> Exec<'w, Option<Value<'w>>> {
        let kind = self.1.borrow().kind;
        t.require(kind != Kind::Concurrent || value.object().is_some(), "NullPointerException")?;
        if let Some(entry) = place.entry {
            self.1.borrow_mut().access(entry);
            return Ok(entry.slots.get(VALUE).map(|it| it.replace(value)));
        }
        t.enter(self.1, place, value, computed)?;
        if self.0.class.is_derived() && self.0.is_a("java/util/LinkedHashMap") {
            let eldest = self.1.borrow_mut().ordered()?.first().copied();
            if t.send("LinkedHashMap.removeEldestEntry", &[self.0.into(), eldest.into()])?.get() {
                self.remove(t, non_null(eldest.into())?.slot(KEY))?;
            }
        }
        Ok(None)
    }

    fn put(
        self,
        t: &mut Thread<'_, 'w>,
        key: Value<'w>,
        value: Value<'w>,
    ) -> Exec<'w, Option<Value<'w>>> {
        let place = t.locate(self.1, key)?;
        self.store(t, place, value, false)
    }

    fn put_all(self, t: &mut Thread<'_, 'w>, other: Map<'w>) -> Exec<'w, ()> {
        let entries = other.entries()?;
        self.1.borrow_mut().expect(entries.len(), !t.referee.before(19));
        entries.into_iter().try_for_each(|it| self.put(t, it.slot(KEY), it.slot(VALUE)).map(drop))
    }

    fn remove(self, t: &mut Thread<'_, 'w>, key: Value<'w>) -> Exec<'w, Option<Value<'w>>> {
        Ok(t.locate(self.1, key)?
            .entry
            .inspect(|it| self.1.borrow_mut().remove(it))
            .map(|it| it.slot(VALUE)))
    }

    /// Replaces a key's value with what `new` makes of it, unless that is nothing. Null removes it.
    fn compute<'t>(
        self,
        t: &mut Thread<'t, 'w>,
        key: Value<'w>,
        new: impl FnOnce(&mut Thread<'t, 'w>, Option<Obj<'w>>) -> Exec<'w>,
    ) -> Exec<'w> {
        let compute = |t: &mut Thread<'t, 'w>| {
            self.1.borrow_mut().settle();
            let (place, changes) = (t.locate(self.1, key)?, self.1.borrow().changes);
            let value = new(t, place.entry.and_then(|it| it.slot(VALUE).object()))?;
            if self.1.borrow().changes != changes {
                let is_known = !t.referee.before(9) && self.1.borrow().kind != Kind::Concurrent;
                return Err(if is_known {
                    t.bare("ConcurrentModificationException")
                } else {
                    Stop::unsupported("a change to a map while it computes").into()
                });
            }
            match (value.object(), place.entry) {
                (Some(_), _) => _ = self.store(t, place, value, true)?,
                (None, entry) => entry.into_iter().for_each(|it| self.1.borrow_mut().remove(it)),
            }
            Ok(value)
        };
        let kind = self.1.borrow().kind;
        if kind == Kind::Concurrent { t.synchronized(self.0, compute) } else { compute(t) }
    }

    /// The entry that a method of a sorted map or set asks for, by the start of its name.
    fn nearest(self, t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w, Option<Obj<'w>>> {
        let starts = |word: &str| c.method.name.starts_with(word.as_bytes());
        let index = match c.arguments.get(1) {
            Some(&key) => {
                let Place { entry, index, .. } = t.locate(self.1, key)?;
                let index =
                    index + usize::from(entry.is_some() && (starts("floor") || starts("higher")));
                index.wrapping_sub(usize::from(starts("floor") || starts("lower")))
            }
            None if starts("first") || starts("pollFirst") || starts("getFirst") => 0,
            None => self.1.borrow().size.wrapping_sub(1),
        };
        let entry = self.1.borrow_mut().ordered()?.get(index).copied();
        Ok(entry.inspect(|it| {
            if starts("poll") {
                self.1.borrow_mut().remove(it)
            }
        }))
    }

    pub fn iterator(self, t: &Thread<'_, 'w>, part: usize) -> Exec<'w, Obj<'w>> {
        let changes = self.1.borrow().changes;
        t.make(
            "TableIterator",
            &[self.0.into(), (part as i32).into(), 0.into(), Value::NULL, changes.into()],
        )
    }
}

fn kind_of(class: &Class) -> Kind {
    let is_declared = |header: &str| header.split(' ').next().is_some_and(|it| class.name == *it);
    MAPS.iter().chain(&SETS).find(|it| is_declared(it.0)).map_or(Kind::Sorted, |it| it.1)
}

/// An empty map or set of a core class.
pub(super) fn new_map<'w>(t: &Thread<'_, 'w>, class: &str) -> Exec<'w, Obj<'w>> {
    t.wrap(class, Payload::Table(RefCell::new(Table::new(kind_of(t.class(class)?))).into()))
}

/// The constructors, which take a capacity, a comparator, an enum class, or contents.
fn construct<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    let (this, mut table) = (c.object(0)?, Table::new(kind_of(c.method.class)));
    let first = descriptor::parameters(c.method.descriptor).next().unwrap_or_default();
    match first {
        b"I" if c.get::<i32>(1) < 0 => return Err(t.unworded(ILLEGAL)),
        b"I" if c.arguments.len() > 2 && c.get::<f32>(2) != 0.75 && table.kind == Kind::Hashed => {
            return Err(c.unsupported("with this load factor"));
        }
        b"I" => table.reserve(c.get::<i32>(1) as usize),
        b"Ljava/util/Comparator;" => table.comparator = c.reference(1),
        b"Ljava/util/SortedMap;" | b"Ljava/util/SortedSet;" => {
            table.comparator = Map::of(c.get(1))?.1.borrow().comparator
        }
        b"Ljava/util/Collection;" => table.expect(
            t.size(c.get(1))?.max(if t.referee.before(19) { 11 } else { 12 }) as usize,
            !t.referee.before(19),
        ),
        _ => {}
    }
    table.kind = if c.get(3) { Kind::Accessed } else { table.kind };
    t.machine.occupy(16)?;
    this.adopt(Payload::Table(RefCell::new(table).into()));
    if first.ends_with(b"Map;") {
        Map::of(this.into())?.put_all(t, Map::of(c.get(1))?)?;
    } else if first.ends_with(b"Collection;") || first.ends_with(b"Set;") {
        add_all(t, this.into(), c.object(1)?)?;
    }
    Ok(Value::Unset)
}

/// `Map.of`, whose order is not specified.
fn frozen<'w>(t: &mut Thread<'_, 'w>, pairs: &[Value<'w>]) -> Exec<'w> {
    let map = Map::of(new_map(t, "LinkedHashMap")?.into())?;
    for &[key, value] in pairs.as_chunks().0 {
        if map.put(t, non_null(key)?.into(), non_null(value)?.into())?.is_some() {
            let text = lossy(t.text_of(key)?);
            return Err(t.error(ILLEGAL, format_args!("duplicate key: {text}")));
        }
    }
    Ok(t.make("UnmodifiableMap", &[map.0.into()])?.into())
}

pub(super) fn pairs<'w>(entries: impl IntoIterator<Item = Obj<'w>>) -> Vec<Value<'w>> {
    entries.into_iter().flat_map(|it| [it.slot(KEY), it.slot(VALUE)]).collect()
}

pub(super) fn declare(library: &mut Library) {
    let map = library.add(INTERFACE, "java/util/Map");
    for count in 0..=10 {
        map.method(
            PUBLIC | STATIC,
            &format!("of({})LMap;", "LObject;".repeat(2 * count)),
            |t, c| frozen(t, c.arguments),
        );
    }
    methods! { map, t, c;
        PUBLIC | STATIC => {
            "entry(LObject;LObject;)LMap$Entry;" (key: Obj, value: Obj) =>
                t.make("FrozenEntry", &[key.into(), value.into(), 0.into()])?;
            "ofEntries([LMap$Entry;)LMap;" (entries: Vec<Value>) =>
                frozen(t, &pairs(entries.into_iter().filter_map(Value::object)))?;
            "copyOf(LMap;)LMap;" (m: Map) => frozen(t, &pairs(m.entries()?))?;
        }
        PUBLIC => {
            "size()I" (m: Map) => m.1.borrow().size;
            "isEmpty()Z" (m: Map) => m.1.borrow().size == 0;
            "get(LObject;)LObject; getOrDefault(LObject;LObject;)LObject;" (m: Map, key: Value, other: Value) =>
                m.get(t, key)?.unwrap_or(other);
            "containsKey(LObject;)Z" (m: Map, key: Value) => t.locate(m.1, key)?.entry.is_some();
            "containsValue(LObject;)Z" (m: Map, value: Value) => {
                let values = t.send("Map.values", &[m.0.into()])?;
                t.send("Collection.contains", &[values, value])?
            };
            "put({LObject;,LEnum;}LObject;)LObject;" (m: Map, key: Value, value: Value) => m.put(t, key, value)?;
            "putAll(LMap;)V" (m: Map, other: Map) => m.put_all(t, other)?;
            "putIfAbsent(LObject;LObject;)LObject;" (m: Map, key: Value, value: Value) =>
                match m.get(t, key)?.and_then(Value::object) {
                    None => m.put(t, key, value)?,
                    old => old.map(Value::from),
                };
            "replace(LObject;LObject;)LObject;" (m: Map, key: Value, value: Value) =>
                m.get(t, key)?.map(|_| m.put(t, key, value)).transpose()?;
            "remove(LObject;)LObject;" (m: Map, key: Value) => m.remove(t, key)?;
            "remove(LObject;LObject;)Z" (m: Map, key: Value, value: Any) =>
                m.holds(t, key, value)? && m.remove(t, key)?.is_some();
            "replace(LObject;LObject;LObject;)Z" (m: Map, key: Value, old: Any, new: Value) =>
                m.holds(t, key, old)? && m.put(t, key, new)?.is_some();
            "clear()V" (m: Map) => m.1.borrow_mut().clear();
            "computeIfAbsent(LObject;LFunction;)LObject;" (m: Map, key: Value, function: Value) =>
                m.compute(t, key, |t, old| {
                    old.map_or_else(|| t.send("Function.apply", &[function, key]), |it| Ok(it.into()))
                })?;
            "compute{,IfPresent}(LObject;LBiFunction;)LObject;" (m: Map, key: Value, function: Value) =>
                m.compute(t, key, |t, old| match old {
                    None if c.is("computeIfPresent") => Ok(Value::NULL),
                    _ => t.send("BiFunction.apply", &[function, key, old.into()]),
                })?;
            "merge(LObject;LObject;LBiFunction;)LObject;" (m: Map, key: Value, value: Obj, function: Value) =>
                m.compute(t, key, |t, old| {
                    old.map_or(Ok(value.into()), |old| {
                        t.send("BiFunction.apply", &[function, old.into(), value.into()])
                    })
                })?;
            "forEach(LBiConsumer;)V replaceAll(LBiFunction;)V" (m: Map, function: Value) => {
                let changes = m.1.borrow().changes;
                for entry in m.entries()? {
                    let arguments = [function, entry.slot(KEY), entry.slot(VALUE)];
                    if c.is("forEach") {
                        t.send("BiConsumer.accept", &arguments)?;
                    } else {
                        entry.set(VALUE, t.send("BiFunction.apply", &arguments)?)
                    }
                }
                unchanged(t, m, changes)?
            };
            "keySet()LSet;" (this: Value) => t.make("TableSet", &[this, (KEY as i32).into()])?;
            "values()LCollection;" (this: Value) => t.make("TableValues", &[this, (VALUE as i32).into()])?;
            "entrySet()LSet;" (this: Value) => t.make("TableSet", &[this, (WHOLE as i32).into()])?;
        }
    }
    methods! { library.add(ABSTRACT, "java/util/AbstractMap : Map"), t, c;
        PUBLIC => {
            "toString()LString;" (m: Map) => {
                let (own, mut parts) = (t.string("(this Map)")?, Vec::new());
                for entry in m.entries()? {
                    let pair = [KEY, VALUE].map(|slot| {
                        reference(if entry.slot(slot).object() == Some(m.0) { own } else { entry.slot(slot) })
                    });
                    parts.push(t.joined(["", "=", ""], pair)?);
                }
                [utf16("{"), parts.join(&utf16(", ")[..]), utf16("}")].concat()
            };
            "hashCode()I" (this: Value) => {
                let entries = t.send("Map.entrySet", &[this])?;
                t.hash(reference(entries))?
            };
            "equals(LObject;)Z" (this: Value, other: Value) => t.is(other, "Map") && {
                let (ours, theirs) = (t.send("Map.entrySet", &[this])?, t.send("Map.entrySet", &[other])?);
                t.equal(reference(ours), theirs)?
            };
        }
    }
    let mutators = "{put,putIfAbsent,replace}(LObject;LObject;)LObject; remove(LObject;)LObject; \
                    putAll(LMap;)V clear()V remove(LObject;LObject;)Z replace(LObject;LObject;LObject;)Z \
        computeIfAbsent(LObject;LFunction;)LObject; compute{,IfPresent}(LObject;LBiFunction;)LObject; \
        merge(LObject;LObject;LBiFunction;)LObject; replaceAll(LBiFunction;)V";
    let class = library
        .add(INTERNAL, "UnmodifiableMap < AbstractMap")
        .slots("backing")
        .method(PUBLIC, mutators, refuse);
    methods! { class, t, c;
        PUBLIC => {
            "keySet()LSet; entrySet()LSet; values()LCollection;" (this: Obj) => {
                let (selector, class) = match c.method.name {
                    b"keySet" => ("Map.keySet", "UnmodifiableSet"),
                    b"entrySet" => ("Map.entrySet", "UnmodifiableSet"),
                    _ => ("Map.values", "UnmodifiableCollection"),
                };
                let view = t.send(selector, &[this.slot(0)])?;
                t.make(class, &[view])?
            };
        }
    }
    library.add(INTERFACE, "java/util/concurrent/ConcurrentMap : Map");
    declare_sorted(library);
    let constructors = "<init>({,I,IF,IFZ,LComparator;,LClass;,LMap;,LSortedMap;,LEnumMap;,LCollection;,LSortedSet;})V";
    for (header, _) in MAPS {
        library.add(0, header).method(PUBLIC, constructors, construct);
    }
    library
        .open("LinkedHashMap")
        .method(PROTECTED, "removeEldestEntry(LMap$Entry;)Z", |_, _| Ok(false.into()));
    for (header, _) in SETS {
        methods! { library.add(0, header).method(PUBLIC, constructors, construct), t, c;
            PUBLIC => {
                "size()I" (m: Map) => m.1.borrow().size;
                "contains(LObject;)Z" (m: Map, key: Value) => t.locate(m.1, key)?.entry.is_some();
                "add(LObject;)Z" (m: Map, key: Value) => m.put(t, key, Value::NULL)?.is_none();
                "remove(LObject;)Z" (m: Map, key: Value) => m.remove(t, key)?.is_some();
                "clear()V" (m: Map) => m.1.borrow_mut().clear();
                "iterator()LIterator;" (m: Map) => m.iterator(t, KEY)?;
            }
        }
    }
    library.add(INTERNAL, "RegularEnumSet < EnumSet");
    methods! { library.open("EnumSet"), t, c;
        PUBLIC | STATIC => {
            "noneOf(LClass;)LEnumSet;" (class: &Class) => { enum_constants(t, class)?; enum_set(t, Vec::new())? };
            "allOf(LClass;)LEnumSet;" (class: &Class) => {
                let all = enum_constants(t, class)?;
                enum_set(t, components(non_null(all.into())?))?
            };
            "of(LEnum;{,LEnum;,LEnum;LEnum;,LEnum;LEnum;LEnum;,LEnum;LEnum;LEnum;LEnum;})LEnumSet;" () =>
                enum_set(t, c.arguments.into())?;
            "of(LEnum;[LEnum;)LEnumSet;" (first: Value, rest: Vec<Value>) => enum_set(t, [vec![first], rest].concat())?;
            "copyOf({LCollection;,LEnumSet;})LEnumSet;" (values: Obj) => {
                let values = t.elements(values)?;
                enum_set(t, values)?
            };
            "complementOf(LEnumSet;)LEnumSet;" (other: Obj) => {
                let class = t.elements(other)?.first().and_then(|it| super::objects::enum_class(it.object()?));
                let all = enum_constants(t, class.ok_or_else(|| c.unsupported("for an empty set"))?)?;
                let set = enum_set(t, components(non_null(all.into())?))?;
                t.send("Collection.removeAll", &[set.into(), other.into()]).map(|_| set)?
            };
            "range(LEnum;LEnum;)LEnumSet;" (from: Obj, to: Obj) => {
                let all = components(non_null(
                    super::objects::enum_class(from).map_or(Ok(None), |it| enum_constants(t, it))?.into(),
                )?);
                let range =
                    t.range(from.slot(ORDINAL).get(), to.slot(ORDINAL).get(), all.len().saturating_sub(1), ILLEGAL)?;
                enum_set(t, all.into_iter().take(range.end + 1).skip(range.start).collect())?
            };
        }
    }
}

fn enum_set<'w>(t: &mut Thread<'_, 'w>, constants: Vec<Value<'w>>) -> Exec<'w, Obj<'w>> {
    let set = Map::of(new_map(t, "RegularEnumSet")?.into())?;
    constants.into_iter().try_for_each(|it| set.put(t, it, Value::NULL).map(drop)).map(|()| set.0)
}

fn declare_sorted(library: &mut Library) {
    library.add(INTERFACE, "java/util/NavigableMap : SortedMap");
    library.add(INTERFACE, "java/util/NavigableSet : SortedSet");
    methods! { library.add(INTERFACE, "java/util/SortedMap : Map"), t, c;
        PUBLIC => {
            "{first,last}Key()LObject;" (m: Map) =>
                m.nearest(t, c)?.ok_or_else(|| t.bare("NoSuchElementException"))?.slot(KEY);
            "{floor,ceiling,lower,higher}Key(LObject;)LObject;" (m: Map) => m.nearest(t, c)?.map(|it| it.slot(KEY));
            "{first,last,pollFirst,pollLast}Entry()LMap$Entry; {floor,ceiling,lower,higher}Entry(LObject;)LMap$Entry;"
            (m: Map) => m.nearest(t, c)?.map(|it| t.make("FrozenEntry", &components(it))).transpose()?;
        }
    }
    methods! { library.add(INTERFACE, "java/util/SortedSet : Set"), t, c;
        PUBLIC => {
            "{first,last,getFirst,getLast}()LObject;" (m: Map) =>
                m.nearest(t, c)?.ok_or_else(|| t.bare("NoSuchElementException"))?.slot(KEY);
            "poll{First,Last}()LObject; {floor,ceiling,lower,higher}(LObject;)LObject;" (m: Map) =>
                m.nearest(t, c)?.map(|it| it.slot(KEY));
        }
    }
}

pub(super) fn unchanged<'w>(t: &Thread<'_, 'w>, map: Map<'w>, changes: i32) -> Exec<'w, ()> {
    match map.1.borrow() {
        table if table.changes == changes => Ok(()),
        table if table.kind == Kind::Concurrent => {
            Err(Stop::unsupported("iterating over a ConcurrentHashMap that changes").into())
        }
        _ => Err(t.bare("ConcurrentModificationException")),
    }
}
