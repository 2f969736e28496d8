//! Defects in the initialization of objects, and in which members code may use (JVMS 4.9.2,
//! 4.10.1.8, 4.10.2.4).

use super::consumer::Consumer;
use super::edit::{EXTRA, UNTAKEN, throwing};
use super::values::exactly;
use super::{ANY, Job, since};
use crate::classfile::flags::{PROTECTED, PUBLIC};
use crate::classfile::model::{Const, Insn, Member};
use crate::classfile::{Op, Tag, Text};
use crate::generate::Side;
use crate::generate::code::{Builder, Site};
use crate::generate::plan::{Host, INIT, Id, Order, Plan, Sort, Ty, VOID};
use crate::generate::valid::Draft;

defects! {
    OBJECT_USE_BEFORE_INIT 6 use_before_init;
    OBJECT_ALREADY_INITIALIZED 3 already_initialized;
    OBJECT_WRONG_CONSTRUCTOR 2 wrong_constructor;
    OBJECT_WRONG_SUPER_CONSTRUCTOR 3 wrong_super_constructor;
    OBJECT_RETURN_BEFORE_INIT 3 return_before_init;
    OBJECT_PUTFIELD_BEFORE_INIT 3 putfield_before_init;
    OBJECT_REPEATED_NEW 2 repeated_new;
    CODE_PROTECTED_ACCESS 6 protected_access;
    CODE_INVOKESPECIAL_CLASS 4 invokespecial_class;
}

/// Plants code that is verified and not run, so the constructors that it names need not exist.
fn aside(job: &mut Job, site: Site, emit: impl Fn(&mut Builder, Side)) -> Option<Draft> {
    let era = job.era(ANY)?;
    let mut order = job.order(era, site);
    if site == Site::Prologue && job.choices.chance(1, 2) {
        order.sort = Sort::Subclass;
    }
    Some(job.plant_in(order, site, |b, side| b.aside(|b| emit(b, side))))
}

fn any_site(job: &mut Job) -> Site {
    job.pick(&[Site::Anywhere, Site::Anywhere, Site::Prologue])
}

/// Pushes `this` in a prologue and a new `class` elsewhere, and gives what it will be.
fn uninitialized(b: &mut Builder, site: Site, class: Id) -> Id {
    if site == Site::Prologue {
        b.load(0);
        return b.owner();
    }
    b.allocate(class);
    class
}

/// Initializes the object on the stack.
fn initialize(b: &mut Builder, class: Id) {
    b.call_init(class, &VOID, 0, class);
}

fn use_before_init(job: &mut Job) -> Option<Draft> {
    let site = any_site(job);
    aside(job, site, |b, side| {
        let mut consumer = Consumer::typed(b);
        let fits = |b: &Builder, consumer: &Consumer, at: usize| match consumer.operands[at] {
            // `putfield` on `this` has a rule of its own.
            _ if site == Site::Prologue && consumer.op == Op::Putfield && at == 0 => false,
            wanted if site == Site::Prologue => b.plan.is_assignable(Ty::Object(b.owner()), wanted),
            wanted => matches!(wanted, Ty::Object(_)),
        };
        let places = (0..consumer.operands.len()).filter(|&at| fits(b, &consumer, at));
        let at = b.choices.choose(places.collect::<Vec<_>>().into_iter()).unwrap_or_else(|| {
            consumer = Consumer::of_any_object(b);
            consumer.operands.len() - 1
        });
        let class = match consumer.operands[at] {
            Ty::Object(id) if !b.plan.is_interface(id) => id,
            _ => Id::Object,
        };
        b.values(&consumer.operands[..at]);
        let class = uninitialized(b, site, class);
        if side == Side::Twin {
            b.dup();
            initialize(b, class);
        }
        b.values(&consumer.operands[at + 1..]);
        consumer.finish(b);
    })
}

