//! Field, Method, Constructor and RecordComponent, and the methods of Class that find them.

use super::access::{assign, check_access, invoke, may_access, prepare};
use super::classes::{keywords, name, own};
use super::objects::is_enum;
use super::prelude::*;
use crate::classfile::Op;
use crate::classfile::layout::Kind as Attribute;
use crate::rules::Rule;
use crate::runtime::class::Kind;
use crate::runtime::library::{self, lang::string_hash};
use crate::runtime::link::MethodType;
use crate::runtime::names::{dotted, mentioned_in, signature, type_name};

/// The slot that `setAccessible` sets.
pub(super) const ACCESSIBLE: usize = 0;

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("Class"), t, c;
        PUBLIC => {
            "get{,Declared}{Fields()[LField;,Methods()[LMethod;,Constructors()[LConstructor;}" (class: &Class) => {
                for it in class.supertypes().take(if is_inherited(c) { usize::MAX } else { 1 }) {
                    own(c, it)?;
                }
                Array(candidates(t, c, class)?.into_iter().map(|it| reflect(t, it)).collect::<Exec<Vec<_>>>()?)
            };
            "get{,Declared}Field(LString;)LField;" (class: &Class, wanted: Text) => find(t, c, class, &wanted, None)?;
            "getRecordComponents()[LRecordComponent;" (class: &Class) => record_components(t, class)?.map(Array);
        }
        PUBLIC | VARARGS => {
            "get{,Declared}Method(LString;[LClass;)LMethod;" (class: &Class, wanted: Text, types: Option<Vec<Value>>) =>
                find(t, c, class, &wanted, Some(classes(&types.unwrap_or_default())?))?;
            "get{,Declared}Constructor([LClass;)LConstructor;" (class: &Class, types: Option<Vec<Value>>) =>
                find(t, c, class, b"<init>", Some(classes(&types.unwrap_or_default())?))?;
        }
    }
    library
        .add(INTERFACE, "reflect/Member")
        .abstracts("getName()LString; getModifiers()I getDeclaringClass()LClass; isSynthetic()Z");
    methods! { library.add(0, "reflect/AccessibleObject").slots("override"), t, c;
        PUBLIC => {
            "setAccessible(Z)V" (this: Obj, flag: bool) => this.set(ACCESSIBLE, flag.into());
            "trySetAccessible()Z" (this: Obj) => { this.set(ACCESSIBLE, true.into()); true };
            "isAccessible()Z" (this: Obj) => this.slot(ACCESSIBLE).get::<bool>();
            "canAccess(LObject;)Z" (this: Obj) => may_access(t, this)?;
            "getName()LString;" (member: Member) => t.machine.intern(&member_name(member), None)?;
            "getDeclaringClass()LClass;" (member: Member) => own(c, member.class)?;
            "getModifiers()I" (member: Member) => { own(c, member.class)?; member.flags };
            "isSynthetic()Z" (member: Member) => member.is(SYNTHETIC);
            "toString()LString;" (member: Member) => member_text(declared(c, member)?);
            "equals(LObject;)Z" (member: Member, other: Option<Obj>) =>
                other
                    .filter(|it| it.class == c.reference(0).map_or(it.class, |it| it.class))
                    .and_then(|it| it.member().ok())
                    .is_some_and(|it| it.class == member.class && it.index == member.index);
            "hashCode()I" (member: Member) => {
                let hash = |text: Text| string_hash(text.units());
                hash(dotted(&member.class.name)) ^ if member.is_constructor() { 0 } else { hash(member.name.into()) }
            };
        }
    }
    methods! { library.add(FINAL, "reflect/Field < AccessibleObject : Member"), t, c;
        PUBLIC => {
            "getType()LClass;" (field: Member) => types(t, field)?.result;
            "isEnumConstant()Z" (field: Member) => field.is(ENUM);
            "get(LObject;)LObject; getBoolean(LObject;)Z getByte(LObject;)B getChar(LObject;)C getShort(LObject;)S \
             getInt(LObject;)I getLong(LObject;)J getFloat(LObject;)F getDouble(LObject;)D"
            (this: Obj, object: Value) => {
                let (field, operands) = prepare(t, this, object)?;
                let value =
                    t.access_field(if field.is(STATIC) { Op::Getstatic } else { Op::Getfield }, field, &operands)?;
                t.passed(value, types(t, field)?.result, types(t, c.method)?.result)?
            };
            "set(LObject;LObject;)V setBoolean(LObject;Z)V setByte(LObject;B)V setChar(LObject;C)V \
             setShort(LObject;S)V setInt(LObject;I)V setLong(LObject;J)V setFloat(LObject;F)V setDouble(LObject;D)V"
            (this: Obj, object: Value, value: Any) => assign(t, c, this, object, value)?;
        }
    }
    methods! { library.add(ABSTRACT, "reflect/Executable < AccessibleObject : Member"), t, c;
        PUBLIC => {
            "getParameterTypes()[LClass;" (method: Member) => Array(types(t, method)?.parameters);
            "getParameterCount()I" (method: Member) => descriptor::parameters(method.descriptor).count();
            "getExceptionTypes()[LClass;" (method: Member) =>
                Array(
                    thrown(method)
                        .iter()
                        .map(|it| t.linker.load(method.class.loader, it))
                        .collect::<Result<Vec<_>, _>>()?,
                );
            "isVarArgs()Z" (method: Member) => method.is(VARARGS);
        }
    }
    methods! { library.add(FINAL, "reflect/Method < Executable"), t, c;
        PUBLIC => {
            "getReturnType()LClass;" (method: Member) =>
                t.linker.load_type(method.class.loader, descriptor::parameters(method.descriptor).result())?;
            "isBridge()Z" (method: Member) => method.is(BRIDGE);
            "isDefault()Z" (method: Member) => is_default(method);
        }
        PUBLIC | VARARGS => {
            "invoke(LObject;[LObject;)LObject;" (this: Obj, object: Value, arguments: Option<Vec<Value>>) => {
                let (method, operands) = prepare(t, this, object)?;
                let result = invoke(t, method, operands, &arguments.unwrap_or_default())?;
                t.convert(result, types(t, method)?.result, t.class("Object")?)?
            };
        }
    }
    methods! { library.add(FINAL, "reflect/Constructor < Executable"), t, c;
        PUBLIC | VARARGS => {
            "newInstance([LObject;)LObject;" (this: Obj, arguments: Option<Vec<Value>>) => {
                let (constructor, class) = (*this.member()?, this.member()?.class);
                check_access(t, this)?;
                if is_enum(class) {
                    return Err(t.error(ILLEGAL, "Cannot reflectively create enum objects"));
                }
                t.require(!class.is(ABSTRACT), "InstantiationException")?;
                t.initialize(class, Rule::INIT_ON_REFLECTION)?;
                let object = t.machine.instance(class)?;
                invoke(t, constructor, vec![object.into()], &arguments.unwrap_or_default())?;
                object
            };
        }
    }
    methods! { library.add(FINAL, "reflect/RecordComponent"), t, c;
        PUBLIC => {
            "getName()LString;" (field: Member) => t.machine.intern(field.name, None)?;
            "getType()LClass;" (field: Member) => types(t, field)?.result;
            "getDeclaringRecord()LClass;" (field: Member) => field.class;
            "getAccessor()LMethod;" (field: Member) =>
                field
                    .class
                    .method(field.name, &[b"()", field.descriptor].concat())
                    .map(|it| reflect(t, it))
                    .transpose()?;
            "toString()LString;" (field: Member) =>
                format!("{} {}", type_name(field.descriptor), member_name(field).to_string_lossy());
        }
    }
}

