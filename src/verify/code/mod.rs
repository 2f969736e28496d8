//! Verification of code (JVMS 4.9, 4.10).

mod checker;
mod constants;
mod constraints;
mod effect;
mod frame;
mod hierarchy;
mod inference;
mod listing;
mod members;
mod stackmap;
mod subroutines;
mod types;

use constants::Signature;
use frame::{Frame, append};
use hierarchy::Known;
use listing::Listing;
use stackmap::StackMap;
use types::{Names, Type};

use super::format::LateChecks;
use super::{Definition, Derived, Environment, Fault, Place};
use crate::classfile::{ClassFile, Code, Member, flags};
use crate::rules::{Arbiter, Deviation, ErrorClass, Phase, Rule};

/// The work allowed on one class, in steps of a few nanoseconds. Real classes take thousands.
const MAX_WORK: usize = 500_000_000;
/// How many types the frames of one method may hold between them.
const MAX_TYPES: usize = 32 << 20;

/// Verifies classes one after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Verifier {
    tables: Tables,
    frame: Frame,
    listing: Listing,
    map: StackMap,
}

/// What has been worked out about one class's constants.
#[derive(Default)]
struct Tables {
    names: Names,
    known: Vec<Known>,
    /// For a Class constant, one more than its place in `classes`; for a Utf8, in `signatures`.
    constants: Vec<u16>,
    classes: Vec<Type>,
    signatures: Vec<Signature>,
    parameters: Vec<Type>,
}

/// The class being verified.
struct Context<'c> {
    file: &'c ClassFile<'c>,
    class: &'c Definition,
    major: u16,
    this: Type,
    /// Whether the verifier at work is type inference.
    inferring: bool,
    /// Whether format checking let a malformed descriptor pass.
    lax_descriptors: bool,
    work: usize,
    arbiter: &'c Arbiter,
    environment: &'c mut dyn Environment,
    tables: &'c mut Tables,
}

/// The method being verified, and its type state at the current instruction.
struct Method<'m, 'c> {
    cx: &'m mut Context<'c>,
    code: Code<'c>,
    /// The return type, unless it is void.
    result: Option<Type>,
    frame: &'m mut Frame,
    /// Where a fault would lie.
    offset: Option<u32>,
    /// Whether the handlers have yet to see the current locals.
    locals_changed: bool,
    /// Whether the last instruction called a constructor.
    just_initialized: bool,
}

impl Verifier {
    /// Verifies the methods of one class, and gives a fault for each that fails, in file order.
    /// A JVM may report any one of them.
    pub fn verify(
        &mut self,
        class: &Derived,
        arbiter: &Arbiter,
        environment: &mut dyn Environment,
    ) -> Vec<Fault> {
        let Verifier { tables, frame, listing, map } = self;
        let Derived { file, definition, late, unverifiable } = class;
        if let Some(fault) = unverifiable {
            return vec![fault.clone()];
        }
        let LateChecks { variables, lax_descriptors } = late;
        tables.reset(file);
        let (major, this) = (file.version.major, tables.names.class(&definition.name));
        let mut cx = Context {
            file,
            class: definition,
            major,
            this,
            inferring: major < 50,
            lax_descriptors: *lax_descriptors,
            work: 0,
            arbiter,
            environment,
            tables,
        };
        cx.known(this).class = Some(Some(definition.clone()));

        let mut verify_methods = |cx: &mut Context| {
            let mut faults = Vec::new();
            for (position, member) in file.methods.iter().enumerate() {
                let Some(mut method) = Method::new(cx, member, frame) else { continue };
                let late = variables.iter().find(|(method, _)| *method == position);
                let verified = match method.cx.inferring {
                    true => method.infer(member, listing),
                    false => method.type_check(member, late.map(|(_, fault)| fault), listing, map),
                };
                if let Err(fault) = verified {
                    faults.push(fault.at(method.place(member)));
                    if cx.work > MAX_WORK {
                        break;
                    }
                }
            }
            faults
        };
        let mut faults = verify_methods(&mut cx);
        if faults.first().is_some_and(|fault| cx.fails_over_after(fault)) {
            cx.inferring = true;
            faults = verify_methods(&mut cx);
        }
        // The definitions must not outlive their loader's use of them.
        tables.known.clear();
        faults
    }
}

impl Tables {
    fn reset(&mut self, file: &ClassFile) {
        self.names.reset();
        self.constants.clear();
        self.constants.resize(file.pool_count().into(), 0);
        self.classes.clear();
        self.signatures.clear();
        self.parameters.clear();
    }
}

impl Context<'_> {
    fn deviates(&self, deviation: Deviation) -> bool {
        self.arbiter.deviates(deviation)
    }

    fn show(&self, shown: Type) -> String {
        self.tables.names.show(shown)
    }

    /// Whether type inference gets a turn if type checking fails (4.10.1).
    fn fails_over(&self) -> bool {
        self.major == 50 && self.arbiter.fail_over
    }

    fn fails_over_after(&self, fault: &Fault) -> bool {
        // A class that cannot be loaded is not a failure of type checking.
        let own = fault.needed_by.is_none()
            && fault.rule.phase() != Phase::Loading
            && !fault.is_refusal();
        let final_error =
            fault.rule == Rule::FRAME_ENCODING && fault.error == ErrorClass::ClassFormatError;
        self.fails_over()
            && own
            && !final_error
            && (self.file.version.minor == 0 || self.deviates(Deviation::FAIL_OVER_AT_ANY_MINOR))
    }

    #[inline]
    fn spend(&mut self, work: usize) -> Result<(), Fault> {
        self.work += work;
        match self.work {
            ..=MAX_WORK => Ok(()),
            _ => Err(Fault::refusal("verification takes more than the limit of 500 million steps")),
        }
    }

    fn hold(&self, types: usize) -> Result<(), Fault> {
        match types {
            ..=MAX_TYPES => Ok(()),
            _ => Err(Fault::refusal("the method's frames hold more than the limit of 32 Mi types")),
        }
    }
}

impl<'m, 'c> Method<'m, 'c> {
    /// Starts on a method that has code, with `methodInitialStackFrame`.
    fn new(
        cx: &'m mut Context<'c>,
        member: &Member,
        frame: &'m mut Frame,
    ) -> Option<Method<'m, 'c>> {
        let file = cx.file;
        let code = file.code(member)?;
        frame.locals.clear();
        frame.stack.clear();
        frame.this_uninitialized =
            file.super_class != 0 && file.utf8(member.name) == Some(b"<init>");
        if member.flags & flags::STATIC == 0 {
            frame.locals.push(if frame.this_uninitialized {
                Type::UNINITIALIZED_THIS
            } else {
                cx.this
            });
        }
        let signature = cx.signature(member.descriptor);
        cx.tables.parameters[signature.parameters()]
            .iter()
            .for_each(|&t| append(&mut frame.locals, t));
        let result = signature.result;
        Some(Method {
            cx,
            code,
            result,
            frame,
            offset: None,
            locals_changed: true,
            just_initialized: false,
        })
    }

    /// The work of one pass over the current frame.
    fn size(&self) -> usize {
        (self.frame.locals.len() + self.frame.stack.len()) / 8
    }

    fn place(&self, member: &Member) -> Place {
        let text = |index| self.cx.file.utf8(index).unwrap_or_default().into();
        let method = Some((text(member.name), text(member.descriptor)));
        Place { class: self.cx.class.name.clone(), method, offset: self.offset }
    }
}
