//! Walks one class's code, and asks the linker about each reference.

use std::collections::hash_map::Entry;
use std::iter::once;

use foldhash::{HashMap, HashSet};

use super::Unresolved;
use super::guards::Guards;
use super::world::World;
use crate::classfile::flags::BRIDGE;
use crate::classfile::{ClassFile, Constant, Instructions, Op, Tag, descriptor};
use crate::rules::{Change, ErrorClass, Rule};
use crate::runtime::class::{Class, Member};
use crate::runtime::failure::{Failure, Stop, broken};
use crate::runtime::link::Linker;
use crate::runtime::names::mentioned_in;
use crate::verify::{Environment, Fault, Place};

/// The work allowed on one class, counted in supertypes that a look-up may search.
const MAX_WORK: usize = 20_000_000;
/// How deep dynamic constants may stand among each other's arguments.
const MAX_NESTING: usize = 200;

/// The faults that a waived supertype could put right.
const NEED_SUPERTYPES: [Rule; 4] = [
    Rule::RESOLVE_NO_SUCH_FIELD,
    Rule::RESOLVE_NO_SUCH_METHOD,
    Rule::ACCESS_PROTECTED,
    Rule::SELECT_ABSTRACT,
];

/// The faults that concern a class as a whole, whichever member was wanted.
const OF_THE_CLASS: [Rule; 3] = [
    Rule::ACCESS_CLASS,
    Rule::RESOLVE_METHOD_IN_INTERFACE,
    Rule::RESOLVE_INTERFACE_METHOD_IN_CLASS,
];

/// Why a reference has not been resolved.
#[derive(Clone)]
enum Miss {
    Broken(Box<Unresolved>),
    /// It needs a class that is waived.
    Waived,
    Stop(Stop),
}

impl From<Stop> for Miss {
    fn from(stop: Stop) -> Miss {
        Miss::Stop(stop)
    }
}

impl Miss {
    fn new(failure: Failure, class: &[u8], member: Option<(&[u8], &[u8])>) -> Miss {
        let fault = match failure.into_fault() {
            Ok(fault) if fault.is_refusal() => return Stop::because(&fault.message).into(),
            Ok(fault) => fault,
            Err(stop) => return stop.into(),
        };
        let member = member.filter(|_| !OF_THE_CLASS.contains(&fault.rule));
        Miss::Broken(Box::new(Unresolved {
            fault: World::without_loaders(fault),
            class: descriptor::element(class).into(),
            member: member.map(|(name, descriptor)| (name.into(), descriptor.into())),
            guarded: false,
        }))
    }
}

/// Resolves the references of one class.
pub(super) struct Resolver<'a, 'w> {
    world: &'a World<'w>,
    linker: &'a Linker<'w>,
    environment: &'a mut dyn Environment,
    from: &'w Class<'w>,
    file: &'w ClassFile<'w>,
    /// For each bootstrap method, its handle and then its arguments.
    bootstrap_methods: Vec<Vec<u16>>,
    /// The results for loadable constants and call sites; `None` while one is being resolved.
    constants: HashMap<u16, Option<Result<(), Miss>>>,
    work: usize,
}

impl<'a, 'w> Resolver<'a, 'w> {
    pub fn new(
        world: &'a World<'w>,
        from: &'w Class<'w>,
        environment: &'a mut dyn Environment,
    ) -> Result<Resolver<'a, 'w>, Stop> {
        let bootstrap_methods = from.bootstrap_methods();
        let bootstrap_methods =
            bootstrap_methods.map(|(handle, rest)| once(handle).chain(rest).collect());
        Ok(Resolver {
            world,
            linker: &world.linker,
            environment,
            from,
            file: from.file()?,
            bootstrap_methods: bootstrap_methods.collect(),
            constants: HashMap::default(),
            work: 0,
        })
    }

