//! Declaring core classes. A name that does not start at a top-level package is in `java/lang/`.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Body, CoreClass, Omitted};
use crate::classfile::flags::{ABSTRACT, INTERFACE, PUBLIC, SUPER};
use crate::classfile::model::{Class, Const, Member};
use crate::classfile::{Text, descriptor};
use crate::rules::{Arbiter, Dialect, Release};
use crate::verify::{Definition, Environment, Fault, Origin, Parsed};

#[derive(Default)]
pub(super) struct Library(HashMap<Text, CoreClass>);

impl Library {
    pub fn get(&self, name: &[u8]) -> Option<&CoreClass> {
        self.0.get(name)
    }

    /// Starts a public class. Its supertypes are already declared; the superclass comes first.
    pub fn class(&mut self, flags: u16, name: &str, supertypes: &[&str]) -> Builder<'_> {
        let flags = flags | PUBLIC | if flags & INTERFACE == 0 { SUPER } else { ABSTRACT };
        let mut class = Class::new(52, flags, qualified(name.as_bytes()));
        let mut supertypes = supertypes.iter().map(|it| Const::class(qualified(it.as_bytes())));
        class.super_class = supertypes.next().unwrap_or(Const::NONE);
        class.interfaces = supertypes.collect();
        Builder { library: self, class, bodies: Vec::new(), since: Release(0) }
    }

    /// Starts a public interface.
    pub fn interface(&mut self, name: &str) -> Builder<'_> {
        self.class(INTERFACE, name, &["Object"])
    }
}

impl Environment for Library {
    fn load(&mut self, name: &[u8]) -> Result<Option<Arc<Definition>>, Fault> {
        let class = self.get(name).expect("a core class is declared after its supertypes");
        Ok(Some(class.derived.definition.clone()))
    }
}

#[must_use]
pub(super) struct Builder<'a> {
    library: &'a mut Library,
    class: Class,
    bodies: Vec<Option<Body>>,
    since: Release,
}

impl Builder<'_> {
    pub fn since(self, release: u16) -> Self {
        Builder { since: Release(release), ..self }
    }

    pub fn field(mut self, flags: u16, name: &str, descriptor: &str) -> Self {
        self.class.fields.push(Member::new(flags, name, qualified_type(descriptor.as_bytes())));
        self
    }

    /// Adds a method, given as its name and then its descriptor.
    pub fn method(self, flags: u16, signature: &str, body: Body) -> Self {
        self.add(flags, signature, Some(body))
    }

    /// Adds methods that are abstract, or that the reference cannot run.
    pub fn bodiless(self, flags: u16, signatures: &[&str]) -> Self {
        signatures.iter().fold(self, |class, signature| class.add(flags, signature, None))
    }

    fn add(mut self, flags: u16, signature: &str, body: Option<Body>) -> Self {
        let (name, short) = signature.split_at(signature.find('(').unwrap_or(0));
        let mut types = descriptor::parameters(short.as_bytes());
        let parameters: Vec<u8> =
            types.by_ref().flat_map(|it| qualified_type(it).to_vec()).collect();
        let descriptor = Text::concat(&[b"(", &parameters, b")", &qualified_type(types.result())]);
        self.class.methods.push(Member::new(flags, name, descriptor));
        self.bodies.push(body);
        self
    }

    /// Finishes the class.
    pub fn omitting(self, omitted: Omitted) {
        let Builder { library, class, bodies, since } = self;
        let bytes = class.to_bytes().expect("a core class fits in a class file");
        let arbiter = Arbiter::new(Dialect::default());
        let derived = Parsed::trusted(bytes)
            .and_then(|parsed| parsed.derive(Origin::default(), &arbiter, library))
            .expect("a core class can be derived");
        library
            .0
            .insert(derived.definition.name.clone(), CoreClass { derived, since, bodies, omitted });
    }
}

fn qualified(name: &[u8]) -> Text {
    match name.starts_with(b"java/") || name.starts_with(b"classcheck/") {
        true => name.into(),
        false => Text::concat(&[b"java/lang/", name]),
    }
}

fn qualified_type(short: &[u8]) -> Text {
    let brackets = &short[..descriptor::dimensions(short)];
    let name = descriptor::mentioned(short);
    name.map_or(short.into(), |name| Text::concat(&[brackets, b"L", &qualified(name), b";"]))
}
