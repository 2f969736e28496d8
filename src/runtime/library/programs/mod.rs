//! The part of the core library that only programs see.

/// Adds methods to a class. Each line has signatures, the parameters that the body takes of them
/// (see [`Argument`]), and an expression for the result (see [`Returned`]).
macro_rules! methods {
    ($class:expr, $thread:ident, $call:ident; $($flags:expr => {
        $($signatures:literal ($($name:tt: $type:ty),*) => $body:expr;)*
    })*) => {{
        let class: &mut Declaration = $class;
        $($(class.method($flags, $signatures, |$thread, $call| {
            let _arguments = &mut Arguments::new($call);
            $(let $name: $type = Argument::take(_arguments, $thread)?;)*
            let result = $body;
            Returned::returned(result, $thread, $call)
        });)*)*
    }};
}

mod access;
mod arrays;
mod atomics;
mod bootstraps;
mod builders;
mod characters;
mod charsets;
mod classes;
mod collections;
mod decimals;
mod entries;
mod format;
mod functions;
mod generics;
mod handles;
mod input;
mod lambdas;
mod lists;
mod loaders;
mod lookups;
mod maps;
mod math;
mod members;
mod method_types;
mod numbers;
mod objects;
mod optional;
mod output;
mod patterns;
mod priority;
mod random;
mod references;
mod services;
mod strings;
mod system;
mod table;
mod threads;
mod throwables;
mod utilities;
mod values;
mod views;

pub(super) use access::{inaccessible, no_constructor};
pub(in crate::runtime) use classes::has_real_name;
pub(in crate::runtime) use lambdas::call_lambda;
pub(super) use loaders::built_in_loader_class;
pub(in crate::runtime) use loaders::title as loader_title;
pub(in crate::runtime) use method_types::type_string;
pub(in crate::runtime) use references::{PHANTOM_REFERENCE, REFERENT, WEAK_REFERENCE};
pub(in crate::runtime) use table::Table;
pub(in crate::runtime) use threads::{main_thread, report_uncaught};
pub(super) use throwables::construct_throwable;
pub(in crate::runtime) use throwables::{BACKTRACE, EXPLANATION};

/// What nearly every body uses.
mod prelude {
    pub(super) use super::services::{lossy, reference, utf16};
    pub(super) use super::values::*;
    pub(super) use crate::classfile::flags::*;
    pub(super) use crate::classfile::{Text, descriptor};
    pub(super) use crate::runtime::class::{Class, Member};
    pub(super) use crate::runtime::exec::{Abrupt, Exec, Thread, non_null};
    pub(super) use crate::runtime::failure::Stop;
    pub(super) use crate::runtime::library::build::{Declaration, Library};
    pub(super) use crate::runtime::library::{Call, Omitted};
    pub(super) use crate::runtime::object::{Payload, Value};

    /// The flags of a class that stands in for one of the JDK's own, whose name is not specified.
    pub(super) const INTERNAL: u16 = SYNTHETIC;
    pub(super) const CONSTANT: u16 = PUBLIC | STATIC | FINAL;

    pub(super) const ILLEGAL: &str = "IllegalArgumentException";
    pub(super) const RANGE: &str = "IndexOutOfBoundsException";
}

pub(super) fn declare(library: &mut super::Library) {
    for declare in [
        objects::declare,
        system::declare,
        throwables::declare,
        strings::declare,
        charsets::declare,
        patterns::declare,
        builders::declare,
        numbers::declare,
        characters::declare,
        math::declare,
        random::declare,
        output::declare,
        input::declare,
        classes::declare,
        members::declare,
        generics::declare,
        loaders::declare,
        method_types::declare,
        handles::declare,
        lookups::declare,
        bootstraps::declare,
        lambdas::declare,
        threads::declare,
        atomics::declare,
        references::declare,
        functions::declare,
        optional::declare,
        arrays::declare,
        collections::declare,
        lists::declare,
        views::declare,
        maps::declare,
        entries::declare,
        utilities::declare,
        priority::declare,
    ] {
        declare(library);
    }
}
