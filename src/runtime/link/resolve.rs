//! Resolving references to classes, fields and methods (JVMS 5.4.3), with the linking checks of
//! the instructions that use them (6.5).

use super::constraints::constrained_names;
use super::lookup::unless_omitted;
use super::{Linker, Subject, lookup};
use crate::classfile::flags::{ABSTRACT, FINAL, INTERFACE, STATIC};
use crate::classfile::{MemberRef, Op, Tag, descriptor};
use crate::rules::{Deviation, Rule};
use crate::runtime::choice::Policy;
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::program::Phase;

/// What a reference to a class or member stands for.
#[derive(Clone, Copy)]
pub(super) struct Reference<'w> {
    class: &'w Class<'w>,
    member: Option<Member<'w>>,
}

/// What a reference to a field or method stands for.
#[derive(Clone, Copy)]
pub(in crate::runtime) struct Resolved<'w> {
    /// The class that the reference names.
    pub named: &'w Class<'w>,
    pub member: Member<'w>,
}

impl<'w> Linker<'w> {
    /// Resolves a reference the first time, and gives the same result ever after (5.4.3).
    fn once(
        &self,
        from: &'w Class<'w>,
        index: u16,
        resolve: impl FnOnce() -> Result<Reference<'w>, Failure>,
    ) -> Result<Reference<'w>, Failure> {
        let references = &from.linkage.references;
        if let Some(earlier) = references.borrow().get(&index) {
            return earlier
                .clone()
                .map_err(|it| Failure::Repeated(Rule::RESOLVE_FAILURE_REPEATS, it));
        }
        let subject = || {
            let (file, loader) = (from.file().ok()?, from.loader);
            let member = file.member_ref(index);
            let class = member.map(|it| it.class).or_else(|| file.class_name(index))?;
            Some(Subject { class, member: member.map(|it| (it.name, it.descriptor)), loader })
        };
        let result = self.traced(Phase::Resolve, subject, resolve);
        let lasting = match &result {
            Ok(reference) => Some(Ok(*reference)),
            Err(failure) => failure.linkage_fault().cloned().map(Err),
        };
        references.borrow_mut().extend(lasting.map(|result| (index, result)));
        result
    }

    /// Resolves a class name as if it stood in a reference of its own (5.4.3.1).
    pub fn resolve_name(&self, from: &'w Class<'w>, name: &[u8]) -> Result<&'w Class<'w>, Failure> {
        let class = self.load(from.loader, name)?;
        self.check_class_access(from, class)?;
        Ok(class)
    }

    /// Resolves the type that a field or return descriptor stands for (5.4.3.5).
    pub fn resolve_type(
        &self,
        from: &'w Class<'w>,
        descriptor: &[u8],
    ) -> Result<&'w Class<'w>, Failure> {
        match descriptor {
            [letter] => Ok(self.primitive(*letter)),
            [b'L', name @ .., b';'] => self.resolve_name(from, name),
            array => self.resolve_name(from, array),
        }
    }

    /// Resolves a Class constant, and leaves the class unlinked whatever the policy.
    pub(super) fn resolve_unlinked(
        &self,
        from: &'w Class<'w>,
        index: u16,
    ) -> Result<&'w Class<'w>, Failure> {
        let reference = self.once(from, index, || {
            let name = from.file()?.class_name(index).ok_or_else(Stop::unverified)?;
            Ok(Reference { class: self.resolve_name(from, name)?, member: None })
        });
        Ok(reference?.class)
    }

    /// Resolves a Class constant.
    pub fn resolve_class(&self, from: &'w Class<'w>, index: u16) -> Result<&'w Class<'w>, Failure> {
        let class = match self.resolve_unlinked(from, index) {
            Err(failure @ Failure::Repeated(..)) => self.as_compiled(from, index).ok_or(failure)?,
            result => result?,
        };
        self.link_early(class, Policy::LinkOnResolution)?;
        Ok(class)
    }

    /// The class that compiled code may find for a reference that has failed.
    fn as_compiled(&self, from: &'w Class<'w>, index: u16) -> Option<&'w Class<'w>> {
        let name = from.file().ok()?.class_name(index)?;
        let element = from.loader.loaded(descriptor::element(name))?;
        let usable = self.referee.before(9) || self.check_class_access(from, element).is_ok();
        (usable && self.referee.may_deviate(Deviation::COMPILED_FAILURE_FORGOTTEN))
            .then(|| self.load(from.loader, name).ok())?
    }

    /// Ends the run if compiling a cast may have crashed HotSpot.
    pub fn check_compiled_cast(&self, from: &'w Class<'w>, index: u16) -> Result<(), Stop> {
        let was_denied = || {
            let references = from.linkage.references.borrow();
            matches!(references.get(&index), Some(Err(it)) if it.rule == Rule::ACCESS_CLASS)
        };
        let crashes = self.referee.arbiter.dialect.compiles
            && was_denied()
            && self.referee.may_deviate(Deviation::COMPILED_CAST_CRASH);
        if crashes { Err(Stop::Corrupted) } else { Ok(()) }
    }

    /// A compiler may load the classes in a method's descriptor, which 5.4 permits. It drops errors.
    pub fn load_for_compiler(&self, method: Member<'w>) {
        let loader = method.class.loader;
        let unloaded =
            || constrained_names(method.descriptor).filter(|it| loader.loaded(it).is_none());
        if unloaded().next().is_some() && self.referee.choose(2) == 1 {
            unloaded().for_each(|name| drop(self.load(loader, name)));
        }
    }

    /// Resolves a Fieldref, Methodref or InterfaceMethodref constant.
    pub fn resolve_member(&self, from: &'w Class<'w>, index: u16) -> Result<Resolved<'w>, Failure> {
        let reference = self.once(from, index, || {
            let Resolved { named, member } = self.resolve_afresh(from, index, |_| false)?;
            Ok(Reference { class: named, member: Some(member) })
        });
        match reference {
            Ok(Reference { class, member }) => {
                Ok(Resolved { named: class, member: member.ok_or_else(Stop::unverified)? })
            }
            // What compiled code forgets of a class, it forgets of the class's members.
            Err(Failure::Repeated(..))
                if self.referee.arbiter.dialect.compiles && names_failed_class(from, index) =>
            {
                self.resolve_afresh(from, index, |_| false)
            }
            Err(failure) => Err(failure),
        }
    }

    /// The same, for a use in which a dialect lets some rules be broken.
    pub(super) fn resolve_waiving(
        &self,
        from: &'w Class<'w>,
        index: u16,
        waives: impl Fn(Rule) -> bool,
    ) -> Result<Resolved<'w>, Failure> {
        self.resolve_member(from, index).or_else(|failure| match failure.linkage_fault() {
            Some(fault) if waives(fault.rule) => self.resolve_afresh(from, index, &waives),
            _ => Err(failure),
        })
    }

    /// 5.4.3.2 to 5.4.3.4
    fn resolve_afresh(
        &self,
        from: &'w Class<'w>,
        index: u16,
        waives: impl Fn(Rule) -> bool,
    ) -> Result<Resolved<'w>, Failure> {
        let unless_waived = |check: Result<(), Failure>| match check {
            Err(Failure::Broken(fault)) if waives(fault.rule) => Ok(()),
            check => check,
        };
        let MemberRef { tag, class_index, name, descriptor, .. } =
            from.file()?.member_ref(index).ok_or_else(Stop::unverified)?;
        let named = self.resolve_class(from, class_index)?;
        unless_waived(check_kind(tag, named))?;
        let member = self.look_up(named, tag, name, descriptor)?;
        unless_waived(self.check_member_access(from, named, member))?;
        if tag != Tag::Fieldref || !self.constrains_late(member, from) {
            self.constrain(self.as_stub(named, member)?, from, Rule::CONSTRAINT_RESOLUTION)?;
        }
        Ok(Resolved { named, member })
    }

    /// The step of 5.4.3.2 to 5.4.3.4 that finds the member.
    pub fn look_up(
        &self,
        named: &'w Class<'w>,
        tag: Tag,
        name: &[u8],
        descriptor: &[u8],
    ) -> Result<Member<'w>, Failure> {
        let member = match tag {
            Tag::Fieldref => lookup::field(named, name, descriptor),
            _ => self.look_up_method(named, name, descriptor),
        };
        member.map_err(|failure| unless_omitted(failure, named, name, descriptor))
    }

    /// Whether the constraints for a field are left for the instruction to impose.
    pub fn constrains_late(&self, field: Member<'w>, from: &'w Class<'w>) -> bool {
        field.class.loader != from.loader
            && constrained_names(field.descriptor).next().is_some()
            && self.referee.deviates(Deviation::FIELD_CONSTRAINED_LAST)
    }

    /// Resolves the operand of `new`.
    pub fn resolve_new(&self, from: &'w Class<'w>, index: u16) -> Result<&'w Class<'w>, Failure> {
        let class = self.resolve_class(from, index)?;
        if class.is(ABSTRACT | INTERFACE) {
            broken!(RESOLVE_ABSTRACT_NEW, "{class} is abstract");
        }
        Ok(class)
    }

    /// Resolves the operand of a field instruction in a method.
    pub fn resolve_field(
        &self,
        within: Member<'w>,
        op: Op,
        index: u16,
    ) -> Result<Resolved<'w>, Failure> {
        let resolved = self.resolve_member(within.class, index)?;
        let field = resolved.member;
        if field.class != resolved.named {
            self.referee.note(Rule::RESOLVE_FIELD_LOOKUP);
        }
        if field.is(STATIC) != matches!(op, Op::Getstatic | Op::Putstatic) {
            broken!(RESOLVE_STATIC_FIELD, "{op} cannot use {} {field}", static_or_not(field));
        }
        let initializer: &[u8] = match op {
            Op::Putstatic if field.is(FINAL) => b"<clinit>",
            Op::Putfield if field.is(FINAL) => b"<init>",
            _ => return Ok(resolved),
        };
        let tolerated =
            || field.class.major() < 53 && self.referee.deviates(Deviation::FINAL_FIELD_ANY_METHOD);
        if field.class != within.class || within.name != initializer && !tolerated() {
            broken!(RESOLVE_FINAL_FIELD, "{field} is final");
        }
        Ok(resolved)
    }

    /// Resolves the operand of an invocation instruction other than `invokedynamic`.
    pub fn resolve_call(
        &self,
        from: &'w Class<'w>,
        op: Op,
        index: u16,
    ) -> Result<Resolved<'w>, Failure> {
        let resolved = self.resolve_waiving(from, index, |rule| {
            matches!(op, Op::Invokestatic | Op::Invokespecial) && self.ignores_kind(rule)
        })?;
        let Resolved { named, member: method } = resolved;
        if method.is_constructor() && method.class != named {
            broken!(RESOLVE_INHERITED_CONSTRUCTOR, "{named} does not inherit {method}");
        }
        if method.is(STATIC) != (op == Op::Invokestatic) {
            broken!(RESOLVE_STATIC_METHOD, "{op} cannot call {} {method}", static_or_not(method));
        }
        Ok(resolved)
    }

    pub(super) fn ignores_kind(&self, broken: Rule) -> bool {
        KIND_RULES.contains(&broken) && self.referee.deviates(Deviation::METHOD_KIND_IGNORED)
    }
}

/// Whether the class in a reference to a member has failed to resolve.
fn names_failed_class(from: &Class, index: u16) -> bool {
    let class = from.file().ok().and_then(|file| Some(file.member_ref(index)?.class_index));
    class.is_some_and(|class| matches!(from.linkage.references.borrow().get(&class), Some(Err(_))))
}

/// The rules of [`check_kind`].
pub(super) const KIND_RULES: [Rule; 2] =
    [Rule::RESOLVE_METHOD_IN_INTERFACE, Rule::RESOLVE_INTERFACE_METHOD_IN_CLASS];

/// 5.4.3.3 and 5.4.3.4, step 1
pub(super) fn check_kind(tag: Tag, class: &Class) -> Result<(), Failure> {
    match (tag, class.is_interface()) {
        (Tag::Methodref, true) => broken!(RESOLVE_METHOD_IN_INTERFACE, "{class} is an interface"),
        (Tag::InterfaceMethodref, false) => {
            broken!(RESOLVE_INTERFACE_METHOD_IN_CLASS, "{class} is not an interface")
        }
        _ => Ok(()),
    }
}

fn static_or_not(member: Member) -> &'static str {
    if member.is(STATIC) { "the static" } else { "the non-static" }
}
