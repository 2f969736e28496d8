//! Makes code that is valid by construction, under type checking and type inference alike.
//!
//! A *statement* leaves the operand stack as it found it, and a *value* adds one operand. Either
//! may stand inside the other, so control flow carries whatever is on the stack. Within a
//! construct that has branches, the local variables that were live at its start keep their types,
//! so the state at the start is a correct frame for every target.

mod arrays;
mod constants;
mod dynamic;
mod flow;
mod frames;
mod handlers;
mod library;
mod linkage;
mod locals;
mod members;
mod objects;
mod opcodes;
mod stack;
mod subroutines;

pub use constants::{any_number, any_string};
pub use frames::{Target, frame_without_locals};
pub use linkage::Linkage;
pub use opcodes::{local_insn, nth_op, ops, return_op, stack_effect};
pub use stack::SHUFFLES;

use super::Choices;
use super::plan::{ENTRY, Era, Flavor, Id, Method, Plan, Ty};
use crate::classfile::model::{Code, Insn, Label};
use crate::classfile::{Op, flags};

/// Every generated method has these labels before its first instruction and after its last.
pub const START: Label = Label(0);
pub const END: Label = Label(1);

/// How deep statements and values nest.
const MAX_DEPTH: u32 = 6;

/// A way to make a statement. It gives false, having emitted nothing, where it does not apply.
type Statement = fn(&mut Builder) -> bool;

const STATEMENTS: [(Flavor, u32, Statement); 22] = [
    (Flavor::Plain, 6, |b| b.log_any_value()),
    (Flavor::Arithmetic, 8, |b| b.log_arithmetic()),
    (Flavor::Locals, 10, |b| b.assign_local()),
    (Flavor::Locals, 2, |b| b.increment()),
    (Flavor::Arrays, 4, |b| b.use_array()),
    (Flavor::Members, 5, |b| b.use_field()),
    (Flavor::Members, 5, |b| b.log_call()),
    (Flavor::Objects, 2, |b| b.log_object()),
    (Flavor::Library, 2, |b| b.query()),
    (Flavor::Library, 1, |b| b.rebox()),
    (Flavor::Branches, 4, |b| b.conditional()),
    (Flavor::Branches, 2, |b| b.leave()),
    (Flavor::Switches, 3, |b| b.switch()),
    (Flavor::Loops, 3, |b| b.maze()),
    (Flavor::Handlers, 4, |b| b.try_catch()),
    (Flavor::Handlers, 1, |b| b.catch_behind()),
    (Flavor::Shuffles, 4, |b| b.shuffle()),
    (Flavor::Subroutines, 5, |b| b.subroutine()),
    (Flavor::Monitors, 1, |b| b.synchronize()),
    (Flavor::DeadCode, 1, |b| b.dead_code()),
    (Flavor::Dynamic, 3, |b| b.use_handle()),
    (Flavor::Dynamic, 1, |b| b.log_method_type()),
];

/// A way to make a value of a type, which gives false as a [`Statement`] does.
type Value = fn(&mut Builder, Ty) -> bool;

const VALUES: [(Flavor, u32, Value); 11] = [
    (Flavor::Plain, 10, |_, _| false),
    (Flavor::Plain, 10, |b, ty| b.read_local(ty)),
    (Flavor::Plain, 4, |b, ty| b.fresh(ty)),
    (Flavor::Arithmetic, 6, |b, ty| b.arithmetic(ty)),
    (Flavor::Arrays, 1, |b, ty| b.element(ty)),
    (Flavor::Members, 3, |b, ty| b.read_field(ty)),
    (Flavor::Members, 3, |b, ty| b.call_for(ty)),
    (Flavor::Objects, 2, |b, ty| b.test_type(ty)),
    (Flavor::Branches, 1, |b, ty| b.either(ty)),
    (Flavor::Plain, 2, |b, ty| b.interleaved(ty)),
    (Flavor::Dynamic, 1, |b, ty| b.dynamic_constant(ty)),
];

/// Where a planted statement can stand. It is always reachable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    Anywhere,
    /// Outside subroutines, where the frame holds no uninitialized object.
    Settled,
    /// In a constructor, before `this` is initialized, and under no handler: none can cover the
    /// call that initializes it (4.10.1.9).
    Prologue,
}

/// A statement that a recipe wants somewhere in a method.
#[derive(Clone, Copy)]
pub struct Plant<'p> {
    pub site: Site,
    pub emit: &'p dyn Fn(&mut Builder),
}

/// An edit of the finished code, given the position in its instructions where it was asked for.
type Edit = Box<dyn FnOnce(&mut Code, usize)>;