    pub fn unresolved(mut self) -> Result<Vec<Unresolved>, Stop> {
        let (file, mut found) = (self.file, Vec::new());
        let (mut results, mut reported) = (HashMap::default(), HashSet::default());
        for declared in &file.methods {
            let text = |index| file.utf8(index).unwrap_or_default();
            let method = self.from.method(text(declared.name), text(declared.descriptor));
            let (Some(method), Some(code)) = (method, file.code(declared)) else { continue };
            // All that a result depends on in the method.
            let role = (method.is_constructor(), method.name == b"<clinit>", method.is(BRIDGE));
            let guards = Guards::new(file, code);
            let instructions = Instructions::new(code.code).map_while(Result::ok);
            let uses = instructions.filter(|it| is_symbolic(it.op));
            let uses = uses.map(|it| (it.offset, it.op, it.index));
            // A handler's class is resolved as that of `instanceof` is.
            let caught = code.handlers().filter(|it| it.catch_type != 0);
            let caught = caught.map(|it| (it.target.into(), Op::Instanceof, it.catch_type));
            for (offset, op, index) in uses.chain(caught) {
                let result = match results.entry((op, index, role)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.instruction(method, op, index)),
                };
                let unresolved = match result {
                    Ok(()) | Err(Miss::Waived) => continue,
                    Err(Miss::Stop(stop)) => return Err(stop.clone()),
                    Err(Miss::Broken(unresolved)) => &**unresolved,
                };
                let Unresolved { fault, class, member, .. } = unresolved;
                self.spend(guards.cost())?;
                let guarded = guards.catch(fault.error, offset);
                if reported.insert((fault.rule, class.clone(), member.clone(), guarded)) {
                    let method = Some((method.name.into(), method.descriptor.into()));
                    let place =
                        Place { class: self.from.name.clone(), method, offset: Some(offset) };
                    found.push(Unresolved {
                        fault: fault.clone().at(place),
                        guarded,
                        ..unresolved.clone()
                    });
                }
            }
        }
        Ok(found)
    }

    fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work;
        match self.work {
            ..=MAX_WORK => Ok(()),
            _ => Err(Stop::because("it takes more than the limit of 20 million look-ups")),
        }
    }

    /// The resolution of an instruction's operand, with its linking exceptions (6.5).
    fn instruction(&mut self, within: Member<'w>, op: Op, index: u16) -> Result<(), Miss> {
        let (linker, from) = (self.linker, self.from);
        match op {
            Op::New => self.class(index, || linker.resolve_new(from, index)).map(drop),
            Op::Getstatic | Op::Putstatic | Op::Getfield | Op::Putfield => {
                self.member(index, || linker.resolve_field(within, op, index)).map(drop)
            }
            Op::Invokevirtual | Op::Invokespecial | Op::Invokestatic | Op::Invokeinterface => {
                let method = self.member(index, || {
                    let resolved = linker.resolve_call(from, op, index)?;
                    // Only here is the selected method the same for every receiver. javac's
                    // bridges in abstract classes call abstract methods, and are overridden.
                    if op == Op::Invokespecial && !within.is(BRIDGE) {
                        linker.select(op, from, resolved, Some(from))?;
                    }
                    Ok(resolved.member)
                })?;
                // A signature polymorphic method takes the types of its call (5.4.3.3).
                let called = self.file.member_ref(index).ok_or_else(Stop::unverified)?.descriptor;
                if called == method.descriptor { Ok(()) } else { self.types(called) }
            }
            Op::Invokedynamic => self.constant(index, 0).map_err(|miss| match miss {
                Miss::Broken(mut it) if linker.referee.predates(Change::CALL_SITE_ERRORS) => {
                    it.fault = it.fault.with_error(ErrorClass::BootstrapMethodError);
                    Miss::Broken(it)
                }
                miss => miss,
            }),
            _ => self.constant(index, 0),
        }
    }

    /// Has the loader load a class, so that the linker finds it.
    fn load(&mut self, name: &[u8]) -> Result<(), Miss> {
        let element = Some(descriptor::element(name)).filter(|it| !it.starts_with(b"["));
        let loaded = element.map(|it| self.world.load(self.from, it, self.environment));
        match loaded.unwrap_or(Ok(true)) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Miss::Waived),
            Err(failure) => Err(Miss::new(failure, name, None)),
        }
    }

    /// Resolves a Class constant in some way.
    fn class(
        &mut self,
        index: u16,
        resolve: impl FnOnce() -> Result<&'w Class<'w>, Failure>,
    ) -> Result<&'w Class<'w>, Miss> {
        let name = self.file.class_name(index).ok_or_else(Stop::unverified)?;
        self.load(name)?;
        resolve().map_err(|failure| Miss::new(failure, name, None))
    }

    /// Resolves a reference to a field or method in some way.
    fn member<T>(
        &mut self,
        index: u16,
        resolve: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Miss> {
        let (linker, from) = (self.linker, self.from);
        let reference = self.file.member_ref(index).ok_or_else(Stop::unverified)?;
        let at = reference.class_index;
        let named = self.class(at, || linker.resolve_class(from, at))?;
        self.spend(1 + named.height + named.all_interfaces.len())?;
        // The hosts that access control may ask for (5.4.4).
        for definition in [from, named].into_iter().filter_map(Class::definition) {
            if let Some(host) = &definition.nest_host
                && definition.shares_package_with(from.definition().unwrap_or(definition))
                && let Err(Miss::Waived) = self.load(host)
            {
                return resolve().map_err(|_| Miss::Waived);
            }
        }
        resolve().map_err(|failure| {
            let is_partial = |class: &Class| class.definition().is_some_and(|it| !it.complete);
            let could_mend = |fault: &Fault| {
                NEED_SUPERTYPES.contains(&fault.rule)
                    && (is_partial(named) && reference.name != b"<init>"
                        || is_partial(from) && fault.rule == Rule::ACCESS_PROTECTED)
            };
            match failure.linkage_fault().is_some_and(could_mend) {
                true => Miss::Waived,
                false => {
                    Miss::new(failure, &named.name, Some((reference.name, reference.descriptor)))
                }
            }
        })
    }

    /// Loads or resolves each class of a descriptor.
    fn each_type(
        &mut self,
        text: &[u8],
        mut each: impl FnMut(&mut Self, &[u8]) -> Result<(), Miss>,
    ) -> Result<(), Miss> {
        in_turn(mentioned_in(text), |name| {
            self.spend(1)?;
            each(self, name)
        })
    }

    /// 5.4.3.5, for a method type
    fn types(&mut self, descriptor: &[u8]) -> Result<(), Miss> {
        self.each_type(descriptor, |this, name| {
            this.load(name)?;
            let resolved = this.linker.resolve_name(this.from, name);
            resolved.map(drop).map_err(|failure| Miss::new(failure, name, None))
        })
    }

    /// A loadable constant or a call site, up to where its bootstrap method would run (5.4.3.6).
    fn constant(&mut self, index: u16, depth: usize) -> Result<(), Miss> {
        if depth > MAX_NESTING {
            let why = format_args!("dynamic constants nest deeper than the limit of {MAX_NESTING}");
            return Err(Stop::because(why).into());
        }
        self.spend(1)?;
        match self.constants.entry(index) {
            Entry::Occupied(known) => {
                let cycle = || -> Result<(), Failure> {
                    broken!(RESOLVE_DYNAMIC_CYCLE, "constant #{index} is among its own arguments")
                };
                let cycle = || cycle().map_err(|it| Miss::new(it, &self.from.name, None));
                return known.get().clone().unwrap_or_else(cycle);
            }
            Entry::Vacant(new) => new.insert(None),
        };
        let result = self.constant_afresh(index, depth);
        self.constants.insert(index, Some(result.clone()));
        result
    }

    fn constant_afresh(&mut self, index: u16, depth: usize) -> Result<(), Miss> {
        let (linker, from, file) = (self.linker, self.from, self.file);
        match file.constant(index).ok_or_else(Stop::unverified)? {
            Constant::Named(Tag::Class, _) => {
                self.class(index, || linker.resolve_class(from, index)).map(drop)
            }
            Constant::Named(Tag::MethodType, text) => {
                self.types(file.utf8(text).unwrap_or_default())
            }
            Constant::MethodHandle(kind, member) => {
                let reference = file.member_ref(member).ok_or_else(Stop::unverified)?;
                self.load(reference.class)?;
                self.each_type(reference.descriptor, Self::load)?;
                self.member(member, || linker.resolve_handle(from, kind, member)).map(drop)
            }
            Constant::Dynamic(_, number, name_and_type) => {
                let (_, descriptor) = file.name_and_type(name_and_type).unwrap_or_default();
                let constants = self.bootstrap_methods.get(usize::from(number)).cloned();
                let constants = constants.ok_or_else(Stop::unverified)?;
                self.spend(constants.len())?;
                in_turn(constants.into_iter().map(Some).chain([None]), |constant| match constant {
                    Some(index) => self.constant(index, depth + 1),
                    None => self.types(descriptor),
                })
            }
            _ => Ok(()),
        }
    }
}

/// Takes steps until one fails. One that is waived leaves the others to be checked.
fn in_turn<T>(
    steps: impl Iterator<Item = T>,
    mut take: impl FnMut(T) -> Result<(), Miss>,
) -> Result<(), Miss> {
    let mut result = Ok(());
    for step in steps {
        match take(step) {
            Err(Miss::Waived) => result = Err(Miss::Waived),
            taken => taken?,
        }
    }
    result
}

fn is_symbolic(op: Op) -> bool {
    (Op::Getstatic..=Op::New).contains(&op)
        || (Op::Ldc..=Op::Ldc2W).contains(&op)
        || matches!(op, Op::Anewarray | Op::Checkcast | Op::Instanceof | Op::Multianewarray)
}
