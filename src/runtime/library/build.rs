//! Declaring core classes.
//!
//! A class is declared by its full name, or by its name within `java/lang/`. Elsewhere its simple
//! name will do. A signature is a name and a descriptor, and one string may hold several. In a
//! signature, `{I,J}` stands for each of the alternatives, and a later `%` for the same one.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Body, CoreClass, Omitted};
use crate::classfile::flags::{ABSTRACT, INTERFACE, PRIVATE, PUBLIC, SUPER};
use crate::classfile::model::{Class, Const, Member};
use crate::classfile::{Text, descriptor};
use crate::rules::{Arbiter, Dialect, Release};
use crate::verify::{Definition, Environment, Fault, Origin, Parsed};

/// The classes that have been declared.
#[derive(Default)]
pub(super) struct Library(Vec<Declaration>);

pub(super) struct Declaration {
    name: String,
    flags: u16,
    /// The superclass comes first.
    supertypes: Vec<&'static str>,
    fields: Vec<(u16, &'static str, &'static str)>,
    methods: Vec<(u16, String, Option<Body>)>,
    since: Release,
    omitted: Omitted,
}

impl Library {
    /// Starts a public class, of which the real one may have any other members.
    pub fn class(
        &mut self,
        flags: u16,
        name: &str,
        supertypes: &[&'static str],
    ) -> &mut Declaration {
        self.0.push_mut(Declaration {
            name: in_full(name),
            flags: flags | PUBLIC | if flags & INTERFACE == 0 { SUPER } else { ABSTRACT },
            supertypes: supertypes.into(),
            fields: Vec::new(),
            methods: Vec::new(),
            since: Release(0),
            omitted: Omitted::Unknown,
        })
    }

    /// Starts a public interface.
    pub fn interface(&mut self, name: &str) -> &mut Declaration {
        self.class(INTERFACE, name, &["Object"])
    }

    /// Starts a class or interface that is given as `Name < Superclass : Interface Interface`.
    pub fn add(&mut self, flags: u16, header: &'static str) -> &mut Declaration {
        let (head, interfaces) = header.split_once(" : ").unwrap_or((header, ""));
        let (name, superclass) = head.split_once(" < ").unwrap_or((head, "Object"));
        let supertypes: Vec<_> =
            [superclass].into_iter().chain(interfaces.split_whitespace()).collect();
        self.class(flags, name, &supertypes)
    }

    /// A class that has been started, by its simple name.
    pub fn open(&mut self, name: &str) -> &mut Declaration {
        let name = simple(name);
        let found =
            self.0.iter_mut().find(|it| it.name.ends_with(name) && simple(&it.name) == name);
        found.expect("a class is started before it is opened")
    }

    pub fn build(self, is_for_programs: bool) -> Classes {
        let names = self.0.iter().map(|it| (simple(&it.name).into(), it.name.clone())).collect();
        let pending = self.0.into_iter().map(|it| (it.name.clone(), it)).collect();
        let mut classes = Classes { built: HashMap::default(), names, pending, is_for_programs };
        while let Some(name) = classes.pending.keys().next().cloned() {
            classes.build(&name);
        }
        classes
    }
}

impl Declaration {
    pub fn since(&mut self, release: u16) -> &mut Self {
        self.since = Release(release);
        self
    }

    /// Adds a superinterface.
    pub fn implementing(&mut self, interface: &'static str) -> &mut Self {
        self.supertypes.push(interface);
        self
    }

    pub fn field(&mut self, flags: u16, name: &'static str, descriptor: &'static str) -> &mut Self {
        self.fields.push((flags, name, descriptor));
        self
    }

    /// Adds fields of one type.
    pub fn fields(
        &mut self,
        flags: u16,
        names: &'static str,
        descriptor: &'static str,
    ) -> &mut Self {
        names.split_whitespace().fold(self, |class, name| class.field(flags, name, descriptor))
    }

    /// Adds fields that only the bodies use, and that hold values of any type.
    pub fn slots(&mut self, names: &'static str) -> &mut Self {
        self.fields(PRIVATE, names, "LObject;")
    }

    /// Adds methods with one body. Each takes the place of an earlier one with its signature.
    pub fn method(&mut self, flags: u16, signatures: &str, body: Body) -> &mut Self {
        signatures.split_whitespace().for_each(|it| self.expand(flags, it.into(), Some(body)));
        self
    }

