//! ClassLoader, which a program may extend.

use super::charsets::bytes_of;
use super::output::byte_array;
use super::prelude::*;
use crate::case::LoaderId;
use crate::classfile::ClassFile;
use crate::rules::Rule;
use crate::runtime::exec::Machine;
use crate::runtime::library::reflect::{internal_name, loader_object};
use crate::runtime::library::{NOT_FOUND, in_platform};
use crate::runtime::link::{Answer, Loader};
use crate::runtime::names::{dotted, replace};
use crate::verify::Fault;

const LOAD: &str = "ClassLoader.loadClass(LString;Z";
/// The classes of the platform and the application loader, from Java 9 and before it.
const BUILT_IN: [[&str; 2]; 2] = [
    [
        "jdk/internal/loader/ClassLoaders$PlatformClassLoader",
        "jdk/internal/loader/ClassLoaders$AppClassLoader",
    ],
    ["sun/misc/Launcher$ExtClassLoader", "sun/misc/Launcher$AppClassLoader"],
];

type Own<'w> = &'w Loader<'w>;

impl<'w> Argument<'w> for Own<'w> {
    fn take(arguments: &mut Arguments<'_, 'w>, t: &mut Thread<'_, 'w>) -> Exec<'w, Self> {
        Ok(Obj::take(arguments, t)?.loader()?)
    }
}

pub(super) fn declare(library: &mut Library) {
    methods! { library.open("ClassLoader").slots("name"), t, c;
        PROTECTED => {
            "<init>()V" (this: Obj) => create(t, this, Some(t.linker.loader(LoaderId::APP)?))?;
            "<init>(LClassLoader;)V" (this: Obj, parent: Option<Own>) => create(t, this, parent)?;
            "<init>(LString;LClassLoader;)V" (this: Obj, name: Value, parent: Option<Own>) => {
                this.set(0, name);
                create(t, this, parent)?
            };
            "loadClass(LString;Z)LClass;" (this: Obj, name: Obj) => match this.loader()?.ordinal() {
                Some(_) => t.synchronized(this, |t| delegate(t, this, name))?,
                None => built_in(t, this.loader()?, name)?,
            };
            "findClass(LString;)LClass;" (_: Obj, name: String) => t.error(NOT_FOUND, name);
            "getClassLoadingLock(LString;)LObject;" (this: Obj) => this;
        }
        PROTECTED | FINAL => {
            "findLoadedClass(LString;)LClass;" (loader: Own, name: Option<Text>) =>
                name.and_then(|it| loaded(loader, &it));
            "findSystemClass(LString;)LClass;" (_: Obj, name: Obj) =>
                built_in(t, t.linker.loader(LoaderId::APP)?, name)?;
            "resolveClass(LClass;)V" (_: Obj, _: Obj) => ();
            "defineClass([BII)LClass;" (loader: Own, bytes: Obj, offset: i32, count: i32) =>
                define(t, loader, None, bytes, offset, count)?;
            "defineClass(LString;[BII{,Ljava/security/ProtectionDomain;})LClass;"
            (loader: Own, name: Option<Text>, bytes: Obj, offset: i32, count: i32) =>
                define(t, loader, name, bytes, offset, count)?;
        }
        PROTECTED | STATIC => { "registerAsParallelCapable()Z" () => true; }
        PUBLIC => {
            "loadClass(LString;)LClass;" (this: Value, name: Value) => t.send(LOAD, &[this, name, false.into()])?;
            "getName()LString;" (this: Obj) => match this.loader()? {
                loader if loader.ordinal().is_none() => t.string(&loader.id.to_string())?,
                _ => this.slot(0).copied(),
            };
            "getResourceAsStream(LString;)LInputStream;" (loader: Own, name: Text) => resource(t, c, loader, &name)?;
            "getResource(LString;)LURL;" (loader: Own, name: Text) =>
                resource(t, c, loader, &name)?.map(|it| t.make("URL", &[it.slot(0)])).transpose()?;
        }
        PUBLIC | STATIC => {
            "getSystemClassLoader()LClassLoader;" () => loader_object(t, t.linker.loader(LoaderId::APP)?)?;
            "getPlatformClassLoader()LClassLoader;" () => loader_object(t, t.linker.loader(LoaderId::PLATFORM)?)?;
            "getSystemResourceAsStream(LString;)LInputStream;" (name: Text) =>
                resource(t, c, t.linker.loader(LoaderId::APP)?, &name)?;
        }
    }
    let url = library.add(FINAL, "java/net/URL : Serializable").slots("bytes");
    methods! { url.bodiless(PUBLIC, &["toString()LString; equals(LObject;)Z hashCode()I"]), t, c;
        PUBLIC => { "openStream()LInputStream;" (this: Obj) => open(t, non_null(this.slot(0))?)?; }
    }
    for name in BUILT_IN.as_flattened() {
        library.class(0, name, &["ClassLoader"]);
    }
    methods! { library.open("Class"), t, c;
        PUBLIC => {
            "getResourceAsStream(LString;)LInputStream; getResource(LString;)LURL;" (class: &Class, name: Text) => {
                let name = match (name.strip_prefix(b"/"), descriptor::package(&class.element().name)) {
                    (Some(absolute), _) => absolute.into(),
                    (None, b"") => name,
                    (None, package) => Text::concat(&[package, b"/", &name]),
                };
                let loader = loader_object(
                    t,
                    if class.loader == t.linker.bootstrap { t.linker.loader(LoaderId::APP)? } else { class.loader },
                )?;
                let selector =
                    if c.is("getResource") { "ClassLoader.getResource" } else { "ClassLoader.getResourceAsStream" };
                t.send(selector, &[loader, name.returned(t, c)?])?
            };
        }
    }
}

