//! What a module declaration says about visibility (JVMS 4.7.25).

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use crate::classfile::{ClassFile, Constant, Cursor, Text};

/// `ACC_STATIC_PHASE`: the module is required only to compile.
const STATIC_PHASE: u16 = 0x0040;
/// A flag of the JDK's own ModuleResolution attribute, which incubating modules have.
const DO_NOT_RESOLVE_BY_DEFAULT: u16 = 0x0001;
/// How many bytes of names a declaration may spell. A small one can use a long name very often.
const MAX_SPELLED: usize = 4 << 20;

#[derive(Debug, Default)]
pub(super) struct Module {
    pub name: Text,
    /// All its packages, perhaps with repeats.
    pub packages: Vec<Text>,
    requires: Vec<Text>,
    /// For each exported package, the modules to which it is exported; none means all.
    exports: HashMap<Text, Vec<Text>>,
    uses: Vec<Text>,
    provides: Vec<Text>,
    only_on_request: bool,
}

impl Module {
    pub fn parse(bytes: &[u8]) -> Option<Module> {
        let file = ClassFile::read(bytes).ok()?;
        let room = Cell::new(MAX_SPELLED);
        let named = |index| {
            let Constant::Named(_, name) = file.constant(index)? else { return None };
            let name = file.utf8(name)?;
            room.set(room.get().checked_sub(1 + name.len())?);
            Some(Text::from(name))
        };
        let names = |input: &mut Cursor| -> Option<Vec<Text>> {
            input.rows().ok()?.map(|[index]| named(index)).collect()
        };
        let packages = |input: &mut Cursor| -> Option<HashMap<Text, Vec<Text>>> {
            let rows = (0..input.u2().ok()?).map(|_| {
                let (package, _flags) = (input.u2().ok()?, input.u2());
                Some((named(package)?, names(input)?))
            });
            rows.collect()
        };

        let mut input = file.find(file.attributes(), "Module")?;
        let (name, _flags_and_version) = (named(input.u2().ok()?)?, input.u4());
        let requires = input.rows().ok()?.filter(|[_, flags, _]| flags & STATIC_PHASE == 0);
        let requires = requires.map(|[module, _, _]| named(module)).collect::<Option<_>>()?;
        let (exports, opens) = (packages(&mut input)?, packages(&mut input)?);
        let uses = names(&mut input)?;
        let provides = (0..input.u2().ok()?).map(|_| {
            let (service, _providers) = (input.u2().ok()?, input.table(2));
            named(service)
        });
        let provides = provides.collect::<Option<_>>()?;
        let resolution = file.find(file.attributes(), "ModuleResolution");
        let resolution = resolution.and_then(|mut flags| flags.u2().ok()).unwrap_or(0);
        let only_on_request = resolution & DO_NOT_RESOLVE_BY_DEFAULT != 0;
        // The attribute may be left out if every package is exported or open (4.7.26).
        let listed = file.find(file.attributes(), "ModulePackages");
        let packages = match listed {
            Some(mut listed) => names(&mut listed)?,
            None => exports.keys().chain(opens.keys()).cloned().collect(),
        };
        Some(Module { name, packages, requires, exports, uses, provides, only_on_request })
    }

    pub fn is_of_a_jdk(&self) -> bool {
        self.name.starts_with(b"java.") || self.name.starts_with(b"jdk.")
    }

    /// Whether a package is exported to a module, or with `None` to the unnamed ones.
    pub fn exports(&self, package: &[u8], to: Option<&Module>) -> bool {
        let allowed = |only: &Vec<Text>| to.is_some_and(|to| only.contains(&to.name));
        self.exports.get(package).is_some_and(|only| only.is_empty() || allowed(only))
    }
}

/// For each module, whether it is resolved for a program on the class path (JEP 261): it exports
/// an API, or one that is resolved requires it or uses one of its services.
pub(super) fn resolved_by_default(modules: &[Module]) -> Vec<bool> {
    let mut resolved = vec![false; modules.len()];
    let (mut required, mut used) = (HashSet::<&Text>::default(), HashSet::<&Text>::default());
    let mut grown = true;
    while std::mem::take(&mut grown) {
        for (module, resolved) in modules.iter().zip(&mut resolved).filter(|(_, done)| !**done) {
            let root = !module.only_on_request && module.exports.values().any(Vec::is_empty);
            let serves = module.provides.iter().any(|service| used.contains(service));
            if root || serves || required.contains(&module.name) {
                required.extend(&module.requires);
                used.extend(&module.uses);
                (*resolved, grown) = (true, true);
            }
        }
    }
    resolved
}
