//! Finding the member that a name and descriptor mean in a class (JVMS 5.4.3.2 to 5.4.3.4).

use super::Linker;
use super::constraints::constrained_names;
use crate::classfile::flags::{ABSTRACT, PROTECTED, PUBLIC, STATIC};
use crate::rules::Deviation;
use crate::runtime::class::{Class, Kind, Member, Signature};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::library::POLYMORPHIC;

/// Ends the run if the real platform may give a class a member that the core library lacks.
pub(super) fn check_complete<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> Result<(), Stop> {
    match class.supertypes().any(|it| matches!(it.kind, Kind::Core(core) if core.may_have(name))) {
        true => Err(Stop::unsupported(Signature(class, name, descriptor))),
        false => Ok(()),
    }
}

/// 5.4.3.2
pub(super) fn field<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> Result<Member<'w>, Failure> {
    let (mut pending, mut searched) = (Vec::new(), Vec::new());
    let mut next = Some(class);
    while let Some(class) = next {
        if !searched.contains(&class) {
            if let Some(field) = class.field(name, descriptor) {
                return Ok(field);
            }
            searched.push(class);
            pending.extend(class.superclass.iter().chain(class.interfaces.iter().rev()));
        }
        next = pending.pop();
    }
    check_complete(class, name, descriptor)?;
    broken!(RESOLVE_NO_SUCH_FIELD, "there is no field {}", Signature(class, name, descriptor))
}

/// The maximally-specific superinterface methods (5.4.3.3).
pub(super) fn maximally_specific<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> Vec<Member<'w>> {
    let all = superinterface_methods(class, name, descriptor);
    let hidden = |it: &Member<'w>| all.iter().any(|by| by.class.all_interfaces.contains(&it.class));
    all.iter().filter(|method| !hidden(method)).copied().collect()
}

pub(super) fn superinterface_methods<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> Vec<Member<'w>> {
    let declared = class.all_interfaces.iter().filter_map(|it| it.method(name, descriptor));
    declared.filter(Member::is_virtual).collect()
}

/// The method that a class declares or inherits from a superclass, if it passes a test. An
/// interface inherits only the public instance methods of Object.
pub(super) fn in_lineage<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
    test: impl Fn(&Member<'w>) -> bool,
) -> Option<Member<'w>> {
    let inherited = |method: &Member<'w>| {
        !class.is_interface() || method.class == class || method.is(PUBLIC) && !method.is(STATIC)
    };
    let declared = class.lineage().filter_map(|class| class.method(name, descriptor));
    declared.filter(inherited).find(test)
}

/// Whether a method that is looked up in an interface is `clone` or `finalize`.
pub(super) fn is_protected_in_object<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> bool {
    let object = class.superclass.filter(|_| class.is_interface());
    object.and_then(|it| it.method(name, descriptor)).is_some_and(|it| it.is(PROTECTED))
}

impl<'w> Linker<'w> {
    /// 5.4.3.3 and 5.4.3.4, from step 2
    pub(super) fn look_up_method(
        &self,
        class: &'w Class<'w>,
        name: &[u8],
        descriptor: &[u8],
    ) -> Result<Member<'w>, Failure> {
        let signature = Signature(class, name, descriptor);
        if let Kind::Core(core) = class.kind {
            let polymorphic = class.method(name, POLYMORPHIC.as_bytes());
            if let Some(method) = polymorphic.filter(Member::is_polymorphic) {
                return Ok(method);
            }
            if name == b"<init>" && !core.is_complete() && class.method(name, descriptor).is_none()
            {
                return Err(Stop::unsupported(signature).into());
            }
        }
        if let Some(method) = in_lineage(class, name, descriptor, |_| true) {
            return Ok(method);
        }
        check_complete(class, name, descriptor)?;
        let mut defaults = maximally_specific(class, name, descriptor);
        defaults.retain(|method| !method.is(ABSTRACT));
        let all = superinterface_methods(class, name, descriptor);
        let skips_defaults = Deviation::INHERITED_CLONE_UNRESOLVED;
        if is_protected_in_object(class, name, descriptor)
            && self.referee.arbiter.dialect.has(skips_defaults)
        {
            if let Some(method) = all.iter().find(|method| method.is(ABSTRACT)) {
                return Ok(*method);
            }
            if !all.is_empty() && self.referee.deviates(skips_defaults) {
                broken!(RESOLVE_NO_SUCH_METHOD, "{signature} is not found");
            }
        }
        if let [method] = defaults[..] {
            return Ok(method);
        }
        // The choice among the rest is arbitrary, and shows only in the constraints it imposes.
        let mut candidates: Vec<Member> = Vec::new();
        for method in all.into_iter().rev() {
            let differs = |other: &Member<'w>| {
                other.class.loader != method.class.loader
                    && constrained_names(descriptor).next().is_some()
            };
            if candidates.iter().all(differs) {
                candidates.push(method);
            }
        }
        match candidates.get(self.referee.choose(candidates.len())) {
            Some(method) => Ok(*method),
            None => broken!(RESOLVE_NO_SUCH_METHOD, "there is no method {signature}"),
        }
    }
}