fn already_initialized(job: &mut Job) -> Option<Draft> {
    let (site, variant) = (any_site(job), job.choices.index(4));
    aside(job, site, |b, side| {
        let class = b.any_class_or(Id::Error);
        let class = uninitialized(b, site, class);
        match (side, variant) {
            (Side::Twin, _) => {}
            (_, 0) => {
                b.dup();
                initialize(b, class);
            }
            // A copy in a local variable is initialized too.
            (_, 1) => {
                b.dup();
                let copy = b.keep();
                initialize(b, class);
                b.load(copy);
            }
            (_, 2) => b.op(Op::AconstNull),
            _ => exactly(b, Ty::Object(class)),
        }
        initialize(b, class);
        b.abandon();
    })
}

/// A class that is neither of `barred`, and often a relative of the first.
fn another_class(b: &mut Builder, barred: [Id; 2]) -> Id {
    let plan = b.plan;
    let relatives = [plan.superclass(barred[0]), plan.superclass(barred[1]), Id::Object];
    let all = relatives.into_iter().chain(Plan::visible(b.owner())).chain([Id::String, Id::Error]);
    let others = all.filter(|id| !barred.contains(id) && !plan.is_interface(*id));
    b.choices.choose(others).unwrap_or(Id::Class)
}

fn wrong_constructor(job: &mut Job) -> Option<Draft> {
    aside(job, Site::Anywhere, |b, side| {
        let class = b.any_class_or(Id::Error);
        let other = another_class(b, [class; 2]);
        b.allocate(class);
        initialize(b, side.select(other, class));
        b.abandon();
    })
}

fn wrong_super_constructor(job: &mut Job) -> Option<Draft> {
    aside(job, Site::Prologue, |b, side| {
        let allowed = [b.plan.superclass(b.owner()), b.owner()];
        let class = side.select(another_class(b, allowed), *b.choices.pick(&allowed));
        b.load(0);
        initialize(b, class);
        b.op(Op::Return);
    })
}

fn return_before_init(job: &mut Job) -> Option<Draft> {
    let variant = job.choices.index(4);
    aside(job, Site::Prologue, |b, side| {
        let superclass = b.plan.superclass(b.owner());
        b.pop_to(0);
        // A path that skips the call meets one that makes it. Frames cannot say that.
        let join = (variant == 3 && b.era.newest < 50).then(|| b.target());
        if let (Some(join), Side::Defect) = (&join, side) {
            b.branch(join.label);
        }
        if side == Side::Twin || join.is_some() {
            b.load(0);
            initialize(b, superclass);
        }
        match (variant, join) {
            // Neither forgetting `this` nor initializing another object will do.
            (1, _) => {
                b.op(Op::AconstNull);
                b.store(0);
            }
            (2, _) => {
                b.allocate(superclass);
                initialize(b, superclass);
            }
            (_, Some(join)) => b.place(&join),
            _ => {}
        }
        b.op(Op::Return);
    })
}

fn putfield_before_init(job: &mut Job) -> Option<Draft> {
    let variant = job.either(&[1, 2, 3, 4], &[0]);
    let mut draft = aside(job, Site::Prologue, |b, _| {
        let class = if variant == 3 { b.plan.superclass(b.owner()) } else { b.owner() };
        let name = if matches!(variant, 1 | 4) { Text::literal("inherited") } else { EXTRA };
        let ty = if variant == 2 { Ty::Primitive(b'S') } else { Ty::INT };
        b.load(0);
        b.value(ty);
        b.emit(Insn::Const(Op::Putfield, b.plan.field_ref(class, name, ty)), 2, None);
        b.abandon();
    })?;
    if let (3 | 4, Id::Own(at)) = (variant, draft.plan.superclass(draft.plan.subject())) {
        let fields = &mut draft.classes[usize::from(at)].1.fields;
        fields.extend(["inherited", "extra"].map(|name| Member::new(PUBLIC, name, "I")));
    }
    job.with_field(draft, Member::new(0, EXTRA, "I"))
}

