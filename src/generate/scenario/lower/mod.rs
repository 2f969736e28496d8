//! Turns a world into a case whose classes pass format checking and verification.
//!
//! Each class gets the version that its contents need, and each operand the cast that it needs.

mod body;
mod expression;

use super::action::{Action, Dynamic, StaticArgument};
use super::reference::{Kind, Name, Signature};
use super::world::{Id, Member, Nest, World};
use crate::case::{Case, ClassEntry, Feature, Features, Intent, Step};
use crate::classfile::model::{self, Attribute, Class, Const, DynamicRef, Item};
use crate::classfile::{Tag, Text, flags};
use crate::generate::{Choices, Config};
use body::Body;

/// The first versions with `ldc` of a class, with code in interfaces, nests, and sealed types.
pub const CLASS_LITERALS: u16 = 49;
pub const DEFAULT_METHODS: u16 = 52;
pub const NESTS: u16 = 55;
pub const SEALED_TYPES: u16 = 61;

/// A version for the classes of a case: a common one, or one at which some rule changes.
pub fn usual_major(choices: &mut Choices, config: &Config) -> u16 {
    let newest = config.release.major();
    newest.min(*choices.pick(&[52, 52, newest, newest, 45, 48, 49, 50, 51, 53, 55, 61]))
}

/// A case, and what a JVM must have to run it.
pub struct Lowered {
    pub case: Case,
    major: u16,
    features: Features,
}

impl Lowered {
    /// Whether the configuration leaves room for the case.
    pub fn fits(&self, config: &Config) -> bool {
        self.major <= config.release.major()
            && self.features.iter().all(|feature| config.allows(feature))
    }
}

pub fn lower(world: World, config: &Config, intent: Intent) -> Lowered {
    let mut writer = Writer {
        world: &world,
        unit: Unit::default(),
        reflection: config.allows(Feature::Reflection),
        features: world.steps.iter().filter_map(feature_of).collect(),
        constructed: Vec::new(),
    };
    if !world.loaders.is_empty() {
        writer.features.insert(Feature::Loaders);
    }
    let mut classes: Vec<Class> = (0..world.types.len()).map(|id| writer.class(id)).collect();
    writer.add_default_constructors(&mut classes);

    let major = classes.iter().map(|class| class.version.major).max().unwrap_or_default();
    let features = writer.features;
    let entries = world.types.into_iter().zip(classes).map(|(each, class)| ClassEntry {
        name: Text::literal(each.name),
        loaders: each.loaders,
        late: each.late,
        source: class.into(),
    });
    let (classes, loaders, steps) = (entries.collect(), world.loaders, world.steps);
    Lowered { case: Case { intent, loaders, classes, steps, ..Case::default() }, major, features }
}

fn feature_of(step: &Step) -> Option<Feature> {
    match step {
        Step::Load(_) | Step::Link(_) | Step::Init(_) | Step::Same(..) => Some(Feature::Reflection),
        Step::Define(_) | Step::Supply(_) | Step::Context(_) => Some(Feature::Loaders),
        Step::Renew(_) => Some(Feature::Unloading),
        Step::Threads(_) => Some(Feature::Threads),
        Step::Call(_) => None,
    }
}

/// The class that is being written.
#[derive(Default)]
struct Unit {
    id: Id,
    major: u16,
    /// The rows of its BootstrapMethods attribute, each with what it was made for.
    bootstraps: Vec<(Dynamic, Vec<Item>)>,
}

/// Writes the classes of a world, one after the other.
struct Writer<'w> {
    world: &'w World,
    unit: Unit,
    /// Whether code may log Class objects unasked.
    reflection: bool,
    features: Features,
    /// The classes whose constructors some code calls.
    constructed: Vec<Id>,
}

