//! Creation and loading (JVMS 5.3).

use std::sync::Arc;

use super::{Answer, Linker, Loader, Subject};
use crate::case::{Assembled, Request};
use crate::classfile::{Escaped, Text, descriptor};
use crate::rules::{Deviation, ErrorClass, Rule};
use crate::runtime::choice::Policy;
use crate::runtime::class::{Class, Kind};
use crate::runtime::failure::{Failure, Limit, Stop, broken};
use crate::runtime::library;
use crate::runtime::program::Phase;
use crate::verify::{Definition, Environment, Fault, Origin, Parsed};

/// The most dimensions of an array type (4.3.2).
const MAX_DIMENSIONS: usize = 255;

impl<'w> Linker<'w> {
    /// Loads a class for a symbolic reference.
    pub fn load(&self, loader: &'w Loader<'w>, name: &[u8]) -> Result<&'w Class<'w>, Failure> {
        self.find(loader, name).map_err(|failure| match failure {
            Failure::NotFound(fault) => Failure::Broken(fault),
            other => other,
        })
    }

    /// Loads the class that a step names.
    pub fn find_requested(&self, request: &Request) -> Result<&'w Class<'w>, Failure> {
        self.require_binary_name(descriptor::element(&request.name))?;
        self.find(self.loader(request.loader)?, &request.name)
    }

    /// A step goes through the class library, which may refuse a malformed name before any loader
    /// reads the file that the case has under it. No section says that it must, or how.
    fn require_binary_name(&self, name: &[u8]) -> Result<(), Stop> {
        let is_malformed =
            |part: &[u8]| part.is_empty() || part.iter().any(|it| b".;[".contains(it));
        let has_file = || self.case.case.classes.iter().any(|class| *class.name == *name);
        match name.split(|&byte| byte == b'/').any(is_malformed) && has_file() {
            true => Err(Stop::unsupported("a step for a class that has no binary name")),
            false => Ok(()),
        }
    }

    /// Has the loader that a step names define its own class file.
    pub fn define_requested(&self, request: &Request) -> Result<&'w Class<'w>, Failure> {
        self.require_binary_name(&request.name)?;
        let loader = self.loader(request.loader)?;
        match self.define_own(loader, &request.name, true)? {
            Answer::Class(class) => Ok(class),
            Answer::Null | Answer::NotFound => Err(not_found(loader, &request.name)),
        }
    }

    /// Loads a class for reflection, where only its own absence is [`Failure::NotFound`].
    pub fn find(&self, loader: &'w Loader<'w>, name: &[u8]) -> Result<&'w Class<'w>, Failure> {
        match descriptor::dimensions(name) {
            0 => self.find_nonarray(loader, name),
            dimensions => self.find_array(loader, name, dimensions),
        }
    }

    /// 5.3.1, 5.3.2
    fn find_nonarray(&self, loader: &'w Loader<'w>, name: &[u8]) -> Result<&'w Class<'w>, Failure> {
        if let Some(class) = loader.loaded(name) {
            return Ok(class);
        }
        let wrong = |answer: &dyn std::fmt::Display| {
            let message = format_args!("the loader {} answers with {answer}", loader.id);
            Err(Failure::NotFound(Fault::new(Rule::LOAD_WRONG_ANSWER, message).in_class(name)))
        };
        let answer = self.ask(loader, name);
        if loader.deriving.borrow().iter().any(|it| **it == *name)
            && !matches!(&answer, Err(Failure::Broken(it)) if it.rule == Rule::DERIVE_CIRCULAR)
            && self.referee.deviates(Deviation::CIRCULAR_BY_NAME)
        {
            broken!(DERIVE_CIRCULAR, "a class named {} is being derived", Escaped(name));
        }
        let class = match answer? {
            Answer::Class(class) if *class.name == *name => class,
            Answer::Class(class) => return wrong(class),
            Answer::Null => return wrong(&"null"),
            Answer::NotFound => return Err(not_found(loader, name)),
        };
        if class.is_derived() && (class.loader != loader || loader.is_child_first()) {
            self.referee.note(Rule::LOAD_DELEGATION);
        }
        self.record_initiating(loader, class)?;
        Ok(class)
    }

    /// 5.3.3
    fn find_array(
        &self,
        loader: &'w Loader<'w>,
        name: &[u8],
        dimensions: usize,
    ) -> Result<&'w Class<'w>, Failure> {
        let element = match (&name[dimensions..], descriptor::mentioned(name)) {
            _ if dimensions > MAX_DIMENSIONS => None,
            (&[letter], _) if b"BCDFIJSZ".contains(&letter) => Some(self.primitive(letter)),
            (_, Some(element)) => Some(self.find_nonarray(loader, element)?),
            _ => None,
        };
        self.referee.note_in_passing(Rule::LOAD_ARRAY_CLASS);
        let element = element.ok_or_else(|| not_found(loader, name))?;
        Ok((0..dimensions).try_fold(element, |component, _| self.array_of(component))?)
    }

