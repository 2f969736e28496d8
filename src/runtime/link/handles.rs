//! Resolving method handles (JVMS 5.4.3.5).

use super::resolve::{KIND_RULES, check_kind};
use super::select::Selection;
use super::tables::has_stub;
use super::{Linker, MethodType, Resolved, lookup};
use crate::classfile::flags::{ABSTRACT, FINAL, PRIVATE, PROTECTED, STATIC, VARARGS};
use crate::classfile::{MemberRef, Op, Tag};
use crate::rules::{Change, Deviation, ErrorClass, Rule};
use crate::runtime::choice::Policy;
use crate::runtime::class::{Class, Member};
use crate::runtime::exec::{Exec, Thread};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::object::Value;
use crate::verify::Fault;

/// What a `java.lang.invoke.MethodHandle` stands for.
#[derive(Clone)]
pub(in crate::runtime) struct Handle<'w> {
    /// Its bytecode behavior. `new` stands for REF_newInvokeSpecial.
    pub behavior: Op,
    pub target: Resolved<'w>,
    /// The class whose constant it is.
    pub owner: &'w Class<'w>,
    pub method_type: MethodType<'w>,
    pub variable_arity: bool,
    /// What it does instead, if the core library has made it.
    pub adapter: Option<Adapter<'w>>,
}

/// The body of a handle, which is given the handle, the values that are bound, and the arguments.
#[derive(Clone)]
pub(in crate::runtime) struct Adapter<'w> {
    pub body: fn(&mut Thread<'_, 'w>, &Handle<'w>, &[Value<'w>], &[Value<'w>]) -> Exec<'w>,
    pub bound: Vec<Value<'w>>,
}

impl Handle<'_> {
    /// Whether invoking it initializes the class of its member (5.5).
    pub fn initializes(&self) -> bool {
        !has_receiver(self.behavior)
    }
}

/// Table 5.4.3.5-A, from kind 1.
const BEHAVIORS: [Op; 9] = [
    Op::Getfield,
    Op::Getstatic,
    Op::Putfield,
    Op::Putstatic,
    Op::Invokevirtual,
    Op::Invokestatic,
    Op::Invokespecial,
    Op::New,
    Op::Invokeinterface,
];

fn is_static(behavior: Op) -> bool {
    matches!(behavior, Op::Getstatic | Op::Putstatic | Op::Invokestatic)
}

fn has_receiver(behavior: Op) -> bool {
    !is_static(behavior) && behavior != Op::New
}

impl<'w> Linker<'w> {
    /// Resolves a handle of a reference kind for the member at an index of the constant pool.
    pub fn resolve_handle(
        &self,
        owner: &'w Class<'w>,
        kind: u8,
        index: u16,
    ) -> Result<Handle<'w>, Failure> {
        let behavior = BEHAVIORS.get(usize::from(kind).wrapping_sub(1));
        let behavior = *behavior.ok_or_else(Stop::unverified)?;
        let reference = owner.file()?.member_ref(index).ok_or_else(Stop::unverified)?;
        let named = self.resolve_class(owner, reference.class_index)?;

