//! Builds the classes of a plan, and the case that loads, links and runs them.

mod attributes;
mod limits;
mod plenty;
mod pool;

pub use attributes::{Dresser, is_named};
pub use limits::{nops, parameters_taking};
pub use pool::{pool_count, sample};

use super::code::{self, Linkage, Plant};
use super::plan::{ENTRY, Era, Flavor, Id, Order, Plan, Sort, VOID};
use super::{Choices, Config};
use crate::case::{Call, Case, ClassEntry, Intent, LoaderId, Request, Step};
use crate::classfile::Text;
use crate::classfile::flags::{ABSTRACT, NATIVE, PUBLIC, STATIC};
use crate::classfile::model::{Class, Const, Member};

/// Valid classes, which a recipe may go on to edit.
pub struct Draft {
    pub plan: Plan,
    /// Those of the plan, then any that a recipe adds; each with the name under which it is found.
    pub classes: Vec<(Text, Class)>,
    /// The steps that run the code.
    pub runs: Vec<Step>,
}

/// A case in which nothing is wrong.
pub fn case(choices: &mut Choices, config: &Config) -> Case {
    let era = Era::draw(choices, config, 45..=u16::MAX).unwrap_or(Era { oldest: 45, newest: 45 });
    let mut draft = Draft::new(choices, config, Order::new(era, Sort::Any), None);
    let supporting = draft.classes.iter().rev().skip(1);
    draft.runs.extend(supporting.map(|(name, _)| Step::Link(request(name))));
    if choices.chance(1, 4) && !draft.is_interface() {
        let reach = *choices.pick(&[limits::reach, plenty::add]);
        if let Some(code) = reach(choices, &mut draft) {
            let method = Text::literal("limit");
            draft
                .subject()
                .methods
                .push(Member::new(PUBLIC | STATIC, &method, VOID).with_code(code));
            draft.runs.push(Step::Call(Call { class: request(&draft.name()), method }));
        }
    }
    draft.into_case(Intent::Valid)
}

pub fn request(name: &Text) -> Request {
    Request { loader: LoaderId::APP, name: name.clone() }
}

impl Draft {
    /// Draws valid classes, but for whatever `plant` emits in the subject.
    pub fn new(
        choices: &mut Choices,
        config: &Config,
        order: Order,
        plant: Option<Plant>,
    ) -> Draft {
        let plan = Plan::draw(choices, config, order);
        let classes = (0..).zip(&plan.classes).map(|(index, declared)| {
            (declared.name.clone(), choices.span(|choices| class(choices, &plan, index, plant)))
        });
        let classes = classes.collect();
        let class = request(&plan.name(plan.subject()));
        let run = match plan.methods.iter().any(|method| method.name == ENTRY) {
            true => Step::Call(Call { class, method: ENTRY }),
            false => Step::Init(class),
        };
        Draft { plan, classes, runs: vec![run] }
    }

    pub fn subject(&mut self) -> &mut Class {
        &mut self.classes[self.plan.classes.len() - 1].1
    }

    pub fn name(&self) -> Text {
        self.plan.name(self.plan.subject())
    }

    pub fn era(&self) -> Era {
        self.plan.classes[self.plan.classes.len() - 1].era
    }

    pub fn is_interface(&self) -> bool {
        self.plan.is_interface(self.plan.subject())
    }

    /// The case loads and links the last class, and then takes the steps of `runs`.
    pub fn into_case(self, intent: Intent) -> Case {
        let last = self.classes.last().map(|(name, _)| request(name));
        let steps = last.into_iter().flat_map(|last| [Step::Load(last.clone()), Step::Link(last)]);
        let steps = steps.chain(self.runs).collect();
        let entry = |(name, class)| ClassEntry::new(LoaderId::APP, name, class);
        Case {
            intent,
            classes: self.classes.into_iter().map(entry).collect(),
            steps,
            ..Case::default()
        }
    }
}

fn class(choices: &mut Choices, plan: &Plan, index: u8, plant: Option<Plant>) -> Class {
    let (id, declared) = (Id::Own(index), &plan.classes[usize::from(index)]);
    let (era, swarm) = (declared.era, plan.swarm);
    let mut class = Class::new(era.newest, declared.flags, &declared.name);
    class.super_class = Const::Class(plan.name(declared.superclass));
    class.interfaces = declared.interfaces.iter().map(|&id| Const::Class(plan.name(id))).collect();
    // At version 50 they need a JVM to fall back on type inference, which it need not (4.10.1).
    let falls_back = era.oldest == 50 && plant.is_none() && choices.chance(1, 4);
    let has_subroutines = era.newest < 50 || era.newest == 50 && falls_back;
    // Some releases of HotSpot reject these, which would hide a planted defect.
    let is_odd =
        swarm.sometimes(Flavor::Disputed, 2, choices) | (choices.chance(1, 24) && plant.is_none());
    if era.newest < 56 && era.newest != 50 && is_odd {
        class.version.minor = *choices.pick(&[4, 0, 2, 0xffff]);
    }

    for field in plan.fields.iter().filter(|field| field.owner == id) {
        let mut member = Member::new(field.flags, &field.name, plan.descriptor(field.ty));
        Dresser::new(choices, swarm, era).field(&mut member);
        class.fields.push(member);
    }
    let mut linkage = Linkage::new(era, has_subroutines);
    for (at, method) in plan.methods.iter().enumerate().filter(|(_, method)| method.owner == id) {
        let mut member = Member::new(method.flags, &method.name, &method.descriptor);
        if !method.is(ABSTRACT | NATIVE) || method.is_initializer() {
            let plant = plant.filter(|_| at == plan.host);
            member = member.with_code(code::body(choices, plan, method, &mut linkage, plant));
        }
        Dresser::new(choices, swarm, era).method(&mut member);
        choices.insert(&mut class.methods, member);
    }
    class.methods.append(&mut linkage.methods);
    class.attributes.extend(linkage.attribute());
    Dresser::new(choices, swarm, era).class(&mut class, id == plan.subject());
    if swarm.sometimes(Flavor::OddPool, 2, choices) {
        pool::disarrange(choices, &mut class, era, swarm);
    }
    class
}