/// Emits the code of one method, and tracks the types in its frame.
pub struct Builder<'b, 'c> {
    pub choices: &'b mut Choices<'c>,
    pub plan: &'b Plan,
    pub method: &'b Method,
    pub era: Era,
    pub linkage: &'b mut Linkage,
    pub code: Code,
    /// By slot. A verifier may know more: these are supertypes of the types that it finds.
    pub locals: Vec<Ty>,
    pub stack: Vec<Ty>,
    /// How many local variables must keep their types.
    frozen: usize,
    /// The end of the last slots that [`Self::untouched_slot`] gave.
    fence: u16,
    /// The local variables that only the construct that made them may assign.
    pinned: Vec<u16>,
    /// The ends of the enclosing constructs, to which code may jump.
    exits: Vec<Target>,
    /// The local variable that counts down the backward jumps of the enclosing loops.
    fuel: Option<u16>,
    /// The locals of the previous frame, unless the next one must be spelled in full.
    declared: Option<Vec<Ty>>,
    /// Whether a jump may have carried an uninitialized object out of its variable's scope.
    has_parked: bool,
    context: Context,
    labels: u32,
    depth: u32,
    /// How many more statements and compound values the method may have.
    budget: u32,
    plant: Option<Plant<'b>>,
    edit: Option<(Edit, usize)>,
}

/// What encloses the code being emitted.
#[derive(Clone, Copy, Default)]
struct Context {
    dead: bool,
    handler: bool,
    monitor: bool,
    subroutine: bool,
}

/// The code of a method, with `plant` somewhere in it.
pub fn body<'b>(
    choices: &'b mut Choices,
    plan: &'b Plan,
    method: &'b Method,
    linkage: &'b mut Linkage,
    plant: Option<Plant<'b>>,
) -> Code {
    let mark = choices.mark();
    let mut builder = Builder {
        choices,
        plan,
        method,
        era: linkage.era,
        linkage,
        code: Code::new(0, 0, Vec::with_capacity(48)),
        locals: Vec::with_capacity(8),
        stack: Vec::with_capacity(8),
        frozen: 0,
        fence: 0,
        pinned: Vec::new(),
        exits: Vec::new(),
        fuel: None,
        declared: None,
        has_parked: false,
        context: Context::default(),
        labels: END.0,
        depth: 0,
        budget: plan.swarm.size * if method.name == ENTRY { 8 } else { 4 },
        plant,
        edit: None,
    };
    builder.whole_method();
    builder.choices.close(mark);
    if let Some((edit, at)) = builder.edit {
        edit(&mut builder.code, at);
    }
    builder.code
}

impl Builder<'_, '_> {
    fn whole_method(&mut self) {
        let method = self.method;
        self.mark(START);
        if method.has_receiver() {
            let this = Ty::Object(method.owner);
            self.set_local(0, if method.is_constructor() { Ty::UninitializedThis } else { this });
            self.pinned.push(0);
            self.frozen = 1;
        }
        for ty in method.parameters.iter() {
            self.set_local(self.next_slot(), ty.in_frame());
        }
        self.declared = Some(self.frame_locals());
        if method.is_initializer() && !method.is(flags::STATIC) {
            // Room for a receiver, in case a JVM goes by the flags.
            self.code.max_locals = 1;
        }

        if method.is_constructor() {
            self.prologue();
        }
        if method.is_initializer() {
            // An exception would fail the class's initialization.
            self.guarded(Self::statements);
        } else {
            if method.is(flags::SYNCHRONIZED) && !method.is(flags::STATIC) {
                self.log_lock(0);
            }
            self.statements();
        }
        self.plant_here();
        if method.name == ENTRY {
            self.call_everything();
        }
        self.return_value();
        self.mark(END);
        if self.sometimes(Flavor::LongForms, 4) {
            self.code.max_stack += self.choices.range(0..=3) as u16;
            self.code.max_locals += self.choices.range(0..=3) as u16;
        }
    }

    /// The class that holds the code.
    pub fn owner(&self) -> Id {
        self.method.owner
    }

    pub fn sometimes(&mut self, flavor: Flavor, times: u32) -> bool {
        self.plan.swarm.sometimes(flavor, times, self.choices)
    }

    /// Whether to do something that may throw, which is likelier where it may be caught.
    fn dares(&mut self) -> bool {
        self.choices.chance(1, if self.context.handler { 3 } else { 16 })
    }

    pub fn any_type(&mut self) -> Ty {
        self.plan.any_type(self.choices, self.method.owner)
    }

    pub fn any_class(&mut self) -> Id {
        self.plan.any_class(self.choices, self.method.owner)
    }

    /// Any class, with `otherwise` in the place of an interface.
    pub fn any_class_or(&mut self, otherwise: Id) -> Id {
        let id = self.any_class();
        if self.plan.is_interface(id) { otherwise } else { id }
    }

    pub fn any_reference(&mut self) -> Ty {
        self.plan.any_reference(self.choices, self.method.owner)
    }

    pub fn any_array(&mut self) -> Ty {
        self.plan.any_array(self.choices, self.method.owner)
    }

