//! Class, ClassLoader and Thread.

use super::{Call, INSTANTIATION_EXCEPTION, Library, NOT_FOUND, Omitted, SERIALIZABLE};
use crate::case::LoaderId;
use crate::classfile::Text;
use crate::classfile::flags::{ABSTRACT, FINAL, PROTECTED, PUBLIC, STATIC};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::{Class, Kind, Signature};
use crate::runtime::exec::{Exec, Thread};
use crate::runtime::failure::Stop;
use crate::runtime::link::{Answer, Loader};
use crate::runtime::names::{dotted, keyword, replace};
use crate::runtime::object::{Payload, Value};

pub(super) const CLASS_LOADER: &str = "java/lang/ClassLoader";
pub(super) const THREAD: &str = "java/lang/Thread";

pub(super) fn declare(library: &mut Library) {
    library
        .class(FINAL, "Class", &["Object", SERIALIZABLE])
        .method(PUBLIC | STATIC, "forName(LString;)LClass;", |thread, call| {
            for_name(thread, &call.text(0)?, true, caller(thread)?.loader)
        })
        .method(PUBLIC | STATIC, "forName(LString;ZLClassLoader;)LClass;", |thread, call| {
            let loader = call.reference(2).map(|it| it.loader().copied()).transpose()?;
            for_name(thread, &call.text(0)?, call.get(1), loader.unwrap_or(thread.linker.bootstrap))
        })
        .method(PUBLIC, "getName()LString;", |thread, call| {
            Ok(thread.machine.intern(&binary_name(call.class(0)?), None)?.into())
        })
        .method(PUBLIC, "getClassLoader()LClassLoader;", |thread, call| {
            loader_object(thread, call.class(0)?.loader)
        })
        .method(PUBLIC, "isInstance(LObject;)Z", |thread, call| {
            let class = call.class(0)?;
            Ok(call.reference(1).is_some_and(|object| thread.is_instance(object, class)).into())
        })
        .method(PUBLIC, "cast(LObject;)LObject;", |thread, call| {
            let class = call.class(0)?;
            thread.cast_reflectively(call.get(1), class)
        })
        .method(PUBLIC, "isAssignableFrom(LClass;)Z", |_, call| {
            Ok(call.class(1)?.is_subtype_of(call.class(0)?).into())
        })
        .method(PUBLIC, "isInterface()Z", |_, call| Ok(call.class(0)?.is_interface().into()))
        .method(PUBLIC, "isArray()Z", |_, call| Ok(call.class(0)?.component().is_some().into()))
        .method(PUBLIC, "isPrimitive()Z", |_, call| Ok(call.class(0)?.is_primitive().into()))
        .method(PUBLIC, "getSuperclass()LClass;", |thread, call| {
            let class = call.class(0)?;
            mirror(thread, class.superclass.filter(|_| !class.is_interface()))
        })
        .method(PUBLIC, "getComponentType()LClass;", |thread, call| {
            mirror(thread, call.class(0)?.component())
        })
        .method(PUBLIC, "newInstance()LObject;", new_instance)
        .omitting(Omitted::Unknown);

    library
        .class(ABSTRACT, CLASS_LOADER, &["Object"])
        .method(PUBLIC, "loadClass(LString;)LClass;", |thread, call| {
            let name = internal_name(thread, &call.text(1)?)?;
            match thread.linker.ask(call.object(0)?.loader()?, &name)? {
                Answer::Class(class) => mirror(thread, Some(thread.without_initializing(class)?)),
                Answer::Null => Ok(Value::NULL),
                Answer::NotFound => thread.machine.throw(NOT_FOUND),
            }
        })
        .method(PUBLIC | FINAL, "getParent()LClassLoader;", |thread, call| {
            loader_object(
                thread,
                call.object(0)?.loader()?.parent.unwrap_or(thread.linker.bootstrap),
            )
        })
        .omitting(Omitted::Unknown);

    library
        .class(0, THREAD, &["Object", "Runnable"])
        .method(PUBLIC | STATIC, "currentThread()LThread;", |thread, _| {
            if thread.object.is_none() {
                thread.object = Some(thread.machine.instance(thread.linker.core(THREAD)?)?);
            }
            Ok(thread.object.into())
        })
        .method(PUBLIC | STATIC, "holdsLock(LObject;)Z", |thread, call| {
            Ok(thread.owns(call.object(0)?).into())
        })
        .method(PUBLIC, "getContextClassLoader()LClassLoader;", |thread, _| {
            let app = thread.linker.loader(LoaderId::APP)?;
            loader_object(thread, thread.machine.context.get().unwrap_or(app))
        })
        .omitting(Omitted::Unknown);
}

