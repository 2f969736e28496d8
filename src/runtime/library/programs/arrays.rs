//! Arrays.

use std::cell::Cell;

use super::prelude::*;
use super::services::order;
use super::system::copy;

const OUT_OF_BOUNDS: &str = "ArrayIndexOutOfBoundsException";

pub(super) fn declare(library: &mut Library) {
    methods! { library.add(FINAL, "java/util/Arrays"), t, c;
        PUBLIC | STATIC => {
            "toString([{Z,B,C,S,I,J,F,D,LObject;})LString;" (array: Option<Obj>) =>
                array.map_or(Ok(utf16("null")), |it| t.joined(["[", ", ", "]"], typed(it)))?;
            "deepToString([LObject;)LString;" (array: Value) => deep_text(t, reference(array), &mut Vec::new())?;
            "hashCode([{Z,B,C,S,I,J,F,D,LObject;})I" (array: Option<Obj>) =>
                array.map_or(Ok(0), |it| t.hash_all(1, typed(it)))?;
            "deepHashCode([LObject;)I" (array: Value) => deep_hash(t, reference(array))?;
            "equals([{Z,B,C,S,I,J,F,D,LObject;}[%)Z" (one: Option<Obj>, other: Option<Obj>) =>
                equal(t, one, other, Thread::equal)?;
            "compare([{B,C,S,I,J,F,D}[%)I mismatch([{B,C,S,I,J,F,D}[%)I" (one: Obj, other: Obj) => {
                let differs = typed(one).zip(typed(other)).position(|(a, b)| order(a, b.0).is_ne());
                let (lengths, shorter) =
                    (one.slots.len() as i32 - other.slots.len() as i32, one.slots.len().min(other.slots.len()));
                match differs {
                    Some(at) if c.is("compare") => {
                        super::numbers::compare(Any(one.slot(at), of(one)), other.slot(at)).get()
                    }
                    None if c.is("compare") => lengths,
                    at => at.or((lengths != 0).then_some(shorter)).map_or(-1, |at| at as i32),
                }
            };
            "deepEquals([LObject;[LObject;)Z" (one: Value, other: Value) => deep_equal(t, one, other)?;
            "fill([{Z,B,C,S,I,J,F,D,LObject;}%)V" (array: Obj, value: Any) => fill(t, array, &array.slots, value.0)?;
            "fill([{Z,B,C,S,I,J,F,D,LObject;}II%)V" (array: Obj, from: Option<i32>, to: Option<i32>, value: Any) =>
                fill(t, array, part(t, array, from, to)?, value.0)?;
            "copyOf([{Z,B,C,S,I,J,F,D,LObject;}I)[% copyOf([LObject;ILClass;)[LObject;"
            (array: Obj, length: i32, class: Option<&Class>) =>
                copy_of(t, array, 0, length, class.unwrap_or(array.class))?;
            "copyOfRange([{Z,B,C,S,I,J,F,D,LObject;}II)[%" (array: Obj, from: i32, to: i32) => match from <= to {
                true => copy_of(t, array, from, to.wrapping_sub(from), array.class)?,
                false => return Err(t.error(ILLEGAL, format_args!("{from} > {to}"))),
            };
            "sort([{B,C,S,I,J,F,D,LObject;}{,II})V sort([LObject;IILComparator;)V"
            (array: Obj, from: Option<i32>, to: Option<i32>, by: Value) =>
                sort(t, array, part(t, array, from, to)?, by)?;
            "sort([LObject;LComparator;)V" (array: Obj, by: Value) => sort(t, array, &array.slots, by)?;
            "binarySearch([{B,C,S,I,J,F,D,LObject;}%)I binarySearch([LObject;LObject;LComparator;)I"
            (array: Obj, key: Any, by: Value) =>
                search(t, array.slots.len(), |t, at| match key.1 {
                    [_] => Ok(order(Any(array.slot(at), key.1), key.0) as i32),
                    _ => t.compare(by, array.slot(at), key.0),
                })?
                .map_or_else(|at| !(at as i32), |at| at as i32);
            "setAll([LObject;LIntFunction;)V setAll([ILIntUnaryOperator;)V" (array: Obj, function: Value) =>
                for at in 0..array.slots.len() {
                    let selector =
                        if of(array).is_empty() { "IntFunction.apply" } else { "IntUnaryOperator.applyAsInt" };
                    let value = t.send(selector, &[function, (at as i32).into()])?;
                    fill(t, array, &array.slots[at..=at], value)?
                };
        }
        PUBLIC | STATIC | VARARGS => {
            "asList([LObject;)LList;" (array: Obj) => t.make("Arrays$ArrayList", &[array.into()])?;
        }
    }
}

/// The descriptor of the component type, if that is primitive.
fn of<'w>(array: Obj<'w>) -> &'w [u8] {
    array.class.component().map_or(b"", Class::primitive)
}

fn typed<'w>(array: Obj<'w>) -> impl Iterator<Item = Any<'w>> {
    array.slots.iter().map(|slot| Any(slot.get().copied(), of(array)))
}

