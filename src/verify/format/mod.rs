//! Format checking (JVMS 4.8), and step 2 of derivation (5.3.5).

mod attributes;
mod class;
mod code;
mod flags;
mod members;
mod module;
mod names;
mod pool;
mod version;

use std::borrow::Cow;

pub use module::check_module;

use super::fault::require;
use super::{Fault, Members};
use crate::classfile::layout::Kind;
use crate::classfile::{ClassFile, Cursor, Escaped, ReadError, Version};
use crate::rules::{Arbiter, Deviation, Rule};

/// The largest class file that is judged, and the most text that its members may spell.
pub const MAX_CLASS_SIZE: usize = 64 << 20;

/// A class file that has passed format checking.
#[derive(Debug)]
pub struct Parsed<'a> {
    pub(super) file: ClassFile<'a>,
    pub(super) fields: Members,
    pub(super) methods: Members,
    /// A fault that HotSpot reports only once it has loaded the superinterfaces.
    pub(super) after_interfaces: Option<Fault>,
    pub(super) late: LateChecks,
}

/// What format checking has left to the type checker, as HotSpot's does.
#[derive(Debug, Default)]
pub(super) struct LateChecks {
    /// Faults in local variable tables, each with the position of its method.
    pub variables: Vec<(usize, Fault)>,
    /// Whether a malformed descriptor has been let through.
    pub lax_descriptors: bool,
}

/// The checks of step 2, in HotSpot's order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Version,
    Header,
    Module,
    Name,
    Superclass,
    Body,
}

impl Stage {
    /// Its place in the order of 5.3.5.
    fn specified(self) -> u8 {
        match self {
            Stage::Header | Stage::Superclass | Stage::Body => 0,
            Stage::Version => 1,
            Stage::Module | Stage::Name => 2,
        }
    }
}

/// What the checks of one class share.
struct Format<'a> {
    file: &'a ClassFile<'a>,
    arbiter: &'a Arbiter,
    major: u16,
    /// For each index of the pool.
    known: Vec<Known>,
    late: LateChecks,
    /// Whether the pool has a dynamic constant or call site.
    has_dynamic: bool,
    /// The entries of one method's local variable tables.
    variables: Vec<code::Variable>,
    /// For each offset, whether an instruction starts there.
    starts: Vec<bool>,
}

/// What has been found out about a Utf8 constant.
#[derive(Clone, Copy, Default)]
struct Known {
    /// The forms that it has, a bit for each.
    forms: u8,
    /// The attribute that it names, once that has been looked up.
    attribute: Option<Option<Kind>>,
    /// The slots of the parameters, if it is a method descriptor.
    slots: u32,
}

impl<'a> Format<'a> {
    fn new(file: &'a ClassFile<'a>, arbiter: &'a Arbiter) -> Format<'a> {
        Format {
            file,
            arbiter,
            // A release knows no format beyond its own, so only the version of such a file is at fault.
            major: file.version.major.min(arbiter.release().major()).max(45),
            known: vec![Known::default(); file.pool_count().into()],
            late: LateChecks::default(),
            has_dynamic: false,
            variables: Vec::with_capacity(32),
            starts: Vec::new(),
        }
    }

    fn deviates(&self, deviation: Deviation) -> bool {
        self.arbiter.deviates(deviation)
    }
}

impl From<ReadError> for Fault {
    #[cold]
    fn from(error: ReadError) -> Fault {
        let rule = match error {
            ReadError::Magic(_) => Rule::CLASS_MAGIC,
            ReadError::Truncated => Rule::CLASS_TRUNCATED,
            ReadError::Trailing(_) => Rule::CLASS_TRAILING_BYTES,
            ReadError::PoolCount => Rule::POOL_COUNT,
            ReadError::Tag(..) => Rule::POOL_TAG,
            ReadError::WideEntry(_) => Rule::POOL_WIDE_ENTRY,
        };
        Fault::new(rule, error)
    }
}

impl<'a> Parsed<'a> {
    /// Checks the format of a class file and, if a name is expected, that it has that name.
    pub fn new(
        bytes: impl Into<Cow<'a, [u8]>>,
        expected: Option<&[u8]>,
        arbiter: &Arbiter,
    ) -> Result<Parsed<'a>, Fault> {
        let mut faults = Vec::new();
        let parsed = Parsed::check(bytes.into(), expected, arbiter, &mut faults);
        let name = expected.or(parsed.as_ref().and_then(|parsed| parsed.file.name()));
        let Some((stage, mut fault)) = first(faults, arbiter) else {
            return parsed.ok_or_else(|| ReadError::Truncated.into());
        };
        if let Some(name) = name {
            fault = fault.in_class(name);
        }
        match parsed {
            Some(parsed)
                if stage == Stage::Body
                    && !parsed.file.interfaces.is_empty()
                    && arbiter.dialect.has(Deviation::DERIVATION_ORDER) =>
            {
                Ok(Parsed { after_interfaces: Some(fault), ..parsed })
            }
            _ => Err(fault),
        }
    }

