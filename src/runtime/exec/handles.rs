//! Method types and method handles (JVMS 5.4.3.5).

use std::fmt;

use super::frame::Frame;
use super::{Exec, Machine, Site, Thread, non_null};
use crate::classfile::flags::{ABSTRACT, FINAL, INTERFACE, PROTECTED, STATIC, VARARGS};
use crate::classfile::{Op, descriptor};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::Class;
use crate::runtime::failure::{Stop, broken};
use crate::runtime::library;
use crate::runtime::link::Resolved;
use crate::runtime::object::{Object, Payload, Value};
use crate::verify::Fault;

/// What a `java.lang.invoke.MethodType` stands for.
#[derive(Clone, PartialEq)]
pub(in crate::runtime) struct MethodType<'w> {
    pub parameters: Vec<&'w Class<'w>>,
    pub result: &'w Class<'w>,
}

impl<'w> MethodType<'w> {
    pub fn classes(&self) -> impl Iterator<Item = &'w Class<'w>> {
        self.parameters.iter().copied().chain([self.result])
    }
}

impl fmt::Display for MethodType<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(|it| it.name.to_string()).collect();
        write!(f, "({}){}", parameters.join(", "), self.result.name)
    }
}

/// What a `java.lang.invoke.MethodHandle` stands for.
pub(in crate::runtime) struct Handle<'w> {
    /// Its bytecode behavior. `new` stands for REF_newInvokeSpecial.
    behavior: Op,
    pub target: Resolved<'w>,
    /// The class whose constant it is.
    owner: &'w Class<'w>,
    pub method_type: &'w Object<'w>,
    pub variable_arity: bool,
}

/// Table 5.4.3.5-A, from kind 1.
const BEHAVIORS: [Op; 9] = [
    Op::Getfield,
    Op::Getstatic,
    Op::Putfield,
    Op::Putstatic,
    Op::Invokevirtual,
    Op::Invokestatic,
    Op::Invokespecial,
    Op::New,
    Op::Invokeinterface,
];

fn is_static(behavior: Op) -> bool {
    matches!(behavior, Op::Getstatic | Op::Putstatic | Op::Invokestatic)
}

impl<'w> Machine<'w> {
    /// The one MethodType object for a type.
    fn method_type(&self, wanted: MethodType<'w>) -> Result<&'w Object<'w>, Stop> {
        let is_wanted = |it: &&Object<'w>| it.method_type().is_ok_and(|it| *it == wanted);
        let known = self.method_types.borrow().iter().copied().find(is_wanted);
        known.map(Ok).unwrap_or_else(|| {
            let object = self.core_object(library::METHOD_TYPE, Payload::MethodType(wanted))?;
            self.method_types.borrow_mut().push(object);
            Ok(object)
        })
    }
}

