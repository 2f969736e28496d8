//! Loading constraints (JVMS 5.3.4).

use super::{Linker, Loader};
use crate::classfile::descriptor;
use crate::rules::{Deviation, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::Failure;
use crate::runtime::names::mentioned_in;
use crate::verify::Fault;

/// Loaders that must agree on a name. For one name, no loader is in two constraints.
#[derive(Clone)]
pub(super) struct Constraint<'w> {
    name: &'w [u8],
    loaders: Vec<&'w Loader<'w>>,
}

impl<'w> Constraint<'w> {
    fn binds(&self, name: &[u8], loader: &'w Loader<'w>) -> bool {
        self.name == name && self.loaders.contains(&loader)
    }
}

impl<'w> Linker<'w> {
    /// The class that a loader must give for a name, if that is settled.
    fn bound_class(&self, name: &[u8], loader: &'w Loader<'w>) -> Option<&'w Class<'w>> {
        match self.constraints.borrow().iter().find(|it| it.binds(name, loader)) {
            Some(constraint) => constraint.loaders.iter().find_map(|loader| loader.loaded(name)),
            None => loader.loaded(name),
        }
    }

    /// The class that compiled code may take from a constraint, for a name that is not yet loaded.
    pub fn constrained_class(&self, from: &'w Class<'w>, index: u16) -> Option<&'w Class<'w>> {
        let file = self.referee.arbiter.dialect.compiles.then(|| from.file().ok())??;
        let name = file.class_name(index)?;
        let (element, deviation) =
            (descriptor::element(name), Deviation::COMPILED_CLASS_CONSTRAINED);
        let bound = self.bound_class(element, from.loader)?;
        (from.loader.loaded(element).is_none() && self.referee.deviates_compiled(deviation))
            .then(|| self.load(bound.loader, name).ok())?
    }

    /// Records an initiating loader, unless that violates a constraint.
    pub(super) fn record_initiating(
        &self,
        loader: &'w Loader<'w>,
        class: &'w Class<'w>,
    ) -> Result<(), Failure> {
        if let Some(bound) = self.bound_class(&class.name, loader).filter(|&it| it != class) {
            self.note_order_effect();
            let message = format_args!("the loader {} must give {bound}, not {class}", loader.id);
            return Err(Fault::new(Rule::CONSTRAINT_LOADING, message).in_class(&class.name).into());
        }
        loader.initiated.borrow_mut().insert(&class.name, class);
        Ok(())
    }

    /// Makes a class's loader agree with a member's on every name in the member's descriptor.
    pub fn constrain(
        &self,
        member: Member<'w>,
        other: &'w Class<'w>,
        rule: Rule,
    ) -> Result<(), Failure> {
        let loaders = [member.class.loader, other.loader];
        if loaders[0] == loaders[1] {
            return Ok(());
        }
        for name in constrained_names(member.descriptor) {
            if let [Some(one), Some(another)] = loaders.map(|loader| self.bound_class(name, loader))
                && one != another
            {
                self.note_order_effect();
                let message =
                    format_args!("{member} mentions {one}, but {other} takes it for {another}");
                return Err(Fault::new(rule, message).into());
            }
            let constraints = &mut *self.constraints.borrow_mut();
            let joined = constraints.extract_if(.., |it| loaders.iter().any(|l| it.binds(name, l)));
            let others = joined.flat_map(|it| it.loaders).filter(|it| !loaders.contains(it));
            let loaders = others.chain(loaders).collect();
            constraints.push(Constraint { name, loaders });
        }
        Ok(())
    }
}

/// The names in a field or method descriptor on which loaders could disagree.
pub(in crate::runtime) fn constrained_names(descriptor: &[u8]) -> impl Iterator<Item = &[u8]> {
    mentioned_in(descriptor).filter(|name| !name.starts_with(b"java/"))
}
