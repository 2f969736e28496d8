//! Which class file versions a release loads (JVMS 4.1).

use crate::classfile::Version;
use crate::rules::{Arbiter, Deviation, Release};
use crate::verify::Fault;
use crate::verify::fault::require;

const PREVIEW_MINOR: u16 = 65535;

pub(super) fn check(version: Version, arbiter: &Arbiter) -> Result<(), Fault> {
    let Version { major, minor } = version;
    let release = arbiter.release();
    let newest = release.major();
    require!(major >= 45, VERSION_MAJOR, "version {version} is older than any class file format");
    require!(
        major <= newest,
        VERSION_MAJOR,
        "version {version} needs Java {}, and Java {release} loads up to {newest}.0",
        Release::of_major(major)
    );
    let own_preview = minor == PREVIEW_MINOR && major == newest && arbiter.dialect.preview;
    if minor == 0 || own_preview {
        return Ok(());
    }
    if major >= 56 {
        require!(
            minor == PREVIEW_MINOR,
            VERSION_MINOR,
            "version {version} has a bad minor version"
        );
        let needed = Release::of_major(major);
        require!(
            own_preview,
            VERSION_PREVIEW,
            "the class needs Java {needed} with previews enabled"
        );
    }
    let refused = (major == newest && arbiter.deviates(Deviation::NEWEST_MINOR_REJECTED))
        || (major > 45 && arbiter.deviates(Deviation::OLD_MINOR_REJECTED));
    require!(!refused, VERSION_MINOR, "HotSpot {release} does not load version {version}");
    Ok(())
}
