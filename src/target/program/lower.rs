//! Turns steps into code, so that a JVM needs no privileges to take them.

use crate::case::{Call, Case, ClassEntry, LoaderId, Request, Step, Storage};
use crate::classfile::flags::{ABSTRACT, INTERFACE, PRIVATE, PUBLIC, STATIC, SUPER};
use crate::classfile::model::{Class, Code, Const, Insn, Member, Source};
use crate::classfile::{ClassFile, Op, Tag, Text, descriptor};

/// The version of the classes that are added: the first that can call an interface's static method.
pub(in crate::target) const MAJOR: u16 = 52;

const CLASS: &str = "java/lang/Class";

/// What a step's code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    /// Reflection too.
    Full,
    /// Nothing but instructions and `System.out.println(String)`.
    Bare,
}

/// Replaces each step that a plain program can take with a call of a public class, which stands in
/// the package of the step's class. Without reflection, only `new` is sure to load or link a class.
pub fn lower(original: &Case, tier: Tier) -> Case {
    lower_by(original, |lowering, step| lowering.step(step, tier))
}

/// Lowers to the bare tier, but a step that only loads or links becomes a call that does nothing.
#[cfg(feature = "cli")]
pub(in crate::target) fn lower_without_loads(original: &Case) -> Case {
    let nowhere = Request { loader: LoaderId::APP, name: Text::default() };
    lower_by(original, |lowering, step| match step {
        Step::Load(_) | Step::Link(_) => Step::Call(lowering.add_runner(&nowhere, |_| Vec::new())),
        other => lowering.step(other, Tier::Bare),
    })
}

fn lower_by(original: &Case, replace: impl Fn(&mut Lowering, &Step) -> Step) -> Case {
    let mut case = original.clone();
    case.loaders.iter_mut().for_each(|loader| loader.storage = Storage::Memory);
    // Such a case can run no code.
    if case.real_platform {
        return case;
    }
    let mut lowering = Lowering { case, added: 0 };
    let steps = original.steps.iter().map(|step| replace(&mut lowering, step)).collect();
    Case { steps, ..lowering.case }
}

/// A public class with public static methods that take nothing, run some code and return.
pub(in crate::target) fn runner(
    name: &Text,
    methods: impl IntoIterator<Item = (Text, Vec<Insn>)>,
) -> Class {
    let methods = methods.into_iter().map(|(name, mut code)| {
        code.push(Insn::Op(Op::Return));
        Member::new(PUBLIC | STATIC, name, "()V").with_code(Code::new(3, 0, code))
    });
    Class { methods: methods.collect(), ..Class::new(MAJOR, PUBLIC | SUPER, name) }
}

pub(in crate::target) fn invoke(
    class: impl Into<Text>,
    name: impl Into<Text>,
    descriptor: &str,
) -> Insn {
    Insn::Const(Op::Invokestatic, Const::member(Tag::Methodref, class, name, descriptor))
}

struct Lowering {
    case: Case,
    added: usize,
}

impl Lowering {
    fn step(&mut self, step: &Step, tier: Tier) -> Step {
        let is_alone = self.case.loaders.is_empty();
        match step {
            Step::Load(class) | Step::Init(class) if is_alone => Step::Call(match tier {
                Tier::Full => self.for_name(class, matches!(step, Step::Init(_))),
                Tier::Bare => self.instantiate(class),
            }),
            Step::Link(class) => Step::Call(self.instantiate(class)),
            Step::Call(call) => Step::Call(self.call(call)),
            Step::Threads(calls) => Step::Threads(calls.iter().map(|it| self.call(it)).collect()),
            other => other.clone(),
        }
    }

