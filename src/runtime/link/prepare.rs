//! Linking a class: verification and preparation (JVMS 5.4, 5.4.1, 5.4.2).

use std::cell::RefCell;

use super::Linker;
use super::constraints::constrained_names;
use super::load::Scope;
use super::select::{Selection, selection};
use crate::classfile::Tag;
use crate::rules::{Arbiter, Deviation, Rule};
use crate::runtime::choice::Policy;
use crate::runtime::class::{Class, Kind, Member, State};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::program::Phase;
use crate::verify::{Derived, Fault, Verifier};

thread_local! {
    /// Verification loads classes but links none, unless it calls a program's own loader.
    static VERIFIER: RefCell<Verifier> = RefCell::default();
}

impl<'w> Linker<'w> {
    /// Verifies and prepares a class, after its supertypes.
    pub fn link(&self, class: &'w Class<'w>) -> Result<(), Failure> {
        let (Kind::Derived(derived), false) = (class.kind, class.linkage.linked.get()) else {
            return Ok(());
        };
        self.nested(|| {
            for &supertype in class.superclass.iter().chain(&class.interfaces) {
                if supertype.state.get() == State::Erroneous
                    && self.referee.deviates(Deviation::ERRONEOUS_SUPERTYPE)
                {
                    broken!(INIT_ERRONEOUS, "the initialization of {supertype} has failed");
                }
                self.link(supertype)?;
            }
            let subject = || Some(class.into());
            self.traced(Phase::Verify, subject, || {
                self.verify_once(class, derived).and_then(|()| self.load_throwable(class))
            })?;
            self.check_table_size(class)?;
            self.traced(Phase::Prepare, subject, || self.prepare(class))?;
            class.linkage.linked.set(true);
            if self.referee.has(Policy::ResolveOnLink) {
                self.resolve_all(class, derived);
            }
            Ok(())
        })
    }

    /// Links a class before it must be, if the JVM has this policy.
    pub fn link_early(&self, class: &'w Class<'w>, policy: Policy) -> Result<(), Failure> {
        let element = class.element();
        match element.is_derived() && !element.linkage.linked.get() && self.referee.has(policy) {
            true => self.link(element),
            false => Ok(()),
        }
    }

    /// Resolves every reference to a class or member. Errors are remembered for their use (5.4).
    fn resolve_all(&self, class: &'w Class<'w>, derived: &Derived) {
        for index in 1..derived.file.pool_count() {
            match derived.file.tag(index) {
                Some(Tag::Class) => drop(self.resolve_class(class, index)),
                Some(Tag::Fieldref | Tag::Methodref | Tag::InterfaceMethodref) => {
                    drop(self.resolve_member(class, index));
                }
                _ => {}
            }
        }
    }

    /// 5.4.1
    fn verify_once(&self, class: &'w Class<'w>, derived: &Derived) -> Result<(), Failure> {
        let rejected = &class.linkage.rejected;
        let earlier = rejected.borrow().clone();
        let Some(first) = earlier else {
            let result = self.verify(class, derived);
            rejected.replace(result.as_ref().err().and_then(Failure::linkage_fault).cloned());
            return result;
        };
        if self.referee.arbiter.dialect.has(Deviation::LINK_FAILURE_FORGOTTEN) {
            let result = self.verify(class, derived);
            let again = result.as_ref().err().and_then(Failure::linkage_fault);
            if again.is_none_or(|again| again.error != first.error)
                && self.referee.deviates(Deviation::LINK_FAILURE_FORGOTTEN)
            {
                return result;
            }
        }
        Err(Failure::Repeated(Rule::LINK_FAILURE_REPEATS, first))
    }

