//! Reachability and unloading (JLS 12.7).

use std::cell::Cell;
use std::ptr;

use foldhash::HashSet;

use super::Machine;
use crate::rules::Rule;
use crate::runtime::class::Class;
use crate::runtime::failure::Stop;
use crate::runtime::library::{PHANTOM_REFERENCE, REFERENT, WEAK_REFERENCE};
use crate::runtime::link::Loader;
use crate::runtime::object::{Object, Payload, Value};
use crate::runtime::program::Phase;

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
                nodes.extend(loader.object.get().copied().map(Node::Object));
            }
            Node::Class(class) => {
                nodes.push(Node::Loader(class.loader));
                nodes.extend(objects(&class.statics));
                nodes.extend(class.mirror.get().copied().map(Node::Object));
                let constants = class.constants.borrow();
                let resolved = constants.values().filter_map(|result| result.ok()?.object());
                nodes.extend(resolved.map(Node::Object));
            }
            Node::Object(object) => {
                nodes.push(Node::Class(object.class));
                let is_weak = object.class.height > 1
                    && (object.is_a(WEAK_REFERENCE) || object.is_a(PHANTOM_REFERENCE));
                let strong = object.slots.get(if is_weak { REFERENT + 1 } else { 0 }..);
                nodes.extend(objects(strong.unwrap_or_default()));
                let object_in = |value: &Value<'w>| value.object().map(Node::Object);
                match object.payload.get() {
                    None | Some(Payload::String(_) | Payload::Buffer(_) | Payload::Task(_)) => {}
                    Some(Payload::Class(class)) => nodes.push(Node::Class(class)),
                    Some(Payload::Loader(loader)) => nodes.push(Node::Loader(loader)),
                    Some(Payload::MethodType(it)) => nodes.extend(it.classes().map(Node::Class)),
                    Some(Payload::Handle(handle)) => {
                        nodes.push(Node::Class(handle.target.member.class));
                        nodes.extend(handle.method_type.classes().map(Node::Class));
                        nodes.extend(
                            handle.adapter.iter().flat_map(|it| &it.bound).filter_map(object_in),
                        );
                    }
                    Some(Payload::Member(member)) => nodes.push(Node::Class(member.class)),
                    Some(Payload::Positions(it)) => {
                        nodes.extend(it.iter().map(|it| Node::Class(it.class)))
                    }
                    Some(Payload::Sequence(it)) => {
                        nodes.extend(it.borrow().iter().filter_map(object_in))
                    }
                    Some(Payload::Table(it)) => {
                        nodes.extend(it.borrow().entries().map(Node::Object))
                    }
                }
            }
        }
    }
}

/// The addresses of what has been reached.
#[derive(Default)]
struct Reached(HashSet<usize>);

impl Reached {
    fn extend<'w>(&mut self, roots: impl IntoIterator<Item = Node<'w>>) {
        let mut pending = Vec::from_iter(roots);
        while let Some(node) = pending.pop() {
            if self.0.insert(node.address()) {
                node.add_successors(&mut pending);
            }
        }
    }

    fn has(&self, node: Node) -> bool {
        self.0.contains(&node.address())
    }
}

/// What a collection leaves for the core library to do.
pub(in crate::runtime) struct Garbage<'w> {
    /// The references that have been cleared.
    pub cleared: Vec<&'w Object<'w>>,
    /// The objects whose `finalize` is due.
    pub finalizable: Vec<&'w Object<'w>>,
}

impl<'w> Machine<'w> {
    fn reached(&self) -> Reached {
        let (mut reached, loaders) = (Reached::default(), self.linker.loaders.borrow());
        let roots = loaders.iter().copied().chain(self.context.get()).map(Node::Loader);
        reached.extend(roots.chain(objects(&self.kept)));
        reached
    }

    /// Collects a case's garbage, and tells whether a loader has gone. It never has to.
    pub(super) fn unload(&self, loader: &'w Loader<'w>) -> bool {
        if self.reached().has(Node::Loader(loader)) {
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

    /// Collects a program's garbage (JLS 12.6, 12.7). No memory is freed.
    pub fn collect(&self) -> Result<Garbage<'w>, Stop> {
        let (process, mut reached) = (self.process()?, self.reached());
        self.task()?.stack.set(Some(self.stack()));
        for &thread in process.threads.borrow().iter().chain(&*process.hooks.borrow()) {
            reached.extend([Node::Object(thread)]);
            if let Some(stack) = thread.task()?.stack.get() {
                reached.extend(stack.variables().flat_map(objects));
                reached.extend(stack.positions().map(|it| Node::Class(it.class)));
            }
        }
        reached.extend(process.boxes.iter().filter_map(Cell::get).map(Node::Object));
        reached.extend(self.strings.borrow().values().copied().map(Node::Object));
        self.spend(10_000 + 16 * reached.0.len())?;

        let mut cleared = Vec::new();
        let mut clear = |reached: &Reached, kind: &str| {
            let mut references = process.references.borrow_mut();
            let gone = references.extract_if(.., |reference| {
                let referent = reference.slot(REFERENT).object();
                reference.is_a(kind) && referent.is_some_and(|it| !reached.has(Node::Object(it)))
            });
            let gone = gone.inspect(|reference| reference.set(REFERENT, Value::NULL));
            cleared.extend(gone.filter(|it| reached.has(Node::Object(it))));
        };
        clear(&reached, WEAK_REFERENCE);
        let mut pending = process.finalizable.borrow_mut();
        let finalizable: Vec<_> =
            pending.extract_if(.., |it| !reached.has(Node::Object(it))).collect();
        reached.extend(finalizable.iter().copied().map(Node::Object));
        clear(&reached, PHANTOM_REFERENCE);

        let mut loaders = process.loaders.borrow_mut();
        for loader in loaders.extract_if(.., |it| !reached.has(Node::Loader(it))) {
            let initiated = loader.initiated.take().into_values();
            let mut own: Vec<_> = initiated.filter(|class| class.loader == loader).collect();
            own.sort_by_key(|class| &class.name);
            for class in own {
                drop(self.linker.traced(Phase::Unload, || Some(class.into()), || Ok(())));
            }
        }
        Ok(Garbage { cleared, finalizable })
    }
}
