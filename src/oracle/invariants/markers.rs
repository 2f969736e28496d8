//! Reads from a case's class files what its `begin` and `end` events can be trusted to mean.
//!
//! They are plain calls, which a case may make anywhere. They stand for initializers only if every
//! `begin` opens the initializer of the class that it names, and every `end` closes one.

use crate::case::probe::{self, Probe};
use crate::case::{Assembled, ClassEntry, LoaderId};
use crate::classfile::{
    ClassFile, Code, Constant, Instruction, Instructions, Op, Operands, Tag, flags,
};

/// The classes of a case whose `begin` events can be trusted.
pub(super) struct Markers<'a> {
    classes: Vec<Class<'a>>,
    /// Whether the `end` events can be trusted too.
    pub ends: bool,
}

/// One class file of the case.
pub(super) struct Class<'a> {
    pub entry: &'a ClassEntry,
    pub initializer: Initializer,
    /// Missing if the file cannot be read.
    file: Option<ClassFile<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Initializer {
    Absent,
    /// The first thing that it does is to call `begin`.
    Marked,
    /// It may run unseen.
    Silent,
}

/// What a name stands for, whichever loader is asked.
pub(super) enum Meaning<'a> {
    /// A core class, or none at all.
    Outside,
    /// This class, if any.
    Class(&'a Class<'a>),
    /// It depends on the loader.
    Ambiguous,
}

impl<'a> Markers<'a> {
    /// Gives `None` if a `begin` may be out of place.
    pub fn read(case: &'a Assembled<'a>) -> Option<Markers<'a>> {
        let mut markers = Markers { classes: Vec::with_capacity(case.bytes.len()), ends: true };
        for (entry, bytes) in case.case.classes.iter().zip(&case.bytes) {
            let file = ClassFile::read(&bytes[..]).ok();
            let initializer = match &file {
                _ if entry.name == *probe::CLASS => return None,
                Some(file) => markers.scan(file)?,
                None if memchr::memmem::find(bytes, b"begin").is_some() => return None,
                None => Initializer::Silent,
            };
            markers.ends &= file.is_some();
            markers.classes.push(Class { entry, initializer, file });
        }
        Some(markers)
    }

    /// The class files of a name.
    pub fn named(&self, name: &[u8]) -> impl Iterator<Item = &Class<'a>> {
        self.classes.iter().filter(move |class| *class.entry.name == *name)
    }

    /// What a name stands for while no loader has been renewed.
    pub fn meaning(&self, name: &[u8]) -> Meaning<'_> {
        let mut files = self.named(name);
        match (files.next(), files.next()) {
            (None, _) => Meaning::Outside,
            // A class of the platform might be found in its place.
            _ if PLATFORM_PACKAGES.iter().any(|root| name.starts_with(root.as_bytes())) => {
                Meaning::Ambiguous
            }
            (Some(class), None) if class.definer().is_some() && class.file.is_some() => {
                Meaning::Class(class)
            }
            _ => Meaning::Ambiguous,
        }
    }

    /// Looks at every use of the markers in a class.
    fn scan(&mut self, file: &ClassFile<'_>) -> Option<Initializer> {
        // Before 45.3 JVMs disagree on where the code starts.
        if file.version.major == 45 && file.version.minor < 3 {
            return None;
        }
        let is_marker = |index| calls(file, index, "begin") || calls(file, index, "end");
        let mut constants = (1..file.pool_count()).filter_map(|index| file.constant(index));
        if constants.any(|it| matches!(it, Constant::MethodHandle(_, member) if is_marker(member)))
        {
            return None;
        }
        let mut initializer = Initializer::Absent;
        for method in &file.methods {
            let is_initializer = file.utf8(method.name)? == b"<clinit>";
            let code = file.code(method);
            let marked = is_initializer
                && method.flags & flags::STATIC != 0
                && file.utf8(method.descriptor)? == b"()V"
                && code.and_then(|code| opening(file, &code)).is_some();
            if is_initializer {
                let alone = initializer == Initializer::Absent;
                initializer =
                    if marked && alone { Initializer::Marked } else { Initializer::Silent };
            }
            code.iter().try_for_each(|code| self.scan_code(file, code, marked))?;
        }
        Some(initializer)
    }

    fn scan_code(&mut self, file: &ClassFile<'_>, code: &Code<'_>, marked: bool) -> Option<()> {
        let opening = opening(file, code).filter(|_| marked).map(|call| i64::from(call.offset));
        let reenters = |target: i64| opening.is_some_and(|call| target <= call);
        if code.handlers().any(|handler| reenters(handler.target.into())) {
            return None;
        }
        for instruction in Instructions::new(code.code).flatten() {
            if targets(instruction, code).any(reenters) {
                return None;
            }
            if instruction.op != Op::Invokestatic {
                continue;
            }
            if calls(file, instruction.index, "begin") && opening != Some(instruction.offset.into())
            {
                return None;
            }
            if calls(file, instruction.index, "end") {
                self.ends &= marked && leaves(code, instruction.next);
            }
        }
        Some(())
    }
}

