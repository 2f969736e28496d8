//! Access control (JVMS 5.4.4).

use super::Linker;
use crate::case::{Assembled, LoaderId};
use crate::classfile::flags::{PRIVATE, PROTECTED, PUBLIC, STATIC};
use crate::classfile::layout::Kind;
use crate::rules::{Change, ErrorClass, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::verify::Fault;

impl<'w> Linker<'w> {
    /// An array class is as accessible as its element type (5.3.3).
    pub fn check_class_access(
        &self,
        from: &'w Class<'w>,
        class: &'w Class<'w>,
    ) -> Result<(), Failure> {
        let element = class.element();
        if !element.is(PUBLIC) && !element.shares_package_with(from) {
            broken!(
                ACCESS_CLASS,
                "{element} is not public, and {from} is in another run-time package"
            );
        }
        let Assembled { case, platform, .. } = self.case;
        let in_platform = |class: &Class| class.loader.id < LoaderId::APP;
        if case.real_platform
            && in_platform(element)
            && !in_platform(from)
            && platform.is_some_and(|platform| !platform.is_exported(&element.name))
        {
            broken!(ACCESS_CLASS, "the module of {element} does not export its package");
        }
        Ok(())
    }

    /// Checks the use of a member through a reference that names the class `named`.
    pub fn check_member_access(
        &self,
        from: &'w Class<'w>,
        named: &'w Class<'w>,
        member: Member<'w>,
    ) -> Result<(), Failure> {
        if member.is(PUBLIC) || member.is_array_clone(named) {
            return Ok(());
        }
        if member.is(PRIVATE) {
            return self.check_nestmates(from, member);
        }
        if member.class.shares_package_with(from) {
            return Ok(());
        }
        if !member.is(PROTECTED) {
            broken!(ACCESS_PACKAGE, "{member} is not in the run-time package of {from}");
        }
        if from.is_interface() || !from.extends(member.class) {
            broken!(ACCESS_PROTECTED, "{member} is protected, and {from} is no subclass");
        }
        if !member.is(STATIC) && !named.extends(from) && !from.extends(named) {
            broken!(ACCESS_PROTECTED, "{member} is protected, and {named} is unrelated to {from}");
        }
        Ok(())
    }

    fn check_nestmates(&self, from: &'w Class<'w>, member: Member<'w>) -> Result<(), Failure> {
        if from == member.class {
            return Ok(());
        }
        let mut excluded = None;
        let mut host = |class| match self.nest_host(class)? {
            Ok(host) => Ok(host),
            // Until Java 15, a class could not fall back on a nest of its own.
            Err(fault) if self.referee.predates(Change::NEST_HOST_ERRORS) => {
                let error = match fault.rule {
                    rule if rule == Rule::LOAD_LOADER_EXCEPTION => {
                        return Err(Failure::LoaderThrew);
                    }
                    rule if rule == Rule::ACCESS_NEST => ErrorClass::IncompatibleClassChangeError,
                    _ => fault.error,
                };
                Err(no_host(member, class, &fault).with_error(error).into())
            }
            Err(fault) => {
                excluded = Some((class, fault));
                Ok(class)
            }
        };
        match (host(from)? == host(member.class)?, excluded) {
            (true, _) => Ok(()),
            (false, None) => {
                broken!(ACCESS_PRIVATE, "{member} is private, and {from} is no nestmate")
            }
            (false, Some((class, why))) => Err(no_host(member, class, &why).into()),
        }
    }

    /// The host that a class designates, or why it does not belong to that host's nest.
    fn nest_host(&self, class: &'w Class<'w>) -> Result<Result<&'w Class<'w>, Fault>, Stop> {
        if let Some(determined) = class.linkage.nest_host.get() {
            return Ok(determined.clone());
        }
        let Some(name) = class.definition().and_then(|it| it.nest_host.as_ref()) else {
            return Ok(Ok(class));
        };
        // The outline of a class has no constant pool in which to remember the result.
        let resolved = match class.attribute_index(Kind::NestHost) {
            Some(index) => self.resolve_unlinked(class, index),
            None => self.resolve_name(class, name),
        };
        let excluded = |why: std::fmt::Arguments| Err(Fault::new(Rule::ACCESS_NEST, why));
        let determined = match resolved {
            Ok(host) if !host.shares_package_with(class) => {
                excluded(format_args!("{host} is in another run-time package"))
            }
            Ok(host) if !lists(host, class) => {
                excluded(format_args!("{host} does not list {class}"))
            }
            Ok(host) => Ok(host),
            Err(failure) => Err(failure.into_fault()?),
        };
        Ok(class.linkage.nest_host.get_or_init(|| determined).clone())
    }
}

fn no_host(member: Member, class: &Class, why: &Fault) -> Fault {
    let message =
        format_args!("{member} is private, and {class} has no nest host: {}", why.message);
    Fault::new(Rule::ACCESS_NEST, message)
}

/// Whether a class's NestMembers attribute has the name of another.
fn lists(host: &Class, member: &Class) -> bool {
    host.definition().is_some_and(|it| it.nest_members.binary_search(&member.name).is_ok())
}
