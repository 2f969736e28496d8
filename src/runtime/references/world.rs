//! Shows the linker classes that have been derived elsewhere.

use std::sync::Arc;

use foldhash::HashMap;
use typed_arena::Arena;

use crate::case::LoaderId;
use crate::runtime::class::{Class, Kind};
use crate::runtime::failure::{Failure, Stop};
use crate::runtime::link::{Linker, Loader};
use crate::verify::{Definition, Derived, Environment, Fault, Origin};

/// The most superinterfaces, direct or not, of a class that is resolved or that a reference names.
const MAX_SUPERINTERFACES: usize = 1000;

/// The supertypes of every array class (5.3.3).
const OF_ARRAYS: [&[u8]; 3] =
    [b"java/lang/Object", b"java/lang/Cloneable", b"java/io/Serializable"];

pub(super) struct World<'w> {
    pub linker: Linker<'w>,
    /// The classes whose code is at hand. Of any other the linker sees an outline.
    files: HashMap<&'w [u8], &'w Derived<'w>>,
    outlines: &'w Arena<Derived<'w>>,
    classes: &'w Arena<Class<'w>>,
}

impl<'w> World<'w> {
    pub fn new(
        linker: Linker<'w>,
        files: &'w [Derived<'w>],
        outlines: &'w Arena<Derived<'w>>,
        classes: &'w Arena<Class<'w>>,
    ) -> World<'w> {
        let files = files.iter().map(|it| (&it.definition.name[..], it)).collect();
        World { linker, files, outlines, classes }
    }

    /// Takes the loaders out of a message of the linker's, since a class path has but one.
    pub fn without_loaders(fault: Fault) -> Fault {
        let loaders = [LoaderId::APP, LoaderId::BOOTSTRAP].map(|id| format!("@{id}"));
        let message = loaders.iter().fold(fault.message.clone(), |it, id| it.replace(id, ""));
        fault.with_message(message)
    }

    /// Makes the loader of `from` an initiating loader of a class. Tells whether it is not waived.
    pub fn load(
        &self,
        from: &'w Class<'w>,
        name: &[u8],
        environment: &mut dyn Environment,
    ) -> Result<bool, Failure> {
        if from.loader.initiated.borrow().contains_key(name) {
            return Ok(true);
        }
        if self.linker.bootstrap.initiated.borrow().get(OF_ARRAYS[2]).is_none() {
            for name in OF_ARRAYS {
                environment.load(name).ok().flatten().map(|it| self.adopt(&it)).transpose()?;
            }
        }
        let Some(definition) = environment.load(name)? else { return Ok(false) };
        let class = self.adopt(&definition)?;
        from.loader.initiated.borrow_mut().insert(&class.name, class);
        Ok(true)
    }

    /// The linker's class for a definition. A hierarchy may be too deep for recursion.
    pub fn adopt(&self, definition: &Arc<Definition>) -> Result<&'w Class<'w>, Stop> {
        let mut pending = vec![definition];
        while let Some(&next) = pending.last() {
            // At least so many, which spares the way up a long chain.
            check_superinterfaces(
                next,
                if next.is_interface() { next.height.saturating_sub(1) as usize } else { 0 },
            )?;
            let waiting = pending.len();
            if self.adopted(next)?.is_none() {
                for supertype in next.superclass.iter().chain(&next.interfaces) {
                    pending.extend(self.adopted(supertype)?.is_none().then_some(supertype));
                }
                if pending.len() > waiting {
                    continue;
                }
                self.create(next)?;
            }
            pending.pop();
        }
        self.adopted(definition)?.ok_or_else(Stop::unverified)
    }

    fn loader(&self, class: &Definition) -> Result<&'w Loader<'w>, Stop> {
        let in_platform = class.origin.loader == Origin::PLATFORM_LOADER;
        self.linker.loader(if in_platform { LoaderId::BOOTSTRAP } else { LoaderId::APP })
    }

    fn adopted(&self, class: &Definition) -> Result<Option<&'w Class<'w>>, Stop> {
        Ok(self.loader(class)?.initiated.borrow().get(&class.name[..]).copied())
    }

    /// Creates a class whose supertypes have been adopted.
    fn create(&self, definition: &Arc<Definition>) -> Result<(), Stop> {
        let file = self.files.get(&definition.name[..]).filter(|it| it.definition.is(definition));
        let file =
            file.copied().unwrap_or_else(|| self.outlines.alloc(Derived::outline(definition)));
        let adopted = |it: &Arc<Definition>| self.adopted(it)?.ok_or_else(Stop::unverified);
        let superclass = definition.superclass.as_ref().map(adopted).transpose()?;
        let interfaces = definition.interfaces.iter().map(adopted).collect::<Result<_, _>>()?;
        let (name, loader) = (definition.name.clone(), self.loader(definition)?);
        let class = Class::new(name, Kind::Derived(file), loader, superclass, interfaces);
        check_superinterfaces(definition, class.all_interfaces.len())?;
        let class = &*self.classes.alloc(class);
        loader.initiated.borrow_mut().insert(&class.name, class);
        Ok(())
    }
}

fn check_superinterfaces(class: &Definition, count: usize) -> Result<(), Stop> {
    let (name, most) = (&class.name, MAX_SUPERINTERFACES);
    match count {
        ..=MAX_SUPERINTERFACES => Ok(()),
        _ => Err(Stop::because(format_args!(
            "{name} has more than the limit of {most} superinterfaces"
        ))),
    }
}