    /// Reads a class of the platform, which a JVM does not check.
    pub fn trusted(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Parsed<'a>, Fault> {
        let mut parsed = Parsed::empty(ClassFile::read(bytes)?);
        parsed.index_members()?;
        Ok(parsed)
    }

    /// The name of the class.
    pub fn name(&self) -> &[u8] {
        self.file.name().unwrap_or_default()
    }

    /// The names of the direct superclass and superinterfaces, which derivation will load.
    pub fn supertypes(&self) -> impl Iterator<Item = &[u8]> {
        let indexes = [&self.file.super_class].into_iter().chain(&self.file.interfaces);
        indexes.filter_map(|&index| self.file.class_name(index))
    }

    fn empty(file: ClassFile<'a>) -> Parsed<'a> {
        let (fields, methods) = Default::default();
        Parsed { file, fields, methods, after_interfaces: None, late: LateChecks::default() }
    }

    fn index_members(&mut self) -> Result<(), Fault> {
        self.fields = Members::new(&self.file, &self.file.fields)?;
        self.methods = Members::new(&self.file, &self.file.methods)?;
        Ok(())
    }

    /// Runs every stage that the faults so far leave possible. Gives `None` only with a fault.
    fn check(
        bytes: Cow<'a, [u8]>,
        expected: Option<&[u8]>,
        arbiter: &Arbiter,
        faults: &mut Vec<(Stage, Fault)>,
    ) -> Option<Parsed<'a>> {
        let mut note = |stage, result: Result<(), Fault>| {
            result.map_err(|fault| faults.push((stage, fault))).is_ok()
        };
        if let Ok(version) = Version::read(&mut Cursor::new(&bytes)) {
            note(Stage::Version, version::check(version, arbiter));
        }
        let header = read_header(bytes).map_err(|fault| note(Stage::Header, Err(fault)));
        let mut parsed = Parsed::empty(header.ok()?);
        let body = read_body(&mut parsed.file, arbiter);
        flags::settle(&mut parsed.file, arbiter);
        let indexed = parsed.index_members();

        let Parsed { file, fields, methods, .. } = &parsed;
        let mut format = Format::new(file, arbiter);
        if !note(Stage::Header, format.pool().and_then(|()| format.declaration())) {
            return Some(parsed);
        }
        if format.is_module() {
            note(Stage::Module, Err(Fault::new(Rule::DERIVE_MODULE, "it declares a module")));
            note(Stage::Body, body.map_err(Fault::from).and_then(|()| format.module()));
            return Some(parsed);
        }
        note(Stage::Name, check_name(parsed.name(), expected));
        if note(Stage::Superclass, format.superclass()) {
            if let Some((position, fault)) = format.bad_interface() {
                note(Stage::Body, Err(fault));
                // HotSpot loads the interfaces before this one first.
                parsed.file.interfaces.truncate(position);
                return Some(parsed);
            }
            let read = body.map_err(Fault::from).and(indexed);
            note(Stage::Body, read.and_then(|()| format.body(fields, methods)));
        }
        parsed.late = format.late;
        Some(parsed)
    }
}

/// Reads a class that has passed format checking, as that did.
pub(super) fn reread(bytes: Vec<u8>, arbiter: &Arbiter) -> Result<ClassFile<'static>, Fault> {
    let mut file = read_header(bytes.into())?;
    read_body(&mut file, arbiter)?;
    flags::settle(&mut file, arbiter);
    Ok(file)
}

fn read_header(bytes: Cow<'_, [u8]>) -> Result<ClassFile<'_>, Fault> {
    if bytes.len() > MAX_CLASS_SIZE {
        return Err(Fault::refusal("the class file is larger than the limit of 64 MiB"));
    }
    Ok(ClassFile::read_header(bytes)?)
}

fn read_body(file: &mut ClassFile, arbiter: &Arbiter) -> Result<(), ReadError> {
    let read = file.read_body();
    let lax = Deviation::ENCLOSING_METHOD_LENGTH_IGNORED;
    let again = arbiter.dialect.has(lax)
        && file.version.major >= 49
        && file.force_length("EnclosingMethod", 4)
        && arbiter.deviates(lax);
    if again { file.read_body() } else { read }
}

fn check_name(name: &[u8], expected: Option<&[u8]>) -> Result<(), Fault> {
    let wanted = expected.unwrap_or(name);
    let (shown, shown_wanted) = (Escaped(name), Escaped(wanted));
    require!(name == wanted, DERIVE_WRONG_NAME, "the file for {shown_wanted} defines {shown}");
    Ok(())
}

/// The fault that is reported, of those that one file has.
fn first(mut faults: Vec<(Stage, Fault)>, arbiter: &Arbiter) -> Option<(Stage, Fault)> {
    let stages = || faults.iter().map(|&(stage, _)| stage).enumerate();
    let (specified, _) = stages().min_by_key(|&(_, stage)| stage.specified())?;
    let (earliest, _) = stages().min_by_key(|&(_, stage)| stage)?;
    let reordered = earliest != specified && arbiter.deviates(Deviation::FORMAT_ORDER);
    Some(faults.swap_remove(if reordered { earliest } else { specified }))
}
