//! The loaders of a case, and what their `loadClass` does.

use std::cell::{OnceCell, RefCell};
use std::ptr;

use foldhash::HashMap;

use super::{Arenas, Linker};
use crate::case::{self, Delegation, LoaderId, Quirk, probe};
use crate::classfile::{Text, descriptor};
use crate::runtime::class::Class;
use crate::runtime::failure::{Failure, Stop};
use crate::runtime::object::Object;

/// A class loader. Loaders are equal only if they are the same.
pub(in crate::runtime) struct Loader<'w> {
    /// Shared by a renewed loader and the one that it replaced.
    pub id: LoaderId,
    /// Unique in the run.
    pub(super) serial: u32,
    /// How it behaves, if it is user-defined.
    behaviour: Option<&'w case::Loader>,
    pub parent: Option<&'w Loader<'w>>,
    /// The loader behind each of the imports.
    pub exporters: RefCell<Vec<&'w Loader<'w>>>,
    /// The classes for which it is recorded as an initiating loader (5.3.4).
    pub initiated: RefCell<HashMap<&'w [u8], &'w Class<'w>>>,
    /// The names that it is deriving classes for (5.3.5).
    pub(super) deriving: RefCell<Vec<Text>>,
    /// The names for which [`Quirk::ThrowOnce`] has thrown.
    thrown: RefCell<Vec<Text>>,
    /// Its ClassLoader object.
    pub object: OnceCell<&'w Object<'w>>,
}

/// How `loadClass` completes, unless something has gone wrong.
pub(in crate::runtime) enum Answer<'w> {
    Class(&'w Class<'w>),
    Null,
    /// It throws ClassNotFoundException.
    NotFound,
}

impl<'w> Loader<'w> {
    pub(super) fn new(
        arenas: &'w Arenas<'w>,
        id: LoaderId,
        behaviour: Option<&'w case::Loader>,
        parent: Option<&'w Loader<'w>>,
    ) -> &'w Loader<'w> {
        arenas.loaders.alloc(Loader {
            id,
            serial: arenas.loaders.len() as u32,
            behaviour,
            parent,
            exporters: RefCell::default(),
            initiated: RefCell::default(),
            deriving: RefCell::default(),
            thrown: RefCell::default(),
            object: OnceCell::new(),
        })
    }

    /// The class of this name for which it is an initiating loader.
    pub fn loaded(&self, name: &[u8]) -> Option<&'w Class<'w>> {
        self.initiated.borrow().get(name).copied()
    }

    /// Its place among the loaders that a program has made, from 1.
    pub fn ordinal(&self) -> Option<u32> {
        let made = self.behaviour.is_none() && self.id.user_index().is_some();
        made.then(|| self.serial - u32::from(LoaderId::APP.0))
    }

    pub(super) fn is_child_first(&self) -> bool {
        self.behaviour.is_some_and(|it| it.delegation == Delegation::ChildFirst)
    }
}

impl PartialEq for Loader<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl<'w> Linker<'w> {
    pub(super) fn create_loaders(&self) {
        let platform = Loader::new(self.arenas, LoaderId::PLATFORM, None, Some(self.bootstrap));
        let app = Loader::new(self.arenas, LoaderId::APP, None, Some(platform));
        self.loaders.replace(vec![self.bootstrap, platform, app]);
        for index in 0..self.case.case.loaders.len().min(LoaderId::MAX_USER) {
            let loader = self.fresh_loader(LoaderId::user(index));
            self.loaders.borrow_mut().push(loader);
        }
        self.loaders.borrow().iter().for_each(|loader| self.wire(loader));
    }

    fn fresh_loader(&self, id: LoaderId) -> &'w Loader<'w> {
        let behaviour = self.case.case.loader(id);
        let parent = behaviour.and_then(|it| self.loader(it.parent).ok());
        Loader::new(self.arenas, id, behaviour, parent)
    }

    fn wire(&self, loader: &Loader<'w>) {
        let imports = loader.behaviour.iter().flat_map(|it| &it.imports);
        let exporters = imports.map_while(|(_, exporter)| self.loader(*exporter).ok());
        loader.exporters.replace(exporters.collect());
    }

    /// The loader that an id stands for now.
    pub fn loader(&self, id: LoaderId) -> Result<&'w Loader<'w>, Stop> {
        let loader = self.loaders.borrow().get(usize::from(id.0)).copied();
        loader.ok_or_else(|| Stop::because(format_args!("the case has no loader {id}")))
    }

