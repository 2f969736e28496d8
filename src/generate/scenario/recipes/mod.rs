//! For each rule of the life cycle, a case that shows it and its twin.
//!
//! A recipe draws the same choices on both sides, and differs only where it asks the stage which
//! side it is on.

mod access;
mod dynamic;
mod execution;
mod initialization;
mod loading;
mod resolution;
mod selection;
mod stage;

use crate::rules::Rule;
use stage::Recipe;

macro_rules! recipes {
    ($($rule:ident => $script:path,)*) => {
        &[$(Recipe { rule: Rule::$rule, script: $script }),*]
    };
}

/// One recipe for each rule of loading, linking, initialization and execution.
pub(in crate::generate) const RECIPES: &[Recipe] = recipes! {
    LOAD_DELEGATION => loading::delegation,
    LOAD_IDENTITY => loading::identity,
    LOAD_DUPLICATE_DEFINITION => loading::duplicate_definition,
    LOAD_WRONG_ANSWER => loading::wrong_answer,
    LOAD_LOADER_EXCEPTION => loading::loader_exception,
    LOAD_ARRAY_CLASS => loading::array_class,
    CONSTRAINT_LOADING => loading::constraint_at_loading,
    CONSTRAINT_PREPARATION => loading::constraint_at_preparation,
    CONSTRAINT_RESOLUTION => loading::constraint_at_resolution,
    LINK_FAILURE_REPEATS => loading::link_failure_repeats,
    UNLOAD_REACHABLE => loading::reachable,

    RESOLVE_FAILURE_REPEATS => resolution::failure_repeats,
    RESOLVE_FIELD_LOOKUP => resolution::field_lookup,
    RESOLVE_NO_SUCH_FIELD => resolution::no_such_field,
    RESOLVE_NO_SUCH_METHOD => resolution::no_such_method,
    RESOLVE_METHOD_IN_INTERFACE => resolution::method_in_interface,
    RESOLVE_INTERFACE_METHOD_IN_CLASS => resolution::interface_method_in_class,
    RESOLVE_STATIC_FIELD => resolution::static_field,
    RESOLVE_STATIC_METHOD => resolution::static_method,
    RESOLVE_INHERITED_CONSTRUCTOR => resolution::inherited_constructor,
    RESOLVE_FINAL_FIELD => resolution::final_field,
    RESOLVE_ABSTRACT_NEW => resolution::abstract_new,

    RESOLVE_METHOD_TYPE => dynamic::method_type,
    RESOLVE_METHOD_HANDLE => dynamic::method_handle,
    RESOLVE_CALL_SITE => dynamic::call_site,
    RESOLVE_DYNAMIC_CONSTANT => dynamic::constant,
    RESOLVE_BOOTSTRAP_EXCEPTION => dynamic::bootstrap_exception,
    RESOLVE_BOOTSTRAP_ERROR => dynamic::bootstrap_error,
    RESOLVE_BOOTSTRAP_RESULT => dynamic::bootstrap_result,
    RESOLVE_DYNAMIC_CYCLE => dynamic::cycle,

    ACCESS_CLASS => access::class,
    ACCESS_PRIVATE => access::private,
    ACCESS_PACKAGE => access::package,
    ACCESS_PROTECTED => access::protected,
    ACCESS_NEST => access::nest,

    PREPARE_DEFAULT_VALUE => initialization::default_value,
    INIT_ON_NEW => initialization::on_new,
    INIT_ON_STATIC_FIELD => initialization::on_static_field,
    INIT_ON_STATIC_CALL => initialization::on_static_call,
    INIT_ON_METHOD_HANDLE => initialization::on_method_handle,
    INIT_ON_REFLECTION => initialization::on_reflection,
    INIT_ONLY_WHEN_USED => initialization::only_when_used,
    INIT_SUPERCLASS_FIRST => initialization::superclass_first,
    INIT_SUPERINTERFACE_ORDER => initialization::superinterface_order,
    INIT_ONCE => initialization::once,
    INIT_RECURSIVE => initialization::recursive,
    INIT_CONSTANT_VALUE => initialization::constant_value,
    INIT_EXCEPTION => initialization::exception,
    INIT_ERROR => initialization::error,
    INIT_ERRONEOUS => initialization::erroneous,
    INIT_LOCK => initialization::lock,

    SELECT_OVERRIDE => selection::overriding,
    SELECT_DEFAULT_METHOD => selection::default_method,
    SELECT_SPECIAL => selection::special,
    SELECT_ABSTRACT => selection::abstract_method,
    SELECT_CONFLICT => selection::conflict,
    SELECT_NOT_IMPLEMENTED => selection::not_implemented,
    SELECT_NOT_PUBLIC => selection::not_public,
    NATIVE_UNBOUND => selection::native,

    EXEC_RESULT => execution::result,
    EXEC_HANDLER_ORDER => execution::handler_order,
    EXEC_NULL => execution::null,
    EXEC_DIVIDE_BY_ZERO => execution::divide_by_zero,
    EXEC_ARRAY_INDEX => execution::array_index,
    EXEC_ARRAY_SIZE => execution::array_size,
    EXEC_ARRAY_STORE => execution::array_store,
    EXEC_CAST => execution::cast,
    EXEC_MONITOR => execution::monitor,
};

#[cfg(test)]
mod tests {
    use super::RECIPES;
    use crate::generate::{Choices, Config, Side};

    #[test]
    fn the_same_choices_give_two_different_sides() {
        for recipe in RECIPES {
            for number in 0..40 {
                let [defect, twin] = [Side::Defect, Side::Twin].map(|side| {
                    let mut choices = Choices::seeded(1, number);
                    let case = recipe.case(&mut choices, &Config::default(), side).unwrap();
                    (case.assemble().unwrap().bytes, case.classes, case.loaders, case.steps)
                });
                assert_ne!(defect, twin, "{}, case {number}", recipe.rule);
            }
        }
    }
}