pub(super) fn classes<'w>(mirrors: &[Value<'w>]) -> Exec<'w, Vec<&'w Class<'w>>> {
    mirrors.iter().map(|&it| Ok(*non_null(it)?.represented()?)).collect()
}

/// A member that is declared in a class file. The core library's flags need not be the real ones.
fn declared<'w>(c: &Call<'_, 'w>, member: Member<'w>) -> Exec<'w, Member<'w>> {
    let is_certain = member.class.is_derived() || member.is_constructor();
    is_certain.then_some(member).ok_or_else(|| c.unsupported(format_args!("for {member}")))
}

fn is_default(method: Member) -> bool {
    method.class.is_interface() && method.flags & (PUBLIC | ABSTRACT | STATIC) == PUBLIC
}

/// The types in a member's descriptor. A field's is the result.
pub(super) fn types<'w>(t: &Thread<'_, 'w>, member: Member<'w>) -> Exec<'w, MethodType<'w>> {
    Ok(MethodType::of(member.descriptor, |of| t.linker.load_type(member.class.loader, of))?)
}

pub(super) fn reflect<'w>(t: &Thread<'_, 'w>, member: Member<'w>) -> Exec<'w, Obj<'w>> {
    let executable = if member.is_constructor() { "Constructor" } else { "Method" };
    t.wrap(if member.is_field() { "Field" } else { executable }, Payload::Member(member.into()))
}

/// Whether a query of Class takes in the members of supertypes.
fn is_inherited(c: &Call) -> bool {
    !c.method.name.starts_with(b"getDeclared") && !c.method.name.starts_with(b"getConstructor")
}