    /// The array class with this component type (5.3.3).
    pub fn array_of(&self, component: &'w Class<'w>) -> Result<&'w Class<'w>, Stop> {
        if let Some(array) = component.array.get() {
            return Ok(array);
        }
        let name = match component.kind {
            Kind::Array(_) | Kind::Primitive => Text::concat(&[b"[", &component.name]),
            Kind::Derived(_) | Kind::Core(_) => Text::concat(&[b"[L", &component.name, b";"]),
        };
        let object = Some(self.core(library::OBJECT)?);
        let interfaces = vec![self.core(library::CLONEABLE)?, self.core(library::SERIALIZABLE)?];
        let array = Class::new(name, Kind::Array(component), component.loader, object, interfaces);
        Ok(component.array.get_or_init(|| self.arenas.classes.alloc(array)))
    }

    /// The primitive type, or void, with this descriptor.
    pub fn primitive(&self, letter: u8) -> &'w Class<'w> {
        let known = self.primitives.borrow().iter().copied().find(|it| *it.name == [letter]);
        known.unwrap_or_else(|| {
            let name = Text::from(&[letter][..]);
            let class = Class::new(name, Kind::Primitive, self.bootstrap, None, Vec::new());
            let class = &*self.arenas.classes.alloc(class);
            self.primitives.borrow_mut().push(class);
            class
        })
    }

    /// A class that the core library is known to have.
    pub fn core(&self, name: &str) -> Result<&'w Class<'w>, Stop> {
        self.platform_class(name.as_bytes())?.ok_or_else(|| Stop::unsupported(name))
    }

    /// What the bootstrap loader finds.
    pub(super) fn platform_class(&self, name: &[u8]) -> Result<Option<&'w Class<'w>>, Stop> {
        if let Some(class) = self.bootstrap.loaded(name) {
            return Ok(Some(class));
        }
        let Some(core) = library::find(name, &self.referee)? else {
            return Ok(None);
        };
        let definition = &core.derived.definition;
        let class = self.create(Kind::Core(core), definition, self.bootstrap, |name| {
            self.platform_class(name)?.ok_or_else(|| Stop::unsupported(Escaped(name)))
        })?;
        self.bootstrap.initiated.borrow_mut().insert(&class.name, class);
        Ok(Some(class))
    }

    /// A class of a real JDK. The platform loader stands for all of that JDK's loaders.
    pub(super) fn real_class(
        &self,
        loader: &'w Loader<'w>,
        name: &[u8],
    ) -> Result<Option<&'w Class<'w>>, Failure> {
        if let Some(class) = loader.loaded(name) {
            return Ok(Some(class));
        }
        let platform = self.case.platform.ok_or_else(|| Stop::because("the case needs a JDK"))?;
        let Some(bytes) = platform.class_file(name).map_err(Stop::because)? else {
            return Ok(None);
        };
        let class = self.nested(|| self.derive(loader, name, Parsed::trusted(bytes)))?;
        class.linkage.linked.set(true);
        self.record_initiating(loader, class).map(|()| Some(class))
    }

    fn create(
        &self,
        kind: Kind<'w>,
        definition: &Definition,
        loader: &'w Loader<'w>,
        supertype: impl Fn(&[u8]) -> Result<&'w Class<'w>, Stop>,
    ) -> Result<&'w Class<'w>, Stop> {
        let superclass =
            definition.superclass.as_ref().map(|it| supertype(&it.name)).transpose()?;
        let interfaces = definition.interfaces.iter().map(|it| supertype(&it.name));
        let interfaces = interfaces.collect::<Result<_, _>>()?;
        let class = Class::new(definition.name.clone(), kind, loader, superclass, interfaces);
        Limit::HIERARCHY.check(class.height)?;
        Ok(self.arenas.classes.alloc(class))
    }

    /// `ClassLoader.defineClass`, which derives a class (5.3.5).
    pub(super) fn define(
        &self,
        loader: &'w Loader<'w>,
        name: &Text,
        bytes: &'w [u8],
    ) -> Result<&'w Class<'w>, Failure> {
        let subject = || Some(Subject { class: name, member: None, loader });
        let define = || self.nested(|| self.define_unplaced(loader, name, bytes));
        let defined = self.traced(Phase::Load, subject, define);
        defined.map_err(|failure| failure.placed(|fault| fault.in_class(name)))
    }

