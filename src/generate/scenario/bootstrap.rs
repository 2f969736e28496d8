//! Bootstrap methods, and the call sites and constants that use them (JVMS 5.4.3.6).
//!
//! The first static argument of each is the target of its call site, or the value of its constant.

use super::action::{Action, Dynamic, Expr, StaticArgument, literal};
use super::library::{self, OBJECT_TYPE};
use super::reference::{Kind, Name, Reference, Signature};
use super::world::{Member, Type};
use crate::classfile::{Op, Text, flags};

/// The position of the first static argument, after the lookup, the name and the type.
const FIRST_STATIC: usize = 3;

/// What a bootstrap method is meant for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    CallSite,
    Constant,
}

/// How it declares its parameters.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// With the types of the arguments.
    Exact,
    /// With further static arguments, which it only logs.
    Extended,
    /// With variable arity.
    Collecting,
    /// All as Object, which suits a call site but not a constant.
    Loose,
}

impl Shape {
    pub const ALL: [Shape; 4] = [Shape::Exact, Shape::Extended, Shape::Collecting, Shape::Loose];
}

/// What it does once it has logged its arguments.
#[derive(Clone)]
pub enum Conduct {
    Proper,
    Throws(Name),
    Returns(Expr),
}

fn signature(purpose: Purpose, shape: Shape) -> Signature {
    macro_rules! taking {
        ($($rest:literal)*) => {
            concat!(
                "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;",
                $($rest,)*
                ")Ljava/lang/Object;"
            )
        };
    }
    let descriptor = match (shape, purpose) {
        (Shape::Exact, Purpose::CallSite) => {
            taking!("Ljava/lang/invoke/MethodType;" "Ljava/lang/invoke/MethodHandle;")
        }
        (Shape::Exact, Purpose::Constant) => taking!("Ljava/lang/Class;" "Ljava/lang/Object;"),
        (Shape::Extended, _) => {
            taking!("Ljava/lang/Object;" "Ljava/lang/Object;" "IJIFDLjava/lang/String;")
        }
        (Shape::Collecting, _) => taking!("Ljava/lang/Object;" "[Ljava/lang/Object;"),
        (Shape::Loose, _) => {
            "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)\
             Ljava/lang/Object;"
        }
    };
    Signature::new(if purpose == Purpose::CallSite { "link" } else { "compute" }, descriptor)
}

/// Gives a type a bootstrap method, unless it has one of this sort, and refers to it.
pub fn declare(holder: &mut Type, purpose: Purpose, shape: Shape, conduct: Conduct) -> Reference {
    let signature = signature(purpose, shape);
    if holder.member(&signature).is_none() {
        let mut method = Member::new(flags::PUBLIC | flags::STATIC, signature.clone());
        let mut argument = Expr::Argument(FIRST_STATIC);
        if shape == Shape::Collecting {
            method.flags |= flags::VARARGS;
            argument = Expr::op(Op::Aaload, [argument, Expr::int(0)], OBJECT_TYPE.as_bytes());
        }
        match (conduct, purpose) {
            (Conduct::Proper, Purpose::CallSite) => {
                method.result = Some(library::call_site(argument));
            }
            (Conduct::Proper, Purpose::Constant) => method.result = Some(argument),
            (Conduct::Throws(class), _) => method.body.push(Action::throw(class)),
            (Conduct::Returns(result), _) => method.result = Some(result),
        }
        holder.members.push(method);
    }
    holder.reference(Kind::InvokeStatic, signature)
}

/// A call site that is to behave as a use of a member does.
pub fn call_site(bootstrap: Reference, target: &Reference) -> Dynamic {
    let signature = Signature { name: "site", descriptor: target.handle_type() };
    dynamic(bootstrap, StaticArgument::Constant(target.handle()), signature)
}

/// A constant of a type that is to have the value of a static argument.
pub fn constant(bootstrap: Reference, descriptor: Text, value: StaticArgument) -> Dynamic {
    dynamic(bootstrap, value, Signature { name: "value", descriptor })
}

fn dynamic(bootstrap: Reference, first: StaticArgument, signature: Signature) -> Dynamic {
    let further = bootstrap.parameters().zip(0..).skip(FIRST_STATIC + 1);
    let further = further.filter_map(|(parameter, position)| literal(parameter, position));
    let arguments = [first].into_iter().chain(further.map(StaticArgument::Constant)).collect();
    Dynamic { bootstrap, arguments, signature }
}
