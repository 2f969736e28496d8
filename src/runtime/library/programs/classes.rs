//! Class, Modifier, and `java.lang.reflect.Array`.

use super::objects::{enum_constants, is_enum};
use super::prelude::*;
use crate::classfile::layout::Kind as Attribute;
use crate::runtime::class::Kind;
use crate::runtime::library::reflect::binary_name;
use crate::runtime::names::{dotted, type_name};

/// In the order in which `Modifier.toString` gives them.
const MODIFIERS: [(u16, &str); 12] = [
    (PUBLIC, "public"),
    (PROTECTED, "protected"),
    (PRIVATE, "private"),
    (ABSTRACT, "abstract"),
    (STATIC, "static"),
    (FINAL, "final"),
    (TRANSIENT, "transient"),
    (VOLATILE, "volatile"),
    (SYNCHRONIZED, "synchronized"),
    (NATIVE, "native"),
    (STRICT, "strictfp"),
    (INTERFACE, "interface"),
];

pub(super) fn declare(library: &mut Library) {
    library.add(INTERFACE, "java/lang/annotation/Annotation");
    methods! { library.open("Class"), t, c;
        PUBLIC => {
            "getName()LString;" (class: &Class) => { name(class)?; t.machine.intern(&binary_name(class), None)? };
            "getSimpleName()LString;" (class: &Class) => {
                name(class)?;
                // HotSpot looks whether the class is nested by resolving the one that encloses it.
                enclosing(t, class.element())?;
                simple_name(class)
            };
            "getCanonicalName()LString;" (class: &Class) => { name(class)?; canonical_name(class) };
            "getTypeName()LString;" (class: &Class) => { name(class)?; type_name(&descriptor_of(class)) };
            "descriptorString()LString;" (class: &Class) => { name(class)?; descriptor_of(class) };
            "getPackageName()LString;" (class: &Class) => match class.element() {
                element if element.is_primitive() => "java.lang".into(),
                element => { name(element)?; dotted(descriptor::package(&element.name)) }
            };
            "getPackage()LPackage;" (class: &Class) => {
                let (package, _) = (dotted(descriptor::package(&class.name)), name(class)?);
                let has_one = class.definition().is_some() && !(package.is_empty() && t.referee.before(9));
                has_one.then(|| t.make("Package", &[package.returned(t, c)?])).transpose()?
            };
            "toString()LString;" (class: &Class) => class_text(class)?;
            "desiredAssertionStatus()Z" () => false;
            "getModifiers()I" (class: &Class) => { name(class)?; modifiers(class) };
            "isEnum()Z" (class: &Class) => is_enum(class);
            "isRecord()Z" (class: &Class) => class.attribute(Attribute::Record).is_some();
            "isSealed()Z" (class: &Class) => own(c, class)?.attribute(Attribute::PermittedSubclasses).is_some();
            "isAnnotation()Z" (class: &Class) => class.is(ANNOTATION);
            "isSynthetic()Z" (class: &Class) => { name(class)?; modifiers(class) & SYNTHETIC != 0 };
            "isHidden()Z" (class: &Class) => class.hidden.get();
            "isAnonymousClass()Z" (class: &Class) => Nested::of(class).is_some_and(|it| it.name.is_none());
            "isLocalClass()Z" (class: &Class) => Nested::of(class).is_some_and(|it| it.name.is_some() && it.outer == 0);
            "isMemberClass()Z" (class: &Class) => Nested::of(own(c, class)?).is_some_and(|it| it.outer != 0);
            "getDeclaringClass()LClass;" (class: &Class) =>
                constant(t, class, Nested::of(own(c, class)?).map(|it| it.outer))?;
            "getEnclosingClass()LClass;" (class: &Class) => enclosing(t, own(c, class)?)?;
            "getEnclosingMethod()LMethod; getEnclosingConstructor()LConstructor;" (class: &Class) => {
                let outer = constant(t, class, class.attribute_index(Attribute::EnclosingMethod))?;
                let index = class.attribute(Attribute::EnclosingMethod).and_then(|mut it| it.u2().and(it.u2()).ok());
                let method = outer
                    .zip(index.and_then(|it| class.file().ok()?.name_and_type(it)))
                    .and_then(|(outer, it)| outer.method(it.0, it.1));
                method
                    .filter(|it| it.is_constructor() == c.is("getEnclosingConstructor"))
                    .map(|it| super::members::reflect(t, it))
                    .transpose()?
            };
            "getNestHost()LClass;" (class: &Class) => nest_host(t, own(c, class)?)?;
            "isNestmateOf(LClass;)Z" (class: &Class, other: &Class) => nest_host(t, class)? == nest_host(t, other)?;
            "getNestMembers()[LClass;" (class: &Class) => {
                let host = nest_host(t, own(c, class)?)?;
                Array([vec![host], listed(t, host, Attribute::NestMembers)?.unwrap_or_default()].concat())
            };
            "getPermittedSubclasses()[LClass;" (class: &Class) =>
                listed(t, own(c, class)?, Attribute::PermittedSubclasses)?.map(Array);
            "getDeclaredClasses()[LClass;" (class: &Class) => {
                let is_member =
                    |it: &[u16; 4]| class.file().is_ok_and(|file| file.class_name(it[1]) == Some(&class.name));
                let members =
                    inner_classes(own(c, class)?).filter(is_member).map(|it| t.linker.resolve_class(class, it[0]));
                Array(members.collect::<Result<Vec<_>, _>>()?)
            };
            "getInterfaces()[LClass;" (class: &Class) => Array(own(c, class)?.interfaces.clone());
            "getEnumConstants()[LObject;" (class: &Class) => enum_constants(t, class)?;
            "componentType()LClass;" (class: &Class) => class.component();
            "arrayType()LClass;" (class: &Class) => array_class(t, class)?;
            "asSubclass(LClass;)LClass;" (class: &Class, other: &Class) => match class.is_subtype_of(other) {
                true => class,
                false => return Err(t.error("ClassCastException", class_text(class)?)),
            };
        }
    }

    methods! { library.add(0, "Package").slots("name").bodiless(PUBLIC, &["equals(LObject;)Z hashCode()I"]), t, c;
        PUBLIC => {
            "getName()LString;" (this: Obj) => this.slot(0);
            "toString()LString;" (this: Obj) => t.joined(["package ", "", ""], [reference(this.slot(0))])?;
        }
    }

    let modifier = library.add(FINAL, "reflect/Modifier");
    modifier.method(PUBLIC | STATIC, "toString(I)LString;", |t, c| {
        t.string(&keywords(c.get::<i32>(0) as u16).join(" "))
    });
    methods! { modifier, t, c;
        PUBLIC | STATIC => {
            "is{Public,Protected,Private,Abstract,Static,Final,Transient,Volatile,Synchronized,Native,Strict,\
             Interface}(I)Z" (flags: u16) =>
                keywords(flags).iter().any(|it| it.as_bytes().starts_with(&c.method.name[2..].to_ascii_lowercase()));
        }
    }

    methods! { library.add(FINAL, "reflect/Array"), t, c;
        PUBLIC | STATIC => {
            "newInstance(LClass;I)LObject;" (class: &Class, length: Value) =>
                t.machine.array(array_class(t, class)?, &[length])?;
            "newInstance(LClass;[I)LObject;" (class: &Class, lengths: Vec<Value>) => {
                t.require(!lengths.is_empty(), ILLEGAL)?;
                t.machine.array(lengths.iter().try_fold(class, |it, _| array_class(t, it))?, &lengths)?
            };
            "getLength(LObject;)I" (array: Obj) => component_type(t, array).map(|_| array.slots.len())?;
            "get(LObject;I)LObject; getInt(LObject;I)I getLong(LObject;I)J getDouble(LObject;I)D getChar(LObject;I)C \
             getBoolean(LObject;I)Z" (array: Obj, at: i32) => {
                let (of, value) = (component_type(t, array)?, array.slot(component_index(t, array, at)?).copied());
                t.passed(value, of, t.linker.resolve_type(c.method.class, c.result())?)?
            };
            "set(LObject;ILObject;)V setInt(LObject;II)V setLong(LObject;IJ)V setDouble(LObject;ID)V"
            (array: Obj, at: i32, value: Any) => {
                let (of, at) = (component_type(t, array)?, component_index(t, array, at)?);
                array.set(at, t.passed(value.0, t.linker.resolve_type(c.method.class, value.1)?, of)?)
            };
        }
    }
}

