//! Reachability and unloading (JLS 12.7).

use std::cell::Cell;
use std::ptr;

use foldhash::HashSet;

use super::Machine;
use crate::rules::Rule;
use crate::runtime::class::Class;
use crate::runtime::link::Loader;
use crate::runtime::object::{Object, Payload, Value};

#[derive(Clone, Copy)]
enum Node<'w> {
    Loader(&'w Loader<'w>),
    Class(&'w Class<'w>),
    Object(&'w Object<'w>),
}

fn objects<'w>(variables: &[Cell<Value<'w>>]) -> impl Iterator<Item = Node<'w>> {
    variables.iter().filter_map(|variable| variable.get().object().map(Node::Object))
}

impl<'w> Node<'w> {
    fn address(self) -> usize {
        match self {
            Node::Loader(loader) => ptr::from_ref(loader).addr(),
            Node::Class(class) => ptr::from_ref(class).addr(),
            Node::Object(object) => ptr::from_ref(object).addr(),
        }
    }

    /// Adds what every JVM must keep while it keeps this.
    fn add_successors(self, nodes: &mut Vec<Node<'w>>) {
        match self {
            Node::Loader(loader) => {
                let exporters = loader.exporters.borrow();
                nodes.extend(loader.parent.iter().chain(&*exporters).copied().map(Node::Loader));
                nodes.extend(loader.initiated.borrow().values().copied().map(Node::Class));
            }
            Node::Class(class) => {
                nodes.push(Node::Loader(class.loader));
                nodes.extend(objects(&class.statics));
                let constants = class.constants.borrow();
                let resolved = constants.values().filter_map(|result| result.ok()?.object());
                nodes.extend(resolved.map(Node::Object));
            }
            Node::Object(object) => {
                nodes.push(Node::Class(object.class));
                nodes.extend(objects(&object.slots));
                match &object.payload {
                    Payload::None | Payload::String(_) => {}
                    Payload::Class(class) => nodes.push(Node::Class(class)),
                    Payload::Loader(loader) => nodes.push(Node::Loader(loader)),
                    Payload::MethodType(it) => nodes.extend(it.classes().map(Node::Class)),
                    Payload::Handle(handle) => {
                        nodes.push(Node::Class(handle.target.member.class));
                        nodes.extend(handle.method_type.classes().map(Node::Class));
                    }
                }
            }
        }
    }
}

impl<'w> Machine<'w> {
    /// Collects garbage, and tells whether a loader has gone. It never has to.
    pub(super) fn unload(&self, loader: &'w Loader<'w>) -> bool {
        let loaders = self.linker.loaders.borrow();
        let roots = loaders.iter().copied().chain(self.context.get()).map(Node::Loader);
        let mut pending: Vec<_> = roots.chain(objects(&self.kept)).collect();
        let mut reached = HashSet::default();
        while let Some(node) = pending.pop() {
            if reached.insert(node.address()) {
                node.add_successors(&mut pending);
            }
        }
        if reached.contains(&Node::Loader(loader).address()) {
            self.linker.referee.note(Rule::UNLOAD_REACHABLE);
            return false;
        }
        let unloaded = self.linker.referee.choose(2) == 0;
        if unloaded {
            // Its classes no longer bind other loaders through constraints.
            loader.initiated.borrow_mut().clear();
        }
        unloaded
    }
}
