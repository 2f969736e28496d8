//! What a program adds to linking: loaders that are written in Java, reflection, and the trace.

use super::{Answer, Linker, Loader};
use crate::case::LoaderId;
use crate::classfile::{Text, descriptor};
use crate::rules::Rule;
use crate::runtime::class::Class;
use crate::runtime::failure::Failure;
use crate::runtime::library;
use crate::runtime::object::Object;
use crate::runtime::program::Phase;
use crate::verify::Parsed;

/// The running program.
pub(in crate::runtime) trait Host<'w> {
    /// Calls `loadClass` on a ClassLoader object.
    fn load_class(&self, loader: &'w Object<'w>, name: &[u8]) -> Result<Answer<'w>, Failure>;

    fn is_traced(&self) -> bool;

    /// Reports the beginning of a phase, with the rule that calls for it if there are several.
    fn begin(&self, phase: Phase, subject: Subject<'_, 'w>, trigger: Option<Rule>);

    /// Reports the end of the phase that began last.
    fn end(&self, failure: Option<&Failure>);
}

/// What a phase is about.
#[derive(Clone, Copy)]
pub(in crate::runtime) struct Subject<'a, 'w> {
    pub class: &'a [u8],
    pub member: Option<(&'a [u8], &'a [u8])>,
    pub loader: &'w Loader<'w>,
}

impl<'w> From<&'w Class<'w>> for Subject<'w, 'w> {
    fn from(class: &'w Class<'w>) -> Self {
        Subject { class: &class.name, member: None, loader: class.loader }
    }
}

impl Subject<'_, '_> {
    /// The lives of the core library's classes are not those of a real JDK's, so they are left out.
    pub fn is_traced(self) -> bool {
        let element = descriptor::element(self.class);
        !element.starts_with(b"[") && !library::in_platform(element)
    }
}

impl<'w> Linker<'w> {
    /// Takes a class through a phase.
    #[inline]
    pub fn traced<'a, T>(
        &self,
        phase: Phase,
        subject: impl FnOnce() -> Option<Subject<'a, 'w>>,
        action: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let host = self.host.get().filter(|host| host.is_traced());
        let traced = host.and_then(|host| Some((host, subject().filter(|it| it.is_traced())?)));
        traced.inspect(|(host, subject)| host.begin(phase, *subject, None));
        let result = action();
        traced.inspect(|(host, _)| host.end(result.as_ref().err()));
        result
    }

    /// From Java 17, HotSpot's verifier asks a loader for Throwable if a handler catches that.
    pub(super) fn load_throwable(&self, class: &'w Class<'w>) -> Result<(), Failure> {
        const THROWABLE: &[u8] = b"java/lang/Throwable";
        if class.loader.ordinal().is_some() && !self.referee.before(17) {
            let (file, codes) = (class.file()?, class.methods().filter_map(|it| it.code()));
            if codes
                .flat_map(|it| it.handlers())
                .any(|it| file.class_name(it.catch_type) == Some(THROWABLE))
            {
                self.load(class.loader, THROWABLE)?;
            }
        }
        Ok(())
    }

    /// The loader that a new ClassLoader object stands for.
    pub fn hosted_loader(&self, object: &'w Object<'w>, parent: &'w Loader<'w>) -> &'w Loader<'w> {
        let id = LoaderId::user(self.arenas.loaders.len() - self.loaders.borrow().len());
        let loader = Loader::new(self.arenas, id, None, Some(parent));
        loader.object.get_or_init(|| object);
        loader
    }

    /// `ClassLoader.defineClass`. Without a name, the class file's own is taken.
    pub fn define_bytes(
        &self,
        loader: &'w Loader<'w>,
        name: Option<Text>,
        bytes: Vec<u8>,
    ) -> Result<&'w Class<'w>, Failure> {
        let bytes = &self.arenas.bytes.alloc(bytes)[..];
        let name = match name {
            Some(name) => name,
            None => Parsed::new(bytes, None, &self.referee.arbiter)?.name().into(),
        };
        self.define(loader, &name, bytes)
    }

    /// Derives a class that no name leads to, and which needs no verification.
    pub fn define_hidden(
        &self,
        loader: &'w Loader<'w>,
        bytes: Vec<u8>,
    ) -> Result<&'w Class<'w>, Failure> {
        let class = self.derive(loader, b"", Parsed::trusted(bytes))?;
        class.linkage.linked.set(true);
        class.hidden.set(true);
        Ok(class)
    }

    /// The type that a descriptor stands for in a loader, with no check of access.
    pub fn load_type(
        &self,
        loader: &'w Loader<'w>,
        descriptor: &[u8],
    ) -> Result<&'w Class<'w>, Failure> {
        match descriptor {
            [letter] => Ok(self.primitive(*letter)),
            [b'L', name @ .., b';'] | name => self.load(loader, name),
        }
    }
}
