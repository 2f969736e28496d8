//! Optional.

use super::prelude::*;

/// What an Optional holds.
struct Held<'w>(Option<Value<'w>>);

impl<'w> Argument<'w> for Held<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Ok(Held(Obj::take(arguments, t)?.slot(0).object().map(Value::from)))
    }
}

impl<'w> Returned<'w> for Held<'w> {
    fn returned(self, t: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
        optional(t, self.0)
    }
}

/// An Optional, of which there is only one that is empty.
fn optional<'w>(t: &Thread<'_, 'w>, value: Option<Value<'w>>) -> Exec<'w> {
    let class = t.class("Optional")?;
    match (value.and_then(Value::object), &class.statics[1]) {
        (None, empty) if empty.get().object().is_some() => Ok(empty.get()),
        (value, empty) => {
            let object = t.machine.instance(class)?;
            object.set(0, value.into());
            empty.update(|it| if value.is_none() { object.into() } else { it });
            Ok(object.into())
        }
    }
}

pub(super) fn declare(library: &mut Library) {
    let class = library.add(FINAL, "java/util/Optional").slots("value").field(
        PRIVATE | STATIC,
        "empty",
        "LObject;",
    );
    methods! { class, t, c;
        PUBLIC | STATIC => {
            "empty()LOptional; ofNullable(LObject;)LOptional;" (value: Option<Value>) => Held(value);
            "of(LObject;)LOptional;" (value: Option<Value>) => {
                t.require(value.is_some(), "NullPointerException")?;
                Held(value)
            };
        }
        PUBLIC => {
            "isPresent()Z" (it: Held) => it.0.is_some();
            "isEmpty()Z" (it: Held) => it.0.is_none();
            "{get,orElseThrow}()LObject;" (it: Held) =>
                it.0.ok_or_else(|| t.error("NoSuchElementException", "No value present"))?;
            "orElse(LObject;)LObject;" (it: Held, other: Value) => it.0.unwrap_or(other);
            "orElseGet(LSupplier;)LObject;" (it: Held, other: Value) =>
                it.0.map_or_else(|| t.send("Supplier.get", &[other]), Ok)?;
            "orElseThrow(LSupplier;)LObject;" (it: Held, other: Value) => match it.0 {
                Some(value) => value,
                None => return Err(Abrupt::Thrown(non_null(t.send("Supplier.get", &[other])?)?)),
            };
            "or(LSupplier;)LOptional;" (it: Held, other: Value) => if it.0.is_some() {
                c.get(0)
            } else {
                t.send("Supplier.get", &[other])?
            };
            "ifPresent(LConsumer;)V ifPresentOrElse(LConsumer;LRunnable;)V"
            (it: Held, action: Value, other: Option<Value>) => match it.0 {
                Some(value) => Some(t.send("Consumer.accept", &[action, value])?),
                None => other.map(|it| t.send("Runnable.run", &[it])).transpose()?,
            };
            "map(LFunction;)LOptional;" (it: Held, function: Value) =>
                Held(it.0.map(|it| t.send("Function.apply", &[function, it])).transpose()?);
            "flatMap(LFunction;)LOptional;" (it: Held, function: Value) =>
                it.0.map_or(Ok(c.get(0)), |it| t.send("Function.apply", &[function, it]))?;
            "filter(LPredicate;)LOptional;" (it: Held, test: Value) => match it.0 {
                Some(value) if !t.send("Predicate.test", &[test, value])?.get::<bool>() => optional(t, None)?,
                _ => c.get(0),
            };
            "toString()LString;" (it: Held) =>
                it.0.map_or(Ok(utf16("Optional.empty")), |it| t.joined(["Optional[", "", "]"], [reference(it)]))?;
            "hashCode()I" (this: Obj) => t.hash(reference(this.slot(0)))?;
            "equals(LObject;)Z" (this: Obj, other: Option<Obj>) =>
                other
                    .filter(|it| it.class == this.class)
                    .map_or(Ok(false), |it| t.equal(reference(this.slot(0)), it.slot(0)))?;
        }
    }
}