    fn for_name(&mut self, class: &Request, initializes: bool) -> Call {
        let dotted = class.name.iter().map(|&byte| if byte == b'/' { b'.' } else { byte });
        let loader =
            Const::member(Tag::Methodref, CLASS, "getClassLoader", "()Ljava/lang/ClassLoader;");
        self.add_runner(class, |own| {
            vec![
                Insn::Const(Op::Ldc, Const::string(Vec::from_iter(dotted))),
                Insn::Op(if initializes { Op::Iconst1 } else { Op::Iconst0 }),
                Insn::Const(Op::Ldc, Const::class(own)),
                Insn::Const(Op::Invokevirtual, loader),
                invoke(
                    CLASS,
                    "forName",
                    "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
                ),
            ]
        })
    }

    fn instantiate(&mut self, class: &Request) -> Call {
        if class.name.starts_with(b"[") {
            let array = Insn::Const(Op::Anewarray, Const::class(&class.name));
            return self.add_runner(class, |_| vec![Insn::Op(Op::Iconst0), array]);
        }
        let flags = self.flags(class);
        let name = match flags & (ABSTRACT | INTERFACE) {
            0 => class.name.clone(),
            _ => self.add(class, "Heir", |name| {
                let (heir, above) = (Class::new(MAJOR, SUPER, name), Const::class(&class.name));
                match flags & INTERFACE {
                    0 => Class { super_class: above, ..heir },
                    _ => Class { interfaces: vec![above], ..heir },
                }
            }),
        };
        self.add_runner(class, |_| vec![Insn::Const(Op::New, Const::Class(name))])
    }

    fn call(&mut self, Call { class, method }: &Call) -> Call {
        for entry in self.case.classes.iter_mut().filter(|entry| entry.name == class.name) {
            let Source::Model(model) = &mut entry.source else { continue };
            let called = model
                .methods
                .iter_mut()
                .filter(|it| it.name.text() == Some(method) && it.descriptor == Const::utf8("()V"));
            called.filter(|it| it.flags & PRIVATE != 0).for_each(|it| it.flags ^= PRIVATE | PUBLIC);
        }
        let is_interface = self.flags(class) & INTERFACE != 0;
        let tag = if is_interface { Tag::InterfaceMethodref } else { Tag::Methodref };
        let method = Const::member(tag, &class.name, method, "()V");
        self.add_runner(class, |_| vec![Insn::Const(Op::Invokestatic, method)])
    }

    /// The flags of the file that a request most likely finds.
    fn flags(&self, class: &Request) -> u16 {
        let named = self.case.classes.iter().filter(|entry| entry.name == class.name);
        let entry = named.min_by_key(|entry| !entry.loaders.contains(&class.loader));
        entry.map_or(0, |entry| match &entry.source {
            Source::Model(model) => model.flags,
            Source::Bytes(bytes) => ClassFile::read(&bytes[..]).map_or(0, |file| file.flags),
        })
    }

    fn add_runner(&mut self, beside: &Request, code: impl FnOnce(&Text) -> Vec<Insn>) -> Call {
        let method = Text::literal("run");
        let name = self.add(beside, "Step", |name| runner(name, [(method.clone(), code(name))]));
        Call { class: Request { loader: beside.loader.max(LoaderId::APP), name }, method }
    }

    /// Adds a class where a request's loader finds it.
    fn add(&mut self, beside: &Request, stem: &str, make: impl FnOnce(&Text) -> Class) -> Text {
        self.added += 1;
        let package = descriptor::package(descriptor::element(&beside.name));
        let is_ours = self.case.classes.iter().any(|it| descriptor::package(&it.name) == package);
        let simple = format!("{stem}${}", self.added);
        let name = match is_ours && !package.is_empty() && !package.starts_with(b"java") {
            true => Text::concat(&[package, b"/", simple.as_bytes()]),
            false => simple.into(),
        };
        let mut imports = self.case.loader(beside.loader).into_iter().flat_map(|it| &it.imports);
        let import = imports.find(|(package, _)| **package == *descriptor::package(&name));
        let loader = import.map_or(beside.loader.max(LoaderId::APP), |(_, exporter)| *exporter);
        self.case.classes.push(ClassEntry::new(loader, &name, make(&name)));
        name
    }
}