impl<'w> Call<'_, 'w> {
    /// The class that a Class argument stands for.
    pub(super) fn class(&self, index: usize) -> Exec<'w, &'w Class<'w>> {
        Ok(self.object(index)?.represented()?)
    }
}

/// The class on whose behalf a caller-sensitive method acts.
pub(super) fn caller<'w>(thread: &Thread<'_, 'w>) -> Result<&'w Class<'w>, Stop> {
    thread.caller.ok_or_else(|| Stop::unsupported("a caller-sensitive method without a caller"))
}

pub(super) fn mirror<'w>(thread: &Thread<'_, 'w>, class: Option<&'w Class<'w>>) -> Exec<'w> {
    Ok(class.map(|class| thread.machine.mirror(class)).transpose()?.into())
}

/// The ClassLoader object of a loader, which is null for the bootstrap loader.
pub(super) fn loader_object<'w>(thread: &Thread<'_, 'w>, loader: &'w Loader<'w>) -> Exec<'w> {
    if loader.object.get().is_none() && loader != thread.linker.bootstrap {
        let class = match thread.machine.process {
            Some(_) => super::programs::built_in_loader_class(thread, loader),
            None => CLASS_LOADER,
        };
        let object = thread.machine.core_object(class, Payload::Loader(loader))?;
        loader.object.get_or_init(|| object);
    }
    Ok(loader.object.get().copied().into())
}

/// What `Class.getName` gives.
pub(super) fn binary_name(class: &Class) -> Text {
    if class.is_primitive() { Text::literal(keyword(&class.name)) } else { dotted(&class.name) }
}

/// The internal form of a binary name. No class has a slash in its binary name.
pub(super) fn internal_name<'w>(thread: &Thread<'_, 'w>, name: &[u8]) -> Exec<'w, Text> {
    if name.contains(&b'/') {
        Err(thread.machine.raise(NOT_FOUND, Some(&Text::from(name).to_string_lossy())))
    } else {
        Ok(replace(name, b'.', b'/'))
    }
}

fn for_name<'w>(
    thread: &mut Thread<'_, 'w>,
    name: &[u8],
    initialize: bool,
    loader: &'w Loader<'w>,
) -> Exec<'w> {
    let class = thread.linker.find(loader, &internal_name(thread, name)?)?;
    if initialize {
        thread.initialize(class, Rule::INIT_ON_REFLECTION)?;
    }
    mirror(thread, Some(thread.without_initializing(class)?))
}

fn new_instance<'w>(thread: &mut Thread<'_, 'w>, call: &Call<'_, 'w>) -> Exec<'w> {
    let (class, from, linker) = (call.class(0)?, caller(thread)?, thread.linker);
    if !class.is_interface() {
        linker.link(class)?;
    }
    let Some(constructor) = class.method(b"<init>", b"()V") else {
        return match class.kind {
            Kind::Core(core) if !core.is_complete() => {
                Err(Stop::unsupported(Signature(class, b"<init>", b"()V")).into())
            }
            _ if thread.machine.process.is_some() => {
                Err(super::programs::no_constructor(thread, class))
            }
            _ => thread.machine.throw(INSTANTIATION_EXCEPTION),
        };
    };
    let access = linker.check_class_access(from, class);
    match access.and_then(|()| linker.check_member_access(from, class, constructor)) {
        // Before Java 15, a nest host that cannot be used is an error in itself (5.4.4).
        Err(failure)
            if failure
                .linkage_fault()
                .is_none_or(|it| it.error != ErrorClass::IllegalAccessError) =>
        {
            return Err(failure.into());
        }
        Ok(()) if !constructor.is(PROTECTED) || class.shares_package_with(from) => {}
        _ if thread.machine.process.is_some() => {
            return Err(super::programs::inaccessible(thread, constructor)?);
        }
        _ => return thread.machine.throw("java/lang/IllegalAccessException"),
    }
    if class.is(ABSTRACT) {
        return Err(thread.machine.raise(INSTANTIATION_EXCEPTION, None));
    }
    thread.initialize(class, Rule::INIT_ON_REFLECTION)?;
    let object = thread.machine.instance(class)?.into();
    thread.call(constructor, &[object])?;
    Ok(object)
}