impl<'w> Thread<'_, 'w> {
    /// Resolves the classes of a method descriptor, or of a field descriptor as a result.
    fn resolve_types(&self, from: &'w Class<'w>, text: &[u8]) -> Exec<'w, MethodType<'w>> {
        let resolve = |descriptor| self.linker.resolve_type(from, descriptor);
        if !text.starts_with(b"(") {
            return Ok(MethodType { parameters: Vec::new(), result: resolve(text)? });
        }
        let mut types = descriptor::parameters(text);
        let parameters = types.by_ref().map(resolve).collect::<Result<_, _>>()?;
        Ok(MethodType { parameters, result: resolve(types.result())? })
    }

    pub(super) fn resolve_method_type(&self, from: &'w Class<'w>, descriptor: &[u8]) -> Exec<'w> {
        self.referee.note(Rule::RESOLVE_METHOD_TYPE);
        Ok(self.machine.method_type(self.resolve_types(from, descriptor)?)?.into())
    }

    pub(super) fn resolve_handle(&self, owner: &'w Class<'w>, kind: u8, index: u16) -> Exec<'w> {
        let behavior = BEHAVIORS.get(usize::from(kind).wrapping_sub(1));
        let behavior = *behavior.ok_or_else(Stop::unverified)?;
        let target = self.linker.resolve_member(owner, index)?;
        let Resolved { named, member } = target;
        if member.is_polymorphic() {
            return Err(Stop::unsupported(format_args!("a method handle for {member}")).into());
        }
        check_behavior(behavior, owner, target)?;

        // Table 5.4.3.5-B
        let mut types = self.resolve_types(owner, member.descriptor)?;
        match behavior {
            Op::Putfield | Op::Putstatic => {
                types.parameters.push(types.result);
                types.result = self.linker.primitive(b'V');
            }
            Op::New => types.result = named,
            _ => {}
        }
        let variable_arity = member.descriptor.starts_with(b"(") && member.is(VARARGS);
        if variable_arity && types.parameters.last().is_none_or(|it| it.component().is_none()) {
            let message = format_args!("{member} has variable arity, but takes no array last");
            let fault = Fault::new(Rule::RESOLVE_METHOD_HANDLE, message);
            return Err(fault.with_error(ErrorClass::IncompatibleClassChangeError).into());
        }
        if !is_static(behavior) && behavior != Op::New {
            types.parameters.insert(0, named);
        }
        if is_static(behavior) || behavior == Op::New {
            self.note_deferred_initialization(member.class);
        }
        let method_type = self.machine.method_type(types)?;
        let handle = Box::new(Handle { behavior, target, owner, method_type, variable_arity });
        Ok(self.machine.core_object(library::METHOD_HANDLE, Payload::Handle(handle))?.into())
    }

    fn note_deferred_initialization(&self, class: &'w Class<'w>) {
        if class.state.get() == crate::runtime::class::State::Uninitialized {
            self.referee.note(Rule::INIT_ON_METHOD_HANDLE);
        }
    }

    /// `invokevirtual` of `MethodHandle.invoke` or `invokeExact` (6.5).
    pub(super) fn invoke_polymorphic(&mut self, frame: &mut Frame<'w>, index: u16) -> Exec<'w, ()> {
        let from = frame.method.class;
        let reference = from.file()?.member_ref(index).ok_or_else(Stop::unverified)?;
        let site = self.once(from, Site::Constant(index), false, |thread| {
            thread.resolve_method_type(from, reference.descriptor)
        })?;
        let site = non_null(site)?.method_type()?;
        frame.call(reference.descriptor, true, |operands| {
            let (&handle, arguments) = operands.split_first().ok_or_else(Stop::unverified)?;
            let handle = non_null(handle)?.handle()?;
            if site == handle.method_type.method_type()? {
                self.invoke_exact(handle, arguments)
            } else if reference.name == b"invoke" {
                self.invoke_as(handle, site, arguments)
            } else {
                self.machine.throw(library::WRONG_METHOD_TYPE)
            }
        })
    }

    /// Does what the bytecode behavior of a handle does.
    pub(super) fn invoke_exact(
        &mut self,
        handle: &Handle<'w>,
        arguments: &[Value<'w>],
    ) -> Exec<'w> {
        let &Handle { behavior, target, owner, .. } = handle;
        if behavior == Op::New && target.named.is(ABSTRACT | INTERFACE) {
            broken!(RESOLVE_ABSTRACT_NEW, "{} is abstract", target.named);
        }
        if is_static(behavior) || behavior == Op::New {
            self.initialize_declaring(target, Rule::INIT_ON_METHOD_HANDLE)?;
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
            _ => self.dispatch(behavior, owner, target, arguments),
        }
    }
}

/// Step 2 of method handle resolution.
fn check_behavior<'w>(
    behavior: Op,
    owner: &'w Class<'w>,
    Resolved { named, member }: Resolved<'w>,
) -> Exec<'w, ()> {
    let foreign = member.is(PROTECTED) && !member.class.shares_package_with(owner);
    let problem = match behavior {
        Op::Invokespecial if !owner.extends(named) && !owner.interfaces.contains(&named) => {
            "its class is not a superclass or direct superinterface"
        }
        Op::New if member.class != named => "a constructor is not inherited",
        Op::New if foreign => "it is protected in another package",
        Op::Getfield | Op::Putfield | Op::Invokevirtual
            if foreign && !named.extends(owner) && named.component().is_none() =>
        {
            "it is protected in another package"
        }
        _ if member.is(STATIC) && !is_static(behavior) => "it is static",
        _ if !member.is(STATIC) && is_static(behavior) => "it is not static",
        Op::Putfield | Op::Putstatic if member.is(FINAL) => "it is final",
        _ => return Ok(()),
    };
    broken!(RESOLVE_METHOD_HANDLE, "{owner} can have no {behavior} handle for {member}: {problem}")
}
