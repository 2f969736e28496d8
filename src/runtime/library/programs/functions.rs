//! The functional interfaces and Comparator.

use super::prelude::*;
use super::services::order;
use crate::runtime::library::Body;

/// The interfaces of `java.util.function` that take no primitive type, each with its method.
const GENERAL: [(&str, &str); 7] = [
    ("Supplier", "get()LObject;"),
    ("Consumer", "accept(LObject;)V"),
    ("BiConsumer", "accept(LObject;LObject;)V"),
    ("Function", "apply(LObject;)LObject;"),
    ("BiFunction", "apply(LObject;LObject;)LObject;"),
    ("Predicate", "test(LObject;)Z"),
    ("BiPredicate", "test(LObject;LObject;)Z"),
];

/// The others. `@` stands for Int, Long or Double, and `#` for its descriptor.
const PRIMITIVE: [(&str, &str); 9] = [
    ("@Supplier", "getAs@()#"),
    ("@Consumer", "accept(#)V"),
    ("Obj@Consumer", "accept(LObject;#)V"),
    ("@Function", "apply(#)LObject;"),
    ("@Predicate", "test(#)Z"),
    ("@UnaryOperator", "applyAs@(#)#"),
    ("@BinaryOperator", "applyAs@(##)#"),
    ("To@Function", "applyAs@(LObject;)#"),
    ("To@BiFunction", "applyAs@(LObject;LObject;)#"),
];
const TYPES: [(&str, &str); 3] = [("Int", "I"), ("Long", "J"), ("Double", "D")];

const APPLY: &str = "Function.apply";

/// The methods that make a function of their arguments: the interface and the method, and what
/// that function does. Its slots hold the arguments, the receiver included.
const COMBINATORS: [(&str, u16, &str, Body); 33] = [
    ("Function", STATIC, "identity()", |_, c| Ok(c.get(1))),
    ("UnaryOperator", STATIC, "identity()", |_, c| Ok(c.get(1))),
    ("IntUnaryOperator", STATIC, "identity()", |_, c| Ok(c.get(1))),
    ("DoubleUnaryOperator", STATIC, "identity()", |_, c| Ok(c.get(1))),
    ("DoubleUnaryOperator", 0, "andThen(LDoubleUnaryOperator;)", |t, c| {
        chain(t, c, [0, 1], ["DoubleUnaryOperator.applyAsDouble"; 2])
    }),
    ("DoubleUnaryOperator", 0, "compose(LDoubleUnaryOperator;)", |t, c| {
        chain(t, c, [1, 0], ["DoubleUnaryOperator.applyAsDouble"; 2])
    }),
    ("Function", 0, "andThen(LFunction;)", |t, c| chain(t, c, [0, 1], [APPLY; 2])),
    ("Function", 0, "compose(LFunction;)", |t, c| chain(t, c, [1, 0], [APPLY; 2])),
    ("BiFunction", 0, "andThen(LFunction;)", |t, c| {
        chain(t, c, [0, 1], ["BiFunction.apply", APPLY])
    }),
    ("IntUnaryOperator", 0, "andThen(LIntUnaryOperator;)", |t, c| {
        chain(t, c, [0, 1], ["IntUnaryOperator.applyAsInt"; 2])
    }),
    ("IntUnaryOperator", 0, "compose(LIntUnaryOperator;)", |t, c| {
        chain(t, c, [1, 0], ["IntUnaryOperator.applyAsInt"; 2])
    }),
    ("Consumer", 0, "andThen(LConsumer;)", |t, c| both(t, c, "Consumer.accept", |_| true)),
    ("BiConsumer", 0, "andThen(LBiConsumer;)", |t, c| both(t, c, "BiConsumer.accept", |_| true)),
    ("IntConsumer", 0, "andThen(LIntConsumer;)", |t, c| both(t, c, "IntConsumer.accept", |_| true)),
    ("Predicate", 0, "and(LPredicate;)", |t, c| both(t, c, "Predicate.test", |it| it)),
    ("Predicate", 0, "or(LPredicate;)", |t, c| both(t, c, "Predicate.test", |it| !it)),
    ("Predicate", 0, "negate()", |t, c| negate(t, c, "Predicate.test")),
    ("Predicate", STATIC, "not(LPredicate;)", |t, c| negate(t, c, "Predicate.test")),
    ("Predicate", STATIC, "isEqual(LObject;)", |t, c| {
        Ok(t.equal(reference(part(c, 0)), c.get(1))?.into())
    }),
    ("BiPredicate", 0, "and(LBiPredicate;)", |t, c| both(t, c, "BiPredicate.test", |it| it)),
    ("BiPredicate", 0, "or(LBiPredicate;)", |t, c| both(t, c, "BiPredicate.test", |it| !it)),
    ("BiPredicate", 0, "negate()", |t, c| negate(t, c, "BiPredicate.test")),
    ("IntPredicate", 0, "and(LIntPredicate;)", |t, c| both(t, c, "IntPredicate.test", |it| it)),
    ("IntPredicate", 0, "or(LIntPredicate;)", |t, c| both(t, c, "IntPredicate.test", |it| !it)),
    ("IntPredicate", 0, "negate()", |t, c| negate(t, c, "IntPredicate.test")),
    ("BinaryOperator", STATIC, "minBy(LComparator;)", |t, c| {
        Ok(c.get(if t.compare(part(c, 0), c.get(1), c.get(2))? <= 0 { 1 } else { 2 }))
    }),
    ("BinaryOperator", STATIC, "maxBy(LComparator;)", |t, c| {
        Ok(c.get(if t.compare(part(c, 0), c.get(1), c.get(2))? >= 0 { 1 } else { 2 }))
    }),
    ("Comparator", STATIC, "naturalOrder()", |t, c| {
        Ok(t.compare(Value::NULL, c.get(1), c.get(2))?.into())
    }),
    ("Comparator", STATIC, "reverseOrder()", reversed),
    ("Comparator", 0, "reversed()", reversed),
    ("Comparator", STATIC, "nullsFirst(LComparator;)", |t, c| with_nulls(t, c, -1)),
    ("Comparator", STATIC, "nullsLast(LComparator;)", |t, c| with_nulls(t, c, 1)),
    ("Comparator", 0, "thenComparing(LComparator;)", |t, c| {
        both(t, c, "Comparator.compare", |differs| !differs)
    }),
];

