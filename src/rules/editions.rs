//! Where earlier editions of the specification require something else than the latest.

use super::Release;

/// A rule that has changed since Java SE 8. A JVM is judged by the edition of its own release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// The readable id.
    pub id: &'static str,
    /// The section of the JVMS, Java SE 25 edition.
    pub section: &'static str,
    /// The first release with the new rule.
    pub since: Release,
    /// What was required before.
    pub before: &'static str,
}

impl Change {
    /// An Error from a bootstrap method passes unchanged.
    pub const CALL_SITE_ERRORS: Change = Change {
        id: "call-site-errors",
        section: "5.4.3.6",
        since: Release(9),
        before: "Whatever fails in linking a call site is wrapped in BootstrapMethodError, an Error too.",
    };
    /// `invokeinterface` can call a private method, and selection passes over any other.
    pub const PRIVATE_SELECTION: Change = Change {
        id: "private-selection",
        section: "5.4.6",
        since: Release(11),
        before: "`invokeinterface` of a private method throws IncompatibleClassChangeError, and a private method of the receiver hides an inherited one, with IllegalAccessError.",
    };
    /// A class whose nest host is in error is its own host.
    pub const NEST_HOST_ERRORS: Change = Change {
        id: "nest-host-errors",
        section: "5.4.4",
        since: Release(15),
        before: "If a nest host cannot be resolved, that error is thrown. If it does not accept the member, IncompatibleClassChangeError is.",
    };
    /// Derivation enforces `final`.
    pub const FINAL_IN_DERIVATION: Change = Change {
        id: "final-in-derivation",
        section: "5.3.5",
        since: Release(16),
        before: "Extending a final class, or overriding a final method, gives VerifyError. That may come as late as linking; HotSpot throws it on loading.",
    };

    /// Every change.
    pub const ALL: [Change; 4] = [
        Change::CALL_SITE_ERRORS,
        Change::PRIVATE_SELECTION,
        Change::NEST_HOST_ERRORS,
        Change::FINAL_IN_DERIVATION,
    ];
}
