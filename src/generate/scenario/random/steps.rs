//! Draws the steps of a case.

use super::Draw;
use super::loaders::MAX_LOADERS;
use super::names::names;
use super::site::Level;
use super::swarm::{HALF, RARELY, SOMETIMES, USUALLY};
use crate::case::probe::SLOTS;
use crate::case::{Call, LoaderId, Request, Step};
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::library;
use crate::generate::scenario::reference::{Name, array_of, type_of};
use crate::generate::scenario::world::{Id, MAX_ENTRY_POINTS, Type, request};

/// Classes that hold nothing but what steps call: one for each loader.
const DRIVERS: [[Name; 5]; 1 + MAX_LOADERS] = names!("Main" "Main1" "Main2" "Main3");

/// Leaves room for the three calls of a race.
const MAX_STEPS: usize = MAX_ENTRY_POINTS - 4;

/// A slot that no code reads, so that it may hold a loader.
const ANCHOR: usize = SLOTS - 1;

/// Gives nothing where the world has no use for the step.
type DrawStep = fn(&mut Draw) -> Option<Step>;

impl Draw<'_, '_> {
    pub fn steps(&mut self) {
        if self.swarm.racing() {
            self.span(Self::race);
            return self.repeat(HALF, 2, Self::step);
        }
        self.span(Self::step);
        self.repeat(26, MAX_STEPS - 1, Self::step);
        if self.swarm.renew {
            self.span(Self::renew);
        }
    }

    fn step(&mut self) {
        let reflective = u32::from(self.swarm.reflective_steps);
        let loaders = u32::from(!self.world.loaders.is_empty());
        let late = self.world.types.iter().any(|each| each.late);
        let again = !self.world.steps.is_empty();
        let table: [(u32, DrawStep); 9] = [
            (3 * reflective, |draw| Some(Step::Init(draw.request()))),
            (16, |draw| Some(Step::Call(draw.call()))),
            (6 * u32::from(again), |draw| Some(draw.earlier_step())),
            (2 * reflective, |draw| Some(Step::Load(draw.class_or_array()))),
            (reflective, |draw| Some(Step::Link(draw.request()))),
            ((1 + self.swarm.splits) * reflective * loaders, |draw| Some(draw.same())),
            (loaders, |draw| draw.own_file(false).map(Step::Define)),
            (6 * u32::from(late), |draw| draw.own_file(true).map(Step::Supply)),
            (2 * loaders, |draw| Some(Step::Context(draw.any_loader()))),
        ];
        let (_, make) = table[self.choices.weighted(&table.map(|(weight, _)| weight))];
        let step = make(self).unwrap_or_else(|| Step::Call(self.call()));
        self.world.steps.push(step);
    }

    /// Usually the last step: what happened once must not, or must, happen again.
    fn earlier_step(&mut self) -> Step {
        let steps = &self.world.steps;
        let back = if self.choices.chance(1, 2) { self.choices.index(steps.len()) } else { 0 };
        match &steps[steps.len() - 1 - back] {
            Step::Threads(calls) => Step::Call(self.choices.pick(calls).clone()),
            step => step.clone(),
        }
    }

    /// A loader that is likely to find a type.
    fn loader_for(&mut self, id: Id) -> LoaderId {
        // Later loaders see more.
        let loader = self.any_loader().max(self.any_loader());
        match self.world.finds(loader, &self.world[id]) || self.mistake() {
            true => loader,
            false => self.world[id].loader(),
        }
    }

    /// A type, leaning toward those that were drawn last and have the most supertypes.
    fn subject(&mut self) -> Id {
        self.choose(self.lineages.len(), |_, id| 1 + id as u32).unwrap_or_default()
    }

    fn request(&mut self) -> Request {
        let id = self.subject();
        request(self.loader_for(id), self.world[id].name)
    }

    fn class_or_array(&mut self) -> Request {
        let id = self.subject();
        let (loader, name) = (self.loader_for(id), self.world[id].name);
        match self.choices.weighted(&[6, 1, 1]) {
            0 => request(loader, name),
            dimensions => Request { loader, name: array_of(name, dimensions) },
        }
    }