/// Whether the real platform has a class of this very name.
pub(in crate::runtime) fn has_real_name<'w>(class: &'w Class<'w>) -> bool {
    let element = class.element();
    !matches!(element.kind, Kind::Core(_)) || !element.is(INTERNAL)
}

/// `Class.getName`
pub(super) fn name<'w>(class: &'w Class<'w>) -> Result<String, Stop> {
    match has_real_name(class) {
        true => Ok(binary_name(class).to_string_lossy()),
        false => Err(Stop::unsupported("the name of a class that is internal to the JDK")),
    }
}

/// A class whose declaration is the real one, as those of the core library need not be.
pub(super) fn own<'w>(c: &Call<'_, 'w>, class: &'w Class<'w>) -> Exec<'w, &'w Class<'w>> {
    match class.kind {
        Kind::Core(core) if !core.is_complete() => {
            Err(c.unsupported(format_args!("for {}", class.name)))
        }
        _ => Ok(class),
    }
}

pub(super) fn class_text<'w>(class: &'w Class<'w>) -> Result<String, Stop> {
    let kind = if class.is_interface() { "interface " } else { "class " };
    Ok([if class.is_primitive() { "" } else { kind }, &name(class)?].concat())
}

pub(super) fn descriptor_of(class: &Class) -> Text {
    match class.kind {
        Kind::Array(_) | Kind::Primitive => class.name.clone(),
        _ => Text::concat(&[b"L", &class.name, b";"]),
    }
}

