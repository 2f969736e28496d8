//! A case as a plain Java program, which prints its trace.

mod export;
pub(super) mod lower;
mod output;

pub use super::disk::write_files;
pub use export::Exported;
pub use lower::{Tier, lower};
pub(super) use output::{Output, complete};

use std::io::{self, Cursor, Write};

use foldhash::HashSet;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use self::lower::invoke;
use super::embedded::{self, File};
use super::wire;
use crate::case::{Assembled, Case, End, Feature, Features, LoaderId, Outcome, Step};
use crate::classfile::flags::{PUBLIC, STATIC, SUPER};
use crate::classfile::model::{
    Class, Code, Const, Frame, Handler, Insn, Label, Member, Source, Type,
};
use crate::classfile::stackmap::FrameKind;
use crate::classfile::{Op, Tag, Text};
use crate::rules::Dialect;
use crate::runtime::{self, Run};

/// The binary name of every program's main class.
pub const MAIN: &str = "classcheck.Main";

const REPLY: &str = "classcheck/Reply";
const HOST: &str = "classcheck/Host";
/// The most bytes that fit in a string constant whatever they are.
const PIECE: usize = 32_000;
/// The driver's own way to link a class needs this package.
const MANIFEST: &str = "Manifest-Version: 1.0\r\nMain-Class: classcheck.Main\r\n\
                        Add-Opens: java.base/java.lang.invoke\r\n\r\n";

/// The files of a class path.
#[derive(Clone, Debug)]
pub struct Program {
    /// Each path, with `/` between its parts, and the contents. No path leaves its folder, or
    /// differs from another only in case.
    pub files: Vec<(String, Vec<u8>)>,
}

impl Tier {
    /// The highest tier for a JVM that lacks some features.
    pub fn without(features: Features) -> Tier {
        let lacks = features.contains(Feature::Reflection) || features.contains(Feature::Library);
        if lacks { Tier::Bare } else { Tier::Full }
    }

    /// The tier at which the program of a lowered case prints. Only a plain one can be bare.
    pub(super) fn printing(self, case: &Case) -> Tier {
        if is_plain(case) { self } else { Tier::Full }
    }
}

impl Program {
    /// The program of a [lowered](lower) case, or why there is none. If it can, it leaves the
    /// case's classes to the JVM's own application loader.
    pub fn new(case: &Assembled<'_>, tier: Tier) -> Result<Program, String> {
        let ours = |set: &'static [File], names: &'static [&str]| {
            let is_named =
                |path: &str| names.iter().any(|it| path["classcheck/".len()..].starts_with(it));
            set.iter().filter(move |(path, _)| is_named(path)).cloned()
        };
        let (mut files, mut code) =
            (Vec::new(), Code::new(1, 1, vec![invoke(REPLY, "start", "()V")]));
        let is_plain = is_plain(case.case);
        if is_plain {
            let paths = case.case.classes.iter().map(|class| format!("{}.class", class.name));
            files.extend(paths.zip(case.bytes.iter().cloned()));
            call_steps(case.case, &mut code);
        } else {
            files.extend(ours(&embedded::DRIVER, &["Case", "Loader", "Request", "Shelf"]));
            files.extend(ours(&embedded::FULL, &["Host"]));
            let linker = if case.case.real_platform { &embedded::DRIVER } else { &embedded::FULL };
            files.extend(ours(linker, &["Linker"]));
            host_steps(case, &mut code.insns)?;
        }
        if is_plain && tier == Tier::Bare {
            files.extend_from_slice(&embedded::BARE);
        } else {
            files.extend(ours(&embedded::DRIVER, &["Probe"]));
            files.extend(ours(&embedded::FULL, &["Race", "Reply"]));
        }
        code.insns.extend([invoke(REPLY, "finish", "()V"), Insn::Op(Op::Return)]);
        let method = Member::new(PUBLIC | STATIC, "main", "([Ljava/lang/String;)V").with_code(code);
        let main = Class::new(lower::MAJOR, PUBLIC | SUPER, "classcheck/Main");
        let main = Source::from(Class { methods: vec![method], ..main }).to_bytes();
        files.push(("classcheck/Main.class".into(), main.map_err(|it| it.to_string())?));
        Ok(Program { files })
    }

    /// The files as a jar for `java -jar`. The same files give the same bytes.
    pub fn jar(&self) -> io::Result<Vec<u8>> {
        let manifest = ("META-INF/MANIFEST.MF", MANIFEST.as_bytes());
        jar([manifest].into_iter().chain(self.files.iter().map(|(path, it)| (&**path, &**it))))
    }
}