    /// Usually loads a name that several loaders have, in two of them.
    fn same(&mut self) -> Step {
        let split = self.choose(self.lineages.len(), |draw, id| {
            draw.world.is_split(draw.world[id].name.as_bytes()).into()
        });
        if let Some(id) = split.filter(|_| self.odds(USUALLY)) {
            let name = self.world[id].name;
            let files = self.world.named(name.as_bytes());
            let mut loaders: Vec<_> = files.flat_map(|(_, file)| &file.loaders).collect();
            let [first, second] = [(); 2]
                .map(|()| request(*loaders.swap_remove(self.choices.index(loaders.len())), name));
            return Step::Same(first, second);
        }
        let first = self.class_or_array();
        let second = Request { loader: self.any_loader(), name: first.name.clone() };
        Step::Same(first, second)
    }

    /// A file that a user-defined loader has.
    fn own_file(&mut self, late: bool) -> Option<Request> {
        let id = self.choose(self.lineages.len(), |draw, id| {
            let file = &draw.world[id];
            u32::from(file.loader() != LoaderId::APP && (file.late || !late))
        })?;
        Some(self.world.request(id))
    }

    fn driver(&mut self, loader: LoaderId) -> Id {
        let mut drivers = self.lineages.len()..self.world.types.len();
        drivers.find(|&id| self.world[id].loader() == loader).unwrap_or_else(|| {
            let names = DRIVERS[loader.user_index().map_or(0, |user| user + 1)];
            let driver = Type::class(names[self.package(loader)], loader, self.major());
            self.world.add(driver)
        })
    }

    /// A call of new code: in a driver, or in one of the types, where it has that type's access.
    fn call(&mut self) -> Call {
        let subject = self.subject();
        let holds_code = self.swarm.default_methods() || !self.world[subject].is_interface();
        let inside = holds_code && self.odds(10 + self.swarm.nests / 2);
        let loader = self.loader_for(subject);
        let id = if inside { subject } else { self.driver(loader) };
        let mut call = self.new_code(id, 3);
        // A class that several loaders have is called in each of them.
        call.class.loader = *self.choices.pick(&self.world[id].loaders);
        call
    }

    fn new_code(&mut self, id: Id, more: usize) -> Call {
        let site = self.site(id, Level::Top, false);
        let mut body = Vec::new();
        self.span(|draw| draw.action(&site, HALF, &mut body));
        self.repeat(HALF, more, |draw| {
            // What comes before must not end the call.
            if let Some(last) = body.pop_if(|last| last.may_throw()) {
                body.push(if draw.odds(RARELY) { last } else { last.guarded() });
            }
            draw.action(&site, HALF, &mut body);
        });
        self.world.entry_point(id, body)
    }

    fn race(&mut self) {
        let last = self.world.loaders.len().checked_sub(1);
        let driver = self.driver(last.map_or(LoaderId::APP, LoaderId::user));
        let mut calls = Vec::new();
        for _ in 0..2 + usize::from(self.odds(SOMETIMES)) {
            let call = match calls.last() {
                Some(call) if self.odds(SOMETIMES) => Call::clone(call),
                _ => self.span(|draw| draw.new_code(driver, 1)),
            };
            calls.push(call);
        }
        self.world.steps.push(Step::Threads(calls));
    }

    /// Renews a loader, perhaps while something keeps it reachable, and repeats earlier steps.
    fn renew(&mut self) {
        let count = self.world.loaders.len();
        let loader = LoaderId::user(count - 1 - self.choices.index(count));
        if self.odds(HALF) {
            let driver = self.driver(loader);
            let own = self.choose(self.lineages.len(), |draw, id| {
                u32::from(draw.world[id].loader() == loader && draw.world[id].is_concrete())
            });
            let name = self.world[own.unwrap_or(driver)].name;
            let anchor = match self.choices.index(if self.swarm.reflective_code { 4 } else { 2 }) {
                0 => Expr::new(name),
                1 => Expr::int(0).new_array(name),
                2 => Expr::class(&type_of(name)),
                _ => library::loader_of(Expr::class(&type_of(name))),
            };
            let call = self.world.entry_point(driver, vec![Action::Keep(anchor, ANCHOR)]);
            self.world.steps.push(Step::Call(call));
        }
        let mut repeats = Vec::new();
        self.repeat(USUALLY, 3, |draw| repeats.push(draw.earlier_step()));
        self.world.steps.push(Step::Renew(loader));
        self.world.steps.append(&mut repeats);
    }
}