    /// Replaces a user-defined loader with a fresh one, and gives the old one.
    pub fn renew(&self, id: LoaderId) -> Result<&'w Loader<'w>, Stop> {
        let old = self.loader(id)?;
        if old.behaviour.is_none() {
            return Err(Stop::because(format_args!("the {id} loader cannot be renewed")));
        }
        let fresh = self.fresh_loader(id);
        self.loaders.borrow_mut()[usize::from(id.0)] = fresh;
        self.wire(fresh);
        Ok(old)
    }

    /// Calls `loadClass`. The steps are those of [`case::Loader`].
    pub fn ask(&self, loader: &'w Loader<'w>, name: &[u8]) -> Result<Answer<'w>, Failure> {
        self.answer(loader, name, true)
    }

    fn answer(
        &self,
        loader: &'w Loader<'w>,
        name: &[u8],
        imports: bool,
    ) -> Result<Answer<'w>, Failure> {
        if let Some(host) = self.host.get()
            && let Some(object) = loader.ordinal().and(loader.object.get())
        {
            return self.nested(|| host.load_class(object, name));
        }
        if loader == self.bootstrap || name == probe::CLASS.as_bytes() {
            return Ok(self.platform_class(name)?.map_or(Answer::NotFound, Answer::Class));
        }
        if loader.id == LoaderId::PLATFORM && self.case.case.real_platform {
            return Ok(self.real_class(loader, name)?.map_or(Answer::NotFound, Answer::Class));
        }
        let mut quirks = loader.behaviour.iter().flat_map(|it| &it.quirks);
        match quirks.find(|(quirky, _)| **quirky == *name) {
            Some((_, Quirk::Null)) => Ok(Answer::Null),
            Some((_, Quirk::Throw)) => Err(Failure::LoaderThrew),
            Some((name, Quirk::ThrowOnce)) if !loader.thrown.borrow().contains(name) => {
                self.note_order_effect();
                loader.thrown.borrow_mut().push(name.clone());
                Err(Failure::LoaderThrew)
            }
            Some((_, Quirk::Answer(other))) => self.behave(loader, other, imports),
            Some((_, Quirk::DefineTwice)) => {
                self.note_order_effect();
                self.define_own(loader, name, false)?;
                self.define_own(loader, name, false)
            }
            Some((_, Quirk::ThrowOnce)) | None => self.behave(loader, name, imports),
        }
    }

    fn behave(
        &self,
        loader: &'w Loader<'w>,
        name: &[u8],
        imports: bool,
    ) -> Result<Answer<'w>, Failure> {
        if let Some(class) = loader.loaded(name) {
            return Ok(Answer::Class(class));
        }
        let mut packages = loader.behaviour.iter().flat_map(|it| &it.imports);
        let import = packages.position(|(package, _)| **package == *descriptor::package(name));
        let exporter = import.and_then(|at| loader.exporters.borrow().get(at).copied());
        if let Some(exporter) = exporter.filter(|_| imports) {
            return self.nested(|| self.answer(exporter, name, false));
        }
        let parent = || self.nested(|| self.ask(loader.parent.unwrap_or(self.bootstrap), name));
        let own = || self.define_own(loader, name, false);
        match (loader.is_child_first(), if loader.is_child_first() { own()? } else { parent()? }) {
            (true, Answer::NotFound) => parent(),
            (false, Answer::NotFound) => own(),
            (_, answer) => Ok(answer),
        }
    }

    /// Has a loader define its own class file of this name, if it finds one.
    pub(super) fn define_own(
        &self,
        loader: &'w Loader<'w>,
        name: &[u8],
        even_late: bool,
    ) -> Result<Answer<'w>, Failure> {
        let all = self.case.case.classes.iter().zip(&self.case.bytes);
        let mut files = all.filter(|(it, _)| *it.name == *name && it.loaders.contains(&loader.id));
        let supplied =
            self.supplied.borrow().iter().any(|it| it.loader == loader.id && *it.name == *name);
        let visible = files.clone().find(|(entry, _)| supplied || !entry.late);
        match visible.or_else(|| files.next().filter(|_| even_late)) {
            Some((entry, bytes)) => self.define(loader, &entry.name, bytes).map(Answer::Class),
            None => match self.on_class_path(loader, name)? {
                Some(bytes) => self.define(loader, &name.into(), bytes).map(Answer::Class),
                None => Ok(Answer::NotFound),
            },
        }
    }

    fn on_class_path(&self, loader: &Loader, name: &[u8]) -> Result<Option<&'w [u8]>, Stop> {
        let class_path = self.case.class_path.filter(|_| loader.id == LoaderId::APP);
        let bytes = class_path.map_or(Ok(None), |it| it.class_file(name));
        Ok(bytes.map_err(Stop::because)?.map(|bytes| &self.arenas.bytes.alloc(bytes)[..]))
    }
}
