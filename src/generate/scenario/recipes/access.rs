//! Access control (JVMS 5.4.4).

use super::stage::{ALL_KINDS, INSTANCE_KINDS, Stage};
use crate::case::{Delegation, Feature};
use crate::classfile::flags;
use crate::generate::scenario::lower::NESTS;
use crate::generate::scenario::world::{Id, Nest};

/// A class outside the run-time package of `p/A`: by its package, or by its loader alone. The
/// twin's is inside.
fn outsider(s: &mut Stage) -> Id {
    match s.variant([true, true, s.has(Feature::Loaders)]) {
        _ if !s.defect => s.class("p/B"),
        0 => s.class("q/B"),
        1 => s.class("p/inner/B"),
        _ => {
            s.descend(Delegation::ParentFirst);
            s.class("p/B")
        }
    }
}

pub fn class(s: &mut Stage) {
    let (class, usage) = (s.class("p/A"), s.usage(ALL_KINDS));
    s[class].flags &= !flags::PUBLIC;
    let action = if s.flip() {
        s.mention("p/A")
    } else {
        s.declare(class, &usage, flags::PUBLIC);
        s.use_of(&usage, class)
    };
    let user = outsider(s);
    s.run_in(user, [action]);
}

/// Uses a member with this access from outside its run-time package.
fn from_outside(s: &mut Stage, access: u16, may_extend: bool) {
    let (holder, usage) = (s.class("p/A"), s.usage(ALL_KINDS));
    s.declare(holder, &usage, access);
    let named = if usage.signature.is_constructor() { holder } else { s.heir(holder) };
    let user = outsider(s);
    if may_extend && s.flip() {
        s.attach(user, holder);
    }
    s.run_in(user, [s.use_of(&usage, named)]);
}

pub fn package(s: &mut Stage) {
    from_outside(s, 0, true);
}

pub fn protected(s: &mut Stage) {
    if !s.flip() {
        return from_outside(s, flags::PROTECTED, false);
    }
    // A subclass reaches an instance member through its own subclass, not through its sibling.
    let (holder, usage) = (s.class("p/A"), s.usage(INSTANCE_KINDS));
    s.declare(holder, &usage, flags::PROTECTED);
    let user = s.subclass("q/B", holder);
    let named = s.subclass("q/C", s.side(holder, user));
    s.run_in(user, [s.use_of(&usage, named)]);
}

pub fn private(s: &mut Stage) {
    let (holder, usage) = (s.class("A"), s.usage(ALL_KINDS));
    s.declare(holder, &usage, flags::PRIVATE);
    let (other, nestmates) = (s.class("B"), s.reaches(NESTS) && s.flip());
    if s.flip() {
        s.attach(other, holder);
    }
    if nestmates && !s.defect {
        s[holder].nest = Nest::HostOf(vec!["B"]);
        s[other].nest = Nest::MemberOf("A");
    }
    let user = if s.defect || nestmates { other } else { holder };
    s.run_in(user, [s.use_of(&usage, holder)]);
}

pub fn nest(s: &mut Stage) {
    // The host lists no members, lists others, is missing, or is in another run-time package.
    let flaw = s.variant([true, true, true, true, s.has(Feature::Loaders)]);
    let flaw = s.defect.then_some(flaw);
    let host = s.class("p/A");
    if flaw == Some(4) {
        s.descend(Delegation::ParentFirst);
    }
    let member = s.class(if flaw == Some(3) { "q/B" } else { "p/B" });
    s[member].nest = Nest::MemberOf(if flaw == Some(2) { "p/Missing" } else { "p/A" });
    s[host].nest = match flaw {
        Some(0) => Nest::Alone,
        Some(1) => Nest::HostOf(vec!["p/C"]),
        _ => Nest::HostOf(vec![s[member].name]),
    };
    // A host cannot see a member that only a child of its loader has.
    let inward = s.flip() && flaw != Some(4);
    let (holder, user) = if inward { (member, host) } else { (host, member) };
    let usage = s.usage(ALL_KINDS);
    s.declare(holder, &usage, flags::PRIVATE);
    s.run_in(user, [s.use_of(&usage, holder)]);
}
