//! Legal combinations of access flags (JVMS 4.1, 4.5, 4.6).

use super::Format;
use crate::classfile::flags::*;
use crate::classfile::{ClassFile, Version};
use crate::rules::{Arbiter, Deviation, Rule};
use crate::verify::Fault;

/// Applies what decides how the rest of a class is read: flags that are ignored or implied, and
/// the layout of its code.
pub(super) fn settle(file: &mut ClassFile, arbiter: &Arbiter) {
    let major = file.version.major;
    for at in 0..file.methods.len() {
        if file.utf8(file.methods[at].name) == Some(b"<clinit>") {
            let flags = &mut file.methods[at].flags;
            if major < 51 || *flags & STATIC != 0 {
                *flags = STATIC;
            }
        }
    }
    file.flags = with_implied(file.flags, major, arbiter);
    file.narrow_code = file.version < Version { major: 45, minor: 3 }
        && file.methods.iter().any(|method| method.flags & (ABSTRACT | NATIVE) == 0)
        && arbiter.deviates(Deviation::NARROW_CODE);
}

pub(super) fn with_implied(flags: u16, major: u16, arbiter: &Arbiter) -> u16 {
    let implied = flags & (INTERFACE | ABSTRACT) == INTERFACE
        && major < 50
        && arbiter.deviates(Deviation::OLD_INTERFACE_NOT_ABSTRACT);
    if implied { flags | ABSTRACT } else { flags }
}

fn class_rule(flags: u16) -> Option<Rule> {
    if flags & INTERFACE != 0 {
        (flags & (ABSTRACT | FINAL | SUPER | ENUM) != ABSTRACT)
            .then_some(Rule::CLASS_FLAGS_INTERFACE)
    } else if flags & (FINAL | ABSTRACT) == FINAL | ABSTRACT {
        Some(Rule::CLASS_FLAGS_FINAL_ABSTRACT)
    } else {
        (flags & ANNOTATION != 0).then_some(Rule::CLASS_FLAGS_ANNOTATION)
    }
}

fn field_rule(flags: u16, in_interface: bool) -> Option<Rule> {
    if in_interface {
        let meaningful = ACCESS | STATIC | FINAL | VOLATILE | TRANSIENT | ENUM;
        (flags & meaningful != PUBLIC | STATIC | FINAL).then_some(Rule::FIELD_FLAGS_INTERFACE)
    } else if (flags & ACCESS).count_ones() > 1 {
        Some(Rule::FIELD_FLAGS_ACCESS)
    } else {
        (flags & (FINAL | VOLATILE) == FINAL | VOLATILE).then_some(Rule::FIELD_FLAGS_FINAL_VOLATILE)
    }
}

fn method_rule(flags: u16, in_interface: bool, is_init: bool, major: u16) -> Option<Rule> {
    let has = |any| flags & any != 0;
    let strict = if (46..=60).contains(&major) { STRICT } else { 0 };
    let visible = match major {
        ..52 => flags & (PUBLIC | ABSTRACT) == PUBLIC | ABSTRACT,
        _ => has(PUBLIC) != has(PRIVATE),
    };
    if in_interface && (has(PROTECTED | FINAL | SYNCHRONIZED | NATIVE) || !visible) {
        Some(Rule::METHOD_FLAGS_INTERFACE)
    } else if (flags & ACCESS).count_ones() > 1 {
        Some(Rule::METHOD_FLAGS_ACCESS)
    } else if is_init && has(STATIC | FINAL | SYNCHRONIZED | BRIDGE | NATIVE | ABSTRACT) {
        Some(Rule::METHOD_FLAGS_INIT)
    } else {
        (has(ABSTRACT) && has(PRIVATE | STATIC | FINAL | SYNCHRONIZED | NATIVE | strict))
            .then_some(Rule::METHOD_FLAGS_ABSTRACT)
    }
}

impl Format<'_> {
    pub(super) fn in_interface(&self) -> bool {
        self.file.flags & INTERFACE != 0
    }

    /// Applies `rule_of`. Before version 49, HotSpot does not look at the flags in `newer`.
    #[inline]
    fn combination(
        &self,
        flags: u16,
        newer: u16,
        rule_of: impl Fn(u16) -> Option<Rule>,
    ) -> Result<(), Fault> {
        let Some(rule) = rule_of(flags) else { return Ok(()) };
        if self.major < 49
            && rule_of(flags & !newer).is_none()
            && self.deviates(Deviation::OLD_FLAGS_UNCHECKED)
        {
            return Ok(());
        }
        Err(Fault::new(rule, format_args!("the flags {flags:#06x} are not a legal combination")))
    }

    pub(super) fn class_flags(&self, flags: u16) -> Result<(), Fault> {
        self.combination(flags, SUPER | ENUM | ANNOTATION, class_rule)
    }

    pub(super) fn field_flags(&self, flags: u16) -> Result<(), Fault> {
        self.combination(flags, ENUM, |flags| field_rule(flags, self.in_interface()))
    }

    pub(super) fn method_flags(&self, flags: u16, is_init: bool) -> Result<(), Fault> {
        let in_interface = self.in_interface();
        let rule_of =
            |flags| method_rule(flags, in_interface, is_init && !in_interface, self.major);
        let newer = match (in_interface, is_init) {
            (true, _) => PRIVATE | PROTECTED | SYNCHRONIZED | STRICT,
            (false, true) => BRIDGE,
            (false, false) => SYNCHRONIZED | STRICT,
        };
        let legal_without =
            |ignored: u16| rule_of(flags).is_some() && rule_of(flags & !ignored).is_none();
        let overlooked = if in_interface {
            (49..52).contains(&self.major)
                && legal_without(PRIVATE | PROTECTED)
                && self.deviates(Deviation::INTERFACE_METHOD_ACCESS_UNCHECKED)
        } else {
            is_init
                && legal_without(ACCESS)
                && self.deviates(Deviation::CONSTRUCTOR_ACCESS_UNCHECKED)
        };
        if overlooked { Ok(()) } else { self.combination(flags, newer, rule_of) }
    }
}
