//! Loadable constants, and dynamically-computed constants and call sites (JVMS 5.1, 5.4.3.6).

use super::frame::Frame;
use super::schedule::Variable;
use super::shortcuts::{Arity, Shortcut};
use super::{Abrupt, Exec, Thread, non_null};
use crate::classfile::{Constant, Tag};
use crate::rules::{Change, Deviation, ErrorClass, Rule};
use crate::runtime::class::Class;
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::library::{self, TARGET};
use crate::runtime::link::{MethodType, Subject, constrained_names};
use crate::runtime::object::{Payload, Value};
use crate::runtime::program::Phase;
use crate::verify::Fault;

/// What is resolved once in a class (5.4.3).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::runtime) enum Site {
    /// An entry of the constant pool that gives a method type or a method handle.
    Plain(u16),
    /// An entry for a dynamic constant.
    Dynamic(u16),
    /// An `invokedynamic` instruction, by its method and offset.
    Call(u16, u32),
}

impl Site {
    fn runs_code(self) -> bool {
        !matches!(self, Site::Plain(_))
    }
}

/// A reference to a dynamically-computed constant or call site.
struct Specifier<'w> {
    /// The indexes of the bootstrap method handle and of the static arguments.
    bootstrap: u16,
    arguments: Vec<u16>,
    name: &'w [u8],
    descriptor: &'w [u8],
}

impl<'w> Specifier<'w> {
    fn read(class: &'w Class<'w>, index: u16) -> Option<Specifier<'w>> {
        let file = class.file().ok()?;
        let Constant::Dynamic(_, number, name_and_type) = file.constant(index)? else {
            return None;
        };
        let (name, descriptor) = file.name_and_type(name_and_type)?;
        let (bootstrap, arguments) = class.bootstrap_methods().nth(number.into())?;
        Some(Specifier { bootstrap, arguments: arguments.collect(), name, descriptor })
    }
}

/// Where the resolution of a call site or dynamic constant failed.
enum Stage {
    /// At its bootstrap method's handle, or at an argument that HotSpot resolves with that.
    Specifier,
    Other,
}

impl Stage {
    fn specifier<T, E>(&mut self, result: Result<T, E>) -> Result<T, E> {
        result.inspect_err(|_| *self = Stage::Specifier)
    }
}

