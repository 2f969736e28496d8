//! Subtyping (JVMS 4.10.1.2) and merging (4.10.2.2), and the classes that they load.

use std::sync::Arc;

use super::Context;
use super::types::Type;
use crate::classfile::flags;
use crate::rules::Deviation;
use crate::verify::{Definition, Fault};

/// What is known of one name.
#[derive(Clone, Default)]
pub(super) struct Known {
    /// The loader's answer, once it has been asked.
    pub class: Option<Option<Arc<Definition>>>,
    /// Whether a superclass of the current class has this name.
    names_superclass: Option<bool>,
}

impl Context<'_> {
    #[inline(always)]
    pub(super) fn known(&mut self, class: Type) -> &mut Known {
        let (known, index) = (&mut self.tables.known, class.name_index());
        if known.len() <= index {
            // New names come one after another, so this makes room for the next few too.
            known.resize(index + 16, Known::default());
        }
        &mut known[index]
    }

    /// Loads a class type; `None` if it is waived.
    pub(super) fn load(&mut self, class: Type) -> Result<Option<Arc<Definition>>, Fault> {
        if let Some(answer) = &self.known(class).class {
            return Ok(answer.clone());
        }
        let answer = self.environment.load(self.tables.names.name(class))?;
        Ok(self.known(class).class.insert(answer).clone())
    }

    /// `isAssignable`
    #[inline]
    pub(super) fn is_assignable(&mut self, from: Type, to: Type) -> Result<bool, Fault> {
        if from == to || to == Type::TOP {
            Ok(true)
        } else if !to.is_class_or_array() || !from.is_class_or_array() {
            Ok(from == Type::NULL && to.is_class_or_array())
        } else if to == Type::OBJECT {
            Ok(true)
        } else {
            self.widens(from, to)
        }
    }

    /// `isWideningReference`. The target is loaded first, and the source only if it matters.
    fn widens(&mut self, from: Type, to: Type) -> Result<bool, Fault> {
        let Some(surplus) = from.dimensions().checked_sub(to.dimensions()) else {
            return Ok(false);
        };
        let (from, to) = (from.element().array(surplus), to.element());
        if !from.is_class_or_array() || !to.is_class_or_array() {
            return Ok(self.confuses_primitives(from, to));
        }
        if to == Type::OBJECT
            || (from.is_array() && (to == Type::CLONEABLE || to == Type::SERIALIZABLE))
        {
            return Ok(true);
        }
        let of_primitives = from.dimensions() == 1 && !from.element().is_class_or_array();
        if from.is_array() && self.inferring && !of_primitives {
            return Ok(false);
        }
        let Some(target) = self.load(to)? else { return Ok(!from.is_array()) };
        if from.is_array() {
            let deviation = match self.inferring {
                true => Deviation::PRIMITIVE_ARRAY_IS_ANY_INTERFACE,
                false => Deviation::ARRAY_IS_ANY_INTERFACE,
            };
            return Ok(target.is_interface() && self.deviates(deviation));
        }
        if target.is_interface() {
            return Ok(true);
        }
        let Some(source) = self.load(from)? else { return Ok(true) };
        let mut steps = 0;
        let found = source.lineage().inspect(|_| steps += 1).any(|class| class.is(&target));
        self.spend(steps)?;
        // A waived superclass may lead anywhere, except down to a final class.
        Ok(found || (!source.rooted && target.flags & flags::FINAL == 0))
    }

    /// Whether a dialect takes arrays of one element type for arrays of another.
    fn confuses_primitives(&self, from: Type, to: Type) -> bool {
        let small = |element| element == Type::BYTE || element == Type::BOOLEAN;
        match self.inferring {
            true => {
                small(from) && small(to) && self.deviates(Deviation::BOOLEAN_ARRAY_IS_BYTE_ARRAY)
            }
            false => {
                from == Type::INT
                    && (small(to) || to == Type::CHAR || to == Type::SHORT)
                    && self.deviates(Deviation::INT_ARRAY_IS_NARROW_ARRAY)
            }
        }
    }

    /// The type of a slot that holds `old` on one path and `new` on another; top if there is none.
    pub(super) fn merge(&mut self, new: Type, old: Type) -> Result<Type, Fault> {
        if self.is_assignable(new, old)? {
            return Ok(old);
        }
        if !new.is_class_or_array() || !old.is_class_or_array() {
            return Ok(if old == Type::NULL && new.is_class_or_array() { new } else { Type::TOP });
        }
        // An array of primitives has nothing in common with another type but being an Object.
        let [new, old] = [new, old].map(|side| match side.element().is_class_or_array() {
            true => side,
            false => Type::OBJECT.array(side.dimensions() - 1),
        });
        if new.dimensions() == old.dimensions() {
            return Ok(self
                .common_superclass(new.element(), old.element())?
                .array(new.dimensions()));
        }
        let flatter = if new.dimensions() < old.dimensions() { new } else { old };
        Ok(match flatter.element() {
            Type::CLONEABLE | Type::SERIALIZABLE => flatter,
            _ => Type::OBJECT.array(flatter.dimensions()),
        })
    }

    /// An interface counts as Object here, since any class can be assigned to it.
    fn common_superclass(&mut self, new: Type, old: Type) -> Result<Type, Fault> {
        if new == Type::OBJECT || old == Type::OBJECT {
            return Ok(Type::OBJECT);
        }
        let (Some(old_class), Some(new_class)) = (self.load(old)?, self.load(new)?) else {
            return Ok(old);
        };
        let [olds, news] =
            [&old_class, &new_class].map(|class| class.lineage().collect::<Vec<_>>());
        self.spend(olds.len() + news.len())?;
        if !old_class.rooted || !new_class.rooted {
            // Too narrow a type lets more code pass, which is what a waiver asks for.
            return Ok(old);
        }
        let shared = olds.iter().rev().zip(news.iter().rev()).take_while(|(a, b)| a.is(b));
        Ok(shared.last().map_or(Type::OBJECT, |(class, _)| self.tables.names.class(&class.name)))
    }

    /// `hasSuperclassWithName`
    pub(super) fn names_superclass(&mut self, class: Type) -> bool {
        if class.is_array() || class == self.this {
            return false;
        }
        if let Some(answer) = self.known(class).names_superclass {
            return answer;
        }
        let name = self.tables.names.name(class);
        let mut superclasses = self.class.lineage().skip(1).inspect(|_| self.work += 1);
        let answer = superclasses.any(|superclass| *superclass.name == *name);
        *self.known(class).names_superclass.insert(answer)
    }
}