const PLATFORM_PACKAGES: &[&str] = &["java/", "javax/", "jdk/", "sun/", "com/sun/", "org/"];

fn calls(file: &ClassFile<'_>, index: u16, name: &str) -> bool {
    let member = file.member_ref(index);
    member.is_some_and(|it| it.name == name.as_bytes() && it.class == probe::CLASS.as_bytes())
}

/// The call of `begin`, if the code starts by passing it the class or its name.
fn opening(file: &ClassFile<'_>, code: &Code<'_>) -> Option<Instruction> {
    let load = Instruction::decode(code.code, 0).ok()?;
    let call = Instruction::decode(code.code, load.next).ok()?;
    if !matches!((load.op, call.op), (Op::Ldc | Op::LdcW, Op::Invokestatic)) {
        return None;
    }
    let (probe, name) = match file.constant(load.index)? {
        Constant::Named(Tag::String, name) => (Probe::Begin, name),
        Constant::Named(Tag::Class, name) => (Probe::BeginClass, name),
        _ => return None,
    };
    let (method, descriptor) = probe.signature();
    let callee = file.member_ref(call.index)?;
    let sound = calls(file, call.index, method)
        && (callee.tag, callee.descriptor) == (Tag::Methodref, descriptor.as_bytes());
    (sound && file.utf8(name)? == file.name()?).then_some(call)
}

fn targets(instruction: Instruction, code: &Code<'_>) -> impl Iterator<Item = i64> {
    let switch = instruction.switch(code.code);
    let branches = matches!(instruction.op.operands(), Operands::Branch | Operands::WideBranch);
    let first = (branches || switch.is_some()).then_some(instruction.value);
    let cases = switch.into_iter().flat_map(|switch| switch.cases().map(|(_, offset)| offset));
    first.into_iter().chain(cases).map(move |offset| instruction.target(offset))
}

/// Whether the instruction at an offset is sure to end the method.
fn leaves(code: &Code<'_>, offset: u32) -> bool {
    let mut covering = code.handlers().map(|handler| handler.start.into()..handler.end.into());
    match Instruction::decode(code.code, offset).map(|instruction| instruction.op) {
        Ok(Op::Return) => true,
        Ok(Op::Athrow) => !covering.any(|range: std::ops::Range<u32>| range.contains(&offset)),
        _ => false,
    }
}

impl Class<'_> {
    /// Its defining loader, if only one can define it.
    pub fn definer(&self) -> Option<LoaderId> {
        match self.entry.loaders[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn is_interface(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.flags & flags::INTERFACE != 0)
    }

    pub fn superclass(&self) -> Option<&[u8]> {
        let file = self.file.as_ref()?;
        file.class_name(file.super_class)
    }

    pub fn interfaces(&self) -> impl Iterator<Item = &[u8]> {
        let files = self.file.iter();
        files.flat_map(|file| file.interfaces.iter().filter_map(|&index| file.class_name(index)))
    }

    /// Whether it declares a method that is neither abstract nor static (5.5, step 7).
    pub fn has_concrete_instance_method(&self) -> bool {
        let mut methods = self.file.iter().flat_map(|file| &file.methods);
        methods.any(|method| method.flags & (flags::ABSTRACT | flags::STATIC) == 0)
    }
}
