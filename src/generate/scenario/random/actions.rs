//! The table of things that code does.

use super::Draw;
use super::names::is_throwable;
use super::site::{Level, Site};
use super::swarm::{HALF, Odds, RARELY, SOMETIMES, Swarm, Topology, USUALLY};
use crate::classfile::Text;
use crate::classfile::model::Const;
use crate::generate::scenario::action::{Action, Expr};
use crate::generate::scenario::library::{self, OBJECT, OBJECT_TYPE};
use crate::generate::scenario::reference::{Name, Signature, array_of, type_of};

/// How many slots of the probe hold objects that code may log.
const SLOTS: usize = 3;

struct Row {
    weight: u32,
    open: fn(&Swarm, &Site) -> bool,
    draw: fn(&mut Draw, &Site) -> Option<Action>,
}

fn always(_: &Swarm, _: &Site) -> bool {
    true
}

fn creates(_: &Swarm, site: &Site) -> bool {
    site.level < Level::Constructor
}

fn inherits(swarm: &Swarm, site: &Site) -> bool {
    creates(swarm, site) && site.has_supertypes
}

/// Races are kept to what bears on initialization, and share nothing else.
fn calm(swarm: &Swarm, site: &Site) -> bool {
    creates(swarm, site) && !swarm.racing()
}

fn reflective(swarm: &Swarm, site: &Site) -> bool {
    creates(swarm, site) && swarm.reflective_code
}

fn looks_up(swarm: &Swarm, site: &Site) -> bool {
    reflective(swarm, site) && calm(swarm, site) && swarm.topology != Topology::Flat
}

fn dynamic(swarm: &Swarm, site: &Site) -> bool {
    swarm.dynamic && site.level == Level::Top
}

/// The first rows are in every case, and each of the others in half of them.
const STAPLES: usize = 4;

const ACTIONS: &[Row] = &[
    Row { weight: 4, open: creates, draw: |d, s| Some(Expr::new(d.class(s)).log()) },
    Row { weight: 7, open: always, draw: |d, s| Some(d.member_use(s, false)?.log()) },
    Row { weight: 18, open: creates, draw: |d, s| Some(d.member_use(s, true)?.log()) },
    Row { weight: 10, open: inherits, draw: |d, s| Some(d.special_call(s)?.log()) },
    Row { weight: 3, open: calm, draw: |d, s| Some(d.passive_use(s).log()) },
    Row { weight: 5, open: calm, draw: |d, s| Some(d.type_test(s).log()) },
    Row { weight: 4, open: calm, draw: |d, s| Some(d.keep(s)) },
    Row { weight: 2, open: calm, draw: |d, s| Some(d.throw_and_catch(s)) },
    Row { weight: 1, open: calm, draw: |d, s| Some(d.monitor(s)) },
    Row { weight: 3, open: creates, draw: |d, s| d.fresh_object(s) },
    Row { weight: 1, open: creates, draw: |d, s| Some(Expr::Allocate(d.name(s)).log()) },
    Row { weight: 3, open: reflective, draw: |d, s| Some(d.reflection(s).log()) },
    Row { weight: 3, open: looks_up, draw: |d, s| Some(d.service_lookup(s).log()) },
    Row { weight: 16, open: dynamic, draw: |d, s| Some(d.handle(s)?.log()) },
    Row { weight: 10, open: dynamic, draw: |d, s| Some(d.call_site(s)?.log()) },
    Row { weight: 6, open: dynamic, draw: |d, s| Some(d.dynamic_constant(s)?.log()) },
    Row { weight: 3, open: dynamic, draw: |d, _| Some(d.method_type().log()) },
];

impl Draw<'_, '_> {
    /// Adds an action, guarded at these odds, and sometimes adds it again.
    pub fn action(&mut self, site: &Site, guard: Odds, body: &mut Vec<Action>) {
        let omitted = self.swarm.omitted << STAPLES;
        let row = self.choose(ACTIONS.len(), |draw, at| match ACTIONS[at] {
            Row { weight, open, .. } if omitted >> at & 1 == 0 && open(&draw.swarm, site) => weight,
            _ => 0,
        });
        // A row gives nothing where the world has nothing for it to use.
        let mut rows = row.into_iter().chain((0..STAPLES - 1).rev());
        let drawn = rows.find_map(|row| {
            let Row { open, draw, .. } = ACTIONS[row];
            open(&self.swarm, site).then(|| draw(self, site))?
        });
        let Some(mut action) = drawn else { return };
        if action.may_throw() && self.odds(guard) {
            action = action.guarded();
        }
        if self.odds(RARELY) {
            body.push(action.clone());
        }
        body.push(action);
    }

    /// The descriptor of a class, or sometimes of its arrays.
    fn reference_type(&mut self, site: &Site) -> Text {
        let name = self.name(site);
        match self.choices.weighted(&[6, 2, 1]) {
            0 => type_of(name),
            dimensions => array_of(name, dimensions),
        }
    }

    /// A use of a class that does not initialize it.
    fn passive_use(&mut self, site: &Site) -> Expr {
        match self.choices.index(if self.swarm.reflective_code { 4 } else { 3 }) {
            0 if self.odds(SOMETIMES) => Expr::int(1).new_array_by_duplicate(self.name(site)),
            0 => Expr::int(1).new_array(self.name(site)),
            1 => Expr::new_arrays(self.name(site), &[self.choices.index(2) as i32, 1]),
            2 => Expr::Null.cast(&self.reference_type(site)),
            _ => Expr::class(&self.reference_type(site)),
        }
    }

