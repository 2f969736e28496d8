//! Steps 3 and 4 of deriving a class (JVMS 5.3.5): loading its supertypes, and checking them.

use std::cell::OnceCell;
use std::sync::Arc;

use super::fault::{fail, require};
use super::format::{self, LateChecks};
use super::{Definition, Environment, Fault, Members, Origin, Parsed};
use crate::classfile::layout::{Kind, Location};
use crate::classfile::{ClassFile, Cursor, Escaped, Text, flags};
use crate::rules::{Arbiter, Change, Deviation, ErrorClass, Rule};

/// Several checks walk all the superclasses of each class.
const MAX_HEIGHT: u32 = 20_000;

/// A class that has been created, and not yet verified.
#[derive(Debug)]
pub struct Derived<'a> {
    /// Its class file. The flags that 4.6 ignores on `<clinit>` are cleared, and it is static.
    pub file: ClassFile<'a>,
    /// What other classes see of it.
    pub definition: Arc<Definition>,
    pub(super) late: LateChecks,
    /// A fault of derivation that has been left to verification.
    pub(super) unverifiable: Option<Fault>,
}

#[derive(Clone, Copy)]
enum Step {
    LoadSuperclass,
    SuperclassAccess,
    SuperclassKind,
    FinalMethods,
    /// Loads each superinterface, and checks it in full before the next.
    Superinterfaces,
    /// Loads each superinterface, and checks only that it is one.
    LoadSuperinterfaces,
    SuperinterfaceAccess,
    RestOfFormat,
}

const SPECIFIED: &[Step] = &[
    Step::LoadSuperclass,
    Step::SuperclassAccess,
    Step::SuperclassKind,
    Step::FinalMethods,
    Step::Superinterfaces,
];

const HOTSPOT: &[Step] = &[
    Step::LoadSuperinterfaces,
    Step::RestOfFormat,
    Step::LoadSuperclass,
    Step::SuperclassKind,
    Step::SuperclassAccess,
    Step::SuperinterfaceAccess,
    Step::FinalMethods,
];

struct Derivation<'d> {
    file: &'d ClassFile<'d>,
    class: Definition,
    interfaces: Vec<Arc<Definition>>,
    format_fault: Option<Fault>,
    unverifiable: &'d OnceCell<Fault>,
    arbiter: &'d Arbiter,
    environment: &'d mut dyn Environment,
}

impl<'a> Parsed<'a> {
    /// Loads and checks the supertypes, and creates the class.
    pub fn derive(
        self,
        origin: Origin,
        arbiter: &Arbiter,
        environment: &mut dyn Environment,
    ) -> Result<Derived<'a>, Fault> {
        let class = Definition {
            name: self.name().into(),
            version: self.file.version,
            flags: self.file.flags,
            origin,
            superclass: None,
            interfaces: Box::default(),
            rooted: self.file.super_class == 0,
            height: 0,
            complete: true,
            permitted: class_names(&self.file, Kind::PermittedSubclasses),
            nest_host: attribute(&self.file, Kind::NestHost)
                .and_then(|mut info| self.file.class_name(info.u2().ok()?).map(Text::from)),
            nest_members: class_names(&self.file, Kind::NestMembers).unwrap_or_default(),
            fields: self.fields,
            methods: self.methods,
        };
        let unverifiable = OnceCell::new();
        let derivation = Derivation {
            unverifiable: &unverifiable,
            file: &self.file,
            class,
            interfaces: Vec::with_capacity(self.file.interfaces.len()),
            format_fault: self.after_interfaces,
            arbiter,
            environment,
        };
        let definition = Arc::new(derivation.run()?);
        Ok(Derived {
            file: self.file,
            definition,
            late: self.late,
            unverifiable: unverifiable.into_inner(),
        })
    }
}

impl Derived<'_> {
    /// A class with an empty file, which is all that resolving references to it needs.
    pub fn outline(definition: &Arc<Definition>) -> Derived<'static> {
        Derived::with(ClassFile::empty(definition.version), definition)
    }

    /// A class with its file again, for one that has passed verification.
    pub fn restore(
        definition: &Arc<Definition>,
        bytes: Vec<u8>,
        arbiter: &Arbiter,
    ) -> Result<Derived<'static>, Fault> {
        Ok(Derived::with(format::reread(bytes, arbiter)?, definition))
    }

    fn with(file: ClassFile<'static>, definition: &Arc<Definition>) -> Derived<'static> {
        let (definition, late) = (definition.clone(), LateChecks::default());
        Derived { file, definition, late, unverifiable: None }
    }
}