        let by_lookup = Deviation::HANDLE_LOOKED_UP;
        if self.referee.arbiter.dialect.has(by_lookup) {
            let types = self.handle_types(owner, reference.descriptor);
            types.inspect_err(|_| _ = self.referee.deviates(by_lookup))?;
        }
        let target = self.handle_target(behavior, owner, named, reference, index);
        let target = target.map_err(|failure| match failure.linkage_fault() {
            Some(fault) if is_hidden_by_lookup(fault) && self.referee.deviates(by_lookup) => {
                fault.clone().with_error(ErrorClass::IllegalAccessError).into()
            }
            _ => failure,
        });
        let reached_step_2 = target.is_ok();
        let target = target.and_then(|it| self.check_behavior(behavior, owner, it).map(|()| it));
        if let Err(failure) = &target
            && failure.linkage_fault().is_some_and(is_refusal)
            && (reached_step_2 || reference.tag == Tag::Fieldref)
            && self.referee.arbiter.dialect.has(Deviation::HANDLE_ACCESS_LAST)
        {
            let earlier = self.before_refusing(behavior, owner, named, reference);
            earlier.inspect_err(|_| _ = self.referee.deviates(Deviation::HANDLE_ACCESS_LAST))?;
        }
        let target = target?;
        self.handle_for(
            behavior,
            owner,
            target,
            self.handle_types(owner, target.member.descriptor)?,
        )
    }

    /// Table 5.4.3.5-B, from the types in the member's descriptor.
    pub fn handle_for(
        &self,
        behavior: Op,
        owner: &'w Class<'w>,
        target: Resolved<'w>,
        mut method_type: MethodType<'w>,
    ) -> Result<Handle<'w>, Failure> {
        let Resolved { named, member } = target;
        self.check_visible(member, &method_type)?;
        let variable_arity = self.has_variable_arity(behavior, owner, target)?;
        if variable_arity && method_type.parameters.last().is_none_or(|it| it.component().is_none())
        {
            let message = format_args!("{member} has variable arity, but takes no array last");
            let fault = Fault::new(Rule::RESOLVE_METHOD_HANDLE, message);
            return Err(Failure::Broken(
                match self.referee.deviates(Deviation::HANDLE_ARITY_ACCESS) {
                    true => fault,
                    false => fault.with_error(ErrorClass::IncompatibleClassChangeError),
                },
            ));
        }
        match behavior {
            Op::Putfield | Op::Putstatic => {
                method_type.parameters.push(method_type.result);
                method_type.result = self.primitive(b'V');
            }
            Op::New => method_type.result = named,
            _ => {}
        }
        if has_receiver(behavior) {
            method_type.parameters.insert(0, self.receiver_type(behavior, owner, target));
        }
        Ok(Handle { behavior, target, owner, method_type, variable_arity, adapter: None })
    }

    /// Step 3, for the types in the member's descriptor.
    fn handle_types(&self, owner: &'w Class<'w>, text: &[u8]) -> Result<MethodType<'w>, Failure> {
        match (self.resolve_method_type(owner, text), text) {
            (Err(Failure::Broken(fault)), [b'L', name @ .., b';'] | name @ [b'[', ..])
                if fault.rule == Rule::ACCESS_CLASS
                    && self.referee.deviates(Deviation::HANDLE_FIELD_TYPE_UNCHECKED) =>
            {
                Ok(MethodType { parameters: Vec::new(), result: self.load(owner.loader, name)? })
            }
            (types, _) => types,
        }
    }

    /// What HotSpot does before it refuses a handle for lack of access.
    fn before_refusing(
        &self,
        behavior: Op,
        owner: &'w Class<'w>,
        named: &'w Class<'w>,
        MemberRef { tag, name, descriptor, .. }: MemberRef,
    ) -> Result<(), Failure> {
        if tag != Tag::Fieldref {
            return self.handle_types(owner, descriptor).map(drop);
        }
        self.link(named)?;
        let field = lookup::field(named, name, descriptor)?;
        self.constrain(field, owner, Rule::CONSTRAINT_RESOLUTION)?;
        self.handle_types(owner, descriptor)?;
        if field.is(STATIC) != is_static(behavior) {
            broken!(RESOLVE_METHOD_HANDLE, "{field} is of the wrong kind for a {behavior} handle");
        }
        if field.is(PRIVATE) && self.referee.predates(Change::NEST_HOST_ERRORS) {
            if field.is(FINAL) && matches!(behavior, Op::Putfield | Op::Putstatic) {
                broken!(RESOLVE_METHOD_HANDLE, "{field} is final");
            }
            // Of two nest hosts that are in error, the field's class's is met first.
            self.check_member_access(field.class, named, Member { class: owner, ..field })?;
        }
        Ok(())
    }

    /// Step 1
    fn handle_target(
        &self,
        behavior: Op,
        owner: &'w Class<'w>,
        named: &'w Class<'w>,
        reference: MemberRef,
        index: u16,
    ) -> Result<Resolved<'w>, Failure> {
        let linkable = self.referee.before(9) || check_kind(reference.tag, named).is_ok();
        if linkable && named.is_derived() && !self.referee.has(Policy::LazyHandles) {
            self.link(named)?;
        }
        if reference.tag == Tag::Fieldref
            && reference.name == b"<clinit>"
            && self.referee.deviates(Deviation::HANDLE_CLINIT_FIELD)
        {
            broken!(RESOLVE_NO_SUCH_FIELD, "the name is taken for an initializer's");
        }
        let target = self.resolve_waiving(owner, index, |rule| match behavior {
            Op::Invokestatic | Op::Invokespecial => self.ignores_kind(rule),
            Op::New => {
                KIND_RULES.contains(&rule) && self.referee.deviates(Deviation::HANDLE_LOOKED_UP)
            }
            Op::Getfield | Op::Putfield => {
                rule == Rule::ACCESS_PROTECTED && self.referee.deviates(Deviation::HANDLE_NARROWED)
            }
            _ => false,
        })?;
        if target.member.is_polymorphic() {
            let what = format_args!("a method handle for {}", target.member);
            return Err(Stop::unsupported(what).into());
        }
        if reference.tag == Tag::Fieldref {
            self.constrain(target.member, owner, Rule::CONSTRAINT_RESOLUTION)?;
        }
        Ok(target)
    }

    /// Step 2
    pub fn check_behavior(
        &self,
        behavior: Op,
        owner: &'w Class<'w>,
        target: Resolved<'w>,
    ) -> Result<(), Failure> {
        use ErrorClass::{IncompatibleClassChangeError, NoSuchMethodError};
        let Resolved { named, member } = target;
        let deviates = |deviation| self.referee.deviates(deviation);
        let refusal = |why: &str| {
            let message = format_args!("{owner} can have no {behavior} handle for {member}: {why}");
            Fault::new(Rule::RESOLVE_METHOD_HANDLE, message)
        };
        let refuse = |why| Err(refusal(why).into());
        let refuse_as = |why, deviation, error| match deviates(deviation) {
            true => Err(refusal(why).with_error(error).into()),
            false => refuse(why),
        };
        let protected = is_protected_from(member, owner, named);
        match behavior {
            _ if member.is(STATIC) != is_static(behavior) => {
                let why = if member.is(STATIC) { "it is static" } else { "it is not static" };
                let deviation = Deviation::HANDLE_STATIC_MISMATCH;
                match member.is_field() {
                    true => refuse(why),
                    false => refuse_as(why, deviation, IncompatibleClassChangeError),
                }
            }
            Op::New if member.class != named => {
                let deviation = Deviation::HANDLE_INHERITED_CONSTRUCTOR;
                refuse_as("a constructor is not inherited", deviation, NoSuchMethodError)
            }
            Op::Invokeinterface
                if member.is(PRIVATE) && self.referee.predates(Change::PRIVATE_SELECTION) =>
            {
                refuse("it is private")
            }
            Op::Invokeinterface
                if member.class != named
                    && lookup::is_protected_in_object(named, member.name, member.descriptor)
                    && deviates(Deviation::HANDLE_INHERITED_CLONE) =>
            {
                refuse("Object's is protected")
            }
            Op::New if protected => refuse("it is protected"),
            Op::Putfield | Op::Putstatic if member.is(FINAL) => refuse("it is final"),
            Op::Getfield | Op::Putfield | Op::Invokevirtual
                if protected && !named.extends(owner) =>
            {
                match owner.extends(member.class) && deviates(Deviation::HANDLE_NARROWED) {
                    true => Ok(()),
                    false => refuse("it is protected"),
                }
            }
            Op::Getstatic | Op::Putstatic | Op::Invokestatic
                if protected
                    && !named.extends(owner)
                    && !owner.extends(named)
                    && deviates(Deviation::HANDLE_PROTECTED_STATIC) =>
            {
                refuse("it is protected, and named through an unrelated class")
            }
            Op::Invokespecial => {
                let near = owner.extends(named) || owner.interfaces.contains(&named);
                let inherited = !named.is_interface()
                    && owner.is_subtype_of(member.class)
                    && !has_stub(named, member)?;
                match near || inherited && deviates(Deviation::HANDLE_NARROWED) {
                    true => self.check_special_target(owner, target),
                    false if named.is_interface() => refuse_as(
                        "its interface is not a direct superinterface",
                        Deviation::HANDLE_INDIRECT_INTERFACE,
                        IncompatibleClassChangeError,
                    ),
                    false => {
                        self.check_special_not_abstract(owner, target)?;
                        refuse("its class is not a superclass")
                    }
                }
            }
            _ => Ok(()),
        }
    }

    fn has_variable_arity(
        &self,
        behavior: Op,
        owner: &'w Class<'w>,
        target: Resolved<'w>,
    ) -> Result<bool, Stop> {
        let declared = !target.member.is_field() && target.member.is(VARARGS);
        let early = Deviation::HANDLE_SPECIAL_SELECTED;
        let differs = behavior == Op::Invokespecial
            && self.referee.arbiter.dialect.has(early)
            && matches!(self.select_special(owner, target)?, Selection::One(it) if it.is(VARARGS) != declared);
        Ok(declared != (differs && self.referee.deviates(early)))
    }

    fn check_special_not_abstract(
        &self,
        owner: &'w Class<'w>,
        target: Resolved<'w>,
    ) -> Result<(), Failure> {
        let early = Deviation::HANDLE_SPECIAL_SELECTED;
        if self.referee.arbiter.dialect.has(early)
            && let Some(method) = self.abstract_special(owner, target)?
            && self.referee.deviates(early)
        {
            broken!(SELECT_ABSTRACT, "{method} is abstract");
        }
        Ok(())
    }

    fn check_special_target(
        &self,
        owner: &'w Class<'w>,
        target: Resolved<'w>,
    ) -> Result<(), Failure> {
        let early = Deviation::HANDLE_SPECIAL_SELECTED;
        if !self.referee.arbiter.dialect.has(early) {
            return Ok(());
        }
        self.check_special_not_abstract(owner, target)?;
        match self.select_special(owner, target)? {
            Selection::One(method) if !method.is(ABSTRACT) => {
                let access = self.check_member_access(owner, owner, method);
                access.inspect_err(|_| _ = self.referee.deviates(early))
            }
            _ => Ok(()),
        }
    }

    /// HotSpot's check that a member's own loader finds the classes of its type.
    fn check_visible(&self, member: Member<'w>, types: &MethodType<'w>) -> Result<(), Failure> {
        let loader = member.class.loader;
        for class in types.classes().map(Class::element).filter(|it| it.is_derived()) {
            if loader.loaded(&class.name) == Some(class)
                || !self.referee.deviates(Deviation::HANDLE_TYPE_VISIBLE)
            {
                continue;
            }
            match self.load(loader, &class.name) {
                Ok(found) if found == class => {}
                Err(failure) if failure.linkage_fault().is_none() => return Err(failure),
                _ => broken!(RESOLVE_METHOD_HANDLE, "the loader of {member} does not find {class}"),
            }
        }
        Ok(())
    }

    fn receiver_type(
        &self,
        behavior: Op,
        owner: &'w Class<'w>,
        target: Resolved<'w>,
    ) -> &'w Class<'w> {
        let Resolved { named, member } = target;
        let restricted = behavior == Op::Invokespecial || is_protected_from(member, owner, named);
        let narrow_enough = named == owner || named.is_subtype_of(owner) && !self.referee.before(9);
        match restricted && !narrow_enough && self.referee.deviates(Deviation::HANDLE_NARROWED) {
            true => owner,
            false => named,
        }
    }
}

/// Whether a member is protected, and declared in another run-time package than a class.
fn is_protected_from<'w>(member: Member<'w>, from: &'w Class<'w>, named: &'w Class<'w>) -> bool {
    member.is(PROTECTED) && !member.class.shares_package_with(from) && !member.is_array_clone(named)
}

/// Whether a look-up through the class library reports an error as a lack of access.
fn is_hidden_by_lookup(fault: &Fault) -> bool {
    use ErrorClass::{IllegalAccessError, NoSuchFieldError, NoSuchMethodError};
    !matches!(fault.error, IllegalAccessError | NoSuchFieldError | NoSuchMethodError)
}

fn is_refusal(fault: &Fault) -> bool {
    fault.error == ErrorClass::IllegalAccessError || fault.rule == Rule::ACCESS_NEST
}
