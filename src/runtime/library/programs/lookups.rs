//! `MethodHandles.Lookup`

use super::classes::{descriptor_of, name};
use super::handles::insert;
use super::loaders::define;
use super::members::{ACCESSIBLE, types};
use super::method_types::{Type, method_descriptor, type_string};
use super::prelude::*;
use crate::classfile::{ClassFile, Op, Tag};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::failure::Failure;
use crate::runtime::link::{Handle, Resolved};

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("MethodHandles$Lookup").bodiless(PUBLIC, &["toString()LString;"]), t, c;
        PUBLIC => {
            "findStatic(LClass;LString;LMethodType;)LMethodHandle;"
            (from: &Class, class: &Class, name: Text, of: Type) => find(t, from, Op::Invokestatic, class, &name, of)?;
            "findVirtual(LClass;LString;LMethodType;)LMethodHandle;"
            (from: &Class, class: &Class, name: Text, of: Type) =>
                find(t, from, virtual_call(class), class, &name, of)?;
            "findSpecial(LClass;LString;LMethodType;LClass;)LMethodHandle;"
            (from: &Class, class: &Class, name: Text, of: Type, special: &Class) => match special == from {
                true => find(t, from, Op::Invokespecial, class, &name, of)?,
                false if special.is_interface() => return Err(c.unsupported("for another caller")),
                false => return Err(t.unworded("IllegalAccessException")),
            };
            "findConstructor(LClass;LMethodType;)LMethodHandle;" (from: &Class, class: &Class, of: Type) =>
                find(t, from, Op::New, class, b"<init>", of)?;
            "find{,Static}{Getter,Setter}(LClass;LString;LClass;)LMethodHandle;"
            (from: &Class, class: &Class, name: Text, result: &Class) => {
                let behavior = field_access(c, c.method.name.starts_with(b"findStatic"));
                find(t, from, behavior, class, &name, Type { parameters: Vec::new(), result })?
            };
            "bind(LObject;LString;LMethodType;)LMethodHandle;" (from: &Class, receiver: Obj, name: Text, of: Type) => {
                let target = find(t, from, Op::Invokevirtual, receiver.class, &name, of)?;
                Handle {
                    variable_arity: target.variable_arity,
                    ..insert(t, c, non_null(target.returned(t, c)?)?, 0, &[receiver.into()])?
                }
            };
            "unreflect(LMethod;)LMethodHandle; unreflectConstructor(LConstructor;)LMethodHandle; \
             unreflect{Getter,Setter}(LField;)LMethodHandle;" (from: &Class, reflected: Obj) => {
                let member = *reflected.member()?;
                let behavior = match member {
                    _ if member.is_field() => field_access(c, member.is(STATIC)),
                    _ if member.is_constructor() => Op::New,
                    _ if member.is(STATIC) => Op::Invokestatic,
                    _ => virtual_call(member.class),
                };
                let from = if reflected.slot(ACCESSIBLE).get() { member.class } else { from };
                find(t, from, behavior, member.class, member.name, types(t, member)?)?
            };
            "findClass(LString;)LClass;" (from: &Class, name: Text) =>
                t.linker.find(from.loader, &crate::runtime::library::reflect::internal_name(t, &name)?)?;
            "defineClass([B)LClass;" (from: &Class, bytes: Obj) => {
                let file = ClassFile::read(super::charsets::bytes_of(bytes));
                if file.is_ok_and(|it| {
                    it.name().is_some_and(|it| descriptor::package(it) != descriptor::package(&from.name))
                }) {
                    return Err(t.unworded(ILLEGAL));
                }
                let class = define(t, from.loader, None, bytes, 0, bytes.slots.len() as i32)?;
                t.linker.link(class).map(|()| class)?
            };
            "ensureInitialized(LClass;)LClass;" (_: Obj, class: &Class) => {
                t.initialize(class, Rule::INIT_ON_REFLECTION)?;
                class
            };
        }
    }
}

fn virtual_call(class: &Class) -> Op {
    if class.is_interface() { Op::Invokeinterface } else { Op::Invokevirtual }
}

fn field_access(c: &Call, is_static: bool) -> Op {
    [[Op::Putfield, Op::Getfield], [Op::Putstatic, Op::Getstatic]][usize::from(is_static)]
        [usize::from(c.method.name.ends_with(b"Getter"))]
}

/// Resolves a handle as if it were a constant of the class `from`, with reflection's exceptions.
fn find<'w>(
    t: &Thread<'_, 'w>,
    from: &'w Class<'w>,
    behavior: Op,
    class: &'w Class<'w>,
    member: &[u8],
    of: Type<'w>,
) -> Exec<'w, Handle<'w>> {
    let (tag, descriptor) = match behavior {
        Op::Getfield | Op::Putfield | Op::Getstatic | Op::Putstatic => {
            (Tag::Fieldref, descriptor_of(of.result))
        }
        _ => (
            if class.is_interface() { Tag::InterfaceMethodref } else { Tag::Methodref },
            method_descriptor(&of),
        ),
    };
    let (linker, shown) = (
        t.linker,
        if tag == Tag::Fieldref { format!("/{}", name(of.result)?) } else { type_string(&of) },
    );
    let resolve = || {
        linker.check_class_access(from, class)?;
        linker.link(class)?;
        let target =
            Resolved { named: class, member: linker.look_up(class, tag, member, &descriptor)? };
        if member.starts_with(b"<") && (behavior != Op::New || target.member.class != class) {
            return Err(
                crate::verify::Fault::new(Rule::RESOLVE_NO_SUCH_METHOD, "an initializer").into()
            );
        }
        linker.check_member_access(from, class, target.member)?;
        linker.check_behavior(behavior, from, target)?;
        linker.constrain(target.member, from, Rule::CONSTRAINT_RESOLUTION)?;
        match target.member.is_polymorphic() {
            true => {
                Err(Stop::unsupported(format_args!("a method handle for {}", target.member)).into())
            }
            false => linker.handle_for(behavior, from, target, of),
        }
    };
    resolve().or_else(|failure: Failure| {
        let (exception, kind) = match failure.linkage_fault().map(|it| it.error) {
            None => return Err(failure.into()),
            Some(ErrorClass::NoSuchFieldError) => ("NoSuchFieldException", "field"),
            Some(ErrorClass::NoSuchMethodError) if behavior == Op::New => {
                ("NoSuchMethodException", "constructor")
            }
            Some(ErrorClass::NoSuchMethodError) => ("NoSuchMethodException", "method"),
            Some(_) => return Err(t.unworded("IllegalAccessException")),
        };
        let reference_kind = match behavior {
            Op::New => "newInvokeSpecial".into(),
            _ => ["field", "static", "virtual", "special", "interface"]
                .iter()
                .fold(behavior.mnemonic().to_owned(), |name, word| {
                    name.replace(word, &(word[..1].to_uppercase() + &word[1..]))
                }),
        };
        let member = Text::from(member).to_string_lossy();
        let thrown = t.error(
            exception,
            format_args!("no such {kind}: {}.{member}{shown}/{reference_kind}", name(class)?),
        );
        Err(t.caused(thrown, t.machine.exception(failure.into())?))
    })
}