pub(super) fn jar<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> io::Result<Vec<u8>> {
    let mut jar = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(DateTime::default());
    for (path, bytes) in files {
        jar.start_file(path, options)?;
        jar.write_all(bytes)?;
    }
    Ok(jar.finish()?.into_inner())
}

/// What the program of a lowered case needs of a JVM.
pub(super) fn needs(case: &Assembled<'_>, run: &Run, tier: Tier) -> Features {
    let mut features = super::needs(case, run);
    let is_plain = is_plain(case.case);
    if !is_plain {
        features.insert(Feature::Loaders);
    }
    if !is_plain || tier == Tier::Bare && !output::is_bare(&run.trace) {
        features.insert(Feature::Reflection);
        features.insert(Feature::Library);
    }
    features
}

/// Whether a case is nothing but calls of classes that can stand in a folder on the class path.
pub(super) fn is_plain(case: &Case) -> bool {
    let mut taken = HashSet::default();
    let is_call = |step: &Step| matches!(step, Step::Call(it) if it.class.loader == LoaderId::APP);
    case.steps.iter().all(is_call)
        && case.loaders.is_empty()
        && case.classes.iter().all(|class| {
            !class.late && is_portable(&class.name) && taken.insert(class.name.to_ascii_lowercase())
        })
}

/// Whether a name is a plain file's on every file system, and in no package that a JVM or a program
/// keeps for itself.
fn is_portable(name: &[u8]) -> bool {
    let is_word = |part: &[u8]| {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte);
        !part.is_empty() && part.iter().all(is_letter)
    };
    // On Windows these name devices, whatever extension follows.
    let is_device = |part: &[u8]| match part.split_at_checked(3) {
        Some((b"aux" | b"con" | b"nul" | b"prn", [])) => true,
        Some((b"com" | b"lpt", [digit])) => digit.is_ascii_digit(),
        _ => false,
    };
    let reserved = ["java/", "javax/", "jdk/", "sun/", "classcheck/"];
    let name = name.to_ascii_lowercase();
    name.len() <= 100
        && name.split(|&byte| byte == b'/').all(|part| is_word(part) && !is_device(part))
        && !reserved.iter().any(|package| name.starts_with(package.as_bytes()))
}

/// Makes each call, and catches what it throws.
fn call_steps(case: &Case, code: &mut Code) {
    let frame = |kind, stack| Insn::Frame(Box::new(Frame::new(kind, Vec::new(), stack)));
    let throwable = Const::class("java/lang/Throwable");
    for (number, step) in (0..).zip(&case.steps) {
        let Step::Call(call) = step else { continue };
        let [start, end, handler, next] = [0, 1, 2, 3].map(|it| Label(4 * number + it));
        code.insns.extend([
            Insn::Label(start),
            invoke(&call.class.name, &call.method, "()V"),
            Insn::Label(end),
            invoke(REPLY, "ok", "()V"),
            Insn::Jump(Op::Goto, next.into()),
            Insn::Label(handler),
            frame(FrameKind::SameLocals1StackItem, vec![Type::Object(throwable.clone())]),
            invoke(REPLY, "step", "(Ljava/lang/Object;)V"),
            Insn::Label(next),
            frame(FrameKind::Same, Vec::new()),
        ]);
        let [start, end, target] = [start, end, handler].map(Into::into);
        code.handlers.push(Handler { start, end, target, catch_type: throwable.clone() });
    }
}

/// Hands the whole case to the driver's classes.
fn host_steps(case: &Assembled<'_>, code: &mut Vec<Insn>) -> Result<(), String> {
    if may_deadlock(case) {
        let field = Const::member(Tag::Fieldref, "classcheck/Race", "mayDeadlock", "Z");
        code.extend([Insn::Op(Op::Iconst1), Insn::Const(Op::Putstatic, field)]);
    }
    for piece in wire::request(case)?[4..].chunks(PIECE) {
        let piece = Const::String(Text::from_units(piece.iter().map(|&byte| byte.into())));
        code.extend([Insn::Const(Op::LdcW, piece), invoke(HOST, "add", "(Ljava/lang/String;)V")]);
    }
    code.push(invoke(HOST, "run", "()V"));
    Ok(())
}

/// A program can only guess at a deadlock, so it does not where there can be none.
fn may_deadlock(case: &Assembled<'_>) -> bool {
    let is_stuck = |run: &Run| match run.trace.steps.last().map(|step| &step.outcome) {
        Some(Outcome::Threads(threads)) => threads.contains(&Outcome::Deadlocked),
        _ => run.trace.end != End::Finished,
    };
    case.case.steps.iter().any(|step| matches!(step, Step::Threads(_)))
        && runtime::permitted(case, Dialect::default()).iter().any(is_stuck)
}
