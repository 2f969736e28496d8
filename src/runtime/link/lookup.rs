//! Finding the member that a name and descriptor mean in a class (JVMS 5.4.3.2 to 5.4.3.4).

use std::ptr;

use foldhash::HashSet;

use super::Linker;
use super::constraints::constrained_names;
use crate::classfile::flags::{ABSTRACT, NATIVE, PROTECTED, PUBLIC, STATIC, VARARGS};
use crate::rules::Deviation;
use crate::runtime::class::{Class, Kind, Member, Signature};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::library::{METHOD_HANDLE, POLYMORPHIC};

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

/// The failure to find a member, unless the real platform may have it.
#[cold]
pub(super) fn unless_omitted<'w>(
    failure: Failure,
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> Failure {
    let omits = |it: &Class| match it.kind {
        Kind::Core(core) => core.may_omit(name) && !core.may_have(name),
        _ => false,
    };
    match failure {
        Failure::Broken(_) if name != b"<init>" && class.supertypes().any(omits) => {
            Stop::unsupported(Signature(class, name, descriptor)).into()
        }
        failure => failure,
    }
}

/// 5.4.3.2
pub(super) fn field<'w>(
    class: &'w Class<'w>,
    name: &[u8],
    descriptor: &[u8],
) -> Result<Member<'w>, Failure> {
    let (mut pending, mut searched) = (Vec::new(), HashSet::default());
    let mut next = Some(class);
    while let Some(class) = next {
        if let Some(field) = class.field(name, descriptor) {
            return Ok(field);
        }
        // Only an interface can be reached twice.
        if !class.is_interface() || searched.insert(ptr::from_ref(class)) {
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
    let mut all = superinterface_methods(class, name, descriptor);
    if all.len() > 1 {
        // An interface comes after its superinterfaces, and hides whatever they do.
        let mut hidden = HashSet::default();
        for method in all.iter().rev() {
            if !hidden.contains(&ptr::from_ref(method.class)) {
                hidden.extend(method.class.all_interfaces.iter().map(|&it| ptr::from_ref(it)));
            }
        }
        all.retain(|method| !hidden.contains(&ptr::from_ref(method.class)));
    }
    all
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

/// The signature polymorphic method with this name that a class declares (2.9.3).
fn polymorphic<'w>(class: &'w Class<'w>, name: &[u8]) -> Option<Member<'w>> {
    if class.name != *METHOD_HANDLE && class.name != *"java/lang/invoke/VarHandle" {
        return None;
    }
    let results = ["([Ljava/lang/Object;)V", "([Ljava/lang/Object;)Z", POLYMORPHIC];
    let mut methods = results.iter().filter_map(|it| class.method(name, it.as_bytes()));
    methods.find(|method| method.is(NATIVE) && method.is(VARARGS))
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
        if let Some(method) = polymorphic(class, name) {
            return Ok(method);
        }
        if let Kind::Core(core) = class.kind
            && name == b"<init>"
            && !core.is_complete()
            && class.method(name, descriptor).is_none()
        {
            return Err(Stop::unsupported(signature).into());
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
