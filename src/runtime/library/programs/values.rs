//! How the arguments of a call become a body's parameters, and its result a value.

use std::cmp::Ordering;

use super::prelude::*;
use crate::runtime::object::Object;

/// An object, for which null means NullPointerException.
pub(super) type Obj<'w> = &'w Object<'w>;
/// The contents of a String.
pub(super) type Str<'w> = &'w [u16];

/// A value of any type, with the descriptor of that type.
#[derive(Clone, Copy)]
pub(super) struct Any<'w>(pub Value<'w>, pub &'w [u8]);

impl Any<'_> {
    /// The value of any integral type.
    pub fn whole(self) -> i64 {
        self.0.get()
    }

    /// The value of any numeric type.
    pub fn real(self) -> f64 {
        match self.1 {
            b"F" => self.0.get::<f32>().into(),
            b"D" => self.0.get(),
            _ => self.whole() as f64,
        }
    }
}

/// The contents of a CharSequence or a `char[]`.
pub(super) struct Chars(pub Vec<u16>);

/// The arguments that a body has not yet taken.
pub(super) struct Arguments<'a, 'w> {
    call: &'a Call<'a, 'w>,
    slot: usize,
    taken: usize,
}

impl<'a, 'w> Arguments<'a, 'w> {
    #[inline]
    pub fn new(call: &'a Call<'a, 'w>) -> Self {
        Arguments { call, slot: 0, taken: 0 }
    }

    #[inline]
    fn next(&mut self, slots: usize) -> Value<'w> {
        (self.slot, self.taken) = (self.slot + slots, self.taken + 1);
        self.call.get(self.slot - slots)
    }

    fn next_type(&self) -> &'w [u8] {
        let position = self.taken.checked_sub(usize::from(!self.call.method.is(STATIC)));
        let mut types = descriptor::parameters(self.call.method.descriptor);
        position.and_then(|it| types.nth(it)).unwrap_or(b"Ljava/lang/Object;")
    }
}

/// The type of a body's parameter. The receiver is the first.
pub(super) trait Argument<'w>: Sized {
    const IS_REFERENCE: bool = true;

    fn take(arguments: &mut Arguments<'_, 'w>, thread: &mut Thread<'_, 'w>) -> Exec<'w, Self>;
}

macro_rules! arguments {
    ($($type:ty, $is_reference:literal, |$next:ident, $thread:tt| $value:expr;)*) => {$(
        impl<'w> Argument<'w> for $type {
            const IS_REFERENCE: bool = $is_reference;

            #[inline]
            fn take($next: &mut Arguments<'_, 'w>, $thread: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
                $value
            }
        }
    )*};
}

arguments! {
    bool, false, |it, _| Ok(it.next(1).get());
    u16, false, |it, _| Ok(it.next(1).get::<i32>() as u16);
    i32, false, |it, _| Ok(it.next(1).get());
    i64, false, |it, _| Ok(it.next(2).get());
    f32, false, |it, _| Ok(it.next(1).get());
    f64, false, |it, _| Ok(it.next(2).get());
    Value<'w>, true, |it, _| Ok(it.next(1).copied());
    Any<'w>, false, |it, _| { let of = it.next_type(); Ok(Any(it.next(descriptor::slots(of)), of)) };
    Obj<'w>, true, |it, _| non_null(it.next(1));
    Str<'w>, true, |it, _| Ok(non_null(it.next(1))?.units()?);
    String, true, |it, _| Ok(lossy(non_null(it.next(1))?.units()?));
    Text, true, |it, _| Ok(non_null(it.next(1))?.text()?);
    &'w Class<'w>, true, |it, _| Ok(*non_null(it.next(1))?.represented()?);
    Member<'w>, true, |it, _| Ok(*non_null(it.next(1))?.member()?);
    Chars, true, |it, thread| thread.chars(non_null(it.next(1))?).map(Chars);
    Vec<Value<'w>>, true, |it, _| Ok(components(non_null(it.next(1))?));
}