fn as_array(value: Value<'_>) -> Option<Obj<'_>> {
    value.object().filter(|it| it.class.component().is_some())
}

fn part<'w>(
    t: &Thread<'_, 'w>,
    array: Obj<'w>,
    from: Option<i32>,
    to: Option<i32>,
) -> Exec<'w, &'w [Cell<Value<'w>>]> {
    let (from, to) = (from.unwrap_or(0), to.unwrap_or(array.slots.len() as i32));
    if from > to {
        return Err(t.error(ILLEGAL, format_args!("fromIndex({from}) > toIndex({to})")));
    }
    let outside = || {
        t.error(
            OUT_OF_BOUNDS,
            format_args!("Array index out of range: {}", if from < 0 { from } else { to }),
        )
    };
    array.slots.get(from as usize..to as usize).ok_or_else(outside)
}

/// Stores a value in components of an array, if it may hold it.
pub(super) fn fill<'w>(
    t: &Thread<'_, 'w>,
    array: Obj<'w>,
    slots: &[Cell<Value<'w>>],
    value: Value<'w>,
) -> Exec<'w, ()> {
    if let Some((object, required)) = value.object().zip(array.class.component())
        && !slots.is_empty()
        && !object.class.is_subtype_of(required)
    {
        return Err(t.machine.cannot_store(object.class, required));
    }
    slots.iter().for_each(|slot| slot.set(value));
    Ok(t.machine.spend(slots.len() / 8)?)
}

fn copy_of<'w>(
    t: &Thread<'_, 'w>,
    array: Obj<'w>,
    from: i32,
    length: i32,
    class: &'w Class<'w>,
) -> Exec<'w, Obj<'w>> {
    let result = non_null(t.machine.array(class, &[length.into()])?)?;
    copy(t, (array, from), (result, 0), length.min((array.slots.len() as i32).wrapping_sub(from)))
        .map(|()| result)
}

fn sort<'w>(
    t: &mut Thread<'_, 'w>,
    array: Obj<'w>,
    slots: &[Cell<Value<'w>>],
    by: Value<'w>,
) -> Exec<'w, ()> {
    let mut values: Vec<_> = slots.iter().map(|it| it.get().copied()).collect();
    t.machine.spend(4 * values.len())?;
    match of(array) {
        b"" => values = t.sorted(by, values)?,
        of => values.sort_unstable_by(|&one, &another| order(Any(one, of), another)),
    }
    slots.iter().zip(values).for_each(|(slot, value)| slot.set(value));
    Ok(())
}

/// A binary search. `compare` gives the sign of an element less the key.
pub(super) fn search<'t, 'w>(
    t: &mut Thread<'t, 'w>,
    length: usize,
    mut compare: impl FnMut(&mut Thread<'t, 'w>, usize) -> Exec<'w, i32>,
) -> Exec<'w, Result<usize, usize>> {
    let mut range = 0..length;
    while !range.is_empty() {
        let middle = (range.start + range.end - 1) / 2;
        match compare(t, middle)? {
            0 => return Ok(Ok(middle)),
            ..0 => range.start = middle + 1,
            _ => range.end = middle,
        }
    }
    Ok(Err(range.start))
}

fn equal<'t, 'w>(
    t: &mut Thread<'t, 'w>,
    one: Option<Obj<'w>>,
    other: Option<Obj<'w>>,
    mut each: impl FnMut(&mut Thread<'t, 'w>, Any<'w>, Value<'w>) -> Exec<'w, bool>,
) -> Exec<'w, bool> {
    let Some((one, other)) =
        one.zip(other).filter(|(a, b)| a != b && a.slots.len() == b.slots.len() && of(a) == of(b))
    else {
        return Ok(one == other);
    };
    t.machine.spend(one.slots.len() / 8)?;
    typed(one).zip(typed(other)).try_fold(true, |same, (a, b)| Ok(same && each(t, a, b.0)?))
}

pub(super) fn deep_equal<'w>(
    t: &mut Thread<'_, 'w>,
    one: Value<'w>,
    other: Value<'w>,
) -> Exec<'w, bool> {
    match (as_array(one), as_array(other)) {
        (Some(array), other @ Some(_)) if of(array).is_empty() => {
            t.nested(|t| equal(t, Some(array), other, |t, a, b| deep_equal(t, a.0, b)))
        }
        (one @ Some(_), other @ Some(_)) => equal(t, one, other, Thread::equal),
        _ => t.equal(reference(one), other),
    }
}

fn deep_hash<'w>(t: &mut Thread<'_, 'w>, value: Any<'w>) -> Exec<'w, i32> {
    let Some(array) = as_array(value.0) else { return t.hash(value) };
    t.machine.spend(array.slots.len())?;
    t.nested(|t| {
        typed(array)
            .try_fold(1, |sum: i32, it| Ok(sum.wrapping_mul(31).wrapping_add(deep_hash(t, it)?)))
    })
}

fn deep_text<'w>(
    t: &mut Thread<'_, 'w>,
    value: Any<'w>,
    within: &mut Vec<Obj<'w>>,
) -> Exec<'w, Vec<u16>> {
    let Some(array) = as_array(value.0) else {
        let text = t.shown(value)?;
        return t.afford(text.len()).map(|()| text);
    };
    if within.contains(&array) {
        return Ok(utf16("[...]"));
    }
    within.push(array);
    let parts =
        t.nested(|t| typed(array).map(|it| deep_text(t, it, within)).collect::<Exec<Vec<_>>>())?;
    within.pop();
    let text = [utf16("["), parts.join(&utf16(", ")[..]), utf16("]")].concat();
    t.afford(text.len()).map(|()| text)
}