pub(super) fn keywords(flags: u16) -> Vec<&'static str> {
    MODIFIERS.iter().filter(|(flag, _)| flags & flag != 0).map(|it| it.1).collect()
}

/// What the InnerClasses attribute of a class says of that class (4.7.6).
struct Nested {
    /// The index of the class of which it is a member, or 0.
    outer: u16,
    name: Option<String>,
    flags: u16,
}

fn inner_classes<'w>(class: &Class<'w>) -> impl Iterator<Item = [u16; 4]> + use<'w> {
    class.attribute(Attribute::InnerClasses).and_then(|mut it| it.rows().ok()).into_iter().flatten()
}

impl Nested {
    fn of(class: &Class) -> Option<Nested> {
        Nested::named(class, &class.name)
    }

    fn named(class: &Class, wanted: &[u8]) -> Option<Nested> {
        let file = class.file().ok()?;
        let [_, outer, name, flags] =
            inner_classes(class).find(|it| file.class_name(it[0]) == Some(wanted))?;
        Some(Nested {
            outer,
            name: file.utf8(name).map(|it| Text::from(it).to_string_lossy()),
            flags,
        })
    }
}

pub(super) fn simple_name<'w>(class: &'w Class<'w>) -> String {
    let (element, binary) = (class.element(), binary_name(class.element()).to_string_lossy());
    let separators: &[char] = if element.is_derived() { &['.'] } else { &['.', '$'] };
    let top_level = || binary.rsplit(separators).next().unwrap_or_default().to_owned();
    let name = Nested::of(element).map_or_else(top_level, |it| it.name.unwrap_or_default());
    name + &"[]".repeat(descriptor::dimensions(&class.name))
}

pub(super) fn canonical_name<'w>(class: &'w Class<'w>) -> Option<String> {
    let (element, mut suffix) = (class.element(), "[]".repeat(descriptor::dimensions(&class.name)));
    if !element.is_derived() {
        return Some(binary_name(element).to_string_lossy().replace('$', ".") + &suffix);
    }
    let mut top = &*element.name;
    // The table of a class lists those that enclose it, and a cycle among them ends with it.
    for _ in inner_classes(element) {
        let Some(nested) = Nested::named(element, top) else { break };
        (top, suffix) =
            (element.file().ok()?.class_name(nested.outer)?, format!(".{}{suffix}", nested.name?));
    }
    (!element.hidden.get()).then(|| dotted(top).to_string_lossy() + &suffix)
}

fn modifiers<'w>(class: &'w Class<'w>) -> u16 {
    let element = class.element();
    let flags = Nested::of(element).map_or(element.flags, |it| it.flags) & !SUPER;
    if class.definition().is_some() { flags } else { flags & ACCESS | ABSTRACT | FINAL }
}

fn constant<'w>(
    t: &Thread<'_, 'w>,
    class: &'w Class<'w>,
    index: Option<u16>,
) -> Exec<'w, Option<&'w Class<'w>>> {
    Ok(index.filter(|&it| it != 0).map(|it| t.linker.resolve_class(class, it)).transpose()?)
}

fn enclosing<'w>(t: &Thread<'_, 'w>, class: &'w Class<'w>) -> Exec<'w, Option<&'w Class<'w>>> {
    let outer = || Nested::of(class).map(|it| it.outer);
    constant(t, class, class.attribute_index(Attribute::EnclosingMethod).or_else(outer))
}

fn nest_host<'w>(t: &Thread<'_, 'w>, class: &'w Class<'w>) -> Exec<'w, &'w Class<'w>> {
    Ok(constant(t, class, class.attribute_index(Attribute::NestHost))?.unwrap_or(class))
}

fn listed<'w>(
    t: &Thread<'_, 'w>,
    class: &'w Class<'w>,
    attribute: Attribute,
) -> Exec<'w, Option<Vec<&'w Class<'w>>>> {
    let rows = class.attribute(attribute).and_then(|mut it| it.rows().ok());
    Ok(rows.map(|rows| rows.map(|[it]| t.linker.resolve_class(class, it)).collect()).transpose()?)
}

fn array_class<'w>(t: &Thread<'_, 'w>, component: &'w Class<'w>) -> Exec<'w, &'w Class<'w>> {
    let is_legal = component.primitive() != b"V" && descriptor::dimensions(&component.name) < 255;
    t.require(is_legal, ILLEGAL)?;
    Ok(t.linker.array_of(component)?)
}

fn component_type<'w>(t: &Thread<'_, 'w>, array: Obj<'w>) -> Exec<'w, &'w Class<'w>> {
    array.class.component().ok_or_else(|| t.error(ILLEGAL, "Argument is not an array"))
}

fn component_index<'w>(t: &Thread<'_, 'w>, array: Obj<'w>, at: i32) -> Exec<'w, usize> {
    t.require((at as usize) < array.slots.len(), "ArrayIndexOutOfBoundsException")
        .map(|()| at as usize)
}
