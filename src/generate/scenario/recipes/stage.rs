//! What recipes build on: a world, with the variations that all of them share.

use std::ops::{Index, IndexMut};

use crate::case::{Call, Case, Delegation, Feature, Loader, LoaderId, Step};
use crate::classfile::flags;
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::library::STRING_TYPE;
use crate::generate::scenario::lower::{CLASS_LITERALS, DEFAULT_METHODS, lower, usual_major};
use crate::generate::scenario::reference::{Kind, Name, Signature, type_of};
use crate::generate::scenario::world::{Id, Member, Type, World};
use crate::generate::{Choices, Config, Side};
use crate::rules::Rule;

pub const FIELD_KINDS: &[Kind] =
    &[Kind::GetStatic, Kind::PutStatic, Kind::GetField, Kind::PutField];
pub const CALL_KINDS: &[Kind] = &[Kind::InvokeStatic, Kind::InvokeVirtual];
pub const STATIC_KINDS: &[Kind] = &[Kind::GetStatic, Kind::PutStatic, Kind::InvokeStatic];
pub const INSTANCE_KINDS: &[Kind] = &[Kind::GetField, Kind::PutField, Kind::InvokeVirtual];

/// The uses of a class's members that any class may make. The last needs no other member.
pub const ALL_KINDS: &[Kind] = &[
    Kind::GetStatic,
    Kind::PutStatic,
    Kind::InvokeStatic,
    Kind::GetField,
    Kind::PutField,
    Kind::InvokeVirtual,
    Kind::NewInvokeSpecial,
];
pub const MEMBER_KINDS: &[Kind] = ALL_KINDS.split_at(ALL_KINDS.len() - 1).0;

/// Names for the types that only add depth to a hierarchy.
const FILLERS: &[Name] = &["Mid", "Mid2", "Mid3", "Mid4", "Mid5", "Mid6"];

/// A way to make the cases about one rule. The same choices give a defect and its twin.
pub struct Recipe {
    pub rule: Rule,
    pub(super) script: fn(&mut Stage),
}

impl Recipe {
    /// Gives `None` where the configuration leaves no room for the rule.
    pub fn case(&self, choices: &mut Choices, config: &Config, side: Side) -> Option<Case> {
        let Recipe { rule, script } = *self;
        if !config.admits(rule, side) {
            return None;
        }
        let newest = config.release.major();
        let mut stage = Stage {
            major: usual_major(choices, config),
            choices,
            config,
            defect: side == Side::Defect,
            world: World::default(),
            home: LoaderId::APP,
            fillers: FILLERS,
        };
        if stage.has(Feature::Loaders) && stage.choices.chance(1, 4) {
            stage.home = stage.loader(LoaderId::APP);
        }
        script(&mut stage);
        stage.noise();
        let lowered = lower(stage.world, config, side.intent(rule));
        (lowered.fits(config) && *rule.versions().start() <= newest).then_some(lowered.case)
    }
}

pub struct Stage<'a, 'c> {
    pub choices: &'a mut Choices<'c>,
    config: &'a Config,
    /// Whether the case is to show the rule, rather than be its twin.
    pub defect: bool,
    pub world: World,
    /// The loader that gets the types which are added next.
    pub home: LoaderId,
    major: u16,
    fillers: &'static [Name],
}

/// A member, and one way of using it.
#[derive(Clone)]
pub struct Usage {
    pub kind: Kind,
    pub signature: Signature,
}

impl Usage {
    /// The same member, used in another way.
    pub fn by(&self, kind: Kind) -> Usage {
        Usage { kind, ..self.clone() }
    }
}

impl Index<Id> for Stage<'_, '_> {
    type Output = Type;

    fn index(&self, id: Id) -> &Type {
        &self.world[id]
    }
}

impl IndexMut<Id> for Stage<'_, '_> {
    fn index_mut(&mut self, id: Id) -> &mut Type {
        &mut self.world[id]
    }
}

impl Stage<'_, '_> {
    /// The first for the case that shows the rule, and the second for its twin.
    pub fn side<T>(&self, defect: T, twin: T) -> T {
        if self.defect { defect } else { twin }
    }