/// The ends of the names of `comparing` and `thenComparing`, and their parameters.
const KEYS: [&str; 4] = [
    "(LFunction;{,LComparator;})",
    "Int(LToIntFunction;)",
    "Long(LToLongFunction;)",
    "Double(LToDoubleFunction;)",
];

pub(super) fn declare(library: &mut Library) {
    let mut add = |name: &str, method: &str| {
        _ = library.interface(&format!("java/util/function/{name}")).abstracts(method)
    };
    GENERAL.iter().for_each(|(name, method)| add(name, method));
    add("BooleanSupplier", "getAsBoolean()Z");
    for (word, letter) in TYPES {
        let spell = |text: &str| text.replace('@', word).replace('#', letter);
        PRIMITIVE.iter().for_each(|(name, method)| add(&spell(name), &spell(method)));
        for (to, result) in TYPES.iter().filter(|it| it.0 != word) {
            add(&format!("{word}To{to}Function"), &format!("applyAs{to}({letter}){result}"));
        }
    }
    library.add(INTERFACE, "java/util/function/UnaryOperator : Function");
    library.add(INTERFACE, "java/util/function/BinaryOperator : BiFunction");
    library.add(INTERFACE, "java/util/concurrent/Callable").abstracts("call()LObject;");
    library.add(INTERFACE, "java/util/Comparator").abstracts("compare(LObject;LObject;)I");

    for (interface, flags, signature, body) in COMBINATORS {
        let name = signature.split('(').next().unwrap_or_default();
        library.open(interface).method(
            PUBLIC | flags,
            &format!("{signature}L{interface};"),
            |t, c| {
                let class = c.method.class.name.rsplit(|&it| it == b'/').next().unwrap_or_default();
                combine(t, c, &Text::concat(&[class, b"$", c.method.name]).to_string())
            },
        );
        let method = match interface {
            "UnaryOperator" => GENERAL[3].1,
            "BinaryOperator" => GENERAL[4].1,
            "IntUnaryOperator" => "applyAsInt(I)I",
            "DoubleUnaryOperator" => "applyAsDouble(D)D",
            "IntConsumer" => "accept(I)V",
            "IntPredicate" => "test(I)Z",
            _ => GENERAL
                .iter()
                .find(|it| it.0 == interface)
                .map_or("compare(LObject;LObject;)I", |it| it.1),
        };
        library
            .class(INTERNAL, &format!("{interface}${name}"), &["Object", interface])
            .slots("first second")
            .method(PUBLIC, method, body);
    }
    for key in KEYS {
        let comparator = library.open("Comparator");
        comparator.method(PUBLIC | STATIC, &format!("comparing{key}LComparator;"), |t, c| {
            by_key(t, c, 0)
        });
        comparator.method(PUBLIC, &format!("thenComparing{key}LComparator;"), |t, c| {
            Ok(t.make("Comparator$thenComparing", &[c.get(0), by_key(t, c, 1)?])?.into())
        });
    }
    methods! { library.add(INTERNAL, "Comparator$comparing : Comparator").slots("key order type"), t, c;
        PUBLIC => {
            "compare(LObject;LObject;)I" (this: Obj, one: Value, another: Value) => {
                let (selector, of): (_, &[u8]) = match this.slot(2).get::<i32>() as u8 {
                    b'I' => ("ToIntFunction.applyAsInt", b"I"),
                    b'L' => ("ToLongFunction.applyAsLong", b"J"),
                    b'D' => ("ToDoubleFunction.applyAsDouble", b"D"),
                    _ => (APPLY, b""),
                };
                let (one, another) =
                    (t.send(selector, &[this.slot(0), one])?, t.send(selector, &[this.slot(0), another])?);
                if of.is_empty() { t.compare(this.slot(1), one, another)? } else { order(Any(one, of), another) as i32 }
            };
        }
    }
}