    /// A cast, `instanceof` or array store, of an object or of an array.
    fn type_test(&mut self, site: &Site) -> Expr {
        let name = self.name(site);
        let related = if self.odds(SOMETIMES) { OBJECT } else { name };
        let (object, tested) = match self.odds(SOMETIMES) {
            true => (Expr::int(0).new_array(self.name(site)), array_of(name, 1)),
            false => (self.object(site, related.as_bytes()), type_of(name)),
        };
        match self.choices.index(3) {
            0 => object.instance_of(&tested),
            1 => object.cast(&tested),
            _ => object.store_in_array(name),
        }
    }

    fn keep(&mut self, site: &Site) -> Action {
        let class = self.reachable(site, |draw, id| {
            let class = &draw.world[id];
            let split = draw.world.is_split(class.name.as_bytes());
            u32::from(class.is_concrete()) * if split { 8 } else { 1 }
        });
        let class = class.map_or(OBJECT, |id| self.world[id].name);
        if self.kept.len() == SLOTS {
            self.kept.pop();
        }
        self.kept.push(class);
        Action::Keep(Expr::new(class), self.kept.len() - 1)
    }

    /// A Throwable class: one of the world, if the code sees one, or of the platform.
    pub fn throwable(&mut self, site: &Site) -> Name {
        let own = (site.level < Level::Constructor && self.swarm.throwables > 0).then(|| {
            self.reachable(site, |draw, id| {
                u32::from(is_throwable(draw.world[id].name) && site.reach[id] > 1)
            })
        });
        match own.flatten() {
            Some(id) if self.odds(USUALLY) => self.world[id].name,
            _ if self.odds(HALF) => self.choices.pick::<Name>(library::ERRORS),
            _ => self.choices.pick::<Name>(library::EXCEPTIONS),
        }
    }

    pub fn throw(&mut self, site: &Site) -> Action {
        Action::throw(self.throwable(site))
    }

    /// Handlers for chosen classes, around a throw or around a call that may lead to one.
    fn throw_and_catch(&mut self, site: &Site) -> Action {
        let slot = self.kept.iter().position(|kept| is_throwable(kept));
        let call = if self.odds(HALF) { self.member_use(site, true) } else { None };
        let risky = match (slot, call) {
            (_, Some(call)) => call.log(),
            (Some(slot), None) => Action::Throw(Expr::Slot(slot)),
            (None, None) => self.throw(site),
        };
        let mut classes = vec![self.throwable(site)];
        self.repeat(HALF, 2, |draw| classes.push(draw.throwable(site)));
        Action::Try(Box::new(risky), classes)
    }

    /// Structured locking is optional (2.11.10), so no monitor is left entered.
    fn monitor(&mut self, site: &Site) -> Action {
        let object = if self.mistake() { Expr::Null } else { Expr::new(self.class(site)) };
        let enters = self.choices.index(3);
        object.lock(
            enters,
            enters + usize::from(enters == 0 || self.odds(SOMETIMES)),
            self.swarm.monitors > 0,
        )
    }

    fn own_loader(&self, site: &Site) -> Expr {
        library::loader_of(Expr::class(&type_of(self.world[site.id].name)))
    }

    fn reflection(&mut self, site: &Site) -> Expr {
        let name = self.name(site);
        let mut asked = Text::literal(name);
        if self.odds(4) {
            let dimensions = *self.choices.pick(&[1, 1, 2, 255, 256]);
            asked = Text::concat(&[&[b'['; 256][..dimensions], &type_of(name)]);
        }
        match self.choices.index(4) {
            0 => library::for_name(&asked),
            1 => library::for_name_in(&asked, self.odds(HALF), self.own_loader(site)),
            2 => Expr::Instantiate(name, Box::new(Expr::class(&type_of(name)))),
            _ => library::class_of(self.object(site, name.as_bytes())),
        }
    }

    /// Finds a provider through the context loader, as code that cannot see it does.
    fn service_lookup(&mut self, site: &Site) -> Expr {
        let id = self.choices.index(self.lineages.len());
        let (name, loader) = (self.world[id].name, library::context_loader());
        let class = match self.choices.index(3) {
            0 => library::load_class(loader, name),
            form => library::for_name_in(name.as_bytes(), form == 2, loader),
        };
        if !self.world[id].is_concrete() || self.odds(SOMETIMES) {
            return class;
        }
        let provider = Expr::Instantiate(name, Box::new(class));
        let service =
            self.reachable(site, |draw, service| draw.lineages[id].contains(service).into());
        provider
            .cast(&service.map_or(Text::literal(OBJECT_TYPE), |id| type_of(self.world[id].name)))
    }

    fn method_type(&mut self) -> Expr {
        let (parameter, result) = (self.value_type(), self.value_type());
        let descriptor = Signature::method("", &parameter, &result).descriptor;
        self.inspected(Expr::Constant(Const::MethodType(descriptor)))
    }

    /// A method type or, sometimes, the class that it has resolved as its return type.
    pub fn inspected(&mut self, method_type: Expr) -> Expr {
        match self.swarm.reflective_code && self.odds(HALF) {
            true => library::return_type(method_type),
            false => method_type,
        }
    }
}
