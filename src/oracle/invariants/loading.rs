//! Invariants of loaders and name spaces (JVMS 5.3).

use foldhash::HashMap;

use super::{Violation, broken, classes_in};
use crate::case::{Case, ClassId, LoaderId, Outcome, Request, Step, StepTrace, Trace};
use crate::classfile::descriptor;
use crate::rules::Rule;

pub(super) fn check(case: &Case, trace: &Trace) -> Result<(), Violation> {
    let mut answers = Answers::default();
    for (at, (step, seen)) in case.steps.iter().zip(&trace.steps).enumerate() {
        let checked = classes_in(seen).try_for_each(|class| check_definer(case, &class));
        checked.and_then(|()| answers.check(step, seen)).map_err(|broken| broken.at(at))?;
    }
    Ok(())
}

/// A loader of the case defines only what it has a class file for, and nothing in `java.*`.
fn check_definer(case: &Case, class: &ClassId) -> Result<(), Violation> {
    if class.loader < LoaderId::APP {
        return Ok(());
    }
    // An array of a primitive type has no element class, and so no file.
    let is_array = class.name.starts_with(b"[");
    let element = descriptor::element(&class.name);
    if element.starts_with(b"java/") {
        return broken(Rule::LOAD_PROHIBITED_PACKAGE, "java.* from a built-in loader", class);
    }
    let mut files = case.classes.iter().filter(|entry| entry.loaders.contains(&class.loader));
    if !files.any(|entry| *entry.name == *element) {
        let rule = if is_array { Rule::LOAD_ARRAY_CLASS } else { Rule::LOAD_DELEGATION };
        return broken(rule, "a defining loader that has the class file", class);
    }
    Ok(())
}

/// What each loader has answered so far.
#[derive(Default)]
struct Answers<'a> {
    classes: HashMap<&'a Request, &'a ClassId>,
    /// After a renewal, one id may stand for two loaders.
    renewed: Vec<LoaderId>,
}

impl<'a> Answers<'a> {
    fn check(&mut self, step: &'a Step, seen: &'a StepTrace) -> Result<(), Violation> {
        let outcome = &seen.outcome;
        match (step, outcome) {
            (Step::Load(request), _)
                if let Some(&earlier) = self.classes.get(request)
                    && !matches!(outcome, Outcome::Class(class) if class == earlier) =>
            {
                return broken(Rule::LOAD_DELEGATION, format_args!("{earlier} again"), outcome);
            }
            (Step::Define(request), Outcome::Class(_)) if self.classes.contains_key(request) => {
                return broken(Rule::LOAD_DUPLICATE_DEFINITION, "no second definition", outcome);
            }
            (Step::Load(request) | Step::Define(request), Outcome::Class(class)) => {
                if class.name != request.name {
                    let expected = format_args!("a class named {}", request.name);
                    return broken(Rule::LOAD_WRONG_ANSWER, expected, outcome);
                }
                self.classes.insert(request, class);
            }
            (Step::Same(first, second), &Outcome::Same(same))
                if self.identical(first, second) == Some(!same) =>
            {
                return broken(Rule::LOAD_IDENTITY, Outcome::Same(!same), outcome);
            }
            (Step::Renew(loader), _) => {
                self.classes.retain(|request, _| request.loader != *loader);
                self.renewed.push(*loader);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether two requests give one class, if names and earlier answers settle that.
    fn identical(&self, first: &Request, second: &Request) -> Option<bool> {
        if first == second || first.name != second.name {
            return Some(first == second);
        }
        let (first, second) = (self.classes.get(first)?, self.classes.get(second)?);
        let ambiguous = first == second && self.renewed.contains(&first.loader);
        (!ambiguous).then_some(first == second)
    }
}