impl Writer<'_> {
    fn construct(&mut self, class: &[u8]) {
        for (id, _) in self.world.named(class) {
            if !self.constructed.contains(&id) {
                self.constructed.push(id);
            }
        }
    }

    fn class(&mut self, id: Id) -> Class {
        let source = &self.world[id];
        self.unit = Unit { id, major: source.major, bootstraps: Vec::new() };
        let (mut fields, mut methods) = (Vec::new(), Vec::with_capacity(source.members.len() + 2));
        if let Some(actions) = &source.initializer {
            methods.push(self.initializer(actions));
        }
        for member in &source.members {
            match member.signature.is_method() {
                true => methods.push(self.method(member)),
                false => fields.push(field(member)),
            }
        }

        let mut attributes = Vec::new();
        let mut add = |since, name, contents| {
            if !source.outdated {
                self.need(since);
            }
            attributes.push(attribute(name, contents));
        };
        match &source.nest {
            Nest::Alone => {}
            Nest::HostOf(members) => add(NESTS, "NestMembers", class_list(members)),
            Nest::MemberOf(host) => add(NESTS, "NestHost", Item::Const(class_constant(host))),
        }
        if let Some(permitted) = &source.permitted {
            add(SEALED_TYPES, "PermittedSubclasses", class_list(permitted));
        }
        let unit = std::mem::take(&mut self.unit);
        if !unit.bootstraps.is_empty() {
            let rows = unit.bootstraps.into_iter().map(|(_, row)| row);
            attributes.push(attribute("BootstrapMethods", Item::List2(rows.collect())));
        }
        if unit.major < 50 {
            for code in methods.iter_mut().filter_map(model::Member::code_mut) {
                code.insns.retain(|insn| !matches!(insn, model::Insn::Frame(_)));
            }
        }
        let name = if source.misnamed { "Misnamed" } else { source.name };
        Class {
            super_class: class_constant(source.superclass),
            interfaces: source.interfaces.iter().copied().map(class_constant).collect(),
            fields,
            methods,
            attributes,
            ..Class::new(unit.major, source.flags, Text::literal(name))
        }
    }

    fn initializer(&mut self, actions: &[Action]) -> model::Member {
        let method = Member {
            flags: flags::STATIC,
            signature: Signature::new("<clinit>", "()V"),
            constant: None,
            body: Vec::new(),
            result: None,
        };
        declaration(&method).with_code(Body::new(self, &method).initializer(actions))
    }

    fn method(&mut self, method: &Member) -> model::Member {
        if method.is(flags::ABSTRACT | flags::NATIVE) {
            return declaration(method);
        }
        if self.world[self.unit.id].is_interface() {
            self.need(DEFAULT_METHODS);
        }
        declaration(method).with_code(Body::new(self, method).method())
    }

    fn add_default_constructors(&mut self, classes: &mut [Class]) {
        let world = self.world;
        let plain =
            Member { body: Vec::new(), ..Member::new(flags::PUBLIC, Signature::CONSTRUCTOR) };
        // Each constructor that is written adds its superclass to the list.
        let mut done = 0;
        while let Some(&id) = self.constructed.get(done) {
            if world[id].default_constructor && world[id].member(&plain.signature).is_none() {
                self.unit.id = id;
                classes[id].methods.push(self.method(&plain));
            }
            done += 1;
        }
    }

    fn need(&mut self, major: u16) {
        self.unit.major = self.unit.major.max(major);
    }

    /// Provides for a loadable constant: a version that allows it (4.4, 4.4.8), and the rest.
    fn need_loadable(&mut self, constant: &Const) {
        let (major, feature) = match constant {
            Const::Class(_) => (CLASS_LITERALS, Feature::Reflection),
            Const::MethodType(_) => (Tag::MethodType.since(), Feature::Invokedynamic),
            Const::MethodHandle(kind, member) => {
                if let Const::Member(member) = &**member {
                    if *kind == Kind::NewInvokeSpecial as u8 {
                        self.construct(&member.class);
                    } else if member.tag == Tag::InterfaceMethodref
                        && *kind != Kind::InvokeInterface as u8
                    {
                        self.need(DEFAULT_METHODS);
                    }
                }
                (Tag::MethodHandle.since(), Feature::Invokedynamic)
            }
            Const::Dynamic(dynamic) => (dynamic.tag.since(), Feature::Invokedynamic),
            _ => return,
        };
        self.need(major);
        self.features.insert(feature);
    }

    /// The constant for a dynamic reference. Equal references share one entry of the pool.
    fn dynamic(&mut self, dynamic: &Dynamic, outermost: Option<&Const>) -> Const {
        let known = self.unit.bootstraps.iter().position(|(each, _)| each == dynamic);
        let row = known.unwrap_or(self.unit.bootstraps.len());
        let constant = Const::Dynamic(std::sync::Arc::new(DynamicRef {
            tag: if dynamic.signature.is_method() { Tag::InvokeDynamic } else { Tag::Dynamic },
            bootstrap: row as u16,
            name: Text::literal(dynamic.signature.name),
            descriptor: dynamic.signature.descriptor.clone(),
        }));
        if known.is_none() {
            self.unit.bootstraps.push((dynamic.clone(), Vec::new()));
            let outermost = outermost.unwrap_or(&constant);
            let mut item = |argument: &StaticArgument| {
                let argument = match argument {
                    StaticArgument::Constant(constant) => constant.clone(),
                    StaticArgument::Dynamic(inner) => self.dynamic(inner, Some(outermost)),
                    StaticArgument::Outermost => outermost.clone(),
                };
                self.need_loadable(&argument);
                Item::Const(argument)
            };
            let handle = item(&StaticArgument::Constant(dynamic.bootstrap.handle()));
            let arguments = dynamic.arguments.iter().map(|argument| vec![item(argument)]).collect();
            self.unit.bootstraps[row].1 = vec![handle, Item::List2(arguments)];
        }
        self.need_loadable(&constant);
        constant
    }
}

fn declaration(member: &Member) -> model::Member {
    let Signature { name, descriptor } = &member.signature;
    model::Member::new(member.flags, Text::literal(name), descriptor)
}

fn field(field: &Member) -> model::Member {
    let value = field.constant.iter().map(|c| attribute("ConstantValue", Item::Const(c.clone())));
    model::Member { attributes: value.collect(), ..declaration(field) }
}

fn attribute(name: &'static str, contents: Item) -> Attribute {
    Attribute::new(Text::literal(name), vec![contents])
}

fn class_constant(name: Name) -> Const {
    Const::Class(Text::literal(name))
}

fn class_list(names: &[Name]) -> Item {
    Item::List2(names.iter().map(|name| vec![Item::Const(class_constant(name))]).collect())
}
