//! The conversions of `MethodHandle.asType`, by which `invoke` and bootstrap methods adapt values.

use super::{Exec, Thread, non_null};
use crate::runtime::class::Class;
use crate::runtime::failure::{Stop, broken};
use crate::runtime::library;
use crate::runtime::link::{Handle, MethodType};
use crate::runtime::names::BOXES;
use crate::runtime::object::Value;

/// A widening primitive conversion, or the identity (JLS 5.1.2).
fn widen<'w>(value: Value<'w>, from: &[u8], to: &[u8]) -> Option<Value<'w>> {
    Some(match (from, to) {
        _ if from == to => value,
        (b"B", b"S") | (b"B" | b"S" | b"C", b"I") | (b"B" | b"S" | b"C" | b"I", b"J") => value,
        (b"B" | b"S" | b"C" | b"I" | b"J", b"F") => (value.get::<i64>() as f32).into(),
        (b"B" | b"S" | b"C" | b"I" | b"J", b"D") => (value.get::<i64>() as f64).into(),
        (b"F", b"D") => f64::from(value.get::<f32>()).into(),
        _ => return None,
    })
}

fn box_row(primitive: &[u8]) -> Result<usize, Stop> {
    BOXES.iter().position(|it| it.descriptor.as_bytes() == primitive).ok_or_else(Stop::unverified)
}

fn is_void(class: &Class) -> bool {
    class.primitive() == b"V"
}

impl<'w> Thread<'_, 'w> {
    pub fn box_class(&self, primitive: &[u8]) -> Result<&'w Class<'w>, Stop> {
        let row = box_row(primitive)?;
        self.machine.known(&self.machine.box_classes[row], BOXES[row].class)
    }

    /// Boxes a value of the primitive type with this descriptor.
    pub fn boxed(&self, value: Value<'w>, primitive: &[u8]) -> Exec<'w> {
        let value = value.copied().narrowed(primitive);
        let small =
            i8::try_from(value.get::<i64>()).ok().filter(|_| !matches!(primitive, b"F" | b"D"));
        let row = box_row(primitive)?;
        let cached = self.machine.process.as_ref().zip(small);
        let cached =
            cached.map(|(process, small)| &process.boxes[row * 256 + small as u8 as usize]);
        if let Some(object) = cached.and_then(|it| it.get()) {
            return Ok(object.into());
        }
        let object = self.machine.instance(self.box_class(primitive)?)?;
        object.set(0, value);
        cached.inspect(|it| it.set(Some(object)));
        Ok(object.into())
    }

    /// Whether `asType` accepts a pair of types, before it has seen any value.
    pub fn converts(&self, from: &'w Class<'w>, to: &'w Class<'w>) -> Result<bool, Stop> {
        let widens = |from| widen(Value::Unset, from, to.primitive()).is_some();
        Ok(match (from.is_primitive(), to.is_primitive()) {
            _ if is_void(from) || is_void(to) => true,
            (false, false) => true,
            (true, true) => widens(from.primitive()),
            (true, false) => self.box_class(from.primitive())?.is_subtype_of(to),
            (false, true) => {
                library::unboxed(from).is_some_and(widens)
                    || self.box_class(to.primitive())?.is_subtype_of(from)
            }
        })
    }

    /// `Class.cast`
    pub fn cast_reflectively(&self, value: Value<'w>, to: &'w Class<'w>) -> Exec<'w> {
        match value.object().filter(|it| !self.is_instance(it, to)) {
            Some(object) => Err(self.machine.cannot_cast(object.class, to, true)),
            None => Ok(value),
        }
    }

    /// Converts a value between types that [`Self::converts`] accepts.
    pub fn convert(&self, value: Value<'w>, from: &'w Class<'w>, to: &'w Class<'w>) -> Exec<'w> {
        match (from.is_primitive(), to.is_primitive()) {
            _ if is_void(from) || is_void(to) => Ok(Value::Bits(0)),
            _ if from == to => Ok(value),
            (false, false) => self.cast_reflectively(value, to),
            (true, true) => Ok(widen(value, from.primitive(), to.primitive()).unwrap_or_default()),
            (true, false) => self.boxed(value, from.primitive()),
            (false, true) => {
                let object = non_null(value)?;
                let unboxed = library::unboxed(object.class);
                match unboxed.and_then(|from| widen(object.slot(0), from, to.primitive())) {
                    Some(value) => Ok(value),
                    None => broken!(EXEC_CAST, "{} cannot be unboxed to {}", object.class, to.name),
                }
            }
        }
    }

    /// Whether `asType` accepts a handle and a type.
    pub fn check_conversion(&self, handle: &Handle<'w>, site: &MethodType<'w>) -> Exec<'w, ()> {
        let own = &handle.method_type;
        let (fixed, pairs) = pairs(handle, site);
        let mut fits =
            site.parameters.len() >= fixed && pairs.clone().count() == site.parameters.len();
        for (from, to) in pairs.chain([(own.result, site.result)]) {
            fits &= self.converts(from, to)?;
        }
        if fits { Ok(()) } else { Err(self.machine.cannot_convert(own, site)) }
    }

    /// Invokes a handle as if it had the type `site`.
    pub fn invoke_as(
        &mut self,
        handle: &Handle<'w>,
        site: &MethodType<'w>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        self.check_conversion(handle, site)?;
        self.invoke_converting(handle, site, arguments)
    }

    /// The same, once the conversion has been checked.
    pub fn invoke_converting(
        &mut self,
        handle: &Handle<'w>,
        site: &MethodType<'w>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        let (own, collector) = (&handle.method_type, collector(handle, site));
        let (fixed, pairs) = pairs(handle, site);
        let length = site.parameters.len() - fixed;
        let array = collector.map(|it| self.machine.allocate(it, length)).transpose()?;
        let (mut converted, mut slot) = (Vec::new(), 0);
        for (position, (from, to)) in pairs.enumerate() {
            let value = self.convert(arguments.get(slot).copied().unwrap_or_default(), from, to)?;
            slot += from.slots();
            match array.zip(position.checked_sub(fixed)) {
                Some((array, index)) => array.set(index, value),
                None => converted.extend([value, Value::Unset].into_iter().take(to.slots())),
            }
        }
        converted.extend(array.map(Value::from));
        let result = self.invoke_exact(handle, &converted)?;
        self.convert(result, own.result, site.result)
    }
}

/// The array class into which a handle of variable arity collects the last arguments of a site.
fn collector<'w>(handle: &Handle<'w>, site: &MethodType<'w>) -> Option<&'w Class<'w>> {
    let own = &handle.method_type;
    let array = *own.parameters.last().filter(|_| handle.variable_arity)?;
    let passes_array = site.parameters.len() == own.parameters.len()
        && site.parameters.last().is_some_and(|last| last.is_subtype_of(array));
    (!passes_array).then_some(array)
}

/// How many arguments are not collected, and the types from and to which each is converted.
fn pairs<'a, 'w>(
    handle: &'a Handle<'w>,
    site: &'a MethodType<'w>,
) -> (usize, impl Iterator<Item = (&'w Class<'w>, &'w Class<'w>)> + Clone + use<'a, 'w>) {
    let (own, collector) = (&handle.method_type.parameters, collector(handle, site));
    let fixed = own.len() - usize::from(collector.is_some());
    let collected = std::iter::repeat(collector.and_then(Class::component)).map_while(|it| it);
    (fixed, site.parameters.iter().copied().zip(own[..fixed].iter().copied().chain(collected)))
}