    fn define_unplaced(
        &self,
        loader: &'w Loader<'w>,
        name: &Text,
        bytes: &'w [u8],
    ) -> Result<&'w Class<'w>, Failure> {
        if name.starts_with(b"java/") {
            broken!(LOAD_PROHIBITED_PACKAGE, "the loader {} may not define it", loader.id);
        }
        if loader.deriving.borrow().contains(name) {
            broken!(DERIVE_CIRCULAR, "it is needed for its own derivation");
        }
        let duplicate = loader.loaded(name).is_some();
        let late_check = Deviation::DUPLICATE_CHECKED_LAST;
        if !duplicate || self.referee.arbiter.dialect.has(late_check) {
            loader.deriving.borrow_mut().push(name.clone());
            let arbiter = &self.referee.arbiter;
            let derive = || self.derive(loader, name, Parsed::new(bytes, Some(name), arbiter));
            let derived = match derive() {
                // Only `final` makes derivation throw it.
                Err(Failure::Broken(fault))
                    if fault.error == ErrorClass::VerifyError
                        && !arbiter.final_at_link.get()
                        && self.referee.has(Policy::FinalAtLink) =>
                {
                    arbiter.final_at_link.set(true);
                    derive()
                }
                derived => derived,
            };
            loader.deriving.borrow_mut().pop();
            match derived {
                Ok(class) if loader.loaded(name).is_none() => {
                    return self.record_initiating(loader, class).map(|()| class);
                }
                Err(failure) if !duplicate || self.referee.deviates(late_check) => {
                    return Err(failure);
                }
                _ => {}
            }
        }
        broken!(LOAD_DUPLICATE_DEFINITION, "the loader {} has already loaded it", loader.id)
    }

    /// 5.3.5 steps 2 to 4
    pub(super) fn derive(
        &self,
        loader: &'w Loader<'w>,
        name: &[u8],
        parsed: Result<Parsed<'w>, Fault>,
    ) -> Result<&'w Class<'w>, Failure> {
        let arbiter = &self.referee.arbiter;
        let mut scope = Scope::new(self, loader);
        let origin = Origin { loader: loader.serial, module: 0 };
        let derived = parsed
            .and_then(|parsed| parsed.derive(origin, arbiter, &mut scope))
            .map_err(|fault| scope.failure(fault))?;
        let derived = &*self.arenas.files.alloc(derived);
        if self.loaders.borrow().iter().any(|other| other.loaded(name).is_some()) {
            self.referee.note(Rule::LOAD_IDENTITY);
        }
        Ok(self.create(Kind::Derived(derived), &derived.definition, loader, |name| {
            loader.loaded(name).ok_or_else(Stop::unverified)
        })?)
    }
}

fn not_found(loader: &Loader, name: &[u8]) -> Failure {
    let message = format_args!("the loader {} does not find it", loader.id);
    Failure::NotFound(Fault::new(Rule::LOAD_NOT_FOUND, message).in_class(name))
}

/// A defining loader, as derivation and verification see it.
pub(super) struct Scope<'a, 'w> {
    linker: &'a Linker<'w>,
    loader: &'w Loader<'w>,
    /// Why the run must end, which cannot pass through an [`Environment`].
    pub stop: Option<Stop>,
    /// The names that could not be loaded, and how many of them are now taken on trust.
    failed: Vec<Text>,
    overlooked: usize,
}

impl<'a, 'w> Scope<'a, 'w> {
    pub fn new(linker: &'a Linker<'w>, loader: &'w Loader<'w>) -> Scope<'a, 'w> {
        Scope { linker, loader, stop: None, failed: Vec::new(), overlooked: 0 }
    }

    /// Waives every class that has failed to load, and tells whether any more had.
    pub fn overlook_failed(&mut self) -> bool {
        std::mem::replace(&mut self.overlooked, self.failed.len()) < self.failed.len()
    }

    /// The failure that a fault found in this scope stands for.
    pub fn failure(&self, fault: Fault) -> Failure {
        match &self.stop {
            Some(stop) => stop.clone().into(),
            None => Failure::from_fault(fault),
        }
    }
}

impl Environment for Scope<'_, '_> {
    fn load(&mut self, name: &[u8]) -> Result<Option<Arc<Definition>>, Fault> {
        if self.failed[..self.overlooked].iter().any(|it| **it == *name) {
            return Ok(None);
        }
        match self.linker.load(self.loader, name).inspect_err(|_| self.failed.push(name.into())) {
            Ok(class) => Ok(class.definition().cloned()),
            Err(failure) => Err(failure.into_fault().unwrap_or_else(|stop| {
                self.stop = Some(stop);
                Fault::new(Rule::LOAD_NOT_FOUND, "the run has ended")
            })),
        }
    }

    fn exports(&mut self, class: &Definition, _: Origin) -> bool {
        let Assembled { case, platform, .. } = self.linker.case;
        !case.real_platform || platform.is_none_or(|platform| platform.is_exported(&class.name))
    }
}