/// The members among which a query of Class looks, in the order of their declarations.
fn candidates<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    class: &'w Class<'w>,
) -> Exec<'w, Vec<Member<'w>>> {
    t.linker.link(class)?;
    let asks_for = |word: &str| memchr::memmem::find(c.method.name, word.as_bytes()).is_some();
    let (fields, constructors, declared) =
        (asks_for("Field"), asks_for("Constructor"), asks_for("Declared"));
    let interfaces = class.all_interfaces.iter().rev().copied();
    let superclasses = class.lineage().skip(1).filter(|_| !class.is_interface());
    let supertypes: Vec<_> = if fields {
        interfaces.chain(superclasses).collect()
    } else {
        superclasses.chain(interfaces).collect()
    };
    let mut found: Vec<Member<'w>> = Vec::new();
    for owner in [class].into_iter().chain(supertypes.into_iter().filter(|_| is_inherited(c))) {
        let mut members: Vec<_> =
            if fields { owner.fields().collect() } else { owner.methods().collect() };
        members.retain(|it| {
            let is_hidden = owner != class
                && !fields
                && (owner.is_interface() && it.is(STATIC)
                    || found.iter().any(|by| (by.name, by.descriptor) == (it.name, it.descriptor)));
            (it.is(PUBLIC) || declared && owner.is_derived())
                && it.name != b"<clinit>"
                && it.is_constructor() == constructors
                && !is_hidden
        });
        members.sort_by_key(|it| it.index);
        found.extend(members);
    }
    // A JVM makes an object for each of them, and so loads the classes that they mention.
    for member in &found {
        let thrown = if member.is_field() { Vec::new() } else { thrown(*member) };
        let names = mentioned_in(member.descriptor).chain(thrown);
        for name in names.filter(|it| library::find(it, t.referee).is_ok()) {
            t.linker.load(member.class.loader, name)?;
        }
    }
    Ok(found)
}

fn find<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    class: &'w Class<'w>,
    wanted: &[u8],
    parameters: Option<Vec<&'w Class<'w>>>,
) -> Exec<'w, Obj<'w>> {
    let descriptors: Vec<_> =
        parameters.iter().flatten().map(|it| super::classes::descriptor_of(it)).collect();
    let mut found = candidates(t, c, class)?;
    found.retain(|it| {
        it.name == wanted
            && (it.is_field()
                || descriptor::parameters(it.descriptor).eq(descriptors.iter().map(|it| &**it)))
    });
    // A bridge gives way to the method with the more specific result.
    found.sort_by_key(|it| !it.is_field() && it.is(BRIDGE));
    if let Some(&member) = found.first()
        && (member.is_field() || Some(types(t, member)?.parameters) == parameters)
    {
        return reflect(t, member);
    }
    let omits = |it: &Class<'w>| match it.kind {
        Kind::Core(core) => !core.is_complete() && (it == class || core.may_omit(wanted)),
        _ => false,
    };
    let wanted = Text::from(wanted);
    if class.supertypes().take(if is_inherited(c) { usize::MAX } else { 1 }).any(omits) {
        return Err(c.unsupported(format_args!("for {}.{wanted}", class.name)));
    }
    let Some(parameters) = parameters else {
        return Err(t.error("NoSuchFieldException", wanted.to_string_lossy()));
    };
    let names = parameters.into_iter().map(name).collect::<Result<Vec<_>, _>>()?;
    let names = names.join(if t.referee.before(12) { ", " } else { "," });
    Err(t.error(
        "NoSuchMethodException",
        format_args!("{}.{}({names})", name(class)?, wanted.to_string_lossy()),
    ))
}

/// The fields that the components of a record class stand for (4.7.30).
fn record_components<'w>(
    t: &Thread<'_, 'w>,
    class: &'w Class<'w>,
) -> Exec<'w, Option<Vec<Obj<'w>>>> {
    let Some(mut table) = class.attribute(Attribute::Record) else { return Ok(None) };
    let (file, count) = (class.file()?, table.u2().unwrap_or(0));
    let mut next = || {
        let (name, descriptor) = (table.u2().ok()?, table.u2().ok()?);
        table.attributes().ok()?;
        class.field(file.utf8(name)?, file.utf8(descriptor)?)
    };
    (0..count)
        .map_while(|_| next())
        .map(|it| t.wrap("RecordComponent", Payload::Member(it.into())))
        .collect::<Exec<_>>()
        .map(Some)
}

fn member_name(member: Member) -> Text {
    if member.is_constructor() { dotted(&member.class.name) } else { member.name.into() }
}

/// The names in a method's Exceptions attribute (4.7.5).
pub(super) fn thrown<'w>(method: Member<'w>) -> Vec<&'w [u8]> {
    let names = || {
        let file = method.class.file().ok()?;
        method
            .attribute("Exceptions")?
            .rows()
            .ok()?
            .map(|[it]| file.class_name(it))
            .collect::<Option<Vec<_>>>()
    };
    names().unwrap_or_default()
}

fn member_text(member: Member) -> String {
    let flags = if member.is_field() { member.flags } else { member.flags & !(BRIDGE | VARARGS) };
    let mut words: Vec<String> = keywords(flags).into_iter().map(String::from).collect();
    let (class, name) =
        (dotted(&member.class.name).to_string_lossy(), member_name(member).to_string_lossy());
    if member.is_field() {
        words.extend([type_name(member.descriptor), format!("{class}.{name}")]);
        return words.join(" ");
    }
    let parameters = signature(member.descriptor, ",");
    words.extend(is_default(member).then(|| "default".into()));
    match member.is_constructor() {
        true => words.push(class + &parameters),
        false => words.extend([
            type_name(descriptor::parameters(member.descriptor).result()),
            format!("{class}.{name}{parameters}"),
        ]),
    }
    let thrown: Vec<_> =
        thrown(member).into_iter().map(|it| dotted(it).to_string_lossy()).collect();
    words.extend((!thrown.is_empty()).then(|| format!("throws {}", thrown.join(","))));
    words.join(" ")
}