    pub fn flip(&mut self) -> bool {
        self.choices.chance(1, 2)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.choices.pick(options).clone()
    }

    /// The position of one of the variations that are open.
    pub fn variant<const N: usize>(&mut self, open: [bool; N]) -> usize {
        self.choices.weighted(&open.map(u32::from))
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.config.allows(feature)
    }

    pub fn reaches(&self, major: u16) -> bool {
        self.config.release.major() >= major
    }

    pub fn has_class_literals(&self) -> bool {
        self.has(Feature::Reflection) && self.reaches(CLASS_LITERALS)
    }

    pub fn has_default_methods(&self) -> bool {
        self.reaches(DEFAULT_METHODS)
    }

    pub fn loader(&mut self, parent: LoaderId) -> LoaderId {
        self.world.add_loader(Loader::new(parent))
    }

    /// Goes on in a new child of the home loader, and gives the former home.
    pub fn descend(&mut self, delegation: Delegation) -> LoaderId {
        let child = self.world.add_loader(Loader { delegation, ..Loader::new(self.home) });
        std::mem::replace(&mut self.home, child)
    }

    pub fn class(&mut self, name: Name) -> Id {
        self.world.add(Type::class(name, self.home, self.major))
    }

    pub fn interface(&mut self, name: Name) -> Id {
        self.world.add(Type::interface(name, self.home, self.major))
    }

    /// Makes one type a direct subtype of another.
    pub fn attach(&mut self, subtype: Id, supertype: Id) {
        let name = self[supertype].name;
        match self[supertype].is_interface() {
            true => self[subtype].interfaces.push(name),
            false => self[subtype].superclass = name,
        }
    }

    /// A type itself, or an empty subtype of the same sort some way below it.
    pub fn heir(&mut self, mut id: Id) -> Id {
        for _ in 0..self.choices.weighted(&[4, 2, 1]) {
            let Some(&name) = self.fillers.split_off_first() else { break };
            let below =
                if self[id].is_interface() { self.interface(name) } else { self.class(name) };
            self.attach(below, id);
            id = below;
        }
        id
    }

    /// A new class that extends or implements a type, perhaps not directly.
    pub fn subclass(&mut self, name: Name, supertype: Id) -> Id {
        let (direct, class) = (self.heir(supertype), self.class(name));
        self.attach(class, direct);
        class
    }

    /// Gives a type an initializer, which reports itself and does these things.
    pub fn initializer(&mut self, id: Id, body: impl Into<Vec<Action>>) {
        self[id].initializer = Some(body.into());
    }

    /// A member with some descriptor, to be used in one of these ways.
    pub fn usage(&mut self, kinds: &[Kind]) -> Usage {
        let kind = self.pick(kinds);
        let signature = match kind {
            Kind::NewInvokeSpecial => Signature::CONSTRUCTOR,
            _ if kind.is_field() => Signature::new(
                "f",
                self.pick(&["I", "J", "Z", "B", "C", "S", "F", "D", STRING_TYPE]),
            ),
            _ => Signature::new("m", self.pick(&["()V", "()I", "(I)V", "(JF)D", "()[I"])),
        };
        Usage { kind, signature }
    }

    /// Declares the member, static if its use calls for that.
    pub fn declare(&mut self, id: Id, usage: &Usage, declared: u16) -> &mut Member {
        let mut declared = declared | if usage.kind.is_static() { flags::STATIC } else { 0 };
        if usage.kind.is_field() && self[id].is_interface() {
            declared |= flags::FINAL;
        }
        self[id].members.push_mut(Member::new(declared, usage.signature.clone()))
    }

    /// Operands for a use: a new instance of a class if it takes one, then small values.
    pub fn operands(&self, usage: &Usage, receiver: Id) -> Vec<Expr> {
        let reference = self[receiver].reference(usage.kind, usage.signature.clone());
        let receiver = usage.kind.has_receiver().then(|| Expr::new(reference.class));
        receiver.into_iter().chain(reference.parameters().map(|t| Expr::literal(t, 1))).collect()
    }