pub(in crate::runtime::library) fn built_in_loader_class(
    t: &Thread,
    loader: &Loader,
) -> &'static str {
    BUILT_IN[usize::from(t.referee.before(9))][usize::from(loader.id == LoaderId::APP)]
}

fn create<'w>(t: &Thread<'_, 'w>, object: Obj<'w>, parent: Option<Own<'w>>) -> Exec<'w, ()> {
    t.machine.occupy(32)?;
    let loader = t.linker.hosted_loader(object, parent.unwrap_or(t.linker.bootstrap));
    object.adopt(Payload::Loader(loader));
    t.machine.process()?.loaders.borrow_mut().push(loader);
    Ok(())
}

fn loaded<'w>(loader: Own<'w>, name: &[u8]) -> Option<&'w Class<'w>> {
    loader.loaded(&replace(name, b'.', b'/')).filter(|_| !name.contains(&b'/'))
}

fn built_in<'w>(t: &Thread<'_, 'w>, loader: Own<'w>, name: Obj<'w>) -> Exec<'w> {
    match t.linker.ask(loader, &internal_name(t, &name.text()?)?)? {
        Answer::Class(class) => Ok(t.machine.mirror(class)?.into()),
        _ => Err(t.error(NOT_FOUND, lossy(name.units()?))),
    }
}

/// The three steps that `loadClass` documents.
fn delegate<'w>(t: &mut Thread<'_, 'w>, this: Obj<'w>, name: Obj<'w>) -> Exec<'w> {
    let loader = *this.loader()?;
    if let Some(class) = loaded(loader, &name.text()?) {
        return Ok(t.machine.mirror(class)?.into());
    }
    let inherited = match loader_object(t, loader.parent.unwrap_or(t.linker.bootstrap))? {
        parent @ Value::Object(_) => t.send(LOAD, &[parent, name.into(), false.into()]),
        _ => built_in(t, t.linker.bootstrap, name),
    };
    match inherited {
        Err(Abrupt::Thrown(exception)) if exception.is_a(NOT_FOUND) => {}
        Ok(class) if class.object().is_none() => {}
        result => return result,
    }
    t.send("ClassLoader.findClass", &[this.into(), name.into()])
}

pub(super) fn define<'w>(
    t: &Thread<'_, 'w>,
    loader: Own<'w>,
    name: Option<Text>,
    bytes: Obj<'w>,
    offset: i32,
    count: i32,
) -> Exec<'w, &'w Class<'w>> {
    if let Some(name) = name.as_ref().filter(|it| it.contains(&b'/') || it.starts_with(b"[")) {
        return Err(t.error(
            "NoClassDefFoundError",
            format_args!("IllegalName: {}", name.to_string_lossy()),
        ));
    }
    let range =
        t.span(Some(offset), Some(count), bytes.slots.len(), "ArrayIndexOutOfBoundsException")?;
    t.afford(8 * range.len())?;
    let (name, bytes) = (name.map(|it| replace(&it, b'.', b'/')), &bytes_of(bytes)[range]);
    t.linker.define_bytes(loader, name.clone(), bytes.into()).map_err(|failure| {
        let own = failure.linkage_fault().filter(|it| it.needed_by.is_none());
        match own.and_then(|fault| Some((fault.error, message(t, loader, fault, bytes)?))) {
            Some((error, message)) => t.error(error.internal_name(), message),
            None => failure.into(),
        }
    })
}