    /// Emits an instruction that replaces `pops` operands with `push`.
    pub fn emit(&mut self, insn: Insn, pops: usize, push: Option<Ty>) {
        self.code.insns.push(insn);
        self.stack.truncate(self.stack.len().saturating_sub(pops));
        if let Some(ty) = push {
            self.stack.push(ty.in_frame());
            self.make_room();
        }
    }

    /// Emits an instruction whose opcode tells its effect on the stack.
    pub fn op(&mut self, op: Op) {
        let (pops, push) = stack_effect(op);
        self.emit(Insn::Op(op), pops.len(), push);
    }

    /// How many slots the operands take.
    pub fn stack_size(&self) -> u16 {
        self.stack.iter().map(|ty| ty.slots()).sum()
    }

    fn make_room(&mut self) {
        self.code.max_stack = self.code.max_stack.max(self.stack_size());
    }

    fn top(&self) -> Ty {
        self.stack.last().copied().unwrap_or(Ty::Top)
    }

    /// Takes the top operand for one of a supertype.
    pub fn regard_as(&mut self, ty: Ty) {
        self.stack.pop();
        self.stack.push(ty.in_frame());
    }

    /// Has the finished code edited. For what depends on its final sizes.
    pub fn finally(&mut self, edit: impl FnOnce(&mut Code, usize) + 'static) {
        self.edit = Some((Box::new(edit), self.code.insns.len()));
    }

    /// Emits statements, perhaps none, and perhaps the planted one among them.
    pub fn statements(&mut self) {
        let mean = if self.depth == 0 { self.plan.swarm.size } else { 1 };
        loop {
            if self.plant.is_some() && self.choices.chance(1, if self.depth == 0 { 8 } else { 2 }) {
                self.plant_here();
            }
            let mark = self.choices.mark();
            if !self.has_room() || !self.choices.chance(mean, mean + 1) {
                break;
            }
            self.statement();
            self.choices.close(mark);
        }
    }

    fn has_room(&self) -> bool {
        self.budget > 0 && self.depth < MAX_DEPTH
    }

    fn is_settled(&self) -> bool {
        !self.has_parked && !self.locals.iter().chain(&self.stack).any(|ty| ty.is_uninitialized())
    }

    /// Emits the planted statement, if it is still to come and can stand here.
    fn plant_here(&mut self) {
        let Some(plant) = self.plant else { return };
        let fits = match plant.site {
            Site::Anywhere => true,
            Site::Settled => self.is_settled() && !self.context.subroutine,
            Site::Prologue => {
                let is_covered = self.context.handler || self.context.monitor;
                self.locals.first() == Some(&Ty::UninitializedThis) && !is_covered
            }
        };
        if fits && !self.context.dead {
            self.plant = None;
            // With no budget, the values that it asks for are plain ones.
            let budget = std::mem::take(&mut self.budget);
            self.scoped(plant.emit);
            self.budget = budget;
        }
    }

    fn pick_row<T: Copy, const N: usize>(&mut self, table: &[(Flavor, u32, T); N]) -> T {
        let swarm = self.plan.swarm;
        let weights = table.map(|(flavor, weight, _)| u32::from(swarm.has(flavor)) * weight);
        table[self.choices.weighted(&weights)].2
    }

    /// Emits one statement, which has at least one instruction.
    fn statement(&mut self) {
        self.budget = self.budget.saturating_sub(1);
        self.depth += 1;
        if !self.pick_row(&STATEMENTS)(self) {
            self.log_any_value();
        }
        self.depth -= 1;
    }

    /// Pushes a value of a type, within its range if that is narrower than int's.
    pub fn value(&mut self, ty: Ty) {
        let mark = self.choices.mark();
        let compound = self.has_room() && ty != Ty::Null;
        self.depth += 1;
        let computed = compound && self.pick_row(&VALUES)(self, ty.in_frame());
        self.depth -= 1;
        if !computed {
            self.constant(ty);
        } else {
            self.budget = self.budget.saturating_sub(1);
            self.narrow(ty);
        }
        self.regard_as(ty);
        self.choices.close(mark);
    }

    pub fn values(&mut self, types: &[Ty]) {
        types.iter().for_each(|&ty| self.value(ty));
    }

    /// A value with statements after it, which run with it on the stack.
    fn interleaved(&mut self, ty: Ty) -> bool {
        self.value(ty);
        self.statement();
        self.statements();
        true
    }

    /// Pops the top operand into the trace.
    pub fn log(&mut self) {
        let call = self.linkage.probe(self.top());
        self.emit(call, 1, None);
    }

    fn log_any_value(&mut self) -> bool {
        let ty = self.any_type();
        self.value(ty);
        self.log();
        true
    }

    /// Returns a value of the method's type, which `ireturn` may have to narrow (6.5).
    pub fn return_value(&mut self) {
        if let Some(ty) = self.method.result {
            self.value(ty.in_frame());
        }
        self.op(return_op(self.method.result));
    }
}
