//! The format of a module declaration (JVMS 4.1, 4.2.3).

use std::borrow::Cow;

use super::names::check_module_name;
use super::{Format, read_header, version};
use crate::classfile::layout::{Kind, Location};
use crate::classfile::{Constant, Escaped, Tag, flags};
use crate::rules::Arbiter;
use crate::verify::Fault;
use crate::verify::fault::require;

const NAME: &[u8] = b"module-info";

/// Checks a `module-info.class`, which a JVM never loads as a class.
pub fn check_module<'a>(bytes: impl Into<Cow<'a, [u8]>>, arbiter: &Arbiter) -> Result<(), Fault> {
    let check = || {
        let mut file = read_header(bytes.into())?;
        file.read_body()?;
        let mut format = Format::new(&file, arbiter);
        format.pool()?;
        format.module()?;
        version::check(file.version, arbiter)
    };
    check().map_err(|fault: Fault| fault.in_class(NAME))
}

impl Format<'_> {
    pub(super) fn is_module(&self) -> bool {
        self.file.flags & flags::MODULE != 0 && self.major >= 53
    }

    pub(super) fn module(&mut self) -> Result<(), Fault> {
        let file = self.file;
        require!(self.is_module(), MODULE_SHAPE, "a module needs ACC_MODULE and version 53");
        let assigned = flags::PUBLIC
            | flags::FINAL
            | flags::SUPER
            | flags::INTERFACE
            | flags::ABSTRACT
            | flags::SYNTHETIC
            | flags::ANNOTATION
            | flags::ENUM;
        require!(
            file.flags & assigned == 0,
            MODULE_SHAPE,
            "the module has the flags {:#06x}",
            file.flags
        );
        require!(file.name() == Some(NAME), MODULE_SHAPE, "this_class is not module-info");
        let is_bare = file.super_class == 0
            && file.interfaces.is_empty()
            && file.fields.is_empty()
            && file.methods.is_empty();
        require!(is_bare, MODULE_SHAPE, "the module has a supertype, a field or a method");

        for index in 1..file.pool_count() {
            if let Some(Constant::Named(tag, name)) = file.constant(index) {
                let name = file.utf8(name).unwrap_or_default();
                match tag {
                    Tag::Module => check_module_name(name)?,
                    Tag::Package => require!(
                        self.is_binary_name(name),
                        MODULE_NAME,
                        "\"{}\" is not a valid package name",
                        Escaped(name)
                    ),
                    _ => {}
                }
            }
        }

        let mut declared = false;
        self.attributes(file.attributes(), Location::Class, |_, kind, _| {
            declared |= kind == Kind::Module;
            let allowed = matches!(
                kind,
                Kind::Module
                    | Kind::ModulePackages
                    | Kind::ModuleMainClass
                    | Kind::InnerClasses
                    | Kind::SourceFile
                    | Kind::SourceDebugExtension
                    | Kind::RuntimeVisibleAnnotations
                    | Kind::RuntimeInvisibleAnnotations
            );
            require!(allowed, MODULE_ATTRIBUTES, "a module cannot have this attribute");
            Ok(())
        })?;
        require!(declared, MODULE_ATTRIBUTES, "the module has no Module attribute");
        self.bootstrap_references()
    }
}