/// HotSpot's message for the commonest faults of `defineClass`.
fn message<'w>(t: &Thread<'_, 'w>, loader: Own<'w>, fault: &Fault, bytes: &[u8]) -> Option<String> {
    let name = || fault.class.as_ref().map(Text::to_string_lossy);
    let number = |at: usize| Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    Some(match fault.rule {
        _ if bytes.len() < 8 || fault.rule == Rule::CLASS_TRUNCATED => {
            "Truncated class file".into()
        }
        Rule::CLASS_MAGIC => {
            format!(
                "Incompatible magic value {} in class file {}",
                u32::from_be_bytes(*bytes.first_chunk()?),
                name()?
            )
        }
        Rule::DERIVE_WRONG_NAME => {
            let own = Text::from(ClassFile::read(bytes).ok()?.name()?).to_string_lossy();
            format!("{} (wrong name: {own})", name()?)
        }
        Rule::VERSION_MAJOR if number(6)? > 45 => format!(
            "{} has been compiled by a more recent version of the Java Runtime (class file version {}.{}), \
             this version of the Java Runtime only recognizes class file versions up to {}.0",
            name()?,
            number(6)?,
            number(4)?,
            t.referee.arbiter.release().major()
        ),
        Rule::LOAD_DUPLICATE_DEFINITION if !t.referee.before(17) => {
            let earlier = loader
                .loaded(fault.class.as_ref()?)
                .filter(|it| it.loader == loader && !it.is(ABSTRACT))?;
            let (own, parent) = (title(t.machine, loader)?, title(t.machine, loader.parent?)?);
            let class = dotted(&earlier.name).to_string_lossy();
            let parent = if loader.ordinal().is_some() {
                format!(", parent loader {parent}")
            } else {
                String::new()
            };
            format!(
                "loader {own} attempted duplicate class definition for {class}. \
                 ({class} is in unnamed module of loader {own}{parent})"
            )
        }
        _ => return None,
    })
}

/// How HotSpot's messages name a loader.
pub(in crate::runtime) fn title<'w>(machine: &Machine<'w>, loader: Own<'w>) -> Option<String> {
    let Some(object) = loader.ordinal().and(loader.object.get()) else {
        return Some(format!("'{}'", loader.id));
    };
    let name = match object.slot(0).object() {
        Some(name) => format!("'{}'", lossy(name.units().ok()?)),
        None => dotted(&object.class.name).to_string_lossy(),
    };
    Some(format!("{name} @{:x}", machine.identity_hash(object)))
}

/// A class file of the class path, if the loader delegates to the application loader.
fn resource<'w>(
    t: &Thread<'_, 'w>,
    c: &Call<'_, 'w>,
    loader: Own<'w>,
    name: &Text,
) -> Exec<'w, Option<Obj<'w>>> {
    let class = name.strip_suffix(b".class").filter(|it| !in_platform(it));
    let mut chain = std::iter::successors(Some(loader), |it| it.parent);
    let finds_its_own = |it: Own<'w>| {
        let mut classes = it
            .object
            .get()
            .into_iter()
            .flat_map(|it| it.class.lineage())
            .filter(|it| it.is_derived());
        classes.any(|class| {
            class.methods().any(|it| matches!(it.name, b"getResource" | b"findResource"))
        })
    };
    let Some(class) = class.filter(|_| !chain.clone().any(finds_its_own)) else {
        return Err(c.unsupported(format_args!("for {name}")));
    };
    let bytes = match chain.any(|it| it.id == LoaderId::APP) {
        true => t.machine.process()?.program.class_path.class_file(class).map_err(Stop::because)?,
        false => None,
    };
    bytes.map(|bytes| open(t, byte_array(t, &bytes)?)).transpose()
}

fn open<'w>(t: &Thread<'_, 'w>, bytes: Obj<'w>) -> Exec<'w, Obj<'w>> {
    t.make("Resource", &[bytes.into(), 0.into(), (bytes.slots.len() as i32).into()])
}