fn attribute<'f>(file: &'f ClassFile, kind: Kind) -> Option<Cursor<'f>> {
    let layout = kind.layout();
    layout.recognized(Location::Class, file.version.major).then_some(())?;
    file.find(file.attributes(), layout.name)
}

fn class_names(file: &ClassFile, kind: Kind) -> Option<Box<[Text]>> {
    let rows = attribute(file, kind)?.rows().ok()?;
    let mut names: Box<[_]> =
        rows.filter_map(|[index]| file.class_name(index)).map(Text::from).collect();
    names.sort_unstable();
    Some(names)
}

impl Derivation<'_> {
    fn run(mut self) -> Result<Definition, Fault> {
        let reordered = self.arbiter.dialect.has(Deviation::DERIVATION_ORDER);
        for &step in if reordered { HOTSPOT } else { SPECIFIED } {
            if let Err(fault) = self.take(step) {
                if reordered && self.order_could_matter(step) {
                    self.arbiter.deviates(Deviation::DERIVATION_ORDER);
                }
                return Err(fault.in_class(&self.class.name));
            }
        }
        if !self.environment.resolves() {
            self.class.methods = self.binding_methods();
        }
        self.class.interfaces = self.interfaces.into();
        Ok(self.class)
    }

    /// The methods that can decide whether a subclass links: final ones, protected ones, and those
    /// that hide a protected one.
    fn binding_methods(&self) -> Members {
        let class = &self.class;
        if class.flags & (flags::FINAL | flags::INTERFACE) != 0 {
            return Members::default();
        }
        let above = class.lineage().skip(1).filter(|class| class.methods.any(flags::PROTECTED));
        let shared = above.flat_map(|superclass| class.methods.shared_with(&superclass.methods));
        let hidden = shared.filter(|(_, inherited)| inherited.flags & flags::PROTECTED != 0);
        let mut hiding: Vec<_> = hidden.map(|(method, _)| method.index).collect();
        hiding.sort_unstable();
        class.methods.filter(|method| {
            method.flags & flags::PROTECTED != 0
                || forbids_overriding(method.flags)
                || hiding.binary_search(&method.index).is_ok()
        })
    }

    /// Whether a step that the specification takes before `failed` is still to come, or one that
    /// it would never reach has been taken. Finding out for sure would load more classes.
    fn order_could_matter(&mut self, failed: Step) -> bool {
        !self.file.interfaces.is_empty()
            || (matches!(failed, Step::SuperclassKind)
                && self.take(Step::SuperclassAccess).is_err())
    }

    fn take(&mut self, step: Step) -> Result<(), Fault> {
        match step {
            Step::LoadSuperclass => {
                if let Some(superclass) = self.load(self.file.super_class)? {
                    self.class.rooted = superclass.rooted;
                    self.class.superclass = Some(superclass);
                }
            }
            Step::SuperclassAccess => {
                if let Some(superclass) = &self.class.superclass {
                    check_access(&self.class, superclass, self.environment)?;
                }
            }
            Step::SuperclassKind => self.superclass_kind()?,
            Step::FinalMethods => self.final_methods()?,
            Step::Superinterfaces | Step::LoadSuperinterfaces => {
                for &index in &self.file.interfaces {
                    let Some(interface) = self.load(index)? else { continue };
                    let in_full = matches!(step, Step::Superinterfaces);
                    if in_full {
                        check_access(&self.class, &interface, self.environment)?;
                    }
                    let name = &interface.name;
                    require!(
                        interface.is_interface(),
                        DERIVE_SUPERINTERFACE_IS_CLASS,
                        "{name} is a class"
                    );
                    if in_full {
                        check_sealed(&self.class, &interface)?;
                    }
                    self.interfaces.push(interface);
                }
            }
            Step::SuperinterfaceAccess => {
                for interface in self.interfaces.iter().rev() {
                    check_sealed(&self.class, interface)?;
                    check_access(&self.class, interface, self.environment)?;
                }
            }
            Step::RestOfFormat => self.format_fault.take().map_or(Ok(()), Err)?,
        }
        Ok(())
    }

    fn load(&mut self, index: u16) -> Result<Option<Arc<Definition>>, Fault> {
        let Some(name) = self.file.class_name(index) else { return Ok(None) };
        let supertype = self.environment.load(name)?;
        self.class.complete &= supertype.as_ref().is_some_and(|it| it.complete);
        self.class.height = self.class.height.max(supertype.as_ref().map_or(0, |it| it.height + 1));
        match self.class.height {
            ..=MAX_HEIGHT => Ok(supertype),
            _ => Err(Fault::refusal("the hierarchy is deeper than the limit of 20,000 supertypes")),
        }
    }

    fn superclass_kind(&self) -> Result<(), Fault> {
        let Some(superclass) = &self.class.superclass else { return Ok(()) };
        let name = &superclass.name;
        require!(
            !superclass.is_interface(),
            DERIVE_SUPERCLASS_IS_INTERFACE,
            "{name} is an interface"
        );
        if superclass.flags & flags::FINAL != 0 {
            self.finality(Fault::new(
                Rule::DERIVE_FINAL_SUPERCLASS,
                format_args!("{name} is final"),
            ))?;
        }
        check_sealed(&self.class, superclass)
    }

    /// Fails with a fault against `final`, unless it can be left to verification.
    fn finality(&self, fault: Fault) -> Result<(), Fault> {
        if !self.arbiter.predates(Change::FINAL_IN_DERIVATION) {
            return Err(fault);
        }
        let fault = fault.with_error(ErrorClass::VerifyError);
        if !self.arbiter.final_at_link.get() {
            return Err(fault);
        }
        self.unverifiable.get_or_init(|| fault);
        Ok(())
    }

    fn final_methods(&self) -> Result<(), Fault> {
        let class = &self.class;
        for superclass in class.lineage().skip(1).filter(|class| class.methods.any(flags::FINAL)) {
            for (method, overridden) in class.methods.shared_with(&superclass.methods) {
                // 5.4.5. Overriding through a class in between would have failed in that class.
                let overrides = method.flags & (flags::PRIVATE | flags::STATIC) == 0
                    && forbids_overriding(overridden.flags)
                    && (overridden.flags & flags::ACCESS != 0
                        || class.shares_package_with(superclass))
                    && (!class.is_interface()
                        || self.arbiter.deviates(Deviation::INTERFACE_OVERRIDES_FINAL));
                if overrides {
                    let (name, owner) = (Escaped(method.name), &superclass.name);
                    let message = format_args!("{name} is final in {owner}");
                    let fault = Fault::new(Rule::DERIVE_FINAL_METHOD, message);
                    self.finality(fault.in_method(method.name, method.descriptor))?;
                }
            }
        }
        Ok(())
    }
}