    /// Adds methods that are abstract, or that the reference cannot run.
    pub fn bodiless(&mut self, flags: u16, signatures: &[&str]) -> &mut Self {
        let each = signatures.iter().flat_map(|it| it.split_whitespace());
        each.for_each(|it| self.expand(flags, it.into(), None));
        self
    }

    /// Adds public abstract methods.
    pub fn abstracts(&mut self, signatures: &str) -> &mut Self {
        self.bodiless(PUBLIC | ABSTRACT, &[signatures])
    }

    fn expand(&mut self, flags: u16, signature: String, body: Option<Body>) {
        let parts = signature.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?)));
        match parts {
            Some((head, (choices, tail))) => choices.split(',').for_each(|choice| {
                self.expand(flags, [head, choice, &tail.replace('%', choice)].concat(), body);
            }),
            None => self.methods.push((flags, signature, body)),
        }
    }

    /// Says what the real class has besides.
    pub fn omitting(&mut self, omitted: Omitted) {
        self.omitted = omitted;
    }
}

/// The classes that have been built.
pub(super) struct Classes {
    built: HashMap<Text, CoreClass>,
    /// The full name for each simple one.
    names: HashMap<Box<str>, String>,
    pending: HashMap<String, Declaration>,
    is_for_programs: bool,
}

impl Classes {
    pub fn get(&self, name: &[u8]) -> Option<&CoreClass> {
        self.built.get(name)
    }

    /// The full name of a class that is declared.
    pub fn full_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.names.get(name).map_or(name, String::as_str)
    }

    /// A descriptor, or the start of one, with full names.
    pub fn descriptor(&self, short: &str) -> String {
        let mut full = String::with_capacity(4 * short.len());
        for piece in short.split_inclusive(';') {
            match piece.strip_suffix(';').and_then(|it| it.split_once('L')) {
                Some((before, name)) => match self.names.get(name) {
                    Some(name) => full.extend([before, "L", name, ";"]),
                    None => full.extend([before, "L", &in_full(name), ";"]),
                },
                None => full.push_str(piece),
            }
        }
        full
    }

    fn build(&mut self, name: &str) {
        let Some(declared) = self.pending.remove(name) else { return };
        let mut class = Class::new(52, declared.flags, name);
        let mut supertypes = declared.supertypes.iter().map(|it| Const::class(self.full_name(it)));
        class.super_class = supertypes.next().unwrap_or(Const::NONE);
        class.interfaces = supertypes.collect();
        let fields = declared.fields.iter();
        class.fields = fields
            .map(|&(flags, name, of)| Member::new(flags, name, self.descriptor(of)))
            .collect();

        let (mut bodies, mut seen) = (Vec::new(), foldhash::HashSet::default());
        for (flags, signature, body) in declared.methods.iter().rev() {
            let (name, short) = signature.split_at(signature.find('(').unwrap_or(0));
            let full = self.descriptor(short);
            debug_assert!(
                !descriptor::parameters(full.as_bytes()).result().is_empty(),
                "{signature}"
            );
            if seen.insert((name, full.clone())) {
                class.methods.push(Member::new(*flags, name, full));
                bodies.push(*body);
            }
        }
        let bytes = class.to_bytes().expect("a core class fits in a class file");
        let arbiter = Arbiter::new(Dialect::default());
        let derived = Parsed::trusted(bytes)
            .and_then(|parsed| parsed.derive(Origin::default(), &arbiter, self))
            .expect("a core class can be derived");
        let (Declaration { since, omitted, .. }, is_for_programs) =
            (&declared, self.is_for_programs);
        let class =
            CoreClass { derived, since: *since, bodies, omitted: *omitted, is_for_programs };
        self.built.insert(name.into(), class);
    }
}

impl Environment for Classes {
    fn load(&mut self, name: &[u8]) -> Result<Option<Arc<Definition>>, Fault> {
        let text = String::from_utf8_lossy(name);
        self.build(&text);
        let class =
            self.get(name).unwrap_or_else(|| panic!("the supertype {text} is not declared"));
        Ok(Some(class.derived.definition.clone()))
    }
}

fn simple(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, simple)| simple)
}

fn in_full(name: &str) -> String {
    match ["java/", "jdk/", "sun/", "classcheck/"].iter().any(|top| name.starts_with(top)) {
        true => name.into(),
        false => ["java/lang/", name].concat(),
    }
}