/// Only a frame in code that nothing reaches can claim the object before it is made.
fn repeated_new(job: &mut Job) -> Option<Draft> {
    let era = job.era(since(51))?;
    job.plant(era, Site::Anywhere, |b, side| {
        b.block(|b, end| {
            b.goto(end);
            let mut start = b.target();
            let made = Ty::Uninitialized(start.label);
            start.stack.push(side.select(made, Ty::Null));
            b.place(&start);
            b.emit(Insn::Const(Op::New, b.plan.constant(Ty::OBJECT)), 0, Some(made));
            b.abandon();
        });
    })
}

fn protected_access(job: &mut Job) -> Option<Draft> {
    use Op::*;
    let era = job.era(ANY)?;
    let op = job.pick(&[Invokevirtual, Getfield, Putfield, Invokevirtual, New]);
    let of_object = op == Invokevirtual && !job.choices.chance(1, 2);
    // The twin's receiver is of the current class, or else its member is public.
    let is_public = (job.choices.chance(1, 3) || op == New) && !of_object && !job.is_defect();
    let is_own = !job.is_defect() && !is_public;
    let (name, ty) = match op {
        New => (INIT, UNTAKEN),
        Invokevirtual if of_object => {
            let methods = [["clone", "()Ljava/lang/Object;"], ["finalize", "()V"]];
            job.pick(&methods).map(Text::literal).into()
        }
        Invokevirtual => (EXTRA, VOID),
        _ => (EXTRA, Text::literal("I")),
    };
    let sort = if of_object { Sort::Class } else { Sort::Subclass };
    let order = Order { sort, ..job.order(era, Site::Anywhere) };
    let mut draft = job.plant_in(order, Site::Anywhere, |b, _| {
        let class = if of_object { Id::Object } else { b.plan.superclass(b.owner()) };
        let foreign = if of_object { *b.choices.pick(&[Id::Object, Id::String]) } else { class };
        let tag = if matches!(op, Getfield | Putfield) { Tag::Fieldref } else { Tag::Methodref };
        let member = Const::member(tag, b.plan.name(class), &name, &ty);
        b.aside(|b| {
            if op == New {
                b.allocate(class);
                b.op(AconstNull);
                b.call_init(class, &ty, 1, class);
            } else {
                exactly(b, Ty::Object(if is_own { b.owner() } else { foreign }));
                b.values(if op == Putfield { &[Ty::INT] } else { &[] });
                b.emit(Insn::Const(op, member), 0, None);
            }
            b.abandon();
        });
    });
    if !of_object {
        let at = draft.classes.len() - 2;
        let superclass = &mut draft.classes[at].1;
        let member = Member::new(if is_public { PUBLIC } else { PROTECTED }, name, ty);
        match op {
            Getfield | Putfield => superclass.fields.push(member),
            _ => superclass.methods.push(member.with_code(throwing(2))),
        }
    }
    Some(draft)
}

fn invokespecial_class(job: &mut Job) -> Option<Draft> {
    let era = job.era(ANY)?;
    let order = Order { era, sort: job.pick(&[Sort::Any, Sort::Subclass]), host: Host::Entry };
    Some(job.plant_in(order, Site::Anywhere, |b, side| {
        let (plan, owner) = (b.plan, b.owner());
        let direct = plan.own(owner).map_or(&[][..], |class| &class.interfaces);
        let is_allowed = |id: Id| match plan.is_interface(id) {
            true => id == owner || direct.contains(&id),
            false => plan.inherits(owner, id),
        };
        let core = [Id::Object, Id::String, Id::Serializable, Id::Runnable];
        // An InterfaceMethodref came with version 52.
        let all = Plan::visible(owner)
            .chain(core)
            .filter(|&id| era.oldest >= 52 || !plan.is_interface(id));
        let class = b.choices.choose(all.filter(|&id| is_allowed(id) == (side == Side::Twin)));
        let method = plan.method_ref(class.unwrap_or(Id::Object), "absent", &VOID);
        b.aside(|b| {
            exactly(b, Ty::Object(owner));
            b.emit(Insn::Const(Op::Invokespecial, method), 1, None);
            b.abandon();
        });
    }))
}