/// `None` stands for null, and for a parameter that this one of the signatures lacks.
impl<'w, T: Argument<'w>> Argument<'w> for Option<T> {
    fn take(arguments: &mut Arguments<'_, 'w>, thread: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        match arguments.call.arguments.get(arguments.slot) {
            Some(value) if !T::IS_REFERENCE || value.object().is_some() => {
                T::take(arguments, thread).map(Some)
            }
            _ => {
                arguments.next(1);
                Ok(None)
            }
        }
    }
}

/// The components of an array.
pub(super) fn components<'w>(array: Obj<'w>) -> Vec<Value<'w>> {
    array.slots.iter().map(|slot| slot.get().copied()).collect()
}

/// A new array of the method's return type.
pub(super) struct Array<I>(pub I);

/// The type of a body's result. Text becomes a new String, and `None` null.
pub(super) trait Returned<'w> {
    fn returned(self, thread: &Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w>;
}

macro_rules! results {
    ($($($type:ty),+ => |$this:tt, $thread:tt| $value:expr;)*) => {$($(
        impl<'w> Returned<'w> for $type {
            #[inline]
            fn returned(self, $thread: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
                let $this = self;
                $value
            }
        }
    )+)*};
}

results! {
    Value<'w> => |it, _| Ok(it);
    bool, i32, i64, f32, f64, Obj<'w> => |it, _| Ok(it.into());
    i8, u16, u32, usize, Ordering => |it, _| Ok((it as i32).into());
    &'w Class<'w> => |it, thread| Ok(thread.machine.mirror(it)?.into());
    Vec<u16>, &[u16] => |it, thread| Ok(thread.machine.string(it.into())?.into());
    String => |it, thread| thread.string(&it);
    &str => |it, thread| thread.string(it);
    Text => |it, thread| Ok(thread.machine.string(it.units().collect())?.into());
    Abrupt<'w> => |it, _| Err(it);
}

impl<'w> Returned<'w> for () {
    fn returned(self, _: &Thread<'_, 'w>, _: &Call<'_, 'w>) -> Exec<'w> {
        Ok(Value::Unset)
    }
}

impl<'w, T: Returned<'w>> Returned<'w> for Option<T> {
    fn returned(self, thread: &Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
        self.map_or(Ok(Value::NULL), |it| it.returned(thread, call))
    }
}

impl<'w, I: IntoIterator<Item: Returned<'w>>> Returned<'w> for Array<I> {
    fn returned(self, thread: &Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
        let values = self.0.into_iter().map(|it| it.returned(thread, call));
        thread.machine.check_room(values.size_hint().0)?;
        let values = values.collect::<Exec<Vec<_>>>()?;
        let array = thread.linker.resolve_type(call.method.class, call.result())?;
        let component = array.component().ok_or_else(Stop::unverified)?;
        Ok(thread.machine.array_with(component, &values)?.into())
    }
}

impl<'w> Call<'_, 'w> {
    /// The return descriptor.
    pub(super) fn result(&self) -> &'w [u8] {
        descriptor::parameters(self.method.descriptor).result()
    }

    /// Whether the method has this name, for a body that several share.
    pub(super) fn is(&self, name: &str) -> bool {
        self.method.name == name.as_bytes()
    }

    /// Stops the program, at arguments that the body cannot handle.
    pub(super) fn unsupported(&self, what: impl std::fmt::Display) -> Abrupt<'w> {
        Stop::unsupported(format_args!("{} {what}", self.method)).into()
    }

    /// Assigns the static fields of the method's class, from the first that is unset.
    pub(super) fn assign_statics(&self, values: impl IntoIterator<Item = Value<'w>>) {
        let class = self.method.class;
        let flags = class.file().into_iter().flat_map(|file| &file.fields).map(|it| it.flags);
        let statics = class.statics.iter().zip(flags).filter(|(_, flags)| flags & STATIC != 0);
        let unset = statics.skip_while(|(variable, _)| !matches!(variable.get(), Value::Unset));
        unset.zip(values).for_each(|((variable, _), value)| variable.set(value));
    }
}