    fn verify(&self, class: &'w Class<'w>, derived: &Derived) -> Result<(), Failure> {
        self.load_mentioned_superclasses(class, derived)?;
        let effects = || (self.order_effects.get(), self.arenas.files.len());
        let (mut scope, before) = (Scope::new(self, class.loader), effects());
        let mut faults = self.faults(class, derived, &mut scope)?;
        // Nothing orders the checks, so a fault that a failed load has hidden may come first.
        while scope.overlook_failed() && self.referee.choose(2) == 1 {
            let hidden = self.faults(class, derived, &mut scope)?;
            faults.splice(..0, hidden);
        }
        let (changed, defined) = (effects().0 > before.0, effects().1 > before.1);
        if (faults.len() > 1 && changed || !faults.is_empty() && defined)
            && self.referee.has(Policy::StopAtFault)
        {
            return Err(Stop::because("it matters how far a failing verification gets").into());
        }
        let mut errors = Vec::new();
        faults.retain(|fault| {
            let error =
                (fault.error, fault.is_refusal(), fault.rule == Rule::LOAD_LOADER_EXCEPTION);
            let new = !errors.contains(&error);
            errors.extend(new.then_some(error));
            new
        });
        let chosen = self.referee.choose(faults.len());
        faults.into_iter().nth(chosen).map_or(Ok(()), |fault| Err(scope.failure(fault)))
    }

    /// The first fault of each method that has one.
    fn faults(
        &self,
        class: &'w Class<'w>,
        derived: &Derived,
        scope: &mut Scope<'_, 'w>,
    ) -> Result<Vec<Fault>, Stop> {
        let mut arbiter = Arbiter::new(self.referee.arbiter.dialect);
        arbiter.fail_over = class.major() != 50 || !self.referee.has(Policy::NoFailOver);
        let faults = VERIFIER.with(|it| match it.try_borrow_mut() {
            Ok(mut verifier) => verifier.verify(derived, &arbiter, scope),
            Err(_) => Verifier::default().verify(derived, &arbiter, scope),
        });
        for deviation in arbiter.take_applied() {
            self.referee.deviates(deviation);
        }
        scope.stop.clone().map_or(Ok(faults), Err)
    }

    /// Verification may load further classes (5.4.1). Type inference is known to ask the class's
    /// loader about a name that it meets, if a superclass has that name, to see if they are one.
    fn load_mentioned_superclasses(
        &self,
        class: &'w Class<'w>,
        derived: &Derived,
    ) -> Result<(), Failure> {
        let inferred = class.lineage().take_while(|it| class.major() <= 50 && it.is_derived());
        for superclass in inferred.filter(|it| class.loader.loaded(&it.name).is_none()) {
            let mentioned = memchr::memmem::find(derived.file.bytes(), &superclass.name).is_some();
            if mentioned && self.referee.choose(2) == 1 {
                self.load(class.loader, &superclass.name)?;
            }
        }
        Ok(())
    }

    /// Imposes the loading constraints of 5.4.2. The static fields already hold default values.
    fn prepare(&self, class: &'w Class<'w>) -> Result<(), Failure> {
        let supertypes = class.supertypes().skip(1).filter(|it| it.is_derived());
        if supertypes.clone().all(|it| it.loader == class.loader) {
            return Ok(());
        }
        let inherited = supertypes.flat_map(Class::methods);
        let inherited: Vec<_> =
            inherited.filter(|it| constrained_names(it.descriptor).next().is_some()).collect();
        let before = self.constraints.borrow().clone();
        let result = inherited.iter().try_for_each(|&it| self.constrain_stand_in(class, it));
        // They have no order, so any of the others may have been imposed when one is violated.
        if result.is_err() && inherited.len() > 1 && self.referee.choose(2) == 1 {
            self.constraints.replace(before);
            for &method in inherited.iter().filter(|_| self.referee.choose(2) == 1) {
                drop(self.constrain_stand_in(class, method));
            }
        }
        result.map_err(|failure| failure.placed(|fault| fault.in_class(&class.name)))
    }

    /// Makes an inherited method agree with the one that overrides it, or is selected for it.
    fn constrain_stand_in(&self, class: &'w Class<'w>, method: Member<'w>) -> Result<(), Failure> {
        let of_interface = method.class.is_interface();
        if !method.is_virtual() {
            return self.constrain_private(class, method);
        }
        let stand_in = match selection(class, method)? {
            Selection::One(selected) if of_interface => Some(selected),
            Selection::One(selected) => Some(self.overrider_by_slots(class, method, selected))
                .filter(|overrider| overrider.class == class),
            _ => None,
        };
        if of_interface && self.constrain_by_tables(class, method, stand_in)? {
            return Ok(());
        }
        stand_in.map_or(Ok(()), |it| self.constrain(method, it.class, Rule::CONSTRAINT_PREPARATION))
    }
}