impl<'w> Thread<'_, 'w> {
    /// The value of a loadable constant.
    pub(super) fn constant(&mut self, class: &'w Class<'w>, index: u16) -> Exec<'w> {
        self.constant_within(class, index, &[])
    }

    /// The same, as a static argument on the way from the dynamic constants that are `pending`.
    fn constant_within(&mut self, class: &'w Class<'w>, index: u16, pending: &[u16]) -> Exec<'w> {
        let file = class.file()?;
        let text = |index| file.utf8(index).ok_or_else(Stop::unverified);
        match file.constant(index).ok_or_else(Stop::unverified)? {
            Constant::Integer(value) => Ok(value.into()),
            Constant::Long(value) => Ok(value.into()),
            Constant::Float(bits) => Ok(f32::from_bits(bits).into()),
            Constant::Double(bits) => Ok(f64::from_bits(bits).into()),
            Constant::Named(Tag::String, at) => Ok(self.machine.intern(text(at)?, None)?.into()),
            Constant::Named(Tag::Class, _) => {
                Ok(self.machine.mirror(self.mention(class, index)?)?.into())
            }
            Constant::Named(Tag::MethodType, at) => {
                self.once(class, Site::Plain(index), |thread| {
                    thread.make_method_type(class, text(at)?)
                })
            }
            Constant::MethodHandle(kind, member) => {
                self.once(class, Site::Plain(index), |thread| {
                    thread.make_handle(class, kind, member)
                })
            }
            Constant::Dynamic(Tag::Dynamic, ..) if pending.contains(&index) => {
                broken!(RESOLVE_DYNAMIC_CYCLE, "constant #{index} is among its own arguments")
            }
            Constant::Dynamic(Tag::Dynamic, ..) => {
                self.referee.note(Rule::RESOLVE_DYNAMIC_CONSTANT);
                let pending = [pending, &[index]].concat();
                self.bootstrap_once(class, Site::Dynamic(index), |thread, stage| {
                    thread.resolve_dynamic(class, index, &pending, stage)
                })
            }
            _ => Err(Stop::unverified().into()),
        }
    }

    /// Resolves a site the first time, and gives the same result ever after (5.4.3). If that runs
    /// code, several threads may be at it, and the first to finish decides.
    pub(super) fn once(
        &mut self,
        class: &'w Class<'w>,
        site: Site,
        resolve: impl FnOnce(&mut Self) -> Exec<'w>,
    ) -> Exec<'w> {
        if let Some(earlier) = self.recall(class, site)? {
            return Ok(earlier);
        }
        let result = match self.nested(resolve) {
            Ok(value) => Ok(value),
            Err(abrupt) => Err(match self.machine.exception(abrupt)? {
                exception
                    if site.runs_code()
                        && !exception.is_a(library::ERROR)
                        && self.referee.deviates(Deviation::SPECIFIER_EXCEPTION_WRAPPED) =>
                {
                    self.machine.wrap(Rule::RESOLVE_BOOTSTRAP_EXCEPTION, exception)?
                }
                exception => exception,
            }),
        };
        if let Some(winner) = self.recall(class, site)? {
            return Ok(winner);
        }
        if result.err().is_none_or(|exception| exception.is_a(library::ERROR)) {
            class.constants.borrow_mut().insert(site, result);
            if site.runs_code() {
                self.wrote(Variable::site(class, site), result.unwrap_or_else(Value::from));
            }
        }
        result.map_err(Abrupt::Thrown)
    }

    /// [`Self::once`] for a site with a bootstrap method. `resolve` says where it failed.
    fn bootstrap_once(
        &mut self,
        class: &'w Class<'w>,
        site: Site,
        resolve: impl FnOnce(&mut Self, &mut Stage) -> Exec<'w>,
    ) -> Exec<'w> {
        let mut stage = Stage::Other;
        let result = self.once(class, site, |thread| resolve(thread, &mut stage));
        if let (Stage::Specifier, Err(Abrupt::Thrown(error))) = (stage, &result)
            && error.is_a(ErrorClass::BootstrapMethodError.internal_name())
            && self.referee.deviates(Deviation::SPECIFIER_FAILURE_FORGOTTEN)
        {
            class.constants.borrow_mut().remove(&site);
        }
        result
    }

    /// Repeats the result of resolving a site, if it has one.
    fn recall(&mut self, class: &'w Class<'w>, site: Site) -> Exec<'w, Option<Value<'w>>> {
        if site.runs_code() {
            self.contend(true)?;
            self.saw(Variable::site(class, site));
        }
        let error = match class.constants.borrow().get(&site).copied().transpose() {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        self.referee.note(Rule::RESOLVE_FAILURE_REPEATS);
        let deviates = |deviation| self.referee.deviates(deviation);
        if !matches!(site, Site::Call(..))
            && self.referee.deviates_compiled(Deviation::COMPILED_CONSTANT_CRASH)
        {
            return Err(Stop::Corrupted.into());
        }
        let is_linkage_error = error.is_a(ErrorClass::LinkageError.internal_name());
        if matches!(site, Site::Call(..)) && deviates(Deviation::CALL_SITE_RETRIED)
            || !is_linkage_error && deviates(Deviation::BOOTSTRAP_ERROR_FORGOTTEN)
        {
            return Ok(None);
        }
        let shows_cause = error.thrown().cause.is_some();
        if shows_cause
            && matches!(site, Site::Dynamic(_))
            && deviates(Deviation::REPEATED_CAUSE_REFUSED)
        {
            return self.machine.throw(library::ILLEGAL_STATE);
        }
        if (shows_cause || error.class.is_derived()) && deviates(Deviation::REPEATED_ERROR_REMADE) {
            let remade = self.linker.load(self.linker.bootstrap, &error.class.name)?;
            return Err(Abrupt::Thrown(self.machine.instance(remade)?));
        }
        Err(Abrupt::Thrown(error))
    }

    pub(super) fn invoke_dynamic(&mut self, frame: &mut Frame<'w>, index: u16) -> Exec<'w, ()> {
        let class = frame.method.class;
        let specifier = Specifier::read(class, index).ok_or_else(Stop::unverified)?;
        self.referee.note(Rule::RESOLVE_CALL_SITE);
        let site = Site::Call(frame.method.index, frame.pc);
        let target = self.bootstrap_once(class, site, |thread, stage| {
            let subject =
                Subject { member: Some((specifier.name, specifier.descriptor)), ..class.into() };
            let resolve = |thread: &mut Self| thread.resolve_call_site(class, &specifier, stage);
            match thread.traced(Phase::Resolve, subject, Some(Rule::RESOLVE_CALL_SITE), resolve) {
                Err(abrupt) if thread.referee.predates(Change::CALL_SITE_ERRORS) => {
                    let error = thread.machine.exception(abrupt)?;
                    let passes = error.is_a(ErrorClass::BootstrapMethodError.internal_name())
                        || !error.is_a(library::ERROR)
                            && thread.referee.deviates(Deviation::SPECIFIER_EXCEPTION_UNWRAPPED);
                    Err(Abrupt::Thrown(match passes {
                        true => error,
                        false => thread.machine.wrap(Rule::RESOLVE_BOOTSTRAP_EXCEPTION, error)?,
                    }))
                }
                result => result,
            }
        })?;
        let target = non_null(target)?.handle()?;
        let arity = Arity::of(specifier.descriptor, false);
        frame.remember(Shortcut::Dynamic(target, arity));
        frame.call(arity, |arguments| self.invoke_exact(target, arguments))
    }

    /// Gives a handle that invokes the target of the call site.
    fn resolve_call_site(
        &mut self,
        class: &'w Class<'w>,
        specifier: &Specifier,
        stage: &mut Stage,
    ) -> Exec<'w> {
        let bootstrap = stage.specifier(self.constant(class, specifier.bootstrap))?;
        stage.specifier(self.resolve_arguments_early(class, specifier, &[]))?;
        let wanted = self.make_method_type(class, specifier.descriptor)?;
        let arguments = stage.specifier(self.bootstrap_arguments(class, specifier, wanted, &[]))?;
        let result = self.invoke_bootstrap(bootstrap, &arguments)?;
        let Some(call_site) = result.object().filter(|it| it.is_a(library::CALL_SITE)) else {
            broken!(RESOLVE_BOOTSTRAP_RESULT, "the bootstrap method does not return a CallSite");
        };
        let target = call_site.slot(TARGET);
        let found = &non_null(target)?.handle()?.method_type;
        if found != non_null(wanted)?.method_type()? {
            broken!(RESOLVE_BOOTSTRAP_RESULT, "the call site has the type {found}");
        }
        match self.machine.process.is_some() && !call_site.is_a("java/lang/invoke/ConstantCallSite")
        {
            true => self.send("CallSite.dynamicInvoker", &[result]),
            false => Ok(target),
        }
    }

    fn resolve_dynamic(
        &mut self,
        class: &'w Class<'w>,
        index: u16,
        pending: &[u16],
        stage: &mut Stage,
    ) -> Exec<'w> {
        let specifier = Specifier::read(class, index).ok_or_else(Stop::unverified)?;
        let bootstrap = stage.specifier(self.constant(class, specifier.bootstrap))?;
        let first = non_null(bootstrap)?.handle()?.method_type.parameters.first();
        let takes_lookup = first.is_some_and(|first| first.name == *library::LOOKUP);
        let refusal = || {
            Fault::new(
                Rule::RESOLVE_BOOTSTRAP_RESULT,
                "the bootstrap method does not take a Lookup first",
            )
        };
        if !takes_lookup && !self.referee.deviates(Deviation::LOOKUP_CHECKED_LAST) {
            return Err(refusal().into());
        }
        let is_unresolved = |&index: &u16| {
            class.file().is_ok_and(|file| file.tag(index) == Some(Tag::Dynamic))
                && !matches!(class.constants.borrow().get(&Site::Dynamic(index)), Some(Ok(_)))
        };
        // HotSpot then leaves the arguments to the code that calls the bootstrap method.
        let deferred = specifier.arguments.iter().any(is_unresolved);
        if !deferred {
            stage.specifier(self.resolve_arguments_early(class, &specifier, pending))?;
        }
        let wanted = self.linker.resolve_type(class, specifier.descriptor)?;
        let mirror = self.machine.mirror(wanted)?.into();
        if deferred {
            if !takes_lookup {
                return Err(refusal().into());
            }
            let (handle, count) = (non_null(bootstrap)?.handle()?, specifier.arguments.len());
            if count > 6
                && !handle.variable_arity
                && handle.method_type.parameters.len() != 3 + count
                && self.referee.deviates(Deviation::ARGUMENTS_COUNTED_FIRST)
            {
                broken!(
                    RESOLVE_BOOTSTRAP_RESULT,
                    "the bootstrap method takes no {count} arguments"
                );
            }
        }
        let arguments = self.bootstrap_arguments(class, &specifier, mirror, pending);
        let arguments = if deferred { arguments } else { stage.specifier(arguments) }?;
        if !takes_lookup {
            return Err(refusal().into());
        }
        let result = self.invoke_bootstrap(bootstrap, &arguments)?;
        match self.convert(result, self.linker.core(library::OBJECT)?, wanted) {
            Err(Abrupt::Failed(Failure::Broken(fault))) => {
                broken!(RESOLVE_BOOTSTRAP_RESULT, "the result does not fit: {}", fault.message)
            }
            converted => converted,
        }
    }

    /// Resolves the static arguments ahead of a type that loads classes, in a dialect that does.
    fn resolve_arguments_early(
        &mut self,
        class: &'w Class<'w>,
        specifier: &Specifier,
        pending: &[u16],
    ) -> Exec<'w, ()> {
        let loads = constrained_names(specifier.descriptor).next().is_some();
        if loads && self.referee.deviates(Deviation::SPECIFIER_TYPE_LAST) {
            self.bootstrap_arguments(class, specifier, Value::Unset, pending)?;
        }
        Ok(())
    }

    /// The three arguments that every bootstrap method gets, then the static ones.
    fn bootstrap_arguments(
        &mut self,
        class: &'w Class<'w>,
        specifier: &Specifier,
        wanted: Value<'w>,
        pending: &[u16],
    ) -> Exec<'w, Vec<Value<'w>>> {
        let lookup = self.machine.core_object(library::LOOKUP, Payload::Class(class))?;
        let name = self.machine.intern(specifier.name, None)?;
        let mut arguments = vec![lookup.into(), name.into(), wanted];
        self.machine.spend(specifier.arguments.len())?;
        for &index in &specifier.arguments {
            let value = self.constant_within(class, index, pending)?;
            arguments.push(match primitive_type(class, index) {
                Some(primitive) => self.boxed(value, primitive)?,
                None => value,
            });
        }
        Ok(arguments)
    }

    fn invoke_bootstrap(&mut self, handle: Value<'w>, arguments: &[Value<'w>]) -> Exec<'w> {
        let object = self.linker.core(library::OBJECT)?;
        let generic = MethodType { parameters: vec![object; arguments.len()], result: object };
        let invoked = self.invoke_as(non_null(handle)?.handle()?, &generic, arguments);
        invoked.or_else(|abrupt| {
            // Only the adaptation of the arguments fails without having made an object.
            let refused = matches!(&abrupt, Abrupt::Failed(_));
            let exception = self.machine.exception(abrupt)?;
            if exception.is_a(library::ERROR) {
                self.referee.note(Rule::RESOLVE_BOOTSTRAP_ERROR);
                return Err(Abrupt::Thrown(exception));
            }
            let rule = match refused || exception.is_a(library::WRONG_METHOD_TYPE) {
                true => Rule::RESOLVE_BOOTSTRAP_RESULT,
                false => Rule::RESOLVE_BOOTSTRAP_EXCEPTION,
            };
            Err(Abrupt::Thrown(self.machine.wrap(rule, exception)?))
        })
    }
}

/// The descriptor of a loadable constant's type, if that is primitive.
fn primitive_type<'w>(class: &'w Class<'w>, index: u16) -> Option<&'w [u8]> {
    let file = class.file().ok()?;
    match file.constant(index)? {
        Constant::Integer(_) => Some(b"I"),
        Constant::Long(_) => Some(b"J"),
        Constant::Float(_) => Some(b"F"),
        Constant::Double(_) => Some(b"D"),
        Constant::Dynamic(_, _, at) => Some(file.name_and_type(at)?.1).filter(|it| it.len() == 1),
        _ => None,
    }
}
