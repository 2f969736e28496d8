//! The trace of a program.

use super::stack::Position;
use super::{Abrupt, Machine, Thread};
use crate::classfile::layout::Kind;
use crate::classfile::{Instructions, Op, Text};
use crate::rules::{ErrorClass, Rule};
use crate::runtime::class::{Class, Member, State};
use crate::runtime::failure::Failure;
use crate::runtime::library;
use crate::runtime::link::{Answer, Host, Loader, Subject};
use crate::runtime::names::dotted;
use crate::runtime::object::Object;
use crate::runtime::program::{Cause, Event, Notice, Phase};

/// A phase that has begun and not ended.
pub(super) struct Open {
    event: Event,
    /// How many frames the thread had at its beginning.
    frames: usize,
}

impl<'w> Host<'w> for Machine<'w> {
    fn load_class(&self, loader: &'w Object<'w>, name: &[u8]) -> Result<Answer<'w>, Failure> {
        self.call_loader(loader, name)
    }

    fn is_traced(&self) -> bool {
        self.process.as_ref().is_some_and(|it| it.program.traced)
    }

    fn begin(&self, phase: Phase, subject: Subject<'_, 'w>, trigger: Option<Rule>) {
        let Ok(task) = self.task() else { return };
        let frames = self.stack().positions().count();
        let phases = task.phases.borrow();
        let parent = phases.last().filter(|it| it.frames == frames).map(|it| &it.event);
        let needs = |why: &str| parent.map(|it| format!("{why} {}", dotted(&it.class)));
        let (reason, section) = match (phase, parent.map(|it| it.phase)) {
            (Phase::Load, Some(Phase::Load)) => (needs("a supertype of"), "JVMS 5.3.5"),
            (Phase::Load, Some(Phase::Verify)) => (needs("needed to verify"), "JVMS 5.4.1"),
            (Phase::Load, Some(Phase::Resolve)) => {
                (Some("a reference is resolved".into()), "JVMS 5.4.3")
            }
            (Phase::Load, _) if frames == 0 => (Some("the main class".into()), "JVMS 5.2"),
            (Phase::Load, _) => (Some("a loader is asked for it".into()), "JVMS 5.3.2"),
            (Phase::Verify, _) => (Some("linking checks its code".into()), "JVMS 5.4.1"),
            (Phase::Prepare, _) => (Some("static fields get default values".into()), "JVMS 5.4.2"),
            (Phase::Resolve, _) if trigger.is_some() => {
                (Some("a call site is bootstrapped".into()), "JVMS 5.4.3.6")
            }
            (Phase::Resolve, _) => (Some("first use of the reference".into()), "JVMS 5.4.3"),
            (Phase::Initialize, _) if frames == 0 && parent.is_none() => {
                (Some("the main class".into()), "JVMS 5.2")
            }
            (Phase::Initialize, _) => {
                let reason = match trigger {
                    Some(Rule::INIT_SUPERCLASS_FIRST) => needs("the superclass of"),
                    Some(Rule::INIT_SUPERINTERFACE_ORDER)
                        if parent.is_none_or(|it| it.phase != phase) =>
                    {
                        Some("it has instance code, and a lambda implements it".into())
                    }
                    Some(Rule::INIT_SUPERINTERFACE_ORDER) => {
                        needs("it has instance code, and is a superinterface of")
                    }
                    Some(Rule::INIT_ON_NEW) => Some("an instance is made".into()),
                    Some(Rule::INIT_ON_STATIC_FIELD) => Some("its static field is used".into()),
                    Some(Rule::INIT_ON_STATIC_CALL) => Some("its static method is called".into()),
                    Some(Rule::INIT_ON_METHOD_HANDLE) => Some("a method handle is invoked".into()),
                    _ => Some("reflection uses it".into()),
                };
                (reason, "JVMS 5.5")
            }
            (Phase::Unload, _) => (Some("its loader is unreachable".into()), "JLS 12.7"),
        };
        drop(phases);
        let event =
            self.report(Notice::Begins, phase, subject, reason.unwrap_or_default(), section);
        task.phases.borrow_mut().extend(event.map(|event| Open { event, frames }));
    }

    fn end(&self, failure: Option<&Failure>) {
        let reason = match failure {
            Some(
                Failure::Broken(fault) | Failure::Repeated(_, fault) | Failure::NotFound(fault),
            ) => Some(format!(
                "{}: {}",
                dotted(fault.error.internal_name().as_bytes()),
                fault.message
            )),
            Some(Failure::LoaderThrew) => Some("a loader has thrown an exception".into()),
            Some(Failure::Stop(_)) | None => None,
        };
        self.end_with(reason);
    }
}

impl<'w> Machine<'w> {
    fn report(
        &self,
        notice: Notice,
        phase: Phase,
        Subject { class, member, loader }: Subject<'_, 'w>,
        reason: String,
        section: &'static str,
    ) -> Option<Event> {
        let task = self.task().ok()?;
        let event = Event {
            notice,
            phase,
            class: class.into(),
            member: member.map(|(name, descriptor)| (name.into(), descriptor.into())),
            loader: loader_name(loader),
            thread: task.name.borrow().clone(),
            depth: task.phases.borrow().len(),
            cause: self.stack().positions().next().and_then(cause),
            reason,
            section,
        };
        self.process().ok()?.console.observe(&event);
        Some(event)
    }

