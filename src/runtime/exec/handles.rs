//! Method types and method handles as objects, and invoking them (JVMS 5.4.3.5, 6.5).

use super::frame::Frame;
use super::shortcuts::Arity;
use super::{Exec, Machine, Site, Thread, non_null};
use crate::classfile::Op;
use crate::classfile::flags::{ABSTRACT, PUBLIC};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::runtime::class::{Class, State};
use crate::runtime::failure::{Stop, broken};
use crate::runtime::library;
use crate::runtime::link::{Adapter, Handle, MethodType, Resolved};
use crate::runtime::object::{Object, Payload, Value};

impl<'w> Machine<'w> {
    /// The one MethodType object for a type.
    pub fn method_type(&self, wanted: &MethodType<'w>) -> Exec<'w> {
        let is_wanted = |it: &&Object<'w>| it.method_type().is_ok_and(|it| it == wanted);
        if let Some(known) = self.method_types.borrow().iter().copied().find(is_wanted) {
            return Ok(known.into());
        }
        let object = self.core_object(library::METHOD_TYPE, Payload::MethodType(wanted.clone()))?;
        self.method_types.borrow_mut().push(object);
        Ok(object.into())
    }
}

impl<'w> Thread<'_, 'w> {
    pub(super) fn make_method_type(&self, from: &'w Class<'w>, descriptor: &[u8]) -> Exec<'w> {
        self.referee.note(Rule::RESOLVE_METHOD_TYPE);
        self.machine.method_type(&self.linker.resolve_method_type(from, descriptor)?)
    }

    pub(super) fn make_handle(&self, owner: &'w Class<'w>, kind: u8, index: u16) -> Exec<'w> {
        let handle = Box::new(self.linker.resolve_handle(owner, kind, index)?);
        if handle.initializes() && handle.target.member.class.state.get() == State::Uninitialized {
            self.referee.note(Rule::INIT_ON_METHOD_HANDLE);
        }
        Ok(self.machine.core_object(library::METHOD_HANDLE, Payload::Handle(handle))?.into())
    }

    /// `invokevirtual` of `MethodHandle.invoke` or `invokeExact`.
    pub(super) fn invoke_polymorphic(&mut self, frame: &mut Frame<'w>, index: u16) -> Exec<'w, ()> {
        let from = frame.method.class;
        let reference = from.file()?.member_ref(index).ok_or_else(Stop::unverified)?;
        let site = self.once(from, Site::Plain(index), |thread| {
            thread.make_method_type(from, reference.descriptor)
        })?;
        let site = non_null(site)?.method_type()?;
        frame.call(Arity::of(reference.descriptor, true), |operands| {
            let (&handle, arguments) = operands.split_first().ok_or_else(Stop::unverified)?;
            let handle = non_null(handle)?.handle()?;
            if *site == handle.method_type {
                self.invoke_exact(handle, arguments)
            } else if reference.name == b"invoke" {
                self.invoke_as(handle, site, arguments)
            } else {
                Err(self.machine.inexact(&handle.method_type, site))
            }
        })
    }

    /// Does what the bytecode behavior of a handle does.
    pub fn invoke_exact(&mut self, handle: &Handle<'w>, arguments: &[Value<'w>]) -> Exec<'w> {
        if let Some(Adapter { body, bound }) = &handle.adapter {
            return self.nested(|thread| body(thread, handle, bound, arguments));
        }
        let &Handle { behavior, target, owner, .. } = handle;
        if behavior == Op::New && target.named.is(ABSTRACT) {
            if self.referee.deviates(Deviation::HANDLE_ABSTRACT_NEW) {
                return self.machine.throw(library::INSTANTIATION_EXCEPTION);
            }
            broken!(RESOLVE_ABSTRACT_NEW, "{} is abstract", target.named);
        }
        let class = target.member.class;
        let unbarred = || {
            behavior != Op::New
                && class.state.get() == State::Erroneous
                && class.had_early_handle.get()
                && self.referee.deviates(Deviation::HANDLE_IGNORES_ERRONEOUS)
        };
        if handle.initializes() && !unbarred() {
            self.initialize_declaring(target, Rule::INIT_ON_METHOD_HANDLE)?;
            class.had_early_handle.update(|had| had || class.state.get() != State::Initialized);
        }
        match behavior {
            Op::Getfield | Op::Getstatic | Op::Putfield | Op::Putstatic => {
                self.access_field(behavior, target.member, arguments)
            }
            Op::New => {
                let object = Value::from(self.machine.instance(target.named)?);
                self.call(target.member, &[&[object], arguments].concat())?;
                Ok(object)
            }
            _ => {
                let error = ErrorClass::IncompatibleClassChangeError;
                let check = (Deviation::HANDLE_SPECIAL_RECEIVER, error);
                let object = class.lineage().last();
                let object =
                    object.filter(|_| behavior == Op::Invokespecial && class.is_interface());
                let of_object = object.and_then(|it| target.member.namesake_in(it)).filter(|it| {
                    it.is(PUBLIC) && self.referee.deviates(Deviation::HANDLE_SPECIAL_OBJECT)
                });
                let (owner, target) = of_object.map_or((owner, target), |member| {
                    (member.class, Resolved { named: member.class, member })
                });
                let select =
                    |it: &Self| it.choose_method(behavior, owner, target, arguments, check);
                match arguments.first().and_then(|it| it.object()) {
                    Some(receiver) => self.call_selected(handle, receiver.class, select, arguments),
                    None => self.call(select(self)?, arguments),
                }
            }
        }
    }
}