/// Whether a method with these flags could be overridden, were it not final.
fn forbids_overriding(method: u16) -> bool {
    method & (flags::FINAL | flags::PRIVATE | flags::STATIC) == flags::FINAL
}

/// 5.4.4
fn check_access(
    class: &Definition,
    supertype: &Definition,
    environment: &mut dyn Environment,
) -> Result<(), Fault> {
    let name = &supertype.name;
    if supertype.flags & flags::PUBLIC == 0 {
        require!(
            class.shares_package_with(supertype),
            DERIVE_INACCESSIBLE_SUPERTYPE,
            "{name} is not public, and is in another run-time package"
        );
    } else if class.origin != supertype.origin && !environment.exports(supertype, class.origin) {
        fail!(DERIVE_INACCESSIBLE_SUPERTYPE, "the module of {name} does not export its package");
    }
    Ok(())
}

fn check_sealed(class: &Definition, supertype: &Definition) -> Result<(), Fault> {
    let Some(permitted) = &supertype.permitted else { return Ok(()) };
    let name = &supertype.name;
    require!(
        class.origin == supertype.origin,
        DERIVE_SEALED,
        "{name} is sealed, and is in another module"
    );
    require!(
        class.flags & flags::PUBLIC != 0 || class.shares_package_with(supertype),
        DERIVE_SEALED,
        "{name} is sealed and in another package, and this class is not public"
    );
    require!(
        permitted.binary_search(&class.name).is_ok(),
        DERIVE_SEALED,
        "{name} is sealed, and does not list this class"
    );
    Ok(())
}