    fn end_with(&self, failure: Option<String>) {
        let open = self.task().ok().and_then(|task| task.phases.borrow_mut().pop());
        if let (Some(Open { event, .. }), Some(reason), Ok(process)) =
            (open, failure, self.process())
        {
            let depth = event.depth + 1;
            process.console.observe(&Event { notice: Notice::Fails, reason, depth, ..event });
        }
    }

    /// Gives a warning, unless it has been given.
    fn warn(&self, notice: Notice, subject: Subject<'_, 'w>, reason: String) {
        let key = format!("{:?} {:?} {reason}", subject.class, subject.member);
        if self.process().is_ok_and(|it| it.warned.borrow_mut().insert(key)) {
            self.report(notice, Phase::Initialize, subject, reason, "JVMS 5.5");
        }
    }

    /// Warns if the initializer of a field's class assigns the field, which has just been read.
    #[cold]
    pub(super) fn trace_default_read(&self, field: Member<'w>) {
        let class = field.class;
        let here = self.stack().positions().next();
        // In `count++` the initializer means to read the default value.
        let updates = |assignment: Position<'w>| {
            let line = |it: Position<'w>| (it.class, it.index, it.line());
            here.is_some_and(|it| it.pc < assignment.pc && line(it) == line(assignment))
        };
        if matches!(class.state.get(), State::InProgress(_))
            && first_assignment(field).is_some_and(|it| !updates(it))
        {
            let subject = Subject { member: Some((field.name, field.descriptor)), ..class.into() };
            let reason =
                "it is read before its initializer has set it, and holds the default value";
            self.warn(Notice::EarlyRead, subject, reason.into());
        }
    }

    /// Warns if a class that this thread is initializing is needed by another one's initialization.
    #[cold]
    pub(super) fn trace_recursive_request(&self, class: &'w Class<'w>) {
        let Ok(task) = self.task() else { return };
        let (phases, loader) = (task.phases.borrow(), loader_name(class.loader));
        let events = phases.iter().map(|it| &it.event).filter(|it| it.phase == Phase::Initialize);
        let cycle: Vec<_> =
            events.skip_while(|it| it.class != class.name || it.loader != loader).collect();
        // No other thread can get at an anonymous or local class first.
        let can_be_named = |event: &&Event| {
            let other = class.loader.loaded(&event.class);
            other.is_none_or(|it| it.attribute(Kind::EnclosingMethod).is_none())
        };
        if cycle.iter().skip(1).any(can_be_named) {
            let names = cycle.iter().map(|it| &it.class).chain([&class.name]);
            let names: Vec<_> = names.map(|it| dotted(it).to_string()).collect();
            drop(phases);
            let reason = format!(
                "the initializers {} form a cycle, and threads that enter it at different classes \
                 could deadlock",
                names.join(" -> ")
            );
            self.warn(Notice::Cycle, class.into(), reason);
        }
    }
}

impl<'w> Thread<'_, 'w> {
    /// Traces a phase that can throw.
    pub(super) fn traced<T>(
        &mut self,
        phase: Phase,
        subject: Subject<'_, 'w>,
        trigger: Option<Rule>,
        action: impl FnOnce(&mut Self) -> Result<T, Abrupt<'w>>,
    ) -> Result<T, Abrupt<'w>> {
        let machine = self.machine;
        if !machine.is_traced() || !subject.is_traced() {
            return action(self);
        }
        machine.begin(phase, subject, trigger);
        let result = action(self);
        match &result {
            Err(Abrupt::Thrown(exception)) => machine.end_with(Some(describe(exception))),
            Err(Abrupt::Failed(failure)) => machine.end(Some(failure)),
            Ok(_) => machine.end(None),
        }
        result
    }
}

pub(super) fn describe(exception: &Object) -> String {
    let name = dotted(&exception.class.name);
    match exception.slot(library::CAUSE).object() {
        Some(cause) if exception.is_a(ErrorClass::ExceptionInInitializerError.internal_name()) => {
            format!("{name} caused by {}", dotted(&cause.class.name))
        }
        _ => name.to_string(),
    }
}

/// A program's own loader goes by its class and its number.
fn loader_name(loader: &Loader) -> Text {
    match loader.object.get().zip(loader.ordinal()) {
        Some((object, ordinal)) => {
            Text::concat(&[&dotted(&object.class.name), format!("#{ordinal}").as_bytes()])
        }
        None => loader.id.to_string().into(),
    }
}

fn cause(position: Position) -> Option<Cause> {
    Some(Cause {
        op: position.instruction()?.op,
        class: position.class.name.clone(),
        method: position.method()?.name.into(),
        offset: position.pc,
        line: position.source_file().zip(position.line()),
    })
}

/// The first instruction of a class's initializer that assigns one of its static fields.
fn first_assignment(field: Member) -> Option<Position> {
    let (class, file) = (field.class, field.class.file().ok()?);
    let initializer = class.method(b"<clinit>", b"()V")?;
    let wanted = (&*class.name, field.name, field.descriptor);
    let assignment = Instructions::new(initializer.code()?.code).flatten().find(|it| {
        let reference = file.member_ref(it.index).filter(|_| it.op == Op::Putstatic);
        reference.is_some_and(|it| (it.class, it.name, it.descriptor) == wanted)
    })?;
    Some(Position { class, index: initializer.index, pc: assignment.offset })
}