    /// Uses the member through a reference that names one type, on an instance of another.
    pub fn use_on(&self, usage: &Usage, named: Id, receiver: Id) -> Action {
        let reference = self[named].reference(usage.kind, usage.signature.clone());
        reference.on(self.operands(usage, receiver)).log()
    }

    pub fn use_of(&self, usage: &Usage, named: Id) -> Action {
        self.use_on(usage, named, named)
    }

    /// Something that initializes a class, with the member that it needs.
    pub fn trigger(&mut self, id: Id) -> Action {
        let usage = self.usage(&[Kind::InvokeStatic, Kind::GetStatic, Kind::NewInvokeSpecial]);
        if self[id].member(&usage.signature).is_none() {
            self.declare(id, &usage, flags::PUBLIC);
        }
        self.use_of(&usage, id)
    }

    /// A use of a class that resolves it and does not initialize it.
    pub fn mention(&mut self, name: Name) -> Action {
        let descriptor = type_of(name);
        let expr = match self.variant([true, true, true, self.has_class_literals()]) {
            0 => Expr::int(0).new_array(name),
            1 => Expr::new_arrays(name, &[0, 1]),
            2 => Expr::literal(STRING_TYPE.as_bytes(), 0).instance_of(&descriptor),
            _ => Expr::class(&descriptor),
        };
        expr.log()
    }

    /// The class of the home loader that holds what steps call.
    pub fn main(&mut self) -> Id {
        const NAMES: [Name; 4] = ["Main", "Main2", "Main3", "Main4"];
        let drivers =
            || self.world.types.iter().enumerate().filter(|(_, t)| NAMES.contains(&t.name));
        let known = drivers().find(|(_, driver)| driver.loader() == self.home).map(|(id, _)| id);
        let name = NAMES[drivers().count()];
        known.unwrap_or_else(|| self.class(name))
    }

    /// Adds a step that does these things in [`Stage::main`].
    pub fn run(&mut self, actions: impl Into<Vec<Action>>) -> Call {
        let main = self.main();
        self.run_in(main, actions)
    }

    /// Adds a step that does these things in a type, and perhaps catches what they throw.
    pub fn run_in(&mut self, id: Id, actions: impl Into<Vec<Action>>) -> Call {
        let mut actions: Vec<Action> = actions.into();
        if self.flip() {
            actions = actions.into_iter().map(Action::guarded).collect();
        }
        let call = self.world.entry_point(id, actions);
        self.step(Step::Call(call.clone()));
        call
    }

    /// Runs an action, and sometimes does so again: a failure must repeat itself.
    pub fn attempt(&mut self, action: Action) {
        let call = self.run([action]);
        if self.choices.chance(1, 3) {
            self.step(Step::Call(call));
        }
    }

    pub fn step(&mut self, step: Step) {
        self.world.steps.push(step);
    }

    /// Adds members that nothing uses, and varies flags and versions that do not matter.
    fn noise(&mut self) {
        const UNUSED: [Signature; 3] =
            [Signature::new("m", "(S)V"), Signature::new("f", "[J"), Signature::new("x", "()V")];
        let (world, newest) = (&mut self.world, self.config.release.major());
        self.choices.repeat(1, 4, |choices| {
            let id = choices.index(world.types.len());
            let (signature, holder) = (choices.pick(&UNUSED).clone(), &mut world[id]);
            let any =
                [flags::PUBLIC, flags::PRIVATE | flags::STATIC, flags::PROTECTED | flags::FINAL];
            let declared = match (holder.is_interface(), signature.is_method()) {
                (true, true) => flags::PUBLIC | flags::ABSTRACT,
                (true, false) => flags::PUBLIC | flags::STATIC | flags::FINAL,
                (false, true) => *choices.pick(&any[..2]),
                (false, false) => *choices.pick(&any),
            };
            if holder.member(&signature).is_none() {
                holder.members.insert(0, Member::new(declared, signature));
            }
            holder.major = choices.range(holder.major.into()..=newest.into()) as u16;
        });
    }
}