fn combine<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, class: &str) -> Exec<'w> {
    let takes_null = c.method.name.starts_with(b"nulls") || c.is("isEqual");
    t.require(
        takes_null || c.arguments.iter().all(|it| it.object().is_some()),
        "NullPointerException",
    )?;
    Ok(t.make(class, &[c.get(0), c.get(1)])?.into())
}

/// A comparator by the key that the argument at a position gives.
fn by_key<'w>(t: &Thread<'_, 'w>, c: &Call<'_, 'w>, position: usize) -> Exec<'w> {
    let initial = c
        .method
        .name
        .iter()
        .skip(5)
        .find(|it| it.is_ascii_uppercase())
        .map_or(0, |&it| i32::from(it));
    Ok(t.make(
        "Comparator$comparing",
        &[c.object(position)?.into(), c.get(position + 1), initial.into()],
    )?
    .into())
}

fn part<'w>(c: &Call<'_, 'w>, slot: usize) -> Value<'w> {
    c.reference(0).map(|it| it.slot(slot)).unwrap_or_default()
}

/// Calls one of a function's parts with that function's own arguments.
fn delegate<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    slot: usize,
    selector: &'static str,
) -> Exec<'w> {
    t.send(selector, &[&[part(c, slot)], &c.arguments[1..]].concat())
}

fn chain<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    slots: [usize; 2],
    selectors: [&'static str; 2],
) -> Exec<'w> {
    let between = delegate(t, c, slots[0], selectors[0])?;
    t.send(
        selectors[1],
        &[part(c, slots[1]), between, Value::Unset][..1 + descriptor::slots(c.result())],
    )
}

/// Calls the second part only if the first one's result says so.
fn both<'w>(
    t: &mut Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    selector: &'static str,
    goes_on: fn(bool) -> bool,
) -> Exec<'w> {
    let first = delegate(t, c, 0, selector)?;
    if goes_on(first.get()) { delegate(t, c, 1, selector) } else { Ok(first) }
}

fn negate<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>, selector: &'static str) -> Exec<'w> {
    Ok((!delegate(t, c, 0, selector)?.get::<bool>()).into())
}

fn reversed<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>) -> Exec<'w> {
    Ok(t.compare(part(c, 0), c.get(2), c.get(1))?.into())
}

fn with_nulls<'w>(t: &mut Thread<'_, 'w>, c: &Call<'_, 'w>, place: i32) -> Exec<'w> {
    match (c.reference(1), c.reference(2)) {
        (Some(_), Some(_)) if part(c, 0).object().is_some() => {
            delegate(t, c, 0, "Comparator.compare")
        }
        (one, another) => {
            Ok((place * (i32::from(one.is_none()) - i32::from(another.is_none()))).into())
        }
    }
}
